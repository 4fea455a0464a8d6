"""The gate: the one place that decides how much of a game may leave, for every way out.

`web/play/variables.py` does the same for what the author's functions hold.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, TypeVar

from quetwidgets.core.game import Game
from quetwidgets.files import local_store

G = TypeVar("G", bound=Game[Any])


class Exit(Enum):
    """A way out, by whom it leads to."""

    DOWNLOAD = auto()
    """To whoever is at the board, who has seen its past but may be either player."""
    FRIEND = auto()
    """By a link or an exported page, to somebody who plays on."""
    READERS = auto()
    """In a notebook, to people who each play by themselves."""


def outgoing(game: G, way: Exit, keep: Callable[[str, str], object] = local_store.keep) -> G:
    """The copy of a game that may go this way.

    A grid that was handed in goes sealed. `keep` is given the text that opens it, and its digest.
    Readers could never have it opened, so for them it is left out.
    """
    game = game.without_secrets(None if way is Exit.READERS else keep)
    return game if way is Exit.DOWNLOAD else game.without_past()
