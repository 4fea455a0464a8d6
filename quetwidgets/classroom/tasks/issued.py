"""A pupil's puzzle as the teacher gets it from a homework: to be played, but not rewritten."""

from collections.abc import Iterable
from typing import Any, Self

from quetwidgets.arranging.answers import fingerprint
from quetwidgets.arranging.position import SetRule
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.core.game import Step
from quetwidgets.errors import IllegalMove

_FIXED = (
    "The rules of a homework's puzzle can't be changed, since its page, key and marks rest on "
    "them. Try yours on a copy: puzzle = puzzle.copy()."
)


def _as_issued(puzzle: Puzzle) -> tuple[str, list[str]]:
    return fingerprint(puzzle.position), [rule.label for rule in puzzle.rules.values()]


class IssuedPuzzle(Puzzle):
    def _rewrite(self, kept: int, steps: Iterable[Step]) -> None:
        steps = list(steps)
        if any(isinstance(step, SetRule) for step in steps):
            raise IllegalMove(_FIXED)
        super()._rewrite(kept, steps)

    def become(self, other: Self) -> None:
        """Resuming from a saved game could bring other rules."""
        if _as_issued(other) != _as_issued(self):
            raise IllegalMove(_FIXED)
        super().become(other)

    def __copy__(self) -> Any:
        """A copy is no part of the homework, so it is an ordinary puzzle."""
        puzzle = Puzzle.__new__(Puzzle)
        puzzle.__setstate__(self.__getstate__())
        return puzzle
