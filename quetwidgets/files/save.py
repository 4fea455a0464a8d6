"""save and load."""

from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.core.stored import Damaged
from quetwidgets.errors import FileError, QuetError
from quetwidgets.files import local_store
from quetwidgets.files.disk import PathLike, as_path
from quetwidgets.files.documents import FORMAT, VERSION, game_json, read_game
from quetwidgets.files.json_files import read_document, write_document
from quetwidgets.files.rules_in_play import mention_captions
from quetwidgets.games import check_game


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
