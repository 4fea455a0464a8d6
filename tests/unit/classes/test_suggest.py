"""Suggestions, the search box, and the bitmask tables behind them."""

import hashlib
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quetwidgets import classes
from quetwidgets.classes import TOPICS, catalog, members, pool, search, suggest
from quetwidgets.errors import InputError, RuleError


def naive_mask(rule, top):
    return sum(2**k for k in range(1, top + 1) if rule(k))


@pytest.mark.parametrize(
    ("numbers", "name"),
    [
        ([2, 5, 9, 17], "power_of(2) + 1"),
        ([4, 9, 16], "square"),
        ([6, 12, 18], "multiple_of(6)"),
        ([2, 7, 13, 29], "prime"),
        ([3, 6, 10, 21], "triangular"),
        ([5, 8, 13, 21], "fibonacci"),
        ([11, 13, 14], "between(11, 14)"),
        ([3, 10, 24, 31], "residue(3, 7)"),
        ([1024, 2048], "power_of(2)"),
        ([0, -4], "multiple_of(4)"),
    ],
)
def test_the_natural_answer_comes_first(numbers, name):
    assert suggest(numbers)[0].name == name


@given(
    st.lists(st.integers(-3, 70), max_size=5), st.sampled_from([1, 4, 16, 64]), st.integers(1, 30)
)
def test_suggestions_fit_and_differ(numbers, top, count):
    found = suggest(numbers, top, count)
    assert 1 <= len(found) <= count
    assert all(rule(k) for rule in found for k in numbers)
    assert len({naive_mask(rule, top) for rule in found}) == len(found)
    assert found == suggest(set(numbers), top, count)


def test_combinations_are_offered_and_any_number_comes_last():
    found = suggest([3, 5, 7], 36, 500)
    assert {"and", "or", "not", "shift"} <= {rule.recipe[0] for rule in found}
    assert found[-1] == classes.anything


def test_arrays_and_huge_numbers():
    numpy = pytest.importorskip("numpy")
    assert suggest(numpy.array([4, 9, 16])) == suggest(iter([4, 9, 16]))
    assert classes.square in suggest([7**400, 11**400])
    assert suggest([1 << 10**7]) == [classes.anything]


@pytest.mark.parametrize(
    "args",
    [
        (7,),
        ("259",),
        ([1.5],),
        ([None],),
        (itertools.count(),),
        ([1], 0),
        ([1], 10**9),
        ([1], 9, 0),
    ],
)
def test_bad_requests(args):
    with pytest.raises(InputError):
        suggest(*args)


@pytest.mark.parametrize("top", [1, 2, 4, 25, 64])
def test_the_pool_holds_true_and_distinct_masks(top):
    masks = [mask for _, mask in pool(top)]
    assert masks == [naive_mask(rule, top) for rule, _ in pool(top)]
    assert all(masks) and len(set(masks)) == len(masks)


def test_the_pool_is_settled_since_seeded_puzzles_draw_from_it():
    names = " ".join(rule.name for top in (16, 64) for rule, _ in pool(top))
    assert hashlib.sha256(names.encode()).hexdigest()[:12] == "1d04d91536ae"


def test_topics():
    for topic in TOPICS:
        assert len(pool(36, topic)) >= 8
        assert all(topic in rule.topics for rule, _ in pool(36, topic))
    with pytest.raises(InputError, match="primes, divisibility"):
        pool(36, "cats")


def test_members_of_other_rules():
    assert members({2, 3, 99}, 5) == members(lambda k: 1 < k < 4, 5) == 0b1100
    with pytest.raises(RuleError, match="ZeroDivisionError"):
        members(lambda k: 1 / (k - 2) > 0, 5)
    with pytest.raises(RuleError, match="reads the board"):
        members(classes.shares_factor_with_row, 5)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("multiple of 7", "multiple_of(7)"),
        ("  Divisible  by 7", "multiple_of(7)"),
        ("2 mod 5", "residue(2, 5)"),
        ("between 3 and 9", "between(3, 9)"),
        ("between 3 and 9 and odd", "between(3, 9) & odd"),
        ("divides 60", "divisor_of(60)"),
        ("less than 10", "at_most(9)"),
        ("prime + 1", "prime + 1"),
        ("power of 2 − 1", "power_of(2) - 1"),
        ("one less than a square", "square - 1"),
        ("not prime", "~prime"),
        ("odd primes", "odd & prime"),
        ("odd numbers", "odd"),
        ("perfect square", "square"),
        ("fib", "fibonacci"),
        ("a000217", "triangular"),
        ("brackets", "catalan"),
    ],
)
def test_search_understands(text, name):
    assert search(text)[0].name == name


def test_search_finds_each_class_by_label_name_and_oeis_number():
    for rule in catalog:
        for text in filter(None, (rule.label, rule.name, rule.oeis)):
            assert search(text)[0] == rule


def test_search_puts_fitting_classes_first():
    assert search("") == list(catalog)
    found = search("", [4, 9])
    fits = [rule(4) and rule(9) for rule in found]
    assert set(found) == set(catalog) and fits == sorted(fits, reverse=True)
    assert search("multiple", [14, 21])[0] == classes.multiple_of(7)


@pytest.mark.parametrize("text", ["multiple of 0", "print(1)", "zebra", "not " * 99, "9" * 5000])
def test_search_finds_nothing_for_nonsense(text):
    assert search(text) == []


WORDS = "prime odd not and or ( ) + - 1 0 7 mod between of power ~ & | ² ٣ , residue( than less"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join) | st.text())
def test_any_text_can_be_searched(text):
    assert all(isinstance(rule, classes.NumberClass) for rule in search(text, [3]))
