"""What came of many games: win rates with their confidence intervals, as text and as HTML."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from math import sqrt
from typing import NamedTuple

from quetwidgets.words import counted

BEST_PLAY = "best play"
"""The player's name in a survey's record of a deal that was solved."""
_Z = 1.959964  # 95% of a normal distribution lies within so many standard deviations.


class Record(NamedTuple):
    """The result of one game.

    seed     `game.deal(seed)` deals it again
    players  the names of player 1 and player 2
    first    who moved first, 1 or 2
    winner   1 or 2; None if it hung on a value that could not be computed
    length   the number of moves
    fault    what the loser did wrong, if they raised or made an illegal move
    """

    seed: str
    players: tuple[str, str]
    first: int
    winner: int | None
    length: int
    fault: str = ""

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


def _standing(name: str, wins: int, records: list[Record], faults: int) -> Standing:
    games = sum(record.winner is not None for record in records)
    middle = wins + _Z**2 / 2
    spread = _Z * sqrt((wins * (games - wins) / games if games else 0) + _Z**2 / 4)
    low = (middle - spread) / (games + _Z**2) if wins else 0.0
    high = (middle + spread) / (games + _Z**2) if wins < games else 1.0
    rate = wins / games if games else 0.0
    return Standing(name, wins, games, rate, low, high, len(records) - games, faults)


@dataclass(frozen=True, repr=False)
class _Results:
    """Prints a table of standings, and notes below it."""

    records: tuple[Record, ...]
    planned: int
    failure: str = ""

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
        return sum(record.winner is None for record in self.records)

    @property
    def faults(self) -> list[Record]:
        """The games lost by raising or by an illegal move."""
        return [record for record in self.records if record.fault]

    def _rows(self) -> list[list[str]]:
        return [["player", "wins", "games", "rate", "95% interval"]] + [
            [s.name, f"{s.wins:,}", f"{s.games:,}", f"{s.rate:.0%}", f"{s.low:.0%} to {s.high:.0%}"]
            for s in self.standings
        ]

    def _notes(self) -> list[str]:
        notes = []
        if len(self.records) < self.planned:
            notes.append(f"Stopped after {len(self.records):,} of {self.planned:,} games.")
        if self.undecided:
            notes.append(
                f"Not counted: {counted(self.undecided, 'game')} left undecided by a value that "
                "could not be computed. A limit prevents most of these."
            )
        if self.failure:
            notes.append(f"These games met a rule that fails, and so gives no move. {self.failure}")
        faults: dict[str | None, list[Record]] = {}
        for record in self.faults:
            faults.setdefault(record.side(won=False), []).append(record)
        return notes + [
            f"{name} lost {counted(len(lost), 'game')} by a fault, first on the deal with seed "
            f"{lost[0].seed!r}: {lost[0].fault}"
            for name, lost in faults.items()
        ]

    def __repr__(self) -> str:
        rows = self._rows()
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = [
            "  ".join([name.ljust(first), *map(str.rjust, row, widths)]) for name, *row in rows
        ]
        return "\n".join(lines + self._notes())

    def _repr_html_(self) -> str:
        head, *body = self._rows()
        rows = [
            "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row)
            for tag, row in [("th", head), *(("td", row) for row in body)]
        ]
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes())
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>{notes}"


@dataclass(frozen=True, repr=False)
class Tournament(_Results):
    names: tuple[str, ...] = ()

    @property
    def standings(self) -> list[Standing]:
        """Each player's record, best first."""
        return sorted(map(self._standing_of, self.names), key=lambda standing: -standing.rate)

    def _standing_of(self, name: str) -> Standing:
        played = [record for record in self.records if name in record.players]
        wins = sum(record.side(won=True) == name for record in played)
        faults = sum(record.side(won=False) == name for record in self.faults)
        return _standing(name, wins, played, faults)


class Survey(_Results):
    """How fair a set of rules is. Games lost by a fault say nothing of that, and are left out."""

    @property
    def first_mover(self) -> Standing:
        played = [record for record in self.records if not record.fault]
        wins = sum(record.winner == record.first for record in played)
        return _standing("first mover", wins, played, len(self.faults))

    @property
    def standings(self) -> list[Standing]:
        return [self.first_mover]

    def _notes(self) -> list[str]:
        lengths = sorted(self.lengths)
        if not lengths:
            return super()._notes()
        median = lengths[len(lengths) // 2]
        spread = f"Games ran from {lengths[0]} to {lengths[-1]} moves, with a median of {median}."
        return [self._conclusion(), spread, *super()._notes()]

    def _conclusion(self) -> str:
        """What the games say of the rules. Only best play tells: weaker play may reverse a bias."""
        first = self.first_mover
        ahead = "" if first.low <= 0.5 <= first.high else "first" if first.rate > 0.5 else "second"
        unsolved = [record for record in self.records if record.players[0] != BEST_PLAY]
        favor = f"the rules favor the {ahead} mover" if ahead else "neither mover is clearly ahead"
        if not unsolved:
            return f"Every deal was solved. With best play, {favor}."
        player = unsolved[0].players[0]
        if len(unsolved) < len(self.records):
            return (
                f"All but {counted(len(unsolved), 'deal')} were solved, and {player} played the "
                f"rest. On that evidence, {favor}."
            )
        result = f"the {ahead} mover wins more often" if ahead else favor
        return f"With {player} in both seats, {result}. Best play may give another result."
