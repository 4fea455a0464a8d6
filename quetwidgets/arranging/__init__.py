"""Arranging Numbers by Rules. These are the moves that a player of the whole game returns."""

from quetwidgets.arranging.phases import Give, WriteRule
from quetwidgets.arranging.position import Place
from quetwidgets.arranging.seals import Submit

__all__ = ["Give", "Place", "Submit", "WriteRule"]
