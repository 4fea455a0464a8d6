"""The floats of a recognized lambda, worked out exactly, so that it gives what is typeset."""

from collections.abc import Callable
from fractions import Fraction
from math import prod
from typing import Any

from quetwidgets.formulas import exact
from quetwidgets.formulas.reals import Real
from quetwidgets.formulas.terms import Term

_SOURCES = ("/", "float", "math.sqrt", "math.log", "math.sin", "math.cos", "math.tan")
_ROUNDINGS = {"math.floor", "math.ceil", "builtins.int", "builtins.round"}
_COMPARING = {"=", "≠", "<", ">", "≤", "≥"}
_CHOOSING = {"and", "or", "not", "if", "in", "choice", "neg", "//", "mod", "is", *_COMPARING}
_CHOOSING |= {"builtins.abs", "builtins.max", "builtins.min", "math.gcd", "math.isqrt"}
_SAFE = 2**48


class Unrounded(float):
    """A float, to whatever refuses floats, which knows the number that it stands for."""

    true: exact.Number

    def __bool__(self) -> bool:
        return exact.sign(self.true) != 0


Unrounded.__name__ = "float"  # For Python's own messages.


def constant(text: str) -> Unrounded:
    """A float and the fraction that it stands for: a tenth for 0.1, a third for 0.3333…3."""
    simple = Fraction(text).limit_denominator(10_000)
    return _unrounded(0, exact.tidy(simple if float(simple) == float(text) else Fraction(text)))


def _unrounded(near: float, true: exact.Number) -> Unrounded:
    found = Unrounded(near if isinstance(true, Real) else true)
    found.true = true
    return found


def _true(x: Any) -> Any:
    if isinstance(x, tuple):
        return tuple(map(_true, x))
    if isinstance(x, Unrounded):
        return x.true
    return exact.tidy(Fraction(int(x.numerator), int(x.denominator)))


def exactly(run: Callable[..., Any], twin: Callable[..., Any]) -> Callable[..., Any]:
    """`run`, with its errors and its types, but the value of `twin` where a float is met."""

    def both(*args: Any) -> Any:
        flat = [x for arg in args for x in (arg if isinstance(arg, tuple) else [arg])]
        if floats := any(
            isinstance(x, float) for x in flat
        ):  # sympy would make a Float of its own.
            args = tuple(_true(x) if hasattr(x, "is_Rational") else x for x in args)
        found = run(*args)
        if any(isinstance(x, complex) for x in (found, *flat)):
            return found
        if isinstance(found, float):
            return _unrounded(found, twin(*map(_true, args)))
        return twin(*map(_true, args)) if floats else found

    return both


def plain(x: Any) -> Any:
    """A result as a float where that tells no lie, and else as an int or a Fraction."""
    if isinstance(x, tuple):
        return tuple(map(plain, x))
    if not isinstance(x, Unrounded):
        return x
    if isinstance(x.true, int):
        return float(x) if abs(x) < 2**53 else x.true
    if isinstance(x.true, Real) and (x.is_integer() or not x.true.radical):
        low, high = next(x.true.narrowing())
        if x.is_integer() or exact.ceiling(low) <= high:
            return exact.integer(x.true)
    return x.true if x.is_integer() else float(x)


def nearest_even(x: exact.Number) -> int:
    return exact.nearest(x) if isinstance(x, Real) else round(x)


def makes_floats(term: Term) -> bool:
    inverts = (part.op == "^" and part.args[1].uses("neg", "-") for part in term.walk())
    return term.uses(*_SOURCES) or any(inverts)


def trusted_inputs(term: Term) -> int:
    """The largest input up to which Python's floats surely give the exact value, or -1."""
    for top in (2**40, 2**20, 2**14, 2**10):
        try:
            _size(term, top, is_whole=False)
        except ArithmeticError:
            continue
        return top
    return -1


def _size(term: Term, top: int, is_whole: bool = True) -> int:
    """A bound on its size. One quotient or square root of small integers may be a float.

    That is whole just when the exact value is, and else lies on the same side of every integer and
    half. So it can be rounded, compared with an integer, or returned.
    """
    op, args = term.op, term.args
    is_root = op == "math.sqrt" or (op == "^" and args[1] == Term("float", (), "0.5"))
    if op in {"input", "number"}:
        found = top if op == "input" else abs(term.value)
    elif (op == "/" or is_root) and not is_whole:
        found = max(_size(arg, top) for arg in (args[:1] if is_root else args))
    elif op == "*" and not is_whole and "float" in (args[0].op, args[1].op):
        factor, other = args if args[0].op == "float" else args[::-1]
        # Its ratio is small only for such floats as 1.5, which are just what they seem.
        found = max(map(abs, float(factor.value).as_integer_ratio())) * _size(other, top)
    elif op in _ROUNDINGS:
        found = _size(args[0], top, is_whole=False)
    elif op in _COMPARING:
        left, right = args
        if left.op == "mod" and (left.args[1].value, right.value) == (1, 0):
            left = left.args[0]
        found = max(_size(left, top, is_whole=False), _size(right, top), 1)
    elif op in {"if", "choice"}:
        found = max(_size(arg, top, is_whole) for arg in args)
    elif op == "^" and args[1].op == "number" and 0 <= args[1].value < 50:
        found = _size(args[0], top) ** args[1].value
    elif op in {"+", "-", "*", *_CHOOSING}:
        sizes = [_size(arg, top) for arg in args]
        found = prod(sizes) if op == "*" else sum(sizes) if op in "+-" else max(1, *sizes)
    else:
        raise ArithmeticError
    if found > _SAFE:
        raise ArithmeticError
    return int(found)
