"""Walking through a hint's argument on a board."""

import re

import pytest

import quetwidgets as qw
from quetwidgets.boards.panel import Handout
from tests.support.hands import Hands, walking


def puzzle():
    return qw.Puzzle.generate(5, "medium", 3)


def lit(hands):
    return {int(item["key"]) for item in hands.section("rules")["items"] if item.get("mark")}


def on_trial(hands):
    labels = " ".join(spot["label"] for spot in hands.view["scene"]["squares"])
    return {(square, int(k)) for square, k in re.findall(r"(\w+): (\d+), on trial", labels)}


def expect_steps(boards, hints, said):
    """Each screen tells the next few steps, with their rules and their trial, and no others."""
    steps = [step for hint in hints for step in hint.steps]
    for hands in boards:
        text, told = said(hands), []
        while text:
            told.append(steps.pop(0))
            assert text.startswith(told[-1].text)
            text = text[len(told[-1].text) + 1 :]
        assert sum(bool(step.rules) for step in told) <= 1
        assert lit(hands) == {k for step in told for k in step.rules}
        if told[0].kind not in {"lift", "search"}:
            assert on_trial(hands) == {*told[0].trial}
    assert not steps


@pytest.mark.parametrize("wrong", [{}, {"D2": 13}, {"D2": 13, "C1": 4}, {"A1": 4, "A2": 6}])
def test_each_step_shows_its_own_rules_and_trial_and_changes_nothing(wrong):
    p = puzzle()
    for square, k in wrong.items():
        p.place(square, k)
    hands, grid = Hands(p).do("click", square="D1").do("hint").do("hint"), p.grid
    assert not any(item.get("pressed") for item in hands.section("rules")["items"])
    expect_steps(walking(hands), [p.hint()], lambda at: at.notice)
    assert hands.do("walk", to="next").game.grid == grid
    assert hands.do("hint").game.score == (1 if wrong else 2) and not on_trial(hands)


def test_step_through_has_the_same_steps():
    p = qw.Puzzle.generate(5, "hard", 3)
    hands = Hands(p).do("explain")
    frames = (hands.do("step", by=1) for _ in range(int(hands.view["title"].split()[-1])))
    expect_steps(frames, p.explain(), lambda at: at.view["status"])
    assert not any("empty" in spot["label"] for spot in hands.view["scene"]["squares"])


def test_back_stays_within_the_argument_and_walking_is_no_further_hint():
    p = puzzle()
    hands = Hands(p, practice=True).do("walk", to="next").do("hint").do("hint")
    assert hands.do("walk", to="next").notice.startswith("Find the unused numbers")
    said = [at.notice for at in walking(hands.do("hint"))]
    assert [hands.do("walk", to="back").notice for _ in said] == [*said[-2::-1], said[0]]
    assert (p.record.hints, p.record.challenges) == (3, ())


def test_the_tray_and_the_squares_show_what_a_step_leaves():
    p = puzzle()
    p.place("D2", 13), p.place("C1", 4)
    hands = next(at for at in walking(Hands(p).do("hint").do("hint")) if "Only 20" in at.notice)
    assert hands.label("C1") == "C1: empty" and "could hold 20" in hands.label("D3")
    assert [i["text"] for i in hands.section("tray")["items"] if i.get("disabled")] == ["10", "13"]


def test_a_square_is_told_from_the_first_step_on():
    p = puzzle()
    hands = Hands(p, handout=Handout(lambda: p, alone=True)).do("hint")
    assert "earns no mark" in hands.notice and not hands.do("walk", to="next").panel.told
    assert hands.do("hint").panel.told == {"D2"} and "19 goes" not in hands.notice


def test_a_strict_board_walks_nowhere():
    hands = Hands(puzzle(), feedback="strict").do("hint").do("walk", to="next")
    assert not hands.notice and not lit(hands) and "back" not in hands.tools()
