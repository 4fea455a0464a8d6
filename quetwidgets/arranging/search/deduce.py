"""Constraint propagation with a short look ahead: the moves that a pupil can argue for.

easy    a square with one number left, or a number with one square left
medium  a few choices, of which all but one leave a square or a number stranded at once

With 1 on A1 and 2 on A2, nothing fits on B1. That uses up the one square that may stay empty, so
B2 must be filled, and only 3 can stand there:

>>> from quetwidgets.arranging.search.table import chain_example
>>> from quetwidgets.core.work import finish
>>> outlook = finish(surveying(chain_example(), (1, 2, None, None), holes=1))
>>> finish(deducing(outlook, "easy"))
Placement(square=3, number=3)
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from quetwidgets.arranging.search.table import SURVEYED, Table, bits, used
from quetwidgets.core.grid import Cells, replaced
from quetwidgets.core.work import Steps

Level = Literal["easy", "medium", "hard"]
LEVELS: tuple[Level, ...] = ("easy", "medium", "hard")

MOST_CHOICES = 3


class Placement(NamedTuple):
    square: int
    number: int


@dataclass
class Outlook:
    """What may still go on each empty square, for a grid that is to leave few squares empty.

    `options` lacks the squares where nothing fits, and `live` the numbers that fit nowhere. Once
    those use up all that may be left over, the rest `must_fill`, or `must_use`.
    """

    table: Table
    cells: Cells
    options: dict[int, int]
    unused: int
    live: int
    must_fill: bool
    must_use: bool

    def after(self, move: Placement) -> "Outlook":
        square, k = move
        others, fits = ~(1 << k), self.table.fits[k]
        options = {s: mask & others for s, mask in self.options.items() if s != square}
        for other in self.table.neighbors[square]:
            if other in options:
                options[other] &= fits
        cells = replaced(self.cells, square, k)
        unused, live = self.unused & others, self.live & others
        return Outlook(self.table, cells, options, unused, live, self.must_fill, self.must_use)

    def choices(self, count: int) -> Iterator[tuple[Literal["square", "number"], list[Placement]]]:
        """The squares and numbers that must be dealt with, and have just this many ways."""
        if self.must_fill:
            for square, mask in self.options.items():
                if mask.bit_count() == count:
                    yield "square", [Placement(square, k) for k in bits(mask)]
        if self.must_use:
            for k in bits(self._numbers_with(count)):
                homes = (square for square, mask in self.options.items() if mask >> k & 1)
                yield "number", [Placement(square, k) for square in homes]

    def _numbers_with(self, places: int) -> int:
        at_least = [self.live] + [0] * (places + 1)
        for mask in self.options.values():
            for count in range(places + 1, 0, -1):
                at_least[count] |= at_least[count - 1] & mask
        return at_least[places] & ~at_least[places + 1]

    @property
    def homeless(self) -> int:
        """The numbers that must be used, and have no square."""
        return self.live & ~self.any_of(self.options) if self.must_use else 0

    def is_crowded(self, square: int) -> bool:
        """Whether the squares round this one have too few numbers between them."""
        around = [s for s in self.table.neighbors[square] if s in self.options]
        return self.any_of(around).bit_count() < len(around)

    def is_stuck(self, last: int) -> bool:
        """Whether a square or a number lacks a partner, or the squares round `last` lack some."""
        if self.must_fill and (not all(self.options.values()) or self.is_crowded(last)):
            return True
        return bool(self.homeless)

    def any_of(self, squares: Iterable[int]) -> int:
        numbers = 0
        for square in squares:
            numbers |= self.options[square]
        return numbers


def breaks_a_reader(table: Table, cells: Cells, square: int, k: int) -> bool:
    return any(a.kind != "pending" for a in table.objections(replaced(cells, square, k)))


def surveying(table: Table, cells: Cells, holes: int) -> Steps[Outlook]:
    """The outlook from these cells, toward a grid with this many empty squares."""
    free, live, options = table.numbers & ~used(cells), 0, {}
    for square, present in enumerate(cells):
        if present:
            continue
        mask = table.options(cells, square, free)
        for k in bits(mask) if table.readers and table.top <= SURVEYED else ():
            if breaks_a_reader(table, cells, square, k):
                mask ^= 1 << k
            yield
        if mask:
            options[square] = mask
            live |= mask
    must_fill = cells.count(None) - len(options) == holes
    must_use = (free ^ live).bit_count() == holes
    return Outlook(table, cells, options, free, live, must_fill, must_use)


def deducing(outlook: Outlook, hardest: Level) -> Steps[Placement | None]:
    """A move that every grid which meets the goal must hold."""
    for _, (move,) in outlook.choices(1):
        return move
    for count in range(2, MOST_CHOICES + 1) if hardest != "easy" else ():
        for _, moves in outlook.choices(count):
            yield
            left = [move for move in moves if not outlook.after(move).is_stuck(move.square)]
            if len(left) == 1:
                return left[0]
    return None
