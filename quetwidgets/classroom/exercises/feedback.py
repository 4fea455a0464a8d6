"""What a pupil is told about their rule, as text and as HTML."""

import re
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any, Literal

Grade = Literal["right", "wrong", "error", "blank"]
_LOOKS = {
    "right": ("✓ Right!", "#2f8f6b"),
    "wrong": ("✗ Not yet.", "#c9642b"),
    "error": ("✗ That did not work.", "#c9642b"),
    "blank": ("✎ Your turn.", "#4a7fc1"),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """What a pupil is told about their rule. It is true only when the rule is right.

        state           "right", "wrong", "error" (it gave no answer) or "blank" (it holds `...`)
        counterexample  the input nearest 0 that the rule fails on, or None
        warnings        a sentence for each likely slip, such as ^ for a power

    >>> import quetwidgets as qw
    >>> feedback = qw.exercise("even").check("k mod 4 = 0")
    >>> feedback.state, feedback.counterexample
    ('wrong', 2)
    """

    state: Grade
    sentences: tuple[str, ...]
    counterexample: Any = None
    warnings: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.state == "right"

    def require(self) -> None:
        """Raise an AssertionError with the explanation, unless the rule is right.

        An autograder such as nbgrader needs this: without it, a test never fails.

        >>> import quetwidgets as qw
        >>> qw.exercise("2m", inputs=[3]).check("m + 2").require()
        Traceback (most recent call last):
        AssertionError: ✗ Not yet. Your rule gives 5 for 3, but the answer is 6.
        """
        __tracebackhide__ = True
        if not self:
            error = AssertionError(repr(self))
            # IPython's hook. A traceback would quote the cell, which may hold a hidden answer.
            vars(error)["_render_traceback_"] = partial(list, [f"AssertionError: {error}"])
            raise error

    def _lines(self) -> list[str]:
        return [*self.sentences, *(f"⚠ {warning}" for warning in self.warnings)]

    def __repr__(self) -> str:
        return f"{_LOOKS[self.state][0]} " + "\n".join(self._lines())

    def _repr_html_(self) -> str:
        lead, color = _LOOKS[self.state]
        style = f"border-left:4px solid {color};padding:.4em .8em;max-width:46em;line-height:1.5"
        text = "<br>".join(map(escape, self._lines()))
        text = re.sub("`([^`]+)`", r"<code>\1</code>", text)
        # Without these classes, two dollar signs in a pupil's line would be set as mathematics.
        plain = "tex2jax_ignore mathjax_ignore"
        return f'<div class="{plain}" style="{style}"><b>{lead}</b> {text}</div>'
