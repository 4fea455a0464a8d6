"""What the offline page needs to play a puzzle. js/offline/ stands in for the kernel there."""

from collections.abc import Callable
from dataclasses import replace
from operator import sub

from quetwidgets.arranging.answers import code_head, fingerprint
from quetwidgets.arranging.board import scene
from quetwidgets.arranging.board.charts import chart_of
from quetwidgets.arranging.board.meanings import SCORING, glossary, how_to_play
from quetwidgets.arranging.board.numbers import MOST_FAULTS, STATES, card
from quetwidgets.arranging.board.pencil import WORDS, report_for
from quetwidgets.arranging.board.tables import PageTables
from quetwidgets.arranging.board.tries import concept_of
from quetwidgets.arranging.judge import SENTENCES
from quetwidgets.arranging.position import MOST_MARKS, Position, blank
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.boards.panel import Panel
from quetwidgets.boards.parts import item, mathematics, section, tool
from quetwidgets.core.grid import rows_of
from quetwidgets.core.stored import Json
from quetwidgets.drawing.labels import Label
from quetwidgets.drawing.scene import moved
from quetwidgets.drawing.svg import element

# A page hands nothing in by itself, and must not sound as if it had.
_WORDS = {
    "solved": "Every rule holds! Press Submit for your answer code.",
    "submitted": "Nothing is handed in yet: copy your answer code, and hand that in.",
    "code": "Your answer code",
    "changes": "It changes as you play. Copy it when you are done, and hand it in.",
    "hand in": "This page sends nothing. Copy the code, and paste it where you hand in your work.",
    "unkept": "This browser keeps nothing: copy your code before you leave.",
}


def playable(
    puzzle: Puzzle, board_of: Callable[[Puzzle], Panel[Puzzle]], scoring: str = SCORING
) -> tuple[str, Json]:
    """The instructions and data of a page. It starts from the givens, so it holds no work."""
    shape, rules = puzzle.shape, puzzle.position.rules
    fresh = Puzzle(shape, rules, rows_of(puzzle.position.givens, shape))
    position, tables, board = fresh.position, PageTables(fresh.position), board_of(fresh)
    view = board.view()
    tools = [t for t in view["tools"] if t["key"] not in {"hint", "solve", "explain", "submit"}]
    view["tools"] = [*tools, tool("submit", "Submit", primary=True)]
    empty = replace(position, cells=blank(shape))
    reports = [report_for(empty, k, board.setup) for k in range(1, shape.top + 1)]
    for k in tables.abridged:
        reports[k - 1] = replace(reports[k - 1], warnings=())
    data = {
        "kind": "puzzle",
        "id": fingerprint(position),
        "head": code_head(shape),
        "neighbors": shape.neighbors,
        "pairwise": position.pair is not None,
        "feedback": board.feedback,
        "concepts": [concept_of(rule) for rule in rules if rule] if board.practice else None,
        "givens": [k or 0 for k in position.givens],
        "view": view,
        "reports": [card(report, k) for k, report in enumerate(reports, 1)],
        "glossary": glossary_sections("What the words mean", glossary(position)),
        **_kit(position),
        "tables": tables.as_json(),
        "words": WORDS | SENTENCES | _WORDS,
        "spoken": scene.SPOKEN,
        "states": STATES,
        "mostFaults": MOST_FAULTS,
        "mostMarks": MOST_MARKS,
    }
    return f"{how_to_play(position)} {scoring}", data


def glossary_sections(heading: str, terms: dict[Label, str]) -> list[Json]:
    items = [item(t.text, t.text, detail=meaning) | mathematics(t) for t, meaning in terms.items()]
    return [section("glossary", "notes", heading, items)] if items else []


def _kit(position: Position) -> Json:
    """The shapes that play adds to the grid, each drawn on A1. The page slides them into place.

    `ways` has, for each neighbor of each square, the number of the marks that lie between them.
    """
    chart = chart_of(position.shape)
    roles = ("selected", "opened", "near", "read", "repeat")
    kit = {role: [scene.highlight(chart, role, 0)] for role in roles}
    kit |= {f"mark{slot}": [scene.pencil_mark(chart, 0, slot, "")] for slot in range(MOST_MARKS)}
    for digits in (1, 2, 3):
        kit[f"numeral{digits}"] = [scene.numeral(chart, "numeral", 0, "0" * digits)]
    known: dict[object, int] = {}

    def way(home: int, square: int) -> int:
        right, down = map(sub, chart.center(0), chart.center(home))
        course = tuple(
            (x + right, y + down, *rest) for x, y, *rest in chart.crossings(home, square)
        )
        for role in () if course in known else ("broken", "pending"):
            mark = scene.edge_mark(chart, role, home, square, position.pair is not None)
            kit[f"{role}{len(known)}"] = moved(mark, "", right, down)
        return known.setdefault(course, len(known))

    ways = [[way(home, s) for s in around] for home, around in enumerate(position.shape.neighbors)]
    return {"kit": {name: [*map(element, shapes)] for name, shapes in kit.items()}, "ways": ways}
