"""Which columns of a class list hold the pupils' names, and which their IDs and emails."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from quetwidgets.classroom.names import bare_words, name_key
from quetwidgets.classroom.roster.cells import EMAIL, is_email, is_id, is_name, unlisted
from quetwidgets.classroom.roster.headers import NAMES, Header, Role, full_name, is_anothers
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.tables.table import Row, Table
from quetwidgets.errors import FileError, InputError, warn
from quetwidgets.words import listing, quote

_CURE = "Name the right ones with columns= (--columns), by their headings or letters."
# As a mail program lists people.
_ADDRESS = re.compile(rf" <({EMAIL.pattern})>[;,]?$")
_PARTICLES = re.compile(
    r"((van|von|vom|de[lnrs]?|d[aiou]|d[ao]s|te[nr]?|het|['’]t|l[ae]|zu[mr]?|op|in|aan|uit)\b ?)+",
    re.IGNORECASE,
)
_MIDDLE = re.compile(r"middle|mell[aeo]|tussenv|zweit|drugie|отчество|patronym", re.IGNORECASE)
_NOTHING = Header.of(Row(0, ()))


@dataclass(frozen=True)
class Columns:
    """Reads a pupil from a row. A name is its `parts`; `whole` has all of it, or another half.

    `particle` has the start of some surnames, as "van der".
    """

    header: Header
    parts: tuple[int, ...]
    whole: int | None = None
    joint: str = " "
    keys: tuple[int, ...] = ()
    particle: int | None = None

    def name(self, row: Row) -> str:
        return _ADDRESS.sub("", self._written(row))

    def _written(self, row: Row) -> str:
        cells = [*map(row.cell, self.parts)]
        start = "" if self.particle is None else row.cell(self.particle)
        if not set(bare_words(start)) <= set(bare_words(cells[-1])):
            cells[-1] = f"{start} {cells[-1]}"
        if self.whole is None:
            return unlisted(self.joint.join(filter(None, cells)))
        named = dict(zip(self.parts, cells, strict=True))
        whole = named.pop(self.whole, row.cell(self.whole))
        return unlisted(
            full_name(named.get(self.parts[0], ""), whole, named.get(self.parts[-1], ""))
        )

    def pupil(self, row: Row) -> Pupil:
        keys = dict.fromkeys(filter(bare_words, map(row.cell, self.keys)))
        keys |= dict.fromkeys(_ADDRESS.findall(self._written(row)))
        kept = {*self.parts, *self.keys, *self.header.columns(Role.SECTION, *NAMES)}
        headed = {self.header.row.cell(c): row.cell(c) for c in sorted(kept)}
        return Pupil(
            self.name(row),
            tuple(key for key in keys if not is_email(key)),
            tuple(key for key in keys if is_email(key)),
            tuple(item for item in headed.items() if item[0]),
        )

    def title(self, column: int) -> str:
        heading = self.header.row.cell(column)
        return quote(heading) if heading else f"column {_letter(column)}"

    def titles(self, columns: Sequence[int]) -> str:
        return listing(map(self.title, columns))


def choose_columns(
    table: Table, header: Header | None, rows: list[Row], chosen: Sequence[str]
) -> Columns:
    if chosen:
        columns = _chosen(table, header or _NOTHING, rows, chosen)
    elif header and len(header.row.cells) == 1 and table.prose:
        columns = Columns(header, tuple(range(_width(rows))), joint=", ")
        if header.columns(*NAMES, plain=False):
            _guessed(table, columns, rows)
    elif header:
        columns = _headed(table, header, rows)
    else:
        columns = _unheaded(table, _NOTHING, rows)
    others = (c for c in range(_width(rows)) if c not in (*columns.parts, columns.whole))
    keys = [c for c in others if _is_key(columns, rows, c)]
    # Of two addresses the school's comes first, and it is at the same place as the classmates'.
    places = {c: len({cell.partition("@")[2] for cell in _cells(rows, c)}) for c in keys}
    return replace(columns, keys=tuple(sorted(keys, key=places.__getitem__)))


def _letter(column: int) -> str:
    return (_letter(column // 26 - 1) if column > 25 else "") + chr(ord("A") + column % 26)


def _width(rows: list[Row]) -> int:
    return max((len(row.cells) for row in rows), default=0)


def _cells(rows: list[Row], column: int) -> list[str]:
    return [unlisted(row.cell(column)) for row in rows if row.cell(column)]


def mostly(test: Callable[[str], bool], rows: list[Row], column: int) -> bool:
    cells = _cells(rows, column)
    return sum(map(test, cells)) > len(cells) / 2


def _holds_names(rows: list[Row], column: int) -> bool:
    """Whether a column holds words, other than single letters or such as "female" and "yes"."""
    values = set(map(name_key, _cells(rows, column)))
    is_initial = all(len(value) == 1 and value.isascii() for value in values)
    is_word = values <= {"male", "female", "boy", "girl", "yes", "no", "true", "false"}
    return mostly(is_name, rows, column) and not is_initial and not is_word


def _holds_particles(rows: list[Row], column: int) -> bool:
    """Whether a column holds such as "van der". A language's "de" would be on every row."""
    cells = _cells(rows, column)
    return all(map(_PARTICLES.fullmatch, cells)) and bool(cells) and cells != ["de"] * len(rows)


