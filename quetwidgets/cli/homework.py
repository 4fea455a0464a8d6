"""`quetwidgets homework`: setting homework, and changing its class."""

import argparse
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quetwidgets.cli.command import Command
from quetwidgets.errors import InputError

if TYPE_CHECKING:
    from quetwidgets.classroom.homework.homework import Homework
    from quetwidgets.classroom.roster.class_lists import ClassList

# Importing the catalog for these would slow down --help. A test holds the two together.
TOPICS = ("primes", "divisibility", "residues", "powers", "figurate", "sequences", "digits", "size")
ENCODING = "the file's encoding if it is not Unicode, such as cp1250"
_SETTINGS = ("seed", "size", "level", "topic", "title", "feedback", "task", "practice", "scoring")
SCORINGS = ("quet", "partial")
_SCHEMES = "partial: each right square counts (the default); quet: one fault loses all"
_TASKS = "solve (a puzzle; the default), invent (rules for a grid) or torus (an ending to win)"
_FEEDBACK = "when a puzzle's page shows mistakes (default: live)"
_PRACTICE = "whether pages keep back what the pupil should work out (default: they do)"


def add_homework_command(command: Command) -> None:
    add = command("homework", _homework)
    add("pupils", nargs="?", metavar="CLASS_LIST", help="names in a CSV, TSV, text or .xlsx file")
    add("--out", required=True, metavar="DIR", help="the folder to write")
    add("--seed", help="any words: the same seed and name give the same puzzle (default: random)")
    add("--size", type=int, choices=(4, 5, 6), help="squares along a side (default: 4)")
    word = partial(add, type=str.lower)
    word("--level", choices=("starter", "easy", "medium", "hard"), help="default: easy")
    word("--topic", help=f"draw the rules from one of: {', '.join(TOPICS)} (default: a mix)")
    word("--task", help=_TASKS)
    add("--rules", metavar="FILE", help='your own rules, one on each line, as "Label: formula"')
    add("--practice", action=argparse.BooleanOptionalAction, help=_PRACTICE)
    word("--scoring", choices=SCORINGS, help=_SCHEMES)
    add("--title", help="heads every page and sheet (default: Homework)")
    add("--paper", type=str.capitalize, choices=("A4", "Letter"), help="default: A4")
    add("--feedback", choices=("live", "on request", "strict"), help=_FEEDBACK)
    add("--add", action="store_true", help="add late pupils to DIR; the others keep their puzzles")
    add("--remove", action="append", metavar="PUPIL", help="take a pupil out of DIR; repeatable")
    add("--columns", metavar="A,B", help="the columns of names, by heading or letter")
    add("--header", type=int, metavar="LINE", help="the line of the list's header, or 0 for none")
    add("--encoding", help=ENCODING)
    add("--overwrite", action="store_true", help="write DIR again; only a --seed gives new puzzles")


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
        _check_unchanged(homework, chosen, options.rules)
        if not _change_class(homework, options, folder):
            return
    else:
        replaced = check_free(folder, options.overwrite)
        listed = _class_list(options)
        homework = Homework(listed, rules=options.rules and Path(options.rules), **chosen)
        homework.write(folder, options.paper, options.overwrite)
        print(listed.account)
        if replaced and homework.is_drawn:
            print(f"Everybody keeps the puzzle that {folder} held. For new ones, give a --seed.")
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
        done = f"Everybody in {options.pupils} already has a puzzle."
        print(done if options.add else "That was done before.", "Nothing was changed.")
        return False
    homework.write(folder, options.paper, overwrite=True)
    if removed:
        print(f"Removed {list_names(removed)}. The others keep their puzzles and sheet numbers.")
    if new := [one for one in homework.assignments if one.name in added]:
        page = homework.pupils.index(new[0].name) + 1
        place = "" if page == new[0].sheet else f", which is page {page}"
        print(f"Added {list_names(added)}. Print from sheet {new[0].sheet} on{place}.")
    elif not removed:
        print(f"Everybody already has a puzzle. Kept the IDs and emails of {options.pupils}.")
    return True


def _check_unchanged(homework: "Homework", chosen: dict[str, Any], file: str | None) -> None:
    from quetwidgets.classroom.tasks.kinds import TASKS, scored

    settings = homework.settings
    scored(settings, chosen.get("scoring"))
    for name, value in chosen.items():
        if str(value).split() != str(stored := getattr(settings, name)).split():
            raise InputError(
                f"The homework's {name} is {stored!r}, not {value!r}. Late pupils get the same "
                f"settings as the others, so leave out --{name}."
            )
    if file and TASKS[settings.task].take_rules(Path(file), settings.size) != settings.rules:
        raise InputError(
            f"The homework was not made from the rules that {file} holds now. Late pupils get "
            "the same rules as the others, so leave out --rules."
        )
