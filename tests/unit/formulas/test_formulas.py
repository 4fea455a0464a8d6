"""Formulas as text: what they mean, what is asked about, and their limits."""

import pickle
import random
import subprocess
import sys
from fractions import Fraction
from math import ceil, floor, gcd

import pytest
import sympy

import quetwidgets as qw
from quetwidgets import alter, classes
from quetwidgets.alterations.presets import preset_rules
from quetwidgets.arranging.sample import SAMPLE_GRID, sample_rules
from quetwidgets.drawing.typeset import typeset
from quetwidgets.errors import NoValue
from quetwidgets.formulas.reader.grammar import grammar
from quetwidgets.rules.at import Site
from quetwidgets.rules.rule import as_rule
from tests.support.tiers import sizes
from tests.unit.alter.test_alter import INPUTS, REFERENCE

TORUS = {
    "A": "m = m+1",
    "B": "m = 2*m",
    "C": "m + sum(primes(neighbors))",
    "D": "m = d(|m|)*phi(|m|) -m",
    "E": "numerator(H(|m|)) - denominator(H(|m|))",
    "F": "m + count(row)",
    "1": "m = ceiling(sqrt(|m|))",
    "2": "m = ceiling(secant(m))",
    "3": "pi(|m|)",
    "4": "m = 2^|m| - m",
    "5": "d(product(column 1))",
    "6": "⌈fib(|m|)/prime(|m|)⌉",
}
GRID = [
    *("Power of 2.", "Prime power.", "Even.", "Power of 3.", "Squarefree.", "Prime."),
    *("not coprime with sum(row)", "Odd.", "2^j", "j(j+1)/2 ± 1", "Prime - 1.", "k is prime"),
    *("Between 10 and 15 (inclusive).", "divides 14 or is coprime to 14"),
    *("Squarefree integer + 1.", "Multiple of 3."),
]


def accepted(rule, top=20):
    rule = as_rule(rule, "arranging")
    return [k for k in range(1, top + 1) if rule(k)]


@pytest.mark.parametrize("key", TORUS)
def test_the_posts_torus_rules(key):
    rule, named = qw.formula(TORUS[key]), sum(preset_rules("quet"), ())[[*TORUS].index(key)]
    draw = random.Random(key)
    if key in REFERENCE:
        assert [rule(m) for m in INPUTS] == REFERENCE[key]
    for m in [*INPUTS, 87, 2**52 + 1, 411557987]:
        cells = [draw.choice([None, draw.randint(1, 10**6), -12]) for _ in range(36)]
        site = Site(6, draw.randrange(36), cells, (named, named))
        ours, theirs = rule.alter(m, site), named.alter(m, site)
        assert (ours.kind, ours.value) == (theirs.kind, theirs.value)
    assert typeset(named.latex) and typeset(rule.latex) and "\\" not in named.spoken


def test_the_posts_grid_rules():
    typed, cells = qw.Arrangement(SAMPLE_GRID, GRID), sum(SAMPLE_GRID, ())
    for number, named in sample_rules().items():
        site = Site(4, cells.index(number), cells)
        for k in range(1, 100):
            assert typed.rules[number].test(k, site).value == named.test(k, site).value, number
    assert (
        typed.puzzle({"D1": 3}).solve().score
        == qw.Arrangement.sample().puzzle({"D1": 3}).solve().score
    )


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "-m^2": -49,
        "2^3^2": 512,
        "2m^2": 98,
        "-m mod 4": 1,
        "m mod -4": 3,
        "m % 4 + 1": 4,
        "3 × M − 1": 20,
        "2·n²": 98,
        "x**2": 49,
        "m(m+1)/2": 28,
        "2|1-m|": 12,
        "||m|-9|": 2,
        "m!/(m-1)!": 7,
        "⌊m/2⌋": 3,
        "m // -2": -4,
        "0.5(m+1)": 4,
        "2^-1 * 2m": 7,
        "∛(-8)": -2,
        "m⁻¹ mod 17": 5,
        "inverse(m, 17)": 5,
        "ord_17(m)": 16,
        "legendre(m, 11)": -1,
        "3^(10^100) mod m": 4,
        "sqrt(m)^2": 7,
        "sqrt(2)sqrt(8)": 4,
        "log(8m - 24, 4)*2": 5,
        "floor(m^(1/m))": 1,
        "floor(10^30 sqrt(2))": 1414213562373095048801688724209,
        "sum(j^2, j = 1..m)": 140,
        "product(j for j from 1 to m)": 5040,
        "collatz(m)": 22,
        "m = m+3 if m is a prime; m = m^2 otherwise": 10,
        "if m > 9 then 1 else 2": 2,
        "1 if m is one of 2, 7, else 3": 1,
        "1 if 2|m, 2 if 7|m, else 3": 2,
        "Ω(4m)": 3,
        "2(m ± 1)": (12, 16),
        "m+1 or m-1": (6, 8),
        "one of divisors(2m)": (1, 2, 7, 14),
        "m + 1 (mod 4)": 0,
        "round(-m/2)": -4,
        "SIGMA(m) + Σ(digits(m))": 15,
        "𝑚 + 1": 8,
    }.items(),
)
def test_values_for_7(text, value):
    assert qw.formula(text)(7) == value


