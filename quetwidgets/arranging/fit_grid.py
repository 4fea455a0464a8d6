"""Threshold annealing: stir a grid until each square's neighbors are held by a rule on offer.

Each square takes the cheapest offer that fits. An offer costs more if it is loose, if other squares
have taken it, and if it is not one of the pool's own rules.
"""

from collections.abc import Callable
from functools import cache, cached_property, partial
from itertools import islice
from typing import NamedTuple

from quetwidgets.arranging.compose import Menu
from quetwidgets.arranging.judge import rule_faults
from quetwidgets.arranging.pool import Pool
from quetwidgets.arranging.search.table import bits
from quetwidgets.classes import members
from quetwidgets.core.chance import Chance
from quetwidgets.core.grid import Cells, shape_of
from quetwidgets.core.work import Steps
from quetwidgets.rules.rule import Rule

# Prices: for accepting every number, for each earlier use, for help, and for having no rule.
LOOSE, REUSE, HELP, UNFIT = 10, 8, 16, 80
# Swaps for each square: those that spread the rules, and the most before a grid is given up.
LEAST_SWAPS, MOST_SWAPS = 15, 120
WARMTH, LEAP = 7, 150
# How many of the tightest fitting offers of each origin a square chooses from.
CANDIDATES = 8


class Rung(NamedTuple):
    """How much help a pool gets: whether its rules are joined, and how many may be borrowed."""

    joins: bool
    borrowed: int


