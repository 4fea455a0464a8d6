"""Which rows of a class list are pupils. A row that is none shows by being unlike the others."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import isclose
from operator import methodcaller
from statistics import median
from typing import NamedTuple

from quetwidgets.classroom.names import bare_words, loose_key
from quetwidgets.classroom.roster.cells import is_email, is_name, is_title
from quetwidgets.classroom.roster.columns import Columns, mostly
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
    left_out, doubtful = _repeats(rows, columns), dict[Row, str]()
    rows = [row for row in rows if row not in left_out]
    signs: dict[Row, dict[object, _Doubt]] = defaultdict(dict)
    for find in (_missing_keys, _other_roles, _half_names, _missing_labels, _totals, _odd_names):
        for doubt in find(rows, columns):
            # An ID like the others' vouches for a row, against all but its role.
            has_key = any(map(doubt.row.cell, columns.keys))
            if not has_key or find in (_missing_keys, _other_roles) or doubt.row in signs:
                signs[doubt.row].setdefault(find, doubt)
    plain = [row.line for row in rows if row not in signs] or [0, rows[-1].line + 1]
    for row, found in signs.items():
        # Losing a pupil is worse than a spare sheet, so most stay.
        if _other_roles in found and found[_other_roles].is_grave:
            is_out = True
        elif len(columns.parts) > 1 and all(map(row.cell, columns.parts)):
            is_out = False
        elif plain[0] < row.line < plain[-1]:
            is_out = len(found) > 1 and is_title(columns.name(row))
        else:
            is_out = len(found) > 1 or any(doubt.is_grave for doubt in found.values())
        (left_out if is_out else doubtful)[row] = next(iter(found.values())).words
    return left_out, doubtful | _look_alikes([r for r in rows if r not in left_out], columns)


def _exceptions(rows: list[Row], is_usual: Callable[[Row], object]) -> list[Row]:
    """The rows that lack what most have."""
    lacking = [row for row in rows if not is_usual(row)]
    return lacking if len(lacking) <= len(rows) * 2 / 3 else []


def _are_few(some: Sequence[Row], rows: list[Row]) -> bool:
    return len(some) <= 3 and len(some) < len(rows) / 2


def _lacking_key(rows: list[Row], column: int) -> list[Row]:
    """The rows with nothing in a column, or with something of another shape than the rest."""
    fits = is_email if mostly(is_email, rows, column) else bare_words
    longest = 3 * median(len(row.cell(column)) for row in rows if row.cell(column)) + 10
    return _exceptions(rows, lambda row: fits(row.cell(column)) and len(row.cell(column)) < longest)


def _missing_keys(rows: list[Row], columns: Columns) -> Iterator[_Doubt]:
    lacks: dict[Row, list[int]] = defaultdict(list)
    is_rare = {}
    for column in (c for c in columns.keys if any(row.cell(c) for row in rows)):
        lacking = _lacking_key(rows, column)
        is_rare[column] = _are_few(lacking, rows)
        for row in lacking:
            lacks[row].append(column)
    labels = _labels(rows, columns)
    for row, lacked in lacks.items():
        lacks_most, is_alone = len(lacked) > len(is_rare) / 2, any(map(is_rare.get, lacked))
        # A newcomer has a class before an address.
        is_new = len(lacked) == 1 and any(map(row.cell, labels))
        if lacks_most or is_alone:
            words = f"it has no {columns.title(lacked[0])} like the others'"
            yield _Doubt(row, words, lacks_most and is_alone and not is_new)


def _gaps(rows: list[Row], columns: Columns, among: Sequence[int]) -> Iterator[_Doubt]:
    for column in among:
        for row in _exceptions(rows, methodcaller("cell", column)):
            yield _Doubt(row, f"it has nothing in {columns.title(column)}")


def _half_names(rows: list[Row], columns: Columns) -> Iterator[_Doubt]:
    return _gaps(rows, columns, columns.parts)


def _missing_labels(rows: list[Row], columns: Columns) -> Iterator[_Doubt]:
    return _gaps(rows, columns, _labels(rows, columns))


def _labels(rows: list[Row], columns: Columns) -> list[int]:
    """Columns of text that nearly every row fills and many share, such as the class."""
    found = []
    for column in range(max(len(row.cells) for row in rows)):
        cells = [row.cell(column) for row in rows if row.cell(column)]
        is_full = _are_few([row for row in rows if not row.cell(column)], rows)
        is_text = mostly(lambda cell: any(map(str.isalpha, cell)), rows, column)
        if column not in columns.parts and is_full and is_text and len(set(cells)) < len(cells):
            found.append(column)
    return found


def _totals(rows: list[Row], columns: Columns) -> Iterator[_Doubt]:
    for column in set(range(len(rows[-1].cells))) - set(columns.keys):
        with suppress(ValueError):
            cells = [row.cell(column) for row in rows if row.cell(column) or row is rows[-1]]
            *above, last = (float(cell.rstrip("%").replace(",", ".")) for cell in cells)
            if len(set(above)) > 2 and any(
                isclose(last, sum(above) / count, abs_tol=0.051) for count in (1, len(above))
            ):
                yield _Doubt(rows[-1], f"it holds the sum or the mean of {columns.title(column)}")


def _odd_names(rows: list[Row], columns: Columns) -> Iterator[_Doubt]:
    names = {row: columns.name(row) for row in rows}
    titles = _exceptions(rows, lambda row: is_name(names[row]) and not is_title(names[row]))
    short = _exceptions(rows, lambda row: " " in names[row] or len(columns.parts) > 1)
    for row in titles + (short if _are_few(short, rows) else []):
        yield _Doubt(row, "it is unlike the other names")


def _other_roles(rows: list[Row], columns: Columns) -> Iterator[_Doubt]:
    """Doubt a test account, and rows whose role is not the usual one, as a meeting's organizer."""
    for row in rows:
        if columns.keys and loose_key(columns.name(row)) == _TEST_ACCOUNT:
            yield _Doubt(row, "it is a test account", is_grave=True)
    for column in columns.header.columns(Role.ROLE):
        roles = Counter(row.cell(column) for row in rows)
        usual, count = roles.most_common(1)[0]
        for row in rows:
            if roles[role := row.cell(column)] < count:
                words = f"its role is {quote(role)}, and most are {quote(usual)}"
                yield _Doubt(row, words, roles[role] == 1 and row is rows[0])


