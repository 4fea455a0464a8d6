"""A homework through time: cells run again, pupils who come and go, and the teacher's decisions."""

import copy
import json
import random
import shutil

import pytest

import quetwidgets as qw
from tests.support.rule_warnings import may_warn, warns
from tests.unit.classroom.test_checks import solved
from tests.unit.classroom.test_homework import contents
from tests.unit.classroom.test_marking import ADA, FOLDER

pytestmark = pytest.mark.usefixtures("unprinted", "no_runtime")
MIRA, OWEN, TESS = CLASS = ["Mira Holt", "Owen Pike", "Tess Vane"]
SAMS = "Name,ID\nSam Lee,1001\nSam Lee,1002\nTess Vane,1003"


def prints(homework):
    return {one.name: one.task.fingerprint for one in homework.assignments}


def scores(marks):
    return [mark.score for mark in marks]


@pytest.mark.parametrize("task", ["solve", "invent", "torus"])
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_cell_with_no_seed_is_safe_to_run_again(tmp_path, task, overwrite):
    first, second = (qw.Homework(CLASS[:2], task=task) for _ in range(2))
    first.write(tmp_path, overwrite=overwrite)
    first.mark({}, points={OWEN: 3})
    before = contents(tmp_path)
    second.write(tmp_path, overwrite=overwrite)
    assert contents(tmp_path) == before and prints(second) == prints(first)
    marks = second.mark({MIRA: qw.answer_code(second.puzzles[MIRA])})
    assert scores(marks) == [0, 3] and marks.origin == first.mark({}).origin


@pytest.mark.parametrize(
    "change",
    [{"level": "starter"}, {"title": "Week 4"}, {"pupils": ["Zed", "Yara"]}, {"task": "torus"}],
)
def test_only_a_seed_replaces_puzzles(tmp_path, change):
    qw.Homework(CLASS, seed=7).write(tmp_path)
    before, other = contents(tmp_path), {"pupils": CLASS} | change
    with pytest.raises(qw.FileError, match=r"may have gone out.*seed is 7"):
        qw.Homework(**other).write(tmp_path, overwrite=True)
    assert contents(tmp_path) == before
    (new := qw.Homework(**other, seed=8)).write(tmp_path, overwrite=True)
    assert prints(qw.Homework.open(tmp_path)) == prints(new) == prints(qw.Homework(**other, seed=8))


def test_a_notebook_that_adds_and_removes_is_safe_to_run_again(tmp_path):
    states = []
    for is_again in (False, True):
        with warns("keeps its class.*Owen Pike and Zed", when=is_again):
            qw.Homework(CLASS).write(tmp_path)
        homework = qw.Homework.open(tmp_path)
        homework.add(["Zed"])
        assert homework.remove(OWEN) == ([] if is_again else [OWEN])
        states.append(contents(homework.write(tmp_path, overwrite=True)))
    assert states[0] == states[1]


def test_a_stored_homework_keeps_its_scheme_when_its_cell_is_run_again(tmp_path):
    qw.Homework(CLASS, seed=1, scoring="quet").write(tmp_path)
    for scoring, due in [(None, "quet"), ("partial", "partial")]:
        qw.Homework(CLASS, seed=1, scoring=scoring).write(tmp_path, overwrite=True)
        assert qw.Homework.open(tmp_path).settings.scoring == due


def test_namesakes_keep_their_puzzles_and_points_in_a_list_of_another_order(tmp_path):
    first = qw.Homework(SAMS, seed=1)
    first.write(tmp_path)
    first.mark({}, points={"1001": 5})
    again = qw.Homework("Name,ID\nSam Lee,1004\nTess Vane,1003\nSam Lee,1002\nSam Lee,1001", seed=1)
    again.mark({}, points={"1004": 7})
    again.write(tmp_path, overwrite=True)
    marks = again.mark({"1002": solved(first, "Sam Lee (2)")})
    assert {m.id: m.score for m in marks} == {"1001": 5, "1002": 16, "1003": None, "1004": 7}


