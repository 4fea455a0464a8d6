"""The best score after each possible given, so that a player can find the cruelest."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from typing import Any, NamedTuple

from quetwidgets.arranging.position import Position, blank, cells_text, check_number
from quetwidgets.arranging.search.exact import Exact
from quetwidgets.arranging.search.optimize import Optimizer, filled, scatterings
from quetwidgets.arranging.search.table import Table
from quetwidgets.core.grid import Cells, Grid, Square, index_of, replaced
from quetwidgets.core.work import Budget, Steps, Work, within
from quetwidgets.errors import NotFound, QuetError
from quetwidgets.words import listing

Given = tuple[Square, int]
Scores = Sequence[tuple[int, ...]]
"""For each square, a score for each number from 1 up."""

FIRST_STEPS = 100


class ScoreMap(Mapping[tuple[str, int], int]):
    """A score for each square and number, as in `scores["D1", 3]`."""

    def __init__(self, shape: Grid, scores: Scores) -> None:
        self.shape, self._scores = shape, tuple(scores)

    def __getitem__(self, given: Any) -> int:
        try:
            square, number = given
            return self._scores[index_of(square, self.shape)][check_number(number, self.shape) - 1]
        except (QuetError, TypeError, ValueError):
            raise NotFound(
                f"Ask for a square and a number of this {self.shape} grid, as in ['A1', 3]."
            ) from None

    def __iter__(self) -> Iterator[Given]:
        return product(self.shape.squares, range(1, self.shape.top + 1))

    def __len__(self) -> int:
        return self.shape.top**2


class RatedGiven(NamedTuple):
    square: str
    number: int
    score: int
    bound: int


class GivenScores(ScoreMap):
    """The best score found for each single given. No grid can beat its entry in `bounds`."""

    def __init__(self, shape: Grid, scores: Scores, bounds: Scores, caveat: str = "") -> None:
        super().__init__(shape, scores)
        self.bounds, self.caveat = ScoreMap(shape, bounds), caveat

    @property
    def proved(self) -> bool:
        return self._scores == self.bounds._scores

    @property
    def rows(self) -> list[RatedGiven]:
        """For `pandas.DataFrame`, which would take only the keys of the scores themselves."""
        return [RatedGiven(str(at), k, self[at, k], self.bounds[at, k]) for at, k in self]

    @property
    def cruelest(self) -> list[Given]:
        """The givens with the lowest score, in reading order."""
        lowest = min(map(min, self._scores))
        rows = zip(self.shape.squares, self._scores, strict=True)
        return [(at, k) for at, row in rows for k, score in enumerate(row, 1) if score == lowest]

    def __repr__(self) -> str:
        counts = sorted(Counter(score for row in self._scores for score in row).items())[::-1]
        least = "" if self.proved else "at least "
        spread = listing(f"{k:,} {'allows' if k == 1 else 'allow'} {least}{s}" for s, k in counts)
        cruelest = listing((f"{k} on {square}" for square, k in self.cruelest), most=12)
        lines = [
            f"{'' if self.proved else 'Out of time. '}Of the {len(self):,} givens, {spread}.",
            f"The cruelest{'' if self.proved else ' so far'}: {cruelest}." if counts[1:] else "",
            self.caveat,
            "The lowest score on each square:",
        ]
        lowest = cells_text([min(row) for row in self._scores], self.shape)
        return "\n".join(filter(None, lines)) + f"\n\n{lowest}"


class Rating:
    """Scores and bounds for all givens at once, since each grid found serves all its numbers."""

    def __init__(self, table: Table) -> None:
        self.table, top = table, table.top
        # Numbers that touch nothing need no rule's consent.
        sparse = [*scatterings(table.shape, blank(table.shape))]
        most = (max([1, *(filled(cells) for cells in sparse if cells[s])]) for s in range(top))
        self.scores = [(score,) * top for score in most]
        self.bounds = [(top,) * top] * top

    def result(self) -> GivenScores:
        return GivenScores(self.table.shape, self.scores, self.bounds, self.table.caveat)

    def steps(self) -> Steps[None]:
        table, top = self.table, self.table.top
        yield from table.filling()
        exact = Exact(table)
        # A rule that reads the board may tell a grid from its mirror image.
        turns = table.shape.symmetries[: 1 if table.readers else None]
        homes = [s for s in range(top) if s == min(turn[s] for turn in turns)]
        for attempt in count():
            for k, square in product(table.fussiest, homes):
                optimizer = Optimizer(exact, replaced(blank(table.shape), square, k), attempt)
                optimizer.score = self.scores[square][k - 1]
                optimizer.bound = self.bounds[square][k - 1]
                if optimizer.proved:
                    continue
                yield from within(optimizer.steps(), FIRST_STEPS * 4**attempt)
                for image in {turn[square] for turn in turns}:
                    self.bounds[image] = replaced(self.bounds[image], k - 1, optimizer.bound)
                yield from self.crediting(optimizer.cells)
            if self.scores == self.bounds:
                return

    def crediting(self, cells: Cells) -> Steps[None]:
        score = filled(cells)
        for turn in self.table.shape.symmetries if cells else ():
            image = [cells[square] for square in turn]
            if self.table.satisfies_readers(image):
                for square, k in enumerate(image):
                    if k and self.scores[square][k - 1] < score:
                        self.scores[square] = replaced(self.scores[square], k - 1, score)
            yield


def rating_givens(position: Position, seconds: float | None = 30) -> Work[GivenScores]:
    """Rate each number on each square of the empty grid. The position's own givens play no part."""
    budget, rating = Budget(seconds), Rating(Table(position.shape, position.rules))
    budget.text, budget.best = lambda: "rating the givens", rating.result
    yield from budget.spend(rating.steps())
    return rating.result()
