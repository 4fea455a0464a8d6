"""Puzzle: one player's grid, to be filled as far as the rules allow."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from quetwidgets.arranging.book import OneGrid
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
    StartAgain,
    blank,
    check_number,
)
from quetwidgets.arranging.reasons import Hint
from quetwidgets.arranging.rows import read_grid
from quetwidgets.arranging.rule_ratings import RuleRatings, rating_rules
from quetwidgets.arranging.search.optimize import Optimizer
from quetwidgets.arranging.solve import Solution, best_grids, optimizer_for, solving
from quetwidgets.core.chance import Seed
from quetwidgets.core.game import Step, atomic
from quetwidgets.core.grid import Cells, Grid, Rows, check_shape, check_square, index_of, rows_of
from quetwidgets.core.work import Work, run
from quetwidgets.errors import IllegalMove, InputError, RuleError
from quetwidgets.rules.book import read_rules, warn_of_new
from quetwidgets.rules.rule import Rule
from quetwidgets.words import listing, name_numbers


class Puzzle(OneGrid):
    """One player's grid, to be filled so that each number's neighbors obey its rule.

    Like paper, it takes mistakes: `check` finds them.

        n       a size from 2 to 26, or a `Grid`
        rules   one for each number: a list, a dict, or one rule for all, such as `pairwise`
        givens  the numbers that stay put, as in `{"D1": 3}`, or as rows with None where empty

    It has a `grid`, `rules`, `givens`, a `score` and a `level`.

    Solving, counting, rating and hints leave the puzzle as it is, and `seconds=None` allows them
    any time. A rule that raises an error for a number refuses that number, and the result says so.
    If a rule's answer can't be computed, they raise Uncomputable, which names the rule, the number
    and the cause. Only `rate_rules` goes on without it.

    >>> import quetwidgets as qw
    >>> p = qw.Puzzle(3, qw.pairwise("a + b is prime"), {"A1": 1})
    >>> p.place("A2", 2)
    >>> p.check()
    2 of 9 squares filled, with no fault.
    """

    DOCUMENTED = """
        generate rules givens level score place erase fill clear check solve solutions
        count_solutions rate_givens rate_rules hint explain
    """

    # Both are set by a two-player game on the puzzles that it hands out.
    in_match = False
    submitted = False
    # What the hints have found out so far, and the rules for which that holds.
    _optimizer: tuple[Rules, Optimizer] | None = None
    TIES = OneGrid.TIES | {"_optimizer"}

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
    def givens(self) -> dict[str, int]:
        """The numbers that stay put, by square."""
        pairs = zip(self.shape.squares, self.position.givens, strict=True)
        return {square: k for square, k in pairs if k is not None}

    @property
    def score(self) -> int:
        """How many squares are filled. `check` tells whether they would count."""
        return self.shape.top - self.position.cells.count(None)

    @property
    def level(self) -> str | None:
        """How hard it is, as in `generate`. None unless it has exactly one full solution."""
        return run(grading(self.position), "Rating the puzzle")

    def _assign(self, rules: Mapping[int, Rule]) -> None:
        if self.in_match:
            raise IllegalMove("Both players have the same rules: assign it to the game's rules.")
        super()._assign(rules)

    def place(self, square: str, number: int) -> None:
        """Write a number on a square, over any other but a given. It may break a rule.

        >>> import quetwidgets as qw
        >>> p = qw.Puzzle(2, "k < 4")
        >>> p.place("B1", 3)
        >>> p.grid
        [[None, None], [3, None]]
        """
        self.move(Place(check_square(square, self.shape), check_number(number, self.shape)))

    def erase(self, square: str) -> None:
        """Empty a square that holds no given.

        >>> import quetwidgets as qw
        >>> p = qw.Puzzle(2, "k < 4")
        >>> p.fill([[1, 2], [3, None]])
        >>> p.erase("A2")
        >>> p.grid
        [[1, None], [3, None]]
        """
        self.move(Erase(check_square(square, self.shape)))

    def fill(self, rows: Any) -> None:
        """Write a whole grid in one move: a list of rows, an array, pasted text or a solution.

        >>> import quetwidgets as qw
        >>> p = qw.Puzzle(2, "k < 4")
        >>> p.fill(["1 .", "3 2"])
        >>> p.grid
        [[1, None], [3, 2]]
        """
        self.move(Fill(read_written(rows, self.shape)))

    def clear(self) -> None:
        """Erase all but the givens, pencil marks too, in one move.

        >>> import quetwidgets as qw
        >>> p = qw.Puzzle(2, "k < 4", {"A1": 1})
        >>> p.place("B1", 3)
        >>> p.clear()
        >>> p.grid
        [[1, None], [None, None]]
        """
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
        """Judge the present grid, or these `rows`, as if handed in. The verdict has:

            ok         whether there is no fault, and no rule is missing
            score      how many squares are filled
            forfeit    whether a fault makes that score worth nothing
            undecided  whether the only faults are answers that could not be computed
            faults     a sentence for each, with its `kind`, `squares`, `rule` and `number`
            missing    the numbers that have no rule yet, in an arrangement

        >>> import quetwidgets as qw
        >>> verdict = qw.Puzzle(2, "k < 4").check([[1, 4], [2, None]])
        >>> verdict.score, verdict.forfeit, verdict.faults[0].squares
        (3, True, ('A1', 'A2'))
        """
        position = self.position
        if rows is None:
            return position.check()
        return judge(self.shape, position.rules, read_written(rows, self.shape), position.givens)

    def solve(self, seconds: float | None = 5, *, full: bool = False) -> Solution:
        """Find the grid that keeps the givens and fills the most squares.

        It ignores the numbers that you have placed. After `seconds`, or an interrupt, it gives the
        best so far. With `full` it looks only for a grid with no empty square, so a no can come
        much sooner. The result has:

            grid     the best grid found, ready for `fill`; just the givens if none was
            score    its filled squares; 0 if none was found
            bound    a score that no grid can pass; 0 if the givens themselves break a rule
            proved   whether the score is the best, or with `full`, that there is no full grid
            summary  all that in a sentence

        A search that ends in a proof gives the same grid on every machine. Tight puzzles from 7×7
        up, and those where most rules read the board, often end unproved.

        >>> import quetwidgets as qw
        >>> p = qw.Arrangement.sample().puzzle({"D1": 3})
        >>> p.solve().summary
        'The best score is 15 of 16, and that is proved.'
        >>> p.solve(full=True).summary
        'No full grid is valid, and that is proved.'
        """
        return run(solving(self.position, seconds, bool(full)), "Solving")

    def solutions(self, up_to_symmetry: bool = False) -> Iterator[Rows]:
        """Go through all the best grids, finding each only when it is asked for.

        There is no time limit. `up_to_symmetry` is as in `count_solutions`.

        >>> import quetwidgets as qw
        >>> next(qw.Puzzle(2, qw.pairwise("a + b is prime"), {"A1": 1}).solutions())
        [[1, 4], [2, 3]]
        """
        grids, shape = best_grids(self.position, up_to_symmetry), self.shape
        return (rows_of(cells, shape) for cells in grids if cells)

    def count_solutions(
        self, up_to_symmetry: bool = False, seconds: float | None = 30, *, full: bool = False
    ) -> int:
        """Count the best grids exactly, however many squares they leave empty.

            up_to_symmetry  count turns and reflections once, and on a ring or a torus shifts too
            seconds         when they run out, it raises Uncomputable
            full            count only the grids with no empty square, of which there may be 0

        A turned grid counts as the same only if it keeps the givens and obeys the rules. If a rule
        reads the board, the grids have to be listed one by one, which is far slower.

        >>> import quetwidgets as qw
        >>> ring = qw.Puzzle(qw.Grid(1, 8, wrap=True), qw.pairwise("a + b is prime"))
        >>> ring.count_solutions(), ring.count_solutions(up_to_symmetry=True)
        (32, 2)
        """
        return run(counting(self.position, up_to_symmetry, seconds, full), "Counting")

    def rate_givens(self, seconds: float | None = 30) -> GivenScores:
        """Find the best score that each single given would allow, in place of the puzzle's own.

        After `seconds`, or an interrupt, it gives the best so far. The result maps each square and
        number to a score, and has:

            cruelest  the squares and numbers with the lowest score
            proved    whether every score is the best possible
            bounds    what each score can't pass, in a like mapping
            rows      for `pandas.DataFrame`: each `square`, `number`, `score` and `bound`

        >>> import quetwidgets as qw
        >>> scores = qw.Puzzle(3, qw.pairwise("a + b is prime")).rate_givens()
        >>> scores["B2", 1], scores["A1", 2], scores.proved
        (8, 8, True)
        """
        return run(rating_givens(self.position, seconds), "Rating the givens")

    def rate_rules(self, seconds: float | None = 30, executor: Any = None) -> RuleRatings:
        """Find what each rule does: let it accept anything, and count the best grids again.

        A rule is idle if the best grids stay the same. That holds for one rule at a time: two idle
        rules may cover for each other. The rules share the `seconds`, an interrupt gives the
        figures so far, and an `executor` rates several at once, as in `tournament`. The result has:

            idle          the numbers of the idle rules
            score, grids  the best score with all the rules, and how many grids reach it
            proved        whether every figure is known. One that is not is None, and prints as "?".

        `pandas.DataFrame` makes of it a row for each rule: its `number` and `label`, the `score`
        and `grids` without it, whether it is `idle`, and its `problem` if it fails or is stopped.

        >>> import quetwidgets as qw
        >>> ratings = qw.Arrangement.sample().puzzle({"D1": 3}).rate_rules()
        >>> ratings.score, ratings.grids, ratings.idle
        (15, 32, [3, 8, 14])
        """
        return run(rating_rules(self.position, seconds, executor), "Rating the rules")

    def hint(self, seconds: float | None = 5) -> Hint:
        """Find the next move from the present grid, or what to take back, and say why.

        Following hints leads to the best score, as long as each is `proved`. A hint has:

            nudge, looks    a sentence that does not give the move away, and squares to look at
            square, number  the move; None if there is nothing to place
            take_back       squares to erase, if a rule is broken or the best score is out of reach
            reason, rules   the argument as a paragraph, and the numbers whose rules it uses
            steps           its steps, each with a `kind`, `text`, `rules`, `squares` and `numbers`
            level           the reasoning that the move takes, as in `generate`
            proved          false if the `seconds` ran out before the best score was known

        It takes the shortest argument of the simplest level that has one. An argument's length
        counts the rules to look up and the numbers to try. Past 20 the hint warns that it is long,
        and past 60 it only tells what a best grid has.

        >>> import quetwidgets as qw
        >>> hint = qw.Puzzle.generate(4, "easy", seed=1).hint()
        >>> hint.nudge, hint.number
        ('Look at A2. Which numbers can touch both 4 and 14?', 2)
        """
        return run(self.hinting(seconds), "Looking for a hint")

    def hinting(self, seconds: float | None) -> Work[Hint]:
        position = self.position
        if self._optimizer is None or self._optimizer[0] is not position.rules:
            self._optimizer = position.rules, optimizer_for(position)
        return hinting(position, seconds, self._optimizer[1])

    def explain(self, seconds: float | None = 5) -> list[Hint]:
        """Explain a best grid from the givens, within `seconds`: a `hint` for each number.

        >>> import quetwidgets as qw
        >>> [(h.square, h.number) for h in qw.Puzzle.generate(4, "starter", seed=1).explain()]
        [('A3', 12), ('B2', 8), ('C4', 1), ('B1', 5), ('C1', 2), ('D4', 10)]
        """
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
        """Make a new puzzle with exactly one full solution.

            n      the size: 4, 5 or 6
            level  "starter", "easy", "medium" or "hard"
            seed   an integer or text. The same one gives the same puzzle on any machine.
            topic  one of `classes.TOPICS`, to draw the named rules from
            rules  a list of up to 200 formulas, classes and functions to draw from in their place

        A level is named for its hardest step, and the harder ones also use rarer classes:

            starter  One neighbor's rule leaves one number. Three fifths or more are given.
            easy     A square has one number left, or a number has one square left.
            medium   Of two or three choices, all but one strand a square or a number at once.
            hard     A choice fails only after further moves, or must be guessed.

        Above "starter", no given can be spared at that level. Your own `rules` serve best if each
        accepts a quarter to a half of the numbers. If they are not enough, it joins them with
        "not", "and" and "or", and then borrows named rules, up to half of all. A warning says so.

        >>> import quetwidgets as qw
        >>> p = qw.Puzzle.generate(4, "medium", seed=1, topic="divisibility")
        >>> p.level, p.count_solutions()
        ('medium', 1)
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
