"""Dispatcher: passes intents to the sessions, and their views to whoever may see them.

All of it runs on the event loop, and none of it runs a rule.
"""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import asdict, replace
from functools import partial
from typing import Any, NamedTuple, Protocol

from quetwidgets.classroom.room.activity import Activity
from quetwidgets.classroom.room.admission import Keys
from quetwidgets.classroom.room.process import Past
from quetwidgets.classroom.room.seats import Participant, Seating
from quetwidgets.classroom.room.session import Action, Session
from quetwidgets.classroom.room.store import Change, Store
from quetwidgets.classroom.room.timetable import Timetable
from quetwidgets.core.stored import Json
from quetwidgets.core.versus import other
from quetwidgets.errors import QuetError
from quetwidgets.words import listing

MOST_DEVICES = 3
_PROGRESS_SECONDS, _HOGGING_SECONDS, _RETRY_SECONDS = 0.3, 0.1, 0.5
_CRASH_SECONDS, _LESSON_SECONDS = 180, 3 * 3600
"""How long after its last write a file may have the same pupils waiting, and the same lesson."""


class Device(Protocol):
    """A pupil's open page."""

    def refresh(self) -> None: ...

    def dismiss(self, why: str) -> None: ...


class _Situation(NamedTuple):
    """What a pupil is told of, if it changes."""

    activity: str
    session: int
    rival: str
    sent: tuple[str, ...]

    def since(self, old: "_Situation") -> str:
        against = self.rival and f" You play {self.rival}."
        if self.activity != old.activity:
            return f"Your teacher has moved you to another game.{against}"
        if self.session != old.session:
            return f"This is a new game.{against}"
        rules = listing(dict.fromkeys(self.sent[len(old.sent) :]), most=3)
        news = [rules and f"Your teacher has changed {rules}."]
        news += [f"You go on against {self.rival}."] if self.rival != old.rival else []
        return " ".join(news).strip()


