"""Powers, sums of powers, and the figurate numbers, which count the dots of a shape."""

from collections.abc import Callable
from math import isqrt

from quetwidgets.arithmetic.factors import factorize
from quetwidgets.arithmetic.integers import whole_root
from quetwidgets.arithmetic.primes import primes_up_to
from quetwidgets.formulas.classes.define import chain, equation, lies_between, named, product
from quetwidgets.formulas.classes.grammar import A_KIND_OF
from quetwidgets.formulas.classes.record import FAMILIAR, KNOWN, RARE, Finding
from quetwidgets.words import show, superscript


def _last_within(k: int, term: Callable[[int], int]) -> int:
    """The last n from 0 up whose term is at most k. The terms must rise."""
    low, high = 0, 1
    while term(high) <= k:
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if term(middle) <= k else (low, middle)
    return low


def _term(
    k: int, plural: str, term: Callable[[int], int], working: Callable[[int], str]
) -> Finding:
    n = _last_within(k, term)
    if term(n) != k:
        return lies_between(k, plural, term(n), term(n + 1))
    if working(n) == show(k):
        return True, f"{show(k)} is one of the first {plural}"
    return True, equation(k, working(n))


def _power(k: int, exponent: int, plural: str) -> Finding:
    return _term(k, plural, lambda n: pow(n, exponent), lambda n: show(n) + superscript(exponent))


@named(
    "square",
    "A000290",
    "A whole number times itself, counting 0.",
    "powers figurate",
    FAMILIAR,
    least=0,
)
def square(k: int) -> Finding:
    return _power(k, 2, "squares")


@named(
    "cube",
    "A000578",
    "The third power of a number from 0 up.",
    "powers figurate",
    2 * FAMILIAR,
    wants="{}",
    least=0,
)
def cube(k: int) -> Finding:
    return _power(k, 3, "cubes")


@named("fourth power", "A000583", "The square of a square.", "powers", RARE, wants="{}", least=0)
def fourth_power(k: int) -> Finding:
    return _power(k, 4, "fourth powers")


@named(
    "perfect power",
    "A001597",
    "A positive square, cube or higher power, counting 1.",
    "powers",
    2 * KNOWN,
    wants="{}",
    digits=200,
)
def perfect_power(k: int) -> Finding:
    for exponent in primes_up_to(k.bit_length() + 1):
        if (root := whole_root(k, exponent)) ** exponent == k:
            return True, f"{show(k)} = {show(root)}{superscript(exponent)}"
    return False, f"{show(k)} is no square, cube or higher power"


def _two_powers(k: int, exponent: int, least: int = 0) -> tuple[int, int] | None:
    """The a ≤ b, from `least` up, whose powers add up to k."""
    a, b = least, whole_root(k, exponent)
    while a <= b:
        total = a**exponent + b**exponent
        if total == k:
            return a, b
        a, b = (a + 1, b) if total < k else (a, b - 1)
    return None


@named(
    "sum of two squares",
    "A001481",
    "A number a² + b², where a or b may be 0.",
    "powers",
    RARE // 2,
    wants=A_KIND_OF,
    least=0,
    digits=10,
)
def sum_of_two_squares(k: int) -> Finding:
    if pair := _two_powers(k, 2):
        return True, f"{k} = {pair[0]}² + {pair[1]}²"
    p = next(p for p, e in factorize(k) if p % 4 == 3 and e % 2)
    return False, f"{product(k)} has the prime {p}, which is 3 mod 4, to an odd power"


@named(
    "sum of two cubes",
    "A003325",
    "A number a³ + b³, where a and b are positive.",
    "powers",
    2 * RARE,
    wants=A_KIND_OF,
    digits=14,
)
def sum_of_two_cubes(k: int) -> Finding:
    if pair := _two_powers(k, 3, 1):
        return True, f"{k} = {pair[0]}³ + {pair[1]}³"
    return False, f"no two positive cubes add up to {k}"


@named(
    "difference of two squares",
    "A042965",
    "A number a² − b² that is not negative.",
    "powers residues",
    RARE,
    wants=A_KIND_OF,
    least=0,
)
def difference_of_two_squares(k: int) -> Finding:
    if k % 4 == 2:
        return False, f"{show(k)} is 2 mod 4, while squares are 0 or 1 mod 4"
    a = (k + 1) // 2 if k % 2 else k // 4 + 1
    return True, f"{show(k)} = {show(a)}² − {show(isqrt(a * a - k))}²"


