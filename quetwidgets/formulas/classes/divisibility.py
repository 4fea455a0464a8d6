"""Classes that the divisors decide: how many there are, and what they add up to."""

from functools import cache

from quetwidgets.arithmetic.divisors import all_divisors, count_divisors, sum_divisors
from quetwidgets.arithmetic.factors import factorize
from quetwidgets.arithmetic.primes import primes_up_to
from quetwidgets.formulas.classes.define import chain, either, named
from quetwidgets.formulas.classes.record import KNOWN, RARE, Finding
from quetwidgets.words import counted, show


def _aliquot(k: int) -> tuple[int, str]:
    """The sum of the proper divisors, and the clause that compares it with k."""
    total = sum_divisors(k) - k
    working = f"{chain(all_divisors(k)[:-1])} = " if 2 < count_divisors(k) <= 9 else ""
    side = "" if total == k else f", which is {'more' if total > k else 'less'} than {show(k)}"
    return total, f"the proper divisors of {show(k)} add up to {working}{show(total)}{side}"


@named(
    "perfect",
    "A000396",
    "A number that is the sum of its proper divisors.",
    "divisibility",
    2 * KNOWN,
)
def perfect(k: int) -> Finding:
    total, why = _aliquot(k)
    return total == k, why


@named(
    "abundant",
    "A005101",
    "A number less than the sum of its proper divisors.",
    "divisibility",
    2 * KNOWN,
)
def abundant(k: int) -> Finding:
    total, why = _aliquot(k)
    return total > k, why


@named(
    "deficient",
    "A005100",
    "A number greater than the sum of its proper divisors.",
    "divisibility",
    2 * KNOWN,
)
def deficient(k: int) -> Finding:
    total, why = _aliquot(k)
    return total < k, why


@named(
    "semiperfect",
    "A005835",
    "A number that is the sum of some of its proper divisors.",
    "divisibility",
    2 * RARE,
    digits=6,
)
def semiperfect(k: int) -> Finding:
    divisors = all_divisors(k)[:-1]
    # Bit s of reach[i] tells whether some of the first i divisors add up to s.
    reach = [1]
    for d in divisors:
        reach.append(reach[-1] | reach[-1] << d)
    if not reach[-1] >> k & 1:
        return False, f"no choice of its proper divisors adds up to {k}"
    rest, chosen = k, []
    for d, before in reversed(list(zip(divisors, reach, strict=False))):
        if d <= rest and before >> (rest - d) & 1:
            rest -= d
            chosen.append(d)
    return True, f"{k} = {'+'.join(map(str, reversed(chosen)))}"


@named(
    "practical",
    "A005153",
    "A number whose divisors, each used at most once, add up to every smaller number.",
    "divisibility",
    RARE,
)
def practical(k: int) -> Finding:
    # Stewart's test: each prime is at most 1 more than all that the smaller primes can reach.
    reach = 1
    for p, e in factorize(k):
        if p > reach + 1:
            return False, f"{show(reach + 1)} is no sum of different divisors of {show(k)}"
        reach *= (p ** (e + 1) - 1) // (p - 1)
    return True, f"every number up to {show(k)} is a sum of different divisors of {show(k)}"


@cache
def _divisor_records(digits: int) -> list[tuple[int, int]]:
    """The highly composite numbers of up to so many digits, each with its number of divisors."""
    # A record holder uses the smallest primes, with exponents that never rise.
    limit = 10**digits
    found, growing = [(1, 1)], [(1, 1, limit.bit_length())]
    for p in primes_up_to(50):
        growing = [
            (m * p**e, count * (e + 1), e)
            for m, count, most in growing
            for e in range(1, most + 1)
            if m * p**e < limit
        ]
        found += [(m, count) for m, count, _ in growing]
    records = [(1, 1)]
    for m, count in sorted(found):
        if count > records[-1][1]:
            records.append((m, count))
    return records


@named(
    "highly composite",
    "A002182",
    "A number with more divisors than any smaller number.",
    "divisibility",
    RARE,
    digits=12,
)
def highly_composite(k: int) -> Finding:
    count = count_divisors(k)
    first, its = next(record for record in _divisor_records(len(str(k))) if record[1] >= count)
    start = f"{k} has {counted(count, 'divisor')},"
    return either(
        first == k, start, "more than any smaller number", f"and {first} already has {its}"
    )


@named("refactorable", "A033950", "A multiple of its own number of divisors.", "divisibility", RARE)
def refactorable(k: int) -> Finding:
    count = count_divisors(k)
    start = f"{show(k)} has {counted(count, 'divisor')}, and {show(count)}"
    return either(k % count == 0, start, "divides it", "does not divide it")


@named(
    "arithmetic",
    "A003601",
    "A number whose divisors have a whole number as their mean.",
    "divisibility",
    4 * RARE,
)
def arithmetic(k: int) -> Finding:
    total, count = sum_divisors(k), count_divisors(k)
    start = f"the divisors of {show(k)} have the mean {show(total)}/{show(count)}"
    whole = total % count == 0
    return whole, start + (f" = {show(total // count)}" if whole else ", which is not whole")


@named(
    "amicable",
    "A063990",
    "One of two numbers that are each the sum of the other's proper divisors.",
    "divisibility",
    RARE,
)
def amicable(k: int) -> Finding:
    partner = sum_divisors(k) - k
    start = f"the proper divisors of {show(k)} add up to {show(partner)}"
    if partner in {0, k}:
        return False, start + (" itself" if partner else "")
    back = sum_divisors(partner) - partner
    return back == k, f"{start}, and those of {show(partner)} to {show(back)}"
