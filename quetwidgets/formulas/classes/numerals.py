"""Classes that the digits decide, in base 10 or in base 2."""

from itertools import pairwise
from math import prod

from quetwidgets.arithmetic.factors import factorize
from quetwidgets.arithmetic.integers import digits_of
from quetwidgets.formulas.classes.define import chain, either, named, product
from quetwidgets.formulas.classes.grammar import A_NUMBER_WITH
from quetwidgets.formulas.classes.primality import composite, prime
from quetwidgets.formulas.classes.record import KNOWN, RARE, Finding
from quetwidgets.words import counted, show


def _length(k: int, wanted: int) -> Finding:
    return len(str(k)) == wanted, f"{show(k)} has {counted(len(str(k)), 'digit')}"


@named(
    "one-digit",
    None,
    "A number from 0 to 9.",
    "digits size",
    KNOWN,
    wants="a one-digit number",
    least=0,
)
def one_digit(k: int) -> Finding:
    return _length(k, 1)


@named("two-digit", None, "A number from 10 to 99.", "digits size", KNOWN, least=0)
def two_digit(k: int) -> Finding:
    return _length(k, 2)


@named(
    "palindrome",
    "A002113",
    "A number that reads the same backwards.",
    "digits",
    3 * KNOWN,
    wants="{}",
    least=0,
)
def palindrome(k: int) -> Finding:
    reverse = str(k)[::-1]
    other = reverse if len(reverse) < 16 else "another number"
    return either(reverse == str(k), f"{show(k)} backwards is", "the same", other)


@named(
    "repdigit",
    "A010785",
    "A number whose digits are all the same.",
    "digits",
    RARE,
    wants="{}",
    least=0,
)
def repdigit(k: int) -> Finding:
    count = len(set(str(k)))
    return either(
        count == 1, f"{show(k)} uses", f"only the digit {k % 10}", f"{count} different digits"
    )


@named(
    "rising digits",
    "A009993",
    "A number in which each digit is greater than the one before.",
    "digits",
    RARE,
    wants=A_NUMBER_WITH,
    least=0,
)
def rising_digits(k: int) -> Finding:
    for a, b in pairwise(digits_of(k)):
        if a >= b:
            return False, f"in {show(k)}, {a} is followed by {b}"
    return True, f"in {k}, each digit after the first is greater than the one before"


def _divided_by(k: int, value: int, sign: str, what: str) -> Finding:
    working = f"{chain(digits_of(k), sign)} = " if k > 9 else ""
    start = f"the digit {what} of {show(k)} is {working}{show(value)}, which"
    return either(value > 0 and k % value == 0, start, "divides it", "does not divide it")


@named(
    "Harshad", "A005349", "A multiple of the sum of its own digits.", "digits divisibility", RARE
)
def harshad(k: int) -> Finding:
    return _divided_by(k, sum(digits_of(k)), "+", "sum")


@named(
    "Zuckerman",
    "A007602",
    "A multiple of the product of its own digits.",
    "digits divisibility",
    4 * RARE,
)
def zuckerman(k: int) -> Finding:
    return _divided_by(k, prod(digits_of(k)), "·", "product")


@named(
    "happy",
    "A007770",
    "A number that reaches 1 when the squares of its digits are added again and again.",
    "digits",
    RARE,
)
def happy(k: int) -> Finding:
    path = [k]
    # Every number that never reaches 1 falls into the loop through 4.
    while len(path) == 1 or path[-1] not in {1, 4}:
        path.append(sum(d * d for d in digits_of(path[-1])))
    why = f"adding the squares of the digits gives {chain(path, ' → ')}"
    return path[-1] == 1, why + ("" if path[-1] == 1 else ", a loop without 1")


@named(
    "automorphic",
    "A003226",
    "A number whose square ends in the number itself.",
    "digits powers",
    4 * RARE,
    least=0,
)
def automorphic(k: int) -> Finding:
    yes, start = str(k * k).endswith(str(k)), f"{show(k)}² = {show(k * k)}"
    return either(yes, start, f"ends in {show(k)}", f"does not end in {show(k)}")


@named(
    "Smith",
    "A006753",
    "A composite number with the same digit sum as all its prime factors together.",
    "digits primes",
    4 * RARE,
)
def smith(k: int) -> Finding:
    if not composite(k):
        return False, f"{show(k)} is not composite"
    own, theirs = sum(digits_of(k)), sum(e * sum(digits_of(p)) for p, e in factorize(k))
    return own == theirs, f"{product(k)} has the digit sum {own}, and its prime factors {theirs}"


@named(
    "self number",
    "A003052",
    "A number that is not some number plus that number's digit sum.",
    "digits",
    4 * RARE,
    wants="{}",
    digits=100,
)
def self_number(k: int) -> Finding:
    for m in range(max(1, k - 9 * len(str(k))), k):
        if m + sum(digits_of(m)) == k:
            return False, f"{show(k)} is {show(m)} plus its digit sum, {k - m}"
    return True, f"no number plus its digit sum gives {show(k)}"


def _binary(k: int) -> str:
    return f"{k} = {k:b} in binary" if k.bit_length() <= 24 else f"{show(k)} in binary"


def _ones(k: int) -> str:
    return f"{_binary(k)} has {counted(k.bit_count(), 'one')}"


@named(
    "evil",
    "A001969",
    "A number with an even number of ones in binary.",
    "digits",
    2 * RARE,
    least=0,
)
def evil(k: int) -> Finding:
    return k.bit_count() % 2 == 0, _ones(k)


@named(
    "odious",
    "A000069",
    "A number with an odd number of ones in binary.",
    "digits",
    2 * RARE,
    least=0,
)
def odious(k: int) -> Finding:
    return k.bit_count() % 2 == 1, _ones(k)


@named(
    "pernicious", "A052294", "A number with a prime number of ones in binary.", "digits", 4 * RARE
)
def pernicious(k: int) -> Finding:
    return either(
        prime(k.bit_count()), f"{_ones(k)}, and {k.bit_count()}", "is prime", "is not prime"
    )


@named(
    "binary palindrome",
    "A006995",
    "A number that reads the same backwards in binary.",
    "digits",
    4 * RARE,
    wants="{}",
    least=0,
)
def binary_palindrome(k: int) -> Finding:
    bits = f"{k:b}"
    return either(bits == bits[::-1], _binary(k), "is the same backwards", "is different backwards")
