"""The HTML of a page whose boards can be played. js/play/ brings it to life."""

import base64
from html import escape

from quetwidgets.core.stored import Json
from quetwidgets.drawing import svg
from quetwidgets.drawing.scene import Scene
from quetwidgets.web.play.packs import digest, likeness
from quetwidgets.web.shell import document, json_element

_NO_SCRIPT = (
    "<noscript><p>To play, open this page in a web browser, with JavaScript on.</p></noscript>"
)
CREDIT = (
    "Python runs in the page, by Pyodide (Mozilla Public License 2.0, source at pyodide.org), "
    "and sends nothing anywhere."
)


def picture(address: str, words: str, width: object = None) -> str:
    size = f' width="{width}"' if isinstance(width, int) else ""
    return f'<img src="{escape(address)}" alt="{escape(words)}"{size} loading="lazy">'


def painted(scene: Scene, words: str) -> str:
    data = base64.b64encode(svg.paint(scene).encode()).decode()
    return picture(f"data:image/svg+xml;base64,{data}", words)


def figure(packed: Json, first: Json, place: str, image: str, cell: str = "", **more: str) -> str:
    """A board: its picture, until the script puts its `first` view there.

    `place` is its page and its number there. Its `id` lasts as long as its `cell` does, and its
    `edition` until its game changes. js/play/homes.ts finds a reader's games by these.
    """
    settings = {key: packed[key] for key in ("game", "feedback", "practice", "seconds")}
    data: Json = {"id": digest(cell or place), "edition": digest(settings), "pack": settings}
    data |= {"was": digest([place, settings]), "like": likeness(packed["game"])}
    settings |= {"drawn": packed["drawn"]} if "drawn" in packed else {}
    data |= {"name": packed["game"]["game"], **first, **more}
    return f'<figure class="qw-play">{image}{_NO_SCRIPT}{json_element(data)}</figure>'


def page(
    title: str,
    head: str,
    body: str,
    tail: str,
    packs: list[Json],
    parts: Json,
    alone: bool,
    policy: str = "",
    notebook: Json | None = None,
) -> bytes:
    """A whole page. `parts` has each runtime part's size, and address unless it is in `tail`."""
    needed = ("label", "line", "game", "texts", "ties", "shape", "answers")
    own = {m: {k: rule[k] for k in needed} for pack in packs for m, rule in pack["own"].items()}
    for rule in own.values():  # As in a notebook, one guard serves all the boards.
        rule["seconds"] = max(pack["seconds"] for pack in packs)
    spare = {"feedback": "live", "practice": False}
    about = {"own": own, "parts": parts, "alone": alone, "spare": spare}
    about |= {"notebook": notebook, "host": "quetwidgets.cells.worker"} if notebook else {}
    data = json_element(about, "qw-page")
    return document(title, head, f"{body}\n{data}\n{tail}", policy).encode("utf-8", "replace")


def embedded(name: str, part: bytes) -> str:
    """A part of the runtime as an element, in base 85, which is a sixteenth shorter than 64."""
    # Its "<" could begin a comment.
    text = base64.b85encode(part).decode().replace("<", ",")
    return f'<script type="text/plain" id="qw-part-{name}">{text}</script>'
