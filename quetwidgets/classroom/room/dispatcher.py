"""Dispatcher: passes intents to the sessions, and their views to whoever may see them.

All of it runs on the event loop, and none of it runs a rule.
"""

import asyncio
import json
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import asdict, replace
from functools import partial
from typing import Any, Protocol

from quetwidgets.classroom.room.activity import Activity
from quetwidgets.classroom.room.admission import Keys
from quetwidgets.classroom.room.seats import Participant, Seating
from quetwidgets.classroom.room.session import Action, Session
from quetwidgets.classroom.room.store import Change, Store
from quetwidgets.core.stored import Json
from quetwidgets.core.versus import Versus, other
from quetwidgets.errors import QuetError

MOST_DEVICES = 3
_PROGRESS_SECONDS, _HOGGING_SECONDS, _RETRY_SECONDS = 0.3, 0.1, 0.5


class Device(Protocol):
    """A pupil's open page."""

    def refresh(self) -> None: ...

    def dismiss(self, why: str) -> None: ...


class Dispatcher:
    """Runs the room. Each action is one write, told to nobody before, and undone if that fails."""

    def __init__(self, store: Store, activity: Activity, class_list: list[str]) -> None:
        self.store, self.seating = store, Seating(store, activity, class_list)
        self.keys, self.is_paused, self.is_locked, self.is_open = Keys(), False, False, False
        self._first_key = activity.key
        if kept := store.under("room").get(""):
            texts = (kept[name].text() for name in ("code", "link", "wall"))
            self.keys = Keys(kept["port"].integer(), *texts)
            self._first_key = kept["activity"].text()
            self.is_paused, self.is_locked = kept["paused"].truth(), kept["locked"].truth()
        self.devices: defaultdict[int, list[Device]] = defaultdict(list)
        self.on_change: Callable[[Session], None] = lambda session: None
        self._unseated: dict[int, str] = {}
        self._thinking: set[Session] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._working: set[asyncio.Task[None]] = set()
        self._processor, self._gate = asyncio.Lock(), asyncio.Lock()

    def open(self, port: int) -> None:
        """Take up the activity that the file was left at, or else the one that was given."""
        with self.store.changing() as change:
            self.seating.begin(change, self.seating.activity, self._first_key)
            self.switch(change, keys=replace(self.keys, port=port), is_open=True)

    def switch(self, change: Change, **attributes: object) -> None:
        """Set some of the room's keys and switches."""
        change.set(self, **attributes)
        state = {"paused": self.is_paused, "locked": self.is_locked}
        change.entries["room"] = asdict(self.keys) | state | {"activity": self.seating.activity.key}

    @property
    def present(self) -> list[Participant]:
        return [pupil for pupil in self.seating.pupils if self.devices[pupil.number]]

    def admit(self, name: str, token: str) -> Participant:
        with self.store.changing() as change:
            pupil = self.seating.admit(change, name, token, self.is_locked)
            self.seating.seat(change, pupil)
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
        for pupil in self.present:
            self._show(pupil)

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
            if session not in self.seating.sessions:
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
            while session.is_thinking and not session.is_left and session in self.seating.sessions:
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
        if do == "hello" or self.is_paused or not place or message.get("session") != place[0].entry:
            return
        session, player = place
        session.is_touched = True
        if do != "rematch":
            await self.work(session, lambda _: session.handle(player, message), player)
        elif self.seating.may_replay(session):
            await self._rematch(session, player)
        if session not in self.seating.sessions:  # The same activity may have been started again.
            await self.receive(pupil, message)

    async def _rematch(self, session: Session, player: int) -> None:
        document = await asyncio.to_thread(session.activity.dealt_again, session.document)
        try:
            with self.store.changing() as change:
                self.seating.rematch(change, session, document)
        except QuetError as error:
            session.troubles = session.troubles | {player: _unplayed(error)}
        self._show(self.seating.pupil(session.sitters[player]))

    def page_for(self, pupil: Participant) -> tuple[Json, str, dict[str, str]]:
        """What stands above the board, the board's view if it may be seen, and its glyphs."""
        place, head = self.seating.place_of(pupil), {"name": pupil.name}
        if place is None:
            why = self._unseated.get(pupil.number, "There is nothing for you in this activity yet.")
            return head | {"curtain": why}, "", {}
        session, player = place
        if isinstance(session.activity.sample, Versus):
            rival = session.sitters.get(other(player))
            against = "the computer" if rival is None else self.seating.pupil(rival).name
            head["against"] = f"player {player}, against {against}"
        found = head | {"session": session.entry, "rematch": self.seating.may_replay(session)}
        found |= {"trouble": session.troubles[player]} if player in session.troubles else {}
        if self.is_paused:
            return found | {"curtain": "Paused. Look up!"}, "", {}
        return found, *session.views.get(player, ("", {}))

    async def start(self, activity: Activity) -> None:
        """Move the class on. An activity that it has had before is taken up where it was left."""
        async with self.standing_still():
            with self.rearranging() as change:
                self.seating.begin(change, activity, self.seating.key_for(activity))
                self.switch(change, is_paused=False)

    async def settled(self, sessions: list[Session]) -> None:
        """Wait until these sessions are opened, and what they were doing is stored."""
        await asyncio.gather(*(self.work(session, lambda game: None) for session in sessions))

    def missed(self) -> Counter[str]:
        """For each concept, how many pupils have slipped on it."""
        pupils = {
            (concept, session.sitters[player])
            for session in self.seating.sessions
            for player, concepts in session.missed.items()
            for concept in concepts
        }
        return Counter(concept for concept, _ in sorted(pupils))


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
