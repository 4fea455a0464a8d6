"""Whose room it is, and which game: nothing done to one class or pupil changes another's mark."""

import os
import shutil

import pytest

import quetwidgets as qw
from tests.integration.test_room import move, play_out, torus
from tests.support.games import match, question
from tests.support.paths import ROOT
from tests.support.phones import Phone, Teacher

pytestmark = pytest.mark.slow


def table(marks):
    return {mark.name: mark.score for mark in marks}


def crash(room):
    room._process.child.kill()
    with pytest.raises(qw.QuetError, match="closed"):
        room.marks()


def squares_of(phone):
    return [spot["label"].split(",")[0] for spot in phone.sync().view["scene"]["squares"]]


def work(phone):
    """Put the least unused number on the first empty square."""
    shown = dict(label.split(": ") for label in squares_of(phone))
    number = next(k for k in range(1, 17) if str(k) not in shown.values())
    return phone.do("place", square=next(s for s in shown if shown[s] == "empty"), number=number)


def first_class(room):
    return [Phone(room.url, name).do("place", square="C1", number=16) for name in ("Ada", "Ben")]


@pytest.mark.parametrize("ending", ["left open", "gone", "crashed", "crashed long ago"])
def test_the_same_cell_keeps_the_next_class_apart(opening, ending):
    room = opening(question())
    old = first_class(room)
    Teacher(room).do("pause", on="true")
    if "crashed" in ending:
        crash(room)
    if "long ago" in ending:
        os.utime(room.file, (0, 0))
    room = opening(question())
    left_open = (
        [phone.open() for phone in old] if ending in {"left open", "crashed long ago"} else []
    )
    assert table(room.marks()) == {"Ada": 2, "Ben": 2}
    assert Phone(room.url, "Ada").label("C1") == "C1: empty"
    Phone(room.url, "Cleo")
    for phone in left_open:
        assert phone.do("erase", square="C1").head["ended"]
    assert table(room.marks()) == {"Ada": 1, "Cleo": 1}
    assert table(room.marks(earlier=1)) == {"Ada": 2, "Ben": 2}
    assert room.marks().origin != room.marks(earlier=1).origin
    with pytest.raises(qw.InputError, match="1 earlier table"):
        room.marks(earlier=2)


@pytest.mark.parametrize("ending", ["run again", "crashed", "named"])
def test_a_class_that_goes_on_takes_in_a_latecomer(opening, ending):
    options = {"file": "period3.db"} if ending == "named" else {}
    room = opening(question(), **options)
    ada, _ = first_class(room)
    if ending == "crashed":
        crash(room)
    room = opening(question(), **options)
    if ending != "named":
        ada.open()
    if ending == "run again":
        ada.do("erase", square="C1").do("undo")
    Phone(room.url, "Cleo")
    assert table(room.marks()) == {"Ada": 2, "Ben": 2, "Cleo": 1}


def test_the_teacher_can_say_that_it_is_the_same_class_or_the_next(opening):
    ada, _ = first_class(opening(question()))
    room = opening(question())
    teacher, ada = Teacher(room), ada.open()
    Phone(room.url, "Cleo").do("place", square="C1", number=16).do("place", square="A4", number=1)
    ben, namesake = Phone(room.url, "Ben"), Phone(room.url, "Ada")
    assert "1 page still open" in teacher.until(lambda wall: True)["classes"]
    teacher.do("same")
    assert table(room.marks()) == {"Ada": 2, "Ben": 2, "Cleo": 3, "Ada (2)": 1}
    assert ben.open().label("C1")[:6] == ada.sync().label("C1")[:6] == "C1: 16"
    assert namesake.sync().head["name"] == "Ada (2)"
    teacher.do("next")
    assert (len(room.marks()), len(room.marks(earlier=1))) == (0, 4)


def test_another_list_is_another_class_even_in_a_named_file(opening):
    def lesson(*names):
        return opening(question(), file="maths.db", pupils=names)

    first_class(lesson("Ada", "Ben"))
    room = lesson("Ada", "Cleo")
    assert Phone(room.url, "Ada").label("C1") == "C1: empty"
    assert table(room.marks()) == {"Ada": 1, "Cleo": None}
    room = lesson("Ada", "Ben", "Dan")
    assert table(room.marks()) == {"Ada": 2, "Ben": 2, "Dan": None}
    Teacher(room).do("next")
    assert table(room.marks()) == dict.fromkeys(["Ada", "Ben", "Dan"])


