"""Marks for Canvas and Moodle, through models of their importers, and for pandas."""

import dataclasses

import pytest

import quetwidgets as qw
from tests.support.importers import CANVAS_EXPORT, canvas_import, moodle_import, rows_of
from tests.support.rule_warnings import warns

MOODLE_EXPORT = """\
First name,Last name,ID number,Institution,Department,Email address,Course total (Real)
Ada,Lovelace,0071,,,ada@school.example,-
Emmy,Noether,,,,emmy@school.example,-
Carl,Gauss,0073,,,carl@school.example,-
"""


def marks_of(class_list, **options):
    """The first pupil solves the puzzle, the second breaks a rule, and the third is missing."""
    with warns("Points Possible|a pupil was taken from line 3"):
        homework = qw.Homework(class_list, seed=1, **options)
    (ada, first), (emmy, second), *_ = homework.puzzles.items()
    first.fill(homework.solutions[ada])
    second.fill([[k or 1 for k in row] for row in second.grid])
    return homework.mark({ada: qw.answer_code(first), emmy: qw.answer_code(second)})


def test_canvas_gets_its_own_columns_back(tmp_path):
    marks_of(CANVAS_EXPORT, title="Week 3").save(file := tmp_path / "g.csv", gradebook="canvas")
    assert canvas_import(file) == {"Week 3": {"possible": "16", 101: "16", 102: "0", 103: ""}}
    assert rows_of(file)[2][:5] == ["Lovelace, Ada", "101", "0071", "ada@school.example", "7B"]


@pytest.mark.parametrize("title", ["Section", "Final Score drill", "=1+1", 'A, "B"; C'])
def test_no_title_is_lost_on_canvas_or_run_by_a_spreadsheet(title, tmp_path):
    marks_of(CANVAS_EXPORT, title=title).save(file := tmp_path / "g.csv", gradebook="canvas")
    ((heading, grades),) = canvas_import(file).items()
    assert grades[101] == "16" and title.lower() in heading.lower() and heading[0] != "="


def test_canvas_finds_pupils_from_another_systems_list(tmp_path):
    with pytest.warns(UserWarning, match="not a Canvas gradebook export"):
        marks_of(MOODLE_EXPORT).save(file := tmp_path / "g.csv", gradebook="canvas")
    assert canvas_import(file)["Homework"] == {"possible": "16", 101: "16", 102: "0", 103: ""}


def test_moodle_gets_no_key_with_a_gap(tmp_path):
    marks_of(MOODLE_EXPORT).save(file := tmp_path / "g.csv", gradebook="moodle")
    assert rows_of(file)[0] == ["Email address", "Name", "Homework"]
    grades = moodle_import(file, "Email address", "Homework")
    assert grades == {
        "ada@school.example": 16,
        "emmy@school.example": 0,
        "carl@school.example": None,
    }


def test_a_late_pupil_with_no_id_is_named_and_takes_nobodys_mark(tmp_path):
    homework = qw.Homework("Name,ID number\nAda Byron,0071\nEmmy Noether,0072\n", seed=1)
    homework.add(["Sophie Germain"])
    marks = homework.mark({name: qw.answer_code(game) for name, game in homework.puzzles.items()})
    with pytest.warns(UserWarning, match="Left out Sophie Germain"):
        marks.save(file := tmp_path / "g.csv", gradebook="moodle")
    grades = moodle_import(file, "ID number", "Homework")
    assert grades == {"0071": marks[0].score, "0072": marks[1].score}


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
