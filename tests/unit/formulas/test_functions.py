"""Each function's record works in every place that reads it, and Carmichael's λ is right."""

import json
from itertools import count
from math import gcd

import pytest
import sympy

import quetwidgets as qw
from quetwidgets.arranging.board.meanings import terms_in
from quetwidgets.files.documents import VERSION
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.mistakes import mistakes
from quetwidgets.rules.at import Site, TorusAt
from quetwidgets.rules.by_hand import calculation
from tests.support.paths import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::quetwidgets.RuleWarning")
INPUTS = range(1, 17)
# A release that reads only version 2 knows no others.
IN_VERSION_2 = """phi d sigma rad mu omega bigomega largest_prime_factor prime_factor_sum
plus_a_prime_factor divisors primes gcd lcm pi prime next_prime fib harmonic factorial binomial
order inverse legendre digits digit_sum digit_squares reverse"""


def each_function(*fields):
    chosen = [f for f in FUNCTIONS.values() if all(getattr(f, field) for field in fields)]
    return pytest.mark.parametrize("function", chosen, ids=lambda function: function.name)


def text_of(function, name=None):
    """A formula with an integer value, which calls the function."""
    call = f"{name or function.name}({'m, 17' if function.takes in ('ii', '*') else 'm'})"
    return f"sum({call})" if function.gives == "l" else f"num({call})"


def value_of(function, m):
    arguments = {"ii": (m, 17), "*": ([m, 17],)}.get(function.takes, (m,))
    found = function.value(*arguments)
    return {"l": sum, "c": tuple, "n": lambda x: x.numerator}[function.gives](found)


def saved(rule, folder):
    """The version of a file that holds the rule, and the rule as it is loaded."""
    path = folder / "game.json"
    qw.save(qw.Alterations([rule, qw.alter.plus(1)], [qw.alter.plus(3)] * 2, seed=1), path)
    return json.loads(path.read_text("utf-8"))["version"], qw.load(path).rows["A"]


@each_function()
def test_a_function_is_read_under_each_name_written_and_saved(function, tmp_path):
    due = [value_of(function, m) for m in INPUTS]
    for name in filter(None, [function.name, *function.spellings.split(";")]):
        assert [*map(qw.formula(text_of(function, name)), INPUTS)] == due, name
    rule = qw.formula(text_of(function))
    assert "#" not in rule.latex + rule.spoken and rule.why(6)
    version, loaded = saved(rule, tmp_path)
    assert [*map(loaded, INPUTS)] == due
    assert version == function.since
    assert (version == 2) == (function.name in IN_VERSION_2.split()), "give it a later `since`"


@each_function("catalog")
def test_a_function_is_in_the_catalog_and_its_search(function, tmp_path):
    rule = getattr(qw.alter, function.catalog.name)
    assert rule in qw.alter.catalog and qw.alter.search(function.catalog.name)[0] == rule
    assert [*map(rule, INPUTS)] == [value_of(function, m) for m in INPUTS]
    assert rule.why(-12) and bool(rule.latex) == bool(function.writing)
    version, loaded = saved(rule, tmp_path)
    assert loaded == rule and version == (function.since if function.since > 2 else 1)


@each_function()
def test_a_function_can_be_practised(function):
    rule = qw.formula(text_of(function))
    work = calculation(rule, 5, None)
    assert work.is_fair and work.values
    if function.reach:
        assert not calculation(rule, function.reach + 1, None).is_fair
    if function.method:
        assert function.method(*[5, 17][: len(function.takes)]) in work.beginning()
    for other in function.confused_with:
        assert all([*function.said, *FUNCTIONS[other].said])
    said = {sentence for _, sentence in mistakes(rule.body.meaning.term.args[0])}
    assert bool(said) == bool(function.confused_with or function.slips)
    met = {s for m in range(2, 31) for s in calculation(rule, m, None).slips().values()}
    assert said <= met


@each_function("glossary")
def test_a_function_is_in_the_glossary(function):
    [(heading, meaning)] = terms_in([qw.formula(f"{text_of(function)} = 2")]).items()
    assert meaning == function.glossary
    assert qw.formula(heading.text.replace(" n", " 17")).body.meaning.term.uses(function.name, "^")


@each_function("sympy")
def test_a_function_goes_to_sympy_and_back(function):
    m, rest = sympy.Symbol("m"), [17] if function.takes == "ii" else []
    theirs = getattr(sympy, function.sympy)
    there = qw.formula(f"{function.name}({', '.join(map(str, ['m', *rest]))})").to_sympy()
    back = qw.formula(sympy.floor(1000 * theirs(m, *rest), evaluate=False))
    for k in INPUTS:
        assert there.subs(m, k) == theirs(k, *rest) == function.value(k, *rest)
        assert back(k) == sympy.floor(1000 * theirs(k, *rest))


