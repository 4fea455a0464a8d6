"""A position of the two-player game, through its five phases."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from quetwidgets.arranging.judge import Rules, Verdict, judge, rule_faults
from quetwidgets.arranging.position import Place, Position, blank, check_number, unused
from quetwidgets.arranging.seals import Seal, Submit, Unseal
from quetwidgets.core.game import Step
from quetwidgets.core.grid import Cells, Grid, index_of, replaced, shape_of, squares
from quetwidgets.core.versus import Outcome, other
from quetwidgets.errors import IllegalMove, RuleError
from quetwidgets.rules.rule import Rule
from quetwidgets.words import quote

Phase = Literal["placing", "ruling", "giving", "solving", "over"]

_TASKS = {
    "placing": "the numbers are still being placed",
    "ruling": "the rules are still being written",
    "giving": "each player now gives the other a number",
    "solving": "the players are now filling their own grids",
    "over": "the game is over",
}


@dataclass(frozen=True)
class WriteRule(Step):
    """A move for `Arranging.play`: give `number` a `rule` that all its neighbors obey.

    >>> import quetwidgets as qw
    >>> from quetwidgets.arranging import WriteRule
    >>> print(WriteRule(3, qw.classes.even))
    rule 3: Even
    """

    number: int
    rule: Rule

    def __str__(self) -> str:
        return f"rule {self.number}: {self.rule.label}"


@dataclass(frozen=True)
class Give(Step):
    """A move for `Arranging.play`: put `number` on `square` of the other player's empty grid.

    >>> from quetwidgets.arranging import Give
    >>> print(Give("D1", 3))
    3 given on D1
    """

    square: str
    number: int

    def __str__(self) -> str:
        return f"{self.number} given on {self.square}"


def owner(number: int) -> int:
    return 1 if number % 2 else 2


@dataclass(frozen=True, repr=False)
class MatchPosition:
    """The shared grid and its rules. `givens`, `submitted` and `sealed` have player 1's first.

    `unproven` holds the numbers whose rule could not be computed, and so must be written again.
    """

    n: int
    cells: Cells
    rules: Rules
    unproven: frozenset[int] = frozenset()
    hidden: bool = False
    givens: tuple[Cells | None, ...] = (None, None)
    submitted: tuple[tuple[Any, ...] | None, ...] = (None, None)
    sealed: tuple[Seal | None, ...] = (None, None)

    @property
    def shape(self) -> Grid:
        return shape_of(self.n)

    @property
    def phase(self) -> Phase:
        if not self.hidden:
            return "placing" if None in self.cells else "ruling"
        if None in self.givens:
            return "giving"
        return "solving" if None in self.submitted else "over"

    @property
    def turn(self) -> int:
        match self.phase:
            case "placing":
                return owner(self.n**2 - self.cells.count(None) + 1)
            case "ruling":
                odd, even = len(self.unruled(1)), len(self.unruled(2))
                return 1 if odd and odd - self.n % 2 >= even else 2
            case "giving":
                return 1 if self.givens[1] is None else 2
        return next(iter(self.at_work), 1 if self.submitted[0] is None else 2)

    @property
    def at_work(self) -> list[int]:
        """The players who have handed in no grid, not even a sealed one."""
        return [p for p in (1, 2) if not (self.submitted[p - 1] or self.sealed[p - 1])]

    def unplaced(self, player: int) -> list[int]:
        return [k for k in unused(self.cells) if owner(k) == player]

    def unruled(self, player: int) -> list[int]:
        own = range(player, self.n**2 + 1, 2)
        return [k for k in own if self.rules[k - 1] is None or k in self.unproven]

    def original(self) -> Position:
        """The grid that the players built together; empty for as long as it is hidden."""
        concealed = self.phase in {"giving", "solving"}
        cells = blank(self.n) if concealed else self.cells
        return Position(self.shape, cells, self.rules, blank(self.n))

    def puzzle(self, player: int) -> Position:
        """This player's grid before their first move."""
        givens = self.givens[player - 1] or blank(self.n)
        return Position(self.shape, givens, self.rules, givens)

    def seen_by(self, player: int) -> "MatchPosition":
        """This position without the hidden grid or the other player's work."""
        submitted = self.submitted
        if submitted[other(player) - 1] is not None:
            submitted = replaced(submitted, other(player) - 1, blank(self.n))
        return replace(self, cells=self.original().cells, submitted=submitted)

    def verdict(self, player: int) -> Verdict:
        puzzle = self.puzzle(player)
        return judge(self.n, self.rules, self.submitted[player - 1] or puzzle.cells, puzzle.givens)

    @property
    def outcome(self) -> Outcome | None:
        """Who won. None until both have submitted, and while a deciding rule can't be computed."""
        if self.phase != "over":
            return None
        verdicts = {player: self.verdict(player) for player in (1, 2)}
        if any(verdict.undecided for verdict in verdicts.values()):
            return None
        standing = [player for player, verdict in verdicts.items() if not verdict.forfeit]
        if not standing:
            return Outcome(None, "A draw: both grids forfeit.")
        if len(standing) == 1:
            winner, loser = standing[0], other(standing[0])
            fault = next(f for f in verdicts[loser].faults if f.kind != "unknown")
            return Outcome(winner, f"Player {winner} wins: player {loser}'s grid forfeits. {fault}")
        low, high = sorted(verdict.score for verdict in verdicts.values())
        if low == high:
            return Outcome(None, f"A draw: both players score {high}.")
        winner = 1 if verdicts[1].score == high else 2
        return Outcome(winner, f"Player {winner} wins, {high} squares to {low}.")

    def after(self, step: Step) -> "MatchPosition":
        match step:
            case Place(square, number):
                return self._place(index_of(square, self.n), check_number(number, self.n))
            case WriteRule(number, rule):
                return self._write(check_number(number, self.n), rule)
            case Give(square, number):
                self.expect("giving", "give a number")
                grid = replaced(
                    blank(self.n), index_of(square, self.n), check_number(number, self.n)
                )
                return replace(self, givens=replaced(self.givens, other(self.turn) - 1, grid))
            case Seal(1 | 2 as player):
                self._expect_at_work(player)
                return replace(self, sealed=replaced(self.sealed, player - 1, step))
            case Submit(1 | 2 as player, cells) if len(cells) == self.n**2:
                if not isinstance(step, Unseal):
                    self._expect_at_work(player)
                elif step.seal != self.sealed[player - 1] or self.submitted[player - 1]:
                    raise IllegalMove(f"That is not the grid that player {player} sealed.")
                return replace(self, submitted=replaced(self.submitted, player - 1, tuple(cells)))
        raise IllegalMove(f"{quote(step)} is not a move of this game.")

    def expect(self, phase: Phase, deed: str) -> None:
        if self.phase != phase:
            raise IllegalMove(f"You can {deed} only in the {phase} phase: {_TASKS[self.phase]}.")

    def _expect_at_work(self, player: int) -> None:
        self.expect("solving", "submit a grid")
        if player not in self.at_work:
            raise IllegalMove(f"Player {player} has already submitted.")

    def _place(self, square: int, number: int) -> "MatchPosition":
        self.expect("placing", "place a number on the shared grid")
        names, turn = squares(self.n), self.turn
        if self.cells[square] is not None:
            raise IllegalMove(
                f"{names[square]} already holds {self.cells[square]}. Choose an empty square."
            )
        offer = f"Choose an unused {'odd' if turn == 1 else 'even'} number, such as "
        if owner(number) != turn:
            raise IllegalMove(
                f"It is player {turn}'s turn, and {number} is player {other(turn)}'s. "
                f"{offer}{self.unplaced(turn)[0]}."
            )
        if number in self.cells:
            raise IllegalMove(
                f"{number} is already on {names[self.cells.index(number)]}. "
                f"{offer}{self.unplaced(turn)[0]}."
            )
        return replace(self, cells=replaced(self.cells, square, number))

    def _write(self, number: int, rule: Rule) -> "MatchPosition":
        if self.phase == "placing":
            self.expect("ruling", "write a rule")
        if self.outcome is not None:
            raise IllegalMove("The rules can't be changed now: the game is over.")
        if any(self.sealed) and self.phase != "over":
            raise IllegalMove("The rules can't be changed now: a grid was sealed under them.")
        # A copy that was passed on lacks the hidden grid.
        homes = [square for square, k in enumerate(self.cells) if k == number]
        faults = [fault for home in homes for fault in rule_faults(self.n, rule, home, self.cells)]
        misfit = next((fault for fault in faults if fault.kind != "unknown"), None)
        if misfit:
            cause = "It fails for a neighbor on the hidden grid." if self.hidden else misfit
            raise RuleError(
                f"That rule does not fit. {cause} Write one that every neighbor of {number} obeys."
            )
        rules = replaced(self.rules, number - 1, rule)
        unproven = self.unproven | {number} if faults else self.unproven - {number}
        hidden = self.hidden or (all(rules) and not unproven)
        after = replace(self, rules=rules, unproven=unproven, hidden=hidden)
        for player in (1, 2):
            verdict = self.verdict(player) if self.submitted[player - 1] else None
            if verdict is None or verdict.undecided:
                continue
            if verdict.forfeit != after.verdict(player).forfeit:
                raise IllegalMove(
                    f"Player {player} has submitted under the present rules, and this one would "
                    "change what that grid earns. Keep the rule as it is."
                )
        return after

    def __repr__(self) -> str:
        return repr(self.original())
