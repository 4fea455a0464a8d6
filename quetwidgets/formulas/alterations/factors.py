"""Alterations that rest on the prime factors of |m|, and reach as far as `factorize` does."""

from math import gcd, prod

from quetwidgets.arithmetic.divisors import (
    all_divisors,
    count_coprimes,
    count_divisors,
    prime_divisors,
    prime_factors,
    sum_divisors,
)
from quetwidgets.arithmetic.factors import factored
from quetwidgets.formulas.alterations.record import AlterationRecord, added, term
from quetwidgets.words import listing, show

_MOST_LISTED = 8


def _factoring(m: int) -> str:
    """As in "12 = 2²·3"."""
    text, powers = show(abs(m)), factored(m)
    if powers == text:
        return f"{text} has no prime factor" if abs(m) == 1 else f"{text} is prime"
    return f"{text} = {powers if len(powers) <= 50 else powers[:40].rpartition('·')[0] + '·…'}"


def _phi_working(m: int, value: int) -> str:
    result = f"φ({show(abs(m))}) = {show(value)}"
    if value > _MOST_LISTED:
        return f"{_factoring(m)}, so {result}"
    return f"{result}, counting {listing(k for k in range(1, abs(m) + 1) if gcd(k, m) == 1)}"


def _count_working(m: int, value: int) -> str:
    result = f"d({show(abs(m))}) = {show(value)}"
    if value > _MOST_LISTED:
        return f"{_factoring(m)}, so {result}"
    return f"{result}, counting {listing(all_divisors(m))}"


def _sigma_working(m: int, value: int) -> str:
    if abs(m) == 1:
        return "1 is its only divisor, so σ(1) = 1"
    if count_divisors(m) > _MOST_LISTED:
        return f"{_factoring(m)}, so σ({show(abs(m))}) = {show(value)}"
    return f"σ({show(abs(m))}) = {added(all_divisors(m))} = {show(value)}"


phi = AlterationRecord(
    "phi",
    "φ(|m|)",
    "Euler's totient phi: count the numbers from 1 to |m| that share no prime with m.",
    count_coprimes,
    _phi_working,
    oeis="A000010",
)
divisor_count = AlterationRecord(
    "divisor_count",
    "d(|m|)",
    "Count its positive divisors, written d or tau.",
    count_divisors,
    _count_working,
    oeis="A000005",
)
sigma = AlterationRecord(
    "sigma",
    "σ(|m|)",
    "Take the sum of its positive divisors, written sigma.",
    sum_divisors,
    _sigma_working,
    oeis="A000203",
)
aliquot = AlterationRecord(
    "aliquot",
    "σ(|m|) − |m|",
    "Take the aliquot sum: add its positive divisors other than |m|.",
    lambda m: sum_divisors(m) - abs(m),
    lambda m, value: f"{_sigma_working(m, value + abs(m))}, less {show(abs(m))} is {show(value)}",
    oeis="A001065",
)
plus_divisor_count = AlterationRecord(
    "plus_divisor_count",
    "m + d(|m|)",
    "Add the number of its positive divisors.",
    lambda m: m + count_divisors(m),
    lambda m, value: f"{_count_working(m, value - m)}, so {added([m, value - m])} = {show(value)}",
    oeis="A062249",
)
radical = AlterationRecord(
    "radical",
    "rad(|m|)",
    "Take the radical: multiply its prime factors, each once.",
    lambda m: prod(prime_divisors(m)),
    lambda m, value: f"{_factoring(m)}, so its radical is {show(value)}",
    oeis="A007947",
)
largest_prime_factor = AlterationRecord(
    "largest_prime_factor",
    "largest prime factor",
    "Take the largest prime that divides it; 1 stays 1.",
    lambda m: max(prime_divisors(m), default=1),
    lambda m, value: f"{_factoring(m)}, so {show(value)}",
    oeis="A006530",
)
prime_factor_sum = AlterationRecord(
    "prime_factor_sum",
    "sum of prime factors",
    "Add its prime factors, each as often as it divides.",
    lambda m: sum(prime_factors(m)),
    lambda m, value: (
        f"{_factoring(m)}, and {added(prime_factors(m))} = {show(value)}"
        if len(prime_factors(m)) > 1
        else f"{_factoring(m)}, so {show(value)}"
    ),
    oeis="A001414",
)
plus_a_prime_factor = AlterationRecord(
    "plus_a_prime_factor",
    "m + a prime factor",
    "Add any one prime that divides it: the player has the choice. To 1 and −1, add 1.",
    lambda m: tuple(m + p for p in prime_divisors(m) or [1]),
    lambda m, values: (
        f"{_factoring(m)}, and adding {listing((value - m for value in values), 'or', 4)} "
        f"gives {listing(values, 'or', 4)}"
    ),
)
d_phi_minus_m = AlterationRecord(
    "d_phi_minus_m",
    "d(|m|)·φ(|m|) − m",
    "Multiply the number of its divisors by Euler's totient phi, and subtract m.",
    lambda m: count_divisors(m) * count_coprimes(m) - m,
    lambda m, value: (
        f"{show(count_divisors(m))}·{show(count_coprimes(m))} − {term(m)} = {show(value)}"
    ),
)
