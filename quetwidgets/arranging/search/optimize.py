"""Closing in from both sides: exact search lowers the bound, while annealing raises the score.

With 1 on A1, the bound starts at 4. No full grid exists, so it falls to 3. A grid of 3 is found,
and the two meet, which is the proof:

>>> from quetwidgets.arranging.search.table import chain_example
>>> from quetwidgets.core.work import finish
>>> optimizer = Optimizer(Exact(chain_example()), (1, None, None, None))
>>> finish(optimizer.steps())
>>> optimizer.score, optimizer.bound, optimizer.cells
(3, 3, (1, 2, None, 3))
"""

from collections.abc import Iterator
from math import isqrt

from quetwidgets.arranging.position import unused
from quetwidgets.arranging.search.anneal import Annealer, greedy
from quetwidgets.arranging.search.exact import Exact, first_of
from quetwidgets.arranging.search.pigeonholes import crowded_out
from quetwidgets.arranging.search.table import Contents, Table
from quetwidgets.core.chance import Chance, Seed
from quetwidgets.core.grid import Cells, Grid
from quetwidgets.core.work import Steps, within

# By a square's side, how many steps of each hundred go to annealing. Large grids are seldom proved.
ANNEALING = {1: 10, 2: 10, 3: 10, 4: 3, 5: 3, 6: 10, 7: 60}
ANNEALING_IF_LARGER = 70
# The exact search has this many steps to itself, which is all that most puzzles take.
HEAD_START = 60


def filled(cells: Contents) -> int:
    return len(cells) - cells.count(None)


def scatterings(shape: Grid, start: Cells) -> Iterator[Cells]:
    """This grid with further numbers that touch nothing, on either color of a checkerboard."""
    for color in (0, 1):
        cells, spare = list(start), unused(start)
        for square, around in enumerate(shape.neighbors):
            if sum(divmod(square, shape.columns)) % 2 == color and not cells[square]:
                cells[square] = None if any(cells[s] for s in around) else spare.pop()
        yield tuple(cells)


def scattered(table: Table, start: Cells) -> Cells:
    """The fuller of the two `scatterings`, which needs no rule's consent."""
    return max(scatterings(table.shape, start), key=filled)


class Optimizer:
    """The best grid so far that keeps the `fixed` numbers, and a bound on any other.

    `cells` is () while no valid grid is known. A bound of 0 says that there is none.
    With `only_full` the score starts one short of the top, so that no other grid improves on it.
    Turns are measured in steps, never in time, so an optimizer always takes the same course.
    """

    def __init__(self, exact: Exact, fixed: Cells, seed: Seed = 0, only_full: bool = False) -> None:
        self.exact, self.table, self.fixed, self.seed = exact, exact.table, fixed, seed
        self.cells: Cells = ()
        self.bound, self.only_full = self.table.top, only_full
        self.score = self.bound - 1 if only_full else 0

    @property
    def proved(self) -> bool:
        return self.score >= self.bound

    def offer(self, cells: Cells) -> None:
        if filled(cells) > self.score:
            self.cells, self.score = cells, filled(cells)

    def best(self) -> Cells:
        """The best grid so far. Even before the rules are asked, there may be a sparse one."""
        fixed, neighbors = self.fixed, self.table.neighbors
        touching = (fixed[other] for s, k in enumerate(fixed) if k for other in neighbors[s])
        return self.cells if self.cells or any(touching) else scattered(self.table, fixed)

    def steps(self) -> Steps[None]:
        yield from self.table.filling()
        # A plain square has room for half the numbers, so the bound would seldom repay its cost.
        if not self.table.shape.is_plain or self.only_full:
            self.bound = min(self.bound, self.table.top - crowded_out(self.table))
        improving, proving = self._improving(), self._proving()
        share = ANNEALING.get(isqrt(self.table.top), ANNEALING_IF_LARGER)
        credit = -HEAD_START * share
        while self.score < self.bound:
            annealing = credit > 0
            next(improving if annealing else proving, None)
            credit += share - 100 * annealing
            yield

    def _proving(self) -> Steps[None]:
        while True:
            goal = self.bound
            cells = yield from self.exact.finding(self.fixed, self.table.top - goal)
            self.offer(cells)
            self.bound = min(self.bound, goal - (not cells))
            yield

    def _improving(self) -> Steps[None]:
        table, fixed = self.table, self.fixed
        start = self.cells or fixed
        if not all(table.options(fixed, s, 1 << k) for s, k in enumerate(fixed) if k):
            start = ()
        elif not table.satisfies_readers(start):
            start = yield from first_of(self.exact.forward_check.grids(fixed, table.top))
        if not start:
            self.bound = 0
            return
        start = greedy(table, start)
        self.offer(start := scattered(table, start) if table.readers else start)
        yield
        outdoing = self._outdoing()
        for cells in Annealer(table, fixed, start, Chance(self.seed, "anneal")).grids():
            if cells:
                self.offer(cells)
            yield
            # Unlike annealing, forward checking passes through grids where a rule still waits.
            if table.readers:
                yield from within(outdoing, 4)

    def _outdoing(self) -> Steps[None]:
        while True:
            score = self.score
            search = self.exact.forward_check.grids(self.fixed, self.table.top - score - 1)
            cells = yield from first_of(search)
            self.offer(cells)
            self.bound = self.bound if cells else min(self.bound, score)
            yield
