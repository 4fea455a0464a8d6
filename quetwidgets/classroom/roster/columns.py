"""Which columns of a class list hold the pupils' names, and which their IDs and emails."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from quetwidgets.classroom.names import bare_words, name_key
from quetwidgets.classroom.roster.cells import EMAIL, is_email, is_id, is_name, unlisted
from quetwidgets.classroom.roster.headers import ANOTHERS, NAMES, Role, full_name, heading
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
_WORDS = {"male", "female", "boy", "girl", "yes", "no", "true", "false"}


class Column:
    """A column's heading and filled cells. Calling it gives a row's cell."""

    def __init__(self, place: int, title: str, rows: list[Row]) -> None:
        self.place, self.title, self._height = place, title, len(rows)
        self.kind, self.is_plain = heading(title)
        self.cells = [unlisted(cell) for cell in map(self, rows) if cell]
        self.letter = chr(ord("A") + place // 26 - 1) if place > 25 else ""
        self.letter += chr(ord("A") + place % 26)

    def __call__(self, row: Row) -> str:
        return row.cell(self.place)

    def __str__(self) -> str:
        return quote(self.title) if self.title else f"column {self.letter}"

    def mostly(self, test: Callable[[str], bool]) -> bool:
        return sum(map(test, self.cells)) > len(self.cells) / 2

    def holds_names(self) -> bool:
        """Whether it holds words, other than single letters or such as "female" and "yes"."""
        values = set(map(name_key, self.cells))
        is_initial = all(len(value) == 1 and value.isascii() for value in values)
        return self.mostly(is_name) and not is_initial and not values <= _WORDS

    def holds_halves(self) -> bool:
        """Whether it holds half names: many are one word, and few pupils have just one."""
        return sum(" " not in cell for cell in self.cells) >= len(self.cells) / 4

    def holds_particles(self) -> bool:
        """Whether it holds such as "van der". A language's "de" would be on every row."""
        is_telling = self.cells not in ([], ["de"] * self._height)
        return is_telling and all(map(_PARTICLES.fullmatch, self.cells))


@dataclass(frozen=True)
class Columns:
    """Reads a pupil from a row. A name is its `parts`; `whole` has all of it, or another half.

    `particle` has the start of some surnames, as "van der".
    """

    all: list[Column]
    parts: list[Column]
    whole: Column | None = None
    joint: str = " "
    particle: Column | None = None
    keys: Sequence[Column] = ()
    is_guess: bool = False

    def name(self, row: Row) -> str:
        return _ADDRESS.sub("", self._written(row))

    def _written(self, row: Row) -> str:
        cells, last = {column: column(row) for column in self.parts}, self.parts[-1]
        if self.particle and not {*bare_words(self.particle(row))} <= {*bare_words(cells[last])}:
            cells[last] = f"{self.particle(row)} {cells[last]}"
        if self.whole is None:
            return unlisted(self.joint.join(filter(None, cells.values())))
        whole = cells.pop(self.whole, self.whole(row))
        return unlisted(full_name(cells.get(self.parts[0], ""), whole, cells.get(last, "")))

    def pupil(self, row: Row) -> Pupil:
        keys = dict.fromkeys(filter(bare_words, (column(row) for column in self.keys)))
        keys |= dict.fromkeys(_ADDRESS.findall(self._written(row)))
        kept = {*self.parts, *self.keys, *headed(self.all, Role.SECTION, *NAMES)}
        return Pupil(
            self.name(row),
            tuple(key for key in keys if not is_email(key)),
            tuple(key for key in keys if is_email(key)),
            tuple({c.title: c(row) for c in self.all if c in kept and c.title}.items()),
        )


def headed(every: list[Column], *kinds: Role, plain: bool = True) -> list[Column]:
    return [column for column in every if column.kind in kinds and column.is_plain == plain]


def choose_columns(table: Table, header: Row, rows: list[Row], chosen: Sequence[str]) -> Columns:
    """Choose the columns of these rows. With no header, `header` is an empty row."""
    width = max(len(row.cells) for row in (header, *rows))
    every = [Column(place, header.cell(place), rows) for place in range(width)]
    if chosen:
        parts = dict.fromkeys(_chosen(table, every, wish) for wish in chosen)
        columns = Columns(every, list(parts))
    elif len(header.cells) == 1 and table.prose:
        is_guess = every[0].kind in NAMES and not every[0].is_plain
        columns = Columns(every, every, joint=", ", is_guess=is_guess)
    elif header.cells:
        columns = _by_headings(table, header, every, rows)
    else:
        columns = _by_looks(table, every, rows)
    if columns.is_guess and rows:
        warn(
            f"{table.source}: line {header.line} was taken for the header, and the names from "
            f"{listing(columns.parts)}, as in {quote(columns.name(rows[len(rows) // 2]))}. If that "
            "is wrong, give columns= (--columns) or header= (--header)."
        )
    keys = [column for column in every if _is_key(column, columns, rows)]
    # Of two addresses the school's comes first, and it is at the same place as the classmates'.
    keys.sort(key=lambda column: len({cell.partition("@")[2] for cell in column.cells}))
    return replace(columns, keys=keys)


