"""A counting problem on plain data, made small: twins merged, squares ordered, symmetry spent.

It knows no grid and no rule, only which squares are neighbors and which numbers may touch.
On a row of three squares, where only 1 and 3 may not touch, those two are twins:

>>> model = CountModel([[1], [0, 2], [1]], {1: 0b0100, 2: 0b1010, 3: 0b0100}, [0b1110] * 3)
>>> model.families, model.order
([[1, 3], [2]], [0, 1, 2])
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import prod

from quetwidgets.arranging.search.table import bits, twin_families

Lists = Sequence[Sequence[int]]

# How many squares are tried as the start of the order, and how many families as that of the crowd.
_CORNERS, _STARTS = 4, 6


class CountModel:
    """Filling a graph with as many numbers. `fits[k]` and `options[square]` are masks of them.

    `turns` is a group of symmetries that keep both the graph and the options.

    order     the squares, so that few are half surrounded at any time; or if `compact`, so that
              each has many neighbors before it
    families  lists of twins: numbers that can change places in any grid
    pinned    a family of one that is kept to one square of each orbit of the turns, or None
    weights   for each such square, how many it stands for
    holds     for each square, the families that it may hold, as a mask
    clashes   for each family, those that may not touch it, as a mask
    shunned   for each family, how many numbers those are
    crowd     many families, as a mask, of whose numbers no two may touch
    """

    def __init__(
        self,
        neighbors: Lists,
        fits: Mapping[int, int],
        options: Sequence[int],
        turns: Lists = (),
        compact: bool = False,
    ) -> None:
        self.neighbors = neighbors
        self.order = (_compact_order if compact else _narrowest_order)(neighbors, options)
        self.families = twin_families(fits, options)
        self.pinned: int | None = None
        self.weights: Counter[int] = Counter()
        if len(turns) > 1 and fits:
            options = self._pin(fits, options, turns)
        firsts = [family[0] for family in self.families]
        self.holds = [sum(1 << f for f, k in enumerate(firsts) if o >> k & 1) for o in options]
        # The last against the first tells whether twins may touch each other.
        self.clashes = [
            sum(1 << f for f, k in enumerate(firsts) if not fits[family[-1]] >> k & 1)
            for family in self.families
        ]
        numbers = sum(1 << k for k in fits)
        self.shunned = [(numbers & ~fits[k]).bit_count() for k in firsts]
        self.crowd = self._largest_crowd()
        # If the crowd has no room without the first square, that settles the pattern at once.
        around = {s: sum(1 << other for other in near) for s, near in enumerate(neighbors)}
        for square in self.order[:1]:
            if room(around, (1 << len(around)) - 1 ^ 1 << square) < self.size(self.crowd):
                self.holds[square] &= self.crowd

    def _pin(self, fits: Mapping[int, int], options: Sequence[int], turns: Lists) -> list[int]:
        """Keep one number to one square of each orbit, since it stands on all equally often."""
        k = min(self.families, key=lambda family: (len(family), fits[family[0]].bit_count()))[0]
        others = ([j for j in family if j != k] for family in self.families)
        self.families, self.pinned = [[k], *filter(None, others)], 0
        rank = {square: place for place, square in enumerate(self.order)}
        self.weights.update(min((turn[s] for turn in turns), key=rank.__getitem__) for s in rank)
        return [o if s in self.weights else o & ~(1 << k) for s, o in enumerate(options)]

    def size(self, families: int) -> int:
        return sum(len(self.families[f]) for f in bits(families))

    def _largest_crowd(self) -> int:
        """A greedy search for a clique of clashes, such as the even numbers under "coprime"."""
        clashes = self.clashes
        loners = sum(1 << f for f, mask in enumerate(clashes) if mask >> f & 1)
        ranked = sorted(bits(loners), key=lambda f: -self.shunned[f])

        def grown(f: int) -> int:
            crowd, among = 1 << f, loners & clashes[f]
            for other in sorted(bits(among), key=lambda g: -(clashes[g] & among).bit_count()):
                if among >> other & 1:
                    crowd, among = crowd | 1 << other, among & clashes[other]
            return crowd

        return max(map(grown, ranked[:_STARTS]), key=self.size, default=0)


def room(around: Mapping[int, int], squares: int) -> int:
    """At most so many of these squares lie apart: one of each group of mutual neighbors."""
    groups = 0
    while squares:
        among, groups = squares, groups + 1
        while among:
            first = among.bit_length() - 1
            squares ^= 1 << first
            among &= around[first]
    return groups


def _compact_order(neighbors: Lists, options: Sequence[int]) -> list[int]:
    """Always the square with the most filled neighbors. A bare grid fills in growing squares."""
    widest, turns = max(map(int.bit_count, options), default=0), dict[int, int]()

    def promise(square: int) -> tuple[int, ...]:
        near = neighbors[square]
        earlier = [turns[s] for s in near if s in turns]
        closes = any(s in turns for other in near if other not in turns for s in neighbors[other])
        # Options that are narrow from the start tell of a given beside the square.
        filled = len(earlier) + (options[square].bit_count() < widest)
        return bool(near), filled, closes, -min(earlier, default=len(options)), -len(near)

    for turn in range(len(neighbors)):
        turns[max((s for s in range(len(neighbors)) if s not in turns), key=promise)] = turn
    return list(turns)


def _narrowest_order(neighbors: Lists, options: Sequence[int]) -> list[int]:
    """Reading order, or a wave from some corner: whichever promises the smallest table."""
    choices = [max(2, mask.bit_count()) for mask in options]
    squares = range(len(neighbors))
    corners = sorted(squares, key=lambda s: (not neighbors[s], choices[s], len(neighbors[s])))

    def cost(order: list[int]) -> int:
        done: set[int] = set()
        front: set[int] = set()
        total = 0
        for square in order:
            done.add(square)
            front = front.union(neighbors[square]) - done
            total += prod(choices[s] for s in front)
        return total

    waves = (list(_wave(neighbors, [start, *corners])) for start in corners[:_CORNERS])
    return min([list(squares), *waves], key=cost)


def _wave(neighbors: Lists, starts: list[int]) -> Iterator[int]:
    """Breadth first, through every piece of the graph."""
    seen = set()
    for start in starts:
        queue = [start]
        for square in queue:
            if square not in seen:
                seen.add(square)
                queue += neighbors[square]
                yield square
