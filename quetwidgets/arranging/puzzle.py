"""Puzzle: one player's grid, to be filled as far as the rules allow."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from quetwidgets.arranging.book import NumberRules
from quetwidgets.arranging.count import counting
from quetwidgets.arranging.generate import generating
from quetwidgets.arranging.givens import GivenScores, rating_givens
from quetwidgets.arranging.hints import explaining, hinting
from quetwidgets.arranging.judge import Rules, Verdict, judge
from quetwidgets.arranging.levels import grading
from quetwidgets.arranging.position import (
    Erase,
    Fill,
    PencilMarks,
    Place,
    Position,
    SetRule,
    StartAgain,
    blank,
    check_number,
    setting,
)
from quetwidgets.arranging.reasons import Hint
from quetwidgets.arranging.rows import read_grid
from quetwidgets.arranging.search.optimize import Optimizer
from quetwidgets.arranging.solve import Solution, best_grids, optimizer_for, solving
from quetwidgets.core.chance import Seed
from quetwidgets.core.game import Game, Step, atomic
from quetwidgets.core.grid import Cells, Grid, Rows, check_shape, check_square, index_of, rows_of
from quetwidgets.core.work import Work, run
from quetwidgets.errors import IllegalMove, InputError, RuleError
from quetwidgets.rules.book import read_rules, warn_of_new
from quetwidgets.rules.rule import Rule
from quetwidgets.words import listing, name_numbers


class Puzzle(Game[Position]):
    """Fill squares so that each number's neighbors obey its rule. Like paper, it takes mistakes.

    >>> p = Puzzle(2, [{2}, {1, 3}, {2}, set()], {"A1": 1})
    >>> p.place("A2", 2)
    >>> p.check()
    2 of 4 squares filled, with no fault.
    """

    DOCUMENTED = """
        generate rules givens level score place erase fill clear check solve solutions
        count_solutions rate_givens hint explain
    """

    # Both are set by a two-player game on the puzzles that it hands out.
    in_match = False
    submitted = False
    # What the hints have found out so far, and the rules for which that holds.
    _optimizer: tuple[Rules, Optimizer] | None = None
    TIES = Game.TIES | {"_optimizer"}

    def __init__(self, n: int | Grid, rules: Any, givens: Any = None) -> None:
        shape = check_shape(n)
        found = read_rules(rules, range(1, shape.top + 1), "rule", "arranging")
        missing = [k for k, rule in enumerate(found, 1) if rule is None]
        if missing:
            raise RuleError(
                f"A puzzle needs a rule for every number, and lacks {name_numbers('rule', missing)}"
                ". Assign them, or let the arrangement's fill_rules() choose them."
            )
        cells = _read_givens(givens, shape)
        super().__init__(Position(shape, cells, found, cells))
        warn_of_new(self.rules, rules)

    @property
    def grid(self) -> Rows:
        return rows_of(self.position.cells, self.shape)

    @property
    def givens(self) -> dict[str, int]:
        pairs = zip(self.shape.squares, self.position.givens, strict=True)
        return {square: k for square, k in pairs if k is not None}

    @property
    def score(self) -> int:
        """How many squares are filled. `check` tells whether they would count."""
        return self.shape.top - self.position.cells.count(None)

    @property
    def level(self) -> str | None:
        """From "starter" to "hard"; None unless the givens leave exactly one full solution."""
        return run(grading(self.position), "Rating the puzzle")

    @property
    def rules(self) -> NumberRules:
        return NumberRules(self, lambda: self.position, self._set_rules)

    @rules.setter
    def rules(self, rules: Any) -> None:
        self.rules.update(rules)

    def rule_steps(self) -> list[SetRule]:
        return self.position.rule_steps()

    def _set_rules(self, rules: Mapping[int, Rule]) -> None:
        if self.in_match:
            raise IllegalMove("Both players have the same rules: assign it to the game's rules.")
        self.apply(*setting(rules))

    def place(self, square: str, number: int) -> None:
        """Write a number, over any other on that square."""
        self.move(Place(check_square(square, self.shape), check_number(number, self.shape)))

    def erase(self, square: str) -> None:
        self.move(Erase(check_square(square, self.shape)))

    def fill(self, rows: Any) -> None:
        """Write a whole grid in one move, such as `solve().grid`."""
        self.move(Fill(read_written(rows, self.shape)))

    def clear(self) -> None:
        """Erase all but the givens, pencil marks too, in one move."""
        self.move(StartAgain() if self.position.marks else Fill(self.position.givens))

    @atomic
    def move(self, step: Step) -> None:
        before, after = self.position, self.position.after(step)
        if (after.cells, after.marks) != (before.cells, before.marks):
            self.apply(step)

    def _rewrite(self, kept: int, steps: Iterable[Step]) -> None:
        if self.submitted:
            raise IllegalMove("This grid has been submitted, so it can't be changed.")
        super()._rewrite(kept, steps)

    def without_secrets(self, keep: object) -> "Puzzle":
        """A player's work in a match is kept from the other player."""
        return Puzzle.restored(self.positions[0]) if self.in_match else self.copy()

    def without_past(self) -> "Puzzle":
        """If anything was rubbed out, Undo would bring it back, so the history begins afresh."""
        now, names = self.position, self.shape.squares
        written = {(s, k) for at in self.positions for s, k in enumerate(at.cells) if k}
        if written <= {*enumerate(now.cells)} and all(p.marks <= now.marks for p in self.positions):
            return super().without_past()
        steps: list[Step] = [
            PencilMarks(names[s], now.marks_on(s)) for s in sorted({s for s, _ in now.marks})
        ]
        steps += [Place(names[s], k) for s, k in enumerate(now.cells) if k and not now.givens[s]]
        return Puzzle.restored(now.afresh(), steps)

    def check(self, rows: Any = None) -> Verdict:
        """Judge the present grid, or these rows, as if submitted."""
        position = self.position
        if rows is None:
            return position.check()
        return judge(self.shape, position.rules, read_written(rows, self.shape), position.givens)

    def solve(self, seconds: float | None = 5) -> Solution:
        """The best grid that keeps the givens. The puzzle stays as it is.

        >>> Puzzle(2, [{2}, {1, 3}, {2}, set()], {"A1": 1}).solve().score
        3
        """
        return run(solving(self.position, seconds), "Solving")

    def solutions(self, up_to_symmetry: bool = False) -> Iterator[Rows]:
        """Every best grid, each found only when it is asked for. There is no time limit."""
        grids, shape = best_grids(self.position, up_to_symmetry), self.shape
        return (rows_of(cells, shape) for cells in grids if cells)

    def count_solutions(
        self, up_to_symmetry: bool = False, seconds: float | None = 30, *, full: bool = False
    ) -> int:
        """How many best grids there are; or how many `full` ones, which may be none.

        It raises Uncomputable if time runs out.

        >>> p = Puzzle(2, [{2}, {1, 3}, {2}, set()])
        >>> p.count_solutions(), p.count_solutions(full=True)
        (8, 0)
        """
        return run(counting(self.position, up_to_symmetry, seconds, full), "Counting")

    def rate_givens(self, seconds: float | None = 30) -> GivenScores:
        """The best score that each single given would allow under these rules."""
        return run(rating_givens(self.position, seconds), "Rating the givens")

    def hint(self, seconds: float | None = 5) -> Hint:
        """A nudge and a move from the present grid, or what to take back."""
        return run(self.hinting(seconds), "Looking for a hint")

    def hinting(self, seconds: float | None) -> Work[Hint]:
        position = self.position
        if self._optimizer is None or self._optimizer[0] is not position.rules:
            self._optimizer = position.rules, optimizer_for(position)
        return hinting(position, seconds, self._optimizer[1])

    def explain(self, seconds: float | None = 5) -> list[Hint]:
        """A best grid, from the givens, as one hint for each number."""
        return run(explaining(self.position, seconds), "Explaining")

    @classmethod
    def generate(
        cls,
        n: int,
        level: str = "easy",
        seed: Seed | None = None,
        topic: str | None = None,
        *,
        rules: Any = None,
    ) -> Self:
        """A new puzzle with exactly one full solution, for n from 4 to 6.

        Its rules are drawn from `rules`, a list of your own, or else from the named classes.
        """
        position = run(generating(n, level, seed, topic, rules), "Making a puzzle")
        puzzle = cls(position.shape, position.rules, rows_of(position.givens, position.shape))
        return puzzle.note_lot(seed is None, "generate", level, topic, rules is None)

    def __repr__(self) -> str:
        givens = listing(f"{k} on {square}" for square, k in self.givens.items()) or "nothing"
        return f"Puzzle, {self.shape}, with {givens} given\n\n{self.position!r}"


def read_written(rows: Any, shape: Grid) -> tuple[Any, ...]:
    return read_grid(rows, shape)[1]


def _read_givens(givens: Any, shape: Grid) -> Cells:
    if givens is None:
        return blank(shape)
    if not isinstance(givens, Mapping):
        try:
            written = read_written(givens, shape)
        except InputError as error:
            raise InputError(f"Give the givens as in {{'A1': 3}}, or as a grid. {error}") from None
        givens = {s: k for s, k in zip(shape.squares, written, strict=True) if k is not None}
    cells = list(blank(shape))
    for square, thing in givens.items():
        index, number = index_of(square, shape), check_number(thing, shape)
        if cells[index] is not None:
            raise InputError(f"{shape.squares[index]} is given twice. Give it one number.")
        if number in cells:
            both = listing([shape.squares[cells.index(number)], shape.squares[index]])
            raise InputError(f"{number} is given on both {both}. Give each number only once.")
        cells[index] = number
    return tuple(cells)
