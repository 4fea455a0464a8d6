"""NumberClass: a rule of ours that has a name, explains its answers, and combines with others."""

import sys
from collections.abc import Iterable
from itertools import islice
from typing import Any

from quetwidgets.core.roles import TESTS
from quetwidgets.errors import RuleError, Uncomputable, is_users_file, warn
from quetwidgets.formulas.classes import record as records
from quetwidgets.formulas.classes.record import ClassRecord, argument
from quetwidgets.rules.at import Site
from quetwidgets.rules.named import NamedRule
from quetwidgets.rules.rule import Rule, as_rule, combined
from quetwidgets.words import capital


class NumberClass(NamedRule[ClassRecord]):
    """A named class of integers. Call it for a yes or no, and ask it `why`.

        label, name  how it is shown, and how it is written after `qw.classes.`
        wants        what follows "rule 3 wants"
        definition   what its members are, in a sentence
        oeis         the number of its sequence in the OEIS, or None
        topics       one or more of `qw.classes.TOPICS`
        rarity       how many times less readily it comes to mind than "even" does

    `&` is and, `|` is or, and `~` is not. `+ n` and `- n` shift the members. Python's own `and`,
    `or` and `not` can't join classes.

    >>> from quetwidgets.classes import odd, prime
    >>> (prime - 1).wants
    'a number that is 1 less than a prime'
    >>> (odd & ~prime).label
    'Odd and not prime'
    """

    SHOWN = (*NamedRule.SHOWN, "rarity", "topics", "wants")
    _HOME = "quetwidgets.classes"

    def __init__(self, record: ClassRecord) -> None:
        super().__init__(record)
        self.words, self.name, self.oeis = record.words, record.words.name, record.oeis
        self.topics, self.rarity = record.topics, record.rarity

    @property
    def wants(self) -> str:
        """The words that follow "rule 16 wants" in a fault."""
        return self.words.wants

    @property
    def definition(self) -> str:
        """What its members are, in a sentence."""
        kind, *arguments = self.record.recipe
        by = arguments[1] if kind == "shift" else 0
        # Pupils list the squares from 1, and then can't see why 1 is a square + 1.
        if by > 0 and not self.reads_board and holds(self, [by]):
            return f"{capital(self.wants)}, counting 0 + {by}."
        return self.words.definition or f"{capital(self.wants)}."

    def _limit(self) -> str:
        digits = self.record.digits
        return f"It refuses a number of over {digits:,} digits." if digits else ""

    def _examples(self) -> dict[str, object]:
        if self.reads_board:
            site = Site(2, 0, (1, 3, 2, 4))
            return {
                "a = qw.Arrangement([[1, 3], [2, 4]], qw.classes.anything)": None,
                "a.rules[1] = rule  # It is asked about 3 and 2.": None,
                "a.check().ok": all(self.test(k, site).value for k in (3, 2)),
            }
        first = [*islice(filter(self, range(1, 400)), 5)] or [1]
        stop = max(first[-1], 16) + 1
        return {
            f"[k for k in range(1, {stop}) if rule(k)]": [*filter(self, range(1, stop))],
            f"rule.why({first[-1]})": self.why(first[-1]),
        }

    def __call__(self, m: int, at: Any = None) -> bool:
        return self.record.examine(m, at)[0]

    def why(self, m: int, at: Any = None) -> str:
        """Say why m belongs to the class, or why not. A game passes the board as `at`.

        >>> import quetwidgets as qw
        >>> qw.classes.squarefree.why(12)
        '12 = 2²·3 has a repeated prime'
        """
        return self.record.why(m, at)

    def __contains__(self, k: int) -> bool:
        return self(k)

    def __bool__(self) -> bool:
        # Inside a function, `find_slips` warns once where this would at every call.
        caller = sys._getframe(1).f_code
        if caller.co_name == "<module>" and is_users_file(caller.co_filename):
            warn(
                f"“{self.label}” is a class, so `and`, `or` and `not` take it for a plain yes. "
                "Join classes with &, | and ~, or apply them, as in odd(k) and prime(k)."
            )
        return True

    def __and__(self, other: object) -> Any:
        return joined("and", self, other)

    def __or__(self, other: object) -> Any:
        return joined("or", self, other)

    def __rand__(self, other: object) -> Any:
        return joined("and", other, self)

    def __ror__(self, other: object) -> Any:
        return joined("or", other, self)

    def __invert__(self) -> "NumberClass":
        return negated(self)

    def __add__(self, amount: object) -> "NumberClass":
        return self.of_record(records.shifted(self.record, amount))

    __radd__ = __add__

    def __sub__(self, amount: object) -> "NumberClass":
        return self + -argument(amount, "A shift")


def holds(rule: NumberClass, numbers: Iterable[int]) -> bool:
    """Whether a class is known to hold all the numbers."""
    try:
        return all(map(rule, numbers))
    except Uncomputable:
        return False


def negated(thing: object) -> NumberClass:
    """The numbers outside a class, a set, or a class with a label of its own."""
    rule = as_rule(thing, TESTS)
    if not isinstance(record := rule.body.record, ClassRecord):
        raise RuleError(f"“{rule.label}” is your own function: shift or negate it inside itself.")
    return NumberClass(records.negated(record))


def joined(joint: str, first: object, second: object) -> Rule:
    """Two rules joined by "and" or "or": a class, unless a formula or the user's code is in it."""
    rule: Rule = combined(joint, first, second)
    record = rule.body.record
    return NumberClass(record) if isinstance(record, ClassRecord) else rule
