"""Marks for Canvas and Moodle, through models of their importers, and for pandas."""

import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

import quetwidgets as qw
from quetwidgets.classroom.room.room import StandaloneRoom
from quetwidgets.classroom.roster.pupil import Pupil
from tests.support.importers import (
    CANVAS_EXPORT,
    USERS,
    User,
    canvas_import,
    moodle_import,
    rows_of,
)
from tests.support.phones import Phone
from tests.support.rule_warnings import may_warn, warns

MOODLE_EXPORT = """\
First name,Last name,ID number,Institution,Department,Email address,Course total (Real)
Ada,Lovelace,0071,,,ada@school.example,-
Emmy,Noether,,,,emmy@school.example,-
Carl,Gauss,0073,,,carl@school.example,-
"""


def marks_of(class_list, **options):
    """The first pupil solves the puzzle, the second breaks a rule, and the third is missing."""
    with warns("Points Possible|a pupil was taken from line 3"):
        homework = qw.Homework(class_list, seed=1, scoring="quet", **options)
    (ada, first), (emmy, second), *_ = homework.puzzles.items()
    first.fill(homework.solutions[ada])
    second.fill([[k or 1 for k in row] for row in second.grid])
    return homework.mark({ada: qw.answer_code(first), emmy: qw.answer_code(second)})


def test_canvas_gets_its_own_columns_back(tmp_path):
    marks_of(CANVAS_EXPORT, title="Week 3").save(file := tmp_path / "g.csv", gradebook="canvas")
    assert canvas_import(file) == {"Week 3": {"possible": "16", 101: "16", 102: "0"}}
    assert rows_of(file)[2][:5] == ["Lovelace, Ada", "101", "0071", "ada@school.example", "7B"]


@pytest.mark.parametrize(
    "title", ["Section", "Final Score drill", "=1+1", "Quiz (1)", "Notes", "3,4", 'A, "B"; C']
)
def test_no_title_is_lost_on_canvas_or_run_by_a_spreadsheet(title, tmp_path):
    marks_of(CANVAS_EXPORT, title=title).save(file := tmp_path / "g.csv", gradebook="canvas")
    old, (heading, grades) = canvas_import(file, {"Test": {101: "7"}}).items()
    assert old == ("Test", {101: "7"}) and grades[101] == "16" and heading[0] != "="
    assert title.lower() in heading.lower().translate(str.maketrans("[]", "()"))


def solved(homework, names=None):
    """Marks in which each of these pupils has solved their puzzle."""
    codes = {}
    for name in homework.pupils if names is None else names:
        puzzle = homework.puzzles[name].copy()
        puzzle.fill(homework.solutions[name])
        codes[name] = qw.answer_code(puzzle)
    return homework.mark(codes)


def imported(marks, file, before=(), users=USERS):
    """The grades of the column Week, in Canvas and in Moodle, after these marks."""
    with may_warn("not a Canvas gradebook export"):
        marks.save(file, True, gradebook="canvas", title="Week")
    canvas = canvas_import(file, {"Week": dict(before)}, users)["Week"]
    marks.save(file, True, gradebook="moodle")
    moodle = moodle_import(file, rows_of(file)[0][0], before, users)
    return {
        who: grade and float(grade) for who, grade in canvas.items() if who != "possible"
    }, moodle


LISTS = [CANVAS_EXPORT, MOODLE_EXPORT]
LISTS += [
    f"{header}\n" + "".join(row.format(u=user) + "\n" for user in USERS)
    for header, row in [
        ("Name,Student ID", "{u.name},{u.school_id}"),
        ("Student,ID,Section", "{u.name},{u.school_id},7B"),
        ("Name,Parent email,Email", "{u.name},p{u.number}@home.example,{u.email}"),
        ("Name,Guardian ID,Pupil ID", "{u.name},900{u.number},{u.school_id}"),
        ("Name,Posti,Sähköposti", "{u.name},p@{u.number}.example,{u.email}"),
    ]
]


@pytest.fixture(scope="module", params=LISTS, ids=lambda text: text[:22])
def homework(request):
    with may_warn("was taken from"):
        return qw.Homework(request.param, seed=1)


