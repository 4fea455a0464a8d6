"""The page on which a whole class invents rules. It holds Python, so it is too large for each.

js/tasks/class-page.ts asks who the pupil is, and invent.ts keeps their rules as text.
"""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from quetwidgets.arranging.position import Position
from quetwidgets.arranging.search.table import bits
from quetwidgets.boards.parts import Json, Screen, item, section
from quetwidgets.classes import members
from quetwidgets.classroom.names import bare_words
from quetwidgets.classroom.roster.namesakes import namesakes
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.tasks import invent_host
from quetwidgets.classroom.tasks.invent_scheme import FULL, LONGEST, STATED, Request
from quetwidgets.classroom.tasks.invent_sheet import HOW_TO_PLAY, WAYS, Word, WordList, shaded
from quetwidgets.classroom.tasks.pages import marks_section, task_data
from quetwidgets.classroom.tasks.task import Settings
from quetwidgets.core.grid import rows_of
from quetwidgets.core.work import Work
from quetwidgets.errors import QuetError, warn
from quetwidgets.web.pages import html_page
from quetwidgets.web.play import markup, runtime
from quetwidgets.web.shell import WITH_PYTHON
from quetwidgets.words import listing

WORDS = {
    "who": "Everybody has a different grid. Choose your name to get yours.",
    "several": "More than one name is like that. Choose yours.",
    "names": "Who are you?",
    "find": "Type your name",
    "nobody": "No name here is like that. Try a part of yours, or ask your teacher.",
    "sure": "Are you {name}?",
    "only": "Only your own grid earns you points.",
    "yes": "Yes, that is me",
    "no": "No, go back",
    "not me": "This is not me",
    "status": "Write a rule for {number}. It must accept {around}. Aim for at most {aim} in all.",
    "unasked": "{number} needs no rule. Choose a shaded number.",
    "nothing": "Rule {number} earns nothing yet. Mend it, or choose another number.",
    "rules": "Your rules",
    "unwritten": "No rule yet",
    "box": "Rule {number}, for {around}",
    "hint": "Type a rule, such as k mod 10 = 3",
    "read": "It is read as",
    "meant": "Do you mean",
    "waking": "The checker is starting. Go on typing: nothing is lost.",
    "checking": "Checking…",
    "runaway": "This rule takes too long to work out. Try a simpler one.",
    "stopped": "The checker has stopped. Your rules are safe, and you can still hand them in.",
    "retry": "Start the checker again",
    "accepted": "accepted",
    "missed": "missed",
    "total": "Your rules earn {points} of {best} points.",
    "hand": "Hand in",
    "one": "rule {number}",
    "unread": "Can't be marked: {rules}. That earns nothing, so look again before you hand in.",
    "unchecked": "Not checked yet: {rules}.",
    "missing": "Not written yet: {rules}.",
    "show": "Show my answer code",
    "anyway": "Show my answer code anyway",
    "code": "Answer code of {name}",
}
_WITHOUT_PYTHON = {
    "stopped": "This page can't read rules or show points. Your rules are marked once handed in.",
    "unchecked": "To be marked when you hand in: {rules}.",
    "retry": "",
}


class Handout(NamedTuple):
    """One pupil's part of the page. `offered` has places among the teacher's rules."""

    fingerprint: str
    position: Position
    requests: Sequence[Request]
    lists: Sequence[WordList]
    offered: Sequence[int]


