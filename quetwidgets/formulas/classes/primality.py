"""Classes that the prime factors decide."""

from math import prod

from quetwidgets.arithmetic.factors import factorize
from quetwidgets.arithmetic.integers import backwards
from quetwidgets.arithmetic.primes import primes_up_to
from quetwidgets.formulas.classes.define import (
    chain,
    either,
    equation,
    lies_between,
    named,
    product,
)
from quetwidgets.formulas.classes.grammar import A_KIND_OF
from quetwidgets.formulas.classes.record import FAMILIAR, KNOWN, RARE, Finding
from quetwidgets.words import counted, show, superscript

_FIRST_PRIMES = primes_up_to(300)


@named(
    "prime",
    "A000040",
    "A number with exactly two divisors, 1 and itself.",
    "primes",
    FAMILIAR,
    wants="{}",
)
def prime(k: int) -> Finding:
    if k == 1:
        return False, "1 has only one divisor"
    # A small factor settles even a number that is too large to factor in full.
    p = next((p for p in _FIRST_PRIMES if k % p == 0), None) or factorize(k)[0][0]
    return either(p == k, show(k), "has no divisor but 1 and itself", f"= {show(p)}·{show(k // p)}")


@named(
    "composite", "A002808", "A product of two numbers that are both above 1.", "primes", FAMILIAR
)
def composite(k: int) -> Finding:
    is_prime, why = prime.examine(k)
    return k > 1 and not is_prime, why


@named(
    "prime power", "A000961", "A power of a single prime, counting 1.", "primes powers", wants="{}"
)
def prime_power(k: int) -> Finding:
    count = len(factorize(k))
    if k == 1:
        return True, "1 = 2⁰"
    return either(count == 1, f"{product(k)} has", "only one prime", f"{count} different primes")


@named(
    "prime power above 1",
    "A246655",
    "A power of a single prime, not counting 1.",
    "primes powers",
    RARE,
    wants="{}",
)
def prime_power_above_1(k: int) -> Finding:
    return prime_power.examine(k) if k > 1 else (False, "1 has no prime factor")


@named("squarefree", "A005117", "A number that no prime divides twice.", "primes")
def squarefree(k: int) -> Finding:
    yes = all(e == 1 for _, e in factorize(k))
    return either(yes, product(k), "has no repeated prime", "has a repeated prime")


@named("cubefree", "A004709", "A number that no prime divides three times.", "primes", RARE)
def cubefree(k: int) -> Finding:
    p = next((p for p, e in factorize(k) if e > 2), 0)
    return either(not p, product(k), "has no prime three times", f"is a multiple of {p}³")


@named(
    "powerful",
    "A001694",
    "A number that each of its primes divides at least twice.",
    "primes powers",
    RARE,
)
def powerful(k: int) -> Finding:
    p = next((p for p, e in factorize(k) if e == 1), 0)
    return either(not p, product(k), "has no prime just once", f"has the prime {show(p)} just once")


def _made_of(count: int, k: int) -> Finding:
    found = sum(e for _, e in factorize(k))
    return found == count, f"{product(k)} has {counted(found, 'prime factor')}"


@named("semiprime", "A001358", "A product of two primes, which may be equal.", "primes", wants="{}")
def semiprime(k: int) -> Finding:
    return _made_of(2, k)


@named("sphenic", "A007304", "A product of three different primes.", "primes", RARE)
def sphenic(k: int) -> Finding:
    different, why = squarefree.examine(k)
    return _made_of(3, k) if different else (False, why)


@named(
    "primorial",
    "A002110",
    "A product of the first few primes, counting 1.",
    "primes sequences",
    RARE,
    wants="{}",
    digits=100,
)
def primorial(k: int) -> Finding:
    count = next(n for n in range(len(_FIRST_PRIMES)) if prod(_FIRST_PRIMES[: n + 1]) > k)
    below = prod(_FIRST_PRIMES[:count])
    if below != k:
        return lies_between(k, "primorials", below, below * _FIRST_PRIMES[count])
    if count < 2:
        return True, "2 is the first prime" if count else "1 is the product of no primes"
    return True, equation(k, chain(_FIRST_PRIMES[:count], "·"))


def _prime_with(k: int, partner: int, working: str) -> Finding:
    """Whether k and its partner, which `working` leads to, are both prime."""
    yes, why = prime.examine(k)
    if not yes:
        return False, why
    return either(prime(partner), f"{working} {show(partner)}", "is prime too", "is not prime")


@named(
    "twin prime",
    "A001097",
    "A prime that is 2 away from another prime.",
    "primes",
    3 * KNOWN,
    wants="{}",
)
def twin_prime(k: int) -> Finding:
    if prime(k) and not (prime(k - 2) or prime(k + 2)):
        return False, f"neither {show(k - 2)} nor {show(k + 2)} is prime"
    if prime(k) and prime(k - 2):
        return _prime_with(k, k - 2, f"{show(k)} − 2 =")
    return _prime_with(k, k + 2, f"{show(k)} + 2 =")


@named(
    "Sophie Germain prime",
    "A005384",
    "A prime p for which 2p + 1 is prime too.",
    "primes",
    RARE,
    wants="{}",
)
def sophie_germain_prime(k: int) -> Finding:
    return _prime_with(k, 2 * k + 1, f"2·{show(k)} + 1 =")


@named(
    "safe prime",
    "A005385",
    "A prime p for which (p − 1)/2 is prime too.",
    "primes",
    RARE,
    wants="{}",
)
def safe_prime(k: int) -> Finding:
    if k == 2:
        return False, "(2 − 1)/2 is not whole"
    return _prime_with(k, k // 2, f"({show(k)} − 1)/2 =")


@named(
    "emirp",
    "A006567",
    "A prime that gives a different prime when written backwards.",
    "primes digits",
    RARE,
    wants="{}",
)
def emirp(k: int) -> Finding:
    reverse = backwards(k)
    if reverse == k:
        return False, f"{show(k)} is the same backwards"
    return _prime_with(k, reverse, f"{show(k)} backwards is {show(reverse)}, and")


@named(
    "Mersenne prime",
    "A000668",
    "A prime that is 1 less than a power of 2.",
    "primes powers",
    RARE,
    wants="{}",
)
def mersenne_prime(k: int) -> Finding:
    if k & (k + 1):
        return False, f"{show(k)} + 1 = {show(k + 1)} is no power of 2"
    yes, why = prime.examine(k)
    return yes, f"{show(k)} = 2{superscript(k.bit_length())} − 1 is prime" if yes else why


@named(
    "sum of two primes",
    "A014091",
    "A sum of two primes, which may be equal.",
    "primes",
    RARE,
    wants=A_KIND_OF,
    digits=8,
)
def sum_of_two_primes(k: int) -> Finding:
    for p in [2] if k % 2 else range(2, k // 2 + 1):
        if prime(p) and prime(k - p):
            return True, f"{k} = {p} + {k - p}"
    return False, f"no two primes add up to {k}"
