"""Operations as Python means them, for recognized lambdas: types, signs and errors, but no
rounding.
"""

import builtins
import importlib
import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from quetwidgets.arithmetic.factors import LARGEST_COFACTOR
from quetwidgets.arithmetic.modular import is_much_work
from quetwidgets.errors import Uncomputable
from quetwidgets.formulas import exact
from quetwidgets.formulas.alterations.index import CATALOG
from quetwidgets.formulas.floats import exactly, nearest_even
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.operations import OPERATIONS, Operation
from quetwidgets.formulas.reals import MOST_BITS, TOO_LARGE


def _bits(x: Any) -> int:
    if hasattr(x, "denominator"):
        return max(int(x.numerator).bit_length(), int(x.denominator).bit_length())
    if isinstance(x, float | complex):
        return 0
    raise Uncomputable("It meets a number that only the function itself can work with.")


def _sized(run: Callable[..., Any]) -> Callable[..., Any]:
    def sized(*args: Any) -> Any:
        if _bits(found := run(*args)) > MOST_BITS:
            raise Uncomputable(TOO_LARGE)
        return found

    return sized


def _power(base: Any, exponent: Any) -> Any:
    if not (isinstance(base, float | complex) or isinstance(exponent, float | complex)):
        if _bits(base) > 1 and (_bits(base) - 1) * abs(exponent) > MOST_BITS:
            raise Uncomputable(TOO_LARGE)
        if exponent.denominator != 1:  # Only sympy makes one, and would factor the base.
            raise Uncomputable("It takes a root that only the function itself can work with.")
    return base**exponent


def _bounded(name: str, is_too_much: Callable[..., bool]) -> Callable[..., Any]:
    module, function = name.split(".")

    def call(*args: Any) -> Any:
        # Given any other number, the function refuses it or answers at once.
        if all(map(_is_whole, args)) and is_too_much(*map(int, args)):
            raise Uncomputable(f"Its number is too large for {function}.")
        return getattr(importlib.import_module(module), function)(*args)

    return _sized(call)


def _is_whole(x: Any) -> bool:
    _bits(x)
    return hasattr(x, "denominator") or (isinstance(x, float) and x.is_integer())


def _of_factors(name: str, like: str) -> Callable[..., Any]:
    """sympy's function; but ours for a large number, with which sympy might never finish."""
    theirs, ours = _bounded(name, lambda m: abs(m) > LARGEST_COFACTOR), OPERATIONS[like].run
    assert ours is not None

    def call(m: Any) -> Any:
        if getattr(m, "denominator", 0) == 1 and m > LARGEST_COFACTOR:
            return importlib.import_module("sympy").Integer(ours(int(m)))
        return theirs(m)

    return call


def _product(numbers: Any) -> Any:
    if sum(map(_bits, numbers := [*numbers])) > MOST_BITS:
        raise Uncomputable(TOO_LARGE)
    return math.prod(numbers)


class Call(NamedTuple):
    """A library's function: the operation that it is written as, and when it is out of reach.

    That is where its result would be too large, or take too long.
    """

    like: str
    is_too_much: Callable[..., bool] | None = None


CALLS = {
    **{f"builtins.{name}": Call(name) for name in ("abs", "max", "min", "sum", "round")},
    **{f"math.{name}": Call(name) for name in ("floor", "ceil", "sqrt", "sin", "cos", "tan")},
    **{f"sympy.{f.sympy}": Call(f.name) for f in FUNCTIONS.values() if f.sympy and f.of_factors},
    **{name: Call(f.name, test) for f in FUNCTIONS.values() for name, test in f.calls.items()},
    "builtins.len": Call("count"),
    "math.log": Call("ln"),
    "sympy.is_primitive_root": Call("primitive_root", lambda m, n: n > LARGEST_COFACTOR),
}
# Where Python's meaning for a float is not the formula's.
_TWINS: dict[str, Callable[..., Any]] = {
    "mod": lambda a, n: exact.subtract(a, exact.multiply(n, exact.floor(exact.divide(a, n)))),
    "round": nearest_even,
}


def _unrounding(op: str, run: Callable[..., Any]) -> Callable[..., Any]:
    ours = _TWINS.get(op) or OPERATIONS[op].run
    assert ours is not None
    if OPERATIONS[op].takes != "*":
        return exactly(run, ours)
    return exactly(run, lambda *args: ours(args[0] if isinstance(args[0], tuple) else args))


def _call(name: str, call: Call) -> Operation:
    module, function = name.split(".")
    if call.is_too_much:
        run = _bounded(name, call.is_too_much)
    elif module == "sympy":
        run = _of_factors(name, call.like)
    else:
        run = _unrounding(call.like, getattr(math if module == "math" else builtins, function))
    return OPERATIONS[call.like]._replace(run=run)


def _like(op: str, run: Callable[..., Any], *writing: str) -> Operation:
    found = OPERATIONS[op]._replace(run=run)
    return found._replace(writing=(writing[0], writing[1], writing[2])) if writing else found


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "mod": operator.mod,
    "neg": operator.neg,
    "^": _power,
}
COMPARISONS = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "≤": operator.le,
    "≥": operator.ge,
}
_SAME = "number float input and or not if is row column neighbors size own row_rule column_rule"

PYTHON: dict[str, Operation] = {
    **{op: OPERATIONS[op] for op in _SAME.split()},
    **{op: _like(op, _unrounding(op, _sized(run))) for op, run in _ARITHMETIC.items()},
    **{op: _like(op, _unrounding(op, run)) for op, run in COMPARISONS.items()},
    **{name: _call(name, call) for name, call in CALLS.items()},
    **{
        f"alter.{rule.name}": _like(rule.name, rule.function)
        for rule in CATALOG
        if rule.name in OPERATIONS
    },
    "in": _like("in", _unrounding("in", lambda x, items: x in items)),
    "choice": _like("choice", lambda *items: items),
    "math.prod": _like("product", _unrounding("product", _product)),
    "math.isqrt": _like(
        "floor", math.isqrt, "⌊√(#0)⌋", r"\lfloor\sqrt{#0}\rfloor", "the whole square root of #0"
    ),
    "builtins.int": _like(
        "floor",
        exactly(int, lambda x: exact.sign(x) * exact.floor(exact.absolute(x))),
        "int(#0)",
        r"\operatorname{int}(#0)",
        "the whole part of #0",
    ),
    "builtins.pow": _like(
        "inverse",
        _bounded("builtins.pow", lambda m, exponent, n: is_much_work(exponent, n)),
        *("#0^#1 mod #2", r"#0^{#1} \bmod #2", "#0 to the power #1 mod #2"),
    )._replace(takes="iii", needs=(OPERATIONS["inverse"].needs[0],) * 3),
    "sympy.isprime": _like(
        "whole",
        _bounded(
            "sympy.isprime", lambda m: m > 1 and is_much_work(m, m) and math.gcd(m, 30030) == 1
        ),
        *("#0 is prime", r"#0\text{ is prime}", "#0 is prime"),
    ),
}