@pytest.mark.parametrize(
    ("text", "members"),
    {
        "2^j + 1": [2, 3, 5, 9, 17],
        "Numbers of the form (2^k +1), k >= 0": [2, 3, 5, 9, 17],
        "2^j + 1, j > 0": [3, 5, 9, 17],
        "k^2+1": [1, 2, 5, 10, 17],
        "k = 5j + 1 and k > 6": [11, 16],
        "(j - 100)^2 + 3": [3, 4, 7, 12, 19],
        "5000 - 7j": [2, 9, 16],
        "x^2 + 5y^2 + 9": [9, 10, 13, 14, 15, 18],
        "One of these integers: 2,6,5,9": [2, 5, 6, 9],
        "one of 2, 5 or 9": [2, 5, 9],
        "k ≡ ±1 (mod 8)": [1, 7, 9, 15, 17],
        "k = 3 mod 8": [3, 11, 19],
        "2^i 3^j + 9": [10, 11, 12, 13, 15, 17, 18],
        "is_prime(k) and k is 5-smooth": [2, 3, 5],
        "k = 9j + 1 for some j": [1, 10, 19],
        "cube ± 1": [1, 2, 7, 9],
        "3 mod 8": [3, 11, 19],
        "k mod 8 = 1 or 3": [1, 3, 9, 11, 17, 19],
        "5 | k and not 2 | k": [5, 15],
        "k + 1 is square or cube": [3, 7, 8, 15],
        "k is an odd square": [1, 9],
        "3 < k ≤ 6": [4, 5, 6],
        "k/6 is an integer": [6, 12, 18],
        "isprime(k) and prime(k + 2)": [3, 5, 11, 17],
        "primitive root mod 7": [3, 5, 10, 12, 17, 19],
        "power of 2 mod 15": [1, 2, 4, 8, 16, 17, 19],
    }.items(),
)
def test_members(text, members):
    assert accepted(text) == members


@pytest.mark.parametrize(
    ("text", "part", "suggestions"),
    [
        ("1/2m", "1/2m", ("(1/2)*m", "1/(2m)")),
        ("1 + 2^2m", "1 + 2^2m", ("1 + 2²*m", "1 + 2^(2m)")),
        ("6/2(m+1)", "6/2(m+1)", ("(6/2)*(m + 1)", "6/(2(m + 1))")),
        ("the crossing rule", "the crossing rule", ("row_rule(m)", "column_rule(m)")),
        ("√2m", "√2m", ("(√2)*m", "√(2m)")),
        ("m + 1 mod 4", "m + 1 mod 4", ("(m + 1) mod 4", "m + (1 mod 4)")),
        ("m2", "m2", ("m*2", "m²")),
        ("1 + sigam(m)", "sigam", ("sigma",)),
        ("m mod n", "n", ("m", "size")),
        ("log(m)", "log(m)", ("ln(m)", "log(m, 10)", "log(m, 2)")),
        ("2(m + 1", "(", ()),
        ("m + * 2", "*", ()),
        ("m + row", "row", ()),
        ("m @ 2", "@", ()),
        ("k ≡ 3", "≡ 3", ()),
        ("gcd(m) + phi(m, 2)", "phi(m, 2)", ()),
        ("__import__('os')", "import", ()),
    ],
)
def test_an_error_has_its_place_and_what_might_be_meant(text, part, suggestions):
    with pytest.raises(qw.FormulaError) as caught:
        qw.Alterations([text, None], [None, None])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (text[slice(*error.place)], error.suggestions) == (part, suggestions)
    assert str(error).startswith("Row A: ") and str(error).endswith("^")


