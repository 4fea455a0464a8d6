"""What each rule does for a puzzle: it is made to accept anything, and the best grids are counted.

That only ever adds valid grids. So if the best score and the count stay, the best grids do.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from quetwidgets import classes
from quetwidgets.arranging.count import Race
from quetwidgets.arranging.judge import judge
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.search.optimize import Optimizer
from quetwidgets.arranging.search.table import Table, bits
from quetwidgets.arranging.solve import NO_GRID, optimizer_for
from quetwidgets.core.chance import Chance
from quetwidgets.core.grid import replaced
from quetwidgets.core.work import Budget, Job, Progress, Steps, Work, within
from quetwidgets.errors import Uncomputable
from quetwidgets.rules.executors import mapping
from quetwidgets.rules.report import trouble
from quetwidgets.words import capital, name_numbers, show

# The shares of the time that is left: for the puzzle as it is, and for a round of the rules.
_OWN_SHARE, _ROUND_SHARE = 0.25, 0.8
_TRIES, _STEPS_PER_TRY = 200, 200
_WIDEST_LABEL = 44

_Problems = tuple[tuple[int, str], ...]


class RatedRule(NamedTuple):
    """The puzzle without one rule. `Puzzle.rate_rules` explains the fields."""

    number: int
    label: str
    score: int | None = None
    grids: int | None = None
    idle: bool | None = None
    problem: str = ""


class _Finding(NamedTuple):
    """What is known of a puzzle. `problems` holds a sentence for each rule that failed."""

    score: int | None = None
    grids: int | None = None
    idle: bool | None = None
    problems: _Problems = ()
    fits: tuple[int, ...] = ()


@dataclass(frozen=True, repr=False)
class RuleRatings:
    """A row for each rule. `score` and `grids` are the puzzle's own, with all its rules."""

    score: int | None
    grids: int | None
    rows: tuple[RatedRule, ...]
    is_pairwise: bool = False

    def __iter__(self) -> Iterator[RatedRule]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def idle(self) -> list[int]:
        """The rules of which any one can go, and leave the best grids as they are."""
        return [row.number for row in self.rows if row.idle]

    @property
    def proved(self) -> bool:
        return self.grids is not None and all(row.grids is not None for row in self.rows)

    def _sentences(self) -> Iterator[str]:
        if problems := [row.problem for row in self.rows if row.problem]:
            yield from problems
            yield "Whatever would rest on a rule that fails is left open. Mend it, and rate again."
        elif not self.proved:
            yield "Time was too short for what is marked “?”. Allow more, or give more numbers."
        if self.score == 0:
            yield NO_GRID
        elif self.score:
            reach = f", and {_grids(self.grids)} it" if self.grids else ""
            yield f"With all its rules, the best score is {self.score} of {len(self)}{reach}."
        if idle := self.idle:
            which = "is idle: without it" if len(idle) == 1 else "are idle: without any one of them"
            who = "all the rules" if len(idle) == len(self) else name_numbers("rule", idle)
            yield f"{capital(who)} {which}, the best grids stay the same."
            if self.is_pairwise:
                yield "A pairwise rule is asked from both sides, so the other side still holds."
        elif all(row.idle is False for row in self.rows):
            yield "No rule is idle."
        if self.proved and (busy := [row for row in self.rows if not row.idle]):
            best = max((row.score, row.grids) for row in busy)
            most = [row for row in busy if (row.score, row.grids) == best]
            which = "does most: without it" if len(most) == 1 else "do most: without one of them"
            who = name_numbers("rule", [row.number for row in most])
            yield f"{capital(who)} {which}, {_grids(most[0].grids)} a score of {most[0].score}."

    def __repr__(self) -> str:
        table = [("Without rule", "best score", "best grids", "")]
        for row in self.rows:
            name = f"{row.number:>{len(str(len(self)))}}  {row.label}"
            name = name if len(name) <= _WIDEST_LABEL else f"{name[: _WIDEST_LABEL - 1]}…"
            note = {True: "idle", False: "", None: "?"}[row.idle]
            table.append(
                (name, _figure(row.score), _figure(row.grids), "fails" if row.problem else note)
            )
        a, b, c, _ = (max(map(len, column)) for column in zip(*table, strict=True))
        lines = (f"{w:{a}}  {x:>{b}}  {y:>{c}}  {z}".rstrip() for w, x, y, z in table)
        return "\n".join([*self._sentences(), "", *lines])


def _figure(m: int | None) -> str:
    return "?" if m is None else f"{m:,}" if m < 10**18 else show(m)


def _grids(m: int | None) -> str:
    return "1 grid reaches" if m == 1 else f"{_figure(m)} grids reach"


