"""Leroy Quet's two number-theory grid games as live boards in Jupyter.

Start with `qw.Arrangement.sample()` or `qw.Alterations.sample()` as the last line of a cell.
`classes` and `alter` hold ready-made rules, and `plots` draws. `__version__` names the release.

>>> import quetwidgets as qw
>>> a = qw.Arrangement.sample()
>>> a.check().ok
True
>>> a.swap("A1", "A2")
>>> a.check().ok
False
"""

from quetwidgets.startup import start as _start

__getattr__, __dir__, __all__ = _start(__name__, __file__)
