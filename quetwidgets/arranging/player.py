"""The computer's move in each phase of the two-player game."""

from quetwidgets.arranging.book import choose_rule
from quetwidgets.arranging.givens import Rating
from quetwidgets.arranging.phases import Give, MatchPosition, WriteRule
from quetwidgets.arranging.position import Place
from quetwidgets.arranging.seals import Submit
from quetwidgets.arranging.search.exact import Exact
from quetwidgets.arranging.search.optimize import Optimizer
from quetwidgets.arranging.search.table import Table
from quetwidgets.arranging.search.take_back import differing
from quetwidgets.core.chance import Chance
from quetwidgets.core.game import Step
from quetwidgets.core.grid import Cells, replaced, squares
from quetwidgets.core.kind import Strength
from quetwidgets.core.work import Budget, Steps, Work, within
from quetwidgets.errors import IllegalMove

# The steps of search for a move when neither seconds nor nodes are set.
USUAL_NODES = 50_000
# Among how many of the tightest rules it picks.
RULE_CHOICE: dict[str, int] = {"easy": 8, "medium": 4, "hard": 2}
# What it erases from the best grid that it finds, as one square in so many.
SLIPS: dict[str, int] = {"easy": 5, "medium": 16}
# How many numbers, and how many squares, it considers for a given.
CONSIDERED = 64


def thinking(position: MatchPosition, strength: Strength) -> Work[Step]:
    """Find a legal step for the player whose turn it is. Without `seconds`, it is repeatable."""
    level, seconds, nodes, seed = strength
    budget, player = Budget(seconds), position.turn
    if position.phase == "over":
        raise IllegalMove("The game is over, so there is no move to find.")
    position, n = position.seen_by(player), position.n
    chance = Chance(seed, position.phase, player, position.cells.count(None))
    if position.phase == "placing":
        empty = [name for name, k in zip(squares(n), position.cells, strict=True) if k is None]
        return Place(chance.choice(empty), chance.choice(position.unplaced(player)))
    if position.phase == "ruling":
        number = position.unruled(player)[0]
        return WriteRule(number, choose_rule(position.original(), number, seed, RULE_CHOICE[level]))

    table = Table(n, position.rules, cautious=True)
    nodes = USUAL_NODES if seconds is None and nodes is None else nodes
    if position.phase == "giving":
        return (yield from _giving(table, level, budget, nodes, chance))
    optimizer = Optimizer(Exact(table), position.puzzle(player).givens, seed)

    def submission() -> Submit:
        return Submit(player, _slipping(optimizer, level, Chance(seed, "slips")))

    yield from _searching(table, optimizer.steps(), budget, nodes, submission())
    return submission()


def _searching(
    table: Table, steps: Steps[None], budget: Budget, nodes: int | None, fallback: Step
) -> Work[None]:
    """Ask the rules, then search. The asking counts against the time, but not the nodes."""

    def all_steps() -> Steps[None]:
        yield from table.filling()
        yield from within(steps, nodes)

    budget.text, budget.best = lambda: "thinking", lambda: fallback
    yield from budget.spend(all_steps())


def _giving(
    table: Table, level: str, budget: Budget, nodes: int | None, chance: Chance
) -> Work[Give]:
    """Choose a gift: easy at random, medium a fussy number near the middle, hard the cruelest."""
    names, rating = table.shape.squares, Rating(table)
    give = Give(chance.choice(names), 1 + chance.below(table.top))
    if level == "easy":
        return give
    yield from _searching(table, rating.steps(), budget, nodes if level == "hard" else 0, give)
    if not table.fits:
        return give
    numbers = chance.shuffled(range(1, table.top + 1))
    fussiest = sorted(numbers, key=lambda k: table.fits[k].bit_count())[:CONSIDERED]
    homes = sorted(chance.shuffled(range(table.top)), key=lambda s: -len(table.neighbors[s]))

    def kindness(given: tuple[int, int]) -> tuple[int, int]:
        square, k = given
        score = rating.scores[square][k - 1] if level == "hard" else 0
        return rating.bounds[square][k - 1], score

    square, k = min(((s, k) for k in fussiest for s in homes[:CONSIDERED]), key=kindness)
    return Give(names[square], k)


def _slipping(optimizer: Optimizer, level: str, chance: Chance) -> Cells:
    """The optimizer's best grid, less a few numbers that no rule needs to read."""
    cells, table = optimizer.best(), optimizer.table
    erasable = chance.shuffled(differing(cells, optimizer.fixed))
    slips = 0 if level == "hard" else (len(erasable) + chance.below(SLIPS[level])) // SLIPS[level]
    for square in erasable[: slips + (level == "easy")]:
        fewer = replaced(cells, square, None)
        cells = fewer if table.satisfies_readers(fewer) else cells
    return cells
