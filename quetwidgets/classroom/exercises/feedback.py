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
    """What came of a check. It is true when the rule is right.

    state           "right", "wrong", "error" (the rule gave no answer) or "blank" (not tried yet)
    counterexample  the input nearest 0 that the rule fails on, or None
    """

    state: Grade
    sentences: tuple[str, ...]
    counterexample: Any = None
    warnings: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.state == "right"

    def require(self) -> None:
        """Raise an AssertionError with the explanation, unless the rule is right."""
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
