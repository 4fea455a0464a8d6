"""Seating: who is in the room, what the class is playing, and who sits with whom."""

import hashlib
import random
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from itertools import chain
from typing import Any

from quetwidgets.classroom.names import name_key, told_apart
from quetwidgets.classroom.room.activity import EVERYONE, Activity
from quetwidgets.classroom.room.effort import Effort
from quetwidgets.classroom.room.session import Session
from quetwidgets.classroom.room.store import Change, Store
from quetwidgets.classroom.room.timetable import Timetable
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.errors import InputError

MOST_PUPILS, MOST_SESSIONS = 400, 10_000
_name_key = lru_cache(4096)(name_key)


@dataclass
class Participant:
    """A pupil of the class `group`. `seal` is their token's hash, or empty for a free seat."""

    number: int
    name: str
    seal: str = ""
    removed: bool = False
    group: int = 0


def _seal_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Seating:
    """Keeps the pupils and their sessions, and alters them only through a Change."""

    def __init__(self, store: Store, given: Activity, timetable: Timetable) -> None:
        self._store, self.timetable = store, timetable
        self._everyone = [
            Participant(
                entry["number"].integer(),
                entry["name"].text(),
                entry["seal"].text(),
                entry["removed"].truth(),
                entry["group"].integer() if "group" in entry else 0,
            )
            for entry in store.under("pupil/").values()
        ]
        self._everyone.sort(key=lambda pupil: pupil.number)
        self.given = self.activity = given
        """The activity as the teacher last set it, and the class's own copy of that."""
        self.sessions: list[Session] = []
        self._last_at: dict[int, Session] = {}

    def begin(self, change: Change, given: Activity) -> None:
        """Go to an activity. A list that is mostly of other names is another class's."""
        timetable, group = self.timetable, self.timetable.listed_as(given.roll.pupils)
        if group is not None:
            timetable.set(change, group=group)
        elif given.roll and timetable.lists[timetable.group]:
            timetable.add_class(change)
        self._take_up(change, given)

    def _take_up(self, change: Change, given: Activity) -> None:
        known = {name_key(pupil.name) for pupil in self.timetable.known[self.timetable.group]}
        activity = self.timetable.take_up(change, given)
        change.set(self, given=given, activity=activity, sessions=self.stored_sessions(activity))
        spelt = {name_key(name): name for name in activity.roll.labels}
        for pupil in self.pupils if given.roll else ():
            if name_key(pupil.name) not in known:
                self._enrol(change, pupil)
            elif (name := spelt.get(name_key(pupil.name), pupil.name)) != pupil.name:
                _amend(change, pupil, name=name)

    def _enrol(self, change: Change, pupil: Participant) -> None:
        """Spell a pupil's name as the list does. One with a namesake must say which they are."""
        found = self.activity.roll.find(pupil.name)
        if len(found) == 1 and self._named(found[0]) in (None, pupil):
            _amend(change, pupil, name=found[0])
        elif pupil.name in self.activity.roll.labels:
            _amend(change, pupil, name=f"{pupil.name}?")

    def stored_sessions(self, activity: Activity) -> list[Session]:
        games, sessions = self._store.under(f"game/{activity.key}/"), []
        for number, entry in self._store.under(f"desk/{activity.key}/").items():
            session = Session(int(number), activity, entry["name"].text(), self._store)
            pairs = (pair.each(2, exactly=True) for pair in entry["sitters"].each(2))
            session.sitters = {player.integer(): pupil.integer() for player, pupil in pairs}
            session.is_left = entry["left"].truth()
            if number in games:
                session.recall(games[number])
            sessions.append(session)
        return sorted(sessions, key=lambda session: session.number)

    def next_class(self, change: Change) -> None:
        """Put this class and its work aside, and wait for another."""
        self.timetable.add_class(change)
        self._take_up(change, self.given)

    def join_classes(self, change: Change, group: int, present: set[int]) -> None:
        """Bring back an earlier class, and put this one's pupils and games into it.

        One who has the name of somebody not `present` is that pupil, on another device.
        """
        newcomers, sessions = self.pupils, self.sessions
        self.timetable.set(change, group=group)
        self._take_up(change, self.given)
        for pupil in newcomers:
            known = self._named(pupil.name)
            if known and known.number not in present:
                _amend(change, known, seal=pupil.seal)
                _amend(change, pupil, seal="")
            else:
                [name] = told_apart([pupil.name], [one.name for one in self.pupils])
                _amend(change, pupil, group=group, name=name)
        for old in sessions:
            if old.document and all(self.is_here(self.pupil(n)) for n in old.sitters.values()):
                self._rearrange(change, [], [old.sitters])
                _reseat(change, self.sessions[-1], is_left=old.is_left, efforts=old.efforts)
                change.entries |= self.sessions[-1].deal(old.document)

    def revise(self, change: Change, game: Game[Any]) -> None:
        """Make new sessions, and any next class, start from this game."""
        activity = self.activity.revised(game)
        change.entries[f"activity/{activity.key}"] = activity.as_json()
        change.set(self, given=replace(activity, key=self.given.key))
        for holder in (self, *self.sessions):
            change.set(holder, activity=activity)

    def is_here(self, pupil: Participant) -> bool:
        """Whether they are of the class that has the room."""
        return pupil.group == self.timetable.group and not pupil.removed

    def members(self, group: int) -> list[Participant]:
        return [pupil for pupil in self._everyone if pupil.group == group and not pupil.removed]

    @property
    def pupils(self) -> list[Participant]:
        return self.members(self.timetable.group)

    @property
    def awaited(self) -> list[str]:
        """The labels of the list's names that nobody has taken."""
        taken = {pupil.name for pupil in self.pupils if pupil.seal}
        return [label for name, label in self.activity.roll.labels.items() if name not in taken]

    def pupil(self, number: int) -> Participant:
        return self._everyone[number]

    def bearer(self, token: str) -> Participant | None:
        """Whoever has this token, in any class."""
        seal = _seal_of(token)
        return next((p for p in self._everyone if p.seal == seal and not p.removed), None)

    def _named(self, name: str) -> Participant | None:
        key = _name_key(name)
        return next((pupil for pupil in self.pupils if _name_key(pupil.name) == key), None)

    def admit(self, change: Change, text: str, token: str, is_locked: bool) -> Participant:
        """Let a pupil in. Their page draws the token, so it can try again if our answer is lost."""
        if pupil := self.bearer(token):
            return pupil
        name = self.activity.roll.read(text)
        pupil = self._named(name)
        if pupil and pupil.seal:
            cure = "pick your own name" if self.activity.roll else "add a letter to your name"
            raise InputError(
                f"{pupil.name} is here already. If that is you, ask your teacher to free your "
                f"seat. If not, {cure}."
            )
        if pupil is None and is_locked:
            raise InputError("The door is locked. Ask your teacher to let you in.")
        if pupil is None and (
            len(self.pupils) == MOST_PUPILS or len(self._everyone) > MOST_SESSIONS
        ):
            raise InputError(f"The room is full: it takes {MOST_PUPILS} pupils.")
        if pupil is None:
            pupil = Participant(len(self._everyone), name, group=self.timetable.group)
            change.set(self, _everyone=[*self._everyone, pupil])
        _amend(change, pupil, seal=_seal_of(token))
        return pupil

    def rename(self, change: Change, pupil: Participant, text: str) -> None:
        name = self.activity.roll.read(text)
        if self._named(name) not in (None, pupil):
            raise InputError("A pupil of that name is here already.")
        if name != pupil.name and EVERYONE not in self.activity.games:
            self._unseat(change, pupil)  # The puzzle goes with the name.
        _amend(change, pupil, name=name)

    def free(self, change: Change, pupil: Participant) -> None:
        """Let whoever gives this name next go on with the work."""
        _amend(change, pupil, seal="")

    def remove(self, change: Change, pupil: Participant) -> None:
        self._unseat(change, pupil)
        _amend(change, pupil, removed=True)

    def _unseat(self, change: Change, pupil: Participant) -> None:
        """Take a pupil out of their game. A partner goes on with it, against the computer."""
        if place := self.place_of(pupil):
            staying = {p: sitter for p, sitter in place[0].sitters.items() if p != place[1]}
            _reseat(change, place[0], **({"sitters": staying} if staying else {"is_left": True}))

    @property
    def open_sessions(self) -> list[Session]:
        return [session for session in self.sessions if not session.is_left]

    def holds(self, session: Session) -> bool:
        return self.sessions[session.number : session.number + 1] == [session]

    def place_of(self, pupil: Participant) -> tuple[Session, int] | None:
        """The session in which they are playing, and as which player."""
        last = self._last_at.get(pupil.number)
        for session in chain([last] if last and self.holds(last) else [], self.sessions):
            if not session.is_left and (player := session.player_of(pupil.number)):
                self._last_at[pupil.number] = session
                return session, player
        return None

    def seat(self, change: Change, pupil: Participant) -> None:
        """Give a pupil a session. In pairs, they take the computer's place beside the odd one."""
        activity = self.activity
        if self.place_of(pupil) or not self.is_here(pupil):
            return
        if EVERYONE not in activity.games and not self._needs_own_game(change, pupil):
            return
        singles = (one for one in self.open_sessions if len(one.sitters) == 1)
        odd = next(singles, None) if activity.pairs else None
        if odd is None:
            self._rearrange(change, [], [{1: pupil.number}])
        elif odd.is_touched and not odd.is_over:
            [free] = {1, 2} - odd.sitters.keys()
            sitters = dict(sorted((odd.sitters | {free: pupil.number}).items()))
            _reseat(change, odd, sitters=sitters, efforts=odd.efforts | {free: Effort()})
        else:
            self._rearrange(
                change, [odd], [dict(enumerate([*odd.sitters.values(), pupil.number], 1))]
            )

    def _needs_own_game(self, change: Change, pupil: Participant) -> bool:
        """Whether a pupil is to start their name's game. One who was renamed back takes it up."""
        if pupil.name not in self.activity.roll.labels:
            return False
        own = [s for s in self.sessions if s.name == pupil.name and s.sitters == {1: pupil.number}]
        for session in own[-1:]:
            _reseat(change, session, is_left=False)
        return not own

    def pair_again(self, change: Change, present: Iterable[Participant]) -> None:
        """Seat those present with new partners, if shuffling finds any. Others sit on return."""
        old = {frozenset(session.sitters.values()) for session in self.open_sessions}
        numbers = [pupil.number for pupil in present]

        def shuffled() -> list[list[int]]:
            order = random.sample(numbers, len(numbers))
            return [order[i : i + 2] for i in range(0, len(order), 2)]

        tries = (shuffled() for _ in range(30))
        best = min(tries, key=lambda pairs: len(old.intersection(map(frozenset, pairs))))
        self._rearrange(change, self.open_sessions, [dict(enumerate(two, 1)) for two in best])

    def may_replay(self, session: Session) -> bool:
        is_over = session.is_over or any(score.stalled for score in session.scores.values())
        return is_over and not session.is_left and self.activity.has_rivals

    def rematch(self, change: Change, session: Session, document: Json) -> None:
        """Start this game for a session's players. Two of them change sides."""
        if self.holds(session) and self.may_replay(session):
            self._rearrange(
                change, [session], [dict(enumerate([*session.sitters.values()][::-1], 1))]
            )
            change.entries |= self.sessions[-1].deal(document)

    def _rearrange(
        self, change: Change, left: list[Session], sitting: list[dict[int, int]]
    ) -> None:
        if len(self.sessions) + len(sitting) > MOST_SESSIONS:
            raise InputError(f"An activity can have at most {MOST_SESSIONS:,} games.")
        for session in left:
            _reseat(change, session, is_left=True)
        for sitters in sitting:
            name = self.pupil(sitters[min(sitters)]).name
            session = Session(len(self.sessions), self.activity, name, self._store)
            _reseat(change, session, sitters=sitters)
            change.set(self, sessions=[*self.sessions, session])


def _amend(change: Change, pupil: Participant, **attributes: object) -> None:
    change.set(pupil, **attributes)
    change.entries[f"pupil/{pupil.number}"] = asdict(pupil)


def _reseat(change: Change, session: Session, **attributes: object) -> None:
    change.set(session, **attributes)
    change.entries[f"desk/{session.entry}"] = session.seating_json()