def making_page(handouts: Mapping[Pupil, Handout], settings: Settings) -> Work[str]:
    parts = yield from _building_python()
    pupils = sorted(handouts, key=lambda one: bare_words(one.name))
    clues = {
        pupil: clue or f"Ask your teacher if you are {name}."
        for pupil, (name, clue) in namesakes(handouts).items()
    }
    screens = [
        screen for pupil in pupils for screen in _screens(handouts[pupil], settings.practice)
    ]
    # Rules that are offered to nobody stay with the teacher.
    own, offered = settings.rules.as_json(), {i for one in handouts.values() for i in one.offered}
    sizes = {name: {"size": len(part)} for name, part in parts.items()}
    data = task_data(screens, WORDS if parts else WORDS | _WITHOUT_PYTHON) | {
        "n": settings.size,
        "longest": LONGEST,
        "full": FULL,
        "pupils": [_entry(pupil, clues.get(pupil, ""), handouts[pupil]) for pupil in pupils],
        "rules": {place: own[place] for place in sorted(offered)},
        "engine": {"parts": sizes, "host": invent_host.__name__} if parts else None,
    }
    preview = "".join(_preview(pupil, clues.get(pupil, ""), handouts[pupil]) for pupil in pupils)
    ways = "".join(f"<li><code>{escape(way)}</code>: {escape(it)}" for way, it in WAYS.items())
    preview = f"<p>Find your name:</p>{preview}<p>Ways to write a rule:</p><ul>{ways}</ul>"
    tail = [f"<footer>{markup.CREDIT}</footer>"] if parts else []
    tail += [*map(markup.embedded, parts, parts.values())]
    lead = HOW_TO_PLAY.format(top=settings.size**2)
    return html_page(settings.title, lead, data, "invent", preview, "\n".join(tail), WITH_PYTHON)


def _building_python() -> Work[runtime.Files]:
    """The parts of the page's Python; or none, with a warning, where they can't be had."""
    try:
        runtime.check_can_build()
        return (yield from runtime.building(sympy=False))
    except QuetError as error:
        warn(
            "The page takes pupils' rules and makes their answer codes, but it can't read a rule "
            "or show its points, as Python could not be put in it. Marking is not affected. For "
            f"the full page, write this homework again with overwrite=True (--overwrite). {error}"
        )
        return {}


def blanks_of(position: Position, one: Request) -> Json:
    """What the page's sentences say of a number that needs a rule."""
    around = listing(sorted(position.neighbors_of(one.number)))
    return {"number": one.number, "aim": one.aim, "around": around}


def _entry(pupil: Pupil, clue: str, handout: Handout) -> Json:
    position = handout.position
    asked = [blanks_of(position, one) for one in handout.requests]
    found = {"name": pupil.name, "clue": clue, "id": handout.fingerprint, "cells": position.cells}
    return found | {"asked": asked, "offered": handout.offered}


def _screens(handout: Handout, practice: bool) -> Iterator[Screen]:
    """A view for each number that is asked about."""
    _, position, requests, lists, _ = handout
    sections = notes(lists, position.n**2, practice)
    for one in requests:
        yield Screen("", "", shaded(position, requests, one.number), sections=sections)


def notes(lists: Sequence[WordList], top: int, practice: bool) -> list[Json]:
    """What a pupil is given to think with, and how their rules are marked."""

    def term(word: Word) -> Json:
        here = word.rule and not practice and listing(bits(members(word.rule, top)), most=top)
        detail = f"{word.meaning} Here: {here}.".strip() if here else word.meaning
        return item(word.text, word.text, detail=detail)

    ways = [item(way, way, detail=said, code=True) for way, said in WAYS.items()]
    sections = [section(key, "notes", heading, map(term, words)) for key, heading, words in lists]
    return [
        *sections,
        section("ways", "notes", "Ways to write a rule", ways),
        marks_section(STATED),
    ]


def _preview(pupil: Pupil, clue: str, handout: Handout) -> str:
    """The task as plain HTML, for where no script runs."""
    position, asked = handout.position, {one.number for one in handout.requests}
    rows = (
        "".join(f"<td><mark>{k}</mark>" if k in asked else f"<td>{k}" for k in row)
        for row in rows_of(position.cells, position.n)
    )
    lines = [WORDS["status"].format(**blanks_of(position, one)) for one in handout.requests]
    lines += [f"{it.heading}: {'; '.join(w.text for w in it.words)}" for it in handout.lists]
    return (
        f"<details><summary>{escape(pupil.name)} <small>{escape(clue)}</small></summary>"
        f"<table><tr>{'<tr>'.join(rows)}</table>"
        f"<ul><li>{'<li>'.join(map(escape, lines))}</ul></details>"
    )
