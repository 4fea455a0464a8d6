"""The built front end, which both the widget and the offline page run."""

from functools import cache
from importlib.resources import files

from quetwidgets.drawing.theme import stylesheet


@cache
def script(name: str) -> str:
    return (files("quetwidgets") / "static" / f"{name}.js").read_text("utf-8")


@cache
def styles() -> str:
    return stylesheet() + (files("quetwidgets") / "static" / "board.css").read_text("utf-8")
