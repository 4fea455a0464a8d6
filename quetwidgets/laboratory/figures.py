"""A survey's rows: figures with their intervals, from what each deal showed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt
from typing import Any, NamedTuple

from quetwidgets.alterations.position import LINES, Position, line_name
from quetwidgets.core.grid import squares
from quetwidgets.laboratory import study
from quetwidgets.laboratory.study import Log, Probe, Study
from quetwidgets.players.standings import Z
from quetwidgets.rules.pools import title_of
from quetwidgets.words import capital, counted, show

Estimate = tuple[Any, Any, Any]
"""A value, and the ends of its interval. With nothing to go by, all three are None."""
Pairs = Iterable[tuple[int, int]]

SELDOM = 0.25
"""A rule that is chosen at a smaller share of its turns does less than its part."""
_MEANS = {"length", "choice", "decided"}


def estimate(pairs: Pairs, least: float = 0, most: float = 1, z: float = Z) -> Estimate:
    """A ratio of two sums over the deals, and its interval. Each deal gives one pair.

    The turns of one game are not independent, so the spread is that between deals. As Agresti and
    Coull do for a rate, about two made-up deals at each extreme keep a small sample honest.

    >>> [round(x, 2) for x in estimate([(1, 1)] * 3 + [(0, 1)] * 17)]
    [0.15, 0.04, 0.37]
    """
    deals = Counter((part, whole) for part, whole in pairs if whole)
    if not deals:
        return None, None, None
    parts, wholes = (sum(pair[i] * many for pair, many in deals.items()) for i in (0, 1))
    usual, made_up = wholes / deals.total(), z * z / 2
    padded = [*deals.items(), *(((end * usual, usual), made_up) for end in (least, most))]
    weight = wholes + 2 * made_up * usual
    middle = (parts + made_up * usual * (least + most)) / weight
    spread = z * sqrt(sum(many * (p - middle * w) ** 2 for (p, w), many in padded)) / weight
    ratio = parts / wholes
    return ratio, min(ratio, max(least, middle - spread)), max(ratio, min(most, middle + spread))


def worded(value: float | None, *interval: float | None, form: str = ".0%") -> str:
    """A figure, with its interval if that is given, as in "35% (22% to 50%)"."""
    if value is None:
        return "–"
    first, *ends = (f"{x:z{form}}".replace("-", "−") for x in (value, *interval))
    return f"{first} ({' to '.join(ends)})" if ends else first


class Figure(NamedTuple):
    """One measure of a game. `low` to `high` is its 95% interval. `basis` is "proof" or "play"."""

    name: str
    value: float | None
    low: float | None
    high: float | None
    basis: str

    def _said(self) -> str:
        return worded(*self[1:4], form=".1f" if self.name in _MEANS else ".0%")

    def _shown(self) -> dict[str, str]:
        return {"name": self.name, "value (95% interval)": self._said(), "basis": self.basis}


class RuleRow(NamedTuple):
    """The verdict on one rule. `survey` explains the columns."""

    line: str
    label: str
    turns: int
    offered: float | None
    offered_low: float | None
    offered_high: float | None
    chosen: float | None
    chosen_low: float | None
    chosen_high: float | None
    only: float | None
    only_low: float | None
    only_high: float | None
    loss: float | None
    loss_low: float | None
    loss_high: float | None
    basis: str
    only_basis: str
    loss_basis: str
    note: str

    def _said(self, what: str) -> str:
        return worded(*(getattr(self, what + end) for end in ("", "_low", "_high")))

    def _shown(self) -> dict[str, str]:
        figures = {what: self._said(what) for what in ("offered", "chosen", "only", "loss")}
        return {"line": self.line, "label": self.label, **figures}


def name_of(line: int, n: int) -> str:
    return line_name(LINES[line // n], line % n)


def basis_of(plan: Study) -> str:
    return "play" if plan.player else "proof"


def game_figures(plan: Study, logs: Sequence[Log]) -> list[Figure]:
    """All but the first mover's rate, from sound logs."""
    last = plan.game.n**2 - 2
    unequal = [log for log in logs if log.starts[0][2] != log.starts[1][2]]
    freer = [(log.starts[0][2] > log.starts[1][2]) == (log.record.winner == 1) for log in unequal]
    choices = [(log.choices, log.record.length) for log in logs]
    widest = max([8, *(moves / turns for moves, turns in choices)])
    found = {
        "freer start": estimate((won, 1) for won in freer),
        "length": estimate(((log.record.length, 1) for log in logs), 1, last),
        "choice": estimate(choices, 1, widest),
        "decided": estimate(((log.decided, 1) for log in logs), 0, last),
    }
    return [Figure(name, *numbers, basis_of(plan)) for name, numbers in found.items()]


