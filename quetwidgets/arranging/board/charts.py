"""Where the squares of each shape are drawn: as a sheet, as a folded strip, or as a ring."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, product
from math import ceil, cos, dist, hypot, pi, sin
from typing import NamedTuple

from quetwidgets.core.grid import Grid
from quetwidgets.drawing.scene import CELL, Box, Course, Lattice, Path, Point, Shape, Text

HALF = CELL / 2
# A phone shows so many squares side by side, and a ring of so many, at a finger's size.
LONGEST_LINE, LONGEST_RING = 9, 36


class Crossing(NamedTuple):
    """A place on the way from a square to its neighbor: the direction there."""

    x: float
    y: float
    dx: float
    dy: float
    is_edge: bool
    """Whether the two share an edge here, and not just a corner or a thread."""


class Chart:
    """Places a shape's squares. `across` lie on a line, and the arrow keys follow `course`."""

    width: float
    height: float
    across: int
    course: Course = ""
    is_round = False

    def __init__(self, shape: Grid) -> None:
        self.shape = shape

    def center(self, square: int) -> Point:
        raise NotImplementedError

    def paper(self) -> Iterator[Shape]:
        """What lies under the shading of the givens."""
        raise NotImplementedError

    def ruling(self) -> Iterator[Shape]:
        """What lies over it: the lines, and the squares' names."""
        raise NotImplementedError

    def crossings(self, home: int, square: int) -> list[Crossing]:
        """One between neighbors that are drawn together. Else one going out, and one coming in."""
        raise NotImplementedError

    def box(self, key: str, role: str, square: int, inset: float = 0, radius: float = 0) -> Box:
        (x, y), half = self.center(square), HALF - inset
        radius = half if self.is_round else radius
        return Box(key, role, x - half, y - half, 2 * half, 2 * half, radius)

    def _through_sides(self, home: int, square: int, right: int, down: int) -> list[Crossing]:
        (x0, y0), (x1, y1) = self.center(home), self.center(square)
        ends = (x0 + HALF * right, y0 + HALF * down), (x1 - HALF * right, y1 - HALF * down)
        length = hypot(right, down)
        return [
            Crossing(*end, right / length, down / length, length == 1)
            for end in dict.fromkeys(ends)
        ]

    def _name(self, square: int, x: float, y: float) -> Text:
        return Text(f"name{square}", "coordinate", x, y, self.shape.squares[square], 13)


