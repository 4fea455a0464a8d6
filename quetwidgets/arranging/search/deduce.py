"""Constraint propagation with a short look ahead: the moves that a pupil can argue for.

easy    a square with one number left, or a number with one square left
medium  a few choices, of which all but one leave a square or a number stranded at once
hard    likewise, but only after some forced moves

With 1 on A1 and 2 on A2, nothing fits on B1. That uses up the one square that may stay empty, so
B2 must be filled, and only 3 can stand there:

>>> from quetwidgets.arranging.search.table import chain_example
>>> from quetwidgets.core.work import finish
>>> outlook = finish(surveying(chain_example(), (1, 2, None, None), holes=1))
>>> finish(deducing(outlook))
Deduction(about='square', move=Placement(square=3, number=3), dead_ends=(), level='easy')
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from quetwidgets.arranging.search.table import SURVEYED, Table, bits, used
from quetwidgets.core.grid import Cells, replaced
from quetwidgets.core.work import Steps

Level = Literal["easy", "medium", "hard"]
LEVELS: tuple[Level, ...] = ("easy", "medium", "hard")

MOST_CHOICES = 3
LONGEST_CHAIN = 4


class Placement(NamedTuple):
    square: int
    number: int


class DeadEnd(NamedTuple):
    """A move, the moves that it forces, and what is then left without a partner.

    what  "square": nothing fits on `which`; "number": `which` fits nowhere;
          "room": the last number placed has `which` squares to fill round it, and fewer numbers
    """

    moves: tuple[Placement, ...]
    what: Literal["square", "number", "room"]
    which: int


class Deduction(NamedTuple):
    """The last choice for a square, or for a number, once the others have met dead ends."""

    about: Literal["square", "number"]
    move: Placement
    dead_ends: tuple[DeadEnd, ...] = ()
    level: Level = "easy"


@dataclass
class Outlook:
    """What may still go on each empty square, for a grid that is to leave few squares empty.

    `options` lacks the squares where nothing fits, and `live` the numbers that fit nowhere. Once
    those use up all that may be left over, the rest `must_fill`, or `must_use`.
    `narrowed` holds the squares where a board-reading rule took options away.
    """

    table: Table
    cells: Cells
    options: dict[int, int]
    live: int
    must_fill: bool
    must_use: bool
    narrowed: set[int] = field(default_factory=set)

    def after(self, move: Placement) -> "Outlook":
        square, k = move
        others, fits = ~(1 << k), self.table.fits[k]
        options = {s: mask & others for s, mask in self.options.items() if s != square}
        for other in self.table.neighbors[square]:
            if other in options:
                options[other] &= fits
        cells = replaced(self.cells, square, k)
        return Outlook(
            self.table, cells, options, self.live & others, self.must_fill, self.must_use
        )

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

    def dead_end(self, move: Placement, longest: int) -> DeadEnd | None:
        """How this move fails, if it does within so many forced moves."""
        outlook = self
        moves: tuple[Placement, ...] = (move,)
        while True:
            outlook = outlook.after(moves[-1])
            if end := outlook._stranded(moves):
                return end
            forced = next(outlook.choices(1), None) if len(moves) <= longest else None
            if forced is None:
                return None
            moves += (forced[1][0],)

    def _stranded(self, moves: tuple[Placement, ...]) -> DeadEnd | None:
        if self.must_fill:
            for square, mask in self.options.items():
                if not mask:
                    return DeadEnd(moves, "square", square)
            around = [s for s in self.table.neighbors[moves[-1].square] if s in self.options]
            if self._any_of(around).bit_count() < len(around):
                return DeadEnd(moves, "room", len(around))
        if self.must_use and (homeless := self.live & ~self._any_of(list(self.options))):
            return DeadEnd(moves, "number", next(bits(homeless)))
        return None

    def _any_of(self, squares: list[int]) -> int:
        numbers = 0
        for square in squares:
            numbers |= self.options[square]
        return numbers


def surveying(table: Table, cells: Cells, holes: int) -> Steps[Outlook]:
    """The outlook from these cells, toward a grid with this many empty squares."""
    free, live, options, narrowed = table.numbers & ~used(cells), 0, {}, set()
    for square, present in enumerate(cells):
        if present:
            continue
        mask = table.options(cells, square, free)
        for k in bits(mask) if table.readers and table.top <= SURVEYED else ():
            if any(a.kind != "pending" for a in table.objections(replaced(cells, square, k))):
                mask ^= 1 << k
                narrowed.add(square)
            yield
        if mask:
            options[square] = mask
            live |= mask
    must_fill = cells.count(None) - len(options) == holes
    must_use = (free ^ live).bit_count() == holes
    return Outlook(table, cells, options, live, must_fill, must_use, narrowed)


def deducing(outlook: Outlook, hardest: Level = "hard") -> Steps[Deduction | None]:
    """The simplest move that every grid which meets the goal must hold."""
    for about, (move,) in outlook.choices(1):
        return Deduction(about, move)
    for level, longest in zip(
        LEVELS[1 : LEVELS.index(hardest) + 1], (0, LONGEST_CHAIN), strict=False
    ):
        for count in range(2, MOST_CHOICES + 1):
            for about, moves in outlook.choices(count):
                yield
                ends = {move: outlook.dead_end(move, longest) for move in moves}
                left = [move for move, end in ends.items() if end is None]
                if len(left) == 1:
                    return Deduction(about, left[0], tuple(filter(None, ends.values())), level)
    return None
