"""Functions of the divisors of |m|."""

from collections.abc import Iterable
from math import prod

from quetwidgets.arithmetic.factors import Factors, factorize
from quetwidgets.errors import InputError


def prime_powers(m: int) -> Factors:
    """As `factorize`, but 0 is refused."""
    if not m:
        raise InputError("Every number divides 0. Give any other integer.")
    return factorize(m)


def prime_divisors(m: int) -> list[int]:
    return [p for p, _ in prime_powers(m)]


def prime_factors(m: int) -> list[int]:
    """
    >>> prime_factors(-12)
    [2, 2, 3]
    """
    return [p for p, exponent in prime_powers(m) for _ in range(exponent)]


def all_divisors(m: int) -> list[int]:
    found = [1]
    for p, exponent in prime_powers(m):
        found = [d * p**e for d in found for e in range(exponent + 1)]
    return sorted(found)


def count_divisors(m: int) -> int:
    return prod(exponent + 1 for _, exponent in prime_powers(m))


def count_divisors_of_product(numbers: Iterable[int]) -> int:
    """d of the product, which may be far too large to factor though each number is not.

    >>> count_divisors_of_product([4, -6]), count_divisors_of_product([])
    (8, 1)
    """
    choices: dict[int, int] = {}
    for m in numbers:
        for p, exponent in prime_powers(m):
            choices[p] = choices.get(p, 1) + exponent
    return prod(choices.values())


def sum_divisors(m: int) -> int:
    return prod((p ** (exponent + 1) - 1) // (p - 1) for p, exponent in prime_powers(m))


def count_coprimes(m: int) -> int:
    """Euler's φ."""
    return prod((p - 1) * p ** (exponent - 1) for p, exponent in prime_powers(m))


def moebius(m: int) -> int:
    primes = prime_factors(m)
    return (-1 if len(primes) % 2 else 1) if len(set(primes)) == len(primes) else 0
