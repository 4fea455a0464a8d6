"""What the boards of two-player games do about turns and the computer."""

from typing import Any, TypeVar

from quetwidgets.boards.panel import Panel
from quetwidgets.boards.parts import Intent, Json, intent, item, record_section, section, tool
from quetwidgets.boards.replay import ONWARD
from quetwidgets.boards.seat import Seat, looking
from quetwidgets.core.kind import LEVELS
from quetwidgets.core.versus import OPPONENT, Versus
from quetwidgets.errors import IllegalMove

V = TypeVar("V", bound=Versus[Any])


class VersusPanel(Panel[V]):
    _choosing_opponent = False

    @property
    def takes_turns(self) -> bool:
        return True

    @property
    def owns(self) -> bool:
        return self.seat is Seat.BOTH

    @property
    def has_turn(self) -> bool:
        return self.seat.plays(self.game.to_move) and not self.game.awaits_reply

    def waiting(self) -> str:
        return f"{self.name(self.game.turn)} is to move." if self.game.to_move else ""

    def name(self, player: int) -> str:
        is_computer = player == OPPONENT and self.game.opponent is not None
        return f"Player {player}{' (computer)' if is_computer else ''}"

    def settle(self) -> None:
        if self.game.awaits_reply:
            self.start("The computer is thinking", self.game.opponents_move(), self._reply)

    def _reply(self, move: object) -> None:
        self.game.play(move, reply=False)
        self.replied()
        self.settle()

    def replied(self) -> None:
        """Say what the computer did, once it has moved."""

    def expect_human(self) -> None:
        if self.game.awaits_reply:
            raise IllegalMove("It is the computer's turn. Wait for its move, or undo.")

    def play(self, move: object) -> None:
        self.expect_human()
        self.game.play(move, reply=False)

    def record_sections(self) -> list[Json]:
        """The practice of this seat's players, for the end of the game."""
        records = {player: self.game.record.of(player) for player in self.seat.value}
        return [record_section(r, f"Player {p}'s practice") for p, r in records.items() if r]

    def opponent_tools(self) -> list[Json]:
        choose = tool("opponents", "Computer…", pressed=self._choosing_opponent, seldom=True)
        tools = [choose] if self.setup.computer else []
        if self.game.awaits_reply and not self.job and self.seat is not Seat.SPECTATOR:
            clicker = ONWARD if self.projector else None
            tools.append(tool("reply", "Let it move", primary=True, shortcut=clicker))
        return tools

    def opponent_sections(self) -> list[Json]:
        if not (self._choosing_opponent and self.setup.computer):
            return []
        opponent = self.game.opponent
        now = "none" if opponent is None else getattr(opponent, "level", None)
        names = {"none": "A person"} | {level: f"The computer, {level}" for level in LEVELS}
        choices = [
            item(key, text, intent("opponent", level=key), pressed=key == now)
            for key, text in names.items()
        ]
        return [section("opponents", "choices", "Who plays player 2?", choices, focus=True)]

    def do_opponents(self, _: Intent) -> None:
        self._choosing_opponent = not self._choosing_opponent

    def do_opponent(self, intent: Intent) -> None:
        if self.setup.computer is None:
            raise IllegalMove("Your opponent can't be changed here.")
        self.game.seat(None if intent["level"] == "none" else self.setup.computer(intent["level"]))
        self._choosing_opponent = False

    @looking
    def do_reply(self, _: Intent) -> None:
        if self.seat is not Seat.SPECTATOR:
            self.settle()
