"""A room from both sides: the pupils' sockets, and the teacher's wall."""

import json
import select
import threading

import pytest

import quetwidgets as qw
from quetwidgets.core.grid import squares
from tests.support.games import question
from tests.support.phones import Phone, Teacher
from tests.support.rule_warnings import warns


def shift(m):
    return len(str(m)) + m


def torus(**options):
    rows, columns = [lambda m: shift(m)] * 4, ["m + 2"] * 4
    return qw.Alterations(rows, columns, [("A1", 1), ("C3", 4)], first=1, seed=1, **options)


def move(phone):
    """Play any move on the torus."""
    phone.do("click", square=phone.open_squares[0])
    if any(section["key"] == "doubt" for section in phone.view["sections"]):
        phone.do("choose", index=0)


def play_out(*phones):
    for _ in range(40):
        if any(phone.sync().head["rematch"] for phone in phones):
            return
        move(next(phone for phone in phones if "click a marked" in phone.view["status"]))
    raise AssertionError("The game did not end.")


def test_each_pupil_has_their_own_puzzle_and_a_row_of_marks(opening):
    puzzle = question()
    puzzle.place("A1", 1)
    room = opening(puzzle, pupils=["Ada Lovelace", "Emmy Noether", "Sophie Germain"])
    assert Phone(room.url).admission["names"] == ["Ada Lovelace", "Emmy Noether", "Sophie Germain"]
    assert "not on the list" in Phone(room.url, "Carl").admission["error"]
    ada, emmy = Phone(room.url, "ada  lovelace"), Phone(room.url, "Emmy Noether")
    assert "here already" in Phone(room.url, "Ada Lovelace").admission["error"]
    ada.do("place", square="C1", number=16)
    for number in (7, 9, 11):
        emmy.do("place", square="C1", number=number)
    assert (ada.label("A1"), ada.label("C1")[:6]) == ("A1: empty", "C1: 16")
    wall = Teacher(room).until(lambda state: True)
    first = wall["tiles"][0]["pupils"][0]
    assert (first["name"], first["slips"], first["stuck"]) == ("Emmy Noether", 3, 1)
    assert wall["awaited"] == ["Sophie Germain"]
    assert ["even", 1, 2] in wall["missed"]
    room.close()
    rows = [(mark.name[0], mark.score, mark.status) for mark in room.marks()]
    assert rows == [("A", 2, "valid"), ("E", 0, "forfeit"), ("S", None, "missing")]


