"""The hunt for a best grid: the exact search lowers the bound while annealing raises the score."""

from collections.abc import Iterator
from functools import lru_cache

from quetwidgets.arranging.position import unused
from quetwidgets.arranging.search.anneal import annealing
from quetwidgets.arranging.search.pace import Steps, within
from quetwidgets.arranging.search.table import Grid, Table
from quetwidgets.arranging.search.tree import Tree
from quetwidgets.chance import Chance, Seed
from quetwidgets.grid import Cells


def filled(cells: Grid) -> int:
    return len(cells) - cells.count(None)


def scattered(table: Table, start: Cells) -> Cells:
    """This grid with further numbers that touch nothing, and so need no rule's consent."""
    grids = []
    for color in (0, 1):
        cells, spare = list(start), unused(start)
        for square, around in enumerate(table.neighbors):
            if sum(divmod(square, table.n)) % 2 == color and not cells[square]:
                cells[square] = None if any(cells[s] for s in around) else spare.pop()
        grids.append(tuple(cells))
    return max(grids, key=filled)


@lru_cache(maxsize=2)
def _tree_of(table: Table) -> Tree:
    return Tree(table)


class Hunt:
    """The best grid so far that keeps the `fixed` numbers, and a bound on any other.

    `cells` is () while no valid grid is known. A bound of 0 says that there is none.
    Turns are measured in steps, never in time, so a hunt always takes the same course.
    """

    def __init__(self, table: Table, fixed: Cells, seed: Seed = 0) -> None:
        self.table, self.fixed, self.seed = table, fixed, seed
        self.cells: Cells = ()
        self.score, self.bound = 0, table.top

    @property
    def tree(self) -> Tree:
        return _tree_of(self.table)

    @property
    def proved(self) -> bool:
        return self.score >= self.bound

    def offer(self, cells: Cells) -> None:
        if filled(cells) > self.score:
            self.cells, self.score = cells, filled(cells)

    def best(self) -> Cells:
        """The best grid so far. Even before the rules are asked, there may be a sparse one."""
        fixed, neighbors = self.fixed, self.table.neighbors
        if not self.cells and not any(
            k and fixed[other]
            for k, around in zip(fixed, neighbors, strict=True)
            for other in around
        ):
            return scattered(self.table, fixed)
        return self.cells

    def steps(self) -> Steps[None]:
        if not self.table.fits:
            yield from self.table.filling()
        tree = self.tree
        turns = [(self._proving(tree), 60), (self._improving(tree), 40)]
        while True:
            for steps, share in turns:
                for _ in within(steps, share):
                    if self.proved:
                        return
                    yield
                if self.proved:
                    return

    def _proving(self, tree: Tree) -> Steps[None]:
        while not self.proved:
            goal = self.bound
            cells = yield from tree.finding(self.fixed, self.table.top - goal)
            self.offer(cells)
            self.bound = min(self.bound, goal - (not cells))
            yield

    def _improving(self, tree: Tree) -> Steps[None]:
        table, fixed = self.table, self.fixed
        start = fixed
        if not all(table.options(fixed, s, 1 << k) for s, k in enumerate(fixed) if k):
            start = ()
        elif not table.satisfies_readers(fixed):
            start = yield from tree.finding(fixed, table.top)
        if not start:
            self.bound = 0
            return
        self.offer(start := scattered(table, start))
        better: Iterator[Cells | None] = annealing(table, fixed, start, Chance(self.seed, "anneal"))
        for cells in better:
            if cells:
                self.offer(cells)
            yield
