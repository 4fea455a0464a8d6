"""Lambdas that are plainly formulas, and formulas in saved games."""

import json
import math
import pickle
import random
import runpy
import warnings

import pytest
from sympy import isprime

import quetwidgets as qw
from quetwidgets.formulas.operations import OPERATIONS
from quetwidgets.formulas.python import PYTHON
from quetwidgets.rules.at import Site
from tests.support.paths import ROOT

FIXTURE = ROOT / "tests/fixtures/format-2/formulas.json"


def test_a_plain_lambda_shows_its_working_and_keeps_its_label():
    step, test = qw.Rule(lambda m: 3 * m + 1), qw.Rule(lambda k: k % 4 == 3 and isprime(k))
    assert (step.why(7), step.label, step.latex) == (
        "3·7 + 1 = 22",
        "lambda m: 3 * m + 1",
        "3m + 1",
    )
    assert (test.why(9), test.why(15)) == ("9 mod 4 = 1, not 3", "15 = 3·5")
    assert pickle.loads(pickle.dumps(step)).why(1) == "3·1 + 1 = 4"


def test_constants_are_as_they_were_when_it_was_assigned():
    g, step = qw.Alterations.sample(seed=1), 2
    rule = qw.Rule(lambda m, k=5: k * m + step)
    g.rows["A"] = rule
    step = 3
    g.rows["B"] = rule
    assert (g.rows["A"].why(1), g.rows["B"].why(1)) == ("5·1 + 2 = 7", "5·1 + 3 = 8")


def test_any_other_function_is_left_alone_and_can_be_explained():
    abs = math.factorial  # The name is not enough.
    assert qw.Rule(lambda m: abs(m)).why(4) == "4! = 24"
    for function in [
        lambda m: sum(range(m)),
        lambda m: [m] * 2,
        lambda m: len({m, 2}),
        lambda m: m ^ 2,
    ]:
        assert (qw.Rule(function).why(4), qw.Rule(function).latex) == ("", "")
    rule = qw.Rule(
        lambda k: k & 1, "Odd $x$", why=lambda k: f"{k} ends in {k & 1}", latex=r"2 \nmid k"
    )
    rule = pickle.loads(pickle.dumps(qw.Rule(rule)))
    assert (rule.why(6), rule.latex, rule.spoken) == ("6 ends in 0", r"2 \nmid k", "Odd $x$")
    assert "ZeroDivisionError" in qw.Rule({1}, why=lambda k: 1 / 0).why(1)
    assert qw.Rule(lambda m: m + 1, "Next").latex == ""


def python_text(draw, depth):
    if not depth:
        return draw.choice(["m", "m", "m", "2", "-3", "0", "SEVEN", "0.5"])
    shapes = [
        f"({{}} {sign} {{}})" for sign in ["+", "-", "*", "/", "//", "%", "<", "==", "and", "or"]
    ]
    shapes += [
        "({} ** 2)",
        "({} ** -1)",
        "({} ** 0.5)",
        "(not {})",
        "({} if {} else {})",
        "abs({})",
    ]
    shapes += ["({} < {} <= {})", "({} in (2, {}))", "math.ceil({})", "math.isqrt({})", "int({})"]
    shapes += ["round({})", "math.gcd({}, {})", "max({}, {})", "isprime({})", "totient({})"]
    shapes += ["pow({}, {}, 7)", "qw.classes.square({})", "qw.alter.phi({})"]
    return draw.choice(shapes).format(*(python_text(draw, draw.randrange(depth)) for _ in "abc"))


def outcome(function, m):
    try:
        return type(found := function(m)), found
    except qw.Uncomputable:
        return None
    except Exception as error:
        return type(error), str(error)


def test_random_lambdas_mean_what_python_means(tmp_path):
    draw = random.Random(1)
    bodies = [python_text(draw, 3) for _ in range(400)]
    head = "import math, quetwidgets as qw\nfrom sympy import isprime, totient\nSEVEN = 7\n"
    (tmp_path / "mine.py").write_text(
        head + "ALL = [\n" + "".join(f"lambda m: {b},\n" for b in bodies) + "]"
    )
    compared = 0
    for body, function in zip(bodies, runpy.run_path(tmp_path / "mine.py")["ALL"], strict=True):
        rule = qw.Rule(function)
        for m in (-7, 0, 1, 6, 1000) if rule.body.meaning else ():
            if ours := outcome(rule.body.meaning, m):
                kind, value = outcome(function, m)
                near = pytest.approx(value) if kind in (float, complex) else value
                if "totient" in body:  # Beside a float, sympy's integer counts as Python's.
                    assert ours[1] == near or ours[0] is kind is ZeroDivisionError, (body, m)
                else:
                    assert ours == (kind, near), (body, m)
                assert isinstance(rule.why(m), str)
                compared += 1
    assert compared > 1700


