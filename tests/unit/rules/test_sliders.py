"""Rules that follow a slider, and formulas with parameters."""

import gc
import pickle
import random
import weakref
from math import gcd

import pytest
import sympy
from ipywidgets import Checkbox, Dropdown, FloatSlider, IntSlider

import quetwidgets as qw
from quetwidgets import classes

pytestmark = pytest.mark.filterwarnings("ignore::quetwidgets.RuleWarning")


def accepted(rule):
    return [k for k in range(1, 17) if rule.test(k).value]


def multiples(p):
    return [*range(p, 17, p)]


def by_a_loop(p):
    def divides(k):
        while k > 0:
            k -= p.value
        return k == 0

    return divides


def by_another_rule(p):
    inner = qw.formula("multiple of p", p=p)
    return lambda k: inner(k) and True


WAYS = {
    "lambda": lambda p: lambda k: k % p.value == 0,
    "loop": by_a_loop,
    "in a dict": lambda p: (lambda ui: lambda k: k % ui["p"].value == 0)({"p": p}),
    "formula": lambda p: qw.formula("k mod p = 0", p=p),
    "words": lambda p: qw.formula("a multiple of d", d=p),
    "form": lambda p: qw.formula("pj", p=p),
    "sympy": lambda p: qw.formula(sympy.Eq(sympy.Symbol("k") % sympy.Symbol("p"), 0), p=p),
    "labelled": lambda p: qw.Rule(qw.formula("p | k", p=p), "Mine"),
    "labelled lambda": lambda p: qw.Rule(lambda k: k % p.value == 0, "Mine"),
    "joined": lambda p: qw.formula("p | k", p=p) & qw.formula("k > 0"),
    "joined lambda": lambda p: qw.Rule(by_a_loop(p)) | classes.multiple_of(99),
    "negated": lambda p: ~qw.formula("k mod p > 0", p=p),
    "nested": by_another_rule,
}


@pytest.mark.parametrize("way", WAYS)
def test_a_rule_follows_its_slider_and_undo_takes_both_back(way):
    p, a = IntSlider(3), qw.Arrangement.sample()
    a.rules[1] = WAYS[way](p)
    before, steps = a.copy(), len(a.history)
    for p.value in (2, 5, 4):
        assert accepted(a.rules[1]) == multiples(p.value)
    assert len(a.history) == steps + 1
    assert accepted(before.rules[1]) == multiples(3)
    assert accepted(pickle.loads(pickle.dumps(a)).rules[1]) == multiples(4)
    a.undo()
    assert (p.value, accepted(a.rules[1]), a.can_undo) == (3, multiples(3), False)
    a.redo()
    assert (p.value, accepted(a.rules[1]), a.can_redo) == (4, multiples(4), False)
    p.value = 3
    assert len(a.history) == steps


@pytest.mark.parametrize("way", WAYS)
def test_a_saved_game_has_the_value_of_that_moment(way, tmp_path):
    p, a = IntSlider(3), qw.Arrangement.sample()
    a.rules[1] = WAYS[way](p)
    p.value = 5
    qw.save(a, tmp_path / "a.json")
    p.value = 2
    assert accepted(qw.load(tmp_path / "a.json").rules[1]) == multiples(5)


@pytest.mark.parametrize("way", ["lambda", "loop", "formula"])
def test_autosave_resumes_under_the_slider_that_is_on_the_screen(way, tmp_path):
    def cell():
        p, a = IntSlider(3), qw.Arrangement.sample()
        a.rules[1] = WAYS[way](p)
        return p, qw.autosave(a, tmp_path / "a.json")

    p, a = cell()
    p.value = 5
    a.swap(1, 2)
    q, b = cell()
    assert (b.grid, accepted(b.rules[1])) == (a.grid, multiples(3))
    q.value = 4
    assert accepted(b.rules[1]) == multiples(4)


def test_only_the_slider_changes_and_no_other_variable():
    a, p, r = qw.Arrangement.sample(), IntSlider(3), 1
    a.rules[1] = lambda k: k % p.value == r
    slider, p, r = p, "another thing", 0
    slider.value = 5
    assert accepted(a.rules[1]) == [1, 6, 11, 16]
    assert a.rules[1].latex == qw.formula("k mod 5 = 1").latex


@pytest.mark.parametrize("kind", ["lambda", "formula"])
def test_a_pairwise_rule_follows_as_one(kind):
    p = IntSlider(3)
    if kind == "lambda":
        rule = qw.pairwise(lambda a, b: (a + b) % p.value != 0)
    else:
        rule = qw.pairwise("(a + b) mod p ≠ 0", p=p)
    a = qw.Arrangement([[1, 2], [4, 3]], rule)
    for p.value in (5, 7, 6):
        sums = {3, 5, 7}
        assert a.check().ok == all(s % p.value for s in sums)
        assert str(p.value) in a.position.pair.latex
    a.undo()
    assert (p.value, a.history) == (3, ())


def test_rows_and_columns_change_in_one_step_and_past_moves_stand():
    p, seen = IntSlider(1), []
    g = qw.Alterations(
        [lambda m: m + p.value] * 5, [qw.formula("pm", p=p)] * 5, start=[("A1", 1), ("C3", 2)]
    )
    g.play("A3")
    g.observe(lambda: seen.append([option.values for option in g.options()]))
    p.value = 7
    assert seen == [[(9,), (14,)]]
    assert g.grid[0][0] == 2


def test_any_widget_with_a_value_will_do():
    test, flip, scale = (
        Dropdown(options={"odd": classes.odd, "own": lambda k: k < 3}),
        Checkbox(),
        FloatSlider(2),
    )
    a = qw.Arrangement.sample()
    a.rules[1] = lambda k: test.value(k) != flip.value
    a.rules[2] = lambda k: k < scale.value
    test.label, flip.value, scale.value = "own", True, 3.5
    assert (accepted(a.rules[1]), accepted(a.rules[2])) == ([*range(3, 17)], [1, 2, 3])


