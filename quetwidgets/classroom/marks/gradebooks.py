"""Marks as Canvas and Moodle import them.

The layouts follow `lib/gradebook_importer.rb` in Canvas, and in Moodle
`grade/import/csv/classes/load_data.php`.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from quetwidgets.classroom.names import list_names, name_key, unnumbered
from quetwidgets.classroom.roster.cells import is_email
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.tables.write import Cell, csv_bytes
from quetwidgets.errors import FileError, InputError, warn
from quetwidgets.words import listing, quote

if TYPE_CHECKING:
    from quetwidgets.classroom.marks.marks import Mark, Marks

_CANVAS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
# Canvas takes these for its own columns, and drops in silence any heading that holds a total's.
_RESERVED = {*_CANVAS, "LastName", "FirstName", "Integration ID", "Root Account"}
_TOTALS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
_LOGIN = re.compile(r"login|user ?name")
_CURE = (
    "Export the class list again with them, and bring it in with add (--add): everybody keeps "
    "their puzzle."
)


def gradebook_bytes(marks: "Marks", system: object, file: Path) -> bytes:
    if not (isinstance(system, str) and system.lower() in _WRITERS):
        known = listing(map(repr, _WRITERS), "or")
        raise InputError(f"The gradebook is {known}, not {quote(system)}.")
    name = system.capitalize()
    if file.suffix.lower() != ".csv":
        raise FileError(f"{name} imports CSV, so the name {file.name} must end in .csv.")
    if not any(mark.pupil.keys for mark in marks):
        raise InputError(
            f"{name} finds pupils by ID or email, and the class list had neither. {_CURE}"
        )
    rows = _WRITERS[system.lower()](marks.pupils, marks.title)
    if doubtful := [mark.name for mark in marks if mark.check]:
        warn(f"The gradebook has no room for doubts. First check {list_names(doubtful)}.")
    # Both read UTF-8, and neither needs its mark.
    return csv_bytes(rows, "utf-8")


def advice(system: str, marks: "Marks") -> str:
    """What the import will do that a teacher might not expect."""
    title, best = marks.title, marks.pupils[0].best
    if system == "canvas":
        return (
            f"Canvas puts them in the assignment called “{_canvas_title(title)}”, in place of any "
            "marks that it has, or offers to make it. For another, change that heading in the file."
        )
    return (
        f"In Moodle, first add a grade item with a maximum of {best}. Then import the file, "
        f"mapping from an ID or email column, and “{title}” to that item."
    )


def _keys(pupil: Pupil) -> dict[str, str]:
    """The pupil's IDs and emails by their headings, in the order of the class list."""
    headed = {title: cell for title, cell in pupil.columns if cell in pupil.ids + pupil.emails}
    unheaded = [key for key in pupil.ids + pupil.emails if key not in headed.values()]
    return {("Email address" if is_email(k) else "ID number"): k for k in unheaded[::-1]} | headed


def _having(marks: Sequence["Mark"], has: Callable[[Pupil], object], what: str) -> list["Mark"]:
    if lacking := [mark.name for mark in marks if not has(mark.pupil)]:
        warn(f"Left out {list_names(lacking)}, for want of {what}. Enter such marks by hand.")
    return [mark for mark in marks if has(mark.pupil)]


def _canvas_title(title: str) -> str:
    title = _TOTALS.sub(lambda total: total[0].capitalize(), title)
    return f"{title} marks" if title in _RESERVED else title


def _canvas(marks: Sequence["Mark"], title: str) -> list[Sequence[Cell]]:
    marks = _having(marks, lambda pupil: pupil.keys, "an ID or an email")
    if not any(_is_from_canvas(mark.pupil) for mark in marks):
        warn(
            "The class list is not a Canvas gradebook export. A column headed ID was taken for "
            "Canvas's own ID, any other ID for the SIS ID, and a username or email for the login. "
            "Check the names in the preview of the import."
        )
    rows: list[Sequence[Cell]] = [(*_CANVAS, _canvas_title(title))]
    # In a live class it differs from pupil to pupil, and one who never came has none.
    rows.append(("Points Possible", "", "", "", "", max(mark.best or 0 for mark in marks)))
    return rows + [(*_canvas_cells(mark.pupil), mark.score) for mark in marks]


def _is_from_canvas(pupil: Pupil) -> bool:
    headings = {name_key(title) for title, _ in pupil.columns}
    return "id" in headings and bool(headings & {"section", "sis user id", "sis login id"})


def _canvas_cells(pupil: Pupil) -> tuple[str, ...]:
    cells = {name_key(title): cell for title, cell in pupil.columns}
    name, own, sis, login, section = (cells.get(name_key(title), "") for title in _CANVAS)
    if not _is_from_canvas(pupil):
        keys = {name_key(title): key for title, key in _keys(pupil).items()}
        logins = [key for title, key in keys.items() if _LOGIN.search(title)]
        others = [key for title, key in keys.items() if key not in (*logins, *pupil.emails, own)]
        sis = sis or next(iter(others), own)
        login = login or next(iter([*logins, *pupil.emails]), "")
    # Canvas reads "12ab" as its user 12.
    own = own if own.isdecimal() else ""
    return name or unnumbered(pupil.name), own, sis, login, section


def _moodle(marks: Sequence["Mark"], title: str) -> list[Sequence[Cell]]:
    """Moodle's rows. It gives one with an empty key to the pupil above, so no key has a gap."""
    keys = {mark.pupil: _keys(mark.pupil) for mark in marks}
    titles = list(dict.fromkeys(heading for found in keys.values() for heading in found))
    fullest = max(titles, key=lambda heading: sum(heading in found for found in keys.values()))
    marks = _having(marks, lambda pupil: fullest in keys[pupil], quote(fullest))
    titles = [t for t in titles if all(t in keys[mark.pupil] for mark in marks)]
    return [(*titles, "Name", title)] + [
        (*map(keys[m.pupil].get, titles), m.name, "-" if m.score is None else m.score)
        for m in marks
    ]


_WRITERS = {"canvas": _canvas, "moodle": _moodle}
