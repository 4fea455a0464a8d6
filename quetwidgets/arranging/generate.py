"""New puzzles with exactly one full solution. No decision here looks at a clock."""

from functools import lru_cache
from typing import Any

from quetwidgets import classes
from quetwidgets.arithmetic.integers import whole
from quetwidgets.arranging.choose_givens import choosing
from quetwidgets.arranging.compose import SWAPS_PER_SQUARE, Menu
from quetwidgets.arranging.fit_grid import Stock
from quetwidgets.arranging.judge import Rules
from quetwidgets.arranging.levels import check_level, starter_gaps
from quetwidgets.arranging.pool import Pool, check_pool
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.search.optimize import filled
from quetwidgets.arranging.search.table import Table
from quetwidgets.core.chance import Chance, Seed, check_seed
from quetwidgets.core.grid import Cells, side_of
from quetwidgets.core.work import Budget, Steps, Work
from quetwidgets.errors import InputError, RuleError
from quetwidgets.rules.pools import read_listed
from quetwidgets.words import listing, quote

SIZES = (4, 6)
ORDERS_PER_GRID = 4
# How many grids a pool gets on its own, and how many at each rung of help.
GRIDS_PER_RUNG = (24, 6)
CLIMBS, REDRAWS_PER_RUNG = 4, 3

_menu = lru_cache(maxsize=32)(Menu)


@lru_cache(maxsize=8)
def _stock(pool: Pool, level: str, topic: str | None) -> Stock:
    return Stock(pool, lambda: _menu(pool.n, level, topic))


def check_topic(topic: object) -> str | None:
    if topic is not None and not (isinstance(topic, str) and topic in classes.TOPICS):
        topics = listing(map(repr, classes.TOPICS), "or", most=len(classes.TOPICS))
        raise InputError(f"The topic is None, or one of {topics}; not {quote(topic)}.")
    return topic


def _check_size(n: object) -> int:
    return whole(side_of(n, "Puzzle.generate"), "A generated puzzle's size n", *SIZES)


def generating(
    n: int, level: str, seed: Seed | None, topic: str | None = None, rules: Any = None
) -> Work[Position]:
    """A puzzle of this level. Above "starter", none of its givens can be spared."""
    pool = None if rules is None else check_pool(read_listed(rules, "arranging"), _check_size(n))
    position, _ = yield from generating_with_solution(n, level, seed, topic, pool=pool)
    if pool:
        pool.tell_of_help([position.rules])
    return position


def generating_with_solution(
    n: int,
    level: str = "easy",
    seed: Seed | None = None,
    topic: str | None = None,
    swaps: int = SWAPS_PER_SQUARE,
    pool: Pool | None = None,
    redraws: int = 0,
) -> Work[tuple[Position, Cells]]:
    """The same puzzle as `generating` gives, with the cells of its one full solution.

    Fewer `swaps` for each square give more varied solutions, which need a few more givens.
    `redraws` counts the puzzles from this `pool` that were turned down as too like another.
    """
    n, known, topic = _check_size(n), check_level(level), check_topic(topic)
    chance = Chance("puzzle", n, known, topic or "", check_seed(seed))
    budget = Budget(None, text="choosing rules and givens")
    if pool:
        return (yield from budget.pausing(_from_pool(pool, known, topic, chance, redraws)))
    return (yield from budget.pausing(_inventing(_menu(n, known, topic), known, chance, swaps)))


def _inventing(menu: Menu, level: str, chance: Chance, swaps: int) -> Steps[tuple[Position, Cells]]:
    while True:
        grid = yield from menu.arranging(chance, swaps)
        solution, rules = tuple(grid), menu.rules_for(grid, chance)
        if position := (yield from _thinned(menu.n, rules, solution, level, chance)):
            return position, solution


def _thinned(
    n: int, rules: Rules, solution: Cells, level: str, chance: Chance
) -> Steps[Position | None]:
    """The puzzle of this level that has this solution, if givens are found for one."""
    table = Table(n, rules)
    yield from table.filling()
    givens = yield from choosing(table, solution, level, chance, ORDERS_PER_GRID)
    return Position(table.shape, givens, rules, givens) if givens else None


def _from_pool(
    pool: Pool, level: str, topic: str | None, chance: Chance, redraws: int
) -> Steps[tuple[Position, Cells]]:
    """Climb from the pool alone to more and more help, and stop at the first that will do."""
    stock = _stock(pool, level, topic)
    if stock.lowest is None:
        # Tried once for all seeds, so that no pupil's draw pays for the rungs that never work.
        found = yield from _climbing(stock, level, Chance("trial"), 0)
        stock.lowest = found[0] if found else len(stock.rungs)
    if stock.lowest < len(stock.rungs):
        start = min(stock.lowest + redraws // REDRAWS_PER_RUNG, len(stock.rungs) - 1)
        for _ in range(CLIMBS):
            if found := (yield from _climbing(stock, level, chance, start)):
                return found[1:]
    raise RuleError(pool.lack(level))


def _climbing(
    stock: Stock, level: str, chance: Chance, start: int
) -> Steps[tuple[int, Position, Cells] | None]:
    n = stock.n
    most = n * n - (n if level == "starter" else starter_gaps(n * n) + 1)
    for rung in range(start, len(stock.rungs)):
        for _ in range(GRIDS_PER_RUNG[rung > 0]):
            if fitted := (yield from stock.fitting(stock.rungs[rung], chance)):
                solution, rules = fitted
                position = yield from _thinned(n, rules, solution, level, chance)
                if position and filled(position.givens) <= most:
                    return rung, position, solution
    return None
