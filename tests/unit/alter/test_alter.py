"""The named alterations, against their definitions."""

import pickle
from fractions import Fraction
from math import ceil, gcd, prod

import cloudpickle
import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from quetwidgets import alter
from quetwidgets.alterations.presets import preset_rules
from quetwidgets.arithmetic.primes import count_primes, is_prime
from quetwidgets.errors import InputError, Uncomputable
from quetwidgets.rules.at import Site, TorusAt
from quetwidgets.rules.rule import Rule
from tests.support.tiers import examples

SAMPLE = dict(zip("ABCDEF123456", sum(preset_rules("quet"), ()), strict=True))
INPUTS = [-3, -2, -1, *range(1, 13)]
REFERENCE = {
    "A": [-2, -1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13],
    "B": [-6, -4, -2, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24],
    "D": [7, 4, 2, 0, 0, 1, 2, 3, 2, 5, 8, 9, 6, 9, 12],
    "E": [5, 1, 0, 0, 1, 5, 13, 77, 29, 223, 481, 4609, 4861, 55991, 58301],
    "1": [2, 2, 1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4],
    "2": [-1, -2, 2, 2, -2, -1, -1, 4, 2, 2, -6, -1, -1, 226, 2],
    "3": [2, 1, 0, 0, 1, 2, 2, 3, 3, 4, 4, 4, 4, 5, 5],
    "4": [11, 6, 3, 1, 2, 5, 12, 27, 58, 121, 248, 503, 1014, 2037, 4084],
    "6": [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4],
}


def divisors(m):
    return [d for d in range(1, abs(m) + 1) if m % d == 0]


def primes_of(m):
    return [p for p in divisors(m) if len(divisors(p)) == 2]


def totient(m):
    return sum(gcd(k, m) == 1 for k in range(1, abs(m) + 1))


def digits(m):
    return [int(digit) for digit in str(abs(m))]


def gap(m):
    total = sum(Fraction(1, k) for k in range(1, abs(m) + 1))
    return total.numerator - total.denominator


def secant(m):
    with mpmath.workprec(4 * m.bit_length() + 200):
        return int(mpmath.ceil(mpmath.sec(m)))


DEFINITIONS = {
    "plus(1)": lambda m: m + 1,
    "plus(2)": lambda m: m + 2,
    "plus(-1)": lambda m: m - 1,
    "times(2)": lambda m: m + m,
    "times(3)": lambda m: m + m + m,
    "linear(2, 1)": lambda m: m + m + 1,
    "subtract_from(10)": lambda m: 10 - m,
    "divided_by(2)": lambda m: ceil(Fraction(m, 2)),
    "plus_or_minus(1)": lambda m: (m - 1, m + 1),
    "halve_or_double": lambda m: (ceil(Fraction(m, 2)), m + m),
    "power(2)": lambda m: m * m,
    "digit_sum": lambda m: sum(digits(m)),
    "plus_digit_sum": lambda m: m + sum(digits(m)),
    "reverse": lambda m: sum(digit * 10**place for place, digit in enumerate(digits(m))),
    "digit_squares": lambda m: sum(digit * digit for digit in digits(m)),
    "collatz": lambda m: Fraction(m, 2) if m % 2 == 0 else 3 * m + 1,
    "next_prime": lambda m: sympy.nextprime(abs(m)),
    "root": lambda m: next(k for k in range(abs(m) + 1) if k * k >= abs(m)),
    "triangle": lambda m: sum(range(abs(m) + 1)),
    "divisor_count": lambda m: len(divisors(m)),
    "plus_divisor_count": lambda m: m + len(divisors(m)),
    "sigma": lambda m: sum(divisors(m)),
    "aliquot": lambda m: sum(divisors(m)[:-1]),
    "largest_prime_factor": lambda m: max([1, *primes_of(m)]),
    "prime_factor_sum": lambda m: sum(sympy.factorint(abs(m), multiple=True)),
    "plus_a_prime_factor": lambda m: tuple(m + p for p in primes_of(m) or [1]),
    "radical": lambda m: prod(primes_of(m)),
    "phi": totient,
    "carmichael": lambda m: sympy.reduced_totient(abs(m)),
    "plus_3_or_square": lambda m: m + 3 if m > 0 and len(divisors(m)) == 2 else m * m,
    "prime_count": lambda m: sympy.primepi(abs(m)),
    "prime": lambda m: sympy.sieve[abs(m)],
    "fibonacci": lambda m: sympy.fibonacci(abs(m)),
    "d_phi_minus_m": lambda m: len(divisors(m)) * totient(m) - m,
    "power_of_2_minus_m": lambda m: 2 ** abs(m) - m,
    "fibonacci_over_prime": lambda m: sympy.ceiling(sympy.fibonacci(abs(m)) / sympy.sieve[abs(m)]),
    "harmonic_gap": gap,
    "secant": secant,
    "power_mod(3, 17)": lambda m: m**3 % 17,
    "exponential_mod(3, 17)": lambda m: 3 ** abs(m) % 17,
    "inverse_mod(17)": lambda m: sympy.mod_inverse(m, 17),
    "order_mod(17)": lambda m: sympy.n_order(m, 17),
}
PLAIN = [rule for rule in alter.catalog if not rule.reads_board]
every_rule = pytest.mark.parametrize("rule", alter.catalog, ids=lambda rule: rule.name)


