"""Fibonacci numbers, harmonic numbers and the secant, with no floats."""

import math
import threading
from fractions import Fraction
from functools import cache, lru_cache

_STRIDE = 32
# mpmath keeps the digits of π in a global that two threads could tear.
pi_lock = threading.Lock()


def nth_fibonacci(k: int) -> int:
    """
    >>> [nth_fibonacci(k) for k in range(-2, 8)]
    [-1, 1, 0, 1, 1, 2, 3, 5, 8, 13]
    """
    if k < 0:
        return nth_fibonacci(-k) * (1 if k % 2 else -1)
    a, b = 0, 1
    for bit in f"{k:b}":
        a, b = a * (2 * b - a), a * a + b * b
        if bit == "1":
            a, b = b, a + b
    return a


def _reciprocals(first: int, last: int) -> Fraction:
    numerator, denominator = 0, 1
    for k in range(first, last + 1):
        numerator, denominator = numerator * k + denominator, denominator * k
    return Fraction(numerator, denominator)


@cache
def _milestone(strides: int) -> Fraction:
    if not strides:
        return Fraction(0)
    # Dropping the lowest set bit keeps the recursion shallow, and most additions short.
    earlier = strides & (strides - 1)
    starts = range(earlier * _STRIDE, strides * _STRIDE, _STRIDE)
    return _milestone(earlier) + sum(_reciprocals(k + 1, k + _STRIDE) for k in starts)


@lru_cache(maxsize=8)  # A formula may ask for its numerator, and then for its denominator.
def harmonic(k: int) -> Fraction | int:
    """1 + 1/2 + ... + 1/k. The whole ones are integers, as formulas need.

    >>> harmonic(4), harmonic(1)
    (Fraction(25, 12), 1)
    """
    if k in {0, 1}:
        return k
    return _milestone(k // _STRIDE) + _reciprocals(k - k % _STRIDE + 1, k)


def ceiling_of_secant(m: int) -> int:
    """⌈1/cos m⌉, from an interval that is narrowed until both ends agree.

    >>> ceiling_of_secant(11), ceiling_of_secant(411_557_987)
    (226, 2)
    """
    if not m:  # The one integer whose secant is an integer, which no interval would settle.
        return 1
    if abs(m) < 100 and 0.001 < (secant := 1 / math.cos(m)) % 1 < 0.999:
        return math.ceil(secant)  # Far from any doubt, and mpmath is slow to load in a page.
    from mpmath import libmp

    angle, bits = libmp.from_int(m), 32
    while True:
        with pi_lock:
            scaled = int(libmp.to_fixed(libmp.mpf_cos(angle, bits + 10), bits))
        # cos m · 2^bits lies strictly between these two, with a unit to spare on each side.
        low, high = scaled - 1, scaled + 2
        if low * high > 0 and (floor := (-1 << bits) // low) == (-1 << bits) // high:
            return -floor
        bits *= 2
