"""The page on which rules are invented. js/tasks/invent.ts keeps them as text."""

import re
from collections.abc import Sequence
from functools import cache

from quetwidgets.arranging.board.stills import TITLE
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.search.table import bits
from quetwidgets.boards.parts import Json, Screen, item, section
from quetwidgets.classes import members
from quetwidgets.classroom.tasks.invent_scheme import LONGEST, STATED, Request, scale
from quetwidgets.classroom.tasks.invent_sheet import HOW_TO_PLAY, WAYS, Word, WordList, shaded
from quetwidgets.classroom.tasks.pages import task_page
from quetwidgets.formulas.reader.grammar import grammar
from quetwidgets.words import listing

_FILLERS = "the some for number numbers integer integers inclusive lambda math sympy"
_WORDS = {
    "status": "Write a rule for {number}. It must accept {around}. Aim for at most {aim} in all.",
    "written": "All {count} rules are written. Check them, then copy your answer code.",
    "unasked": "{number} needs no rule. Choose a shaded number.",
    "rules": "Your rules",
    "unwritten": "No rule yet",
    "box": "Rule {number}",
    "hint": "Type a rule, such as k mod 10 = 3",
    "unread": "This page can't read formulas. Your teacher's computer will, when it marks them.",
    "name": "The name “{word}” is not known. Check its spelling, or see the ways to write a rule.",
    "bracket": "This bracket has no partner.",
    "long": f"A rule can have at most {LONGEST} characters. The rest will be cut off.",
    "tray": "To test rule {number}, tick the numbers that it accepts",
    "misfit": "A rule for {number} must accept {missed} too.",
    "any": "A rule that accepts any number earns nothing.",
    "worth": "If it accepts just these {count}, and is no bare list, it earns {points} of {full}.",
}


@cache
def _known() -> set[str]:
    """Every word that may stand in a formula, so that the page can point at any other."""
    return _names(" ".join([*grammar().words, _FILLERS]))


def _names(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{3,}", text.lower()))


def page(
    title: str,
    fingerprint: str,
    position: Position,
    requests: Sequence[Request],
    lists: Sequence[WordList],
    practice: bool,
) -> str:
    top = position.n**2

    def term(word: Word) -> Json:
        here = word.rule and not practice and listing(bits(members(word.rule, top)), most=top)
        detail = f"{word.meaning} Here: {here}.".strip() if here else word.meaning
        return item(word.text, word.text, detail=detail)

    ways = [item(way, way, detail=said, code=True) for way, said in WAYS.items()]
    sections = [section("ways", "notes", "Ways to write a rule", ways)]
    sections += [section(key, "notes", heading, map(term, words)) for key, heading, words in lists]
    sections.append(section("marks", "notes", "Marks", [item("scheme", STATED)]))
    screens = [
        Screen(TITLE, "", shaded(position, requests, one.number), sections=sections)
        for one in requests
    ]
    asked = [
        {"number": one.number, "aim": one.aim, "scale": scale(one.aim, top)}
        | {"around": sorted(position.neighbors_of(one.number))}
        for one in requests
    ]
    data: Json = {"kind": "invent", "id": fingerprint, "cells": position.cells, "asked": asked}
    named = _names(" ".join(word.text for one in lists for word in one.words))
    data |= {"known": sorted(_known() | named), "longest": LONGEST}
    return task_page(title, HOW_TO_PLAY.format(top=top), screens, _WORDS, data)
