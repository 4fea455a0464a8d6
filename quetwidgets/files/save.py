"""save and load."""

from collections.abc import Iterator
from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.core.stored import Damaged
from quetwidgets.errors import FileError, QuetError, warn
from quetwidgets.files import local_store
from quetwidgets.files.disk import PathLike, as_path
from quetwidgets.files.documents import FORMAT, VERSION, game_json, read_game
from quetwidgets.files.json_files import read_document, write_document
from quetwidgets.files.stored_rules import needs_records
from quetwidgets.games import check_game, kind_of
from quetwidgets.rules.book import RuleBook
from quetwidgets.rules.table import Table
from quetwidgets.words import listing


def save(game: Game[Any], path: PathLike) -> None:
    """Write a game, with its history, as JSON. A failed write leaves the old file as it was."""
    document = game_json(check_game(game))
    write_document(as_path(path), document)


def load(path: PathLike) -> Any:
    """Read a saved game. Nothing in the file is run."""
    game = read_saved(path)
    mention_captions(game)
    return game


def read_saved(path: PathLike) -> Game[Any]:
    file = as_path(path)
    document = read_document(file, FORMAT, VERSION, "a saved game")
    try:
        game = read_game(document)
        game.unseal(local_store.fetch)
        return game
    except (Damaged, QuetError) as damage:
        cause = str(damage).rstrip(".")
        raise FileError(f"{file} is damaged or has been tampered with: {cause}.") from None


def books_of(game: Any) -> list[RuleBook[Any]]:
    return kind_of(game).codec.books(game)


def recorded_rules(game: Game[Any]) -> Iterator[tuple[int, RuleBook[Any], Any]]:
    for i, book in enumerate(books_of(game)):
        yield from ((i, book, key) for key, rule in book.items() if isinstance(rule.body, Table))


def _captioned(game: Game[Any]) -> list[str]:
    return [
        f"{book.noun} {key}"
        for _, book, key in recorded_rules(game)
        if needs_records(book[key], book.game) and not book[key].body.meaning
    ]


def captions_in(game: Game[Any]) -> str:
    """The rules that can't be played, as they came from a file that could not hold their code."""
    return listing(_captioned(game), most=12)


def mention_captions(game: Game[Any]) -> None:
    if names := _captioned(game):
        each = " each" if len(names) > 1 else ""
        warn(
            f"Files hold no code, so {listing(names, most=12)}{each} came back as its caption, "
            "with the played values on record. The game can be replayed, and played on once that "
            "rule is assigned again."
        )
