"""The picture under a live board, for readers with no kernel."""

import contextlib
import importlib.util
import itertools
import threading
import time
import uuid
from base64 import b64encode
from collections.abc import Callable
from typing import Any

from IPython.display import display, update_display

from quetwidgets.boards.channel import Channel
from quetwidgets.drawing.poster import poster
from quetwidgets.drawing.stills import Still
from quetwidgets.web.play.notebook_packs import MIME, for_notebook

# A picture is painted once clicks have paused for this long.
_PAUSE_SECONDS = 0.6
_WIDEST = 1500
# Reopened with no kernel, JupyterLab puts "model not found" where a widget was. The picture says
# more, so this third output hides that. js/picture.ts finds the picture by it.
_QUIET = (
    '<style class="qw-quiet">'
    ".jp-OutputArea-child:has(> .jupyter-widgets):not(:has(.jupyter-widgets > *))"
    ":has(+ * + * > * > .qw-quiet) { display: none }</style>"
)
_ASLEEP = (
    "<small><em>This is a picture of the board. To play, run its cell in Jupyter.</em></small>"
)
# nbconvert's usual template drops alt text. The PNG holds it too, and this puts it back.
_DESCRIBING = (
    '<script>{const image=document.currentScript?.closest(".jp-OutputArea-child")'
    '?.previousElementSibling?.querySelector("img[src^=data]"),'
    'png=image?atob(unescape(image.src.split(",")[1])):"",at=png.indexOf("iTXtDescription"),'
    "end=at+4+256*png.charCodeAt(at-2)+png.charCodeAt(at-1);"
    "if(at>0)image.alt=decodeURIComponent(escape(png.slice(at+20,end)))}</script>"
)
TRAILER = {"text/html": _QUIET + _ASLEEP + _DESCRIBING, "text/plain": ""}
"""The output that follows a picture."""

_stale: set["Picture"] = set()


def update_pictures(*_: object) -> None:
    """Paint at once those that are waiting for a pause."""
    while _stale:
        _stale.pop().update()


class _Outdated(Exception):
    pass


class Picture:
    """A board's picture in the notebook. `announce` is told the stamp of each that is sent."""

    def __init__(self, channel: Channel, announce: Callable[[str], None]) -> None:
        self._channel, self._announce, self._id = channel, announce, uuid.uuid4().hex
        self._counts, self._stamp, self._lasting = itertools.count(), "", False
        self._width = 0
        self._bundle: dict[str, Any] = {}
        self._shown: tuple[Still, str] | None = None
        self._due, self._hiding, self._urgent = 0.0, channel.panel.hides, False
        self._waiting = threading.Lock()
        self._lock = threading.Lock()

    def show(self) -> None:
        with self._lock:
            self._repaint()
            self._publish(display)

    def outdate(self, urgent: bool = False) -> None:
        """Repaint once clicks have paused, since the board may have changed."""
        hid, self._hiding = self._hiding, self._channel.panel.hides
        # The notebook may be saved at any moment, so a secret can't wait for a pause.
        self._urgent |= urgent or (self._hiding and not hid)
        self._due = 0 if self._urgent else time.monotonic() + _PAUSE_SECONDS
        _stale.add(self)
        if self._waiting.acquire(blocking=False):
            try:
                threading.Thread(target=self._await_pause, daemon=True).start()
            except RuntimeError:  # The browser has no threads, and its picture is mere text.
                self._waiting.release()
                self.update()

    def _await_pause(self) -> None:
        while (left := self._due - time.monotonic()) > 0:
            time.sleep(min(left, 0.05))
        self._waiting.release()
        with contextlib.suppress(_Outdated):
            self.update(self._give_way)

    def _give_way(self) -> None:
        """Let a click be handled at once. After one, this picture is not worth finishing."""
        time.sleep(0.0002)
        if self._due > time.monotonic():
            raise _Outdated

    def update(self, pause: Callable[[], None] | None = None) -> None:
        with self._lock:
            if self._repaint(pause):
                self._publish(update_display)

    def output(self) -> dict[str, Any]:
        """The picture as a notebook stores it."""
        self.update()
        return {"output_type": "display_data", **self._bundle}

    def may_freeze(self) -> None:
        """Keep every secret from now on, as in this host a reload leaves the picture as it is."""
        if not self._lasting:
            self._lasting, self._shown = True, None
        self.update()

    def _repaint(self, pause: Callable[[], None] | None = None) -> bool:
        """Whether there was anything new to paint."""
        urgent, self._urgent = self._urgent, False
        still = self._channel.still(self._lasting)
        packed = self._packed()
        if (still, packed) == self._shown:
            return False
        data, metadata = _paint(still, None if urgent else pause)
        self._shown, self._stamp = (still, packed), f"{self._id}/{next(self._counts)}"
        if self._lasting:
            # VS Code rebuilds all of a cell's outputs, the board too, if one's metadata changes.
            self._width = self._width or metadata.get("image/png", {}).get("width", 0)
            data, metadata = data | {MIME: packed}, {"image/png": {"width": self._width}}
        else:
            metadata["quetwidgets"] = {"picture": self._stamp, "play": packed}
        self._bundle = {"data": data, "metadata": metadata}
        return True

    def _packed(self) -> str:
        """The game, for `quetwidgets publish`. As text, since a notebook gives each item a line."""
        panel = self._channel.panel
        return for_notebook(
            self._channel.for_readers(self._lasting), panel.feedback, panel.practice
        )

    def _publish(self, how: Callable[..., object]) -> None:
        how(self._bundle["data"], metadata=self._bundle["metadata"], raw=True, display_id=self._id)
        self._announce(self._stamp)


def _paint(still: Still, pause: Callable[[], None] | None) -> tuple[dict[str, str], dict[str, Any]]:
    text = {"text/plain": still.in_words()}
    if importlib.util.find_spec("matplotlib") is None:
        return text, {}
    from quetwidgets.drawing.figure import small_png

    scene = poster(still)
    data = small_png(scene, min(1.5, max(0.7, _WIDEST / scene.width)), pause)
    about = {"width": round(min(scene.width, _WIDEST)), "alt": scene.label}
    return text | {"image/png": b64encode(data).decode()}, {"image/png": about}
