"""Named classes of numbers, ready to serve as Arranging rules."""

from collections.abc import Iterable
from math import isqrt

from quetwidgets.arithmetic.factors import factorize
from quetwidgets.classes.families import *  # noqa: F403
from quetwidgets.classes.families import anything, between, even, odd
from quetwidgets.classes.naming import named, product
from quetwidgets.classes.number_class import TOPICS as TOPICS
from quetwidgets.classes.number_class import Finding
from quetwidgets.classes.number_class import NumberClass as NumberClass


@named("prime", "A000040", "A prime.", "primes", wants="{}")
def prime(k: int) -> Finding:
    return factorize(k) == ((k, 1),), product(k)


@named("prime power", "A000961", "A power of a prime.", "primes", wants="{}")
def prime_power(k: int) -> Finding:
    return len(factorize(k)) <= 1, product(k)


@named("squarefree", "A005117", "No prime divides it twice.", "primes")
def squarefree(k: int) -> Finding:
    return all(e == 1 for _, e in factorize(k)), product(k)


@named("triangular", "A000217", "1+2+…+n.", "figurate", least=0)
def triangular(k: int) -> Finding:
    return isqrt(8 * k + 1) ** 2 == 8 * k + 1, f"8·{k} + 1 = {8 * k + 1}"


def suggest(numbers: Iterable[int], top: int | None = None, count: int = 8) -> list[NumberClass]:
    ks = list(numbers) or [1]
    simple = (prime, triangular, even, odd, between(min(ks), max(ks)), anything)
    return [c for c in simple if all(map(c, ks))][:count]
