"""What a user draws on a board: colors, notes and arrows, laid over any scene that has squares."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from math import cos, dist, pi, sin
from typing import Any

from quetwidgets.arithmetic.integers import as_integer
from quetwidgets.core.grid import Grid, check_square
from quetwidgets.drawing.color_key import ColorKey, plain_color
from quetwidgets.drawing.scene import Box, Path, Point, Scene, Shape, Spot, Text, wrap
from quetwidgets.drawing.square_values import Place, SquareValues, text_of
from quetwidgets.errors import InputError
from quetwidgets.words import quote

MOST_ARROWS = 2000
_CLEAR = 19  # Of a square's middle, where its number stands.


def check_place(thing: object, shape: Grid) -> Place:
    """A square, or a number, which stands for whichever square holds it."""
    return str(check_square(thing, shape)) if (k := as_integer(thing)) is None else k


def read_arrows(given: Any, shape: Grid) -> list[tuple[Place, Place]]:
    pairs = given.items() if isinstance(given, Mapping) else () if given is None else given
    found: list[tuple[Place, Place]] = []
    for pair in pairs if isinstance(pairs, Iterable) and not isinstance(pairs, str) else [pairs]:
        if isinstance(pair, str) or not isinstance(pair, Iterable) or len(ends := [*pair]) != 2:
            raise InputError(f'arrows takes pairs, as in [("A1", "B2")], not {quote(pair)}.')
        found.append((check_place(ends[0], shape), check_place(ends[1], shape)))
        if len(found) > MOST_ARROWS:
            raise InputError(f"A board can have at most {MOST_ARROWS:,} arrows.")
    return found


@dataclass
class Annotations:
    """They know only the numbers that a scene shows, and so can't give away a hidden one."""

    colors: SquareValues = field(default_factory=lambda: SquareValues(None, "colors"))
    notes: SquareValues = field(default_factory=lambda: SquareValues(None, "notes"))
    arrows: Sequence[tuple[Place, Place]] = ()
    key: ColorKey = field(default_factory=ColorKey)

    def __bool__(self) -> bool:
        return bool(self.colors or self.notes or self.arrows)

    @property
    def problem(self) -> str:
        return self.colors.problem or self.notes.problem

    def set(self, name: str, given: Any, shape: Grid) -> Any:
        """Set the colors, notes or arrows. Returns what was given, with its squares checked."""
        if name == "arrows":
            self.arrows = read_arrows(given, shape)
            return self.arrows
        if isinstance(given, Mapping):
            given = {check_place(key, shape): value for key, value in given.items()}
        setattr(self, name, SquareValues(given, name))
        if name == "colors":
            self.key.forget()
        return given

    def forget(self) -> None:
        """Ask the functions again, since they may read the game."""
        self.colors.forget()
        self.notes.forget()

    def as_json(self, game: Any) -> dict[str, list[Any]]:
        """What `set` takes, with pairs for a dict. A function goes as its values for a while."""
        written = (k for row in game.grid for k in row if k and abs(k) < 2**53)
        numbers = dict.fromkeys([*range(1, game.shape.top + 1), *written])
        colors = [(at, plain_color(value)) for at, value in self.colors.table(numbers)]
        notes = [(at, text_of(value)) for at, value in self.notes.table(numbers)]
        return {"colors": colors, "notes": notes, "arrows": [*self.arrows]}

    def over(self, scene: Scene) -> Scene:
        if not (self and scene.squares):
            return scene
        said: dict[str, list[str]] = {spot.name: [] for spot in scene.squares}
        tints, marks = list[Shape](), list[Shape]()
        colored = self.colors.on(scene.squares)
        swatches = self.key.swatches(colored.values())
        for spot, swatch in zip(colored, swatches, strict=True):
            if swatch:
                tints.append(
                    spot.box._replace(key=f"tint{spot.name}", role="tint", color=swatch.tint)
                )
                marks.append(swatch.sign(f"sign{spot.name}", _corner(spot.box)))
                said[spot.name].append(f"colored {swatch.name}")
        for spot, note in self.notes.on(scene.squares).items():
            marks += _note(spot, text_of(note))
            said[spot.name].append(f"note {text_of(note)}")
        for i, (tail, head) in enumerate(self._ends(scene.squares)):
            marks += _arrow(f"drawn{i}", tail.box, head.box, scene)
            said[tail.name].append(f"arrow to {head.name}")
        key, height, words = self.key.legend(swatches, scene)
        ground = max(i for i, shape in enumerate(scene.shapes) if shape.role in {"paper", "shaded"})
        above = [*tints, *scene.shapes[ground + 1 :], *marks, *key]
        above.sort(key=lambda shape: isinstance(shape, Text))  # No arrow crosses out a number.
        spots = (
            spot._replace(label=", ".join([spot.label, *more]), empty=False) if more else spot
            for spot, more in zip(scene.squares, said.values(), strict=True)
        )
        shapes = (*scene.shapes[: ground + 1], *above)
        label = f"{scene.label}. {words}" if words else scene.label
        return replace(scene, shapes=shapes, squares=tuple(spots), height=height, label=label)

    def _ends(self, squares: Sequence[Spot]) -> Iterator[tuple[Spot, Spot]]:
        homes: dict[Place | None, list[Spot]] = {}
        for spot in squares:
            for place in (spot.name, spot.number):
                homes.setdefault(place, []).append(spot)
        for tail, head in self.arrows:
            yield from ((a, b) for a in homes.get(tail, ()) for b in homes.get(head, ()))


