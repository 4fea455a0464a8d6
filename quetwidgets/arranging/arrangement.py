"""Arrangement: a full grid and its rules, to experiment on."""

from collections.abc import Mapping
from typing import Any

from quetwidgets.arranging.book import OneGrid, choose_rule, suggestions
from quetwidgets.arranging.choose_givens import puzzling
from quetwidgets.arranging.judge import Verdict, judge
from quetwidgets.arranging.position import Position, SetRule, Swap, blank, check_number, unused
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.arranging.rows import read_grid
from quetwidgets.arranging.sample import SAMPLE_GRID, sample_rules
from quetwidgets.classes import NumberClass
from quetwidgets.core.chance import Chance, Seed, check_seed
from quetwidgets.core.game import atomic
from quetwidgets.core.grid import Grid, check_shape, check_square, rows_of
from quetwidgets.core.work import run
from quetwidgets.errors import InputError
from quetwidgets.rules.book import read_rules, warn_of_new
from quetwidgets.words import listing


class Arrangement(OneGrid):
    """A full grid of the numbers 1, 2, 3, … and their rules, to experiment on.

    Rule k must hold for every neighbor of k. Swap numbers and change rules to see what breaks.

        rows   a list of rows, an array or pasted text; or a `Grid`, to fill it in reading order
        rules  a dict by number, a list, or one for all, such as `pairwise`. Some may be missing.
        shape  a `Grid`, if it wraps or has diagonals. A strip's row then needs no list round it.

    `grid` holds the numbers, and `rules` their rules.

    >>> import quetwidgets as qw
    >>> a = qw.Arrangement([[1, 2], [4, 3]], rules={1: "even", 2: "k < 3"})
    >>> print(a.check().faults[0])
    3 (B2) cannot touch 2 (A2): rule 2 wants “k < 3”, but 3 is not less than 3.
    """

    DOCUMENTED = "sample random rules swap neighbors check suggest fill_rules puzzle make_puzzle"

    def __init__(self, rows: Any, rules: Any = None, *, shape: Grid | None = None) -> None:
        if isinstance(rows, Grid):
            rows, shape = rows_of(range(1, rows.top + 1), rows), shape or rows
        shape, cells = read_grid(rows, None if shape is None else check_shape(shape))
        faults = judge(shape, (None,) * shape.top, cells).faults
        if faults or None in cells:
            empty = [name for name, k in zip(shape.squares, cells, strict=True) if k is None]
            problem = faults[0] if faults else f"Nothing stands on {listing(empty)}."
            absent = listing(unused(tuple(k if type(k) is int else None for k in cells)))
            raise InputError(
                f"{problem} An arrangement holds each of 1 to {shape.top}; this one lacks {absent}."
            )
        found = read_rules(rules, range(1, shape.top + 1), "rule", "arranging")
        super().__init__(Position(shape, cells, found, blank(shape)))
        warn_of_new(self.rules, rules)

    @classmethod
    def sample(cls) -> "Arrangement":
        """Make the 4×4 grid of Leroy Quet's post, with its 16 rules.

        >>> import quetwidgets as qw
        >>> qw.Arrangement.sample().grid
        [[1, 4, 9, 16], [2, 3, 8, 15], [5, 6, 7, 14], [10, 11, 12, 13]]
        """
        return cls(SAMPLE_GRID, sample_rules())

    @classmethod
    def random(cls, n: int | Grid, seed: Seed | None = None) -> "Arrangement":
        """Make a shuffled grid with no rules yet.

        `n` is a size or a `Grid`. The same `seed`, an integer or text, gives the same grid.

        >>> import quetwidgets as qw
        >>> qw.Arrangement.random(3, seed=1).grid
        [[7, 6, 2], [3, 8, 5], [1, 4, 9]]
        """
        shape = check_shape(n)
        cells = Chance(check_seed(seed)).shuffled(range(1, shape.top + 1))
        return cls(rows_of(cells, shape), shape=shape).note_lot(seed is None, "random")

    def neighbors(self, number: int) -> list[int]:
        """List the numbers next to this one, which its rule must accept.

        >>> import quetwidgets as qw
        >>> qw.Arrangement.sample().neighbors(3)
        [4, 2, 8, 6]
        """
        return self.position.neighbors_of(check_number(number, self.shape))

    @atomic
    def swap(self, first: str | int, second: str | int) -> None:
        """Exchange two numbers, each named by its square or by itself.

        >>> import quetwidgets as qw
        >>> a = qw.Arrangement([[1, 2], [4, 3]])
        >>> a.swap("A1", 3)
        >>> a.grid
        [[3, 2], [4, 1]]
        """
        step = Swap(self._square(first), self._square(second))
        if step.first != step.second:
            self.apply(step)

    def _square(self, thing: str | int) -> str:
        if isinstance(thing, str):
            return check_square(thing, self.shape)
        return self.shape.squares[self.position.cells.index(check_number(thing, self.shape))]

    def check(self) -> Verdict:
        """Judge the grid by its rules. The verdict is like that of `Puzzle.check`.

        >>> import quetwidgets as qw
        >>> qw.Arrangement([[1, 2], [4, 3]], {1: "even"}).check()
        4 of 4 squares filled, with no fault.
        No rule yet for 2, 3 and 4.
        """
        return self.position.check()

    def suggest(self, number: int, count: int = 8) -> list[NumberClass]:
        """List up to `count` named rules that would fit this number, tight and simple first.

        >>> import quetwidgets as qw
        >>> [rule.label for rule in qw.Arrangement.sample().suggest(3, count=2)]
        ['Even', 'Divisor of 24']
        """
        return suggestions(self.position, check_number(number, self.shape), count)

    @atomic
    def fill_rules(self, seed: Seed = 0) -> None:
        """Give each number that lacks one a named rule that fits. `seed` picks among the tightest.

        >>> import quetwidgets as qw
        >>> a = qw.Arrangement.random(3, seed=1)
        >>> a.fill_rules()
        >>> a.check()
        9 of 9 squares filled, with no fault.
        """
        for number in self.rules.missing:
            self.apply(SetRule(number, choose_rule(self.position, number, check_seed(seed))))
        self.note_lot(self.lot or seed is None, "fill")

    def puzzle(self, givens: Mapping[str, int] | None = None) -> Puzzle:
        """Make a `Puzzle`: an empty grid under the rules as they are now, but for the `givens`.

        >>> import quetwidgets as qw
        >>> qw.Arrangement.sample().puzzle({"D1": 3}).grid[3]
        [3, None, None, None]
        """
        return Puzzle(self.shape, self.position.rules, givens).note_lot(self.lot, "puzzle")

    def make_puzzle(self, level: str = "easy", seed: Seed | None = None) -> Puzzle:
        """Make a `Puzzle` whose one full solution is this grid, by choosing its givens.

        `level` and `seed` are as in `Puzzle.generate`. The grid may have any shape, with up to 64
        squares, and must obey its rules. If no givens of that level are found, it raises RuleError.

        >>> import quetwidgets as qw
        >>> qw.Arrangement.sample().make_puzzle("easy", seed=1).givens
        {'A2': 4, 'A4': 16, 'B2': 3, 'C1': 5}
        """
        position = self.puzzle().position
        givens = run(puzzling(position, self.position.cells, level, seed), "Choosing the givens")
        puzzle = Puzzle(self.shape, position.rules, rows_of(givens, self.shape))
        labels = [rule.label for rule in self.rules.values()]
        return puzzle.note_lot(self.lot or seed is None, level, self.lot or (self.grid, labels))

    def __repr__(self) -> str:
        return f"Arrangement, {self.shape}\n\n{self.position!r}\n\n{self.check()!r}"
