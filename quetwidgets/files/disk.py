"""Reading and writing whole files, with errors that name the cause."""

import contextlib
import os
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from quetwidgets.core.work import Budget
from quetwidgets.errors import FileError
from quetwidgets.words import quote

PathLike = str | os.PathLike[str]

# A draft that has lain this long was left by a writer that was killed.
_DRAFT_SECONDS = 2.0


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path) or not Path(path).name:
        raise FileError(f"{quote(path)} is not a file name. Give one such as 'game.json'.")
    return Path(os.path.expanduser(path))


def read_bytes(path: Path, megabytes: int) -> bytes:
    """A file's bytes. One past the limit is refused without being read."""
    try:
        if path.exists() and not path.is_file():
            raise FileError(f"{path} is not a file. Name a file, not a folder or a device.")
        if path.stat().st_size > megabytes * 10**6:
            raise FileError(f"{path} is too large: the limit is {megabytes} MB.")
        return path.read_bytes()
    except FileNotFoundError:
        raise FileError(f"There is no file {path}. Check its name and its folder.") from None
    except OSError as error:
        raise FileError(f"{path} can't be read: {error.strerror}.") from None


class Overtaken(FileError):
    """Someone else has written the file since we last saw it."""


def write_atomically(path: Path, data: bytes, replacing: bytes | None = None) -> None:
    """The file holds either all of the new bytes or what it held before, whatever happens.

    With `replacing`, a file that holds anything else is left alone.
    """
    target = Path(os.path.realpath(path))
    try:
        with _drafting(target) as (draft, file):
            with file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
                ours = os.path.samestat(os.fstat(file.fileno()), draft.stat())
            if target.is_file():
                draft.chmod(target.stat().st_mode)
                ours &= replacing is None or target.read_bytes() == replacing
            if not ours:
                raise Overtaken(f"{path} has been written by another notebook or program.")
            draft.replace(target)
    except FileNotFoundError:
        raise FileError(f"{path} can't be written: there is no folder {path.parent}.") from None
    except OSError as error:
        raise FileError(f"{path} can't be written: {error.strerror}.") from None


@contextlib.contextmanager
def _drafting(target: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """A file has one draft. So writers take turns, and the next clears what a killed one left."""
    draft = target.with_name(f".{zlib.crc32(os.fsencode(target.name)):08x}.tmp")
    seen, patience = None, Budget(_DRAFT_SECONDS)
    while True:
        try:
            file = draft.open("xb")
            break
        except FileExistsError:
            with contextlib.suppress(FileNotFoundError):
                if (written := draft.stat().st_mtime) != seen:
                    seen, patience = written, Budget(_DRAFT_SECONDS)
                # Only a great age counts, as a file server's clock may differ from ours.
                if patience.out or time.time() - written > 30 * _DRAFT_SECONDS:
                    draft.unlink()
            time.sleep(0.01)
    try:
        yield draft, file
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
