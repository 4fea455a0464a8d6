"""Which panel shows which game."""

from typing import Any

from quetwidgets.alterations.game import Alterations
from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.match import Arranging
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.drawing.stills import check_game
from quetwidgets.views.alterations import AlterationsPanel
from quetwidgets.views.arrangement import ArrangementPanel
from quetwidgets.views.match import MatchPanel
from quetwidgets.views.panel import Panel
from quetwidgets.views.puzzle import PuzzlePanel

_PANELS: dict[type, type[Panel[Any]]] = {
    Arrangement: ArrangementPanel,
    Puzzle: PuzzlePanel,
    Arranging: MatchPanel,
    Alterations: AlterationsPanel,
}


def panel_for(game: object, feedback: str = "live", projector: bool = False) -> Panel[Any]:
    game = check_game(game)
    kind = next(panel for base, panel in _PANELS.items() if isinstance(game, base))
    return kind(game, feedback, projector)
