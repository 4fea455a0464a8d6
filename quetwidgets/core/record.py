"""The record of practice: first tries by concept, and hints. Undo leaves it as it is."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from quetwidgets.core.grid import replaced
from quetwidgets.core.stored import Json, Stored
from quetwidgets.words import counted, listing

MOST_ENTRIES = 50_000
_MOST_ADVISED = 3


class Challenge(NamedTuple):
    """One thing that a player had to work out. However often it comes up, it has one first try.

    player  1 or 2; 0 in a game for one
    slips   the wrong tries before the right one
    """

    key: str
    concept: str
    player: int = 0
    slips: int = 0
    done: bool = False


class FirstTries(NamedTuple):
    right: int
    wrong: int


@dataclass(frozen=True, repr=False)
class PracticeRecord:
    """What was practised in a game.

    >>> totient = Challenge("φ(9)", "φ")
    >>> record = PracticeRecord().tried(totient, False).tried(totient, True)
    >>> record.tried(Challenge("d(9)", "d"), True).hinted()
    1 of 2 right at the first try, and 1 hint. Practise φ (0 of 1).
    """

    challenges: tuple[Challenge, ...] = ()
    hints_by: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.challenges or self.hints_by)

    @cached_property
    def _places(self) -> dict[tuple[str, int], int]:
        return {(one.key, one.player): place for place, one in enumerate(self.challenges)}

    def so_far(self, challenge: Challenge) -> Challenge:
        """The challenge with the tries that it has had."""
        place = self._places.get((challenge.key, challenge.player))
        return challenge if place is None else self.challenges[place]

    def tried(self, challenge: Challenge, right: bool) -> "PracticeRecord":
        old = self.so_far(challenge)
        place = self._places.get((challenge.key, challenge.player), len(self.challenges))
        if old.done or place == MOST_ENTRIES:
            return self
        new = old._replace(slips=old.slips + (not right), done=right)
        return replace(self, challenges=replaced(self.challenges, place, new))

    def hinted(self, player: int = 0) -> "PracticeRecord":
        return replace(self, hints_by=(*self.hints_by, player)[:MOST_ENTRIES])

    def of(self, player: int) -> "PracticeRecord":
        """One player's part of it."""
        challenges = tuple(challenge for challenge in self.challenges if challenge.player == player)
        return PracticeRecord(challenges, (player,) * self.hints_by.count(player))

    @property
    def right(self) -> int:
        return len(self.challenges) - self.wrong

    @property
    def wrong(self) -> int:
        return sum(challenge.slips > 0 for challenge in self.challenges)

    @property
    def hints(self) -> int:
        return len(self.hints_by)

    @property
    def concepts(self) -> dict[str, FirstTries]:
        """The first tries at each concept, those with the most wrong first."""
        counts = Counter((challenge.concept, challenge.slips > 0) for challenge in self.challenges)
        found = {name: FirstTries(counts[name, False], counts[name, True]) for name, _ in counts}
        return dict(sorted(found.items(), key=lambda entry: (-entry[1].wrong, entry[1].right)))

    @property
    def summary(self) -> str:
        hints = counted(self.hints, "hint") if self.hints else "no hint"
        if not self.challenges:
            return f"Nothing was worked out, with {hints}."
        said = f"{self.right} of {len(self.challenges)} right at the first try, and {hints}."
        weak = [
            f"{name} ({right} of {right + wrong})"
            for name, (right, wrong) in self.concepts.items()
            if wrong
        ]
        if weak:
            return f"{said} Practise {listing(weak[:_MOST_ADVISED])}."
        return f"{said} Next, try {'it with no hint' if self.hints else 'harder rules'}."

    def __repr__(self) -> str:
        return self.summary

    def as_json(self) -> Json:
        return {
            "challenges": [challenge._asdict() for challenge in self.challenges],
            "hints": list(self.hints_by),
        }


def read_record(stored: Stored) -> PracticeRecord:
    def within(entry: Stored, most: int) -> int:
        if not 0 <= entry.integer() <= most:
            raise entry.wrong(f"from 0 to {most:,}")
        return entry.integer()

    challenges = tuple(
        Challenge(
            entry["key"].text(),
            entry["concept"].text(),
            within(entry["player"], 2),
            within(entry["slips"], 10**9),
            entry["done"].truth(),
        )
        for entry in stored["challenges"].each(MOST_ENTRIES)
    )
    return PracticeRecord(
        challenges, tuple(within(entry, 2) for entry in stored["hints"].each(MOST_ENTRIES))
    )
