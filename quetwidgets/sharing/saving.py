"""save, load and autosave."""

import os
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from quetwidgets.alterations.game import Alterations
from quetwidgets.arithmetic.digits import listing
from quetwidgets.arranging.match import Arranging
from quetwidgets.drawing.stills import check_game
from quetwidgets.errors import FileError, QuetError, warn
from quetwidgets.history import Game
from quetwidgets.rules.book import RuleBook
from quetwidgets.rules.recorded import Recorded
from quetwidgets.rules.rule import Rule
from quetwidgets.sharing.document import Damaged, read_document, write_document
from quetwidgets.sharing.files import PathLike, as_path
from quetwidgets.sharing.reading import read_game
from quetwidgets.sharing.stored_rules import needs_records
from quetwidgets.sharing.writing import FORMAT, VERSION, game_json, kind_of

G = TypeVar("G", bound=Game[Any])

# For each file, the game that is saved to it, and the way to stop that.
_autosaves: dict[str, tuple[Game[Any], Callable[[], None]]] = {}


def save(game: Game[Any], path: PathLike) -> None:
    """Write a game, with its history, as JSON. A failed write leaves the old file as it was."""
    document = game_json(check_game(game))
    write_document(as_path(path), document)


def load(path: PathLike) -> Any:
    """Read a saved game. Nothing in the file is run."""
    game = _read(path)
    _mention_captions(game)
    return game


def _read(path: PathLike) -> Game[Any]:
    file = as_path(path)
    document = read_document(file, FORMAT, VERSION, "a saved game")
    try:
        return read_game(document)
    except (Damaged, QuetError) as damage:
        cause = str(damage).rstrip(".")
        raise FileError(f"{file} is damaged or has been tampered with: {cause}.") from None


def _books(game: Any) -> list[RuleBook[Any]]:
    return [game.rows, game.columns] if isinstance(game, Alterations) else [game.rules]


def _recorded(game: Game[Any]) -> Iterator[tuple[int, RuleBook[Any], Any]]:
    for i, book in enumerate(_books(game)):
        yield from ((i, book, key) for key, rule in book.items() if isinstance(rule, Recorded))


def _mention_captions(game: Game[Any]) -> None:
    names = [
        f"{book.noun} {key}"
        for _, book, key in _recorded(game)
        if needs_records(book[key], book.game)
    ]
    if names:
        each = " each" if len(names) > 1 else ""
        warn(
            f"Files hold no code, so {listing(names, most=12)}{each} came back as its caption, "
            "with the played values on record. The game can be replayed, and played on once that "
            "rule is assigned again."
        )


def autosave(game: G, path: PathLike | None) -> G:
    """Save the game after every change; with None, stop. Returns the game.

    If the file already holds such a game, play resumes from there, so running the same cell
    after a restart loses nothing. Lambdas of `game` take the place of their captions.
    """
    game = cast(G, check_game(game))
    file = None if path is None else as_path(path)
    key = file and os.path.realpath(file)
    if file and key and _autosaves.get(key, (None,))[0] is not game and os.path.exists(key):
        _resume(game, _read(file), str(file))
    for other_key, (other, stop) in list(_autosaves.items()):
        if other is game or other_key == key:
            stop()
            other.unsaved = "" if other is game else f"Autosave is off: {file} is taken."
            del _autosaves[other_key]
    if key:
        save(game, key)
        # Before the boards, which show whether it failed.
        _autosaves[key] = game, game.observe(lambda: _save_or_warn(game, key), first=True)
    return game


def _save_or_warn(game: Game[Any], path: str) -> None:
    try:
        save(game, path)
    except FileError as error:
        # The move itself has been made, and must not look as if it had failed.
        game.unsaved = f"Autosave failed. {error}"
        warn(game.unsaved)
    else:
        game.unsaved = ""


def _takes_over(live: Rule, recorded: Rule, game: str) -> bool:
    """A caption can't be played with, so any function will do. A table yields to its own text."""
    same = live.label.replace(" ", "") == recorded.label.replace(" ", "")
    return same or (needs_records(recorded, game) and needs_records(live, game))


def _setting(game: Game[Any]) -> object:
    """What a cell chose for its game, apart from the rules."""
    first = game.positions[0]
    return first.limit if isinstance(game, Alterations) else first.cells


def _resume(game: Game[Any], saved: Game[Any], name: str) -> None:
    if (kind_of(saved), saved.n) != (kind_of(game), game.n):
        n = saved.n
        raise FileError(
            f"{name} holds another game ({kind_of(saved)}, {n}×{n}), and was left as it is. "
            "Choose another file name, or delete that file."
        )
    live, setting = [dict(book) for book in _books(game)], _setting(game)
    with game.changing():
        opponent = getattr(saved, "opponent", None)
        if isinstance(saved, Arranging | Alterations):
            saved.seat(None)  # It must not move while its rules are put back.
        for i, book, key in list(_recorded(saved)):
            if key in live[i] and _takes_over(live[i][key], book[key], book.game):
                book._assign(list(book._keys()).index(key), live[i][key].reporting(None))
        game._become(saved)
        if isinstance(game, Arranging | Alterations) and game.opponent is None:
            game.seat(opponent)
    resumed = {rule.label for book in _books(game) for rule in book.values()}
    same_rules = resumed.issuperset(rule.label for book in live for rule in book.values())
    if not same_rules or _setting(game) != setting:
        warn(
            f"Resumed the game in {name}, which is not set up as this one was. "
            "To start this one, delete that file or choose another name."
        )
    _mention_captions(game)