def filled():
    game = qw.Arrangement.random(4)
    game.fill_rules()
    return game.puzzle()


UNSEEDED = {
    "puzzle": lambda: qw.Puzzle.generate(4, "starter"),
    "made": lambda: qw.Arrangement.sample().make_puzzle(),
    "filled": filled,
    "homework": lambda: qw.Homework(["Ada", "Ben"], progress=False),
}


@pytest.mark.parametrize("cell", UNSEEDED.values(), ids=UNSEEDED)
def test_after_a_crash_a_game_with_no_seed_comes_back(opening, cell):
    room = opening(cell())
    ada = work(Phone(room.url, "Ada"))
    before = room.url, squares_of(ada), list(room.marks())
    crash(room)
    room = opening(cell())
    assert (room.url, squares_of(ada.open()), list(room.marks())) == before
    assert "drawn before" in Teacher(room).until(lambda wall: True)["notice"]


def test_a_notebook_is_safe_to_run_again_and_shows_no_game_as_finished(opening):
    for run in range(3):
        room = opening(question(), file="room.db")
        if run:
            assert table(room.marks()) == {"Ada": 2, "Ben": 2}
        else:
            ada, _ = first_class(room)
        room.start(qw.Alterations([lambda m: int(str(m)) + 1] * 5, ["2m"] * 5, first=1), True)
        if not run:
            move(ada.until(lambda ada=ada: ada.open_squares))
            before = ada.view["scene"]
        assert ada.open().view["scene"] == before
        assert not any(sitter["done"] for sitter in Teacher(room).sitters.values())
        if run:
            crash(room)


def test_a_game_that_waits_for_a_lambda_is_not_finished_and_takes_it_again(opening):
    def lesson():
        room = opening(game := torus())
        return room, lambda: (game.rows.update({"A": lambda m: len(str(m)) + 3}), room.send_rules())

    room, send = lesson()
    ada = Phone(room.url, "Ada")
    send()
    crash(room)
    with pytest.warns(qw.RuleWarning, match="until it is sent again"):
        room, send = lesson()
    assert not Teacher(room).sitters["Ada"]["done"]
    assert send()[1] == "Sent row A to 1 game."
    assert "click a marked" in ada.open().view["status"]


def test_a_named_file_serves_the_cells_game_and_keeps_the_old_one(opening):
    def lesson(seed):
        room = opening(puzzle := qw.Puzzle.generate(4, "starter", seed=seed), file="period3.db")
        return room, {f"{square}: {k}" for square, k in puzzle.givens.items()}

    room, _ = lesson(1)
    ada = work(Phone(room.url, "Ada"))
    before = squares_of(ada)
    for seed in (2, None, None):
        room.close()
        room, givens = lesson(seed)
        assert {label for label in squares_of(ada.open()) if "empty" not in label} == givens
    lesson(1)
    assert squares_of(ada.open()) == before


def test_returning_to_a_game_after_its_rules_were_sent_resets_nobody(opening):
    room = opening(puzzle := question())
    ada, _ = first_class(room)
    puzzle.rules[1] = "k is odd"
    room.send_rules()
    assert ada.sync().head["news"] == "Your teacher has changed rule 1."
    assert not ada.do("seen", news=ada.head["news"]).head["news"]
    edited = question()
    edited.rules[1] = "k is odd"
    for again in (puzzle, question(), edited):
        room.start(torus())
        assert "moved you to another game" in ada.sync().head["news"]
        room.start(again)
        assert table(room.marks()) == {"Ada": 2, "Ben": 2}
    puzzle.rules[3] = "k is odd"  # Never sent, but it is the cell's game.
    assert opening(puzzle).url == room.url
    assert "cannot touch" in ada.open().notice


