"""Reading and writing whole files, with errors that name the cause."""

import codecs
import contextlib
import json
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from quetwidgets.errors import FileError
from quetwidgets.words import quote

PathLike = str | os.PathLike[str]

_LOCK_SECONDS = 30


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


def read_text(path: Path, megabytes: int) -> str:
    return decoded(read_bytes(path, megabytes))[0]


def decoded(data: bytes, codec: str | None = None) -> tuple[str, bool]:
    """The text, and whether its encoding is a guess."""
    from bs4.dammit import UnicodeDammit

    # Latin-1 takes any bytes, so the result never rests on a detector that happens to be installed.
    encodings = [codec or json.detect_encoding(data), "cp1252", "latin-1"]
    read = UnicodeDammit(data or b" ", user_encodings=encodings)  # It complains of no bytes.
    taken = codecs.lookup(read.original_encoding or "utf-8").name
    return read.unicode_markup or "", taken != codec and not taken.startswith("utf")


class Overtaken(FileError):
    """Someone else has written the file since we last saw it."""


def write_atomically(path: Path, data: bytes, replacing: bytes | None = None) -> None:
    """Write a file so that it holds all of the new bytes or what it held before, whatever happens.

    With `replacing`, a file that holds anything else is left alone.
    """
    target = Path(os.path.realpath(path))
    # A file has one draft, so the next write clears what a killed one left.
    draft = target.with_name(f".{zlib.crc32(os.fsencode(target.name)):08x}.tmp")
    try:
        target.parent.stat()  # The lock would make a missing folder.
        with _locked(draft.with_suffix(".lock")), _removing(draft):
            draft.unlink(missing_ok=True)
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                draft.chmod(target.stat().st_mode)
                if replacing is not None and target.read_bytes() != replacing:
                    raise Overtaken(f"{path} has been written by another notebook or program.")
            draft.replace(target)
    except FileNotFoundError:
        raise FileError(f"{path} can't be written: there is no folder {path.parent}.") from None
    except OSError as error:
        cause = error.strerror or "another notebook or program is still writing it"
        raise FileError(f"{path} can't be written: {cause}.") from None


@contextlib.contextmanager
def writing(what: object) -> Iterator[None]:
    """Raise a FileError that names `what`, if the system refuses a write."""
    try:
        yield
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise FileError(
            f"{what} can't be written: {error.strerror or error}{place}. "
            "Check the free space and the permissions."
        ) from None


def prune(files: Iterable[Path], most: int) -> None:
    """Keep so many files of a cache, and drop those that have gone unused the longest."""
    with contextlib.suppress(FileNotFoundError):  # Another kernel is at it too.
        for file in sorted(files, key=lambda file: file.stat().st_mtime)[:-most]:
            file.unlink()


@contextlib.contextmanager
def _locked(file: Path) -> Iterator[None]:
    """Let one writer in at a time, and leave no file behind."""
    if sys.platform == "emscripten":  # A browser has one thread, and no locks.
        yield
        return
    from filelock import FileLock

    # It is removed while still held: filelock lets go of a file that has lost its name.
    # Windows refuses that, and there filelock removes it. In a shared folder, others need it too.
    with FileLock(file, timeout=_LOCK_SECONDS, mode=0o666), _removing(file):
        yield


@contextlib.contextmanager
def _removing(file: Path) -> Iterator[None]:
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            file.unlink()
