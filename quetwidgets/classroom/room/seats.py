"""Seating: who is in the room, what the class is playing, and who sits with whom."""

import hashlib
import random
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from quetwidgets.classroom.names import name_key, tidy
from quetwidgets.classroom.room.activity import EVERYONE, Activity
from quetwidgets.classroom.room.session import Session
from quetwidgets.classroom.room.store import Change, Store
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.roster.register import Register
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.core.versus import Versus
from quetwidgets.errors import InputError, QuetError
from quetwidgets.words import quote

MOST_PUPILS, LONGEST_NAME, MOST_SESSIONS = 400, 40, 10_000


@dataclass
class Participant:
    """A pupil in the room. `seal` is the hash of their token, and empty if the seat is free."""

    number: int
    name: str
    seal: str = ""
    removed: bool = False


def _seal_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Seating:
    """Keeps the pupils and their sessions, and alters them only through a Change."""

    def __init__(self, store: Store, activity: Activity, class_list: list[str]) -> None:
        self._store, self._class_list = store, class_list
        self._everyone = [
            Participant(
                entry["number"].integer(),
                entry["name"].text(),
                entry["seal"].text(),
                entry["removed"].truth(),
            )
            for entry in store.under("pupil/").values()
        ]
        self._everyone.sort(key=lambda pupil: pupil.number)
        self.activity = activity
        self.sessions: list[Session] = []
        self._met: set[str] = set()

    def key_for(self, activity: Activity) -> str:
        """The key to go on under. A cell run again after a restart means what it meant before."""
        latest = self._store.under("latest/").get(activity.likeness)
        return latest.text() if latest and activity.likeness not in self._met else activity.key

    def begin(self, change: Change, activity: Activity, key: str) -> None:
        """Go to the activity of this key, as it was left. `activity` is it, or lends to it."""
        stored = self._store.under("activity/").get(key)
        begun = Activity.read(stored).lent_by(activity) if stored else activity
        games, sessions = self._store.under(f"game/{key}/"), []
        for number, entry in self._store.under(f"desk/{key}/").items():
            session = Session(int(number), begun, entry["name"].text(), self._store)
            pairs = (pair.each(2, exactly=True) for pair in entry["sitters"].each(2))
            session.sitters = {player.integer(): pupil.integer() for player, pupil in pairs}
            session.is_left = entry["left"].truth()
            if number in games:
                session.recall(games[number])
            sessions.append(session)
        sessions.sort(key=lambda session: session.number)
        met = self._met | {begun.likeness} & {activity.likeness}
        change.set(self, activity=begun, sessions=sessions, _met=met)
        change.entries |= {f"activity/{key}": begun.as_json(), f"latest/{begun.likeness}": key}

    def revise(self, change: Change, game: Game[Any]) -> None:
        """Make new sessions start from this game."""
        activity = replace(self.activity, games={EVERYONE: game})
        change.entries[f"activity/{activity.key}"] = activity.as_json()
        for holder in (self, *self.sessions):
            change.set(holder, activity=activity)

    @property
    def pupils(self) -> list[Participant]:
        return [pupil for pupil in self._everyone if not pupil.removed]

    @property
    def listed(self) -> list[str]:
        """The names that may join; empty if any may."""
        return self._class_list if EVERYONE in self.activity.games else list(self.activity.games)

    @property
    def awaited(self) -> list[str]:
        taken = {name_key(pupil.name) for pupil in self.pupils if pupil.seal}
        return [name for name in self.listed if name_key(name) not in taken]

    def pupil(self, number: int) -> Participant:
        return self._everyone[number]

    def bearer(self, token: str) -> Participant | None:
        seal = _seal_of(token)
        return next((pupil for pupil in self.pupils if pupil.seal == seal), None)

    def _named(self, name: str) -> Participant | None:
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

    def admit(self, change: Change, text: str, token: str, is_locked: bool) -> Participant:
        """Let a pupil in. Their page draws the token, so it can try again if our answer is lost."""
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
        if pupil is None and (
            len(self.pupils) == MOST_PUPILS or len(self._everyone) > MOST_SESSIONS
        ):
            raise InputError(f"The room is full: it takes {MOST_PUPILS} pupils.")
        if pupil is None:
            pupil = Participant(len(self._everyone), name)
            change.set(self, _everyone=[*self._everyone, pupil])
        _amend(change, pupil, seal=_seal_of(token))
        return pupil

    def rename(self, change: Change, pupil: Participant, text: str) -> None:
        name = self._read_name(text)
        if self._named(name) not in (None, pupil):
            raise InputError(f"{name} is here already.")
        if name != pupil.name and EVERYONE not in self.activity.games:
            self._rearrange(change, self._sessions_of(pupil), [])  # The puzzle goes with the name.
        _amend(change, pupil, name=name)

    def free(self, change: Change, pupil: Participant) -> None:
        """Let whoever gives this name next go on with the work."""
        _amend(change, pupil, seal="")

    def remove(self, change: Change, pupil: Participant) -> None:
        self._rearrange(change, self._sessions_of(pupil), [])
        _amend(change, pupil, removed=True)

    @property
    def open_sessions(self) -> list[Session]:
        return [session for session in self.sessions if not session.is_left]

    def _sessions_of(self, pupil: Participant) -> list[Session]:
        return [
            session for session in self.open_sessions if pupil.number in session.sitters.values()
        ]

    def places_of(self, pupil: Participant) -> Iterator[tuple[Session, int]]:
        """Every session in which they have played this activity, and as which player."""
        for session in self.sessions:
            yield from (
                (session, p) for p, sitter in session.sitters.items() if sitter == pupil.number
            )

    def place_of(self, pupil: Participant) -> tuple[Session, int] | None:
        return next((place for place in self.places_of(pupil) if not place[0].is_left), None)

    def seat(self, change: Change, pupil: Participant) -> None:
        """Give a pupil a session. In pairs, they take the computer's place beside the odd one."""
        games = self.activity.games
        if self.place_of(pupil) or not (EVERYONE in games or pupil.name in games):
            return
        odd = next(
            (d for d in self.open_sessions if self.activity.pairs and 2 not in d.sitters), None
        )
        if odd is None:
            self._rearrange(change, [], [[pupil.number]])
        elif odd.is_touched and not (odd.scores and odd.scores[1].ended):
            _reseat(change, odd, sitters=odd.sitters | {2: pupil.number})
        else:
            self._rearrange(change, [odd], [[odd.sitters[1], pupil.number]])

    def pair_again(self, change: Change, present: Iterable[Participant]) -> None:
        """Seat those present with new partners, if shuffling finds any. Others sit on return."""
        old = {frozenset(session.sitters.values()) for session in self.open_sessions}
        numbers = [pupil.number for pupil in present]

        def shuffled() -> list[list[int]]:
            order = random.sample(numbers, len(numbers))
            return [order[i : i + 2] for i in range(0, len(order), 2)]

        tries = (shuffled() for _ in range(30))
        best = min(tries, key=lambda pairs: len(old.intersection(map(frozenset, pairs))))
        self._rearrange(change, self.open_sessions, best)

    def may_replay(self, session: Session) -> bool:
        is_over = bool(session.scores) and session.scores[1].ended
        return is_over and not session.is_left and isinstance(self.activity.sample, Versus)

    def rematch(self, change: Change, session: Session, document: Json) -> None:
        """Start this game for a session's players, who change sides."""
        if session in self.sessions and self.may_replay(session):
            self._rearrange(change, [session], [[*session.sitters.values()][::-1]])
            change.entries |= self.sessions[-1].deal(document)

    def _rearrange(self, change: Change, left: list[Session], sitting: list[list[int]]) -> None:
        if len(self.sessions) + len(sitting) > MOST_SESSIONS:
            raise InputError(f"An activity can have at most {MOST_SESSIONS:,} games.")
        for session in left:
            _reseat(change, session, is_left=True)
        for pupils in sitting:
            session = Session(
                len(self.sessions), self.activity, self.pupil(pupils[0]).name, self._store
            )
            _reseat(change, session, sitters=dict(enumerate(pupils, 1)))
            change.set(self, sessions=[*self.sessions, session])


def _amend(change: Change, pupil: Participant, **attributes: object) -> None:
    change.set(pupil, **attributes)
    change.entries[f"pupil/{pupil.number}"] = asdict(pupil)


def _reseat(change: Change, session: Session, **attributes: object) -> None:
    change.set(session, **attributes)
    change.entries[f"desk/{session.entry}"] = session.seating_json()
