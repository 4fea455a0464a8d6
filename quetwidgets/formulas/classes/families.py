"""Classes that take arguments, such as the multiples of d, and their best-known members."""

from collections.abc import Callable
from math import gcd
from typing import Any

from quetwidgets.arithmetic.divisors import count_divisors
from quetwidgets.arithmetic.factors import factorize
from quetwidgets.arithmetic.integers import digits_of, whole
from quetwidgets.formulas.classes.define import (
    Examine,
    either,
    named,
    product,
    within,
    without_giants,
)
from quetwidgets.formulas.classes.grammar import (
    A_KIND_OF,
    A_NUMBER,
    A_NUMBER_WITH,
    THAT_IS,
    Form,
    noun,
)
from quetwidgets.formulas.classes.record import (
    FAMILIAR,
    KNOWN,
    RARE,
    ClassRecord,
    Finding,
    Shown,
    argument,
)
from quetwidgets.formulas.clauses import operand
from quetwidgets.formulas.terms import K, make
from quetwidgets.words import counted, show, superscript

LARGEST_MODULUS = 10_000
"""For quadratic residues, which are found by trying every root."""

_OEIS = {
    "multiple_of(3)": "A008585",
    "multiple_of(4)": "A008586",
    "multiple_of(5)": "A008587",
    "multiple_of(10)": "A008592",
    "residue(1, 3)": "A016777",
    "residue(2, 3)": "A016789",
    "residue(1, 4)": "A016813",
    "residue(3, 4)": "A004767",
    "coprime_to(6)": "A007310",
    "coprime_to(10)": "A045572",
    "power_of(2)": "A000079",
    "power_of(3)": "A000244",
    "power_of(4)": "A000302",
    "power_of(5)": "A000351",
    "power_of(10)": "A011557",
    "smooth(3)": "A003586",
    "smooth(5)": "A051037",
    "smooth(7)": "A002473",
}


def member(
    recipe: tuple[Any, ...],
    examine: Examine,
    phrase: str,
    form: Form,
    definition: str,
    topics: str,
    rarity: int,
    shown: Shown | None = None,
) -> ClassRecord:
    """One class of a family. It has `shown` if it can be written as mathematics."""
    name = f"{recipe[0]}({', '.join(map(str, recipe[1:]))})"
    words = form.words(name, phrase, definition)
    return ClassRecord(
        without_giants(examine), words, recipe, topics.split(), _OEIS.get(name), rarity, shown=shown
    )


def _division(k: int, d: int) -> str:
    quotient, remainder = divmod(k, d)
    return f"{show(k)} = {d}·{operand(quotient)}" + (f" + {remainder}" if remainder else "")


anything = ClassRecord(
    lambda k: (True, "every integer belongs"),
    noun("{}").words("anything", "any number", "Any integer at all."),
    ("anything",),
    ["size"],
    rarity=FAMILIAR,
)


@named(
    "even",
    "A005843",
    "A number that 2 divides with no remainder.",
    "divisibility residues",
    FAMILIAR,
    least=None,
)
def even(k: int) -> Finding:
    return either(k % 2 == 0, _division(k, 2), "is even", "is odd")


@named(
    "odd",
    "A005408",
    "A number that leaves the remainder 1 when divided by 2.",
    "divisibility residues",
    FAMILIAR,
    least=None,
)
def odd(k: int) -> Finding:
    yes, why = even.examine(k)
    return not yes, why


def multiple_of(d: int) -> ClassRecord:
    """The multiples of d, with 0 and the negative ones."""
    d = argument(d, "The d of multiple_of(d)", 1)
    return member(
        ("multiple_of", d),
        lambda k: (k % d == 0, _division(k, d)),
        f"multiple of {d}",
        A_KIND_OF,
        f"A number that {d} divides with no remainder.",
        "divisibility",
        FAMILIAR if d <= 12 else 2 * KNOWN,
        lambda: make("divides", d, K),
    )


