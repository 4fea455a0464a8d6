"""Practice on a puzzle: what is kept back, hints by stages, and the record."""

import json
import random
import re
from itertools import pairwise

import pytest

import quetwidgets as qw
from quetwidgets.arranging.board.meanings import examples
from quetwidgets.boards.seat import Seat
from quetwidgets.classes import NumberClass
from quetwidgets.core.grid import squares
from quetwidgets.web.pages import puzzle_page
from tests.support.games import BEST, SAMPLE, filled, match, question
from tests.support.hands import Hands, walking

FEEDBACK = ["live", "on request", "strict"]
RECORD = "record Your practice"


def touching(rows):
    """Each pair of neighbors, both ways round."""
    lines = [*rows, *zip(*rows, strict=True)]
    pairs = {(a, b) for line in lines for a, b in pairwise(line) if a and b}
    return pairs | {(b, a) for a, b in pairs}


def secret_rules(seed):
    """Whatever the seed they read alike, and agree past 16. The sample grid obeys them."""
    chance = random.Random(seed)

    def rule(number):
        members = {
            *chance.sample(range(1, 17), 5),
            *(b for a, b in touching(SAMPLE) if a == number),
        }
        return qw.Rule(
            lambda k: k in members or (k > 16 and k % 3 == 0),
            f"Secret {number}",
            why=lambda k: f"{k} is {'in' if k in members else 'out'}",
        )

    return {number: rule(number) for number in range(1, 17)}


def wander(hands, feedback):
    """All that is seen by one who does everything but ask the judge."""
    chance, seen = random.Random(1), []
    # A live board judges two numbers as soon as they touch.
    places = ["A2", "A4", "B1", "B3", "C2", "C4"] if feedback == "live" else squares(4)
    giving = getattr(hands.game, "phase", "") == "giving"
    verbs = ["rule", "number", "click", "select", "place", "pencil", "erase", "undo", "restart"]
    for _ in range(150):
        do = chance.choice(verbs[:2] if giving else [*verbs, "solve", "explain"])
        k, square = chance.randint(1, 16), chance.choice(places)
        if do in {"solve", "explain"} and not isinstance(hands.game, qw.Puzzle):
            continue
        view = hands.do(do, square=square, number=k, key=k).view
        seen.append((view | {"rev": 0}, hands.panel.still(), hands.game.record))
    return seen


BOARDS = {
    "puzzle": lambda rules, **how: Hands(qw.Puzzle(4, rules, {"D1": 3}), **how),
    "giving": lambda rules, **how: Hands(match("giving", rules), **how),
    "solving": lambda rules, **how: Hands(match("solving", rules), seat=Seat.ONE, **how),
}


@pytest.mark.sampled(9)
@pytest.mark.parametrize("feedback", FEEDBACK)
@pytest.mark.parametrize("board", BOARDS)
def test_no_view_depends_on_what_the_rules_accept_until_the_judge_is_asked(board, feedback):
    def seen(seed, practice):
        return wander(
            BOARDS[board](secret_rules(seed), feedback=feedback, practice=practice), feedback
        )

    assert seen(1, True) == seen(2, True)
    assert feedback == "strict" or seen(1, False) != seen(2, False)


@pytest.mark.parametrize("feedback", FEEDBACK)
def test_nor_does_a_page_but_for_its_judges_tables_and_their_fingerprint(feedback):
    def data(seed):
        page = puzzle_page(qw.Puzzle(4, secret_rules(seed), {"D1": 3}), "P", feedback, True)
        return json.loads(re.search('id="game">(.*?)</script>', page)[1])

    one, other = data(1), data(2)
    assert {key for key in one if one[key] != other[key]} == {"tables", "id"}


@pytest.mark.parametrize("top", [16, 36])
def test_examples_are_true_and_lie_beyond_the_grid_as_do_the_members_that_they_lie_between(top):
    named = [rule for rule in vars(qw.classes).values() if isinstance(rule, NumberClass)]
    both = 0
    for rule in [*named, qw.classes.power_of(3), qw.classes.square + 1]:
        found = examples(rule, top)
        both += len(found) == 2
        for k, accepted in found.items():
            assert k > top and rule(k) == accepted
            between = re.search(r"lies between .*?(\d+) and \d+", rule.why(k))
            assert not between or int(between[1]) > top, rule
    assert both > 0.9 * len(named)


