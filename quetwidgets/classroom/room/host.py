"""The room's own process, so that a busy cell can't hold up the class. It ends with the kernel.

`process` is the other end. Calls come on standard input, and answers go on standard output.
"""

import asyncio
import logging
import os
import pickle
import sys
import warnings
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, BinaryIO

from quetwidgets.classroom.room.activity import Activity
from quetwidgets.classroom.room.admission import Admission
from quetwidgets.classroom.room.dispatcher import Dispatcher, spawn
from quetwidgets.classroom.room.process import NEWS, GameResult, Plan
from quetwidgets.classroom.room.server import listen, serve
from quetwidgets.classroom.room.store import Store
from quetwidgets.classroom.room.wall import Revision, Wall
from quetwidgets.core.stored import Damaged, Json
from quetwidgets.core.work import Budget
from quetwidgets.errors import FileError, InputError, QuetError
from quetwidgets.files.save import captions_in
from quetwidgets.rules.guard.guard import guard

_THREADS, _REPEAT_SECONDS = 64, 2
_SWITCH_SECONDS = 0.0005  # A move needs the interpreter a dozen times, and waits for it each time.


class Host:
    """Answers a Room's calls, each of which names one of its public methods."""

    def __init__(self, output: BinaryIO) -> None:
        self._output, self._writer = output, ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._told, self._fresh = "", Budget(0)

    def _write(self, message: object) -> Future[None]:
        """Send a message to the kernel, on a thread, as it may be too busy to read."""

        def write() -> None:
            self._output.write(pickle.dumps(message))
            self._output.flush()

        return self._writer.submit(write)

    async def answer(self, ticket: int, name: str, parcel: Any) -> None:
        try:
            result = await getattr(self, name)(*parcel.thaw()[0])
        except Damaged as damage:
            result = FileError(f"The room's file is damaged: {damage}.")
        except QuetError as error:
            result = error
        except Exception as error:
            result = QuetError(f"The room failed with {error!r}.")
        self._write((ticket, result))

    async def open(self, plan: Plan, activity: Activity) -> tuple[Json, list[str]]:
        """Open the room. Returns its addresses and code, and what to warn the teacher of."""
        guard.seconds, guard.megabytes = plan.limits
        dispatcher = self._dispatcher = Dispatcher(Store(plan.file), activity, plan.class_list)
        notes, wanted = [], plan.port or dispatcher.keys.port
        try:
            sockets = listen(wanted, plan.lan)
        except OSError as error:
            if plan.port:
                raise InputError(f"The port {wanted} can't be used: {error.strerror}.") from None
            sockets = listen(0, plan.lan)
            notes.append(
                f"The port {wanted} is taken, so the room has a new address. Pupils must "
                "join again: free their seats on the wall."
            )
        dispatcher.open(sockets[0].getsockname()[1])
        if dispatcher.store.trouble:
            notes.append(f"No move can be played yet. {dispatcher.store.trouble}")
        admission = Admission(dispatcher.keys, plan.lan, plan.address)
        self._wall = Wall(dispatcher, admission)
        serve(sockets, dispatcher, admission, self._wall, plan.has_wall_page)
        self._chores = asyncio.gather(
            self._wall.keep_time(), dispatcher.settled(dispatcher.seating.sessions)
        )
        if plan.lan and not (admission.lan or admission.public):
            notes.append("This computer is on no network, so no other device can join.")
        current = dispatcher.seating.activity
        starts = {repr(one.sample.positions[0]) for one in (current, activity)}
        if current.likeness != activity.likeness or len(starts) > 1:
            notes.append(
                f"The class goes on with the game in {plan.file.name}, which is not this one. "
                "To move it on, call room.start(game). For a new room, name another file."
            )
        if names := captions_in(current.sample):
            notes.append(f"Files hold no code, so {names} can't be played until it is sent again.")
        wall = f"{admission.address}wall/{dispatcher.keys.wall}/" if plan.has_wall_page else ""
        found = {
            "url": admission.url,
            "address": admission.address,
            "code": dispatcher.keys.code,
            "wall": wall,
            "key": current.key,
        }
        return found | {"is_current": current.likeness == activity.likeness}, notes

    async def start(self, activity: Activity) -> str:
        await self._dispatcher.start(activity)
        self._wall.revision = {}
        return self._dispatcher.seating.activity.key

    async def offer(self, revision: Revision) -> None:
        self._wall.revision |= revision
        self._wall.tell()

    async def send_rules(self) -> str:
        return await self._wall.send_rules()

    async def act(self, message: object) -> None:
        """Carry out an intent from the notebook's wall, which is from now on kept up to date."""
        self._told = ""
        self._wall.watchers.add(self._tell)
        await self._wall.handle(message)

    def _tell(self) -> None:
        """Send the wall if it changed, and now and then for a page that a busy kernel missed."""
        if self._writing is None or self._writing.done():
            text = self._wall.text()
            if text != self._told or self._fresh.out:
                self._told, self._writing = text, self._write((NEWS, text))
                self._fresh = Budget(_REPEAT_SECONDS)

    async def results(self) -> dict[str, list[GameResult]]:
        """Each pupil's games in this activity. Those of the class list come first."""
        seating = self._dispatcher.seating
        await self._dispatcher.settled(
            [session for session in seating.sessions if not session.scores]
        )
        found: dict[str, list[GameResult]] = {name: [] for name in seating.listed}
        for pupil in seating.pupils:
            places = seating.places_of(pupil)
            found[pupil.name] = [session.played(p) for session, p in places if p in session.scores]
        return found

    async def close(self) -> dict[str, list[GameResult]]:
        """The last results. Pages hear nothing more, so no move is acknowledged that they lack."""
        found, self._dispatcher.is_open = await self.results(), False
        return found

    def end(self) -> None:
        with suppress(AttributeError):
            self._dispatcher.store.close()
        guard.close()


async def _hosting(output: BinaryIO) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    host, calls = Host(output), set[asyncio.Task[None]]()
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            spawn(host.answer(*await asyncio.to_thread(pickle.load, sys.stdin.buffer)), calls)
    host.end()
    os._exit(0)  # A thread may be deep in a search.


def main() -> None:
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # A rule may print.
    warnings.simplefilter("ignore")
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    sys.setswitchinterval(_SWITCH_SECONDS)
    asyncio.run(_hosting(output))
