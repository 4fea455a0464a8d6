"""A portfolio of the three exact searches: they take turns, and the first to end decides.

Each is far the quickest on some puzzles, and it can't be told beforehand which.

>>> from quetwidgets.arranging.search.table import chain_example
>>> from quetwidgets.core.work import finish
>>> exact, fixed = Exact(chain_example()), (1, None, None, None)
>>> finish(exact.finding(fixed, holes=0)), finish(exact.finding(fixed, holes=1))
((), (1, 2, None, 3))
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, cycle, islice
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
# The steps of the first search that starts afresh; and if it looks ahead, in longer steps.
ATTEMPT, SHORT_ATTEMPT = 400, 150
# Nearly every race ends within this many steps, and would only be slowed by such searches.
PATIENCE = 2500

Search = Iterator[Cells | None]


def first_of(*searches: Search) -> Steps[Cells]:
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

    def _suits_bit_parallel(self, fixed: Contents, holes: int, readers: int = 0) -> bool:
        few_shapes = takes(self.table.shape) and comb(fixed.count(None), holes) <= MOST_SHAPES
        return few_shapes and self.table.readers.bit_count() <= readers

    def grids(self, fixed: Contents, holes: int, readers: int = 0) -> Search:
        """Each valid grid with this many empty squares, and None for each step.

        Up to so many board-reading rules may be asked only about finished grids.
        """
        suits = self._suits_bit_parallel(fixed, holes, readers)
        return (self.bit_parallel if suits else self.forward_check).grids(fixed, holes)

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

            def checking(table: Table) -> Search:
                return ForwardCheck(table, self.totals).grids(fixed, holes, every=False)

            return (yield from self._restarting([checking(table)], [checking], SHORT_ATTEMPT))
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
        searches = [*searches * turns, *backtracks]
        if holes or table.readers or not table.is_roomy:
            return (yield from first_of(*searches))
        if (cells := (yield from within(first_of(*searches), PATIENCE))) is not None:
            return cells
        ways = [partial(backtracking, fixed=fixed, holes=0), partial(_in_parallel, fixed=fixed)]
        return (yield from self._restarting(searches, ways[: 1 + takes(table.shape)], ATTEMPT))

    def _restarting(
        self, searches: Sequence[Search], ways: Sequence[Callable[[Table], Search]], steps: int
    ) -> Steps[Cells]:
        """A race that short searches in other orders join, if it has not ended in so many steps.

        A poor start can leave nothing for the last squares, and backing out of it takes very long.
        """
        cells = yield from within(first_of(*searches), steps)
        if cells is not None:
            return cells
        attempts = chain.from_iterable(
            islice(way(self.table.reordered(attempt)), steps + steps * attempt // 8)
            for attempt, way in enumerate(cycle(ways))
        )
        return (yield from first_of(*searches, *[attempts] * len(searches)))


def _in_parallel(table: Table, fixed: Contents) -> Search:
    return BitParallel(table).grids(fixed, 0, every=False)
