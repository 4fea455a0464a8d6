"""Seating: who is in the room, what the class is playing, and who sits with whom."""

import hashlib
import random
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from quetwidgets.classroom.names import name_key, tidy
from quetwidgets.classroom.room.activity import EVERYONE, Activity
from quetwidgets.classroom.room.session import Desk
from quetwidgets.classroom.room.store import Change, Ledger
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.roster.register import Register
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.core.versus import Versus
from quetwidgets.errors import InputError, QuetError
from quetwidgets.words import quote

MOST_PUPILS, LONGEST_NAME, MOST_DESKS = 400, 40, 10_000


@dataclass
class Attendee:
    """`seal` is the hash of their token. While it is empty, their seat is free to be taken."""

    number: int
    name: str
    seal: str = ""
    removed: bool = False


def _seal_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Seating:
    """A method that alters anything does so through a Change. `class_list` may be empty."""

    def __init__(self, ledger: Ledger, activity: Activity, class_list: list[str]) -> None:
        self._ledger, self._class_list = ledger, class_list
        self._everyone = [
            Attendee(
                entry["number"].integer(),
                entry["name"].text(),
                entry["seal"].text(),
                entry["removed"].truth(),
            )
            for entry in ledger.under("pupil/").values()
        ]
        self._everyone.sort(key=lambda pupil: pupil.number)
        self.activity = activity
        self.desks: list[Desk] = []
        self._met: set[str] = set()

    def key_for(self, activity: Activity) -> str:
        """A cell run again after a restart means what it meant before, whatever it deals."""
        latest = self._ledger.under("latest/").get(activity.likeness)
        return latest.text() if latest and activity.likeness not in self._met else activity.key

    def begin(self, change: Change, activity: Activity, key: str) -> None:
        """Go to the activity of this key, as it was left. `activity` is it, or lends to it."""
        stored = self._ledger.under("activity/").get(key)
        begun = Activity.read(stored).lent_by(activity) if stored else activity
        games, desks = self._ledger.under(f"game/{key}/"), []
        for number, entry in self._ledger.under(f"desk/{key}/").items():
            desk = Desk(int(number), begun, entry["name"].text(), self._ledger)
            pairs = (pair.each(2, exactly=True) for pair in entry["sitters"].each(2))
            desk.sitters = {player.integer(): pupil.integer() for player, pupil in pairs}
            desk.is_left = entry["left"].truth()
            if number in games:
                desk.recall(games[number])
            desks.append(desk)
        desks.sort(key=lambda desk: desk.number)
        met = self._met | {begun.likeness} & {activity.likeness}
        change.set(self, activity=begun, desks=desks, _met=met)
        change.entries |= {f"activity/{key}": begun.as_json(), f"latest/{begun.likeness}": key}

    def revise(self, change: Change, game: Game[Any]) -> None:
        """New desks start from this game."""
        activity = replace(self.activity, games={EVERYONE: game})
        change.entries[f"activity/{activity.key}"] = activity.as_json()
        for holder in (self, *self.desks):
            change.set(holder, activity=activity)

    @property
    def pupils(self) -> list[Attendee]:
        return [pupil for pupil in self._everyone if not pupil.removed]

    @property
    def listed(self) -> list[str]:
        """The names that may join; empty if any may."""
        return self._class_list if EVERYONE in self.activity.games else list(self.activity.games)

    @property
    def awaited(self) -> list[str]:
        taken = {name_key(pupil.name) for pupil in self.pupils if pupil.seal}
        return [name for name in self.listed if name_key(name) not in taken]

    def pupil(self, number: int) -> Attendee:
        return self._everyone[number]

    def bearer(self, token: str) -> Attendee | None:
        seal = _seal_of(token)
        return next((pupil for pupil in self.pupils if pupil.seal == seal), None)

    def _named(self, name: str) -> Attendee | None:
        return next((p for p in self.pupils if name_key(p.name) == name_key(name)), None)

    def _read_name(self, text: str) -> str:
        name = tidy(text)
        if self.listed and name:
            try:
                return Register(map(Pupil, self.listed)).one(name)
            except QuetError:
                raise InputError(f"{quote(name)} is not on the list. Pick your name.") from None
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"Type a name of up to {LONGEST_NAME} letters.")
        return name

    def admit(self, change: Change, text: str, token: str, is_locked: bool) -> Attendee:
        """The page draws the token, so that it can try again if our answer is lost."""
        if pupil := self.bearer(token):
            return pupil
        name = self._read_name(text)
        pupil = self._named(name)
        if pupil and pupil.seal:
            raise InputError(
                f"{pupil.name} is here already. If that is you, ask your teacher to free your "
                "seat. If not, add a letter to your name."
            )
        if pupil is None and is_locked:
            raise InputError("The door is locked. Ask your teacher to let you in.")
        if pupil is None and (len(self.pupils) == MOST_PUPILS or len(self._everyone) > MOST_DESKS):
            raise InputError(f"The room is full: it takes {MOST_PUPILS} pupils.")
        if pupil is None:
            pupil = Attendee(len(self._everyone), name)
            change.set(self, _everyone=[*self._everyone, pupil])
        _amend(change, pupil, seal=_seal_of(token))
        return pupil

    def rename(self, change: Change, pupil: Attendee, text: str) -> None:
        name = self._read_name(text)
        if self._named(name) not in (None, pupil):
            raise InputError(f"{name} is here already.")
        if name != pupil.name and EVERYONE not in self.activity.games:
            self._rearrange(change, self._desks_of(pupil), [])  # The puzzle goes with the name.
        _amend(change, pupil, name=name)

    def free(self, change: Change, pupil: Attendee) -> None:
        """Let whoever gives this name next go on with the work."""
        _amend(change, pupil, seal="")

    def remove(self, change: Change, pupil: Attendee) -> None:
        self._rearrange(change, self._desks_of(pupil), [])
        _amend(change, pupil, removed=True)

    @property
    def open_desks(self) -> list[Desk]:
        return [desk for desk in self.desks if not desk.is_left]

    def _desks_of(self, pupil: Attendee) -> list[Desk]:
        return [desk for desk in self.open_desks if pupil.number in desk.sitters.values()]

    def places_of(self, pupil: Attendee) -> Iterator[tuple[Desk, int]]:
        """Every desk at which they have played this activity, and as which player."""
        for desk in self.desks:
            yield from ((desk, p) for p, sitter in desk.sitters.items() if sitter == pupil.number)

    def place_of(self, pupil: Attendee) -> tuple[Desk, int] | None:
        return next((place for place in self.places_of(pupil) if not place[0].is_left), None)

    def seat(self, change: Change, pupil: Attendee) -> None:
        """In pairs, a newcomer takes the computer's place at the odd one's desk."""
        games = self.activity.games
        if self.place_of(pupil) or not (EVERYONE in games or pupil.name in games):
            return
        odd = next((d for d in self.open_desks if self.activity.pairs and 2 not in d.sitters), None)
        if odd is None:
            self._rearrange(change, [], [[pupil.number]])
        elif odd.is_touched and not (odd.headways and odd.headways[1].ended):
            _reseat(change, odd, sitters=odd.sitters | {2: pupil.number})
        else:
            self._rearrange(change, [odd], [[odd.sitters[1], pupil.number]])

    def pair_again(self, change: Change, present: Iterable[Attendee]) -> None:
        """With new partners, if a few shuffles find them. Those who are away sit down on return."""
        old = {frozenset(desk.sitters.values()) for desk in self.open_desks}
        numbers = [pupil.number for pupil in present]

        def shuffled() -> list[list[int]]:
            order = random.sample(numbers, len(numbers))
            return [order[i : i + 2] for i in range(0, len(order), 2)]

        tries = (shuffled() for _ in range(30))
        best = min(tries, key=lambda pairs: len(old.intersection(map(frozenset, pairs))))
        self._rearrange(change, self.open_desks, best)

    def may_replay(self, desk: Desk) -> bool:
        is_over = bool(desk.headways) and desk.headways[1].ended
        return is_over and not desk.is_left and isinstance(self.activity.sample, Versus)

    def rematch(self, change: Change, desk: Desk, document: Json) -> None:
        """The players change sides, and play this game."""
        if desk in self.desks and self.may_replay(desk):
            self._rearrange(change, [desk], [[*desk.sitters.values()][::-1]])
            change.entries |= self.desks[-1].deal(document)

    def _rearrange(self, change: Change, left: list[Desk], sitting: list[list[int]]) -> None:
        if len(self.desks) + len(sitting) > MOST_DESKS:
            raise InputError(f"An activity can have at most {MOST_DESKS:,} games.")
        for desk in left:
            _reseat(change, desk, is_left=True)
        for pupils in sitting:
            desk = Desk(len(self.desks), self.activity, self.pupil(pupils[0]).name, self._ledger)
            _reseat(change, desk, sitters=dict(enumerate(pupils, 1)))
            change.set(self, desks=[*self.desks, desk])


def _amend(change: Change, pupil: Attendee, **attributes: object) -> None:
    change.set(pupil, **attributes)
    change.entries[f"pupil/{pupil.number}"] = asdict(pupil)


def _reseat(change: Change, desk: Desk, **attributes: object) -> None:
    change.set(desk, **attributes)
    change.entries[f"desk/{desk.entry}"] = desk.seating_json()
