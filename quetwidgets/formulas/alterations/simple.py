"""Alterations that take no argument and read no board, and are more than one function of m."""

from quetwidgets.arithmetic.divisors import count_coprimes, count_divisors
from quetwidgets.arithmetic.integers import digits_of
from quetwidgets.arithmetic.primes import is_prime, nth_prime
from quetwidgets.arithmetic.series import harmonic, nth_fibonacci
from quetwidgets.formulas.alterations.record import ABS_M, HUGE, AlterationRecord
from quetwidgets.formulas.clauses import added, operand
from quetwidgets.formulas.functions import DIGITS, PRIMALITY, d_working, sigma_working
from quetwidgets.formulas.terms import M, make
from quetwidgets.words import show, superscript

plus_digit_sum = AlterationRecord(
    "plus_digit_sum",
    "m + digit sum",
    "Add its digits to it.",
    make("+", M, make("digit_sum", M)),
    lambda m, value: f"{added([m, *digits_of(m)])} = {show(value)}",
    oeis="A062028",
    size=DIGITS,
)
collatz = AlterationRecord(
    "collatz",
    "m/2 or 3m + 1",
    "The Collatz step: halve an even number; triple an odd one and add 1.",
    make("if", make("is", M, value=("even",)), make("/", M, 2), make("+", make("*", 3, M), 1)),
    lambda m, value: (
        f"{show(m)} is odd, so 3·{operand(m)} + 1 = {show(value)}"
        if m % 2
        else f"{show(m)} is even, so {show(m)}/2 = {show(value)}"
    ),
    oeis="A006370",
)
halve_or_double = AlterationRecord(
    "halve_or_double",
    "⌈m/2⌉ or 2m",
    "Halve it, rounding up, or double it: the player has the choice.",
    make("choice", make("ceil", make("/", M, 2)), make("*", 2, M)),
    lambda m, values: f"halving {show(m)} gives {show(values[0])}, and doubling {show(values[1])}",
    in_prose=True,
)
triangle = AlterationRecord(
    "triangle",
    "1 + 2 + … + |m|",
    "Add the numbers from 1 to |m|, which makes a triangular number.",
    make("/", make("*", ABS_M, make("+", ABS_M, 1)), 2),
    lambda m, value: f"{show(abs(m))}·{show(abs(m) + 1)}/2 = {show(value)}",
    oeis="A000217",
    size=HUGE // 2,
)
root = AlterationRecord(
    "root",
    "⌈√|m|⌉",
    "Take the square root of |m|, and round up.",
    make("ceil", make("sqrt", ABS_M)),
    lambda m, value: (
        f"√{show(abs(m))} {'=' if value**2 == abs(m) else 'rounds up to'} {show(value)}"
    ),
    oeis="A003059",
    size=HUGE,
)
plus_3_or_square = AlterationRecord(
    "plus_3_or_square",
    "prime: m + 3, else m²",
    "Add 3 if m is a prime, and square it if not.",
    make("if", make("is", M, value=("prime",)), make("+", M, 3), make("^", M, 2)),
    lambda m, value: (
        f"{show(m)} is prime, so {show(m)} + 3 = {show(value)}"
        if is_prime(m)
        else f"{show(m)} is not prime, so {operand(m)}² = {show(value)}"
    ),
    size=PRIMALITY,
)
aliquot = AlterationRecord(
    "aliquot",
    "σ(|m|) − |m|",
    "Take the aliquot sum: add its positive divisors other than |m|.",
    make("-", make("sigma", ABS_M), ABS_M),
    lambda m, value: f"{sigma_working(m, value + abs(m))}, less {show(abs(m))} is {show(value)}",
    oeis="A001065",
)
plus_divisor_count = AlterationRecord(
    "plus_divisor_count",
    "m + d(|m|)",
    "Add the number of its positive divisors.",
    make("+", M, make("d", ABS_M)),
    lambda m, value: f"{d_working(m, value - m)}, so {added([m, value - m])} = {show(value)}",
    oeis="A062249",
)
d_phi_minus_m = AlterationRecord(
    "d_phi_minus_m",
    "d(|m|)·φ(|m|) − m",
    "Multiply the number of its divisors by Euler's totient phi, and subtract m.",
    make("-", make("*", make("d", ABS_M), make("phi", ABS_M)), M),
    lambda m, value: (
        f"{show(count_divisors(m))}·{show(count_coprimes(m))} − {operand(m)} = {show(value)}"
    ),
)
fibonacci_over_prime = AlterationRecord(
    "fibonacci_over_prime",
    "⌈Fib(|m|)/prime(|m|)⌉",
    "Divide the |m|th Fibonacci number by the |m|th prime, and round up.",
    make("ceil", make("/", make("fib", ABS_M), make("prime", ABS_M))),
    lambda m, value: f"⌈{show(nth_fibonacci(abs(m)))}/{nth_prime(abs(m))}⌉ = {show(value)}",
    size=5,
)
power_of_2_minus_m = AlterationRecord(
    "power_of_2_minus_m",
    "2^|m| − m",
    "Raise 2 to the power |m|, and subtract m.",
    make("-", make("^", 2, ABS_M), M),
    lambda m, value: f"2{superscript(abs(m))} − {operand(m)} = {show(value)}",
    oeis="A000325",
    size=5,
)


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
    make("-", *(make(part, make("harmonic", ABS_M)) for part in ("numerator", "denominator"))),
    _harmonic_working,
    size=4,
    in_prose=True,
)
secant = AlterationRecord(
    "secant",
    "⌈sec m⌉",
    "Take the secant, 1/cos m with m in radians, and round up.",
    make("ceil", make("sec", M)),
    lambda m, value: (
        f"sec {operand(m)} lies between {show(value - 1)} and {show(value)}, so {show(value)}"
        if m
        else "sec 0 = 1"
    ),
    size=10_000,
)
