"""Board: the live widget. It is a Channel's transport in a notebook."""

from functools import partial
from typing import Any

import anywidget
import traitlets

from quetwidgets.boards.seat import Seat
from quetwidgets.drawing.bundle import packed
from quetwidgets.jupyter.display import Picture, in_kernel, register
from quetwidgets.players.channels import open_channel

_DOCUMENTED = {"game", "close", "layout", "observe", "unobserve", "add_class", "remove_class"}


class Board(anywidget.AnyWidget):
    """A live board for an Arrangement, a Puzzle, an Arranging or an Alterations.

    feedback   when an Arranging grid's faults show: "live", "on request" or "strict"
    projector  large type that fits the screen, with buttons to hide and reveal
    practice   the player does the mathematics, and `game.record` tells how it went
    """

    _esm = packed("widget")
    _seat = Seat.BOTH
    # One JSON text, replaced whole and never read back: the browser could have changed it.
    view = traitlets.Unicode().tag(sync=True)
    # The letters of its formulas. As state, they outlast a reload and are saved with the view.
    glyphs = traitlets.Dict().tag(sync=True)
    # The stamp of the latest picture, by which a page can tell that it holds an older one.
    picture = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, game: Any, feedback: str = "live", projector: bool = False, practice: bool = False
    ) -> None:
        self._picture: Picture | None = None
        self.channel = open_channel(game, self._seat, feedback, projector, self._show, practice)
        super().__init__(view=self.channel.view, glyphs=self.channel.glyphs)
        self.on_msg(self._receive)
        register(Board, self)

    @property
    def game(self) -> Any:
        return self.channel.game

    def _show(self, view: str) -> None:
        if self.comm is not None:
            self.glyphs, self.view = self.channel.glyphs, view
        if self._picture:
            self._picture.outdate()

    def _receive(self, _: object, message: object, buffers: object = None) -> None:
        fields = message if isinstance(message, dict) else {}
        if "glyphs" in fields:
            self.send_state("glyphs")
            return
        if "picture" in fields:
            self._tend_picture(fields["picture"])
            return
        if self._picture:
            self._picture.outdate()
        # A rule may take long, and the board must not think meanwhile that the kernel is gone.
        self.send({"heard": self.model_id})
        before, acknowledgement = self.view, self.channel.receive(message)
        if self._picture and fields.get("to") == "hide":
            self._picture.outdate(urgent=True)
        if fields.get("do") == "hello" and self.view == before:
            self.send_state("view")
        self.send(acknowledgement)
        self.channel.drive()

    def show_picture(self) -> None:
        """Display the picture that stands in for the board where there is no kernel."""
        self._picture = self._picture or Picture(self.channel, partial(setattr, self, "picture"))
        self._picture.show()

    def _tend_picture(self, news: object) -> None:
        if self._picture and news == "wanted":
            self.send({"picture": self._picture.output()})
        elif self._picture and news == "out of reach":
            self._picture.may_freeze()

    def close(self) -> None:
        # ipywidgets also calls this on a board whose constructor raised.
        if channel := getattr(self, "channel", None):
            channel.close()
            self._picture = None
            if self.comm is not None:
                self.layout.close()  # It is a widget too, which ipywidgets would leave open.
        super().close()

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if name in _DOCUMENTED or name.startswith("_")]

    def __repr__(self) -> str:
        """The game as text; in a kernel only its class, since a notebook saves this unseen."""
        return f"<Board: {type(self.game).__name__}>" if in_kernel() else repr(self.game)
