"""Hall: the room at work. It passes intents to the desks, and their views to whoever may see them.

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
from quetwidgets.classroom.room.seats import Attendee, Seating
from quetwidgets.classroom.room.session import Deed, Desk
from quetwidgets.classroom.room.store import Change, Ledger
from quetwidgets.core.stored import Json
from quetwidgets.core.versus import Versus, other
from quetwidgets.errors import QuetError

MOST_DEVICES = 3
_PROGRESS_SECONDS, _HOGGING_SECONDS, _RETRY_SECONDS = 0.3, 0.1, 0.5


class Device(Protocol):
    """A pupil's open page."""

    def refresh(self) -> None: ...

    def dismiss(self, why: str) -> None: ...


class Hall:
    """Each deed is one write. Nobody is told of it before that, and if that fails it is undone."""

    def __init__(self, ledger: Ledger, activity: Activity, class_list: list[str]) -> None:
        self.ledger, self.seating = ledger, Seating(ledger, activity, class_list)
        self.keys, self.is_paused, self.is_locked, self.is_open = Keys(), False, False, False
        self._first_key = activity.key
        if kept := ledger.under("room").get(""):
            texts = (kept[name].text() for name in ("code", "link", "wall"))
            self.keys = Keys(kept["port"].integer(), *texts)
            self._first_key = kept["activity"].text()
            self.is_paused, self.is_locked = kept["paused"].truth(), kept["locked"].truth()
        self.devices: defaultdict[int, list[Device]] = defaultdict(list)
        self.on_change: Callable[[Desk], None] = lambda desk: None
        self._unseated: dict[int, str] = {}
        self._thinking: set[Desk] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._working: set[asyncio.Task[None]] = set()
        self._processor, self._gate = asyncio.Lock(), asyncio.Lock()

    def open(self, port: int) -> None:
        """Take up the activity that the file was left at, or else the one that was given."""
        with self.ledger.changing() as change:
            self.seating.begin(change, self.seating.activity, self._first_key)
            self.switch(change, keys=replace(self.keys, port=port), is_open=True)

    def switch(self, change: Change, **attributes: object) -> None:
        """Set some of the room's keys and switches."""
        change.set(self, **attributes)
        state = {"paused": self.is_paused, "locked": self.is_locked}
        change.entries["room"] = asdict(self.keys) | state | {"activity": self.seating.activity.key}

    @property
    def present(self) -> list[Attendee]:
        return [pupil for pupil in self.seating.pupils if self.devices[pupil.number]]

    def admit(self, name: str, token: str) -> Attendee:
        with self.ledger.changing() as change:
            pupil = self.seating.admit(change, name, token, self.is_locked)
            self.seating.seat(change, pupil)
        return pupil

    def enter(self, pupil: Attendee, device: Device) -> None:
        devices = self.devices[pupil.number]
        devices.append(device)
        if len(devices) > MOST_DEVICES:
            devices.pop(0).dismiss("This seat is open on too many pages. Reload to come back.")
        self._seat(pupil)

    def _seat(self, pupil: Attendee) -> None:
        """Give a desk to one who is back. If that fails, each word from them is another try."""
        self._unseated.pop(pupil.number, None)
        try:
            with self.ledger.changing() as change:
                self.seating.seat(change, pupil)
        except QuetError as error:
            self._unseated[pupil.number] = f"You have no seat yet. Tell your teacher: {error}"
        self._show(pupil)

    def leave(self, pupil: Attendee, device: Device) -> None:
        self.devices[pupil.number] = [d for d in self.devices[pupil.number] if d is not device]

    def dismiss(self, pupil: Attendee, why: str) -> None:
        for device in self.devices.pop(pupil.number, []):
            device.dismiss(why)

    @contextmanager
    def rearranging(self) -> Iterator[Change]:
        """With this change, seat whoever is here and has no desk, and show everyone theirs."""
        with self.ledger.changing() as change:
            yield change
            for pupil in self.present:
                self.seating.seat(change, pupil)
        self._unseated = {}
        self.show_all()

    def show_all(self) -> None:
        for pupil in self.present:
            self._show(pupil)

    def _show(self, pupil: Attendee) -> None:
        if place := self.seating.place_of(pupil):
            _spawn(self.work(place[0], lambda game: None), self._tasks)
        else:
            self._refresh(pupil.number)

    def _refresh(self, *pupils: int) -> None:
        for pupil in pupils:
            for device in self.devices[pupil]:
                device.refresh()

    async def work(self, desk: Desk, deed: Deed, *players: int) -> None:
        """Do a deed at a desk of this activity. A failure is told to these players, or to all."""
        async with self._gate:
            if desk not in self.seating.desks:
                return
            working = _spawn(self._work(desk, deed, players or tuple(desk.sitters)), self._working)
        await working

    async def _work(self, desk: Desk, deed: Deed, players: tuple[int, ...]) -> None:
        try:
            if await desk.run(deed):
                desk.troubles = {p: text for p, text in desk.troubles.items() if p not in players}
        except QuetError as error:
            desk.troubles = desk.troubles | dict.fromkeys(players, _unplayed(error))
        self._refresh(*desk.sitters.values())
        self.on_change(desk)
        if desk.is_thinking and desk not in self._thinking:
            self._thinking.add(desk)
            _spawn(self._think(desk), self._tasks)

    @asynccontextmanager
    async def standing_still(self) -> AsyncIterator[None]:
        """Let the desks finish what they are doing, and keep further work waiting."""
        async with self._gate:
            await asyncio.gather(*self._working, return_exceptions=True)
            yield

    async def _think(self, desk: Desk) -> None:
        """Searches take turns, a slice each, so that moves compete with one search at most."""
        told = time.monotonic()
        try:
            while desk.is_thinking and not desk.is_left and desk in self.seating.desks:
                is_due = time.monotonic() > told + _PROGRESS_SECONDS
                told = time.monotonic() if is_due else told
                troubles = desk.troubles
                async with self._processor:
                    piece = asyncio.create_task(self.work(desk, partial(desk.think, is_due)))
                    await asyncio.wait([piece], timeout=_HOGGING_SECONDS)
                await piece
                if desk.troubles and desk.troubles is not troubles:
                    await asyncio.sleep(_RETRY_SECONDS)  # The computer's move was not stored.
        finally:
            self._thinking.discard(desk)

    async def receive(self, pupil: Attendee, message: Json) -> None:
        """An intent counts only at the desk that its sender was looking at."""
        if pupil.number in self._unseated:
            self._seat(pupil)
        place, do = self.seating.place_of(pupil), message.get("do")
        if do == "hello" or self.is_paused or not place or message.get("desk") != place[0].entry:
            return
        desk, player = place
        desk.is_touched = True
        if do != "rematch":
            await self.work(desk, lambda _: desk.handle(player, message), player)
        elif self.seating.may_replay(desk):
            await self._rematch(desk, player)
        if desk not in self.seating.desks:  # The same activity may have been started again.
            await self.receive(pupil, message)

    async def _rematch(self, desk: Desk, player: int) -> None:
        document = await asyncio.to_thread(desk.activity.dealt_again, desk.document)
        try:
            with self.ledger.changing() as change:
                self.seating.rematch(change, desk, document)
        except QuetError as error:
            desk.troubles = desk.troubles | {player: _unplayed(error)}
        self._show(self.seating.pupil(desk.sitters[player]))

    def page_for(self, pupil: Attendee) -> tuple[Json, str, dict[str, str]]:
        """What stands above the board, the board's view if it may be seen, and its glyphs."""
        place, head = self.seating.place_of(pupil), {"name": pupil.name}
        if place is None:
            why = self._unseated.get(pupil.number, "There is nothing for you in this activity yet.")
            return head | {"curtain": why}, "", {}
        desk, player = place
        if isinstance(desk.activity.sample, Versus):
            rival = desk.sitters.get(other(player))
            against = "the computer" if rival is None else self.seating.pupil(rival).name
            head["against"] = f"player {player}, against {against}"
        found = head | {"desk": desk.entry, "rematch": self.seating.may_replay(desk)}
        found |= {"trouble": desk.troubles[player]} if player in desk.troubles else {}
        if self.is_paused:
            return found | {"curtain": "Paused. Look up!"}, "", {}
        return found, *desk.views.get(player, ("", {}))

    async def start(self, activity: Activity) -> None:
        """Move the class on. An activity that it has had before is taken up where it was left."""
        async with self.standing_still():
            with self.rearranging() as change:
                self.seating.begin(change, activity, self.seating.key_for(activity))
                self.switch(change, is_paused=False)

    async def settled(self, desks: list[Desk]) -> None:
        """Wait until these desks are opened, and what they were doing is stored."""
        await asyncio.gather(*(self.work(desk, lambda game: None) for desk in desks))

    def missed(self) -> Counter[str]:
        """For each concept, how many pupils have slipped on it."""
        pupils = {
            (concept, desk.sitters[player])
            for desk in self.seating.desks
            for player, concepts in desk.missed.items()
            for concept in concepts
        }
        return Counter(concept for concept, _ in sorted(pupils))


def _spawn(work: Coroutine[Any, Any, None], tasks: set[asyncio.Task[None]]) -> asyncio.Task[None]:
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
