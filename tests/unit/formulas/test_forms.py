""" "Of the form" says no only with a proof."""

import random
from itertools import product

import pytest
import sympy

import quetwidgets as qw
from quetwidgets.errors import NoValue
from quetwidgets.formulas.closures import closure, new_scope
from quetwidgets.rules.rule import as_rule
from tests.support.rule_warnings import warns
from tests.support.tiers import sizes

PELL = "x^2 - 61y^2"  # 453² − 61·58² = 5


def verdicts(text, top=16):
    rule = as_rule(text, "arranging")
    return {k: rule.test(k).value for k in range(1, top + 1)}


def form(draw, depth, letters):
    if not depth:
        return draw.choice([*letters, *letters, "2", "3", "7", "40"])
    shapes = ["({} + {})", "({} - {})", "({} - {})", "({} * {})", "({} / {})", "({} // {})"]
    shapes += ["({} mod 6)", "({} mod {})", "({}^2)", "({}^3)", "(2^x)", "(3^x)", "((-1)^x)", "x!"]
    shapes += ["|{}|", "ceil({})", "max({}, {})", "min({}, {})", "gcd({}, 12)", "lcm(x, {})"]
    shapes += ["phi(x)", "d(x)", "sigma(x)", "rad(x)", "mu(x)", "fib(x)", "binomial(x, {})"]
    shapes += ["sum(i - {}, i = 1..min(x, 50))", "({} ± 1)", "({} if x > 9, else {})", "pi(x)"]
    return draw.choice(shapes).format(*(form(draw, draw.randrange(depth), letters) for _ in "ab"))


@sizes("count", 25, 100)
def test_generated_forms_agree_with_brute_force(count, monkeypatch, seed=1):
    """With a short list of first values, most answers have to come from a proof."""
    monkeypatch.setattr("quetwidgets.formulas.forms.MOST_TRIED", 40)
    monkeypatch.setattr("quetwidgets.formulas.forms._MOST_RANGES", 30)
    draw, noes = random.Random(seed), 0
    for turn in range(count):
        letters, reach = ("xy", 25) if turn % 3 == 0 else ("x", 150)
        text = f"k is of the form {form(draw, 3, letters)}, x ≥ {turn % 2}"
        try:
            rule = as_rule(text, "arranging")
        except qw.FormulaError:
            continue
        run, values = closure(rule.body.meaning.term.args[1]), set()
        for point in product(range(turn % 2, reach), repeat=len(letters)):
            try:
                found = run(new_scope(None, None, dict(zip(letters, point, strict=True))))
            except (NoValue, qw.InputError, qw.Uncomputable):
                continue
            values.update(found if isinstance(found, tuple) else [found])
        near = sorted(int(value) for value in values if abs(value) < 3000)
        for k in {*range(-2, 7), *near[:: len(near) // 6 + 1]}:
            answer = rule.test(k)
            assert answer.kind != "error" and not (answer.value is False and k in values), (text, k)
            noes += answer.value is False
    assert noes > 2 * count


@pytest.mark.parametrize(
    ("text", "function"),
    {
        "2^j - j": lambda j: 2**j - j,
        "3^j - 2^j": lambda j: 3**j - 2**j,
        "j! - j": lambda j: sympy.factorial(j) - j,
        "phi(j)": lambda j: j and sympy.totient(j),
        "sigma(j)": lambda j: j and sympy.divisor_sigma(j),
        "binomial(2j, j)": lambda j: sympy.binomial(2 * j, j),
        "sum(i^2, i = 1..j)": lambda j: sum(i * i for i in range(j + 1)),
        "j^2 mod 7": lambda j: j * j % 7,
        "3^j mod 23": lambda j: 3**j % 23,
        "j(j+1)/2 mod 10": lambda j: j * (j + 1) // 2 % 10,
        "x^2 - y^2": lambda j: j * (j % 4 != 2),
        "6x - 9y": lambda j: 3 * j,
        "x*y": lambda j: j,
    }.items(),
    ids=lambda text: text if isinstance(text, str) else "",
)
def test_ordinary_forms_are_certain(text, function):
    values = {*map(function, range(200))}
    assert verdicts(text, 36) == {k: k in values for k in range(1, 37)}


def test_a_long_fraction_is_not_taken_for_a_large_one():
    assert qw.formula("floor((1001/1000)^j)").test(1001**15000 // 1000**15000).value is not False


def test_not_found_is_undecided_and_forfeits_nothing():
    assert verdicts("d(j)")[11] and verdicts("d(j)", 17)[17] is None
    assert [k for k, verdict in verdicts(PELL).items() if verdict is None] == [5]
    with warns("For 5, rule 1 is undecided"):
        puzzle = qw.Puzzle(4, {n: PELL if n == 1 else range(17) for n in range(1, 17)}, {"A1": 1})
    puzzle.place("A2", 5)
    assert puzzle.check().undecided and "5 is not found with x and y up to 69" in str(
        puzzle.check()
    )
    report = puzzle.rules[1].report()
    assert len(report.entries) == 16 and "It is undecided for 5." in report.notes
    for search in (puzzle.solve, puzzle.hint, puzzle.count_solutions):
        with pytest.raises(qw.Uncomputable, match=r"List the numbers.* without it\.$"):
            search()


def test_the_other_side_of_and_or_or_may_decide():
    assert verdicts(f"k = {PELL} or k = 5")[5] is True
    assert verdicts(f"k = {PELL} and k > 5")[5] is False
    assert verdicts(f"k = {PELL} and k > 4")[5] is None
    assert qw.formula(f"k = {PELL} and k > 5").why(5) == "5 is not greater than 5"


def test_a_root_can_be_of_a_form_or_a_power():
    assert [k for k, yes in verdicts("sqrt(k) is of the form j sqrt(2)").items() if yes] == [2, 8]
    assert [k for k, yes in verdicts("k is a power of sqrt(3)").items() if yes] == [1, 3, 9]
    assert [k for k, yes in verdicts("1/k is a power of 1/2").items() if yes] == [1, 2, 4, 8, 16]
