"""Colors, and the style of each role. Every painter takes its look from here."""

from functools import lru_cache
from typing import Any, NamedTuple

from quetwidgets.errors import InputError
from quetwidgets.words import listing, quote

FONTS = 'system-ui, -apple-system, "Segoe UI", "Noto Sans", "DejaVu Sans", sans-serif'

# Each color in the light theme, the dark theme, and black and white print.
_COLORS = {
    "back": ("#fffefb", "#1a1d23", "#ffffff"),
    "paper": ("#fffdf6", "#23272f", "#ffffff"),
    "card": ("#f6f3ea", "#262b34", "#ffffff"),
    "shade": ("#ebe6d6", "#383e4b", "#e2e2e2"),
    "line": ("#cbc5b4", "#4b515e", "#666666"),
    "faint": ("#767b86", "#979ead", "#666666"),
    "soft": ("#585f6c", "#b0b6c2", "#333333"),
    "ink": ("#22262e", "#eeebe3", "#000000"),
    "one": ("#1c59b5", "#8fbaff", "#000000"),
    "one-tint": ("#e3edfb", "#243753", "#f0f0f0"),
    "two": ("#a2450a", "#ffb578", "#555555"),
    "two-tint": ("#fcecdb", "#463120", "#f0f0f0"),
    "bad": ("#b5202c", "#ff979b", "#000000"),
    "bad-tint": ("#fce9e8", "#452528", "#f0f0f0"),
    "wait": ("#7d5800", "#ebc562", "#333333"),
    "wait-tint": ("#fcf2cf", "#3f371d", "#f0f0f0"),
    "good": ("#186a48", "#7fd6ab", "#000000"),
    "good-tint": ("#e0f2e7", "#1f3b30", "#f0f0f0"),
}
THEMES = ("light", "dark", "print")


class Style(NamedTuple):
    """How a shape is painted. `fill` and `stroke` name colors."""

    fill: str | None = None
    stroke: str | None = None
    width: float = 0
    dash: tuple[float, ...] = ()
    bold: bool = False


STYLES = {
    "back": Style("back"),
    "paper": Style("paper"),
    "line": Style(stroke="line", width=1),
    "lead": Style(stroke="soft", width=1, dash=(1, 3)),
    "frame": Style(stroke="ink", width=2.5),
    "open-frame": Style(stroke="soft", width=2, dash=(7, 5)),
    "bead": Style(stroke="ink", width=2),
    "link": Style(stroke="soft", width=1.75),
    "coordinate": Style("soft", bold=True),
    "title": Style("ink", bold=True),
    "words": Style("ink"),
    "aside": Style("soft"),
    "shaded": Style("shade"),
    "numeral": Style("ink"),
    "given": Style("ink", bold=True),
    "mark": Style("soft"),
    "trial": Style("faint"),
    "trial-ring": Style(stroke="faint", width=1.5, dash=(1.5, 4)),
    "opened": Style(stroke="ink", width=2),
    "selected": Style("one-tint", "one", 3),
    "near": Style(stroke="one", width=1.25),
    "read": Style(stroke="one", width=1.75, dash=(2, 5)),
    "look": Style("wait-tint", "wait", 2, (7, 5)),
    "repeat": Style(stroke="bad", width=2),
    "broken-edge": Style(stroke="bad", width=3.5),
    "broken": Style("bad"),
    "pending": Style("wait-tint", "wait", 1.5),
    "winning": Style("good", bold=True),
    "losing": Style("bad", bold=True),
    "carried": Style("paper", bold=True),
    "tint": Style(),
    "sign": Style("paper", "ink", 1.1),
    "note": Style("ink"),
    "arrow": Style(stroke="soft", width=2.5),
    "arrow-tip": Style("soft"),
}
for _player in ("one", "two"):
    STYLES |= {
        _player: Style(_player),
        f"{_player}-bold": Style(_player, bold=True),
        f"{_player}-tint": Style(f"{_player}-tint"),
        f"{_player}-target": Style(f"{_player}-tint", _player, 2, (5, 4)),
        f"{_player}-stop": Style("paper", _player, 2),
        f"{_player}-path": Style(stroke=_player, width=3),
    }


def accent(player: int) -> str:
    return "one" if player == 1 else "two"


def style_of(shape: Any) -> Style:
    style = STYLES[shape.role]
    return style._replace(fill=color) if (color := getattr(shape, "color", "")) else style


class _Palette(dict[str, str]):
    def __missing__(self, color: str) -> str:
        return tint(color, self["paper"], self["soft"])


def palette(theme: str) -> dict[str, str]:
    """The theme's colors by name. It also takes a user's, as `tint` does."""
    if theme not in THEMES:
        raise InputError(f"The theme is {listing(map(repr, THEMES), 'or')}, not {quote(theme)}.")
    return _Palette({name: colors[THEMES.index(theme)] for name, colors in _COLORS.items()})


@lru_cache(1024)
def tint(color: str, paper: str, ink: str) -> str:
    """#rrggbb is itself. #rrggbb/40 is 40% of it on the paper, or less if the ink needs that."""
    own, _, most = color.partition("/")
    for share in range(int(most or 0), 0, -2):
        pairs = zip(bytes.fromhex(own[1:]), bytes.fromhex(paper[1:]), strict=True)
        blend = "#" + bytes(round(b + (a - b) * share / 100) for a, b in pairs).hex()
        under, over, plain = (_luminance(one) + 0.05 for one in (blend, ink, paper))
        if (under / over if plain > over else over / under) >= 4.5:
            return blend
    return paper if most else own


def _luminance(color: str) -> float:
    """As the Web Content Accessibility Guidelines define it."""
    parts = (byte / 255 for byte in bytes.fromhex(color[1:]))
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def svg_style(style: Style, colors: dict[str, str]) -> dict[str, str]:
    """A style as SVG attributes, which are CSS properties too."""
    found = {"fill": colors[style.fill] if style.fill else "none"}
    if style.stroke:
        found |= {"stroke": colors[style.stroke], "stroke-width": f"{style.width:g}"}
    if style.dash:
        found["stroke-dasharray"] = " ".join(f"{length:g}" for length in style.dash)
    return found | ({"font-weight": "700"} if style.bold else {})


def stylesheet() -> str:
    """The CSS that gives a live board its colors, and each role its style."""
    variables = {name: f"var(--qw-{name})" for name in _COLORS}
    blocks = {
        f'.qw[data-theme="{theme}"]': {f"--qw-{k}": v for k, v in palette(theme).items()}
        | {"--qw-fonts": FONTS}
        for theme in ("light", "dark")
    }
    blocks |= {f".qw .r-{role}": svg_style(style, variables) for role, style in STYLES.items()}
    blocks |= {
        f'.qw[data-theme="{theme}"] [data-tint]': {"fill": f"var(--{theme})"}
        for theme in ("light", "dark")
    }
    on_paper = {".qw[data-theme]": {f"--qw-{k}": v for k, v in palette("print").items()}}
    return f"{_css(blocks)}@media print{{{_css(on_paper)}}}"


def _css(blocks: dict[str, dict[str, str]]) -> str:
    return "".join(
        f"{selector}{{{';'.join(f'{name}:{value}' for name, value in block.items())}}}"
        for selector, block in blocks.items()
    )
