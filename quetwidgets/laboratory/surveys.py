"""A survey: is this game any good, and what does each of its rules do for it?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import chain
from statistics import NormalDist
from typing import Any

from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.solve import SMALL
from quetwidgets.core.chance import Seed
from quetwidgets.core.versus import Player
from quetwidgets.core.work import run
from quetwidgets.errors import InputError
from quetwidgets.laboratory import figures
from quetwidgets.laboratory.figures import Figure, RuleRow
from quetwidgets.laboratory.heat import heat_html
from quetwidgets.laboratory.study import BEST_PLAY, Log, Probe, Study
from quetwidgets.players.computer import Computer
from quetwidgets.players.standings import Results, Standing, standing, wilson
from quetwidgets.players.tables import Table, as_html
from quetwidgets.players.tournaments import by_name, deal_seeds, rules_of
from quetwidgets.rules.executors import mapping
from quetwidgets.words import counted, listing, quote

LARGEST_PROVED = 5
SURVEYOR = Computer("medium", nodes=1000)
# Enough deals to be worth a trip to a worker, which has to ask the rules anew.
_BATCH = 10
_MOST_NOTES = 3
_BRACKETS = "In brackets are 95% intervals."


@dataclass(frozen=True, repr=False)
class Survey(Results):
    """What many deals show of a game's rules. `survey` explains the fields."""

    rules: Table = Table()  # noqa: RUF009
    figures: Table = Table()  # noqa: RUF009
    starts: Table = Table()  # noqa: RUF009
    _said: tuple[str, ...] = ()

    @property
    def first_mover(self) -> Standing:
        """The first mover's `wins`, `games` and `rate`. Games lost by a fault are left out."""
        played = [record for record in self.records if not record.fault]
        wins = sum(record.winner == record.first for record in played)
        return standing("first mover", wins, played, len(self.faults))

    @property
    def standings(self) -> list[Standing]:
        return [self.first_mover]

    def __repr__(self) -> str:
        return "\n".join(self._said)

    def _repr_html_(self) -> str:
        return as_html([], self._said) + (heat_html(self.rules) if self.lengths else "")


def survey(
    game: Alterations,
    player: Player = SURVEYOR,
    deals: int = 200,
    seed: Seed = 0,
    executor: Any = None,
    progress: bool = True,
    *,
    proof: bool | None = None,
) -> Survey:
    """Judge an `Alterations` game by playing many deals: is it fair, and what does each rule do?

        game    only its rules and its limit are used
        player  takes both seats. By default that is best play up to 4×4, else the medium computer.
        proof   True asks for best play up to 5×5, which is slow there. False seats the computer.

    `deals`, `seed`, `executor` and `progress` are as in `tournament`. Best play is the medium
    computer's choice among the moves that keep a win. Rules that offer over two values on average
    make proofs dear, so then even a 4×4 game is only played, unless you ask for proof. In a game
    that is played, only the turns with at most 14 open squares are proved.

    The result prints as sentences, and shows a heat map. It has a tournament's `records`,
    `lengths` and `undecided`, the standing of the `first_mover`, and three tables that
    `pandas.DataFrame` takes. In `rules`, each row and column has its `line`, `label` and:

        turns    how many turns were on that line
        offered  the share of those at which the rule gave a move
        chosen   the share at which it was played. A move that both rules give counts for both.
        only     of the turns that were proved won, the share at which the other rule had no win
        loss     the share of their wins that a player loses who alone may not use the rule
        note     a sentence if it fails, gives no move, hardly varies, or is seldom chosen

    Each share has a 95% interval, as in `loss_low` and `loss_high`, and is None with nothing to go
    by. `basis`, `only_basis` and `loss_basis` say whether it rests on proof or on play. In play,
    luck can make `loss` negative. `figures` has a `name`, `value`, `low`, `high` and `basis` for:

        first mover  how often the first mover wins
        freer start  how often the player wins who is dealt more squares to go to
        length       the moves in a game
        choice       the squares that a turn offers
        decided      the last move at which a wrong choice could have changed the winner

    `starts` tells in the same way how often a player wins who is dealt each square and each
    integer. A deal that meets a rule that fails, or can't be computed, is left out as `undecided`.

    >>> import quetwidgets as qw
    >>> s = qw.survey(qw.Alterations.preset("tiny", rows={"B": "3m"}), deals=20)
    >>> s.figures["first mover"].value, s.rules["row B"].note
    (0.9, 'Row B never gives a move: its values are multiples of 3.')
    """
    seeds = deal_seeds(deals, seed, 1)
    plan, probe = planned(game, player, proof)
    title = "Playing" if plan.player else "Proving"
    if not (plan.player or plan.is_small or find_spec("numba")):
        title += " (the extra “fast” is some 30 times quicker)"
    if executor is None:
        logs = run(plan.examining(seeds), title, progress)
    else:
        batches = [seeds[start : start + _BATCH] for start in range(0, len(seeds), _BATCH)]
        logs = list(chain(*run(mapping(plan.examining, batches, executor), title, progress)))
    return summed_up(plan, probe, logs, len(seeds))


