"""What the four game objects share: a position, its history, undo, redo and change notices."""

import copy
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from itertools import count, takewhile
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, cast

from quetwidgets.core.displayable import Displayable
from quetwidgets.core.grid import Grid, shape_of
from quetwidgets.core.record import PracticeRecord
from quetwidgets.core.stack import Stack
from quetwidgets.errors import IllegalMove, InputError, warn
from quetwidgets.words import quote

_deeds = count(1)


class Step:
    """One change to a position: a move, or an edit such as a new rule. It prints as a phrase."""

    since: ClassVar[int] = 1
    """The first version of the file format that can hold it."""
    deed: object = None
    """The same for edits that Undo takes back as one. See `Game.as_deed`. No file holds it."""

    @property
    def edits(self) -> object:
        """What an edit replaces; None for a move. Undo leaves an edit be, if it has no `deed`."""
        return None

    @property
    def is_undoable(self) -> bool:
        return self.edits is None or self.deed is not None

    def __getstate__(self) -> dict[str, Any]:
        """Whoever is sent a game can't take back the rules that it came with."""
        return {name: value for name, value in vars(self).items() if name != "deed"}


def _last_act(steps: Stack[Step]) -> list[Step]:
    """The move that is on top, or all the edits of that deed, from the top down."""
    top = steps.top
    edits = takewhile(lambda s: s.edits is not None and s.deed == top.deed, reversed(steps))
    return [*edits] or [top]


class AnyPosition(Protocol):
    """An immutable state of play."""

    @property
    def n(self) -> int: ...

    def after(self, step: Any) -> Self:
        """The next position, or a QuetError that says why the step is not allowed."""


P = TypeVar("P", bound=AnyPosition)
Method = TypeVar("Method", bound=Callable[..., Any])


def atomic(method: Method) -> Method:
    """Make a change on a draft of the game, and keep all of it or none.

    Rules may be slow, so the game is not held meanwhile. If it has moved on, try again.
    """

    @wraps(method)
    def change(game: "Game[Any]", *arguments: Any, **options: Any) -> Any:
        if game._is_draft:
            return method(game, *arguments, **options)
        while True:
            draft = game.copy()
            before, draft._is_draft = draft.revision, True
            result = method(draft, *arguments, **options)
            if draft.revision == before:
                return result
            with game.changing():
                if game.revision == before:
                    game.become(draft)
                    return result

    return cast(Method, change)


class _Hold:
    """A lock, how deeply it is held, and the games that have changed under it."""

    def __init__(self) -> None:
        self.lock, self.depth = threading.RLock(), 0
        self.changed: dict[Game[Any], None] = {}


def _tell(observers: list[Callable[[], None]]) -> None:
    """Call each observer. The change has been made, so one that raises only causes a warning."""
    failures: list[BaseException] = []
    for observer in observers:
        try:
            observer()
        except BaseException as error:
            failures.append(error)
    for failure in failures:
        if isinstance(failure, Warning) or not isinstance(failure, Exception):
            raise failure
        warn(f"The change was made, but a function that observes the game raised {failure!r}.")


