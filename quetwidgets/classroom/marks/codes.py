"""Finding answer codes in text: whole ones by their check, mistyped ones by their looks."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise

from quetwidgets.arranging.answers import plain_code
from quetwidgets.classroom.tables.table import Row
from quetwidgets.classroom.tasks.codes import due_length, read_code
from quetwidgets.errors import CodeError

Stretch = tuple[int, int]
Known = Callable[[str], object]

_LETTER = re.compile(r"[^\W_]")
_START = re.compile(r"[Qq][\W_]{0,3}[4-6Zz]")
# A character's room, with spaces around each dash; and the lines that a wrapped code may take.
_ROOM, _MOST_LINES = 3, 80
_REMAINS = re.compile(
    r"""(?<![^\W_])(?:
        Q[4-6][A-Z\d]{0,3}(?:[^\w\s,:@]{1,2}\ ?[A-Z\d]{1,12}(?!\w)){1,15}  # groups between dashes
      | QZ[A-Z\d]{0,3}(?:(?:[^\w\s,:@]{1,2}\ ?|\ )[A-Z\d]{1,5}(?!\w)){2,1030}  # a long code
      | Q[4-6][A-Z\d]{1,3}(?:\ [A-Z\d]{1,5}(?!\w)){2,12}                   # groups between spaces
      | Q[4-6Z][A-Z\d?]{6,}                                                # no groups
      | (?<![-–/=])(?=\S{0,20}\d)(?=\S{0,20}[G-Z])(?:                      # no Q, and no mere ID
            [A-Z\d]{1,5}(?:[-–][A-Z\d]{3,5}){4,12} | (?-i:[A-Z\d?]{23,49}|[a-z\d?]{23,49})(?!\w)
        )
    )(?![\w.-]{0,60}@)""",
    re.IGNORECASE | re.VERBOSE,
)
_GROUPS = re.compile(r"[\W_]*[A-Za-z\d]{1,5}([-–][A-Za-z\d]{1,5})*\W*")


def split_codes(text: str) -> tuple[list[str], list[str]]:
    """The texts before, between and after the codes; and the codes.

    >>> split_codes("oops Q4WN-GS0M I meant Q4WN-GS0M-WTG9-3Q8Q-341R-38JM")
    (['oops ', ' I meant ', ''], ['Q4WN-GS0M', 'Q4WN-GS0M-WTG9-3Q8Q-341R-38JM'])
    """
    edges = [0]
    for start, end in [*_whole(text), (len(text), len(text))]:
        edges += [edge for span in _mistyped(text, edges[-1], start) for edge in span]
        edges += [start, end]
    parts = [text[start:end] for start, end in pairwise(edges[:-1])]
    return parts[::2], parts[1::2]


def has_code(text: str) -> bool:
    return bool(split_codes(text)[1])


def _whole(text: str) -> Iterator[Stretch]:
    end = 0
    for first in (start.start() for start in _START.finditer(text) if start.start() >= end):
        count = due_length(text, first)
        letters = _LETTER.finditer(text, first, first + _ROOM * count)
        last = next(islice(letters, count - 1, None), None)
        if last and (not _LETTER.match(text, last.end()) or _START.match(text, last.end())):
            with suppress(CodeError):
                read_code(text[first : last.end()])
                yield first, (end := last.end())


def _mistyped(text: str, start: int, end: int) -> Iterator[Stretch]:
    while found := _REMAINS.search(text, start, end):
        first, start = found.span()
        # What follows a code's last group is a name, or the next code.
        if _START.match(found[0]):
            count, due = 0, due_length(found[0])
            for group in re.finditer(r"[^\W_]+", found[0]):
                if (count := count + len(group[0])) >= due - 1:
                    start = first + group.end()
                    break
        yield first, start


def unwrapped(rows: Sequence[Row], is_known: Known) -> Iterator[tuple[Row, bool]]:
    """The rows, with wrapped codes joined up; and for each, whether an empty line precedes it."""
    i = 0
    while i < len(rows):
        row, is_apart = rows[i], i > 0 and rows[i].line > rows[i - 1].line + 1
        i += 1
        while found := _joined(row, rows[i : i + _MOST_LINES], is_known):
            row, i = found[0], i + found[1]
        yield row, is_apart


def _joined(row: Row, below: Sequence[Row], is_known: Known) -> tuple[Row, int] | None:
    """The row with the rest of its code, and how many rows that took."""
    for column, cell in enumerate(row.cells):
        for start in _START.finditer(cell):
            is_last = len(cell) - start.start() < _ROOM * due_length(cell, start.start())
            if is_last and (found := _completed(cell[start.start() :], below, is_known)):
                code, count = found
                cells = [*row.cells, *below[count - 1].filled[1:]]
                cells[column] = cell[: start.start()] + code
                return Row(row.line, tuple(cells)), count
    return None


def _completed(text: str, below: Sequence[Row], is_known: Known) -> tuple[str, int] | None:
    for count, row in enumerate(below, 1):
        if len(plain_code(text)) >= due_length(text):
            break
        rest, *others = row.filled
        # A form's next row starts with its number, which may happen to complete a code.
        if others and len(plain_code(rest)) < 4:
            break
        was_short, text = len(plain_code(text)) < due_length(text) - 1, f"{text} {rest}"
        if next(_whole(text), (None,))[0] == 0:
            return text, count
        if others:
            break
        is_about_right = was_short and abs(len(plain_code(text)) - due_length(text)) <= 1
        # The end of a code looks like neither a name nor another code.
        is_name = is_known(rest) or (rest.istitle() and not any(map(str.isdigit, rest)))
        if is_about_right and _GROUPS.fullmatch(rest) and not _START.match(rest) and not is_name:
            return "-".join(re.findall(r"[^\W_]+", text)), count
    return None
