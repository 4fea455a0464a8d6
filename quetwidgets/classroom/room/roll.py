"""Roll: the names that may join a room, and how namesakes tell theirs apart."""

from collections.abc import Iterable
from dataclasses import replace

from quetwidgets.classroom.names import name_key, tidy, told_apart
from quetwidgets.classroom.roster.namesakes import namesakes
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.roster.register import Register
from quetwidgets.errors import InputError

LONGEST_NAME = 40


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
