"""After any actions but those that reveal, nothing hidden is in a board's view or its picture."""

import re

import pytest

import quetwidgets as qw
from quetwidgets.boards.seat import Seat
from tests.support.games import played
from tests.support.hands import Hands
from tests.support.hidden_soak import (
    GridLesson,
    MatchLesson,
    TorusLesson,
    looks,
    soak_hidden,
    text_of,
)


@pytest.mark.slow
def test_no_lesson_on_a_grid_shows_what_was_not_revealed():
    made = soak_hidden(GridLesson, 70, 40, "tests")
    assert made["compared"] > 1000 and made["checked"] == 2800
    assert min(made[do] for do in ("solve", "restart", "undo", "redo", "hint", "click")) > 15


@pytest.mark.slow
def test_no_lesson_on_the_torus_shows_a_turn_before_reveal():
    made = soak_hidden(TorusLesson, 9, 40, "tests")
    assert made["compared"] > 150
    assert min(made[do] for do in ("only", "solve", "hint", "reveal", "undo", "rule")) > 3


@pytest.mark.parametrize(("lesson", "lessons"), [(GridLesson, 7), (TorusLesson, 1)])
def test_nor_does_one_of_the_first_few(lesson, lessons):
    assert soak_hidden(lesson, lessons, 40, "tests")["compared"] > 10 * lessons


@pytest.mark.sampled(4)
@pytest.mark.parametrize("seat", Seat)
def test_no_seat_sees_the_hidden_grid_or_the_rivals(seat):
    made = soak_hidden(MatchLesson, 4, 50, seat.name, seat=seat)
    assert made["giving"] > 8 and made["solving"] > 80


def puzzle(**options):
    return Hands(qw.Puzzle.generate(4, "easy", 1), projector=True, **options)


def in_sight(hands):
    """The squares that have a number, on the board or in its picture."""
    view, still = looks(hands)
    labels = [spot["label"] for spot in view["scene"]["squares"]]
    labels += [spot.label for spot in still.scene.squares]
    return {label[:2] for label in labels if re.match(r"..: \d", label)}


def button(hands, key):
    return next(tool for tool in hands.view["tools"] if tool["key"] == key)


@pytest.mark.parametrize("deeds", ["undo redo", "restart undo", "undo solve", "restart solve"])
def test_a_hidden_solution_stays_hidden(deeds):
    hands = puzzle().do("hide_numbers").do("solve")
    for do in deeds.split():
        assert not in_sight(hands.do(do)) and hands.panel.hides
    assert hands.game.score == 16
    assert in_sight(hands.do("click", square="B2").do("undo").do("redo")) == {"B2"}
    assert len(in_sight(hands.do("hide_numbers"))) == 16 and not hands.panel.hides


def test_numbers_are_hidden_until_show_numbers_even_while_none_is_covered():
    empty = Hands(qw.Arrangement.sample().puzzle(), projector=True).do("hide_numbers")
    assert not in_sight(empty.do("solve"))
    hands = puzzle().do("hide_numbers")
    for square in hands.game.givens:
        hands.do("click", square=square)
    assert "Faults" in text_of(
        hands.do("place", square="A1", number=1).do("place", square="A2", number=1)
    )
    assert in_sight(hands.do("restart").do("solve")) == set(hands.game.givens)


def test_a_guess_that_was_erased_does_not_show_through_the_solution():
    hands = puzzle().do("hide_numbers")
    hint = hands.game.hint()
    assert in_sight(hands.do("place", square=hint.square, number=hint.number)) == {hint.square}
    assert not in_sight(hands.do("erase", square=hint.square).do("solve"))
    assert in_sight(hands.do("undo").do("undo")) == {hint.square}


def test_pencil_marks_are_hidden_with_the_numbers():
    hands = puzzle().do("pencil")
    square = hands.game.hint().square
    hands.do("place", square=square, number=7).do("hide_numbers")
    assert hands.label(square) == f"{square}: empty, pencil marks hidden"
    assert "is hidden" in hands.do("place", square=square, number=8).notice
    hands.do("click", square=square).do("number", number=8)
    assert hands.label(square).endswith("pencilled 7 and 8")


def test_step_through_asks_before_it_shows_a_hidden_solution():
    hands = puzzle().do("hide_numbers").do("solve").do("explain")
    assert not hands.view["replay"]
    hands.do("confirm").do("look", at=99)
    assert in_sight(hands) == set(hands.game.shape.squares) - set(hands.game.givens)
    assert not in_sight(hands.do("resume"))


@pytest.mark.parametrize(("do", "score"), [("solve", 16), ("explain", 5)])
def test_a_search_that_ends_after_hide_numbers_shows_nothing(do, score):
    hands = puzzle().do(do, wait=False).do("hide_numbers")
    assert not in_sight(hands) and not hands.view["replay"] and hands.game.score == score