@given(st.sets(st.integers(0, 2)), st.dictionaries(st.integers(101, 104), st.integers(1, 9)))
def test_an_import_changes_the_grades_of_those_who_scored_and_no_others(
    homework, tmp_path_factory, places, before
):
    marks = solved(homework, [homework.pupils[i] for i in places])
    # Canvas's number for this pupil of another class is the school's for Ada.
    users = (User(71, "Sophie Germain", "0900", "sophie@school.example"), *USERS)
    expected = before | {USERS[i].number: 16 for i in places}
    file = tmp_path_factory.getbasetemp() / "grades.csv"
    assert imported(marks, file, before, users) == (expected, expected)


def test_a_schools_list_that_is_added_does_not_replace_canvass_numbers(tmp_path):
    with may_warn("was taken from|ID or email differs"):
        homework = qw.Homework(CANVAS_EXPORT, seed=1)
        homework.add("Name,ID\nAda Lovelace,103\nEmmy Noether,101\nCarl Gauss,102\n")
    assert imported(solved(homework, ["Lovelace, Ada"]), tmp_path / "g.csv") == ({101: 16},) * 2


@pytest.mark.parametrize(
    "late", ["Pupil,E-mail\nCarl Gauss,carl@school.example\n", "Name,Student ID\nCarl Gauss,0073\n"]
)
def test_a_late_pupil_from_a_list_with_other_headings_is_graded(tmp_path, late):
    rows = "".join(f"{user.name},{user.school_id},{user.email}\n" for user in USERS[:2])
    homework = qw.Homework(f"Name,ID number,Email address\n{rows}", seed=1)
    homework.add(late)
    assert imported(solved(homework), tmp_path / "g.csv") == ({101: 16, 102: 16, 103: 16},) * 2


def test_a_shared_address_or_name_gives_nobody_anothers_grade(tmp_path):
    rows = "Sam Lee,17,a@x.example\nSam Lee,18,a@x.example\nJo Fenn,19,b@x.example\n"
    with may_warn("the same 'Email'"):
        homework = qw.Homework(f"Name,ID,Email\n{rows}", seed=1)
    marks, file = solved(homework, ["Sam Lee (2)"]), tmp_path / "g.csv"
    users = [User(1, "Sam Lee", "17", "a@x.example"), User(2, "Sam Lee", "18", "c@x.example")]
    with may_warn("First check"):
        assert imported(marks, file, users=users) == ({2: 16}, {2: 16})
        with warns("not a Canvas"):
            marks.save(file, True, gradebook="canvas", title="Week")
    strangers = [user._replace(school_id="", email="") for user in users]
    assert canvas_import(file, users=strangers) == {"Week": {"possible": "16"}}


def test_a_guardians_address_in_an_older_folder_is_passed_over():
    columns = ("Guardian Email", "g@home.example"), ("Email", "s@school.example")
    pupil = Pupil("Ada", (), ("g@home.example", "s@school.example"), columns)
    assert pupil.own(pupil.emails) == "s@school.example"


def column_of(marks, file):
    marks.save(file, True, gradebook="moodle")
    return rows_of(file)[0][-1]


def test_each_untitled_homework_has_a_column_of_its_own_and_keeps_it(tmp_path):
    file, pupils = tmp_path / "g.csv", "Name,ID\nAda Byron,0071\nEmmy Noether,0072\n"
    weeks = [
        qw.Homework(pupils, seed, level=level) for seed in (1, 2) for level in ("starter", "easy")
    ]
    columns = [column_of(week.mark({}), file) for week in weeks]
    weeks[0].remove("Ada Byron")
    assert len(set(columns)) == 4 and column_of(solved(weeks[0]), file) == columns[0]


def test_each_game_of_each_room_has_a_column_of_its_own_and_keeps_it(tmp_path):
    games = [qw.Puzzle.generate(4, "starter", seed=seed) for seed in (1, 2)]
    columns = []
    for name in "aba":
        with may_warn("goes on with"):
            room = qw.Room(games[0], file=tmp_path / name, pupils="Name,ID\nAda Byron,0071\n")
        with room:
            for game in games:
                room.start(game)
                columns.append(column_of(room.marks(), tmp_path / "g.csv"))
    assert len(set(columns)) == 4 and columns[4:] == columns[:2]


