"""Dynamic programming, square by square: it counts full grids, and never writes one down.

Two ways to fill the first squares have the same future if they leave the same options on each later
square, and as many numbers of each family of twins. That is a *state*, and a table holds the number
of ways to each. Three things keep it small:

- Twins are not told apart, and the count is multiplied by their orders at the end.
- A state is dropped once the crowd, whose numbers may not touch, has no room left.
- How many are left of the *packed* families is no part of a state. The ways are instead a
  polynomial, with a variable for each such family, held in one long integer. One addition of two
  integers then does the work of hundreds of states.

In a row of three where only 1 and 3 may not touch, 2 must be in the middle:

>>> from quetwidgets.core.work import finish
>>> model = CountModel([[1], [0, 2], [1]], {1: 0b0100, 2: 0b1010, 3: 0b0100}, [0b1110] * 3)
>>> finish(CountTable(model).steps())
2
"""

from collections.abc import Callable
from functools import lru_cache, partial
from math import factorial, prod
from typing import NamedTuple

from quetwidgets.arranging.search.count_model import CountModel, room
from quetwidgets.arranging.search.table import bits
from quetwidgets.core.work import Steps

MEGABYTES = 300
# Longer polynomials merge more states, but are mostly zeros where the rules are tight.
PACKED_BITS = 40_000
_STATES_PER_STEP = 40
# What a state takes besides its two integers' digits, with a dict's spare room.
_OVERHEAD_BYTES = 170


class Choice(NamedTuple):
    """What it does to a state, and to its ways, to write a number of some family on a square."""

    keep: int
    """The bits of the state that survive."""
    take: int
    """One from each counter of the family."""
    counters: tuple[tuple[int, int], ...]
    """Each of those counters, and the bits that survive once it is 0."""
    terms: int
    """For a packed family, the terms of the polynomial that have one left. Otherwise 0."""
    stride: int
    weight: int


class CountTable:
    """Counts full grids. A state is one integer: a lane for each square to come, then counters.

    A lane has a bit for each family, and one above them that catches the carry if it is not empty.
    `done` and `states` tell how far it has come.
    """

    def __init__(self, model: CountModel) -> None:
        self.model, self.done, self.states = model, 0, 0
        sizes, top = [len(family) for family in model.families], len(model.order)
        self._orders = prod(map(factorial, sizes))
        # No coefficient can pass the number of all arrangements.
        most = factorial(top) // self._orders * max(model.weights.values(), default=1)
        self._coefficient = most.bit_length()
        self._strides, self._length, counted = self._pack(sizes)

        self._digit = top.bit_length()
        # Each counter counts the numbers left in some families. The crowd's is the lowest.
        self._counted = [model.crowd, *(1 << f for f in counted)]
        self._width, base = len(sizes) + 1, self._digit * len(self._counted)
        self._lanes = {s: base + self._width * i for i, s in enumerate(reversed(model.order))}
        self._ones = sum(1 << lane for lane in self._lanes.values())
        # Keyed by the carry bits of lanes, as `advance` has them.
        self._around = {
            lane + len(sizes): sum(
                1 << self._lanes[s] + len(sizes) for s in model.neighbors[square]
            )
            for square, lane in self._lanes.items()
        }
        self._all = (1 << base + self._width * top) - 1
        self._spent = [self._spending(f) for f in range(len(sizes))]

    def _pack(self, sizes: list[int]) -> tuple[dict[int, int], int, list[int]]:
        """The packed families' strides, the polynomial's length in bits, and the counted families.

        The largest family of the crowd, and of the rest, is neither: it takes what is left over.
        """
        model = self.model
        ranked = sorted(range(len(sizes)), key=lambda f: (-sizes[f], -model.shunned[f]))
        largest = {model.crowd >> f & 1: f for f in reversed(ranked) if sizes[f] > 1}
        strides, length, counted = {}, self._coefficient, []
        for f in ranked:
            if f in largest.values():
                continue
            if f != model.pinned and length * (sizes[f] + 1) <= PACKED_BITS:
                strides[f], length = length, length * (sizes[f] + 1)
            else:
                counted.append(f)
        return strides, length, counted

    def steps(self) -> Steps[int | None]:
        """The number of full grids, or None if the table outgrows `MEGABYTES`."""
        model = self.model
        state = sum(model.holds[square] << lane for square, lane in self._lanes.items())
        state += sum(model.size(mask) << i * self._digit for i, mask in enumerate(self._counted))
        unused = sum(stride * len(model.families[f]) for f, stride in self._strides.items())
        # Python keeps 30 bits in 4 bytes.
        most = (
            MEGABYTES * 10**6 // (_OVERHEAD_BYTES + (state.bit_length() + self._length) * 4 // 30)
        )
        table: dict[int, int] = {state: 1 << unused}
        after: dict[int, int] = {}
        try:
            for self.done, square in enumerate(model.order):
                advance = self._advancing(square)
                while table:
                    for _ in range(min(len(table), _STATES_PER_STEP)):
                        advance(*table.popitem(), after)
                    self.states = len(table) + len(after)
                    if self.states > most:
                        return None
                    yield
                table, after = after, {}
            return table.get(0, 0) % (1 << self._coefficient) * self._orders
        finally:  # The traceback of an interrupt would keep them.
            table.clear()
            after.clear()

    def _advancing(self, square: int) -> Callable[[int, int, dict[int, int]], None]:
        """The function that fills this square in one state, and adds the results to a table."""
        model, lane, families = self.model, self._lanes[square], self._width - 1
        ones = self._ones % (1 << lane)
        carries, crowd = ones << families, ones * model.crowd
        full, digit = carries - ones, (1 << self._digit) - 1
        later = 0
        for other in model.order[self.done + 1 :]:
            later |= model.holds[other]
        due = sum(digit << i * self._digit for i, m in enumerate(self._counted) if not m & later)
        below, around = (1 << lane) - 1, self._around[lane + families] >> families
        weights = {model.pinned: model.weights[square]}
        each = [
            Choice(below & ~(around * clashes), *self._spent[f], weights.get(f, 0))
            for f, clashes in enumerate(model.clashes)
        ]
        choices = lru_cache(2**12)(lambda options: [each[f] for f in bits(options)])
        apart = lru_cache(2**14)(partial(room, self._around))

        def advance(state: int, ways: int, table: dict[int, int]) -> None:
            for keep, take, counters, terms, stride, weight in choices(state >> lane):
                new = (state & keep) - take
                for counter, survivors in counters:
                    if not new & counter:
                        new &= survivors
                if new & due or new + full & carries != carries:
                    continue
                if new & digit > apart((new & crowd) + full & carries):
                    continue
                if more := (ways & terms) >> stride if terms else ways * weight if weight else ways:
                    table[new] = table[new] + more if new in table else more

        return advance

    def _spending(self, family: int) -> tuple[int, tuple[tuple[int, int], ...], int, int]:
        """The parts of a Choice that are the same on every square."""
        digit, stride, terms = (1 << self._digit) - 1, self._strides.get(family, 0), 0
        own = {i * self._digit: m for i, m in enumerate(self._counted) if m >> family & 1}
        counters = tuple((digit << at, self._all ^ self._ones * m) for at, m in own.items())
        if stride:
            period = stride * (len(self.model.families[family]) + 1)
            terms = int(("1" * (period - stride) + "0" * stride) * (self._length // period), 2)
        return sum(1 << at for at in own), counters, terms, stride
