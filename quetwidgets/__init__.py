"""Leroy Quet's two number-theory grid games as live boards in Jupyter.

Start with `Arrangement.sample()` or `Alterations.sample()` as the last line of a cell.
"""

import io
import os
import sys

import lazy_loader

from quetwidgets.core.displayable import Displayable

# A pipe on Windows lacks most signs, and printing a game there must not raise.
if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.encoding.lower().startswith("utf"):
    sys.stdout.reconfigure(errors="backslashreplace")

# The names in __init__.pyi load at first use, so that the guard's worker starts at once and
# engines need no Jupyter.
if os.path.exists(__file__):
    __getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
else:  # In a page, the package lies in a zip.
    from importlib.resources import as_file, files

    with as_file(files(__name__) / "__init__.pyi") as _stub:
        __getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, str(_stub))


def _board_for_marimo(game: Displayable) -> object:
    from quetwidgets.jupyter.display import board_of

    return board_of(game)


def _show_in_ipython(game: Displayable) -> None:
    from quetwidgets.jupyter.display import show

    show(game)


Displayable._display_, Displayable._ipython_display_ = _board_for_marimo, _show_in_ipython