def start_figures(plan: Study, logs: Sequence[Log], z: float = Z) -> list[Figure]:
    """How often a player wins who is dealt each square, and each integer."""
    n = plan.game.n
    names = [*map(str, squares(n)), *(f"integer {m}" for m in range(1, n + 1))]
    pairs: dict[str, list[tuple[int, int]]] = {name: [] for name in names}
    for log in logs:
        won, lost = log.starts[:: 1 if log.record.winner == 1 else -1]
        won_with, lost_with = ({square, f"integer {m}"} for square, m, _ in (won, lost))
        for name in won_with | lost_with:
            pairs[name].append((name in won_with, (name in won_with) + (name in lost_with)))
    return [Figure(name, *estimate(pairs[name], z=z), basis_of(plan)) for name in names]


def constant(position: Position, probe: Probe, line: int) -> int | None:
    """The value of a rule that nearly always gives the same."""
    results, rule = list(map(tuple, probe.values[line])), (position.rows + position.columns)[line]
    if len(results) < 2 or (rule and rule.reads_board):
        return None
    ((commonest, times),) = Counter(results).most_common(1)
    return commonest[0] if times >= 0.8 * len(results) and len(commonest) == 1 else None


def rule_row(plan: Study, probe: Probe, logs: Sequence[Log], line: int, trouble: str) -> RuleRow:
    def share(part: int, whole: int, least: int = 0) -> Estimate:
        return estimate(((log.of(line, part), log.of(line, whole)) for log in logs), least)

    position, turns = plan.game.position, sum(log.of(line, study.TURNS) for log in logs)
    rule, n = (position.rows + position.columns)[line], position.n
    offered, chosen = share(study.OFFERED, study.TURNS), share(study.CHOSEN, study.TURNS)
    values = [value for values in probe.values[line] for value in values]
    note = ""
    if offered[0] == 0 and rule and not rule.reads_board and not any(v % n for v in values):
        reason = f"its values are multiples of {n}" if any(values) else "it gives 0 or no value"
        note = f"never gives a move: {reason}"
    elif offered[0] == 0:
        note = f"gave no move in its {counted(turns, 'turn')}"
    elif (value := constant(position, probe, line)) is not None:
        note = f"nearly always gives {show(value)}, whatever the integer"
    elif chosen[2] is not None and chosen[2] < SELDOM:
        note = f"is seldom played: it gives a move at {offered[0]:.0%} of its turns, and is chosen "
        note += f"at {chosen[0]:.0%}"
    return RuleRow(
        name_of(line, n),
        title_of(rule) if rule else "",
        turns,
        *offered,
        *chosen,
        *share(study.ONLY, study.WINS),
        # In play, a bar can help by luck.
        *share(study.LOST, study.BARRED, 0 if plan.is_small else -1),
        basis_of(plan),
        "proof" if plan.is_small or not plan.player else "proof of the later turns",
        "proof" if plan.is_small else "play",
        trouble or (note and f"{capital(name_of(line, n))} {note}."),
    )
