"""Finding the boards among a notebook's outputs. jupyter/widget.py says how one is stored."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from quetwidgets.core.stored import Json
from quetwidgets.web.play.notebook_packs import MIME, from_notebook

WIDGET = "application/vnd.jupyter.widget-view+json"
_EARLIER = (
    "An earlier quetwidgets ran it, and kept no game. To let readers play, run the notebook "
    "again and save it, or add --execute."
)


@dataclass
class StoredBoard:
    """A board in a saved notebook. `output` is its picture, and `cell` the number of its cell.

    Its `name` stays the same when other cells come and go, if the notebook's cells have ids.
    """

    cell: int
    output: Any
    packed: Json
    name: str


def take_boards(notebook: Any, is_trusted: Callable[[], bool]) -> list[StoredBoard]:
    """Leave only the picture of each board in the notebook."""
    found: list[StoredBoard] = []
    for number, cell in enumerate(notebook.cells, 1):
        kept: list[Any] = []
        cell.metadata.number = number
        for output in cell.get("outputs", ()):
            if not _is_mark(output):
                kept.append(output)
                continue
            shown = [i for i, earlier in enumerate(kept) if earlier.output_type == "display_data"]
            if len(shown) > 1 and kept[shown[-2]].data.keys() <= {WIDGET, "text/plain"}:
                picture = kept[shown[-1]]
                name = f"{cell.get('id', number)} {sum(b.cell == number for b in found)}"
                packed = _pack_in(picture, is_trusted, output)
                found.append(StoredBoard(number, picture, packed, name))
                picture.metadata.is_board = True
                del kept[shown[-2]]
        if kept:
            cell.outputs = kept
    return found


def _is_mark(output: Any) -> bool:
    return str(output.get("data", {}).get("text/html")).startswith('<style class="qw-quiet">')


def _pack_in(picture: Any, is_trusted: Callable[[], bool], mark: Any) -> Json:
    text = picture.metadata.get("quetwidgets", {}).get("play", picture.data.get(MIME))
    if text is None:
        return {"problems": [_EARLIER]}
    return from_notebook(
        text, is_trusted, mark.metadata.get("quetwidgets", {}).get("picture showing")
    )
