"""Counting full grids depth first, with numpy filling one square in thousands of them at once.

A state is a column of masks: the numbers that are left, and the options of each square on the
*front*, which is empty and touches a filled one. States wait in a block for each square. A full
block goes on at once, which bounds the memory, and equal states in it go on as one.

It needs no twins, as the table does. In a row of three where only 1 and 3 may not touch:

>>> from quetwidgets.core.work import finish
>>> model = CountModel([[1], [0, 2], [1]], {1: 0b0100, 2: 0b1010, 3: 0b0100}, [0b1110] * 3)
>>> finish(CountBlocks(model).steps())
2
"""

from collections.abc import Callable
from functools import reduce
from math import factorial, prod
from operator import or_

import numpy as np
from numpy.typing import NDArray

from quetwidgets.arranging.search.count_model import CountModel
from quetwidgets.core.work import Steps

# The blocks share this memory. A step's states are few enough to stay in the processor's cache.
BYTES, STATES_PER_STEP = 80 * 10**6, 16_384
# Merging costs as much as a step. Where it leaves over this share, so many blocks go unmerged.
_POOR, _UNMERGED = 0.8, 15

Array = NDArray[np.integer]
Block = tuple[Array, Array]
"""States side by side, and the number of ways to each."""


class CountBlocks:
    """Bit i of a mask is the i-th number, family by family. `found` counts the grids so far."""

    def __init__(self, model: CountModel) -> None:
        self.model, self.found = model, 0
        self._orders = prod(factorial(len(family)) for family in model.families)
        self._family = [f for f, family in enumerate(model.families) for _ in family]
        self._kind = np.dtype("<u4" if len(self._family) <= 32 else "<u8")
        self._all = (1 << len(self._family)) - 1
        self._fits = [
            self._spread(~model.clashes[f]) & ~(1 << i) for i, f in enumerate(self._family)
        ]
        self._holds = [
            self._spread(holds)
            & sum(1 << i for i, fits in enumerate(self._fits) if fits.bit_count() >= len(around))
            for holds, around in zip(model.holds, model.neighbors, strict=True)
        ]
        self._fronts: list[list[int]] = [[]]
        for done, square in enumerate(model.order, 1):
            near = {*self._fronts[-1], *model.neighbors[square]}
            self._fronts.append([s for s in model.order[done:] if s in near])
        self._fill = [self._filling(done) for done in range(len(model.order))]
        self._waiting: list[list[Block]] = [[] for _ in self._fronts]
        self._unmerged = [0] * len(self._fronts)
        self._strides = [1 + STATES_PER_STEP // 64] * len(self._fronts)
        self._room = BYTES // sum(8 + self._kind.itemsize * (1 + len(f)) for f in self._fronts)

    def _spread(self, families: int) -> int:
        return sum(1 << i for i, f in enumerate(self._family) if families >> f & 1)

    def steps(self) -> Steps[int]:
        """The number of full grids."""
        self._waiting[0].append((np.array([[self._all]], self._kind), np.ones(1, np.int64)))
        try:
            for done in range(len(self._waiting)):
                yield from self._emptying(done)
        finally:  # The traceback of an interrupt would keep them.
            self._waiting.clear()
        return self.found

    def _emptying(self, done: int) -> Steps[None]:
        """Go on with the states that wait with so many squares filled."""
        if not self._waiting[done]:
            return
        states, ways = map(np.hstack, zip(*self._waiting[done], strict=True))
        self._waiting[done].clear()
        # A sum of the ways, times a weight, must not wrap around.
        if int(ways.max()) * len(ways) * len(self._fronts) >> 63:
            ways = ways.astype(object)
        if done == len(self._fill):
            self.found += int(ways.sum()) * self._orders
            return
        self._unmerged[done] -= 1
        if self._unmerged[done] < 0:
            before, (states, ways) = len(ways), _merged(states, ways)
            self._unmerged[done] = _UNMERGED * (len(ways) > _POOR * before)
        after = self._waiting[done + 1]
        while taken := min(len(ways), self._strides[done]):
            block = self._fill[done](states[:, :taken], ways[:taken])
            states, ways, made = states[:, taken:], ways[taken:], len(block[1])
            after += [block] if made else []
            # A step should make no more states than it may take.
            self._strides[done] = max(1, STATES_PER_STEP * taken // max(taken, made))
            yield
            room = self._room if self._unmerged[done + 1] <= 0 else STATES_PER_STEP
            if sum(len(ways) for _, ways in after) > room:
                yield from self._emptying(done + 1)

    def _filling(self, done: int) -> Callable[[Array, Array], Block]:
        """The function that fills the next square of some states in every way."""
        model, kind, family = self.model, self._kind, self._family
        square, before, after = model.order[done], self._fronts[done], self._fronts[done + 1]
        # A square that is new to the front starts from the numbers that are left, in row 0.
        own, *rows = [before.index(s) + 1 if s in before else 0 for s in (square, None, *after)]
        others = [self._all ^ 1 << i for i in range(len(family))]
        keeps = [
            [
                mask & self._holds[s]
                for mask in (self._fits if s in model.neighbors[square] else others)
            ]
            for s in after
        ]
        keep = np.array([others, *keeps], kind)
        holds = kind.type(self._holds[square])
        due = kind.type(
            self._all & ~reduce(or_, map(self._holds.__getitem__, model.order[done + 1 :]), 0)
        )
        # Twins are placed in their order: one waits while the one before it is left.
        followers = kind.type(
            sum(1 << i for i in range(1, len(family)) if family[i] == family[i - 1])
        )
        weights = np.array([model.weights[square] if f == model.pinned else 1 for f in family])
        width = 8 * kind.itemsize

        def fill(states: Array, ways: Array) -> Block:
            options = states[own] & holds
            if followers:
                options &= ~(states[0] << kind.type(1) & followers)
            chosen = (
                np.unpackbits(options.view(np.uint8), bitorder="little").view(bool).nonzero()[0]
            )
            parents, numbers = chosen >> width.bit_length() - 1, chosen & width - 1
            new = states[rows].take(parents, 1)
            new &= keep.take(numbers, 1)
            alive = new[1:].min(0, initial=1) != 0
            if due:
                alive &= new[0] & due == 0
            kept = alive.nonzero()[0]
            ways = ways.take(parents.take(kept))
            if model.weights[square] > 1:
                ways *= weights.take(numbers.take(kept))
            return new.take(kept, 1), ways

        return fill


def _merged(states: Array, ways: Array) -> Block:
    """Sort by a hash, and join the equal states that then lie side by side."""
    key, spare = np.zeros(len(ways), np.uint64), np.uint64(len(ways).bit_length())
    for row in states:
        key ^= row
        key *= np.uint64(0x9E3779B97F4A7C15)
    # A state's place rides in the low bits, since sorting is far quicker than argsort.
    key = key >> spare << spare | np.arange(len(ways), dtype=np.uint64)
    key.sort()
    order = (key ^ key >> spare << spare).astype(np.intp)
    states = states.take(order, 1)
    firsts = np.append(True, (states[:, 1:] != states[:, :-1]).any(0)).nonzero()[0]
    return states.take(firsts, 1), np.add.reduceat(ways.take(order), firsts)
