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
    """Write any of the four games to a JSON file at `path`, which `load` reads back.

    The file has the history, the undone moves, a `Computer` opponent and any hidden grid, and no
    code. It replaces an older file, which a failed write leaves as it was.

    >>> import quetwidgets as qw
    >>> qw.save(qw.Arrangement.sample().puzzle({"D1": 3}), "puzzle.json")
    >>> qw.load("puzzle.json").grid[3]
    [3, None, None, None]
    """
    document = game_json(check_game(game))
    write_document(as_path(path), document)


def load(path: PathLike) -> Any:
    """Return the game that `save` or `autosave` wrote at `path`. Nothing in the file is run.

    Named rules, formulas and plain lambdas play as before, and so does an Arranging function of
    one number. Any other function comes back as its caption, with a warning: the game can be
    replayed, and played on once you assign that rule again. A file that is damaged, foreign or
    from a newer release raises a `FileError`.

    >>> import quetwidgets as qw
    >>> game = qw.Alterations.sample(seed=1)
    >>> game.play(game.moves()[0])
    >>> qw.save(game, "game.json")
    >>> qw.load("game.json").turn
    2
    """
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
