"""Integer-Alterations."""

from quetwidgets.alterations.position import Move

__all__ = ["Move"]
