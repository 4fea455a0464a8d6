"""The picture under a live board, for readers with no kernel."""

import contextlib
import importlib.util
import itertools
import threading
import time
import uuid
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from IPython.display import display, update_display

from quetwidgets.boards.channel import Channel
from quetwidgets.drawing.poster import poster
from quetwidgets.drawing.stills import Still
from quetwidgets.web.play.notebook_packs import MIME, for_notebook, with_earlier

# A picture is painted once clicks have paused for this long.
_PAUSE_SECONDS = 0.6
_WIDEST = 1500
_MOST_SHOWINGS = 8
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
_cells_ended = 0


def update_pictures(*_: object) -> None:
    """A cell has ended: paint at once those that are waiting for a pause."""
    global _cells_ended
    while _stale:
        _stale.pop().update()
    _cells_ended += 1


class _Outdated(Exception):
    pass


@dataclass
class _Showing:
    """The board's pack for one cell that shows it, and whether that `stays` as it is."""

    cell: int
    packed: str = ""
    stays: bool = False


class Picture:
    """A board's picture in the notebook. `announce` is told the stamp of each that is sent."""

    def __init__(self, channel: Channel, announce: Callable[[str], None]) -> None:
        self._channel, self._announce, self._id = channel, announce, uuid.uuid4().hex
        self._counts, self._stamp, self._lasting = itertools.count(), "", False
        self._width, self._edits = 0, channel.edits
        self._showings: dict[int, _Showing] = {}
        self._bundle: dict[str, Any] = {}
        self._shown: tuple[Still, str] | None = None
        self._due, self._hiding, self._urgent = 0.0, channel.panel.hides, False
        self._waiting = threading.Lock()
        self._lock = threading.Lock()

    def show(self) -> int:
        """Display it. Returns the number of this showing."""
        with self._lock:
            number = max(self._showings, default=0) + 1
            self._showings[number] = _Showing(_cells_ended)
            self._showings.pop(number - _MOST_SHOWINGS, None)
            self._repaint()
            self._publish(display)
            return number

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
        """The game, for `quetwidgets publish`. As text, since a notebook gives each item a line.

        A cell's board follows the author's clicks, until other code changes it. It then stays, so
        that a page agrees with the code above it.
        """
        channel = self._channel
        game, setup = channel.for_readers(self._lasting), channel.panel.setup
        now = for_notebook(game, setup.feedback, setup.practice, setup.drawn)
        is_changed, self._edits = self._edits != channel.edits, channel.edits
        for one in self._showings.values():
            one.stays |= is_changed and one.cell != _cells_ended
            one.stays &= not channel.panel.hides  # An earlier position may show what is hidden now.
            one.packed = one.packed if one.stays else now
        earlier = {n: one.packed for n, one in self._showings.items() if one.packed != now}
        return with_earlier(now, earlier)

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
