"""Whose answer a code is, and on what evidence."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from quetwidgets.classroom.marks.submissions import Submission
from quetwidgets.classroom.roster.register import Likeness, Register, likeness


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


def attribute(submission: Submission, owners: Sequence[str], register: Register) -> Attribution:
    """Decide whose answer this is. `owners` are the pupils whose puzzle the code is for."""
    signatures = submission.signatures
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
