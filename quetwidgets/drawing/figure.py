"""The matplotlib painter. Importing this imports matplotlib, so do it at first use."""

import io
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain, product
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib import style as styles
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch, Patch, PathPatch, Polygon
from matplotlib.path import Path as Curve
from matplotlib.transforms import Affine2D, Transform

from quetwidgets.drawing.scene import Box, Math, Scene, Shape, Text, measure
from quetwidgets.drawing.text_blocks import MATCHING
from quetwidgets.drawing.theme import palette, style_of

Pause = Callable[[], None] | None

_FONT = "DejaVu Sans"
_MOST_COLORS = 214  # With the blends, a table has room for no more.
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}
_CODES = {"M": Curve.MOVETO, "L": Curve.LINETO, "Q": Curve.CURVE3, "C": Curve.CURVE4}
# A notebook's picture is painted on a thread of its own.
_painting = threading.Lock()
# What rcParams would otherwise decide, and a board needs as it is on any axes.
_ARTIST: dict[str, Any] = {"antialiased": True, "path_effects": [], "sketch_params": None}
_TEXT: dict[str, Any] = {"style": "normal", "variant": "normal", "stretch": "normal", **_ARTIST}


class _Scaler(Artist):
    """An artist, drawn first, that sizes text and lines to suit the axes' present size."""

    zorder = -1

    def __init__(self, place: Transform) -> None:
        super().__init__()
        self._place = place
        self.setters: list[tuple[Any, float]] = []

    def draw(self, renderer: Any) -> None:
        (left, _), (right, _) = self._place.transform([(0, 0), (1, 0)])
        points = (right - left) / renderer.points_to_pixels(1)
        for setter, size in self.setters:
            setter(size * points)


class _Pause(Artist):
    zorder = 1

    def __init__(self, pause: Callable[[], None]) -> None:
        super().__init__()
        self._pause = pause

    def draw(self, renderer: Any) -> None:
        self._pause()


def paint(scene: Scene, ax: Axes, theme: str = "light", pause: Pause = None) -> None:
    """Draw a scene on axes. `pause` is called before each shape is made, and before it is drawn.

    If it has squares, their side is the axes' unit, and the middle of the first is at (1, 1).
    """
    units = Affine2D()
    for box in (spot.box for spot in scene.squares[:1]):
        units.translate(-box.x, -box.y).scale(1 / box.width).translate(0.5, 0.5)
    (left, top), (right, bottom) = units.transform([(0, 0), (scene.width, scene.height)])
    colors, scaler = palette(theme), _Scaler(place := units + ax.transData)
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    ax.set_axis_off()
    ax.add_artist(scaler)
    for shape in (Box("back", "back", 0, 0, scene.width, scene.height), *scene.shapes):
        if pause:
            pause()
            ax.add_artist(_Pause(pause))
        style = style_of(shape)
        fill = colors[style.fill] if style.fill else "none"
        if isinstance(shape, Text):
            text = ax.text(
                *shape.baseline,
                **plain(shape.text) | _TEXT,
                color=fill,
                weight="bold" if style.bold else "normal",
                ha=_ALIGNMENTS[shape.anchor],
                rotation=90 if shape.upright else 0,
                rotation_mode="anchor",
                transform=place,
                zorder=1,
            )
            scaler.setters.append((text.set_fontsize, shape.size))
            continue
        patch = _patch(shape)
        patch.set(facecolor=fill, edgecolor=colors[style.stroke] if style.stroke else "none")
        patch.set(capstyle="round", joinstyle="round", clip_on=False, transform=place, **_ARTIST)
        scaler.setters.append((patch.set_linewidth, style.width))
        if style.dash:
            scaler.setters.append((partial(_set_dashes, patch, style.dash), 1))
        ax.add_artist(patch)


def _set_dashes(patch: Patch, lengths: Iterable[float], points: float) -> None:
    unit = patch.get_linewidth() if rcParams["lines.scale_dashes"] else 1
    patch.set_linestyle((0, [length * points / unit for length in lengths]))


def _patch(shape: Shape) -> Patch:
    if isinstance(shape, Math):
        steps = [
            (point, _CODES.get(name, Curve.CLOSEPOLY))
            for name, points in shape.strokes()
            for point in points or [shape.origin]
        ]
        points, codes = zip(*steps, strict=True)
        return PathPatch(Curve(points, codes), snap=False)
    if isinstance(shape, Box) and 2 * shape.radius >= max(shape.width, shape.height) - 0.01 > 0:
        return Circle((shape.x + shape.radius, shape.y + shape.radius), shape.radius)
    if isinstance(shape, Box):
        corners = f"round,pad=0,rounding_size={shape.radius}" if shape.radius else "square,pad=0"
        return FancyBboxPatch((shape.x, shape.y), shape.width, shape.height, corners)
    assert not isinstance(shape, Text)
    return Polygon(shape.points, closed=shape.closed)


