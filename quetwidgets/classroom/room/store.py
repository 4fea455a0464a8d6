"""Store: the named JSON entries in the room's file. Each is on the disk before `put` returns."""

import json
import sqlite3
import threading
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

    def put(self, entries: Mapping[str, Any]) -> None:
        """Write all of these entries, or none."""
        rows = [(name, json.dumps(value, separators=(",", ":"))) for name, value in entries.items()]
        if rows:
            self._waiting.append((rows, written := Future[None]()))
            self._writer.submit(self._write_waiting)
            written.result()

    def _write_waiting(self) -> None:
        """Write in one go all that came during the last write, as waiting for a disk is slow."""
        puts = [self._waiting.pop(0) for _ in range(len(self._waiting))]
        try:
            self._write([row for rows, _ in puts for row in rows])
        except Exception as error:
            self.trouble = str(error)
            for _, written in puts:
                written.set_exception(error)
        else:
            for _, written in puts:
                written.set_result(None)

    def _write(self, rows: list[tuple[str, str]]) -> None:
        changed = 0
        if rows:
            with self._writing():
                changed = self._base.executemany(_PUT, rows).rowcount
        if changed:
            self.trouble = ""

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """Make a change in one write. If anything fails, its attributes are set back.

        It must not span an `await`, or others would see what may yet be undone.
        """
        with ExitStack() as undoing:
            yield (change := Change(undoing))
            self.put(change.entries)
            undoing.pop_all()

    def under(self, folder: str) -> dict[str, Stored]:
        """The entries whose names begin so, by the rest of their names."""
        with self._lock, reporting(_NAME):
            query = "SELECT name, json FROM entries WHERE substr(name, 1, ?) = ?"
            rows = self._base.execute(query, (len(folder), folder)).fetchall()
        try:
            return {name[len(folder) :]: Stored(json.loads(text), name) for name, text in rows}
        except (TypeError, ValueError):
            raise FileError(f"{self.file} is damaged: an entry is not JSON.") from None

    def close(self) -> None:
        with self._lock:
            self._held.close()
