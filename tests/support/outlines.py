"""Typesets the catalogs ahead of time, so that a board of named rules needs no typesetter.

python -m tests.support.outlines
"""

import json
from collections.abc import Iterator
from pathlib import Path

import quetwidgets as qw
from quetwidgets.drawing import typeset
from quetwidgets.drawing.glyphs import glyphs_in
from quetwidgets.drawing.labels import label_of
from quetwidgets.drawing.line_breaks import parts_of


def with_parts(latex: str) -> Iterator[str]:
    yield latex
    if len(parts := parts_of(latex)) > 1:
        for part in parts:
            yield from with_parts(part)


def wanted() -> list[str]:
    torus = qw.Alterations.sample(seed=1).position
    rules = [*qw.alter.catalog, *qw.alter.search(""), *qw.classes.catalog]
    rules += [*torus.rows, *torus.columns]
    rules += [qw.classes.residue(r, n) for n in range(3, 10) for r in range(1, n)]  # For puzzles.
    return sorted({part for rule in rules for part in with_parts(label_of(rule).latex)} - {""})


if __name__ == "__main__":
    outlines = {latex: typeset.set_afresh(latex)[1:] for latex in wanted()}
    glyphs = sorted(glyphs_in(json.dumps(outlines)).values())
    text = json.dumps({"glyphs": glyphs, "outlines": outlines}, separators=(",", ":"))
    Path(typeset.__file__).with_name("outlines.json").write_text(text + "\n", "utf-8")
