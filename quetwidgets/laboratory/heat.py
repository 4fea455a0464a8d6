"""A survey's rules as a heat map on the torus.

Each square is cut in two. Its lower left half belongs to its row's rule, and the other to its
column's, so a weak rule shows as a pale stripe.
"""

from collections.abc import Sequence
from html import escape
from itertools import product
from typing import TYPE_CHECKING

from quetwidgets.laboratory.figures import RuleRow, worded

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MEANINGS = {
    "offered": "How often each rule gave a move",
    "chosen": "How often each rule was played",
    "only": "How often it was the only way to win",
    "loss": "The wins lost without each rule",
}
_PALE, _DEEP, _NONE = (247, 249, 254), (28, 89, 181), "#d8d2c0"


def _shade(share: float | None) -> str:
    if share is None:
        return _NONE
    mixed = (round(a + (b - a) * max(0, share)) for a, b in zip(_PALE, _DEEP, strict=True))
    return f"#{bytes(mixed).hex()}"


def _parts(rules: Sequence[RuleRow], what: str) -> tuple[list[tuple[str, str, str]], list[str]]:
    """Each line's key, label and figure, and its shade."""
    shares = [getattr(row, what) for row in rules]
    labels = [row.label if len(row.label) <= 22 else row.label[:21] + "…" for row in rules]
    keys = [row.line.split()[1] for row in rules]
    return list(zip(keys, labels, map(worded, shares), strict=True)), list(map(_shade, shares))


def heat_html(rules: Sequence[RuleRow]) -> str:
    # Hosts may strip styles, so the headings alone must tell the figures.
    (heads, shades), n = _parts(rules, "chosen"), len(rules) // 2
    plain = "background:none;font-weight:400;vertical-align:"
    looks = "middle;padding:0 8px;text-align:right", "bottom;padding:4px 0;text-align:center"
    rows = [
        f'<th style="{plain}{looks[line // n]}">'
        f"<b>{key}</b>{'<br>' if line >= n else ': '}{escape(label)}<br><b>{share}</b></th>"
        for line, (key, label, share) in enumerate(heads)
    ]
    side = 64 if n <= 8 else 32
    for row, column in product(range(n), range(n, 2 * n)):
        halves = f"linear-gradient(to top right,{shades[row]} 50%,{shades[column]} 50%)"
        size = f"width:{side}px;height:{side}px;padding:0;border:1px solid #8a909c"
        rows[row] += f'<td style="{size};background:{halves}"></td>'
    lines = ["<th></th>" + "".join(rows[n:]), *rows[:n]]
    body = "".join(f'<tr style="background:none">{line}</tr>' for line in lines)
    caption = f"{MEANINGS['chosen']}. A square's lower left half is its row's; darker is more."
    return f'<p>{caption}</p><table style="border-collapse:collapse;margin:0">{body}</table>'


def draw_heat(rules: Sequence[RuleRow], what: str, ax: "Axes") -> None:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import LinearSegmentedColormap
    from matplotlib.ticker import PercentFormatter

    from quetwidgets.drawing.figure import plain

    (heads, shades), n = _parts(rules, what), len(rules) // 2
    for y, x in product(range(n), repeat=2):
        for corner, shade in ((x, y + 1), shades[y]), ((x + 1, y), shades[n + x]):
            points = zip((x, y), corner, (x + 1, y + 1), strict=True)
            ax.fill(*points, facecolor=shade, edgecolor="#8a909c", linewidth=0.5)
    for axis, part in (ax.yaxis, heads[:n]), (ax.xaxis, heads[n:]):
        texts = [plain("{}: {}  ({})".format(*head)) for head in part]
        axis.set_ticks([i + 0.5 for i in range(n)], [text.pop("s") for text in texts])
        for label, options in zip(axis.get_ticklabels(), texts, strict=True):
            label.set(**options)
    for label in ax.get_xticklabels():
        label.set(rotation=35, ha="right", rotation_mode="anchor")
    ax.set(xlim=(0, n), ylim=(n, 0), aspect="equal")
    ax.grid(False)
    ax.tick_params(length=0, labelsize=10 if n <= 12 else 7)
    ax.spines[:].set_visible(False)
    scale = ScalarMappable(cmap=LinearSegmentedColormap.from_list("", [_shade(0), _shade(1)]))
    ax.figure.colorbar(scale, ax=ax, format=PercentFormatter(1), shrink=0.9)
    ax.set_xlabel("◣ the row's rule     ◥ the column's")
