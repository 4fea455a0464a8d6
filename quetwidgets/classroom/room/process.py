"""The kernel's end of the room's process."""

import contextlib
import itertools
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.core.processes import start_python
from quetwidgets.core.score import Score
from quetwidgets.errors import InputError, QuetError
from quetwidgets.rules.guard.freeze import freeze

NEWS = -1
"""The ticket of a wall that is sent unasked."""
_CLOSED = "The room is closed. Run its cell again to go on."


class Past(NamedTuple):
    """What is known of the file's last use.

    is_named  the teacher chose the file, and so the class
    is_rerun  its room was still open in this kernel, so it did not crash
    seconds   since it was written
    """

    is_named: bool
    is_rerun: bool
    seconds: float


@dataclass(frozen=True)
class Plan:
    """How a room is to be opened. `limits` are the guard's seconds and megabytes."""

    file: Path
    port: int
    lan: bool
    address: str
    proxy: bool
    past: Past
    has_wall_page: bool
    limits: tuple[float, int]


class GameResult(NamedTuple):
    """One game of one pupil's, with the counts of the help that they had."""

    score: Score
    hints: int
    solves: int
    told: int


class Results(NamedTuple):
    """One class's games in one activity, by pupil. Those of its list come first.

    `known` has all who have been on its lists, under the names that they have in the room.
    """

    key: str
    likeness: str
    is_homework: bool
    known: list[Pupil]
    games: dict[str, list[GameResult]]


class RoomProcess:
    """Starts the room's process, and calls it. `on_wall` is called on the thread that reads it."""

    def __init__(self) -> None:
        self.on_wall: Callable[[str], None] = lambda text: None
        self.child = start_python("from quetwidgets.classroom.room.host import main; main()")
        self._tickets, self._lock = itertools.count(), threading.Lock()
        self._waiting: dict[int, Future[Any]] | None = {}
        threading.Thread(target=self._read, name="quetwidgets room", daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self._waiting is not None

    def send(self, name: str, *arguments: object) -> Future[Any]:
        """Call a method of `host.Host`."""
        parcel, answer = freeze(arguments), Future[Any]()
        if parcel.live:
            raise InputError(
                "A room runs its rules in a process of its own, so none can use an open file, a "
                "lock, a generator or a widget. Give the rule a plain value in its place."
            )
        ticket = next(self._tickets)
        data = pickle.dumps((ticket, name, parcel))
        with self._lock:
            if self._waiting is None:
                raise QuetError(_CLOSED)
            self._waiting[ticket] = answer
            with contextlib.suppress(OSError, ValueError):  # The reader sees that it has gone.
                assert self.child.stdin
                self.child.stdin.write(data)
                self.child.stdin.flush()
        return answer

    def call(self, name: str, *arguments: object) -> Any:
        result = self.send(name, *arguments).result()
        if isinstance(result, QuetError):
            raise result
        return result

    def _read(self) -> None:
        assert self.child.stdout and self._waiting is not None
        with self.child.stdout as answers, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                ticket, result = pickle.load(answers)
                if ticket == NEWS:
                    self.on_wall(result)
                else:
                    self._waiting.pop(ticket).set_result(result)
        with self._lock:
            unanswered, self._waiting = self._waiting, None
        for answer in unanswered.values():
            answer.set_result(QuetError(_CLOSED))
        self.on_wall("")

    def close(self) -> None:
        assert self.child.stdin
        with self._lock, contextlib.suppress(OSError):
            self.child.stdin.close()
        # All is on the disk already, so it need not be waited for if it lingers.
        ending = threading.Timer(3, self.child.kill)
        ending.start()
        self.child.wait()
        ending.cancel()
