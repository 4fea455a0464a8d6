"""Reading and writing whole files, with errors that name the cause."""

import contextlib
import os
import secrets
from pathlib import Path

from quetwidgets.arithmetic.digits import quote
from quetwidgets.errors import FileError

PathLike = str | os.PathLike[str]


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


def write_atomically(path: Path, data: bytes) -> None:
    """The file holds either all of the new bytes or what it held before, whatever happens."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except FileNotFoundError:
        raise FileError(f"{path} can't be written: there is no folder {path.parent}.") from None
    except OSError as error:
        raise FileError(f"{path} can't be written: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
