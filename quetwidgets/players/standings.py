"""What came of many games: win rates with their confidence intervals, as text and as HTML."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from typing import Any, NamedTuple, Self

from quetwidgets.games import kind_of
from quetwidgets.players.tables import as_html, as_text
from quetwidgets.words import counted

Z = 1.959964  # 95% of a normal distribution lies within so many standard deviations.


def dealt(rules: Any, seed: str) -> Any:
    """A new game under the same rules."""
    deal = kind_of(rules).deal
    return deal and deal(rules, seed)


@lru_cache(maxsize=2**16, typed=True)
def _shared(move: Any) -> Any:
    """One object for equal moves, of which many games hold millions."""
    return move


class _Fields(NamedTuple):
    seed: str
    players: tuple[str, str]
    first: int
    winner: int | None
    length: int
    fault: str = ""
    moves: tuple[Any, ...] = ()


class Record(_Fields):
    """The result of one game:

    seed     `game.deal(seed)` deals it again
    players  the names of player 1 and player 2
    first    who moved first, 1 or 2
    winner   1 or 2; None if it hung on a value that could not be computed
    length   the number of moves
    fault    what the loser did wrong, if they raised or made an illegal move
    moves    the moves, in order
    """

    # Not a field, so that it is no column in pandas.
    _rules: Any = None

    def under(self, rules: Any) -> Self:
        """The same, able to `replay`."""
        record = self._replace(moves=tuple(map(_shared, self.moves)))
        record._rules = rules
        return record

    def replay(self) -> Any:
        """The game with its moves played. Its board has a Replay button."""
        game = dealt(self._rules, self.seed)
        for move in self.moves:
            game.play(move)
        return game

    def side(self, won: bool) -> str | None:
        """The name of the winner, or of the loser."""
        if self.winner is None:
            return None
        return self.players[self.winner - 1 if won else 2 - self.winner]


class Standing(NamedTuple):
    """Wins out of decided games. `low` to `high` is Wilson's 95% interval for the rate."""

    name: str
    wins: int
    games: int
    rate: float
    low: float
    high: float
    undecided: int
    faults: int


def wilson(wins: int, games: int) -> tuple[float, float]:
    middle = wins + Z**2 / 2
    spread = Z * sqrt((wins * (games - wins) / games if games else 0) + Z**2 / 4)
    low, high = ((middle + side) / (games + Z**2) for side in (-spread, spread))
    return low if wins else 0.0, high if wins < games else 1.0


def standing(name: str, wins: int, records: list[Record], faults: int) -> Standing:
    games = sum(record.winner is not None for record in records)
    rate = wins / games if games else 0.0
    return Standing(name, wins, games, rate, *wilson(wins, games), len(records) - games, faults)


@dataclass(frozen=True, repr=False)
class Results:
    """The records of a tournament or of a survey."""

    records: tuple[Record, ...]
    planned: int

    @property
    def standings(self) -> list[Standing]:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Standing]:
        return iter(self.standings)

    @property
    def lengths(self) -> list[int]:
        """The number of moves in each game that was played to its end."""
        return [record.length for record in self.records if record.winner and not record.fault]

    @property
    def undecided(self) -> int:
        """How many games hung on a value that could not be computed."""
        return sum(record.winner is None for record in self.records)

    @property
    def faults(self) -> list[Record]:
        """The games lost by raising or by an illegal move."""
        return [record for record in self.records if record.fault]

    def remarks(self, cause: str) -> list[str]:
        """Sentences on the games that are missing, or that this cause left undecided."""
        notes = []
        if len(self.records) < self.planned:
            notes.append(f"Stopped after {len(self.records):,} of {self.planned:,} games.")
        if self.undecided:
            games = counted(self.undecided, "game")
            notes.append(f"Not counted: {games} left undecided by {cause}.")
        faults: dict[str | None, list[Record]] = {}
        for record in self.faults:
            faults.setdefault(record.side(won=False), []).append(record)
        return notes + [
            f"{name} lost {counted(len(lost), 'game')} by a fault, first on the deal with seed "
            f"{lost[0].seed!r}: {lost[0].fault}"
            for name, lost in faults.items()
        ]


@dataclass(frozen=True, repr=False)
class Tournament(Results):
    """How each player fared. `tournament` explains the fields."""

    failure: str = ""
    names: tuple[str, ...] = ()

    @property
    def standings(self) -> list[Standing]:
        """Each player's record, best first."""
        return sorted(map(self._standing_of, self.names), key=lambda standing: -standing.rate)

    def _standing_of(self, name: str) -> Standing:
        played = [record for record in self.records if name in record.players]
        wins = sum(record.side(won=True) == name for record in played)
        faults = sum(record.side(won=False) == name for record in self.faults)
        return standing(name, wins, played, faults)

    def _rows(self) -> list[list[str]]:
        return [["player", "wins", "games", "rate", "95% interval"]] + [
            [s.name, f"{s.wins:,}", f"{s.games:,}", f"{s.rate:.0%}", f"{s.low:.0%} to {s.high:.0%}"]
            for s in self.standings
        ]

    def _notes(self) -> list[str]:
        notes = self.remarks("a value that could not be computed")
        if self.undecided:
            notes.append("A limit prevents most undecided games.")
        if failure := self.failure:
            notes.append(f"These games met a rule that fails, and so gives no move. {failure}")
        return notes

    def __repr__(self) -> str:
        return as_text(self._rows(), self._notes())

    def _repr_html_(self) -> str:
        return as_html(self._rows(), self._notes())
