"""The HTML of a page whose boards can be played. js/play/ brings it to life."""

import base64
from html import escape

from quetwidgets.core.stored import Json
from quetwidgets.rules.guard.guard import guard
from quetwidgets.web.play.packs import compact, digest, likeness

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{title}</title>
{head}
</head>
<body>
{body}
<script type="application/json" id="qw-page">{data}</script>
{tail}
</body>
</html>
"""
_NO_SCRIPT = (
    "<noscript><p>To play, open this page in a web browser, with JavaScript on.</p></noscript>"
)
CREDIT = (
    "Python runs in the page, by Pyodide (Mozilla Public License 2.0, source at pyodide.org), "
    "and sends nothing anywhere."
)


def _json(value: object) -> str:
    """With no "<" in it, nothing in the data can end its element."""
    return compact(value).replace("<", "\\u003c")


def picture(address: str, words: str, width: object = None) -> str:
    size = f' width="{width}"' if isinstance(width, int) else ""
    return f'<img src="{escape(address)}" alt="{escape(words)}"{size} loading="lazy">'


def figure(packed: Json, first: Json, place: str, image: str, **more: str) -> str:
    """A board: its picture, until the script puts its `first` view there.

    `place` tells it from other boards with the same game, since a reader's moves are kept by both.
    """
    settings = {key: packed[key] for key in ("game", "feedback", "practice", "seconds")}
    data = {"id": digest([place, settings]), "like": likeness(packed["game"]), "pack": settings}
    data |= {"name": packed["game"]["game"], **first, **more}
    script = f'<script type="application/json">{_json(data)}</script>'
    return f'<figure class="qw-play">{image}{_NO_SCRIPT}{script}</figure>'


def page(
    title: str, head: str, body: str, tail: str, packs: list[Json], parts: Json, alone: bool
) -> bytes:
    """`parts` has the size of each part of the runtime, and its address unless it is in `tail`."""
    needed = ("label", "line", "game", "texts", "ties", "shape", "answers")
    own = {m: {k: rule[k] for k in needed} for pack in packs for m, rule in pack["own"].items()}
    seconds = max((pack["seconds"] for pack in packs), default=guard.seconds)
    spare = {"feedback": "live", "practice": False, "seconds": seconds}
    data = _json({"own": own, "parts": parts, "alone": alone, "spare": spare})
    text = _PAGE.format(title=escape(title), head=head, body=body, data=data, tail=tail)
    return text.encode("utf-8", "replace")


def embedded(name: str, part: bytes) -> str:
    """Base 85 is a sixteenth shorter than base 64. Its "<" could begin a comment."""
    text = base64.b85encode(part).decode().replace("<", ",")
    return f'<script type="text/plain" id="qw-part-{name}">{text}</script>'
