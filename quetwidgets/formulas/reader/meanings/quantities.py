"""The lists that a number has, such as its even digits, and the members of rising sequences."""

from typing import Any, NamedTuple

from quetwidgets.formulas.kinds import MANY, NUMBER, kind_of
from quetwidgets.formulas.operations import OPERATIONS
from quetwidgets.formulas.reader.chart import Reading
from quetwidgets.formulas.reader.meanings.algebra import count_where, each, formula
from quetwidgets.formulas.reader.meanings.common import (
    IT,
    ONE,
    SUBJECT,
    about,
    all_of,
    has,
    is_constant,
    swapped,
)
from quetwidgets.formulas.terms import Term, make

# "factors" are the prime factors with their repeats. They are no list of a formula's.
_TOTALS = {
    ("count", "divisors"): "d",
    ("sum", "divisors"): "sigma",
    ("count", "primes"): "omega",
    ("product", "primes"): "rad",
    ("max", "primes"): "largest_prime_factor",
    ("sum", "digits"): "digit_sum",
    ("count", "factors"): "bigomega",
    ("sum", "factors"): "prime_factor_sum",
    ("product", "factors"): "abs",
}


class Things(NamedTuple):
    """Those of a list that pass a `test`, each raised to a `power`."""

    items: Term
    test: Term | None = None
    power: int = 1


def item(term: Term) -> Reading:
    """A number after a word. "Power of 2 + 1" is hardly a power of 3."""
    is_plain = term.op in {"number", "^", "choice", "neg"}
    return Reading(term, 2 if is_constant(term) and not is_plain else 0)


def of(measure: Term, owner: Term) -> Term | None:
    return swapped(measure, IT, owner) if has(measure, IT) else None


def measure_of(measure: Term, owner: Term) -> Reading:
    """In "a digit sum of 5 or more", the 5 owns nothing."""
    return Reading(of(measure, owner), 3 * is_constant(owner))


def whose(owner: Term, measure: Term) -> Term | None:
    return of(measure, owner)


def share(fraction: Term, whole: Term) -> Term:
    top, bottom = fraction.args
    return make("/", whole if top.value == 1 else make("*", top, whole), bottom)


def divided(op: str, division: Term) -> Term | None:
    return make(op, *division.args) if division.op == "/" else None


def things(items: Term) -> Things | None:
    return Things(items) if items.op in OPERATIONS and OPERATIONS[items.op].gives in MANY else None


def proper_divisors() -> Things:
    return Things(make("divisors", IT), formula("S < abs(it)"))


def all_prime_factors() -> Things:
    return Things(make("factors", IT))


def primes_of(some: Things) -> Things | None:
    return None if some.test else Things(make("primes", some.items))


def raised(power: str, some: Things) -> Things:
    return some._replace(power=int(power))


def only(*parts: Any) -> Things:
    (some,) = all_of(Things, parts)
    for test in all_of(Term, parts):
        some = some._replace(test=make("and", some.test, test) if some.test else test)
    return some


def belonging(*parts: Any) -> Things | None:
    (some,), (owner,) = all_of(Things, parts), all_of(Term, parts)
    items = of(some.items, owner)
    test = some.test and swapped(some.test, IT, owner)
    return Things(items, test, some.power) if items else None


def total(op: str, some: Things) -> Term | None:
    """Their count, sum, product, max or min, as one named function if there is one."""
    items, test, power = some
    is_of_one = items.op == "factors" or [*map(kind_of, items.args)] == [NUMBER]
    if not test and power == 1 and is_of_one and (op, items.op) in _TOTALS:
        return make(_TOTALS[op, items.op], *items.args)
    if items.op == "factors":
        return None
    one = ONE if power == 1 else make("^", ONE, power)
    if not test:
        if (op, items.op, power) == ("sum", "digits", 2):
            return make("digit_squares", *items.args)
        return make(op, items if power == 1 else each(ONE, items, one))
    test = about(ONE, test)
    if op != "count":
        # What fails the test counts as a number that changes nothing.
        idle = make("max", items) if op == "min" else int(op == "product")
        return make(op, each(ONE, items, make("if", test, one, idle)))
    if items.op == ".." and (items.args[0].value, test.value) == (1, ("prime",)):
        return make("pi", items.args[1])
    return count_where((ONE, items), test)


class Sequence(NamedTuple):
    """A rising sequence: its member in place S, and the last place that holds at most S."""

    member: Term
    place: Term

    def nth(self, n: Term) -> Term:
        return swapped(self.member, SUBJECT, n)

    def up_to(self, x: Term) -> Term:
        return self.nth(swapped(self.place, SUBJECT, x))

    def after(self, x: Term) -> Term:
        if self.member.op == "prime":
            return make("next_prime", x)
        return self.nth(make("+", swapped(self.place, SUBJECT, x), 1))

    def before(self, x: Term) -> Term:
        return self.up_to(_integer_below(x))

    def onward(self, x: Term) -> Term:
        if self.member.op == "*":
            return formula("B*ceil(A/B)", x, self.member.args[0])
        return self.after(_integer_below(x))

    def nearest(self, x: Term) -> list[Term]:
        """A half is rounded up at school. In other sequences, nothing says which way a tie goes."""
        if self.member.op == "*":
            return [formula("B*round(A/B)", x, self.member.args[0])]
        ends = x, self.up_to(x), self.after(x)
        return [formula(f"B if A - B {sign} C - A, else C", *ends) for sign in "<≤"]


def _integer_below(x: Term) -> Term:
    return formula("ceil(A) - 1" if x.args else "A - 1", x)


def sequence(pair: Term) -> Sequence:
    return Sequence(*pair.args)


def member(which: str, *parts: Any) -> Any:
    return getattr(all_of(Sequence, parts)[0], which)([*all_of(Term, parts), IT][0])


def first_members(count: Term, rising: Sequence) -> Things:
    return Things(each(ONE, make("..", 1, count), rising.nth(ONE)))
