"""The vocabulary of a view. js/protocol.ts describes the same things from the browser's side."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from math import isqrt
from typing import Any, Literal

from quetwidgets.core.record import PracticeRecord
from quetwidgets.core.stored import Json as Json
from quetwidgets.drawing.labels import Label, label_of
from quetwidgets.drawing.line_breaks import broken
from quetwidgets.drawing.scene import CELL, LETTERING, Math, Scene, Shape, Spot, Text
from quetwidgets.drawing.svg import element
from quetwidgets.drawing.theme import palette
from quetwidgets.errors import InputError
from quetwidgets.rules.report import Report
from quetwidgets.rules.rule import Rule

_LONGEST = 500  # As long as a formula may be.
Layout = Literal["tray", "rules", "cards", "choices", "notes", "ratings", "curtain", "question"]
_LEAST_TYPE = 11  # In pixels.
_LIST_EMS = 8.0  # A formula that is wider gets places at which a narrow list may break it.


class Intent:
    """A message from the browser. Nothing in it is trusted."""

    def __init__(self, message: Json) -> None:
        self._message = message

    def __getitem__(self, name: str) -> str:
        value = self._message.get(name)
        if not isinstance(value, str) or len(value) > _LONGEST:
            raise InputError(f"The board sent no usable {name}. Try again.")
        return value

    def get(self, name: str, default: str) -> str:
        return self[name] if name in self._message else default


def intent(do: str, **fields: object) -> Json:
    return {"do": do, **{name: str(value) for name, value in fields.items()}}


def item(key: object, text: str, action: Json | None = None, **extras: Any) -> Json:
    """A line of a section, or a button if it has an action. See `Item` in js/protocol.ts."""
    found = {"key": str(key), "text": text, "intent": action, **extras}
    return {name: value for name, value in found.items() if value not in (None, "")}


def mathematics(rule: Rule | Label) -> Json:
    """The fields that make an item show a rule typeset. Empty if there is nothing to typeset."""
    shown = rule if isinstance(rule, Label) else label_of(rule)
    lines = broken(shown.latex, _LIST_EMS)
    if not lines:
        return {}
    pieces = [(line.run, line.width, line.height, line.depth) for line in lines]
    return {"math": pieces, "spoken": shown.spoken} | ({"code": True} if shown.is_code else {})


def tool(do: str, text: str, enabled: bool = True, **extras: Any) -> Json:
    return item(do, text, intent(do), disabled=not enabled or None, **extras)


def hiding_tool(do: str, is_hidden: bool, hide: str, show: str) -> Json:
    """A button that hides or shows. Its intent says which, so a second Hide shows nothing."""
    return item(do, show if is_hidden else hide, intent(do, to="show" if is_hidden else "hide"))


def wants_hidden(intent: Intent, is_hidden: bool) -> bool:
    return intent.get("to", "show" if is_hidden else "hide") != "show"


def section(
    key: str, kind: Layout, heading: str, items: Iterable[Json], under: bool = False, **extras: Any
) -> Json:
    """A group of items, beside the grid or under it. See `Section` in js/protocol.ts."""
    found = {"key": key, "kind": kind, "heading": heading, "items": list(items), "under": under}
    return found | extras


def report_section(report: Report, *actions: Json) -> Json:
    notes = [item(f"note{i}", note) for i, note in enumerate(report.notes)]
    notes += [item(f"warn{i}", w, tone="wait", mark="!") for i, w in enumerate(report.warnings)]
    return section("report", "notes", report.title, [*notes, *actions], table=report.table())


def record_section(record: PracticeRecord, heading: str = "Your practice") -> Json:
    """What is said of a record once the game is over."""
    lines = [item("summary", record.summary)]
    for concept, (right, wrong) in record.concepts.items():
        state = {"tone": "wait", "mark": "!"} if wrong else {"tone": "good", "mark": "✓"}
        lines.append(item(f"of {concept}", concept, badge=f"{right}/{right + wrong}") | state)
    return section(f"record {heading}", "notes", heading, lines)


@dataclass
class Screen:
    """All that one board shows of its game at one moment.

    player  whose accent it takes, or 0
    typing  whether digits can be typed into squares
    swaps   whether a square can be dragged onto another
    notice  a tone and a sentence, under the status
    replay  whether it is stepped through, so that the arrow keys belong to its tools
    """

    title: str
    status: str
    scene: Scene | None
    tools: list[Json] = field(default_factory=list)
    sections: list[Json] = field(default_factory=list)
    player: int = 0
    typing: bool = False
    swaps: bool = False
    notice: Json | None = None
    replay: bool = False

    def as_json(self) -> Json:
        return {**vars(self), "scene": self.scene and scene_json(self.scene)}


# From one view to the next, nearly all of a scene stays the same.
@lru_cache(4096, typed=True)
def shape_json(shape: Shape) -> tuple[object, ...]:
    if color := getattr(shape, "color", ""):
        key, role, tag, attributes, text = element(shape)
        fills = ";".join(f"--{theme}:{palette(theme)[color]}" for theme in ("light", "dark"))
        return key, role, tag, attributes | {"data-tint": "", "style": fills}, text
    cramped = shape.cramped if isinstance(shape, Text) else None
    return (*element(shape), (round(cramped[0], 1), cramped[1])) if cramped else element(shape)


@lru_cache(4096)
def spot_json(spot: Spot) -> Json:
    found: Json = {"name": spot.name, "box": spot.box[2:6], "label": spot.label}
    found |= {"spoken": spot.spoken} if spot.spoken else {}
    found |= {"round": True} if spot.box.radius == CELL / 2 else {}
    found |= {"home": True} if spot.home or spot.is_selected else {}
    return found | ({"preview": [*map(shape_json, spot.preview)]} if spot.preview else {})


def scene_json(scene: Scene) -> Json:
    """A scene, with its best width in pixels, and the least before it scrolls."""
    side = isqrt(len(scene.squares))
    n = int(max(scene.width, scene.height) / CELL) if scene.across else side
    square = (
        min(92.0, max(48.0 if scene.course else 34.0, 180 / n + 42 - 0.5 * n)) if n else CELL * 1.1
    )
    square *= 1.12 if scene.headings else 1
    least: float = _LEAST_TYPE * CELL / LETTERING if scene.headings else 30 if n else 23
    sizes = [shape.size for shape in scene.shapes if isinstance(shape, Math)]
    least = max([least, *(_LEAST_TYPE * CELL / size for size in sizes)])
    return {
        "width": scene.width,
        "height": scene.height,
        "best": round(scene.width / CELL * max(square, least)),
        "least": round(scene.width / CELL * least),
        "label": scene.label,
        "across": scene.across or side,
        "course": scene.course,
        "shapes": [*map(shape_json, scene.shapes)],
        "squares": [*map(spot_json, scene.squares)],
        "headings": [*map(spot_json, scene.headings)],
    }


@dataclass
class Question:
    """What is asked before a deed that can't be undone, with the words on its two buttons."""

    text: str
    detail: str
    yes: str
    no: str = "Cancel"

    def section(self) -> Json:
        answers = [tool("confirm", self.yes, primary=True), tool("decline", self.no)]
        return section("confirm", "question", self.text, answers, detail=self.detail)
