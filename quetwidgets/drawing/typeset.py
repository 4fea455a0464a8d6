"""LaTeX as outlines, which need no font on the reader's device and suit every painter."""

import json
import re
import threading
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, pairwise
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring, tostring

from quetwidgets.drawing.glyphs import EM, Stroke, named, relative, shifted, spelled_out

LONGEST, DEEPEST, WIDEST = 1000, 10, 200
"""In characters, in groups within groups, and in ems."""
_SIZE, _MOST_WORK, _MOST_KNOWN = 100, 5000, 512
_ROWS = {"mrow", "mtd", "mstyle"}
# These make text of any length, or fetch something.
_REFUSED = re.compile(r"\\(def|let|(re)?new[a-z]+|Declare[A-Za-z]+|href|includegraphics)(?![a-z])")
# A bracket is built piece by piece to any height, so a length must be short.
_LENGTH = re.compile(r'(?:width|height|depth|size|offset|space|spacing|thickness)="([^"]*)"')
_SHORT = re.compile(r"[-+]?(\d{1,2}(\.\d*)?|\.\d+) ?(em|ex|mu|pt|px|mm)?|[a-z]+mathspace")
_SERIES = {"∑", "∏", "∐"}
_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_lock = threading.Lock()


class Outline(NamedTuple):
    """A typeset formula, from the left end of its baseline, y down, filled by the nonzero rule.

    The measures are in ems: `height` above the baseline, and `depth` below.
    """

    latex: str
    run: str
    width: float
    height: float
    depth: float

    @property
    def path(self) -> str:
        """The `d` of an SVG path, in thousandths of an em."""
        return spelled_out(self.run)


known: dict[str, Outline] = {}
"""What has been set afresh. A page is handed its board's, and so starts without ziamath."""


@lru_cache(maxsize=_MOST_KNOWN)
def typeset(latex: str) -> Outline | None:
    """The outline of a formula; None if the LaTeX is empty, wrong, or past a limit.

    >>> typeset(r"\\frac{m}{2}").depth > 0, typeset(r"\\frac{m")
    (True, None)
    """
    latex = latex.strip().strip("$")
    found = _shipped().get(latex) or known.get(latex)
    if latex and not found and (found := set_afresh(latex)) and len(known) < _MOST_KNOWN:
        known[latex] = found
    return found


@cache
def _shipped() -> dict[str, Outline]:
    """The catalogs' formulas. Importing ziamath and setting them would delay the first board."""
    file = files("quetwidgets.drawing") / "outlines.json"
    return read_outlines(json.loads(file.read_text("utf-8")))


def read_outlines(stored: dict[str, Any]) -> dict[str, Outline]:
    for path in stored["glyphs"]:
        named(path)
    return {latex: Outline(latex, *rest) for latex, rest in stored["outlines"].items()}


def set_afresh(latex: str) -> Outline | None:
    if len(latex) > LONGEST or _REFUSED.search(latex) or not _is_shallow(latex):
        return None
    try:
        drawing = _drawing(latex)
        shapes = list(_shapes(drawing)) if drawing is not None else []
    except Exception:  # Bad LaTeX raises errors of many kinds, none of them documented.
        return None
    xs = [x for _, strokes in shapes for _, points in strokes for x in points[::2]]
    ys = [y for _, strokes in shapes for _, points in strokes for y in points[1::2]]
    if not xs or max(map(abs, xs + ys)) > WIDEST * EM:
        return None
    run = ""
    for is_glyph, strokes in shapes:
        move, path = relative(strokes)
        run += f"{move}@{named(path)}" if is_glyph else move + path
    measures = max(xs) - min(xs), max(0, -min(ys)), max(0, max(ys))
    return Outline(latex, shifted(run, -min(xs)), *(round(z / EM, 3) for z in measures))


def _is_shallow(latex: str) -> bool:
    """Whether its groups are paired, and nested no deeper than is quick to set."""
    marks = re.findall(r"\\[a-zA-Z]+|\\.|[{}]", latex)
    steps = {"{": 1, "}": -1, r"\left": 1, r"\right": -1, r"\begin": 1, r"\end": -1}
    depths = [0, *accumulate(steps.get(mark, 0) for mark in marks)]
    return min(depths) == depths[-1] == 0 and max(depths) <= DEEPEST


def _drawing(latex: str) -> Any:
    import ziamath
    from ziamath.tex import tex2mml

    markup = tex2mml(latex.replace(r"\bmod", r"\ \mathrm{mod}\ "))  # It gives \bmod no space.
    if re.search(r"\\[a-zA-Z]", markup) or _work(markup) > _MOST_WORK:
        return None  # An unknown command is passed on as its own letters.
    if not all(map(_SHORT.fullmatch, _LENGTH.findall(markup))):
        return None
    with _lock:  # Its settings are the whole process's.
        before, ziamath.config.svg2 = ziamath.config.svg2, False
        try:
            return ziamath.Math(_mended(markup), size=_SIZE).svgxml()
        finally:
            ziamath.config.svg2 = before


def _mended(markup: str) -> str:
    """MathML that ziamath sets as TeX would."""
    root = fromstring(re.sub(r' xmlns="[^"]*"', "", markup, count=1))
    if [child.tag for child in root] == ["mrow"] and "linebreak" not in markup:
        root[:] = root[0]  # Each row is laid out twice, so this halves the work.
    for element in root.iter():
        if element.text in _SERIES:  # Or it stretches the brackets around it to twenty lines.
            element.set("stretchy", "false")
        if element.tag in _LIMITS and element[0].text in _SERIES:  # Or they run into a bracket.
            element.tag = _LIMITS[element.tag]
            if element[1].tag == "mrow":
                element[1].insert(0, Element("mspace", width="0.2em"))
        for before, after in pairwise(element):
            if before.get("form") == "prefix":
                after.set("lspace", "0")
            if before.tag == "mi" and after.tag == "mspace":
                before.set("rspace", "0")
    return tostring(root, encoding="unicode")


def _work(markup: str) -> int:
    """How much work the MathML is for ziamath, which lays out each row twice, with all in it."""
    tags = re.findall(r"<(/?)(\w+)[^>]*?(/?)>", markup)
    steps = (0 if name not in _ROWS or empty else -1 if end else 1 for end, name, empty in tags)
    return sum(1 << max(0, depth) for depth in accumulate(steps))


def _shapes(drawing: Any) -> Iterator[tuple[bool, list[Stroke]]]:
    """The strokes of each glyph, and of each bar, and which of the two it is."""
    scale = EM / _SIZE
    for element in drawing.iter():
        if element.tag == "path":
            commands = re.findall(r"([A-DF-Za-df-z])([^A-DF-Za-df-z]*)", element.get("d"))
            if any(name not in "MLQCZ" for name, _ in commands):
                raise ValueError(commands)
            strokes = [
                (name, tuple(float(z) * scale for z in numbers.replace(",", " ").split()))
                for name, numbers in commands
            ]
            yield from [(True, strokes)] if strokes else []
        elif element.tag == "rect" and element.get("fill") != "none":
            x, y, w, h = (float(element.get(key)) * scale for key in ("x", "y", "width", "height"))
            sides = [("L", corner) for corner in ((x, y + h), (x + w, y + h), (x + w, y))]
            yield False, [("M", (x, y)), *sides, ("Z", ())]
