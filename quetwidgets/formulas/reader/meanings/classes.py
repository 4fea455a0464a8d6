"""Classes of numbers: from lists, from the catalog, from what a number has, and from each other."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

from quetwidgets.errors import FormulaError, QuetError
from quetwidgets.formulas.classes.index import BUILDERS, CATALOG
from quetwidgets.formulas.classes.record import KNOWN, LARGEST_ARGUMENT
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.kinds import MANY, kind_of
from quetwidgets.formulas.reader.chart import DOUBT, Reading
from quetwidgets.formulas.reader.meanings import algebra, quantities
from quetwidgets.formulas.reader.meanings.algebra import Terms, formula
from quetwidgets.formulas.reader.meanings.common import (
    IT,
    ONE,
    SUBJECT,
    about,
    all_of,
    is_constant,
    marked,
    swapped,
)
from quetwidgets.formulas.reader.meanings.quantities import Sequence, Things
from quetwidgets.formulas.terms import Term, make, number

PLURAL = make("whole", SUBJECT, value="plural")
_FAMILY_OF = {
    ("divides", SUBJECT): "divisor_of",
    ("=", make("d", SUBJECT)): "with_divisors",
    ("=", make("digit_sum", SUBJECT)): "digit_sum",
}


class Values(NamedTuple):
    """Numbers and ranges in a list, and the word that joins them."""

    items: Terms
    joint: str = ","


class Several(Values):
    """A list for each number of which a phrase is meant, as in "multiple of 2 or 3"."""


def joined(joint: str, *terms: Term) -> Term:
    return reduce(partial(make, joint), terms)


def for_each(build: Callable[..., Any], *parts: Any) -> Term | None:
    (found,) = all_of(Several, parts)
    items = (make("choice", item) if item.op == ".." else item for item in found.items)
    terms = [build(*(item if part is found else part for part in parts)) for item in items]
    return joined(found.joint, *terms) if all(terms) else None


def values(first: Term | Terms) -> Values:
    return Values(first, "or") if isinstance(first, tuple) else Values((first,))


def append(joint: str, some: Values, item: Term) -> Reading | None:
    """In "a power of 3 or k < 5", the k more likely begins a new claim."""
    if item.op == ".." and some.items[1:] and algebra.step_of((*some.items, item.args[0])):
        return None  # 2, 4, 6 ... 20
    cost = 0 if is_constant(item) and is_constant(some.items[-1]) else 2
    return Reading(Values((*some.items, item), joint), cost) if some.joint in {",", joint} else None


def continued(some: Values, end: Term) -> Values | None:
    return Values((found,), "or") if (found := algebra.progression(some.items, end)) else None


def range_of(low: Term, high: Term) -> Term | None:
    return make("..", low, high) if low.value < high.value else None


def several(*parts: Any) -> list[Several]:
    """A list with no joining word can be read both ways."""
    *joint, some = parts
    joints = joint or (["and", "or"] if some.joint == "," and some.items[1:] else [some.joint])
    return [Several(some.items, joint) for joint in joints]


def test(op: str, *args: Term) -> Term:
    return make(op, SUBJECT, *args)


def deny(term: Term) -> Term:
    return make("not", term)


def negate(mark: str, term: Term) -> list[Term]:
    """ "Not divisible by 2 and 3" may mean by neither. `mark` says how far the word may reach."""
    is_list = term.op == "and" and all(x.op != "is" for x in term.walk())
    parts = [x for x in term.walk() if x.op == "divides"] if is_list else []
    parts = parts if parts and joined("and", *parts) == term else []
    return [marked(mark, deny(term)), *([joined("and", *map(deny, parts))] if parts else [])]


def plural(term: Term) -> Term:
    return make("and", PLURAL, term)


def between(low: Term, high: Term) -> Term:
    if low.op == high.op == "number" and low.value > high.value:
        low, high = high, low
    return make("and", make("≤", low, SUBJECT), make("≤", SUBJECT, high))


def listed_values(some: Values) -> Term:
    return make("choice", *some.items)


def two_spans(*ends: Term) -> Term:
    return make("or", between(*ends[:2]), between(*ends[2:]))


def unmarked(term: Term) -> Term:
    return marked(None, term)


def among(some: Values) -> Term:
    lone = tuple(item for item in some.items if item.op != "..")
    tests = [make("and", test("whole"), between(*x.args)) for x in some.items if x.op == ".."]
    for listed in [algebra.choice(lone)] if lone else ():
        tests.insert(0, test("in" if kind_of(listed) in MANY else "=", listed))
    return joined("or", *tests)


def among_several(some: Values) -> Term | None:
    return among(some) if some.items[1:] or kind_of(some.items[0]) in MANY else None


def bare(some: Values) -> Reading | None:
    """Numbers alone stand for themselves, and "2^j + 1" for those of that form."""
    if all(map(is_constant, some.items)):
        return Reading(marked("bare", among(some)))
    body, *others = some.items
    letters = {letter.value for letter in body.free_letters()}
    if others or not (letters and body.args) or letters & {*"kmx"} or body.uses("mod", "input"):
        return None
    return Reading(test("form", body, number(0)), 1)


def residue(some: Values, n: Term) -> Term | None:
    """Nobody who writes k = 3 mod 4 means k = 3."""
    is_plain = all(map(is_constant, some.items))
    return for_each(partial(test, "≡"), Several(some.items, "or"), n) if is_plain else None


def family(name: str, *parts: Term | Terms) -> Term:
    """A class of the catalog's, which takes plain numbers."""
    signed = [(-1, x.args[0]) if x.op == "neg" else (1, x) for x in algebra.collect(*parts)]
    if any(x.op != "number" for _, x in signed):
        raise FormulaError("A plain number is due here.")
    try:
        return make("is", SUBJECT, value=BUILDERS[name](*(s * x.value for s, x in signed)).recipe)
    except QuetError as error:
        raise FormulaError(str(error)) from None


