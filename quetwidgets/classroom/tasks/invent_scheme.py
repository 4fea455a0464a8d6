"""What a rule that a pupil wrote earns: a point for fitting, and up to four for being tight."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from quetwidgets.arranging.position import Position
from quetwidgets.arranging.tightness import Tightness, integers_in, tightness
from quetwidgets.classroom.names import name_key
from quetwidgets.classroom.tasks.task import Invention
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
    "that does not fit, a bare list and “any number” earn nothing."
)
_NUMBERS = re.compile(r"\d+(?:(?:,| or| and|, or|, and) ?\d+)+")


class Request(NamedTuple):
    """A number that needs a rule. `key` is one that accepts just `aim` numbers."""

    number: int
    aim: int
    key: str
    concepts: tuple[str, ...]


def points_for(rated: Tightness) -> int:
    return 1 + int((FULL - 1) * rated.credit) if rated.cause == "rule" else 0


def scale(aim: int, top: int) -> list[int]:
    """The points of a fitting rule, by how many numbers it accepts."""
    return [points_for(Tightness("rule", size, aim, top)) for size in range(top)] + [0]


def rate(
    position: Position, request: Request, text: str, offered: Sequence[Rule]
) -> tuple[Invention, Tightness | None]:
    """Mark a typed rule; its rating is None if it can't be read. `offered` are the teacher's."""
    number, own = request.number, _named(text, offered)
    try:
        rule = own or as_rule(f"one of {text}" if _NUMBERS.fullmatch(text) else text, "arranging")
    except RuleError as error:
        why = f"{error.problem} {error.offer}" if isinstance(error, FormulaError) else str(error)
        return Invention(number, text, None, 0, f"It can't be read. {why}".strip()), None
    rated = replace(tightness(position, number, rule), tightest=request.aim)
    if rated.cause == "list" and own:
        rated = replace(rated, cause="rule")
    elif (
        rated.fits and not own and (term := rule.body.term) and _hides_a_list(term, rated.accepted)
    ):
        rated = replace(rated, cause="list")
    points, comment = points_for(rated), rated.sentence
    if rated.cause == "rule":
        comment = (
            f"It fits, and accepts {rated.accepted} of {rated.top}. The aim was {request.aim}."
        )
        if not own and _large_numbers(rule) - set().union(*map(_large_numbers, offered)):
            points, comment = 1, f"It fits, but it has a number over {LARGEST}."
    is_key = rated.accepted == request.aim and _term(request.key) == _term(text)
    return Invention(number, text, rule, points, comment, bool(own) or is_key), rated


def _named(text: str, offered: Sequence[Rule]) -> Rule | None:
    """The teacher's rule that this is the name or the formula of."""

    def plain(words: str) -> str:
        return re.sub(r"^k is (an? )?|[\s“”\"]|\.$", "", name_key(words))

    term = _term(text)
    for rule in offered:
        is_named = plain(text) in {plain(rule.label), plain(title_of(rule))}
        if is_named or (rule.body.meaning and rule.body.meaning.term == term):
            return rule
    return None


def _term(text: str) -> Term | None:
    with suppress(RuleError):
        return as_rule(text, "arranging").body.term
    return None


def _hides_a_list(term: Term, accepted: int) -> bool:
    """Whether it is a list in disguise, as "k divides product(neighbors)" is."""
    lengths = (len(part.args) for part in term.walk() if part.op == "choice")
    return term.uses("neighbors") or any(length >= max(3, accepted - 1) for length in lengths)


def _large_numbers(rule: Rule) -> set[int]:
    """A rule's numbers over LARGEST. With those, "k divides" a product would always do."""
    return {number for number in integers_in(rule) if abs(number) > LARGEST}
