"""Powers, inverses and orders modulo n."""

from math import gcd

from quetwidgets.arithmetic.divisors import count_coprimes, prime_divisors
from quetwidgets.arithmetic.primes import is_prime
from quetwidgets.errors import NoValue, Uncomputable
from quetwidgets.words import show

_MOST_WORK = 2**35


def _check_unit(m: int, n: int, what: str) -> None:
    if n < 1:
        raise NoValue(f"The modulus must be positive, not {show(n)}.")
    if gcd(m, n) != 1:
        raise NoValue(
            f"{show(m)} and {show(n)} share the factor {show(gcd(m, n))}, "
            f"so {show(m)} has no {what} mod {show(n)}."
        )


def is_much_work(exponent: int, n: int) -> bool:
    """Whether such a power mod n would take more than a moment."""
    return (exponent.bit_length() + 100) * n.bit_length() ** 2 > _MOST_WORK


def power_mod(m: int, exponent: int, n: int) -> int:
    """
    >>> power_mod(2, 10**100, 7), power_mod(3, -1, 7)
    (2, 5)
    """
    if not n:
        raise NoValue("It divides by 0.")
    if is_much_work(exponent, n):
        raise Uncomputable(f"A power mod {show(n)} is too much work.")
    if exponent < 0:
        _check_unit(m, abs(n), "inverse")
    return pow(m, exponent, abs(n))


def inverse_mod(m: int, n: int) -> int:
    return power_mod(m, -1, n)


def order_mod(m: int, n: int) -> int:
    """The least positive exponent that takes m to 1 mod n.

    >>> order_mod(2, 17), order_mod(3, 17)
    (8, 16)
    """
    _check_unit(m, n, "order")
    if n.bit_length() > 256:
        raise Uncomputable(f"An order mod {show(n)} is too much work.")
    order = count_coprimes(n)
    for p in prime_divisors(order):
        while order % p == 0 and pow(m, order // p, n) == 1:
            order //= p
    return order


def legendre(m: int, p: int) -> int:
    """
    >>> [legendre(m, 5) for m in range(5)]
    [0, 1, -1, -1, 1]
    """
    if p > 10**24:
        raise Uncomputable(f"{show(p)} is too large to test for a prime.")
    if p == 2 or not is_prime(p):
        raise NoValue(f"The Legendre symbol needs an odd prime below, not {show(p)}.")
    return (pow(m, p // 2, p) + 1) % p - 1


def is_primitive_root(m: int, n: int) -> bool:
    return gcd(m, n) == 1 and order_mod(m, n) == count_coprimes(n)
