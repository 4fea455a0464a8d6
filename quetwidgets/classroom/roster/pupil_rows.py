"""Which rows of a class list are pupils. A row that is none shows by being unlike the others."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from math import isclose
from statistics import fmean, median
from typing import NamedTuple

from quetwidgets.classroom.names import bare_words, loose_key
from quetwidgets.classroom.roster.cells import TITLE, is_email, is_name
from quetwidgets.classroom.roster.columns import Column, Columns, headed
from quetwidgets.classroom.roster.headers import Role
from quetwidgets.classroom.roster.pupil import key_of
from quetwidgets.classroom.tables.table import Row
from quetwidgets.words import quote

# Canvas lists this account with every class, and at times with all that a pupil has.
_TEST_ACCOUNT = loose_key("Test Student")


class _Doubt(NamedTuple):
    """A sign that a row is no pupil. If `is_grave`, it alone leaves out a first or last row."""

    row: Row
    words: str
    is_grave: bool = False


def sift(rows: list[Row], columns: Columns) -> tuple[dict[Row, str], dict[Row, str]]:
    """The rows to leave out, and those that are taken in doubt, each with the reason."""
    who = {row: (loose_key(columns.name(row)), _keys(row, columns)) for row in rows}
    firsts = {who[row]: row for row in reversed(rows)}
    again = (row for row in rows if any(_keys(row, columns)) and firsts[who[row]] is not row)
    left_out = dict.fromkeys(again, "it repeats an earlier pupil, with the same ID or email")
    doubtful: dict[Row, str] = {}
    rows = [row for row in rows if row not in left_out]
    found_by = {
        "key": _missing_keys(rows, columns),
        "role": _other_roles(rows, columns),
        "half": _gaps(rows, columns.parts),
        "label": _gaps(rows, _labels(rows, columns)),
        "total": _totals(rows, columns),
        "name": _odd_names(rows, columns),
    }
    signs: dict[Row, dict[str, _Doubt]] = defaultdict(dict)
    for sign, doubts in found_by.items():
        for doubt in doubts:
            # An ID like the others' vouches for a row, against all but its role.
            if sign in ("key", "role") or doubt.row in signs or not any(_keys(doubt.row, columns)):
                signs[doubt.row].setdefault(sign, doubt)
    plain = [row.line for row in rows if row not in signs] or [0, rows[-1].line + 1]
    for row, found in signs.items():
        # Losing a pupil is worse than a spare sheet, so most stay.
        if "role" in found and found["role"].is_grave:
            is_out = True
        elif len(columns.parts) > 1 and all(part(row) for part in columns.parts):
            is_out = False
        elif plain[0] < row.line < plain[-1]:
            is_out = len(found) > 1 and bool(TITLE.search(columns.name(row)))
        else:
            is_out = len(found) > 1 or any(doubt.is_grave for doubt in found.values())
        (left_out if is_out else doubtful)[row] = next(iter(found.values())).words
    return left_out, doubtful | _look_alikes([r for r in rows if r not in left_out], columns)


def _exceptions(rows: list[Row], is_usual: Callable[[Row], object]) -> list[Row]:
    """The rows that lack what most have."""
    lacking = [row for row in rows if not is_usual(row)]
    return lacking if len(lacking) <= len(rows) * 2 / 3 else []


def _are_few(some: Collection[Row], rows: list[Row]) -> bool:
    return len(some) <= 3 and len(some) < len(rows) / 2


def _missing_keys(rows: list[Row], columns: Columns) -> Iterator[_Doubt]:
    """Doubt rows with nothing in a column of keys, or with something of another shape."""
    lacking = {}
    for column in (c for c in columns.keys if any(map(c, rows))):
        fits = is_email if column.mostly(is_email) else bare_words
        longest = 3 * median(len(cell) for cell in map(column, rows) if cell) + 10
        usual = {row for row in rows if fits(column(row)) and len(column(row)) < longest}
        lacking[column] = set(_exceptions(rows, usual.__contains__))
    labels = _labels(rows, columns)
    for row in rows:
        lacked = [column for column in lacking if row in lacking[column]]
        lacks_most = len(lacked) > len(lacking) / 2
        is_alone = any(_are_few(lacking[column], rows) for column in lacked)
        # A newcomer has a class before an address.
        is_new = len(lacked) == 1 and any(label(row) for label in labels)
        if lacks_most or is_alone:
            words = f"it has no {lacked[0]} like the others'"
            yield _Doubt(row, words, lacks_most and is_alone and not is_new)


def _gaps(rows: list[Row], among: Sequence[Column]) -> Iterator[_Doubt]:
    return (_Doubt(row, f"it has nothing in {c}") for c in among for row in _exceptions(rows, c))


def _labels(rows: list[Row], columns: Columns) -> list[Column]:
    """Columns of text that nearly every row fills and many share, such as the class."""
    return [
        column
        for column in columns.all
        if column not in columns.parts
        and _are_few([row for row in rows if not column(row)], rows)
        and column.mostly(lambda cell: any(map(str.isalpha, cell)))
        and len(set(cells := [cell for cell in map(column, rows) if cell])) < len(cells)
    ]


def _totals(rows: list[Row], columns: Columns) -> Iterator[_Doubt]:
    for column in (c for c in columns.all if c not in columns.keys):
        with suppress(ValueError):
            cells = [column(row) for row in rows if column(row) or row is rows[-1]]
            *above, last = (float(cell.rstrip("%").replace(",", ".")) for cell in cells)
            sums = (sum(above), fmean(above)) if len(set(above)) > 2 else ()
            if any(isclose(last, total, abs_tol=0.051) for total in sums):
                yield _Doubt(rows[-1], f"it holds the sum or the mean of {column}")


def _odd_names(rows: list[Row], columns: Columns) -> Iterator[_Doubt]:
    names = {row: columns.name(row) for row in rows}
    titles = _exceptions(rows, lambda row: is_name(names[row]) and not TITLE.search(names[row]))
    short = _exceptions(rows, lambda row: " " in names[row] or len(columns.parts) > 1)
    for row in titles + (short if _are_few(short, rows) else []):
        yield _Doubt(row, "it is unlike the other names")


def _other_roles(rows: list[Row], columns: Columns) -> Iterator[_Doubt]:
    """Doubt a test account, and rows whose role is not the usual one, as a meeting's organizer."""
    for row in rows:
        if columns.keys and loose_key(columns.name(row)) == _TEST_ACCOUNT:
            yield _Doubt(row, "it is a test account", is_grave=True)
    for column in headed(columns.all, Role.ROLE):
        roles = Counter(map(column, rows))
        usual, count = roles.most_common(1)[0]
        for row in rows:
            if roles[role := column(row)] < count:
                words = f"its role is {quote(role)}, and most are {quote(usual)}"
                yield _Doubt(row, words, roles[role] == 1 and row is rows[0])


def _keys(row: Row, columns: Columns) -> tuple[str, ...]:
    return tuple(key_of(column(row)) for column in columns.keys)


def _look_alikes(rows: list[Row], columns: Columns) -> dict[Row, str]:
    """Rows that may be one pupil twice, or may be twins or namesakes."""
    by_name: dict[str, Row] = {}
    by_key: dict[tuple[Column, str], Row] = {}
    found = {}
    for row in rows:
        keys, first = _keys(row, columns), by_name.setdefault(loose_key(columns.name(row)), row)
        if first is not row and not (any(keys) and any(_keys(first, columns))):
            found[row] = f"it has the same name as line {first.line}"
        for column, key in zip(columns.keys, keys, strict=True):
            if bare_words(key) and (first := by_key.setdefault((column, key), row)) is not row:
                found[row] = f"it has the same {column} as line {first.line}"
    return found