def test_a_rule_gives_its_meaning_and_worked_examples():
    p = qw.Puzzle(
        4, [qw.classes.triangular - 1, "k mod 4 = 3", *[lambda k: [True, False][k // 9]] * 14]
    )
    hands = Hands(p, practice=True)
    shifted, formula, function = (
        [line["text"] for line in hands.do("rule", key=k).section("report")["items"]]
        for k in (1, 2, 3)
    )
    assert shifted[1:3] == [
        "Triangular: A sum 1+2+3+…, counting 0.",
        "44 would fit: 44 + 1 = 45, and 45 = 1+2+3+…+9.",
    ]
    assert formula[:2] == ["31 would fit: 31 mod 4 = 3.", "25 would not fit: 25 mod 4 = 1, not 3."]
    assert function == ["Close"]


def looked_at(hands):
    return {s["name"] for s in hands.view["scene"]["squares"] if "look here" in s["label"]}


def rules_in_use(hands):
    return {int(i["key"]) for i in hands.section("rules")["items"] if i.get("mark") == "◆"}


@pytest.mark.parametrize("level", ["starter", "easy", "medium"])
def test_only_a_hints_argument_names_both_the_number_and_its_square(level):
    p = qw.Puzzle.generate(4, level, 3)
    hands, empty = Hands(p, practice=True), 16 - p.score
    while (hint := p.hint()).square:
        placed = {k for _, k in filled(p.grid)}
        for _ in range(2):
            said = hands.do("hint").notice
            named = {*map(int, re.findall(r"\b\d+\b", said)), *rules_in_use(hands)} - placed
            if named:
                assert (named, looked_at(hands)) == ({hint.number}, set())
                assert hint.square not in said
        assert " ".join(at.notice for at in walking(hands.do("hint"))) == hint.reason
        assert hint.square in looked_at(hands)
        hands.do("hint")
    assert (p.score, p.record.hints, p.record.challenges) == (16, 3 * empty, ())


def write(hands, rows):
    for square, k in filled(rows):
        if "given" not in hands.label(square):
            hands.do("place", square=square, number=k)
    return hands


@pytest.mark.parametrize("feedback", FEEDBACK)
def test_the_record_holds_each_claim_that_the_judge_has_answered(feedback):
    p = qw.Puzzle.generate(4, "easy", 1)
    hands, chance, judged = Hands(p, feedback=feedback, practice=True), random.Random(4), set()
    asks = {"live": "hello", "on request": "check", "strict": "submit"}[feedback]
    free = [square for square in squares(4) if square not in p.givens]
    for turn in range(40):
        hands.do("place", square=chance.choice(free), number=chance.randint(1, 16))
        if feedback == "live" or turn % 10 == 9:
            judged |= touching(hands.do(asks).game.grid)
        if turn % 3 == 0:
            hands.do("undo")
        claimed = judged - {(4, 1), (1, 4)}  # These two are given side by side.
        wrong = sum(not p.rules[a](b) for a, b in claimed)
        assert (p.record.right, p.record.wrong) == (len(claimed) - wrong, wrong)
    primes = [(a, b) for a, b in claimed if p.rules[a].label in {"Prime", "Prime + 1"}]
    assert sum(p.record.concepts["prime"]) == len(primes)


@pytest.mark.parametrize("feedback", FEEDBACK)
def test_the_summary_and_the_solver_wait_until_the_puzzle_is_done(feedback):
    p = qw.Puzzle.generate(4, "easy", 1)
    hands = Hands(p, feedback=feedback, practice=True)
    assert not {"solve", "explain"} & {*hands.tools()} and not hands.section(RECORD)
    assert not hands.do("solve").game.history and not hands.do("explain").view.get("replay")
    write(hands, p.solve().grid)
    assert bool(hands.section(RECORD)) == ("solve" in hands.tools()) == (feedback == "live")
    assert "46 of 46 right" in hands.do("submit").section(RECORD)["items"][0]["text"]
    assert ("explain" in hands.tools()) == (feedback != "strict")


def test_a_puzzle_that_cannot_be_filled_is_done_at_its_best_score():
    hands = Hands(question(), practice=True).do("submit")
    assert "More can be filled" in hands.notice and "solve" not in hands.tools()
    assert "No grid scores more" in write(hands, BEST).do("submit").notice
    record = hands.game.record
    assert hands.do("solve").do("check").game.record == record and not record.hints


def test_a_number_that_a_hint_has_told_is_no_first_try_even_on_a_later_board():
    p = qw.Puzzle.generate(4, "easy", 1)
    hint, hands = p.hint(), Hands(p, feedback="on request", practice=True)
    hands.do("hint").do("hint").do("hint").do("place", square=hint.square, number=hint.number)
    Hands(p, feedback="on request", practice=True).do("check")
    assert (hands.do("check").game.record.challenges, p.record.hints) == ((), 3)


@pytest.mark.parametrize("feedback", FEEDBACK)
def test_in_a_match_each_player_has_a_record_that_is_shown_at_the_end(feedback):
    game = match("solving")
    one, two = (Hands(game, seat=s, feedback=feedback, practice=True) for s in (Seat.ONE, Seat.TWO))
    one.do("place", square="C1", number=5).do("submit").do("confirm")
    assert "first try" not in json.dumps([one.view, two.view])
    two.do("place", square="A2", number=4).do("submit").do("confirm")
    assert (game.record.of(1).wrong > 0, game.record.of(2).right) == (True, 2)
    assert "2 of 2 right" in json.dumps(two.view) and "2 of 2 right" not in json.dumps(one.view)
