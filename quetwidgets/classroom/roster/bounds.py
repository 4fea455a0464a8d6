"""Where the pupils start and end in a class list: below its header, and above any second table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from quetwidgets.classroom.names import name_key
from quetwidgets.classroom.roster.cells import is_name, is_title, unlisted
from quetwidgets.classroom.roster.headers import NAMES, Header, find_header, is_like
from quetwidgets.classroom.tables.table import Row, Table
from quetwidgets.errors import InputError

_REMARK = re.compile(
    r"# |(grand |sub)?total\b|\(?\d+ (pupils|students|rows|records)|page \d|end of "
    r"|[-=_*`]{3,}\w{0,4}$|(count|source|notes?|teacher) ?:"
    r"|(generated|exported|printed|created)\b.*[\d:]",
    re.IGNORECASE,
)


class Bounds(NamedTuple):
    """The header and the pupils' rows. `left_out` has other rows that might be, with reasons."""

    header: Header | None
    body: list[Row]
    left_out: dict[Row, str]


def find_bounds(table: Table, line: int | None, chosen: Sequence[str]) -> Bounds:
    """Find the pupils' rows. The teacher may give the header's `line`, or `chosen` columns."""
    if line is None:
        header = _holding(table, chosen) or find_header(table)
    else:
        header = _on_line(table, line) if line else None
    if header:
        rows, left_out = _below(header, table.rows)
        above = (row for row in table.rows if row.line < header.row.line and line is None)
        pupils = (row for row in above if is_like(row, header.row) and not _is_title(row))
        left_out |= dict.fromkeys(pupils, "it is above the header")
    else:
        rows, left_out = table.rows, {}
    left_out |= {row: "it reads as a remark" for row in rows if _REMARK.match(row.filled[0])}
    rows = [row for row in rows if row not in left_out]
    if header is None and line is None:
        start = _start(rows)
        left_out |= dict.fromkeys(rows[:start], "it looks like a title or a header")
        rows = rows[start:]
        if _heads_other_things(rows):
            header, rows = Header.of(rows[0]), rows[1:]
            left_out[header.row] = "it looks like a header"
    return Bounds(header, rows, left_out)


def _on_line(table: Table, line: int) -> Header:
    for row in table.rows:
        if row.line == line:
            return Header.of(row)
    raise InputError(
        f"{table.source} has nothing on line {line:,}. Give the header's line, or 0 for no header."
    )


def _holding(table: Table, chosen: Sequence[str]) -> Header | None:
    """The row with the headings that the teacher named. "A" and "2" are places, not headings."""
    wanted = {name_key(wish) for wish in chosen if not re.fullmatch(r"[A-Za-z]|\d+", wish)}
    rows = (row for row in table.rows if wanted and wanted & set(map(name_key, row.cells)))
    return next(map(Header.of, rows), None)


def _below(header: Header, rows: list[Row]) -> tuple[list[Row], dict[Row, str]]:
    rows = [row for row in rows if row.line > header.row.line]
    body: list[Row] = []
    left_out = {}
    for i, row in enumerate(rows):
        is_again = header.is_repeated_by(row)
        if not is_again and not _is_second_header(row, header):
            body.append(row)
            continue
        if body and len(body[-1].filled) == 1 < min(len(row.filled), len(body[0].filled)):
            more = "the title of more rows, which were taken too" if is_again else "a title"
            left_out[body.pop()] = f"it looks like {more}"
        if not is_again and body:
            reason = f"a second table starts on line {row.line}"
            return body, left_out | dict.fromkeys(rows[i + 1 :], reason)
    return body, left_out


def _is_second_header(row: Row, header: Header) -> bool:
    if len(row.filled) < 2 or not all(map(is_name, row.filled[:2])):
        return False
    named = {header.row.cell(column) for column in header.columns(*NAMES)}
    shared = set(row.filled) & set(header.row.filled)
    return Header.of(row).is_sure or len(shared) > 1 or row.filled[0] in named


def _is_title(row: Row) -> bool:
    return not any(is_name(cell) and not is_title(cell) for cell in map(unlisted, row.filled))


def _start(rows: list[Row]) -> int:
    """How many rows at the top look like a title, when the others do not."""
    plain = [i for i, row in enumerate(rows) if not _is_title(row)]
    return plain[0] if len(plain) >= len(rows) / 2 > 0 else 0


def _heads_other_things(rows: list[Row]) -> bool:
    """Whether the first row has words above numbers or addresses, as any header has."""
    for column, cell in enumerate(rows[0].cells if len(rows) > 2 else ()):
        below = [row.cell(column) for row in rows[1:] if row.cell(column)]
        if is_name(cell) and len(below) > len(rows) / 2 and not any(map(is_name, below)):
            return True
    return False
