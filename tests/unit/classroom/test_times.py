"""A form's timestamps say which answer is the later, and which came after the deadline."""

import copy
import shutil
from datetime import date, datetime, timedelta

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import quetwidgets as qw
from tests.support.rule_warnings import warns
from tests.unit.classroom.test_marking import ADA, FOLDER, JOSE

SLIP = ADA[:-1]
FORMATS = [
    "%Y/%m/%d %I:%M:%S %p GMT+1",
    "%Y/%m/%d %I:%M:%S %p EST",
    "%Y-%m-%dT%H:%M:%S+01:00",
    "%m/%d/%y %H:%M:%S",
    "%d/%m/%Y %H:%M",
    "%d.%m.%Y, %H:%M",
    "%d-%b-%y %H:%M",
    "%A, %d %B %Y, %I:%M %p",
]
MOMENTS = st.datetimes(datetime(2026, 1, 1), datetime(2026, 12, 31)).map(
    lambda moment: moment.replace(second=0, microsecond=0)
)


class Fresh:
    """Each marking begins with no decisions, and stores none in the fixture."""

    def __init__(self):
        self.opened = qw.Homework.open(FOLDER)
        self.opened._folder = None

    def mark(self, *answers, **options):
        return copy.copy(self.opened).mark(*answers, **options)


@pytest.fixture(scope="module")
def homework():
    return Fresh()


def test_a_deadline_is_kept_with_the_folder_until_it_is_taken_back(tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "week")
    text = export(("2026-03-03 09:00", ADA))
    deadlines = ["2026-03-02", None, "auto", None]
    marks = [qw.Homework.open(folder).mark(text, deadline=one)[0] for one in deadlines]
    assert [mark.score for mark in marks] == [None, None, 16, 16]


def export(*rows):
    lines = (f'"{stamp}",Ada Lovelace,{code}\n' for stamp, code in rows)
    return "Timestamp,Name,Code\n" + "".join(lines)


@given(
    st.lists(MOMENTS, min_size=2, max_size=2, unique=True), st.sampled_from(FORMATS), st.booleans()
)
def test_a_mistyped_last_answer_is_flagged_in_any_order_of_rows(homework, moments, form, flip):
    rows = [
        (moment.strftime(form), code) for moment, code in zip(moments, (ADA, SLIP), strict=True)
    ]
    text, is_last = export(*(rows[::-1] if flip else rows)), moments[1] > moments[0]
    told = homework.mark(text, dates="mdy" if form.startswith("%m") else "dmy")[0]
    assert told.score == 16 and told.reason.startswith("A later code") == told.check == is_last
    untold = homework.mark(text)[0]
    assert untold.reason == told.reason or "may be later" in untold.reason


@given(MOMENTS, MOMENTS, st.sampled_from(FORMATS))
def test_a_deadline_is_kept_or_the_order_of_dates_is_asked_for(homework, moment, deadline, form):
    text = export((moment.strftime(form), ADA))
    try:
        mark = homework.mark(text, deadline=deadline)[0]
    except qw.InputError as error:
        assert "dates='dmy'" in str(error) and moment.day <= 12
        mark = homework.mark(text, deadline=deadline, dates="mdy" if form[1] == "m" else "dmy")[0]
    assert (mark.status, mark.score) == (("late", None) if moment > deadline else ("solved", 16))


@pytest.mark.parametrize(
    ("stamp", "deadline", "status"),
    [
        ("2026-03-02 23:59:59", date(2026, 3, 2), "solved"),
        ("2026-03-03 00:00:00", "2026-03-02", "late"),
        ("2026-03-02 17:00:40", "2026-03-02 17:00", "solved"),
        ("2026/03/02 5:01:00 p.m. GMT+1", "2026-03-02 17:00", "late"),
        ("2026/03/02 5:01:00 p. m. GMT+1", "2026-03-02 17:00", "late"),
        ("46083.75", "2026-03-02 17:00", "late"),
        ("46083,5", "2026-03-02 17:00", "solved"),
    ],
)
def test_the_edge_of_a_deadline(homework, stamp, deadline, status):
    assert homework.mark(export((stamp, ADA)), deadline=deadline)[0].status == status


def test_a_late_answer_does_not_displace_one_in_time(homework):
    empty = qw.answer_code(homework.opened.puzzles["Ada Lovelace"])
    text = export(("2026-03-03 9:00", ADA), ("2026-03-01 9:00", empty))
    mark = homework.mark(text, deadline="2026-03-02")[0]
    assert mark.note == "Line 2 came after the deadline, at 2026-03-03 9:00. It would score 16."
    assert mark.score == 3 and not mark.check
    mark = homework.mark(text.replace(empty, SLIP), deadline="2026-03-02")[0]
    assert mark.status == "mistyped" and "It would score 16" in mark.note


def test_a_workbook_counts_when_the_answer_was_sent(homework, tmp_path):
    book, due = openpyxl.Workbook(), datetime(2026, 3, 2, 17)
    book.active.append(["Due", "Start time", "Completion time", "Name", "Code"])
    for name, code, minutes in [("Ada Lovelace", ADA, 1), ("José Núñez", JOSE, -1)]:
        times = [due + timedelta(minutes=m) for m in (999, -30, minutes)]
        book.active.append([*times, name, code])
    book.save(tmp_path / "form.xlsx")
    marks = homework.mark(tmp_path / "form.xlsx", deadline=due)
    assert [mark.status for mark in marks][:2] == ["late", "solved"]


@pytest.mark.parametrize("odd", ["2026/03/02 9:00:00 午後", "2.3.2026 9.30", "3/2 9:00", ""])
def test_a_time_that_cannot_be_read_is_flagged(homework, odd):
    text = export((odd, SLIP), ("2026-03-01 9:00", ADA))
    assert "may be later" in homework.mark(text)[0].reason
    assert "no time that can be read" in homework.mark(text, deadline="2026-03-01")[0].reason


def test_a_deadline_against_utc_is_said_to_be_utc(homework):
    with warns("in UTC"):
        homework.mark(export(("2026-03-01T09:00:00Z", ADA)), deadline="2026-03-02")


@pytest.mark.parametrize(
    ("stamp", "options", "cause"),
    [
        ("", "--deadline 2026-03-02", "needs a column of timestamps"),
        ("2026-03-01 9:00", "--deadline 02/03/2026", "A deadline is like"),
        ("2026-03-01 9:00", "--deadline 2026-03-02T17:00+01:00", "form's own clock"),
        ("13/03/2026 9:00", "--dates mdy", "can't be mdy"),
        ("02/03/2026 9:00", "--deadline 2026-02-20", "--dates"),
    ],
)
def test_a_deadline_that_cannot_be_applied_is_refused(run, tmp_path, stamp, options, cause):
    (tmp_path / "answers.csv").write_text(export((stamp, ADA)))
    status, _, error = run(f"mark STORED answers.csv {options}")
    assert status == 1 and cause in error
