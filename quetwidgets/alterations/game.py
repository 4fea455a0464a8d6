"""Alterations: the game on the torus."""

import contextlib
from collections.abc import Mapping, Sized
from dataclasses import replace
from typing import Any

from quetwidgets.alterations.advice import (
    Blunder,
    Hint,
    Ratings,
    finding_blunder,
    hinting,
    rating_moves,
)
from quetwidgets.alterations.book import LineRules, line_keys
from quetwidgets.alterations.deal import deal, fair_seed
from quetwidgets.alterations.position import (
    LINES,
    Deal,
    Move,
    Options,
    Pawn,
    Phase,
    Position,
    SetLimit,
    SetRule,
    check_limit,
    read_start,
)
from quetwidgets.alterations.presets import choose_rule, preset_rules
from quetwidgets.alterations.solve import Solution, solving
from quetwidgets.arithmetic.integers import whole
from quetwidgets.core.chance import Seed, check_seed
from quetwidgets.core.game import atomic
from quetwidgets.core.grid import Rows, check_size, check_square, rows_of
from quetwidgets.core.record import PracticeRecord
from quetwidgets.core.versus import Player, Versus
from quetwidgets.core.work import run
from quetwidgets.errors import IllegalMove, InputError, RuleError, warn
from quetwidgets.rules.book import read_rules, warn_of_new
from quetwidgets.words import quote, show

CLASSROOM_LIMIT = 10_000
NO_DEAL = (
    "No deal gives the first player a move: these rules keep giving multiples of {n}, or no value. "
    "Change one of them."
)


class _Row(list[int | None]):
    """A list that prints even when it holds an integer too long for `repr`."""

    def __repr__(self) -> str:
        texts = ("None" if m is None else show(m, 60).replace("−", "-") for m in self)
        return f"[{', '.join(texts)}]"


