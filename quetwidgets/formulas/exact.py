"""Arithmetic that never rounds and never runs away. A whole number is always an int."""

import math
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

from quetwidgets.arithmetic.integers import whole_root
from quetwidgets.errors import NoValue, Uncomputable
from quetwidgets.formulas.reals import MOST_BITS, TOO_LARGE, Real
from quetwidgets.words import show

Number = int | Fraction | Real
_HIGHEST_RADICAL = 1000


def bits(x: int | Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def tidy(x: int | Fraction) -> int | Fraction:
    if bits(x) > MOST_BITS:
        raise Uncomputable(TOO_LARGE)
    return x.numerator if x.denominator == 1 else x


def shown(x: Any) -> str:
    """Any number, for a sentence.

    >>> shown(Fraction(-7, 2)), shown(root(2))
    ('−7/2', '1.414…')
    """
    if isinstance(x, Real):
        low = next(low for low, high in x.narrowing() if high - low < Fraction(1, 10**9))
        units, thousandths = divmod(math.floor(abs(low) * 1000), 1000)
        return f"{'−' if low < 0 else ''}{show(units)}.{thousandths:03}…"
    if not hasattr(x, "denominator"):
        return str(x).replace("-", "−")
    top, bottom = int(x.numerator), int(x.denominator)
    return show(top) if bottom == 1 else f"{show(top)}/{show(bottom)}"


def integer(x: Number) -> int:
    if isinstance(x, int):
        return x
    if isinstance(x, Real) and not x.radical:
        floor(x)  # It may be whole after all, and then this finds that it can't be told.
    raise NoValue(f"{shown(x)} is not an integer. Round it with floor(...) or ceil(...).")


def is_integer(x: Number) -> bool:
    return floor(x) == ceiling(x)


def _radical(x: Number) -> tuple[Fraction, int] | None:
    return x.radical if isinstance(x, Real) else (Fraction(x), 1)


def add(a: Number, b: Number) -> Number:
    if not (isinstance(a, Real) or isinstance(b, Real)):
        return tidy(a + b)
    if a == 0 or b == 0:
        return b if a == 0 else a
    # Roots that are rational multiples of each other add up exactly.
    if _radical(a) and _radical(b) and not isinstance(ratio := divide(a, b), Real):
        return multiply(tidy(ratio + 1), b)
    return Real("add", a, b)


def negate(a: Number) -> Number:
    return multiply(-1, a)


def subtract(a: Number, b: Number) -> Number:
    return add(a, negate(b))


def multiply(a: Number, b: Number) -> Number:
    if not (isinstance(a, Real) or isinstance(b, Real)):
        return tidy(a * b)
    if a == 0 or b == 0:
        return 0
    if (x := _radical(a)) and (y := _radical(b)):
        n = math.lcm(x[1], y[1])
        if n <= _HIGHEST_RADICAL and bits(x[0]) * n // x[1] + bits(y[0]) * n // y[1] < 20_000:
            size = abs(x[0]) ** (n // x[1]) * abs(y[0]) ** (n // y[1])
            return _signed_root(size if x[0] * y[0] > 0 else -size, n)
    return Real("mul", a, b)


def divide(a: Number, b: Number) -> Number:
    if b == 0:
        raise NoValue("It divides by 0.")
    if not isinstance(b, Real):
        return multiply(a, 1 / Fraction(b)) if isinstance(a, Real) else tidy(Fraction(a, b))
    if isinstance(a, Real) and a.name == b.name == "log":
        return logarithm(*a.args, *b.args)
    if b.radical:
        return multiply(a, _signed_root(1 / b.radical[0], b.radical[1]))
    return Real("div", a, b)


def floor(x: Number) -> int:
    return x.settle(math.floor) if isinstance(x, Real) else math.floor(x)


def ceiling(x: Number) -> int:
    return x.settle(math.ceil) if isinstance(x, Real) else math.ceil(x)


def sign(x: Number) -> int:
    if isinstance(x, Real):
        return sign(x.radical[0]) if x.radical else x.settle(sign)
    return (x > 0) - (x < 0)


def absolute(x: Number) -> Number:
    return x if sign(x) >= 0 else negate(x)


def nearest(x: Number) -> int:
    """The nearest integer. Halves go away from 0, as at school."""
    return sign(x) * floor(add(absolute(x), Fraction(1, 2)))


def remainder(a: Number, n: Number) -> Number:
    """a mod n, which is never negative."""
    n = absolute(n)
    return subtract(a, multiply(n, floor(divide(a, n))))


def comparing(holds: Callable[[Any, Any], bool]) -> Callable[[Number, Number], bool]:
    def compare(a: Number, b: Number) -> bool:
        if isinstance(a, Real) or isinstance(b, Real):
            return holds(sign(subtract(a, b)), 0)
        return holds(a, b)

    return compare


equal, less = comparing(operator.eq), comparing(operator.lt)


def _signed_root(q: Fraction, n: int) -> Number:
    top, bottom = whole_root(abs(q.numerator), n), whole_root(q.denominator, n)
    if top**n == abs(q.numerator) and bottom**n == q.denominator:
        return tidy(sign(q) * Fraction(top, bottom))
    size = Real("sqrt", abs(q)) if n == 2 else Real("exp", Real("div", Real("log", abs(q)), n))
    found = size if q > 0 else Real("neg", size)
    found.radical = q, n
    return found


def root(x: Number, n: int = 2) -> Number:
    return power(x, divide(1, n))


def power(base: Number, exponent: Number) -> Number:
    if base == 0:
        if sign(exponent) < 0:
            raise NoValue("It divides by 0.")
        return int(exponent == 0)
    if base == 1 or exponent == 0:
        return 1
    negative = sign(base) < 0
    if negative and (isinstance(exponent, Real) or exponent.denominator % 2 == 0):
        raise NoValue(f"{shown(base)} is negative, so it has no such root.")
    if isinstance(exponent, Real):
        return Real("exp", Real("mul", exponent, Real("log", base)))
    top, bottom = exponent.numerator, exponent.denominator
    if isinstance(base, int) and bottom == 1 and 0 < top * (bits(base) - 1) <= MOST_BITS:
        return tidy(base**top)
    if known := _radical(base):
        q, n = known
        if abs(q) == 1 or max(1, bits(q) - 1) * abs(top) <= MOST_BITS:
            raised = tidy(q ** (top % 2 if abs(q) == 1 else top))
            return raised if n * bottom == 1 else _signed_root(Fraction(raised), n * bottom)
        if bottom == 1:
            raise Uncomputable(TOO_LARGE)
    size = Real("exp", Real("mul", exponent, Real("log", absolute(base))))
    return Real("neg", size) if negative and top % 2 else size


def logarithm(x: Number, base: Number | None = None) -> Number:
    """The logarithm, to base e unless told. It is exact for a power of a root of the base."""
    if sign(x) <= 0 or (base is not None and (sign(base) <= 0 or base == 1)):
        raise NoValue("A logarithm needs a positive number, and a positive base other than 1.")
    if x == 1:
        return 0
    if base is None:
        return Real("log", x)
    found = Real("div", Real("log", x), Real("log", base))
    low, high = next(found.narrowing())
    guess = tidy(low.limit_denominator(64))
    return guess if low <= guess <= high and equal(power(base, guess), x) else found


def wave(name: str, x: Number) -> Number:
    """The sine or the cosine, in radians."""
    return int(name == "cos") if x == 0 else Real(name, x)


def folding(step: Callable[[Any, Any], Any], start: int | None = None) -> Any:
    """The function that takes a run of numbers down to one by this step."""

    def fold(numbers: Iterable[Number]) -> Number:
        rest = iter(numbers)
        first = next(rest, None) if start is None else start
        if first is None:
            raise NoValue("An empty list has no largest or smallest number.")
        return reduce(step, rest, first)

    return fold


def divides(d: Number, m: Number) -> bool:
    return m == 0 if d == 0 else is_integer(divide(m, d))


def is_power(m: Number, base: Number) -> bool:
    if not (isinstance(m, int) and isinstance(base, int)):
        if m in (0, 1) or base in (-1, 0, 1):
            return m == 1
        exponent = nearest(logarithm(absolute(m), absolute(base)))
        return exponent > 0 and equal(power(base, exponent), m)
    if abs(base) < 2 or not m:
        return m in {1, base}
    return bool(base ** round(math.log2(abs(m)) / math.log2(abs(base))) == m)
