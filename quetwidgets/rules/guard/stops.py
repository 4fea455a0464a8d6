"""The calls of one rule that the guard had to stop, so that no time is spent on them again."""

from typing import Any, NamedTuple

from quetwidgets.rules.guard.guard import guard
from quetwidgets.rules.guard.process import Stopped
from quetwidgets.words import show

Asked = tuple[int, Any]
"""The number that a rule was asked about, and the board."""


class _Stop(NamedTuple):
    """The limits that a call had when it was stopped, and the words for that."""

    seconds: float
    megabytes: int
    problem: str


class Stops(dict[Asked, _Stop]):
    def keep(self, question: Asked, seconds: float, stop: Stopped) -> None:
        self[question] = _Stop(seconds, guard.megabytes, str(stop))

    def at(self, seconds: float) -> dict[Asked, _Stop]:
        """Those that still count: a stop under lower limits says nothing about these."""
        return {
            question: stop
            for question, stop in tuple(self.items())
            if stop.seconds >= seconds and stop.megabytes >= guard.megabytes
        }

    def check(self, question: Asked, seconds: float, brief: bool) -> None:
        """Raise Stopped where the past says that asking would only cost time."""
        stops = self.at(seconds)
        if question in stops:
            raise Stopped(stops[question].problem)
        if brief and len(stops) >= 2:
            least = min((m for m, _ in stops), key=abs)
            if abs(question[0]) >= abs(least):
                raise Stopped(f"was not tried, as it had to be stopped for {show(least)}")
