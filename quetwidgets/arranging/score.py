"""How far a player has come on an Arranging grid, by their own work."""

from fractions import Fraction
from functools import lru_cache

from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.judge import Verdict
from quetwidgets.arranging.match import Arranging
from quetwidgets.arranging.position import Position, blank
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.arranging.tightness import tightness
from quetwidgets.core.grid import Cells, Grid
from quetwidgets.core.score import Given, Score, score_of
from quetwidgets.rules.rule import Rule


def _squares(position: Position) -> tuple[tuple[str, str], ...]:
    pairs = zip(position.cells, position.givens, strict=True)
    return tuple((str(k or ""), "given" if given else "") for k, given in pairs)


def _judged(position: Position, verdict: Verdict, score: int, best: int, noun: str) -> Score:
    solved = score == best and not verdict.faults
    result = "forfeit" if verdict.forfeit else "solved" if solved else "valid"
    wrong = [f.rule for f in verdict.faults if f.rule and f.kind in {"broken", "error"}]
    return Score(
        result,
        0 if verdict.forfeit else score,
        best,
        words="solved" if solved else f"{score} of {best} {noun}",
        ended=solved,
        squares=_squares(position),
        fault=str(next(iter(verdict.faults), "")),
        broken=tuple(dict.fromkeys(r.label for k in wrong if (r := position.rules[k - 1]))),
    )


def of_puzzle(puzzle: Puzzle, player: int, given: Given) -> Score:
    """The filled squares, but for those that a hint told."""
    position, verdict = puzzle.position, puzzle.check()
    pairs = zip(position.shape.squares, position.cells, strict=True)
    own = sum(bool(k) and square not in given.told for square, k in pairs)
    found = _judged(position, verdict, own, verdict.top, "squares")
    if own < puzzle.score == verdict.top and not verdict.faults:
        return found._replace(words=f"full, {puzzle.score - own} by hints", ended=True)
    return found


@lru_cache(8192)
def _credit(shape: Grid, cells: Cells, number: int, rule: Rule) -> Fraction:
    return tightness(Position(shape, cells, (None,) * shape.top, blank(shape)), number, rule).credit


def of_arrangement(game: Arrangement, player: int, given: Given) -> Score:
    """The credit of the rules that the player wrote. With none to write, the task is to mend it."""
    position, verdict = game.position, game.check()
    start = given.game.position
    asked = [k for k, rule in enumerate(start.rules, 1) if rule is None]
    if not asked and not start.check().faults:
        found = _judged(position, verdict, 0, 0, "rules")
        return found._replace(words="exploring", result="playing", ended=False)
    if not asked:
        holding = verdict.top - len({fault.rule for fault in verdict.faults})
        return _judged(position, verdict, holding, verdict.top, "rules hold")
    written = {k: rule for k in asked if (rule := position.rules[k - 1])}
    credit = sum(_credit(game.shape, position.cells, k, rule) for k, rule in written.items())
    found = _judged(position, verdict, int(credit), len(asked), "points")
    return found._replace(ended=not (verdict.missing or verdict.faults))


def of_match(game: Arranging, player: int, given: Given) -> Score:
    position, found = game.position, score_of(game, player, given)
    found = found._replace(squares=_squares(position.original()))
    if position.phase == "solving":
        is_in = player not in position.at_work
        return found._replace(words="submitted" if is_in else "solving", waits=is_in)
    if position.phase != "over":
        return found._replace(words=position.phase)
    if game.outcome is None:
        return found._replace(words="undecided", waits=True, stalled=True)
    own = _judged(position.puzzle(player), position.verdict(player), 0, 0, "squares")
    return found._replace(fault=own.fault, broken=own.broken)
