"""Roll: the names that may join a room, and how namesakes tell theirs apart."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace

from quetwidgets.classroom.names import name_key, tidy, told_apart
from quetwidgets.classroom.roster.merge import join, pairs_of
from quetwidgets.classroom.roster.namesakes import namesakes
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.roster.register import Register
from quetwidgets.errors import InputError

LONGEST_NAME = 40


def kinship(known: Sequence[Pupil], listed: Sequence[Pupil]) -> int:
    """How surely a list is of a class: 2 if most have the same IDs, 1 if the same names, or 0."""
    pairs = [(known[k], listed[i]) for i, k in pairs_of(known, listed, len(known)).items()]
    counts = len(pairs), sum(bool(old.keys & new.keys) for old, new in pairs)
    return sum(2 * count > min(len(known), len(listed)) for count in counts)


def recognized(known: Sequence[Pupil], listed: Sequence[Pupil]) -> tuple[list[Pupil], list[str]]:
    """All whom a class has had, with this list's; and the name that each of those has in the room.

    Lists may number namesakes differently, so the room goes by their IDs and keeps its own names.
    """
    with warnings.catch_warnings(action="ignore"):
        old, new, names = join(known, listed, len(known))
    pairs = zip((pupil.name for pupil in listed), names, strict=True)
    return old + new, [given if name_key(given) == name_key(own) else own for given, own in pairs]


class Roll:
    """A class list as pupils see it. It is false if there is none, and any name may join.

    >>> Roll([Pupil("Sam", ("4017",)), Pupil("Sam", ("4231",)), Pupil("Kim")]).labels
    {'Sam': 'Sam (1), ID ending in 17', 'Sam (2)': 'Sam (2), ID ending in 31', 'Kim': 'Kim'}
    """

    def __init__(self, pupils: Iterable[Pupil] = ()) -> None:
        pupils = list(pupils)
        names = told_apart(pupil.name for pupil in pupils)
        self.pupils = [replace(p, name=name) for p, name in zip(pupils, names, strict=True)]
        self.labels = {name: name for name in names}
        self._by_label = {name_key(name): name for name in names}
        for pupil, (numbered, clue) in namesakes(self.pupils).items():
            self.labels[pupil.name] = label = ", ".join(filter(None, [numbered, clue]))
            self._by_label.pop(name_key(pupil.name), None)  # The bare name could be either's.
            self._by_label |= dict.fromkeys(map(name_key, (numbered, label)), pupil.name)
        self._register = Register(map(Pupil, names))

    def __bool__(self) -> bool:
        return bool(self.labels)

    def find(self, text: str) -> list[str]:
        """The names that this text may mean, in any letter case."""
        if name := self._by_label.get(name_key(text)):
            return [name]
        return self._register.exactly(text)

    def read(self, text: str) -> str:
        """The name of whoever typed this. Errors hold no name, since the wall may show them."""
        name = tidy(text)
        if not (self and name):
            if not 0 < len(name) <= LONGEST_NAME:
                raise InputError(f"Type a name of up to {LONGEST_NAME} letters.")
            return name
        found = self.find(name)
        if len(found) != 1:
            why = "More than one pupil has that name" if found else "That name is not on the list"
            raise InputError(f"{why}. Pick yours from the list.")
        return found[0]
