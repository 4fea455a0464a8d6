"""A nudge neither gives the answer nor invents a cause, whatever the rule and the wrong answer."""

import re
from itertools import product
from math import gcd, isqrt

import pytest
import sympy

from quetwidgets import alter
from quetwidgets.alterations.slips import Evaluation, Landing
from quetwidgets.core.grid import squares
from quetwidgets.formulas.functions import FUNCTIONS
from tests.support.rule_warnings import may_warn
from tests.unit.alterations.test_practice import torus

CALLS = {"i": "{}(m)", "n": "{}(m)", "ii": "{}(m, 17)", "*": "{}(m, 12)"}
RULES = [
    *alter.catalog,
    *(
        ("sum({})" if record.gives == "l" else "{}").format(CALLS[record.takes].format(name))
        for name, record in FUNCTIONS.items()
        if name != "harmonic"
    ),
    *("numerator(H(m))", "3m - 2", "2m^2", "20 - m", "m mod 7", "floor(m/4)", "phi(m) + d(m)"),
    *("m/2 if m is even, else 3m + 1", "m ± 3", "|m - 9|", lambda m: len(str(m)) + m),
]
# What a nudge may state: what the pupil typed, and what holds whatever they did.
CERTAIN = (
    r"That is the number that you carry|You need .*, which .*|They come later"
    r"|A power multiplies .*|mod asks for .*"
)
TELLING = r"\b(too|more|fewer|less|missing|short|out|high|low|up|down)\b"


def nudges(rule, m):
    """The evaluation, and the nudge for each of many wrong answers. None if it is not asked."""
    with may_warn():
        evaluation = Evaluation(torus(rule, m).position, "row")
    near = {value + step for value in evaluation.option.raw for step in range(-3, 4)}
    answers = {*range(-20, 60), *near, *evaluation.nudges} - {*evaluation.option.raw}
    return evaluation, {} if evaluation.is_given else {a: evaluation.nudge(a) for a in answers}


@pytest.mark.sampled(4)
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: getattr(rule, "__name__", str(rule)))
def test_it_is_a_question_with_no_number_or_direction_and_not_the_card_again(rule):
    for m in -9, 1, 2, 5, 12, 16, 30:
        evaluation, found = nudges(rule, m)
        definition = getattr(evaluation.rule, "definition", "")
        for answer, nudge in found.items():
            assert "?" in nudge and not (definition and definition in nudge)
            assert "that you carry." not in nudge or answer == m
            assert "signs" not in nudge or min(m, *evaluation.option.raw) < 0 or "|" in str(rule)
        for nudge in {*found.values()}:
            for sentence in re.split(r"(?<=[.?]) ", nudge):
                assert sentence.endswith("?") or re.fullmatch(CERTAIN, sentence[:-1])
            # It may quote a part of the rule, or say what a function does.
            own = re.sub(r"stop at .*|You need .*|work out|working down", "", nudge)
            assert not re.search(rf"\d|{TELLING}", own), nudge


def divisors(m):
    return [d for d in range(1, m + 1) if m % d == 0]


def coprimes(m):
    return [k for k in range(1, m + 1) if gcd(k, m) == 1]


def without_ends(m):
    return [[d for d in divisors(m) if d not in ends] for ends in ([1], [m], [1, m])]


def if_composite(m, wrong):
    return [wrong] * (len(divisors(m)) > 2)


def around(count):
    return [k for k in (count - 1, count + 1) if k >= 0]


def order(m):
    return next(j for j in range(1, 17) if m**j % 17 == 1)


# For each question about a cause, the answers of a pupil who really makes that mistake.
CAUSES = {
    "d(m)": {
        "work out σ": lambda m: [sum(divisors(m))],
        "work out φ": lambda m: [len(coprimes(m))],
        "largest divisors": lambda m: map(len, without_ends(m)),
        "all different": lambda m: [2 * sum(d <= isqrt(m) for d in divisors(m))],
        "only the primes": lambda m: [sum(map(sympy.isprime, divisors(m)))],
    },
    "sigma(m)": {
        "work out d": lambda m: [len(divisors(m))],
        "work out φ": lambda m: [len(coprimes(m))],
        "largest divisors": lambda m: map(sum, without_ends(m)),
    },
    "phi(m)": {
        "work out σ": lambda m: [sum(divisors(m))],
        "work out d": lambda m: [len(divisors(m))],
        "for a prime": lambda m: if_composite(m, m - 1),
        "those that share": lambda m: [sum(gcd(k, m) > 1 for k in range(1, m + 1))],
        "not divide it": lambda m: if_composite(m, 1 + sum(m % k > 0 for k in range(1, m))),
        "first and the last": lambda m: around(len(coprimes(m))),
    },
    "lambda(m)": {
        "work out φ": lambda m: [len(coprimes(m))],
        "for a prime": lambda m: if_composite(m, m - 1),
    },
    "ord(m, 17)": {
        "smaller exponents": lambda m: [j for j in range(order(m) + 1, 17) if m**j % 17 == 1],
        "beside its exponent": lambda m: around(order(m)),
    },
    "m mod 7": {"how often": lambda m: [m // 7]},
}
GENERAL = "working down|that you carry|rule of row B|take off the laps"


@pytest.mark.parametrize("rule", CAUSES)
def test_a_cause_is_asked_about_only_where_it_gives_that_very_answer(rule):
    asked = set()
    for m in range(1, 17 if "17" in rule else 37):
        for answer, nudge in nudges(rule, m)[1].items():
            if not re.search(GENERAL, nudge):
                [cause] = (cause for cause in CAUSES[rule] if cause in nudge)
                assert answer in CAUSES[rule][cause](m), (m, answer, nudge)
                asked.add(cause)
    assert asked == CAUSES[rule].keys()


def walks(start, far, n, wrap=True):
    """Where so many steps end, in each direction. With no wrap they stop at the edge."""
    for down, right in (0, 1), (0, -1), (1, 0), (-1, 0):
        row, column = start[0] + down * far, start[1] + right * far
        row, column = (x % n if wrap else min(max(x, 0), n - 1) for x in (row, column))
        yield squares(n)[row * n + column]


@pytest.mark.parametrize("n", [4, 6, 7, 10])
def test_a_wrong_square_is_asked_about_a_cause_only_where_it_leads_there(n):
    position, asked = torus("m + 1", 3, n=n).position, set()
    for value, square in product(range(-n, n * n + n), squares(n)):
        far, in_line = abs(value), square != "B2" and (square[0] == "B" or square[1:] == "2")
        if not in_line or square in walks((1, 1), far, n):
            continue
        question = Landing(position, value).nudge(square).partition(". ")[2]
        assert "?" in question and not re.search(rf"\d|{TELLING}", question)
        is_one_out = any(square in walks((1, 1), far + step, n) for step in (1, -1))
        assert ("count again" in question) == is_one_out
        causes = {
            "number of laps": 0 < far // n < n and square in walks((1, 1), far // n, n),
            "you carried": square in walks((1, 1), 3, n),
            "at the edge": square in walks((1, 1), far % n, n, wrap=False),
            "whole laps": far >= n,
        }
        assert all(applies for cause, applies in causes.items() if cause in question)
        asked |= {cause for cause in causes if cause in question}
    assert len(asked) == 4 or n < 10
