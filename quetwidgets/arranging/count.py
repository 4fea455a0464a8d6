"""How many grids there are: a race between listing them and a table that counts without listing.

Listing wins where the grids are few, and alone can ask rules that read the board.
"""

from collections.abc import Iterator
from itertools import count
from math import factorial
from time import perf_counter

from quetwidgets.arranging.position import Position
from quetwidgets.arranging.search import count_table
from quetwidgets.arranging.search.count_model import CountModel
from quetwidgets.arranging.search.optimize import Optimizer
from quetwidgets.arranging.search.table import Table, bits, used
from quetwidgets.arranging.solve import listed, optimizer_for
from quetwidgets.core.grid import Cells, Graph
from quetwidgets.core.work import Budget, Steps, Work
from quetwidgets.errors import Uncomputable, warn

# A state has a bit for each square and family of twins. Past this many, no table would end.
LONGEST_STATE = 2**14
_TURN_SECONDS = 0.05
# Listing's turn is cut to this share once so many grids show that it will hardly win.
_SHARE, _MANY = 0.1, 1000


def counting(
    position: Position, up_to_symmetry: bool = False, seconds: float | None = 30, full: bool = False
) -> Work[int]:
    """How many best grids there are, or full ones. An unfinished count raises Uncomputable."""
    budget, race = Budget(seconds), _Race(optimizer_for(position), up_to_symmetry, full)
    budget.text, budget.done = race.text, race.done
    steps = race.steps()
    try:
        total = yield from budget.spend(steps)
    finally:
        steps.close()
    if total is None:
        raise Uncomputable(race.excuse())
    if race.table.caveat:  # A count has no room to say it.
        warn(race.table.caveat)
    return total


class _Race:
    def __init__(self, optimizer: Optimizer, up_to_symmetry: bool, full: bool) -> None:
        self.optimizer, self.table = optimizer, optimizer.table
        self.up_to_symmetry, self.full = up_to_symmetry, full
        self.found = 0
        self.counter: count_table.CountTable | None = None
        self.outgrown = False

    def steps(self) -> Steps[int]:
        yield from self.table.filling()
        listing, tabulating = self._listing(), self._tabulating()
        try:
            while True:
                yield from _turn(tabulating, _TURN_SECONDS)
                share = 1 if self.found < _MANY else _SHARE
                yield from _turn(listing, _TURN_SECONDS * share)
        except _Finished as finished:
            return finished.total
        finally:
            tabulating.close()

    def _listing(self) -> Steps[None]:
        optimizer = self.optimizer
        if not self.full:
            yield from optimizer.steps()
        holes = 0 if self.full else self.table.top - optimizer.score
        for cells in listed(optimizer, holes, self.up_to_symmetry):
            self.found += cells is not None
            yield
        raise _Finished(self.found)

    def _tabulating(self) -> Steps[None]:
        """Count by a table, and raise _Finished. Where that can't give the answer, just end."""
        table, givens = self.table, self.optimizer.fixed
        if table.readers or table.top * len(set(table.twins)) > LONGEST_STATE:
            return
        if not all(table.options(givens, s, 1 << k) for s, k in enumerate(givens) if k):
            raise _Finished(0)
        given = [square for square, k in enumerate(givens) if k]
        turns = tuple(t for t in table.shape.symmetries if all(t[s] == s for s in given))
        images = len(turns) if self.up_to_symmetry else 1
        for holes in count():
            if table.top - holes > self.optimizer.bound:
                continue
            # No turn leaves a full grid as it was, but one may a grid with empty squares.
            if holes and images > 1:
                return
            self.counter = count_table.CountTable(model_of(table, givens, turns, holes))
            total = yield from self.counter.steps()
            if total is None:
                self.counter, self.outgrown = None, True
                return
            if total or self.full:
                raise _Finished(total // factorial(holes) ** 2 // images)
            self.counter = None

    def done(self) -> float:
        return self.counter.done / max(1, len(self.counter.model.order)) if self.counter else 0.0

    def text(self) -> str:
        if not self.counter:
            return f"{self.found:,} so far"
        squares = len(self.counter.model.order)
        return f"square {self.counter.done + 1} of {squares}, {self.counter.states:,} states"

    def excuse(self) -> str:
        kind = "full" if self.full else "best"
        if self.counter:
            reached = f"at {self.text()}"
        elif self.found:
            reached = f"at {self.found:,} {kind} grids"
        else:
            reached = f"before the first {kind} grid was counted"
        why = ""
        if self.outgrown:
            most = count_table.MEGABYTES
            why = f" A table could take over {most} MB, so they were listed one by one."
        elif self.table.readers:
            why = " A rule reads the board, so they were listed one by one."
        return f"Time ran out {reached}.{why} Allow more seconds, or give more numbers."


class _Finished(Exception):
    def __init__(self, total: int) -> None:
        self.total = total


def _turn(steps: Iterator[None], seconds: float) -> Steps[None]:
    end = perf_counter() + seconds
    for _ in steps:
        yield
        if perf_counter() > end:
            return


def model_of(table: Table, givens: Cells, turns: Graph, holes: int) -> CountModel:
    """The open squares and the unused numbers.

    Each hole is a further number that may touch any, and a further square with no neighbor, for
    the number that is left out. So every grid comes once for each order of both.
    """
    squares = [square for square, k in enumerate(givens) if not k]
    index = {square: i for i, square in enumerate(squares)}
    aside = range(len(squares), len(squares) + holes)
    numbers, blanks = table.numbers & ~used(givens), (1 << holes) - 1 << table.top + 1
    fits = {k: table.fits[k] | blanks for k in bits(numbers)}
    return CountModel(
        [[index[s] for s in table.neighbors[at] if s in index] for at in squares] + [[]] * holes,
        fits | {k: numbers | blanks ^ 1 << k for k in bits(blanks)},
        [table.options(givens, at, numbers) | blanks for at in squares] + [numbers] * holes,
        [[*(index[turn[at]] for at in squares), *aside] for turn in turns],
    )
