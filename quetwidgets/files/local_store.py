"""What stays on the author's computer, while a notebook or a link holds only its name.

Only this user's own Python writes here, so `publish` may run the code that it finds.
"""

import contextlib
import hmac
import re
import secrets
from pathlib import Path

from quetwidgets.errors import FileError
from quetwidgets.files.disk import write_atomically

MOST_FILES = 2000
_NAME = re.compile(r"[0-9a-f]{64}")


def _folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("quetwidgets") / "store"


def _made() -> Path:
    _folder().mkdir(0o700, parents=True, exist_ok=True)
    return _folder()


def keep(text: str, name: str = "") -> str:
    """Store the text, and return its name. By default that is a digest under a private key."""
    try:
        if not (key := _made() / "key").exists():
            write_atomically(key, secrets.token_bytes(32))
        name = name or hmac.new(key.read_bytes(), text.encode(), "sha256").hexdigest()
        if fetch(name) != text:
            write_atomically(_folder() / name, text.encode())
            _prune()
    except OSError as error:
        raise FileError(f"{_folder()} can't be written: {error.strerror}.") from None
    return name


def fetch(name: str) -> str | None:
    with contextlib.suppress(OSError, UnicodeError):
        if _NAME.fullmatch(name):
            text = (file := _folder() / name).read_text("utf-8")
            with contextlib.suppress(OSError):
                file.touch()
            return text
    return None


def _prune() -> None:
    """Drop what has gone unused the longest."""
    files = [file for file in _folder().iterdir() if _NAME.fullmatch(file.name)]
    with contextlib.suppress(FileNotFoundError):  # Another kernel is at it too.
        if len(files) > MOST_FILES:
            for file in sorted(files, key=lambda file: file.stat().st_mtime)[:-MOST_FILES]:
                file.unlink()
