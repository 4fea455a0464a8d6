"""The kernel's end of the worker process: starting it, asking it, and stopping it."""

import contextlib
import json
import os
import pickle
import subprocess
import sys
import threading
import time
from typing import Any

MEGABYTE = 2**20
_POLL_SECONDS = 0.01
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]);"
    "from quetwidgets.rules.worker import serve; serve(int(sys.argv[2]), float(sys.argv[3]))"
)


class Stopped(Exception):
    """A rule was stopped. Its text follows the rule's name in a sentence."""

    @classmethod
    def for_time(cls, seconds: float) -> "Stopped":
        return cls(f"was stopped after {seconds:g} s")

    @classmethod
    def for_memory(cls, megabytes: int) -> "Stopped":
        return cls(f"was stopped at {megabytes:,} MB of memory")


def import_path() -> list[str]:
    # An editable install may be found by a hook, not through sys.path.
    home = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    return [*(entry for entry in sys.path if isinstance(entry, str)), home]


class Worker:
    """One worker process. A thread watches each request and kills it past either limit."""

    def __init__(self, seconds: float, megabytes: int) -> None:
        import psutil

        self.owner = os.getpid()
        self.loaded: set[int] = set()
        self.dropped: list[int] = []
        self._megabytes = megabytes
        arguments = [json.dumps(import_path()), str(self.owner), str(min(seconds, 1e6) + 5)]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # The kernel's interrupt is not meant for it.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._family = psutil.Process(self._process.pid)
        self._request: tuple[float, float] | None = None
        self._stopped: Stopped | None = None
        self._busy = threading.Event()
        threading.Thread(target=self._watch, name="quetwidgets guard", daemon=True).start()

    @property
    def alive(self) -> bool:
        return self.owner == os.getpid() and not self._stopped and self._process.poll() is None

    def request(self, verb: str, arguments: tuple[Any, ...], seconds: float) -> Any:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin is not None and stdout is not None
        dropped = [self.dropped.pop() for _ in range(len(self.dropped))]
        self.loaded.difference_update(dropped)
        start = time.monotonic()
        self._request = (start, seconds)
        if not self._busy.is_set():
            self._busy.set()
        try:
            stdin.write(pickle.dumps((verb, dropped, arguments)))
            stdin.flush()
            result, printed = pickle.load(stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
            raise self._stopped or Stopped("crashed the process that ran it") from None
        except BaseException:
            self.close()  # An interrupt: the reply still to come would answer the wrong question.
            raise
        finally:
            self._request = None
        if printed:
            print(printed, end="")
        # What one rule has hoarded must not be blamed on the next.
        if time.monotonic() - start > 5 * _POLL_SECONDS and self._memory() > self._megabytes / 2:
            self.close()
        return result

    def close(self) -> None:
        if self.owner != os.getpid():
            return
        self._kill()
        self._process.wait()
        self._busy.set()
        for pipe in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                assert pipe is not None
                pipe.close()

    def _members(self) -> list[Any]:
        import psutil

        # On Windows a virtual environment's python.exe is a launcher, and the worker its child.
        try:
            return [*self._family.children(recursive=True), self._family]
        except psutil.Error:
            return []

    def _memory(self) -> float:
        import psutil

        try:
            return float(sum(member.memory_info().rss for member in self._members()) / MEGABYTE)
        except psutil.Error:
            return 0.0

    def _kill(self) -> None:
        import psutil

        for member in self._members():
            with contextlib.suppress(psutil.Error):
                member.kill()

    def _watch(self) -> None:
        while self._process.returncode is None:
            time.sleep(_POLL_SECONDS)
            self._busy.clear()
            request = self._request
            if request is None:
                if self._process.returncode is None:
                    self._busy.wait()
                continue
            start, seconds = request
            spent = time.monotonic() - start
            if spent > seconds:
                self._stopped = Stopped.for_time(seconds)
            elif spent > _POLL_SECONDS and self._memory() > self._megabytes:
                self._stopped = Stopped.for_memory(self._megabytes)
            if self._stopped:
                self._kill()
                return
