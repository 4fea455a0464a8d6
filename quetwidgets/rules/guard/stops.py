"""The calls that the guard had to stop, and a memory of them, so that none is made again."""

from typing import Any

from quetwidgets.words import show

IMPORT_SECONDS = 60.0
"""For unpacking a rule and for its imports, which are not its own work."""

Asked = tuple[int, Any]
"""The number that a rule was asked about, and the board."""


class Stopped(Exception):
    """A rule was stopped. Its text follows the rule's name in a sentence."""

    @classmethod
    def for_time(cls, seconds: float) -> "Stopped":
        return cls(f"was stopped after {seconds:g} s")


class Crowded(Stopped):
    """The machine was at fault, so the same call is worth making again."""


class Stops(dict[Asked, tuple[float, int, str]]):
    """For each stopped call of one rule, the seconds and megabytes that it had, and the words."""

    def at(self, seconds: float, megabytes: int) -> dict[Asked, str]:
        """Those that still count: a stop under lower limits says nothing about these."""
        return {
            question: problem
            for question, (time, memory, problem) in tuple(self.items())
            if time >= seconds and memory >= megabytes
        }


def refuse_if_hopeless(m: int, stopped: list[int]) -> None:
    """Raise Stopped if two stops show the way that a rule goes, and m is as large as either."""
    if len(stopped) >= 2 and abs(m) >= abs(least := min(stopped, key=abs)):
        raise Stopped(f"was not tried, as it had to be stopped for {show(least)}")
