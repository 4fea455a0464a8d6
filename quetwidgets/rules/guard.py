"""The guard: no rule of a user's may take the kernel's time or memory without end."""

import atexit
import itertools
import os
import sys
import threading
import time
import weakref
from functools import cached_property
from types import FrameType
from typing import Any

from quetwidgets.arithmetic.integers import whole
from quetwidgets.errors import InputError
from quetwidgets.rules.at import Site
from quetwidgets.rules.calling import Abort, Code, Way
from quetwidgets.rules.harmless import harmless_copy
from quetwidgets.rules.process import Stopped, Worker, import_path
from quetwidgets.rules.results import Answer
from quetwidgets.work import check_seconds

# Unpacking a rule may import a large library, which is not the rule's fault.
_LOADING_SECONDS = 60.0
_tokens = itertools.count()


class Parcel:
    """A rule's code, packed with the globals and helpers that it had when it was assigned."""

    def __init__(self, code: Code) -> None:
        formula = harmless_copy(code.function)
        self.harmless, self.token = formula is not None, next(_tokens)
        self.code = code._replace(function=formula or code.function)
        if not self.harmless:
            self.packed = _pack(code)

    @cached_property
    def packed(self) -> bytes | None:
        """A harmless copy holds its own globals and is seldom sent, so its packing can wait."""
        return _pack(self.code)


def _pack(code: Code) -> bytes | None:
    from quetwidgets.rules.shipping import pack

    try:
        return pack(code)
    except Exception:
        return None


class _Overtime(Abort):
    pass


class Guard:
    """The limits on each call of a user's rule. There is one: `qw.guard`.

    seconds    how long a call may take
    megabytes  how much memory the process that runs it may hold
    isolate    False runs rules in the kernel itself, under a deadline only
    """

    def __init__(self) -> None:
        self._seconds, self._megabytes = 2.0, 1024
        self.isolate = sys.platform not in {"emscripten", "wasi"}
        self._worker: Worker | None = None
        self._lock = threading.RLock()
        atexit.register(self.close)

    @property
    def seconds(self) -> float:
        return self._seconds

    @seconds.setter
    def seconds(self, seconds: float) -> None:
        if not check_seconds(seconds):
            raise InputError("The guard needs more than 0 seconds.")
        self._seconds = check_seconds(seconds)
        self.close()

    @property
    def megabytes(self) -> int:
        return self._megabytes

    @megabytes.setter
    def megabytes(self, megabytes: int) -> None:
        self._megabytes = whole(megabytes, "The guard's megabytes", 100)
        self.close()

    def close(self) -> None:
        """End the worker process. The next call of a rule starts another."""
        with self._lock:
            if self._worker is not None:
                self._worker.close()
                self._worker = None

    def __repr__(self) -> str:
        where = "a worker process" if self.isolate else "the kernel"
        return f"Rules run in {where}, for at most {self.seconds:g} s and {self.megabytes:,} MB."

    def __reduce__(self) -> str:
        return "guard"

    def _call(self, parcel: Parcel, m: int, site: Site | None, way: Way, seconds: float) -> Answer:
        """Ask about m, or raise Stopped. In `site.rules`, the crossing rules are Parcels too."""
        crossing = site.rules if site else ()
        with self._lock:
            worker = self._holding(parcel, *crossing)
            if worker is not None:
                where = site and (*site[:3], [other.token for other in crossing])
                reply = worker.request("ask", (parcel.token, m, where, way), seconds)
                if reply is not None:
                    return Answer(*reply)
        site = site and site._replace(rules=tuple(other.code for other in crossing))
        return _call_here(parcel.code, m, site, way, seconds)

    def _holding(self, first: Parcel, *others: Parcel) -> Worker | None:
        """A worker that has unpacked these rules; None if the first can't be sent to one."""
        if not self.isolate or first.packed is None:
            return None
        if self._worker is None or not self._worker.alive:
            self.close()
            try:
                self._worker = Worker(self.seconds, self.megabytes)
            except (ImportError, OSError, RuntimeError, TypeError):
                self.isolate = False  # This platform starts no processes, or no threads.
                return None
        worker = self._worker
        for parcel in (first, *others):
            if parcel.packed is not None and parcel.token not in worker.loaded:
                load = (parcel.token, parcel.packed, import_path(), os.getcwd())
                if worker.request("load", load, _LOADING_SECONDS):
                    worker.loaded.add(parcel.token)
                    weakref.finalize(parcel, worker.dropped.append, parcel.token)
                else:
                    parcel.packed = None
        return worker if first.token in worker.loaded else None


def _call_here(code: Code, m: int, site: Site | None, way: Way, seconds: float) -> Answer:
    """The fallback: a deadline checked at each line of Python. It can't stop one long C call."""
    deadline = time.monotonic() + seconds

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if time.monotonic() > deadline:
            raise _Overtime
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        answer = way(code, m, site)
        # Python drops a trace function that raises, so this shows a rule that caught the signal.
        if sys.gettrace() is trace:
            return answer
    except _Overtime:
        pass
    finally:
        sys.settrace(previous)
    raise Stopped.for_time(seconds)


guard = Guard()
