"""Showing a game in a cell: the live board, and under it a picture for readers with no kernel."""

import contextlib
import importlib.util
import itertools
import sys
import threading
import time
import uuid
import weakref
from base64 import b64encode
from collections.abc import Callable
from typing import Any

from quetwidgets.boards.channel import Channel
from quetwidgets.core.game import Game
from quetwidgets.drawing.poster import poster
from quetwidgets.drawing.stills import Still

# A picture is painted once clicks have paused for this long.
_PAUSE_SECONDS = 0.6
_WIDEST = 1500
# Reopened with no kernel, JupyterLab puts "model not found" where a widget was. The picture says
# all there is to say, so this third output hides that. js/picture.ts finds the picture by it.
_QUIET = (
    '<style class="qw-quiet">'
    ".jp-OutputArea-child:has(> .jupyter-widgets):not(:has(.jupyter-widgets > *))"
    ":has(+ * + * > * > .qw-quiet),"
    ".jp-OutputArea-child:has(> * > .qw-quiet) { display: none }</style>"
)
# nbconvert's usual template drops alt text. The PNG holds it too, and this puts it back.
_DESCRIBING = (
    '<script>{const image=document.currentScript?.closest(".jp-OutputArea-child")'
    '?.previousElementSibling?.querySelector("img[src^=data]"),'
    'png=image?atob(unescape(image.src.split(",")[1])):"",at=png.indexOf("iTXtDescription"),'
    "end=at+4+256*png.charCodeAt(at-2)+png.charCodeAt(at-1);"
    "if(at>0)image.alt=decodeURIComponent(escape(png.slice(at+20,end)))}</script>"
)


_stale: "weakref.WeakSet[Picture]" = weakref.WeakSet()
# By the id of its game, which lasts as long as the board does.
_boards: "weakref.WeakValueDictionary[int, Any]" = weakref.WeakValueDictionary()


def _kernel() -> Any:
    """The IPython shell, if it is one that can show widgets."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


def in_kernel() -> bool:
    return _kernel() is not None


def board_of(game: Game[Any]) -> Any:
    """The board for a game that is displayed by itself. One serves however many cells."""
    from quetwidgets.jupyter.widget import Board

    board = _boards.get(id(game))
    if board is None or board.comm is None:
        board = _boards[id(game)] = Board(game)
    return board


def show(game: Game[Any]) -> None:
    if _kernel() is None:
        raise NotImplementedError  # IPython then prints the game as text.
    _show_board(board_of(game))


def register(board_class: type, board: Any) -> None:
    """Give boards a picture too, without a display method that would mislead other hosts."""
    if shell := _kernel():
        from quetwidgets.jupyter.outputs import note_made

        note_made(board, shell)
        shell.display_formatter.ipython_display_formatter.for_type(board_class, _show_board)
        # nbconvert does not wait for a timer, so a cell's changes are painted as it ends.
        if _update_pictures not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("post_run_cell", _update_pictures)


def _update_pictures(*_: object) -> None:
    while _stale:
        _stale.pop().update()


def _show_board(board: Any) -> None:
    from IPython.display import display

    from quetwidgets.jupyter.outputs import note_shown
    from quetwidgets.jupyter.widget import Board

    if board.comm is None:
        setup = board.channel.panel.setup
        board = Board(board.game, setup.feedback, setup.projector, setup.practice)
    captured = note_shown(board, _kernel())
    data, metadata = board._repr_mimebundle_()
    # Where no widget is shown, as in a static export, the picture that follows says it all.
    data["text/plain"] = ""
    display(data, metadata=metadata | (captured or {}), raw=True)
    if captured is None:  # What an Output widget holds is not saved, so it needs no picture.
        board.show_picture()
        display({"text/html": _QUIET + _DESCRIBING, "text/plain": ""}, raw=True)


class _Outdated(Exception):
    pass


class Picture:
    """A board's picture in the notebook. `announce` is told the stamp of each that is sent."""

    def __init__(self, channel: Channel, announce: Callable[[str], None]) -> None:
        self._channel, self._announce, self._id = channel, announce, uuid.uuid4().hex
        self._counts, self._stamp, self._lasting = itertools.count(), "", False
        self._bundle: dict[str, Any] = {}
        self._shown: tuple[Still, str] | None = None
        self._due, self._hiding, self._urgent = 0.0, channel.panel.hides, False
        self._waiting = threading.Lock()
        self._lock = threading.Lock()

    def show(self) -> None:
        from IPython.display import display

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
        from IPython.display import update_display

        with self._lock:
            if self._repaint(pause):
                self._publish(update_display)

    def output(self) -> dict[str, Any]:
        """The picture as a notebook stores it."""
        self.update()
        return {"output_type": "display_data", **self._bundle}

    def may_freeze(self) -> None:
        """Keep every secret from now on, as in this host a reload leaves the picture as it is."""
        self._lasting = True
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
        metadata["quetwidgets"] = {"picture": self._stamp, "play": packed}
        self._bundle = {"data": data, "metadata": metadata}
        return True

    def _packed(self) -> str:
        """The game, for `quetwidgets publish`. As text, since a notebook gives each item a line."""
        from quetwidgets.web.play.notebook_packs import for_notebook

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
