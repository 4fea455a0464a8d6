"""Marking the stored folder in tests/fixtures/homework, whose format must stay readable."""

import csv

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import quetwidgets as qw
from tests.support.paths import ROOT
from tests.support.rule_warnings import warns

FOLDER = ROOT / "tests/fixtures" / "homework"
PUPILS = ["Ada Lovelace", "José Núñez", "Sam Lee", "Sam Lee (2)"]
ADA, JOSE, SAM, SAM2 = CODES = (
    "Q4WN-GS0M-WTG9-3Q8Q-341R-38JM",
    "Q4W8-F110-6Z69-K9Q6-G2VR-B06P",
    "Q4KB-BK0N-SKY7-XCVT-KCPR-PXCK",
    "Q43H-V80Q-7W79-X8EY-680R-F535",
)


@pytest.fixture(scope="module")
def homework():
    return qw.Homework.open(FOLDER)


@pytest.fixture
def code(homework):
    def coding(name, **squares):
        puzzle = homework.puzzles[name].copy()
        for square, number in squares.items():
            puzzle.place(square, number)
        return qw.answer_code(puzzle)

    return coding


def lines(header, row):
    pairs = enumerate(zip([*PUPILS[:3], "Sam Lee"], CODES, strict=True), 1)
    return "\n".join([header, *(row.format(*name.split(), i=i, code=c) for i, (name, c) in pairs)])


@pytest.mark.parametrize(
    "text",
    [
        lines("Name,Code", "{0} {1},{code}"),
        lines("Week 3\n\nANSWER;Surname;First name", "{code};{1};{0}"),
        lines("Name,Code", "{1}, {0},{code}"),
        lines("Name,Code", "{0} {1}: {code}"),
        lines(
            '"Timestamp","Username","What is your name?","Class code","Paste it here"',
            '"2026/03/0{i} 9:00:00 AM GMT+1","p{i}@example.org","{0} {1}","7B","{code}"',
        ),
        lines(
            "ID\tStart time\tEmail\tName\tYour name\tYour answer code",
            "{i}\t3/2/26 9:00\tanonymous\t\t{0} {1}\t{code}",
        ),
        lines("Timestamp,Email Address,Code", "9:00,{0}.{1}@example.org,{code}"),
        lines("", "{0} {1}: {code}"),
        lines("", "{0} {1} {code}"),
        lines("", "{i}. {1}, {0} - {code}"),
        lines("", "{code} {0} {1}"),
        lines("", "{0},{1},7B,{code}"),
        lines("", "{0} {1}\n{code}\n"),
        lines("", "{code}\n{0} {1}"),
        lines("", "{code}\n{0} {1}\n"),
        lines("", "{code}\n\n{0} {1}\n"),
        lines("", "From: {0} {1} <p{i}@example.org>\nHello,\n\n{code}\nThanks"),
        lines("", "{0} {1}: here it is\n{code}"),
        lines("", "{0} {1}: {code}").replace("\n", ", ")[2:],
        lines("", "{0} {1}: {code}").replace("-", "-\n> "),
        lines("Name,Code", '{0} {1},"{code}"').replace("-", "\n"),
        lines("ID,Email,Name,Name2,Answer code", "{i},anonymous,,{0} {1},{code}"),
        lines("Id,Email,Name,Who are you?,Paste it", "{i},anonymous,,{0} {1},{code}"),
        lines("Name,Who helped you?,Code", "{0} {1},Ada Lovelace,{code}"),
        lines("Aikaleima,Nimi,Koodi", "9:00,{0} {1},{code}"),
        lines("", "Name: {0} {1}\nCode: {code}"),
        lines("", "[2/3/26, 9:0{i}] {0} {1}: here it is {code} thanks"),
        lines("", "{0}  {1}\t{code}").lower().replace("-", " "),
        lines("", "{0} {1},{code}").replace("-", "").replace("0", "O").replace("ñ", "n"),
        lines("", "{0} {1},{code}").replace("-", "–"),
        lines("Name,Code", '{0} {1},{code}\n"\0' + "x" * 140_000),
    ],
    ids=lambda text: text[:40],
)
def test_answers_read_as_the_clean_file(homework, tmp_path, text):
    (tmp_path / "answers.csv").write_text(text, "utf-8")
    with warns("only the first 100,000 characters", when=len(text) > 100_000):
        marks = homework.mark(tmp_path / "answers.csv")
    assert [mark.row for mark in marks] == [(name, 16, 16, "solved", "", "", "") for name in PUPILS]
    assert not marks.strays


