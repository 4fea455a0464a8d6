"""Testing, listing and counting primes, without sympy."""

from bisect import bisect_right
from functools import cache
from itertools import accumulate, count
from math import gcd, isqrt

from quetwidgets.errors import InputError

# No composite below 3·10²⁴ passes the Miller-Rabin test to all of these bases.
_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
_WHEEL_PRIMES, _WHEEL = 6, 2 * 3 * 5 * 7 * 11 * 13


def primes_up_to(top: int) -> list[int]:
    """The primes that are at most `top`, by the sieve of Eratosthenes."""
    sieve = bytearray([0, 0]) + bytearray([1]) * (top - 1)
    for p in range(2, isqrt(top) + 1):
        if sieve[p]:
            sieve[p * p :: p] = bytes(len(range(p * p, top + 1, p)))
    return [p for p in range(top + 1) if sieve[p]]


@cache
def _primes(bits: int) -> list[int]:
    return primes_up_to(1 << bits)


def _primes_past(top: int) -> list[int]:
    return _primes(max(14, top.bit_length()))


def nth_prime(k: int) -> int:
    """
    >>> nth_prime(1), nth_prime(1000)
    (2, 7919)
    """
    if k < 1:
        raise InputError("The primes are counted from 1. Give any integer but 0.")
    # From the sixth on, the kth prime is below k(ln k + ln ln k), which is below k·log₂ k.
    return _primes_past(k * k.bit_length())[k - 1]


@cache
def _wheel() -> list[int]:
    return list(accumulate(int(gcd(k, _WHEEL) == 1) for k in range(_WHEEL)))


def count_primes(top: int) -> int:
    """How many primes are at most `top`, by Meissel's method.

    >>> count_primes(10), count_primes(10**7)
    (4, 664579)
    """
    reach = 1 << (2 * top.bit_length() + 2) // 3
    primes, wheel = _primes_past(reach - 1), _wheel()
    if top <= primes[-1]:
        return bisect_right(primes, top)

    def unsieved(x: int, a: int) -> int:
        """How many of 1..x have none of the first a primes as a factor."""
        left = x // _WHEEL * wheel[-1] + wheel[x % _WHEEL]
        for i in range(_WHEEL_PRIMES, a):
            p = primes[i]
            rest = x // p
            # Below p², only 1 and the primes from p on escape the primes before p.
            left -= bisect_right(primes, rest) - i + 1 if rest < p * p else unsieved(rest, i)
        return left

    a = next(i for i, p in enumerate(primes) if p**3 > top)
    b = bisect_right(primes, isqrt(top))
    semiprimes = sum(bisect_right(primes, top // primes[i]) - i for i in range(a, b))
    return unsieved(top, a) + a - 1 - semiprimes


def is_prime(m: int) -> bool:
    """The Miller–Rabin test. It is certain below 3·10²⁴."""
    if m < 2 or any(m % p == 0 for p in _BASES):
        return m in _BASES
    twos = ((m - 1) & (1 - m)).bit_length() - 1
    for base in _BASES if m > _BASES[-1] ** 2 else ():
        x = pow(base, m >> twos, m)
        if x != 1 and all(pow(x, 1 << i, m) != m - 1 for i in range(twos)):
            return False
    return True


def prime_after(m: int) -> int:
    """
    >>> prime_after(-5), prime_after(23)
    (2, 29)
    """
    return next(filter(is_prime, count(max(m, 1) + 1)))
