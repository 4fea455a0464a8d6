"""PrintPage: one page to print, as it is being laid out."""

from collections.abc import Iterable
from typing import NamedTuple

from quetwidgets.drawing.labels import Label
from quetwidgets.drawing.scene import Anchor, Path, Scene, Shape, Text, measure, moved, wrap
from quetwidgets.drawing.text_blocks import lettered

# At 96 units to the inch.
PAPERS = {"A4": (210 / 25.4 * 96, 297 / 25.4 * 96), "Letter": (816.0, 1056.0)}
MARGIN = 58
BOLD = 1.1


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class PrintPage:
    """Collects a page's shapes. Whatever sets something below y returns where it ends."""

    def __init__(self, paper: str) -> None:
        self.width, self.height = PAPERS[paper]
        self.right, self.inner = self.width - MARGIN, self.width - 2 * MARGIN
        self.bottom = self.height - MARGIN - 14
        self.shapes: list[Shape] = []

    def text(
        self, role: str, x: float, y: float, text: str, size: float, anchor: Anchor = "start"
    ) -> None:
        self.shapes.append(Text(str(len(self.shapes)), role, x, y, text, size, anchor))

    def lines(self, role: str, x: float, y: float, lines: Iterable[str], size: float) -> float:
        for line in lines:
            self.text(role, x, y + 0.7 * size, line, size)
            y += 1.4 * size
        return y

    def paragraphs(self, x: float, y: float, paragraphs: Iterable[str], size: float) -> float:
        for words in paragraphs:
            y = self.lines("words", x, y, wrap(words, self.right - x + 4, size, 9), size) + 6
        return y

    def stroke(self, role: str, left: float, right: float, y: float) -> None:
        self.shapes.append(Path(str(len(self.shapes)), role, ((left, y), (right, y))))

    def heading(self, x: float, y: float, text: str) -> float:
        self.text("title", x, y + 7, text, 13.5)
        self.stroke("line", x, self.right, y + 20)
        return y + 27

    def picture(self, scene: Scene, x: float, y: float, width: float) -> float:
        scale = width / scene.width
        self.shapes += moved(scene.shapes, f"{len(self.shapes)}:", x, y, scale)
        return y + scene.height * scale

    def glossary(self, heading: str, terms: dict[Label, str], y: float, size: float) -> float:
        """Set terms and their meanings, a little below y. With no terms, set nothing."""
        if not terms:
            return y
        y = self.heading(MARGIN, y + 10, heading)
        blocks = [lettered(term, 0.4 * self.inner, size, 2, 1.4) for term in terms]
        indent = BOLD * max(block.width for block in blocks) + 14
        for block, meaning in zip(blocks, terms.values(), strict=True):
            # The meaning stands level with its term's first line, which may be a tall formula.
            top, y = y, y + max(0, block.reaches[0][0] - 1.05 * size)
            self.shapes += block.shapes(f"term{len(self.shapes)}", "title", MARGIN, top, "start")
            lines = wrap(meaning, self.inner - indent, size, 3)
            y = max(self.lines("words", MARGIN + indent, y, lines, size), top + block.height)
        return y

    def banner(self, above: str, name: str, room: float) -> float:
        self.lines("aside", MARGIN, MARGIN - 12, wrap(above, self.inner, 12, 1), 12)
        size = max(14, min(26, room / (BOLD * measure(name) + 0.1)))
        lines = wrap(name, room / BOLD, size, 2)
        self.lines("title", MARGIN, MARGIN + 28 - 0.7 * size * len(lines), lines, size)
        self.stroke("frame", MARGIN, self.right, MARGIN + 54)
        return MARGIN + 54

    def scene(self, label: str, left: str, right: str) -> Scene:
        self.text("aside", MARGIN, self.height - MARGIN + 8, left, 9.5)
        self.text("aside", self.right, self.height - MARGIN + 8, right, 9.5, "end")
        return Scene(self.width, self.height, label, tuple(self.shapes))
