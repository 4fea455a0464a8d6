"""Pencil marks, Start again, and reading a rule without doing anything."""

import json

import pytest

import quetwidgets as qw
from quetwidgets.arranging.answers import answer_code
from quetwidgets.boards.seat import Seat
from tests.support.games import SAMPLE, match, question, still
from tests.support.hands import Hands
from tests.support.paths import ROOT

FIXTURE = ROOT / "tests/fixtures/format-2/marks.json"


def pencilled(hands, square, *numbers):
    hands.do("pencil").do("click", square=square)
    for k in numbers:
        hands.do("number", number=k)
    return hands.do("pencil")


def test_marks_are_toggled_lie_under_a_number_and_are_erased_after_it():
    hands = pencilled(Hands(question()), "A1", 9, 4, 12, 9)
    assert hands.label("A1") == "A1: empty, pencilled 4 and 12"
    assert hands.do("number", number=4).label("A1") == "A1: 4"
    assert hands.do("rub").label("A1") == "A1: empty, pencilled 4 and 12"
    assert hands.do("rub").label("A1") == "A1: empty"
    assert hands.do("undo").label("A1") == "A1: empty, pencilled 4 and 12"


def test_a_held_number_is_pencilled_on_one_square_after_another():
    hands = Hands(question()).do("pencil").do("number", number=7)
    hands.do("click", square="A1").do("click", square="B2").do("click", square="A1")
    assert hands.game.position.marks == {(5, 7)}


@pytest.mark.parametrize(
    ("square", "number", "words"),
    [("D1", 5, "holds a number"), ("A1", 17, "not on this board"), ("A1", 16, "room for 9")],
)
def test_a_mark_that_cannot_be_made_is_refused(square, number, words):
    hands = pencilled(Hands(question()), "A1", *range(4, 13)).do("pencil")
    before = hands.game.position
    assert words in hands.do("place", square=square, number=number).notice
    assert hands.game.position is before


def test_start_again_is_one_move():
    hands = pencilled(Hands(question()), "A1", 4).do("place", square="B1", number=9)
    before = hands.game.position
    assert hands.do("restart").game.position == question().position
    assert hands.do("undo").game.position == before


def test_marks_are_nothing_to_the_judge_the_code_the_hints_or_a_check():
    plain, hands = question(), Hands(question(), feedback="on request")
    plain.place("C1", 5)
    pencilled(hands.do("place", square="C1", number=5).do("check"), "A1", 4, 5)
    p = hands.game
    assert (answer_code(p), p.check(), p.hint()) == (
        answer_code(plain),
        plain.check(),
        plain.hint(),
    )
    assert hands.section("Faults")


def test_a_file_is_of_format_2_only_if_it_has_marks(tmp_path):
    def version(game):
        qw.save(game, tmp_path / "p.json")
        back = qw.load(tmp_path / "p.json")
        assert (back.history, back.undone) == (game.history, game.undone)
        return json.loads((tmp_path / "p.json").read_text("utf-8"))["version"]

    hands = Hands(question()).do("place", square="A1", number=4).do("restart").do("rub")
    assert version(hands.game) == 1
    assert version(pencilled(hands, "A1", 4).game) == version(hands.do("undo").game) == 2


def test_stored_marks_open_and_damaged_ones_are_named(tmp_path):
    p = qw.load(FIXTURE)
    assert (p.position.marks_on(0), p.grid[1][0]) == ((4, 9), 9)
    p.redo()
    assert p.position == question().position
    for numbers in ([17], ["4"], 4, [1] * 10):
        document = json.loads(FIXTURE.read_text("utf-8"))
        document["history"][0]["numbers"] = numbers
        (tmp_path / "bad.json").write_text(json.dumps(document))
        with pytest.raises(qw.FileError, match=r"history\[0\]"):
            qw.load(tmp_path / "bad.json")


def test_a_players_marks_are_saved_and_nobody_else_sees_them(tmp_path):
    game = match("solving")
    others = [Hands(game, seat=seat) for seat in (Seat.TWO, Seat.SPECTATOR, Seat.BOTH)]
    own = pencilled(Hands(game, seat=Seat.ONE), "B2", 8, 9)
    assert "pencilled 8 and 9" in own.label("B2")
    pictures = [still(game), *(hands.panel.still() for hands in [*others, Hands(game.puzzles[1])])]
    assert "pencilled" not in repr(pictures) + json.dumps([hands.view for hands in others])
    qw.save(game, tmp_path / "m.json")
    assert qw.load(tmp_path / "m.json").puzzles[1].position.marks_on(5) == (8, 9)


@pytest.mark.parametrize(
    "make", [lambda: Hands(question()), lambda: Hands(match("solving")).do("ready")]
)
def test_reading_a_rule_keeps_the_selected_square_and_the_held_number(make):
    hands = make().do("place", square="A1", number=4).do("click", square="C3").do("rule", key=4)
    assert hands.section("report")["heading"].startswith("Rule 4")
    assert hands.label("A1") == "A1: 4, its rule is open"
    hands.do("number", number=7).do("number", number=8).do("rule", key=7).do("click", square="A4")
    assert [hands.label(s).split(",")[0] for s in ("A1", "C3", "A4")] == ["A1: 4", "C3: 7", "A4: 8"]


def test_reading_a_rule_does_not_choose_the_gift():
    hands = Hands(match("giving")).do("rule", key=5)
    assert hands.section("report")["heading"].startswith("Rule 5")
    assert hands.do("click", square="A1").game.turn == 1
    hands.do("rule", key=6).do("number", number=2)
    assert str(hands.game.history[-1]) == "2 given on A1"


@pytest.mark.parametrize("practice", [False, True])
def test_reading_a_written_rule_keeps_the_one_that_is_being_written(practice):
    hands = Hands(match("ruling"), practice=practice)
    hands.game.rules[1] = qw.classes.even
    hands.do("rule", key=6).do("rule", key=1)
    cards = [part["heading"] for part in hands.view["sections"] if part["key"] == "report"]
    assert (hands.section("picker")["search"]["slot"], cards) == ("6", ["Rule 1: Even"])


def test_reading_a_rule_of_an_arrangement_keeps_a_swap_and_a_half_typed_rule():
    hands = Hands(qw.Arrangement.sample()).do("click", square="A1").do("swap").do("rule", key=7)
    assert hands.section("report")["heading"].startswith("Rule 7")
    assert hands.do("click", square="A2").game.grid[0][:2] == [4, 1]
    hands = Hands(qw.Arrangement(SAMPLE, {7: qw.classes.even})).do("click", square="A1")
    box = hands.do("search", text="k mod").do("rule", key=7).section("picker")["search"]
    assert (box["slot"], box["text"]) == ("1", "k mod")


@pytest.mark.parametrize("projector", [False, True])
@pytest.mark.parametrize("practice", [False, True])
@pytest.mark.parametrize("feedback", ["live", "on request", "strict"])
def test_no_toolbar_has_more_than_six_buttons_in_sight(feedback, practice, projector):
    games = [question(), qw.Arrangement(SAMPLE), *map(match, ["ruling", "giving", "solving"])]
    for game in games:
        hands = Hands(game, feedback=feedback, practice=practice, projector=projector).do("ready")
        assert sum(not tool.get("seldom") for tool in hands.view["tools"]) <= 6


def test_a_number_out_of_range_still_selects_its_square():
    hands = Hands(question()).do("place", square="B3", number=0)
    assert "not on this board" in hands.notice
    assert hands.do("number", number=5).game.grid[1][2] == 5
