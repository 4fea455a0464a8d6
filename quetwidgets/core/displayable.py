"""Displayable: where the top of the package attaches the hooks that show a game in a cell."""

from collections.abc import Callable
from typing import ClassVar


class Displayable:
    """The base of all games. It stands alone, so that attaching the hooks loads no game."""

    _display_: ClassVar[Callable[["Displayable"], object]]
    _ipython_display_: ClassVar[Callable[["Displayable"], None]]
