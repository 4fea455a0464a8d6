"""Whose answer a code is, and on what evidence."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple

from quetwidgets.arranging.answers import plain_code
from quetwidgets.classroom.homework.deal import Assignment
from quetwidgets.classroom.roster.register import Likeness, Register, likeness
from quetwidgets.classroom.tasks.codes import read_code
from quetwidgets.errors import CodeError


class Basis(Enum):
    SETTLED = auto()  # The teacher has said.
    EXACT = auto()  # A name, an ID or an email of the class list
    CONFLICT = auto()  # Two of those, of different pupils
    RESEMBLANCE = auto()  # A signature that has something of the pupil's name
    UNSIGNED = auto()  # The code alone
    STRANGER = auto()  # The code alone, under a signature that has nothing of the name


class Attribution(NamedTuple):
    """Who gets an answer: none, one, or all the `pupils` it may be from. `named` fit its name."""

    basis: Basis
    pupils: list[str]
    named: list[str]


class Owners:
    """Tells whose puzzle a code is for."""

    def __init__(self, assignments: Sequence[Assignment]) -> None:
        self._dealt: dict[str, list[Assignment]] = defaultdict(list)
        for one in assignments:
            self._dealt[one.task.fingerprint].append(one)

    def of(self, code: str) -> tuple[str, ...]:
        try:
            content = read_code(code)
        except CodeError:
            return self._of_mistyped(plain_code(code[:40]))
        found = [a for a in self._dealt.get(content.fingerprint, []) if a.task.form == content.form]
        # In a large class two puzzles may share a fingerprint. Their givens tell them apart.
        return tuple(a.name for a in [a for a in found if a.task.agrees_with(content)] or found)

    def _of_mistyped(self, code: str) -> tuple[str, ...]:
        """Find owners by the fingerprint, which is usually still right, or has the one slip."""
        found = [code[i : i + 4] for i in range(4) if code[i : i + 4] in self._dealt]
        if not found and code.startswith("Q"):
            kept = set(combinations(code[2:6], 3)) if len(code) > 5 else set()
            found = [other for other in self._dealt if kept & set(combinations(other, 3))]
        return tuple(dict.fromkeys(one.name for key in found for one in self._dealt[key]))


def attribute(signatures: Sequence[str], owners: Sequence[str], register: Register) -> Attribution:
    """Decide whose answer this is. `owners` are the pupils whose puzzle the code is for."""
    # An ID or an email is harder to mistake than a name, so those come first.
    ordered = sorted(signatures, key=lambda signature: not register.keyed(signature))
    exact = [names for names in map(register.exactly, ordered) if names]
    if exact:
        agreed = [name for name in exact[0] if all(name in names for names in exact)]
        named = agreed or list(dict.fromkeys(name for names in exact for name in names))
        chosen = [name for name in named if name in owners] or agreed or exact[0]
        return Attribution(Basis.EXACT if agreed else Basis.CONFLICT, chosen, named)

    found = [item for signature in signatures for item in register.resembling(signature).items()]
    best = max((grade for _, grade in found), default=Likeness.NONE)
    alike = list(dict.fromkeys(name for name, grade in found if grade == best))
    grades = {
        owner: max((likeness(signature, owner) for signature in signatures), default=Likeness.NONE)
        for owner in owners
    }
    own = max(grades.values(), default=Likeness.NONE)
    # Holding the code counts for one step: "Tom" with Thomas's code is Thomas, beside any Tom.
    if not owners or best > own + 1:
        return Attribution(Basis.RESEMBLANCE, alike, alike)
    basis = Basis.RESEMBLANCE if own else Basis.STRANGER if signatures else Basis.UNSIGNED
    return Attribution(basis, [owner for owner in owners if grades[owner] == own], alike)
