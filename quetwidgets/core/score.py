"""Score: what one player's own work earns, on paper, on a page or in a room."""

from typing import TYPE_CHECKING, Any, NamedTuple

from quetwidgets.core.versus import Versus
from quetwidgets.words import counted

if TYPE_CHECKING:
    from quetwidgets.rules.rule import Rule


class Invention(NamedTuple):
    """A rule that a pupil wrote for a number.

    `rule` is None if the text can't be read, and `is_expected` says that it is the key's or one
    of the teacher's.
    """

    number: int
    text: str
    rule: "Rule | None"
    points: int
    comment: str
    is_expected: bool = False


class Score(NamedTuple):
    """What a player's own work earns.

    result    such as "solved", "forfeit", "won" or "missing"
    score     the points, out of `best`; None if there was no work to judge
    fault     the first thing that is wrong, as a sentence
    broken    the labels of the rules that the grid breaks
    concepts  each that the work put to the test, and whether the player got it right
    scores    the points by each way to score, where a task has more than one
    doubt     why the teacher should look at the work, if they should

    The rest is for a room's wall. Anyone may see that, so it holds no secret of the game's.

    words     how far the player has come
    waits     whether it is up to someone else to move
    stalled   whether nobody can move, though the game has no outcome
    squares   each square's text, and whose it is: "one", "two", "given", "bad" or nobody's
    """

    result: str = "playing"
    score: int | None = 0
    best: int | None = 0
    fault: str = ""
    broken: tuple[str, ...] = ()
    concepts: tuple[tuple[str, bool], ...] = ()
    scores: tuple[tuple[str, int], ...] = ()
    inventions: tuple[Invention, ...] = ()
    doubt: str = ""
    words: str = ""
    ended: bool = False
    waits: bool = False
    stalled: bool = False
    squares: tuple[tuple[str, str], ...] = ()


class Given(NamedTuple):
    """What is not a player's own work: the teacher's game, and the squares that hints told."""

    game: Any
    told: frozenset[str] = frozenset()


def score_of(game: Any, player: int, given: Given) -> Score:
    """The score of a game whose kind has no way of its own: its moves, and who won."""
    moves = counted(sum(step.edits is None for step in game.history), "move")
    if not isinstance(game, Versus):
        return Score(words=moves)
    if game.outcome is None:
        return Score(words=moves, waits=game.turn != player)
    result = "won" if game.outcome.winner == player else "lost"
    result = result if game.outcome.winner else "drawn"
    return Score(result, int(result == "won"), 1, words=result, ended=True)
