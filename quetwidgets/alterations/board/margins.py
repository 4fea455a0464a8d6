"""The rules beside the torus: the rows' on its left, and the columns' above it.

A column's rule may be nearly two squares wide. Every other rule then stands higher, with a line
that leads down between its neighbors. Where that is not enough, they all run up the page.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from quetwidgets.alterations.book import line_keys
from quetwidgets.alterations.position import LINES, Line, Position, line_name
from quetwidgets.drawing.labels import Label, label_of
from quetwidgets.drawing.scene import CELL, LETTERING, Box, Lattice, Path, Shape, Spot
from quetwidgets.drawing.text_blocks import Block, in_symbols, in_words
from quetwidgets.drawing.theme import accent
from quetwidgets.words import capital

_GUTTER = 28  # Room for the row letters and column numbers, between the rules and the grid.
_GAP, _LEADING = 8, 1.1
_SYMBOL_SIZES = (18, 16, 14)
_UNWRITTEN = Label("?")


class _Room(NamedTuple):
    """What one rule may take, and the size of its words."""

    width: float
    height: float
    size: float


_BESIDE, _ABOVE = _Room(140, CELL - 2, 15), _Room(2 * CELL - _GAP, CELL + 8, 15)
_ROOMY = _Room(190, CELL - 2, 17)


class Margins(NamedTuple):
    """Where the grid and its rules lie. `lifts`: how far above the gutter a column's rule ends."""

    grid: Lattice
    width: float
    rows: tuple[Block, ...]
    columns: tuple[Block, ...]
    lifts: tuple[float, ...]
    raised: frozenset[int]
    upright: bool


def _block(shown: Label, room: _Room) -> Block:
    for size in _SYMBOL_SIZES:
        block = in_symbols(shown, room.width, size, _LEADING)
        if block and block.height <= room.height:
            return block
    most = int(room.height / LETTERING)
    return in_words(shown.text, room.width, LETTERING, most, 1)._replace(ink=room.size)


def _raised(widths: Sequence[float]) -> frozenset[int]:
    """The columns that go up a tier if two would read as one: the widest, and every other one."""
    if all((a + b) / 2 + 2 * _GAP <= CELL for a, b in pairwise(widths)):
        return frozenset()
    return frozenset(range(widths.index(max(widths)) % 2, len(widths), 2))


def _lifts(columns: Sequence[Block], raised: frozenset[int]) -> tuple[float, ...]:
    """How far each column's rule is lifted, so that the rules of a tier share a baseline."""
    lifts: dict[int, float] = {}
    floor = 0.0
    for tier in (set(range(len(columns))) - raised, raised):
        depths = {i: columns[i].reaches[-1][1] for i in tier}
        lifts |= {i: floor + max(depths.values()) - depth for i, depth in depths.items()}
        floor = 6 + max(lift + columns[i].height for i, lift in lifts.items())
    return tuple(lifts[i] for i in range(len(columns)))


@lru_cache(maxsize=64)
def _laid_out(rows: tuple[Label, ...], columns: tuple[Label, ...]) -> Margins:
    n = len(rows)
    beside = tuple(_block(shown, _ROOMY if n > 8 else _BESIDE) for shown in rows)
    level, standing = ([_block(shown, room) for shown in columns] for room in (_ABOVE, _ROOMY))
    left = round(max(block.width for block in beside)) + _GUTTER + 12
    if n > 8 or sum(b.is_typeset for b in standing) > sum(b.is_typeset for b in level):
        grid = Lattice(n, left, round(max(block.width for block in standing)) + _GUTTER + 10)
        width = grid.left + grid.width + 8
        return Margins(grid, width, beside, tuple(standing), (0,) * n, frozenset(), True)
    raised = _raised([block.width for block in level])
    lifts = _lifts(level, raised)
    top = max(lift + block.height for lift, block in zip(lifts, level, strict=True))
    grid = Lattice(n, left, round(top) + _GUTTER + 6)
    width = grid.left + grid.width + max(5, round((level[-1].width - CELL) / 2) + 6)
    return Margins(grid, width, beside, tuple(level), lifts, raised, False)


def margins(position: Position) -> Margins:
    rows, columns = (
        tuple(label_of(rule)._replace(text=rule.caption) if rule else _UNWRITTEN for rule in rules)
        for rules in map(position.rules, LINES)
    )
    return _laid_out(rows, columns)


def _row(layout: Margins, index: int, role: str) -> tuple[Box, list[Shape]]:
    name, block, grid = line_name("row", index), layout.rows[index], layout.grid
    y = grid.top + (index + 0.5) * CELL
    box = Box(name, "", 2, y - CELL / 2 + 1, grid.left - 7, CELL - 2, 7)
    return box, block.shapes(name, role, grid.left - _GUTTER - 4, y - block.height / 2, "end")


def _column(layout: Margins, index: int, role: str) -> tuple[Box, list[Shape]]:
    name, block, grid = line_name("column", index), layout.columns[index], layout.grid
    x, floor = grid.left + (index + 0.5) * CELL, grid.top - _GUTTER
    if layout.upright:
        shapes = block.shapes(name, role, x - block.height / 2, floor - 2, "start", True)
        return Box(name, "", x - CELL / 2, 2, CELL, grid.top - 7, 7), shapes
    bottom, width = floor - layout.lifts[index], max(CELL - 2, block.width + _GAP)
    top = bottom - block.height
    shapes = block.shapes(name, role, x, top, "middle")
    if index in layout.raised:
        shapes.append(Path(f"{name}:lead", "lead", ((x, bottom + 4), (x, floor + 1))))
        return Box(name, "", x - width / 2, top - 3, width, block.height + 6, 7), shapes
    low = (i for i in range(grid.n) if i not in layout.raised)
    top = floor - max(layout.lifts[i] + layout.columns[i].height for i in low) - 3
    # A wide box stops short of the gutter, where it would cover its neighbors' numbers.
    end = floor + 3 if width > 1.5 * CELL else grid.top - 5
    return Box(name, "", x - width / 2, top, width, end - top, 7), shapes


def headings(
    position: Position, layout: Margins, lit: Sequence[tuple[Line, int]]
) -> tuple[list[Shape], list[Spot]]:
    tints: list[Shape] = []
    shapes: list[Shape] = []
    spots = []
    for line, blocks, place in zip(
        LINES, (layout.rows, layout.columns), (_row, _column), strict=True
    ):
        keys = line_keys(line, position.n)
        for index, (block, rule) in enumerate(zip(blocks, position.rules(line), strict=True)):
            box, lettering = place(layout, index, "words" if rule else "aside")
            shapes += lettering
            if (line, index) in lit:
                player = position.turn if position.started else LINES.index(line) + 1
                tints.append(box._replace(role=f"{accent(player)}-tint"))
            name = capital(box.key)
            spot = Spot(str(keys[index]), box, f"{name}: {rule.label if rule else 'no rule yet'}")
            if rule and block.is_typeset:
                spot = spot._replace(spoken=f"{name}: {rule.spoken}")
            elif rule:
                written = "".join(map(str, block.lines)).replace(" ", "")
                spot = spot._replace(cut_short=written != "".join(rule.caption.split()))
            spots.append(spot)
    return tints + shapes, spots
