"""Leroy Quet's two number-theory grid games as live boards in Jupyter.

Start with `Arrangement.sample()` or `Alterations.sample()` as the last line of a cell.
"""

from quetwidgets.startup import start as _start

__getattr__, __dir__, __all__ = _start(__name__, __file__)