class _Offers:
    """Rules on offer, the tightest first. Bit i of `holding[k]`: offer i accepts k."""

    def __init__(self, offers: list[tuple[int, Callable[[], Rule]]], top: int, price: int) -> None:
        offers = sorted(offers, key=lambda offer: offer[0].bit_count())
        self.makers = [cache(make) for _, make in offers]
        self.prices = [price + LOOSE * mask.bit_count() // top for mask, _ in offers]
        self.holding = [
            sum(1 << i for i, (mask, _) in enumerate(offers) if mask >> k & 1)
            for k in range(top + 1)
        ]


class Stock:
    """All that may be offered for one pool. `lowest` is the first rung that is known to work."""

    def __init__(self, pool: Pool, menu: Callable[[], Menu]) -> None:
        self.pool, self.n, self._menu = pool, pool.n, menu
        counts = sorted({1, 2, 3, *(pool.top * parts // 16 for parts in (2, 4, 6, 8))})
        self.rungs = [Rung(False, 0), *(Rung(True, count) for count in (0, *counts))]
        self.lowest: int | None = None
        self._own = self._offers(pool.rules, 0)

    def _offers(self, rules: list[Rule], price: int) -> _Offers:
        top = self.pool.top
        return _Offers([(members(r, top), r.__copy__) for r in rules], top, price)

    @cached_property
    def _joined(self) -> _Offers:
        top, joins = self.pool.top, self.pool.joins.items()
        return _Offers([(mask, partial(join.rule, top)) for mask, join in joins], top, HELP)

    @cached_property
    def _catalog(self) -> _Offers:
        top, own = self.pool.top, {*self.pool.masks, *self.pool.joins, self.pool.every}
        return self._offers([c for c in self._menu().classes if members(c, top) not in own], HELP)

    def fitting(self, rung: Rung, chance: Chance) -> Steps[tuple[Cells, tuple[Rule, ...]] | None]:
        """A full grid and the rule of each number, if stirring finds them."""
        shelves = [self._own]
        shelves += [self._joined] if rung.joins else []
        shelves += [self._catalog] if rung.borrowed else []
        stir = _Stir(self.n, shelves, rung.borrowed, chance)
        yield from stir.stirring()
        cells, rules = tuple(stir.cells), stir.rules()
        for reader in chance.shuffled(self.pool.readers):
            homes = (s for s in stir.dearest() if not any(rule_faults(self.n, reader, s, cells)))
            free = (s for s in homes if not ((rule := rules[s]) and rule.reads_board))
            if (home := next(free, None)) is not None:
                rules[home] = reader
        by_number = [rule for _, rule in sorted(zip(cells, rules, strict=True)) if rule]
        is_whole = len(by_number) == len(cells) and any(map(self.pool.has, by_number))
        return (cells, tuple(by_number)) if is_whole else None


class _Stir:
    """A grid, and the offer that each square has taken. The last offer stands for no rule."""

    def __init__(self, n: int, shelves: list[_Offers], borrowed: int, chance: Chance) -> None:
        self.chance, self.neighbors, top = chance, shape_of(n).neighbors, n * n
        self.makers = [make for shelf in shelves for make in shelf.makers]
        # A little noise, so that different seeds favor different rules.
        self.prices = [price + chance.below(4) for shelf in shelves for price in shelf.prices]
        self.unfit, self.spare = len(self.prices), borrowed
        self.first_borrowed = self.unfit - (len(shelves[-1].prices) if borrowed else 0)
        self.prices.append(UNFIT)
        self.holding, self.spans, start = [0] * (top + 1), [], 0
        for shelf in shelves:
            for k, mask in enumerate(shelf.holding):
                self.holding[k] |= mask << start
            self.spans.append((1 << len(shelf.prices)) - 1 << start)
            start += len(shelf.prices)
        self.candidates = cache(self._candidates)
        self.cells = chance.shuffled(range(1, top + 1))
        self.taken = [self.unfit] * top
        for square in range(top):
            self._take(square, self._cheapest(square))

    def _candidates(self, fitting: int) -> tuple[list[int], list[int]]:
        """The offers to choose from: without those that are borrowed, and with them."""
        own, *others = (bits(fitting & span) for span in self.spans)
        found = [*own, *(i for some in others for i in islice(some, CANDIDATES)), self.unfit]
        return [i for i in found if not self.first_borrowed <= i < self.unfit], found

    def _cheapest(self, square: int) -> int:
        fitting, holding, cells = -1, self.holding, self.cells
        for other in self.neighbors[square]:
            fitting &= holding[cells[other]]
        return min(self.candidates(fitting)[self.spare > 0], key=self.prices.__getitem__)

    def _take(self, square: int, offer: int) -> int:
        """Give a square this offer, and return the change in the whole price."""
        old, prices, self.taken[square] = self.taken[square], self.prices, offer
        if old != self.unfit:
            prices[old] -= REUSE
            self.spare += old >= self.first_borrowed
        change = prices[offer] - prices[old]
        if offer != self.unfit:
            prices[offer] += REUSE
            self.spare -= offer >= self.first_borrowed
        return change

    def stirring(self) -> Steps[None]:
        cells, taken, below, top = self.cells, self.taken, self.chance.below, len(self.cells)
        for swap in range(MOST_SWAPS * top):
            lacking = taken.count(self.unfit)
            if swap >= LEAST_SWAPS * top and not lacking:
                return
            a, b = below(top), below(top)
            if lacking and swap % 2:
                needy = [square for square in range(top) if taken[square] == self.unfit]
                a = self.chance.choice(self.neighbors[self.chance.choice(needy)])
            cells[a], cells[b] = cells[b], cells[a]
            before = {square: taken[square] for square in self.neighbors[a] + self.neighbors[b]}
            change = sum([self._take(square, self.unfit) for square in before])
            change += sum([self._take(square, self._cheapest(square)) for square in before])
            # Now and then a rule is let go, to get out of a corner.
            if change > below(WARMTH) + (UNFIT if lacking and not below(LEAP) else 0):
                cells[a], cells[b] = cells[b], cells[a]
                for square, offer in before.items():
                    self._take(square, offer)
            yield

    def rules(self) -> list[Rule | None]:
        return [None if offer == self.unfit else self.makers[offer]() for offer in self.taken]

    def dearest(self) -> list[int]:
        """The squares, those first that would gain most from another rule."""
        return sorted(range(len(self.taken)), key=lambda square: -self.prices[self.taken[square]])
