"""A table from a file: text, a workbook, or a zip of text."""

import codecs
import io
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from quetwidgets.classroom.names import tidy
from quetwidgets.classroom.tables.table import MOST_MEGABYTES, SAVE_AS, Table
from quetwidgets.classroom.tables.text import text_table
from quetwidgets.classroom.tables.workbooks import sheets_of
from quetwidgets.errors import FileError, InputError, QuetError, warn
from quetwidgets.files.disk import as_path, decoded, read_bytes
from quetwidgets.words import listing, quote

Wanted = Callable[[Table], object]

_MOST_UNPACKED = 20
_ENCODINGS = (
    "cp1252 (Western European), cp1250 (Central European), cp1251 (Cyrillic), cp1253 (Greek), "
    "cp1254 (Turkish) or mac-roman"
)
# A Mac adds a hidden twin of each file to a zip, whose name starts with a dot.
_TEXT_FILE = re.compile(r"(^|/)[^./][^/]*\.(csv|tsv|txt)$", re.IGNORECASE)
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file, or has a password",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
}


def read_table(source: Any, name: str, is_wanted: Wanted, encoding: Any = None) -> Table:
    """Read pasted lines, which notes call by `name`, or a file, whose content decides its kind.

    `is_wanted` chooses a workbook's sheet.
    """
    if isinstance(source, str) and "\n" in source:
        return text_table(source, name)
    try:
        codec = None if encoding is None else codecs.lookup(encoding).name
        "a".encode(codec or "utf-8")  # Not every codec is for text.
    except (LookupError, TypeError, ValueError):
        raise InputError(f"There is no encoding {quote(encoding)}. Try {_ENCODINGS}.") from None
    data = read_bytes(path := as_path(source), MOST_MEGABYTES)
    for start, kind in _OTHER_KINDS.items():
        if data.startswith(start):
            raise FileError(f"{path} is {kind}. {SAVE_AS}")
    if not data.startswith(b"PK\x03\x04"):
        return _text(data, path, codec)
    try:
        return _unpacked(data, path, codec, is_wanted)
    except (QuetError, Warning):
        raise
    except Exception:  # Damage shows as almost any error, from zipfile, the XML parser or openpyxl.
        raise FileError(
            f"{path} is damaged, or is not an Excel workbook or a zipped CSV file. {SAVE_AS}"
        ) from None


def _unpacked(data: bytes, path: Path, codec: str | None, is_wanted: Wanted) -> Table:
    archive = zipfile.ZipFile(io.BytesIO(data))
    # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
    if sum(entry.file_size for entry in archive.infolist()) > _MOST_UNPACKED * 10**6:
        raise FileError(f"{path} is too large: the limit is {_MOST_UNPACKED} MB once unpacked.")
    texts = [entry for entry in archive.namelist() if _TEXT_FILE.search(entry)]
    if len(texts) > 1:
        raise FileError(f"{path} holds {listing(map(quote, texts))}. Unzip it, and name one.")
    if texts:
        return _text(archive.read(texts[0]), path, codec)
    sheets = {title: table for title, table in sheets_of(data, str(path)) if table.rows}
    wanted = [title for title, table in sheets.items() if is_wanted(table)] or list(sheets)
    if len(wanted) > 1:
        titles = listing(f"“{tidy(title)}”" for title in wanted)
        raise FileError(f"{path} has the sheets {titles}. Save the one you mean as its own file.")
    return sheets[wanted[0]] if wanted else Table(str(path), [])


def _text(data: bytes, path: Path, codec: str | None) -> Table:
    text, is_guess = decoded(data, codec)
    if len(re.findall(r"[\0-\x08]", text)) > 1 + len(text) // 100:
        raise FileError(f"{path} is not text. {SAVE_AS}")
    if is_guess and codec:
        raise FileError(f"{path} is not in the encoding {codec}. Try another: {_ENCODINGS}.")
    table = text_table(text, str(path))
    if is_guess:
        unsure = (cell for row in table.rows for cell in row.cells if not cell.isascii())
        warn(
            f"{path} is not Unicode, so its encoding is a guess. Read as Western European, it has "
            f"{listing(map(quote, dict.fromkeys(unsure)), most=6)}. If that is garbled, save it as "
            f"CSV UTF-8, or give encoding= (--encoding): {_ENCODINGS}."
        )
    return table
