"""The kernel's end of the worker process: starting it, asking it, and stopping it."""

import contextlib
import os
import pickle
import subprocess
import threading
import time
import weakref
from dataclasses import dataclass
from typing import Any

import psutil

from quetwidgets.core.processes import import_path, start_python
from quetwidgets.rules.at import Site
from quetwidgets.rules.call import Way
from quetwidgets.rules.guard.parcel import Parcel
from quetwidgets.rules.guard.snapshot import Bulk
from quetwidgets.rules.guard.stops import IMPORT_SECONDS, Crowded, Stopped
from quetwidgets.rules.results import Answer

MEGABYTE = 2**20
_BUSY_SECONDS = 10.0  # How long a call may be kept waiting for its turn on a busy machine.
_POLL_SECONDS = 0.01
_START = (
    "from quetwidgets.rules.guard.worker import serve;serve(int(sys.argv[2]), float(sys.argv[3]))"
)


@dataclass
class _Request:
    """The seconds that a call may take, and those spent on its own work, on imports and waiting."""

    seconds: float
    importing: bool
    start: float
    own: float = 0.0
    imports: float = 0.0
    waited: float = 0.0

    def charge(self, passed: float, used: float) -> Stopped | None:
        if self.importing:
            self.imports += passed
        else:
            self.own, self.waited = self.own + used, self.waited + passed - used
        if self.own > self.seconds:
            return Stopped.for_time(self.seconds)
        if self.imports > IMPORT_SECONDS:
            return Stopped(f"was stopped after importing for {IMPORT_SECONDS:g} s")
        if self.waited > _BUSY_SECONDS + self.seconds:
            return Crowded("could not finish, as the machine was too busy")
        return None


class _Ended(subprocess.Popen[bytes]):
    """A process that has been waited for. Popen's own finalizer could swallow an interrupt."""

    __del__: Any = int