def reloaded(game, path):
    qw.save(game, path)
    with warnings.catch_warnings(action="error"):
        return qw.load(path), json.loads(path.read_text("utf-8"))["version"]


def play_alike(first, second):
    assert first.moves()
    while first.moves():
        assert first.moves() == second.moves()
        move = first.moves()[-1]
        first.play(move), second.play(move)
    assert str(first.outcome) == str(second.outcome)


def test_lambdas_come_back_playable_in_a_file_that_release_1_reads(tmp_path):
    step = 4
    rows = [lambda m: 3 * m + 1, lambda m: m // -2 + step, lambda m: {m - 1, math.ceil(m / 2)}]
    columns = [lambda m, at: m + len(at.row), lambda m, at: at.row_rule(m) + 1, lambda m: m + 1]
    g = qw.Alterations(rows, columns, seed=2)
    g.play(g.moves()[0])
    back, version = reloaded(reloaded(g, tmp_path / "a.json")[0], tmp_path / "b.json")
    assert (version, back.rows["A"].label) == (1, "lambda m: 3 * m + 1")
    assert back.rows["A"].why(7) == "3·7 + 1 = 22"
    play_alike(g, back)


def formula_game():
    rows = [
        "3m + 1",
        "m + 3 if m is prime, else m^2",
        qw.alter.phi + 10**20,
        qw.alter.power_mod(3, 17),
    ]
    columns = [
        "m ± count(row)",
        "row_rule(m) + 1",
        "sum(j, j = 1..m mod 5) + 1",
        lambda m: m // 2 + 3,
    ]
    g = qw.Alterations(rows, columns, [("A1", 2), ("B2", 5)], 1, 50, seed=1)
    g.play(g.moves()[0])
    return g


def test_formulas_come_back_from_a_new_file_and_from_the_fixture(tmp_path):
    back, version = reloaded(formula_game(), tmp_path / "g.json")
    assert version == 2 and dict(back.rows) == dict(formula_game().rows)
    play_alike(formula_game(), back)
    play_alike(formula_game(), qw.load(FIXTURE))


def test_only_what_is_new_needs_version_2(tmp_path):
    a, path = qw.Arrangement.sample(), tmp_path / "a.json"
    a.rules[1] = qw.Rule(lambda k: k & 1 == 0, "Even", latex=r"2 \mid k")
    back, version = reloaded(a, path)
    assert (version, back.rules[1].latex) == (1, r"2 \mid k")
    for rule in ["2^j + 1", "one of 2, 5", qw.Rule("k > 3", "Big"), ~qw.classes.primitive_root(7)]:
        a = qw.Arrangement(a.grid, [rule] * 16)
        back, version = reloaded(a, path)
        assert (version, back.rules[5], back.rules[5].latex) == (2, a.rules[5], a.rules[5].latex)


def with_row(tmp_path, **entry):
    document = json.loads(FIXTURE.read_text("utf-8"))
    document["rules"][0] = {"label": "x", "reads_board": True, "answers": [], **entry}
    (tmp_path / "bad.json").write_text(json.dumps(document | {"history": []}))
    return qw.load(tmp_path / "bad.json").rows["A"]


@pytest.mark.parametrize("key", ["formula", "lambda"])
@pytest.mark.parametrize(
    "data",
    [
        *("m + 1", None, [], 1.5, True, ["os.system", 1], ["builtins.eval", 1], ["+", 1], [["+"]]),
        *(["input", "mm"], ["letter", "j"], ["number", "0x" + "f" * 999], ["float", "nan"], ["is"]),
        *(["is", ["alter.phi"], 1], ["is", 5, 1], ["*", ["row"], 10**9], ["choice", *[1] * 2000]),
    ],
    ids=lambda data: str(data)[:24],
)
def test_a_bad_formula_in_a_file_is_refused(tmp_path, key, data):
    with pytest.raises(qw.FileError, match="damaged"):
        with_row(tmp_path, **{key: data})


def test_random_formulas_in_a_file_are_refused_or_answer(tmp_path, seed=4, count=400):
    draw, loaded = random.Random(seed), 0

    def data(table, depth):
        op = draw.choice(sorted(table))
        if not depth:
            return draw.choice([["input", "m"], ["input", "m"], 2, -1, 0, 10**9, ["row"]])
        held = {"is": [["prime"]], "each": ["j"]}.get(op, [])
        return [op, *held, *(data(table, draw.randrange(depth)) for _ in table[op].takes)]

    for key, table in [("formula", OPERATIONS), ("lambda", PYTHON)] * (count // 2):
        try:
            rule = with_row(tmp_path, **{key: data(table, 3)})
        except qw.FileError:
            continue
        loaded += 1
        answer = rule.alter(6, Site(2, 0, (1, 2, None, 4), (qw.alter.phi,) * 2))
        assert rule.spoken and rule.latex and isinstance(rule.why(6), str)
        assert key == "lambda" or "raised" not in answer.problem, rule.latex
    assert loaded > count / 4
