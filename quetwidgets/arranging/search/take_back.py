"""Iterative deepening over sets of squares: the fewest to erase so that a best grid is in reach.

A player has 2 on A1, 1 on A2 and 4 on B2. Erasing the 4 alone is enough, though the best grid at
hand may differ from theirs on every square:

>>> from quetwidgets.arranging.search.table import chain_example
>>> from quetwidgets.arranging.search.exact import Exact
>>> from quetwidgets.core.work import finish
>>> hunt, cells = Hunt(Exact(chain_example()), (None,) * 4), (2, 1, None, 4)
>>> hunt.offer((1, 2, None, 3))
>>> finish(retreating(hunt, cells, []))
>>> differing(cells, hunt.cells)
[3]
"""

from collections.abc import Collection, Sequence
from itertools import combinations, islice

from quetwidgets.arranging.search.optimize import Hunt
from quetwidgets.core.grid import Cells
from quetwidgets.core.work import Steps, within

# Steps for each set of squares that is tried, and for all the sets of one size.
STEPS_PER_TRY = 3_000
STEPS_PER_SIZE = 20_000
SETS_PER_SIZE = 5_000


def differing(cells: Cells, grid: Cells) -> list[int]:
    """The filled squares of `cells` that `grid` does not share."""
    return [square for square, k in enumerate(cells) if k and k != grid[square]]


def retreating(hunt: Hunt, cells: Cells, faults: Sequence[Collection[int]]) -> Steps[None]:
    """Exchange the hunt's grid for others as good that differ less from the player's `cells`."""
    holes, mine = hunt.table.top - hunt.score, differing(cells, hunt.fixed)

    def erasing(squares: Collection[int]) -> Steps[bool]:
        kept = [None if square in squares else k for square, k in enumerate(cells)]
        grid = yield from within(hunt.exact.finding(kept, holes), STEPS_PER_TRY)
        hunt.offer(grid or ())
        hunt.cells = grid or hunt.cells
        return bool(grid)

    def erasing_just(size: int) -> Steps[bool]:
        for squares in islice(combinations(mine, size), SETS_PER_SIZE):
            mends = all(any(square in fault for square in squares) for fault in faults)
            if mends and (yield from erasing(squares)):
                return True
            yield
        return False

    for size in range(1, 5):
        if size >= len(differing(cells, hunt.cells)):
            break
        if (yield from within(erasing_just(size), STEPS_PER_SIZE)):
            break
    for square in mine:
        if square in (wrong := differing(cells, hunt.cells)) and len(wrong) > 1:
            yield from erasing(set(wrong) - {square})
