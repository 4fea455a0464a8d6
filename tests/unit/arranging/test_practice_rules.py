"""Writing rules in practice: the board rates a rule, and never offers one."""

import random
from fractions import Fraction

import pytest

import quetwidgets as qw
from quetwidgets.arranging.tightness import tightness
from quetwidgets.rules.rule import as_rule
from tests.support.hands import Hands

# The neighbors of 7 are 2, 5, 9 and 3: each is one more than a power of 2.
GRID = [[1, 2, 4, 6], [5, 7, 9, 8], [10, 3, 11, 12], [13, 14, 15, 16]]
HIDDEN_LIST = (2, 3, 5, 9)


def rate(rule, number=7):
    return tightness(qw.Arrangement(GRID).position, number, as_rule(rule, "arranging"))


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("2^j + 1", "rule"),
        ("k < 10", "rule"),
        (lambda k: bin(k - 1).count("1") == 1, "rule"),
        ("prime", "misfit"),
        (lambda k: 1 // (k - 5), "misfit"),
        ("k > 0", "any"),
        (qw.classes.anything, "any"),
        ("one of 2, 3, 5, 9", "list"),
        ("one of 2, 3, 5, 9, 11", "list"),
        ("k = 2 or k = 3 or k = 5 or k = 9 or k > 16", "list"),
        ("(k - 2)(k - 3)(k - 5)(k - 9) = 0", "list"),
        ({2, 3, 5, 9}, "list"),
        (lambda k: k in {2, 3, 5, 9}, "list"),
        ("one of 1 + 1, 4 - 1, 6 - 1, 10 - 1", "list"),
        (lambda k: k in HIDDEN_LIST, "list"),
    ],
)
def test_only_a_real_rule_earns_credit(rule, cause):
    rating = rate(rule)
    assert rating.cause == cause
    assert (rating.credit > 0) == (cause == "rule")


def test_a_finite_class_that_is_briefly_put_is_no_list():
    grid = qw.Arrangement([[2, 1, 4, 6], [3, 7, 5, 8], [9, 15, 10, 11], [12, 13, 14, 16]])
    assert tightness(grid.position, 7, as_rule("k divides 15", "arranging")).credit == 1


def test_credit_is_the_share_turned_away_against_the_catalog():
    assert (rate("2^j + 1").credit, rate("k < 10").credit) == (1, Fraction(16 - 9, 16 - 4))
    assert rate("k > 1").credit == Fraction(1, 12)


@pytest.mark.parametrize("seed", range(6))
def test_no_suggestion_is_tighter_than_the_tightest_and_counts_are_plain_counts(seed):
    game = qw.Arrangement.random(4 + seed % 3, seed)
    number, top = random.Random(seed).randint(1, 16), game.n**2
    for rule in game.suggest(number, 30):
        rating = tightness(game.position, number, rule)
        assert rating.fits
        assert rating.tightest <= rating.accepted == sum(map(rule, range(1, top + 1)))


def write(hands, text):
    hands.do("search", text=text)
    return hands.do("pick", text=text, slot=hands.section("picker")["search"]["slot"])


def test_the_box_offers_nothing_and_tells_nothing_before_a_try():
    hands = Hands(qw.Arrangement(GRID), practice=True).do("rule", key=7)
    assert hands.section("picker")["items"] == []
    assert "fill" not in hands.tools()
    assert not hands.do("fill").game.rules
    views = []
    for text in ("k mod 4 = 1", "k mod 1 = 0", "multiple", "pow"):
        views.append(hands.do("search", text=text).section("picker")["items"])
    assert [[set(item) for item in items] for items in views[:2]] == [[set(views[0][0])]] * 2
    assert views[0][0]["detail"] == views[1][0]["detail"]
    assert all("Power" not in item["text"] for items in views for item in items)


def test_slips_are_told_and_recorded_once_for_each_number():
    game = qw.Arrangement(GRID)
    hands = Hands(game, practice=True).do("rule", key=7)
    assert "9" in write(hands, "prime").notice
    assert write(hands, "one of 2, 3, 5, 9").section("confirm")
    assert 7 not in hands.do("decline").game.rules
    write(hands, "2^j + 1")
    assert hands.section("report")["items"][1]["tone"] == "good"
    assert game.record.concepts == {"rules that fit every neighbor": (0, 1), "tight rules": (0, 1)}
    assert not any("state" in item for item in hands.do("rule", key=7).section("tray")["items"])


def test_a_lambda_from_a_cell_is_rated_and_many_at_once_are_not():
    game = qw.Arrangement(GRID)
    hands = Hands(game, practice=True)
    game.rules[7] = lambda k: k < 10
    assert "9 of the 16" in hands.section("report")["items"][1]["text"]
    assert game.record.concepts == {"tight rules": (0, 1), "rules that fit every neighbor": (1, 0)}
    game.fill_rules()
    assert (game.record.right, game.record.wrong) == (1, 1)
    assert hands.section("record Your practice")


def test_in_a_match_only_the_person_is_on_the_record(tmp_path):
    game = qw.Arranging(2, opponent=qw.Computer("easy", seed=1))
    hands = Hands(game, practice=True)
    while game.phase == "placing":
        game.place(next(s["name"] for s in hands.view["scene"]["squares"] if "empty" in s["label"]))
    assert "fill" not in hands.tools()
    assert not write(hands, "k > 4").game.rules
    write(hands, "k > 0").do("confirm")
    assert "no credit" in hands.section("report")["items"][1]["text"]
    assert "no credit" in write(hands, "k > 0").section("confirm")["detail"]
    assert hands.do("confirm").game.phase == "giving"
    assert (game.record.of(1).right, game.record.of(1).wrong, bool(game.record.of(2))) == (1, 3, 0)
    qw.save(game, tmp_path / "match.json")
    assert qw.load(tmp_path / "match.json").record == game.record
