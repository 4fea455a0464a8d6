"""The sheets of an Excel workbook, as Excel shows them."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import iterparse

from quetwidgets.classroom.tables.table import Table, table_of
from quetwidgets.errors import QuetError

# In a number format: a digit, or text that is quoted, escaped or plain.
_PIECE = re.compile(r'(0)|"([^"]*)"|\\(.)|([- ])')


def need_openpyxl() -> Any:
    try:
        import openpyxl
    except ImportError:
        raise QuetError("An .xlsx file needs openpyxl, which is not installed. Use CSV.") from None
    return openpyxl


def sheets_of(data: bytes, source: str) -> Iterator[tuple[str, Table]]:
    """The title and table of each visible sheet."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # They are about styles.
        book = need_openpyxl().reader.excel.ExcelReader(io.BytesIO(data), True, data_only=True)
        book.read()
        files = {sheet.name: link.target for sheet, link in book.parser.find_sheets()}
        for sheet in (sheet for sheet in book.wb.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # Some programs declare them wrongly.
            table = table_of(enumerate(([*map(_shown, row)] for row in sheet.rows), 1), source)
            # openpyxl tells which rows are hidden only if it may load a whole sheet, however large.
            rows = (e for _, e in iterparse(book.archive.open(files[sheet.title])))
            numbered = enumerate((row for row in rows if row.tag.endswith("}row")), 1)
            hidden = {int(r.get("r", i)) for i, r in numbered if r.get("hidden") in ("1", "true")}
            yield sheet.title, table._replace(hidden=frozenset(hidden))


def _shown(cell: Any) -> object:
    """A cell's value. A format such as 000000 or "S"00-000 is part of an ID."""
    if not re.fullmatch(r"\d+(\.0)?", str(cell.value)) or cell.data_type != "n":
        return cell.value
    form = cell.number_format
    if _PIECE.sub("", form) or not (places := [m[1] for m in _PIECE.finditer(form)].count("0")):
        return cell.value
    text = str(int(cell.value)).zfill(places)
    digits = iter([text[: len(text) - places + 1], *text[len(text) - places + 1 :]])
    return _PIECE.sub(lambda piece: next(digits) if piece[1] else "".join(piece.groups("")), form)
