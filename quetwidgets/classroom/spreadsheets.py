"""Tables of text, read from files as people save them, and written so that Excel opens them."""

import codecs
import csv
import html
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from quetwidgets.arithmetic.digits import listing
from quetwidgets.classroom.names import tidy
from quetwidgets.errors import FileError, QuetError
from quetwidgets.sharing.files import read_bytes

MOST_MEGABYTES = 5
MOST_UNPACKED_MEGABYTES = 20
MOST_ROWS = 20_000
MOST_COLUMNS = 256
LONGEST_CELL = 1000

_SAVE_AS = "Save it as CSV UTF-8 or as .xlsx."
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file, or has a password",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
}
_SAMPLE = 200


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


def read_table(path: Path, is_wanted: Callable[[Table], object]) -> Table:
    """The file's content decides its kind. `is_wanted` chooses among a workbook's sheets."""
    data = read_bytes(path, MOST_MEGABYTES)
    for start, kind in _OTHER_KINDS.items():
        if data.startswith(start):
            raise FileError(f"{path} is {kind}. {_SAVE_AS}")
    if not data.startswith(b"PK\x03\x04"):
        return text_table(_decode(data, path), str(path))
    sheets = {title: table for title, table in _sheets(data, path).items() if table.rows}
    wanted = [title for title, table in sheets.items() if is_wanted(table)] or list(sheets)
    if len(wanted) > 1:
        titles = listing(f"“{tidy(title)}”" for title in wanted)
        raise FileError(f"{path} has the sheets {titles}. Save the one you mean as its own file.")
    return sheets[wanted[0]] if wanted else Table(str(path), [])


def _decode(data: bytes, path: Path) -> str:
    even, odd = data[::2].count(0), data[1::2].count(0)
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encodings = ["utf-32"]
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif even + odd > len(data) // 20:
        encodings = ["utf-16-be" if even > odd else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        # No western name has four accents in a row, or an accent that UTF-8 spells as two letters.
        garbled = encoding == "cp1252" and re.search(r"[^\0-\x7f\xa0]{4}|Ã[\xa1-\xbf]", text)
        if not garbled and len(re.findall(r"[\0-\x08]", text)) <= 1 + len(text) // 100:
            return text
    raise FileError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. {_SAVE_AS}")


def text_table(text: str, source: str) -> Table:
    """
    >>> text_table("Name;Class\\n\\nLee, Sam; 7B", "a list").rows[1]
    Row(line=3, cells=('Lee, Sam', '7B'))
    """
    if len(text) > MOST_MEGABYTES * 10**6:
        raise FileError(f"{source} is too large: the limit is {MOST_MEGABYTES} MB.")
    if re.match(r"\s*<(!doctype|html|\?xml|table)", text, re.IGNORECASE):
        raise FileError(f"{source} is a web page or XML. {_SAVE_AS}")
    if declared := re.match(r'"?sep=([^"\r\n])"?(?=[\r\n])', text, re.IGNORECASE):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text)
    lines = list(islice(io.StringIO(text, newline=None), MOST_ROWS + 1))
    _check_length(lines, source)
    # The csv module refuses a very long cell, and one row must not spoil the others.
    records = _records([line[: csv.field_size_limit() - 1] for line in lines], delimiter)
    prose = delimiter == "," and not re.search(r",\S", text)
    return Table(source, _rows(records), prose)


def _delimiter(text: str) -> str:
    """The one that parts the most lines. Names hold commas more often than the others."""
    lines = re.sub(r'"[^"]*"|&#?\w{2,8};', "x", text[: 100 * _SAMPLE]).splitlines()[:_SAMPLE]
    counts = Counter(mark for line in lines for mark in "\t;|," if mark in line.strip(" \t"))
    # A mark on only a few lines is part of what they say.
    few = sum(1 for line in lines if line.strip()) / 4
    marks = [",", *(mark for mark in "\t;|" if counts[mark] > few)]
    return max(marks, key=lambda mark: counts[mark] * (1 if mark == "," else 1.5))


