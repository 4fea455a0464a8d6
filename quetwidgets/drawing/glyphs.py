"""Glyphs by name, so that a formula is short to send, and its letters can be sent apart.

A *run* is an SVG path in thousandths of an em, in which "@name" stands for a glyph's path.
"""

import re
from collections.abc import Iterable, Iterator
from hashlib import blake2s

EM = 1000
Stroke = tuple[str, tuple[float, ...]]
"""One of SVG's commands M, L, Q, C and Z, with its absolute coordinates."""

_NAME = re.compile(r"@([0-9a-f]{8})")
# The font has only so many glyphs, so this stays small.
_paths: dict[str, str] = {}


def named(path: str) -> str:
    """The name of a glyph's path, which is known by it from now on."""
    name = blake2s(path.encode(), digest_size=4).hexdigest()
    _paths[name] = path
    return name


def glyphs_in(text: str) -> dict[str, str]:
    """The path of each glyph that a run, or a whole view, names."""
    return {name: _paths[name] for name in _NAME.findall(text) if name in _paths}


def spelled_out(run: str) -> str:
    return _NAME.sub(lambda match: _paths[match[1]], run)


def shifted(run: str, right: float) -> str:
    """A run moved by so much. Only its M commands are absolute."""
    return re.sub(r"M(-?\d+)", lambda match: f"M{int(match[1]) + round(right)}", run)


def relative(strokes: Iterable[Stroke]) -> tuple[str, str]:
    """A closed shape as a move to its start, and a path that is the same wherever it stands.

    >>> relative([("M", (5, 5)), ("L", (7, 5)), ("L", (7, 9)), ("Z", ())])
    ('M5 5', 'l2 0l0 4z')
    """
    (_, origin), *rest = strokes
    path, pen, start = "", [0, 0], [0, 0]
    for name, points in rest:
        # Ties are common, and must round the same way at any place on the line.
        exact = [round(z - origin[i % 2] + 0.013) for i, z in enumerate(points)]
        steps = [z - pen[i % 2] for i, z in enumerate(exact)]
        if any(steps) or name in "MZ":
            path += name.lower() + " ".join(map(str, steps)).replace(" -", "-")
        pen = exact[-2:] or start
        start = pen if name == "M" else start
    return f"M{round(origin[0])} {round(origin[1])}", path


def strokes_of(run: str) -> Iterator[Stroke]:
    pen = start = (0, 0)
    for name, numbers in re.findall(r"([A-Za-z])([^A-Za-z]*)", spelled_out(run)):
        base = (0, 0) if name == "M" else pen
        points = [int(z) + base[i % 2] for i, z in enumerate(re.findall(r"-?\d+", numbers))]
        pen = (points[-2], points[-1]) if points else start
        start = pen if name in "Mm" else start
        yield name.upper(), tuple(points)
