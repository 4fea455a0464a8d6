"""Channel: intents in and views out, for one board. It knows no transport."""

import asyncio
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from quetwidgets.boards.panel import Panel
from quetwidgets.core.game import Game
from quetwidgets.core.grid import Grid
from quetwidgets.core.stored import Json
from quetwidgets.drawing.annotations import Annotations
from quetwidgets.drawing.glyphs import glyphs_in
from quetwidgets.drawing.square_values import SquareValues
from quetwidgets.drawing.stills import Still
from quetwidgets.errors import InputError
from quetwidgets.rules.widgets import watch

_SLICE_SECONDS = 0.015
_MOST_GLYPHS = 300
_as_text = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Channel:
    """Drives a panel. A host passes each message to `receive`, replies, and then calls `drive`.

    `show` is given each new view as JSON text. Every change, from a click, a job, a cell or another
    board, reaches it by one route: the view is marked as due, and drawn when the panel is let go.
    `then` is called after that, with the panel free, so it may run the user's own code.

    `glyphs` has the letters that the view's formulas name. It is replaced only when it lacks one,
    and a host then sends it ahead of the view.
    """

    def __init__(self, panel: Panel[Any], show: Callable[[str], None] = lambda view: None) -> None:
        self.panel, self.game, self.view, self.show = panel, panel.game, "", show
        self.then: Callable[[], None] = lambda: None
        self.glyphs: dict[str, str] = {}
        self.edits = 0
        """A count of the changes that were not made on this board."""
        self._lock, self._holder = threading.Lock(), 0
        self._driver: asyncio.Task[None] | None = None
        self._stop_observing = panel.game.observe(self._changed)
        self._due = True
        self._repaint()

    def receive(self, message: object) -> Json:
        """Carry out an intent, or say on the board why not. Returns the acknowledgement."""
        fields = message if isinstance(message, dict) else {}
        # A busy board keeps saying hello, since some hosts deliver nothing but answers.
        with self._holding():
            if fields.get("do") == "hello":
                self.panel.advance(_SLICE_SECONDS)
            else:
                self.panel.handle(fields)
            self._due = True
        ticket = fields.get("id")
        return {"ack": ticket if isinstance(ticket, str) else None}

    def advance(self, seconds: float = _SLICE_SECONDS) -> None:
        """Give the panel's long work a slice of time."""
        with self._holding():
            job = self.panel.job
            self.panel.advance(seconds)
            if self.panel.job is not job:
                self._due = True

    def settle(self) -> None:
        """Begin whatever is due with no click, such as the computer's move."""
        with self._holding():
            self.panel.settle()
            self._due = True

    def change_panel(self, panel: Panel[Any]) -> None:
        """Go on with another game, or with other settings."""
        with self._holding():
            self._stop_observing()
            old, self.panel, self.game = self.panel, panel, panel.game
            self._stop_observing = panel.game.observe(self._changed)
            panel.first_revision, self.edits = old.first_revision, self.edits + 1
            panel.setup.drawn.forget()
            if panel.game is not old.game:
                panel.first_revision += old.game.revision + 1
            elif old.shown.selected:
                panel.select(old.shown.selected)
            if old.job and panel.game is old.game:
                panel.settle()
            self._due = True
        self.drive()

    def select(self, square: str | None) -> None:
        with self._holding():
            self.panel.select(square)
            self._due = True

    def say(self, problem: str) -> None:
        with self._holding():
            self.panel.say(problem, "bad")
            self._due = True

    def tried(self, name: str, given: Any, shape: Grid) -> Any:
        """The colors, notes or arrows in their plain form, if they can be drawn on this board."""
        trial = Annotations()
        found = trial.set(name, given, shape)
        with self._holding(), self.panel.frozen():
            scene = self.panel.screen().scene
        if scene and trial.over(scene) and trial.problem:
            raise InputError(trial.problem)
        return found

    def draw(self, name: str, given: Any) -> None:
        """Set the colors, notes or arrows. They follow any slider that they read."""
        with self._holding():
            (drawn := self.panel.setup.drawn).set(name, given, self.game.shape)
            self._due, self.edits = True, self.edits + 1
        if isinstance(values := getattr(drawn, name), SquareValues):
            watch(values, values.readings, self._redraw)

    def _redraw(self, values: SquareValues, widget: object) -> None:
        with self._holding():
            values.forget()
            self.panel.setup.drawn.key.forget()
            self._due, self.edits = True, self.edits + 1

    def drive(self) -> None:
        """See the long work through in slices, so that clicks get in between."""
        if not self.panel.job:
            return
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:  # A host with no event loop waits for the answer.
            while self.panel.job:
                self.advance()
            return
        if self._driver is None or self._driver.done() or self._driver.get_loop() is not loop:
            self._driver = loop.create_task(self._driving())

    async def _driving(self) -> None:
        while self.panel.job:
            self.advance()
            await asyncio.sleep(0.002)

    def still(self, lasting: bool = False) -> Still:
        with self._holding(), self.panel.frozen():
            return self.drawn_on(self.panel.lasting_still if lasting else self.panel.still)

    def drawn_on(self, draw: Callable[[], Still]) -> Still:
        with self._holding():
            return replace(still := draw(), scene=self.panel.setup.drawn.over(still.scene))

    def for_readers(self, lasting: bool = False) -> Game[Any] | None:
        with self._holding():
            return self.panel.for_readers(lasting)

    def close(self) -> None:
        self._stop_observing()
        self.panel.job, self.show, self.then = None, lambda view: None, lambda: None

    def _changed(self) -> None:
        self.panel.follow(self.game)
        if self._holder == threading.get_ident():
            self.panel.catch_up()
        else:
            self.edits += 1
        self._due = True
        self._repaint()

    def _repaint(self) -> None:
        """Draw a view if one is due. Boards must not wait for each other, so the holder draws."""
        while self._due and self._lock.acquire(blocking=False):
            with self._held():
                self._due = False  # First, so that a change during the drawing is due again.
                self.view = _as_text(self.panel.view())
                self._stock_glyphs()
                self.show(self.view)
            self.then()

    def _stock_glyphs(self) -> None:
        needed = glyphs_in(self.view)
        if not needed.keys() <= self.glyphs.keys():
            self.glyphs = self.glyphs | needed if len(self.glyphs) < _MOST_GLYPHS else needed

    @contextmanager
    def _holding(self) -> Iterator[None]:
        if self._holder == threading.get_ident():  # `show` may ask for a still.
            yield
            return
        self._lock.acquire()
        try:
            with self._held():
                self.panel.catch_up()
                yield
        finally:
            self._repaint()

    @contextmanager
    def _held(self) -> Iterator[None]:
        self._holder = threading.get_ident()
        try:
            yield
        finally:
            self._holder = 0
            self._lock.release()
