"""A class list, however it was saved, as its pupils. Whatever was guessed gets a note."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

from quetwidgets.arithmetic.integers import whole
from quetwidgets.classroom.names import LONGEST, name_key, tidy
from quetwidgets.classroom.roster.bounds import find_bounds
from quetwidgets.classroom.roster.columns import Columns, choose_columns
from quetwidgets.classroom.roster.headers import find_header
from quetwidgets.classroom.roster.pupil import MOST_PUPILS, Pupil, check_count
from quetwidgets.classroom.roster.pupil_rows import sift
from quetwidgets.classroom.tables.files import read_table
from quetwidgets.classroom.tables.table import MOST_COLUMNS, MOST_ROWS, Row, Table
from quetwidgets.errors import FileError, InputError, warn
from quetwidgets.words import counted, listing, quote

_MOST_REASONS = 8


class ClassList(NamedTuple):
    """The pupils, and an `account` of what was taken from a file, as a sentence."""

    pupils: list[Pupil]
    account: str = ""


def read_class_list(
    pupils: Any, columns: Any = None, header: Any = None, encoding: Any = None
) -> ClassList:
    """The pupils in a file, in lines of text or in a list of names.

    >>> read_class_list("Class 7B\\nSURNAME;First name;ID\\nLee;Sam;17").account
    "Read 1 pupil, with names from 'First name' and 'SURNAME', and kept 'ID'."
    """
    if isinstance(pupils, ClassList):
        return pupils
    if isinstance(pupils, str | os.PathLike):
        line = None if header is None else whole(header, "The header's line", 0, MOST_ROWS)
        table = read_table(pupils, "The class list", find_header, encoding)
        found = _pupils_in(table, line, _wishes(columns, table))
    elif any(option is not None for option in (columns, header, encoding)):
        raise InputError("columns, header and encoding are for a file, not for a list of names.")
    else:
        found = ClassList([Pupil(name) for name in listed_names(pupils)])
    check_count(len(found.pupils))
    if long := [pupil.name for pupil in found.pupils if len(pupil.name) > LONGEST]:
        raise InputError(f"{quote(long[0])} is too long for a name: the limit is {LONGEST}.")
    return found


def listed_names(pupils: Any) -> list[str]:
    is_table = isinstance(pupils, Mapping | bytes) or hasattr(pupils, "columns")
    if is_table or not isinstance(pupils, Iterable):
        raise InputError(
            f"The pupils are a file, such as 'class.csv', or a list of names, not {quote(pupils)}."
        )
    listed = list(islice(pupils, MOST_PUPILS + 1))
    check_count(len(listed))
    for name in listed:
        if not isinstance(name, str):
            raise InputError(f"A pupil's name is text, not {quote(name)}.")
    names = [name for name in map(tidy, listed) if name_key(name)]
    if not names:
        raise InputError("The list of pupils holds no names.")
    return sorted(names) if isinstance(pupils, set | frozenset) else names


def _wishes(columns: Any, table: Table) -> list[str]:
    if columns is None:
        return []
    if isinstance(columns, str):
        is_heading = any(tidy(columns) in row.cells for row in table.rows)
        columns = [columns] if is_heading else columns.split(",")
    wishes = list(islice(columns, MOST_COLUMNS)) if isinstance(columns, Iterable) else [columns]
    if not wishes or not all(isinstance(wish, str) and tidy(wish) for wish in wishes):
        raise InputError(f"The columns are headings or letters, as in 'B,A', not {quote(columns)}.")
    return [tidy(wish) for wish in wishes]


def _pupils_in(table: Table, line: int | None, chosen: list[str]) -> ClassList:
    header, body, left_out = find_bounds(table, line, chosen)
    columns = choose_columns(table, header, body, chosen)
    left_out |= {row: "it has no name" for row in body if not name_key(columns.name(row))}
    named = [row for row in body if row not in left_out]
    if not named:
        raise FileError(f"{table.source} holds no pupils' names. Write one on each line.")
    unlike, doubtful = sift(named, columns)
    taken = [row for row in named if row not in unlike]

    if lines := _grouped(left_out | unlike, columns, "or", "as"):
        warn(
            f"{table.source}: no pupil was taken from {lines}. To bring in a pupil who is "
            "missing, put the name in a list of its own and use add (--add)."
        )
    if lines := _grouped(doubtful, columns, "and", "though"):
        warn(
            f"{table.source}: a pupil was taken from {lines}. To undo that, use remove (--remove)."
        )
    if not header.cells and line is None:
        warn(
            f"{table.source}: no header was found, so line {taken[0].line} "
            f"({quote(columns.name(taken[0]))}) was taken for a pupil. If it is a header, give "
            f"header={taken[0].line} (--header {taken[0].line}). If not, header=0 (--header 0) "
            "stops this note."
        )
    kept = f", and kept {listing(columns.keys)}" if columns.keys else ""
    account = f"{counted(len(taken), 'pupil')}, with names from {listing(columns.parts)}"
    return ClassList([columns.pupil(row) for row in taken], f"Read {account}{kept}.")


def _grouped(reasons: dict[Row, str], columns: Columns, last: str, link: str) -> str:
    """The rows by line and name, each reason after those that share it."""
    groups = defaultdict(list)
    for row in sorted(reasons):
        name = quote(columns.name(row) or row.filled[0])
        groups[reasons[row]].append(f"line {row.line} ({name})")
    parts = [f"{listing(rows, last, most=5)}, {link} {why}" for why, rows in groups.items()]
    if rest := sum(map(len, list(groups.values())[_MOST_REASONS:])):
        parts[_MOST_REASONS:] = [f"{last} {counted(rest, 'other line')}"]
    return "; ".join(parts)
