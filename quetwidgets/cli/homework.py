"""The commands that set homework and mark it: `homework` and `mark`."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quetwidgets.cli.command import Command
from quetwidgets.errors import FileError, InputError

if TYPE_CHECKING:
    from quetwidgets.classroom.homework.homework import Homework
    from quetwidgets.classroom.roster.class_lists import ClassList

# Importing the catalog for these would slow down --help. A test holds the two together.
TOPICS = ("primes", "divisibility", "residues", "powers", "figurate", "sequences", "digits", "size")
_ENCODING = "the file's encoding if it is not Unicode, such as cp1250"
_SETTINGS = ("seed", "size", "level", "topic", "title", "feedback", "task", "practice", "scoring")
_SCORINGS = ("quet", "partial")


def add_homework_commands(command: Command) -> None:
    add = command("homework", _homework)
    add("pupils", nargs="?", metavar="CLASS_LIST", help="names in a CSV, TSV, text or .xlsx file")
    add("--out", required=True, metavar="DIR", help="the folder to write")
    add("--seed", help="any words: the same seed and name give the same puzzle (default: random)")
    add("--size", type=int, choices=(4, 5, 6), help="squares along a side (default: 4)")
    add(
        "--level",
        type=str.lower,
        choices=("starter", "easy", "medium", "hard"),
        help="default: easy",
    )
    add("--topic", type=str.lower, help=f"draw the rules from one of: {', '.join(TOPICS)}")
    add(
        "--task",
        type=str.lower,
        help="solve (a puzzle; the default), invent (rules for a grid) or torus (an ending to win)",
    )
    add("--rules", metavar="FILE", help='your own rules, one on each line, as "Label: formula"')
    add(
        "--practice",
        action=argparse.BooleanOptionalAction,
        help="whether pages keep back what the pupil should work out (default: they do)",
    )
    add(
        "--scoring",
        type=str.lower,
        choices=_SCORINGS,
        help="quet: one fault loses all (the default); partial: each right square counts",
    )
    add("--title", help="heads every page and sheet (default: Homework)")
    add("--paper", type=str.capitalize, choices=("A4", "Letter"), help="default: A4")
    add("--feedback", choices=("live", "on request", "strict"), help="when a page shows mistakes")
    add("--add", action="store_true", help="add late pupils to DIR; the others keep their puzzles")
    add("--remove", action="append", metavar="PUPIL", help="take a pupil out of DIR; repeatable")
    add("--columns", metavar="A,B", help="the columns of names, by heading or letter")
    add("--header", type=int, metavar="LINE", help="the line of the list's header, or 0 for none")
    add("--encoding", help=_ENCODING)
    add("--overwrite", action="store_true", help="replace the homework that DIR holds")

    add = command("mark", _mark)
    add("folder", metavar="DIR", help="the folder that `homework` wrote")
    add(
        "answers",
        metavar="ANSWERS",
        help="names and answer codes in a CSV, text, .xlsx or .zip file",
    )
    add(
        "--settle",
        action="append",
        default=[],
        metavar="LINE=PUPIL",
        help="say whose answer a line of ANSWERS is, or LINE=nobody; repeatable",
    )
    add("--encoding", help=_ENCODING)
    add("--scoring", type=str.lower, choices=_SCORINGS, help="default: what the sheets state")
    add("--out", metavar="FILE", help="also save the marks, as .csv, .xlsx or .html")
    add(
        "--gradebook",
        type=str.lower,
        choices=("canvas", "moodle"),
        help="write FILE for that system's import, by the IDs of the class list",
    )
    add("--overwrite", action="store_true", help="replace FILE if it exists")


def _homework(options: argparse.Namespace) -> None:
    from quetwidgets.classroom.homework.folder import check_free
    from quetwidgets.classroom.homework.homework import Homework, as_folder
    from quetwidgets.classroom.homework.manifest import SHEETS

    if options.pupils is None and (options.add or not options.remove):
        options.misused("name the class list, as in: quetwidgets homework class.csv --out week3")
    if options.pupils is not None and options.remove and not options.add:
        options.misused("--remove takes no class list, unless with --add. Put a name in quotes.")
    folder = as_folder(options.out)
    chosen = {name: value for name in _SETTINGS if (value := getattr(options, name)) is not None}
    if options.add or options.remove:
        homework = Homework.open(folder)
        _check_unchanged(homework.settings, chosen, folder)
        _check_same_rules(homework, options.rules, folder)
        if not _change_class(homework, options, folder):
            return
    else:
        check_free(folder, options.overwrite)
        listed = _class_list(options)
        homework = Homework(listed, rules=options.rules and Path(options.rules), **chosen)
        homework.write(folder, options.paper, options.overwrite)
        print(listed.account)
    print(homework)
    whose = "the whole class" if homework.assignments[0].task.has_class_page else "each pupil"
    print(f"Hand out  {folder / 'pupils'}: a page for {whose}")
    if (folder / SHEETS).exists():
        print(f"Or print  {folder / SHEETS}")
    print(f"Keep      {folder / 'teacher'}: the key, and what marking needs")
    print("Then      collect each pupil's answer code, and see: quetwidgets mark --help")


def _class_list(options: argparse.Namespace) -> "ClassList":
    from quetwidgets.classroom.roster.class_lists import read_class_list

    return read_class_list(Path(options.pupils), options.columns, options.header, options.encoding)


def _change_class(homework: "Homework", options: argparse.Namespace, folder: Path) -> bool:
    """Add and remove pupils. Returns whether the folder changed."""
    from quetwidgets.classroom.names import list_names

    before = homework.assignments
    added = []
    if options.add:
        added = homework.add(listed := _class_list(options))
        print(listed.account)
    removed = homework.remove(options.remove) if options.remove else []
    if homework.assignments == before:
        print(
            f"Everybody in {options.pupils} already has a puzzle in {folder}. Nothing was changed."
        )
        return False
    homework.write(folder, options.paper, overwrite=True)
    if removed:
        print(f"Removed {list_names(removed)}. The others keep their puzzles and sheet numbers.")
    if new := [one for one in homework.assignments if one.name in added]:
        page = len(homework.pupils) - len(new) + 1
        place = "" if page == new[0].sheet else f", which is page {page}"
        print(
            f"Added {list_names(t.name for t in new)}. Print from sheet {new[0].sheet} on{place}."
        )
    elif not removed:
        print(f"Everybody already has a puzzle. Kept the IDs and emails of {options.pupils}.")
    return True


def _check_unchanged(settings: object, chosen: dict[str, Any], folder: Path) -> None:
    for name, value in chosen.items():
        if str(value).split() != str(stored := getattr(settings, name)).split():
            raise InputError(
                f"The {name} of {folder} is {stored!r}, not {value!r}. Late pupils get the same "
                f"settings as the others, so leave out --{name}."
            )


def _check_same_rules(homework: "Homework", file: str | None, folder: Path) -> None:
    from quetwidgets.classroom.tasks.kinds import TASKS

    settings = homework.settings
    if file and TASKS[settings.task].take_rules(Path(file), settings.size) != settings.rules:
        raise InputError(
            f"{folder} was not made from the rules that {file} holds now. Late pupils get the "
            "same rules as the others, so leave out --rules."
        )


def _mark(options: argparse.Namespace) -> None:
    from quetwidgets.classroom.homework.homework import Homework
    from quetwidgets.classroom.marks.gradebooks import advice

    if options.gradebook and options.out is None:
        options.misused("--gradebook needs a file to write, as in: --out grades.csv")
    answers = Path(options.answers).expanduser()
    marks = Homework.open(options.folder).mark(
        answers, settle=_settled(options.settle), encoding=options.encoding, scoring=options.scoring
    )
    if options.out is not None:
        if os.path.exists(options.out) and answers.samefile(options.out):
            raise FileError(f"{options.out} holds the answers. Choose another name for the marks.")
        marks.save(options.out, options.overwrite, gradebook=options.gradebook)
    print(marks)
    if any(mark.check and mark.reason != mark.result.doubt for mark in (*marks, *marks.strays)):
        print('\nTo say whose answer a line is, add --settle "LINE=Name" or --settle LINE=nobody.')
    if options.out is not None:
        print(f"\nSaved the marks in {options.out}.")
    if options.gradebook:
        print(advice(options.gradebook, marks))


def _settled(wishes: Sequence[str]) -> dict[str, str]:
    settled: dict[str, str] = {}
    for wish in wishes:
        line, _, pupil = (part.strip() for part in wish.partition("="))
        if not line or not pupil:
            raise InputError(f'--settle takes a line and a pupil, as in "7=Sam Lee", not {wish!r}.')
        if settled.setdefault(line, pupil) != pupil:
            raise InputError(f"Line {line} is settled in two ways. Keep one.")
    return settled