def rating_rules(
    position: Position, seconds: float | None = 30, executor: Any = None
) -> Work[RuleRatings]:
    """Rate every rule under the position's givens. Out of time, some figures are None."""
    budget, numbers = Budget(seconds, text="with all the rules"), range(1, position.shape.top + 1)
    own, found = _Finding(), dict.fromkeys(numbers, _Finding())

    def result() -> RuleRatings:
        problems = dict(pair for one in (*found.values(), own) for pair in one.problems)
        rows = (
            RatedRule(k, rule.label if rule else "", *found[k][:3], problems.get(k, ""))
            for k, rule in zip(numbers, position.rules, strict=True)
        )
        return RuleRatings(own.score, own.grids, tuple(rows), bool(position.pair))

    def share(part: float, among: int = 1) -> float | None:
        return None if seconds is None else budget.seconds * (1 - budget.fraction) * part / among

    def going_through(
        rate: Callable[..., Work[_Finding]], rules: list[int], each: float | None
    ) -> Work[None]:
        items = [(k, found[k]) for k in rules]
        with closing(work := mapping(partial(rate, position, own, each), items, executor)):
            job, seen = Job(work), 0
            while not (job.ended or budget.out):
                job.advance()
                if len(job.answer or ()) > seen:
                    seen = len(job.answer)
                    found.update(zip(rules, job.answer, strict=False))
                yield replace(job.progress, best=result())

    yield Progress(best=result())
    own = yield from _examining(position, share(_OWN_SHARE), counts=True)
    # With two rules that fail, the puzzle without either still rests on the other.
    rules = [k for k in numbers if all(k == failed for failed, _ in own.problems)]
    had = 0.0
    # Each round shares out what the quick ones have left, for as long as that is clearly more.
    while rules and ((each := share(_ROUND_SHARE, len(rules))) is None or each > 1.5 * had):
        yield from going_through(_rating, rules, each)
        had = each or 0.0
        due = (k for k in rules if each and not found[k].problems)
        rules = [k for k in due if (found[k].grids if own.grids else found[k].score) is None]
    rules = [k for k in numbers if found[k].idle is None and not found[k].problems]
    if own.score is not None and rules and (each := share(1, len(rules))):
        yield from going_through(_refuting, rules, each)
    return result()


def _without(position: Position, k: int) -> Position:
    return replace(position, rules=replaced(position.rules, k - 1, classes.anything))


def _problems(table: Table) -> _Problems:
    return tuple((k, trouble(f"rule {k}", *failure)) for k, failure in table.failures.items())


def _examining(
    position: Position, seconds: float | None, counts: bool, like: _Finding | None = None
) -> Work[_Finding]:
    """The best score, and the count if it is wanted. With the `fits` of `like`, just that."""
    budget, optimizer = Budget(seconds, text="counting the best grids"), optimizer_for(position)
    table, race = optimizer.table, Race(optimizer, up_to_symmetry=False, full=False)
    grids = None
    with suppress(Uncomputable), closing(race.steps()) as counting:
        yield from budget.spend(table.filling())
        if like and not table.failures and table.fits and tuple(table.fits) == like.fits:
            return like._replace(idle=True)
        if not table.failures:
            grids = yield from budget.spend(counting if counts else optimizer.steps())
    if table.failures:
        return _Finding(problems=(yield from _naming(position, table, budget)))
    score = race.score if grids is not None else optimizer.score if optimizer.proved else None
    return _Finding(score, grids, fits=tuple(table.fits))


def _naming(position: Position, table: Table, budget: Budget) -> Work[_Problems]:
    """The problems of a table. The asking ends at a rule that is stopped, so go on without it."""
    problems: _Problems = ()
    while table.failures:
        problems += _problems(table)
        for k in table.failures:
            position = _without(position, k)
        with suppress(Uncomputable):
            yield from budget.spend((table := Table(position.shape, position.rules)).filling())
    return problems


def _rating(
    position: Position, own: _Finding, seconds: float | None, item: tuple[int, _Finding]
) -> Work[_Finding]:
    k, _ = item
    # Which numbers may touch does not say all about a rule that reads the board.
    like = None if (rule := position.rules[k - 1]) and rule.reads_board else own
    counts = own.grids is not None or bool(own.problems)
    found = yield from _examining(_without(position, k), seconds, counts, like)
    if found.idle or found.score is None or own.score is None:
        return found
    if found.score > own.score:
        return found._replace(idle=False)
    return found if found.grids is None else found._replace(idle=found.grids == own.grids)


def _refuting(
    position: Position, own: _Finding, seconds: float | None, item: tuple[int, _Finding]
) -> Work[_Finding]:
    """Where the grids are too many to count: look for one as good that breaks the rule."""
    k, found = item
    exact, chance = optimizer_for(_without(position, k)).exact, Chance("refuting")
    table, shape, givens = exact.table, position.shape, position.givens

    def steps() -> Steps[bool]:
        yield from table.filling()
        partners = list(bits(table.fits[k] & ~own.fits[k] or table.fits[k]))
        for seed in range(_TRIES if partners else 0):
            cells, j = list(givens), chance.choice(partners)
            # Start from k beside a number that it would refuse.
            home = givens.index(k) if k in givens else chance.below(shape.top)
            beside = chance.choice(shape.neighbors[home])
            if j in givens and k not in givens:
                home = chance.choice(shape.neighbors[beside := givens.index(j)])
            for square, number in ((home, k), (beside, j)):
                if not cells[square] and number not in cells:
                    cells[square] = number
            optimizer = Optimizer(exact, tuple(cells), seed)
            optimizer.score = (own.score or 1) - 1
            yield from within(optimizer.steps(), _STEPS_PER_TRY * (1 + seed // 8))
            faults = judge(shape, position.rules, optimizer.cells).faults if optimizer.cells else ()
            if any(fault.kind in ("broken", "pending") for fault in faults):
                return True
            yield
        return False

    refuted = None
    with suppress(Uncomputable):
        refuted = yield from Budget(seconds).spend(steps())
    if table.failures:
        return _Finding(problems=_problems(table))
    return found._replace(idle=False) if refuted else found
