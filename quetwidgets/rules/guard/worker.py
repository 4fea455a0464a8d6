"""The process that runs users' rules, so that the kernel can end it and live on.

It reads pickled requests on standard input and answers each on standard output.
"""

import faulthandler
import importlib
import io
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from importlib.machinery import (
    ExtensionFileLoader,
    ModuleSpec,
    SourceFileLoader,
    SourcelessFileLoader,
)
from types import SimpleNamespace
from typing import Any, BinaryIO

import psutil

from quetwidgets.rules.at import Site
from quetwidgets.rules.call import Abort, Code, Way
from quetwidgets.rules.failures import describe_error
from quetwidgets.rules.guard.parcel import Thawed, exact_code
from quetwidgets.rules.guard.settings import USUAL_DEPTH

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


class _ImportTimer:
    """A finder that has each module loaded within a context, so that the clock can be stopped."""

    def __init__(self, context: Callable[[], AbstractContextManager[None]]) -> None:
        self._context = context

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        loader: Any = spec and spec.loader
        # A file's loader serves that one module, so nothing else is changed.
        if isinstance(loader, SourceFileLoader | SourcelessFileLoader | ExtensionFileLoader):
            for step in ("create_module", "exec_module"):
                setattr(loader, step, partial(self._timed, getattr(loader, step)))
        return spec

    def _timed(self, step: Callable[[Any], Any], module: Any) -> Any:
        with self._context():
            return step(module)


class _Server:
    """Each verb of a request is a method."""

    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self._requests, self._replies = requests, replies
        self._kept: dict[int, Any] = {}
        self._process, self._thread = os.getpid(), threading.get_ident()
        self._may_import = False

    def serve(self) -> None:
        sys.meta_path.insert(0, _ImportTimer(self._importing))
        sys.stdout = printed = _Printed()
        while True:
            try:
                verb, dropped, arguments = pickle.load(self._requests)
            except EOFError:
                os._exit(0)
            for token in dropped:
                self._kept.pop(token, None)
            self._may_import = verb == "ask"
            self._reply((getattr(self, verb)(*arguments), printed.getvalue()))
            if printed.tell():
                sys.stdout = printed = _Printed()

    def _reply(self, reply: object) -> None:
        if os.getpid() != self._process:  # A rule has forked, and only one of us may answer.
            os._exit(0)
        self._replies.write(pickle.dumps(reply))
        self._replies.flush()

    @contextmanager
    def _importing(self) -> Iterator[None]:
        """Reply True when a rule's import begins, and False when it ends."""
        is_ours = (os.getpid(), threading.get_ident()) == (self._process, self._thread)
        if not (is_ours and self._may_import):
            yield
            return
        self._may_import = False
        self._reply(True)
        try:
            yield
        finally:
            self._reply(False)
            self._may_import = True

    def bulk(self, token: int) -> None:
        self._kept[token] = SimpleNamespace(value=pickle.load(self._requests))

    def load(self, token: int, place: tuple[list[str], str, dict[str, str]], data: bytes) -> str:
        """What went wrong, if anything."""
        sys.path[:], folder, environment = place
        importlib.invalidate_caches()
        try:
            os.chdir(folder)
            if environment != os.environ:
                os.environ.clear()
                os.environ.update(environment)
            snapshot, settings, reads_board = pickle.loads(data)
            snapshot = snapshot._replace(bulks=[self._kept[bulk] for bulk in snapshot.bulks])
            function, modules = snapshot.thaw(snapshot.watch and snapshot.watch.load)
        except Exception as error:
            return describe_error(error)
        thawed = Thawed(function, modules, settings)
        self._kept[token] = exact_code(thawed, reads_board, snapshot.watch)
        return ""

    def ask(self, token: int, m: int, where: Any, way: Way) -> Any:
        site = None
        if where:
            shape, square, cells, crossing = where
            site = Site(shape, square, cells, tuple([self._kept.get(t, _ABSENT) for t in crossing]))
        try:
            return tuple(way(self._kept[token], m, site))
        except _NotHere:
            return None


def serve(kernel: int, patience: float) -> None:
    # Keep the pipes to ourselves: a rule's print or input must not get into them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    sys.setrecursionlimit(USUAL_DEPTH)
    _outlive_nobody(kernel, patience, nowhere)
    _Server(requests, replies).serve()
