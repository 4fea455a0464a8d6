"""The number theory behind a formula's functions, each within a bound that keeps it quick."""

import math
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from quetwidgets.arithmetic import divisors
from quetwidgets.arithmetic.modular import order_mod
from quetwidgets.arithmetic.series import nth_fibonacci
from quetwidgets.errors import NoValue, Uncomputable
from quetwidgets.formulas import exact
from quetwidgets.formulas.exact import Number
from quetwidgets.formulas.reals import MOST_BITS, TOO_LARGE
from quetwidgets.words import show

MOST_ITEMS = 10_000


def within(function: Callable[..., Any], name: str, low: int | None, high: int) -> Any:
    """Below `low` there is no value, and above `high` it is out of reach."""

    def bounded(m: int) -> Any:
        if low is not None and m < low:
            raise NoValue(f"Only a number from {low} up has {name}, not {show(m)}.")
        if abs(m) > high:
            raise Uncomputable(f"{show(m)} is too large for {name}, which stops at {show(high)}.")
        return function(m)

    return bounded


def fibonacci(k: int) -> int:
    return nth_fibonacci(abs(k)) * (-1 if k < 0 and k % 2 == 0 else 1)


def is_vast_binomial(n: int, k: int) -> bool:
    """By the bound C(n, k) ≥ (n/k)^k."""
    k = min(k, n - k)
    return k > 0 and k * ((n // k).bit_length() - 1) > MOST_BITS


def binomial(n: int, k: int) -> int:
    if n < 0:
        return binomial(k - n - 1, k) * (-1 if k % 2 else 1) if k >= 0 else 0
    if is_vast_binomial(n, k):
        raise Uncomputable(TOO_LARGE)
    return math.comb(n, k) if k >= 0 else 0


def moebius(m: int) -> int:
    primes = divisors.prime_factors(m)
    return (-1 if len(primes) % 2 else 1) if len(set(primes)) == len(primes) else 0


def all_divisors(m: int) -> list[int]:
    _check_length(divisors.count_divisors(m))
    return divisors.all_divisors(m)


def span(low: int, high: int) -> range:
    _check_length(high - low + 1)
    return range(low, high + 1)


def _check_length(length: int) -> None:
    if length > MOST_ITEMS:
        raise Uncomputable(f"A list in it would have over {MOST_ITEMS:,} numbers.")


def distinct_primes(numbers: Iterable[Number]) -> list[int]:
    return sorted({p for m in numbers for p in divisors.prime_divisors(exact.integer(m))})


def folding(step: Callable[[Any, Any], Any], start: int | None = None) -> Any:
    def fold(numbers: Iterable[Number]) -> Number:
        rest = iter(numbers)
        first = next(rest, None) if start is None else start
        if first is None:
            raise NoValue("An empty list has no largest or smallest number.")
        return reduce(step, rest, first)

    return fold


def divides(d: Number, m: Number) -> bool:
    return m == 0 if d == 0 else exact.is_integer(exact.divide(m, d))


def is_power(m: Number, base: Number) -> bool:
    if not (isinstance(m, int) and isinstance(base, int)):
        if m in (0, 1) or base in (-1, 0, 1):
            return m == 1
        exponent = exact.nearest(exact.logarithm(exact.absolute(m), exact.absolute(base)))
        return exponent > 0 and exact.equal(exact.power(base, exponent), m)
    if abs(base) < 2 or not m:
        return m in {1, base}
    return bool(base ** round(math.log2(abs(m)) / math.log2(abs(base))) == m)


def is_primitive_root(m: int, n: int) -> bool:
    return math.gcd(m, n) == 1 and order_mod(m, n) == divisors.count_coprimes(n)
