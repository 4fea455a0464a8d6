"""Named alterations for the torus game. Each is exact, and shows its working."""

from typing import TYPE_CHECKING

from quetwidgets.alter.index import BUILDERS, Alteration, catalog, named
from quetwidgets.alter.search_box import search

__all__ = ["BUILDERS", "Alteration", "catalog", "search"]
__all__ += vars(named)
globals().update(vars(named))

if TYPE_CHECKING:

    def __getattr__(name: str): ...  # type: ignore[no-untyped-def]
