"""save and load."""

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
from quetwidgets.rules.rule import Rule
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


def placed_rules(game: Game[Any]) -> list[tuple[str, Rule]]:
    """The rules that are now in play, each with its name."""
    return [(f"{book.noun} {key}", rule) for book in books_of(game) for key, rule in book.items()]


def is_caption(rule: Rule) -> bool:
    """Whether it can't be played, as it came from a file that could not hold its code."""
    body = rule.body
    return isinstance(body, Table) and needs_records(rule, body.game) and not body.meaning


def captions_in(game: Game[Any]) -> str:
    """The names of those of its rules that are only captions."""
    return listing((name for name, rule in placed_rules(game) if is_caption(rule)), most=12)


def mention_captions(game: Game[Any]) -> None:
    if names := captions_in(game):
        each = " each" if " and " in names else ""
        warn(
            f"Files hold no code, so {names}{each} came back as its caption, "
            "with the played values on record. The game can be replayed, and played on once that "
            "rule is assigned again."
        )
