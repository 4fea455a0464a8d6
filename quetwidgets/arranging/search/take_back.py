"""Iterative deepening over sets of squares: the fewest to erase so that a best grid is in reach.

A player has 2 on A1, 1 on A2 and 4 on B2. Erasing the 4 alone is enough, though the best grid at
hand may differ from theirs on every square:

>>> from quetwidgets.arranging.search.table import chain_example
>>> from quetwidgets.arranging.search.exact import Exact
>>> from quetwidgets.core.work import finish
>>> optimizer, cells = Optimizer(Exact(chain_example()), (None,) * 4), (2, 1, None, 4)
>>> optimizer.offer((1, 2, None, 3))
>>> finish(taking_back(optimizer, cells, []))
>>> differing(cells, optimizer.cells)
[3]
"""

from collections.abc import Collection, Sequence
from itertools import combinations, islice

from quetwidgets.arranging.search.optimize import Optimizer
from quetwidgets.core.grid import Cells
from quetwidgets.core.work import Steps, within

# Steps for each set of squares that is tried, and for all the sets of one size.
STEPS_PER_TRY = 3_000
STEPS_PER_SIZE = 20_000
SETS_PER_SIZE = 5_000


def differing(cells: Cells, grid: Cells) -> list[int]:
    """The filled squares of `cells` that `grid` does not share."""
    return [square for square, k in enumerate(cells) if k and k != grid[square]]


def taking_back(
    optimizer: Optimizer, cells: Cells, faults: Sequence[Collection[int]]
) -> Steps[None]:
    """Exchange the optimizer's grid for others as good that differ less from these `cells`."""
    holes, mine = optimizer.table.top - optimizer.score, differing(cells, optimizer.fixed)

    def erasing(squares: Collection[int]) -> Steps[bool]:
        kept = [None if square in squares else k for square, k in enumerate(cells)]
        grid = yield from within(optimizer.exact.finding(kept, holes), STEPS_PER_TRY)
        optimizer.offer(grid or ())
        optimizer.cells = grid or optimizer.cells
        return bool(grid)

    def erasing_just(size: int) -> Steps[bool]:
        for squares in islice(combinations(mine, size), SETS_PER_SIZE):
            mends = all(any(square in fault for square in squares) for fault in faults)
            if mends and (yield from erasing(squares)):
                return True
            yield
        return False

    for size in range(1, 5):
        if size >= len(differing(cells, optimizer.cells)):
            break
        if (yield from within(erasing_just(size), STEPS_PER_SIZE)):
            break
    for square in mine:
        if square in (wrong := differing(cells, optimizer.cells)) and len(wrong) > 1:
            yield from erasing(set(wrong) - {square})