def at(cells, square=4):
    return TorusAt(Site(3, square, cells))


@pytest.mark.parametrize("key", REFERENCE)
def test_the_sample_rules_give_the_reference_values(key):
    assert [SAMPLE[key](m) for m in INPUTS] == REFERENCE[key]


def test_the_sample_rules_are_right_where_floats_are_wrong():
    assert SAMPLE["1"](2**52 + 1) == 67_108_865
    assert SAMPLE["2"](411_557_987) == 2
    assert SAMPLE["6"](87) == 1_514_235_273_137_222
    assert SAMPLE["4"](-66) == 2**66 + 66


@pytest.mark.parametrize("rule", PLAIN, ids=lambda rule: rule.name)
def test_each_rule_follows_its_definition(rule):
    for m in [*range(-20, 0), *range(1, 131), 360, 1001]:
        if m % 17 or rule.name not in {"inverse_mod(17)", "order_mod(17)"}:
            assert rule(m) == DEFINITIONS[rule.name](m), m


def test_the_secant_is_right_next_to_multiples_of_half_pi():
    with mpmath.workprec(4000):
        half_pi = Fraction(int(mpmath.pi * 2**3900), 2**3901)
    for length in (*range(1, 70), 200, 500):
        m = half_pi.limit_denominator(10**length).numerator
        assert [alter.secant(k * m) for k in (1, -2, 4)] == [secant(k * m) for k in (1, -2, 4)]


@examples(40)
@given(st.integers(0, 3 * 10**6), st.integers(0, 10**24))
def test_prime_counts_and_tests_agree_with_sympy(top, m):
    assert count_primes(top) == sympy.primepi(top)
    assert is_prime(m) == sympy.isprime(m)
    assert alter.next_prime(m) == sympy.nextprime(m)


def test_prime_counts_where_the_method_changes_gear():
    edges = [2**k for k in range(13, 23)] + [p**e for p in (29, 31, 127, 131) for e in (2, 3)]
    for top in (edge + step for edge in edges for step in (-1, 0, 1)):
        assert count_primes(top) == sympy.primepi(top), top


def test_strong_pseudoprimes_are_not_prime():
    assert not any(map(is_prime, [2047, 3_215_031_751, 318_665_857_834_031_151_167_461]))