def _is_key(columns: Columns, rows: list[Row], column: int) -> bool:
    """Whether a column tells pupils apart. A class's ID and a teacher's address do not."""
    # Beside a column headed ID, other numbers are more likely phones and birthdays.
    headed, title = columns.header.columns(Role.ID), columns.header.row.cell(column)
    holds_ids = column in headed if headed else mostly(is_id, rows, column)
    if is_anothers(title) or not (holds_ids or mostly(is_email, rows, column)):
        return False
    pairs = {(row.cell(column), name_key(columns.name(row))) for row in rows if row.cell(column)}
    return len({value for value, _ in pairs}) > len(pairs) / 2


def _chosen(table: Table, header: Header, rows: list[Row], chosen: Sequence[str]) -> Columns:
    columns, found = range(max(_width(rows), len(header.row.cells))), []
    for wish in chosen:
        headed = [c for c in columns if name_key(header.row.cell(c)) == name_key(wish)]
        placed = [c for c in columns if wish.upper() in (_letter(c), str(c + 1))]
        if len(headed or placed) != 1:
            titles = Columns(header, ()).titles(columns)
            raise InputError(
                f"{table.source} has {'more than one' if headed else 'no'} column {quote(wish)}. "
                f"It has {titles}. Give a heading, or a letter such as A."
            )
        found += headed or placed
    return Columns(header, tuple(dict.fromkeys(found)))


def _headed(table: Table, header: Header, rows: list[Row]) -> Columns:
    if wide := [row.line for row in rows if any(row.cells[len(header.row.cells) :])]:
        raise FileError(
            f"{table.source}: line {wide[0]} has more cells than the header on line "
            f"{header.row.line}. Head every column, and quote any name that holds a comma."
        )
    plain = _by_heading(table, header, rows, plain=True)
    found = plain or _by_heading(table, header, rows, plain=False)
    if not found:
        # Pupils may be known by numbers alone.
        only = tuple(header.columns(*NAMES)[:1])
        named = any(mostly(is_name, rows, c) for c in range(_width(rows)))
        columns = Columns(header, only) if only and not named else _unheaded(table, header, rows)
        return _guessed(table, columns, rows) if len(header.row.filled) > 1 else columns
    other = _other_half(header, rows, found) if len(found) == 1 else {}
    found = found | other
    kinds = [kind for kind in (Role.FIRST, Role.WHOLE, Role.LAST) if kind in found]
    parts = tuple(found[kind] for kind in (kinds[::2] if len(kinds) == 3 else kinds))
    near = range(max(0, min(parts) - 1), max(parts) + 2) if len(parts) > 1 else ()
    particle = next((c for c in near if c not in parts and _holds_particles(rows, c)), None)
    columns = Columns(header, parts, found.get(Role.WHOLE), particle=particle)
    is_half = len(found) == 1 and Role.WHOLE not in found
    is_guess = not plain or other or is_half or _may_lose_part(rows, parts, particle)
    return _guessed(table, columns, rows) if is_guess else columns


def _may_lose_part(rows: list[Row], parts: tuple[int, ...], particle: int | None) -> bool:
    """Whether there are words beside half names, or between the two halves."""
    if len(parts) > 1:
        others = range(min(parts) + 1, max(parts))
    else:
        others = range(_width(rows) if _are_halves(rows, parts[0]) else 0)
    return any(c not in (*parts, particle) and _holds_names(rows, c) for c in others)


