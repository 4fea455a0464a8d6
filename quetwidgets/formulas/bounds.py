"""Numbers between which a term stays while each of its letters stays in a range."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from itertools import product, zip_longest
from math import inf
from typing import Any

from quetwidgets.errors import InputError, NoValue, Uncomputable
from quetwidgets.formulas import exact
from quetwidgets.formulas.closures import Scope, closure, tick, with_letters
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.kinds import NUMBER, kind_of
from quetwidgets.formulas.operations import OPERATIONS
from quetwidgets.formulas.reals import TOO_LARGE, Real
from quetwidgets.formulas.terms import DEEPEST, Term, make

Extent = tuple[Any, Any]
NO_VALUE = (NoValue, InputError)
_ANY: Extent = (-inf, inf)
_ARITHMETIC = {"+", "-", "±", "neg", "*", "/", "^", "choice", "abs", "mod", "max", "min", "lcm"}


ERRATIC: dict[str, Callable[[Any], Extent]] = {
    **dict.fromkeys(("sign", "sin", "cos"), lambda low: (-1, 1)),
    **{name: record.extent for name, record in FUNCTIONS.items() if record.extent},
}
"""Functions that rise and fall, and their bounds once the first argument is at least `low`."""


def _coefficients(term: Term) -> list[Fraction] | None:
    """The coefficients of a polynomial in one letter, lowest first."""
    if term.op in {"number", "letter"}:
        return [Fraction(term.value)] if term.op == "number" else [Fraction(0), Fraction(1)]
    if term.op == "neg":
        return _coefficients(make("-", 0, *term.args))
    if term.op not in {"+", "-", "*", "/", "^"}:
        return None
    a, b = map(_coefficients, term.args)
    if a is None or b is None or any(exact.bits(c) > 64 for c in a + b):
        return None
    if term.op in "+-":
        sign = 1 if term.op == "+" else -1
        return [Fraction(x + sign * y) for x, y in zip_longest(a, b, fillvalue=0)]
    if term.op == "/":
        return [x / b[0] for x in a] if len(b) == 1 and b[0] else None
    if term.op == "^" and (len(b) > 1 or b[0] not in range(9)):
        return None
    found = [Fraction(1)]
    for factor in [a, b] if term.op == "*" else [a] * int(b[0]):
        if len(found) + len(factor) > 10:
            return None
        before, found = found, [Fraction(0)] * (len(found) + len(factor) - 1)
        for (i, x), (j, y) in product(enumerate(before), enumerate(factor)):
            found[i + j] += x * y
    return found


def nested(body: Term) -> Term:
    """Polynomials in Horner's form: bounds can't see that j² − j grows, but can for (j − 1)j."""

    def horner(part: Term) -> Term | None:
        letters = set(part.free_letters())
        found = _coefficients(part) if len(letters) == 1 and part.op in "+-" else None
        if not found:
            return None
        (letter,) = letters
        terms = [make("/", c.numerator, c.denominator) for c in reversed(found)]
        return reduce(lambda total, c: make("+", make("*", total, letter), c), terms)

    return body.replaced(horner) if body.depth < DEEPEST - 22 and body.size < 50 else body


def _times(a: Any, b: Any) -> Any:
    if not (a and b):
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return inf if (a > 0) == (b > 0) else -inf
    return exact.tidy(a * b)


def _plus(a: Any, b: Any) -> Any:
    return a if isinstance(a, float) else b if isinstance(b, float) else exact.tidy(a + b)


def bounds(term: Term, box: dict[str, Extent], scope: Scope) -> Extent:
    if term.op == "letter":
        return box[term.value]
    tick(scope)
    try:
        if not (letters := term.free_letters()) and kind_of(term) == NUMBER:
            return around(closure(term)(scope))
        if term.op == "if":
            return _combined("choice", [bounds(arg, box, scope) for arg in term.args[1:]])
        if term.op == "//":
            return bounds(make("floor", make("/", *term.args)), box, scope)
        if term.op in {"sum", "product"} and len(term.args) == 1:
            return _gathered(term, box, scope)
        operation = OPERATIONS[term.op]
        if not (operation.rising or term.op in {*_ARITHMETIC, *ERRATIC, "binomial", "ln"}):
            return _ANY
        args = [bounds(arg, box, scope) for arg in term.args]
        low, high = args[0]
        if term.op in ERRATIC:
            return ERRATIC[term.op](low)
        if term.op == "binomial":
            return _binomial(term, args, box, scope)
        if term.op == "ln":
            return _rising(operation.run, args) if low >= 1 else _ANY
        if operation.rising:
            if term.op in {"floor", "ceil", "round"} and operation.run:
                return _ends(operation.run, low, high)
            if low < 0:
                return _ANY
            ends = (exact.ceiling(low), high) if operation.takes == "i" else (low, high)
            return _rising(operation.run, [ends], whole=operation.takes == "i")
        if term.op in {"max", "min", "lcm"} and any(kind_of(arg) != NUMBER for arg in term.args):
            return _ANY
        found = _combined(term.op, args)
        if term.op in "-/" and len({*letters}) == 1 and found[1] == inf:
            at = {letters[0].value: box[letters[0].value][0]}
            if (steps := _steps(term, at, scope)) and steps[0] >= 1:
                return around(with_letters(closure(term), scope, at))[0], inf
        return found
    except (*NO_VALUE, Uncomputable):
        return _ANY


def _ends(run: Callable[[Any], Any], low: Any, high: Any) -> Extent:
    return low if low == -inf else run(low), high if high == inf else run(high)


def _gathered(term: Term, box: dict[str, Extent], scope: Scope) -> Extent:
    """A sum or a product from a fixed start is at least its first terms, if none lowers it."""
    (items,) = term.args
    span = items.args[0] if items.op == "each" else items
    if span.op != ".." or span.args[0].op != "number":
        return _ANY
    low, end = span.args[0].value, bounds(span.args[1], box, scope)[0]
    first = make("..", low, exact.floor(min(max(end, low - 1), low + 300)))
    if items.op == "each":
        first = items.with_args(first, items.args[1])
        low = bounds(nested(items.args[1]), box | {items.value: (low, inf)}, scope)[0]
    if first.free_letters() or low < (term.op == "product"):
        return _ANY
    return around(closure(term.with_args(first))(scope))[0], inf


def _binomial(term: Term, args: list[Extent], box: dict[str, Extent], scope: Scope) -> Extent:
    (low, high), (least, most) = args
    if low < 0:
        return _ANY
    if least == most and isinstance(least, int):
        return _rising(OPERATIONS["binomial"].run, [(exact.ceiling(low), high), args[1]], True)
    # Inside a row of Pascal's triangle, no entry is less than the row's number.
    inside = least >= 1 and bounds(nested(make("-", *term.args)), box, scope)[0] >= 1
    return low if inside else 0, inf


def _steps(term: Term, at: dict[str, int], scope: Scope) -> Extent | None:
    """Bounds on f(j + 1)/f(j) for every j from `at` on, if f is seen to stay positive there.

    They show that 2^j - j grows: 2^j is ahead, and each step multiplies it by more.
    """
    (j,) = at.values()

    def value(part: Term) -> Any:
        return with_letters(closure(part), scope, at)

    if j < 1 or kind_of(term) != NUMBER:
        return None
    if not term.free_letters():
        return (1, 1) if exact.sign(value(term)) > 0 else None
    if term.op == "letter":
        return 1, Fraction(j + 1, j)
    if term.op == "factorial" and term.args[0].op == "letter":
        return j + 1, inf
    if term.op == "fib" and term.args[0].op == "letter" and j > 1:
        return Fraction(3, 2), 2
    if term.op == "^" and term.args[0].op == "number" and term.args[0].value > 0:
        line = _coefficients(term.args[1]) or []
        return around(exact.power(term.args[0].value, line[1])) if len(line) == 2 else None
    if term.op not in {"+", "-", "*", "/", "^"}:
        return None
    a, b = (_steps(arg, at, scope) for arg in term.args)
    if not (a and b):
        return None
    if term.op == "-":
        is_ahead = a[0] >= b[1] and exact.sign(value(term)) > 0
        return (a[0], inf) if is_ahead else None
    if term.op == "^":
        return (
            None
            if term.args[1].free_letters()
            else _combined("^", [a, around(value(term.args[1]))])
        )
    return _combined("choice" if term.op == "+" else term.op, [a, b])


def around(x: Any) -> Extent:
    return next(x.narrowing()) if isinstance(x, Real) else (x, x)


def _rising(run: Any, args: list[Extent], whole: bool = False) -> Extent:
    def end(side: int, otherwise: Any) -> Any:
        ends = [extent[side] for extent in args]
        try:
            if inf in ends:
                return otherwise
            return around(run(*map(exact.floor if whole else exact.tidy, ends)))[side]
        except (*NO_VALUE, Uncomputable) as error:
            # A fraction may be too long and yet small.
            is_vast = str(error) == TOO_LARGE and all(end == int(end) for end in ends)
            return 10**101 if is_vast and not side else otherwise

    return end(0, 0), end(1, inf)


def _combined(op: str, args: list[Extent]) -> Extent:
    (a, b), (c, d) = args[0], args[-1]
    if op == "choice":
        return min(low for low, _ in args), max(high for _, high in args)
    if op in {"max", "min"}:
        pick = max if op == "max" else min
        return pick(low for low, _ in args), pick(high for _, high in args)
    if op == "lcm":
        lows = [low for low, _ in args]
        return max(lows) if min(lows) > 0 else 0, inf
    if op == "abs":
        return max(a, -b, 0), max(-a, b)
    if op == "mod":
        return 0, max(-c, d)
    if op == "neg":
        return -b, -a
    if op in "+-±":
        c, d = {"+": (c, d), "-": (-d, -c), "±": (min(c, -d), max(d, -c))}[op]
        return _plus(a, c), _plus(b, d)
    if op == "^":
        if a == b == -1:
            return -1, 1
        if c >= 0 and (a >= 1 or (a >= 0 and c == d)):
            return _rising(exact.power, args)
        if c == d and c > 0 and c % 2 == 0:
            return _rising(exact.power, [(max(a, -b, 0), max(-a, b)), (c, d)])
        if c == d and c > 0 and c % 2 == 1:
            return _ends(lambda x: exact.power(x, c), a, b)
        return (0, inf) if a >= 0 else _ANY
    if op == "/":
        if c <= 0 <= d:
            return _ANY
        c, d = (0 if isinstance(x, float) else 1 / Fraction(x) for x in (d, c))
    ends = [_times(x, y) for x in (a, b) for y in (c, d)]
    return min(ends), max(ends)
