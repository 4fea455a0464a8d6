"""Block: a rule's words or its formula, set in lines, to be placed in a scene."""

from typing import NamedTuple

from quetwidgets.drawing.labels import Label
from quetwidgets.drawing.line_breaks import broken
from quetwidgets.drawing.scene import Anchor, Math, Shape, Text, measure, wrap
from quetwidgets.drawing.typeset import Outline

MATCHING = 1.2
"""A formula looks as large as the words around it if its size is this many times theirs."""


class Block(NamedTuple):
    """Lines of words or mathematics, ready to be placed.

    `leading` is the height of an ordinary line, in ems. `label` is a formula in plain text.

    `ink` is the size at which its words are written, if that is less than they have room for.
    """

    lines: tuple[str | Outline, ...]
    size: float
    leading: float
    label: str = ""
    ink: float = 0

    @property
    def is_typeset(self) -> bool:
        return any(isinstance(line, Outline) for line in self.lines)

    @property
    def width(self) -> float:
        ems = (measure(line) if isinstance(line, str) else line.width for line in self.lines)
        return self.size * max(ems, default=0)

    @property
    def reaches(self) -> list[tuple[float, float]]:
        """The room that each line takes above its baseline, and below."""
        found = []
        for line in self.lines or ("",):
            if isinstance(line, str):
                above, below = self.leading / 2 + 0.35, self.leading / 2 - 0.35
            else:
                above = max(self.leading / 2 + 0.28, line.height + 0.06)
                below = max(self.leading / 2 - 0.28, line.depth + 0.06)
            found.append((above * self.size, below * self.size))
        return found

    @property
    def height(self) -> float:
        return sum(map(sum, self.reaches))

    def shapes(
        self, key: str, role: str, x: float, y: float, anchor: Anchor, upright: bool = False
    ) -> list[Shape]:
        """Its lines as shapes, from y down or, if upright, from x to the right."""
        found: list[Shape] = []
        done = 0.0
        for i, (line, (above, below)) in enumerate(zip(self.lines, self.reaches, strict=False)):
            down = done + above - (0.35 * self.size if isinstance(line, str) else 0)
            place = (x + down, y) if upright else (x, y + down)
            if isinstance(line, str):
                size = self.ink or self.size
                found.append(Text(f"{key}:{i}", role, *place, line, size, anchor, upright))
            else:
                shape = Math(f"{key}:{i}", role, *place, line, self.size, anchor, upright)
                found.append(shape if i else shape._replace(label=self.label))
            done += above + below
        return found


def in_words(text: str, room: float, size: float, most: int, leading: float) -> Block:
    return Block(tuple(wrap(text, room, size, most)), size, leading)


def in_symbols(shown: Label, room: float, size: float, leading: float) -> Block | None:
    """A formula as a block; None if the LaTeX is bad, or can't be broken to fit."""
    block = Block(broken(shown.latex, room / size), size, leading, shown.text)
    return block if block.lines and block.width <= room else None


def lettered(shown: Label, room: float, size: float, most: int, leading: float) -> Block:
    """The formula if it takes no more than so many lines, and otherwise the words."""
    block = in_symbols(shown, room, size * MATCHING, leading / MATCHING)
    if block and len(block.lines) <= most:
        return block
    return in_words(shown.text, room, size, most, leading)
