"""Translations to and from sympy, against sympy's own `subs`."""

import random

import pytest
import sympy
from sympy import Contains, Interval, Range, Rational, S

import quetwidgets as qw
from quetwidgets.errors import NoValue
from quetwidgets.rules.rule import as_rule
from tests.support.tiers import sizes

m, j = sympy.symbols("m j")
INPUTS = (-8, -3, -2, -1, 0, 1, 2, 4, 6, 9)
SETS = [
    *(S.Naturals, S.Naturals0, S.Integers, S.Reals, S.Rationals, Range(1, 4), Range(-6, 9, 3)),
    *(Range(0), Range(4, -sympy.oo, -2), Interval(0, 2), Interval.open(-1, sympy.oo)),
    *(sympy.FiniteSet(1, Rational(1, 2)), Interval(-3, 0) | Range(2, 9, 2)),
    sympy.Complement(Interval(-2, 3), S.Integers),
]


def expression(draw, depth, letters=(m, m, m)):
    if not depth:
        return sympy.sympify(draw.choice([*letters, 2, 3, -2, 5]))
    a, b = (expression(draw, draw.randrange(depth), letters) for _ in "ab")
    x = draw.choice(letters)
    shapes = [
        *(lambda: a + b, lambda: a - b, lambda: a * b, lambda: a / b, lambda: a % b),
        *(lambda: a / 2, lambda: 2**x % b, lambda: x**x, lambda: x ** (x / 3), lambda: a**2),
        *(lambda: sympy.sqrt(a), lambda: sympy.cbrt(a), lambda: abs(a), lambda: sympy.sign(a)),
        *(lambda: sympy.floor(a), lambda: sympy.ceiling(a), lambda: sympy.Max(a, b)),
        *(lambda: sympy.binomial(x, b), lambda: sympy.binomial(a, 2), lambda: sympy.fibonacci(x)),
        *(lambda: sympy.factorial(x), lambda: sympy.primepi(x), lambda: sympy.harmonic(x)),
        lambda: sympy.Piecewise((a, relation(draw, depth - 1)), (b, True)),
    ]
    if j not in letters:
        body, limits = expression(draw, 1, (j, j, m)), draw.choice([(5, m), (m, 2), (1, m / 2)])
        # sympy itself multiplies out only the plainest products rightly.
        shapes += [
            lambda: sympy.Sum(body, (j, *limits)),
            lambda: sympy.Product(j + 9, (j, *limits)),
        ]
    return draw.choice(shapes)()


def relation(draw, depth):
    a, b = expression(draw, depth), expression(draw, 0)
    shapes = [lambda: sympy.Eq(a, b), lambda: sympy.Ne(a, b), lambda: a < b]
    shapes += [lambda: Contains(a, draw.choice(SETS), evaluate=False)] * 4
    if depth:
        shapes += [lambda: ~relation(draw, depth), lambda: relation(draw, depth - 1) | (m > 3)]
    return draw.choice(shapes)()


def sympys(thing, k):
    """A rational, a bool, or None where sympy raises or has no such answer."""
    try:
        found = thing.subs(m, k).doit()
    except (ArithmeticError, TypeError, ValueError):
        return None
    if found in (S.true, S.false) and not found.is_Number:
        return bool(found)
    return found if found.is_Rational else None


def ours(rule, k):
    try:
        return rule(k)
    except NoValue:
        return None


def is_real_throughout(thing, k):
    parts = (part for part in sympy.preorder_traversal(thing) if isinstance(part, sympy.Expr))
    try:
        if not all(x.subs(m, k).is_integer for b in thing.atoms(sympy.binomial) for x in b.args):
            return False
        return all(p.has(j) or p.subs(m, k).doit().is_real for p in parts) and not any(
            sympys(part.function.subs(j, i), k) is None
            for part in thing.atoms(sympy.Sum, sympy.Product)
            for i in range(-8, 10)
        )
    except (ArithmeticError, TypeError, ValueError):
        return False


