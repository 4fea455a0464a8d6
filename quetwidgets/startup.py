"""What importing the package does. It is here since __init__.pyi hides __init__.py from mypy."""

import io
import os
import sys
from typing import Any

import lazy_loader  # type: ignore[import-untyped]

from quetwidgets.core.displayable import Displayable


def _board_for_marimo(game: Displayable) -> object:
    from quetwidgets.jupyter.widget import board_of

    return board_of(game)


def _show_in_ipython(game: Displayable) -> None:
    from quetwidgets.jupyter.widget import show

    show(game)


def start(package: str, file: str) -> Any:
    """Set the package up, and return its `__getattr__`, `__dir__` and `__all__`."""
    Displayable._display_, Displayable._ipython_display_ = _board_for_marimo, _show_in_ipython
    # A pipe on Windows lacks most signs, and printing a game there must not raise.
    output = sys.stdout
    if isinstance(output, io.TextIOWrapper) and not output.encoding.lower().startswith("utf"):
        output.reconfigure(errors="backslashreplace")
    # The names in __init__.pyi load at first use, so that the guard's worker starts at once and
    # engines need no Jupyter.
    if os.path.exists(file):
        return lazy_loader.attach_stub(package, file)
    from importlib.resources import as_file, files  # In a page, the package lies in a zip.

    with as_file(files(package) / "__init__.pyi") as stub:
        return lazy_loader.attach_stub(package, str(stub))
