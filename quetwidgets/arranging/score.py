"""How far a player has come on an Arranging grid."""

from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.judge import Verdict
from quetwidgets.arranging.match import Arranging
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.core.score import Score, Status, score_of


def _squares(position: Position) -> tuple[tuple[str, str], ...]:
    pairs = zip(position.cells, position.givens, strict=True)
    return tuple((str(k or ""), "given" if given else "") for k, given in pairs)


def _judged(position: Position, verdict: Verdict, score: int, noun: str) -> Score:
    solved = score == verdict.top and not verdict.faults
    result: Status = "forfeit" if verdict.forfeit else "solved" if solved else "valid"
    faults = [fault for fault in verdict.faults if fault.kind in {"broken", "error"}]
    rules = (position.rules[fault.rule - 1] for fault in faults if fault.rule)
    return Score(
        "solved" if solved else f"{score} of {verdict.top} {noun}",
        result,
        0 if verdict.forfeit else score,
        verdict.top,
        ended=solved,
        squares=_squares(position),
        fault=str(next(iter(verdict.faults), "")),
        broken=tuple(dict.fromkeys(rule.label for rule in rules if rule)),
    )


def of_puzzle(puzzle: Puzzle, player: int) -> Score:
    return _judged(puzzle.position, puzzle.check(), puzzle.score, "squares")


def of_arrangement(game: Arrangement, player: int) -> Score:
    return _judged(game.position, game.check(), len(game.rules), "rules")


def of_match(game: Arranging, player: int) -> Score:
    position, found = game.position, score_of(game, player)
    found = found._replace(squares=_squares(position.original()))
    if position.phase == "solving":
        is_in = player not in position.at_work
        return found._replace(words="submitted" if is_in else "solving", waits=is_in)
    if position.phase != "over":
        return found._replace(words=position.phase)
    own = _judged(position.puzzle(player), position.verdict(player), 0, "squares")
    return found._replace(ended=True, fault=own.fault, broken=own.broken)