def _guessed(table: Table, columns: Columns, rows: list[Row]) -> Columns:
    if rows:
        warn(
            f"{table.source}: line {columns.header.row.line} was taken for the header, and the "
            f"names from {columns.titles(columns.parts)}, as in "
            f"{quote(columns.name(rows[len(rows) // 2]))}. If that is wrong, give columns= "
            "(--columns) or header= (--header)."
        )
    return columns


def _by_heading(table: Table, header: Header, rows: list[Row], plain: bool) -> dict[Role, int]:
    # "Student" may head numbers, next to a column of names.
    found = {
        kind: columns
        for kind in NAMES
        if (columns := [c for c in header.columns(kind, plain=plain) if mostly(is_name, rows, c)])
    }
    for kind, columns in found.items():
        is_spare = kind is Role.WHOLE and len(found) == len(NAMES)
        if not is_spare and any(len({name_key(row.cell(c)) for c in columns}) > 1 for row in rows):
            titles = Columns(header, ()).titles(columns)
            raise FileError(f"{table.source}: the columns {titles} hold different names. {_CURE}")
    return {kind: columns[0] for kind, columns in found.items()}


def _are_halves(rows: list[Row], column: int) -> bool:
    """Whether a column holds half names: many are one word, and few pupils have just one."""
    cells = _cells(rows, column)
    return sum(" " not in cell for cell in cells) >= len(cells) / 4


def _other_half(header: Header, rows: list[Row], found: dict[Role, int]) -> dict[Role, int]:
    """The column that completes half names: as full as theirs, and as varied as names are."""
    ((kind, known),) = found.items()
    if kind is Role.WHOLE and not _are_halves(rows, known):
        return {}
    count, hinted = len(_cells(rows, known)), header.columns(*NAMES, plain=False)
    # Middle names may stand between the halves. Under an unknown heading, they show by their gaps.
    inner = [c for c, title in enumerate(header.row.cells) if _MIDDLE.search(title)]
    outer = [
        c
        for c in range(len(header.headings))
        if c == known or not (c in inner or _holds_particles(rows, c))
        if kind is Role.WHOLE or len(_cells(rows, c)) >= count / 2
    ]
    steps = {column: abs(i - outer.index(known)) for i, column in enumerate(outer)}
    fitting = [
        column
        for column, heading in enumerate(header.headings)
        if steps.get(column)
        and (heading.kind is not kind if column in hinted else steps[column] == 1)
        and heading.kind in (*NAMES, Role.OTHER)
        and _holds_names(rows, column)
        and len(set(cells := _cells(rows, column))) > len(cells) / 2 >= count / 4
        and (kind is not Role.WHOLE or column in hinted or _are_halves(rows, column))
    ]
    if not fitting:
        return {}
    other = min(fitting, key=lambda c: (c not in hinted, steps[c], -c))
    is_first = kind is Role.LAST or (kind, header.headings[other].kind) == (Role.WHOLE, Role.FIRST)
    return {Role.FIRST if is_first else Role.LAST: other}


def _unheaded(table: Table, header: Header, rows: list[Row]) -> Columns:
    used = [column for column in range(_width(rows)) if _cells(rows, column)]
    named = [c for c in used if _holds_names(rows, c)]
    columns = used if len(used) == 1 else named
    if len(columns) == 2:
        # Whole names, or words that keep recurring, suggest pupils beside teachers or houses.
        both = [row for row in rows if all(map(row.cell, columns))]
        spaced = max(sum(" " in row.cell(column) for row in both) for column in columns)
        variety = min(len({row.cell(column) for row in both}) for column in columns)
        is_clear = spaced <= len(rows) / 2 and (len(both) < 4 or variety > len(both) / 3)
    else:
        is_clear = len(columns) == 1
    if rows and not is_clear:
        raise FileError(
            f"{table.source} has {len(used)} columns, and it is not clear which are the names: "
            f"line {rows[0].line} holds {listing(map(quote, rows[0].filled), most=4)}. {_CURE}"
        )
    return Columns(header, tuple(columns), joint=", " if table.prose else " ")
