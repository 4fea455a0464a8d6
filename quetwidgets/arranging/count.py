"""How many grids there are: a race between listing them and two ways to count without listing.

Listing wins where the grids are few, and alone can ask rules that read the board. The table wins
where many numbers are twins, and the blocks where few are. Those need numpy, which a page lacks.
"""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import count, cycle
from math import factorial
from time import perf_counter
from typing import Any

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
# The blocks keep a mask of the open squares' numbers in one machine word.
WORD = 64
_TURN_SECONDS = 0.03
# One that will hardly win has this share of a turn: listing, once there are so many grids.
_SHARE, _MANY = 0.02, 1000
# With so few board-reading rules, a second listing asks them only about finished grids.
_LATE_READERS = 2
# Listing's share beside the blocks, and the blocks' while the table leads.
_SECOND, _THIRD = 0.3, 0.1


def counting(
    position: Position, up_to_symmetry: bool = False, seconds: float | None = 30, full: bool = False
) -> Work[int]:
    """How many best grids there are, or full ones. An unfinished count raises Uncomputable."""
    budget, race = Budget(seconds), Race(optimizer_for(position), up_to_symmetry, full)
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


class Race:
    """Once it has ended, `score` is that of the grids that were counted."""

    def __init__(self, optimizer: Optimizer, up_to_symmetry: bool, full: bool) -> None:
        self.optimizer, self.table = optimizer, optimizer.table
        self.up_to_symmetry, self.full = up_to_symmetry, full
        self.found = self.score = 0
        self.counter: count_table.CountTable | None = None
        self.blocks: Any = None
        self.repeats = 1
        self.outgrown = False

    def steps(self) -> Steps[int]:
        yield from self.table.filling()
        listing, tabulating = self._listing(), self._modelling(self._by_table)
        blocks = self._modelling(self._by_blocks)
        try:
            while True:
                yield from _turn(tabulating, 1 if self._shown() or not self.blocks else _SHARE)
                yield from _turn(listing, self._listings_share())
                yield from _turn(blocks, _THIRD if self._shown() else 1)
        except _Finished as finished:
            self.score = self.table.top - finished.holes if finished.total else 0
            return finished.total
        finally:
            tabulating.close()
            blocks.close()

    def _listings_share(self) -> float:
        return _SHARE if self._seen() >= _MANY else _SECOND if self.blocks else 1

    def _seen(self) -> int:
        return max(self.found, self.blocks.found // self.repeats if self.blocks else 0)

    def _listing(self) -> Steps[None]:
        optimizer = self.optimizer
        if not self.full:
            yield from optimizer.steps()
        holes = 0 if self.full else self.table.top - optimizer.score
        readers = self.table.readers.bit_count()
        lates = [0, readers] if 0 < readers <= _LATE_READERS else [0]
        found = {listed(optimizer, holes, self.up_to_symmetry, late): 0 for late in lates}
        for grids in cycle(found):
            if (cells := next(grids, ())) == ():
                raise _Finished(found[grids], holes)
            found[grids] += cells is not None
            self.found = max(self.found, found[grids])
            yield

    def _modelling(self, way: Callable[[Graph, int], Steps[int | None]]) -> Steps[None]:
        """Count in this way, and raise _Finished. Where that can't give the answer, just end."""
        table, givens = self.table, self.optimizer.fixed
        if table.readers or table.top * len(set(table.twins)) > LONGEST_STATE:
            return
        if not all(table.options(givens, s, 1 << k) for s, k in enumerate(givens) if k):
            raise _Finished(0)
        given = [square for square, k in enumerate(givens) if k]
        turns = tuple(t for t in table.shape.symmetries if all(t[s] == s for s in given))
        for holes in count():
            if table.top - holes > self.optimizer.bound:
                continue
            # No turn leaves a full grid as it was, but one may a grid with empty squares.
            if holes and self.up_to_symmetry and len(turns) > 1:
                return
            if (total := (yield from way(turns, holes))) is None:
                return
            if total or self.full:
                raise _Finished(total // self._repeats(turns, holes), holes)

    def _repeats(self, turns: Graph, holes: int) -> int:
        """How often a model counts each grid."""
        return factorial(holes) ** 2 * (len(turns) if self.up_to_symmetry else 1)

    def _by_table(self, turns: Graph, holes: int) -> Steps[int | None]:
        model = model_of(self.table, self.optimizer.fixed, turns, holes)
        self.counter = count_table.CountTable(model)
        total = yield from self.counter.steps()
        self.counter, self.outgrown = None, total is None
        return total

    def _by_blocks(self, turns: Graph, holes: int) -> Steps[int | None]:
        givens, self.blocks = self.optimizer.fixed, None
        if givens.count(None) + holes > WORD or not find_spec("numpy"):
            return None
        from quetwidgets.arranging.search.count_blocks import CountBlocks

        self.repeats = self._repeats(turns, holes)
        self.blocks = CountBlocks(model_of(self.table, givens, turns, holes, compact=True))
        total: int = yield from self.blocks.steps()
        return total

    def done(self) -> float:
        counter = self._shown()
        return counter.done / max(1, len(counter.model.order)) if counter else 0.0

    def _shown(self) -> count_table.CountTable | None:
        """The table, while it is the likeliest to win."""
        return None if self.blocks and not self.table.has_many_twins else self.counter

    def text(self) -> str:
        if not (counter := self._shown()):
            return f"{self._seen():,} so far"
        return f"square {counter.done + 1} of {len(counter.model.order)}, {counter.states:,} states"

    def excuse(self) -> str:
        kind = "full" if self.full else "best"
        if self._shown():
            reached = f"at {self.text()}"
        elif self._seen():
            reached = f"at {self._seen():,} {kind} grids"
        else:
            reached = f"before the first {kind} grid was counted"
        why = ""
        if self.outgrown and not self.blocks:
            most = count_table.MEGABYTES
            why = f" A table could take over {most} MB, so they were listed one by one."
        elif self.table.readers:
            why = " A rule reads the board, so they were listed one by one."
        return f"Time ran out {reached}.{why} Allow more seconds, or give more numbers."


class _Finished(Exception):
    def __init__(self, total: int, holes: int = 0) -> None:
        self.total, self.holes = total, holes


def _turn(steps: Iterator[None], share: float) -> Steps[None]:
    end = perf_counter() + share * _TURN_SECONDS
    for _ in steps:
        yield
        if perf_counter() > end:
            return


def model_of(
    table: Table, givens: Cells, turns: Graph, holes: int, compact: bool = False
) -> CountModel:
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
        compact,
    )
