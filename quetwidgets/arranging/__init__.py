"""Arranging Numbers by Rules. These are the moves that a player of the whole game returns."""

from quetwidgets.arranging.phases import Give, Submit, WriteRule
from quetwidgets.arranging.position import Place

__all__ = ["Give", "Place", "Submit", "WriteRule"]
