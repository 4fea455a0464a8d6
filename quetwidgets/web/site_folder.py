"""The folder that a web site is written into."""

import os
from pathlib import Path

from quetwidgets.errors import FileError, InputError
from quetwidgets.files.disk import writing
from quetwidgets.words import quote


def site_folder(folder: object, overwrite: bool) -> Path:
    """The folder, if it is free. It is not made yet."""
    if not isinstance(folder, str | os.PathLike) or not str(folder) or "\0" in str(folder):
        raise InputError(f'The site needs the name of a folder, as in "site", not {quote(folder)}.')
    target = Path(folder).expanduser()
    with writing("The site"):
        if target.is_file() or target.suffix == ".ipynb":
            raise FileError(f"{target} is a file. Name a folder for the site.")
        if not overwrite and target.is_dir() and any(target.iterdir()):
            raise FileError(
                f"{target} is not empty. Name a new folder, or write over this one with "
                "--overwrite (in Python, overwrite=True)."
            )
    return target
