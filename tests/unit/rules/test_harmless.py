"""Rules that skip the worker: nothing that can run away is among them, and they answer alike."""

import math
import random
from math import gcd

import pytest

import quetwidgets as qw
from quetwidgets.rules.at import Site, TorusAt
from quetwidgets.rules.guard import parcel
from quetwidgets.rules.guard.harmless import MOST_BITS, harmless_copy

pytestmark = pytest.mark.filterwarnings("ignore::quetwidgets.RuleWarning")

NAMES = {"math": math, "gcd": gcd, "SEVEN": 7, "VAST": 9**999, "LIST": [1], "helper": lambda m: m}
FORMULAS = [
    "m + SEVEN",
    "m % 4 == 3",
    "1 < m < 9 and not m % 2",
    "m in (1, 2) or m in {5, 6, 7}",
    "m**2 + 1",
    "{m - 1, 2 * m}",
    "3 * m + 1 if m % 2 else m // 2",
    "math.isqrt(abs(m)) + math.ceil(m / 2)",
    "gcd(m, sum(at.row)) > at.row[0]",
]
RUNAWAYS = [
    "2**m",
    "m**m",
    "m**99999999",
    "((m**4) ** 4) ** 4",
    "m ** (m if m else 2)",
    "m ** (2 if m < 0 else m)",
    "m ** (m or 2)",
    "1 << m",
    "[0] * m",
    "(1, 2) * m",
    "(m, m) * m",
    "at.row * m",
    "max(at.row, at.column) * m",
    "at.square * m",
    "LIST * m",
    "'%0999999999d' % m",
    "VAST * m",
    "sum(range(m))",
    "sum(k for k in at.row)",
    "round(m, -m)",
    "pow(m, m)",
    "math.factorial(m)",
    "helper(m)",
    "at.row_rule(m)",
    "(x := m * m) * (x := x * x)",
    "+".join(["m"] * 100),
    "undefined + m",
]


def rule(body, **names):
    return eval(f"lambda m, at: {body}", NAMES | names)


@pytest.mark.parametrize("body", FORMULAS)
def test_a_short_formula_is_harmless(body):
    at = TorusAt(Site(2, 0, (6, 4, None, 1)))
    copy = harmless_copy(rule(body))
    assert [copy(m, at) for m in range(-9, 10)] == [rule(body)(m, at) for m in range(-9, 10)]


@pytest.mark.parametrize("body", RUNAWAYS, ids=lambda body: body[:30])
def test_what_could_run_away_is_not(body):
    assert harmless_copy(rule(body)) is None


def test_nor_is_a_loop_or_a_shadowed_or_hidden_sequence():
    def loop(m):
        while m:
            pass

    held = [1]
    hidden = [lambda m: held * m, lambda m, k=(1,): k * m, lambda m, *k: k * m]
    for function in [loop, rule("abs(m)", abs=math.factorial), *hidden]:
        assert harmless_copy(function) is None


def random_formula(draw, depth):
    if not depth:
        return draw.choice(["m", "m", "m", "2", "4", "9", "at.n", "sum(at.row)", "at.row", "[m]"])
    shapes = ["({} * {})", "({} ** {})", "({} ** 4)", "({} << {})", "({} + {})", "max({}, {})"]
    shapes += ["({} // {})", "({} if {} else {})", "({} or {})"]
    parts = (random_formula(draw, draw.randrange(depth)) for _ in range(3))
    return draw.choice(shapes).format(*parts)


def test_random_harmless_formulas_stay_small_and_answer_as_in_the_worker(monkeypatch):
    draw, m = random.Random(1), 2**MOST_BITS - 1
    site = Site(2, 0, (m, 3, None, 1))
    functions = [rule(random_formula(draw, 4)) for _ in range(1500)]
    functions = [function for function in functions if harmless_copy(function)]
    here = [qw.Rule(function).alter(m, site) for function in functions]
    values = [value for answer in here for value in answer.value or ()]
    assert len(values) > 200 and max(value.bit_length() for value in values) < 250_000
    monkeypatch.setattr(parcel, "harmless_copy", lambda function: None)
    assert here == [qw.Rule(function).alter(m, site) for function in functions]


@pytest.mark.parametrize(
    ("m", "written", "sent"), [(5, 1, False), (-(2**MOST_BITS), 1, True), (5, -(10**99), True)]
)
def test_only_large_integers_start_the_worker(m, written, sent):
    qw.guard.close()
    answer = qw.Rule(rule("m + sum(at.row)")).alter(m, Site(2, 0, (None, written, None, None)))
    assert (answer.value, qw.guard._worker is not None) == ((m + written,), sent)


def test_globals_and_closures_count_as_they_were_when_it_was_assigned():
    step = 1
    by_global, by_closure = eval("lambda m: m + K", {"K": 1}), lambda m: m + step
    rules = qw.Rule(by_global), qw.Rule(by_closure)
    by_global.__globals__["K"] = step = 2
    assert [r.alter(m).value[0] - m for r in rules for m in (5, 10**99)] == [1, 1, 1, 1]
