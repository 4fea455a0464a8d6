"""Which rule should change? Try others in the place of the weakest, and confirm the best.

Every candidate plays a few deals, and the better part of them some more. The best of many is
partly lucky, so the last few are measured again, beside the game itself, on deals that had no say
in choosing them.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from statistics import NormalDist, stdev
from typing import Any, NamedTuple

from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.position import Position
from quetwidgets.alterations.presets import lively
from quetwidgets.arithmetic.integers import whole
from quetwidgets.core.chance import Chance, Seed, check_seed
from quetwidgets.core.grid import replaced
from quetwidgets.core.roles import ALTERS
from quetwidgets.core.work import Progress, Work, run
from quetwidgets.errors import RuleError
from quetwidgets.laboratory import study
from quetwidgets.laboratory.figures import SELDOM, constant, name_of, worded
from quetwidgets.laboratory.study import Log, Probe, Study
from quetwidgets.laboratory.surveys import SURVEYOR, Survey, planned, summed_up, troubles_of
from quetwidgets.players.tables import Table
from quetwidgets.rules.executors import mapping
from quetwidgets.rules.pools import read_listed, title_of
from quetwidgets.rules.rule import Rule
from quetwidgets.words import counted, listing

_WEAKEST, _FINALISTS, _RESAMPLES = 3, 5, 200
# For each round, its share of the deals, and how many candidates go on.
_ROUNDS = (0.08, 20), (0.3, _FINALISTS)
_LEAST_DEALS, _MOST_DEALS = 20, 5000


class _Fields(NamedTuple):
    line: str
    old: str
    label: str
    score: float
    gain: float
    low: float
    high: float
    first_mover: float
    length: float
    choice: float
    decided: float
    basis: str


class Change(_Fields):
    """One new rule, and what it gains. `tune` explains the fields."""

    # Not fields, so that they are no columns in pandas.
    game: Alterations
    survey: Survey

    def _shown(self) -> dict[str, str]:
        return {
            "line": self.line,
            "change": f"{self.old} → {self.label}",
            "gain": worded(self.gain, self.low, self.high, form=".1f"),
            "first mover": worded(self.first_mover),
            **{name: f"{getattr(self, name):.1f}" for name in ("length", "choice", "decided")},
        }


class _Trial(NamedTuple):
    """A game, with the rule in one line changed or else as it is, and its deals so far."""

    line: int
    plan: Study
    probe: Probe
    logs: list[Log]

    def scores(self, samples: Sequence[Sequence[int]]) -> list[float]:
        """The game's score on each of these choices among its deals."""
        position = self.plan.game.position
        lines = range(2 * position.n)
        is_varied = [constant(position, self.probe, line) is None for line in lines]
        tallies = [_tally(log, lines) for log in self.logs]
        sums = ([*map(sum, zip(*(tallies[i] for i in some), strict=True))] for some in samples)
        return [_score(position.n, is_varied, *totals) for totals in sums]

    @property
    def score(self) -> float:
        return self.scores([range(len(self.logs))])[0]


def _tally(log: Log, lines: range) -> list[int]:
    if not log.is_sound:
        return [1] + [0] * (5 + 2 * len(lines))
    record = log.record
    uses = (log.of(line, what) for line in lines for what in (study.TURNS, study.CHOSEN))
    return [1, 1, record.winner == record.first, log.decided, record.length, log.choices, *uses]


def _score(n: int, is_varied: Sequence[bool], *totals: int) -> float:
    """Four parts of 25 points, as `tune` says. A deal that is left out earns none."""
    deals, sound, firsts, decided, moves, choices, *uses = totals
    if not sound:
        return 0.0
    parts = zip(is_varied, uses[::2], uses[1::2], strict=True)
    shares = (varied * chosen / max(1, turns) for varied, turns, chosen in parts)
    fairness, lateness = 4 * firsts * (sound - firsts) / sound**2, decided / sound / (n * n - 2)
    use = prod((1 + min(1, share / SELDOM)) / 2 for share in shares)
    return 25 * (fairness + lateness + 1 - moves / choices + use) * sound / deals


