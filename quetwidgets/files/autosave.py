"""autosave: keeping a file up to date with a game, without ever writing over other work."""

import os
import threading
import zlib
from pathlib import Path
from typing import Any, TypeVar, cast

from quetwidgets.core.game import Game
from quetwidgets.errors import FileError, warn
from quetwidgets.files.disk import Overtaken, PathLike, as_path, read_bytes, write_atomically
from quetwidgets.files.documents import game_json
from quetwidgets.files.json_files import MOST_MEGABYTES, document_bytes
from quetwidgets.files.resume import has_work_beyond, is_ahead, resumed
from quetwidgets.files.rules_in_play import mention_captions
from quetwidgets.files.save import read_saved
from quetwidgets.games import check_game, kind_of

G = TypeVar("G", bound=Game[Any])


class _Saver:
    """Writes one game to one file, for as long as nobody else does."""

    def __init__(self, game: Game[Any], file: Path, known: bytes) -> None:
        self.game, self._file, self._known = game, file, known
        self._notice, self._turn = "", threading.Lock()
        # Before the boards, which show whether it failed.
        self.stop = game.observe(self._changed, first=True)

    def _changed(self) -> None:
        try:
            with self._turn:
                self._write(_bytes_of(self.game, self._file))
        except FileError as error:
            # The move itself has been made, and must not look as if it had failed.
            self.game.unsaved = f"Autosave failed. {error}"
            warn(self.game.unsaved)
        else:
            told, self.game.unsaved = self.game.unsaved, self._notice
            if self._notice not in {"", told}:
                warn(self._notice)

    def _write(self, data: bytes) -> None:
        try:
            write_atomically(self._file, data, replacing=self._known)
        except Overtaken as error:
            self._file = _set_aside(self._file, data)
            self._notice = f"{error} That is kept, and this game is saved to {self._file.name}."
        self._known = data


_savers: dict[str, _Saver] = {}
"""By the file's real path, so that a cell which is run again takes over from its earlier game."""


def autosave(game: G, path: PathLike | None) -> G:
    """Save a game to the file at `path` after every change, and return the game. None stops it.

    If the file holds a game already, play resumes from there, so running the same cell after a
    restart loses nothing. Your functions take the place of their captions, and a warning says
    how the file's game differs. One of another kind or size is refused. To start afresh, delete
    the file.

    >>> import quetwidgets as qw
    >>> game = qw.autosave(qw.Arranging(4), "match.json")
    >>> game.place("A1")
    >>> qw.autosave(qw.Arranging(4), "match.json").grid[0]  # as after a restart
    [1, None, None, None]
    """
    game = cast(G, check_game(game))
    if path is None:
        _stop_saving(game)
        return game
    file = as_path(path)
    key = os.path.realpath(file)
    earlier = _savers[key].game if key in _savers else None
    if earlier is game:
        return game
    held = read_bytes(file, MOST_MEGABYTES) if file.exists() else b""
    saved, notes = read_saved(file) if file.exists() else None, []
    if saved is not None and (kind_of(saved), saved.shape) != (kind_of(game), game.shape):
        raise FileError(
            f"{file} holds another game ({kind_of(saved).name}, {saved.shape}), and was "
            "left as it is. Choose another file name, or delete that file."
        )
    if saved is None or is_ahead(game, saved):
        saved, data = None, _bytes_of(game, file)
    else:
        if has_work_beyond(game, saved):
            aside = _set_aside(file, _bytes_of(game, file))
            notes.append(f"This game had steps that the file lacks: they are kept in {aside}.")
        # The same bytes again show that it can be written, and disturb no other notebook.
        data, notes = held, [*resumed(saved, game, earlier), *notes]
    write_atomically(file, data, replacing=held)
    _stop_saving(game)
    if earlier is not None:
        _stop_saving(earlier, f"Autosave is off: {file} is taken.")
    if saved is not None:
        game.resume(cast(G, saved))
    _savers[key] = _Saver(game, Path(key), data)
    if notes:
        warn(
            f"Resumed the game in {file}, which is not set up as this one was. {' '.join(notes)} "
            "To start this one, delete that file or choose another name."
        )
    if saved is not None:
        mention_captions(game)
    return game


def _stop_saving(game: Game[Any], notice: str = "") -> None:
    for key, saver in list(_savers.items()):
        if saver.game is game:
            _savers.pop(key).stop()
            game.unsaved = notice


def _bytes_of(game: Game[Any], file: Path) -> bytes:
    return document_bytes(file, game_json(game))


def _set_aside(file: Path, data: bytes) -> Path:
    """Write a copy beside the file, named by its content so that a rerun makes no more."""
    for attempt in range(100):
        aside = file.with_stem(f"{file.stem}-{zlib.crc32(data, attempt):08x}")
        try:
            write_atomically(aside, data, replacing=data)
        except Overtaken:
            continue
        return aside
    raise FileError(f"There are too many copies of {file} beside it. Delete some.")
