"""Classes that are built term by term: recurrences, counting sequences and sieves."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, count
from math import comb

from quetwidgets.formulas.classes.define import chain, lies_between, named
from quetwidgets.formulas.classes.record import FAMILIAR, RARE, Finding
from quetwidgets.words import counted, show


def _recurrence(k: int, plural: str, start: tuple[int, ...], weights: tuple[int, ...]) -> Finding:
    """Look for k in a sequence whose terms are sums of the last few, each times its weight."""
    if k in start:
        return True, f"{k} is one of the numbers that the sequence starts from"
    terms = start
    while (term := sum(w * t for w, t in zip(weights, terms, strict=True))) < k:
        terms = (*terms[1:], term)
    if term > k:
        return lies_between(k, plural, terms[-1], term)
    parts = (f"{w}·{show(t)}" if w > 1 else show(t) for w, t in zip(weights, terms, strict=True))
    return True, f"{show(k)} = {' + '.join(parts)}, from the {plural} before it"


@named(
    "Fibonacci",
    "A000045",
    "One of 0, 1, 1, 2, 3, 5, …, each the sum of the two before.",
    "sequences",
    2 * FAMILIAR,
    least=0,
)
def fibonacci(k: int) -> Finding:
    return _recurrence(k, "Fibonacci numbers", (0, 1), (1, 1))


@named(
    "Lucas",
    "A000032",
    "One of 2, 1, 3, 4, 7, …, each the sum of the two before.",
    "sequences",
    RARE,
)
def lucas(k: int) -> Finding:
    return _recurrence(k, "Lucas numbers", (2, 1), (1, 1))


@named(
    "Pell",
    "A000129",
    "One of 0, 1, 2, 5, 12, …, each twice the last plus the one before.",
    "sequences",
    4 * RARE,
    least=0,
)
def pell(k: int) -> Finding:
    return _recurrence(k, "Pell numbers", (0, 1), (1, 2))


@named(
    "tribonacci",
    "A000073",
    "One of 0, 0, 1, 1, 2, 4, 7, …, each the sum of the three before.",
    "sequences",
    4 * RARE,
    least=0,
)
def tribonacci(k: int) -> Finding:
    return _recurrence(k, "tribonacci numbers", (0, 0, 1), (1, 1, 1))


def _find(k: int, plural: str, terms: Iterator[tuple[int, str]]) -> Finding:
    """Look among terms that rise from 1 without end, each with what can be said of it."""
    below, (term, working) = 0, next(terms)
    while term < k:
        below, (term, working) = term, next(terms)
    return (True, f"{show(k)} {working}") if term == k else lies_between(k, plural, below, term)


@named(
    "factorial", "A000142", "A product 1·2·3·…, counting 1.", "sequences", 8 * FAMILIAR, wants="{}"
)
def factorial(k: int) -> Finding:
    products = enumerate(accumulate(count(1), int.__mul__), 1)
    terms = ((term, f"= {n}! = {chain(range(1, n + 1), '·')}") for n, term in products)
    return _find(k, "factorials", terms)


@named(
    "Catalan",
    "A000108",
    "The number of ways to nest some number of pairs of brackets.",
    "sequences",
    RARE,
    digits=300,
)
def catalan(k: int) -> Finding:
    terms = (
        (comb(2 * n, n) // (n + 1), f"counts the ways to nest {counted(n, 'pair')} of brackets")
        for n in count(1)
    )
    return _find(k, "Catalan numbers", terms)


@named(
    "Bell",
    "A000110",
    "The number of ways to split some number of things into groups.",
    "sequences",
    4 * RARE,
    digits=300,
)
def bell(k: int) -> Finding:
    def terms() -> Iterator[tuple[int, str]]:
        row = [1]
        for n in count(1):
            yield row[-1], f"counts the ways to split {counted(n, 'thing')} into groups"
            row = list(accumulate(row, initial=row[-1]))

    return _find(k, "Bell numbers", terms())


@cache
def _unlucky(digits: int) -> dict[int, int]:
    """Each number that the sieve strikes out, with the step of the round that does it."""
    left, struck = list(range(1, 10**digits)), {}
    step, rounds = 2, 0
    while step <= len(left):
        struck.update(dict.fromkeys(left[step - 1 :: step], step))
        del left[step - 1 :: step]
        rounds += 1
        step = left[rounds]
    return struck


@named(
    "lucky",
    "A000959",
    "A number left when every 2nd is struck out, then every 3rd, 7th and so on by the survivors.",
    "sequences",
    RARE,
    digits=5,
)
def lucky(k: int) -> Finding:
    if step := _unlucky(len(str(k))).get(k):
        return False, f"{k} is struck out in the round that takes one number in {step}"
    return True, f"{k} survives every round of the sieve"


@cache
def _ulam_sums(digits: int) -> tuple[frozenset[int], Counter[int]]:
    """The Ulam numbers of up to so many digits, and how often each sum of two of them arises."""
    terms, ways = [1, 2], Counter([3])
    for k in range(3, 10**digits):
        if ways[k] == 1:
            ways.update(k + term for term in terms)
            terms.append(k)
    return frozenset(terms), ways


@named(
    "Ulam",
    "A002858",
    "1, 2, or a sum of two different earlier Ulam numbers in exactly one way.",
    "sequences",
    4 * RARE,
    wants="an Ulam number",
    digits=4,
)
def ulam(k: int) -> Finding:
    terms, ways = _ulam_sums(len(str(k)))
    if k < 3:
        return True, f"{k} is one of the numbers that the sequence starts from"
    if k not in terms:
        return False, f"{k} is a sum of two different Ulam numbers in {counted(ways[k], 'way')}"
    a = min(a for a in terms if k - a in terms)
    return True, f"{k} = {a} + {k - a}, and no other two different Ulam numbers give it"
