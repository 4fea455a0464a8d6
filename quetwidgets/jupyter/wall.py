"""WallWidget: a room's wall in a notebook. It only carries messages."""

from collections.abc import Callable

import anywidget

from quetwidgets.drawing.bundle import packed, sheet, styles


class WallWidget(anywidget.AnyWidget):
    _esm = packed("wall-widget")
    _css = styles() + sheet("room")

    def __init__(self, act: Callable[[object], None]) -> None:
        super().__init__()
        self._act, self._latest = act, {"count": 0, "wall": "", "from": self.model_id}
        self.on_msg(self._receive)

    def show(self, text: str) -> None:
        """The wall as JSON; empty once the room has closed."""
        self._latest = self._latest | {"count": self._latest["count"] + 1, "wall": text}
        if self.comm is not None:
            self.send(self._latest)

    def _receive(self, _: object, message: object, buffers: object = None) -> None:
        """`show` runs on the room's thread, which Colab does not listen to. So a wall also asks."""
        if not (isinstance(message, dict) and "seen" in message):
            self._act(message)
        elif message["seen"] != self._latest["count"]:
            self.send(self._latest)

    def __repr__(self) -> str:
        return "Run this cell to open the room."