class Worker:
    """One worker process. A thread watches each request and kills it past either limit."""

    def __init__(self, seconds: float, megabytes: int) -> None:
        self._loaded: set[int] = set()
        self._tokens: dict[weakref.ref[Any], int] = {}
        self._dropped: list[weakref.ref[Any]] = []
        self._megabytes, self._data_megabytes = megabytes, 0.0
        patience = 2 * min(seconds, 1e6) + _BUSY_SECONDS + 2
        self._process = start_python(_START, str(os.getpid()), str(patience))
        self._family = psutil.Process(self._process.pid)
        self._request: _Request | None = None
        self._stopped: Stopped | None = None
        self._busy = threading.Event()
        threading.Thread(target=self._watch, name="quetwidgets guard", daemon=True).start()

    @property
    def alive(self) -> bool:
        return not self._stopped and self._process.poll() is None

    def load(self, parcel: Parcel) -> None:
        """Have it unpack a rule, or else mark the rule as one that has to stay here."""
        if parcel.token in self._loaded:
            return
        snapshot = parcel.snapshot
        for bulk in snapshot.bulks:
            if bulk.token not in self._loaded:
                self._data_megabytes = float("inf")
                self._send("bulk", (bulk.token,), data=bulk.data)
                self._keep(bulk)
                self._data_megabytes = self._held()
        place = import_path(), os.getcwd(), dict(os.environ)
        sent = snapshot._replace(bulks=tuple(bulk.token for bulk in snapshot.bulks))
        # Unpacked later, where a failure can be told of.
        contents = pickle.dumps((sent, parcel.settings, parcel.reads_board))
        if problem := self._send("load", (parcel.token, place, contents)):
            parcel.keep_here(f"can't be unpacked in another process ({problem})")
        else:
            self._keep(parcel)

    def _keep(self, thing: Parcel | Bulk) -> None:
        self._loaded.add(thing.token)
        # The callback runs no Python: an interrupt that landed in it would be swallowed.
        self._tokens[weakref.ref(thing, self._dropped.append)] = thing.token

    def ask(
        self, parcel: Parcel, m: int, site: Site | None, way: Way, seconds: float
    ) -> Answer | None:
        """None if the rule called a crossing rule that is not there."""
        where = site and (*site[:3], [other.token for other in site.rules])
        start = time.monotonic()
        reply = self._send("ask", (parcel.token, m, where, way), seconds)
        # What one rule has hoarded must not be blamed on the next.
        if time.monotonic() - start > 5 * _POLL_SECONDS and self._memory() > self._megabytes / 2:
            self.close()
        return reply and Answer(*reply)

    def _send(
        self, verb: str, arguments: tuple[Any, ...], seconds: float = 0, data: bytes = b""
    ) -> Any:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin is not None and stdout is not None
        dropped = [self._tokens.pop(self._dropped.pop()) for _ in range(len(self._dropped))]
        self._loaded.difference_update(dropped)
        request = self._request = _Request(seconds, verb != "ask", time.monotonic())
        if not self._busy.is_set():
            self._busy.set()
        try:
            stdin.write(pickle.dumps((verb, dropped, arguments)))
            stdin.write(data)
            stdin.flush()
            while type(reply := pickle.load(stdout)) is bool:
                request.importing = reply
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
            raise self._stopped or Stopped("crashed the process that ran it") from None
        except BaseException:
            self.close()  # An interrupt: the reply still to come would answer the wrong question.
            raise
        finally:
            self._request = None
        result, printed = reply
        if printed:
            print(printed, end="")
        return result

    def close(self) -> None:
        self._kill()
        self._process.wait()
        self._process.__class__ = _Ended
        self._busy.set()
        for pipe in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                assert pipe is not None
                pipe.close()

    def _members(self) -> list[Any]:
        # On Windows a virtual environment's python.exe is a launcher, and the worker its child.
        try:
            return [*self._family.children(recursive=True), self._family]
        except psutil.Error:
            return []

    def _memory(self) -> float:
        """The megabytes that it holds beyond the data that it was sent."""
        data = self._data_megabytes  # Data may arrive, or finish arriving, while we measure.
        return self._held() - max(data, self._data_megabytes)

    def _held(self) -> float:
        try:
            held = sum(member.memory_info().rss for member in self._members())
        except psutil.Error:
            return 0.0
        return float(held / MEGABYTE)

    def _activity(self) -> tuple[float, bool]:
        """The processor time that it has had, and whether the system keeps it from having more."""
        # Only Linux tells a process that waits for its turn from one that sleeps.
        kept = {psutil.STATUS_STOPPED, psutil.STATUS_DISK_SLEEP}
        kept |= {psutil.STATUS_RUNNING} if psutil.LINUX else set()
        try:
            members = self._members()
            used = sum(sum(member.cpu_times()[:2]) for member in members)
            return used, any(member.status() in kept for member in members)
        except psutil.Error:
            return 0.0, False

    def _kill(self) -> None:
        for member in self._members():
            with contextlib.suppress(psutil.Error):
                member.kill()

    def _watch(self) -> None:
        """A call pays for its time on the processor and asleep, but not for waiting its turn."""
        watched, then, had = None, 0.0, 0.0
        while self._process.returncode is None:
            time.sleep(_POLL_SECONDS)
            self._busy.clear()
            request, now = self._request, time.monotonic()
            if request is None:
                if self._process.returncode is None:
                    self._busy.wait()
                continue
            if now - request.start < _POLL_SECONDS:
                continue
            has, kept = self._activity()
            if request is watched:
                # A long gap means that the watch itself was held up, as when a laptop sleeps.
                idle = 0 if kept or has > had else min(now - then, 10 * _POLL_SECONDS)
                used = min(max(has - had, idle), now - then + _POLL_SECONDS)
                self._stopped = request.charge(max(used, min(now - then, 1)), used)
            if not self._stopped and self._memory() > self._megabytes:
                self._stopped = Stopped(f"was stopped at {self._megabytes:,} MB of memory")
            if self._stopped:
                self._kill()
                return
            watched, then, had = request, now, has
