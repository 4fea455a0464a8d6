"""Calls, lists and sums."""

from itertools import pairwise
from typing import Any

from quetwidgets.arithmetic.primes import is_prime
from quetwidgets.errors import FormulaError
from quetwidgets.formulas.kinds import MANY, kind_of
from quetwidgets.formulas.operations import OPERATIONS
from quetwidgets.formulas.reader.chart import DOUBT, Reading
from quetwidgets.formulas.reader.meanings.common import (
    IT,
    ORIGINAL,
    RESULT,
    filled,
    is_constant,
    swapped,
    with_last_number,
)
from quetwidgets.formulas.terms import LETTERS, Term, make, number

Terms = tuple[Term, ...]

SHORT = {
    ("cbrt", 1): ["root(A, 3)"],
    ("isqrt", 1): ["floor(sqrt(A))"],
    ("int", 1): ["sign(A)*floor(abs(A))"],
    ("log", 1): ["ln(A)", "log(A, 10)", "log(A, 2)"],
    ("lg", 1): ["log(A, 2)", "log(A, 10)"],
    ("log2", 1): ["log(A, 2)"],
    ("log10", 1): ["log(A, 10)"],
    ("root", 1): ["sqrt(A)"],
    ("pow", 2): ["A^B"],
    ("pow", 3): ["A^B mod C"],
    ("mean", 2): ["(A + B)/2"],
}
"""The readings of a call that is no operation's, by its name and how many numbers it has."""


def formula(text: str, *values: Term) -> Term:
    """A meaning as the grammar's files would write it."""
    from quetwidgets.formulas.reader.grammar import template

    return filled(template(text), *values)


def say(word: str, *_: Any) -> str:
    return word


def refuse(problem: str, *_: Any) -> None:
    raise FormulaError(problem)


def last(*parts: Any) -> Any:
    return parts[-1]


def it() -> Term:
    return IT


def original() -> Term:
    return ORIGINAL


def result() -> Term:
    return RESULT


def make_of_it(op: str) -> Term:
    return make(op, IT)


def collect(*parts: Any) -> tuple[Any, ...]:
    return tuple(one for part in parts for one in (part if type(part) is tuple else [part]))


def varying(term: Term) -> Term | None:
    return None if is_constant(term) else term


def spelled_out(term: Term) -> Reading:
    """Few would write out in words a sum that they could do in their heads."""
    return Reading(term, (2 if term.op in "+-" else 1) * is_constant(term))


def side_by_side(left: Term, right: Term) -> Reading:
    """In "if m > 5 m - 5", the space more likely ends the test."""
    is_parted = left.place and right.place and left.place[1] < right.place[0]
    is_odd = left.op == "number" and (is_parted or (right.op == "/" and is_constant(right)))
    return Reading(make("*", left, right), 3 if is_odd else 0)


def alternatives(options: Terms) -> list[Term]:
    """The 3 of "m + 2 or 3" may be another number to add."""
    *first, end = options
    is_short = first and end.op == "number" and not is_constant(first[-1])
    other = is_short and with_last_number(first[-1], end)
    return [choice(options), *([choice((*first, other))] if other else [])]


def choice(options: Terms) -> Term:
    return make("choice", *options) if options[1:] else options[0]


def lone(items: Terms) -> Term | None:
    return None if items[1:] else items[0]


def times_by_x(left: Term, right: Term) -> Reading:
    """3x2 may be 3x² that has lost its raised digit."""
    touches = left.place and right.place and right.place[0] - left.place[1] == 1
    return Reading(
        make("*", left, right), DOUBT if touches and left.op == right.op == "number" else 1
    )


def one_of(options: Terms) -> Term:
    return options[0] if [o.op for o in options] == ["choice"] else make("choice", *options)


def thousands(high: Term, low: Term) -> Term:
    return number(high.value * 1000 + low.value)


def and_a_half(n: Term) -> Term:
    return make("/", 2 * n.value + 1, 2)


def row_named(letter: Term) -> Term:
    return make("row_at", ord(letter.value) - ord("a") + 1)


def legendre(top: Term, p: Term) -> Term | None:
    """A fraction in needless brackets may be Legendre's symbol."""
    is_modulus = p.op == "number" and 2 < p.value < 10**18 and is_prime(p.value)
    return make("legendre", top, p) if is_modulus else None


def two_powers(left: Term, right: Term) -> Term | None:
    """2^i 3^j: a number may follow a power, if it is itself raised."""
    end = left.args[1] if left.op == "*" else left
    return make("*", left, right) if end.op == right.op == "^" else None


def call(name: str, args: Terms) -> list[Term]:
    if (name, len(args)) in SHORT:
        return [formula(text, *args) for text in SHORT[name, len(args)]]
    if name not in OPERATIONS:
        raise FormulaError(f"{name} can't take {len(args)} in its brackets.")
    return [make(name, *args)]


def _takes(name: str, *args: Term) -> bool:
    takes = OPERATIONS[name].takes if name in OPERATIONS else ""
    lists = sum(kind_of(arg) in MANY for arg in args)
    is_fit = lists == (len(args) == 1) if takes == "*" else len(takes) == len(args)
    return is_fit or (name, len(args)) in SHORT


def call_bare(name: str, x: Term) -> list[Term]:
    """A function with no brackets. "Digit sum 9" is not the digit sum of 9."""
    is_meant = not is_constant(x) or name in {"sqrt", "cbrt", "sin", "cos", "tan", "sec", "ln"}
    return call(name, (x,)) if is_meant and _takes(name, x) else []


def call_pair(name: str, *args: Term) -> list[Term]:
    return call(name, pair) if _takes(name, *(pair := (IT, *args)[-2:])) else []


def call_with_base(name: str, base: Term, args: Terms | Term) -> list[Term]:
    return call(name, collect(args, base))


def each(letter: Term, items: Term, body: Term) -> Term:
    """The body for each of the items. A file can hold only the usual letters."""
    name = letter.value
    if name not in LETTERS:
        taken = {part.value for part in body.walk() if part.op in {"letter", "each"}}
        name = next((c for c in "jitabc" if c not in taken), "j")
    return make("each", items, swapped(body, letter, make("letter", value=name)), value=name)


def each_of(body: Term, limits: Terms) -> Term:
    return each(limits[0], limits[1], body)


def series(op: str, limits: Terms, body: Term) -> Term:
    return make(op, each_of(body, limits))


def count_where(limits: Terms, test: Term) -> Term:
    return series("sum", limits, make("if", test, 1, 0))


def between_limits(letter: Term, low: Term, high: Term) -> Terms:
    return letter, make("..", low, high)


def over_divisors(letter: Term, m: Term) -> Terms:
    return letter, make("primes" if letter.value == "p" else "divisors", m)


def step_of(numbers: Terms) -> int | None:
    """By how much they rise, if they are plain numbers that rise evenly."""
    if numbers[1:] and any(term.op != "number" for term in numbers):
        return None
    steps = {b.value - a.value for a, b in pairwise(numbers)} or {1}
    return min(steps) if len(steps) == 1 and min(steps) > 0 else None


def progression(first: Terms, end: Term) -> Term | None:
    """2, 4, 6, …, 20"""
    if (step := step_of(first)) in {None, 1}:
        return make("..", first[0], end) if step else None
    return formula("(A + B*j for j in 0..floor((C - A)/B))", first[0], number(step or 1), end)