class Game(Displayable, Generic[P]):
    """What all games share: a position, the steps that led to it, undo and redo.

        n, shape            the size of a square grid, and the `Grid` of any
        grid                the numbers, row by row, with None for an empty square
        position            the state of play, which never changes: a step makes a new one
        positions, history  all positions so far, and the steps between them
        can_undo, can_redo  whether there is a step to take back, or one to play again
        undone              the steps that `redo` would play
        record              the first tries and the hints in practice

    >>> import quetwidgets as qw
    >>> a = qw.Arrangement.sample()
    >>> a.swap("A1", "A2")
    >>> a.n, len(a.history), len(a.positions), a.can_undo
    (4, 1, 2, True)
    """

    DOCUMENTED = """
        n shape grid undo redo can_undo can_redo position positions history undone record copy
        observe
    """
    """The members that a class adds for users. Tab completion leaves out those for other layers."""
    TIES = frozenset({"_hold", "_observers", "whole", "_is_draft", "unsaved", "follower", "_deed"})
    """The attributes that belong to one game object and its boards, and so are never copied."""
    UNSAVED = frozenset[str]()
    """The attributes that a file does not hold."""
    unsaved = ""
    """Why the last autosave failed, if it did. Boards show it."""
    answer_coder: Callable[[Any], str] | None = None
    """What makes its answer code, if a homework task has handed it out."""
    lot: tuple[str, int] | None = None
    """If it was drawn with no seed: how, and after how many steps. A cell that is run again makes
    another game with the same lot."""
    follower: object = None
    """What keeps its rules up with their sliders."""
    _record = PracticeRecord()
    _deed: object = None

    def __init__(self, start: P) -> None:
        self._positions, self._steps, self._undone = Stack([start]), Stack[Step](), Stack[Step]()
        self.revision = 0
        """A count that rises with every change, so that a late answer can tell it is stale."""
        self._detach()

    @classmethod
    def restored(cls, start: P, history: Iterable[Step] = (), undone: Iterable[Step] = ()) -> Self:
        """The game that these steps make of a position. Redo checks the undone ones in its time."""
        game = cls.__new__(cls)
        Game.__init__(game, start)
        game._rewrite(0, history)
        game._undone = Stack(reversed(list(undone)))
        return game

    def _detach(self) -> None:
        # Clicks may be handled on one thread while a cell runs on another.
        self._hold = _Hold()
        self._observers: list[Callable[[], None]] = []
        self.whole: Game[Any] | None = None
        self._is_draft = False

    def note_lot(self, is_drawn: object, *how: object) -> Self:
        """Say how the game as it stands was made, if chance had a part in that."""
        if is_drawn:
            self.lot = repr((self.lot and self.lot[0], *how)), len(self._steps)
        return self

    def join(self, whole: "Game[Any]") -> None:
        """Become a part of another game, which then changes whenever this one does."""
        self._hold, self.whole = whole._hold, whole

    @property
    def n(self) -> int:
        """The size of a square grid: 4 for 4×4. For any other grid, see `shape`."""
        return self.position.n

    @property
    def shape(self) -> Grid:
        """Its `Grid`, which has `rows`, `columns`, `wrap` and `diagonals`."""
        return getattr(self.position, "shape", None) or shape_of(self.n)

    @property
    def position(self) -> P:
        """The state of play. It never changes: each step makes a new one."""
        return self._positions.top

    @property
    def positions(self) -> tuple[P, ...]:
        """The first position, then the one after each step of the history."""
        return self._positions.items

    @property
    def history(self) -> tuple[Step, ...]:
        """The steps so far, oldest first: moves, and edits such as a new rule."""
        return self._steps.items

    @property
    def undone(self) -> tuple[Step, ...]:
        """The moves that redo would play, next first."""
        return self._undone.items[::-1]

    @property
    def course(self) -> Stack[P]:
        """The positions up to the last move. Edits since then, such as a new rule, leave it be."""
        edits = takewhile(lambda step: step.edits is not None, reversed(self._steps))
        return self._positions.cut(len(self._positions) - len([*edits]))

    @property
    def parts(self) -> Mapping[int, "Game[Any]"]:
        """The games within this one, by player."""
        return {}

    @property
    def record(self) -> PracticeRecord:
        """The first tries and the hints on this game's practice boards. Undo leaves them be.

            right, wrong  how many things were right at the first try, and how many were not
            hints         how many hints were used
            concepts      each concept's `right` and `wrong`, those with the most wrong first
            summary       all that in a sentence
            of(player)    the same for player 1 or 2

        >>> import quetwidgets as qw
        >>> qw.Alterations.preset("tiny").record.summary
        'Nothing was worked out, with no hint.'
        """
        return self._record

    def update_record(self, change: Callable[[PracticeRecord], PracticeRecord]) -> None:
        """Add to the record. Boards take that for a change of the game."""
        with self.changing():
            if (record := change(self._record)) is not self._record:
                self._record = record
                self._touch()

    @property
    def can_undo(self) -> bool:
        """Whether `undo` has anything to take back."""
        return any(step.is_undoable for step in reversed(self._steps))

    @property
    def can_redo(self) -> bool:
        """Whether `redo` has anything to play again."""
        return bool(self._undone)

    @atomic
    def undo(self) -> None:
        """Take back the last move, a slider's drag, or a rule that was written on a board.

        Rules that a cell assigned stay. With nothing to take back, it raises `IllegalMove`.

        >>> import quetwidgets as qw
        >>> a = qw.Arrangement([[1, 2], [3, 4]])
        >>> a.swap("A1", "B2")
        >>> a.undo()
        >>> a.grid
        [[1, 2], [3, 4]]
        """
        if not self.can_undo:
            raise IllegalMove("There is no move to undo.")
        edits = [*takewhile(lambda step: not step.is_undoable, reversed(self._steps))]
        taken = _last_act(self._steps.cut(len(self._steps) - len(edits)))
        self._rewrite(len(self._steps) - len(edits) - len(taken), reversed(edits))
        self._undone = self._undone.push(*taken)

    @atomic
    def redo(self) -> None:
        """Play again what `undo` last took back. A new move leaves nothing to redo.

        >>> import quetwidgets as qw
        >>> a = qw.Arrangement([[1, 2], [3, 4]])
        >>> a.swap("A1", "B2")
        >>> a.undo()
        >>> a.redo()
        >>> a.grid
        [[4, 2], [3, 1]]
        """
        if not self._undone:
            raise IllegalMove("There is no move to redo.")
        self._rewrite(len(self._steps), steps := _last_act(self._undone))
        self._undone = self._undone.cut(len(self._undone) - len(steps))

    @atomic
    def as_deed(self, edit: Callable[[Self], object], name: str | None = None) -> None:
        """Let `edit` change the rules, as one step of undo.

        It takes the place of the last step if that has the same `name`, as when a slider moves on.
        """
        if name and self._steps and self._steps.top.deed == name:
            self._rewrite(len(self._steps) - len(_last_act(self._steps)), ())
        self._deed = name or next(_deeds)
        edit(self)

    def rule_steps(self) -> Iterable[Any]:
        """For each rule that can be edited, the step that would set it as it is."""
        return ()

    def set_rules(self, *steps: Any) -> None:
        self.apply(*steps)

    def observe(self, observer: Callable[[], None], *, first: bool = False) -> Callable[[], None]:
        """Call a function after every change. Returns a function that puts an end to that.

        `observer` takes no argument. If it raises, the change stands, and you are warned. With
        `first`, it is called before the other observers.

        >>> import quetwidgets as qw
        >>> a = qw.Arrangement([[1, 2], [3, 4]])
        >>> stop = a.observe(lambda: print(a.grid))
        >>> a.swap("A1", "B2")
        [[4, 2], [3, 1]]
        >>> stop()
        """
        if not callable(observer):
            raise InputError(f"observe takes a function of no arguments, not {quote(observer)}.")
        self._observers.insert(0 if first else len(self._observers), observer)

        def forget() -> None:
            self._observers = [other for other in self._observers if other is not observer]

        return forget

    def copy(self) -> Self:
        """Make an independent game with the same rules and history, shown on no board.

        >>> import quetwidgets as qw
        >>> a = qw.Arrangement([[1, 2], [3, 4]])
        >>> b = a.copy()
        >>> b.swap("A1", "B2")
        >>> a.grid[0], b.grid[0]
        ([1, 2], [4, 2])
        """
        return copy.copy(self)

    def without_secrets(self, keep: Callable[[str, str], object] | None) -> Self:
        """A copy with nothing that a player may not see now. See `files.gate`."""
        return self.copy()

    def without_past(self) -> Self:
        """A copy with no record, and nothing that was taken back, since that may solve it."""
        game = self.copy()
        game._undone, game._record = Stack(), PracticeRecord()
        return game

    @property
    def seals(self) -> set[str]:
        """The digests of what was sealed, once every player has handed in."""
        return set()

    def unseal(self, fetch: Callable[[str], str | None]) -> None:
        """Open each of the `seals` for which `fetch` has the text that was kept."""

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold the game still. Once it is let go, tell the observers if anything changed."""
        hold, changed = self._hold, list[Game[Any]]()
        try:
            with hold.lock:
                hold.depth += 1
                try:
                    yield
                finally:
                    hold.depth -= 1
                    if not hold.depth:
                        changed, hold.changed = list(hold.changed), {}
        finally:
            if changed:
                _tell([observer for game in changed for observer in game._observers])

    @atomic
    def apply(self, *steps: Step) -> None:
        """Take these steps, all or none. One that can be undone leaves nothing to redo."""
        for step in steps:
            kept = len(self._steps)
            if self._deed:
                vars(step := copy.copy(step))["deed"] = self._deed
            # A loop may set one rule a thousand times: only the last need be remembered.
            if kept and not step.is_undoable and step.edits == self._steps.top.edits:
                kept -= 1
            self._rewrite(kept, [step])
            if step.is_undoable:
                self._undone = Stack()

    def _rewrite(self, kept: int, steps: Iterable[Step]) -> None:
        """On a draft: keep so many steps, and follow them with these."""
        positions, done = self._positions.cut(kept + 1), self._steps.cut(kept)
        for step in steps:
            positions, done = positions.push(positions.top.after(step)), done.push(step)
        self._positions, self._steps = positions, done
        self._touch()

    def _restart(self, start: P) -> None:
        """On a draft: drop the history, and begin from this position."""
        self._positions, self._steps, self._undone = Stack([start]), Stack(), Stack()
        self._touch()

    def map_history(self, change: Callable[[Any], Any]) -> None:
        """Put equivalents in the place of all positions and steps, with no replay."""
        for part in (self, *self.parts.values()):
            past = change((part._positions.items, part._steps.items, part._undone.items))
            part._positions, part._steps, part._undone = map(Stack, past)

    def resume(self, saved: Self) -> None:
        """Go on from a saved game, but for what a file does not hold."""
        vars(saved).update({name: vars(self)[name] for name in self.UNSAVED & vars(self).keys()})
        self.become(saved)

    def become(self, other: Self) -> None:
        """Take over another game's state, keeping our boards."""
        with self.changing():
            vars(self).update(other.state(), revision=self.revision)
            self._touch()

    def _touch(self) -> None:
        with self.changing():
            for game in filter(None, (self.whole, self)):
                game.revision += 1
                self._hold.changed[game] = None

    def state(self) -> dict[str, Any]:
        """The attributes that a copy takes along."""
        return {name: value for name, value in vars(self).items() if name not in self.TIES}

    def __getstate__(self) -> dict[str, Any]:
        with self._hold.lock:
            return self.state()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._detach()

    def __dir__(self) -> list[str]:
        listed = " ".join(getattr(base, "DOCUMENTED", "") for base in type(self).__mro__).split()
        return [name for name in super().__dir__() if name in listed or name.startswith("_")]