def test_answers_from_a_workbook_and_from_python(homework, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Ada Lovelace", ADA])
    book.save(tmp_path / "answers.xlsx")
    line = f"Ada Lovelace: {ADA}"
    for answers in [tmp_path / "answers.xlsx", line, [line], {"Ada Lovelace": ADA, "Sam": None}]:
        assert [mark.score for mark in homework.mark(answers)] == [16, None, None, None]


def test_every_pupil_gets_a_row_that_says_what_happened(homework, code):
    marks = homework.mark(
        [
            ("Ada Lovelace", code("Ada Lovelace", D4=1)),
            ("José Núñez", code("José Núñez", C2=7)),
            ("Sam Lee (2)", ADA),
            ("Nobody", "what?"),
        ]
    )
    assert [mark.row[1:4] for mark in marks] == [
        (4, 16, "valid"),
        (0, 16, "forfeit"),
        (None, 16, "missing"),
        (None, 16, "another puzzle"),
    ]
    assert marks["josé núñez"].fault.startswith("7 (C2) cannot touch 14 (C1): rule 14 wants")
    assert "that of Ada Lovelace" in marks[3].fault
    assert [(stray.name, stray.fault[:6]) for stray in marks.strays] == [("Nobody", "Line 4")]


@pytest.mark.parametrize("slip", [ADA[:-1], ADA[1:], ADA.replace("WTG", "WGT"), ADA[:9], "forgot"])
@pytest.mark.parametrize("row", ["{},{}", "{}: {}"])
def test_a_mistyped_code_spoils_only_its_own_row(homework, row, slip):
    marks = homework.mark(f"{row.format('Ada Lovelace', slip)}\n{row.format('José Núñez', JOSE)}")
    assert [mark.status for mark in marks] == ["mistyped", "solved", "missing", "missing"]


@given(st.permutations(range(4)))
def test_the_best_answer_counts_in_any_order(homework, order):
    codes = [ADA, ADA[:-1], JOSE, qw.answer_code(homework.puzzles["Ada Lovelace"])]
    marks = homework.mark([("Ada Lovelace", codes[i]) for i in order])
    assert marks[0].row[:6] == ("Ada Lovelace", 16, 16, "solved", "", "The best of 4 answers.")
    assert marks[1].status == "missing"


@pytest.mark.parametrize("name", ["Ada Lovlace", "Ada", "The Countess"])
def test_a_code_finds_its_pupil_under_another_name(homework, name):
    mark = homework.mark({name: ADA})[0]
    assert (mark.score, mark.note) == (16, f"Handed in as “{name}”.")


def test_a_misspelt_name_with_a_borrowed_code_earns_nobody_anything(homework):
    marks = homework.mark({"Ada Lovlace": JOSE})
    assert [mark.status for mark in marks][:2] == ["another puzzle", "missing"]


def test_a_stranger_does_not_displace_a_pupils_own_answer(homework, code):
    mark = homework.mark({"Ada Lovelace": code("Ada Lovelace"), "Zed": ADA})[0]
    assert mark.score == 3
    assert "Zed" in mark.note


def test_two_pupils_of_one_name(homework):
    assert [m.status for m in homework.mark({"Sam Lee": SAM2[:-1]})][2:] == ["missing", "mistyped"]
    marks = homework.mark([("Sam Lee", "lost it"), ("Sam Lee", SAM)])
    assert [mark.status for mark in marks][2:] == ["solved", "mistyped"]
    assert "Line 1 may be from Sam Lee or Sam Lee (2)" in marks[3].note


def test_broken_rules_are_counted_by_label_once_for_each_pupil(homework, code):
    # 8 wants odd numbers of Ada, and 16 wants them of Sam. José uses 3 twice.
    marks = homework.mark(
        {
            "Ada Lovelace": code("Ada Lovelace", A2=2, B1=4),
            "Sam Lee": code("Sam Lee", B3=4),
            "José Núñez": code("José Núñez", A4=3),
        }
    )
    assert next(iter(marks.broken.items())) == ("Odd", 2)
    assert marks.broken["Each number only once"] == 1
    assert "Odd: 2 of " in repr(marks)
    assert "Rules broken most" in marks._repr_html_()


def test_a_name_is_never_markup_or_a_formula(homework, tmp_path):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=2", "x;=3", "<script>alert(1)</script>"]
    marks = homework.mark([(name, "?") for name in names] + [("José Núñez", JOSE)])
    assert "<script>" not in marks._repr_html_()
    marks.save(tmp_path / "marks.csv")
    marks.save(tmp_path / "marks.xlsx")
    text = (tmp_path / "marks.csv").read_bytes().decode()
    headings = "Name,Score,Best possible,Status,Fault,Note,Check,Partial credit,ID,Email"
    assert text.startswith(f"\ufeff{headings}\r\n")
    rows = list(csv.reader(text.splitlines()))
    assert rows[2] == ["José Núñez", "16", "16", "solved", "", "", "", "16", "", ""]
    assert len(rows) == 1 + len(PUPILS) + len(names)
    for row in [*rows, *csv.reader(text.splitlines(), delimiter=";")]:
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
    sheet = openpyxl.load_workbook(tmp_path / "marks.xlsx").active
    assert sheet["B3"].value == 16
    assert all(cell.data_type != "f" for row in sheet for cell in row)


def test_no_character_spoils_the_workbook(homework, tmp_path):
    codes = [*range(0x100), 0x2028, 0xD800, 0xDFFF, 0xFDD0, *range(0xFFF0, 0x10000), 0x10FFFF]
    marks = homework.mark([(f"Zed{chr(code)}z", "?") for code in codes] + [("#N/A", "?")])
    marks.save(tmp_path / "marks.xlsx")
    names = openpyxl.load_workbook(tmp_path / "marks.xlsx").active["A"]
    assert len(names) == 1 + len(marks) + len(marks.strays) > len(codes)
    assert {cell.data_type for cell in names} == {"s"}


def test_hidden_answers_are_marked_and_named(homework, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Ada Lovelace", ADA])
    book.active.row_dimensions[1].hidden = True
    book.save(tmp_path / "answers.xlsx")
    with warns(r"hidden rows were marked too \(line 1\)"):
        assert homework.mark(tmp_path / "answers.xlsx")[0].score == 16


def test_marks_that_may_have_been_edited_are_kept(homework, tmp_path):
    marks, file = homework.mark({}), tmp_path / "marks.csv"
    marks.save(file)
    marks.save(file)
    file.write_text("my own work")
    with pytest.raises(qw.FileError, match="already exists"):
        marks.save(file)
    assert file.read_text() == "my own work"
    marks.save(file, overwrite=True)
    assert "missing" in file.read_text("utf-8")


@pytest.mark.parametrize(
    ("answers", "cause"),
    [("Name\nAda\n", "no answer codes"), ("nowhere.csv", "no file"), (7, "The answers are")],
)
def test_what_is_no_list_of_answers(homework, answers, cause):
    with pytest.raises(qw.QuetError, match=cause):
        homework.mark(answers)


@given(st.lists(st.sampled_from([*',;\t"\n\n :@', "Name", "Code", "Sam Lee", SAM, SAM2[:-3]])))
def test_no_rubbish_below_spoils_a_good_row(homework, parts):
    marks = homework.mark(f"Name,Code\nAda Lovelace,{ADA}\n{''.join(parts)}")
    assert (marks[0].score, len(marks)) == (16, 4)
