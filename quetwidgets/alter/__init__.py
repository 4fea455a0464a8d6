"""Named alterations, ready to serve as the rules of rows and columns.

Each is exact, and shows its working with `why`. A family, such as `plus`, makes one of its
arguments, which go up to 10⁹. A rule on divisors has no value at 0. It reaches 10²⁰, and up to
12,000 digits if no more than that is left once the primes below 10,000 are divided out.

    catalog   every named alteration and a few members of each family, simplest first
    BUILDERS  for each name that a saved game can hold, the function that makes its rule

>>> import quetwidgets as qw
>>> qw.alter.phi(12), qw.alter.phi.why(12)
(4, 'φ(12) = 4, counting 1, 5, 7 and 11')
>>> (qw.alter.times(3) % 17).why(7)
'3·7 mod 17 = 4'
"""

from typing import TYPE_CHECKING

from quetwidgets.alter.index import BUILDERS, catalog, named
from quetwidgets.alter.index import Alteration as Alteration
from quetwidgets.alter.search_box import search

__all__ = ["BUILDERS", "catalog", "search"]
__all__ += vars(named)
globals().update(vars(named), __dir__=__all__.copy)

if TYPE_CHECKING:

    def __getattr__(name: str): ...  # type: ignore[no-untyped-def]
