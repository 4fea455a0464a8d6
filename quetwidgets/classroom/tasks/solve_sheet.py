"""The sheet of a puzzle to solve."""

from math import ceil

from quetwidgets.arranging.board.meanings import how_to_play
from quetwidgets.arranging.board.scene import Overlay, grid_scene
from quetwidgets.arranging.position import Position
from quetwidgets.classroom.tasks.print_page import MARGIN, PrintPage
from quetwidgets.drawing.labels import Label, label_of
from quetwidgets.drawing.scene import Box, Path
from quetwidgets.drawing.text_blocks import Block, lettered


def draw(
    page: PrintPage, top: float, position: Position, scoring: str, terms: dict[Label, str]
) -> None:
    n = position.n
    side = 372 if n == 4 else 360
    page.picture(grid_scene(position, Overlay()), MARGIN - 10, top - 6, side)
    x = MARGIN + side + 14
    words = [how_to_play(position)]
    words.append(f"{scoring} There is exactly one way to fill the whole grid.")
    y = page.paragraphs(x, page.heading(x, top + 2, "How to play"), words, 12.5 if n == 4 else 11.5)
    y = _tray(page, position, x, page.heading(x, y + 6, "Numbers to tick off") + 3)
    _rules(page, position, terms, max(y, top + side - 6) + 16)


def _tray(page: PrintPage, position: Position, x: float, y: float) -> float:
    across = 8 if position.n == 4 else 9
    step = (page.right - x + 5) / across
    side = step - 5
    for k in range(1, position.n**2 + 1):
        row, column = divmod(k - 1, across)
        left, top, given = x + column * step, y + row * step, k in position.givens
        for role in ("shaded", "line") if given else ("line",):
            page.shapes.append(Box(f"{role}{k}", role, left, top, side, side, 5))
        middle = (left + side / 2, top + side / 2)
        page.text("given" if given else "numeral", *middle, str(k), side * 0.46, "middle")
        if given:
            stroke = ((left + 2, top + side - 2), (left + side - 2, top + 2))
            page.shapes.append(Path(f"tick{k}", "line", stroke))
    return top + side


Listed = tuple[str, Block]


def _columns(entries: list[Listed], count: int) -> list[list[Listed]]:
    """Entries in order, in columns whose longest is as short as can be."""
    height = ceil(sum(block.height for _, block in entries) / count)
    while True:
        columns: list[list[Listed]] = [[]]
        for entry in entries:
            if sum(block.height for _, block in [*columns[-1], entry]) > height:
                columns.append([])
            columns[-1].append(entry)
        if len(columns) <= count:
            return columns
        height += 1


def _rules(page: PrintPage, position: Position, terms: dict[Label, str], top: float) -> None:
    """The rules and their glossary, in the largest type that fits the rest of the page."""
    start = len(page.shapes)
    labels = [label_of(rule) for rule in position.rules if rule]
    for size in (16 - step / 2 for step in range(16)):
        del page.shapes[start:]
        y = _rule_list(page, labels, top, size)
        if page.glossary("What the words mean", terms, y, min(12, 0.88 * size)) <= page.bottom:
            break


def _rule_list(page: PrintPage, labels: list[Label], top: float, size: float) -> float:
    top = bottom = page.heading(MARGIN, top, "Rules: what each number's neighbors must be") + 3
    indent, gutter = 2.6 * size, size
    # As many columns as leave every label on one line.
    widest = max(lettered(label, page.inner, size, 4, 1.4).width for label in labels)
    most = int((page.inner + gutter) / (indent + widest + gutter))
    count = max(2, min(most, 2 if len(labels) <= 16 else 3 if len(labels) <= 25 else 4))
    width = (page.inner + gutter) / count
    room = width - indent - gutter
    entries = [(str(k), lettered(label, room, size, 4, 1.4)) for k, label in enumerate(labels, 1)]
    for i, column in enumerate(_columns(entries, count)):
        x, y = MARGIN + i * width, top
        for number, block in column:
            level = y + block.reaches[0][0] - 1.05 * size
            page.shapes.append(Box(f"rule{number}", "shaded", x, level, 2 * size, 1.4 * size, 4))
            page.text("title", x + size, level + 0.7 * size, number, size, "middle")
            page.shapes += block.shapes(f"rule{number}", "words", x + indent, y, "start")
            y += block.height + size * (size - 4) / 28
        bottom = max(bottom, y)
    return bottom