def no_class(name: str) -> None:
    if name in FUNCTIONS and name not in {"prime", "fib", "factorial"}:
        raise FormulaError(
            f"There is no class of {name} numbers. As a function, {name} needs brackets."
        )


def own(term: Term) -> Term:
    """A property of "it" as a class: the catalog's, if it has one, so that the two never differ."""
    term = swapped(term, IT, SUBJECT)
    subject, value = [*term.args, term][:2]
    name = _FAMILY_OF.get((term.op, subject))
    is_member = value.op == "number" and 0 < value.value <= LARGEST_ARGUMENT
    return family(name, value) if name and is_member else term


def factor_of(m: Term) -> Term:
    """Unlike "divides", it means a positive number."""
    return own(test("divides", m)) if m.op == "number" else test("divides", m)


def ending(digits: Term) -> Term | None:
    if digits.op == "number" and digits.value < 10:
        return family("ends_in", digits)
    width = len(str(digits.value)) if digits.op == "number" else 1
    return formula("abs(S) mod B = A", digits, number(10**width)) if is_constant(digits) else None


def beginning(digits: Term) -> Term | None:
    width = number(len(str(digits.value)))
    leading = formula("floor(abs(S)/10^(count(digits(S)) - B)) = A", digits, width)
    return leading if digits.op == "number" else None


def holding(digit: Term) -> Term | None:
    return formula("A in digits(S)", digit) if digit.op == "number" and digit.value < 10 else None


def decade(tens: Term) -> Term | None:
    return between(tens, number(tens.value + 9)) if tens.value in range(20, 100, 10) else None


def rounds_to(n: Term) -> Term | None:
    return formula("10*round(S/10) = A", n) if n.value % 10 == 0 and n.value % 100 else None


