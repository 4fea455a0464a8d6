"""The guard: no rule of a user's may take the kernel's time or memory without end."""

import atexit
import os
import sys
import threading
import time
from types import FrameType
from typing import TYPE_CHECKING, Any

from quetwidgets.arithmetic.integers import whole
from quetwidgets.core.work import check_seconds
from quetwidgets.errors import InputError
from quetwidgets.rules.at import Site
from quetwidgets.rules.call import Abort, Code, Way
from quetwidgets.rules.guard.parcel import Parcel
from quetwidgets.rules.guard.stops import IMPORT_SECONDS, Stopped
from quetwidgets.rules.results import Answer

if TYPE_CHECKING:
    from quetwidgets.rules.guard.process import Worker


class _Overtime(Abort):
    pass


class Guard:
    """The limits on each call of a rule of your own. There is one, `qw.guard`: set its attributes.

        seconds    how long a call may take, at first 2; looking ahead, it gets a fifth of that
        megabytes  how much memory the process that runs it may hold, at first 1,024
        isolate    False runs rules in the kernel itself, under a deadline only

    Rules run in a worker process, which is ended if a call goes past a limit. That value is then
    unknown, and decides no game. Named rules, formulas and sets need no guard, and a rule that you
    call yourself has none. In the kernel, the deadline stops a loop, but not a sleep or one long
    call into C. The guard is against accidents: it is no sandbox.

    >>> import quetwidgets as qw
    >>> qw.guard.seconds = 5
    >>> qw.guard.seconds, qw.guard.megabytes
    (5.0, 1024)
    >>> qw.guard.seconds = 2
    """

    def __init__(self) -> None:
        self._seconds, self._megabytes = 2.0, 1024
        self.isolate = sys.platform not in {"emscripten", "wasi"}
        self._worker: Worker | None = None
        self._lock = threading.RLock()
        self.call_here = _call_here  # A page's worker has a quicker clock, which it puts here.
        self._inherited: list[Worker | None] = []
        atexit.register(self.close)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._start_afresh)

    def _start_afresh(self) -> None:
        """In a forked child the lock may be held for ever, and the worker is the parent's."""
        self._inherited.append(self._worker)  # Dropping it would flush its pipe a second time.
        self._worker, self._lock = None, threading.RLock()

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
        """End the worker process, to free its memory. The next call of a rule starts another.

        >>> import quetwidgets as qw
        >>> qw.guard.close()
        >>> qw.guard.seconds  # The limits stay.
        2.0
        """
        with self._lock:
            if self._worker is not None:
                self._worker.close()
                self._worker = None

    def __repr__(self) -> str:
        where = "a worker process" if self.isolate else "the kernel"
        return f"Rules run in {where}, for at most {self.seconds:g} s and {self.megabytes:,} MB."

    def __dir__(self) -> list[str]:
        return ["close", "isolate", "megabytes", "seconds"]

    def __reduce__(self) -> str:
        return "guard"

    def call(self, parcel: Parcel, m: int, site: Site | None, way: Way, seconds: float) -> Answer:
        """Ask about m, or raise Stopped. In `site.rules`, the crossing rules are Parcels too."""
        crossing = site.rules if site else ()
        with self._lock:
            worker = self._holding(parcel, *crossing)
            if worker is not None and (answer := worker.ask(parcel, m, site, way, seconds)):
                return answer
            # Settings such as mpmath's precision are the whole process's, so keep the lock.
            site = site and site._replace(rules=tuple(other.code for other in crossing))
            return self.call_here(parcel.code, m, site, way, seconds)

    def _holding(self, first: Parcel, *others: Parcel) -> "Worker | None":
        """A worker that has unpacked these rules; None if the first can't be sent to one."""
        if not (self.isolate and first.sendable):
            return None
        if self._worker is None or not self._worker.alive:
            self.close()
            try:
                from quetwidgets.rules.guard.process import Worker  # It needs psutil.

                self._worker = Worker(self.seconds, self.megabytes)
            except (ImportError, OSError, RuntimeError, TypeError) as error:
                first.keep_here(f"could not be given a process of its own ({error})")
                return None
        for parcel in (first, *others):
            if parcel.sendable:
                self._worker.load(parcel)
        return self._worker if first.sendable else None


def _call_here(code: Code, m: int, site: Site | None, way: Way, seconds: float) -> Answer:
    """The fallback: a deadline checked at each line of Python. It can't stop one long C call."""
    deadline = time.monotonic() + seconds
    left, importing = seconds, None

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal deadline, left, importing
        now = time.monotonic()
        if now > deadline:
            raise _Overtime
        # An import is not the rule's own work, and one that is cut short starts anew each time.
        if importing is None and frame.f_code.co_name == "_find_and_load":
            importing, left, deadline = frame, deadline - now, now + IMPORT_SECONDS
        elif frame is importing and event == "return":
            importing, deadline = None, now + left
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