@sizes("count", 20, 120)
def test_generated_expressions_have_sympys_values(count, seed=1):
    draw, compared = random.Random(seed), 0
    for turn in range(count):
        try:
            thing = relation(draw, 2) if turn % 2 else sympy.floor(6 * expression(draw, 2))
            rule = as_rule(thing, "arranging" if turn % 2 else "alterations")
        except (qw.FormulaError, ArithmeticError, TypeError, ValueError):
            continue
        for k in INPUTS:
            due, found = sympys(thing, k), ours(rule, k)
            if due is not None and (found is not None or is_real_throughout(thing, k)):
                assert found == due, (thing, k)
                compared += 1
    assert compared > 5 * count


def text(draw, depth):
    if not depth:
        return draw.choice(["m", "m", "m", "2", "3", "(-2)", "7"])
    shapes = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} mod {})", "({} // {})"]
    shapes += ["(2^m mod 17)", "(m^m mod {})", "(m^-1 mod 7)", "(m^(m/3))", "({}^(2/3))", "|{}|"]
    shapes += ["cbrt({})", "root({}, -3)", "sqrt({})", "ceil({})", "min({}, {})", "sign({})"]
    shapes += ["binomial({}, {})", "fib(m)", "phi({})", "d({})", "pi({})", "mu(m)", "H(m)"]
    shapes += ["sum(j^2, j = 2..m)", "product(j + 9, j = m..1)", "({} if {} < {}, else 4)"]
    shapes += ["(1 if (m + 9) divides {}, else 0)", "(1 if {} ≡ 1 (mod {}), else 0)"]
    shapes += ["(1 if {} is an integer, else 0)", "(1 if {} in {{2, {}}}, else 0)"]
    return draw.choice(shapes).format(*(text(draw, draw.randrange(depth)) for _ in "abc"))


@sizes("count", 15, 70)
def test_generated_formulas_keep_their_values_in_sympy(count, seed=2):
    draw, compared = random.Random(seed), 0
    for _ in range(count):
        rule = as_rule(f"floor(6 * {text(draw, 2)})", "alterations")
        values = {k: value for k in INPUTS if (value := ours(rule, k)) is not None}
        try:
            thing = rule.to_sympy()
        except qw.FormulaError:
            continue
        assert {k: sympys(thing, k) for k in values} == values, rule.label
        compared += len(values)
    assert compared > 5 * count


@pytest.mark.parametrize(
    ("thing", "members"),
    [
        (Contains(m / 2, S.Naturals), [2, 4, 6, 8, 10]),
        (Contains(m / 3, Range(1, 4)), [3, 6, 9]),
        (Contains(sympy.sqrt(m), S.Naturals), [1, 4, 9]),
        (Contains(sympy.sqrt(m), S.Rationals), [1, 4, 9]),
        (Contains(sympy.sqrt(m - 8) / 2, S.Reals), [8, 9, 10]),
        (~Contains(6 / (m - 3), S.Integers), [3, 7, 8, 10]),
    ],
)
def test_a_set_holds_only_its_members(thing, members):
    answers = {k: as_rule(thing, "arranging").test(k) for k in range(1, 11)}
    assert {answer.kind for answer in answers.values()} == {"value"}
    assert [k for k, answer in answers.items() if answer.value] == members


def test_backward_limits_and_negative_exponents():
    assert qw.formula(sympy.Sum(j, (j, 5, m)))(2) == -7
    assert qw.formula("sum(j, j = 5..m)").to_sympy().subs(m, 2).doit() == 0
    assert qw.formula("2^m mod 17").to_sympy().subs(m, -1) == 9
    assert qw.formula(2 * (2**m % 17))(-1) == 1


def test_what_cannot_be_matched_is_refused():
    for thing in (sympy.binomial(m / 2, 2), Contains(sympy.log(m), S.Rationals)):
        with pytest.raises(qw.FormulaError):
            qw.formula(thing)
    for rule in (qw.Rule(lambda m: m % 2 and m + 1), qw.formula("k is of the form 6j ± 1")):
        with pytest.raises(qw.FormulaError, match="nothing like"):
            rule.to_sympy()
