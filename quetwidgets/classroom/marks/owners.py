"""Whose puzzle a code is for."""

from collections import defaultdict
from collections.abc import Sequence

from quetwidgets.arranging.answers import plain_code
from quetwidgets.classroom.homework.deal import Assignment
from quetwidgets.classroom.tasks.codes import read_code
from quetwidgets.errors import CodeError


class Owners:
    def __init__(self, assignments: Sequence[Assignment]) -> None:
        self._exact: dict[str, list[Assignment]] = defaultdict(list)
        self._near: dict[str, list[Assignment]] = defaultdict(list)
        for one in assignments:
            self._exact[one.task.fingerprint].append(one)
            for shortened in _less_one(one.task.fingerprint):
                self._near[shortened].append(one)

    def of(self, code: str) -> list[str]:
        try:
            content = read_code(code)
        except CodeError:
            return self._of_mistyped(plain_code(code[:40]))
        found = [a for a in self._exact.get(content.fingerprint, []) if a.task.form == content.form]
        # In a large class two puzzles may share a fingerprint. Their givens tell them apart.
        return [one.name for one in [a for a in found if a.task.agrees_with(content)] or found]

    def _of_mistyped(self, code: str) -> list[str]:
        """Find owners by the fingerprint, which is usually still right, or has the one slip."""
        found = [one for i in range(4) for one in self._exact.get(code[i : i + 4], [])]
        if not found and code.startswith("Q"):
            found = [one for part in _less_one(code[2:6]) for one in self._near.get(part, [])]
        return list(dict.fromkeys(one.name for one in found))


def _less_one(text: str) -> list[str]:
    return [text[:i] + text[i + 1 :] for i in range(len(text))]