def _keys(row: Row, columns: Columns) -> tuple[str, ...]:
    return tuple(key_of(row.cell(column)) for column in columns.keys)


def _repeats(rows: list[Row], columns: Columns) -> dict[Row, str]:
    who = {row: (loose_key(columns.name(row)), _keys(row, columns)) for row in rows}
    firsts = {who[row]: row for row in reversed(rows)}
    again = (row for row in rows if any(_keys(row, columns)) and firsts[who[row]] is not row)
    return dict.fromkeys(again, "it repeats an earlier pupil, with the same ID or email")


def _look_alikes(rows: list[Row], columns: Columns) -> dict[Row, str]:
    """Rows that may be one pupil twice, or may be twins or namesakes."""
    by_name: dict[str, Row] = {}
    by_key: dict[tuple[int, str], Row] = {}
    found = {}
    for row in rows:
        keys, first = _keys(row, columns), by_name.setdefault(loose_key(columns.name(row)), row)
        if first is not row and not (any(keys) and any(_keys(first, columns))):
            found[row] = f"it has the same name as line {first.line}"
        for column, key in zip(columns.keys, keys, strict=True):
            if bare_words(key) and (first := by_key.setdefault((column, key), row)) is not row:
                found[row] = f"it has the same {columns.title(column)} as line {first.line}"
    return found
