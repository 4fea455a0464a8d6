"""Timetable: which class is in the room, and which of its activities the teacher's game is.

A file may hold several classes. Each has its own pupils, and its own copy of every activity.
"""

from dataclasses import astuple, replace

from quetwidgets.classroom.room.activity import Activity, signs_in
from quetwidgets.classroom.room.roll import kinship, recognized
from quetwidgets.classroom.room.store import Change, Store
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.core.stored import Stored

_MOST = 10**6


def group_of(key: str) -> int:
    """The class whose activity has this key. Version 1 had only one class."""
    return int(key.rpartition("-")[0] or 0)


class Timetable:
    """`group` is the number of the class that is here, and `lists` has each class's names.
    `known` has all who have been on each class's lists, with their IDs and emails.

    `drawn` has the keys of this lesson's activities that had no seed, in their order. After a
    break, the cells draw other games, and each is taken for the next of these that it is like.
    """

    def __init__(self, store: Store, is_same_lesson: bool) -> None:
        self._store, self.group = store, 0
        self.lists: list[list[str]] = [[]]
        self.known: list[list[Pupil]] = [[]]
        self.drawn: list[str] = []
        self._meant: dict[tuple[int, str], str] = {}
        if kept := store.under("classes").get(""):
            self.lists = [_texts(names) for names in kept["lists"].each(_MOST)]
            self.known = [[*map(Pupil, names)] for names in self.lists]
            if "known" in kept:
                classes = kept["known"].each(len(self.lists), exactly=True)
                self.known = [[*map(_pupil, some.each(_MOST))] for some in classes]
            self.group = kept["now"].integer()
            self.drawn = _texts(kept["drawn"]) if is_same_lesson else []
            if self.group not in range(len(self.lists)):
                raise kept["now"].wrong("the number of a class")

    def set(self, change: Change, **attributes: object) -> None:
        change.set(self, **attributes)
        known = [[*map(astuple, pupils)] for pupils in self.known]
        state = {"now": self.group, "lists": self.lists, "drawn": self.drawn}
        change.entries["classes"] = state | {"known": known}

    def add_class(self, change: Change) -> None:
        self.set(change, group=len(self.lists), lists=[*self.lists, []], known=[*self.known, []])

    def listed_as(self, pupils: list[Pupil]) -> int | None:
        """The class that has had most of these pupils, if there is any."""
        groups = (self.group, *reversed(range(len(self.known))))
        kin = {group: kinship(self.known[group], pupils) for group in groups}
        return max(kin, key=kin.__getitem__) if any(kin.values()) else None

    def take_up(self, change: Change, given: Activity) -> Activity:
        """The class's own copy of an activity: as it was left, if the class has had it."""
        known = [*self.known]
        known[self.group], names = recognized(known[self.group], given.roll.pupils)
        given = given.with_names(names)
        stored = {k: v for k, v in self._store.under("activity/").items() if self._is_ours(k)}
        key = self._key_for(given, stored)
        if key in stored:
            found = given.taking_up(Activity.read(stored[key]))
        else:
            found = replace(given, key=key)
        lists = [*self.lists]
        lists[self.group] = list(given.roll.labels) or lists[self.group]
        drawn = [*dict.fromkeys([*self.drawn, key])] if given.is_drawn else self.drawn
        meant = self._meant | {(self.group, given.key): key}
        self.set(change, lists=lists, known=known, drawn=drawn, _meant=meant)
        change.entries[f"activity/{key}"] = found.as_json()
        return found

    def _is_ours(self, key: str) -> bool:
        return group_of(key) == self.group

    def _key_for(self, given: Activity, stored: dict[str, Stored]) -> str:
        own = self._meant.get((self.group, given.key), f"{self.group}-{given.key}")
        if own in stored:
            return own
        for key, entry in reversed(stored.items()):
            signs = signs_in(entry)
            shared = [some[0] in signs[name] for name, some in given.signs.items() if name in signs]
            # A homework may deal one pupil another task, once a newcomer's is too like theirs.
            if 2 * sum(shared) > len(shared) and entry["pairs"].truth() == given.pairs:
                return key
        unmet = (key for key in self.drawn if key in stored and key not in self._meant.values())
        return next((k for k in unmet if stored[k]["likeness"].text() == given.likeness), own)

    def played(self) -> list[str]:
        """The keys of the activities in which any class has worked, the latest first."""
        return [*dict.fromkeys(name.split("/")[0] for name in self._store.names("game/")[::-1])]


def _pupil(stored: Stored) -> Pupil:
    name, ids, emails, columns = stored.each(4, exactly=True)
    cells = (_texts(pair, 2) for pair in columns.each(_MOST))
    return Pupil(name.text(), (*_texts(ids),), (*_texts(emails),), tuple((a, b) for a, b in cells))


def _texts(stored: Stored, count: int = 0) -> list[str]:
    return [text.text() for text in stored.each(count or _MOST, exactly=bool(count))]
