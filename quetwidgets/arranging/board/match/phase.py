"""Phase: what the board of the two-player game shows and does in one phase, and the last phase."""

from typing import TYPE_CHECKING, Any

from quetwidgets.arranging.board.numbers import fault_sections, rule_section
from quetwidgets.arranging.board.stills import match_still
from quetwidgets.arranging.match import Arranging
from quetwidgets.boards.parts import Json, Screen, tool
from quetwidgets.core.game import Game
from quetwidgets.errors import IllegalMove

if TYPE_CHECKING:
    from quetwidgets.arranging.board.match.panel import MatchPanel


class Phase:
    """Draws one phase, and takes its clicks. A new one is made whenever the game changes.

    A solver's pencil takes them in its place. So by default, writing only says why there is none.
    """

    def __init__(self, panel: "MatchPanel") -> None:
        self.panel = panel
        self._number: int | None = None
        self._opened: int | None = None

    @property
    def game(self) -> Arranging:
        return self.panel.game

    def screen(self) -> Screen:
        """Draw the phase. The panel adds the title, the player's name and the common tools."""
        raise NotImplementedError

    def select(self, square: str) -> None:
        """Follow the arrow keys to a square."""

    def let_go(self) -> None:
        self._number = self._opened = None

    def click(self, square: str) -> None:
        self.select(square)

    def write(self, square: str, number: int | str) -> None:
        self.panel.own_pencil().write(square, number)

    def take(self, number: int) -> None:
        """Take a number from the tray."""
        self.panel.own_pencil().take(number)

    def erase(self, square: str) -> None:
        self.panel.own_pencil().erase(square)

    def read(self, number: int) -> None:
        """Open a number's rule, or shut it if it is open."""
        self._opened = None if number == self._opened else number

    def undoable(self) -> Game[Any]:
        """The game in which Undo and Redo act."""
        raise IllegalMove("Nothing can be taken back now: it would show a hidden grid.")


class Over(Phase):
    """Shows both grids, their faults, and the one that was hidden."""

    def screen(self) -> Screen:
        position, outcome = self.game.position, self.game.outcome
        sections: list[Json] = []
        for player in (1, 2):
            sections += fault_sections(position.verdict(player).faults, f"Player {player}'s faults")
        sections += self.panel.record_sections() if self.panel.practice else []
        sections.append(rule_section(position.original()))
        still = match_still(position)
        status = still.caption if outcome else f"{still.caption} Assign it again in a cell."
        winner = (outcome and outcome.winner) or 0
        return Screen("", status, still.scene, [tool("replay", "Replay")], sections, winner)
