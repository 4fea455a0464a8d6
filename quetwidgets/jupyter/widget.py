"""Board: the live widget. It is a Channel's transport in a notebook."""

import os
from functools import partial
from typing import Any

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display

from quetwidgets.core.displayable import Displayable
from quetwidgets.drawing.bundle import packed
from quetwidgets.jupyter.outputs import capturing, note_shown, open_widgets
from quetwidgets.jupyter.picture import TRAILER, Picture, update_pictures
from quetwidgets.jupyter.traits import DRAWN, OPTIONS, SETTINGS, BoardTraits

_DOCUMENTED = {
    *SETTINGS,
    *OPTIONS,
    "grid",
    "close",
    "observe",
    "unobserve",
    "add_class",
    "remove_class",
}
# Quarto and Sphinx set these for the kernels that they start.
_BOOK_MAKERS = {"QUARTO_DOCUMENT_PATH", "DOCUTILSCONFIG"}


class Board(BoardTraits, anywidget.AnyWidget):
    """A live board for an Arrangement, a Puzzle, an Arranging or an Alterations.

    These are traits: read them, set them, observe them, or link them to other widgets.

    game       the game on show
    feedback   when an Arranging grid's faults show: "live", "on request" or "strict"
    projector  large type that fits the screen, with buttons to hide and reveal
    practice   the player does the mathematics, and `game.record` tells how it went
    selected   the selected square, as "B2", or None
    grid       the numbers in sight, row by row; it can't be set
    colors     a function of the number, or a dict by square, that gives a color or any category
    notes      likewise, for a small text in each square
    arrows     pairs of squares, or of numbers

    >>> from quetwidgets import Arrangement
    >>> board = Board(Arrangement.sample(), layout={"width": "420px"})
    >>> board.colors = lambda k: k % 3
    >>> board.game.swap("A1", "A2")
    >>> board.grid[0]
    [4, 1, 9, 16]
    """

    _esm = packed("widget")
    _is_shared = False  # Whether it is the one that stands for a game displayed by itself.
    # One JSON text, replaced whole and never read back: the browser could have changed it.
    view = traitlets.Unicode().tag(sync=True)
    # The letters of its formulas. As state, they outlast a reload and are saved with the view.
    glyphs = traitlets.Dict().tag(sync=True)
    # The stamp of the latest picture, by which a page can tell that it holds an older one.
    picture = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        game: Any,
        feedback: str = "live",
        projector: bool = False,
        practice: bool = False,
        **options: Any,
    ) -> None:
        self._picture: Picture | None = None
        # For outputs.py: the Outputs that hold it, and whether it was made inside one.
        self.showings: dict[int, Any] = {}
        self.is_fleeting = bool((shell := _kernel()) and capturing(shell))
        options = self.take_up(game, feedback, projector, practice, **options)
        super().__init__(view=self.channel.view, glyphs=self.channel.glyphs, **options)
        self.channel.show, self._layout = (
            self._show,
            isinstance(options.get("layout", {}), dict) and self.layout,
        )
        self.on_msg(self._receive)
        if shell:
            # Boards get a picture too, without a display method that would mislead other hosts.
            formatter = shell.display_formatter.ipython_display_formatter
            formatter.for_type(Board, Board._display_in_cell)
            # nbconvert does not wait for a timer, so a cell's changes are painted as it ends.
            if update_pictures not in shell.events.callbacks["post_run_cell"]:
                shell.events.register("post_run_cell", update_pictures)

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
            self.send_state(["view", "picture"])
        self.send(acknowledgement)
        self.channel.drive()

    def _display_in_cell(self) -> None:
        """Display the board, and under it the picture that stands in where there is no kernel."""
        if self.comm is None:
            Board(**{name: getattr(self, name) for name in (*SETTINGS, *DRAWN)})._display_in_cell()
            return
        captured = note_shown(self, _kernel())
        # A book makes a figure of each output, and has no kernel to keep a board alive.
        is_live = getattr(_kernel().kernel, "_allow_stdin", True) or not _BOOK_MAKERS & {
            *os.environ
        }
        if is_live or captured is not None:
            data, metadata = self._repr_mimebundle_() or ({}, {})
            # Where no widget is shown, as in a static export, the picture that follows says it all.
            display(data | {"text/plain": ""}, metadata=metadata | (captured or {}), raw=True)
        if captured is None:  # What an Output widget holds is not saved, so it needs no picture.
            announce = partial(setattr, self, "picture")
            self._picture = self._picture or Picture(self.channel, announce)
            showing = self._picture.show()
            if is_live:
                display(TRAILER, metadata={"quetwidgets": {"picture showing": showing}}, raw=True)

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
            if self.comm is not None and self._layout:
                self._layout.close()  # Its own is a widget too, which ipywidgets would leave open.
        super().close()

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if name in _DOCUMENTED or name.startswith("_")]

    def __repr__(self) -> str:
        """The game as text; in a kernel only its class, since a notebook saves this unseen."""
        return f"<Board: {type(self.game).__name__}>" if _kernel() else repr(self.game)


def _kernel() -> Any:
    """The IPython shell, if it is one that can show widgets."""
    shell = get_ipython()
    return shell if hasattr(shell, "kernel") else None


def board_of(game: Displayable) -> Board:
    """The board for a game that is displayed by itself. One serves however many cells."""
    shared = (board for board in open_widgets(Board) if board._is_shared and board.game is game)
    board = next(shared, None) or Board(game)
    board._is_shared = True
    return board


def show(game: Displayable) -> None:
    if _kernel() is None:
        raise NotImplementedError  # IPython then prints the game as text.
    board_of(game)._display_in_cell()
