"""Writing rules in practice: the board rates a rule, and never offers one."""

import random
import re
from fractions import Fraction

import pytest

import quetwidgets as qw
from quetwidgets.arranging.tightness import TIGHT, tightness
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
        ("k < 4 or k = 5 or k = 9", "list"),
        ("k < 4 or 4 < k < 6 or 8 < k < 10", "list"),
        ("k = 2 or k = 2 or k = 3 or k = 3 or k > 4", "list"),
        ("k^2 in {4, 9, 25, 81}", "list"),
        ("k is odd and k ≠ 7 and k ≠ 11 and k ≠ 15 or k < 3", "list"),
        ("k = 2^j + 1 and k < 10", "rule"),
        ("(k is prime or k is a square) and 1 < k < 10", "rule"),
    ],
)
def test_only_a_real_rule_earns_credit(rule, cause):
    rating = rate(rule)
    assert rating.cause == cause
    assert (rating.credit > 0) == (cause == "rule")


def around(*numbers):
    """A grid, and the number in it that has just these neighbors."""
    home, near = {2: (0, (1, 4)), 3: (1, (0, 2, 5)), 4: (5, (1, 4, 6, 9))}[len(numbers)]
    rest = [k for k in range(1, 17) if k not in numbers]
    cells = [numbers[near.index(s)] if s in near else rest.pop() for s in range(16)]
    return qw.Arrangement([cells[s : s + 4] for s in range(0, 16, 4)]).position, cells[home]


@pytest.mark.parametrize(
    ("text", "neighbors", "cause", "is_doubted"),
    [
        ("k<3 or k=5 or k=13", (1, 2, 5, 13), "list", True),
        ("k=5 or k=13", (5, 13), "list", False),
        ("k is prime or k = 1", (1, 3, 7), "rule", True),
        ("k^2 + 39 = 16k", (3, 13), "rule", True),
        ("k is odd and k < 8", (1, 3, 5, 7), "rule", False),
        ("k is prime and 2 < k < 12", (3, 5, 7, 11), "rule", False),
        ("k between 3 and 5", (3, 5), "rule", False),
        ("k mod 9 = 7", (7, 16), "rule", False),
        ("k mod 7 = 2", (2, 9), "rule", False),
        ("k^2 mod 17 = 1", (1, 16), "rule", False),
        ("k is prime and k ≠ 2", (3, 7, 11), "rule", False),
    ],
)
def test_tight_rules_are_no_lists_and_what_lies_between_is_doubted(
    text, neighbors, cause, is_doubted
):
    rating = tightness(*around(*neighbors), as_rule(text, "arranging"))
    assert (rating.cause, bool(rating.doubt)) == (cause, is_doubted)


def test_no_class_with_a_bound_is_a_list_and_none_with_two_names_is_a_rule():
    draw = random.Random(1)
    ideas = ["k is prime", "k is odd", "k divides 24", "k mod 3 = 1", "k + 1 is prime"]
    for idea, bound in [(idea, bound) for idea in ideas for bound in range(8, 16)]:
        bounded = as_rule(f"{idea} and k < {bound}", "arranging")
        inside = [k for k in range(1, 17) if bounded(k)]
        assert tightness(*around(*inside[-4:]), bounded).cause == "rule"
        a, b = draw.sample([k for k in range(1, 17) if k not in inside], 2)
        padded = as_rule(f"{idea} and k < {bound} or k = {a} or k = {b}", "arranging")
        assert tightness(*around(a, b, *inside[:2]), padded).cause == "list"


def test_a_rule_copied_from_the_board_of_lesson_5_is_not_tight():
    grid = [[1, 6, 2, 7], [11, 8, 3, 15], [4, 14, 9, 5], [10, 13, 12, 16]]
    root, square = qw.classes.primitive_root(17), qw.classes.power_mod(2, 17)
    rules = dict.fromkeys([2, 4, 8, 13, 15], root) | dict.fromkeys([5, 6, 11, 12, 14], square)
    position = qw.Arrangement(grid, rules).position
    answers = {1: "2", 7: "4", 10: "16", 16: "8"}
    answers = {k: f"k^2 mod 17 = {r}" for k, r in answers.items()}
    for number, text in (answers | {3: "ord(k, 17) = 8", 9: "k^4 mod 17 = 13"}).items():
        copied = max(tightness(position, number, rule).credit for rule in (root, square))
        assert 0 < copied < TIGHT
        assert tightness(position, number, as_rule(text, "arranging")).credit == 1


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


def test_a_given_rule_is_defined_and_the_pupils_own_is_rated_after_a_restart_too(tmp_path):
    def card(hands, number):
        return " ".join(x["text"] for x in hands.do("rule", key=number).section("report")["items"])

    game = qw.Arrangement(GRID, {1: qw.classes.power_mod(3, 17)})
    hands = write(Hands(game, practice=True).do("rule", key=7), "2^j + 1")
    qw.save(game, tmp_path / "game.json")
    for board in hands, Hands(qw.load(tmp_path / "game.json"), practice=True):
        given = card(board, 1)
        assert "same remainder mod 17 as some power of 3" in given and "redit" not in given
        assert "Full credit" in card(board, 7)


@pytest.mark.parametrize(("number", "around"), [(7, {2, 3, 5, 9}), (16, {12, 15})])
def test_a_rule_is_refused_only_for_a_neighbor_that_it_turns_away(number, around):
    for rule in (rule for rule in qw.classes.catalog if not rule.reads_board):
        blamed = re.findall(r"does not fit the neighbor (\d+)", rate(rule, number).sentence)
        refused = {k for k in around if not rule(k)}
        assert {*map(int, blamed)} <= refused and len(blamed) == bool(refused)
