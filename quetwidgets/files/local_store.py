"""What stays on the author's computer, while a notebook or a link holds only its name.

Only this user's own Python writes here, so `publish` may run the code that it finds.
"""

import contextlib
import hmac
import re
import secrets
from pathlib import Path

from quetwidgets.files.disk import prune, write_atomically, writing

MOST_FILES = 2000
_NAME = re.compile(r"[0-9a-f]{64}")


def _folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("quetwidgets") / "store"


def keep(text: str, name: str = "") -> str:
    """Store the text, and return its name. By default that is a digest under a private key."""
    with writing(folder := _folder()):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        if not (key := folder / "key").exists():
            write_atomically(key, secrets.token_bytes(32))
        name = name or hmac.new(key.read_bytes(), text.encode(), "sha256").hexdigest()
        if fetch(name) != text:
            write_atomically(folder / name, text.encode())
            prune((file for file in folder.iterdir() if _NAME.fullmatch(file.name)), MOST_FILES)
    return name


def fetch(name: str) -> str | None:
    with contextlib.suppress(OSError, UnicodeError):
        if _NAME.fullmatch(name):
            text = (file := _folder() / name).read_text("utf-8")
            with contextlib.suppress(OSError):
                file.touch()
            return text
    return None
