"""What the four game objects share: a position, its history, undo, redo and change notices."""

import copy
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Protocol, Self, TypeVar

from quetwidgets.errors import IllegalMove


class Step:
    """One change to a position: a move, or an edit such as a new rule. It prints as a phrase."""

    @property
    def edits(self) -> object:
        """What an edit replaces; None for a move. Undo takes back moves and leaves edits be."""
        return None


class Position(Protocol):
    """An immutable state of play."""

    @property
    def n(self) -> int: ...

    def after(self, step: Any) -> Self:
        """The next position, or a QuetError that says why the step is not allowed."""


P = TypeVar("P", bound=Position)


class Game(Generic[P]):
    """A position and the steps that led to it. Replaying them always gives that position."""

    unsaved = ""
    """Why the last autosave failed, if it did. Boards show it."""

    def __init__(self, start: P) -> None:
        self._positions = [start]
        self._steps: list[Step] = []
        self._undone: list[Step] = []
        self._detach()

    def _detach(self) -> None:
        # Clicks may be handled on one thread while a cell runs on another.
        self._lock = threading.RLock()
        self._observers: list[Callable[[], None]] = []
        self._changes = 0
        self._revision = 0

    @property
    def n(self) -> int:
        return self.position.n

    @property
    def position(self) -> P:
        return self._positions[-1]

    @property
    def positions(self) -> tuple[P, ...]:
        """The first position, then the one after each step of the history."""
        return tuple(self._positions)

    @property
    def history(self) -> tuple[Step, ...]:
        return tuple(self._steps)

    @property
    def undone(self) -> tuple[Step, ...]:
        """The moves that redo would play, next first."""
        return tuple(reversed(self._undone))

    @property
    def revision(self) -> int:
        """A count that rises with every change, so that a late answer can tell it is stale."""
        return self._revision

    @property
    def can_undo(self) -> bool:
        return any(step.edits is None for step in reversed(self._steps))

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        """Take back the last move. Rules stay as they were last assigned."""
        with self.changing():
            if not self.can_undo:
                raise IllegalMove("There is no move to undo.")
            last = len(self._steps) - 1
            while self._steps[last].edits is not None:
                last -= 1
            move, *edits = self._steps[last:]
            self._rewrite(last, edits)
            self._undone.append(move)

    def redo(self) -> None:
        """Play the last undone move again."""
        with self.changing():
            if not self._undone:
                raise IllegalMove("There is no move to redo.")
            self._rewrite(len(self._steps), self._undone[-1:])
            self._undone.pop()

    def observe(self, observer: Callable[[], None], *, first: bool = False) -> Callable[[], None]:
        """Call `observer` after every change, until the function returned here is called.

        With `first`, it is called before the others.
        """
        self._observers.insert(0 if first else len(self._observers), observer)

        def forget() -> None:
            self._observers = [other for other in self._observers if other is not observer]

        return forget

    def copy(self) -> Self:
        """An independent game with the same history, shown on no board."""
        with self._lock:
            return copy.copy(self)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold the game still, and tell the boards once, at the end, if anything changed."""
        with self._lock:
            revision = self._revision
            self._changes += 1
            try:
                yield
            finally:
                self._changes -= 1
                if not self._changes and self._revision != revision:
                    for observer in tuple(self._observers):
                        observer()

    def _do(self, step: Step) -> None:
        with self.changing():
            kept = len(self._steps)
            # A slider may set one rule a thousand times: only the last need be remembered.
            if kept and step.edits is not None and step.edits == self._steps[-1].edits:
                kept -= 1
            self._rewrite(kept, [step])
            if step.edits is None:
                self._undone.clear()

    def _rewrite(self, kept: int, steps: Iterable[Step]) -> None:
        """Keep so many steps and follow them with these; all of it or none."""
        steps, positions = list(steps), [self._positions[kept]]
        for step in steps:
            positions.append(positions[-1].after(step))
        self._steps[kept:] = steps
        self._positions[kept:] = positions
        self._touch()

    def _become(self, other: Self) -> None:
        """Take over another game's history, keeping our boards."""
        self._positions, self._steps = list(other._positions), list(other._steps)
        self._undone = list(other._undone)
        self._touch()

    def _touch(self) -> None:
        with self.changing():
            self._revision += 1

    def __getstate__(self) -> dict[str, Any]:
        ties = {"_lock", "_observers", "_shown"}
        return {
            name: value.copy() if isinstance(value, list) else value
            for name, value in vars(self).items()
            if name not in ties
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._detach()

    def _display_(self) -> Any:
        """The board that stands for this game in a cell. marimo calls this by name."""
        from quetwidgets.display import board_of

        return board_of(self)

    def _ipython_display_(self) -> None:
        from quetwidgets.display import show

        show(self)
