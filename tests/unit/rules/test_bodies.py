"""Each kind of body: where it runs, and what a rule shows of itself."""

import copy
import math
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import quetwidgets as qw
from quetwidgets.rules.bodies import Formula, Function, Named
from quetwidgets.rules.call import altering
from quetwidgets.rules.table import Table

STEP = 3
PLAIN = [
    lambda m: 2 * m + STEP,
    lambda m: m // 2 if m % 2 == 0 else 3 * m + 1,
    lambda m: {m - 1, abs(m) ** 3},
    lambda m: math.isqrt(abs(m)) - math.gcd(m, 12),
    lambda m: qw.alter.plus_digit_sum(m) % -7,
]


def helper(m):
    return len(str(m))


def reloaded(function, folder):
    qw.save(qw.Alterations([function] * 2, ["m + 1"] * 2, seed=1), folder / "game.json")
    return qw.load(folder / "game.json").rows["A"]


@pytest.fixture
def calls(monkeypatch):
    """The inputs that reach the guard."""
    found, call = [], qw.guard.call
    monkeypatch.setattr(qw.guard, "call", lambda *ask: found.append(ask[1]) or call(*ask))
    return found


def test_only_a_function_that_is_no_formula_goes_to_the_guard(calls, tmp_path):
    for thing, body, is_guarded in [
        (qw.alter.phi, Named, False),
        ("2m + 1", Formula, False),
        (PLAIN[0], Function, False),
        (reloaded(PLAIN[0], tmp_path), Table, False),
        (lambda m: m + helper(m), Function, True),
    ]:
        calls.clear()
        rule = qw.Rule(thing)
        assert rule.alter(1001).value == (rule(1001),)
        assert (type(rule.body), calls) == (body, [1001] * is_guarded)


@given(st.sampled_from(PLAIN), st.integers(-(10**40), 10**40))
def test_a_plain_lambda_run_as_a_formula_answers_as_python_does(function, m):
    body = qw.Rule(function).body
    assert body.meaning and altering(body.code, m, None) == altering(body.written, m, None)


def test_past_a_formulas_reach_and_for_an_error_the_function_itself_is_asked(calls):
    assert qw.Rule(lambda m: 2**m % 1000).alter(200_000).value == (pow(2, 200_000, 1000),)
    assert qw.Rule(lambda m: 6 // m).alter(0).problem.endswith("in `lambda m: 6 // m`")
    assert calls == [200_000, 0]


@pytest.mark.parametrize(
    "rule",
    [
        qw.Rule(qw.classes.prime - 1, "Nearly prime"),
        qw.Rule(qw.Rule({2, 4}, "Two of them")) | qw.classes.square,
        qw.Rule(qw.alter.linear(2, 1), "Odd one", why=lambda m: "because"),
        qw.formula("k mod 4 = 1"),
        qw.Rule(lambda k: k > STEP),
        qw.classes.odd & (lambda k: helper(k) > 1),
    ],
    ids=repr,
)
def test_a_rule_is_the_same_after_a_copy_or_a_pickle(rule):
    def seen(rule):
        return rule.label, rule.latex, [(rule(k), rule.why(k)) for k in range(1, 14)]

    assert seen(pickle.loads(pickle.dumps(rule))) == seen(copy.deepcopy(rule)) == seen(rule)


def test_tab_completion_offers_only_what_the_manual_shows():
    common = {"label", "latex", "report", "spoken", "to_sympy", "why"}
    named = common | {"name", "definition", "oeis"}
    for rule, due in [
        (qw.Rule(abs), common),
        (qw.alter.phi, named | {"size"}),
        (qw.classes.prime, named | {"rarity", "topics", "wants"}),
    ]:
        assert set(dir(rule)) == due and all(hasattr(rule, name) for name in due)