@named(
    "hypotenuse",
    "A009003",
    "The longest side of a right triangle with whole sides.",
    "powers",
    RARE,
    wants="{}",
    digits=10,
)
def hypotenuse(k: int) -> Finding:
    for p, _ in factorize(k):
        if p % 4 == 1 and (pair := _two_powers(p, 2)):
            a, b = pair
            return True, f"{k}² = {(b * b - a * a) * k // p}² + {2 * a * b * k // p}²"
    return False, f"{product(k)} has no prime that is 1 mod 4"


def _polygonal(k: int, sides: int, plural: str) -> Finding:
    step = sides - 2
    return _term(
        k,
        plural,
        lambda n: n + step * n * (n - 1) // 2,
        lambda n: chain(range(1, step * n + 1, step)),
    )


@named("triangular", "A000217", "A sum 1+2+3+…, counting 0.", "figurate", 2 * FAMILIAR, least=0)
def triangular(k: int) -> Finding:
    return _polygonal(k, 3, "triangular numbers")


@named("pentagonal", "A000326", "A sum 1+4+7+…, counting 0.", "figurate", RARE, least=0)
def pentagonal(k: int) -> Finding:
    return _polygonal(k, 5, "pentagonal numbers")


@named("hexagonal", "A000384", "A sum 1+5+9+…, counting 0.", "figurate", RARE, least=0)
def hexagonal(k: int) -> Finding:
    return _polygonal(k, 6, "hexagonal numbers")


@named("heptagonal", "A000566", "A sum 1+6+11+…, counting 0.", "figurate", 4 * RARE, least=0)
def heptagonal(k: int) -> Finding:
    return _polygonal(k, 7, "heptagonal numbers")


@named("octagonal", "A000567", "A sum 1+7+13+…, counting 0.", "figurate", 4 * RARE, least=0)
def octagonal(k: int) -> Finding:
    return _polygonal(k, 8, "octagonal numbers")


@named(
    "pronic",
    "A002378",
    "A product of two consecutive numbers, counting 0.",
    "figurate",
    3 * KNOWN,
    least=0,
)
def pronic(k: int) -> Finding:
    return _term(k, "pronic numbers", lambda n: n * (n + 1), lambda n: chain([n, n + 1], "·"))


@named(
    "tetrahedral",
    "A000292",
    "A sum 1+3+6+… of triangular numbers, counting 0.",
    "figurate",
    2 * RARE,
    least=0,
)
def tetrahedral(k: int) -> Finding:
    return _term(
        k,
        "tetrahedral numbers",
        lambda n: n * (n + 1) * (n + 2) // 6,
        lambda n: f"{chain([n, n + 1, n + 2], '·')}/6",
    )


@named(
    "square pyramidal",
    "A000330",
    "A sum 1+4+9+… of squares, counting 0.",
    "figurate",
    2 * RARE,
    least=0,
)
def square_pyramidal(k: int) -> Finding:
    return _term(
        k,
        "square pyramidal numbers",
        lambda n: n * (n + 1) * (2 * n + 1) // 6,
        lambda n: f"{chain(range(1, n + 1), '²+')}²",
    )


def _centered(k: int, ring: int, plural: str) -> Finding:
    return _term(
        k,
        plural,
        lambda n: 1 + ring * n * (n + 1) // 2,
        lambda n: f"1+{chain(range(ring, ring * n + 1, ring))}" if n else "1",
    )


@named(
    "centered square",
    "A001844",
    "A dot with rings of 4, 8, 12, … dots round it.",
    "figurate",
    4 * RARE,
)
def centered_square(k: int) -> Finding:
    return _centered(k, 4, "centered square numbers")


@named(
    "centered hexagonal",
    "A003215",
    "A dot with rings of 6, 12, 18, … dots round it.",
    "figurate",
    4 * RARE,
)
def centered_hexagonal(k: int) -> Finding:
    return _centered(k, 6, "centered hexagonal numbers")


@named("polite", None, "A sum of two or more consecutive positive numbers.", "figurate", 2 * RARE)
def polite(k: int) -> Finding:
    odd_part = k // (k & -k)
    if odd_part == 1:
        return False, f"{show(k)} is a power of 2, so no run of numbers adds up to it"
    # A run of odd length centered on k / length; any terms below 1 cancel their opposites.
    first, last = k // odd_part - odd_part // 2, k // odd_part + odd_part // 2
    return True, equation(k, chain(range(max(first, 1 - first), last + 1)))
