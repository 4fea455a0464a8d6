"""Choosing givens: a full grid is thinned out for as long as it stays its only solution."""

from quetwidgets.arranging.judge import judge
from quetwidgets.arranging.levels import (
    GRADES,
    acceptances,
    check_level,
    following,
    is_starter,
    starter_gaps,
)
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.search.deduce import LEVELS, Level
from quetwidgets.arranging.search.exact import Exact
from quetwidgets.arranging.search.table import Table
from quetwidgets.core.chance import Chance, Seed, check_seed
from quetwidgets.core.grid import Cells, replaced
from quetwidgets.core.work import Budget, Steps, Work, within
from quetwidgets.errors import InputError, RuleError

# A hard puzzle is given up if its solution can't be shown unique in this many steps.
STEPS_TO_PROVE = 3_000
STARTER_ORDERS = 300
# One's own grid is thinned in many orders, for as many steps as take a few seconds.
OWN_ORDERS, OWN_STEPS, LARGEST_OWN = 200, 150_000, 8


def choosing(
    table: Table, solution: Cells, level: str, chance: Chance, orders: int
) -> Steps[Cells | None]:
    """Givens of just this level, if thinning finds any in so many random orders."""
    reasoning = next((known for known in LEVELS if known == level), None)
    if reasoning is None:
        return (yield from _starter(table, solution, chance))
    easier = LEVELS[: LEVELS.index(reasoning)]
    for _ in range(orders):
        givens = yield from _thinning(table, solution, reasoning, chance)
        if givens is None or is_starter(table, givens):
            continue
        if not (easier and (yield from following(table, givens, easier[-1]))):
            return givens
    return None


def _starter(table: Table, solution: Cells, chance: Chance) -> Steps[Cells]:
    """Work backwards: erase a number that one neighbor's rule tells from all the erased ones."""
    accepts, best = acceptances(table), solution
    for _ in range(STARTER_ORDERS):
        givens, erased = solution, 0
        for square in chance.shuffled(range(table.top)):
            bit = 1 << (solution[square] or 0)
            around = filter(None, (givens[other] for other in table.neighbors[square]))
            if any(accepts[k] & (erased | bit) == bit for k in around):
                givens, erased = replaced(givens, square, None), erased | bit
            if erased.bit_count() == starter_gaps(table.top):
                return givens
        best = max(best, givens, key=lambda cells: cells.count(None))
        yield
    return best


def _thinning(table: Table, solution: Cells, level: Level, chance: Chance) -> Steps[Cells | None]:
    """Drop each given that can be spared. One that is needed now stays needed as others go."""
    # Its steps are limited, so looking ahead would change the puzzle that a seed gives.
    givens, exact = solution, Exact(table, ahead=False)
    for square in chance.shuffled(range(table.top)):
        fewer = replaced(givens, square, None)
        if level == "hard":
            spared = yield from within(_is_unique(exact, fewer, solution), STEPS_TO_PROVE)
            if spared is None:
                return None
        else:
            spared = bool((yield from following(table, fewer, level)))
        givens = fewer if spared else givens
    return givens


def _is_unique(exact: Exact, givens: Cells, solution: Cells) -> Steps[bool]:
    for cells in exact.grids(givens, 0):
        if cells and cells != solution:
            return False
        yield
    return True


def puzzling(position: Position, solution: Cells, level: str, seed: Seed | None) -> Work[Cells]:
    """Givens for the user's own grid, under the rules of this position."""
    shape, chance = position.shape, Chance("givens", check_level(level), check_seed(seed))
    if shape.top > LARGEST_OWN**2:
        raise InputError(
            f"Givens are chosen for grids of up to {LARGEST_OWN}×{LARGEST_OWN} squares, and this "
            f"is {shape}. Choose them yourself, with puzzle(givens)."
        )
    if faults := judge(shape, position.rules, solution).faults:
        raise RuleError(f"A puzzle's solution must obey its rules. {faults[0]}")
    budget, table = Budget(None, text="thinning out the grid"), Table(shape, position.rules)
    yield from budget.pausing(table.filling())
    steps = within(choosing(table, solution, level, chance, OWN_ORDERS), OWN_STEPS)
    if givens := (yield from budget.pausing(steps)):
        return givens
    easier = GRADES[GRADES.index(level) - 1]
    raise RuleError(
        f"No givens were found that make this grid {level} with exactly one full solution. Rules "
        "that accept nearly everything, or only the neighbors, leave little to reason about. "
        f"Change some of them, or ask for {easier!r}."
    )
