"""A list of the user's rules to draw from, for either game."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from quetwidgets.core.roles import TESTS
from quetwidgets.errors import InputError, RuleError, warn
from quetwidgets.rules.report import slip_warnings
from quetwidgets.rules.rule import Rule, as_rule, is_new
from quetwidgets.words import quote

MOST_RULES = 200


def read_listed(rules: Any, game: str) -> list[Rule]:
    """The different rules of a list, or of a game's own `rules`, in order."""
    things = rules.values() if isinstance(rules, Mapping) else rules
    if isinstance(things, str | bytes) or not isinstance(things, Iterable):
        some = '"k mod 4 = 1", lambda k: k > 9' if game == TESTS else '"2m", lambda m: m + 3'
        raise InputError(f"The rules are a list, such as [{some}], not {quote(rules)}.")
    listed = list(islice(things, MOST_RULES + 1))
    if not listed:
        raise InputError("The list of rules is empty. Give some, or leave it out to use ours.")
    if len(listed) > MOST_RULES:
        raise InputError(f"The list of rules is past the limit of {MOST_RULES}. Shorten it.")
    found = []
    for place, thing in enumerate(listed, 1):
        try:
            found.append(rule := as_rule(thing, game))
        except RuleError as error:
            error.args = (f"Rule {place} of the list: {error.args[0]}",)
            raise
        for warning in slip_warnings(rule, f"“{rule.label}”") if is_new(thing) else ():
            warn(warning)
    if isinstance(rules, set | frozenset):
        found.sort(key=lambda rule: rule.label)
    # Lambdas made in a loop share their code and their label, but are different rules.
    return list({rule.recipe or rule.body.meaning or id(rule): rule for rule in found}.values())


def title_of(rule: Rule) -> str:
    """Its label, or for a bare lambda that is plainly a formula, that formula."""
    return str(rule.body.meaning.text) if rule.is_code and rule.body.meaning else rule.label
