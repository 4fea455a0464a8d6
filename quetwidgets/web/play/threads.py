"""Thread: what a browser remembers of one game that goes back and forth by links."""

import secrets
from typing import Any

from quetwidgets.boards.panel import Panel
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.core.versus import Versus
from quetwidgets.files.gate import Exit, outgoing

_CHANGED = (
    "A grid in this link is not the one that was sealed when you submitted yours, so this result "
    "can't be trusted."
)


class Thread:
    """One game that is played by links, which all have its `name`. See js/play/store.ts.

    `seals` has the digests that this browser has sent, each with the text that opens it, and those
    that it has answered with a grid of its own, with no text.
    """

    def __init__(self, name: object, remembered: dict[str, Json]) -> None:
        self.name = name if isinstance(name, str) and name.isalnum() else secrets.token_hex(6)
        self.seals: dict[str, str] = remembered.get(self.name, {}).get("seals", {})
        known = (pair for one in remembered.values() for pair in one["seals"].items())
        self._openings = {digest: text for digest, text in known if text}

    def receive(self, game: Game[Any], earlier: Game[Any] | None) -> str:
        """Open what this browser has sealed. Returns what is wrong with the game, if anything."""
        self.unseal(game)
        is_strange = "" in self.seals.values() and game.seals.isdisjoint(self.seals)
        lacks_one = earlier is not None and not earlier.seals <= game.seals
        return _CHANGED if _is_over(game) and (is_strange or lacks_one) else ""

    def unseal(self, game: Game[Any]) -> None:
        game.unseal((self._openings | {d: text for d, text in self.seals.items() if text}).get)

    def note_move(self, game: Game[Any]) -> None:
        self.seals = dict.fromkeys(game.seals, "") | self.seals

    def send(self, game: Game[Any], way: Exit) -> Game[Any]:
        return outgoing(game, way, lambda text, digest: self.seals.update({digest: text}))

    def as_json(self, panel: Panel[Any]) -> Json:
        stage = "hidden" if panel.hides else "over" if _is_over(panel.game) else "open"
        return {"name": self.name, "stage": stage, "seals": self.seals}


def _is_over(game: Game[Any]) -> bool:
    return isinstance(game, Versus) and not game.to_move