def planned(game: Alterations, player: Player, proof: bool | None) -> tuple[Study, Probe]:
    if not isinstance(game, Alterations):
        raise InputError(
            f"This takes a game on the torus, such as qw.Alterations.preset('adding'), not "
            f"{quote(game)}. For the rules of a puzzle, use puzzle.rate_rules()."
        )
    (name,), n = by_name([player]), game.n
    if proof is not None and not isinstance(proof, bool):
        raise InputError(f"proof is True, False or None, not {quote(proof)}.")
    if proof and player is not SURVEYOR:
        raise InputError("With proof=True, best play takes both seats. Leave the player out.")
    if proof and n > LARGEST_PROVED:
        raise InputError(
            f"Best play is in reach up to {LARGEST_PROVED}×{LARGEST_PROVED}, and this game is "
            f"{n}×{n}. Leave proof=True out, and the computer plays it."
        )
    game = rules_of(game)
    probe = Probe.of(game.position)
    plan = Study(game, player, name, SMALL if proof else probe.horizon)
    if proof or (proof is None and player is SURVEYOR and plan.is_small):
        plan = replace(plan, player=None, name=BEST_PLAY)
    return plan, probe


def troubles_of(logs: Sequence[Log]) -> dict[int, str]:
    """By line, the first trouble that any deal met."""
    return dict(sorted({k: v for log in logs[::-1] for k, v in log.troubles.items()}.items()))


def summed_up(plan: Study, probe: Probe, logs: Sequence[Log], deals: int) -> Survey:
    sound, troubles = [log for log in logs if log.is_sound], troubles_of(logs)
    result = Survey(tuple(log.record.under(plan.game) for log in logs), deals)
    first, basis = result.first_mover, figures.basis_of(plan)
    numbers: figures.Estimate = (
        (first.rate, first.low, first.high) if first.games else (None, None, None)
    )
    rules = [
        figures.rule_row(plan, probe, sound, line, troubles.get(line, ""))
        for line in range(2 * plan.game.n)
    ]
    bases = (
        f"“Offered” and “chosen” rest on {basis}, “only” on {rules[0].only_basis}, and “loss” on "
        f"{rules[0].loss_basis}."
    )
    bases = "All of this rests on proof." if plan.is_small and not plan.player else bases
    result = replace(
        result,
        rules=Table(rules, [f"{bases} {_BRACKETS}", *(row.note for row in rules if row.note)], 2),
        figures=Table([Figure("first mover", *numbers, basis), *figures.game_figures(plan, sound)]),
        starts=Table(figures.start_figures(plan, sound)),
    )
    said = _first_notes([rules[line] for line in troubles])
    said += result.remarks("a rule that fails or can't be computed")
    if troubles and plan.game.limit is None:
        said.append("If the integers grow too large, give the game a limit.")
    if sound:
        said += [*_of_game(plan, result, sound), *_of_rules(result.rules, troubles)]
    return replace(result, _said=tuple(said))


def _of_game(plan: Study, result: Survey, sound: Sequence[Log]) -> Iterator[str]:
    deals, first = counted(len(sound), "deal"), result.first_mover
    if plan.player:
        yield f"{deals}, with {plan.name} in both seats. {_BRACKETS}"
        yield "Best play may give another result."
    else:
        yield f"{deals}, with proved best play. {_BRACKETS}"
    rate, freer, length, choice, decided = result.figures
    # A verdict has to stand however the deals that were left out would have ended.
    games = first.games + first.undecided
    verdict = "" if first.undecided else ", so neither mover is clearly ahead"
    for mover, wins in ("first", first.wins), ("second", first.games - first.wins):
        if wins and wilson(wins, games)[0] > 0.5:
            verdict = f", so the {mover} mover is ahead" if plan.player else ""
            verdict = verdict or f", so the rules favor the {mover} mover"
    yield f"The first mover wins {rate._said()}{verdict}."
    starts = _of_starts(plan, result, sound)
    if freer.value is not None:
        starts = f"Whoever starts with more squares to go to wins {freer._said()}. {starts}".strip()
    if starts:
        yield starts
    # Early in a large game, a choice is not proved to be idle, and so counts as open.
    bound = " at the latest" if plan.player and not plan.is_small else ""
    yield (
        f"A game lasts {length._said()} of at most {plan.game.n**2 - 2} moves, and is decided "
        f"after {decided._said()}{bound}."
    )
    yield f"A turn offers {choice._said()} squares to go to."


def _of_starts(plan: Study, result: Survey, sound: Sequence[Log]) -> str:
    """The least fair start, if it stands out by more than luck would give one of so many."""
    z = NormalDist().inv_cdf(1 - 0.025 / len(result.starts))
    margins = {
        name: max(low - 0.5, 0.5 - high)
        for name, _, low, high, _ in figures.start_figures(plan, sound, z)
        if low is not None and high is not None
    }
    name = max(margins, key=margins.__getitem__)
    if margins[name] <= 0 or result.undecided:
        return ""
    return f"Whoever is dealt {name} wins {result.starts[name]._said()}."


def _first_notes(rows: Sequence[RuleRow]) -> list[str]:
    notes, rest = [row.note for row in rows[:_MOST_NOTES]], rows[_MOST_NOTES:]
    more = f"The table .rules has such a note on {listing(row.line for row in rest)} too."
    return [*notes, more] if rest else notes


def _of_rules(rules: Table, troubles: dict[int, str]) -> Iterator[str]:
    if troubles:  # What any rule is worth may hang on them.
        return
    yield from _first_notes([row for row in rules if row.note])
    rated = [row for row in rules if row.loss is not None]
    least, most = (pick(rated, key=lambda row: row.loss) for pick in (min, max))
    how = "With best play" if most.loss_basis == "proof" else "In the computer's play"
    if least.loss_high < most.loss_low:
        yield (
            f"{how}, a player loses {most._said('loss')} of their wins without {most.line}, "
            f"but {least._said('loss')} without {least.line}."
        )
    else:
        yield f"{how}, no rule is clearly worth more than another."
