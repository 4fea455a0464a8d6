"""A position on the torus: who stands where, what each rule offers, and what a move does."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from quetwidgets.arithmetic.integers import whole
from quetwidgets.core.game import Step
from quetwidgets.core.grid import (
    DIRECTIONS,
    Cells,
    Direction,
    Square,
    check_square,
    grid_text,
    in_reading_order,
    index_of,
    replaced,
    row_letters,
    squares,
    travel,
)
from quetwidgets.core.versus import Outcome, other
from quetwidgets.errors import IllegalMove, InputError
from quetwidgets.rules.at import Site
from quetwidgets.rules.report import trouble
from quetwidgets.rules.results import Answer
from quetwidgets.rules.rule import Rule
from quetwidgets.words import capital, listing, quote, shorten, show

Line = Literal["row", "column"]
Phase = Literal["ruling", "playing", "undecided", "over"]
LINES: tuple[Line, Line] = ("row", "column")


class Pawn(NamedTuple):
    """Where a player stands, and the integer that they carry."""

    square: Square
    integer: int

    def __repr__(self) -> str:
        return f"{self.square} carrying {show(self.integer)}"


@dataclass(frozen=True, repr=False)
class Move(Step):
    """A move for `Alterations.play`: by the "row" or "column" `rule`, write `value`, and go `to`.

    >>> import quetwidgets as qw
    >>> from quetwidgets.alterations import Move
    >>> g = qw.Alterations.preset("tiny", start=[("A1", 4), ("B2", 1)])
    >>> g.play(Move("row", 5, "A3"))
    >>> g.pawns[1]
    A3 carrying 5
    """

    rule: Line
    value: int
    to: str

    def __repr__(self) -> str:
        return f"{self.rule} rule: write {show(self.value)}, go to {self.to}"


@dataclass(frozen=True)
class SetRule(Step):
    """Gives a row or a column a rule. `index` counts from 0."""

    line: Line
    index: int
    rule: Rule

    @property
    def edits(self) -> object:
        return self.line, self.index

    def __str__(self) -> str:
        return f"{line_name(self.line, self.index)}: {self.rule.label}"


@dataclass(frozen=True)
class SetLimit(Step):
    limit: int | None

    @property
    def edits(self) -> object:
        return "limit"

    def __str__(self) -> str:
        return "no limit" if self.limit is None else f"a limit of {show(self.limit)}"


@dataclass(frozen=True)
class Deal(Step):
    pawns: tuple[Pawn, ...]
    first: int

    @property
    def edits(self) -> object:
        return "deal"

    def __str__(self) -> str:
        return "the deal"


@dataclass(frozen=True, repr=False)
class Option:
    """What one `rule`, with a `name` such as "row B", offers. See `Alterations.options`."""

    rule: Line
    name: str
    values: tuple[int, ...] = ()
    raw: tuple[int, ...] = ()
    reason: str | None = None
    unknown: bool = False
    failed: bool = False

    def __repr__(self) -> str:
        return self.reason or f"{capital(self.name)}: {listing(self.values, 'or')}"


class Options(NamedTuple):
    row: Option
    column: Option

    def __repr__(self) -> str:
        return f"{self.row!r}\n{self.column!r}"


def line_name(line: Line, index: int) -> str:
    return f"row {row_letters(26)[index]}" if line == "row" else f"column {index + 1}"


def check_limit(limit: object, n: int) -> int | None:
    return None if limit is None else whole(limit, f"On a {n}×{n} grid the limit", n)


def limited(value: int, limit: int | None, n: int) -> int:
    """The house rule: fold a value that passes the limit onto one that reaches the same squares.

    >>> limited(-10_003, 10_000, 6)
    -7
    """
    if limit is None or abs(value) <= limit:
        return value
    folded = (abs(value) - 1) % (limit - limit % n) + 1
    return folded if value > 0 else -folded


@dataclass(frozen=True, repr=False)
class Position:
    """The rules, the written squares, the pawns, and whose turn it is.

    `pawns` holds player 1's and player 2's, or nothing before the deal.

    `writers` tells who wrote each square, and is 0 for an unwritten one.
    """

    n: int
    rows: tuple[Rule | None, ...]
    columns: tuple[Rule | None, ...]
    cells: Cells
    writers: tuple[int, ...]
    limit: int | None = None
    pawns: tuple[Pawn, ...] = ()
    turn: int = 1

    @property
    def has_rules(self) -> bool:
        """Whether every row and column has one."""
        return all(self.rows) and all(self.columns)

    @property
    def started(self) -> bool:
        return bool(self.pawns) and self.has_rules

    @property
    def mover(self) -> Pawn:
        return self.pawns[self.turn - 1]

    def rules(self, line: Line) -> tuple[Rule | None, ...]:
        return self.rows if line == "row" else self.columns

    def site(self, square: int) -> Site:
        row, column = divmod(square, self.n)
        return Site(self.n, square, self.cells, (self.rows[row], self.columns[column]))

    def _index(self, square: Square) -> int:
        return (square.row - 1) * self.n + square.column - 1

    @property
    def mover_site(self) -> Site:
        return self.site(self._index(self.mover.square))

    def options(self, brief: bool = False) -> Options:
        """What the mover's two rules offer. With `brief`, a slow rule is given up on early."""
        if not self.started:
            raise IllegalMove("Play begins when every row and column has a rule.")
        if known := self._known_options:
            return known[0]
        site, m = self.mover_site, self.mover.integer
        rules = zip(LINES, site.rules, strict=True)
        options = Options(*(self._option(line, rule.alter(m, site, brief)) for line, rule in rules))
        # A value that is out of reach now may be had under higher limits.
        if not (options.row.unknown or options.column.unknown):
            known.append(options)
        return options

    def line_name(self, line: Line) -> str:
        """The name of the mover's row or column, as in "row B"."""
        square = self.mover.square
        return line_name(line, (square.row if line == "row" else square.column) - 1)

    @cached_property
    def _known_options(self) -> list[Options]:
        return []

    def _option(self, line: Line, answer: Answer) -> Option:
        name = self.line_name(line)
        if not answer.value:
            answer = answer._replace(problem=answer.problem or "offered no value")
            reason = trouble(name, self.mover.integer, answer)
            unknown, failed = answer.kind == "unknown", answer.kind == "error"
            return Option(line, name, reason=reason, unknown=unknown, failed=failed)
        raw: dict[int, int] = {}
        for value in answer.value:
            raw.setdefault(limited(value, self.limit, self.n), value)
        return Option(line, name, tuple(raw), tuple(raw.values()))

    def destinations(self, value: int) -> dict[Square, Direction]:
        """The open squares that the mover reaches with this value, and a way to each."""
        names, here, distance = squares(self.n), self._index(self.mover.square), abs(value) % self.n
        taken = [pawn.square for pawn in self.pawns]
        found: dict[Square, Direction] = {}
        for direction in DIRECTIONS:
            there = travel(here, direction, distance, self.n)
            if self.cells[there] is None and names[there] not in taken:
                found.setdefault(names[there], direction)
        return found

    def moves(self, brief: bool = False) -> list[Move]:
        return [
            Move(option.rule, value, to)
            for option in (self.options(brief) if self.started else ())
            for value in option.values
            for to in self.destinations(value)
        ]

    @property
    def phase(self) -> Phase:
        if not self.started:
            return "ruling"
        options = self.options()
        if any(self.destinations(value) for option in options for value in option.values):
            return "playing"
        return "undecided" if any(option.unknown for option in options) else "over"

    @property
    def outcome(self) -> Outcome | None:
        if self.phase != "over":
            return None
        winner = other(self.turn)
        said = f"Player {winner} wins: player {self.turn} has no move from {self.mover.square}."
        failures = (option.reason for option in self.options() if option.failed and option.reason)
        return Outcome(winner, " ".join([said, *failures]))

    def check_not_over(self) -> None:
        if outcome := self.outcome:
            raise IllegalMove(f"The game is over. {outcome} Undo, or start a new game.")

    def after(self, step: Step) -> "Position":
        match step:
            case Move():
                return self._move(step)
            case SetRule("row", index, rule) if index in range(self.n):
                return replace(self, rows=replaced(self.rows, index, rule))
            case SetRule("column", index, rule) if index in range(self.n):
                return replace(self, columns=replaced(self.columns, index, rule))
            case SetLimit(limit):
                return self._under(check_limit(limit, self.n))
            case Deal(pawns, first) if not any(self.writers):
                turn = whole(first, "The first mover", 1, 2)
                return replace(self, pawns=read_start(pawns, self.n), turn=turn)
        raise IllegalMove(f"{quote(step)} is not a move here. Play one of the game's moves().")

    def _under(self, limit: int | None) -> "Position":
        """This position under a new limit. Folding what is in play can rescue an undecided game."""
        cells = tuple(m and limited(m, limit, self.n) for m in self.cells)
        pawns = tuple(Pawn(square, limited(m, limit, self.n)) for square, m in self.pawns)
        return replace(self, limit=limit, cells=cells, pawns=pawns)

    def _move(self, move: Move) -> "Position":
        there = index_of(move.to, self.n)
        self._check(move, there)
        here = self._index(self.mover.square)
        return Position(
            self.n,
            self.rows,
            self.columns,
            replaced(self.cells, here, move.value),
            replaced(self.writers, here, self.turn),
            self.limit,
            replaced(self.pawns, self.turn - 1, Pawn(squares(self.n)[there], move.value)),
            other(self.turn),
        )

    def _check(self, move: Move, there: int) -> None:
        options, to = self.options(), squares(self.n)[there]
        if move.rule not in LINES:
            raise IllegalMove(
                f"A move uses the 'row' or the 'column' rule, not {quote(move.rule)}."
            )
        option = options[LINES.index(move.rule)]
        if move.value in option.values and to in self.destinations(move.value):
            return
        self.check_not_over()
        if option.reason:
            problem = option.reason
        elif move.value not in option.values:
            problem = (
                f"For {show(self.mover.integer)}, {option.name} gives "
                f"{listing(option.values, 'or')}, not {quote(move.value)}."
            )
        else:
            problem = self.obstacle(to) or (
                f"{to} is not {show(abs(move.value))} squares from {self.mover.square}."
            )
        raise IllegalMove(f"{problem} {self.advice()}")

    def obstacle(self, square: str) -> str:
        """Why nobody may land on this square; empty if it is open."""
        if self.cells[index_of(square, self.n)] is not None:
            return f"{square} is already written on."
        if square == self.mover.square:
            return f"You stand on {square}, and a move has to leave it."
        standing = (p for p, pawn in enumerate(self.pawns, 1) if pawn.square == square)
        return next((f"Player {player} stands on {square}." for player in standing), "")

    def remedy(self) -> str:
        """What can be done about a value that could not be computed."""
        rules = [rule for rule in self.rows + self.columns if rule]
        if self.phase == "undecided":
            crossing = zip(self.mover_site.rules, self.options(), strict=True)
            rules = [rule for rule, option in crossing if option.unknown]
        ways = ["Undo", "set a limit" if self.limit is None else "lower the limit"]
        # A rule of ours would only decline the same number again.
        if any(not rule.recipe for rule in rules):
            ways.append("mend your rule and assign it again")
        return f"{', '.join(ways)}, or deal again."

    def advice(self) -> str:
        reachable = in_reading_order({move.to for move in self.moves()})
        if not reachable:
            return self.remedy()
        return f"Player {self.turn} can go to {listing(reachable, 'or')}."

    def __repr__(self) -> str:
        texts = ["." if m is None else shorten(m, 9) for m in self.cells]
        for player, pawn in enumerate(self.pawns, 1):
            texts[self._index(pawn.square)] = f"[P{player}]"
        pawns = [f"Player {p} is on {pawn!r}." for p, pawn in enumerate(self.pawns, 1)]
        rules = [
            f"{line_name(line, index)}: {rule.label if rule else '(no rule yet)'}"
            for line in LINES
            for index, rule in enumerate(self.rules(line))
        ]
        parts = [grid_text(texts, self.n), " ".join(pawns), "\n".join(rules)]
        return "\n\n".join(filter(None, parts))


def read_start(start: object, n: int) -> tuple[Pawn, ...]:
    """Two (square, integer) pairs, checked."""
    start = list(start.items()) if isinstance(start, dict) else start
    try:
        (square1, integer1), (square2, integer2) = start  # type: ignore[misc]
    except (TypeError, ValueError):
        raise InputError(
            "start gives each player a square and an integer, as in [('A1', 3), ('B2', 2)], "
            f"not {quote(start)}."
        ) from None
    pawns = tuple(
        Pawn(check_square(square, n), whole(integer, "A starting integer"))
        for square, integer in [(square1, integer1), (square2, integer2)]  # type: ignore[has-type]
    )
    if pawns[0].square == pawns[1].square:
        raise InputError(f"Both players would start on {pawns[0].square}. Choose two squares.")
    if not all(pawn.integer for pawn in pawns):
        raise InputError("A starting integer can't be 0. Choose any other.")
    return pawns
