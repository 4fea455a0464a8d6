"""The process that runs users' rules, so that the kernel can end it and live on.

It reads pickled requests on standard input and answers each on standard output.
"""

import faulthandler
import io
import os
import pickle
import sys
import threading
import time
from typing import Any

import psutil

from quetwidgets.rules.at import Site
from quetwidgets.rules.calling import Abort, Code, Way

MOST_PRINTED = 10_000


class _NotHere(Abort):
    """A crossing rule was called that could not be sent to this process."""


def _not_here(m: int) -> None:
    raise _NotHere


_ABSENT = Code(_not_here, False)


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def _outlive_nobody(kernel: int, patience: float, nowhere: int) -> None:
    """End this process if the kernel is killed while a rule runs."""

    def wind_up() -> None:
        # One long C call would starve a Python thread, but not faulthandler's timer.
        faulthandler.dump_traceback_later(patience, exit=True, file=nowhere)

    def watch() -> None:
        try:
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                wind_up()
                time.sleep(0.5)
        finally:
            os._exit(0)

    parent = psutil.Process(kernel)
    wind_up()
    threading.Thread(target=watch, daemon=True).start()


def _load(codes: dict[int, Code], token: int, packed: bytes, path: list[str], cwd: str) -> bool:
    sys.path[:] = path
    try:
        os.chdir(cwd)
        codes[token] = pickle.loads(packed)
    except Exception:
        return False
    return True


def _ask(codes: dict[int, Code], token: int, m: int, where: Any, way: Way) -> Any:
    site = None
    if where:
        n, square, cells, crossing = where
        site = Site(n, square, cells, tuple([codes.get(token, _ABSENT) for token in crossing]))
    try:
        return tuple(way(codes[token], m, site))
    except _NotHere:
        return None


def serve(kernel: int, patience: float) -> None:
    # Keep the pipes to ourselves: a rule's print or input must not get into them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    sys.setrecursionlimit(3000)  # As in IPython.
    _outlive_nobody(kernel, patience, nowhere)
    codes: dict[int, Code] = {}
    sys.stdout = printed = _Printed()
    while True:
        try:
            verb, dropped, arguments = pickle.load(requests)
        except EOFError:
            os._exit(0)
        for token in dropped:
            codes.pop(token, None)
        result = _load(codes, *arguments) if verb == "load" else _ask(codes, *arguments)
        replies.write(pickle.dumps((result, printed.getvalue())))
        replies.flush()
        if printed.tell():
            sys.stdout = printed = _Printed()
