"""The best score that the givens allow, and the grids that reach it."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

from quetwidgets.arranging.position import Position, cells_text
from quetwidgets.arranging.search.exact import Exact
from quetwidgets.arranging.search.optimize import Optimizer, filled
from quetwidgets.arranging.search.table import Table
from quetwidgets.core.grid import Cells, Grid, Rows, rows_of
from quetwidgets.core.work import Budget, Work
from quetwidgets.errors import warn

NO_GRID = "No grid is valid: the givens break a rule, whatever else is written."


@dataclass(frozen=True, repr=False)
class Solution:
    """The best grid found. `Puzzle.solve` explains the fields.

    `caveat` is the part of the summary that says so, if the result rests on a rule that fails.
    """

    shape: Grid
    cells: Cells
    score: int
    bound: int
    caveat: str = ""
    full: bool = False

    @property
    def proved(self) -> bool:
        return self.score == self.bound or (self.full and self.bound < self.shape.top)

    @property
    def grid(self) -> Rows:
        return rows_of(self.cells, self.shape)

    @property
    def summary(self) -> str:
        return f"{self._result} {self.caveat}".strip()

    @property
    def _result(self) -> str:
        if not self.bound:
            return NO_GRID
        if self.full and not self.score:
            if self.proved:
                return "No full grid is valid, and that is proved."
            return "Out of time: no full grid was found, but there may be one."
        if self.proved:
            return f"The best score is {self.score} of {self.shape.top}, and that is proved."
        found = f"this grid scores {self.score}" if self.score else "no valid grid was found"
        return f"Out of time: {found}, and none can score more than {self.bound}."

    def __repr__(self) -> str:
        return f"{self.summary}\n\n{cells_text(self.cells, self.shape)}"


def optimizer_for(position: Position, only_full: bool = False) -> Optimizer:
    return Optimizer(
        Exact(Table(position.shape, position.rules)), position.givens, only_full=only_full
    )


def solving(position: Position, seconds: float | None = 5, full: bool = False) -> Work[Solution]:
    """The best grid that keeps the givens. Out of time, the best so far."""
    budget, optimizer = Budget(seconds), optimizer_for(position, full)

    def best() -> Solution:
        cells, caveat = optimizer.cells if full else optimizer.best(), optimizer.table.caveat
        shown = cells or position.givens
        return Solution(position.shape, shown, filled(cells), optimizer.bound, caveat, full)

    def text() -> str:
        if full:
            return "looking for a full grid"
        return f"{filled(optimizer.best())} found, at most {optimizer.bound}"

    budget.text, budget.best = text, best
    yield from budget.spend(optimizer.steps())
    return best()


def best_grids(position: Position, up_to_symmetry: bool = False) -> Iterator[Cells | None]:
    """Every best grid, with None between them for each step of the search.

    Up to symmetry, best grids that are turns, reflections or shifts of each other come only once.
    """
    optimizer = optimizer_for(position)
    yield from optimizer.steps()
    if optimizer.table.caveat:  # A grid or a count has no room to say it.
        warn(optimizer.table.caveat)
    yield from listed(optimizer, optimizer.table.top - optimizer.score, up_to_symmetry)


def listed(
    optimizer: Optimizer, holes: int, up_to_symmetry: bool, readers: int = 0
) -> Iterator[Cells | None]:
    """As `best_grids`, the grids with so many empty squares, where none has fewer."""
    if not optimizer.bound:
        return
    table, givens = optimizer.table, optimizer.fixed
    turns = [itemgetter(*turn) for turn in table.shape.symmetries[1:]] if up_to_symmetry else []

    def comes_before(image: Cells, cells: Cells) -> bool:
        return (
            all(given in {None, k} for given, k in zip(givens, image, strict=True))
            and [k or 0 for k in image] < [k or 0 for k in cells]
            and table.satisfies_readers(image)
        )

    for cells in optimizer.exact.grids(givens, holes, readers):
        yield None if not cells or any(comes_before(t(cells), cells) for t in turns) else cells
