"""A rule gives the exact value or none, and no limit of ours passes for "no value"."""

import _thread
import itertools
import math
import operator
import pickle
import random
import runpy
from fractions import Fraction

import numpy
import pytest
import sympy

import quetwidgets as qw
from quetwidgets.errors import NoValue
from quetwidgets.rules.at import Site
from tests.support.rule_warnings import may_warn, warns

BIG, SQUARE = 2**53 + 1, (2**26 + 1) ** 2
THIRD = 1 / 3


def game_of(rule, m=1, column="m + 1"):
    return qw.Alterations([rule] * 3, [column] * 3, [("A1", m), ("B2", 1)], 1)


def reloaded(game, tmp_path):
    qw.save(game, tmp_path / "game.json")
    return qw.load(tmp_path / "game.json")


@pytest.fixture(params=[True, False], ids=["worker", "kernel"])
def anywhere(request, monkeypatch):
    monkeypatch.setattr(qw.guard, "isolate", request.param)


@pytest.mark.parametrize(
    ("function", "m", "due"),
    [
        (lambda m: math.ceil(m / 2), BIG, 2**52 + 1),
        (lambda m: round(m / 2), 2**60 + 3, 2**59 + 2),
        (lambda m: int(-m / 3), 10**30, -(10**30 // 3)),
        (lambda m: m / 2, 2 * BIG, BIG),
        (lambda m: int(math.sqrt(m)), SQUARE - 1, 2**26),
        (lambda m: int(m**0.5), 10**40 - 1, 10**20 - 1),
        (lambda m: 1 if m / 2 % 1 == 0 else 2, BIG, 2),
        (lambda m: int(2**m / 3) % 1000, 99, 2**99 // 3 % 1000),
        (lambda m: int(m ** (1 / 3)), 64, 4),
        (lambda m: math.floor(m * 0.29), 100, 29),
        (lambda m: int(m * THIRD), 3, 1),
        (lambda m: int(m**0.3333333333), 1001, 10),
        (lambda m: int(math.log(m) / math.log(10)), 1000, 3),
        (lambda m: int(sympy.totient(m) * 0.5), 7, 3),
        (lambda m: math.comb(m, 2), 10**9, 10**9 * (10**9 - 1) // 2),
        (lambda m: math.lcm(m, 6), 10**200, 3 * 10**200),
        (lambda m: pow(m, m, 7), 10**400, pow(10**400, 10**400, 7)),
        (lambda m: sympy.totient(m), 2**100, 2**99),
        (lambda m: sympy.n_order(m, 7), 7**40 + 2, 3),
        (lambda m: math.factorial(m) % 10007, 10_006, 10_006),
    ],
    ids=lambda part: qw.Rule(part).caption if callable(part) else "",
)
def test_a_plain_lambda_is_exact_in_play_in_a_call_and_from_a_file(function, m, due, tmp_path):
    with may_warn():
        game = game_of(function)
    for each in (game, pickle.loads(pickle.dumps(game)), reloaded(game, tmp_path)):
        assert (each.rows["A"].alter(m).value, each.rows["A"](m)) == ((due,), due)


def test_a_file_with_a_rounded_move_still_opens(tmp_path):
    game = game_of(lambda m: 2 + math.ceil(m / 2), BIG)
    game.play(next(move for move in game.moves() if move.value == 2**52 + 3))
    qw.save(game, file := tmp_path / "old.json")
    # A step of n changes no square, so the file is as if the rule had rounded by that much.
    file.write_text(
        file.read_text("utf-8").replace(f"{2**52 + 3}", f"{2**52 + 3 - game.n}"), "utf-8"
    )
    assert qw.load(file).history[-1].value == 2**52 + 3 - game.n


def test_a_crossing_rule_is_exact_and_a_large_half_is_no_integer(anywhere):
    game = game_of(lambda m, at: at.column_rule(m), BIG, lambda m: math.ceil(m / 2))
    assert game.options().row.values == (2**52 + 1,)
    assert "not an integer" in qw.Rule(lambda m: m / 2).alter(BIG).problem


def float_text(draw, depth):
    if not depth:
        return draw.choice(["m", "m", "m", "2", "3", "7"])
    shapes = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} % {})", "({} // {})"]
    shapes += ["math.ceil({} / {})", "int({} / {})", "round({} / {})", "({} * 0.5)", "({}**2)"]
    shapes += ["(1 if {} / {} % 1 == 0 else 5)", "(4 if {} / {} < {} else 5)", "max({}, {})"]
    return draw.choice(shapes).format(*(float_text(draw, draw.randrange(depth)) for _ in "abc"))


def test_generated_lambdas_agree_with_fractions(tmp_path):
    draw = random.Random(1)
    bodies = [f"math.floor({float_text(draw, 3)})" for _ in range(150)]
    lines = "".join(f"lambda m: {body},\n" for body in bodies)
    (tmp_path / "mine.py").write_text(f"import math\nALL = [\n{lines}]")
    for body, function in zip(bodies, runpy.run_path(tmp_path / "mine.py")["ALL"], strict=True):
        rule = qw.Rule(function)
        twin = body.replace(" / ", " * F(1) / ").replace("0.5", "F(1, 2)")
        for m in (-7, 0, 12, 2**14 - 1, 2**20 - 1, 2**40 - 1, BIG, -(10**30) - 1):
            try:
                due = (eval(twin, {"math": math, "F": Fraction, "m": m}),)
            except ZeroDivisionError:
                due = None
            assert rule.alter(m).value == due, (body, m)


def half(m):
    return math.ceil(m / 2)


def halved_in_place(m):
    try:
        m /= 2
    except Exception:
        return 0
    return int(m) % 100


def fermat(m):
    quotient = (2**m - 2) / m
    return int(quotient % 1 == 0)


def scaled(rate):
    return lambda m: [int(x * rate) for x in [m]]


class Roots:
    __power = 0.5

    def __call__(self, m):
        return int(m**self.__power)


def by_matrix(m):
    return numpy.linalg.matrix_power(numpy.array([[1, 1], [1, 0]]), m)[0, 1] % 10


def by_array(m):
    row = numpy.array([m, 1])
    row *= m
    return row[0] % 10


@pytest.mark.parametrize(
    ("function", "small", "value", "large"),
    [
        (lambda m: half(m) + 0, 7, 4, BIG),
        (halved_in_place, 7, 3, 2 * BIG),
        (fermat, 9, 0, 99),
        (scaled(0.5), 9, 4, 2 * BIG),
        (lambda m: [int(m / 2), 0][0], 7, 3, BIG),
        (Roots(), 17, 4, SQUARE - 1),
        (lambda m: (x for x in [int(math.sqrt(m))]), 17, 4, SQUARE - 1),
        (lambda m: int(math.sqrt(m).is_integer()), 16, 1, 10**30 + 1),
        (lambda m: int(math.log10(m)), 999, 2, 10**18 - 1),
        (eval("lambda m: math.ceil(m / 2)"), 7, 4, BIG),
        (lambda m: numpy.int64(m) * m, 7, 49, 2**40),
        (eval("lambda m: numpy.int64(m) * m"), 7, 49, 2**40),
        (lambda m: numpy.int64(2) ** m, 7, 128, 64),
        (lambda m: numpy.prod(range(1, m)), 5, 24, 30),
        (lambda m: numpy.arange(1, m).prod(), 5, 24, 30),
        (lambda m: int(numpy.sqrt(m)), 17, 4, 10**30),
        (by_matrix, 7, 3, 100),
        (by_array, 7, 9, 2**40),
    ],
    ids=lambda part: qw.Rule(part).caption[:30] if callable(part) else "",
)
@pytest.mark.filterwarnings("ignore:overflow encountered in scalar multiply")  # It is numpy's.
def test_any_other_function_is_unknown_once_digits_are_lost(
    anywhere, function, small, value, large
):
    rule = qw.Rule(function)
    for each in (rule, pickle.loads(pickle.dumps(rule))):
        assert (each.alter(small).value, each.alter(large).kind) == ((value,), "unknown")


def test_exact_arithmetic_beside_floats_keeps_its_large_values(anywhere):
    def function(m):
        return math.ceil(Fraction(m) / 2) * half(4) + int(math.log(m)) - int(sympy.sqrt(m * m))

    assert qw.Rule(function).alter(BIG).value == (1 + 36,)
    assert "`return math.ceil(m / 2)`" in qw.Rule(lambda m: half(str(m))).alter(1).problem


def test_no_power_of_0_has_a_negative_exponent():
    with pytest.raises(NoValue):
        qw.formula("0^m mod 1")(-1)


def test_call_why_latex_and_play_agree_after_a_variable_changes():
    c, words = 1, ["one"]
    early = qw.Rule(qw.Rule(lambda m: m + c))
    told = qw.Rule(lambda m: m + len(words), why=lambda m: f"add {len(words)}")
    c, words = 2, ["one", "two"]
    rules = game_of(early).rows["A"], game_of(told).rows["A"]
    c, words = 3, []
    assert [(rule(1), rule.alter(1).value) for rule in rules] == [(3, (3,))] * 2
    assert (rules[0].why(1), rules[0].latex, rules[1].why(1)) == ("1 + 2 = 3", "m + 2", "add 2")
    assert (early(1), early.why(1), early.latex) == (2, "1 + 1 = 2", "m + 1")


@pytest.mark.parametrize(
    ("row", "column"),
    [
        (lambda m: itertools.count(m), "0m"),
        (lambda m: range(1001), "0m"),
        ("m + (one of 1..1001)", "0m"),
        (lambda m: numpy.float32(2**30), "0m"),
        (lambda m, at: range(at.column_rule(m), 9999, 3)[:999], "3 or 3000"),
        (lambda m, at: 3 * at.column_rule(m) * at.column_rule(m), lambda m: range(0, 120, 3)),
        (lambda m, at: 1 if m > 200 else at.row_rule(m + 1), "0m"),
    ],
)
def test_what_is_past_our_limits_decides_no_game(row, column):
    with warns("can't be computed|go(es)? nowhere"):
        assert game_of(row, 1, column).phase == "undecided"


def test_rules_that_ask_each_other_the_same_thing_have_no_value():
    rule = qw.Rule(lambda m, at: at.row_rule(m))
    assert rule.alter(1, Site(2, 0, (None,) * 4, (rule, rule))).kind == "error"


@pytest.mark.parametrize("dropped", ["rule", "table", "process"])
def test_an_interrupt_is_not_lost_as_the_guard_drops_something(dropped):
    table = bytes(2**19) + dropped.encode()
    rule = qw.Rule(lambda m: table[m])
    assert rule.alter(1).value == (0,)
    things = {"rule": rule.body.parcel, "table": rule.body.parcel.snapshot.bulks[0]}
    held = [things.get(dropped) or qw.guard._worker._process]
    if dropped == "process":
        worker = qw.guard._worker
        qw.guard.close()
        worker._process = type("Ended", (), {"returncode": 0})
    del rule, things
    with pytest.raises(KeyboardInterrupt):
        # No Python runs between the two, so the interrupt lands in a finalizer if there is one.
        [*map(operator.call, [_thread.interrupt_main, held.clear])]
        (lambda: None)()
