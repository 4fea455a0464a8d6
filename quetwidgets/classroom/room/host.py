"""The room's own process, so that a busy cell can't hold up the class. It ends with the kernel.

`process` is the other end. Calls come on standard input, and answers go on standard output.
"""

import asyncio
import gc
import logging
import os
import pickle
import sys
import warnings
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, BinaryIO

from quetwidgets.classroom.room.activity import EVERYONE, Activity, Revision
from quetwidgets.classroom.room.admission import Admission
from quetwidgets.classroom.room.dispatcher import Dispatcher, spawn
from quetwidgets.classroom.room.process import NEWS, GameResult, Plan, Results
from quetwidgets.classroom.room.server import listen, serve
from quetwidgets.classroom.room.store import Store
from quetwidgets.classroom.room.timetable import group_of
from quetwidgets.classroom.room.wall import Wall
from quetwidgets.core.stored import Damaged, Json
from quetwidgets.core.work import Budget
from quetwidgets.errors import FileError, InputError, QuetError
from quetwidgets.files.rules_in_play import captions_in
from quetwidgets.rules.guard.guard import guard
from quetwidgets.words import counted

_THREADS, _REPEAT_SECONDS = 64, 2
_SWITCH_SECONDS = 0.002  # A move waits so long for the interpreter, if a search has it.
_COLLECTING = 10_000, 100  # At Python's own rate, it would often stop to search every game.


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
        dispatcher = self._dispatcher = Dispatcher(Store(plan.file), activity, plan.past)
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
        admission = Admission(
            dispatcher.keys, plan.lan, plan.address or dispatcher.address, plan.proxy
        )
        self._wall = Wall(dispatcher, admission)
        serve(sockets, dispatcher, admission, self._wall, plan.has_wall_page)
        self._chores = asyncio.gather(self._wall.keep_time(), dispatcher.scored())
        await self._wall.catch_up()
        if plan.lan and not (admission.lan or admission.public):
            notes.append("This computer is on no network, so no other device can join.")
        # A homework keeps every value that its tasks can need.
        if not activity.tasks and (names := captions_in(dispatcher.seating.activity.sample)):
            notes.append(f"Files hold no code, so {names} can't be played until it is sent again.")
        wall = f"{admission.address}wall/{dispatcher.keys.wall}/" if plan.has_wall_page else ""
        found = {"url": admission.url, "address": admission.address, "code": dispatcher.keys.code}
        return found | {"wall": wall}, notes

    async def start(self, activity: Activity) -> None:
        await self._dispatcher.start(activity)
        await self._wall.catch_up()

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

    async def results(self, earlier: int = 0) -> Results:
        """The games of this activity, or of one that any class has played before."""
        seating = self._dispatcher.seating
        await self._dispatcher.scored()
        activity, sessions = seating.activity, seating.sessions
        listed = list(activity.roll.labels)
        if earlier:
            keys = [key for key in seating.timetable.played() if key != activity.key]
            if earlier > len(keys):
                raise InputError(f"This room has {counted(len(keys), 'earlier table')} of marks.")
            activity = Activity.read(self._dispatcher.store.under("activity/")[keys[earlier - 1]])
            sessions = seating.stored_sessions(activity)
            listed = seating.timetable.lists[group_of(activity.key)]
        await asyncio.gather(*(one.run(lambda game: None) for one in sessions if not one.is_scored))
        group = group_of(activity.key)
        games: dict[int, list[GameResult]] = {p.number: [] for p in seating.members(group)}
        for session in sessions:
            for player in session.scores.keys() & session.sitters.keys():
                pupil = seating.pupil(session.sitters[player])
                if pupil.number in games and activity.is_for(session.name, pupil.name):
                    games[pupil.number].append(session.played(player))
        named = {seating.pupil(number).name: some for number, some in games.items()}
        head = activity.key, activity.likeness, EVERYONE not in activity.games
        return Results(*head, seating.timetable.known[group], {name: [] for name in listed} | named)

    async def close(self, has_ended: bool) -> Results:
        """The last results. Pages hear nothing more, so no move is acknowledged that they lack."""
        found, self._dispatcher.is_open = await self.results(), False
        if has_ended:  # The next lesson draws its own games.
            with suppress(FileError), self._dispatcher.store.changing() as change:
                self._dispatcher.seating.timetable.set(change, drawn=[])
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
    gc.set_threshold(*_COLLECTING)
    asyncio.run(_hosting(output))