class Dispatcher:
    """Runs the room. Each action is one write, told to nobody before, and undone if that fails."""

    def __init__(self, store: Store, activity: Activity, past: Past) -> None:
        timetable = Timetable(store, past.seconds < _LESSON_SECONDS)
        self.store, self.seating = store, Seating(store, activity, timetable)
        self.keys, self.is_paused, self.is_locked, self.is_open = Keys(), False, False, False
        self.address = ""
        """Which of this computer's addresses the teacher has chosen."""
        if kept := store.under("room").get(""):
            texts = (kept[name].text() for name in ("code", "link", "wall"))
            self.keys = Keys(kept["port"].integer(), *texts)
            self.is_paused, self.is_locked = kept["paused"].truth(), kept["locked"].truth()
            self.address = kept["address"].text() if "address" in kept else ""
        if not self.seating.pupils:
            timetable.drawn = []  # Nobody has seen those draws.
        is_listed = timetable.listed_as(activity.roll.pupils) is not None
        self.is_in_doubt = bool(self.seating.pupils) and not (past.is_named or is_listed)
        """Whether the file's class may have left, so that a newcomer would be of the next."""
        self._is_at_work = not past.is_rerun and past.seconds < _CRASH_SECONDS
        self._is_at_work |= not timetable.played()
        self.parted: int | None = None
        """The class that was last put aside, while that can be undone."""
        self._seen: dict[int, _Situation] = {}
        self.devices: defaultdict[int, list[Device]] = defaultdict(list)
        self.on_change: Callable[[Session], None] = lambda session: None
        self._unseated: dict[int, str] = {}
        self._thinking: set[Session] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._working: set[asyncio.Task[None]] = set()
        self._processor, self._gate = asyncio.Lock(), asyncio.Lock()

    def open(self, port: int) -> None:
        with self.store.changing() as change:
            self._begin(change, self.seating.given)
            self.switch(change, keys=replace(self.keys, port=port), is_open=True)

    def _begin(self, change: Change, activity: Activity) -> None:
        group = self.seating.timetable.group
        self.seating.begin(change, activity)
        change.set(self, parted=None)
        if group != self.seating.timetable.group:
            self.switch(change, is_in_doubt=False, is_paused=False, is_locked=False)

    def switch(self, change: Change, **attributes: object) -> None:
        """Set some of the room's keys and switches."""
        change.set(self, **attributes)
        state = {"paused": self.is_paused, "locked": self.is_locked, "address": self.address}
        change.entries["room"] = asdict(self.keys) | state | {"activity": self.seating.activity.key}

    @property
    def present(self) -> list[Participant]:
        return [pupil for pupil in self.seating.pupils if self.devices[pupil.number]]

    def _look_for_class(self) -> None:
        """End the doubt if a third of the class is back, and not by pages that were left open."""
        if self.is_in_doubt and self._is_at_work:
            seated = sum(bool(pupil.seal) for pupil in self.seating.pupils)
            self.is_in_doubt = 3 * len(self.present) < max(seated, 1)

    def is_surely_here(self, pupil: Participant) -> bool:
        """Whether a device that had this pupil's seat is still theirs, and not the next class's."""
        self._look_for_class()
        return self.seating.is_here(pupil) and not self.is_in_doubt

    def next_class(self, change: Change) -> None:
        change.set(self, parted=self.seating.timetable.group)
        self.seating.next_class(change)
        self.switch(change, is_in_doubt=False, is_paused=False, is_locked=False)

    async def same_class(self) -> None:
        """Take the teacher's word that it is all one class."""
        async with self.standing_still():
            newcomers, self.is_in_doubt = self.seating.pupils, False
            if self.parted is None:
                return
            with self.rearranging() as change:
                present = {number for number, devices in self.devices.items() if devices}
                self.seating.join_classes(change, self.parted, present)
                self.switch(change, parted=None)
            for pupil in (one for one in newcomers if not self.seating.is_here(one)):
                self.dismiss(pupil, "")  # Their page comes back to the seat that they had before.

    def admit(self, name: str, token: str) -> Participant:
        self._look_for_class()
        is_next = self.is_in_doubt and not (self.is_locked or self.seating.bearer(token))
        with self.store.changing() as change:
            if is_next:
                self.next_class(change)
            pupil = self.seating.admit(change, name, token, self.is_locked)
            self.seating.seat(change, pupil)
        if is_next:
            self.show_all()
        return pupil

    def enter(self, pupil: Participant, device: Device) -> None:
        devices = self.devices[pupil.number]
        devices.append(device)
        if len(devices) > MOST_DEVICES:
            devices.pop(0).dismiss("This seat is open on too many pages. Reload to come back.")
        self._seat(pupil)

    def _seat(self, pupil: Participant) -> None:
        """Give a session to one who is back. If that fails, each word from them is another try."""
        self._unseated.pop(pupil.number, None)
        try:
            with self.store.changing() as change:
                self.seating.seat(change, pupil)
        except QuetError as error:
            self._unseated[pupil.number] = f"You have no seat yet. Tell your teacher: {error}"
        self._show(pupil)

    def leave(self, pupil: Participant, device: Device) -> None:
        self.devices[pupil.number] = [d for d in self.devices[pupil.number] if d is not device]

    def dismiss(self, pupil: Participant, why: str) -> None:
        for device in self.devices.pop(pupil.number, []):
            device.dismiss(why)

    @contextmanager
    def rearranging(self) -> Iterator[Change]:
        """With this change, seat whoever is here and has no session, and show everyone theirs."""
        with self.store.changing() as change:
            yield change
            for pupil in self.present:
                self.seating.seat(change, pupil)
        self._unseated = {}
        self.show_all()

    def show_all(self) -> None:
        for number in [number for number, devices in self.devices.items() if devices]:
            self._show(self.seating.pupil(number))

    def _show(self, pupil: Participant) -> None:
        if place := self.seating.place_of(pupil):
            spawn(self.work(place[0], lambda game: None), self._tasks)
        else:
            self._refresh(pupil.number)

    def _refresh(self, *pupils: int) -> None:
        for pupil in pupils:
            for device in self.devices[pupil]:
                device.refresh()

    async def work(self, session: Session, action: Action, *players: int) -> None:
        """Do an action in a current session. A failure is told to these players, or to all."""
        async with self._gate:
            if not self.seating.holds(session):
                return
            working = spawn(
                self._work(session, action, players or tuple(session.sitters)), self._working
            )
        await working

    async def _work(self, session: Session, action: Action, players: tuple[int, ...]) -> None:
        try:
            if await session.run(action):
                session.troubles = {
                    p: text for p, text in session.troubles.items() if p not in players
                }
        except QuetError as error:
            session.troubles = session.troubles | dict.fromkeys(players, _unplayed(error))
        self._refresh(*session.sitters.values())
        self.on_change(session)
        if session.is_thinking and session not in self._thinking:
            self._thinking.add(session)
            spawn(self._think(session), self._tasks)

    @asynccontextmanager
    async def standing_still(self) -> AsyncIterator[None]:
        """Let the sessions finish what they are doing, and keep further work waiting."""
        async with self._gate:
            await asyncio.gather(*self._working, return_exceptions=True)
            yield

    async def _think(self, session: Session) -> None:
        """Run a session's search. Searches take turns, so that moves compete with one at most."""
        told = time.monotonic()
        try:
            while session.is_thinking and not session.is_left and self.seating.holds(session):
                is_due = time.monotonic() > told + _PROGRESS_SECONDS
                told = time.monotonic() if is_due else told
                troubles = session.troubles
                async with self._processor:
                    piece = asyncio.create_task(self.work(session, partial(session.think, is_due)))
                    await asyncio.wait([piece], timeout=_HOGGING_SECONDS)
                await piece
                if session.troubles and session.troubles is not troubles:
                    await asyncio.sleep(_RETRY_SECONDS)  # The computer's move was not stored.
        finally:
            self._thinking.discard(session)

    async def receive(self, pupil: Participant, message: Json) -> None:
        """Carry out a pupil's intent, if they are still in the session that they saw."""
        if pupil.number in self._unseated:
            self._seat(pupil)
        place, do = self.seating.place_of(pupil), message.get("do")
        if do == "name" and not place and self._names_for(pupil):
            self._take_name(pupil, str(message.get("name")))
        if not place or do == "hello" or message.get("session") != place[0].entry:
            return
        session, player = place
        if do == "seen":
            if message.get("news") == self._news(pupil, *place):
                del self._seen[pupil.number]
            return
        # A paused page shows no board, so what comes from it was done before, and counts.
        session.is_touched, document = True, session.document
        if do != "rematch":
            await self.work(session, lambda _: session.handle(player, message), player)
        elif self.seating.may_replay(session):
            await self._rematch(session, player)
        self._is_at_work |= document is not session.document
        self._look_for_class()
        if not self.seating.holds(session):  # The same activity may have been started again.
            await self.receive(pupil, message)

    def _names_for(self, pupil: Participant) -> list[str]:
        """The names to pick from, for one whose own is not on this activity's list."""
        seating = self.seating
        is_unlisted = seating.is_here(pupil) and pupil.name not in seating.activity.roll.labels
        return seating.awaited if is_unlisted else []

    def _take_name(self, pupil: Participant, name: str) -> None:
        try:
            with self.rearranging() as change:
                self.seating.rename(change, pupil, name)
        except QuetError as error:
            self._unseated[pupil.number] = str(error)

    async def _rematch(self, session: Session, player: int) -> None:
        """Note a player's wish, and start a new game once the partner has it too."""
        wishing = session.wishing | {session.sitters[player]}
        if not wishing.issuperset(session.sitters.values()):
            session.wishing = wishing
            self._refresh(*session.sitters.values())
            return
        pupil = self.seating.pupil(session.sitters[player])
        document = await asyncio.to_thread(session.activity.dealt_again, session.document)
        try:
            with self.store.changing() as change:
                self.seating.rematch(change, session, document)
        except QuetError as error:
            session.troubles = session.troubles | {player: _unplayed(error)}
        self._show(pupil)

    def _rival(self, session: Session, player: int) -> str:
        if not session.activity.has_rivals:
            return ""
        rival = session.sitters.get(other(player))
        return "the computer" if rival is None else self.seating.pupil(rival).name

    def _news(self, pupil: Participant, session: Session, player: int) -> str:
        """What has changed for a pupil since they last said that they had seen it."""
        rival = self._rival(session, player)
        now = _Situation(session.activity.key, session.number, rival, session.sent)
        return now.since(self._seen.setdefault(pupil.number, now))

    def page_for(self, pupil: Participant) -> tuple[Json, str, dict[str, str]]:
        """What stands above the board, the board's view if it may be seen, and its glyphs."""
        seating, place = self.seating, self.seating.place_of(pupil)
        if not seating.is_here(pupil):
            return {"name": pupil.name, "curtain": "Your class has ended.", "ended": True}, "", {}
        labels = seating.activity.roll.labels
        head: Json = {"name": labels.get(pupil.name, pupil.name)}
        if place is None:
            names = self._names_for(pupil)
            why = "Which of these is your name?" if names else "There is nothing for you here yet."
            return head | {"curtain": self._unseated.get(pupil.number, why), "names": names}, "", {}
        session, player = place
        head |= {"session": session.entry, "rematch": seating.may_replay(session)}
        head["news"] = self._news(pupil, session, player)
        if rival := self._rival(session, player):
            head["against"] = f"player {player}, against {rival}"
        wishing = session.wishing & {*session.sitters.values()}
        if wishing and session.sitters.keys() == {1, 2}:
            head["wish"] = {"own": pupil.number in wishing, "partner": rival}
        head |= {"trouble": session.troubles[player]} if player in session.troubles else {}
        if self.is_paused:
            return head | {"curtain": "Paused. Look up!"}, "", {}
        return head, *session.views.get(player, ("", {}))

    async def start(self, activity: Activity) -> None:
        """Move the class on. An activity that it has had before is taken up where it was left."""
        async with self.standing_still():
            with self.rearranging() as change:
                self._begin(change, activity)
                self.switch(change, is_paused=False)

    async def settled(self, sessions: list[Session]) -> None:
        """Wait until these sessions are opened, and what they were doing is stored."""
        await asyncio.gather(*(self.work(session, lambda game: None) for session in sessions))

    async def scored(self) -> None:
        """Wait until every session has its scores."""
        await self.settled([session for session in self.seating.sessions if not session.is_scored])


def spawn(work: Coroutine[Any, Any, None], tasks: set[asyncio.Task[None]]) -> asyncio.Task[None]:
    """Start a task, which is in `tasks` until it ends."""
    tasks.add(task := asyncio.create_task(work))
    task.add_done_callback(tasks.discard)
    return task


def _unplayed(error: QuetError) -> str:
    return f"That was not played. Tell your teacher: {error}"


def with_view(fields: Json, view: str) -> str:
    """A message as text. The view is JSON already."""
    text = json.dumps(fields, separators=(",", ":"))
    return f'{text[:-1]},"view":{view}}}' if view else text
