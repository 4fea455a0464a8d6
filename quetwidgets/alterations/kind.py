"""What shared code knows of Integer-Alterations."""

from quetwidgets.alterations.board.assisted import AssistedPanel
from quetwidgets.alterations.board.practice import PracticePanel
from quetwidgets.alterations.board.stills import TorusPictures
from quetwidgets.alterations.codec import TorusCodec
from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.player import thinking
from quetwidgets.alterations.score import of_torus
from quetwidgets.core.chance import Seed
from quetwidgets.core.kind import Kind


def _deal(game: Alterations, seed: Seed) -> Alterations:
    position = game.position
    fresh = Alterations(position.rows, position.columns, limit=position.limit, seed=seed)
    if not fresh.pawns:
        fresh.deal(seed)  # This says that a rule is missing.
    return fresh


ALTERATIONS = Kind(
    "alterations",
    Alterations,
    "Each player carries an integer. In a turn they alter it by the rule of their row or column, "
    "write the result, and go that many squares to an empty one. The edges wrap. Whoever can't "
    "move loses.",
    TorusCodec(),
    TorusPictures(),
    lambda game, setup: (PracticePanel if setup.practice else AssistedPanel)(game, setup),
    think=thinking,
    deal=_deal,
    score=of_torus,
    failure=lambda game: next((option.reason for option in game.options() if option.failed), ""),
)