def _records(lines: list[str], delimiter: str) -> list[tuple[int, list[str]]]:
    def split(part: Iterable[str], strict: bool) -> Any:
        return csv.reader(part, delimiter=delimiter, skipinitialspace=True, strict=strict)

    records, start = [], 0
    while start < len(lines):
        cells, count = next(split(lines[start : start + 1], False)), 1
        if cells and cells[-1].endswith("\n"):
            # A quotation mark was left open. If it closes properly the cell has several lines;
            # if not it is a slip, and must not swallow the rows below.
            reader = split(lines[start : start + _SAMPLE], True)
            try:
                cells, count = next(reader), reader.line_num
            except csv.Error:
                cells = next(split([lines[start].replace('"', "")], False))
        records.append((start + 1, cells))
        start += count
    return records


def _check_length(rows: Sequence[object], source: str) -> None:
    if len(rows) > MOST_ROWS:
        raise FileError(f"{source} is too long: the limit is {MOST_ROWS:,} rows.")


def listed_table(rows: Iterable[Sequence[Any]], source: str) -> Table:
    found = list(islice(rows, MOST_ROWS + 1))
    _check_length(found, source)
    return Table(source, _rows(enumerate(found, 1)))


def _rows(records: Iterable[tuple[int, Sequence[Any]]]) -> list[Row]:
    rows = (Row(line, tuple(map(_text, cells[:MOST_COLUMNS]))) for line, cells in records)
    return [row for row in rows if any(row.cells)]


def _text(value: object) -> str:
    if value is None:
        return ""
    # Exports from web pages leave entities behind, as in O&#39;Brien.
    text = tidy(re.sub(r"&#?\w{2,8};", lambda e: html.unescape(e[0]), str(value)[:LONGEST_CELL]))
    # Some exports write ="text", to stop Excel from making a number of it.
    return text[2:-1].strip() if re.fullmatch(r'="[^"]*"', text) else text


def _openpyxl() -> Any:
    try:
        import openpyxl
    except ImportError:
        raise QuetError("An .xlsx file needs openpyxl, which is not installed. Use CSV.") from None
    return openpyxl


def _sheets(data: bytes, path: Path) -> dict[str, Table]:
    openpyxl = _openpyxl()
    try:
        # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MOST_UNPACKED_MEGABYTES * 10**6:
            raise FileError(
                f"{path} is too large: the limit is {MOST_UNPACKED_MEGABYTES} MB once unpacked."
            )
        with warnings.catch_warnings(action="ignore"):  # They are about styles, which we skip.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            tables, room = {}, MOST_ROWS
            for sheet in shown:
                sheet.reset_dimensions()  # Some programs declare them wrongly.
                rows = [row[:MOST_COLUMNS] for row in islice(sheet.values, room + 1)]
                if (room := room - len(rows)) < 0:
                    raise FileError(f"{path} is too long: the limit is {MOST_ROWS:,} rows.")
                tables[sheet.title] = listed_table(rows, str(path))
            return tables
    except QuetError:
        raise
    except Exception:  # Damage shows as almost any error, from zipfile, the XML parser or openpyxl.
        raise FileError(f"{path} is damaged, or is not an Excel workbook. {_SAVE_AS}") from None


def csv_bytes(rows: Iterable[Sequence[str | int | None]]) -> bytes:
    """UTF-8 with the mark that tells Excel so. No cell can be taken for a formula."""
    file = io.StringIO()
    csv.writer(file).writerows([_inert(cell) for cell in row] for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _inert(cell: str | int | None) -> str | int | None:
    # Where Excel parts cells at semicolons, one in the middle of our text starts a new cell.
    start = r"""(^|;)(?=[\s"]*[-=+@－＝＋＠])"""
    return re.sub(start, r"\1'", tidy(cell)) if isinstance(cell, str) else cell


def xlsx_bytes(rows: Sequence[Sequence[str | int | None]]) -> bytes:
    book, file = _openpyxl().Workbook(), io.BytesIO()
    sheet = book.active
    for row in rows:
        sheet.append([_inert(cell) for cell in row])
    for column in sheet.columns:
        longest = max(len(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(longest + 3, 80)
    sheet.freeze_panes = "B2"
    book.save(file)
    return file.getvalue()