def divisor_of(m: int) -> ClassRecord:
    """The positive divisors of m."""
    m = argument(m, "The m of divisor_of(m)", 1)

    def examine(k: int) -> Finding:
        if not 1 <= k <= m:
            return False, f"{show(k)} is {'not positive' if k < 1 else f'greater than {m}'}"
        return m % k == 0, _division(m, k)

    definition = f"A positive number that divides {m} with no remainder."
    rarity = KNOWN * (2 + m * m // 1500)
    return member(
        ("divisor_of", m), examine, f"divisor of {m}", A_KIND_OF, definition, "divisibility", rarity
    )


def residue(r: int, mod: int) -> ClassRecord:
    """The numbers that leave the same remainder as r when divided by `mod`."""
    mod = argument(mod, "The modulus of residue(r, mod)", 1)
    r = argument(r, "The r of residue(r, mod)") % mod
    return member(
        ("residue", r, mod),
        lambda k: (k % mod == r, _division(k, mod)),
        f"{r} mod {mod}",
        THAT_IS,
        f"A number that leaves the remainder {r} when divided by {mod}.",
        "residues",
        mod * mod,
        lambda: make("≡", K, r, mod),
    )


def _common_factor(k: int, m: int, of_m: str) -> Finding:
    common = gcd(k, m)
    start = f"{show(k)} and {of_m}"
    return either(common > 1, start, f"share the factor {common}", "share no factor but 1")


def coprime_to(m: int) -> ClassRecord:
    """The numbers that share no prime with m."""
    m = argument(m, "The m of coprime_to(m)", 1)

    def examine(k: int) -> Finding:
        shares, why = _common_factor(k, m, str(m))
        return not shares, why

    definition = f"A number whose greatest common divisor with {m} is 1."
    phrase, topics = f"coprime to {m}", "divisibility residues"
    return member(
        ("coprime_to", m),
        examine,
        phrase,
        THAT_IS,
        definition,
        topics,
        2 * m,
        lambda: make("=", make("gcd", K, m), 1),
    )


def power_of(b: int) -> ClassRecord:
    """The powers of b: 1, b, b², b³ and so on."""
    b = argument(b, "The b of power_of(b)", 2)
    phrase = f"power of {b}"

    def examine(k: int) -> Finding:
        power, exponent = 1, 0
        while power * b <= k:
            power, exponent = power * b, exponent + 1
        below, above = (f"{b}{superscript(e)}" for e in (exponent, exponent + 1))
        between = f"lies between {below} = {show(power)} and {above} = {show(power * b)}"
        return either(power == k, show(k), f"= {below}", between)

    definition = f"{b} multiplied by itself any number of times, counting {b}⁰ = 1."
    rarity = FAMILIAR if b in {2, 3, 10} else KNOWN
    bounded = within(examine, phrase, 1)
    return member(
        ("power_of", b),
        bounded,
        phrase,
        A_KIND_OF,
        definition,
        "powers",
        rarity,
        lambda: make("form", K, make("^", b, make("letter", value="j")), 0),
    )


def between(a: int, b: int) -> ClassRecord:
    """The numbers from a to b, both included."""
    a = argument(a, "The a of between(a, b)")
    b = argument(b, "The b of between(a, b)", a)
    low, high = show(a, 19), show(b, 19)

    def examine(k: int) -> Finding:
        outside = f"less than {low}" if k < a else f"greater than {high}"
        return either(a <= k <= b, f"{show(k)} is", f"at least {low} and at most {high}", outside)

    definition = f"A number from {low} to {high}, both included."
    phrase = f"between {low} and {high}"
    return member(
        ("between", a, b),
        examine,
        phrase,
        THAT_IS,
        definition,
        "size",
        RARE,
        lambda: make("and", make("≤", a, K), make("≤", K, b)),
    )


def at_least(a: int) -> ClassRecord:
    """The numbers from a up, a included."""
    a = argument(a, "The a of at_least(a)")
    low = show(a, 19)
    return member(
        ("at_least", a),
        lambda k: either(k >= a, f"{show(k)} is", f"not less than {low}", f"less than {low}"),
        f"at least {low}",
        THAT_IS,
        f"{low}, or any greater number.",
        "size",
        RARE // 2,
        lambda: make("≥", K, a),
    )


def at_most(b: int) -> ClassRecord:
    """The numbers up to b, b included."""
    b = argument(b, "The b of at_most(b)")
    high = show(b, 19)
    return member(
        ("at_most", b),
        lambda k: either(k <= b, f"{show(k)} is", f"not more than {high}", f"more than {high}"),
        f"at most {high}",
        THAT_IS,
        f"{high}, or any smaller number.",
        "size",
        RARE // 2,
        lambda: make("≤", K, b),
    )


def quadratic_residue(m: int) -> ClassRecord:
    """The numbers that equal some square modulo m, counting 0. m is at most 10,000."""
    m = whole(m, "The m of quadratic_residue(m)", 1, LARGEST_MODULUS)
    roots = {x * x % m: x for x in range(m // 2, -1, -1)}

    def examine(k: int) -> Finding:
        r = k % m
        start = f"{show(k)} leaves {r} when divided by {m},"
        return either(r in roots, start, f"as {roots.get(r)}² does", "which no square does")

    definition = f"A number that leaves the same remainder as some square when divided by {m}."
    phrase, recipe = f"quadratic residue mod {m}", ("quadratic_residue", m)
    return member(recipe, examine, phrase, noun("a {}"), definition, "residues", RARE * 2)


def smooth(p: int) -> ClassRecord:
    """The positive numbers with no prime factor above p."""
    p = argument(p, "The p of smooth(p)", 2)
    phrase = f"{p}-smooth"

    def examine(k: int) -> Finding:
        largest = max((q for q, _ in factorize(k)), default=1)
        above = f"has the prime factor {show(largest)}, which is above {p}"
        return either(largest <= p, product(k), f"has no prime factor above {p}", above)

    definition = f"A positive number with no prime factor above {p}."
    bounded = within(examine, phrase, 1)
    return member(("smooth", p), bounded, phrase, THAT_IS, definition, "primes", RARE)


def ends_in(digit: int) -> ClassRecord:
    """The numbers whose last digit is `digit`."""
    digit = whole(digit, "The digit of ends_in(digit)", 0, 9)
    return member(
        ("ends_in", digit),
        lambda k: (abs(k) % 10 == digit, f"{show(k)} ends in {abs(k) % 10}"),
        f"ending in {digit}",
        A_NUMBER,
        f"A number whose last digit is {digit}.",
        "digits",
        KNOWN,
    )


def digit_sum(s: int) -> ClassRecord:
    """The numbers, from 0 up, whose digits add up to s."""
    s = argument(s, "The s of digit_sum(s)", 0)
    phrase = f"digit sum {s}"

    def examine(k: int) -> Finding:
        total = sum(digits_of(k))
        return total == s, f"the digits of {show(k)} add up to {total}"

    definition = f"A number, not negative, whose digits add up to {s}."
    bounded, wants = within(examine, phrase, 0), A_NUMBER_WITH
    return member(("digit_sum", s), bounded, phrase, wants, definition, "digits", RARE)


def with_divisors(count: int) -> ClassRecord:
    """The positive numbers with exactly `count` divisors."""
    count = argument(count, "The count of with_divisors(count)", 1)
    phrase = f"with {counted(count, 'divisor')}"

    def examine(k: int) -> Finding:
        found = count_divisors(k)
        return found == count, f"{product(k)} has {counted(found, 'divisor')}"

    definition = (
        f"A positive number with exactly {counted(count, 'divisor')}, 1 and itself included."
    )
    bounded, recipe = within(examine, phrase, 1), ("with_divisors", count)
    return member(recipe, bounded, phrase, A_NUMBER, definition, "divisibility", RARE)


def _shares_with_row(k: int, at: Any) -> Finding:
    total = sum(at.row)
    return _common_factor(k, total, f"the row's sum, {total},")


shares_factor_with_row = ClassRecord(
    _shares_with_row,
    THAT_IS.words(
        "shares_factor_with_row",
        "not coprime to this row's sum",
        "A number that shares a prime with the sum of the row where the rule's own number stands.",
        said="not coprime to the sum of its row",
    ),
    ("shares_factor_with_row",),
    ["divisibility"],
    reads_board=True,
)

FAMILIES: tuple[Callable[..., ClassRecord], ...] = (
    multiple_of,
    divisor_of,
    residue,
    coprime_to,
    power_of,
    between,
    at_least,
    at_most,
    quadratic_residue,
    smooth,
    ends_in,
    digit_sum,
    with_divisors,
)
