"""What counts as a rule, what its results mean, and what it is told."""

import functools
import math
import warnings
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest
import sympy
from sympy import isprime

import quetwidgets as qw
from tests.support.games import HOSTILE
from tests.support.rule_warnings import warns

X = sympy.Symbol("x")


def constant(result):
    return qw.Rule(lambda m: result)


@pytest.mark.parametrize(
    "result",
    [
        6,
        sympy.Integer(6),
        numpy.int8(6),
        numpy.array(6),
        Fraction(12, 2),
        6.0,
        Decimal(6),
        sympy.Float(6),
    ],
    ids=repr,
)
def test_a_whole_result_is_that_int(result):
    (value,) = constant(result).alter(1).value
    assert (value, type(value)) == (6, int)


@pytest.mark.parametrize(
    ("result", "hint"),
    [
        (1.5, "//"),
        (sympy.Rational(3, 2), "//"),
        (sympy.sqrt(6), "ceil"),
        (True, "not an integer"),
        (sympy.true, "not an integer"),
        (None, "`return` missing"),
        ({2: 1}, "a dict"),
        (abs, "call it"),
        (X + 1, "a symbol"),
        (sympy.zoo, "division by 0"),
        (math.nan, "no number"),
        ("6", "the text '6'"),
        (1j, "not an integer"),
        ([1, 2.5], "2.5"),
    ],
    ids=lambda thing: type(thing).__name__,
)
def test_any_other_result_is_refused_with_its_own_hint(result, hint):
    answer = constant(result).alter(1)
    assert (answer.kind, answer.value) == ("error", None)
    assert hint in answer.problem


@pytest.mark.parametrize("result", [2.0**53, numpy.float32(2**25)])
def test_a_float_that_is_too_large_is_unknown(result):
    answer = constant(result).alter(1)
    assert answer.kind == "unknown" and "too large to be exact" in answer.problem


def test_collections_offer_their_values_and_an_endless_one_is_unknown():
    from itertools import count

    for rule in (lambda m: [m + 1, m, m], lambda m: range(m, 3), lambda m: (k for k in (2, m))):
        assert qw.Rule(rule).alter(1).value == (1, 2)
    assert qw.Rule(lambda m: numpy.arange(1, 3)).alter(1).value == (1, 2)
    assert "more than 1,000" in qw.Rule(lambda m: count(m)).alter(1).problem


@pytest.mark.parametrize(
    ("result", "value", "loose"),
    [
        (numpy.True_, True, False),
        (sympy.false, False, False),
        (2, True, True),
        (sympy.Integer(0), False, True),
        (None, None, False),
        ([1], None, False),
        (X > 1, None, False),
    ],
    ids=repr,
)
def test_yes_or_no(result, value, loose):
    answer = constant(result).test(1)
    assert (answer.value, answer.loose) == (value, loose)


def test_only_required_positional_parameters_count():
    for rule in (lambda m, k=2: m, sympy.fibonacci, sympy.divisor_count, abs, int, lambda *m: 1):
        assert not qw.Rule(rule).reads_board
    assert qw.Rule(lambda m, at, k=2: m).reads_board
    assert qw.Rule(sympy.fibonacci).alter(10).value == (55,)
    for rule in (lambda a, b, c: 1, lambda m, *, k: 1):
        with pytest.raises(qw.RuleError, match="the number and `at`"):
            qw.Rule(rule)


def test_each_lambda_on_a_line_gets_its_own_text():
    é = [lambda m: m + 1, lambda m: m+1, lambda m: 4, lambda m: 5]  # fmt: skip
    nest = next(iter([lambda k: lambda m: m * k]))
    labels = [qw.Rule(rule).label for rule in [*é, nest, nest(2)]]
    assert labels[:4] == ["lambda m: m + 1", "lambda m: m+1", "lambda m: 4", "lambda m: 5"]
    assert labels[4:] == ["lambda k: lambda m: m * k", "lambda m: m * k"]


def test_other_callables_get_a_label_too():
    def triple(m):
        """Not part of the label."""
        return 3 * m

    assert qw.Rule(triple).label == "triple(m): return 3 * m"
    assert qw.Rule(sympy.isprime).label == "isprime"
    assert qw.Rule(functools.partial(math.gcd, 6)).label == "gcd(6)"
    assert qw.Rule(eval("lambda m: m")).label == "a lambda with no source text"
    assert qw.Rule(range(10, 16)).label == "From 10 to 15"