def test_a_room_that_nobody_joined_has_marks_to_show_and_save(opening, tmp_path):
    marks = opening(question()).marks()
    assert repr(marks) == "0 pupils."
    for name in ("marks.csv", "marks.xlsx", "marks.html"):
        marks.save(tmp_path / name)
    assert "<b>0 pupils.</b>" in (tmp_path / "marks.html").read_text("utf-8")
    [headings] = (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()
    assert headings.startswith("Name,Score")


@pytest.mark.slow
def test_the_odd_one_plays_the_computer_until_a_partner_takes_its_place(opening):
    room = opening(torus(), pairs=True)
    ada = Phone(room.url, "Ada")
    assert ada.head["against"] == "player 1, against the computer"
    assert "can't do that" in ada.do("opponent", level="none").notice
    ada.do("click", square="A3")
    ada.until(lambda: ada.label("C3").endswith("written by player 2"))
    ben = Phone(room.url, "Ben")
    assert ben.head["against"] == "player 2, against Ada"
    assert ben.label("A1") == "A1: 2, written by player 1"
    assert "not your turn" in ben.do("click", square="B2").notice
    play_out(ada, ben)
    assert sorted((mark.score, mark.best) for mark in room.marks()) == [(0, 1), (1, 1)]
    old = ada.sync().head["session"]
    assert ada.do("rematch").head["session"] == old
    assert ben.sync().head["wish"] == {"own": False, "partner": "Ada"}
    ben.do("rematch"), ada.until(lambda: ada.head["against"] == "player 2, against Ben")
    ben.send({"do": "rematch", "session": old}).wait()
    assert ben.head["session"] == ada.head["session"] != old


def test_the_teacher_pauses_locks_renames_frees_removes_and_pairs_again(opening):
    room = opening(torus(), pairs=True)
    teacher, phones = Teacher(room), [Phone(room.url, name) for name in "ABCD"]
    ada = phones[0].sync()
    teacher.do("pause", on="true")
    assert ada.do("click", square="A3").head["curtain"]  # It was on its way.
    teacher.do("pause", on="false").do("lock", on="true")
    assert ada.sync().label("A1") == "A1: 2, written by player 1"
    assert "locked" in Phone(room.url, "E").admission["error"]
    teacher.do("rename", pupil=0, name="<b>Ada</b>").do("pair")
    assert ada.sync().head["name"] == "<b>Ada</b>"
    assert not ada.head["against"].endswith("B")
    teacher.do("free", pupil=1)
    with pytest.raises(ConnectionError):
        phones[1].until(lambda: False)
    assert Phone(room.url, "b").head["name"] == "B"
    teacher.do("remove", pupil=2)
    phones[2].name = None
    assert phones[2].open().head is None
    assert sorted(teacher.sitters) == ["<b>Ada</b>", "B", "D"]


@pytest.mark.slow
def test_a_rule_is_sent_to_all_and_the_class_moves_on_and_back(opening):
    game = torus()
    room = opening(game, practice=True)
    ada, teacher = Phone(room.url, "Ada"), Teacher(room)
    game.rows["A"] = lambda m: shift(m) + 4
    assert teacher.until(lambda state: state["offer"])["offer"] == "Send row A to all"
    assert room.send_rules() == "Sent row A to 1 game."
    for phone in (ada, Phone(room.url, "Ben")):
        assert "Yes" in phone.sync().do("only", line="row").do("answer", value=6).notice
    ada.do("click", square="A3")
    room.start(qw.Arrangement([[1, 2], [3, 4]]))
    ada.until(lambda: "rules to write" in ada.view["status"])
    assert "not fit" in ada.do("rule", key=1).do("pick", text="k is even").notice
    room.start(torus())
    ada.until(lambda: "Alterations" in ada.view["title"])
    assert ada.label("A1").startswith("A1: 6,")


def test_the_large_board_has_no_name_and_no_grid_that_is_secret(opening):
    match = qw.Arranging(4)
    for spot in squares(4)[::-1]:
        match.place(spot)
    match.fill_rules(), match.give("A1", 15), match.give("D4", 14)
    room = opening(match, pairs=True)
    teacher, ada, ben = Teacher(room), Phone(room.url, "Ada"), Phone(room.url, "Ben")
    ada.sync().do("place", square="B2", number=13), ben.do("place", square="C3", number=12)
    (tile,) = teacher.until(lambda state: True)["tiles"]
    assert {text for text, _ in tile["squares"]} == {""}
    large = teacher.do("enlarge", session=tile["session"]).until(lambda state: "view" in state)
    assert large["view"]["scene"] is None
    assert "Ada" not in json.dumps(large)
    assert not any("C3: 12" in text for text in ada.sync().heard)


@pytest.mark.slow
def test_one_pupils_long_work_and_a_busy_kernel_hold_up_nobody(opening):
    hard = qw.Arrangement.random(9, seed=1)
    hard.fill_rules()
    room = opening(hard.puzzle())
    ada, ben = Phone(room.url, "Ada"), Phone(room.url, "Ben")
    assert "busy" in ada.do("hint").view
    assert "A1: 5" in ben.do("place", square="A1", number=5).label("A1")
    assert "busy" in ada.sync().view


@pytest.mark.slow
def test_one_pupils_costly_formula_holds_up_nobody(opening):
    room = opening(qw.Arrangement.random(4, seed=1))
    ada, ben = Phone(room.url, "Ada"), Phone(room.url, "Ben")
    for phone in (ada, ben):
        phone.do("click", square="A1").do("search", text="k > 2")
    ada.send({"do": "pick", "text": "sum(sum(gcd(i, j), j = 1..9000), i = 1..9000) > k"})
    for square in ("B1", "B2", "B3"):
        ben.do("click", square=square)
    assert select.select([ada.socket.sock], [], [], 0)[0] == []
    assert "can't be computed" in ada.wait().notice


@warns("not the other way round")
def test_a_ring_with_one_rule_is_played_and_shown_on_the_wall(opening):
    room = opening(qw.Puzzle(qw.Grid(1, 6, wrap=True), qw.pairwise(lambda a, b: shift(a) != b)))
    ada = Phone(room.url, "Ada").do("place", square="A1", number=1)
    assert "cannot touch" in ada.do("place", square="A6", number=2).notice
    (tile,) = Teacher(room).until(lambda state: state["tiles"][0]["squares"][5][0])["tiles"]
    assert (tile["columns"], len(tile["squares"])) == (6, 6)


@pytest.mark.slow
def test_a_page_that_has_stopped_reading_holds_up_nobody(opening):
    room = opening(qw.Arranging(10), pairs=True)
    ada, ben = Phone(room.url, "Ada"), Phone(room.url, "Ben")
    for square in range(30):
        ben.socket.send(json.dumps({"do": "hello"}))
        ada.do("number", number=2 * square + 1)
    assert "A1: 59" in ada.do("click", square="A1").label("A1")


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        (question, {"pairs": True}, "a game for two"),
        (lambda: 5, {}, "is not an Arrangement"),
        (question, {"feedback": "loud"}, "feedback is"),
        (question, {"lan": "no"}, "lan is True"),
        (question, {"address": "school.example"}, "where pupils go"),
        (question, {"file": "nowhere/room.db"}, "can't be written"),
        (lambda: torus(opponent=lambda game, lock=threading.Lock(): 0), {}, "a lock"),  # noqa: B008
    ],
)
def test_bad_input_is_named(opening, game, options, cause):
    with pytest.raises(qw.QuetError, match=cause):
        opening(game(), **options)
