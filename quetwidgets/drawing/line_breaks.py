"""Breaking a formula into lines, where a textbook would."""

import re
from functools import lru_cache
from itertools import pairwise

from quetwidgets.drawing.glyphs import EM, shifted
from quetwidgets.drawing.typeset import Outline, typeset

_MOST_PIECES = 16
_MARKS = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_OPENING = {"{", "(", "[", r"\{", r"\begin", r"\lceil", r"\lfloor", r"\langle"}
_CLOSING = {"}", ")", "]", r"\}", r"\end", r"\rceil", r"\rfloor", r"\rangle"}
# Best first: what ends one line, and what begins the next.
_BREAKS = [
    (re.compile(r"\\text\{, "), r"\text{,}", r"\text{"),  # between cases
    (re.compile(r"\\text\{ (?=\w+ \})"), "", r"\text{"),  # before a word that joins two parts
    (re.compile(r",\\ "), ",", ""),
    (re.compile(r"\\text\{ "), "", r"\text{"),
    (re.compile(r" (?=(=|<|>|\\le|\\ge|\\ne|\\equiv|\\in) )"), "", "{}"),
    (re.compile(r" (?=(\+|-|\\pm) )"), "", "{}"),
]
_GAP = 0.28


@lru_cache(maxsize=1024)
def broken(latex: str, ems: float) -> tuple[Outline, ...]:
    """Its lines, each no wider than this unless it has no place to break. Bad LaTeX has none.

    >>> [line.latex for line in broken("d(m + 1) - m", 4)]
    ['d(m + 1)', '{}- m']
    """
    whole = typeset(latex)
    if whole is None or whole.width <= ems:
        return (whole,) if whole else ()
    parts = parts_of(whole.latex)
    groups = [broken(part, ems) for part in parts] if 1 < len(parts) <= _MOST_PIECES else []
    if not groups or not all(groups):
        return (whole,)
    lines = list(groups[0])
    for before, group in pairwise(groups):
        # The end of a broken case must not run on into the next.
        if len(before) == len(group) == 1 and lines[-1].width + _GAP + group[0].width <= ems:
            lines[-1] = _joined(lines[-1], group[0])
        else:
            lines += group
    return tuple(lines)


def parts_of(latex: str) -> list[str]:
    """The LaTeX, cut at each of its best breaks that no bracket encloses."""
    places, depth, barred = [], 0, False
    for mark in _MARKS.finditer(latex):
        if not depth and not barred:
            places.append(mark.start())
        depth += (mark[0] in _OPENING) - (mark[0] in _CLOSING)
        depth += (mark[0] == r"\left") - (mark[0] == r"\right")
        barred ^= mark[0] == "|" and not depth
    for pattern, ending, beginning in _BREAKS:
        if cuts := [cut for place in places[1:] if (cut := pattern.match(latex, place))]:
            starts, ends = [0, *(cut.end() for cut in cuts)], [cut.start() for cut in cuts]
            return [
                (beginning if start else "") + latex[start:end] + (ending if end else "")
                for start, end in zip(starts, [*ends, None], strict=True)
            ]
    return [latex]


def _joined(left: Outline, right: Outline) -> Outline:
    start = left.width + _GAP
    space = "" if right.latex.startswith("{}") else r"\ "
    return Outline(
        left.latex + space + right.latex,
        left.run + shifted(right.run, start * EM),
        round(start + right.width, 3),
        max(left.height, right.height),
        max(left.depth, right.depth),
    )