def _is_key(column: Column, columns: Columns, rows: list[Row]) -> bool:
    """Whether a column tells pupils apart. A class's ID and a teacher's address do not."""
    # Beside a column headed ID, other numbers are more likely phones and birthdays.
    ids = headed(columns.all, Role.ID)
    holds_ids = column in ids if ids else column.mostly(is_id)
    is_taken = column in (*columns.parts, columns.whole) or ANOTHERS.search(column.title)
    if is_taken or not (holds_ids or column.mostly(is_email)):
        return False
    pairs = {(column(row), name_key(columns.name(row))) for row in rows if column(row)}
    return len({value for value, _ in pairs}) > len(pairs) / 2


def _chosen(table: Table, every: list[Column], wish: str) -> Column:
    titled = [c for c in every if name_key(c.title) == name_key(wish)]
    found = titled or [c for c in every if wish.upper() in (c.letter, str(c.place + 1))]
    if len(found) != 1:
        raise InputError(
            f"{table.source} has {'more than one' if found else 'no'} column {quote(wish)}. "
            f"It has {listing(every)}. Give a heading, or a letter such as A."
        )
    return found[0]


def _by_headings(table: Table, header: Row, every: list[Column], rows: list[Row]) -> Columns:
    if wide := [row.line for row in rows if any(row.cells[len(header.cells) :])]:
        raise FileError(
            f"{table.source}: line {wide[0]} has more cells than the header on line "
            f"{header.line}. Head every column, and quote any name that holds a comma."
        )
    # "Student" may head numbers, next to a column of names.
    wordy = [column for column in every if column.mostly(is_name)]
    named = headed(wordy, *NAMES) or headed(wordy, *NAMES, plain=False)
    if not named:
        only = [] if wordy else headed(every, *NAMES)[:1]  # Pupils may be known by numbers alone.
        columns = Columns(every, only) if only else _by_looks(table, every, rows)
        return replace(columns, is_guess=len(header.filled) > 1)
    found = {column.kind: column for column in reversed(named)}
    kinds = (Role.FIRST, Role.LAST) if len(found) == len(NAMES) else NAMES
    for same in ([column for column in named if column.kind is kind] for kind in kinds):
        if any(len({name_key(column(row)) for column in same}) > 1 for row in rows):
            raise FileError(f"{table.source}: {listing(same)} hold different names. {_CURE}")
    is_guess = not named[0].is_plain
    if len(found) == 1:
        found |= _other_half(every, named[0])
        is_guess |= [*found] != [Role.WHOLE]
    parts = [found[k] for k in (Role.FIRST, Role.WHOLE, Role.LAST) if k in found and k in kinds]
    first, last = min(c.place for c in parts), max(c.place for c in parts)
    near = (c for c in every[max(0, first - 1) : last + 2] if c not in parts and len(parts) > 1)
    particle = next(filter(Column.holds_particles, near), None)
    # Words between the two halves, or beside half names, may be a part that is lost.
    others = every[first:last] if len(parts) > 1 or not parts[0].holds_halves() else every
    is_guess |= any(c not in (*parts, particle) and c.holds_names() for c in others)
    return Columns(every, parts, found.get(Role.WHOLE), particle=particle, is_guess=is_guess)


def _other_half(every: list[Column], known: Column) -> dict[Role, Column]:
    """The column that completes half names: as full as theirs, and as varied as names are."""
    is_whole, count = known.kind is Role.WHOLE, len(known.cells)
    hinted = headed(every, *NAMES, plain=False)
    # Middle names may stand between the halves. Under an unknown heading, they show by their gaps.
    full = (c for c in every if is_whole or len(c.cells) >= count / 2)
    outer = [c for c in full if c is known or not (_MIDDLE.search(c.title) or c.holds_particles())]
    steps = {c: abs(i - outer.index(known)) for i, c in enumerate(outer) if c is not known}
    fitting = [
        c
        for c in steps
        if (c.kind is not known.kind if c in hinted else steps[c] == 1)
        and c.kind in (*NAMES, Role.OTHER)
        and c.holds_names()
        and len(set(c.cells)) > len(c.cells) / 2 >= count / 4
        and (not is_whole or (known.holds_halves() and (c in hinted or c.holds_halves())))
    ]
    if not fitting:
        return {}
    other = min(fitting, key=lambda c: (c not in hinted, steps[c], -c.place))
    is_first = known.kind is Role.LAST or (is_whole and other.kind is Role.FIRST)
    return {Role.FIRST if is_first else Role.LAST: other}


def _by_looks(table: Table, every: list[Column], rows: list[Row]) -> Columns:
    used = [column for column in every if column.cells]
    parts = used if len(used) == 1 else [column for column in used if column.holds_names()]
    is_clear = len(parts) == 1
    if len(parts) == 2:
        # Whole names, or words that keep recurring, suggest pupils beside teachers or houses.
        both = [row for row in rows if all(column(row) for column in parts)]
        spaced = max(sum(" " in column(row) for row in both) for column in parts)
        variety = min(len(set(map(column, both))) for column in parts)
        is_clear = spaced <= len(rows) / 2 and (len(both) < 4 or variety > len(both) / 3)
    if rows and not is_clear:
        raise FileError(
            f"{table.source} has {len(used)} columns, and it is not clear which are the names: "
            f"line {rows[0].line} holds {listing(map(quote, rows[0].filled), most=4)}. {_CURE}"
        )
    return Columns(every, parts, joint=", " if table.prose else " ")
