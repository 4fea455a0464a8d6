"""Classes as values: combining, recipes, bad input, the sample's rules and the manual's table."""

import re

import cloudpickle
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from quetwidgets import alter, classes
from quetwidgets.arranging.judge import judge
from quetwidgets.arranging.sample import SAMPLE_GRID, sample_rules
from quetwidgets.classes import BUILDERS, NumberClass, even, multiple_of, odd, prime, square
from quetwidgets.errors import InputError, QuetError, RuleError
from quetwidgets.rules.rule import Rule
from tests.support.paths import ROOT
from tests.support.tiers import examples

SPAN = range(-30, 60)
LEAVES = [
    (prime, sympy.isprime),
    (odd, lambda k: k % 2 == 1),
    (multiple_of(3), lambda k: k % 3 == 0),
    (classes.between(4, 20), lambda k: 4 <= k <= 20),
    (classes.power_of(2), lambda k: k in {1, 2, 4, 8, 16, 32, 64, 128}),
]
pairs = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.one_of(
        st.builds(lambda a: (~a[0], lambda k: not a[1](k)), inner),
        st.builds(lambda a, n: (a[0] + n, lambda k: a[1](k - n)), inner, st.integers(-3, 3)),
        st.builds(lambda a, b: (a[0] & b[0], lambda k: a[1](k) and b[1](k)), inner, inner),
        st.builds(lambda a, b: (a[0] | b[0], lambda k: a[1](k) or b[1](k)), inner, inner),
    ),
    max_leaves=5,
)


def rebuild(recipe):
    name, *args = recipe
    if name in {"set", "range"}:
        return Rule(set(args) if name == "set" else range(*args))
    if name == "labelled":
        return Rule(rebuild(args[1]), args[0])
    return BUILDERS[name](*(rebuild(arg) if isinstance(arg, tuple) else arg for arg in args))


def accepted(rule):
    return [k for k in SPAN if rule(k)]


@examples(120)
@given(pairs)
def test_a_combination_means_the_same_however_it_is_written_down(pair):
    rule, referee = pair
    copies = [
        rebuild(rule.recipe),
        eval(rule.name, vars(classes).copy()),
        cloudpickle.loads(cloudpickle.dumps(rule)),
    ]
    assert copies == [rule] * 3
    # Reading the label back shows that its brackets group as the class does.
    for same in (rule, *copies, classes.search(rule.label)[0]):
        assert accepted(same) == accepted(referee)
    assert all(rule.why(k) for k in SPAN)


def test_every_class_survives_pickling_and_its_recipe():
    for rule in classes.catalog:
        for copy in (cloudpickle.loads(cloudpickle.dumps(rule)), rebuild(rule.recipe)):
            assert (copy, hash(copy), copy.why(12)) == (rule, hash(rule), rule.why(12))


@pytest.mark.parametrize(
    ("rule", "label", "wants", "why"),
    [
        (prime - 1, "Prime − 1", "1 less than a prime", "8 + 1 = 9, and 9 = 3·3"),
        (~multiple_of(4), "Not a multiple of 4", "not a multiple of 4", "8 = 4·2"),
        (odd & ~prime, "Odd and not prime", "an odd number and not a prime", "8 = 2·4 is even"),
        (
            ~(even | prime),
            "Not (even or prime)",
            "not (an even number or a prime)",
            "8 = 2·4 is even",
        ),
        (
            1 + multiple_of(3),
            "(Multiple of 3) + 1",
            "1 more than a multiple of 3",
            "8 − 1 = 7, and 7 = 3·2 + 1",
        ),
        (
            even & range(1, 5),
            "Even and from 1 to 4",
            "an even number and from 1 to 4",
            "8 is not from 1 to 4",
        ),
    ],
)
def test_combinations_read_well(rule, label, wants, why):
    assert (rule.label, rule.wants, rule.why(8)) == (label, f"a number that is {wants}", why)
    zero = ", counting 0 + 1" if label == "(Multiple of 3) + 1" else ""
    assert rule.definition == f"A number that is {wants}{zero}."


def test_both_reasons_are_given_where_both_are_needed():
    rule = prime | square
    assert rule.wants == "a prime or a square number"
    assert rule.why(8) == "8 = 2·4; and 8 lies between the squares 4 and 9"


@pytest.mark.parametrize("other", [{2, 3, 4}, range(2, 5), Rule({2, 3, 4}, "Mine")])
def test_sets_and_ranges_stay_trusted(other):
    for rule in (prime & other, other & prime):
        assert isinstance(rule, NumberClass)
        assert accepted(rule) == accepted(rebuild(rule.recipe)) == [2, 3]
    assert accepted(other | classes.divisor_of(7)) == [1, 2, 3, 4, 7]