@pytest.mark.parametrize(
    ("pupils", "labels"),
    [
        (SAMS, ["Sam Lee (1), ID ending in 01", "Sam Lee (2), ID ending in 02"]),
        (["Sam Lee", "SAM LEE", TESS], ["Sam Lee (1)", "SAM LEE (2)"]),
    ],
)
def test_namesakes_can_tell_their_pages_and_sheets_apart(tmp_path, monkeypatch, pupils, labels):
    printed = []
    monkeypatch.setattr(
        "quetwidgets.drawing.figure.pdf", lambda scenes, _: printed.extend(scenes) or b"%PDF"
    )
    homework = qw.Homework(pupils, seed=1)
    with warns("tell each which name", when=pupils is not SAMS):
        homework.write(tmp_path)
    names = homework.pupils[:2]
    for name, label, sheet in zip(names, labels, printed, strict=False):
        assert f"Homework: {label}<" in (tmp_path / f"pupils/{name}.html").read_text("utf-8")
        assert f"{label}: sheet" in (tmp_path / "teacher/key.txt").read_text("utf-8")
        assert sheet.label == f"Homework: {label}"
    codes = [solved(homework, name) for name in names]
    assert scores(homework.mark([*zip(labels, codes, strict=True)])) == [16, 16, None]
    swapped = homework.mark([*zip(("Sam Lee (2)", "Sam Lee (1)"), codes, strict=True)])
    assert [(mark.score, mark.check) for mark in swapped][:2] == [(None, True)] * 2


def test_a_shared_name_is_asked_about_and_a_removal_takes_nobody_else(run, tmp_path):
    (tmp_path / "class.csv").write_text(SAMS)
    run("homework class.csv --out w")
    for line in ("homework --out w --remove 'sam lee'", "mark w --points 'Sam Lee=3'"):
        status, _, err = run(line)
        assert status == 1 and "“Sam Lee (1)” or 1001; “Sam Lee (2)” or 1002" in err
    for said in ("Removed Sam Lee (2).", "Nothing was changed"):
        assert said in run("homework --out w --remove 'Sam Lee (2)'")[1]
    assert "Removed Sam Lee." in run("homework --out w --remove 'Sam Lee (1)'")[1]
    assert qw.Homework.open("w").pupils == [TESS]


def test_a_list_without_the_namesake_who_left_does_not_bring_them_back():
    homework = qw.Homework(["Sam Lee", "Sam Lee", TESS], seed=1)
    homework.remove("Sam Lee (1)")
    assert homework.add(["Sam Lee", TESS]) == []


@pytest.mark.parametrize("case", [str.upper, str.lower, str.swapcase, str.title])
def test_letter_case_loses_nobody(tmp_path, case):
    names = ["Ida McKay", "İpek Işık", "Jörg Weiß", "Σοφία Λάππας", "ǅemal o'Neil"]
    homework = qw.Homework(names, seed=1)
    homework.write(tmp_path)
    others = [*map(case, names)]
    assert homework.add(others) == [] and all(name in homework.puzzles for name in others)
    assert homework.puzzles.get(others[0]) is homework.puzzles[names[0]]
    marks = homework.mark({name: solved(homework, name) for name in others})
    assert [(marks[name].score, marks[name].check) for name in others] == [(16, False)] * 5
    assert scores(homework.mark({}, points=dict.fromkeys(others, 2))) == [2] * 5
    (again := qw.Homework(others)).write(tmp_path, overwrite=True)
    assert prints(again) == prints(homework) and again.remove(others[1:]) == names[1:]


def test_points_are_the_teachers_until_they_are_taken_back(run, tmp_path):
    shutil.copytree(FOLDER, "w")
    notebook = qw.Homework.open("w")
    run("mark w answers.csv --points 'ada lovelace=12'")
    run("mark w --points 'José Núñez=0'")
    marks = notebook.mark("answers.csv")
    assert scores(marks) == [12, 0, None, None] and "2 marked by the teacher" in marks.summary
    assert marks[0].row[3:6] == (
        "teacher's mark",
        "",
        "The teacher set the points, in place of 16.",
    )
    assert "12/16  teacher's mark" in run("mark w answers.csv")[1]
    run("mark w --points 'Ada Lovelace=auto'")
    assert scores(notebook.mark("answers.csv", points={"jose nunez": None})) == [16, *[None] * 3]
    assert "teacher" not in run("mark w answers.csv")[1]


