"""Side: which player a page is in a game by links, what the friend did, and what comes next."""

import secrets
from dataclasses import asdict, dataclass
from typing import Any, TypeGuard

from quetwidgets.boards.panel import Panel
from quetwidgets.boards.seat import Seat
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json, Stored
from quetwidgets.core.versus import Versus, other
from quetwidgets.drawing.stills import moves_of
from quetwidgets.games import kind_of

_ANSWER = "open your friend's next link in this browser."


@dataclass
class Side:
    """One page's part in a game for two people.

    player   0 while the page plays both
    links    how many have gone back and forth
    guest    drawn by whoever answers the first link, since that may go to several people
    arrived  how many steps of the history are not this page's to take back
    sent     how many the friend has
    """

    player: int = 0
    links: int = 0
    guest: str = ""
    arrived: int = 0
    sent: int = 0

    @classmethod
    def read(cls, document: Stored) -> "Side":
        if "side" not in document:
            return cls()
        side = document["side"]
        if side["player"].integer() not in {0, 1, 2}:
            raise side["player"].wrong("1 or 2")
        arrived, sent = (side[key].integer() if key in side else 0 for key in ("arrived", "sent"))
        player, links = side["player"].integer(), side["links"].integer()
        return cls(player, links, side["guest"].text(), arrived, sent)

    @property
    def seat(self) -> Seat:
        return Seat((self.player,)) if self.player else Seat.BOTH

    def as_json(self) -> Json:
        return {} if self == Side() else {"side": asdict(self)}

    def on_arrival(self, game: Game[Any], earlier: "Side | None") -> "Side":
        """The side of whoever opens a link with this one, and played `earlier` in the same game."""
        if not _is_for_friends(game):
            return Side()
        steps, mover = len(game.history), game.to_move if moves_of(game) else None
        player = (earlier and earlier.player) or self.player or mover or 0
        guest = self.guest or (earlier.guest if earlier else secrets.token_hex(4))
        is_own = earlier and self.player and self.player != player  # This browser has sent it.
        return Side(
            player, earlier.links if earlier and is_own else self.links, guest, steps, steps
        )

    def on_sending(self, game: Game[Any]) -> Json:
        """What a link says of its reader's side. A page that played both now takes the other."""
        if not _is_for_friends(game):
            return {}
        if not self.player and game.to_move:
            own = game.parts.get(game.turn)
            self.player = game.turn if own and own.history else other(game.turn)
            self.arrived = len(game.history)
        self.sent = len(game.history)
        player = self.player and other(self.player)
        return {"side": {"player": player, "links": self.links + 1, "guest": self.guest}}

    def can_undo(self, panel: Panel[Any]) -> bool:
        """Whether the last move is this page's own, and hid or showed nothing."""
        game = panel.game
        is_own = bool(self.player) and max(moves_of(game), default=-1) >= self.arrived
        return is_own and not (panel.hides or game.parts)

    def guide(self, panel: Panel[Any]) -> str:
        if not self.player:
            return ""
        words = [f"You are player {self.player}.", self._news(panel), self._next(panel)]
        return " ".join(filter(None, words))

    def _news(self, panel: Panel[Any]) -> str:
        game = panel.game
        if not (self.links or self.guest) or self.can_undo(panel):
            return ""
        if not (moves := [at for at in moves_of(game) if at < self.arrived]):
            return "The rules are finished." if panel.hides and not game.history else ""
        step, (before, after) = game.history[moves[-1]], game.positions[moves[-1] :][:2]
        if getattr(step, "player", before.turn) == self.player:
            return ""
        is_overtaken = len(game.history) > self.arrived and bool(game.parts)
        if (news := kind_of(game).news(step, is_overtaken)) is not None:
            return news
        return f"Your friend has moved: {panel.setup.pictures.of_step(before, step, after).caption}"

    def _next(self, panel: Panel[Any]) -> str:
        game = panel.game
        is_owed = len(game.history) != self.sent
        if game.outcome:
            return "Copy a link, so that your friend sees the end." if is_owed else ""
        if not panel.has_turn:
            send = "Now copy a link, and send it." if is_owed else "Once you have sent your link,"
            return f"{send} Then {_ANSWER}" if is_owed else f"{send} {_ANSWER}"
        if not game.parts:
            return "It is your move."
        if is_owed:
            return "Send a link now, so that you can both fill your grids at once."
        return "Fill your grid and submit it, and then send a link."


def _is_for_friends(game: Game[Any]) -> TypeGuard[Versus[Any]]:
    return isinstance(game, Versus) and game.opponent is None
