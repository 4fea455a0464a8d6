"""The questions on which a rule that has travelled must give its author's answers."""

import copy
from collections.abc import Iterator
from typing import Any

from quetwidgets import alter
from quetwidgets.core.grid import Grid
from quetwidgets.core.roles import ALTERS
from quetwidgets.core.stored import Json
from quetwidgets.rules.at import Site
from quetwidgets.rules.call import WAYS
from quetwidgets.rules.results import Answer
from quetwidgets.rules.rule import Rule
from quetwidgets.words import show

_INPUTS = (*range(1, 25), 0, -1, -2, -7, -12, 30, 36, 49, 60, 64, 97, 100, 210, 360, 1000, 9973)


def questions(rule: Rule, game: str, shape: Grid) -> Iterator[tuple[int, Site | None]]:
    """Each m and site to ask. Notebooks of release 2 hold the answers, so they never change."""
    top = shape.top
    for turn, m in enumerate(_INPUTS if game == ALTERS else range(1, min(top, 40) + 1)):
        cells: list[Any] = [(square + turn) % top + 1 for square in range(top)]
        crossing: tuple[Rule, ...] = ()
        if game == ALTERS:
            cells = [k if k % 3 else None for k in cells]
            crossing = alter.plus(1), alter.plus(2)
        yield m, Site(shape, turn * 7 % top, cells, crossing) if rule.reads_board else None


def answers(rule: Rule, game: str, shape: Grid, brief: bool) -> Iterator[str]:
    """What the rule gives for each question, in words, up to the first that is out of reach."""
    twin = rule.reporting(None)
    twin.body = copy.copy(rule.body)  # A stop here must not shorten the rule's time in play.
    for m, site in questions(rule, game, shape):
        answer = twin.ask(m, site, WAYS[game], brief)
        if answer.kind == "unknown":
            return
        yield _in_words(answer)


def difference(rule: Rule, source: Json) -> tuple[int, str, str | None] | None:
    """The first question that it answers otherwise than on record, with both answers.

    The second is None where it is out of reach here.
    """
    game, shape = source["game"], Grid(**source["shape"])
    found = answers(rule, game, shape, brief=False)
    for due, (m, _) in zip(source["answers"], questions(rule, game, shape), strict=False):
        if (now := next(found, None)) != due:
            return m, due, now
    return None


def _in_words(answer: Answer) -> str:
    if answer.kind != "value":
        return "an error" if answer.kind == "error" else "no answer yet"
    if isinstance(answer.value, bool):
        return "yes" if answer.value else "no"
    first = " or ".join(show(m, 24) for m in answer.value[:4]) or "no value"
    return f"{first}, with others, {show(sum(answer.value))} in all" if answer.value[4:] else first
