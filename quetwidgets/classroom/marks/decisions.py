"""The teacher's word on pupils' points, on whose answers are whose, and on the deadline."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from quetwidgets.arithmetic.integers import whole
from quetwidgets.arranging.answers import plain_code
from quetwidgets.classroom.marks.submissions import Submission
from quetwidgets.classroom.marks.times import read_deadline
from quetwidgets.classroom.names import name_key, tidy
from quetwidgets.classroom.roster.register import Register
from quetwidgets.errors import InputError
from quetwidgets.words import quote

NOBODY, AUTO = "nobody", "auto"


class Line(NamedTuple):
    """An answer by what it says, since the next export may have it on another line.

    `repeat` counts the answers above it that say the same.
    """

    signatures: tuple[str, ...]
    code: str
    repeat: int


def lines_of(submissions: Sequence[Submission]) -> dict[Submission, Line]:
    seen, lines = Counter[object](), {}
    for one in submissions:
        said = tuple(sorted(map(name_key, one.signatures))), plain_code(one.code)
        lines[one] = Line(*said, seen[said])
        seen[said] += 1
    return lines


class Decisions(NamedTuple):
    """Points by a pupil's name, and for each settled line its pupil, or None for nobody."""

    points: Mapping[str, int] = {}
    settled: Mapping[Line, str | None] = {}
    deadline: str = ""

    def with_deadline(self, given: object) -> Self:
        if given is None:
            return self
        is_dropped = str(given).strip().lower() == AUTO
        return self._replace(
            deadline="" if is_dropped else f"{read_deadline(given):%Y-%m-%d %H:%M}"
        )

    def with_points(self, given: Any, register: Register, best: int) -> Self:
        wishes = _wishes(given, "points gives pupils their points, as in {'Ada': 12}")
        chosen: dict[str, int | None] = {}
        for name, wish in zip(register.each(wishes), wishes.values(), strict=True):
            is_auto = wish is None or str(wish).strip().lower() == AUTO
            points = None if is_auto else whole(wish, f"The points of {name}", 0, best)
            if chosen.setdefault(name, points) != points:
                raise InputError(f"{name} is given points in two ways. Keep one.")
        kept = {name: k for name, k in {**self.points, **chosen}.items() if k is not None}
        return self._replace(points=kept)

    def with_settled(
        self, given: Any, lines: Mapping[Submission, Line], register: Register
    ) -> Self:
        chosen: dict[Line, str | None] = {}
        wishes = _wishes(given, "settle gives lines to pupils, as in {7: 'Ada'}")
        for which, who in wishes.items():
            word = "" if register.exactly(str(who)) else str(who).strip().lower()
            is_nobody = who is None or word == NOBODY
            pupil = None if is_nobody else "" if word == AUTO else register.one(who)
            for one in _meant(which, [*lines]):
                if chosen.setdefault(lines[one], pupil) != pupil:
                    raise InputError(f"Line {one.line} is settled in two ways. Keep one.")
        kept = {line: who for line, who in {**self.settled, **chosen}.items() if who != ""}
        return self._replace(settled=kept)

    def with_those_of(self, other: Self, names: Mapping[str, str]) -> Self:
        """These and the other's, which knows each pupil by a key of `names`."""
        points = {names.get(name, name): k for name, k in other.points.items()}
        settled = {line: who and names.get(who, who) for line, who in other.settled.items()}
        deadline = other.deadline or self.deadline
        return type(self)({**self.points, **points}, {**self.settled, **settled}, deadline)


def _wishes(given: Any, form: str) -> Mapping[Any, Any]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"{form}, not {quote(given)}.")
    return given or {}


def _meant(which: object, submissions: Sequence[Submission]) -> list[Submission]:
    text = tidy(which) if isinstance(which, str) else quote(which)
    found = [one for one in submissions if str(one.line) == text.lower().removeprefix("line ")]
    found = found or [s for s in submissions if name_key(text) in map(name_key, s.signatures)]
    found = found or [s for s in submissions if plain_code(s.code) == plain_code(text) != ""]
    if not found:
        raise InputError(
            f"{quote(which)} is not the line of an answer, nor its signature or code. Give "
            "the line's number as the marks show it."
        )
    return found
