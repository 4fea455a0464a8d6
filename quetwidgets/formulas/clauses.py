"""Pieces of working that the functions and the named alterations share."""

from quetwidgets.arithmetic.factors import factored
from quetwidgets.words import show


def operand(m: int) -> str:
    """m as part of a product or a power, or after a sign."""
    return f"({show(m)})" if m < 0 else show(m)


def added(numbers: list[int]) -> str:
    """Their sum, written out.

    >>> added([-2, 3, -4]), added([1] * 20)
    ('−2 + 3 − 4', '1 + 1 + 1 + 1 + 1 + … + 1')
    """
    words = [show(numbers[0]), *(f"{'−' if m < 0 else '+'} {show(abs(m))}" for m in numbers[1:])]
    return " ".join(words if len(words) <= 8 else [*words[:5], "+ …", words[-1]])


def factoring(m: int) -> str:
    """|m| as a product of primes, as in "12 = 2²·3"."""
    text, powers = show(abs(m)), factored(m)
    if powers == text:
        return f"{text} has no prime factor" if abs(m) == 1 else f"{text} is prime"
    return f"{text} = {powers if len(powers) <= 50 else powers[:40].rpartition('·')[0] + '·…'}"