def test_the_sample_rules_reach_their_stated_sizes():
    p, q = 999_999_937, 1_000_000_007
    assert SAMPLE["3"](-(10**9)) == 50_847_534
    assert SAMPLE["D"](p * q) == 4 * (p - 1) * (q - 1) - p * q
    assert SAMPLE["E"](10**4) == gap(10**4)
    assert SAMPLE["6"](10**5) == -(-int(sympy.fibonacci(10**5)) // 1_299_709)
    assert SAMPLE["1"](10**1000 + 1) == 10**500 + 1
    assert SAMPLE["2"](10**1000) == secant(10**1000)


@pytest.mark.parametrize("rule", [r for r in PLAIN if r.size], ids=lambda rule: rule.name)
def test_a_rule_takes_its_size_and_declines_one_more(rule):
    assert rule.alter(-(10**rule.size)).kind == "value"
    with pytest.raises(Uncomputable, match="is too large"):
        rule(10**rule.size + 1)


def test_rules_that_read_the_board():
    cells = [4, 15, None, -6, None, 7, None, 1, 9]
    assert alter.plus_neighbor_primes(1, at(cells)) == 1 + 2 + 3 + 5 + 7
    assert alter.plus_neighbors(1, at(cells)) == 1 + 15 - 6 + 7 + 1
    assert alter.plus_row_count(1, at(cells, 2)) == 3
    assert alter.plus_column_count(1, at(cells, 6)) == 3
    assert alter.column_1_divisors(1, at(cells)) == len(divisors(24))
    assert alter.column_1_divisors.why(1, at(cells)) == "4·(−6) = −24 has 8 divisors"
    empty = at([None] * 9)
    assert (alter.plus_neighbor_primes(5, empty), alter.column_1_divisors(5, empty)) == (5, 1)


@every_rule
def test_the_working_is_a_short_clause_for_any_integer(rule):
    boards = [[None] * 9, [4, 15, None, -6, None, 7, 1, 1, 9], [6**3000, 2**9000] * 4 + [None]]
    for m in (-7, -1, 0, 1, 2, 12, 9999, 30030**3, 2**20000, 7**9000 + 2):
        for cells in boards if rule.reads_board else boards[:1]:
            why, answer = rule.why(m, at(cells)), rule.alter(m, Site(3, 4, cells))
            assert bool(why) == (answer.kind == "value")
            assert len(why) < 250 and not why.endswith(".")
            if why and len(answer.value) == 1 and abs(answer.value[0]) < 1000:
                assert str(answer.value[0]).replace("-", "−") in why


def test_labels_are_short_distinct_and_in_dejavu_sans():
    from matplotlib.font_manager import findfont, get_font

    font = get_font(findfont("DejaVu Sans")).get_charmap()
    labels = [rule.label for rule in alter.catalog]
    assert len(set(labels)) == len(labels) >= 25
    assert max(map(len, labels)) <= 22
    assert set(map(ord, "".join(labels))) <= set(font)


def test_the_catalog_holds_every_named_rule():
    named = [thing for thing in vars(alter).values() if isinstance(thing, alter.Alteration)]
    assert set(named) <= set(alter.catalog)


@every_rule
def test_a_rule_is_rebuilt_from_its_recipe_its_name_and_a_pickle(rule):
    name, *arguments = rule.recipe
    assert name.startswith("alter.") and alter.BUILDERS[name](*arguments) == rule
    assert eval(rule.name, dict(vars(alter))) == rule
    assert pickle.loads(pickle.dumps(rule)) == rule
    labelled = pickle.loads(cloudpickle.dumps(Rule(rule, "Mine")))
    assert labelled(6, at([2] * 9)) == rule(6, at([2] * 9))
    assert alter.search(rule.label)[0] == rule == alter.search(rule.name)[0]


@pytest.mark.parametrize(
    "recipe",
    [
        ("alter.plus",),
        ("alter.plus", 1, 2),
        ("alter.plus", "one"),
        ("alter.plus", 1.5),
        ("alter.plus", 10**5000),
        ("alter.power", 10**6),
        ("alter.divided_by", 0),
        ("alter.phi", 1),
    ],
    ids=lambda recipe: recipe[0],
)
def test_a_bad_recipe_is_refused(recipe):
    with pytest.raises(InputError):
        alter.BUILDERS[recipe[0]](*recipe[1:])


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("m + 5", alter.plus(5)),
        ("m = m−7", alter.minus(7)),
        ("Times 3", alter.times(3)),
        ("12*m", alter.times(12)),
        ("3m - 1", alter.linear(3, -1)),
        ("20 - m", alter.subtract_from(20)),
        ("ceil(m/3)", alter.divided_by(3)),
        ("m**3", alter.power(3)),
        ("m +/- 2", alter.plus_or_minus(2)),
        ("double", alter.times(2)),
        ("Euler", alter.phi),
        ("next prime", alter.next_prime),
        ("A000203", alter.sigma),
    ],
)
def test_search_finds(text, first):
    assert alter.search(text)[0] == first


def test_search_lists_all_for_no_text_and_runs_nothing():
    assert alter.search("  ") == list(alter.catalog)
    for text in ("m/0", "m // 2", "__import__('os')", "m + " + "9" * 5000, "9**9**9"):
        assert alter.search(text) == []
