"""Showing a game in a cell: the live board, and under it a picture for readers with no kernel."""

import importlib.util
import sys
import threading
import time
import uuid
import weakref
from base64 import b64encode
from typing import Any

from quetwidgets.drawing.stills import Still, poster
from quetwidgets.history import Game

# A picture is painted once clicks have paused for this long.
_PAUSE_SECONDS = 0.6
_WIDEST = 1500
# Reopened with no kernel, JupyterLab puts "model not found" where a widget was. The picture
# says all there is to say, so this third output hides that.
_QUIET = (
    '<style class="qw-quiet">'
    ".jp-OutputArea-child:has(> .jupyter-widgets):not(:has(.jupyter-widgets > *))"
    ":has(+ * + * > * > .qw-quiet),"
    ".jp-OutputArea-child:has(> * > .qw-quiet) { display: none }</style>"
)


_stale: "weakref.WeakSet[Picture]" = weakref.WeakSet()


def _kernel() -> Any:
    """The IPython shell, if it is one that can show widgets."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


def board_of(game: Game[Any]) -> Any:
    """The board for a game that is displayed by itself. One serves however many cells."""
    from quetwidgets.widget import Board

    board = vars(game).get("_shown", lambda: None)()
    if board is None or board.comm is None:
        board = Board(game)
        vars(game)["_shown"] = weakref.ref(board)
    return board


def show(game: Game[Any]) -> None:
    if _kernel() is None:
        raise NotImplementedError  # IPython then prints the game as text.
    _show_board(board_of(game))


def register(board_class: type) -> None:
    """Give boards a picture too, without a display method that would mislead other hosts."""
    if shell := _kernel():
        shell.display_formatter.ipython_display_formatter.for_type(board_class, _show_board)
        # nbconvert does not wait for a timer, so a cell's changes are painted as it ends.
        if _update_pictures not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("post_run_cell", _update_pictures)


def _update_pictures(*_: object) -> None:
    while _stale:
        _stale.pop().update()


def _show_board(board: Any) -> None:
    from IPython.display import display

    if not isinstance(board.after_change, Picture):
        board.after_change = Picture(board.panel)
    board.pictured = True
    data, metadata = board._repr_mimebundle_()
    display(
        data | {"text/plain": "Run this cell to play on a live board."}, metadata=metadata, raw=True
    )
    board.after_change.show()
    display({"text/html": _QUIET, "text/plain": ""}, raw=True)


def as_text(still: Still) -> str:
    lines = [f"{still.title}. {still.caption}"]
    lines += [spot.label for spot in still.scene.squares if not spot.label.endswith(": empty")]
    lines += [spot.label for spot in still.scene.headings]
    return "\n".join(lines + [f"Rule {name}: {label}" for name, label in still.rules])


class Picture:
    """A board's picture in the notebook. Calling it says that the board may have changed."""

    def __init__(self, panel: Any) -> None:
        self._panel, self._id = panel, uuid.uuid4().hex
        self._shown: Still | None = None
        self._due = 0.0
        self._waiting = threading.Lock()
        self._lock = threading.Lock()

    def show(self) -> None:
        from IPython.display import display

        with self._lock:
            self._shown = self._still()
            data, metadata = self._bundle(self._shown)
            display(data, metadata=metadata, raw=True, display_id=self._id)

    def __call__(self) -> None:
        self._due = time.monotonic() + _PAUSE_SECONDS
        _stale.add(self)
        if self._waiting.acquire(blocking=False):
            try:
                threading.Thread(target=self._await_pause, daemon=True).start()
            except RuntimeError:  # The browser has no threads, and its picture is mere text.
                self._waiting.release()
                self.update()

    def _await_pause(self) -> None:
        while (left := self._due - time.monotonic()) > 0:
            time.sleep(left)
        self._waiting.release()
        self.update()

    def update(self) -> None:
        from IPython.display import update_display

        with self._lock:
            still = self._still()
            if still != self._shown:
                self._shown = still
                data, metadata = self._bundle(still)
                update_display(data, metadata=metadata, raw=True, display_id=self._id)

    def _still(self) -> Still:
        with self._panel.game.changing():
            still: Still = self._panel.still()
            return still

    def _bundle(self, still: Still) -> tuple[dict[str, str], dict[str, Any]]:
        text = {"text/plain": as_text(still)}
        if importlib.util.find_spec("matplotlib") is None:
            return text, {}
        from quetwidgets.drawing.figure import png

        scene = poster(still)
        data = png(scene, scale=min(1.5, max(0.7, _WIDEST / scene.width)), small=True)
        about = {"width": round(min(scene.width, _WIDEST)), "alt": scene.label}
        return text | {"image/png": b64encode(data).decode()}, {"image/png": about}
