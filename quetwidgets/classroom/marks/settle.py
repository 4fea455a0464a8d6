"""The teacher's word on whose answers are whose."""

from collections.abc import Mapping, Sequence
from typing import Any

from quetwidgets.arranging.answers import plain_code
from quetwidgets.classroom.marks.submissions import Submission
from quetwidgets.classroom.names import name_key, tidy
from quetwidgets.classroom.roster.register import Register
from quetwidgets.errors import InputError
from quetwidgets.words import quote

NOBODY = "nobody"


def read_settled(
    settle: Any, submissions: Sequence[Submission], register: Register
) -> dict[Submission, list[str]]:
    """For each answer that is settled, its pupil in a list; an empty one if it is nobody's."""
    if not isinstance(settle, Mapping | None):
        raise InputError(f"settle gives lines to pupils, as in {{7: 'Ada'}}, not {quote(settle)}.")
    settled: dict[Submission, list[str]] = {}
    for which, who in (settle or {}).items():
        is_nobody = who is None or (
            str(who).strip().lower() == NOBODY and not register.exactly(NOBODY)
        )
        pupils = [] if is_nobody else [register.one(who)]
        text = tidy(which) if isinstance(which, str) else quote(which)
        found = [one for one in submissions if str(one.line) == text.lower().removeprefix("line ")]
        found = found or [s for s in submissions if name_key(text) in map(name_key, s.signatures)]
        found = found or [s for s in submissions if plain_code(s.code) == plain_code(text) != ""]
        if not found:
            raise InputError(
                f"{quote(which)} is not the line of an answer, nor its signature or code. Give "
                "the line's number as the marks show it."
            )
        for one in found:
            if settled.setdefault(one, pupils) != pupils:
                raise InputError(f"Line {one.line} is settled in two ways. Keep one.")
    return settled