@each_function("sympy", "of_factors")
def test_a_lambda_that_calls_sympy_is_a_formula(function, tmp_path):
    theirs = getattr(sympy, function.sympy)
    rule = qw.Rule(lambda m: theirs(m) + 1)
    assert rule.latex == qw.formula(f"{function.name}(m) + 1").latex
    version, loaded = saved(rule, tmp_path)
    assert [*map(loaded, INPUTS)] == [function.value(m) + 1 for m in INPUTS]
    known = function.sympy in {"totient", "divisor_sigma", "mobius"}
    assert version == (1 if known else max(3, function.since))


@pytest.mark.parametrize("rule", qw.alter.catalog, ids=lambda rule: rule.name)
def test_an_alteration_has_the_values_of_its_term_as_a_formula(rule):
    at = TorusAt(Site(3, 4, [4, 15, None, -6, None, 7, None, 1, 9]))
    formula = Meaning(rule.body.term)
    for m in (m for m in range(-40, 41) if m % 17):
        found = rule(m, at)
        assert formula(m, at) == (tuple(sorted({*found})) if type(found) is tuple else found)


def test_carmichael_is_the_least_exponent_for_every_coprime_number():
    for m in [*range(1, 301), 512, 561, 720, 729]:
        units = [a for a in range(m) if gcd(a, m) == 1]
        due = next(j for j in count(1) if all(pow(a, j, m) == 1 % m for a in units))
        assert qw.alter.carmichael(m) == qw.alter.carmichael(-m) == due, m
    assert qw.alter.carmichael(2**300 * 7) == 3 * 2**298
    with pytest.raises(qw.QuetError, match="Every number divides 0"):
        qw.alter.carmichael(0)


def test_carmichael_shows_its_working_and_its_usual_slip():
    rule = qw.alter.carmichael
    assert rule.why(24) == "24 = 2³·3, so λ(24) = lcm(2, 2) = 2"
    assert calculation(rule, 15, None).slips()[8].startswith("Did you work out φ? You need λ")
    assert [qw.alter.search(text)[0] for text in ("λ", "lambda", "reduced totient")] == [rule] * 3
    assert qw.formula("lambda m: lambda(m) + λ(m) + carmichael(m)")(15) == 12


def test_a_new_function_inside_another_rule_needs_the_new_version(tmp_path):
    named = qw.alter.carmichael
    for rule in (qw.Rule(named, "Mine"), named + 1, qw.Rule(lambda m: named(m) + 1)):
        version, loaded = saved(rule, tmp_path)
        assert (version, loaded(15)) == (3, rule(15))


@pytest.mark.parametrize(("text", "version"), [("λ(k) = 2", 3), ("φ(k) = 4", 2)])
def test_a_homework_says_the_version_that_its_rules_need(text, version, tmp_path):
    rules = [text, "k is odd", "k is even", "k is prime", "3 divides k"]
    folder = qw.Homework(["Ada"], 1, rules=rules, progress=False).write(tmp_path)
    assert json.loads((folder / "teacher/homework.json").read_text("utf-8"))["version"] == version


def test_the_file_format_names_each_function_that_came_with_a_version():
    manual = (ROOT / "docs/file-format.md").read_text("utf-8")
    for function in FUNCTIONS.values():
        if function.since > 2:
            assert function.since <= VERSION, "Raise VERSION in files/documents.py."
            assert f"`{function.name}`" in manual.split(f"### Version {function.since}")[1]


def test_the_stored_game_and_folder_of_version_3_open():
    game = qw.load(ROOT / "tests/fixtures/format-3/carmichael.json")
    assert [game.rows[row](15) for row in "AB"] == [4, 5]
    homework = qw.Homework.open(ROOT / "tests/fixtures/homework-3")
    rule = homework.puzzles["Ada Lovelace"].rules[5]
    assert [k for k in range(1, 17) if rule(k)] == [3, 4, 6, 8, 12]
    assert homework.mark("Ada Lovelace: Q4AE-ZY0V-4EE1-NEJ1-ZJD8-H98R")["Ada Lovelace"].score == 16


@pytest.mark.parametrize("text", ["k is a Carmichael number", "k is not a harmonic number"])
def test_a_function_is_not_taken_for_a_class_of_numbers(text):
    with pytest.raises(qw.FormulaError, match="There is no class of"):
        qw.formula(text)
    assert qw.formula("k = phi of the number").latex == qw.formula("k = phi(number)").latex
