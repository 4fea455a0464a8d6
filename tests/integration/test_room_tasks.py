"""A room sets each task as its sheet does, and the same work earns the same mark."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import quetwidgets as qw
from quetwidgets.classroom.tasks.codes import long_code
from quetwidgets.classroom.tasks.kinds import TASKS
from tests.integration.test_room import play_out, torus
from tests.integration.test_room_classes import crash
from tests.integration.test_room_own_work import hint, tools
from tests.support.importers import rows_of
from tests.support.paths import ROOT
from tests.support.phones import Phone, Teacher
from tests.support.rule_warnings import may_warn, warns
from tests.support.task_play import code_of, key_steps, on_phone, task_of

pytestmark = pytest.mark.slow
WAYS = ["Right", "Partly", "Junk", "Empty"]


def steps_for(task, way):
    key = key_steps(task)
    if way != "Junk":
        return {"Right": key, "Partly": key[: len(key) // 2], "Empty": []}[way]
    if hasattr(key[0], "to"):
        return [next(move for move in task.game().moves() if move.to != key[0].to)]
    if isinstance(key[0][0], int):
        return [(number, "k > 0") for number, _ in key]
    return [(square, k) for (square, _), (_, k) in zip(key, key[1:] + key[:1], strict=True)]


def facts(mark):
    return mark.score, mark.best, mark.status, mark.broken, mark.earned.concepts, mark.check


def dealt(task, names=("Ada",), **options):
    with may_warn():
        return qw.Homework(list(names), **{"seed": 1} | options, task=task, progress=False)


OWN = {
    "invent": {
        "Lucky": lambda k: k in {1, 3, 7, 9, 13, 15},
        "Chunky": lambda k: k % 4 == 0 or k == 2,
        "Middling": lambda k: 5 < k < 12,
    },
    "torus": {"Flip": lambda m: int(str(abs(m))[::-1]) + 1, "Up": lambda m: m + 1},
}


@pytest.mark.parametrize(
    ("name", "variant"),
    [*((name, "") for name in TASKS), ("solve", "quet"), ("invent", "own"), ("torus", "own")],
)
def test_the_same_work_earns_the_same_in_a_room_as_by_its_code(opening, name, variant):
    options = {"scoring": "quet"} if variant == "quet" else {}
    if variant == "own":
        options["rules"] = [qw.Rule(rule, label) for label, rule in OWN[name].items()]
    homework = dealt(name, [*WAYS, "Away"], **options)
    room, codes = opening(homework, file="room.db"), {}
    for way in WAYS:
        phone, task = Phone(room.url, way), task_of(homework, way)
        for step in (steps := steps_for(task, way)):
            on_phone(phone, step)
        if name == "invent":  # As its page writes it.
            texts = (dict(steps).get(number, "") for number in task.solution)
            codes[way] = long_code(task.fingerprint, "\n".join(texts).encode())
        else:
            codes[way] = code_of(task, steps)
    due, sitters = homework.mark(codes), Teacher(room).sitters
    assert due["Empty"].score < due["Partly"].score < due["Right"].score == due["Right"].best
    for way in WAYS:
        assert sitters[way]["words"] == f"{due[way].score} of {due[way].best} points"
    assert [*map(facts, room.marks())] == [*map(facts, due)]
    crash(room)
    room = opening(homework, file="room.db")
    assert [*map(facts, room.marks())] == [*map(facts, due)]
    room.start(torus())
    assert [*map(facts, room.marks(earlier=1))] == [*map(facts, due)]
    assert room.marks(earlier=1)._repr_html_()


@pytest.mark.parametrize("name", TASKS)
def test_a_homework_with_no_seed_comes_back_after_a_crash_with_its_tasks(opening, name):
    room = opening(first := dealt(name, seed=None))
    ada, steps = Phone(room.url, "Ada"), key_steps(task_of(first, "Ada"))
    on_phone(ada, steps[0])
    crash(room)
    room = opening(dealt(name, seed=None))
    ada.open()
    for step in steps[1:]:
        on_phone(ada, step)
    assert room.marks()["Ada"].status == "solved"


@pytest.mark.parametrize("name", TASKS)
def test_a_file_that_kept_no_tasks_is_marked_by_those_of_its_homework(opening, name):
    homework = qw.Homework.open(ROOT / f"tests/fixtures/homework-2-{name}")
    who, room = homework.pupils[0], opening(homework, file="new.db")
    phone = Phone(room.url, who)
    for step in key_steps(task_of(homework, who)):
        on_phone(phone, step)
    room.close()
    with closing(sqlite3.connect(shutil.copy("new.db", "old.db"))) as base, base:
        base.execute(
            "UPDATE entries SET json = json_remove(json, '$.homework', '$.tasks', '$.known')"
        )
    assert opening(homework, file="old.db").marks()[who].status == "solved"


def test_a_task_that_neither_the_file_nor_the_cell_has_is_flagged(opening):
    room = opening(dealt("invent", seed=None), file="room.db")
    Phone(room.url, "Ada")
    crash(room)
    room.close()
    with closing(sqlite3.connect("room.db")) as base, base:
        base.execute("UPDATE entries SET json = json_remove(json, '$.homework', '$.tasks')")
    assert "another task" in opening(dealt("invent", seed=None), file="room.db").marks()[0].reason


def test_what_the_teacher_tried_on_a_task_is_not_handed_out(opening):
    homework = dealt("invent")
    homework.puzzles["Ada"].rules.update(homework.solutions["Ada"])
    room = opening(homework)
    assert Phone(room.url, "Ada").view and room.marks()["Ada"].score == 0


def test_a_homework_keeps_its_own_manner(opening):
    with warns("homework's own practice"):
        room = opening(dealt("solve", feedback="strict"), feedback="live")
    assert "hint" not in tools(Phone(room.url, "Ada"))
    with pytest.raises(qw.InputError, match="Leave out pairs"):
        room.start(dealt("torus"), pairs=True)


def test_a_hinted_square_earns_nothing_and_costs_its_neighbors_nothing(opening):
    homework = dealt("solve", level="starter")
    room, steps = opening(homework), key_steps(task_of(homework, "Ada"))
    ada = Phone(room.url, "Ada")
    while "earns no mark" not in hint(ada).notice:
        assert "Do it" not in str(ada.view["tools"])
    hint(ada)
    for step in steps:
        on_phone(ada, step)
    assert room.marks()["Ada"].score == round(16 * (len(steps) - 1) / len(steps))


def test_an_inventor_can_only_write_the_rules_that_are_asked_for(opening):
    homework = dealt("invent")
    room, key = opening(homework), homework.solutions["Ada"]
    ada, unasked = Phone(room.url, "Ada"), min({*range(1, 17)} - {*key})
    for deed in ("fill", "swap", "drag", "place", "undo"):
        assert "can't do that" in ada.do(deed, square="A1", to="A2", number=1).notice
    assert "needs no rule" in ada.do("pick", slot=unasked, text="k > 0").notice
    assert ada.do("pick", slot=min(key), text="k +* 2").view["notice"]["tone"] == "bad"
    assert ada.view["rev"] == 0 and "Aim for at most" in ada.view["status"]
    assert "It earns 5 of 5" in json.dumps(ada.do("search", text=next(iter(key.values()))).view)
    ada.do("rule", key=[*key][1])  # She goes on, and has not pressed Keep.
    assert room.marks()["Ada"].score == 5


def test_an_ending_gives_no_help_and_a_second_go_wins_less(opening):
    homework = dealt("torus")
    room, task = opening(homework, file="room.db"), task_of(homework, "Ada")
    ada, game, key = Phone(room.url, "Ada"), task.game(), key_steps(task)
    assert "against" not in ada.head and not tools(ada)
    for deed in ("hint", "undo", "deal", "limit", "again", "blunder", "replay"):
        assert ada.do(deed).view["notice"]["tone"] == "bad"
    ada.do("only", line=key[0].rule).do("answer", value=9999)
    for _ in key:
        if move := next((m for m in game.moves() if m.to != key[0].to or game.turn != 1), None):
            game.play(move), on_phone(ada, move)
    assert "Not this way" in ada.view["status"] and not ada.head["rematch"]
    assert "go is over" in ada.do("only", line="row").notice
    ada.do("again").do("confirm")
    crash(room)
    room = opening(homework, file="room.db")
    ada.open()
    for move in key:
        on_phone(ada, move)
    assert "You win" in ada.view["status"] and not tools(ada)
    assert room.marks()["Ada"].score == task.best - 1 - 2


def test_namesakes_keep_their_seats_and_ids_in_a_list_of_another_order(opening):
    rows = ["Sam Lee,1001", "Sam Lee,1002", "Tess Vane,1003"]
    first, second = ("\n".join(["Name,ID", *some]) for some in (rows, rows[::-1]))
    room = opening(qw.Puzzle.generate(4, "starter", seed=1), pupils=first)
    sam = Phone(room.url, "Sam Lee (2), ID ending in 02")
    assert [(m.id, m.score is None) for m in room.marks()][:2] == [("1001", True), ("1002", False)]
    room.start(homework := qw.Homework(second, seed=1, task="invent", progress=False))
    for step in key_steps(task_of(homework, "Sam Lee")):
        on_phone(sam.sync(), step)
    assert {m.id: m.score for m in room.marks()} == {"1001": None, "1002": 20, "1003": None}


@pytest.mark.parametrize("gradebook", ["canvas", "moodle"])
def test_a_gradebook_has_each_pupils_share_of_the_games_that_they_played(
    opening, tmp_path, gradebook
):
    room = opening(torus(), pairs=True, pupils="Name,ID\nAda,11\nBen,12\nCleo,13\nDan,14\n")
    phones = [Phone(room.url, name) for name in ("Ada", "Ben", "Cleo", "Dan")]
    play_out(*phones[:2]), play_out(*phones[2:])
    for phone in phones[:2]:
        phone.do("rematch")
    play_out(*(phone.until(lambda p=phone: not p.head["rematch"]) for phone in phones[1::-1]))
    assert [mark.best for mark in room.marks()] == [2, 2, 1, 1]
    with may_warn("not a Canvas"):
        room.marks().save(tmp_path / "g.csv", gradebook=gradebook)
    points = [row[-1] for row in rows_of(tmp_path / "g.csv")[-4:]]
    assert points == [str(2 * mark.score // mark.best) for mark in room.marks()]
