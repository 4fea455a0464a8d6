"""What a rule that a pupil wrote earns: a point for fitting, and up to four for being tight.

Marking and the pupil's page both run this.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from quetwidgets.arranging.naming import integers_in
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.tightness import Tightness, tightness
from quetwidgets.classroom.names import name_key, tidy
from quetwidgets.errors import FormulaError, RuleError
from quetwidgets.formulas.terms import Term
from quetwidgets.rules.pools import title_of
from quetwidgets.rules.rule import Rule, as_rule

FULL, GOOD = 5, 4
LARGEST = 100
LONGEST = 120
"""Characters in a rule: as many as an answer code has room for."""
STATED = (
    f"A rule that fits earns 1 point, and up to {FULL - 1} more for being tight: all {FULL - 1} if "
    "it accepts no more numbers than its aim, and otherwise in proportion to the numbers that it "
    f"turns away, rounded down. With a number over {LARGEST} in it, it earns only the 1. A rule "
    "that does not fit, a list of the neighbors and “any number” earn nothing."
)


class Request(NamedTuple):
    """A number that needs a rule. `key` is one that accepts just `aim` numbers."""

    number: int
    aim: int
    key: str
    concepts: tuple[str, ...]


class Rated(NamedTuple):
    """A typed rule as it was read, and what it earns. `is_own` if it is the teacher's."""

    rule: Rule
    tightness: Tightness
    points: int
    comment: str
    is_own: bool


def points_for(rated: Tightness) -> int:
    return 1 + int((FULL - 1) * rated.credit) if rated.cause == "rule" else 0


def scale(aim: int, top: int) -> list[int]:
    """The points of a fitting rule, by how many numbers it accepts."""
    sizes = (Tightness("rule", frozenset(range(size)), aim, top) for size in range(top))
    return [*map(points_for, sizes), 0]


def rate(position: Position, number: int, aim: int, typed: str, offered: Sequence[Rule]) -> Rated:
    """Mark a typed rule. Raises RuleError if it can't be read. `offered` are the teacher's."""
    if len(text := tidy(typed)) > LONGEST:
        raise FormulaError(f"A rule can have at most {LONGEST} characters. Shorten it.")
    own = _named(text, offered)
    rule = own or as_rule(text, "arranging")
    rated = tightness(position, number, rule, aim)
    if own:
        rated = replace(rated, cause="rule" if rated.cause == "list" else rated.cause, doubt="")
    elif rated.cause == "rule" and (term := rule.body.term) and term.uses("neighbors"):
        rated = replace(rated, cause="list", trouble="copies the neighbors", doubt="")
    points, comment = points_for(rated), rated.sentence
    if rated.cause == "rule":
        comment = f"It fits, and accepts {rated.accepted} of {rated.top}. The aim is {aim}."
        # With large numbers, "k divides" the neighbors' product would always do.
        new = set(integers_in(rule)).difference(*map(integers_in, offered))
        if any(abs(written) > LARGEST for written in new):
            points, comment = 1, f"It fits, but it has a number over {LARGEST}."
    return Rated(rule, rated, points, comment, bool(own))


def _named(text: str, offered: Sequence[Rule]) -> Rule | None:
    """The teacher's rule that this is the name or the formula of."""

    def plain(words: str) -> str:
        return re.sub(r"^k is (an? )?|[\s“”\"]|\.$", "", name_key(words))

    term = term_in(text)
    for rule in offered:
        is_named = plain(text) in {plain(rule.label), plain(title_of(rule))}
        if is_named or (rule.body.meaning and rule.body.meaning.term == term):
            return rule
    return None


def term_in(text: str) -> Term | None:
    with suppress(RuleError):
        return as_rule(text, "arranging").body.term
    return None
