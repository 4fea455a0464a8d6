"""Every class in the catalog against its definition, by naive code, sympy or known terms."""

import re
from functools import cache
from itertools import combinations, pairwise
from math import comb, gcd, prod

import pytest
import sympy
from sympy import divisors, factorint, isprime, primefactors

from quetwidgets import classes
from quetwidgets.errors import Uncomputable

TOP = 400
N = range(TOP + 1)
POSITIVE = N[1:]


def where(test, numbers=POSITIVE):
    return lambda: {k for k in numbers if test(k)}


def values(term, indices=N):
    return lambda: {int(term(n)) for n in indices}


def polygon(sides):
    return values(lambda n: ((sides - 2) * n * n - (sides - 4) * n) // 2)


def digits(k):
    return [int(d) for d in str(k)]


def aliquot(k):
    return sum(d for d in range(1, k) if k % d == 0)


def subset_sums(numbers):
    sums = {0}
    for m in numbers:
        sums |= {s + m for s in sums}
    return sums


@cache
def tau(k):
    return len(divisors(k))


def happy(k):
    for _ in range(50):
        k = sum(d * d for d in digits(k))
    return k == 1


def lucky():
    left = list(range(1, TOP + 1, 2))
    for place in range(1, TOP):
        if place < len(left):
            left = [k for i, k in enumerate(left, 1) if i % left[place]]
    return set(left)


def ulam():
    terms = [1, 2]
    for k in N[3:]:
        if sum(a + b == k for a, b in combinations(terms, 2)) == 1:
            terms.append(k)
    return set(terms)


def smith(k):
    factors = factorint(k, multiple=True)
    return len(factors) > 1 and sum(digits(k)) == sum(sum(digits(p)) for p in factors)


def exponents(k):
    return list(factorint(k).values())


def backwards(k):
    return int(str(k)[::-1])


SIGNED = range(-20, TOP + 1)
FEW = range(21)
DEFINITIONS = {
    "prime": where(isprime),
    "composite": lambda: {a * b for a in N[2:] for b in FEW[2:]},
    "prime_power": lambda: {p**e for p in sympy.primerange(TOP) for e in range(10)},
    "prime_power_above_1": lambda: {p**e for p in sympy.primerange(TOP) for e in range(1, 10)},
    "squarefree": where(lambda k: all(k % d**2 for d in FEW[2:])),
    "cubefree": where(lambda k: all(k % d**3 for d in FEW[2:])),
    "powerful": lambda: {a**2 * b**3 for a in FEW[1:] for b in FEW[1:]},
    "semiprime": where(lambda k: sum(exponents(k)) == 2),
    "sphenic": where(lambda k: exponents(k) == [1, 1, 1]),
    "primorial": lambda: {1, 2, 6, 30, 210},
    "twin_prime": where(lambda k: isprime(k) and (isprime(k - 2) or isprime(k + 2))),
    "sophie_germain_prime": where(lambda k: isprime(k) and isprime(2 * k + 1)),
    "safe_prime": lambda: {2 * p + 1 for p in N if isprime(p) and isprime(2 * p + 1)},
    "emirp": where(lambda k: isprime(k) and isprime(backwards(k)) and k != backwards(k)),
    "mersenne_prime": lambda: {3, 7, 31, 127},
    "sum_of_two_primes": lambda: {
        p + q for p in sympy.primerange(TOP) for q in sympy.primerange(TOP)
    },
    "anything": lambda: set(SIGNED),
    "even": lambda: set(SIGNED[::2]),
    "odd": lambda: set(SIGNED[1::2]),
    "square": values(lambda n: n**2),
    "cube": values(lambda n: n**3),
    "fourth_power": values(lambda n: n**4),
    "perfect_power": lambda: {a**e for a in FEW[1:] for e in FEW[2:]},
    "sum_of_two_squares": lambda: {a * a + b * b for a in FEW for b in FEW},
    "sum_of_two_cubes": lambda: {a**3 + b**3 for a in FEW[1:] for b in FEW[1:]},
    "difference_of_two_squares": lambda: {a * a - b * b for a in N for b in range(a + 1)},
    "hypotenuse": lambda: (
        {c for c in POSITIVE if any((c * c - a * a) ** 0.5 % 1 == 0 for a in range(1, c))}
    ),
    "triangular": polygon(3),
    "pentagonal": polygon(5),
    "hexagonal": polygon(6),
    "heptagonal": polygon(7),
    "octagonal": polygon(8),
    "pronic": values(lambda n: sum(range(0, 2 * n + 1, 2))),
    "tetrahedral": values(lambda n: comb(n + 2, 3)),
    "square_pyramidal": values(lambda n: sum(i * i for i in range(n))),
    "centered_square": values(lambda n: n * n + (n + 1) ** 2),
    "centered_hexagonal": values(lambda n: (n + 1) ** 3 - n**3),
    "polite": lambda: {sum(range(a, a + n)) for a in POSITIVE for n in range(2, 30)},
    "fibonacci": values(sympy.fibonacci, FEW),
    "lucas": values(sympy.lucas, FEW),
    "pell": lambda: {0, 1, 2, 5, 12, 29, 70, 169},
    "tribonacci": values(sympy.tribonacci, FEW),
    "factorial": values(sympy.factorial, FEW),
    "catalan": values(sympy.catalan, FEW),
    "bell": values(sympy.bell, FEW),
    "lucky": lucky,
    "ulam": ulam,
    "perfect": where(lambda k: aliquot(k) == k),
    "abundant": where(lambda k: aliquot(k) > k),
    "deficient": where(lambda k: aliquot(k) < k),
    "semiperfect": where(lambda k: k in subset_sums(divisors(k)[:-1])),
    "practical": where(lambda k: set(range(k)) <= subset_sums(divisors(k))),
    "highly_composite": where(lambda k: all(tau(m) < tau(k) for m in range(1, k))),
    "refactorable": where(lambda k: k % tau(k) == 0),
    "arithmetic": where(lambda k: sum(divisors(k)) % tau(k) == 0),
    "amicable": lambda: {220, 284},
    "one_digit": lambda: set(range(10)),
    "two_digit": lambda: set(range(10, 100)),
    "palindrome": where(lambda k: k == backwards(k), N),
    "repdigit": lambda: {d * ones for d in range(10) for ones in (1, 11, 111)},
    "rising_digits": where(lambda k: digits(k) == sorted(set(digits(k))), N),
    "harshad": where(lambda k: k % sum(digits(k)) == 0),
    "zuckerman": where(lambda k: 0 not in digits(k) and k % prod(digits(k)) == 0),
    "happy": where(happy),
    "automorphic": lambda: {0, 1, 5, 6, 25, 76, 376},
    "smith": where(smith),
    "self_number": lambda: set(POSITIVE) - {m + sum(digits(m)) for m in N},
    "evil": where(lambda k: bin(k).count("1") % 2 == 0, N),
    "odious": where(lambda k: bin(k).count("1") % 2 == 1, N),
    "pernicious": where(lambda k: isprime(bin(k).count("1"))),
    "binary_palindrome": where(lambda k: bin(k)[2:] == bin(k)[:1:-1], N),
}
FAMILIES = {
    "multiple_of": (lambda k, d: k in range(-20 * d, TOP + 1, d), [(1,), (7,)]),
    "divisor_of": (lambda k, m: k in divisors(m), [(1,), (14,), (360,)]),
    "residue": (lambda k, r, m: (k - r) % m == 0, [(0, 1), (-1, 7), (12, 5)]),
    "coprime_to": (lambda k, m: all(k % p for p in primefactors(m)), [(1,), (14,)]),
    "power_of": (lambda k, b: k in [b**e for e in range(10)], [(6,), (400,)]),
    "between": (lambda k, a, b: k in range(a, b + 1), [(-3, 3), (5, 5)]),
    "at_least": (lambda k, a: k > a - 1, [(-3,)]),
    "at_most": (lambda k, b: k < b + 1, [(0,)]),
    "quadratic_residue": (lambda k, m: sympy.is_quad_residue(k % m, m), [(1,), (8,), (45,)]),
    "smooth": (lambda k, p: k > 0 and max([1, *primefactors(k)]) <= p, [(2,), (10,)]),
    "ends_in": (lambda k, d: str(k)[-1] == str(d), [(0,), (3,)]),
    "digit_sum": (lambda k, s: k >= 0 and sum(digits(k)) == s, [(0,), (11,)]),
    "with_divisors": (lambda k, count: k > 0 and tau(k) == count, [(1,), (12,)]),
}
# These are not in the catalog, which seeded puzzles draw on. test_formulas.py checks them.
MODULAR = {"primitive_root", "with_order", "power_mod", "inverse_of"}
MEMBERS = [getattr(classes, name)(*args) for name, (_, many) in FAMILIES.items() for args in many]
each_class = pytest.mark.parametrize("rule", [*classes.catalog, *MEMBERS], ids=lambda r: r.name)


def test_every_class_and_family_has_an_independent_check():
    structure = {"and", "or", "not", "shift", "shares_factor_with_row"}
    assert set(classes.BUILDERS) - structure - MODULAR == set(DEFINITIONS) | set(FAMILIES)
    assert {rule.recipe[0] for rule in classes.catalog} == set(DEFINITIONS) | set(FAMILIES)
    assert set(classes.BUILDERS) - {"and", "or", "not", "shift"} <= set(classes.__all__)
    assert len(DEFINITIONS) >= 60


@each_class
def test_members_are_those_of_the_definition(rule):
    name, *args = rule.recipe
    check = where(lambda k: FAMILIES[name][0](k, *args), SIGNED) if args else DEFINITIONS[name]
    assert {k for k in SIGNED if rule(k)} == check() & set(SIGNED)


def test_typed_arguments_are_kept_in_lowest_terms():
    assert classes.residue(-1, 7) == classes.residue(6, 7)


SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
TERM = r"[−(]*\d[\d⁰¹²³⁴⁵⁶⁷⁸⁹)!]*"
SUM = rf"{TERM}(?:(?:[+·/]| [+−] )(?:{TERM}|…))*"


def value(text):
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda m: "**" + m[0].translate(SUPERSCRIPTS), text)
    text = re.sub(r"(\d+)!", r"factorial(\1)", text)
    return eval(text.replace("·", "*").replace("−", "-"), {"factorial": sympy.factorial})


