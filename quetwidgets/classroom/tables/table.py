"""Rows of tidy text, each with its line in the file."""

import html
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from quetwidgets.classroom.names import tidy
from quetwidgets.errors import FileError, warn
from quetwidgets.words import name_numbers

MOST_MEGABYTES = 5
MOST_UNPACKED_MEGABYTES = 20
MOST_ROWS = 20_000
MOST_COLUMNS = 256
LONGEST_LINE = 100_000

SAVE_AS = "Save it as CSV UTF-8 or as .xlsx."


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Table(NamedTuple):
    """Rows that hold something. `prose`: its commas are followed by spaces, as in "Lee, Sam"."""

    source: str
    rows: list[Row]
    prose: bool = False


def check_length(rows: Sequence[object], source: str) -> None:
    if len(rows) > MOST_ROWS:
        raise FileError(f"{source} is too long: the limit is {MOST_ROWS:,} rows.")


def listed_table(rows: Iterable[Sequence[Any]], source: str) -> Table:
    found = list(islice(rows, MOST_ROWS + 1))
    check_length(found, source)
    return Table(source, rows_from(list(enumerate(found, 1)), source))


def narrowed(cells: Sequence[Any]) -> Sequence[Any]:
    """The cells that are read, then one that tells whether there were more."""
    if len(cells) <= MOST_COLUMNS:
        return cells
    return [*cells[:MOST_COLUMNS], any(cells[MOST_COLUMNS:])]


def rows_from(records: Sequence[tuple[int, Sequence[Any]]], source: str) -> list[Row]:
    wide = [line for line, cells in records if any(cells[MOST_COLUMNS:])]
    tell_cut(source, wide, f"{MOST_COLUMNS} cells")
    rows = (Row(line, tuple(map(_text, cells[:MOST_COLUMNS]))) for line, cells in records)
    return [row for row in rows if any(row.cells)]


def tell_cut(source: str, lines: Sequence[int], limit: str) -> None:
    if lines:
        warn(f"{source}: only the first {limit} of {name_numbers('line', lines)} were read.")


def _text(value: object) -> str:
    if value is None:
        return ""
    # Exports from web pages leave entities behind, as in O&#39;Brien.
    text = tidy(re.sub(r"&#?\w{2,8};", lambda e: html.unescape(e[0]), str(value)))
    # A program that took IDs for numbers writes 1001 as 1001.0.
    text = re.sub(r"^(\d+)\.0$", r"\1", text)
    # Some exports write ="text", to stop Excel from making a number of it.
    return text[2:-1].strip() if re.fullmatch(r'="[^"]*"', text) else text
