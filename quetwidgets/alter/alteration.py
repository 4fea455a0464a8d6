"""Alteration: a named rule of the torus game, which can show its working."""

from collections.abc import Callable
from functools import cache
from typing import Any

from quetwidgets.arithmetic.integers import whole
from quetwidgets.errors import QuetError, TooLarge
from quetwidgets.rules.call import Code
from quetwidgets.rules.rule import Rule
from quetwidgets.words import show, superscript

# As a power of 10: room for all that the sample's 2^|m| − m can make.
HUGE = 40_000
PREFIX = "alter."


@cache
def _power_of_ten(exponent: int) -> int:
    return int(10**exponent)


class Alteration(Rule):
    """A named alteration. It is exact, and declines at once an input that is too large.

    name        how it is written after `qw.alter.`
    definition  what it does, in a sentence
    oeis        the sequence of its values for m = 1, 2, 3 ..., or None
    size        it takes |m| up to 10 to this power; None if it sets no bound of its own

    >>> from quetwidgets import alter
    >>> alter.phi(12), alter.phi.why(12)
    (4, 'φ(12) = 4, counting 1, 5, 7 and 11')
    """

    def __init__(
        self,
        name: str,
        label: str,
        definition: str,
        function: Callable[..., Any],
        working: Callable[..., str],
        *,
        arguments: tuple[int, ...] = (),
        oeis: str | None = None,
        size: int | None = None,
        reads_board: bool = False,
        in_prose: bool = False,
    ) -> None:
        """`function` takes m, and `working` m and the result; then `at`, if it reads the board."""

        def checked(m: int, *at: Any) -> Any:
            m = m if type(m) is int else whole(m, "An alteration's input")
            if size and m.bit_length() > 3 * size and abs(m) > _power_of_ten(size):
                raise TooLarge(m, show(m), f"for {label}, which stops at 10{superscript(size)}")
            return function(m, *at)

        self.name = f"{name}({', '.join(map(str, arguments))})" if arguments else name
        self.in_prose = in_prose
        self.definition, self.oeis, self.size, self._working = definition, oeis, size, working
        self._name(Code(checked, reads_board), label, (PREFIX + name, *arguments), "alterations")

    def why(self, m: int, at: Any = None) -> str:
        """Its working for m, as a clause. Empty where it has no value."""
        try:
            m = whole(m, "An alteration's input")
            return self._working(m, self(m, at), *[at] * self.reads_board)
        except QuetError:
            return ""

    def __reduce__(self) -> tuple[Any, ...]:
        from quetwidgets.alter.index import rebuilt

        return rebuilt, (self.recipe,)

    def __repr__(self) -> str:
        return f"<alter.{self.name}: {self.label}>"


def term(m: int) -> str:
    """m as part of a product or a power, or after a sign."""
    return f"({show(m)})" if m < 0 else show(m)


def added(numbers: list[int]) -> str:
    """
    >>> added([-2, 3, -4]), added([1] * 20)
    ('−2 + 3 − 4', '1 + 1 + 1 + 1 + 1 + … + 1')
    """
    words = [show(numbers[0]), *(f"{'−' if m < 0 else '+'} {show(abs(m))}" for m in numbers[1:])]
    return " ".join(words if len(words) <= 8 else [*words[:5], "+ …", words[-1]])
