"""A portfolio of the three exact searches: they take turns, and the first to end decides.

Each is far the quickest on some puzzles, and it can't be told beforehand which.

>>> from quetwidgets.arranging.search.table import chain_example
>>> from quetwidgets.core.work import finish
>>> exact, fixed = Exact(chain_example()), (1, None, None, None)
>>> finish(exact.finding(fixed, holes=0)), finish(exact.finding(fixed, holes=1))
((), (1, 2, None, 3))
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import cycle, islice
from math import comb

from quetwidgets.arranging.search.backtrack import backtracking
from quetwidgets.arranging.search.bit_parallel import WIDEST, BitParallel, takes
from quetwidgets.arranging.search.forward_check import ForwardCheck
from quetwidgets.arranging.search.table import Contents, Table
from quetwidgets.arranging.search.totals import Totals
from quetwidgets.core.grid import Cells
from quetwidgets.core.work import Steps, within

# The bit-parallel search has a board for each choice of empty squares. Past this many, it may lose.
MOST_SHAPES = 50_000
TURN = 8
# Backtracking has this many steps to itself; then, on small grids, one turn to so many of others.
BACKTRACK_ALONE, TURNS_PER_BACKTRACK = 28, 6
# Forward checking by totals starts again after this many steps, then after twice as many.
FIRST_ATTEMPT = 150


def first_of(*searches: Iterator[Cells | None]) -> Steps[Cells]:
    """The first grid that any of these finds, or () once one of them shows that there is none."""
    for search in cycle(searches):
        taken = 0
        for cells in islice(search, TURN):
            if cells:
                return cells
            taken += 1
            yield
        if taken < TURN:
            break
    return ()


class Exact:
    """Finds grids with `holes` empty squares, taking it as known that no grid has fewer."""

    def __init__(self, table: Table, ahead: bool = True) -> None:
        self.table = table
        self.totals = Totals(table) if ahead and table.readers else None

    @cached_property
    def forward_check(self) -> ForwardCheck:
        return ForwardCheck(self.table, self.totals)

    @cached_property
    def bit_parallel(self) -> BitParallel:
        return BitParallel(self.table)

    def _suits_bit_parallel(self, fixed: Contents, holes: int) -> bool:
        few_shapes = takes(self.table.shape) and comb(fixed.count(None), holes) <= MOST_SHAPES
        return few_shapes and not self.table.readers

    def grids(self, fixed: Contents, holes: int) -> Iterator[Cells | None]:
        """Each valid grid with this many empty squares, and None for each step."""
        search = self.bit_parallel if self._suits_bit_parallel(fixed, holes) else self.forward_check
        return search.grids(fixed, holes)

    def _restarting(self, fixed: Contents, holes: int) -> Steps[Cells]:
        """Poor first lines leave nothing for the last, and backing out of them takes very long."""
        attempt, cells = 0, None
        while cells is None:
            search = ForwardCheck(self.table, self.totals, attempt).grids(fixed, holes, every=False)
            cells = yield from within(first_of(search), FIRST_ATTEMPT << attempt)
            attempt += 1
        return cells

    def finding(self, fixed: Contents, holes: int) -> Steps[Cells]:
        """One such grid, or () if there is none. The searches that may win run a race."""
        table = self.table
        if table.shape.wrap and not table.readers and not any(fixed) and holes < table.top:
            # Any grid can be shifted so that one of these numbers, not all missing, is on A1.
            for k in table.fussiest[: holes + 1]:
                if found := (yield from self.finding((k, *fixed[1:]), holes)):
                    return found
            return ()
        if self.totals and all(self.totals.clauses.values()):  # The others would try grids blindly.
            return (yield from self._restarting(fixed, holes))
        backtracks = [] if table.readers else [backtracking(table, fixed, holes)]
        cells = (yield from within(first_of(*backtracks), BACKTRACK_ALONE)) if backtracks else None
        if cells is not None:
            return cells
        searches = []
        if takes(table.shape):
            searches.append(self.bit_parallel.grids(fixed, holes, every=False))
        # Only forward checking knows that twins need not be tried in each other's places.
        if table.has_many_twins or not self._suits_bit_parallel(fixed, holes):
            searches.append(self.forward_check.grids(fixed, holes, every=False))
        turns = TURNS_PER_BACKTRACK if takes(table.shape) and table.top < WIDEST**2 else 1
        return (yield from first_of(*searches * turns, *backtracks))
