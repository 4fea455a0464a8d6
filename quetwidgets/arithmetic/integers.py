"""Reading integers out of whatever people pass, without rounding; their roots and digits."""

import math
import operator
import re
from typing import Any

from quetwidgets.errors import InputError
from quetwidgets.words import quote


def is_truth(thing: object) -> bool:
    """Whether this is a yes or no of Python's, numpy's or sympy's."""
    return type(thing).__name__ in {"bool", "bool_", "BooleanTrue", "BooleanFalse"}


def is_rounded(number: Any) -> bool:
    """Whether adding 1 is lost on a float, in its own precision."""
    return bool(number + type(number)(1) == number)


def as_integer(thing: Any) -> int | None:
    """The int that `thing` is exactly, or None.

    >>> as_integer(4.0), as_integer(1.5), as_integer(2.0**53), as_integer(True)
    (4, None, None, None)
    """
    if type(thing) is int:
        return thing
    if is_truth(thing) or isinstance(thing, str | bytes) or callable(thing):
        return None
    try:
        return int(operator.index(thing))
    except TypeError:
        pass
    try:
        if getattr(thing, "denominator", None) == 1:
            return int(thing)
        if not hasattr(thing, "__len__") and abs(thing) < 2**53 and not is_rounded(thing):
            return None if bool(thing - int(thing)) else int(thing)
    except (TypeError, ValueError, ArithmeticError):
        pass
    return None


def read_integer(thing: object) -> int | None:
    """Like `as_integer`, but digits typed as text count too."""
    if isinstance(thing, str) and re.fullmatch(r"\s*[-+]?\d{1,100}\s*", thing):
        return int(thing)
    return as_integer(thing)


def whole(thing: object, what: str, low: int | None = None, high: int | None = None) -> int:
    """`thing` as an int within its bounds, or an InputError about `what`."""
    m = read_integer(thing)
    if m is None or (low is not None and m < low) or (high is not None and m > high):
        span = "" if low is None else f" from {low:,} " + ("up" if high is None else f"to {high:,}")
        raise InputError(f"{what} must be a whole number{span}, not {quote(thing)}.")
    return m


def whole_root(m: int, n: int) -> int:
    """The floor of the nth root of m, by Newton's method from just above it."""
    if n == 2:
        return math.isqrt(m)
    if m.bit_length() <= n:
        return min(m, 1)
    spare = max(0, m.bit_length() // n - 40)
    x = (int(2 ** (math.log2(m) / n - spare) * (1 + 1e-9)) + 1) << spare
    while (better := ((n - 1) * x + m // x ** (n - 1)) // n) < x:
        x = better
    return x


def ceiling_of_root(m: int) -> int:
    """⌈√m⌉."""
    return math.isqrt(m - 1) + 1 if m else 0


def digits_of(m: int) -> list[int]:
    return [*map(int, str(abs(m)))]


def backwards(m: int) -> int:
    """|m| with its digits reversed."""
    return int(str(abs(m))[::-1])
