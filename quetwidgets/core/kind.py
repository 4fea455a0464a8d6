"""Kind: all that shared code knows of a game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from quetwidgets.core.chance import Seed
from quetwidgets.core.codec import Codec
from quetwidgets.core.game import Game
from quetwidgets.core.score import Given, Score, score_of
from quetwidgets.core.stored import Json
from quetwidgets.core.work import Budget, Work

if TYPE_CHECKING:
    from quetwidgets.boards.panel import Panel, Setup
    from quetwidgets.drawing.stills import Pictures

LEVELS = ("easy", "medium", "hard")
_SECONDS = 1.0


class Strength(NamedTuple):
    """How the computer is to play one move. With no bound of its own, it takes a second."""

    level: str
    seconds: float | None
    nodes: int | None
    seed: Seed

    def budget(self) -> Budget:
        return Budget(_SECONDS if self.seconds is self.nodes is None else self.seconds, self.nodes)


@dataclass(frozen=True)
class Kind:
    """One kind of game, as the functions and data that shared code needs.

    name          what files call it; it never changes
    instructions  how it is played, for the head of a page; or a function of a game that says so
    think         the computer's move in a two-player game; without it, a search that suits any
    deal          a new game under a game's rules, from a seed; with it, there are tournaments
    failure       why one of the mover's rules gives no move, if that is because it fails
    score         how far a player has come by their own work
    handed_out    the copy of a teacher's game that a pupil starts from
    page          the instructions and data of a page that can be played, from a game and the way
                  to open a board on one

    In a game by links:

    news           the words for a friend's step, if its caption won't do; given whether the reader
                   has gone on since
    with_own_work  a link's game, with what a player did meanwhile in an earlier copy
    after_sending  brings a player's game into line with the copy that was sent
    """

    name: str
    game: type[Game[Any]]
    instructions: str | Callable[[Any], str]
    codec: Codec[Any]
    pictures: "Pictures[Any]"
    panel: "Callable[[Any, Setup], Panel[Any]]"
    think: Callable[[Any, Strength], Work[Any]] | None = None
    deal: Callable[[Any, Seed], Any] | None = None
    failure: Callable[[Any], str] = lambda game: ""
    score: Callable[[Any, int, Given], Score] = score_of
    handed_out: Callable[[Any], Any] = Game.copy
    page: "Callable[[Any, Callable[[Any], Panel[Any]]], tuple[str, Json]] | None" = None
    news: Callable[[Any, bool], str | None] = lambda step, is_overtaken: None
    with_own_work: Callable[[Any, Any, int], Any] = lambda game, earlier, player: game
    after_sending: Callable[[Any, Any, int], None] = lambda game, sent, player: None

    def instructions_for(self, game: Game[Any]) -> str:
        return self.instructions if isinstance(self.instructions, str) else self.instructions(game)
