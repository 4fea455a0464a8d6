"""Codec: how a kind of game is put in a file. A step's fields keep their own names there."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from functools import cache
from typing import (
    Any,
    ClassVar,
    Generic,
    Literal,
    Protocol,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

from quetwidgets.core.game import Game, Step
from quetwidgets.core.grid import Grid
from quetwidgets.core.stored import Damaged, Json, Stored, integer_json
from quetwidgets.errors import FileError, QuetError

G = TypeVar("G", bound=Game[Any])
Readers = Mapping[str, Callable[[Stored], Any]]

MOST_STEPS = 50_000
_PLAIN: dict[object, Callable[[Stored], Any]] = {
    int: Stored.integer,
    str: Stored.text,
    int | None: lambda stored: stored.maybe(Stored.integer),
}


class Shelf(Protocol):
    """A file's list of rules. Starts and steps refer to a rule by its place there."""

    shape: Grid
    rules: list[Any]

    @property
    def n(self) -> int: ...

    def place_of(self, rule: Any) -> int: ...

    def rule_at(self, place: Stored) -> Any: ...

    def needs_answers(self, rule: Any) -> bool:
        """Whether a replay can't do without the answers that this rule gave."""

    def note(self, rule: Any, m: int, site: Any, answer: Any) -> None:
        """Keep an answer of such a rule."""


class Codec(Generic[G]):
    """Writes and reads one kind of game. It serves as it is for integers, text and their tuples."""

    rules_for: ClassVar[str] = ""
    """The `game` of its rules, if it has any."""
    takes_shapes: ClassVar[bool] = False
    """Whether its grid may be other than a plain square."""

    def __init__(self, game: type[G], position: type, steps: Mapping[str, type[Step]]) -> None:
        self._game, self._position, self._steps = game, position, steps

    def write(self, game: G, shelf: Shelf) -> Json:
        if len(game.history) + len(game.undone) > MOST_STEPS:
            raise FileError(f"The game has over {MOST_STEPS:,} steps, which is too many to save.")
        start = self.write_start(game.positions[0], shelf)
        names = {step_type: name for name, step_type in self._steps.items()}
        history, undone = (
            [{"do": names[type(step)], **self._write_fields(step, shelf)} for step in steps]
            for steps in (game.history, game.undone)
        )
        positions = list(game.positions)
        with contextlib.suppress(QuetError):  # A rule edited since may forbid a redo.
            for step in game.undone:
                positions.append(positions[-1].after(step))
        steps = [*game.history, *game.undone][: len(positions) - 1]
        # The shelf now has every rule of the game, and most games have none that needs answers.
        pairs = zip(positions, [*steps, None], strict=True)
        for position, following in pairs if any(map(shelf.needs_answers, shelf.rules)) else ():
            self.note_answers(position, following, shelf)
        return {"start": start, "history": history, "undone": undone}

    def read(self, body: Stored, shelf: Shelf, **more: Any) -> G:
        """The game in a document. Every step is played anew, so that a tampered one is caught."""
        start, place = self.read_start(body["start"], shelf), ""

        def steps(key: str) -> Iterator[Step]:
            nonlocal place
            for entry in body[key].each(MOST_STEPS):
                place, step_type = entry.place, self._steps.get(entry["do"].text())
                if step_type is None:
                    raise entry["do"].wrong(f"one of {', '.join(self._steps)}")
                yield self._read_fields(step_type, entry, shelf)

        try:
            return self._game.restored(start, steps("history"), steps("undone"), **more)
        except QuetError as error:
            raise Damaged(f"{place} is not a legal move. {error}") from None

    def write_start(self, start: Any, shelf: Shelf) -> Json:
        return self._write_fields(start, shelf)

    def read_start(self, start: Stored, shelf: Shelf) -> Any:
        return self._read_fields(self._position, start, shelf)

    def readers(self, shelf: Shelf) -> Readers:
        """The readers of those fields, by name, that need more checking than their types say."""
        return {}

    def write_field(self, name: str, value: Any, shelf: Shelf) -> Any:
        if isinstance(value, tuple):
            return [self.write_field(name, part, shelf) for part in value]
        if isinstance(value, int | None):
            return integer_json(value)
        return value if isinstance(value, str) else shelf.place_of(value)

    def note_answers(self, position: Any, step: Step | None, shelf: Shelf) -> None:
        """Put on the shelf what the rules will be asked when this step is played from here."""

    def since(self, game: G) -> int:
        """The first version of the file format that can hold this game's start."""
        return 1

    def books(self, game: G) -> list[Any]:
        """The game's RuleBooks."""
        return []

    def setting(self, game: G) -> object:
        """What a cell chose for its game, apart from the rules."""
        return None

    def _write_fields(self, thing: Any, shelf: Shelf) -> Json:
        names: Iterable[str] = (field.name for field in fields(thing))
        return {name: self.write_field(name, getattr(thing, name), shelf) for name in names}

    def _read_fields(self, made: Any, entry: Stored, shelf: Shelf) -> Any:
        readers, types = self.readers(shelf), _types_of(made)
        return made(*((readers.get(k) or _reader(types[k], shelf))(entry[k]) for k in types))


@cache
def _types_of(made: Any) -> dict[str, Any]:
    hints = get_type_hints(made)
    return {field.name: hints[field.name] for field in fields(made)}


def _reader(hint: Any, shelf: Shelf) -> Callable[[Stored], Any]:
    if get_origin(hint) is tuple:
        read = _reader(get_args(hint)[0], shelf)
        return lambda stored: tuple(map(read, stored.each(MOST_STEPS)))
    return _PLAIN.get(str if get_origin(hint) is Literal else hint, shelf.rule_at)