class Alterations(Versus[Position]):
    """The game of Integer-Alterations, for two players on a grid whose edges wrap.

    Alter your integer by the rule of your row or column, write the result, and go that many squares
    in a straight line to an empty one. Whoever can't move loses.

        rows, columns  their rules: lists, or dicts by letter and by number. Some may come later.
        start          each player's square and integer, as in `[("A1", 3), ("B2", 2)]`; else dealt
        first          who moves first, 1 or 2; else it is drawn, or with a `start` it is player 1
        limit          a result past it is folded onto a smaller one that reaches the same squares
        n              the size, from 2 to 26; else as many as there are rules, or 6
        seed           an integer or text. The same one gives the same deal.
        opponent       plays player 2, such as `Computer("easy")`

    It has `rows`, `columns`, a `limit`, a `seed`, a `grid`, `pawns`, a `turn`, a `phase` and an
    `outcome`. `play` takes one of its `moves()`, or just the square to go to.

    Solving and hints leave the game as it is. `seconds=None` allows them any time, and an interrupt
    gives the best answer so far. One slow call of a rule can overrun the seconds. No proof rests on
    a value that could not be computed. Looking ahead, your rules get a fifth of the guard's time.

    >>> import quetwidgets as qw
    >>> g = qw.Alterations(["m + 1"] * 3, ["2m"] * 3, start=[("A1", 1), ("A3", 2)])
    >>> g.play("B1")
    >>> g.grid[0], g.pawns[1]
    ([2, None, None], B1 carrying 2)
    """

    DOCUMENTED = """
        sample preset rows columns limit seed pawns phase options moves fill_rules deal solve
        rate_moves winning_moves hint losing_move
    """
    seed: Seed = 0
    """The seed of the deal: yours, or the one that was drawn."""
    _first: int | None = None
    UNSAVED = Versus.UNSAVED | {"_first"}

    def __init__(
        self,
        rows: Any = None,
        columns: Any = None,
        start: Any = None,
        first: int | None = None,
        limit: int | None = None,
        *,
        n: int | None = None,
        seed: Seed | None = None,
        opponent: Player | None = None,
    ) -> None:
        n = _size(n, rows, columns)
        self._reseed(seed)
        self._first = None if first is None else whole(first, "The first mover", 1, 2)
        position = Position(
            n,
            read_rules(rows, line_keys("row", n), "row", "alterations"),
            read_rules(columns, line_keys("column", n), "column", "alterations"),
            cells=(None,) * (n * n),
            writers=(0,) * (n * n),
            limit=check_limit(limit, n),
        )
        if start is not None:
            position = position.after(Deal(read_start(start, n), self._first or 1))
        elif position.has_rules:
            position = position.after(self._draw(position))
        super().__init__(position)
        self._note_deal(start is None and position.pawns)
        warn_of_new(self.rows, rows)
        warn_of_new(self.columns, columns)
        self.opponent = opponent

    @classmethod
    def sample(cls, **options: Any) -> "Alterations":
        """Make the 6×6 game of Leroy Quet's post, with no limit. It takes `Alterations`' keywords.

        >>> import quetwidgets as qw
        >>> qw.Alterations.sample(seed=1).rows["B"].label
        '2m'
        """
        return cls.preset("quet", **{"limit": None, **options})

    @classmethod
    def preset(cls, name: str, **options: Any) -> "Alterations":
        """Make a ready game, with a limit of 10,000. It takes the keywords of `Alterations`.

        A dict of `rows` or `columns` replaces only the rules that it names. Easiest first:

            tiny        3×3  add or double
            tiny-tuned  3×3  the same, but row B adds 1, which favors the first mover less
            adding      4×4  add a small number
            arithmetic  5×5  add, subtract, multiply and halve
            digits      5×5  add, square and reverse the digits
            choices     5×5  most rules offer more than one value
            primes      5×5  primes and prime factors
            divisors    6×6  d, σ, φ and the radical
            neighbors   6×6  several rules read the board
            quet        6×6  the twelve rules of `sample`

        >>> import quetwidgets as qw
        >>> qw.Alterations.preset("tiny", rows={"B": "m + 5"}).rows
        A: m + 1
        B: m + 5
        C: m + 3
        """
        rules = preset_rules(name)._asdict()
        for key, line in zip(rules, LINES, strict=True):
            # A dict replaces only the rules that it names.
            if isinstance(options.get(key), Mapping):
                own = dict(zip(line_keys(line, len(rules[key])), rules[key], strict=True))
                options[key] = {**own, **options[key]}
        return cls(**{**rules, "limit": CLASSROOM_LIMIT, **options})

    @property
    def rows(self) -> LineRules:
        """The rule of each row. Assign one, as in `g.rows["B"] = "2m + 1"`, or all at once."""
        return LineRules("row", self, self._assign)

    @rows.setter
    def rows(self, rules: Any) -> None:
        self.rows.update(rules)

    @property
    def columns(self) -> LineRules:
        """The rule of each column. Assign one, as in `g.columns[2] = "3m"`, or all at once."""
        return LineRules("column", self, self._assign)

    @columns.setter
    def columns(self, rules: Any) -> None:
        self.columns.update(rules)

    @property
    def limit(self) -> int | None:
        """The bound on results, at least n, or None. Set in mid-game, it folds those in play."""
        return self.position.limit

    @limit.setter
    def limit(self, limit: int | None) -> None:
        self.apply(SetLimit(check_limit(limit, self.n)))

    @property
    def grid(self) -> Rows:
        """The integers that are written, as a list of rows, with None for an empty square."""
        return [_Row(row) for row in rows_of(self.position.cells, self.n)]

    @property
    def pawns(self) -> dict[int, Pawn]:
        """Each player's `.square` and `.integer`; empty before the deal."""
        return dict(enumerate(self.position.pawns, 1))

    @property
    def phase(self) -> Phase:
        """One of "ruling", "playing", "over", or "undecided" for want of a value."""
        return self.position.phase

    @property
    def to_move(self) -> int | None:
        return self.turn if self.phase == "playing" else None

    def options(self) -> Options:
        """Tell what the mover's two rules make of their integer. `.row` and `.column` each have:

            values   the integers to choose from, after the limit
            raw      what each was before the limit
            reason   why there are no values; else None
            unknown  whether that is because they could not be computed, which never decides a game
            failed   whether it is because the rule raised an error, or returned no integer

        >>> import quetwidgets as qw
        >>> qw.Alterations.preset("tiny", start=[("A1", 4), ("B2", 1)]).options()
        Row A: 5
        Column 1: 8
        """
        return self.position.options()

    def moves(self) -> list[Move]:
        """List the mover's legal moves. Each has a `rule`, a `value`, and the square it goes `to`.

        >>> import quetwidgets as qw
        >>> qw.Alterations.preset("tiny", start=[("A1", 4), ("B2", 1)]).moves()[0]
        row rule: write 5, go to B1
        """
        return self.position.moves()

    def solve(self, seconds: float | None = 5, nodes: int | None = None) -> Solution:
        """Find who wins from here with best play, within `seconds` and `nodes` (positions).

        The result prints as a sentence, and has:

            winner  1 or 2; None unless it is `proved`
            move    a winning move if the mover wins, else the best try; None if there is no move
            nodes   how many positions were looked at

        The extra "fast" makes proofs many times quicker up to 7×7, with the same answers, unless a
        rule reads the board or `nodes` is given. Its first use takes a few seconds more.

        >>> import quetwidgets as qw
        >>> qw.Alterations.preset("adding", seed=3).solve()
        Player 1 wins with best play: write 7 by the row rule and go to B1.
        """
        return run(solving(self.position, seconds, nodes), "Solving")

    def rate_moves(self, seconds: float | None = 5) -> Ratings:
        """Rate each move within `seconds`: True if proved to win, False if to lose, else None.

        >>> import quetwidgets as qw
        >>> ratings = qw.Alterations.preset("adding", seed=3).rate_moves()
        >>> {move.to: wins for move, wins in ratings.items()}
        {'D1': False, 'B1': True, 'C4': False}
        """
        return run(rating_moves(self.position, seconds, warn), "Rating the moves")

    def winning_moves(self, seconds: float | None = 5) -> list[Move]:
        """List the moves that are proved to win within `seconds`. An empty list proves nothing.

        >>> import quetwidgets as qw
        >>> qw.Alterations.preset("adding", seed=3).winning_moves()[0]
        row rule: write 7, go to B1
        """
        return [move for move, wins in self.rate_moves(seconds).items() if wins]

    def hint(self, seconds: float | None = 2) -> Hint:
        """Suggest a move within `seconds`: first a `nudge`, then the `move` and its `reason`.

        >>> import quetwidgets as qw
        >>> hint = qw.Alterations.preset("adding", seed=3).hint()
        >>> hint.nudge, hint.move.to
        ('You can force a win. See what row C makes of 4.', 'B1')
        """
        return run(hinting(self.position, seconds), "Thinking")

    def losing_move(self, seconds: float | None = 5) -> Blunder:
        """Find the move with which the loser of a finished game gave up their last win.

        The result prints as a sentence, and has:

            move, index  that move, and its place in `history`; None if none was found
            better       a move that would have won
            proved       whether that is certain. With no move, the loser never had a win.

        If no win is found within `seconds`, `move` is the last that is proved to lose while
        `better` is not.

        >>> import quetwidgets as qw
        >>> g = qw.Alterations.preset("adding", seed=3)
        >>> while g.moves():
        ...     g.play(g.moves()[0])
        >>> g.losing_move().better
        row rule: write 19, go to B3
        """
        now = self.copy()
        return run(finding_blunder(now.positions, now.history, seconds), "Looking back")

    def _assign(self, steps: list[SetRule]) -> None:
        self.set_rules(*steps)
        self.reply()

    def rule_steps(self) -> list[SetRule]:
        lines = ((line, enumerate(self.position.rules(line))) for line in LINES)
        return [SetRule(line, i, rule) for line, rules in lines for i, rule in rules if rule]

    @atomic
    def set_rules(self, *steps: SetRule) -> None:
        """Set rules, and deal if they were the last. No opponent moves."""
        self.apply(*steps)
        position = self.position
        if not position.pawns and position.has_rules:
            with contextlib.suppress(RuleError):  # No deal works yet, and the board says so.
                self.apply(self._draw(position))
                self._note_deal()

    def fill_rules(self, seed: Seed | None = None, *, reply: bool = True) -> None:
        """Give each row and column that lacks one a named rule that can be done in the head.

        `seed` picks them; by default it is the game's. With `reply=False`, an opponent waits.

        >>> import quetwidgets as qw
        >>> g = qw.Alterations(n=4, seed=1)
        >>> g.fill_rules()
        >>> g.rows["A"].label, g.phase
        ('m + 1', 'playing')
        """
        self._fill_rules(self.seed if seed is None else check_seed(seed))
        if reply:
            self.reply()

    @atomic
    def _fill_rules(self, seed: Seed) -> None:
        lot, labels = self.lot, self._labels()
        for line in LINES:
            for index in range(self.n):
                if self.position.rules(line)[index] is None:
                    rule = choose_rule(self.position, line, index, seed)
                    self.set_rules(SetRule(line, index, rule))
        self.lot = lot
        self.note_lot(self.luck, "fill", labels, self.limit)

    def deal(self, seed: Seed | None = None, *, reply: bool = True) -> None:
        """Start a new game under the present rules. The old moves and their record are dropped.

        The same `seed` gives the same deal. With `reply=False`, an opponent waits.

        >>> import quetwidgets as qw
        >>> g = qw.Alterations.preset("adding")
        >>> g.deal(seed=3)
        >>> g.pawns
        {1: C1 carrying 4, 2: C2 carrying 1}
        """
        self._deal(seed)
        if reply:
            self.reply()

    @atomic
    def _deal(self, seed: Seed | None) -> None:
        self._reseed(seed)
        if not self.position.has_rules:
            raise IllegalMove("The deal comes when every row and column has a rule.")
        first = self.positions[0]
        clean = replace(self.position, cells=first.cells, writers=first.writers)
        self._restart(clean.after(self._draw(clean)))
        self.lot, self._record = None, PracticeRecord()
        self._note_deal()

    def _labels(self) -> list[str]:
        return [rule.label if rule else "" for rule in self.position.rows + self.position.columns]

    def _note_deal(self, is_dealt: object = True) -> None:
        self.note_lot(is_dealt and self.luck, "deal", self._labels(), self.limit, self._first)

    def _reseed(self, seed: Seed | None) -> None:
        self.seed = check_seed(seed)
        self.luck = str(self.seed) if seed is None else ""

    def _draw(self, position: Position) -> Deal:
        if self.luck:  # Nobody chose the seed, so we may.
            self.seed = fair_seed(position, self.seed, self._first)
        dealt = deal(position, self.seed, self._first)
        if dealt is None:
            raise RuleError(NO_DEAL.format(n=position.n))
        return dealt

    def _step_for(self, move: Any) -> Move:
        """A Move, or just its destination where that leaves no doubt."""
        if isinstance(move, Move):
            to = check_square(move.to, self.n)
            return Move(move.rule, whole(move.value, "A move's value"), to)
        if not isinstance(move, str):
            raise IllegalMove(
                f"{quote(move)} is not a move. Play one of the game's moves(), or name a square."
            )
        to = check_square(move, self.n)
        self.options()
        found = [candidate for candidate in self.moves() if candidate.to == to]
        self.position.check_not_over()
        if not found:
            problem = self.position.obstacle(to) or f"Neither rule reaches {to}."
            raise IllegalMove(f"{problem} {self.position.advice()}")
        if len({candidate.value for candidate in found}) > 1:
            raise IllegalMove(
                f"More than one value reaches {to}. Play the one of the game's moves() you mean."
            )
        return found[0]

    def __repr__(self) -> str:
        states = {
            "ruling": "The rules are still being written.",
            "playing": f"Player {self.turn} to move.",
            "undecided": f"Undecided: player {self.turn}'s only hope could not be computed.",
        }
        limit = "" if self.limit is None else f", limit {show(self.limit)}"
        state = self.outcome or states[self.phase]
        return f"Alterations, {self.n}×{self.n}{limit}. {state}\n\n{self.position!r}"


def _size(n: object, *rule_lists: object) -> int:
    if n is not None:
        return check_size(n)
    for rules in rule_lists:
        if rules is not None and not isinstance(rules, Sized):
            raise InputError(
                f"Give the rules as a list or a dict, not {quote(rules)}. "
                "For a game whose rules are still to come, write Alterations(n=6)."
            )
    sizes = [len(rules) for rules in rule_lists if isinstance(rules, Sized)]
    return check_size(max(sizes)) if sizes else 6
