"""The scene of an Arranging grid."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from quetwidgets.arranging.board.charts import Chart, chart_of
from quetwidgets.arranging.board.meanings import joins
from quetwidgets.arranging.judge import Fault
from quetwidgets.arranging.phases import MatchPosition, owner
from quetwidgets.arranging.position import Position
from quetwidgets.core.grid import index_of
from quetwidgets.drawing.scene import Box, Path, Scene, Shape, Spot, Text, measure, moved
from quetwidgets.drawing.theme import accent
from quetwidgets.rules.at import Site
from quetwidgets.words import listing, quote

# What a screen reader says of a square that is drawn in each of these roles.
SPOKEN = {
    "given": "given",
    "marks": "pencilled {numbers}",
    "opened": "its rule is open",
    "near": "neighbor of the selected number",
    "read": "read by the selected rule",
    "look": "look here",
    "repeat": "repeated",
    "broken": "breaks rule {rule}",
    "pending": "waits on rule {rule}",
    "pair broken": "cannot touch {rule}",
    "pair pending": "not judged next to {rule}",
}


@dataclass(frozen=True)
class Overlay:
    """What is drawn over the numbers.

    square   the selected square
    number   the number whose neighbors are lit
    reads    whether the squares that its rule reads are lit too
    looks    squares that a hint points at
    owners   whether odd and even numbers take their players' colors
    trial    numbers that a hint tries out, drawn faintly; None lifts a number off
    maybe    the numbers that a hint leaves for a square, in place of its pencil marks
    """

    faults: Sequence[Fault] = ()
    square: int | None = None
    number: int | None = None
    looks: Collection[int] = ()
    owners: bool = False
    reads: bool = True
    trial: Mapping[int, int | None] = field(default_factory=dict)
    maybe: Mapping[int, Sequence[int]] = field(default_factory=dict)


@lru_cache(4096)
def highlight(chart: Chart, role: str, square: int) -> Shape:
    sizes = {"read": (9, 5), "repeat": (10, 22), "trial-ring": (9, 23), "shaded": (0, 0)}
    inset, radius = sizes.get(role, (4.5, 7))
    return chart.box(f"{role}{square}", role, square, inset, radius)


@lru_cache(4096)
def numeral(chart: Chart, role: str, square: int, text: str) -> Shape:
    size = min(28 if chart.shape.top < 100 else 27, 48 / measure(text or "0"))
    return Text(f"number{square}", role, *chart.center(square), text, size)


def pencil_mark(chart: Chart, square: int, slot: int, text: str) -> Shape:
    """A pencil mark in one of a square's slots, which lie in three rows of three."""
    (x, y), (row, column) = chart.center(square), divmod(slot, 3)
    room, size = 0.85 if chart.is_round else 1, 14.3 if chart.shape.top < 100 else 10
    x, y = x + 18.5 * room * (column - 1), y + 16.5 * room * (row - 1)
    return Text(f"mark{square}-{slot}", "mark", x, y, text, size * room)


def edge_mark(chart: Chart, role: str, home: int, square: int, mutual: bool) -> Iterator[Shape]:
    """An arrowhead on the shared edge, pointing from the rule to the neighbor that it faults.

    Under a pairwise rule the fault is `mutual`, and the head points both ways.
    """
    for i, (x, y, dx, dy, is_edge) in enumerate(chart.crossings(home, square)):
        key, tip, wing = f"{home}-{square}{'+' * i}", 9 if mutual else 11, 9 if is_edge else 7
        # Two diagonals cross at a corner, so there the bar runs from one square to the other.
        edge = [(0, -22), (0, 22)] if is_edge else [(-13, 0), (13 * mutual, 0)]
        head = [(0, -wing), (tip, 0), (0, wing), (-tip, 0)][: 3 + mutual]
        line, arrow = (
            tuple(
                (round(x + on * dx - by * dy, 1), round(y + on * dy + by * dx, 1))
                for on, by in part
            )
            for part in (edge, head)
        )
        if role != "pending":
            yield Path(f"edge{key}", "broken-edge", line)
        yield Path(f"arrow{key}", role, arrow, closed=True)


def read_by(position: Position, home: int) -> list[int]:
    """The squares that the rule on `home` reads: in judging its neighbors, if it has any."""
    number, shape = position.cells[home], position.shape
    rule = position.rules[number - 1] if number else None
    if number is None or rule is None or not rule.reads_board:
        return []
    site = Site(shape, home, position.cells)
    asked = [k for s in shape.neighbors[home] if (k := position.cells[s])] or [number]
    return sorted({s for k in asked for s in rule.test(k, site, brief=True).reads} - {home})


def _highlights(position: Position, overlay: Overlay) -> Iterator[tuple[str, int]]:
    shape, cells = position.shape, position.cells
    home = overlay.square
    if overlay.number is not None and (home is None or cells[home] != overlay.number):
        home = cells.index(overlay.number) if overlay.number in cells else None
    yield from (("look", square) for square in overlay.looks)
    if overlay.square is not None:
        yield "selected", overlay.square
    if home is not None and cells[home]:
        yield ("selected" if home == overlay.square else "opened"), home
        yield from (("near", square) for square in shape.neighbors[home])
        yield from (("read", square) for square in read_by(position, home) if overlay.reads)
    for fault in overlay.faults:
        if fault.kind in {"repeat", "range", "given"}:
            yield from (("repeat", index_of(name, shape)) for name in fault.squares)


