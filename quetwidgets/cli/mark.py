"""`quetwidgets mark`, and saving marks, which `room` does too."""

import argparse
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quetwidgets.cli.command import Command
from quetwidgets.cli.homework import ENCODING, SCORINGS
from quetwidgets.errors import FileError, InputError

if TYPE_CHECKING:
    from quetwidgets.classroom.marks.marks import Marks

_GRADEBOOK = "write MARKS for that system's import, by the IDs of the class list"
_SETTLE = "say whose answer a line of ANSWERS is, or LINE=nobody; LINE=auto takes it back"
_POINTS = "set a pupil's points; PUPIL=auto takes it back. Both are repeatable, and kept in DIR"
_DEADLINE = 'the last minute or day that counts, as "2026-03-02 17:00"; kept in DIR; auto drops it'


def add_mark_command(command: Command) -> None:
    add = command("mark", _mark)
    add("folder", metavar="DIR", help="the homework's folder")
    add("answers", nargs="?", metavar="ANSWERS", help="names and codes: CSV, text, .xlsx or .zip")
    add("--settle", action="append", default=[], metavar="LINE=PUPIL", help=_SETTLE)
    add("--points", action="append", default=[], metavar="PUPIL=POINTS", help=_POINTS)
    add("--encoding", help=ENCODING)
    add("--scoring", type=str.lower, choices=SCORINGS, help="default: what the sheets state")
    add("--deadline", metavar="TIME", help=_DEADLINE)
    add("--dates", choices=("dmy", "mdy"), help="the timestamps' order, if it could be either")
    add_saving_options(add)


def add_saving_options(add: Callable[..., Any]) -> None:
    add("--out", metavar="MARKS", help="also save the marks, as .csv, .xlsx or .html")
    add("--gradebook", type=str.lower, choices=("canvas", "moodle"), help=_GRADEBOOK)
    add("--title", help="the gradebook's column (default: the homework's title)")
    add("--overwrite", action="store_true", help="replace MARKS if it holds something else")


def check_saving(options: argparse.Namespace, source: str | None, what: str) -> None:
    """Refuse to save the marks over the file that holds `what`, or to save them nowhere."""
    if options.out is None and (options.gradebook or options.title):
        options.misused("a gradebook needs a file to write, as in: --out grades.csv")
    with suppress(OSError, TypeError):  # One of them is not there.
        if os.path.samefile(*map(os.path.expanduser, (options.out, source))):
            raise FileError(f"{options.out} holds {what}. Choose another name for the marks.")


def save_marks(marks: "Marks", options: argparse.Namespace) -> str:
    """Save the marks if that was asked for. Returns what to tell the teacher."""
    from quetwidgets.classroom.marks.gradebooks import advice

    if options.out is None:
        return ""
    marks.save(options.out, options.overwrite, gradebook=options.gradebook, title=options.title)
    more = f"{advice(marks, options.gradebook, options.title)}\n" if options.gradebook else ""
    return f"\nSaved the marks in {options.out}.\n{more}"


def _mark(options: argparse.Namespace) -> None:
    from quetwidgets.classroom.homework.homework import as_folder
    from quetwidgets.classroom.homework.manifest import keep_decisions, read_folder
    from quetwidgets.classroom.marks.mark import mark

    check_saving(options, options.answers, "the answers")
    more = {name: getattr(options, name) for name in ("encoding", "scoring", "deadline", "dates")}
    settle = _pairs(options.settle, '--settle takes a line and a pupil, as in "7=Sam Lee"')
    points = _pairs(options.points, '--points takes a pupil and points, as in "Sam Lee=12"')
    answers: Any = {} if options.answers is None else Path(options.answers)
    homework = read_folder(folder := as_folder(options.folder))
    marks, decisions = mark(homework, answers, settle, points, **more)
    saved = save_marks(marks, options)
    keep_decisions(folder, homework, decisions)  # Last, so that a run that fails changes nothing.
    print(marks)
    if any(row.reason != row.earned.doubt for row in marks.to_check):
        print('\nTo say whose answer a line is, add --settle "LINE=Name" or --settle LINE=nobody.')
    if marks.to_check:
        print('To set a pupil\'s points yourself, add --points "Name=POINTS".')
    print(saved, end="")


def _pairs(wishes: Sequence[str], form: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for wish in wishes:
        key, _, value = (part.strip() for part in wish.partition("="))
        if not key or not value:
            raise InputError(f"{form}, not {wish!r}.")
        if found.setdefault(key, value) != value:
            raise InputError(f"{key!r} is decided in two ways. Keep one.")
    return found
