"""Arrangement: a full grid and its rules, to experiment on."""

from collections.abc import Mapping
from typing import Any

from quetwidgets.arranging.book import NumberRules, choose_rule, suggestions
from quetwidgets.arranging.choose_givens import puzzling
from quetwidgets.arranging.judge import Verdict, judge
from quetwidgets.arranging.position import (
    Position,
    SetRule,
    Swap,
    blank,
    check_number,
    setting,
    unused,
)
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.arranging.rows import read_grid
from quetwidgets.arranging.sample import SAMPLE_GRID, sample_rules
from quetwidgets.classes import NumberClass
from quetwidgets.core.chance import Chance, Seed, check_seed
from quetwidgets.core.game import Game, atomic
from quetwidgets.core.grid import Grid, Rows, check_shape, check_square, rows_of
from quetwidgets.core.work import run
from quetwidgets.errors import InputError
from quetwidgets.rules.book import read_rules, warn_of_new
from quetwidgets.words import listing


class Arrangement(Game[Position]):
    """A grid that holds each of 1, 2, 3, … once. Rule k must hold for every neighbor of k.

    Give a `shape` for a grid that wraps or has diagonals. In place of `rows`, a Grid is filled in
    reading order.

    >>> a = Arrangement([[1, 2], [4, 3]], rules={1: {2, 4}, 2: {1}})
    >>> a.check().faults[0]
    '3 (B2) cannot touch 2 (A2): rule 2 wants “One of 1”.'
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
        """The 4×4 grid of Leroy Quet's post, with its 16 rules."""
        return cls(SAMPLE_GRID, sample_rules())

    @classmethod
    def random(cls, n: int | Grid, seed: Seed | None = None) -> "Arrangement":
        """A shuffled grid with no rules yet."""
        shape = check_shape(n)
        cells = Chance(check_seed(seed)).shuffled(range(1, shape.top + 1))
        return cls(rows_of(cells, shape), shape=shape).note_lot(seed is None, "random")

    @property
    def grid(self) -> Rows:
        return rows_of(self.position.cells, self.shape)

    @property
    def rules(self) -> NumberRules:
        return NumberRules(self, lambda: self.position, lambda rules: self.apply(*setting(rules)))

    @rules.setter
    def rules(self, rules: Any) -> None:
        self.rules.update(rules)

    def rule_steps(self) -> list[SetRule]:
        return self.position.rule_steps()

    def neighbors(self, number: int) -> list[int]:
        """The numbers that this number's rule must accept."""
        return self.position.neighbors_of(check_number(number, self.shape))

    @atomic
    def swap(self, first: str | int, second: str | int) -> None:
        """Exchange two numbers, each named by its square or by itself."""
        step = Swap(self._square(first), self._square(second))
        if step.first != step.second:
            self.apply(step)

    def _square(self, thing: str | int) -> str:
        if isinstance(thing, str):
            return check_square(thing, self.shape)
        return self.shape.squares[self.position.cells.index(check_number(thing, self.shape))]

    def check(self) -> Verdict:
        return self.position.check()

    def suggest(self, number: int, count: int = 8) -> list[NumberClass]:
        """Named classes that hold all of this number's neighbors, tight and simple first."""
        return suggestions(self.position, check_number(number, self.shape), count)

    @atomic
    def fill_rules(self, seed: Seed = 0) -> None:
        """Give each number that lacks one a named rule that fits."""
        for number in self.rules.missing:
            self.apply(SetRule(number, choose_rule(self.position, number, check_seed(seed))))
        self.note_lot(self.lot or seed is None, "fill")

    def puzzle(self, givens: Mapping[str, int] | None = None) -> Puzzle:
        """An empty grid under the rules as they are now, with these numbers given."""
        return Puzzle(self.shape, self.position.rules, givens).note_lot(self.lot, "puzzle")

    def make_puzzle(self, level: str = "easy", seed: Seed | None = None) -> Puzzle:
        """A puzzle of this level whose one full solution is this grid.

        >>> Arrangement.sample().make_puzzle("medium", seed=1).level
        'medium'
        """
        position = self.puzzle().position
        givens = run(puzzling(position, self.position.cells, level, seed), "Choosing the givens")
        puzzle = Puzzle(self.shape, position.rules, rows_of(givens, self.shape))
        labels = [rule.label for rule in self.rules.values()]
        return puzzle.note_lot(self.lot or seed is None, level, self.lot or (self.grid, labels))

    def __repr__(self) -> str:
        return f"Arrangement, {self.shape}\n\n{self.position!r}\n\n{self.check()!r}"