def test_the_users_own_function_is_guarded():
    def big(k):
        return k > 50

    for rule in (prime & big, big & prime):
        assert type(rule) is Rule and rule.recipe is None
        assert [k for k in range(45, 60) if rule.test(k).value] == [53, 59]
    assert (prime | Rule(big, "Big")).label == "Prime or “Big”"
    assert (prime | (lambda k: 1 // (k - 4) > 0)).test(4).kind == "error"


@pytest.mark.parametrize("other", [classes.shares_factor_with_row, lambda k, at: k < sum(at.row)])
def test_a_combination_still_reads_the_board(other):
    rules = (even & other, None, None, None)
    assert [fault.kind for fault in judge(2, rules, [1, None, 2, None]).faults] == ["pending"]
    assert [fault.number for fault in judge(2, rules, [1, 3, 2, 4]).faults] == [3]


def test_other_kinds_of_integer():
    numpy = pytest.importorskip("numpy")
    assert [prime(k) for k in (numpy.uint8(251), sympy.Integer(7), 7.0)] == [True] * 3
    assert (prime - 2)(numpy.uint8(255)) is True
    assert 7 in prime and 8 not in prime


@pytest.mark.parametrize("thing", [1.5, "7", None, True, [7]])
def test_a_class_holds_integers_only(thing):
    with pytest.raises(InputError, match="integers only"):
        prime(thing)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("prime", [1]),
        ("multiple_of", []),
        ("multiple_of", [0]),
        ("multiple_of", [prime]),
        ("divisor_of", [10**5000]),
        ("residue", [1, 0]),
        ("power_of", [1]),
        ("between", [9, 3]),
        ("quadratic_residue", [10**12]),
        ("smooth", [None]),
        ("ends_in", [10]),
        ("not", [5]),
        ("not", [abs]),
        ("and", [prime]),
        ("or", [prime, "od"]),
        ("shift", [prime, prime]),
        ("shift", [prime, 0.5]),
    ],
    ids=lambda thing: thing if isinstance(thing, str) else "",
)
def test_builders_refuse_bad_arguments(name, args):
    with pytest.raises(QuetError):
        BUILDERS[name](*args)


def test_a_class_cannot_grow_without_end():
    rule = prime
    with pytest.raises(RuleError, match="at most 100 parts"):
        for _ in range(10):
            rule = rule | rule


def test_the_sample_rules_accept_what_the_post_says():
    expected = {
        1: [1, 2, 4, 8, 16],
        2: [1, 2, 3, 4, 5, 7, 8, 9, 11, 13, 16],
        4: [1, 3, 9],
        10: [1, 2, 4, 5, 7, 9, 11, 14, 16],
        11: [1, 2, 4, 6, 10, 12, 16],
        13: [10, 11, 12, 13, 14, 15],
        14: [1, 2, 3, 5, 7, 9, 11, 13, 14, 15],
        15: [2, 3, 4, 6, 7, 8, 11, 12, 14, 15, 16],
    }
    rules = sample_rules()
    assert {n: [k for k in range(1, 17) if rules[n](k)] for n in expected} == expected
    assert [rebuild(rules[n].recipe) for n in range(1, 17)] == list(rules.values())


def test_the_sample_grid_and_a_best_answer_obey_the_sample_rules():
    best = [[4, 1, 2, 5], [9, 8, 7, 6], [16, 15, None, 11], [3, 14, 13, 12]]
    for rows, score in ((SAMPLE_GRID, 16), (best, 15)):
        verdict = judge(4, tuple(sample_rules().values()), [k for row in rows for k in row])
        assert (verdict.ok, verdict.score) == (True, score)


@pytest.mark.parametrize(
    ("module", "heading"), [(classes, "Number classes"), (alter, "Alterations")]
)
def test_the_manual_lists_the_whole_catalog(module, heading):
    page = (
        (ROOT / "docs/catalogs.md").read_text("utf-8").split(f"## {heading}")[1].split("\n## ")[0]
    )
    rows = "".join(re.findall(r"^\| \w.*", page, re.MULTILINE))
    listed = set(re.findall(r"`(\w+)[`(]", rows))
    assert {rule.name.split("(")[0] for rule in module.catalog} <= listed <= set(module.__all__)


def test_any_number_of_own_functions_can_be_joined_on():
    rule = prime & (lambda k: k > 2) & (lambda k: k < 12) | (lambda k: k == 20)
    assert [k for k in range(30) if rule.test(k).value] == [3, 5, 7, 11, 20]


def test_a_shift_reads_one_way_and_says_where_0_counts():
    c = classes
    assert (c.square | c.cube + 1).label == "Square or (cube + 1)"
    assert (c.triangular + 1).definition.endswith("triangular number, counting 0 + 1.")
    assert "0" not in (c.prime + 1).definition + (c.triangular - 1).definition


def test_a_class_can_be_shifted_where_its_answer_for_0_is_out_of_reach():
    assert "counting" not in (classes.lucky - 10**12 + 1).definition
