"""Simulated annealing among valid grids, from a greedy start: good grids soon, with no proof.

A move puts a number on a square and evicts the neighbors that may not touch it. Most moves keep
the score or raise it. Now and then one may lose a square, to get out of a dead end.

With 4 on A1 and 1 on B2, nothing more fits. Putting 2 on A2 evicts the 4, and makes room for 3:

>>> from quetwidgets.arranging.search.table import chain_example
>>> annealer = Annealer(chain_example(), [None] * 4, (4, None, None, 1), Chance(1))
>>> sorted(filter(None, next(filter(None, annealer.grids()))))
[1, 2, 3]
"""

from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter

from quetwidgets.arranging.search.table import Contents, Table, bits, used
from quetwidgets.core.chance import Chance
from quetwidgets.core.grid import Cells, Graph

MOVES_PER_STEP = 16
# How often a move starts from an unused number, rather than from an empty square.
BY_NUMBER = 0.35
# How often a move may lose a square, in turn. No one heat suits every puzzle.
HEATS = (0.02, 0.04, 0.01)
STEPS_PER_HEAT = 200

_MISFITS = bytes.maketrans(b"01", b"\1\0")


def greedy(table: Table, start: Cells) -> Cells:
    """A valid grid filled further, hard numbers first, keeping clear of board-reading rules."""
    cells = list(start)
    spare = [k for k in table.fussiest if k not in start and not table.readers >> k & 1]
    for square, around in enumerate(table.neighbors):
        options = 0 if cells[square] else table.numbers
        for other in around:
            if j := cells[other]:
                options &= 0 if table.readers >> j & 1 else table.fits[j]
        for k in spare if options else ():
            if options >> k & 1:
                cells[square] = k
                spare.remove(k)
                break
    return tuple(cells)


def _strides(neighbors: Graph) -> list[tuple[int, int]]:
    """The edges, by how many bits apart their squares' bytes lie. A mask holds the earlier ones."""
    masks: dict[int, int] = defaultdict(int)
    for square, around in enumerate(neighbors):
        for other in around:
            if other > square:
                masks[8 * (other - square)] |= 1 << 8 * square
    return list(masks.items())


class Annealer:
    """Improves a valid grid by moves that evict what is in their way. 0 is an empty square."""

    def __init__(self, table: Table, fixed: Contents, start: Contents, chance: Chance) -> None:
        self.table, self.fixed, self.random = table, fixed, chance.random
        self.fits = [table.numbers | 1, *(mask | 1 for mask in table.fits[1:])]
        self.movable = table.numbers & ~used(fixed)
        self.cells = [k or 0 for k in start]
        self.unused = table.numbers & ~used(start)
        self.spare = list(bits(self.unused))
        self.empty = [square for square, k in enumerate(start) if not k]
        # These have a byte for each square, so that all squares' costs are added up at once.
        self.filled = int.from_bytes(bytes(map(bool, start)), "little")
        self.barred = int.from_bytes(bytes(map(bool, fixed)), "little") * 8
        self.strides = _strides(table.neighbors)
        self.misfits: dict[int, bytes] = {}

    def grids(self) -> Iterator[Cells | None]:
        """Each grid that is fuller than all before it, and None for each step."""
        fewest, random, steps = len(self.empty), self.random, 0
        while fewest:
            heat = HEATS[steps // STEPS_PER_HEAT % len(HEATS)]
            # A move that asks the user's rules may take long.
            for _ in range(2 if self.table.readers else MOVES_PER_STEP):
                (self._from_number if random() < BY_NUMBER else self._from_square)(random() < heat)
                if len(self.empty) < fewest:
                    fewest = len(self.empty)
                    yield tuple([k or None for k in self.cells])
                    break
            steps += 1
            yield None

    def _from_square(self, losing: bool) -> None:
        cells, fits, unused, random = self.cells, self.fits, self.unused, self.random
        square = self.empty[int(random() * len(self.empty))]
        fitting, all_but_one = self.movable, 0
        for other in self.table.neighbors[square]:
            mask = fits[cells[other]]
            all_but_one = all_but_one & mask | fitting & ~mask
            fitting &= mask
        pool = fitting & unused or (
            all_but_one & ~unused if losing else fitting | all_but_one & unused
        )
        if pool:
            turn = int(random() * len(cells))
            pool = pool >> turn << turn or pool
            self._move(square, (pool & -pool).bit_length() - 1)

    def _from_number(self, losing: bool) -> None:
        top = self.table.top
        k = self.spare[int(self.random() * len(self.spare))]
        if k not in self.misfits:
            self.misfits[k] = f"{self.fits[k]:0{top + 1}b}"[::-1].encode().translate(_MISFITS)
        foes = int.from_bytes(itemgetter(*self.cells)(self.misfits[k]), "little")
        total = self.filled + self.barred
        for stride, squares in self.strides:
            total += (foes >> stride & squares) + ((foes & squares) << stride)
        costs = total.to_bytes(top, "little")
        square = costs.find(0, 0, top)
        if square < 0:
            square = costs.find(1 + losing, int(self.random() * top), top)
        if square < 0:
            square = costs.find(1 + losing, 0, top)
        if square >= 0:
            self._move(square, k)

    def _move(self, square: int, k: int) -> None:
        cells, fits, table = self.cells, self.fits[k], self.table
        evicted = [s for s in table.neighbors[square] if not fits >> cells[s] & 1]
        for other in evicted:
            if self.fixed[other]:
                return
        if cells[square]:
            evicted.append(square)
        if not self.unused >> k & 1 and (home := cells.index(k)) not in evicted:
            evicted.append(home)
        if table.readers:
            after = [None if not j or s in evicted else j for s, j in enumerate(cells)]
            after[square] = k
            if not table.satisfies_readers(after):
                return
        for other in evicted:
            self.empty.append(other)
            self.spare.append(cells[other])
            self.unused ^= 1 << cells[other]
            self.filled ^= 1 << 8 * other
            cells[other] = 0
        self.empty.remove(square)
        self.spare.remove(k)
        self.unused ^= 1 << k
        self.filled ^= 1 << 8 * square
        cells[square] = k
