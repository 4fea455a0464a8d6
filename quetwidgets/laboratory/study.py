"""What one deal shows of a game's rules: play it out, rate its turns, and forbid each rule.

All that is found here is either a fact, or a choice made without a clock. So it is the same with
the compiled search as without, and whichever deals were examined before.
"""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import log2
from typing import Any, NamedTuple

from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.position import Move, Position, limited
from quetwidgets.alterations.search.compiled import speeding_up
from quetwidgets.alterations.search.lookahead import Lookahead
from quetwidgets.alterations.search.proof import prove, prove_move
from quetwidgets.alterations.search.torus import WON, Torus
from quetwidgets.alterations.solve import SMALL
from quetwidgets.core.chance import Chance
from quetwidgets.core.grid import index_of
from quetwidgets.core.versus import Player, other
from quetwidgets.core.work import Budget, Steps, Work
from quetwidgets.players.standings import Record, dealt
from quetwidgets.players.tournaments import playing
from quetwidgets.rules.executors import mapping

BEST_PLAY = "best play"
TURNS, OFFERED, CHOSEN, WINS, ONLY, BARRED, LOST = COUNTS = range(7)
"""What is counted of each line: the turns on it, those at which its rule gave a move, and was
played; those that were proved won, and only by it; the deals without it, and the wins so lost."""

_PROBED = 60
_MOST_BARRED = 12
# So many small proofs repay loading the compiled search.
_MANY_DEALS = 10


class Log(NamedTuple):
    """What one deal showed.

    starts    for players 1 and 2, the square, the integer and how many squares it reaches
    choices   the squares that the mover could go to, added up over the turns
    decided   the moves up to the last that could have changed the winner
    counts    the COUNTS of the first line, then of the next, and so on
    troubles  by line, a sentence on a rule that failed or could not be computed
    """

    record: Record
    starts: tuple[tuple[str, int, int], ...]
    choices: int
    decided: int
    counts: Sequence[int]
    troubles: dict[int, str]

    @property
    def is_sound(self) -> bool:
        """Whether its game was played to the end, and rests on no trouble."""
        return bool(self.record.winner and not self.record.fault)

    def of(self, line: int, what: int) -> int:
        return self.counts[line * len(COUNTS) + what]


class Probe(NamedTuple):
    """By line, what each rule gives for the first integers that play can reach, or its trouble."""

    values: list[list[Sequence[int]]]
    troubles: dict[int, str]

    @classmethod
    def of(cls, position: Position) -> "Probe":
        n, torus = position.n, Torus(position, Budget(None), strict=True)
        reached, found = list(range(1, n + 1)), cls([[] for _ in range(2 * n)], torus.troubles)
        for m in reached:
            for line in (line for line in range(2 * n) if line not in found.troubles):
                site = position.site(line * n if line < n else line - n)
                if (values := torus.values(line, m, site)[0]) is not None:
                    found.values[line].append(values)
                    new = {limited(v, position.limit, n) for v in values if v % n} - {*reached}
                    reached += sorted(new)[: _PROBED - len(reached)]
        return found

    @property
    def horizon(self) -> int:
        """The open squares from which a proof is quick. Rules with many values leave fewer."""
        sizes = [len(values) for line in self.values for values in line]
        return int(SMALL / log2(max(2, sum(sizes) / max(1, len(sizes)))))


@dataclass(frozen=True)
class Study:
    """How the deals of a game are examined. It travels to an executor's workers.

    player   takes both seats under its `name`; None for best play
    horizon  a position with no more open squares is proved
    barring  whether each deal is played without each rule too
    """

    game: Alterations
    player: Player | None
    name: str
    horizon: int
    barring: bool = True

    @property
    def is_small(self) -> bool:
        """Whether the deal itself lies within the horizon."""
        return self.game.n**2 - 2 <= self.horizon

    def examining(self, seeds: Sequence[str]) -> Work[list[Log]]:
        budget, n = Budget(None), self.game.n
        torus = Torus(self.game.position, budget, strict=True)
        if (n > 4 and not self.player) or (n == 4 and len(seeds) >= _MANY_DEALS):
            yield from budget.pausing(speeding_up(torus))
        return (yield from mapping(lambda s: budget.pausing(_Deal(self, torus, s).log()), seeds))


