"""Who wins a small game of Integer-Alterations, from every start."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.position import Pawn, Position
from quetwidgets.alterations.solve import solving
from quetwidgets.core.grid import squares
from quetwidgets.core.work import Work, check_nodes, run
from quetwidgets.errors import InputError, RuleError
from quetwidgets.rules.executors import mapping
from quetwidgets.words import counted, quote

LARGEST = 6


class Start(NamedTuple):
    """One start of a game, and who wins from it. `winners` explains the fields."""

    square1: str
    integer1: int
    square2: str
    integer2: int
    winner: int | None
    openings: int


@dataclass(frozen=True, repr=False)
class Winners:
    """A list of rows, one for each start. `caveat` says so if they rest on a rule that fails."""

    n: int
    rows: tuple[Start, ...]
    caveat: str = ""

    def __iter__(self) -> Iterator[Start]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        planned = self.n**4 * (self.n**2 - 1)
        winners = [row.winner for row in self.rows]
        stuck = sum(row.winner == 2 and not row.openings for row in self.rows)
        lines = []
        if len(self) < planned:
            lines.append(f"Stopped after {len(self):,} of {planned:,} starts.")
        if winners:
            first, second = (
                f"{winners.count(player):,} ({winners.count(player) / len(self):.0%})"
                for player in (1, 2)
            )
            lines.append(
                f"Of {len(self):,} starts, the first mover wins {first} and the second {second}."
            )
        if stuck:
            lines.append(f"In {stuck:,} of the latter, the first mover is stuck at once.")
        if None in winners:
            lines.append(
                f"Not proved: {counted(winners.count(None), 'start')}. Allow more nodes, "
                "or set a limit if values can't be computed."
            )
        return "\n".join([*lines, self.caveat]).strip()


def winners(
    game: Alterations, nodes: int | None = 100_000, executor: Any = None, progress: bool = True
) -> Winners:
    """Find who wins a small `Alterations` game from every start, under its rules and limit.

    A start gives each player a square, and an integer from 1 to n. A 3×3 game has 648 starts, a 4×4
    has 3,840, and a 6×6, the largest that it takes, has 45,360. Each gets at most `nodes`
    positions. `executor` and `progress` are as in `tournament`.

    `plots.winners` draws the result, and `pandas.DataFrame` takes it. Its `rows` have:

        square1, integer1  the start of player 1, who moves first
        square2, integer2  the start of player 2
        winner             1 or 2 with best play; None if that is not proved
        openings           how many moves player 1 has. A deal never gives a start with none.

    >>> import quetwidgets as qw
    >>> qw.winners(qw.Alterations.preset("tiny"))
    Of 648 starts, the first mover wins 528 (81%) and the second 120 (19%).
    In 72 of the latter, the first mover is stuck at once.
    """
    if not isinstance(game, Alterations):
        raise InputError(
            f"winners takes a game such as qw.Alterations.preset('tiny'), not {quote(game)}."
        )
    position, n = game.position, game.n
    if not position.has_rules:
        raise RuleError("Every row and column needs a rule first. Assign them, or fill_rules().")
    if n > LARGEST:
        raise InputError(
            f"A {n}×{n} game has {n**4 * (n * n - 1):,} starts, and winners goes up to "
            f"{LARGEST}×{LARGEST}. For a sample of them, use qw.survey."
        )
    empty = replace(position, cells=(None,) * n**2, writers=(0,) * n**2, pawns=(), turn=1)
    solve = partial(_solving_from, empty, check_nodes(nodes))
    batches = run(mapping(solve, _pawns(n), executor), "Solving every start", progress)
    caveat = next((batch.caveat for batch in batches if batch.caveat), "")
    return Winners(n, tuple(row for batch in batches for row in batch), caveat)


def _pawns(n: int) -> list[Pawn]:
    return [Pawn(*pair) for pair in product(squares(n), range(1, n + 1))]


def _solving_from(empty: Position, nodes: int | None, first: Pawn) -> Work[Winners]:
    """Solve all the starts that share player 1's pawn: enough to be worth a trip to a worker."""
    rows, caveat = [], ""
    for second in _pawns(empty.n):
        if second.square != first.square:
            start = replace(empty, pawns=(first, second))
            solution = yield from solving(start, None, nodes)
            failed = (option.reason for option in start.options() if option.failed)
            caveat = caveat or solution.caveat or next(failed, "") or ""
            where = str(first.square), first.integer, str(second.square), second.integer
            rows.append(Start(*where, solution.winner, len(start.moves())))
    return Winners(empty.n, tuple(rows), caveat)
