"""An alteration's graph mod n, drawn round a clock face. Points are complex numbers."""

from cmath import rect
from math import pi

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch

from quetwidgets.drawing.theme import palette
from quetwidgets.laboratory.orbits import Dynamics

# Up to these n, each remainder has room for its name, and each arrow for its head.
_NAMED, _HEADED = 36, 72
_INK, _BOLD, _FAINT = palette("light")["ink"], palette("light")["one"], "#8a909c"


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def _spot(m: int, n: int) -> complex:
    return rect(1, pi / 2 - 2 * pi * m / n)


def _radius(n: int) -> float:
    return min(0.11, 2.1 / n)


def _bend(graph: Dynamics, m: int, to: int) -> float:
    """How far an arrow bends: inward if short, to clear remainders, and apart from its opposite."""
    n = len(graph)
    ahead, apart = (to - m) % n, 0.15 if m in graph.rows[to].to else 0
    if n <= _HEADED and 1 < min(ahead, n - ahead) < n / 6:
        return apart + (0.45 if 2 * ahead < n else -0.45)
    return apart


def _arrow(graph: Dynamics, m: int, to: int) -> Circle | FancyArrowPatch:
    n = len(graph)
    start, end, radius = _spot(m, n), _spot(to, n), _radius(n)
    if m == to:
        return Circle(_xy(start * (1.02 + radius)), 0.025 + radius / 2, fill=False)
    bend = _bend(graph, m, to)
    inset, turn = (end - start) / abs(end - start) * radius, rect(1, -1.7 * bend)
    return FancyArrowPatch(
        _xy(start + inset * turn),
        _xy(end - inset / turn),
        arrowstyle="-|>" if n <= _HEADED else "-",
        connectionstyle=f"arc3,rad={bend}",
        mutation_scale=13 if n <= 24 else 9,
        shrinkA=0,
        shrinkB=0,
    )


def draw_clock(graph: Dynamics, ax: Axes) -> None:
    """Draw the graph on a circle. Cycles are filled and bold, to show without color too."""
    n, cyclic = len(graph), {(c[i - 1], m) for c in graph.cycles for i, m in enumerate(c)}
    width, every = 1.0 if n <= _NAMED else 0.6, 5 * -(-n // 100)
    for pair in sorted(((row.m, to) for row in graph for to in row.to), key=cyclic.__contains__):
        is_bold, arrow = pair in cyclic, _arrow(graph, *pair)
        arrow.set(color=_BOLD if is_bold else _FAINT, linewidth=width * (1 + is_bold))
        ax.add_artist(arrow)
    for row in graph:
        spot = _spot(row.m, n)
        edge, fill, ink = (_BOLD, _BOLD, "white") if row.steps == 0 else (_FAINT, "white", _INK)
        ax.add_artist(Circle(_xy(spot), _radius(n), facecolor=fill, edgecolor=edge, zorder=3))
        if n <= _NAMED:
            size = 12 if n <= 20 else 9
            ax.text(*_xy(spot), str(row.m), color=ink, size=size, ha="center", va="center_baseline")
        elif row.m % every == 0 and n - row.m > every / 2:
            ax.text(*_xy(spot * (1.15 + _radius(n))), str(row.m), size=9, ha="center", va="center")
    keys = [
        Line2D([], [], color=_BOLD, linewidth=2, marker="o", label="on a cycle"),
        Line2D([], [], color=_FAINT, linewidth=1, marker="o", mfc="white", label="on no cycle"),
    ]
    ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(0.97, 1), frameon=False)
    ax.set(xlim=(-1.27, 1.27), ylim=(-1.27, 1.27), aspect="equal")
    ax.set_axis_off()
