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
    """Alter your integer by the rule of your row or column, write it, and go that far.

    >>> from quetwidgets import alter
    >>> g = Alterations([alter.plus(1)] * 3, [alter.times(3)] * 3, start=[("A1", 1), ("A3", 2)])
    >>> g.moves()
    [row rule: write 2, go to B1, row rule: write 2, go to C1, row rule: write 2, go to A2]
    """

    DOCUMENTED = """
        sample preset rows columns limit seed pawns phase options moves fill_rules deal solve
        rate_moves winning_moves hint losing_move
    """
    seed: Seed = 0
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
        """The 6×6 game of Leroy Quet's post, with no limit. Takes the constructor's keywords."""
        return cls.preset("quet", **{"limit": None, **options})

    @classmethod
    def preset(cls, name: str, **options: Any) -> "Alterations":
        """A ready game, with a limit of 10,000. Takes the constructor's keywords."""
        rules = preset_rules(name)._asdict()
        for key, line in zip(rules, LINES, strict=True):
            # A dict replaces only the rules that it names.
            if isinstance(options.get(key), Mapping):
                own = dict(zip(line_keys(line, len(rules[key])), rules[key], strict=True))
                options[key] = {**own, **options[key]}
        return cls(**{**rules, "limit": CLASSROOM_LIMIT, **options})

    @property
    def rows(self) -> LineRules:
        return LineRules("row", self, self._assign)

    @rows.setter
    def rows(self, rules: Any) -> None:
        self.rows.update(rules)

    @property
    def columns(self) -> LineRules:
        return LineRules("column", self, self._assign)

    @columns.setter
    def columns(self, rules: Any) -> None:
        self.columns.update(rules)

    @property
    def limit(self) -> int | None:
        """The house rule's bound on results. Set in mid-game, it folds the integers in play."""
        return self.position.limit

    @limit.setter
    def limit(self, limit: int | None) -> None:
        self.apply(SetLimit(check_limit(limit, self.n)))

    @property
    def grid(self) -> Rows:
        return [_Row(row) for row in rows_of(self.position.cells, self.n)]

    @property
    def pawns(self) -> dict[int, Pawn]:
        """Each player's `.square` and `.integer`; empty before the deal."""
        return dict(enumerate(self.position.pawns, 1))

    @property
    def phase(self) -> Phase:
        return self.position.phase

    @property
    def to_move(self) -> int | None:
        return self.turn if self.phase == "playing" else None

    def options(self) -> Options:
        """For the row rule and the column rule: its values, or why it has none."""
        return self.position.options()

    def moves(self) -> list[Move]:
        return self.position.moves()

    def solve(self, seconds: float | None = 5, nodes: int | None = None) -> Solution:
        """Who wins from here with best play: `.winner`, `.proved` and `.move`."""
        return run(solving(self.position, seconds, nodes), "Solving")

    def rate_moves(self, seconds: float | None = 5) -> Ratings:
        """For each move: True if it is proved to win, False if to lose, else None."""
        return run(rating_moves(self.position, seconds, warn), "Rating the moves")

    def winning_moves(self, seconds: float | None = 5) -> list[Move]:
        """The moves that are proved to win. `rate_moves` tells which were left unsettled."""
        return [move for move, wins in self.rate_moves(seconds).items() if wins]

    def hint(self, seconds: float | None = 2) -> Hint:
        """A `.nudge`, then a `.move` with its `.reason`."""
        return run(hinting(self.position, seconds), "Thinking")

    def losing_move(self, seconds: float | None = 5) -> Blunder:
        """In a finished game, the move that threw away the loser's last chance."""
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
        """Give each row and column that lacks one a named rule."""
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
        """Start a new game under the present rules. The old moves and their record are dropped."""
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
