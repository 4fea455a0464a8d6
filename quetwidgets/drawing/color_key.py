"""From the values that a user gives as colors to tints, their signs, and a key under the grid."""

from collections.abc import Iterable, Sequence
from colorsys import hls_to_rgb
from math import cos, pi, sin
from typing import Any, NamedTuple

from quetwidgets.arithmetic.integers import as_integer
from quetwidgets.drawing.scene import LETTERING, Box, Path, Point, Scene, Shape, Text, measure, wrap
from quetwidgets.drawing.square_values import text_of
from quetwidgets.errors import InputError
from quetwidgets.words import listing, quote

# Neighbors in the list differ in lightness and hue, also to the color-blind.
_HUES = "#2f80ed #f2a100 #18a673 #d6479b #7c5ce0 #e5533d #19b5d1 #9bb51c #a9703f #6f8196"
# Each is a polygon: its corners, its turn, and how far every other corner is drawn in.
_SIGNS = [(16, 0, 1.0), (3, 0, 1.0), (4, 0.5, 1.0), (10, 0, 0.45), (4, 0, 1.0), (3, 0.5, 1.0)]
_MOST_LISTED, _LINE = 40, 30


class Swatch(NamedTuple):
    """`place` chooses its sign. A category is in the key, and a color of the user's is not."""

    name: str
    color: str
    place: int
    is_category: bool

    @property
    def tint(self) -> str:
        """As `theme.tint` takes it."""
        return f"{self.color}/{40 if self.is_category else 100}"

    def sign(self, key: str, center: Point) -> Shape:
        """Its mark beside the color: a solid figure, then a hollow one, then letters."""
        (x, y), (style, figure) = center, divmod(self.place, len(_SIGNS))
        if style > 1:
            laps, letter = divmod(self.place - 2 * len(_SIGNS), 26)
            return Text(key, "note", x, y, f"{chr(97 + letter)}{laps or ''}", 13)
        corners, turn, dent = _SIGNS[figure]
        points = tuple(
            (round(x + reach * sin(angle), 1), round(y - reach * cos(angle), 1))
            for i in range(corners)
            for angle in [2 * pi * (i + turn) / corners]
            for reach in [(4.6 if corners > 10 else 5.8) * (dent if i % 2 else 1)]
        )
        return Path(key, "sign", points, True, "" if style else self.color)


def color_of(value: Any) -> str | None:
    """As #rrggbb, if it is a color: so written, by its name in CSS, or from a colormap."""
    if isinstance(value, tuple) and len(value) in {3, 4}:
        is_color = all(isinstance(part, float) and 0 <= part <= 1 for part in value)
        return "#" + bytes(round(255 * part) for part in value[:3]).hex() if is_color else None
    if not isinstance(value, str):
        return None
    import webcolors

    try:
        return (webcolors.normalize_hex if value[:1] == "#" else webcolors.name_to_hex)(value)
    except ValueError:
        if value[:1] == "#":
            raise InputError(f'{quote(value)} is no color. Write one as "#ffd700".') from None
        return None


def plain_color(value: Any) -> Any:
    """A value that JSON can hold, and that gets the same swatch."""
    if not isinstance(value, str) and text_of(value) in {"yes", "no"}:
        return bool(value)
    if (m := as_integer(value)) is not None and abs(m) < 2**53:
        return m
    return (isinstance(value, tuple) and color_of(value)) or text_of(value)


def _hue(place: int) -> str:
    """Past the list, each is a golden angle on from the last, and by turns dark and light."""
    later = hls_to_rgb(0.382 * place % 1, 0.3 + 0.4 * (place % 2), 0.95)
    return [*_HUES.split()[place:], color_of(later) or ""][0]


def _order(value: Any) -> tuple[int, Any]:
    return (1, text_of(value)) if (m := as_integer(value)) is None else (0, m)


class ColorKey:
    """A value keeps the swatch that it first got, so that a move recolors no other square."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._known: dict[tuple[int, Any], Swatch] = {}

    def swatches(self, values: Iterable[Any]) -> list[Swatch | None]:
        """None for False, so that a test colors just the numbers that pass."""
        ranked = [(_order(value), value) for value in values]
        for rank, value in sorted(dict(ranked).items(), key=lambda pair: pair[0]):
            if rank not in self._known and (isinstance(value, str) or text_of(value) != "no"):
                taken = {swatch.place for swatch in self._known.values()}
                wished = [rank[1]] if rank[0] == 0 and 0 <= rank[1] < 2 * len(_SIGNS) else []
                index = next(i for i in (*wished, *range(len(taken) + 1)) if i not in taken)
                own = color_of(value)
                name = own if own and not isinstance(value, str) else text_of(value)
                self._known[rank] = Swatch(name, own or _hue(index), index, not own)
        return [self._known.get(rank) for rank, _ in ranked]

    def legend(self, used: Sequence[Swatch | None], scene: Scene) -> tuple[list[Shape], float, str]:
        """The key's shapes, the scene's height with them, and its words."""
        listed = [s for _, s in sorted(self._known.items()) if s.is_category and s in used]
        shapes: list[Shape] = []
        left = min(spot.box.x for spot in scene.squares)
        x, y, room = left, scene.height + 6, scene.width - left
        for i, swatch in enumerate(listed[: _MOST_LISTED + 1]):
            name = swatch.name if i < _MOST_LISTED else f"and {len(listed) - i} more"
            name = "".join(wrap(name, max(room - 30, 60), LETTERING, 1))
            width = 27 + measure(name) * LETTERING
            if x > left and x + width > scene.width:
                x, y = left, y + _LINE
            if i < _MOST_LISTED:
                shapes.append(Box(f"key{i}", "tint", x, y, 22, 22, 4, swatch.tint))
                shapes.append(swatch.sign(f"key{i}:sign", (x + 11, y + 11)))
            shapes.append(Text(f"key{i}:name", "words", x + 27, y + 11, name, 15, "start"))
            x += width + 10
        words = f"Colors stand for {listing([swatch.name for swatch in listed], most=12)}"
        return (shapes, y + _LINE - 4, words) if listed else ([], scene.height, "")
