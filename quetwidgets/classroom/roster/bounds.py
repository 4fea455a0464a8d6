"""Where the pupils start and end in a class list: below its header, and above any second table."""

import re
from collections.abc import Sequence
from itertools import starmap

from quetwidgets.classroom.names import name_key
from quetwidgets.classroom.roster.cells import TITLE, is_name, unlisted
from quetwidgets.classroom.roster.headers import NAMES, Header, find_header, is_like
from quetwidgets.classroom.tables.table import Row, Table
from quetwidgets.errors import InputError

_REMARK = re.compile(
    r"# |(grand |sub)?total\b|\(?\d+ (pupils|students|rows|records)|page \d|end of "
    r"|[-=_*`]{3,}\w{0,4}$|(count|source|notes?|teacher) ?:"
    r"|(generated|exported|printed|created)\b.*[\d:]",
    re.IGNORECASE,
)


def find_bounds(
    table: Table, line: int | None, chosen: Sequence[str]
) -> tuple[Row, list[Row], dict[Row, str]]:
    """The header, the pupils' rows, and other rows that might be pupils, each with a reason.

    With no header, its row is empty. The teacher may give the header's `line`, or `chosen` columns.
    """
    header = _header(table, line, chosen)
    if header:
        rows, left_out = _below(header, table.rows)
        above = (row for row in table.rows if row.line < header.line and line is None)
        pupils = (row for row in above if is_like(row, header) and not _is_title(row))
        left_out |= dict.fromkeys(pupils, "it is above the header")
    else:
        rows, left_out = table.rows, {}
    left_out |= {row: "it is hidden in the workbook" for row in rows if row.line in table.hidden}
    left_out |= {row: "it reads as a remark" for row in rows if _REMARK.match(row.filled[0])}
    rows = [row for row in rows if row not in left_out]
    if header is None and line is None:
        # Rows at the top are a title only if most others do not look like one.
        plain = [i for i, row in enumerate(rows) if not _is_title(row)]
        start = plain[0] if len(plain) >= len(rows) / 2 > 0 else 0
        left_out |= dict.fromkeys(rows[:start], "it looks like a title or a header")
        rows = rows[start:]
        if _heads_other_things(rows):
            header, rows = Header(*rows[0]), rows[1:]
            left_out[header] = "it looks like a header"
    return header or Row(0, ()), rows, left_out


def _header(table: Table, line: int | None, chosen: Sequence[str]) -> Header | None:
    if line is None:
        # "A" and "2" are places, not headings.
        wanted = {name_key(wish) for wish in chosen if not re.fullmatch(r"[A-Za-z]|\d+", wish)}
        rows = (row for row in table.rows if wanted and wanted & set(map(name_key, row.cells)))
        return next(starmap(Header, rows), None) or find_header(table)
    header = next((Header(*row) for row in table.rows if row.line == line), None)
    if line and not header:
        cure = "Give the header's line, or 0 for no header."
        raise InputError(f"{table.source} has nothing on line {line:,}. {cure}")
    return header


def _below(header: Header, rows: list[Row]) -> tuple[list[Row], dict[Row, str]]:
    rows = [row for row in rows if row.line > header.line]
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
    named = {header.cell(column) for column in header.columns(*NAMES)}
    shared = set(row.filled) & set(header.filled)
    return Header(*row).is_sure or len(shared) > 1 or row.filled[0] in named


def _is_title(row: Row) -> bool:
    return not any(is_name(cell) and not TITLE.search(cell) for cell in map(unlisted, row.filled))


def _heads_other_things(rows: list[Row]) -> bool:
    """Whether the first row has words above numbers or addresses, as any header has."""
    for column, cell in enumerate(rows[0].cells if len(rows) > 2 else ()):
        below = [row.cell(column) for row in rows[1:] if row.cell(column)]
        if is_name(cell) and len(below) > len(rows) / 2 and not any(map(is_name, below)):
            return True
    return False