class _Turn(NamedTuple):
    """A position, its different moves with the likeliest first, and what is proved of those."""

    position: Position
    moves: list[tuple[int, int]]
    wins: dict[tuple[int, int], bool | None]


class _Deal:
    def __init__(self, study: Study, torus: Torus, seed: str) -> None:
        self._study, self._torus, self._seed = study, torus, seed
        self._game: Alterations = dealt(study.game, seed)
        self._start = self._game.position
        self._counts = array("h", [0] * 2 * torus.n * len(COUNTS))
        self._troubles: dict[int, str] = {}
        self._turns: list[_Turn] = []

    def log(self) -> Steps[Log]:
        study, start, names = self._study, self._start, (self._study.name, self._study.name)
        if study.player:
            players, halts = {study.name: study.player}, self._meets_trouble
            record = yield from playing(players, self._game, self._seed, names, halts)
        else:
            record = yield from self._playing_best()
        log = Log(record, (), 0, 0, (), self._troubles)
        if not log.is_sound:
            return log
        if study.player:
            for position in self._game.positions:
                yield from self._add_turn(position, 0)
        decided = yield from self._counting(record.moves)
        if study.barring:
            yield from self._barring()
        starts = tuple(
            (str(square), m, _openings(start, player))
            for player, (square, m) in enumerate(start.pawns, 1)
        )
        choices = sum(len({to for to, _ in turn.moves}) for turn in self._turns)
        return Log(record, starts, choices, decided, self._counts, self._troubles)

    def _meets_trouble(self, position: Position) -> bool:
        """Whether one of the mover's rules fails or can't be computed. It is then named."""
        site, met = position.mover_site, False
        lines, options = self._torus.lines(site.square), position.options(brief=True)
        for line, rule, option in zip(lines, site.rules, options, strict=True):
            if option.unknown or (option.failed and not rule.recipe):
                self._troubles[line], met = str(option.reason), True
        return met

    def _add_turn(self, position: Position, depth: int) -> Steps[_Turn]:
        chance = Chance(self._seed, len(self._turns)) if depth else None
        ahead = Lookahead(self._torus, position, chance)
        yield from ahead.deepen(depth)
        self._turns.append(_Turn(position, [(b[1], b[2]) for b in ahead.branches], {}))
        return self._turns[-1]

    def _playing_best(self) -> Steps[Record]:
        """Each move is the medium computer's choice, among those that keep a win if any do."""
        position, winner = self._start, None
        played: list[Move] = []
        while not self._meets_trouble(position):
            turn = yield from self._add_turn(position, 2)
            if winner == other(position.turn):
                turn.wins.update(dict.fromkeys(turn.moves, False))
            wins = yield from self._has(turn, turn.moves, True)
            if wins is None:
                break
            winner = position.turn if wins else other(position.turn)
            if not turn.moves:
                return self._record(winner, played)
            move = next(move for move in turn.moves if turn.wins[move] == wins)
            played.append(self._torus.move(position, *move))
            position = position.after(played[-1])
        return self._record(None, played)

    def _record(self, winner: int | None, moves: Sequence[Move]) -> Record:
        names = BEST_PLAY, BEST_PLAY
        return Record(self._seed, names, self._start.turn, winner, len(moves), "", tuple(moves))

    def _has(self, turn: _Turn, moves: Sequence[tuple[int, int]], wins: bool) -> Steps[bool | None]:
        """Whether one of these moves wins, or loses. None if that can't be told."""
        if any(turn.wins.get(move) == wins for move in moves):
            return True
        for move in moves:
            if move not in turn.wins:
                turn.wins[move] = yield from self._asking(partial(_wins, turn.position, move))
            if turn.wins[move] == wins:
                return True
        return None if any(turn.wins[move] is None for move in moves) else False

    def _asking(
        self, search: Callable[[Torus], Steps[bool | None]], *bar: Any
    ) -> Steps[bool | None]:
        """The result of a search, perhaps under a bar. If it has none, the cause is named."""
        if bar:
            self._torus.bar(*bar)
        result = yield from search(self._torus)
        if result is None and not self._troubles:
            # Which trouble a search meets first depends on what its torus remembers.
            fresh = Torus(self._start, self._torus.budget, strict=True)
            fresh.bar(*bar)
            yield from search(fresh)
            self._troubles.update(fresh.troubles)
        return result

    def _add(self, line: int, counts: dict[int, int]) -> None:
        for what, count in counts.items():
            self._counts[line * len(COUNTS) + what] += count

    def _counting(self, played: Sequence[Move]) -> Steps[int]:
        """Count the turns, from the last, whose proofs serve the earlier. Give the deciding one."""
        study, n, decided = self._study, self._torus.n, 0
        for number, turn in reversed(list(enumerate(self._turns))):
            lines = self._torus.lines(turn.position.mover_site.square)
            by_rule = [
                [move for move in turn.moves if move[1] in option.values]
                for option in turn.position.options()
            ]
            chosen = [(index_of(move.to, n), move.value) for move in played[number : number + 1]]
            is_rated = not study.player or n * n - 2 - number <= study.horizon
            wins = []
            for line, moves in zip(lines, by_rule, strict=True):
                is_chosen = any(move in moves for move in chosen)
                self._add(line, {TURNS: 1, OFFERED: bool(moves), CHOSEN: is_chosen})
                wins.append((yield from self._has(turn, moves, True)) if is_rated else None)
            if True in wins and None not in wins:
                for line, rival in zip(lines, wins[::-1], strict=True):
                    self._add(line, {WINS: 1, ONLY: not rival})
            if turn.moves[1:] and not decided:
                # A choice counts as open unless it is proved to make no difference.
                is_idle = is_rated and (
                    (yield from self._has(turn, turn.moves, True)) is False
                    or (yield from self._has(turn, turn.moves[::-1], False)) is False
                )
                decided = 0 if is_idle else number + 1
        return decided

    def _barring(self) -> Steps[None]:
        """Of the two seats, a player wins in one. Count how many fewer they win without a rule."""
        start, n = self._start, self._torus.n
        first = n * n % 2  # The first mover's turn, as `Torus.bar` takes it.
        search, seats = partial(_plays_out, start), [True, False]
        if self._study.is_small:
            # A bar can only harm the winner.
            search = partial(_proves, start)
            wins = yield from self._has(self._turns[0], self._turns[0].moves, True)
            seats = [] if wins is None else [wins]
        for line in Chance(self._seed, "bar").shuffled(range(2 * n))[:_MOST_BARRED]:
            kept = []
            for is_first in seats:
                wins = yield from self._asking(search, line, first if is_first else 1 - first)
                kept.append(None if wins is None else wins == is_first)
            if kept and None not in kept:
                self._add(line, {BARRED: 1, LOST: 1 - kept.count(True)})
        self._torus.bar()


def _openings(start: Position, player: int) -> int:
    """How many squares a player could go to, if they moved first."""
    return len({move.to for move in replace(start, turn=player).moves(brief=True)})


def _wins(position: Position, move: tuple[int, int], torus: Torus) -> Steps[bool | None]:
    fate = yield from prove_move(torus, torus.enter(position), *move)
    return None if fate == "unknown" else fate == "wins"


def _proves(position: Position, torus: Torus) -> Steps[bool | None]:
    return prove(torus, torus.enter(position))


def _plays_out(position: Position, torus: Torus) -> Steps[bool | None]:
    """Whether the mover wins if both look one move ahead, which is quick enough for every rule."""
    state, is_mover = torus.enter(position), True
    while True:
        while (seen := torus.look(state)) is None:
            yield
        moves, unknown = seen
        if unknown or not moves:
            return None if unknown else not is_mover
        (score, to, value), (free, here, _, there, theirs) = moves[-1], state
        if score >= WON:
            return is_mover
        torus.cells[here] = value
        state, is_mover = (free ^ 1 << to, there, theirs, to, value), not is_mover
        if torus.budget.count():
            yield
