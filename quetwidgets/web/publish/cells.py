"""What a page is told of its code cells, so that a reader can change and run them."""

import ast
import json
import re
from collections import Counter
from contextlib import suppress
from html import escape
from typing import Any

from quetwidgets.core.stored import Json
from quetwidgets.web.play.packs import digest
from quetwidgets.web.play.plan import Plan, uses_of
from quetwidgets.web.publish.boards import WIDGET

_SLIDER: Json = {"description": "", "value": 0, "min": 0, "max": 100, "step": 1}
_UNSEEN = '<button type="button" class="qw-unseen">Show this cell\'s widgets</button>'


class Cells:
    """A notebook's code, once what is hidden has been removed. It tags each cell with its place."""

    def __init__(self, notebook: Any) -> None:
        self._notebook = notebook
        self._cells = [c for c in notebook.cells if c.cell_type == "code" and c.source.strip()]
        self._sources = [cell.source for cell in self._cells]
        self._tells = [*map(_tells, self._cells)]
        self._plan = Plan(self._sources, self._tells)

    @property
    def needs_sympy(self) -> bool:
        imports = (full for text in self._sources for full in uses_of(text).imports.values())
        return any(full.partition(".")[0] == "sympy" for full in imports)

    def obstacles(self) -> dict[str, list[int]]:
        """Each reason why cells can't run in a page, with their numbers."""
        found: dict[str, list[int]] = {}
        for i, cell in enumerate(self._cells):
            if reason := self._plan.obstacle(i):
                found.setdefault(reason, []).append(cell.metadata.number)
        return found

    def mark(self) -> Json:
        """Tag the cells, and put controls where widgets stood. See js/play/messages.ts."""
        found, seen = [], Counter[str]()
        for i, cell in enumerate(self._cells):
            cell.metadata.tags.append(f"qw-cell-{i}")
            seen[key := cell.get("id") or digest(cell.source)] += 1
            about = {"key": f"{key} {seen[key]}", "source": cell.source, "tells": self._tells[i]}
            found.append(about | {"obstacle": self._plan.obstacle(i)})
            for output in () if self._plan.obstacle(i) else cell.outputs:
                if html := _widget_html(output.get("data", {})):
                    output.update(data={"text/html": html}, metadata={})
        return {"cells": found, "removed": self._plan.removed}

    def download(self) -> bytes:
        """The notebook as readers see it, with no output. A code cell's `id` is its place."""
        cells: list[Json] = []
        for number, cell in enumerate(self._notebook.cells):
            place = next((i for i, one in enumerate(self._cells) if one is cell), None)
            kept = {"cell_type": cell.cell_type, "id": f"text-{number}", "metadata": {}}
            if place is not None:
                kept |= {"id": str(place), "source": cell.source, "execution_count": None}
                cells.append(kept | {"outputs": []})
            elif cell.cell_type == "markdown":
                text = re.sub(r"(?s)<!--.*?(-->|$)", "", cell.source)
                files = cell.get("attachments", {}).items()
                used = {name: file for name, file in files if f"attachment:{name}" in text}
                cells.append(kept | {"source": text, "attachments": used})
        about = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        return json.dumps(
            {"nbformat": 4, "nbformat_minor": 5, "metadata": about, "cells": cells}
        ).encode()


def _tells(cell: Any) -> bool:
    """Whether it ends in an answer, and not in a board or a widget, which has to be made."""
    shown = [output.get("data", {}) for output in cell.outputs]
    is_live = any(output.get("metadata", {}).get("is_board") for output in cell.outputs)
    return bool(shown) and not is_live and not any(map(_widget_html, shown))


def _widget_html(data: Json) -> str:
    """A slider or a dropdown as its text tells of it; for any other widget, a button."""
    with suppress(SyntaxError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        text = data.get("text/plain", "")
        if text.startswith(("IntSlider(", "Dropdown(")) and data.keys() <= {WIDGET, "text/plain"}:
            call: Any = ast.parse(text, mode="eval").body
            plain = (one for one in call.keywords if one.arg in {*_SLIDER, "options", "index"})
            given = {one.arg: ast.literal_eval(one.value) for one in plain}
            control = (
                {name: type(usual)(given.get(name, usual)) for name, usual in _SLIDER.items()}
                if text[0] == "I"
                else _dropdown(given)
            )
            return f'<div class="qw-control" data-control="{escape(json.dumps(control))}"></div>'
    return _UNSEEN if WIDGET in data else ""


def _dropdown(given: Json) -> Json:
    labels = [str(one[0] if isinstance(one, tuple) else one) for one in given["options"]]
    about = {"description": str(given.get("description", "")), "value": int(given.get("index", 0))}
    return about | {"options": labels}