def test_the_record_of_practice_waits_for_the_rules_that_it_names():
    hands = puzzle(practice=True)
    hands.game.fill(hands.game.solve().grid)
    assert "Your practice" in text_of(hands.do("submit"))
    concepts = set(hands.game.record.concepts) - {"square"}  # That word is in every view.
    text = text_of(hands.do("hide_rules").do("submit"))
    assert concepts and not [concept for concept in concepts if concept in text]


def test_a_rule_that_a_cell_assigns_is_hidden_though_the_old_one_was_revealed():
    hands = puzzle().do("hide_rules").do("rule", key=3)
    hands.game.rules[3] = qw.Rule("k > 2", "A secret")
    assert "A secret" not in text_of(hands)
    assert "A secret" in text_of(hands.do("rule", key=3))


def test_an_arrangement_neither_replays_nor_changes_a_rule_while_it_hides():
    hands = Hands(qw.Arrangement.sample(), projector=True).do("click", square="B2").do("change")
    pick, label = hands.section("picker")["items"][0]["intent"], hands.game.rules[3].label
    hands.do("hide_rules")
    assert label not in text_of(hands.send(pick)) + text_of(hands.do("replay"))


def test_the_picture_of_an_arrangement_has_no_faults_until_check():
    a = qw.Arrangement.sample()
    a.swap(1, 7)
    hands = Hands(a, feedback="on request")
    assert "cannot touch" not in text_of(hands)
    assert "cannot touch" in hands.do("check").channel.still().caption


def torus():
    return Hands(qw.Alterations.sample(seed=1), projector=True)


@pytest.mark.parametrize(
    ("make", "key"), [(puzzle, "hide_numbers"), (puzzle, "hide_rules"), (torus, "hide")]
)
def test_hide_pressed_twice_on_a_busy_board_hides(make, key):
    hands = make()
    hide = button(hands, key)["intent"]
    assert hands.send(hide).send(hide).panel.hides
    assert not hands.send(button(hands, key)["intent"]).panel.hides


def test_a_card_reveals_nothing_and_narrows_what_reveal_shows():
    hands = torus().do("hide").do("only", line="row")
    assert hands.panel.hides and "open by" not in text_of(hands)
    marked = re.findall(r"open by (\w+)", str(hands.do("reveal").view))
    assert set(marked) == {"row"}


def test_the_rule_box_works_out_no_values_while_the_moves_are_hidden():
    hands = torus().do("hide").do("rule", key="B").do("change").do("search", text="m^2 + 7000")
    assert "7004" not in text_of(hands) and "7004" in text_of(hands.do("reveal"))


def small_torus():
    game = qw.Alterations([qw.alter.plus(1)] * 4, [qw.alter.collatz] * 4, seed=1)
    return Hands(game, projector=True).do("hide")


def test_a_hint_tells_its_own_move_and_none_of_the_next_turn():
    hands = small_torus().do("reveal").do("hint").do("hint")
    told = re.findall(r"[A-D]\d", hands.notice)
    assert told == [hands.do("hint").game.history[-1].to]


def test_winning_moves_says_that_it_reveals():
    hands = small_torus()
    assert button(hands, "rate")["text"] == "Reveal winning moves"
    assert "open by" in text_of(hands.do("rate")) and not hands.panel.hides


def test_the_last_turn_is_revealed_as_any_other_and_then_comes_the_replay():
    hands = small_torus()
    played(hands.game)
    assert {"reveal", "hide"} <= set(hands.tools()) and "replay" not in hands.tools()
    assert not hands.do("replay").do("blunder").view["replay"]
    assert hands.do("reveal").do("replay").view["replay"]


@pytest.mark.parametrize("feedback", ["live", "on request", "strict"])
@pytest.mark.parametrize("hide", ["hide_numbers", "hide_rules"])
def test_a_full_hidden_puzzle_names_no_button_that_it_lacks(feedback, hide):
    a = qw.Arrangement.sample()
    hands = Hands(puzzle := a.puzzle(), projector=True, feedback=feedback).do(hide)
    puzzle.fill(a.grid)
    for square in puzzle.shape.squares:
        named = re.findall(r"press (\w+)", hands.do("click", square=square).view["status"])
        assert {*named} <= {tool["text"] for tool in hands.view["tools"]}
    assert bool(named) == (feedback != "live" and hide == "hide_numbers")


def test_a_game_that_ends_with_its_moves_hidden_can_be_revealed():
    hands = Hands(g := qw.Alterations.preset("tiny", seed=1), projector=True).do("hide")
    while g.moves():
        g.play(g.moves()[0])
    assert "reveal" in hands.tools() and "replay" not in hands.tools()
    assert "replay" in hands.do("reveal").tools()
