"""A named alteration's value, from its term.

These terms are ours and hold only integers, so they need none of the fractions, clock or bounds
of a formula's closures, which would slow the solver and limit rules that take any integer.
"""

import operator
from collections.abc import Callable
from typing import Any

from quetwidgets.arithmetic.divisors import count_divisors_of_product
from quetwidgets.arithmetic.integers import ceiling_of_root
from quetwidgets.arithmetic.primes import is_prime
from quetwidgets.arithmetic.series import ceiling_of_secant
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.terms import Term

Value = Callable[[int, Any], Any]
"""A function of m and `at`."""

_RUN: dict[str, Callable[..., Any]] = {
    **{name: record.value for name, record in FUNCTIONS.items()},
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,  # Unless it is rounded up, a term divides only where nothing is left.
    "^": lambda base, exponent: 1 << exponent if base == 2 else base**exponent,
    "±": lambda a, b: (a - b, a + b),
    "choice": lambda *values: values,
    "abs": abs,
    "sum": sum,
    "count": len,
    "numerator": operator.attrgetter("numerator"),
    "denominator": operator.attrgetter("denominator"),
}
# An operation on the result of another, as one step.
_PAIRS: dict[tuple[str, str], Callable[..., int]] = {
    ("ceil", "/"): lambda a, b: -(-a // b),
    ("ceil", "sqrt"): ceiling_of_root,
    ("ceil", "sec"): ceiling_of_secant,
    ("mod", "^"): pow,
    ("d", "product"): count_divisors_of_product,
}
_TESTS: dict[str, Callable[[int], bool]] = {"even": lambda m: m % 2 == 0, "prime": is_prime}


def value_of(term: Term) -> Value:
    """
    >>> from quetwidgets.formulas.terms import M, make
    >>> value_of(make("+", make("phi", M), 1))(9, None)
    7
    """
    match term:
        case Term("input"):
            return lambda m, at: m
        case Term("number", value=k):
            return lambda m, at: k
        case Term("row" | "column" | "neighbors" as line):
            return lambda m, at: getattr(at, line)
        case Term("column_at", (Term(value=column),)):
            return lambda m, at: at.column_at(column)
        case Term("if"):
            test, then, otherwise = map(value_of, term.args)
            return lambda m, at: then(m, at) if test(m, at) else otherwise(m, at)
        case Term("is"):
            return _applied(_TESTS[term.value[0]], *term.args)
        case Term(op, (inner, *rest)) if (op, inner.op) in _PAIRS:
            return _applied(_PAIRS[op, inner.op], *inner.args, *rest)
    return _applied(_RUN[term.op], *term.args)


def _applied(run: Callable[..., Any], *args: Term) -> Value:
    """`run` on the values of one to three terms. The commonest are taken without a call."""
    parts = [*map(value_of, args)]
    first, last = parts[0], parts[-1]
    match args:
        case (Term("input"),):
            return lambda m, at: run(m)
        case (Term("abs", (Term("input"),)),):
            return lambda m, at: run(abs(m))
        case (Term("input"), Term("number", value=k)):
            return lambda m, at: run(m, k)
        case (Term("number", value=k), Term("input")):
            return lambda m, at: run(k, m)
        case (_,):
            return lambda m, at: run(first(m, at))
        case (_, _):
            return lambda m, at: run(first(m, at), last(m, at))
    return lambda m, at: run(first(m, at), parts[1](m, at), last(m, at))