@each_class
def test_every_reason_is_a_clause_whose_arithmetic_is_true(rule):
    members = [k for k in range(-20, 2 * TOP) if rule(k)]
    for k in range(-3, 130):
        why = rule.why(k)
        assert why and not why.endswith("."), why
        for sides in re.findall(rf"{SUM}(?: = {SUM})+(?![\d ]*in binary)", why):
            if "…" not in sides:
                assert len({value(side) for side in sides.split(" = ")}) == 1, why
        if found := re.search(r"lies between the \D+(\d+) and (\d+)", why):
            low, high = map(int, found.groups())
            assert low < k < high and rule(high), why
            assert (low, high) in pairwise(members) or high >= 2 * TOP, why


@pytest.mark.parametrize(
    ("name", "k", "why"),
    [
        ("squarefree", 12, "12 = 2²·3 has a repeated prime"),
        ("triangular", 10, "10 = 1+2+3+4"),
        ("triangular", 5050, "5050 = 1+2+3+…+100"),
        ("prime", 1, "1 has only one divisor"),
        ("prime", -7, "−7 is negative"),
        ("twin_prime", 23, "neither 21 nor 25 is prime"),
        ("perfect", 28, "the proper divisors of 28 add up to 1+2+4+7+14 = 28"),
        ("practical", 10, "4 is no sum of different divisors of 10"),
        ("highly_composite", 18, "18 has 6 divisors, and 12 already has 6"),
        ("lucky", 19, "19 is struck out in the round that takes one number in 7"),
        ("evil", 10, "10 = 1010 in binary has 2 ones"),
    ],
)
def test_reasons_in_words(name, k, why):
    assert getattr(classes, name).why(k) == why


