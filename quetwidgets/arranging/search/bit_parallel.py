"""Bit-parallel constraint propagation and branching: hundreds of boards in each integer operation.

A board takes a byte for each row, with a bit for each square, and boards lie side by side in one
integer. A batch has one such integer for each number: the squares where that number may still go.
The empty squares of each board are chosen beforehand, so all its other squares must be filled.

A row has at most 7 squares. Its spare bit keeps rows apart, and the last of a board's spare bits
is its flag, which catches the carry that tells whether any of the board's bits is set.

With 1 on A1 and one square empty, the batch starts as three boards. The one without B2 fails, as
A2 and B1 would both need the 2. Narrowing solves each of the others:

>>> from quetwidgets.arranging.search.table import chain_example
>>> grids = BitParallel(chain_example()).grids((1, None, None, None), holes=1)
>>> sorted(filter(None, grids), key=str)
[(1, 2, None, 3), (1, None, 2, 3)]
"""

from collections.abc import Iterator
from itertools import combinations, islice, repeat

from quetwidgets.arranging.search.table import Contents, Table, bits
from quetwidgets.core.grid import Cells, Grid

WIDEST = 7
# A small batch goes deep, and finds a grid soonest; a large one exhausts the search soonest.
SMALLEST_BATCH, LARGEST_BATCH = 48, 768
# A step is about this many boards times squares.
STEP = 1200
# Two tests are skipped for easy-going numbers, for which they cost more than they rule out:
# the diagonals, past this share of all numbers, and the count of partners, past this many.
DIAGONAL_SHARE = 0.7
COUNTED = 8


def takes(shape: Grid) -> bool:
    """Whether this search suits a shape: it needs four sides to a square, and a byte to a row."""
    return shape.is_flat and max(shape.rows, shape.columns) <= WIDEST


