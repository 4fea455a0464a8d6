"""SquareValues: a value for each square, from a mapping or from a function of its number."""

from collections.abc import Iterable, Mapping
from typing import Any

from quetwidgets.arithmetic.integers import as_integer
from quetwidgets.drawing.scene import Spot
from quetwidgets.errors import InputError
from quetwidgets.rules.call import Code, giving
from quetwidgets.rules.guard.guard import guard
from quetwidgets.rules.guard.stops import Stopped
from quetwidgets.rules.parameters import can_take
from quetwidgets.rules.report import trouble
from quetwidgets.rules.results import Answer
from quetwidgets.rules.rule import Rule, formula
from quetwidgets.rules.widgets import Reading
from quetwidgets.words import quote, shorten

Place = str | int
"""A square's name, or a number."""
_LONGEST = 200


def text_of(value: Any) -> str:
    """A value as one short line."""
    if isinstance(value, tuple | list | set | frozenset):
        return ", ".join(map(text_of, value))[:_LONGEST]
    if type(value).__name__ in {"bool", "bool_", "BooleanTrue", "BooleanFalse"}:
        return "yes" if value else "no"
    if (m := as_integer(value)) is not None:
        return shorten(m, 12)
    return f"{value:g}" if isinstance(value, float) else " ".join(str(value)[:_LONGEST].split())


class SquareValues:
    """A function runs in the kernel, where it sees the notebook as it is, under a deadline.

    `readings` are the widgets that it reads. `problem` says why it left a square out.
    """

    def __init__(self, given: Any, name: str) -> None:
        self._name, self._given = name, formula(given) if isinstance(given, str) else given
        self.readings: tuple[Reading, ...] = ()
        if callable(self._given) and can_take(self._given, 1):
            from quetwidgets.rules.guard.freeze import frozen

            self.readings = frozen(self._given).readings
        elif not isinstance(given, Mapping | None):
            raise InputError(
                f'{name} takes a function of the number, or a dict such as {{"A1": ...}}, '
                f"not {quote(given)}."
            )
        self.forget()

    def __bool__(self) -> bool:
        return callable(self._given) or bool(self._given)

    @property
    def is_stale(self) -> bool:
        return any(reading.is_stale for reading in self.readings)

    def forget(self) -> None:
        if isinstance(self._given, Rule) and self._given.is_stale:
            self._given = self._given.now()
        self._answers: dict[int, Answer] = {}
        self.readings = tuple(Reading.of(*reading[:2]) for reading in self.readings)
        self.problem, self._has_run_away = "", False

    def on(self, squares: Iterable[Spot]) -> dict[Spot, Any]:
        """The squares that have a value."""
        self.problem = ""
        found = {spot: self._at(spot) for spot in squares} if self else {}
        return {spot: value for spot, value in found.items() if value is not None}

    def table(self, numbers: Iterable[int]) -> list[tuple[Place, Any]]:
        """The mapping itself, or the function's values for these numbers."""
        problem, given = self.problem, self._given or {}
        found = {k: self._of(k) for k in numbers} if callable(given) else given
        self.problem = problem
        return [(place, value) for place, value in found.items() if value is not None]

    def _at(self, spot: Spot) -> Any:
        if isinstance(self._given, Mapping):
            return self._given.get(spot.name, self._given.get(spot.number))
        return None if spot.number is None else self._of(spot.number)

    def _of(self, k: int) -> Any:
        if k not in self._answers and not self._has_run_away:
            try:
                code = Code(self._given, False)
                self._answers[k] = guard.call_here(code, k, None, giving, guard.seconds)
            except Stopped as stop:
                self._answers[k], self._has_run_away = Answer("unknown", problem=str(stop)), True
        answer = self._answers.get(k, Answer("unknown"))
        if answer.problem:
            self.problem = self.problem or trouble(f"the function for {self._name}", k, answer)
        return answer.value
