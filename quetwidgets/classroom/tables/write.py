"""Tables written so that Excel opens them, and takes no text for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from quetwidgets.classroom.names import tidy
from quetwidgets.classroom.tables.workbooks import need_openpyxl

Cell = str | int | float | None


def csv_bytes(rows: Iterable[Sequence[Cell]], encoding: str = "utf-8-sig") -> bytes:
    """Rows as CSV, by default marked as UTF-8 for Excel. No cell can be taken for a formula."""
    file = io.StringIO()
    csv.writer(file).writerows([_inert(cell) for cell in row] for row in rows)
    return file.getvalue().encode(encoding)


def _inert(cell: Cell) -> Cell:
    # Where Excel parts cells at semicolons, one in the middle of our text starts a new cell.
    start = r"""(^|;)(?=[\s"]*[-=+@－＝＋＠])"""
    return re.sub(start, r"\1'", tidy(cell)) if isinstance(cell, str) else cell


def xlsx_bytes(rows: Sequence[Sequence[Cell]]) -> bytes:
    book, file = need_openpyxl().Workbook(), io.BytesIO()
    sheet = book.active
    for row in rows:
        sheet.append([_inert(cell) for cell in row])
    for column in sheet.columns:
        for cell in (cell for cell in column if cell.data_type == "e"):
            cell.data_type = "s"  # Text such as #N/A would be stored as an error.
        longest = max(len(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(longest + 3, 80)
    sheet.freeze_panes = "B2"
    book.save(file)
    return file.getvalue()