class Sheet(Chart):
    """Rows and columns. A dashed frame is one that wraps, and crosses join the diagonals."""

    def __init__(self, shape: Grid) -> None:
        super().__init__(shape)
        self._is_small = max(shape.rows, shape.columns) <= 8
        margin, rim = 26 if self._is_small else 38, 12 if shape.wrap else 4
        self._lattice = Lattice(shape, margin + rim - 4, margin + rim - 4)
        self.across = shape.columns
        self.width = self._lattice.left + self._lattice.width + rim
        self.height = self._lattice.top + self._lattice.height + rim
        self._gap = margin * 0.55 + rim - 4

    def center(self, square: int) -> Point:
        return self._lattice.center(square)

    def paper(self) -> Iterator[Shape]:
        yield self._lattice.paper()

    def ruling(self) -> Iterator[Shape]:
        lattice, shape = self._lattice, self.shape
        yield from lattice.lines("open-frame" if shape.wrap else "frame")
        yield from lattice.coordinates(13 if self._is_small else 20, self._gap)
        corners = product(range(1, shape.rows), range(1, shape.columns))
        for r, c in corners if shape.diagonals else ():
            x, y = lattice.left + c * CELL, lattice.top + r * CELL
            for way in (6, -6):
                yield Path(f"cross{r}-{c}:{way}", "link", ((x - 6, y - way), (x + 6, y + way)))

    def crossings(self, home: int, square: int) -> list[Crossing]:
        (r0, c0), (r1, c1) = divmod(home, self.across), divmod(square, self.across)
        down, right = (d if abs(d) <= 1 else -d // abs(d) for d in (r1 - r0, c1 - c0))
        return self._through_sides(home, square, right, down)


class Folded(Chart):
    """A long strip, in lines like text. A thread leads from each line's end to the next start."""

    _PITCH, _TOP, _LOOP = CELL + 50, 28, 13

    def __init__(self, shape: Grid) -> None:
        super().__init__(shape)
        self.across = ceil(shape.top / ceil(shape.top / (LONGEST_LINE - 1)))
        self.course = "ring" if shape.wrap else "strip"
        self._lines = [
            range(shape.top)[s : s + self.across] for s in range(0, shape.top, self.across)
        ]
        self._left = 4 + self._LOOP * (1 + shape.wrap)
        self.width = self._left + self.across * CELL + self._LOOP + 4
        self.height = self.center(shape.top - 1)[1] + HALF + 4 + self._LOOP * shape.wrap

    def center(self, square: int) -> Point:
        line, place = divmod(square, self.across)
        return self._left + place * CELL + HALF, self._TOP + line * self._PITCH + HALF

    def _outline(self, role: str, line: range, radius: float = 0) -> Box:
        first = self.box(f"{role}{line[0]}", role, line[0], 0, radius)
        return first._replace(width=len(line) * CELL)

    def paper(self) -> Iterator[Shape]:
        for line in self._lines:
            yield self._outline("paper", line)
            if line.stop < self.shape.top or self.shape.wrap:
                yield self._thread(line[-1], line.stop % self.shape.top)

    def _thread(self, last: int, first: int) -> Path:
        (x0, y0), (x1, y1), loop = self.center(last), self.center(first), self._LOOP
        right, under = x0 + HALF + loop, y0 + HALF + loop
        left = x1 - HALF - (loop if first else 2 * loop)
        bends = [(right, y0), (right, under), (left, under), (left, y1)]
        points = _rounded([(x0 + HALF, y0), *bends, (x1 - HALF, y1)], 9)
        return Path(f"thread{last}", "link", points)

    def ruling(self) -> Iterator[Shape]:
        for square in range(self.shape.top):
            x, y = self.center(square)
            yield self._name(square, x, y - HALF - 14)
            if square % self.across:
                yield Path(f"down{square}", "line", ((x - HALF, y - HALF), (x - HALF, y + HALF)))
        yield from (self._outline("frame", line, 2) for line in self._lines)

    def crossings(self, home: int, square: int) -> list[Crossing]:
        way = 1 if square == (home + 1) % self.shape.top else -1
        return self._through_sides(home, square, way, 0)


class Ring(Chart):
    """Beads on a thread, clockwise from the top. Past a phone's width it grows into an oval."""

    course, is_round = "ring", True
    _PITCH, _RADII = CELL + 20, (105, 280)

    def __init__(self, shape: Grid) -> None:
        super().__init__(shape)
        least, most = self._RADII
        self._length = max(self._PITCH * shape.top, 2 * pi * least)
        self._radius = min(most, self._length / (2 * pi))
        self._straight = self._length / 2 - pi * self._radius
        self.across, self.width = shape.top, round(2 * self._radius + CELL + 8)
        self.height = round(self.width + self._straight)

    def _along(self, beads: float, inward: Point = (0, 0)) -> Point:
        """The point so many beads on from the first, or on an oval that lies further in."""
        laps, way = divmod(beads / self.shape.top * self._length, self._length / 2)
        bend, straight = pi / 2 * self._radius, self._straight
        down = min(max(way - bend, 0), straight)
        angle, side = (way - down) / self._radius, -1 if laps % 2 else 1
        x = (self._radius - inward[0]) * sin(angle)
        y = down - straight / 2 - (self._radius - inward[1]) * cos(angle)
        return round(self.width / 2 + side * x, 1), round(self.height / 2 + side * y, 1)

    def center(self, square: int) -> Point:
        return self._along(square)

    def paper(self) -> Iterator[Shape]:
        top = self.shape.top
        points = tuple(self._along(step * top / 180) for step in range(180))
        yield Path("thread", "link", points, closed=True)
        yield from (self.box(f"paper{square}", "paper", square) for square in range(top))

    def ruling(self) -> Iterator[Shape]:
        for square in range(self.shape.top):
            yield self.box(f"frame{square}", "bead", square)
            yield self._name(square, *self._along(square, (HALF + 26, HALF + 17)))

    def crossings(self, home: int, square: int) -> list[Crossing]:
        way = 1 if square == (home + 1) % self.shape.top else -1
        before, after = self._along(home + 0.3 * way), self._along(home + 0.7 * way)
        dx, dy = ((b - a) / dist(before, after) for a, b in zip(before, after, strict=True))
        return [Crossing(*self._along(home + 0.5 * way), dx, dy, False)]


def _rounded(corners: list[Point], radius: float) -> tuple[Point, ...]:
    """A line through these corners, with each of them cut by a short curve."""
    points = [corners[0]]
    for (before, corner), (_, after) in pairwise(pairwise(corners)):
        pulls = [radius / dist(corner, end) for end in (before, after)]
        for t in (0, 0.25, 0.5, 0.75, 1):
            back, on = pulls[0] * (1 - t) ** 2, pulls[1] * t**2
            x, y = (
                c + back * (b - c) + on * (a - c)
                for b, c, a in zip(before, corner, after, strict=True)
            )
            points.append((round(x, 1), round(y, 1)))
    return (*points, corners[-1])


@lru_cache(maxsize=32)
def chart_of(shape: Grid) -> Chart:
    if shape.is_strip and shape.wrap and shape.top <= LONGEST_RING:
        return Ring(shape)
    is_long = shape.rows == 1 and shape.columns > LONGEST_LINE
    return Folded(shape) if is_long else Sheet(shape)