def plain(text: str) -> dict[str, Any]:
    """Arguments that make matplotlib write text as it is, in fonts that have its letters."""
    fonts = {letter: _font_with(letter) for letter in text}
    return {
        "s": "".join(letter if fonts[letter] else "\ufffd" for letter in text),
        "family": list(dict.fromkeys([_FONT, *filter(None, fonts.values())])),
        "parse_math": False,
        "usetex": False,
    }


@cache
def _font_with(letter: str) -> str | None:
    if letter.isascii():
        return _FONT if letter.isprintable() else None
    fonts = [font for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name]
    for font in sorted(fonts, key=lambda f: (f.name != _FONT, "Sans" not in f.name, f.name)):
        if font.style == "normal" and font.weight == 400:
            try:
                if font_manager.get_font(font.fname).get_char_index(ord(letter)):
                    return font.name
            except (OSError, RuntimeError):  # Removed since it was listed, or not scalable.
                continue
    return None


def figure_of(scene: Scene, theme: str = "light", pause: Pause = None) -> Figure:
    """A figure that is all scene, at 96 units to the inch, outside pyplot's keeping."""
    size = scene.width / 96, scene.height / 96
    figure = Figure(size, facecolor=palette(theme)["back"], frameon=True)
    figure.set_layout_engine("none")
    figure.patch.set(linewidth=0, **_ARTIST)
    paint(scene, figure.add_axes((0, 0, 1, 1)), theme, pause)
    return figure


@contextmanager
def _exporting() -> Iterator[None]:
    """Paint by matplotlib's defaults: fonts' hinting and embedding can be set in no other way."""
    with _painting, styles.context("default"):
        yield


def pixels(scene: Scene, theme: str = "light", scale: float = 2) -> Any:
    """The scene as a Pillow image."""
    with _exporting():
        return _pixels(scene, theme, scale)


def _pixels(scene: Scene, theme: str, scale: float, pause: Pause = None) -> Any:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    figure = figure_of(scene, theme, pause)
    figure.set_dpi(96 * scale)
    data, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombytes("RGBA", size, data).convert("RGB")


def reduced(image: Any, theme: str, scene: Scene) -> Any:
    """An image in few colors: the scene's own, and blends of them for the edges of things."""
    from PIL import Image, ImageColor

    known = palette(theme)
    names = [*known, *sorted({getattr(shape, "color", "") for shape in scene.shapes} - {""})]
    colors = {name: ImageColor.getrgb(known[name])[:3] for name in names[:_MOST_COLORS]}
    inks = ("ink", "soft", "one", "two", "bad", "wait", "good")
    blends = [
        round(a + (b - a) * step / 7)
        for ink, step in product(inks, range(1, 7))
        for a, b in zip(colors["back"], colors[ink], strict=True)
    ]
    table = Image.new("P", (1, 1))
    table.putpalette([*chain(*colors.values()), *blends])
    return image.quantize(palette=table, dither=Image.Dither.NONE)


def png(scene: Scene, theme: str = "light") -> bytes:
    return _saved(pixels(scene, theme), scene.label)


def small_png(scene: Scene, scale: float, pause: Pause = None) -> bytes:
    """A notebook's picture, in few colors."""
    # A cell may be plotting meanwhile, so rcParams must not change even for a moment.
    with _painting:
        return _saved(reduced(_pixels(scene, "light", scale, pause), "light", scene), scene.label)


def _saved(image: Any, words: str) -> bytes:
    from PIL.PngImagePlugin import PngInfo

    file, about = io.BytesIO(), PngInfo()
    about.add_itxt("Description", words.encode("utf-8", "replace"))
    image.save(file, "png", pnginfo=about)
    return file.getvalue()


def pdf(scenes: Iterable[Scene], theme: str = "light") -> bytes:
    """A page for each scene. The pages are drawn one at a time, so there may be many."""
    from matplotlib.backends.backend_pdf import PdfPages

    file = io.BytesIO()
    with _exporting(), PdfPages(file, metadata={"CreationDate": None}) as pages:
        for scene in scenes:
            figure = figure_of(scene, theme)
            page = Affine2D().scale(1 / scene.width, -1 / scene.height).translate(0, 1)
            for shape in scene.shapes:
                if isinstance(shape, Math) and shape.label:
                    _underlay(shape, figure.axes[0], page + figure.transFigure)
            pages.savefig(figure)
    return file.getvalue()


def _underlay(shape: Math, ax: Axes, place: Transform) -> None:
    size = shape.size * min(1 / MATCHING, shape.outline.width / measure(shape.label))
    text = ax.text(*shape.origin, **plain(shape.label) | _TEXT, alpha=0, size=size * 72 / 96)
    text.set(rotation=90 * shape.upright, rotation_mode="anchor", transform=place)
