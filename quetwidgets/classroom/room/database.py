"""The room's SQLite file: claiming it, keeping it in one piece, and saying why it can't be written.

A write has a journal beside the file, which goes when the write ends. SQLite's own way to shut
others out would keep that journal, so the room holds the lock itself.
"""

import errno
import itertools
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from quetwidgets.errors import FileError

VERSION = 2
_OURS = int.from_bytes(b"Quet", "big")
_WAIT_SECONDS = 3  # A room whose kernel was killed takes a moment to let go.
_PENDING_BYTE = 2**30  # SQLite must lock it before it reads. It holds no data, so a copy is free.

_IN_USE = "is in use by another room or program. Close that, or name another file"
_FULL = "can't be written: its disk is full. Free some space there, and try again"
_FORBIDDEN = "can't be written: it or its folder is read-only. Allow writing there, and try again"
_FAILING = "can't be written: its disk has failed, or a quota is used up. Mend that, and try again"
_SQLITE_CAUSES = {
    sqlite3.SQLITE_BUSY: _IN_USE,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _FORBIDDEN,
    sqlite3.SQLITE_IOERR: _FAILING,
    sqlite3.SQLITE_CANTOPEN: "can't be written: its folder is read-only, full or gone. Mend that, "
    "and try again",
    sqlite3.SQLITE_READONLY_DBMOVED: "has been moved or deleted. Move it back and try again, or "
    "save the marks and open a new room",
    sqlite3.SQLITE_NOTADB: "is not a room's file. Choose another name",
    sqlite3.SQLITE_CORRUPT: "is damaged. Go on from a copy of it, or name another file",
}
_SYSTEM_CAUSES: dict[int | None, str] = {
    errno.ENOSPC: _FULL,
    errno.ENOENT: "can't be written: there is no such folder. Make it, or name another file",
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), _FORBIDDEN),
}


@contextmanager
def reporting(name: object) -> Iterator[None]:
    """Turn a failure into a FileError about the file of this name, with the cause and the cure."""
    try:
        yield
    except OSError as error:
        other = f"can't be written: {error.strerror}. Mend that, or name another file"
        raise FileError(f"{name} {_SYSTEM_CAUSES.get(error.errno, other)}.") from None
    except sqlite3.Error as error:
        code, other = getattr(error, "sqlite_errorcode", 0), f"can't be used: {error}"
        cause = _SQLITE_CAUSES.get(code) or _SQLITE_CAUSES.get(code & 0xFF, other)
        raise FileError(f"{name} {cause}.") from None


def _claim(file: Path) -> None:
    """Check or begin a room's file, and settle any journal or log that a crash left beside it."""
    with closing(sqlite3.connect(file, timeout=_WAIT_SECONDS)) as base:
        base.execute("PRAGMA locking_mode = EXCLUSIVE")
        with base:
            base.execute("BEGIN EXCLUSIVE")
            whose, version, tables = (
                base.execute(f"SELECT {what}").fetchone()[0]
                for what in (
                    "* FROM pragma_application_id",
                    "* FROM pragma_user_version",
                    "count(*) FROM sqlite_master",
                )
            )
            if not tables:
                base.execute(f"PRAGMA application_id = {_OURS}")
                base.execute(f"PRAGMA user_version = {VERSION}")
                base.execute("CREATE TABLE entries (name TEXT PRIMARY KEY, json TEXT)")
            elif whose != _OURS:
                raise FileError(f"{file} is not a room's file. Choose another name.")
            elif version > VERSION:
                raise FileError(f"{file} is from a later quetwidgets. Upgrade to open it.")
        # Release 2 kept a write-ahead log. This moves it into the file.
        base.execute("PRAGMA journal_mode = DELETE").fetchall()


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        os.lseek(descriptor, _PENDING_BYTE, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, _PENDING_BYTE)


@contextmanager
def connected(file: Path) -> Iterator[sqlite3.Connection]:
    """The file, for this process alone: two rooms in one would undo each other's work.

    Nothing else in this process may open it, since on POSIX closing it would drop the lock.
    """
    with ExitStack() as held:
        with reporting(file):
            # It holds the pupils' names and the room's secrets.
            descriptor = os.open(file, os.O_RDWR | os.O_CREAT, 0o600)
            held.callback(os.close, descriptor)
            _claim(file)
            try:
                _lock(descriptor)
            except (BlockingIOError, PermissionError):
                raise FileError(f"{file} {_IN_USE}.") from None
            address = f"file:{quote(os.fsencode(file), safe='')}?nolock=1"
            base = sqlite3.connect(address, uri=True, check_same_thread=False)
            held.callback(base.close)
            # With less, a power cut could bring the journal back, and that would undo a move.
            base.execute("PRAGMA synchronous = EXTRA")
        yield base


def make_whole(file: Path) -> None:
    """Undo any write that a stopped room left half done, and remove its journal."""
    journal = Path(f"{os.path.realpath(file)}-journal")
    if file.exists() and journal.exists():
        with connected(file), reporting(file):
            journal.unlink(missing_ok=True)  # SQLite leaves one that had nothing to undo.


def set_aside(file: Path) -> Path:
    """Give a closed room's file the first free name with a number. Returns that."""
    names = (file.with_stem(f"{file.stem}-{k}") for k in itertools.count(1))
    try:
        return file.rename(next(name for name in names if not name.exists()))
    except OSError as error:
        raise FileError(
            f"The room is closed, and every move is in {file}. But that can't be renamed "
            f"({error.strerror}), so the same cell would go on with this class. See that its "
            "folder can be written and no program has it open, and call close() again."
        ) from None
