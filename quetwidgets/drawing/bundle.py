"""The built front end, which both the widget and the offline page run."""

import base64
import gzip
import json
from functools import cache
from importlib.resources import files

from quetwidgets.drawing.theme import stylesheet

_UNPACKING = """const bytes = Uint8Array.from(atob("{}"), (letter) => letter.charCodeAt(0));
const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
const code = new Blob([await new Response(stream).text()], {{ type: "text/javascript" }});
const address = URL.createObjectURL(code);
export default (await import(address)).default;
URL.revokeObjectURL(address);
"""


@cache
def script(name: str) -> str:
    return (files("quetwidgets") / "static" / f"{name}.js").read_text("utf-8")


def packed(name: str) -> str:
    """A script and its STYLES, at half their size. Widget state holds a copy for every board."""
    text = f"const STYLES={json.dumps(styles())};{script(name)}"
    return _UNPACKING.format(base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode())


def sheet(name: str) -> str:
    return (files("quetwidgets") / "static" / f"{name}.css").read_text("utf-8")


def fonts() -> dict[str, bytes]:
    """The fonts of the typesetter for published prose, by their files' names."""
    found = (files("quetwidgets") / "static" / "fonts").iterdir()
    return {font.name: font.read_bytes() for font in found if font.name.endswith(".woff")}


@cache
def styles() -> str:
    return stylesheet() + sheet("board")
