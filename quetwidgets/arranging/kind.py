"""What shared code knows of the three things that Arranging Numbers by Rules is played as."""

from dataclasses import replace

from quetwidgets.arranging import by_links, codec, score
from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.board.arrangement import ArrangementPanel
from quetwidgets.arranging.board.match.panel import MatchPanel
from quetwidgets.arranging.board.meanings import how_it_is_judged
from quetwidgets.arranging.board.page import playable
from quetwidgets.arranging.board.puzzle import PuzzlePanel
from quetwidgets.arranging.board.stills import GridPictures, MatchPictures
from quetwidgets.arranging.match import Arranging
from quetwidgets.arranging.player import thinking
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.core.kind import Kind

_HOW = "Each number has a rule, which whatever stands above, below, left or right of it must obey."


def _how(game: Arrangement | Puzzle) -> str:
    is_usual = game.shape.is_plain and not game.position.pair
    return _HOW if is_usual else how_it_is_judged(game.position)


def _from_the_givens(puzzle: Puzzle) -> Puzzle:
    start = puzzle.positions[0]
    return Puzzle.restored(replace(start, cells=start.givens, rules=puzzle.position.rules))


ARRANGEMENT = Kind(
    "arrangement",
    Arrangement,
    _how,
    codec.ARRANGEMENT,
    GridPictures(),
    ArrangementPanel,
    score=score.of_arrangement,
)
PUZZLE = Kind(
    "puzzle",
    Puzzle,
    _how,
    codec.PUZZLE,
    GridPictures(),
    PuzzlePanel,
    score=score.of_puzzle,
    handed_out=_from_the_givens,
    page=playable,
)
ARRANGING = Kind(
    "arranging",
    Arranging,
    _HOW,
    codec.MATCH,
    MatchPictures(),
    MatchPanel,
    think=lambda game, strength: thinking(game.position, strength),
    score=score.of_match,
    news=by_links.news,
    with_own_work=by_links.with_own_work,
    after_sending=by_links.keep_seal,
)
