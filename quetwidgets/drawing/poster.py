"""A still laid out as one scene, for pictures."""

from math import ceil
from typing import Any

from quetwidgets.drawing.labels import Label
from quetwidgets.drawing.scene import Scene, Shape, Text, measure, moved, wrap
from quetwidgets.drawing.stills import Still
from quetwidgets.drawing.text_blocks import lettered

_TITLE = 17
_BOLD = 1.13  # How much wider it runs.


def poster(still: Still, least: tuple[float, float] = (0, 0)) -> Scene:
    """A still as one scene: the title and caption, then the grid, with the rules beside it."""
    pad, grid = 20, still.scene
    scale = min(1.3, max(1.0, 360 / grid.height)) if grid.width < 500 else 1.0
    beside = grid.width < 2 * grid.height
    if still.rules and not still.rules[0][0]:
        beside, (rules, wide, high) = False, _only_rule(still.rules_heading, still.rules[0][1])
    else:
        rules, wide, high = _rule_columns(still.rules, grid.height * scale if beside else 0)
    grid_width, grid_height = grid.width * scale, grid.height * scale
    inner = grid_width + (pad + wide if wide else 0) if beside else max(grid_width, wide)
    width = max(
        inner + 2 * pad, 440, least[0], round(_BOLD * _TITLE * measure(still.title)) + 2 * pad
    )
    shapes: list[Shape] = [Text("title", "title", pad, 28, still.title, _TITLE, "start")]
    lines = wrap(still.caption, width - 2 * pad, 13, 4)
    for i, line in enumerate(lines):
        shapes.append(Text(f"caption{i}", "aside", pad, 52 + 18 * i, line, 13, "start"))
    top = 52 + 18 * max(2, len(lines))
    shapes += moved(grid.shapes, "grid:", pad - 6, top, scale)
    x, y = (2 * pad + grid_width, top + 10) if beside else (pad, top + grid_height + 12)
    shapes += moved(rules, "rule:", x, y)
    height = max(top + grid_height, y + high) + pad
    said = [spot.spoken for spot in grid.headings if spot.spoken]
    said += [
        f"Rule{name and ' '}{name}: {shown.spoken}" for name, shown in still.rules if shown.latex
    ]
    label = f"{still.title}. {still.caption}"
    boxes: list[Any] = moved((spot.box for spot in grid.squares), "", pad - 6, top, scale)
    squares = tuple(spot._replace(box=box) for spot, box in zip(grid.squares, boxes, strict=True))
    return Scene(
        width, max(height, least[1]), label, tuple(shapes), squares, spoken=". ".join(said)
    )


def _only_rule(heading: str, shown: Label) -> tuple[list[Shape], float, float]:
    """A rule for all, under its heading, and their width and height."""
    block = lettered(shown, 400, 16, 6, 1.28)
    shapes = [Text("heading", "coordinate", 0, 6, heading, 12.5, "start")]
    return [*shapes, *block.shapes("all", "words", 0, 20, "start")], block.width, 20 + block.height


def _rule_columns(
    rules: tuple[tuple[str, Label], ...], room: float
) -> tuple[list[Shape], float, float]:
    """Rules set in columns about `room` high (three columns for 0), and their width and height."""
    size, leading, indent = 12.5, 1.28, 32
    blocks = [(name, lettered(shown, 250, size, 6, leading)) for name, shown in rules]
    total = sum(block.height + 5 for _, block in blocks)
    columns = max(1, min(ceil(total / (room + 40)), 3 + len(rules) // 100)) if room else 3
    shapes: list[Shape] = []
    x = y = widest = height = 0.0
    for name, block in blocks:
        if y >= total / columns:
            x, y, widest = x + indent + widest + 12, 0, 0
        level = y + block.reaches[0][0] - 0.35 * size
        shapes.append(Text(name, "title", x + indent - 8, level, name, size, "end"))
        shapes += block.shapes(name, "words", x + indent, y, "start")
        y, widest = y + block.height + 5, max(widest, block.width)
        height = max(height, y)
    return shapes, x + indent + widest if rules else 0, height