def _middle(box: Box) -> Point:
    return box.x + box.width / 2, box.y + box.height / 2


def _corner(box: Box) -> Point:
    (x, y), out = _middle(box), 19.5
    return (x, y - out - 1.5) if box.radius else (x + out, y - out)


def _note(spot: Spot, text: str) -> list[Shape]:
    (x, y), room = _middle(spot.box), 38 if spot.box.radius else 56
    lines, brief = wrap(text, room, 13, 1), wrap(text, room, 20, 1)
    cramped = (15, brief[0]) if brief != lines else None
    return [
        Text(f"note{spot.name}", "note", x, y + 20, line, 13, cramped=cramped) for line in lines
    ]


def _course(tail: Box, head: Box, scene: Scene) -> list[Point]:
    """It bends, so as to pass between the numbers and clear of an arrow the other way."""
    ends = (x0, y0), (x1, y1) = _middle(tail), _middle(head)
    if tail == head:
        turns = (pi * (0.6 + step / 14) for step in range(22))
        return [(x0 - _CLEAR + 9 * cos(turn), y0 - _CLEAR + 9 * sin(turn)) for turn in turns]
    length, (dx, dy) = dist(*ends), (x1 - x0, y1 - y0)
    bend = 0.53 if length < 100 else min(0.88, 120 / length)
    if tail.radius and dy * (scene.width / 2 - x0) < dx * (scene.height / 2 - y0):
        bend = -bend  # On a ring, towards its middle.
    shares = [(step / 40, bend * step * (40 - step) / 1600) for step in range(41)]
    curve = [(x0 + on * dx + by * dy, y0 + on * dy - by * dx) for on, by in shares]
    return [p for p in curve if min(dist(p, end) for end in ends) > max(_CLEAR, tail.radius)]


def _arrow(key: str, tail: Box, head: Box, scene: Scene) -> list[Shape]:
    points = _course(tail, head, scene)
    shaft = [*dropwhile(lambda point: dist(point, points[-1]) < 6, points[::-1])][::-1]
    (x, y), far = points[-1], dist(shaft[-1], points[-1])
    dx, dy = (x - shaft[-1][0]) / far, (y - shaft[-1][1]) / far
    tip = [(x - on * dx - by * dy, y - on * dy + by * dx) for on, by in ((9, 5), (-1, 0), (9, -5))]
    line, point = (tuple((round(a, 1), round(b, 1)) for a, b in part) for part in (shaft, tip))
    return [Path(key, "arrow", line), Path(f"{key}:tip", "arrow-tip", point, closed=True)]
