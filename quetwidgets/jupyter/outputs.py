"""Boards made inside an Output widget, as each step of `interact` makes one.

ipywidgets keeps every widget until it is closed, so these are closed once they have been replaced.
"""

import itertools
from typing import Any

import ipywidgets

# Each showing has a serial number, which comes back in the Output's own list of what it holds.
_serials = itertools.count()


def open_widgets(kind: type) -> list[Any]:
    """Those of this class. A weak list of our own could swallow an interrupt as one dies."""
    registry = vars(ipywidgets.widgets.widget).get("_instances")
    widgets = ipywidgets.Widget.widgets if registry is None else registry  # Version 7 differs.
    return [widget for widget in list(widgets.values()) if isinstance(widget, kind)]


def capturing(shell: Any) -> list[Any]:
    """The Output widgets that take what is displayed now."""
    request: dict[str, Any] = getattr(shell, "get_parent", dict)() or {}
    now = request.get("header", {}).get("msg_id")
    outputs = open_widgets(ipywidgets.Output)
    return [output for output in outputs if output.msg_id and now in {None, output.msg_id}]


def note_shown(board: Any, shell: Any) -> dict[str, Any] | None:
    """The metadata to display a board with inside an Output; None outside one."""
    outputs = capturing(shell)
    if len(outputs) != 1:  # Of nested ones, there is no telling which will hold it.
        board.is_fleeting = False
        return {} if outputs else None
    outputs[0].observe(_sweep, "outputs")
    board.showings[serial := next(_serials)] = outputs[0]
    return {"quetwidgets": {"showing": serial}}


def _sweep(change: Any) -> None:
    marks = [output.get("metadata", {}).get("quetwidgets", {}) for output in change.new]
    held = {mark["showing"] for mark in marks if "showing" in mark}
    for board in open_widgets(ipywidgets.Widget):
        for serial, output in list(vars(board).get("showings", {}).items()):
            # The list lags behind, so a showing newer than all that it holds may be on its way.
            if output is change.owner and serial not in held and serial < max(held, default=0):
                del board.showings[serial]
                if board.is_fleeting and not board.showings:
                    board.close()
