"""Starting the engine inside Pyodide: its libraries, and the clock that stops a runaway rule."""

import importlib
import io
import json
import signal
import sys
import sysconfig
import traceback
import warnings
from collections.abc import Callable
from types import FrameType
from typing import Any

from quetwidgets.rules.at import Site
from quetwidgets.rules.call import Abort, Code, Way
from quetwidgets.rules.guard.guard import guard
from quetwidgets.rules.guard.settings import USUAL_DEPTH
from quetwidgets.rules.guard.stops import Stopped, refuse_if_hopeless
from quetwidgets.rules.results import Answer
from quetwidgets.web.play.contents import LIBRARIES
from quetwidgets.web.play.host import PageHost
from quetwidgets.web.play.page_rules import mark_of


def start(page: Any, settings: str) -> PageHost:
    """Set Python up, and make the host. `page` has the functions of js/play/worker.ts."""
    chosen = json.loads(settings)
    sys.setrecursionlimit(USUAL_DEPTH)
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    sys.meta_path.insert(0, Unpacker(lambda name: page.part(name).to_bytes(), chosen["parts"]))
    guard.seconds = max((rule["seconds"] for rule in chosen["own"].values()), default=guard.seconds)
    guard.call_here = Clock(page.arm, page.disarm, chosen["runaways"]).call
    return PageHost(page.post, chosen["own"])


class Unpacker:
    """Unpacks a group of libraries just before the first of them is imported."""

    def __init__(self, part: Callable[[str], bytes], parts: list[str]) -> None:
        self._part = part
        self._groups = {name: group for group in parts for name in LIBRARIES.get(group, ())}

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if group := self._groups.get(name):
            import lzma
            import zipfile

            with zipfile.ZipFile(io.BytesIO(lzma.decompress(self._part(group)))) as archive:
                archive.extractall(sysconfig.get_path("purelib"))
            self._groups = {name: its for name, its in self._groups.items() if its != group}
            importlib.invalidate_caches()


class _TimeUp(Abort):
    pass


class Clock:
    """Stops a rule by a signal, which Pyodide looks for between steps and within long arithmetic.

    What that can't stop, the page does, by ending the worker. The next worker is told of each such
    call among its `runaways`, and does not make it again.
    """

    def __init__(
        self, arm: Callable[[str, float], None], disarm: Callable[[], None], runaways: list[str]
    ) -> None:
        self._arm, self._disarm = arm, disarm
        self._runaways = [question.split() for question in runaways]
        self._asked: tuple[str, float] | None = None
        self._is_up = False
        signal.signal(signal.SIGINT, self._ring)

    def call(self, code: Code, m: int, site: Site | None, way: Way, seconds: float) -> Answer:
        rule = mark_of(code)
        past = [int(earlier, 16) for its, earlier in self._runaways if its == rule]
        if m in past:
            raise Stopped.for_time(guard.seconds)
        refuse_if_hopeless(m, past)  # Each stop costs a new start.
        self._asked, self._is_up = (f"{rule} {m:x}", seconds), False
        try:
            try:
                self._arm(*self._asked)
                answer = way(code, m, site)
            finally:
                self._asked = None
        except _TimeUp:
            pass
        self._disarm()
        if self._is_up:
            raise Stopped.for_time(seconds)
        return answer

    def _ring(self, _: int, frame: FrameType | None) -> None:
        if self._asked is None:
            return
        if any(step.f_code.co_name == "_find_and_load" for step, _ in traceback.walk_stack(frame)):
            self._arm(*self._asked)  # An import is not the rule's own work.
            return
        self._is_up = True
        raise _TimeUp