def tune(
    game: Alterations,
    pool: Any = None,
    seed: Seed = 0,
    *,
    deals: int = 200,
    proof: bool | None = None,
    executor: Any = None,
    progress: bool = True,
) -> Table:
    """Find changes of one rule that make an `Alterations` game better, and list them best first.

        game   stays as it is. Other rules are tried in its three weakest lines.
        pool   a list of up to 200 rules to try; else some twenty that can be done in the head
        deals  how many fresh deals have to confirm a gain, from 20 to 5,000

    `seed`, `proof`, `executor` and `progress` are as in `survey`. A game's score has four parts of
    25 points, of which it earns these shares, from a survey's figures:

        fairness  4p(1 − p), where the first mover wins p of the deals
        lateness  `decided`, over the most moves that a game can have
        choice    1 − 1/`choice`
        use       all, but halved for each rule that is never chosen or hardly varies

    A rule that is chosen at under a quarter of its turns costs less than that half. Every candidate
    plays a few deals, the best twenty play more, and the best five play the fresh ones. A change is
    listed only if its gain's whole 95% interval lies above 0, so there may be none. Each has:

        game, survey      the new game, and its survey on the fresh deals
        line, old, label  where the rule changes, the one that goes, and the one that comes
        score, gain       the new score, and its lead over the old, in an interval `low` to `high`

    Its other columns for `pandas.DataFrame` are `first_mover`, `length`, `choice`, `decided` and
    `basis`. For a second change, tune the new game.

    >>> import quetwidgets as qw
    >>> dull = qw.Alterations.preset("tiny", rows={"B": "3m"})
    >>> best = qw.tune(dull, ["6m", "m + 1"], deals=40)[0]
    >>> best.line, best.label
    ('row B', 'm + 1')
    """
    deals = whole(deals, "The number of deals to confirm a change", _LEAST_DEALS, _MOST_DEALS)
    plan, probe = planned(game, SURVEYOR, proof)
    rules = lively(game.n) if pool is None else read_listed(pool, ALTERS)
    tuning = _Tuning(game, proof, check_seed(seed), deals, executor)
    return run(tuning.work(_Trial(-1, plan, probe, []), rules), "Tuning", progress)


