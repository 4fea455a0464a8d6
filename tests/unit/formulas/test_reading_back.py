"""Whatever we print for a rule, typed back in, is that rule."""

import random

import pytest

import quetwidgets as qw
from quetwidgets import alter, classes
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.terms import K, M, make, number
from quetwidgets.rules.at import Site
from quetwidgets.rules.bodies import Formula
from quetwidgets.rules.rule import Rule, as_rule
from tests.support.tiers import sizes

CELLS = (3, 14, 15, 9, 2, 6, 5, 8, 7, 16, 1, 4, 10, 13, 12, 11)
SITE = Site(4, 5, CELLS, (alter.plus(2), alter.phi))


def answers(rule, game):
    if game == "arranging":
        return [bool(rule.test(k, SITE).value) for k in (*range(1, 41), 60, 100, 153)]
    return [rule.alter(m, SITE).value for m in (-6, -1, 0, 1, 2, 3, 7, 12, 30)]


def assert_reads_back(rule, game, *texts):
    due = answers(rule, game)
    for text in filter(None, (*texts, rule.label, rule.latex, rule.latex and f"${rule.latex}$")):
        assert answers(as_rule(text, game), game) == due, text


FAMILY_MEMBERS = [
    *(classes.multiple_of(7), classes.divisor_of(24), classes.residue(0, 6), classes.power_of(5)),
    *(classes.between(-3, 4), classes.at_least(-2), classes.at_most(1000), classes.ends_in(0)),
    *(classes.with_divisors(1), classes.digit_sum(1), classes.smooth(3), classes.coprime_to(10)),
    *(classes.primitive_root(17), classes.with_order(4, 17), classes.power_mod(2, 17)),
    *(classes.inverse_of(3, 17), classes.quadratic_residue(11), classes.shares_factor_with_row),
    *map(Rule, ({2, 5, 9}, {7}, {-1, 4}, set(), range(3, 9), range(2, 30, 4), range(20, 2, -3))),
]


@pytest.mark.parametrize("rule", [*classes.catalog, *FAMILY_MEMBERS], ids=lambda rule: rule.label)
def test_a_class(rule):
    said = Meaning(rule.body.term)
    assert_reads_back(rule, "arranging", said.text, said.latex, getattr(rule, "name", ""))


@pytest.mark.parametrize(
    "rule",
    [
        *alter.catalog,
        *(alter.plus(-7), alter.times(-2), alter.times(0), alter.linear(-3, -1), alter.power(5)),
        *(alter.subtract_from(-4), alter.divided_by(3), alter.plus_or_minus(4)),
        *(alter.power_mod(5, 11), alter.exponential_mod(2, 9), alter.inverse_mod(7)),
        alter.order_mod(10),
    ],
    ids=lambda rule: rule.name,
)
def test_an_alteration(rule):
    said = Meaning(rule.body.term)
    assert_reads_back(rule, "alterations", said.text, said.latex)


def combination(draw, depth):
    if not depth:
        return draw.choice([*classes.catalog, *FAMILY_MEMBERS[:17]])
    a, b = (combination(draw, draw.randrange(depth)) for _ in "ab")
    return draw.choice([a & b, a | b, ~a, a + draw.choice([-2, -1, 1, 3])])


@sizes("count", 150, 1500)
def test_combined_classes(count):
    draw = random.Random(1)
    for rule in (combination(draw, 2) for _ in range(count)):
        said = Meaning(rule.body.term)
        assert_reads_back(rule, "arranging", said.text, said.latex)


UNARY = ["neg", "abs", "floor", "ceil", "round", "sign", "numerator", "collatz"]
UNARY += [name for name, f in FUNCTIONS.items() if f.takes in "ni" and f.gives == "n"]
BINARY = [*"++--**/^", "//", "mod", "gcd", "max", "binomial", "order", "legendre"]


def quantity(draw, depth, x):
    """A term in x. A part with no x in it is a plain number, as it is when people write."""
    if not depth:
        return x
    a, c = quantity(draw, draw.randrange(depth), x), number(draw.randint(1, 12))
    b = draw.choice([c, quantity(draw, draw.randrange(depth), x)])
    j, op = make("letter", value="j"), draw.choice(BINARY)
    items = draw.choice([make("divisors", x), make("digits", a), make("..", 1, x), make("row")])
    return draw.choice(
        [
            *[make(op, a, number(draw.randint(2, 3)) if op == "^" else b)] * 3,
            make(draw.choice(BINARY), c, x),
            make("inverse", a, 17),
            *[make(draw.choice(UNARY), a if a is x else make("mod", a, 9))] * 2,
            make("floor", make(draw.choice(["sqrt", "sin", "ln"]), a)),
            make("floor", make(draw.choice(["root", "log"]), a, 3)),
            make(draw.choice(["sum", "count", "max"]), items),
            make("sum", make("each", items, make(draw.choice("+*"), j, b), value="j")),
            make("sum", make("each", items, make("if", make(">", j, b), 1, 0), value="j")),
            make("if", claim(draw, depth - 1, x), a, b),
        ]
    )


def claim(draw, depth, x):
    a, c = quantity(draw, draw.randrange(depth + 1), x), draw.randint(1, 12)
    simple = [
        make(draw.choice([*"=≠<>≤≥", "divides", "coprime"]), *draw.sample([a, number(c)], 2)),
        make("≡", a, draw.randint(0, 3), c + 1),
        make("in", a, make("choice", *draw.sample(range(1, 20), 3))),
        make("is", a, value=draw.choice(classes.catalog).recipe),
        make("power_of", a, c + 1),
        make("form", a, make("+", make("^", 2, make("letter", value="j")), c), draw.randint(0, 1)),
    ]
    if not depth or draw.random() < 0.4:
        return draw.choice(simple)
    p, q = (claim(draw, draw.randrange(depth), x) for _ in "pq")
    return draw.choice([make("and", p, q), make("or", p, q), make("not", p)])


@sizes("count", 150, 2000)
@pytest.mark.parametrize("game", ["arranging", "alterations"])
def test_generated_formulas(game, count):
    draw = random.Random(game)
    for _ in range(count):
        if game == "arranging":
            term = claim(draw, 2, K)
        else:
            term = quantity(draw, 3, M)
            term = draw.choice([term, term, term, make("±", term, 1), make("choice", term, M)])
        meaning = Meaning(term)
        rule = Rule.of(Formula(meaning), meaning.text)
        try:
            assert_reads_back(rule, game)
        except qw.FormulaError as error:  # Nobody means k/k, so a livelier reading is offered too.
            assert "two ways" in error.problem
            assert len({*map(repr, answers(rule, game))} - {"None"}) <= 1, meaning.text


@pytest.mark.parametrize("text", ["m -> -1", "m = -2 + 5", "7", "floor(pi*m)"])
def test_a_constant(text):
    rule = as_rule(text, "alterations")
    assert_reads_back(rule, "alterations", rule.body.meaning.text)


def test_a_lambda_that_is_a_formula():
    for rule in map(
        qw.Rule,
        [
            lambda m: int(m / 3) + abs(m) ** 2,
            lambda m: m // 2 if m % 2 == 0 else 3 * m + 1,
            lambda m: pow(m, 3, 17),
        ],
    ):
        assert_reads_back(rule, "alterations")
