"""Every answer code in what was handed in, each with whatever says who sent it."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any, NamedTuple

from quetwidgets.classroom.marks.attribution import Owners
from quetwidgets.classroom.marks.codes import has_code, split_codes, unwrapped
from quetwidgets.classroom.marks.name_lines import Entry, paired
from quetwidgets.classroom.marks.signatures import headed_signatures, id_columns, loose_signatures
from quetwidgets.classroom.marks.times import Time, read_times
from quetwidgets.classroom.roster.headers import NAMES, Header, Role, find_header
from quetwidgets.classroom.roster.register import Register
from quetwidgets.classroom.tables.files import read_table
from quetwidgets.classroom.tables.table import Row, Table, table_of
from quetwidgets.errors import FileError, InputError, warn
from quetwidgets.words import name_numbers, quote

_SOURCE = "The list of answers"


class Submission(NamedTuple):
    """One code, for the puzzle of `owners`. The names of `rivals` stand next to it too."""

    line: int
    signatures: tuple[str, ...]
    code: str
    owners: tuple[str, ...]
    rivals: tuple[str, ...]
    time: Time


def read_submissions(
    answers: Any, register: Register, owners: Owners, encoding: Any, deadline: Any, dates: Any
) -> list[Submission]:
    """Read answers from a file, pasted lines, a dict, or a list of lines or of pairs."""
    is_text = isinstance(answers, str | os.PathLike)
    if is_text:
        is_line = isinstance(answers, str) and has_code(answers) and not os.path.exists(answers)
        table = read_table(f"{answers}\n" if is_line else answers, _SOURCE, _has_codes, encoding)
    else:
        table = table_of(enumerate(_pairs(answers), 1), _SOURCE)
    apart = dict(unwrapped(table.rows, register.exactly))
    table = table._replace(rows=list(apart))
    header = _header(table) if is_text else Header(0, ("Name", "Code"))
    if not _has_codes(table) and not (header and header.columns(Role.CODE)):
        raise FileError(
            f"{table.source} holds no answer codes. Each row needs a name, and a code that "
            "looks like Q4AB-CDEF-…."
        )
    if hidden := [row.line for row in table.rows if row.line in table.hidden]:
        lines = name_numbers("line", hidden)
        warn(f"{table.source}: hidden rows were marked too ({lines}). Delete any that must not be.")
    reader = _Reader(table, header, register)
    entries = [entry for row in table.rows for entry in reader.read(row, apart[row])]
    coded = list(paired(entries, owners.of))
    heard = {name for entry in coded for name in reader.named(entry.signatures)}
    heard |= {name for entry in coded for code in entry.codes for name in owners.of(code)}
    # "Ada: forgot" is her answer, unless she has sent a code too.
    coded += [entry for entry in reader.asides if heard.isdisjoint(entry.pupils)]
    times = read_times(table, header or Row(0, ()), deadline, dates)
    return [
        Submission(one.line, one.signatures, code, owners.of(code), one.rivals, times[one.line])
        for one in sorted(coded, key=lambda entry: entry.line)
        for code in one.codes
    ]


def _pairs(answers: Any) -> Iterator[Sequence[str | None]]:
    entries = answers.items() if isinstance(answers, Mapping) else answers
    is_table = isinstance(entries, bytes) or hasattr(entries, "columns")
    if is_table or not isinstance(entries, Iterable):
        raise InputError(
            "The answers are a file, such as 'answers.csv', pasted lines, or a dict of names and "
            f"codes, not {quote(answers)}."
        )
    for entry in entries:
        # A pupil's several codes may come as a list.
        flat = (one for part in _parts(entry) for one in _parts(part))
        yield [part if isinstance(part, str | None) else quote(part) for part in flat]


def _parts(entry: Any) -> Sequence[Any]:
    return entry if isinstance(entry, tuple | list) else [entry]


def _has_codes(table: Table) -> bool:
    return any(map(_coded, table.rows))


def _coded(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if has_code(cell)]


def _header(table: Table) -> Header | None:
    """A row of several headings above the first code. "Name" alone on a line is only a label."""
    coded = (i for i, row in enumerate(table.rows) if _coded(row))
    rows = [row for row in table.rows[: next(coded, None)] if len(row.filled) > 1]
    plain = (header for header in starmap(Header, rows) if header.columns(Role.CODE, Role.ID))
    header = find_header(table._replace(rows=rows)) or next(plain, None)
    # In sentences, "Hi, here is my code" has the looks of a header.
    return header if header and (header.is_sure or not table.prose) else None


def _follows(row: Row, header: Header) -> bool:
    """Whether a row is laid out as the header says. A comma in a name may push its cells along."""
    coded = set(_coded(row))
    is_pushed = any(row.cells[len(header.cells) :]) and not coded & {*header.columns(Role.CODE)}
    is_below = row.line > header.line and len(row.cells) > 1
    return is_below and not is_pushed and not coded & {*header.columns(*NAMES)}


class _Reader:
    """Rows as entries. `asides` gathers what pupils wrote in place of a code, in loose text."""

    def __init__(self, table: Table, header: Header | None, register: Register) -> None:
        self._header, self._register = header, register
        self.asides: list[Entry] = []
        coded = Counter(column for row in table.rows for column in _coded(row))
        # What stands in a column of codes is meant as one, however it looks.
        self._columns = [c for c, count in coded.items() if count > max(coded.values()) / 2]
        self._ids: list[int] = []
        if header:
            unnamed = [c for c in self._columns if c not in header.columns(*NAMES)]
            self._columns = unnamed or header.columns(Role.CODE)[-1:]
            self._ids = id_columns(header, table.rows)

    def named(self, signatures: Sequence[str]) -> tuple[str, ...]:
        exact = [name for signature in signatures for name in self._register.exactly(signature)]
        return tuple(exact or (n for s in signatures for n in self._register.resembling(s)))

    def read(self, row: Row, is_apart: bool) -> list[Entry]:
        header = self._header
        if header and header.is_repeated_by(row):
            return []
        if header and _follows(row, header):
            return [self._headed(row, header)]
        return self._loose(row, is_apart)

    def _headed(self, row: Row, header: Header) -> Entry:
        parts = [split_codes(cell) for cell in row.cells]
        codes = [code for _, some in parts for code in some]
        texts = [" ".join(around).strip() for around, _ in parts]
        written = (c for c in self._columns if row.cell(c).strip("-:"))
        if not codes and (column := next(written, None)) is not None:
            codes, texts[column] = [texts[column]], ""
        rest = Row(row.line, tuple(texts))
        signatures = headed_signatures(rest, header, self._ids, self._register)
        return Entry(row.line, signatures, tuple(codes), is_closed=True)

    def _loose(self, row: Row, is_apart: bool) -> list[Entry]:
        gaps: list[list[str]] = [[]]
        codes: list[str] = []
        for cell in row.cells:
            (before, *after), some = split_codes(cell)
            gaps[-1].append(before)
            gaps += [[text] for text in after]
            codes += some
        between = [self._entry(row.line, gap) for gap in gaps]
        if not codes:
            self._set_aside(row)
            return [replace(between[0], is_apart=is_apart)]
        if len(codes) > 1 and len({entry.pupils for entry in between} - {()}) > 1:
            # Several pupils' answers on one line are read like so many lines, set apart.
            fence = Entry(row.line, is_closed=True)
            coded = [Entry(row.line, codes=(code,)) for code in codes]
            mixed = [entry for pair in zip(between, [*coded, fence], strict=True) for entry in pair]
            return [fence, *(entry for entry in mixed if entry.codes or entry.signatures), fence]
        signatures = loose_signatures([text for gap in gaps for text in gap], self._register)
        # Words such as "here you go" sign nothing: the name is on another line.
        is_chat = all(s.count(" ") > 1 and not s.istitle() for s in signatures)
        is_closed = not is_chat or bool(self.named(signatures))
        return [Entry(row.line, signatures, tuple(codes), (), is_closed, is_apart)]

    def _entry(self, line: int, texts: Sequence[str]) -> Entry:
        signatures = loose_signatures(texts, self._register)
        return Entry(line, signatures, pupils=self.named(signatures))

    def _set_aside(self, row: Row) -> None:
        column = next((c for c in self._columns if c and row.cell(c)), None)
        if column is None:
            name, _, said = ", ".join(row.filled).partition(": ")
            texts = [name]
        else:
            texts, said = [*row.cells[:column], *row.cells[column + 1 :]], row.cell(column)
        if said and (entry := self._entry(row.line, texts)).pupils:
            self.asides.append(replace(entry, codes=(said,)))
