"""Named classes of numbers, ready to serve as Arranging rules.

Call a class for a yes or no, and ask it `why`. Join classes with `&`, `|` and `~`, and shift one
with `+` or `-`. A family, such as `multiple_of`, makes a class of its arguments, which go up to
10¹⁸. A class that needs the prime factors reaches 10²⁰, once those below 10,000 are divided out.

    catalog   every named class that does not read the board, and a few members of each family
    TOPICS    the topics that classes and generated puzzles can have
    BUILDERS  for each name that a saved game can hold, the function that makes its class

>>> import quetwidgets as qw
>>> c = qw.classes
>>> rule = (c.prime | c.square) & ~c.multiple_of(3)
>>> rule.label
'(Prime or square) and not a multiple of 3'
>>> [k for k in range(1, 20) if rule(k)]
[1, 2, 4, 5, 7, 11, 13, 16, 17, 19]
"""

from typing import TYPE_CHECKING

from quetwidgets.classes.index import BUILDERS, catalog, named
from quetwidgets.classes.masks import members, pool
from quetwidgets.classes.search_box import search
from quetwidgets.classes.suggestions import suggest
from quetwidgets.formulas.classes.record import TOPICS
from quetwidgets.rules.number_class import NumberClass as NumberClass

__all__ = ["BUILDERS", "TOPICS", "catalog", "members", "pool", "search", "suggest"]
__all__ += vars(named)
globals().update(vars(named), __dir__=__all__.copy)

if TYPE_CHECKING:

    def __getattr__(name: str): ...  # type: ignore[no-untyped-def]
