"""A puzzle's level as its hints show it, to hold the generator and `Puzzle.level` against."""

from quetwidgets.arranging.hints import explaining
from quetwidgets.arranging.search.deduce import LEVELS
from quetwidgets.core.work import finish


def level_of(position):
    """The hardest reasoning that any step from the givens takes."""
    hints = finish(explaining(position, None))
    assert all(hint.proved and hint.level for hint in hints)
    return max((hint.level for hint in hints), key=LEVELS.index, default="easy")