@pytest.mark.parametrize(
    "text", ["m+" * 300 + "m", "(" * 60 + "m" + ")" * 60, "-" * 400 + "m", "m" + "+1" * 60]
)
def test_past_a_limit_of_length_or_depth(text):
    with pytest.raises(qw.FormulaError, match="at most"):
        qw.formula(text)


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    "text",
    [
        *("9^9^9", "(10^9)!", "fib(10^9)", "phi(10^60+7)", "sum(1..10^9)", "binom(10^9, 10^8)"),
        *("floor(2^(10^9 sqrt(2)))", "floor(sin(m)^2 + cos(m)^2)", "H(10^9)", "(1/2)^(10^9)"),
        "sum(sum(sum(i for i in 1..9999) for j in 1..9999) for t in 1..9999)",
    ],
)
def test_what_would_run_away_is_uncomputable_with_no_worker(text):
    qw.guard.close()
    rule = qw.formula(text)
    with pytest.raises(qw.Uncomputable):
        rule(3)
    assert (rule.why(3), qw.guard._worker) == ("", None)


@pytest.mark.parametrize(
    ("text", "m", "why"),
    [
        ("3m + 1", 7, "3·7 + 1 = 22"),
        ("3m + 1", -7, "3·(−7) + 1 = −20"),
        ("phi(m) + 1", 9, "φ(9) + 1 = 6 + 1 = 7"),
        ("m + 3 if m is prime, else m^2", 9, "9 is not prime, so 9² = 81"),
        ("k mod 4 = 3", 9, "9 mod 4 = 1, not 3"),
        ("10 ≤ k ≤ 15", 9, "9 is less than 10"),
        ("2^j + 1", 9, "9 = 2³ + 1"),
        ("2^j - j", 9, "9 is not of the form 2^j − j"),
        ("primitive root mod 17", 2, "ord(2, 17) = 8, not 16"),
    ],
)
def test_working(text, m, why):
    assert qw.formula(text).why(m) == why


def drawn(draw, depth):
    """A formula's text, and its value by other means."""
    if not depth:
        k = draw.randint(0, 9)
        return draw.choice([("m", Fraction), (str(k), lambda m: Fraction(k))])
    (a, f), (b, g) = (drawn(draw, draw.randrange(depth)) for _ in "ab")
    e = draw.randint(-2, 3)
    return draw.choice(
        [
            (f"({a} + {b})", lambda m: f(m) + g(m)),
            (f"({a} − {b})", lambda m: f(m) - g(m)),
            (f"(({a})({b}))", lambda m: f(m) * g(m)),
            (f"({a}/{b})", lambda m: f(m) / g(m)),
            (f"({a} mod {b})", lambda m: f(m) % abs(g(m))),
            (f"(-{a}^{e})", lambda m: -(f(m) ** e)),
            (f"(|{a}|)", lambda m: abs(f(m))),
            (f"⌈{a}⌉", lambda m: Fraction(ceil(f(m)))),
            (f"gcd(⌊{a}⌋, ⌊{b}⌋)", lambda m: Fraction(gcd(floor(f(m)), floor(g(m))))),
            (f"({a} if {a} < {b}, else {b} + 1)", lambda m: f(m) if f(m) < g(m) else g(m) + 1),
            (
                f"⌊sqrt(|{a}|) + 1/3⌋",
                lambda m: Fraction(int(sympy.floor(sympy.sqrt(abs(f(m))) + sympy.S(1) / 3))),
            ),
        ]
    )


def outcome(function, m):
    try:
        return function(m)
    except (ZeroDivisionError, NoValue):
        return None