def _ones(n: int, size: int) -> int:
    """The lowest bit of each board in so many bytes."""
    return int.from_bytes((b"\1" + bytes(n - 1)) * (size // n), "little")


class Batch:
    """Many boards at once. `places[i]`: where the i-th number may go. `squares`: what to fill."""

    def __init__(self, n: int, stored: list[bytearray]) -> None:
        self.size, self.flag = len(stored[0]), 8 * n - 1
        *self.places, self.squares = [int.from_bytes(data, "little") for data in stored]
        self.ones = _ones(n, self.size)
        self.flags = self.ones << self.flag
        self.carry = self.flags - self.ones
        squares, upper_rows = self.squares, (self.flags >> 7) - self.ones
        right, below = squares >> 1 & squares, squares >> 8 & squares & upper_rows
        self.sides = right, right << 1, below, below << 8
        across, both_across = right | right << 1, right & right << 1
        down, both_down = below | below << 8, below & below << 8
        self.two_neighbors = both_across | both_down | across & down
        self.three_neighbors = both_across & down | both_down & across
        self.four_neighbors = both_across & both_down

    def any(self, boards: int) -> int:
        """The flag of each board that has a bit set."""
        return boards + self.carry & self.flags

    def whole(self, flags: int) -> int:
        """All the squares of the flagged boards."""
        return flags - (flags >> self.flag)

    def crowding(self) -> tuple[int, int]:
        """The squares open to at least one number, and to at least two."""
        once = twice = 0
        for places in self.places:
            twice |= once & places
            once |= places
        return once, twice

    def settle_squares(self, single: int) -> None:
        """Fix each number that is a square's last option to that square."""
        flags, ones, flag, batch = self.flags, self.ones, self.flag, self.places
        for i, places in enumerate(batch):
            if forced := places & single:
                # Subtracting 1 clears the lowest bit, or borrows from the flag if there is none.
                less = (forced | flags) - ones
                unforced = flags ^ less & flags
                batch[i] &= unforced - (unforced >> flag) | forced ^ forced & less

    def demand_partners(self, partners: list[list[int]]) -> None:
        """Keep a number where it has a partner on each side, and enough different ones."""
        batch, squares = self.places, self.squares
        below, above = self.sides[2:]
        right_free, left_free, below_free, above_free = [squares ^ side for side in self.sides]
        under_two, under_three = squares ^ self.two_neighbors, squares ^ self.three_neighbors
        under_four = squares ^ self.four_neighbors
        beside = [p >> 1 | p << 1 | p >> 8 & below | p << 8 & above for p in batch]
        for i, mine in enumerate(partners):
            one = two = three = four = some = 0
            for j in mine:
                some |= batch[j]
            if len(mine) <= COUNTED:
                for j in mine:
                    near = beside[j]
                    four |= three & near
                    three |= two & near
                    two |= one & near
                    one |= near
                batch[i] &= (two | under_two) & (three | under_three) & (four | under_four)
            batch[i] &= (
                (some >> 1 | right_free)
                & (some << 1 | left_free)
                & (some >> 8 | below_free)
                & (some << 8 | above_free)
            )

    def demand_diagonals(self, diagonals: dict[int, list[int]]) -> None:
        """Keep a number where the opposite corner of each 2×2 block can share two partners."""
        batch, squares = self.places, self.squares
        right, _, below, _ = self.sides
        blocks = right & below & below >> 1
        free_a, free_b = squares ^ blocks, squares ^ blocks << 1
        free_c, free_d = squares ^ blocks << 8, squares ^ blocks << 9
        for i, mine in diagonals.items():
            some = 0
            for j in mine:
                some |= batch[j]
            batch[i] &= (
                (some >> 9 | free_a)
                & (some >> 7 | free_b)
                & (some << 7 | free_c)
                & (some << 9 | free_d)
            )

    def settle_numbers(self, holes: int) -> int:
        """Flag the boards with too many homeless numbers.

        Where no more may be left out, a number with one place left takes it.
        """
        flags, ones, flag, carry = self.flags, self.ones, self.flag, self.carry
        homeless, lone, taken, shared = [flags] + [0] * (holes + 1), [], 0, 0
        for places in self.places:
            less = (places | flags) - ones
            if none := flags ^ less & flags:
                for count in range(holes + 1, 0, -1):
                    homeless[count] |= homeless[count - 1] & none
            few = flags ^ (places & less) + carry & flags
            only = places & few - (few >> flag)
            shared |= taken & only
            taken |= only
            lone.append(only)
        strict = self.whole(homeless[holes])
        rest = self.squares ^ taken & strict
        self.places = [p & rest | only for p, only in zip(self.places, lone, strict=True)]
        return homeless[-1] | self.any(shared & strict)

    def tightest(self) -> tuple[int, int]:
        """The squares that have an option; and on each board, the best one to branch on."""
        one = two = three = four = five = 0
        for places in self.places:
            five |= four & places
            four |= three & places
            three |= two & places
            two |= one & places
            one |= places
        inner, edge = self.four_neighbors, self.three_neighbors
        up_to_2, up_to_3, up_to_4 = two ^ three, two ^ four, two ^ five
        chosen = two
        # An inner square narrows more neighbors, which is worth two more options.
        for wish in (
            inner & up_to_2,
            inner & up_to_3,
            inner & up_to_4 | edge & up_to_2,
            up_to_3,
            up_to_4,
            inner,
        ):
            granted = wish & chosen
            chosen = granted | chosen & self.whole(self.flags ^ self.any(granted))
        return one, chosen ^ chosen & (chosen | self.flags) - self.ones

    def split(self, chosen: int, dropped: int, stack: list[bytearray]) -> None:
        """Push each board twice: without the chosen square's first option, then with it alone."""
        shift, size = 8 * self.size, 2 * self.size
        unsplit = self.flags ^ self.any(chosen) | dropped
        # Boards to drop become bytes of all ones, which no row can be, and are then filtered out.
        erasing = self.whole(unsplit) | unsplit | (self.whole(dropped) | dropped) << shift
        waiting, pairs = chosen, []
        for places in self.places:
            options = places & chosen
            first = options & waiting
            waiting ^= first
            pairs.append(places ^ first | (places ^ options ^ first) << shift)
        pairs.append(self.squares | self.squares << shift)
        for data, pair in zip(stack, pairs, strict=True):
            data += (pair | erasing).to_bytes(size, "little").translate(None, b"\xff")


class BitParallel:
    """Searches by the table's `fits`, and asks board-reading rules only about finished grids."""

    def __init__(self, table: Table) -> None:
        self.table, shape = table, table.shape
        masks, ranks = table.ranked, range(table.top)
        self.partners = [[j for j in ranks if mask >> j & 1] for mask in masks]
        # For each number, those that share two partners with it, and so may stand diagonal to it.
        self.diagonals = {}
        for i, mask in enumerate(masks):
            mine = [j for j, other in enumerate(masks) if (mask & other).bit_count() > 1 and j != i]
            if len(mine) < DIAGONAL_SHARE * table.top:
                self.diagonals[i] = mine
        self.bits = [1 << 8 * r + c for r in range(shape.rows) for c in range(shape.columns)]

    def grids(self, fixed: Contents, holes: int, every: bool = True) -> Iterator[Cells | None]:
        """Each valid grid with just this many empty squares, and None for each step.

        Unless `every` is set, it may skip those that are turns or reflections of others.
        """
        table, n = self.table, self.table.shape.rows
        homes = {k: bit for k, bit in zip(fixed, self.bits, strict=True) if k}
        loose = [square for square, k in enumerate(fixed) if not k]
        # An inner square frees the most pairs by staying empty, so those are tried first.
        loose.sort(key=lambda square: -len(table.neighbors[square]))
        board = sum(self.bits)
        anywhere = sum([self.bits[square] for square in loose])
        mirrors = [] if every or table.readers else self._mirrors(fixed)
        if mirrors and not holes and loose:
            k = next(k for k in table.fussiest if k not in homes)
            homes[k] = sum(filter(None, self._gaps(loose, 1, mirrors)))
        start = [*(homes.get(k, anywhere) for k in table.fussiest), board]
        shapes = (
            b"" if gaps is None else (board - gaps).to_bytes(n, "little")
            for gaps in self._gaps(loose, holes, mirrors)
        )
        stack, seen, begun = [bytearray() for _ in start], 0, 0
        while True:
            size = n * min(LARGEST_BATCH, SMALLEST_BATCH + seen // 8)
            # The first shapes come a few at a time, so that the likeliest get the most work.
            wanted = min(size // n, 3 + begun // 4) if len(stack[0]) < size else 0
            if fresh := list(islice(shapes, wanted)):
                self._stock(stack, start, b"".join(reversed(fresh)))
                begun += len(fresh)
                yield from repeat(None, len(fresh) // 32)
            if not stack[0]:
                if fresh:
                    continue
                return
            batch = Batch(n, [data[-size:] for data in stack])
            for data in stack:
                del data[-size:]
            for flag in bits(self._advance(batch, holes, stack)):
                cells = self._read(batch, flag - batch.flag, board)
                yield cells if table.satisfies_readers(cells) else None
            seen += batch.size // n
            yield from repeat(None, 1 + (batch.size // n + 60) * table.top // STEP)

    def _stock(self, stack: list[bytearray], start: list[int], shapes: bytes) -> None:
        """Put a fresh board for each of these shapes at the bottom of the stack."""
        squares, ones = int.from_bytes(shapes, "little"), _ones(self.table.shape.rows, len(shapes))
        for data, places in zip(stack, start, strict=True):
            data[:0] = (places * ones & squares).to_bytes(len(shapes), "little")

    def _mirrors(self, fixed: Contents) -> list[list[int]]:
        """For each symmetry that keeps the fixed numbers, the bit of each square's image."""
        given = [square for square, k in enumerate(fixed) if k]
        turns = [t for t in self.table.shape.turns[1:] if all(t[s] == s for s in given)]
        return [[self.bits[square] for square in turn] for turn in turns]

    def _gaps(self, loose: list[int], count: int, mirrors: list[list[int]]) -> Iterator[int | None]:
        """Each set of so many loose squares, or None where one of its mirror images serves."""
        views = [[view[square] for square in loose] for view in (self.bits, *mirrors)]
        sets = zip(*(map(sum, combinations(view, count)) for view in views), strict=True)
        return (images[0] if images[0] == min(images) else None for images in sets)

    def _advance(self, batch: Batch, holes: int, stack: list[bytearray]) -> int:
        """Narrow each board once, and push the halves of those still open. Flag the solved."""
        once, twice = batch.crowding()
        batch.settle_squares(once ^ twice)
        batch.demand_diagonals(self.diagonals)
        batch.demand_partners(self.partners)
        failed = batch.settle_numbers(holes)
        once, chosen = batch.tightest()
        failed |= batch.any(batch.squares ^ once)
        # A board that had no choice left, and has come through, has passed every test.
        solved = batch.flags ^ (failed | batch.any(twice))
        if failed | solved != batch.flags:
            batch.split(chosen, failed | solved, stack)
        return solved

    def _read(self, batch: Batch, offset: int, board: int) -> Cells:
        pairs = zip(self.table.fussiest, batch.places, strict=True)
        return tuple(map({places >> offset & board: k for k, places in pairs}.get, self.bits))