def _supposed(chart: Chart, overlay: Overlay, square: int) -> tuple[list[Shape], list[str]]:
    """What a hint writes on a square, and how that is spoken."""
    numbers, k = overlay.maybe.get(square, ()), overlay.trial.get(square)
    said = ["empty", f"could hold {listing(numbers, 'or')}"] if numbers else ["empty"]
    if k:
        ring = highlight(chart, "trial-ring", square)
        return [ring, numeral(chart, "trial", square, str(k))], [str(k), "on trial"]
    if len(numbers) == len(overlay.maybe) == 1:
        return [numeral(chart, "trial", square, str(numbers[0]))], said
    # Closer together than pencil marks, to lie within the outline of a square that is lit.
    (x, y), across = chart.center(square), 2 if len(numbers) < 5 else 3
    size = (16 if across == 2 else 12.5) * (0.75 if chart.shape.top > 99 else 1)
    rows = [numbers[i : i + across] for i in range(0, len(numbers), across)]
    marks: list[Shape] = []
    for i, row in enumerate(rows):
        for j, k in enumerate(row):
            right = 48 / across * (j - (len(row) - 1) / 2)
            down = 42 / across * (i - (len(rows) - 1) / 2)
            marks.append(Text(f"maybe{square}-{k}", "mark", x + right, y + down, str(k), size))
    return marks, said


@lru_cache(32)
def _blank(chart: Chart) -> tuple[list[Shape], list[Shape], list[Box]]:
    """What every grid of a shape has: its paper, its ruling and its squares."""
    boxes = [chart.box("", "", s) for s in range(chart.shape.top)]
    return [*chart.paper()], [*chart.ruling()], boxes


def grid_scene(position: Position, overlay: Overlay, written: Sequence[Any] = ()) -> Scene:
    """Draw a grid. `written` stands in for the cells of one that may hold more than numbers."""
    shape, chart, mutual = position.shape, chart_of(position.shape), position.pair is not None
    spoken: list[list[str]] = [[] for _ in position.cells]
    givens = [square for square, k in enumerate(position.givens) if k is not None]
    paper, ruling, boxes = _blank(chart)
    shapes: list[Shape] = [*paper, *(highlight(chart, "shaded", s) for s in givens)]
    shapes += ruling
    for role, square in dict.fromkeys(_highlights(position, overlay)):
        shapes.append(highlight(chart, role, square))
        spoken[square] += [SPOKEN[role]] if role in SPOKEN else []
    for square, k in enumerate(written or position.cells):
        if square in overlay.trial or square in overlay.maybe:
            drawn, spoken[square][:0] = _supposed(chart, overlay, square)
            shapes += drawn
            continue
        role, said = "numeral", ["empty" if k is None else quote(k)]
        if position.cells[square] == 0:  # See `Cover.masked`.
            role, said = "aside", ["hidden"]
        elif position.givens[square] is not None:
            role, said = "given", [*said, SPOKEN["given"]]
        elif overlay.owners and k:
            role = accent(owner(k))
        if k is not None:
            shapes.append(numeral(chart, role, square, "?" if role == "aside" else said[0]))
        elif (marks := position.marks_on(square)) == (0,):
            shapes.append(pencil_mark(chart, square, 0, "?"))
            said.append("pencil marks hidden")
        elif marks:
            shapes += [pencil_mark(chart, square, i, str(mark)) for i, mark in enumerate(marks)]
            said.append(SPOKEN["marks"].format(numbers=listing(marks)))
        spoken[square][:0] = said
    for fault in overlay.faults:
        if fault.rule is not None:
            home, square = (index_of(name, shape) for name in fault.squares[:2])
            role = "broken" if fault.is_sure else "pending"
            shapes += edge_mark(chart, role, home, square, mutual)
            words = SPOKEN[f"pair {role}" if mutual else role]
            spoken[square].append(words.format(rule=fault.rule))
            if mutual:
                spoken[home].append(words.format(rule=fault.number))
    bare = {s for s, k in enumerate(written or position.cells) if k is None and not spoken[s][1:]}
    spots = tuple(
        Spot(
            name,
            boxes[s],
            f"{name}: {', '.join(spoken[s])}",
            empty=s in bare,
            number=position.cells[s] or None,
            is_selected=s == overlay.square,
        )
        for s, name in enumerate(shape.squares)
    )
    label = " ".join([f"Grid, {shape.rows} by {shape.columns}.", *joins(shape)]).rstrip(".")
    across = 0 if shape.is_plain else chart.across
    return Scene(
        chart.width, chart.height, label, tuple(shapes), spots, across=across, course=chart.course
    )


def final_scene(position: MatchPosition) -> Scene:
    """The two submitted grids, and beside them the one that was hidden."""
    shapes: list[Shape] = []
    said, x = [], 0.0
    for player in (1, 2, 0) if any(position.cells) else (1, 2):
        if player:
            verdict = position.verdict(player)
            result = "undecided" if verdict.undecided else f"{verdict.score} squares"
            title = f"Player {player}: {'forfeit' if verdict.forfeit else result}"
            written = position.submitted[player - 1] or ()
            part = grid_scene(position.puzzle(player), Overlay(verdict.faults), written)
        else:
            title, part = "The hidden grid", grid_scene(position.original(), Overlay(owners=True))
        size, left = part.width / 17, part.squares[0].box.x
        role = f"{accent(player)}-bold" if player else "coordinate"
        shapes.append(Text(f"title{player}", role, x + left, size, title, size, "start"))
        shapes += moved(part.shapes, f"{player}:", x, 2 * size)
        said.append(f"{title}. {'; '.join(spot.label for spot in part.squares)}.")
        x += part.width + size
    return Scene(x - size, part.height + 2 * size, " ".join(said), tuple(shapes))
