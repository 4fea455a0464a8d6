"""Store: the named JSON entries in the room's file. A write is done once it is on the disk."""

import json
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from quetwidgets.classroom.room.database import VERSION, connected, reporting
from quetwidgets.core.stored import Json, Stored
from quetwidgets.errors import FileError

# An entry that is there already needs no write, so a room can open again on a full disk.
_PUT = (
    "INSERT INTO entries VALUES (?, ?) "
    "ON CONFLICT (name) DO UPDATE SET json = excluded.json WHERE json != excluded.json"
)
_NAME = "The room's file"  # Pupils read it too, and need not learn the path.
# A write costs as much for many moves as for one. So after a rush of them, each waits for more.
_RUSH, _RUSH_SECONDS, _GATHER_SECONDS = 20, 0.3, 0.02


class Change:
    """Entries that are to be written, and the attributes that stand or fall with them."""

    def __init__(self, undoing: ExitStack) -> None:
        self.entries: Json = {}
        self._undoing = undoing

    def set(self, thing: object, **attributes: object) -> None:
        for name, value in attributes.items():
            self._undoing.callback(setattr, thing, name, getattr(thing, name))
            setattr(thing, name, value)


class Store:
    """Reads and writes the room's entries. `trouble` says why the last write failed, if it did."""

    def __init__(self, file: Path) -> None:
        self.file, self.trouble = file, ""
        self._held, self._lock, self._writer = ExitStack(), threading.Lock(), ThreadPoolExecutor(1)
        self._waiting: list[tuple[list[tuple[str, str]], Future[None]]] = []
        self._asked = deque([-_RUSH_SECONDS] * _RUSH, _RUSH)
        self._base = self._held.enter_context(connected(file))
        try:
            with self._writing():  # So that the teacher hears of a fault before the first move.
                self._base.execute(f"PRAGMA user_version = {VERSION}")
        except FileError as error:
            self.trouble = str(error)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._lock, reporting(_NAME):
            try:
                with self._base:
                    yield
            except sqlite3.OperationalError as error:
                # Some network drives can't sync a folder. By then the write has been made.
                if error.sqlite_errorcode != sqlite3.SQLITE_IOERR_DIR_FSYNC:
                    raise

    def submit(self, entries: Mapping[str, Any], is_urgent: bool = False) -> Future[None]:
        """Begin to write all of these entries, or none."""
        rows = [(name, json.dumps(value, separators=(",", ":"))) for name, value in entries.items()]
        self._waiting.append((rows, written := Future[None]()))
        self._asked.append(now := time.monotonic())
        is_rush = now - self._asked[0] < _RUSH_SECONDS and not is_urgent
        self._writer.submit(self._write_waiting, written, _GATHER_SECONDS if is_rush else 0)
        return written

    def _write_waiting(self, own: Future[None], seconds: float) -> None:
        """Write in one go all that came during the last write, and in so many seconds more."""
        if own.done():
            return
        time.sleep(seconds)
        puts = [self._waiting.pop(0) for _ in range(len(self._waiting))]
        try:
            with self._writing():
                done = self._base.executemany(_PUT, [row for rows, _ in puts for row in rows])
        except Exception as error:
            self.trouble = str(error)
            for _, written in puts:
                written.set_exception(error)
        else:
            self.trouble = "" if done.rowcount else self.trouble
            for _, written in puts:
                written.set_result(None)

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """Make a change in one write. If anything fails, its attributes are set back.

        It must not span an `await`, or others would see what may yet be undone.
        """
        with ExitStack() as undoing:
            yield (change := Change(undoing))
            if change.entries:
                self.submit(change.entries, is_urgent=True).result()
            undoing.pop_all()

    def under(self, folder: str) -> dict[str, Stored]:
        """The entries whose names begin so, by the rest of their names."""
        rows = self._select("name, json", folder)
        try:
            return {name[len(folder) :]: Stored(json.loads(text), name) for name, text in rows}
        except (TypeError, ValueError):
            raise FileError(f"{self.file} is damaged: an entry is not JSON.") from None

    def names(self, folder: str) -> list[str]:
        return [name[len(folder) :] for (name,) in self._select("name", folder)]

    def _select(self, columns: str, folder: str) -> list[Any]:
        """A folder's rows, in the order in which they were first written."""
        query = f"SELECT {columns} FROM entries WHERE name >= ? AND name < ? ORDER BY rowid"
        with self._lock, reporting(_NAME):
            return self._base.execute(query, (folder, f"{folder}\x7f")).fetchall()

    def close(self) -> None:
        with self._lock:
            self._held.close()
