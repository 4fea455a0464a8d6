"""Effort: how a player has been getting on, and what help they have had."""

from dataclasses import dataclass, replace
from typing import Self

from quetwidgets.boards.panel import Standing
from quetwidgets.core.stored import Json, Stored

_MOST_REMEMBERED = 100
_COUNTS = ("slips", "streak", "hints", "solves")


@dataclass(frozen=True)
class Effort:
    """One player's slips and help in one game.

    streak   the slips and the erasures since they last got on
    solves   how often they asked for the solution, which a room of version 1 allowed
    told     the squares whose numbers hints have told
    handled  their last tickets
    peak     their best progress; `run` counts their last steps forward
    """

    slips: int = 0
    streak: int = 0
    hints: int = 0
    solves: int = 0
    told: frozenset[str] = frozenset()
    handled: tuple[str, ...] = ()
    peak: int = 0
    run: int = 0

    @property
    def counts(self) -> list[int]:
        return [getattr(self, name) for name in _COUNTS]

    def after(self, ticket: str, old: Standing, new: Standing, is_refused: bool) -> Self:
        """With one more intent. To get on is to pass one's best, or to make two good moves running.

        So a guess that is then erased is no progress, and neither is the erasing.
        """
        done = replace(self, handled=(*self.handled, ticket)[-_MOST_REMEMBERED:])
        if is_refused or new.faults - old.faults:
            return replace(done, slips=self.slips + 1, streak=self.streak + 1, run=0)
        if new.progress < old.progress:
            return replace(done, streak=self.streak + bool(self.run), run=0)
        if new.progress == old.progress:
            return done
        streak = 0 if self.run or new.progress > self.peak else self.streak
        return replace(done, streak=streak, run=self.run + 1, peak=max(self.peak, new.progress))

    def as_json(self) -> Json:
        counts = dict(zip(_COUNTS, self.counts, strict=True))
        return counts | {"told": sorted(self.told), "handled": self.handled}

    @classmethod
    def read(cls, stored: Stored) -> Self:
        slips, streak, hints, solves = (stored[name].integer() for name in _COUNTS)
        told = [s.text() for s in stored["told"].each(10**6)] if "told" in stored else []
        handled = tuple(ticket.text() for ticket in stored["handled"].each(_MOST_REMEMBERED))
        return cls(slips, streak, hints, solves, frozenset(told), handled)
