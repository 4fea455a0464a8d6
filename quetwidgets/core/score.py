"""Score: how far one player has come, for a teacher's wall and marks."""

from typing import Any, Literal, NamedTuple

from quetwidgets.core.versus import Versus
from quetwidgets.words import counted

Status = Literal["solved", "valid", "forfeit", "won", "lost", "drawn", "playing"]


class Score(NamedTuple):
    """How far one player has come. Anyone may see it, so it holds no secret of the game's.

    score     what the player's own work has earned, out of `best`
    waits     whether it is up to someone else to move
    stalled   whether nobody can move, though the game has no outcome
    squares   each square's text, and whose it is: "one", "two", "given", "bad" or nobody's
    broken    the labels of the rules that the player's grid breaks
    concepts  each that the player has put to the test, and whether they got it right
    """

    words: str
    result: Status = "playing"
    score: int = 0
    best: int = 0
    ended: bool = False
    waits: bool = False
    squares: tuple[tuple[str, str], ...] = ()
    fault: str = ""
    broken: tuple[str, ...] = ()
    concepts: tuple[tuple[str, bool], ...] = ()
    stalled: bool = False


class Given(NamedTuple):
    """What is not a player's own work: the teacher's game, and the squares that hints told."""

    game: Any
    told: frozenset[str] = frozenset()


def score_of(game: Any, player: int, given: Given) -> Score:
    """The score of a game whose kind has no way of its own: its moves, and who won."""
    moves = counted(sum(step.edits is None for step in game.history), "move")
    if not isinstance(game, Versus):
        return Score(moves)
    if game.outcome is None:
        return Score(moves, waits=game.turn != player)
    result: Status = "won" if game.outcome.winner == player else "lost"
    result = result if game.outcome.winner else "drawn"
    return Score(result, result, int(result == "won"), 1, ended=True)
