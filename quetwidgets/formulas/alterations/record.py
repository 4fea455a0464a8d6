"""AlterationRecord: a named rule of the torus game, with its working."""

from collections.abc import Callable
from functools import cache
from typing import Any

from quetwidgets.arithmetic.integers import whole
from quetwidgets.errors import QuetError, TooLarge
from quetwidgets.formulas.recipes import Record
from quetwidgets.words import show, superscript

# As a power of 10: room for all that the sample's 2^|m| − m can make.
HUGE = 40_000
PREFIX = "alter."


@cache
def _power_of_ten(exponent: int) -> int:
    return int(10**exponent)


class AlterationRecord(Record):
    """It is exact, and declines at once an input that is too large. See `alter.Alteration`."""

    game = "alterations"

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
        self.label, self.recipe = label, (PREFIX + name, *arguments)
        self.function, self.reads_board = checked, reads_board

    def why(self, m: int, at: Any = None) -> str:
        """Its working for m, as a clause. Empty where it has no value."""
        if self.reads_board and at is None:
            return ""
        board = (at,) if self.reads_board else ()
        try:
            m = whole(m, "An alteration's input")
            return self._working(m, self.function(m, *board), *board)
        except QuetError:
            return ""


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