@pytest.mark.parametrize(
    ("name", "member"),
    [
        ("prime", 2**61 - 1),
        ("perfect", 2**30 * (2**31 - 1)),
        ("square", (10**400 + 1) ** 2),
        ("triangular", 10**300 * (10**300 + 1) // 2),
        ("perfect_power", 7**101),
        ("fibonacci", int(sympy.fibonacci(4000))),
        ("catalan", int(sympy.catalan(400))),
        ("bell", int(sympy.bell(60))),
        ("factorial", int(sympy.factorial(400))),
        ("primorial", int(sympy.primorial(50))),
        ("highly_composite", 963761198400),
        ("lucky", 9999),
        ("ulam", 1018),
    ],
    ids=lambda thing: thing if isinstance(thing, str) else "",
)
def test_large_members_and_the_next_numbers(name, member):
    rule = getattr(classes, name)
    assert rule(member) and not rule(member + 1)
    assert len(rule.why(member)) < 200


HUGE = [10**n + d for n in (3, 4, 5, 7, 9, 11, 13, 19, 99, 299, 999, 5000) for d in (0, 3)]


@each_class
def test_any_integer_gets_an_answer_or_a_refusal(rule):
    for k in [*HUGE, -(10**5000), 1 << 10**7, -1 << 10**7]:
        try:
            assert type(rule(k)) is bool and 0 < len(rule.why(k)) < 400
        except Uncomputable:
            assert abs(k) >= 10**4


@each_class
def test_each_class_describes_itself(rule):
    assert rule.label[0] == rule.label[0].upper()
    assert re.match("an? |any ", rule.wants)
    assert rule.definition.endswith(".")
    assert rule.oeis is None or re.fullmatch(r"A\d{6}", rule.oeis)
    assert rule.topics and set(rule.topics) <= set(classes.TOPICS)
    assert eval(rule.name, vars(classes).copy()) == rule


def test_no_label_or_oeis_number_is_used_twice():
    for field in ("label", "oeis"):
        texts = [getattr(rule, field) for rule in classes.catalog if getattr(rule, field)]
        assert len(texts) == len(set(texts))


def test_the_row_class_reads_the_row():
    class At:
        row = (5, 6, 7, 14)

    rule = classes.shares_factor_with_row
    assert [rule(k, At) for k in N] == [gcd(k, 32) > 1 for k in N]
    assert rule.why(6, At) == "6 and the row's sum, 32, share the factor 2"
    assert rule.reads_board and rule not in classes.catalog
