"""Finding the header of a table, and what each of its headings says."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise, starmap
from typing import NamedTuple

from quetwidgets.classroom.names import bare_words, loose_key
from quetwidgets.classroom.roster.cells import is_name
from quetwidgets.classroom.tables.table import Row, Table


class Role(Enum):
    WHOLE = auto()
    FIRST = auto()
    LAST = auto()
    CODE = auto()
    ID = auto()
    ROLE = auto()
    SECTION = auto()
    OTHER = auto()


NAMES = (Role.WHOLE, Role.FIRST, Role.LAST)
# A title and its notes take up no more rows than this.
_DEEPEST = 20
_FILLERS = {"a", "and", "de", "del", "du", "enter", "here", "is", "legal", "of", "please", "the"}
_FILLERS |= {"type", "what", "whats", "write", "your", "dein", "ton", "tu", "votre"}
_PEOPLE = {"child", "children", "learner", "participant", "pupil", "student", "candidate"}
_PEOPLE |= {"alumno", "alunno", "aluno", "eleve", "leleve", "estudiante", "leerling", "schuler"}
_ID_WORDS = {"id", "idnumber", "username", "login"}
_HEADINGS = {
    Role.WHOLE: "name, names, full name, display name, first last name, first name last name, "
    "first name surname, name surname, naam, namn, navn, nom, nom complet, nom prenom, nombre, "
    "nombre completo, nome, nome completo, имя, фио, 姓名, 氏名, 名前",
    Role.FIRST: "first, first name, first names, forename, forenames, given, given name, "
    "given names, christian name, fname, prenom, vorname, voornaam, fornamn, fornavn, imie",
    Role.LAST: "last, last name, surname, family, family name, second name, lname, nachname, "
    "familienname, famille nom, apellido, apellidos, cognome, sobrenome, achternaam, efternamn, "
    "etternavn, nazwisko, фамилия",
}
# A heading's words are looked up in sorted order, or as they were run together, as in StudentName.
_KINDS = {
    spelling.replace(" ", ""): kind
    for kind, headings in _HEADINGS.items()
    for heading in headings.split(", ")
    for spelling in (loose_key(heading), heading, f"pupil{heading}", f"student{heading}")
}
# An ID or email under such a heading is a parent's or a teacher's.
ANOTHERS = re.compile(
    r"parent|guardian|mother|father|carer|family|household|emergency|contact ?\d|teacher|tutor"
    r"|eltern|erziehungs|lehrer|ouder|verzorger|[pm]adre|respons[aá]|genitor|rodzic|родител|保護者|家长",
    re.IGNORECASE,
)
# Among other words these say nothing of names, as in "Last access".
_VAGUE = {"first", "last", "given", "family"}


class Heading(NamedTuple):
    """What a heading says. `is_plain`: it has no words but ours, unlike "Teacher name"."""

    kind: Role
    is_plain: bool = True


@lru_cache(4096)
def heading(cell: str) -> Heading:
    """Read what a column holds from its heading.

    >>> [heading(cell).kind.name for cell in ("What is your name?", "Name2", "SIS User ID")]
    ['WHOLE', 'WHOLE', 'ID']
    """
    words = bare_words(re.sub(r"\(.*?\)|\[.*?\]", " ", cell[:100]))
    if len(words) < 12 and {"code", "codes", "answercode", "codigo", "answer"} & set(words):
        return Heading(Role.CODE)
    telling = [word for word in words if word not in _FILLERS]
    rest = [word for word in telling if not {word, word.removesuffix("s")} & _PEOPLE]
    if telling and not rest:
        return Heading(Role.WHOLE)
    # A form numbers a question whose title it has a column for already.
    if kind := _KINDS.get("".join(sorted(rest)).strip("123")):
        return Heading(kind)
    if not is_name(cell.rstrip(":")):
        return Heading(Role.OTHER)
    is_number = rest in (["number"], ["no"]) and rest != telling
    if is_number or _ID_WORDS & set(words) or re.search(r"[a-z]I[Dd]$", cell):
        return Heading(Role.ID)
    if kind := {"role": Role.ROLE, "section": Role.SECTION}.get("".join(rest).removesuffix("s")):
        return Heading(kind)
    phrases = {*rest, *map("".join, pairwise(rest))} - _VAGUE
    kinds = {_KINDS[phrase] for phrase in phrases & _KINDS.keys()}
    halves = kinds - {Role.WHOLE}
    kind = halves.pop() if len(halves) == 1 else Role.WHOLE if kinds else Role.OTHER
    return Heading(kind, is_plain=False)


class Header(Row):
    """A row that is read as headings."""

    def columns(self, *kinds: Role, plain: bool = True) -> list[int]:
        wanted = [Heading(kind, plain) for kind in kinds]
        return [column for column, cell in enumerate(self.cells) if heading(cell) in wanted]

    @property
    def weight(self) -> tuple[bool, int, bool]:
        """How surely this row is a header. One word such as "Child" may be a surname."""
        plain = self.columns(*NAMES)
        kinds = {heading(cell).kind for cell in self.cells} - {Role.OTHER}
        return bool(plain), len(kinds), any("name" in self.cell(c).lower() for c in plain)

    @property
    def is_sure(self) -> bool:
        return self.weight > (True, 1, False)

    def is_repeated_by(self, row: Row) -> bool:
        return [*map(str.casefold, row.filled)] == [*map(str.casefold, self.filled)]


def find_header(table: Table) -> Header | None:
    """The row that best heads columns of names, if there is one."""
    top = table.rows[:_DEEPEST]
    rows = {tuple(map(loose_key, row.filled)): row for row in reversed(top)}
    # Vague headings count only in the first row of the table's width, which no title or pupil is.
    widest = max((len(row.filled) for row in top), default=0)
    lead = next((row for row in top if len(row.filled) > widest / 2), None)
    headers = [
        header
        for header in starmap(Header, rows.values())
        if header.columns(*NAMES) or (header == lead and header.columns(*NAMES, plain=False))
    ]

    def rank(header: Header) -> tuple[object, ...]:
        # Of two tables the first counts. A single cell above another is a title.
        width, line = len(header.filled), header.line
        return header.weight, width, -line if header.is_sure and width > 1 else line

    return max((h for h in headers if not _is_pupil(h, top)), key=rank, default=None)


def _is_pupil(header: Header, rows: list[Row]) -> bool:
    """Whether a seeming header is a pupil whose surname is Child, or whose role is Student."""
    if header.is_sure or len(header.filled) == 1:
        return False
    named = header.columns(*NAMES)
    return any(
        is_like(other, header)
        if other.line < header.line
        else any(other.cell(c) == header.cell(c) for c in named)
        for other in rows
        if not header.is_repeated_by(other)
    )


def is_like(row: Row, other: Row) -> bool:
    return len(row.filled) == len(other.filled) and is_name(row.filled[0])


def full_name(first: str, name: str, last: str) -> str:
    """Join a name's parts. Beside "Surname", "Name" may be the other half, or the whole.

    >>> full_name("Ada", "Lovelace", ""), full_name("Ada", "Ada Lovelace", "")
    ('Ada Lovelace', 'Ada Lovelace')
    """
    if first and last:
        return f"{first} {last}"
    is_whole = set(bare_words(first + last)) < set(bare_words(name))
    return name if is_whole else f"{first} {name} {last}".strip()
