"""Opening a board on any kind of game, for any host."""

from collections.abc import Callable
from typing import Any

from quetwidgets.boards.channel import Channel
from quetwidgets.boards.panel import Handout, Panel, Setup
from quetwidgets.boards.seat import Seat
from quetwidgets.core.versus import Player
from quetwidgets.games import check_game, kind_of
from quetwidgets.players.computer import Computer


def open_channel(
    game: object,
    seat: Seat = Seat.BOTH,
    feedback: str = "live",
    projector: bool = False,
    show: Callable[[str], None] = lambda view: None,
    practice: bool = False,
    computer: Callable[[str], Player] | None = Computer,
    handout: Handout | None = None,
    panel: Callable[[Any, Setup], Panel[Any]] | None = None,
) -> Channel:
    """Open a board on a game. `panel` makes one in place of the kind's own."""
    game = check_game(game)
    kind = kind_of(game)
    setup = Setup(seat, feedback, bool(projector), kind.pictures, computer, bool(practice), handout)
    return Channel((panel or kind.panel)(game, setup), show)
