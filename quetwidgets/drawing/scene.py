"""A Scene: keyed shapes with style roles. Painters draw it and know no game."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from quetwidgets.core.grid import GridLike, row_letters, shape_of
from quetwidgets.drawing.glyphs import EM, strokes_of
from quetwidgets.drawing.typeset import Outline

CELL = 64
"""The side of a square. A scene's y axis points down."""
LETTERING = 18
"""The size that a small screen may enlarge the words around a grid to. Leave them that room."""

# Best first: between words, before a sign, at any space, and after a mark.
_GAPS = [r"(?<![-+−=<>≤≥≡×·*/%]) (?![-+−=<>≤≥≡×·*/%])", r" (?=[-+−=])", " ", r"(?<=[(/._])"]

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]
Course = Literal["", "strip", "ring"]


class Box(NamedTuple):
    key: str
    role: str
    x: float
    y: float
    width: float
    height: float
    radius: float = 0
    color: str = ""
    """A fill of the user's, in place of its role's. See `theme.tint`."""


class Path(NamedTuple):
    key: str
    role: str
    points: tuple[Point, ...]
    closed: bool = False
    color: str = ""


class Text(NamedTuple):
    """One line of text, its middle at height y. `upright` text runs up the page.

    A small screen enlarges text until it can be read. `cramped` has the size past which this text
    no longer fits, and the shorter one that then stands for it.
    """

    key: str
    role: str
    x: float
    y: float
    text: str
    size: float
    anchor: Anchor = "middle"
    upright: bool = False
    cramped: tuple[float, str] | None = None

    @property
    def baseline(self) -> Point:
        """Where the text stands. Painters agree on that, and on little else about text."""
        drop = 0.35 * self.size
        return (self.x + drop, self.y) if self.upright else (self.x, self.y + drop)


class Math(NamedTuple):
    """One line of a formula, its baseline at height y. It is anchored and turned as a Text is.

    `label` lies unseen beneath it in a PDF, to be searched for, copied and read aloud.
    """

    key: str
    role: str
    x: float
    y: float
    outline: Outline
    size: float
    anchor: Anchor = "middle"
    upright: bool = False
    label: str = ""

    @property
    def origin(self) -> Point:
        """Where its baseline begins."""
        back = self.outline.width * self.size * {"start": 0, "middle": 0.5, "end": 1}[self.anchor]
        return (self.x, self.y + back) if self.upright else (self.x - back, self.y)

    def strokes(self) -> Iterator[tuple[str, list[Point]]]:
        """SVG's commands M, L, Q, C and Z, with their points in the scene."""
        (x, y), scale = self.origin, self.size / EM
        for name, numbers in strokes_of(self.outline.run):
            points = zip(numbers[::2], numbers[1::2], strict=True)
            turned = ((b, -a) if self.upright else (a, b) for a, b in points)
            yield name, [(x + a * scale, y + b * scale) for a, b in turned]


Shape = Box | Path | Text | Math


class Spot(NamedTuple):
    """A place to point at, with what a screen reader says and what hovering there draws.

    `spoken` is said in place of a label that holds a formula. `home` marks the square where the
    keyboard's focus should land when it comes to the grid. `number` is None if it is hidden.
    """

    name: str
    box: Box
    label: str
    preview: tuple[Shape, ...] = ()
    empty: bool = False
    cut_short: bool = False
    spoken: str = ""
    home: bool = False
    number: int | None = None
    is_selected: bool = False


@dataclass(frozen=True)
class Scene:
    """A drawing. `squares` holds the grid's spots, row by row; `headings` those of its rules.

    `spoken` reads out its formulas, where it has no spots to do so. `across` is how many
    squares lie on a line, if they form no square; a `course` leads on from one line to the next.
    """

    width: float
    height: float
    label: str
    shapes: tuple[Shape, ...]
    squares: tuple[Spot, ...] = ()
    headings: tuple[Spot, ...] = ()
    spoken: str = ""
    across: int = 0
    course: Course = ""


