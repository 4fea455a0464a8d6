"""What a projector board hides stays hidden through hints, faults, Step through and Solve."""

import json
import re

import pytest

import quetwidgets as qw
from quetwidgets.core.grid import squares
from tests.support.games import question
from tests.support.hands import Hands, walking


def helped(hands):
    """Every view of a lesson that makes a mistake, and then takes all the help there is."""
    empty = [square for square in squares(4) if "empty" in hands.label(square)]
    for square in empty[:2]:
        yield hands.do("place", square=square, number=2).view
    yield hands.do("check").view
    yield hands.do("submit").view
    for _ in range(25):
        yield hands.do("hint").view
    yield hands.do("explain").view
    assert bool(hands.section("confirm")) == ("Show numbers" in json.dumps(hands.view))
    for _ in range(60):
        yield hands.do("step", by=1).view
    yield hands.do("resume").do("solve").view
    yield hands.do("replay").view
    for square in squares(4):
        yield hands.do("select", square=square).view


@pytest.mark.parametrize("make", [question, lambda: qw.Puzzle.generate(4, "medium", 2)])
def test_no_help_tells_a_hidden_rule(make):
    p = make()
    secrets = {words.lower() for rule in p.rules.values() for words in (rule.label, rule.wants)}
    secrets |= {"read by", "refuse"}

    def told(hands):
        text = json.dumps([*helped(hands), repr(hands.panel.still())], ensure_ascii=False).lower()
        return {secret for secret in secrets if secret in text}

    assert not told(Hands(p.copy(), projector=True).do("hide_rules"))
    assert len(told(Hands(p.copy(), projector=True))) > 10


def test_no_help_tells_a_hidden_number():
    p = qw.Puzzle.generate(4, "easy", 1)
    hint = p.hint()
    p.place(hint.square, hint.number)
    hidden = {**p.givens, hint.square: hint.number}
    hands = Hands(p, projector=True).do("hide_numbers")
    assert not any(item.get("disabled") for item in hands.section("tray")["items"])
    refusals = [hands.do("erase", square=square).view for square in hidden]
    for view in [*refusals, *helped(hands)]:
        said = f"{view['status']} {(view['notice'] or {}).get('text', '')}"
        said = re.sub(r"\d+ of 16|scores \d+|(?<=\d: ).*", "", said)
        assert not {*map(int, re.findall(r"\b\d+\b", said))} & {*hidden.values()} - {2}, said
        for spot in view["scene"]["squares"]:
            assert spot["name"] not in p.givens or "hidden" in spot["label"]
    assert p.score == 16


def test_a_hint_gives_its_reason_once_the_rules_that_it_uses_are_shown():
    p = qw.Puzzle.generate(4, "easy", 1)
    hint, hands = p.hint(), Hands(p, projector=True).do("hide_rules").do("hint").do("hint")
    assert hands.notice.startswith(f"{hint.number} goes on {hint.square}. The reason would")
    for k in hint.rules:
        hands.do("rule", key=k)
    assert " ".join(at.notice for at in walking(hands)) == hint.reason


def test_no_step_is_told_while_a_rule_of_the_deciding_one_is_hidden():
    p = qw.Puzzle.generate(5, "medium", 3)
    hands = Hands(p, projector=True).do("hide_rules").do("hint").do("hint")
    for k in {*p.hint().rules} - {13}:
        hands.do("rule", key=k)
    view = json.dumps(hands.do("walk", to="next").view)
    assert "The reason would" in view and not re.search("Multiple of 10|trial|could hold", view)
    assert hands.do("rule", key=13).view["status"] == "Step 1 of 6."


def test_a_hidden_number_of_an_arrangement_is_not_dragged_or_undone_into_sight():
    a = qw.Arrangement.sample()
    a.swap("A1", "A4")
    hands = Hands(a, projector=True).do("hide_numbers").do("click", square="A1")
    assert "hidden number stays" in hands.do("drag", square="B1", to="A1").notice
    hands.do("undo")
    assert (hands.label("A1"), hands.label("A4")) == ("A1: hidden", "A4: hidden")
    assert hands.do("redo").label("A1") == "A1: 16"
