"""Annealing: good grids soon, with no proof. The grid is valid after every move."""

from collections.abc import Iterator

from quetwidgets.arranging.search.table import Grid, Table, used
from quetwidgets.chance import Chance
from quetwidgets.grid import Cells

MOVES_PER_STEP = 16


def annealing(table: Table, fixed: Grid, start: Grid, chance: Chance) -> Iterator[Cells | None]:
    """Yield each grid that is fuller than all before it, and None now and then."""
    top, neighbors, random = table.top, table.neighbors, chance.random
    fits = [table.numbers, *table.fits[1:]]
    cells = [k or 0 for k in start]
    movable = table.numbers & ~used(fixed)
    loose = [s for s in range(top) if not fixed[s]]
    allowed = [table.options(fixed, s, movable) for s in range(top)]
    free = table.numbers & ~used(start)
    homes = {k: s for s, k in enumerate(cells)}
    fewest = free.bit_count()
    while True:
        yield None
        for _ in range(MOVES_PER_STEP if loose else 0):
            square = loose[int(random() * len(loose))]
            fitting, nearly = allowed[square], 0
            for other in neighbors[square]:
                mask = fits[cells[other]]
                nearly = nearly & mask | fitting & ~mask
                fitting &= mask
            old = cells[square]
            if old:
                pool = fitting & ~(1 << old)
            elif random() < 0.02:
                pool = nearly | fitting
            else:
                pool = fitting & free or fitting | nearly & free
            if not pool:
                continue
            turn = int(random() * top)
            above = pool >> turn << turn or pool
            k = (above & -above).bit_length() - 1
            before = cells[:], free
            if not free >> k & 1:
                home = homes[k]
                cells[home] = 0
                if old:
                    cells[square] = k
                    if table.options(cells, home, 1 << old):
                        cells[home], homes[old], old = old, home, 0
                    elif random() > 0.02:
                        cells[home], cells[square] = k, old
                        continue
            cells[square], homes[k] = k, square
            free = (free | 1 << old) & ~(1 << k | 1)
            for other in neighbors[square]:
                if (j := cells[other]) and not fits[k] >> j & 1:
                    cells[other] = 0
                    free |= 1 << j
            if table.readers and not table.satisfies_readers([j or None for j in cells]):
                cells, free = before
                homes = {j: s for s, j in enumerate(cells)}
            elif free.bit_count() < fewest:
                fewest = free.bit_count()
                yield tuple(j or None for j in cells)