class Lattice(NamedTuple):
    """Where the rows and columns of a grid lie in a scene."""

    shape: GridLike
    left: float
    top: float

    @property
    def n(self) -> int:
        return shape_of(self.shape).n

    @property
    def width(self) -> int:
        return shape_of(self.shape).columns * CELL

    @property
    def height(self) -> int:
        return shape_of(self.shape).rows * CELL

    def center(self, square: int) -> Point:
        row, column = divmod(square, shape_of(self.shape).columns)
        return self.left + (column + 0.5) * CELL, self.top + (row + 0.5) * CELL

    def box(self, key: str, role: str, square: int, inset: float = 0, radius: float = 0) -> Box:
        (x, y), half = self.center(square), CELL / 2 - inset
        return Box(key, role, x - half, y - half, 2 * half, 2 * half, radius)

    def paper(self) -> Box:
        return Box("paper", "paper", self.left, self.top, self.width, self.height)

    def lines(self, frame: str = "frame") -> Iterator[Shape]:
        """The lines between the squares, and the frame around them."""
        left, top, width, height = self.left, self.top, self.width, self.height
        for i in range(CELL, max(width, height), CELL):
            if i < height:
                yield Path(f"across{i}", "line", ((left, top + i), (left + width, top + i)))
            if i < width:
                yield Path(f"down{i}", "line", ((left + i, top), (left + i, top + height)))
        yield Box("frame", frame, left, top, width, height, 2)

    def coordinates(self, size: float, gap: float) -> Iterator[Shape]:
        shape = shape_of(self.shape)
        for i, letter in enumerate(row_letters(shape.rows)):
            y = self.center(i * shape.columns)[1]
            yield Text(f"row{i}", "coordinate", self.left - gap, y, letter, size)
        for i in range(shape.columns):
            x = self.center(i)[0]
            yield Text(f"column{i}", "coordinate", x, self.top - gap, str(i + 1), size)


def moved(
    shapes: Iterable[Shape], prefix: str, x: float, y: float, scale: float = 1
) -> list[Shape]:
    """Shapes scaled and shifted, under new keys, to become part of a larger scene."""
    found: list[Shape] = []
    for shape in shapes:
        shape = shape._replace(key=prefix + shape.key)
        if isinstance(shape, Path):
            points = tuple((x + a * scale, y + b * scale) for a, b in shape.points)
            found.append(shape._replace(points=points))
            continue
        shape = shape._replace(x=x + shape.x * scale, y=y + shape.y * scale)
        if isinstance(shape, Text | Math):
            found.append(shape._replace(size=shape.size * scale))
        else:
            width, height, radius = (length * scale for length in shape[4:7])
            found.append(shape._replace(width=width, height=height, radius=radius))
    return found


def measure(text: str) -> float:
    """About how wide the text is at size 1, in the widest font that a painter uses."""
    return sum(map(_advance, text))


def _advance(letter: str) -> float:
    if letter in "iljtfr.,:;|!'()[]·⌈⌉ ":
        return 0.35
    if letter in "mwMW…%@" or unicodedata.east_asian_width(letter) in "WF":
        return 0.98
    return 0.84 if letter in "+−=<>^×" else 0.7 if letter.isupper() else 0.63


def wrap(text: str, width: float, size: float, most: int) -> list[str]:
    """At most so many lines that fit the width, ending in … if there was more.

    >>> wrap("number of divisors", 70, 10, 3), wrap("x" * 99, 26, 10, 2)
    (['number of', 'divisors'], ['xxxx', 'xxx…'])
    >>> wrap("m + digit_sum(m)", 80, 10, 3)
    ['m +', 'digit_sum(m)']
    """
    lines: list[str] = []
    rest = " ".join(text.split())
    while rest and len(lines) < most:
        fits, used = 0, 0.0
        while fits < len(rest) and (used := used + _advance(rest[fits]) * size) <= width:
            fits += 1
        if fits < len(rest):
            fits = _gap(rest, fits) or max(fits, 1)
        line, rest = rest[:fits].rstrip(), rest[fits:].lstrip()
        if lines and line in {*"-+−="} and measure(f"{lines[-1]} {line}") * size <= width:
            line = f"{lines.pop()} {line}"  # A sign needs no line to itself.
        lines.append(line)
    if rest:
        lines[-1] = lines[-1][:-1] + "…"
    return lines


def _gap(text: str, fits: int) -> int:
    """Where best to end a line that has room for so many letters; 0 if nowhere."""
    for pattern in _GAPS:
        places = (gap.start() for gap in re.finditer(pattern, text[: fits + 2]))
        if place := max((place for place in places if place <= fits), default=0):
            return place
    return 0
