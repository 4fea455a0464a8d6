"""The class's marks to read: as text, and as HTML for a notebook or a page."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING
from unicodedata import combining, east_asian_width

from quetwidgets.classroom.marks.originality import most_original
from quetwidgets.classroom.tables.write import Cell
from quetwidgets.classroom.tasks.task import SCORINGS
from quetwidgets.core.score import Invention
from quetwidgets.drawing.glyphs import EM
from quetwidgets.drawing.line_breaks import broken
from quetwidgets.web import shell
from quetwidgets.words import counted

if TYPE_CHECKING:
    from quetwidgets.classroom.marks.marks import Mark, Marks

MOST_LISTED = 10
_NAME_WIDTH, _FORMULA_EMS, _FORMULA_SIZE = 32, 24, 1.2
# Rules and doubts have tables of their own, and the sentences need the room.
_ELSEWHERE = {"Rules", "Check", "Email"}
_LEFT = ' style="text-align:left"'
_STYLE = """<style>
body { max-width: 70em; margin: 0 auto; padding: 1em; font: 15px/1.4 system-ui, sans-serif }
main > div { overflow-x: auto }
p { margin: 2em 0 .4em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .35em 1em .35em 0; border-bottom: 1px solid #8885; vertical-align: baseline }
@media (min-width: 50em) { td:first-child { white-space: nowrap } }
</style>"""


def _counts(marks: "Marks") -> Iterator[tuple[str, str, list[tuple[str, int, int]]]]:
    """Each table's caption, heading and rows: a name, how many got it wrong, and of how many."""
    met = marks.count_concepts(False, True)
    missed = [(concept, count, met[concept]) for concept, count in marks.missed.items()]
    judged = sum(mark.score is not None for mark in marks)
    rules = [(label, count, judged) for label, count in marks.broken.items()]
    if missed:
        yield "Concepts missed most, to teach again", "Concept", missed[:MOST_LISTED]
    if rules and marks.broken != marks.missed:
        yield "Rules broken most", "Rule", rules[:MOST_LISTED]


def _inventions(marks: "Marks") -> dict[str, list[tuple[str, Invention]]]:
    written = [(mark.name, one) for mark in marks for one in mark.earned.inventions]
    lists = {"The most original rules": most_original(written), "Every rule": written}
    return {caption: found for caption, found in lists.items() if found}


def _width(text: str) -> int:
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in text)


def text(marks: "Marks") -> str:
    rows, other = marks.pupils + marks.strays, marks.other_scoring
    width = min(_NAME_WIDTH, max((_width(mark.name) for mark in rows), default=0))

    def padded(name: str) -> str:
        return name + " " * (width - _width(name))

    def line(mark: "Mark") -> str:
        score = "" if mark.score is None else f"{mark.score}/{mark.best}"
        words = [mark.fault, mark.note]
        if other and (beside := mark.scores.get(other)) not in (None, mark.score):
            words.insert(0, f"{SCORINGS[other]} would be {beside}.")
        said = " ".join(filter(None, words))
        return f"{padded(mark.name)}  {score:>5}  {mark.status:14}  {said}".rstrip()

    parts = []
    for caption, _, counts in _counts(marks):
        lines = (f"  {name}: {count} of {counted(of, 'pupil')}" for name, count, of in counts)
        parts.append([f"{caption}:", *lines])
    parts += [[marks.summary], [line(mark) for mark in rows if not mark.check]]
    for caption, found in _inventions(marks).items():
        lines = (
            f"  {padded(name)}  rule {one.number:<2}  {counted(one.points, 'point'):8}  {one.text}"
            for name, one in found
        )
        parts.append([f"{caption}:", *lines])
    # These come last, where a terminal leaves them in sight.
    for caption, doubted in groupby(marks.to_check, lambda mark: mark.doubt):
        parts.append([f"{caption}:", *(f"{line(mark)}\n    {mark.reason}" for mark in doubted)])
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def html(marks: "Marks") -> str:
    columns = [c for c in zip(*marks.table(), strict=True) if c[0] not in _ELSEWHERE]
    columns = [c for c in columns if c[0] not in {"Fault", "Note", "ID"} or any(c[1:])]
    columns.sort(key=lambda column: column[0] not in {"Name", "Score", *SCORINGS.values()})
    headings, *rows = zip(*columns, strict=True)
    parts = []
    # With its optimum at 0 it is amber, where green would say that all is well.
    meter = '<td><meter max="{2}" value="{1}" low=".5" optimum="0" aria-hidden="true"></meter></td>'
    for caption, heading, counts in _counts(marks):
        lines = (_cells(row) + meter.format(*row) for row in counts)
        parts.append(_table(caption, (heading, "Pupils", "Out of", "Share"), lines))
    for caption, doubted in groupby(marks.to_check, lambda mark: mark.doubt):
        lines = (_cells((mark.name, mark.score, mark.status, mark.reason)) for mark in doubted)
        parts.append(_table(caption, ("Name", "Score", "Status", "Why"), lines))
    parts.append(_table(marks.summary, headings, map(_cells, rows)))
    for caption, found in _inventions(marks).items():
        lines = (
            f"{_cells((name, one.number))}<td{_LEFT}>{_typeset(one)}</td>"
            + _cells((one.text, one.points, one.comment))
            for name, one in found
        )
        parts.append(_table(caption, ("Name", "For", "Rule", "As typed", "Points", "Why"), lines))
    # Jupyter would read the text between two dollar signs as TeX.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def document(marks: "Marks") -> str:
    title = f"{marks.title}: marks"
    body = f"<main><h1>{escape(title)}</h1>{html(marks)}</main>"
    return shell.document(title, _STYLE, body, shell.STATIC)


def _typeset(invention: Invention) -> str:
    """A pupil's rule as SVG paths in the color of the text, which need no font and no script."""
    if (rule := invention.rule) is None:
        return ""
    pieces = []
    for line in broken(rule.latex, _FORMULA_EMS):
        height = line.height + line.depth
        box = f"0 {-line.height * EM:.0f} {line.width * EM:.0f} {height * EM:.0f}"
        style = f"height:{height:.2f}em;vertical-align:{-line.depth:.2f}em;overflow:visible"
        path = f'<path fill="currentColor" d="{line.path}"/>'
        pieces.append(f'<svg viewBox="{box}" style="{style}">{path}</svg>')
    if not pieces:
        return escape(rule.label)
    label, size = escape(rule.spoken), f"font-size:{_FORMULA_SIZE}em"
    return f'<span role="img" aria-label="{label}" style="{size}">{"<br>".join(pieces)}</span>'


def _cells(cells: Sequence[Cell], tag: str = "td") -> str:
    texts = ("" if cell is None else escape(str(cell)) for cell in cells)
    return "".join(f"<{tag}{_LEFT}>{text}</{tag}>" for text in texts)


def _table(caption: str, headings: Sequence[Cell], rows: Iterable[str]) -> str:
    head, body = _cells(headings, "th"), "".join(f"<tr>{row}</tr>" for row in rows)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f"<p><b>{escape(caption)}</b></p>{table}"
