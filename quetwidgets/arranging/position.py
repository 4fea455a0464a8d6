"""One grid with its rules, and the steps that change it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from quetwidgets.arithmetic.integers import read_integer
from quetwidgets.arranging.judge import SENTENCES, Rules, Verdict, judge
from quetwidgets.core.game import Step
from quetwidgets.core.grid import Cells, Grid, GridLike, grid_text, index_of, replaced, shape_of
from quetwidgets.errors import IllegalMove
from quetwidgets.rules.pairs import common_pair
from quetwidgets.rules.rule import Pair, Rule
from quetwidgets.words import listing, quote

MOST_MARKS = 9


@dataclass(frozen=True)
class Place(Step):
    """A move for `Arranging.play`: put `number` on `square` of the shared grid.

    >>> import quetwidgets as qw
    >>> from quetwidgets.arranging import Place
    >>> m = qw.Arranging(2)
    >>> m.play(Place("B1", 3))
    >>> m.grid
    [[None, None], [3, None]]
    """

    square: str
    number: int

    def __str__(self) -> str:
        return f"{self.number} on {self.square}"


@dataclass(frozen=True)
class Erase(Step):
    square: str

    def __str__(self) -> str:
        return f"{self.square} erased"


@dataclass(frozen=True)
class Swap(Step):
    first: str
    second: str

    def __str__(self) -> str:
        return f"{self.first} and {self.second} swapped"


@dataclass(frozen=True)
class Fill(Step):
    """The whole grid at once: a solution written in, or a fresh start."""

    cells: Cells

    def __str__(self) -> str:
        return "the grid rewritten"


@dataclass(frozen=True)
class PencilMarks(Step):
    """All the marks of one square. They are a solver's notes, which the judge never sees."""

    square: str
    numbers: tuple[int, ...]
    since = 2

    def __str__(self) -> str:
        if not self.numbers:
            return f"the marks on {self.square} rubbed out"
        return f"{listing(self.numbers)} pencilled on {self.square}"


@dataclass(frozen=True)
class StartAgain(Step):
    """Back to the givens, with no marks. Where there are none, a Fill does as well."""

    since = 2

    def __str__(self) -> str:
        return "a fresh start"


@dataclass(frozen=True)
class SetRule(Step):
    number: int
    rule: Rule

    @property
    def edits(self) -> object:
        return self.number

    def __str__(self) -> str:
        return f"rule {self.number}: {self.rule.label}"


def check_number(thing: object, shape: GridLike) -> int:
    number, top = read_integer(thing), shape_of(shape).top
    if number is None or not 1 <= number <= top:
        shown = quote(thing if number is None else number)
        raise IllegalMove(SENTENCES["outside"].format(number=shown, top=top))
    return number


@dataclass(frozen=True, repr=False)
class Position:
    """A grid, the rule of each number (rule k at index k − 1), and the givens, which stay put.

    `marks` holds the pencil marks, each as a square's index and a number.
    """

    shape: Grid
    cells: Cells
    rules: Rules
    givens: Cells
    marks: frozenset[tuple[int, int]] = frozenset()

    @property
    def n(self) -> int:
        return self.shape.n

    @cached_property
    def pair(self) -> Pair | None:
        """The pairwise rule, if that is the only rule there is."""
        return common_pair(self.rules)

    def rule_name(self, number: int) -> str:
        return "the rule" if self.pair else f"rule {number}"

    def after(self, step: Step) -> "Position":
        cells = self.cells
        match step:
            case SetRule(number, rule):
                slot = check_number(number, self.shape) - 1
                return replace(self, rules=replaced(self.rules, slot, rule))
            case StartAgain():
                return self.afresh()
            case PencilMarks(square, numbers):
                return self._marked(self._free(square), numbers)
            case Place(square, number):
                cells = replaced(cells, self._free(square), check_number(number, self.shape))
            case Erase(square):
                cells = replaced(cells, self._free(square), None)
            case Swap(first, second):
                i, j = self._free(first), self._free(second)
                cells = replaced(replaced(cells, i, cells[j]), j, cells[i])
            case Fill(filled) if len(filled) == len(cells):
                cells = tuple(None if k is None else check_number(k, self.shape) for k in filled)
                for name, given, k in zip(self.shape.squares, self.givens, cells, strict=True):
                    if given != k:
                        self._free(name)
            case _:
                raise IllegalMove(f"{quote(step)} is not a move on this grid.")
        return replace(self, cells=cells)

    def afresh(self) -> "Position":
        return replace(self, cells=self.givens, marks=frozenset())

    def marks_on(self, square: int) -> tuple[int, ...]:
        return tuple(sorted(k for home, k in self.marks if home == square))

    def _marked(self, square: int, numbers: Sequence[int]) -> "Position":
        if len(numbers) > MOST_MARKS:
            raise IllegalMove(SENTENCES["crowded"].format(most=MOST_MARKS))
        others = frozenset(mark for mark in self.marks if mark[0] != square)
        return replace(
            self, marks=others | {(square, check_number(k, self.shape)) for k in numbers}
        )

    def _free(self, square: str) -> int:
        index = index_of(square, self.shape)
        if self.givens[index] is not None:
            given, name = self.givens[index], self.shape.squares[index]
            raise IllegalMove(SENTENCES["locked"].format(number=given, square=name))
        return index

    def check(self) -> Verdict:
        if self._named_verdict is not None:
            return self._named_verdict
        return judge(self.shape, self.rules, self.cells, self.givens)

    @cached_property
    def _named_verdict(self) -> Verdict | None:
        """The verdict if all rules are the catalog's, which can't answer otherwise next time."""
        is_named = all(rule and rule.recipe for rule in self.rules)
        return judge(self.shape, self.rules, self.cells, self.givens) if is_named else None

    def neighbors_of(self, number: int) -> list[int]:
        """The numbers next to this one."""
        if number not in self.cells:
            return []
        around = (self.cells[s] for s in self.shape.neighbors[self.cells.index(number)])
        return [k for k in around if k is not None]

    def __repr__(self) -> str:
        width = len(str(self.shape.top))
        rules = [
            f"{k:>{width}}: {rule.label if rule else '(no rule yet)'}"
            for k, rule in enumerate(self.rules, 1)
        ]
        rules = [f"Every two neighbors: {self.pair.label}"] if self.pair else rules
        return "\n".join([cells_text(self.cells, self.shape), "", *rules])


def cells_text(cells: Sequence[Any], shape: GridLike) -> str:
    return grid_text(["." if k is None else quote(k) for k in cells], shape)


def blank(shape: GridLike) -> Cells:
    return (None,) * shape_of(shape).top


def unused(cells: Cells) -> list[int]:
    return sorted(set(range(1, len(cells) + 1)).difference(cells))
