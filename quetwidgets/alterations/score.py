"""How far a player has come on the torus."""

from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.position import LINES
from quetwidgets.core.grid import index_of
from quetwidgets.core.score import Given, Score, score_of
from quetwidgets.words import shorten

_ACCENTS = ("", "one", "two")


def of_torus(game: Alterations, player: int, given: Given) -> Score:
    position, found = game.position, score_of(game, player, given)
    pairs = zip(position.cells, position.writers, strict=True)
    squares = [("" if m is None else _brief(m), _ACCENTS[writer]) for m, writer in pairs]
    for owner, pawn in enumerate(position.pawns, 1):
        squares[index_of(pawn.square, game.n)] = ("●" if owner == 1 else "◆", _ACCENTS[owner])
    found = found._replace(squares=tuple(squares))
    if game.phase == "ruling":
        return found._replace(words="ruling", waits=all(position.rules(LINES[player - 1])))
    if game.phase == "undecided":
        return found._replace(words="undecided", waits=True, stalled=True)
    return found


def _brief(m: int) -> str:
    return shorten(m) if -100 < m < 1000 else "…"