@pytest.mark.parametrize(
    "points",
    [{MIRA: 17}, {MIRA: -1}, {MIRA: 2.5}, {MIRA: "x"}, {"Zed": 1}, {MIRA: 1, "mira holt": 2}, [1]],
)
def test_wrong_points_are_refused_and_nothing_is_stored(tmp_path, points):
    before = contents((homework := qw.Homework(CLASS, seed=1)).write(tmp_path))
    with pytest.raises(qw.InputError):
        homework.mark({"Zed": solved(homework, OWEN)}, settle={1: OWEN}, points=points)
    assert contents(tmp_path) == before


def test_a_settled_answer_is_found_on_another_line_and_can_be_taken_back(tmp_path):
    homework = qw.Homework(CLASS, seed=1)
    homework.write(tmp_path)
    copied, own = (OWEN, solved(homework, MIRA)), ("Zed", solved(homework, TESS))
    homework.mark([copied, own], settle={1: None, 2: TESS})
    newer = [(MIRA, copied[1]), own, copied]
    marks = qw.Homework.open(tmp_path).mark(newer)
    assert scores(marks) == [16, None, 16] and not marks.to_check
    assert "by the teacher" in marks[TESS].note and "by the teacher" in marks.strays[0].fault
    homework.mark(newer, settle={2: "auto"})
    assert [mark.name for mark in qw.Homework.open(tmp_path).mark(newer).to_check] == [TESS]


def test_decisions_never_reach_another_homework_in_the_same_place(tmp_path):
    (first := qw.Homework(CLASS, seed=1)).write(tmp_path)
    qw.Homework(CLASS, seed=2).write(tmp_path, overwrite=True)
    with warns("could not be stored"):
        assert first.mark({}, points={MIRA: 4})[MIRA].score == 4
    assert qw.Homework.open(tmp_path).mark({})[MIRA].score is None


@pytest.mark.parametrize("name", ["", "-2", "-2-solve", "-2-invent", "-2-torus", "-3"])
def test_every_stored_folder_takes_decisions_and_stays_whole(tmp_path, name):
    stored = qw.Homework.open(source := FOLDER.with_name(f"homework{name}"))
    folder, who = shutil.copytree(source, tmp_path / "w"), stored.pupils[0]
    qw.Homework.open(folder).mark({"Zed": ADA}, settle={1: None}, points={who: 1})
    homework = qw.Homework.open(folder)
    assert (homework.settings, prints(homework)) == (stored.settings, prints(stored))
    assert [a.pupil for a in homework.assignments] == [a.pupil for a in stored.assignments]
    marks = homework.mark({"Zed": ADA})
    assert marks[who].score == 1 and not marks.to_check
    assert json.loads((folder / "teacher/homework.json").read_bytes())["version"] == 3


def test_the_stored_folder_with_decisions_and_a_pupil_who_left():
    folder = FOLDER.with_name("homework-3-decisions")
    homework = qw.Homework.open(folder)
    marks = homework.mark(folder / "answers.csv")
    assert [(m.name, m.score, m.status) for m in marks] == [
        ("Pupil One", 16, "solved"),
        ("Pupil Three", 9, "teacher's mark"),
    ]
    assert [m.name for m in marks.strays] == ["Visitor", "Pupil Two"] and not marks.to_check
    assert homework.add(["Pupil Two"]) and homework.mark(folder / "answers.csv")[1].score == 16


@pytest.fixture(scope="module")
def alike():
    with may_warn():
        homework = qw.Homework(["Alex Kim", "Alex King", "Sam Lee", "Sam Lee", "Tom", TESS], seed=1)
    return homework, [solved(homework, name) for name in homework.pupils]


@pytest.mark.parametrize("seed", range(10))
def test_removing_a_pupil_changes_no_other_row(alike, seed):
    (homework, codes), draw = alike, random.Random(seed)
    names = [*homework.pupils, "Alex K", "Alex", "Sam", "T", "Zed", ""]
    codes = [*codes, *(code[:-1] for code in codes)]
    answers = [(draw.choice(names), draw.choice(codes)) for _ in range(8)]
    before = homework.mark(answers)
    for name in ("Alex Kim", "Sam Lee (1)", "Sam Lee (2)", "Tom"):
        (gone,) = (smaller := copy.copy(homework)).remove(name)
        assert list(smaller.mark(answers)) == [mark for mark in before if mark.name != gone]
