"""Arranging: the whole two-player game."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, Self

from quetwidgets.arithmetic.integers import whole
from quetwidgets.arranging.book import NumberRules, choose_rule, suggestions
from quetwidgets.arranging.phases import Give, MatchPosition, Phase, WriteRule
from quetwidgets.arranging.position import Place, SetRule, blank, check_number
from quetwidgets.arranging.puzzle import Puzzle, read_written
from quetwidgets.arranging.seals import Seal, Submit, Unseal
from quetwidgets.classes import NumberClass
from quetwidgets.core.chance import Seed, check_seed
from quetwidgets.core.game import Step, atomic
from quetwidgets.core.grid import Rows, check_size, check_square, rows_of
from quetwidgets.core.versus import OPPONENT, Player, Versus
from quetwidgets.errors import IllegalMove, NotFound, warn
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.words import quote


class _ByPlayer(dict[int, Puzzle]):
    def __missing__(self, player: object) -> Puzzle:
        raise NotFound(f"The players are 1 and 2, not {quote(player)}.")


class Arranging(Versus[MatchPosition]):
    """The whole game of Arranging Numbers by Rules, for two players.

    `n` is the size, from 2 to 26. An `opponent`, such as `Computer("easy")`, plays player 2. It is
    never shown the hidden grid, or yours. The game's `phase` goes through:

        placing  By turns, player 1 places the odd numbers on the `grid`, and player 2 the even.
        ruling   They write `rules` that their numbers' neighbors obey.
        giving   The grid is hidden. Each uses `give` to put one number on the other's empty grid.
        solving  Each fills their own grid in `puzzles`, and hands it in with `submit`.
        over     The `outcome` is known: more filled squares win, but any fault forfeits.

    `turn` tells who is to move, and `note` warns that an odd size is unfair.

    >>> import quetwidgets as qw
    >>> m = qw.Arranging(4)
    >>> m.place("B2", 1)
    >>> m.phase, m.turn
    ('placing', 2)
    """

    DOCUMENTED = "phase note place rules suggest fill_rules give puzzles submit"
    _puzzles: Mapping[int, Puzzle] = MappingProxyType({})

    def __init__(self, n: int = 4, opponent: Player | None = None) -> None:
        n = check_size(n, "The two-player game")
        super().__init__(MatchPosition(n, blank(n), (None,) * (n * n)))
        self.luck = str(check_seed(None))
        self.opponent = opponent

    @classmethod
    def restored(
        cls,
        start: MatchPosition,
        history: Iterable[Step] = (),
        undone: Iterable[Step] = (),
        puzzles: Mapping[int, Puzzle] | None = None,
    ) -> Self:
        """A player's puzzle is taken if it starts from the number that they were given."""
        game = super().restored(start, history, undone)
        for player, puzzle in (puzzles or {}).items():
            game._adopt(player, puzzle)
        game.luck = str(check_seed(None))
        game._update_puzzles()
        return game

    @property
    def parts(self) -> Mapping[int, Puzzle]:
        return self._puzzles

    @property
    def phase(self) -> Phase:
        """Where the game stands: "placing", "ruling", "giving", "solving" or "over"."""
        return self.position.phase

    @property
    def to_move(self) -> int | None:
        return self.turn if self.position.at_work else None

    @property
    def note(self) -> str:
        """A sentence on why an odd size is unfair; empty for an even one."""
        unfair = "An odd size is unfair: player 1 places one more number and writes one more rule."
        return unfair if self.n % 2 else ""

    @property
    def grid(self) -> Rows:
        """The shared grid. While it is hidden, every square reads None."""
        return rows_of(self.position.original().cells, self.n)

    @property
    def rules(self) -> NumberRules:
        """The rule of each number. Assign one, as in `m.rules[3] = "even"`. It has to fit."""
        return NumberRules(self, lambda: self.position.original(), self._write)

    @rules.setter
    def rules(self, rules: Any) -> None:
        self.rules.update(rules)

    def _write(self, rules: Mapping[int, Rule]) -> None:
        self._play(*(WriteRule(number, rule) for number, rule in rules.items()))
        if any(rule.live and rule.live.readings for rule in rules.values()):
            warn("In the two-player game a rule is a move, so it keeps the slider's present value.")
        self.reply()

    @property
    def puzzles(self) -> dict[int, Puzzle]:
        """The `Puzzle` of player 1 and of player 2, from the solving phase on."""
        if self.phase != "over":
            self.position.expect("solving", "fill a player's grid")
        return _ByPlayer(self._puzzles)

    def place(self, square: str, number: int | None = None) -> None:
        """Put one of the mover's numbers on an empty square; by default their lowest unused one.

        >>> import quetwidgets as qw
        >>> m = qw.Arranging(2)
        >>> m.place("A1", 3)
        >>> m.place("B2")
        >>> m.grid
        [[3, None], [None, 2]]
        """
        self.position.expect("placing", "place a number on the shared grid")
        self.play(Place(square, self.position.unplaced(self.turn)[0] if number is None else number))

    def suggest(self, number: int, count: int = 8) -> list[NumberClass]:
        """List up to `count` named rules that would fit this number, tight and simple first.

        >>> import quetwidgets as qw
        >>> m = qw.Arranging(2)
        >>> for square in "A1", "A2", "B2", "B1":
        ...     m.place(square)
        >>> m.suggest(1)[0].label
        'Even'
        """
        self.position.expect("ruling", "ask for suggestions")
        return suggestions(self.position.original(), check_number(number, self.n), count)

    @atomic
    def fill_rules(self, seed: Seed = 0) -> None:
        """Give each number that lacks one a named rule that fits. `seed` picks among the tightest.

        >>> import quetwidgets as qw
        >>> m = qw.Arranging(2)
        >>> for square in "A1", "A2", "B2", "B1":
        ...     m.place(square)
        >>> m.fill_rules()
        >>> m.phase
        'giving'
        """
        self.position.expect("ruling", "fill in the rules")
        for number in sorted(self.position.unruled(1) + self.position.unruled(2)):
            rule = choose_rule(self.position.original(), number, check_seed(seed))
            self.apply(WriteRule(number, rule))

    def give(self, square: str, number: int) -> None:
        """Put a number on a square of the other player's empty grid, where it has to stay.

        >>> import quetwidgets as qw
        >>> m = qw.Arranging(2)
        >>> for square in "A1", "A2", "B2", "B1":
        ...     m.place(square)
        >>> m.fill_rules()
        >>> m.give("A1", 3)
        >>> m.give("B2", 1)
        >>> m.puzzles[2].givens
        {'A1': 3}
        """
        self.play(Give(square, number))

    def submit(self, player: int | None = None, rows: Any = None) -> None:
        """Hand in a player's puzzle as it stands, or the `rows` that they wrote on paper.

        `player` is 1 or 2; by default, the one whose turn it is.

        >>> import quetwidgets as qw
        >>> m = qw.Arranging(2)
        >>> for square in "A1", "A2", "B2", "B1":
        ...     m.place(square)
        >>> m.fill_rules()
        >>> m.give("A1", 3)
        >>> m.give("A1", 1)
        >>> m.submit(1, [[1, 2], [4, 3]])
        >>> m.submit(2)
        >>> print(m.outcome)
        Player 1 wins, 4 squares to 1.
        """
        self.position.expect("solving", "submit a grid")
        player = self.turn if player is None else whole(player, "The player", 1, 2)
        cells = (
            self._puzzles[player].position.cells if rows is None else read_written(rows, self.shape)
        )
        self.play(Submit(player, cells))

    def _step_for(self, move: Any) -> Step:
        match move:
            case Place(square, number) | Give(square, number):
                return type(move)(check_square(square, self.n), check_number(number, self.n))
            case WriteRule(number, rule):
                return WriteRule(check_number(number, self.n), as_rule(rule, "arranging"))
            case Submit(player, cells):
                plain = (k if k is None or type(k) in {int, str} else quote(k) for k in cells)
                return Submit(player, tuple(plain))
        raise IllegalMove(
            f"{quote(move)} is not a move. Play a Place, WriteRule, Give or Submit, "
            "from quetwidgets.arranging."
        )

    def _seen_by_opponent(self) -> "Arranging":
        game = Arranging.restored(self.position.seen_by(OPPONENT))
        game.luck = self.luck
        return game

    def without_secrets(self, keep: Callable[[str, str], object] | None) -> "Arranging":
        """While the grid is hidden, the copy starts from the rules, and so never had it."""
        if self.phase not in {"giving", "solving"}:
            return self.copy()
        steps: list[Step] = [step for step in self.history if isinstance(step, Give)]
        # One person's work need not be kept from a computer.
        shown = {p: own.copy() for p, own in self.parts.items() if self.opponent and p != OPPONENT}
        for step in self.history if keep else ():
            if type(step) is Submit and keep and self.position.at_work and step.player not in shown:
                opening = Unseal.of(step)
                keep(opening.text, opening.seal.digest)
                steps.append(opening.seal)
            elif isinstance(step, Submit | Seal):
                steps.append(step)
        start = MatchPosition(self.n, blank(self.n), self.position.rules, hidden=True)
        game = Arranging.restored(start, steps, puzzles=shown)
        game._opponent, game._record = self._opponent, self._record
        return game

    def without_past(self) -> "Arranging":
        game = super().without_past()
        if self.phase != "over":
            game._puzzles = {}
            for player, own in self.parts.items() if self.phase == "solving" else ():
                game._adopt(player, own.without_past())
        return game

    @property
    def seals(self) -> set[str]:
        return {seal.digest for seal in self.position.sealed if seal and not self.position.at_work}

    def unseal(self, fetch: Callable[[str], str | None]) -> None:
        for text in filter(None, map(fetch, self.seals)):
            if not self.position.submitted[(step := Unseal.read(text)).player - 1]:
                self.apply(step)

    def _rewrite(self, kept: int, steps: Iterable[Step]) -> None:
        super()._rewrite(kept, steps)
        self._update_puzzles()

    def _update_puzzles(self) -> None:
        """Bring the players' puzzles into line. Their work outlasts an undo and a redo."""
        position = self.position
        for player in (1, 2) if position.phase in {"solving", "over"} else ():
            givens, puzzle = position.puzzle(player).givens, self._puzzles.get(player)
            if puzzle is None or puzzle.position.givens != givens:
                puzzle = self._adopt(
                    player, Puzzle(self.n, position.rules, rows_of(givens, self.n))
                )
            puzzle.submitted = False
            for number, rule in enumerate(position.rules, 1):
                if rule and rule.memory is not getattr(puzzle.position.rules[number - 1], "memory"):  # noqa: B009
                    puzzle.apply(SetRule(number, rule))
            submitted = position.submitted[player - 1]
            if submitted is not None:
                kinds = {fault.kind for fault in position.verdict(player).faults}
                if not kinds & {"range", "given"}:
                    puzzle.fill(rows_of(submitted, self.n))
            puzzle.submitted = player not in position.at_work

    def _adopt(self, player: int, puzzle: Puzzle) -> Puzzle:
        puzzle.in_match = True
        puzzle.join(self)
        self._puzzles = {**self._puzzles, player: puzzle}
        return puzzle

    def become(self, other: "Arranging") -> None:
        """Cells and boards hold on to the players' puzzles, so those stay the same objects."""
        with self.changing():
            ours = self._puzzles
            super().become(other)
            self._puzzles = ours
            for player, theirs in other._puzzles.items():
                puzzle = ours.get(player)
                if puzzle is None or puzzle.position.givens != theirs.position.givens:
                    self._adopt(player, theirs.copy())
                elif puzzle.state() != theirs.state():
                    puzzle.become(theirs)

    def __getstate__(self) -> dict[str, Any]:
        with self._hold.lock:
            puzzles = {player: puzzle.copy() for player, puzzle in self._puzzles.items()}
            return self.state() | {"_puzzles": puzzles}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        puzzles, self._puzzles = self._puzzles, {}
        for player, puzzle in puzzles.items():
            self._adopt(player, puzzle)

    def __repr__(self) -> str:
        state = self.outcome or f"{self.phase.capitalize()}: player {self.turn}'s turn."
        if self.phase == "over" and not self.outcome:
            state = "Undecided: a rule could not be computed. Assign it again."
        elif self.phase == "solving" and not self.to_move:
            state = f"Both have submitted, and player {self.turn}'s grid is still sealed."
        parts = [f"Arranging, {self.n}×{self.n}. {state} {self.note}".strip(), repr(self.position)]
        return "\n\n".join(parts)
