"""A room's disk: one that fills up when a test says so, and a look at what the file holds."""

import json
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from quetwidgets.classroom.room import process

# It runs in the room's process. The file `room` has the number of commits that there is room for.
_FILLING = """
import os, pathlib, sqlite3
room, connect = pathlib.Path({room!r}), sqlite3.connect

class Filling(sqlite3.Connection):
    def __enter__(self):
        self.before = self.total_changes

    def __exit__(self, *failure):
        if self.total_changes != self.before and room.exists():
            if not (left := int(room.read_text())):
                self.rollback()
                error = sqlite3.OperationalError("database or disk is full")
                error.sqlite_errorcode = sqlite3.SQLITE_FULL
                raise error
            room.write_text(str(left - 1))
        return super().__exit__(*failure)

sqlite3.connect = lambda *arguments, **options: connect(*arguments, factory=Filling, **options)
"""


class Disk:
    """The disk of every room that is opened from now on."""

    def __init__(self, monkeypatch, scratch):
        self._room, start = scratch / "writes left", process.start_python
        code = _FILLING.format(room=str(self._room))
        monkeypatch.setattr(process, "start_python", lambda main: start(f"exec({code!r}); {main}"))

    @contextmanager
    def full(self, after=0):
        """Full after so many more writes."""
        (draft := self._room.with_name("draft")).write_text(str(after))
        os.replace(draft, self._room)
        try:
            yield
        finally:
            self._room.unlink()


def entries(file):
    """What a plain copy of the file holds."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(sqlite3.connect(shutil.copyfile(file, Path(folder, "copy.db")))) as base,
    ):
        return {name: json.loads(text) for name, text in base.execute("SELECT * FROM entries")}
