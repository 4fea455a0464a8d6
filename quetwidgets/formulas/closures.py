"""A term as nested closures. No source is made, so nothing is ever evaluated as Python.

Each step is bounded by the size of its numbers, and their total by a clock.
"""

import operator
import time
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import product
from math import isqrt, prod
from typing import Any

from quetwidgets.arithmetic.divisors import count_divisors_of_product
from quetwidgets.arithmetic.integers import ceiling_of_root
from quetwidgets.arithmetic.modular import power_mod
from quetwidgets.arithmetic.series import ceiling_of_secant
from quetwidgets.errors import Uncomputable, Undecided
from quetwidgets.formulas import exact
from quetwidgets.formulas.classes.index import class_of
from quetwidgets.formulas.floats import constant, plain
from quetwidgets.formulas.kinds import CHOICE, LIST, MANY, TRUTH, kind_of, operation_of
from quetwidgets.formulas.python import COMPARISONS
from quetwidgets.formulas.reals import SECONDS, Real
from quetwidgets.formulas.terms import MOST_ITEMS, MOST_VALUES, TOO_MANY, Term

Scope = list[Any]
"""The input, `at`, the deadline once the clock has started, and the letters' values."""
Closure = Callable[[Scope], Any]

_ON_INTEGERS: dict[str, Callable[[int, int], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "mod": lambda a, n: a % abs(n) if n else exact.remainder(a, n),
    **COMPARISONS,
}
_OF_INTEGERS = {"row", "column", "neighbors", "primes", "digits"}
_SIGNS: dict[str, Callable[[int], int]] = {"abs": abs, "neg": operator.neg}
_SMALL, _MOMENT = 1 << 2000, 0.01
# The clock costs more than arithmetic does, so it is read only beside work that may be long.
_QUICK = {"neg", "abs", "not", "count", "floor", "ceil"}


def new_scope(m: Any, at: Any = None, letters: dict[str, Any] | None = None) -> Scope:
    return [m, at, 0.0, letters]


def tick(scope: Scope) -> None:
    """The processor's clock is slow to read, so it starts, as a negative deadline, only after a
    moment on the wall's. Waiting on a busy machine costs no more than that moment."""
    deadline = scope[2]
    if not deadline:
        scope[2] = time.monotonic() + _MOMENT
    elif deadline > 0:
        if time.monotonic() > deadline:
            scope[2] = -(time.process_time() + SECONDS - _MOMENT)
    elif time.process_time() > -deadline:
        raise Uncomputable(f"It takes over {SECONDS:g} s to work out.")


@lru_cache(maxsize=2048)
def closure(term: Term, python: bool = False) -> Closure:
    """The function that gives a checked term's value in a scope."""
    op, value = term.op, term.value
    if op in {"number", "float"}:
        fixed = constant(value) if op == "float" else value
        return lambda scope: fixed
    if op == "input":
        return operator.itemgetter(0)
    if op == "letter":
        return lambda scope: scope[3][value]
    if op == "form":
        return _form(term)
    parts = [closure(arg, python) for arg in term.args]
    if op == "if" and not python and kind_of(term) == CHOICE:
        parts[1:] = map(_as_many, term.args[1:])
    match op, parts:
        case "and" | "or", [left, right] if term.args[0].uses("form"):
            return lambda scope: _settled(op == "or", (partial(part, scope) for part in parts))
        case "and", [left, right]:
            return lambda scope: left(scope) and right(scope)
        case "or", [left, right]:
            return lambda scope: left(scope) or right(scope)
        case "if", [test, then, otherwise]:
            return lambda scope: then(scope) if test(scope) else otherwise(scope)
        case "listed", [items]:
            return lambda scope: any(exact.equal(scope[0], item) for item in items(scope))
        case "each", [items, body]:
            return lambda scope: [*_each(scope, value, items, body)]
    return _applying(term, parts, True) if python else _exactly(term, parts)


def _exactly(term: Term, parts: list[Closure]) -> Closure:
    operation, kinds = operation_of(term), [kind_of(arg) for arg in term.args]
    if operation.takes == "*":
        return _gathering(term, parts)
    if any(
        kind == CHOICE and due != LIST for due, kind in zip(operation.takes, kinds, strict=True)
    ):
        return _choosing(term)
    if shortcut := _shortcut(term):
        return shortcut
    if term.op in _ON_INTEGERS:
        return _binary(_ON_INTEGERS[term.op], _runner(term, False), *parts)
    return _applying(term, parts, False)


def _binary(quick: Callable[..., Any], run: Callable[..., Any], *parts: Closure) -> Closure:
    left, right = parts

    def binary(scope: Scope) -> Any:
        a, b = left(scope), right(scope)
        if type(a) is int and type(b) is int and abs(a) < _SMALL > abs(b):
            return quick(a, b)
        tick(scope)
        return run(a, b)

    return binary


def _shortcut(term: Term) -> Closure | None:
    """One closure for two operations, if their result is quicker to reach than the inner value."""
    inner = term.args[0] if term.args else term
    pair = term.op, inner.op
    if pair == ("mod", "^"):
        three = [closure(part) for part in (*inner.args, term.args[1])]
        return lambda scope: _power_mod(scope, *(part(scope) for part in three))
    if pair == ("d", "product"):
        numbers = _numbers(inner)
        return lambda scope: count_divisors_of_product(map(exact.integer, numbers(scope)))
    if pair in {("floor", "/"), ("ceil", "/")}:
        sign, rounding = (1, exact.floor) if term.op == "floor" else (-1, exact.ceiling)

        def quotient(a: Any, b: Any) -> int:
            if type(a) is type(b) is int and b:
                return sign * (sign * a // b)
            return rounding(exact.divide(a, b))

        return _binary(quotient, quotient, *map(closure, inner.args))
    if pair not in _ROUNDED:
        return None
    argument, rounded = closure(inner.args[0]), _ROUNDED[pair]
    outer, run = _runner(term, False), _runner(inner, False)

    def round_it(scope: Scope) -> Any:
        x = argument(scope)
        tick(scope)
        found = rounded(x) if type(x) is int else None
        return outer(run(x)) if found is None else found

    return round_it


_ROUNDED: dict[tuple[str, str], Callable[[int], int | None]] = {
    ("floor", "sqrt"): lambda m: isqrt(m) if m > 0 else None,
    ("ceil", "sqrt"): lambda m: ceiling_of_root(m) if m > 0 else None,
    ("ceil", "sec"): lambda m: ceiling_of_secant(m) if m.bit_length() < 33_300 else None,
}


def _power_mod(scope: Scope, base: Any, exponent: Any, n: Any) -> Any:
    tick(scope)
    if type(base) is type(exponent) is type(n) is int and base:
        return power_mod(base, exponent, n)
    return exact.remainder(exact.power(base, exponent), n)


def _runner(term: Term, python: bool) -> Callable[..., Any]:
    """The operation on values, with its demand for integers."""
    operation = operation_of(term, python)
    if term.op == "is":
        rule = class_of(term.value)
        if python:
            return lambda at, k: rule(plain(k), at)
        return lambda at, k: exact.is_integer(k) and rule(exact.floor(k), at)
    run = operation.run
    assert run is not None
    if "i" not in operation.takes:
        return run
    if python:
        return lambda *args: run(*map(plain, args))
    takes = f"?{operation.takes}" if operation.board else operation.takes
    if takes == "i":  # Each of these keeps its own value within bounds.
        return lambda x: run(x if type(x) is int else exact.integer(x))

    def on_integers(*args: Any) -> Any:
        pairs = zip(takes, args, strict=True)
        found = run(*[exact.integer(x) if due == "i" else x for due, x in pairs])
        return exact.tidy(found) if isinstance(found, int) and operation.gives == "n" else found

    return on_integers


def _takes_board(term: Term, python: bool) -> bool:
    return term.op == "is" or operation_of(term, python).board


def _applying(term: Term, parts: list[Closure], python: bool) -> Closure:
    run = _runner(term, python)
    if _takes_board(term, python):
        if not parts:
            return lambda scope: run(scope[1])
        parts = [operator.itemgetter(1), *parts]
    if term.op in _QUICK:
        only, on_integer = parts[0], _SIGNS.get(term.op)

        def quickly(scope: Scope) -> Any:
            if type(x := only(scope)) is int and on_integer:
                return on_integer(x)
            if isinstance(x, Real):
                tick(scope)
            return run(x)

        return quickly

    def apply_to_one(scope: Scope) -> Any:
        x = parts[0](scope)
        tick(scope)
        return run(x)

    def apply(scope: Scope) -> Any:
        values = [part(scope) for part in parts]
        tick(scope)
        return run(*values)

    return apply_to_one if len(parts) == 1 else apply


def _as_many(term: Term) -> Closure:
    part = closure(term)
    return part if kind_of(term) in MANY else lambda scope: (part(scope),)


def _numbers(term: Term) -> Callable[[Scope], Iterator[Any]]:
    parts = [*map(_as_many, term.args)]

    def numbers(scope: Scope) -> Iterator[Any]:
        for part in parts:
            for x in part(scope):
                if type(x) is not int or not -(1 << 26) < x < 1 << 26:
                    tick(scope)
                yield x

    return numbers


def _gathering(term: Term, parts: list[Closure]) -> Closure:
    run, numbers = _runner(term, False), _numbers(term)
    if term.op == "choice":
        return lambda scope: _few(numbers(scope))
    if term.op == "sum" and len(parts) == 1 and term.args[0].op in _OF_INTEGERS:
        return lambda scope: sum(parts[0](scope))
    return lambda scope: run(numbers(scope))


def _few(values: Iterable[Any]) -> tuple[Any, ...]:
    found = tuple(dict.fromkeys(values))
    if len(found) > MOST_VALUES:
        raise Uncomputable(TOO_MANY)
    return found


def _choosing(term: Term) -> Closure:
    """An operation on every way of choosing. A relation holds if any way makes it hold."""
    operation, run, board = operation_of(term), _runner(term, False), _takes_board(term, False)
    parts = [*map(_as_many, term.args)]
    whole_lists = [due == LIST for due in operation.takes]

    def results(scope: Scope) -> Iterator[Any]:
        options = [part(scope) for part in parts]
        options = [[o] if whole else o for o, whole in zip(options, whole_lists, strict=True)]
        if prod(map(len, options)) > MOST_ITEMS:
            raise Uncomputable(f"It has over {MOST_ITEMS:,} ways of choosing.")
        for values in product(*options):
            tick(scope)
            found = run(scope[1], *values) if board else run(*values)
            yield from found if operation.gives == CHOICE else [found]

    if operation.gives == TRUTH:
        verdict = all if term.op == "≠" else any
        return lambda scope: verdict(results(scope))
    return lambda scope: _few(results(scope))


def _each(scope: Scope, letter: str, items: Closure, body: Closure) -> Iterator[Any]:
    for item in items(scope):
        yield with_letters(body, scope, {**(scope[3] or {}), letter: item})


def with_letters(body: Closure, scope: Scope, letters: dict[str, Any]) -> Any:
    """The scope is lent and not copied, so that there is one clock."""
    tick(scope)
    outer, scope[3] = scope[3], letters
    try:
        return body(scope)
    finally:
        scope[3] = outer


def _form(term: Term) -> Closure:
    from quetwidgets.formulas.forms import form_of

    subjects, form = _as_many(term.args[0]), form_of(term)

    def holds(k: Any, scope: Scope) -> bool:
        return form.witness(k, scope) is not None

    return lambda scope: _settled(True, (partial(holds, k, scope) for k in subjects(scope)))


def _settled(deciding: bool, questions: Iterable[Callable[[], Any]]) -> bool:
    """Like `any`, or for False like `all`. One deciding answer outweighs any that are undecided."""
    doubt = None
    for question in questions:
        try:
            if bool(question()) == deciding:
                return deciding
        except Undecided as error:
            doubt = error
    if doubt:
        raise doubt
    return not deciding
