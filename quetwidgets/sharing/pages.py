"""One HTML file that needs nothing else: a puzzle to play, or a game to step through."""

import json
from dataclasses import replace
from html import escape
from typing import Any

from quetwidgets.arranging.judge import SENTENCES
from quetwidgets.arranging.position import blank
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.arranging.ruling import report_on
from quetwidgets.drawing import arranging
from quetwidgets.drawing.bundle import script, styles
from quetwidgets.drawing.stills import Film
from quetwidgets.drawing.svg import element
from quetwidgets.grid import rows_of
from quetwidgets.sharing.answers import fingerprint
from quetwidgets.sharing.tables import Tables
from quetwidgets.views.numbers import MOST_FAULTS, STATES
from quetwidgets.views.parts import Json, replay_screen, report_section
from quetwidgets.views.puzzle import PuzzlePanel
from quetwidgets.views.sheet import WORDS

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
body {{ max-width: 1080px; margin: 0 auto; padding: 8px; font: 15px/1.4 system-ui, sans-serif }}
h1 {{ margin: .5em 4px .2em; font-size: 1.4em; overflow-wrap: anywhere }}
main > p, footer {{ margin: .3em 4px .9em }}
footer {{ margin-top: 1em; font-size: .85em }}
{styles}
</style>
</head>
<body>
<main>
<h1>{title}</h1>
<p>{lead}</p>
<noscript>This page needs JavaScript. Open it in a web browser, not in a preview.</noscript>
<div id="board"></div>
</main>
<footer>A game by Leroy Quet. This page works offline and sends nothing anywhere.</footer>
<script type="application/json" id="game">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"""

_POOLED = ("shapes", "squares", "headings")
HOW_TO_PLAY = (
    "Fill as many squares as you can with the numbers 1 to {top}, each at most once. Whatever "
    "stands above, below, left or right of a number must obey that number's rule."
)
HOW_TORUS_GOES = (
    "Each player carries an integer. In a turn they alter it by the rule of their row or column, "
    "write the result, and go that many squares to an empty one. The edges wrap. Whoever can't "
    "move loses."
)
HOW_ARRANGING_GOES = (
    "Each number has a rule, which whatever stands above, below, left or right of it must obey."
)


def _page(title: str, lead: str, data: Json) -> str:
    # With no "<" in it, nothing in the data can end its element.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    parts = {"title": escape(title), "lead": escape(lead), "styles": styles()}
    return _PAGE.format(**parts, data=text, script=script("page"))


def puzzle_page(puzzle: Puzzle, title: str, feedback: str = "live") -> str:
    """The page starts from the givens, so it holds neither a solution nor anybody's work."""
    n, rules = puzzle.n, puzzle.position.rules
    fresh = Puzzle(n, rules, rows_of(puzzle.position.givens, n))
    position, tables = fresh.position, Tables(fresh.position)
    view = PuzzlePanel(fresh, feedback, projector=False).view()
    view["tools"] = [t for t in view["tools"] if t["key"] not in {"hint", "solve", "explain"}]
    empty = replace(position, cells=blank(n))
    data = {
        "kind": "puzzle",
        "id": fingerprint(position),
        "n": n,
        "feedback": feedback,
        "givens": [k or 0 for k in position.givens],
        "view": view,
        "reports": [report_section(report_on(empty, k)) for k in range(1, n * n + 1)],
        "kit": _kit(n),
        "tables": tables.as_json(),
        "words": WORDS | SENTENCES,
        "spoken": arranging.SPOKEN,
        "states": STATES,
        "mostFaults": MOST_FAULTS,
    }
    return _page(title, HOW_TO_PLAY.format(top=n * n), data)


def _kit(n: int) -> Json:
    """The shapes that play adds to the grid, each drawn on A1. The page slides them into place."""
    grid = arranging.lattice(n)
    kit = {role: [arranging.highlight(grid, role, 0)] for role in ("selected", "near", "read")}
    kit["repeat"] = [arranging.highlight(grid, "repeat", 0)]
    for digits in (1, 2, 3):
        kit[f"numeral{digits}"] = [arranging.numeral(grid, "numeral", 0, "0" * digits)]
    for role in ("broken", "pending"):
        for home, square in [(0, 1), (1, 0), (0, n), (n, 0)]:
            kit[f"{role}{square - home}"] = arranging.edge_mark(grid, role, home, square)
    return {name: [*map(element, shapes)] for name, shapes in kit.items()}


def replay_page(stills: Film, title: str, lead: str) -> str:
    """Most shapes last many steps, so each is stored once, and the steps point at them."""
    pool: dict[str, int] = {}

    def pooled(things: list[Any]) -> list[int]:
        return [pool.setdefault(json.dumps(thing), len(pool)) for thing in things]

    views = []
    for at, draw in enumerate(stills):
        view = replay_screen(draw(), at, len(stills)).as_json()
        view["scene"] |= {part: pooled(view["scene"][part]) for part in _POOLED}
        views.append(view | {"sections": pooled(view["sections"]), "rev": at, "projector": False})
    data = {"kind": "replay", "views": views, "pool": [json.loads(thing) for thing in pool]}
    return _page(title, lead, data)