@pytest.fixture
def lesson(run, monkeypatch, tmp_path):
    """Runs the room's command, in which these pupils join before it ends."""
    qw.save(qw.Puzzle.generate(4, "starter", seed=1), "week.json")
    (tmp_path / "class.csv").write_text(CANVAS_EXPORT)

    def running(options, *names, crashes=False):
        def wait(room):
            for name in names:
                Phone(room.url, name).close()
            if not crashes:
                raise KeyboardInterrupt

        monkeypatch.setattr(StandaloneRoom, "wait", wait)
        return run(f"room week.json --pupils class.csv {options}")

    return running


def test_the_rooms_command_keeps_its_gradebook_file_up_to_date(lesson, tmp_path):
    options, file = "--out g.csv --gradebook canvas --title Lesson", tmp_path / "g.csv"
    assert lesson(options, "Ada Lovelace")[0] == 0
    assert {*canvas_import(file)["Lesson"]} == {"possible", 101}
    status, out, _ = lesson(options, "Carl Gauss")
    assert status == 0 and "Left out 1 pupil with no score" in out
    assert {*canvas_import(file)["Lesson"]} == {"possible", 101, 103}
    assert lesson(options, "Emmy Noether", crashes=True)[0] == 1 and not file.exists()


def test_the_rooms_command_refuses_before_the_lesson_what_it_could_not_save(lesson, tmp_path):
    (file := tmp_path / "m.xlsx").write_text("my own work")
    for options, cause in [("m.xlsx", "already exists"), ("class.csv --overwrite", "class list")]:
        status, out, error = lesson(f"--out {options}")
        assert (status, out) == (1, "") and cause in error
    assert file.read_text() == "my own work"
    assert lesson("--out m.xlsx --overwrite")[0] == lesson("--out m.xlsx")[0] == 0


def test_a_late_pupil_with_no_id_is_named_and_takes_nobodys_mark(tmp_path):
    homework = qw.Homework("Name,ID number\nAda Byron,0071\nEmmy Noether,0072\n", seed=1)
    homework.add(["Sophie Germain"])
    marks = homework.mark({name: qw.answer_code(game) for name, game in homework.puzzles.items()})
    with pytest.warns(UserWarning, match="Left out Sophie Germain"):
        marks.save(file := tmp_path / "g.csv", gradebook="moodle")
    grades = moodle_import(
        file,
        "ID number",
    )
    assert grades == {101: marks[0].score, 102: marks[1].score}


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("--out g.csv --gradebook canvas", 1, "the class list had neither"),
        ("--out g.csv --gradebook moodle", 1, "the class list had neither"),
        ("--out g.xlsx --gradebook canvas", 1, "must end in .csv"),
        ("--gradebook canvas", 2, "needs a file"),
    ],
)
def test_a_gradebook_that_cannot_be_made_writes_nothing(run, tmp_path, options, status, cause):
    found, _, error = run(f"mark STORED answers.csv {options}")
    assert found == status and cause in error and not list(tmp_path.glob("g.*"))


def test_plain_marks_end_with_the_id_and_the_email(tmp_path):
    marks_of(MOODLE_EXPORT).save(file := tmp_path / "marks.csv")
    ends = [row[-3:] for row in rows_of(file)[:2]]
    assert ends == [["Partial credit", "ID", "Email"], ["16", "0071", "ada@school.example"]]


def test_marks_are_plain_records():
    """Which is what `pandas.DataFrame(marks)` makes of them."""
    ada, emmy, carl = map(dataclasses.asdict, marks_of(MOODLE_EXPORT))
    assert [*ada] == [
        "name",
        "score",
        "best",
        "status",
        "fault",
        "note",
        "broken",
        "reason",
        "id",
        "email",
    ]
    assert (ada["score"], ada["id"], emmy["status"], carl["score"]) == (16, "0071", "forfeit", None)
