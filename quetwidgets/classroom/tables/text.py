"""Lines of text as a table, whatever parts its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from quetwidgets.classroom.tables.table import MOST_MEGABYTES, SAVE_AS, Table, table_of, tell_cut
from quetwidgets.errors import FileError

_SAMPLE = 200
_LONGEST_LINE = 100_000


def text_table(text: str, source: str) -> Table:
    """Part lines of text into cells.

    >>> text_table("Name;Class\\n\\nLee, Sam; 7B", "a list").rows[1]
    Row(line=3, cells=('Lee, Sam', '7B'))
    """
    if len(text) > MOST_MEGABYTES * 10**6:
        raise FileError(f"{source} is too large: the limit is {MOST_MEGABYTES} MB.")
    if re.match(r"\s*<(!doctype|html|\?xml|table)", text, re.IGNORECASE):
        raise FileError(f"{source} is a web page or XML. {SAVE_AS}")
    if declared := re.match(r'"?sep=([^"\r\n])"?(?=[\r\n])', text, re.IGNORECASE):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text)
    lines = io.StringIO(text, newline=None).readlines()
    long = [number for number, line in enumerate(lines, 1) if line[_LONGEST_LINE:].strip()]
    tell_cut(source, long, f"{_LONGEST_LINE:,} characters")
    # The csv module refuses a very long cell, and one row must not spoil the others.
    table = table_of(_records([line[:_LONGEST_LINE] for line in lines], delimiter), source)
    return table._replace(prose=delimiter == "," and not re.search(r",\S", text))


def _delimiter(text: str) -> str:
    """Choose the mark that parts the most lines. Names hold commas more often than the others.

    `csv.Sniffer` can't serve: it misses the tabs of a Teams export, whose lines differ in width.
    """
    lines = re.sub(r'"[^"]*"|&#?\w{2,8};', "x", text[: 100 * _SAMPLE]).splitlines()[:_SAMPLE]
    counts = Counter(mark for line in lines for mark in "\t;|," if mark in line.strip(" \t"))
    # A mark on only a few lines is part of what they say.
    few = sum(1 for line in lines if line.strip()) / 4
    marks = [",", *(mark for mark in "\t;|" if counts[mark] > few)]
    return max(marks, key=lambda mark: counts[mark] * (1 if mark == "," else 1.5))


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    split, start = partial(csv.reader, delimiter=delimiter, skipinitialspace=True), 0
    while start < len(lines):
        cells, count = next(split(lines[start : start + 1])), 1
        if cells and cells[-1].endswith("\n"):
            # A quotation mark was left open. If it closes properly the cell has several lines;
            # if not it is a slip, and must not swallow the rows below.
            reader = split(lines[start : start + _SAMPLE], strict=True)
            try:
                cells, count = next(reader), reader.line_num
            except csv.Error:
                cells = next(split([lines[start].replace('"', "")]))
        yield start + 1, cells
        start += count
