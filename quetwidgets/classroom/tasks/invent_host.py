"""Runs in the worker of the page on which rules are invented, and tells it how each is marked.

js/tasks/readings.ts asks. The page has only those of the classroom's modules that are listed in
`MARKING`, in web/play/contents.py.
"""

import json
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from quetwidgets.arranging.position import Position, blank
from quetwidgets.boards.parts import intent, item, mathematics
from quetwidgets.classroom.names import tidy
from quetwidgets.classroom.tasks.invent_scheme import FULL, Rated, rate
from quetwidgets.classroom.tasks.own_rules import OwnRules
from quetwidgets.core.grid import Grid
from quetwidgets.core.stored import Json
from quetwidgets.drawing.glyphs import glyphs_in
from quetwidgets.errors import FormulaError, RuleError
from quetwidgets.rules.pools import title_of
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.words import listing

_SECONDS = 10
"""How long a rule may take, before the page ends the worker and starts another."""
_STATES = {"good": "✓", "wait": "!", "bad": "✗"}


def reading(question: Json) -> Json:
    """What the page shows of one typed rule. See `Reading` in js/tasks/readings.ts."""
    n = question["n"]
    position = Position(Grid(n), tuple(question["cells"]), (None,) * (n * n), blank(n))
    offered = OwnRules(json.dumps(question["offered"]), "arranging", n).rules
    return reading_of(position, question["number"], question["aim"], question["text"], offered)


def reading_of(
    position: Position, number: int, aim: int, typed: str, offered: Sequence[Rule]
) -> Json:
    if not (text := tidy(typed)):
        return {"points": 0, "items": []}
    try:
        rated = rate(position, number, aim, text, offered)
    except RuleError as error:
        return {"points": 0} | _unreadable(text, error, offered)
    found: Json = {"points": rated.points, "items": [_said_back(rated)]}
    if rated.tightness.cause == "unknown":
        return found | {"problem": {"text": rated.comment}}
    around = position.neighbors_of(number)
    accepted, top = sorted(rated.tightness.members), position.shape.top
    missed = sorted(set(around) - set(accepted))
    numbers = f"{len(accepted)} of the {top} numbers{':' if accepted else ''}"
    said = f"It accepts {numbers} {listing(accepted, most=top)}".strip()
    found["items"].append(item("accepts", f"{said}."))
    if missed:
        neighbors = "neighbor" if len(missed) == 1 else "neighbors"
        found["items"].append(item("misses", f"It misses the {neighbors} {listing(missed)}."))
    tone = "good" if rated.points == FULL else "wait" if rated.points else "bad"
    doubt = rated.tightness.doubt and f"{rated.tightness.doubt} Your teacher will look at it."
    detail = f"{rated.comment} {doubt}".strip()
    worth = f"It earns {rated.points} of {FULL} points."
    found["items"].append(item("worth", worth, detail=detail, tone=tone, mark=_STATES[tone]))
    return found | {"accepted": accepted, "missed": missed}


def _said_back(rated: Rated) -> Json:
    """The rule in our own notation and words, where a misreading shows."""
    rule = rated.rule
    if rated.is_own and (rule.is_labelled or not rule.latex):
        return item("read", title_of(rule), detail="One of the rules to try")
    # Mathematics that has words in it needs no saying aloud.
    words = "" if rule.latex.count(r"\text") == 1 and r"\text{ is" in rule.latex else rule.spoken
    if typeset := mathematics(rule):
        return item("read", rule.spoken, detail=words) | typeset | {"code": False}
    return item("read", rule.spoken)


def _unreadable(text: str, error: RuleError, offered: Sequence[Rule]) -> Json:
    """Why, where, and a button for each text that may have been meant."""
    problem: Json = {"text": str(error)}
    offers = dict.fromkeys(get_close_matches(text, [*map(title_of, offered)], 2, 0.75), "")
    if isinstance(error, FormulaError):
        start, end = error.place or (0, len(text))
        problem = {"text": error.problem}
        problem |= {"parts": [text[:start], text[start:end], text[end:]]} if error.place else {}
        values = getattr(error, "readings", {})
        offers |= {text[:start] + s + text[end:]: values.get(s, "") for s in error.suggestions}
    buttons = [
        item(f"offer{i}", offer, intent("take", text=offer), detail=detail)
        for i, (offer, detail) in enumerate(offers.items())
    ]
    return {"problem": problem, "items": buttons}


class ReadingHost:
    """Answers the page's questions. `page` has the functions of js/play/worker.ts."""

    def __init__(self, page: Any) -> None:
        self._page = page

    def handle(self, text: str) -> None:
        request = json.loads(text)
        self._page.arm("reading 0", _SECONDS)
        answer = reading(request["question"])
        self._page.disarm()
        glyphs = glyphs_in(json.dumps(answer))
        self._page.post(json.dumps({"board": request["board"], "answer": answer, "glyphs": glyphs}))

    def advance(self) -> bool:
        """It has no long work."""
        return False


def start(page: Any, settings: str) -> ReadingHost:
    """Set Python up as for any page, and load what reads and typesets, before a rule is timed."""
    from quetwidgets.web.play import worker

    worker.start(page, settings)
    mathematics(as_rule("sqrt(k + 1) > 2", "arranging"))
    return ReadingHost(page)