def counting(pair: Term) -> Term | None:
    """The numbers from a first one on, in steps."""
    first, step = (part.value for part in pair.args)
    if not step:
        return None
    found = make("≡", SUBJECT, first % step, step)
    return found if first <= step else make("and", found, test("≥", pair.args[0]))


def onward(some: Values, *more: Term) -> Term | Reading | None:
    """2, 5, 8, … If they don't rise evenly, the catalog's class that begins so is offered."""
    terms = (*some.items, *more)
    if step := algebra.step_of(terms):
        return counting(make("choice", some.items[0], step))
    first = [term.value for term in terms]
    if all(type(k) is int and 0 <= k < 1000 for k in first):
        for rule in (rule for rule in CATALOG if rule.rarity <= KNOWN):
            if [*filter(rule, range(first[0], first[-1] + 1))] == first:
                return Reading(rule.term.of(SUBJECT), DOUBT)
    raise FormulaError("These numbers don't rise in even steps. Say which ones you mean.")


def total_is(op: str, some: Things, amount: Term) -> Term | None:
    return (found := quantities.total(op, some)) and about(found, amount)


def count_is(amount: Term, *parts: Any) -> Term | None:
    return total_is("count", quantities.only(*parts), amount)


def none(some: Things) -> Term | None:
    return count_is(test("=", number(0)), some)


def some(these: Things) -> Term | None:
    is_own = these.test and not is_constant(these.items)
    return count_is(test("≥", number(1)), these) if is_own else None


def every(these: Things, being: Term | None = None) -> Term | None:
    """ "All its digits are odd", or "has only odd digits"."""
    due, these = (being, these) if being else (these.test, these._replace(test=None))
    return none(quantities.only(these, deny(due))) if due and not is_constant(these.items) else None


def not_every(these: Things, being: Term) -> Term | None:
    return some(quantities.only(these, deny(being)))


def measure_is(measure: Term, some: Values) -> Term | None:
    return about(measure, among(some)) if all(map(is_constant, some.items)) else None


def leaves(*parts: Term) -> Term:
    division, rest = parts if parts[0].op == "/" else parts[::-1]
    return about(make("mod", *division.args), rest)


def shift(*parts: Any) -> Term | None:
    """ "One or two more than a square". Each amount has the signs that lead back to the class."""
    *sides, target = parts
    ways = [
        make(sign, SUBJECT, amount)
        for amounts, signs in zip(sides[::2], sides[1::2], strict=True)
        for amount in amounts.items
        for sign in signs
    ]
    is_plain = all(is_constant(way.args[1]) for way in ways)
    return joined("or", *(about(way, target) for way in ways)) if is_plain else None


def offset(signs: str, target: Term, amount: Term) -> Term | None:
    """ "Prime + 1". The 1 of "k < 3 + 1" and of "divides k + 1" belongs to the sum."""
    end = target.args[1] if target.op == "and" else target
    is_sum = end.op in {*"=≠<>≤≥", "in", "form"} and end.args[0] == SUBJECT
    if is_sum or not is_constant(swapped(target, SUBJECT, amount)):
        return None
    return shift(Values((amount,)), signs, target)


def two_different(kind: Term) -> tuple[Term, Term, bool]:
    return kind, kind, True


def split(op: str, kinds: tuple[Any, ...]) -> Term:
    """ "A prime plus a square": some j is in the first class, and what is left in the second."""
    rest = make(op, SUBJECT, ONE)
    tests = [about(ONE, kinds[0]), about(rest, kinds[:2][-1])]
    tests += [make("≠", ONE, rest)] if kinds[2:] else []
    items = formula("divisors(S)" if op == "/" else "(1..S - 1)")
    return make("≥", algebra.count_where((ONE, items), joined("and", *tests)), 1)


def consecutive(op: str, rising: Sequence) -> Term:
    j = make("letter", value="j")
    return test("form", make(op, rising.nth(j), rising.nth(make("+", j, 1))), number(1))
