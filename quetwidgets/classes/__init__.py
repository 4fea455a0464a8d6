"""Named classes of numbers, ready to serve as Arranging rules. `catalog` lists them."""

from typing import TYPE_CHECKING

from quetwidgets.classes.index import BUILDERS, catalog, named
from quetwidgets.classes.masks import Pooled, members, pool
from quetwidgets.classes.search_box import search
from quetwidgets.classes.suggestions import suggest
from quetwidgets.formulas.classes.record import TOPICS
from quetwidgets.rules.number_class import NumberClass

__all__ = ["BUILDERS", "TOPICS", "NumberClass", "Pooled", "catalog", "members", "pool"]
__all__ += ["search", "suggest"]
__all__ += vars(named)
globals().update(vars(named))

if TYPE_CHECKING:

    def __getattr__(name: str): ...  # type: ignore[no-untyped-def]
