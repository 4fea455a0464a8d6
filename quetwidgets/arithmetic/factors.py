"""Prime factors, exactly and quickly, or a refusal at once."""

from functools import cache, lru_cache
from itertools import count
from math import gcd, isqrt, prod

from quetwidgets.arithmetic.primes import is_prime, primes_up_to
from quetwidgets.errors import TooLarge
from quetwidgets.words import show, superscript

Factors = tuple[tuple[int, int], ...]

TRIAL_BOUND = 10**4
LARGEST_COFACTOR = 10**20
_MOST_BITS = 40_000
_BATCH = 16


@cache
def _small_primes() -> tuple[list[int], int]:
    primes = primes_up_to(TRIAL_BOUND)
    return primes, prod(primes)


@lru_cache(maxsize=4096)
def factorize(m: int) -> Factors:
    """The primes of |m| with their exponents, in order. 0 and 1 have none.

    It does without sympy, which is too large and slow for a page.

    >>> factorize(-360)
    ((2, 3), (3, 2), (5, 1))
    """
    rest, factors = abs(m) or 1, []
    if rest.bit_length() <= _MOST_BITS:
        primes, primorial = _small_primes()
        shared = gcd(rest, primorial) if rest > TRIAL_BOUND**2 else rest
        for p in primes:
            if p * p > rest or shared == 1:
                break
            exponent = 0
            while shared % p == 0 and rest % p == 0:
                rest, exponent = rest // p, exponent + 1
            if exponent:
                factors.append((p, exponent))
    if rest > LARGEST_COFACTOR:
        raise TooLarge(abs(m), show(abs(m)), "to factor")
    large = _large_primes(rest) if rest > 1 else []
    return (*factors, *((p, large.count(p)) for p in sorted(set(large))))


def _large_primes(m: int) -> list[int]:
    """The primes, with repeats, of a number that trial division has left over."""
    if m < TRIAL_BOUND**2 or is_prime(m):
        return [m]
    root = isqrt(m)
    part = root if root * root == m else _divisor(m)
    return _large_primes(part) + _large_primes(m // part)


def _divisor(m: int) -> int:
    """A proper divisor of a composite, by Pollard's rho in Brent's form."""
    for shift in count(1):
        hare, lap, found = 2, _BATCH, 1
        while found == 1:
            tortoise = hare
            for _ in range(lap // _BATCH):
                gaps = [(hare := (hare * hare + shift) % m) - tortoise for _ in range(_BATCH)]
                if gcd(prod(gaps), m) > 1:
                    found = next(shared for gap in gaps if (shared := gcd(gap, m)) > 1)
                    break
            lap *= 2
        if found < m:
            break
    return found


def factored(m: int) -> str:
    """
    >>> factored(12), factored(1)
    ('2²·3', '1')
    """
    powers = (show(p) + (superscript(e) if e > 1 else "") for p, e in factorize(m))
    return "·".join(powers) or show(abs(m))