def test_a_late_or_removed_pupil_of_a_homework_resets_nobody(opening):
    homework = qw.Homework(["Ada", "Ben"], seed=1, progress=False)
    room = opening(homework)
    ada = work(Phone(room.url, "Ada"))
    before = squares_of(ada), room.marks()["Ada"]
    homework.add(["Cleo"])
    room.start(homework)
    assert Phone(room.url, "Cleo").view
    assert (squares_of(ada), room.marks()["Ada"]) == before
    room = opening(qw.Homework(["Dan", "ADA", "Cleo"], seed=1, progress=False))
    assert (squares_of(ada.open()), room.marks()["Ada"].score) == (before[0], before[1].score)
    assert [mark.name for mark in room.marks()] == ["Dan", "ADA", "Cleo"]


def test_pupils_find_their_places_on_a_list_whatever_they_first_typed(opening, tmp_path):
    (tmp_path / "class.csv").write_text("Name,ID\nAda Lee,1\nBen Ode,2\nSam,4017\nSam,4231\n")
    room = opening(question())
    ada, ben, sam = (Phone(room.url, name) for name in ("ada LEE", "Benny", "Sam"))
    room.start(homework := qw.Homework("class.csv", seed=1, progress=False))
    assert ada.sync().head["name"] == "Ada Lee"
    assert sam.sync().head["names"] == [
        "Ben Ode",
        "Sam (1), ID ending in 17",
        "Sam (2), ID ending in 31",
    ]
    assert "More than one" in Phone(room.url, "sam").admission["error"]
    for phone, label in ((ben, "Ben Ode"), (sam, "Sam (2), ID ending in 31")):
        name = label.partition(", ")[0]
        phone.do("name", name=label).until(lambda phone=phone: "session" in phone.head)
        givens = {f"{square}: {k}" for square, k in homework.puzzles[name].givens.items()}
        assert givens <= set(squares_of(phone))
    assert [mark.id for mark in room.marks() if mark.status == "missing"] == ["4017"]


@pytest.mark.parametrize("removed", range(2))
def test_the_computer_takes_a_removed_partners_place(opening, removed):
    room = opening(torus(), pairs=True)
    phones = [Phone(room.url, name) for name in "ABCD"]
    play_out(*phones[2:])
    others = [room.marks()[name] for name in "CD"]
    move(phones[0].sync())
    if removed == 0:
        move(phones[1].sync())
    stays, session = phones[1 - removed], phones[0].head["session"]
    stays.do("seen", news=stays.sync().head["news"])
    teacher = Teacher(room).do("remove", pupil=removed).do("remove", pupil=2)
    stays.sync().until(lambda: "click a marked" in stays.view["status"] or stays.head["rematch"])
    assert stays.head["session"] == session
    assert stays.label("A1").endswith("written by player 1")
    assert str(stays.view["scene"]).count("written by") >= 3 - removed
    assert stays.head["news"] == "You go on against the computer."
    assert room.marks()["D"] == others[1]
    assert sorted(teacher.sitters) == ["AB"[1 - removed], "D"]


@pytest.mark.parametrize("removed", range(2))
def test_a_grid_that_is_being_solved_outlasts_the_partner(opening, removed):
    room = opening(match("solving"), pairs=True)
    stays = [Phone(room.url, name) for name in "AB"][1 - removed]
    stays.sync().do("place", square="C3", number=12)
    Teacher(room).do("remove", pupil=removed)
    assert stays.sync().label("C3").startswith("C3: 12")
    if removed == 0:  # The computer's grid comes in first, which would drop the question.
        Teacher(room).until(lambda _: b'"submit' in room.file.read_bytes())
    stays.sync().do("submit").do("confirm").until(lambda: stays.head["rematch"])
    assert [mark.best for mark in room.marks()] == [1]


def test_a_file_of_version_2_opens_whole(opening):
    file = shutil.copy(ROOT / "tests/fixtures/room-2/classes.db", ".")
    room = opening(question(), file=file)
    assert table(room.marks()) == {"Ada": 1, "Cleo": 2}
    assert "No mark for 1 square" in room.marks()["Ada"].note
    assert table(room.marks(earlier=1)) == {"Ada": 2, "Ben": 2}