def warned(assign):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assign()
    assert all(w.category is qw.RuleWarning and w.filename == __file__ for w in caught)
    return " ".join(str(w.message) for w in caught)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (lambda k: k > 0, "accepts every number"),
        (lambda k: k > 16, "accepts no number"),
        (lambda k: k % 2, "where a yes or no is due"),
        (lambda k: k ^ 2 > 9, "XOR"),
        (lambda k: 6 // (k - 9) > 0, "For 9, rule 1 raised ZeroDivisionError"),
        (lambda k: (k > 3) ^ (k > 9), ""),
        (lambda k, at: k in at.row, ""),
        (lambda k: k / 3 == 0, "for the remainder write %"),
        (lambda k: k > 3 and isprime, "Write isprime(k)"),
        (lambda k: k > 3 or not isprime, "Write isprime(k)"),
        (lambda k: k > 3 and isprime(k), ""),
        (lambda k, isprime=0: k > 3 and not isprime, ""),
    ],
)
def test_a_doubtful_class_is_kept_with_a_warning(rule, words):
    a = qw.Arrangement.sample()
    said = warned(lambda: a.rules.update({1: rule}))
    assert words in said and bool(words) == bool(said)
    assert a.rules[1].body.written.function is rule
    assert words in repr(a.rules[1].report())


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (lambda m: int(abs(m) ** (1 / abs(m))), "nearly always gives 1"),
        (lambda m: m % 2, "often gives 0"),
        (lambda m: 6 * m, "multiples of 6"),
        (lambda m: m / 2, "use //"),
        (lambda m: m + 1, ""),
    ],
)
def test_a_doubtful_alteration_is_kept_with_a_warning(rule, words):
    said = warned(lambda: qw.Alterations.sample(seed=1).rows.update({"A": rule}))
    assert words in said and bool(words) == bool(said)


@pytest.mark.parametrize("text", ["odd and prime", "odd or prime", "not odd"])
def test_pythons_own_joints_are_pointed_out_in_a_cell(text):
    cell = compile(text, __file__, "eval")
    assert "&, | and ~" in warned(lambda: eval(cell, vars(qw.classes).copy()))
    assert not warned(
        lambda: eval(compile("~odd | prime", __file__, "eval"), vars(qw.classes).copy())
    )


def test_a_late_bound_loop_variable_is_pointed_out():
    late = [lambda m: m + k for k in range(3)]  # noqa: B023
    bound = [lambda m, k=k: m + k for k in range(3)]
    assert "k=k" in warned(lambda: qw.Alterations(late, bound))
    assert not warned(lambda: qw.Alterations(bound, bound))


@warns("raised KeyError")
def test_an_error_shows_the_input_and_the_users_line_and_no_stack():
    def helper(m):
        return {}[10**5000] + m

    g = qw.Alterations([lambda m: helper(m)] * 2, [abs] * 2, [("A1", 3), ("B2", 1)])
    reason = g.options().row.reason
    assert reason.startswith("For 3, row A raised KeyError: 1000000…0000000 (5,001 digits), in ")
    assert reason.endswith("`return {}[10**5000] + m`.")
    with pytest.raises(qw.QuetError) as caught:
        g.play("B2")
    assert caught.value._render_traceback_()[0] == '--> g.play("B2")'
    assert len(caught.value._render_traceback_()) == 2


def test_a_displayed_rule_shows_what_it_does():
    a = qw.Arrangement.sample()
    a.rules[3] = qw.Rule(lambda k: k % 4 == 0, HOSTILE)
    shown = a.rules[3]._repr_mimebundle_()
    assert "Accepts 4 of the 16 numbers (25%): 4, 8, 12 and 16." in shown["text/plain"]
    assert "Counterexamples on this grid: 2 (B1) and 6 (C2)." in shown["text/plain"]
    assert "<img" not in shown["text/html"]
    table = qw.Alterations.sample(seed=1).rows["B"].report().table()
    assert [row[4] for row in table] == ["4", "8", "2"]
    assert qw.Rule(lambda m: m * m).report().table()[1][:4] == ["gives", "1", "4", "9"]
    assert "Accepts 18 of the 36" in repr(qw.Rule(lambda k: k % 2 == 0).report())


@pytest.mark.parametrize(
    ("rule", "hint"),
    [
        (lambda m, n: m + n, "a second parameter is the board"),
        (lambda m: later, "give the rule again"),  # noqa: F821
        (lambda m: k + 1, "calls its number m"),  # noqa: F821
        (qw.alter.plus, "with no lambda, as in plus(3)"),
        (lambda m: qw.alter.phi, "apply it, as in collatz(m)"),
        (lambda m: sum(range(m / 2)), "use // for a whole number"),
        (lambda m: sum(m % d for d in range(m)), "a range start at 0"),
    ],
)
@warns("[Rr]ow A")
def test_a_beginners_slip_gets_its_own_hint(rule, hint):
    assert (
        hint in qw.Alterations([rule] * 2, [abs] * 2, [("A1", 3), ("B2", 1)]).options().row.reason
    )


@warns("raised AttributeError")
def test_a_wrong_use_of_at_lists_what_it_has():
    g = qw.Alterations([lambda m, at: at.number] * 2, [abs] * 2, [("A1", 3), ("B2", 1)])
    assert "it has column, column_rule, n, neighbors, row" in g.options().row.reason