@sizes("count", 60, 400)
def test_random_formulas_agree_with_fractions_and_so_does_their_own_text(count):
    draw = random.Random(1)
    for text, value in (drawn(draw, 4) for _ in range(count)):
        try:
            rule = as_rule(f"floor(720{'*' + text})", "alterations")
            again = as_rule(rule.body.meaning.text, "alterations")
        except qw.FormulaError as error:  # One with no value is offered a livelier reading.
            assert "two ways" in error.problem
            assert all(outcome(value, m) is None for m in range(1, 9)), text
            continue
        for m in (-5, 0, 3, 12):
            due = outcome(lambda m, value=value: floor(720 * value(m)), m)
            assert outcome(rule, m) == outcome(again, m) == due, (text, m)
            assert due is None or rule.why(m).endswith(("digits)", str(abs(due)))), (text, m)


@sizes("count", 12, 60)
def test_random_forms_agree_with_listing_their_values(count):
    draw = random.Random(2)
    for _ in range(count):
        a, b, c = draw.randint(1, 4), draw.randint(-30, 9), draw.randint(-9, 40)
        text, f = draw.choice(
            [
                (f"{a}j^2 + ({b})j + ({c})", lambda j, a=a, b=b, c=c: a * j * j + b * j + c),
                (f"{a}*2^j + ({c})", lambda j, a=a, c=c: a * 2**j + c),
                (f"floor(j^3/{a}) + ({b})", lambda j, a=a, b=b: j**3 // a + b),
                (f"({c}) - (j + ({b}))^3", lambda j, b=b, c=c: c - (j + b) ** 3),
            ]
        )
        assert accepted(text, 40) == sorted({*map(f, range(99))} & {*range(1, 41)}), text
    assert qw.formula("2^j + 1")(2**500 + 1) and not qw.formula("2^j + 1")(2**500 + 3)


@sizes("count", 700, 5000)
def test_random_words_give_a_rule_or_a_typed_error(count, seed=3):
    draw, words, rules = random.Random(seed), sorted(grammar().words), 0
    common = [*"mmmkkj1237+-*/^()||,=<!²±", "is", "mod", "or", "and", "if", "else", "(m)", "row"]
    for _ in range(count):
        parts = [
            draw.choice(draw.choice([common, common, words])) for _ in range(draw.randint(1, 6))
        ]
        text, game = (
            draw.choice(["", " ", " "]).join(parts),
            draw.choice(["arranging", "alterations"]),
        )
        try:
            rule = as_rule(text, game)
        except qw.RuleError as error:
            start, end = getattr(error, "place", None) or (0, 0)
            assert 0 <= start <= end <= len(text), text
            continue
        rules += 1
        site = Site(2, 0, (1, 2, 3, 4), (alter.phi, alter.phi) if game == "alterations" else ())
        answer = rule.test(6, site) if game == "arranging" else rule.alter(6, site)
        assert "raised" not in answer.problem, text
        assert rule.latex and rule.spoken and "#" not in rule.latex + rule.spoken, text
        assert bool(rule.why(6)) == (answer.kind == "value") or rule.reads_board, text
    assert rules > count / 25


def test_a_formula_is_read_for_the_game_that_gets_it():
    square, listed = qw.formula("k^2 + 1"), qw.Rule("one of 2, 5", "Mine")
    a, g = qw.Arrangement.sample(), qw.Alterations.sample(seed=1)
    a.rules.update({1: square, 2: listed})
    g.rows.update({"A": square, "B": listed})
    assert (a.rules[1](10), a.rules[1](9), g.rows["A"](3), square(3)) == (True, False, 10, 10)
    assert (a.rules[2](5), g.rows["B"](9), g.rows["B"].label) == (True, (2, 5), "Mine")
    assert (g.rows["B"].latex, g.rows["A"].latex) == ("", "k^{2} + 1")
    with pytest.raises(qw.RuleError, match="says yes or no"):
        g.rows["A"] = "m is prime"
    with pytest.warns(qw.RuleWarning, match="For 5, rule 1 is undecided"):
        a.rules[1] = "x^2 - 61y^2"
    assert qw.exercise(classes.odd).check("k mod 2 = 1").state == "right"
    assert "2m + 1" in qw.plots.values("2m + 1", 6).get_title(loc="left")


def test_a_formula_pickles_and_shows_itself_typeset():
    rule = pickle.loads(pickle.dumps(qw.formula("phi(m)/2")))
    assert rule == qw.formula("phi(m)/2") and rule(9) == 3
    assert rule._repr_mimebundle_()["text/latex"] == r"$\displaystyle \frac{\varphi(m)}{2}$"


def test_a_crossing_formula_is_guarded_only_from_the_users_code():
    def endless(m):
        while True:
            pass

    rule, cells = qw.formula("column_rule(m) + 1"), (None,) * 4
    qw.guard.close()
    assert rule.alter(5, Site(2, 0, cells, (rule, qw.formula("m ± 2")))).value == (4, 8)
    assert qw.guard._worker is None
    assert rule.alter(5, Site(2, 0, cells, (rule, qw.Rule(lambda m: 2**m)))).value == (33,)
    assert rule.alter(5, Site(2, 0, cells, (rule, qw.Rule(endless))), brief=True).kind == "unknown"


@pytest.mark.parametrize("rule", alter.catalog, ids=lambda rule: rule.name)
def test_an_alteration_composes_and_keeps_its_values(rule):
    site, composed = Site(2, 0, (None, 6, -10, 3), (rule, rule)), 2 * rule + 1
    for m in (-6, 1, 7, 12, 34):
        due = rule.alter(m, site).value
        assert composed.alter(m, site).value == (due and tuple(2 * value + 1 for value in due))
    assert typeset(composed.latex) and rule.spoken and (not rule.latex or typeset(rule.latex))


def test_catalog_rules_combine_with_formulas():
    assert ((alter.phi + 1).label, (alter.times(3) % 17)(7)) == ("φ(|m|) + 1", 4)
    assert (alter.phi * alter.sigma - "m^2")(5) == -1
    assert accepted(classes.prime & "k mod 4 = 1") == [5, 13, 17]
    assert accepted(qw.formula("one of 4, 6") | classes.cube) == [1, 4, 6, 8]
    assert accepted(~qw.formula("k > 3") + 1) == [1, 2, 3, 4]
    assert accepted(qw.formula("k^2") & classes.even) == [4, 16]
    assert accepted(qw.formula("k > 17") & (lambda k: k % 2 == 0)) == [18, 20]
    assert accepted(classes.prime & "k > 3" & {3, 5}) == [5]
    assert all(typeset(rule.latex) for rule in classes.catalog if rule.latex)
    assert (classes.residue(3, 4).spoken, classes.prime.latex) == ("k is congruent to 3 mod 4", "")


@pytest.mark.parametrize("n", [2, 9, 12, 17, 50])
def test_the_modular_rules_agree_with_sympy(n):
    for k in range(1, 2 * n):
        unit = gcd(k, n) == 1
        assert classes.primitive_root(n)(k) == (unit and sympy.is_primitive_root(k, n))
        assert classes.with_order(2, n)(k) == (unit and sympy.n_order(k, n) == 2)
        assert classes.power_mod(2, n)(k) == any((2**j - k) % n == 0 for j in range(n + 1))
        assert classes.inverse_of(7, n)(k) == (k % n == pow(7, -1, n))
        assert outcome(alter.order_mod(n), k) == (sympy.n_order(k, n) if unit else None)
        assert outcome(alter.inverse_mod(n), k) == (pow(k, -1, n) if unit else None)
        assert (alter.power_mod(3, n)(k), alter.exponential_mod(3, n)(-k)) == (k**3 % n, 3**k % n)


@pytest.mark.parametrize(
    ("search", "text", "first"),
    [
        (alter.search, "sqrt", alter.root),
        (alter.search, "half", alter.divided_by(2)),
        (alter.search, "power of two", alter.power_of_2_minus_m),
        (alter.search, "neighbours", alter.plus_neighbors),
        (alter.search, "squared", alter.power(2)),
        (alter.search, "add three", alter.plus(3)),
        (alter.search, "inverse mod 11", alter.inverse_mod(11)),
        (alter.search, "m^5 mod 11", alter.power_mod(5, 11)),
        (classes.search, "power of two", classes.power_of(2)),
        (classes.search, "sqrt", classes.square),
        (classes.search, "sum of two squares", classes.sum_of_two_squares),
        (classes.search, "primitive", classes.primitive_root(17)),
        (classes.search, "generator mod 11", classes.primitive_root(11)),
    ],
)
def test_search_knows_the_words_that_people_use(search, text, first):
    assert search(text)[0] == first


def test_sympy_both_ways():
    m, j, q = sympy.symbols("m j q")
    g = qw.Alterations.sample(seed=1)
    cases = sympy.Piecewise((m / 2, sympy.Eq(m % 2, 0)), (3 * m + 1, True))
    for thing in [
        m**2 + 1,
        cases,
        sympy.floor(sympy.sqrt(m) / 3) - 2**m,
        m % -4,
        30 % (m - 20),
        sympy.totient(m),
        sympy.Sum(j**2, (j, 1, m)),
    ]:
        g.rows["A"] = thing
        back = sympy.sympify(g.rows["A"])
        for k in range(1, 12):
            assert g.rows["A"](k) == thing.subs(m, k).doit() == back.subs(m, k).doit()
    assert (qw.Rule(sympy.Lambda(q, q**2 - 1))(3), qw.Rule(m**2 + 1).label) == (8, "m² + 1")
    for thing, members in [
        ((m > 3) & (m <= 5), [4, 5]),
        (sympy.FiniteSet(2, 5) | sympy.Interval.open(17, 20), [2, 5, 18, 19]),
        (sympy.Range(3, 99, 7), [3, 10, 17]),
        (sympy.ImageSet(sympy.Lambda(j, 2**j + 1), sympy.S.Naturals0), [2, 3, 5, 9, 17]),
        (sympy.ImageSet(sympy.Lambda(j, 30 + 8 * j), sympy.S.Integers), [6, 14]),
        (sympy.ConditionSet(q, q**2 < 10, sympy.S.Integers), [1, 2, 3]),
        (sympy.Q.prime(m) & (m > 12), [13, 17, 19]),
        (2**j + 1, [2, 3, 5, 9, 17]),
    ]:
        assert accepted(thing) == members
    assert qw.formula("3m + 1").to_sympy() == 3 * m + 1
    for thing in (m + 0.5, sympy.gamma(m), m + j, sympy.Function("Mod")(m, 2), sympy.oo):
        with pytest.raises(qw.FormulaError):
            g.rows["A"] = thing


@pytest.mark.parametrize(
    "latex",
    [
        "",
        r"\nosuch{m}",
        r"\frac{m",
        r"\frac{m}",
        "m+" * 600,
        r"\def\a{\a\a}\a",
        r"\left(" * 9 + "m" + r"\right)" * 9,
        r"m\hspace{9999em}m",
        r"\left(\rule{1em}{99999999em}\right)",
    ],
)
def test_bad_or_overlong_latex_has_no_outline(latex):
    assert typeset(latex) is None


def test_an_outline_has_its_measures():
    letter, fraction = typeset("m"), typeset(r"\frac{m+1}{2}")
    assert letter.depth < 0.05 < 0.4 < fraction.depth and fraction.height > 2 * letter.height
    assert fraction.width > 3 * letter.width and fraction.path.startswith("M")


def test_named_rules_and_formulas_import_no_more_than_they_need():
    code = """
import sys, quetwidgets as qw
g, a = qw.Alterations.sample(seed=1), qw.Arrangement.sample()
g.moves(), [(rule.latex, rule.spoken) for rule in (*g.rows.values(), *a.rules.values())]
a.rules[3] = lambda k: k > 3
assert not {"sympy", "quetwidgets.formulas.reader", "ziamath"} & set(sys.modules)
g.rows["A"] = "phi(m) + ceil(sqrt(2) m)"
assert not {"sympy", "ziamath"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_bar_that_closes_a_size_is_no_or():
    assert qw.formula("m if |1| < 5, else 0")(12) == 12
    assert [k for k in range(1, 7) if qw.formula("k < 2 | k > 5")(k)] == [1, 6]


def test_a_letter_times_itself_keeps_its_dot():
    assert qw.formula("m*m + 2*m").latex == r"m \cdot m + 2m"
