"""Alterations that need no factoring: digits, roots, and well-known sequences."""

from math import isqrt

from quetwidgets.arithmetic.primes import (
    count_primes,
    is_prime,
    nth_prime,
    prime_after,
    primes_up_to,
)
from quetwidgets.arithmetic.series import ceiling_of_secant, harmonic, nth_fibonacci
from quetwidgets.errors import InputError
from quetwidgets.formulas.alterations.record import HUGE, AlterationRecord, added, term
from quetwidgets.words import counted, listing, show, superscript

# As powers of 10. Python can be set to refuse `str` on more than 640 digits.
_DIGITS, _PRIMALITY = 600, 24


def _digits(m: int) -> list[int]:
    return [int(digit) for digit in str(abs(m))]


digit_sum = AlterationRecord(
    "digit_sum",
    "digit sum",
    "Add up its digits.",
    lambda m: sum(_digits(m)),
    lambda m, value: f"{added(_digits(m))} = {value}" if abs(m) > 9 else f"its digit is {value}",
    oeis="A007953",
    size=_DIGITS,
    in_prose=True,
)
plus_digit_sum = AlterationRecord(
    "plus_digit_sum",
    "m + digit sum",
    "Add its digits to it.",
    lambda m: m + sum(_digits(m)),
    lambda m, value: f"{added([m, *_digits(m)])} = {show(value)}",
    oeis="A062028",
    size=_DIGITS,
)
digit_squares = AlterationRecord(
    "digit_squares",
    "sum of digits²",
    "Square each digit and add up, as in the test for a happy number.",
    lambda m: sum(digit**2 for digit in _digits(m)),
    lambda m, value: (
        f"{' + '.join(f'{digit}²' for digit in _digits(m))} = {value}"
        if abs(m) < 10**8
        else f"the squares of its digits add up to {value}"
    ),
    oeis="A003132",
    size=_DIGITS,
)
reverse = AlterationRecord(
    "reverse",
    "|m| reversed",
    "Write its digits backwards.",
    lambda m: int(str(abs(m))[::-1]),
    lambda m, value: f"{show(abs(m))} backwards is {show(value)}",
    oeis="A004086",
    size=_DIGITS,
)
collatz = AlterationRecord(
    "collatz",
    "m/2 or 3m + 1",
    "The Collatz step: halve an even number; triple an odd one and add 1.",
    lambda m: 3 * m + 1 if m % 2 else m // 2,
    lambda m, value: (
        f"{show(m)} is odd, so 3·{term(m)} + 1 = {show(value)}"
        if m % 2
        else f"{show(m)} is even, so {show(m)}/2 = {show(value)}"
    ),
    oeis="A006370",
)
halve_or_double = AlterationRecord(
    "halve_or_double",
    "⌈m/2⌉ or 2m",
    "Halve it, rounding up, or double it: the player has the choice.",
    lambda m: (-(-m // 2), 2 * m),
    lambda m, values: f"halving {show(m)} gives {show(values[0])}, and doubling {show(values[1])}",
    in_prose=True,
)
triangle = AlterationRecord(
    "triangle",
    "1 + 2 + … + |m|",
    "Add the numbers from 1 to |m|, which makes a triangular number.",
    lambda m: abs(m) * (abs(m) + 1) // 2,
    lambda m, value: f"{show(abs(m))}·{show(abs(m) + 1)}/2 = {show(value)}",
    oeis="A000217",
    size=HUGE // 2,
)
root = AlterationRecord(
    "root",
    "⌈√|m|⌉",
    "Take the square root of |m|, and round up.",
    lambda m: isqrt(abs(m) - 1) + 1 if m else 0,
    lambda m, value: (
        f"√{show(abs(m))} {'=' if value**2 == abs(m) else 'rounds up to'} {show(value)}"
    ),
    oeis="A003059",
    size=HUGE,
)
next_prime = AlterationRecord(
    "next_prime",
    "next prime",
    "Go to the first prime greater than |m|.",
    lambda m: prime_after(abs(m)),
    lambda m, value: f"the first prime after {show(abs(m))} is {show(value)}",
    oeis="A151800",
    size=_PRIMALITY,
    in_prose=True,
)
plus_3_or_square = AlterationRecord(
    "plus_3_or_square",
    "prime: m + 3, else m²",
    "Add 3 if m is a prime, and square it if not.",
    lambda m: m + 3 if is_prime(m) else m * m,
    lambda m, value: (
        f"{show(m)} is prime, so {show(m)} + 3 = {show(value)}"
        if is_prime(m)
        else f"{show(m)} is not prime, so {term(m)}² = {show(value)}"
    ),
    size=_PRIMALITY,
)


def _primes_counted(m: int, count: int) -> str:
    which = f" ({listing(primes_up_to(abs(m)))})" if 0 < count <= 8 else ""
    return f"{counted(count, 'prime')} up to {show(abs(m))}{which}"


prime_count = AlterationRecord(
    "prime_count",
    "primes ≤ |m|",
    "Count the primes up to |m|, written π(|m|).",
    lambda m: count_primes(abs(m)),
    _primes_counted,
    oeis="A000720",
    size=9,
)


def _prime_number(m: int) -> int:
    if not m:
        raise InputError("The primes are counted from 1. Give any integer but 0.")
    return nth_prime(abs(m))


prime = AlterationRecord(
    "prime",
    "|m|th prime",
    "Take the |m|th prime, counting 2 as the first.",
    _prime_number,
    lambda m, value: f"prime number {abs(m)} is {value}",
    oeis="A000040",
    size=5,
    in_prose=True,
)
fibonacci = AlterationRecord(
    "fibonacci",
    "|m|th Fibonacci",
    "Take the |m|th of the Fibonacci numbers 1, 1, 2, 3, 5, 8 and so on.",
    lambda m: nth_fibonacci(abs(m)),
    lambda m, value: f"Fibonacci number {abs(m)} is {show(value)}",
    oeis="A000045",
    size=5,
)
fibonacci_over_prime = AlterationRecord(
    "fibonacci_over_prime",
    "⌈Fib(|m|)/prime(|m|)⌉",
    "Divide the |m|th Fibonacci number by the |m|th prime, and round up.",
    lambda m: -(-nth_fibonacci(abs(m)) // _prime_number(m)),
    lambda m, value: f"⌈{show(nth_fibonacci(abs(m)))}/{_prime_number(m)}⌉ = {show(value)}",
    size=5,
)
power_of_2_minus_m = AlterationRecord(
    "power_of_2_minus_m",
    "2^|m| − m",
    "Raise 2 to the power |m|, and subtract m.",
    lambda m: (1 << abs(m)) - m,
    lambda m, value: f"2{superscript(abs(m))} − {term(m)} = {show(value)}",
    oeis="A000325",
    size=5,
)


def _harmonic_gap(m: int) -> int:
    numerator, denominator = harmonic(abs(m)).as_integer_ratio()
    return numerator - denominator


def _harmonic_working(m: int, value: int) -> str:
    top, bottom = map(show, harmonic(abs(m)).as_integer_ratio())
    if abs(m) > 30:
        return f"in the sum up to 1/{abs(m)}, top − bottom = {show(value)}"
    return f"the sum up to 1/{abs(m)} is {top}/{bottom}, and {top} − {bottom} = {show(value)}"


harmonic_gap = AlterationRecord(
    "harmonic_gap",
    "H(|m|): top − bottom",
    "Write the harmonic number 1 + 1/2 + … + 1/|m| in lowest terms, and take the numerator "
    "minus the denominator.",
    _harmonic_gap,
    _harmonic_working,
    size=4,
    in_prose=True,
)
secant = AlterationRecord(
    "secant",
    "⌈sec m⌉",
    "Take the secant, 1/cos m with m in radians, and round up.",
    ceiling_of_secant,
    lambda m, value: (
        f"sec {term(m)} lies between {show(value - 1)} and {show(value)}, so {show(value)}"
        if m
        else "sec 0 = 1"
    ),
    size=10_000,
)
