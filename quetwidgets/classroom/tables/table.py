"""Rows of tidy text, each with its line in the file."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from quetwidgets.classroom.names import tidy
from quetwidgets.errors import FileError, warn
from quetwidgets.words import name_numbers

MOST_MEGABYTES = 5
MOST_ROWS = 20_000
MOST_COLUMNS = 256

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
    """Rows that hold something.

    prose   its commas are followed by spaces, as in "Lee, Sam"
    hidden  the lines that a workbook hides, or has filtered out
    """

    source: str
    rows: list[Row]
    prose: bool = False
    hidden: frozenset[int] = frozenset()


def table_of(records: Iterable[tuple[int, Sequence[Any]]], source: str) -> Table:
    """A table from each line's number and values. It stops at the limit, however many there are."""
    rows, wide = [], []
    for line, values in records:
        if line > MOST_ROWS:
            raise FileError(f"{source} is too long: the limit is {MOST_ROWS:,} rows.")
        if any(values[MOST_COLUMNS:]):
            wide.append(line)
        if any(cells := tuple(map(_text, values[:MOST_COLUMNS]))):
            rows.append(Row(line, cells))
    tell_cut(source, wide, f"{MOST_COLUMNS} cells")
    return Table(source, rows)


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
