"""The rules that an ending is played under: ours for each level and topic, or the teacher's."""

from functools import cache, partial
from typing import Any, NamedTuple

from quetwidgets import alter
from quetwidgets.alterations.presets import PRESETS
from quetwidgets.classroom.tasks.own_rules import OwnRules, frozen, given_rules
from quetwidgets.errors import InputError, RuleError, Uncomputable
from quetwidgets.files.stored_rules import needs_records
from quetwidgets.rules.report import survey, trouble
from quetwidgets.rules.rule import Rule
from quetwidgets.rules.table import Precedent
from quetwidgets.words import listing


class Difficulty(NamedTuple):
    """The moves to a win, the values that may come up, and the ready games that lend rules."""

    length: int
    values: range
    presets: tuple[str, ...]


_VALUES = range(-200, 201)
_INPUTS = sorted(_VALUES, key=abs)
DIFFICULTIES = {
    "starter": Difficulty(2, range(1, 41), ("tiny", "adding")),
    "easy": Difficulty(2, range(1, 101), ("arithmetic", "digits")),
    "medium": Difficulty(3, _VALUES, ("arithmetic", "primes")),
    "hard": Difficulty(4, _VALUES, ("primes", "divisors")),
}
# A rule must give an answer for these, or it is taken to run away.
_SMALL = 20


@cache
def _topics() -> dict[str, list[Rule]]:
    presets = {"primes": "primes", "divisibility": "divisors", "digits": "digits"}
    residues = [alter.power_mod(2, 11), alter.power_mod(3, 11), alter.exponential_mod(2, 13)]
    residues += [alter.exponential_mod(3, 7), alter.inverse_mod(13), alter.power_mod(2, 13)]
    found = {topic: _rules_of(preset) for topic, preset in presets.items()}
    return found | {"residues": [*residues, alter.plus(1), alter.plus(2), alter.linear(2, 1)]}


def _rules_of(*presets: str) -> list[Rule]:
    lines = (PRESETS[name].rows + PRESETS[name].columns for name in presets)
    return list(dict.fromkeys(rule for line in lines for rule in line))


def check_topic(topic: str | None) -> None:
    if topic and topic not in _topics():
        known = listing(map(repr, _topics()), "or")
        raise InputError(f"On the torus the topic is {known}, not {topic!r}. Or give your rules.")


def our_rules(level: str, topic: str | None) -> list[Rule]:
    return _topics()[topic] if topic else _rules_of(*DIFFICULTIES[level].presets)


def own_rules(rules: Any, n: int) -> OwnRules:
    found, _ = given_rules(rules, "alterations", partial(_idle, n))
    return frozen(found, "alterations", n, _INPUTS, _table)


def _idle(n: int, rule: Rule) -> str:
    """Why no move of an ending could be made by this rule, if none could."""
    _table(rule)
    if rule.reads_board:
        return ""
    answers = (answer.value for answer in survey(rule.alter, _INPUTS).values())
    small = [values for values in answers if values and all(v in _VALUES for v in values)]
    if not small:
        return f"gives no values from {_VALUES[0]} to {_VALUES[-1]}, where an ending's must stay"
    if not any(value % n for values in small for value in values):
        return f"gives only multiples of {n}, which go nowhere on this torus"
    return ""


def _table(rule: Rule) -> list[Precedent]:
    """Check a rule. For a function, return its values for all the integers that may come up."""
    if rule.reads_board:
        return []
    is_python = needs_records(rule, "alterations")
    answers = survey(rule.alter, _INPUTS if is_python else range(_SMALL + 1))
    for m, answer in answers.items():
        if answer.kind == "unknown" and abs(m) <= _SMALL:
            raise Uncomputable(trouble(f"“{rule.label}”", m, answer))
        # A formula may have no value here and there, and endings keep clear of those places.
        if answer.kind == "error" and is_python and m > 0:
            raise RuleError(trouble(f"“{rule.label}”", m, answer))
    if not any(answer.value for answer in answers.values()):
        raise RuleError(trouble(f"“{rule.label}”", 1, answers[1]))
    return [
        Precedent(m, answer)
        for m, answer in answers.items()
        if is_python and not rule.body.meaning and answer.value
        if all(value in _VALUES for value in answer.value)
    ]