class _Tuning:
    def __init__(
        self, game: Alterations, proof: bool | None, seed: Seed, deals: int, executor: Any
    ) -> None:
        self._game, self._proof, self._seed = game.copy(), proof, seed
        self._deals, self._executor, self._stages = deals, executor, 0
        self._left_out: dict[Rule, str] = {}

    def work(self, own: _Trial, pool: Sequence[Rule]) -> Work[Table]:
        (own,) = yield from self._playing([own], "weakest", self._deals // 2, barring=True)
        troubles, lines = troubles_of(own.logs), _weakest(own)
        trials = []
        for line in lines:
            for rule in pool:
                trials += self._candidate(own.plan.game.position, line, rule)
                yield Progress(self._stages / (len(_ROUNDS) + 2), "reading the rules")
        tried = len(trials)
        for number, (share, kept) in enumerate(_ROUNDS):
            trials = yield from self._playing(trials, f"round {number}", round(share * self._deals))
            trials = sorted(filter(self._is_sound, trials), key=lambda trial: -trial.score)[:kept]
        fresh = [trial._replace(logs=[]) for trial in (own, *trials)]
        own, *trials = yield from self._playing(fresh, "fresh", self._deals, barring=True)
        changes = [
            self._change(own, trial, len(trials)) for trial in filter(self._is_sound, trials)
        ]
        changes = sorted((c for c in changes if c.low > 0), key=lambda change: -change.gain)
        names = [name_of(line, self._game.n) for line in lines]
        basis = "the computer's play" if own.plan.player else "best play"
        notes = [
            *troubles.values(),
            f"Tried {counted(tried, 'change')} in {listing(names)}. "
            f"The game as it is scores {own.score:.1f} of 100.",
            f"{'These gains were' if changes else 'No gain was'} confirmed on {self._deals:,} "
            f"fresh deals, with {basis}.",
            *(f"Left out: “{title_of(rule)}”. {why}" for rule, why in self._left_out.items()),
        ]
        return Table(changes, notes, 2)

    def _candidate(self, position: Position, line: int, rule: Rule) -> list[_Trial]:
        """The trial of this rule in this line, unless it is there already, or unusable."""
        rules, n = position.rows + position.columns, position.n
        if rule == rules[line]:
            return []
        rules = replaced(rules, line, rule)
        probe = Probe.of(replace(position, rows=rules[:n], columns=rules[n:]))
        if line in probe.troubles:
            self._left_out.setdefault(rule, probe.troubles[line])
            return []
        try:
            game = Alterations(rules[:n], rules[n:], limit=position.limit, seed=0)
        except RuleError:  # No deal gives a move.
            return []
        return [_Trial(line, *planned(game, SURVEYOR, self._proof), [])]

    def _playing(
        self, trials: Sequence[_Trial], name: str, deals: int, barring: bool = False
    ) -> Work[list[_Trial]]:
        """Add the same deals to each trial."""
        seeds = [f"{self._seed}/{name}/{deal}" for deal in range(deals)]
        plans = [replace(trial.plan, barring=barring) for trial in trials]
        work = mapping(lambda plan: plan.examining(seeds), plans, self._executor)
        try:
            while True:  # An interrupt has no answer to give, since nothing is confirmed yet.
                now = next(work)
                yield Progress((self._stages + now.fraction) / (len(_ROUNDS) + 2), now.text)
        except StopIteration as done:
            self._stages += 1
            pairs = zip(trials, done.value, strict=True)
            return [trial._replace(logs=trial.logs + logs) for trial, logs in pairs]
        finally:
            work.close()

    def _is_sound(self, trial: _Trial) -> bool:
        """Whether none of its figures would rest on a rule that fails. A new one is named."""
        if why := troubles_of(trial.logs).get(trial.line):
            self._left_out.setdefault(_rule(trial, trial.line), why)
        return not why and all(log.is_sound for log in trial.logs)

    def _change(self, own: _Trial, trial: _Trial, finalists: int) -> Change:
        """The gain's interval is a paired bootstrap's, widened to hold for all the finalists."""
        chance, deals, old = Chance(self._seed, "resample"), self._deals, self._game
        samples = [[chance.below(deals) for _ in range(deals)] for _ in range(_RESAMPLES)]
        gains = [b - a for a, b in zip(own.scores(samples), trial.scores(samples), strict=True)]
        spread = NormalDist().inv_cdf(1 - 0.025 / finalists) * stdev(gains)
        survey = summed_up(trial.plan, trial.probe, trial.logs, deals)
        gain = trial.score - own.score
        first, _, length, choice, decided = survey.figures
        change = Change(
            name_of(trial.line, old.n),
            title_of(_rule(own, trial.line)),
            title_of(_rule(trial, trial.line)),
            trial.score,
            gain,
            gain - spread,
            gain + spread,
            first.value,
            length.value,
            choice.value,
            decided.value,
            first.basis,
        )
        new, change.survey = trial.plan.game.position, survey
        options: Any = {"limit": new.limit, "seed": old.seed, "opponent": old.opponent}
        change.game = Alterations(new.rows, new.columns, **options)
        return change


def _rule(trial: _Trial, line: int) -> Rule:
    position = trial.plan.game.position
    rule = (position.rows + position.columns)[line]
    assert rule is not None
    return rule


def _weakest(own: _Trial) -> list[int]:
    """The lines with a note, and then those that are least played and least missed."""
    rows = summed_up(own.plan, own.probe, own.logs, len(own.logs)).rules
    troubles = troubles_of(own.logs)

    def worth(line: int) -> tuple[bool, bool, float]:
        row = rows[line]
        return line not in troubles, not row.note, (row.chosen or 0) + (row.loss or 0)

    return sorted(range(len(rows)), key=worth)[:_WEAKEST]
