"""Which numbers a rule names one by one, however that is written.

Change a number that is written in a rule. If the rule has an idea, many of its answers change. If
the number is a name, as 5 is in "k = 5" and in "(k − 5)(k − 8) = 0", just one answer is lost,
whichever way it changes. If it is a bound, one is lost one way, and another gained the other way.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from quetwidgets.errors import QuetError
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.terms import Term
from quetwidgets.rules.bodies import Formula
from quetwidgets.rules.rule import Rule

_LISTING = {"listed", "in", "choice", "input", "number", "="}


class Naming(NamedTuple):
    """The numbers that a rule names, and for each of its bounds those that lie right beside it."""

    named: set[int]
    bounded: list[int]


def term_of(rule: Rule) -> Term | None:
    """None for a function that is no formula."""
    return rule.body.meaning.term if rule.body.meaning else rule.body.term


def integers_in(rule: Rule) -> list[int]:
    """The numbers that are written in a rule, in order."""
    found: list[int] = []

    def note(number: int) -> int:
        found.append(number)
        return number

    if term := term_of(rule):
        _mapped(term, note)
    return found


def _mapped(term: Term, swap: Callable[[int], int]) -> Term:
    """The term with each number swapped, also those within the recipe of a class."""

    def value(thing: Any) -> Any:
        if isinstance(thing, tuple):
            return tuple(map(value, thing))
        return swap(thing) if type(thing) is int else thing

    return Term(term.op, tuple(_mapped(arg, swap) for arg in term.args), value(term.value))


def names_members(rule: Rule) -> bool:
    """Whether any part of its formula is plainly a list, as "k = 3" and "one of 5, 8" are."""
    parts = rule.body.meaning.term.walk() if rule.body.meaning else ()
    claims = (part for part in parts if part.op in {"listed", "in", "="})
    return any({inner.op for inner in claim.walk()} <= _LISTING for claim in claims)


def naming(
    rule: Rule, numbers: Sequence[int], accepted: set[int], accepts: Callable[[Rule, int], bool]
) -> Naming:
    """Try each of a rule's written numbers. Of `numbers`, the rule itself takes the `accepted`."""

    def changes(places: set[int], new: int) -> set[int] | None:
        """The answers that change, or None if more than one is lost or more than one gained."""
        other = _with(rule, [new if i in places else old for i, old in enumerate(written)])
        changed: set[int] = set()
        if other is None:
            return set()
        for k in numbers:
            if accepts(other, k) != (k in accepted):
                changed.add(k)
                if len(changed & accepted) > 1 or len(changed - accepted) > 1:
                    return None
        return changed

    written, found = integers_in(rule), Naming(set(), [])
    trials = [(old, {place}) for place, old in enumerate(written)]
    # A name that is written twice is lost only when both change.
    repeats = {old for old in written if written.count(old) > 1}
    trials += [(old, {i for i, other in enumerate(written) if other == old}) for old in repeats]
    for old, places in trials:
        if (up := changes(places, old + 1)) is None or (down := changes(places, old - 1)) is None:
            continue
        if not up & down and len(up) < 2 and len(down) < 2 and len(places) == 1:
            found.bounded.extend(up | down)
        # A small change of 9 in "k mod 9 = 7" loses only 16, but a large one loses 7 as well.
        elif len(lost := up & down) == 1:
            far = (changes(places, new) or set() for new in (old // 2, 2 * old) if new != old)
            found.named.update(lost.intersection(*far))
    return found


def _with(rule: Rule, written: list[int]) -> Rule | None:
    """The rule with these numbers in place of its own, if that is a rule."""
    term, meaning, numbers = term_of(rule), rule.body.meaning, iter(written)
    assert term is not None
    try:
        changed = _mapped(term, lambda _: next(numbers))
        return Rule.of(Formula(Meaning(changed, bool(meaning and meaning.python))), "")
    except QuetError:
        return None