def test_a_value_that_makes_no_sense_is_a_failing_rule_until_the_slider_moves_on():
    p, a = FloatSlider(2), qw.Arrangement.sample()
    a.rules[1] = qw.formula("k mod p = 0", p=p)
    p.value = 2.5
    assert "parameter p must be a whole number" in a.check().faults[0]
    p.value = 0
    assert not a.check().ok
    p.value = 2
    assert a.check().ok


def test_a_rule_that_runs_away_at_one_value_is_stopped(monkeypatch):
    monkeypatch.setattr(qw.guard, "_seconds", 0.2)
    p, a = IntSlider(2), qw.Arrangement.sample()
    a.rules[1] = by_a_loop(p)
    p.value = 0
    assert a.check().undecided
    p.value = 2
    assert a.check().ok


def test_what_is_made_from_a_game_keeps_the_value_of_that_moment():
    p, a = IntSlider(2), qw.Arrangement.sample()
    a.rules[1] = qw.formula("k mod p = 0", p=p)
    puzzle, asked = a.puzzle(), a.puzzle()
    asked.rules[1] = a.rules[1]
    p.value = 5
    assert (puzzle.rules[1].label, asked.rules[1].label) == ("k mod 2 = 0", "k mod 5 = 0")


def test_a_replaced_rule_and_a_dropped_game_no_longer_follow():
    p, a = IntSlider(2), qw.Arrangement.sample()
    a.rules[1] = lambda k: k % p.value == 0
    a.rules[1] = classes.even
    revision, p.value = a.revision, 3
    assert a.revision == revision
    held = weakref.ref(a)
    del a
    gc.collect()
    p.value = 4
    assert held() is None


def test_in_the_two_player_game_a_rule_keeps_its_value_and_says_so():
    p, m = IntSlider(0), qw.Arranging(2)
    for square in ("A1", "A2", "B1", "B2"):
        m.place(square)
    with pytest.warns(qw.RuleWarning, match="a rule is a move"):
        m.rules[1] = qw.formula("k > p", p=p)
    p.value = 9
    assert m.rules[1].label == "k > 0"


@pytest.mark.parametrize("seed", range(8))
def test_rules_and_sliders_agree_whatever_is_done(seed):
    chance, a = random.Random(seed), qw.Arrangement.sample()
    sliders, follows = [IntSlider(2, 1, 9), IntSlider(3, 1, 9)], {}
    for _ in range(60):
        deed, number, p = chance.randrange(6), chance.randint(1, 3), chance.choice(sliders)
        if deed == 0:
            a.rules[number], follows[number] = WAYS[chance.choice(["lambda", "formula"])](p), p
        elif deed == 1:
            a.swap(*chance.sample(range(1, 17), 2))
        elif deed == 2 and a.can_undo:
            a.undo()
        elif deed == 3 and a.can_redo:
            a.redo()
        else:
            p.value = chance.randint(1, 9)
        for k, slider in follows.items():
            assert accepted(a.rules[k]) == multiples(slider.value)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("k = p-1", lambda k, p: k == p - 1),
        ("1-p or 2p", lambda k, p: k in (1 - p, 2 * p)),
        ("ends in a p", lambda k, p: k % 10 == p),
        ("p more than a square", lambda k, p: k - p in (0, 1, 4, 9, 16)),
        ("coprime to p", lambda k, p: gcd(k, p) == 1),
        ("pk > 20", lambda k, p: p * k > 20),
        ("k ≡ 1 (mod p)", lambda k, p: k % p == 1),
    ],
)
def test_a_parameter_stands_for_its_number_and_the_label_reads_back(text, meant):
    a = qw.Arrangement.sample()
    for p in (2, 5, 7):
        a.rules[1] = qw.formula(text, p=p)
        a.rules[2] = a.rules[1].label
        right = [k for k in range(1, 17) if meant(k, p)]
        assert accepted(a.rules[1]) == accepted(a.rules[2]) == right


def test_a_formula_in_no_game_follows_too():
    rule = qw.formula("m^p + q", p=(p := IntSlider(2)), q=-3)
    p.value = 3
    assert rule(2) == 5


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [({"p": 3, "q": 2}, "has no q in it"), ({"p": "3x"}, "parameter p"), ({}, "what p is")],
)
def test_bad_parameters_are_named(parameters, cause):
    with pytest.raises(qw.QuetError, match=cause):
        qw.formula("k mod p = 1", **parameters)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("(a+b) mod p", lambda a, b: (a + b) % 5),
        ("x^2 + p*y", lambda x, y: x**2 + 5 * y),
        ("gcd(a, b) - p", lambda a, b: gcd(a, b) - 5),
    ],
)
def test_a_formula_with_a_parameter_can_answer_an_exercise_on_pairs(text, answer):
    exercise = qw.exercise(qw.formula(text, p=5), inputs=[(4, 6), (9, 12), (3, 3)])
    assert exercise.check(answer).state == "right"
    assert exercise.check(lambda a, b: answer(a, b) + 1).state == "wrong"


@pytest.mark.parametrize("text", ["2^j + p", "k is of the form 2^j + p", "k = 2^j + p"])
def test_a_form_with_a_parameter_stays_a_form_from_game_to_game(text):
    first, second = qw.Arrangement.sample(), qw.Arrangement.sample()
    first.rules[3] = rule = qw.formula(text, p=3)
    second.rules[3] = first.rules[3]
    for one in (rule, second.rules[3], first.puzzle().rules[3]):
        assert accepted(one) == [4, 5, 7, 11]
