"""Marks as Canvas and Moodle import them.

The layouts follow `lib/gradebook_importer.rb` in Canvas, and in Moodle
`grade/import/csv/classes/load_data.php`.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from quetwidgets.classroom.names import checked_title, list_names, spoken_key, unnumbered
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.tables.write import Cell, csv_bytes
from quetwidgets.errors import FileError, InputError, warn
from quetwidgets.words import counted, quote

if TYPE_CHECKING:
    from quetwidgets.classroom.marks.marks import Mark, Marks

_CANVAS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
# Canvas takes these for its own columns, and drops in silence any heading that holds a total's.
_RESERVED = {*_CANVAS, "LastName", "FirstName", "Integration ID", "Root Account", "Notes"}
_TOTALS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
_UNTITLED = ("Homework", "Live class")
_ADVICE = {
    "canvas": "Canvas puts them in the assignment called “{column}”, in place of any marks that it "
    "has, or offers to make it. For another, give --title.",
    "moodle": "In Moodle, first add a grade item with a maximum of {best}. Then import the file, "
    "mapping from its first column, and “{column}” to that item.",
}
_CURE = (
    "Export the class list again with them, and bring it in with add (--add), or give it to the "
    "room as its pupils (--pupils). Everybody keeps their work."
)

Keys = dict[str, str]
Graded = Sequence[tuple["Mark", Keys]]


def gradebook_bytes(marks: "Marks", system: object, file: Path, title: object) -> bytes:
    name = str(system).capitalize()
    if name.lower() not in _ADVICE:
        raise InputError(f"The gradebook is 'canvas' or 'moodle', not {quote(system)}.")
    if file.suffix.lower() != ".csv":
        raise FileError(f"{name} imports CSV, so the name {file.name} must end in .csv.")
    if not any(mark.pupil.keys for mark in marks):
        raise InputError(f"{name} needs IDs or emails, and the class list had neither. {_CURE}")
    column, keys = _column(marks, name, title), [_keys(mark.pupil) for mark in marks]
    # A key that two pupils share would give both marks to one of them.
    uses = Counter((kind, key.casefold()) for some in keys for kind, key in some.items())
    own = [{k: key for k, key in some.items() if uses[k, key.casefold()] == 1} for some in keys]
    # Both take an empty cell or a dash as "erase this grade", and keep that of a pupil left out.
    graded = [(mark, some) for mark, some in zip(marks, own, strict=True) if _is_graded(mark)]
    rows = _canvas(marks, graded, column) if name == "Canvas" else _moodle(marks, graded, column)
    if doubtful := [mark.name for mark in marks.to_check]:
        warn(f"The gradebook has no room for doubts. First check {list_names(doubtful)}.")
    # Both read UTF-8, and neither needs its mark.
    return csv_bytes(rows, "utf-8")


def advice(marks: "Marks", system: str, title: str | None) -> str:
    """What the import will do that a teacher might not expect."""
    words = _ADVICE[system].format(column=_column(marks, system, title), best=_best(marks))
    if len({mark.best for mark in marks if _is_graded(mark)}) > 1:
        words += f" Pupils played different numbers of games, so each is scaled to {_best(marks)}."
    if count := len(marks) - sum(map(_is_graded, marks)):
        words += (
            f" Left out {counted(count, 'pupil')} with no score, whose grades stay as they are."
        )
    return words


def _is_graded(mark: "Mark") -> bool:
    """In a room, a pupil whose only game has not ended has 0 of 0, which is no grade."""
    return mark.score is not None and bool(mark.best)


def _best(marks: "Marks") -> int:
    return max(mark.best or 0 for mark in marks)


def _points(mark: "Mark", best: int) -> int | float:
    """A score out of the column's one maximum. In a room, some play more games than others."""
    points = round((mark.score or 0) * best / (mark.best or 1), 2)
    return int(points) if points.is_integer() else points


def _column(marks: "Marks", system: str, title: object) -> str:
    """The column's heading. A default title gets a tag, or it would replace last week's grades."""
    if title is None:
        tag = hashlib.sha256(marks.origin.encode()).hexdigest()[:6].upper()
        title = f"{marks.title} {tag}" if marks.title in _UNTITLED else marks.title
    title = checked_title(title)
    if system.lower() != "canvas":
        return title
    # It takes "Quiz (2)" for its assignment number 2, and rewrites "3,4" as a decimal.
    title = re.sub(r" \((\d+)\)$", r" [\1]", _TOTALS.sub(lambda t: t[0].capitalize(), title))
    return f"{title} marks" if title in _RESERVED or re.fullmatch(r"[\d.,]+", title) else title


def _keys(pupil: Pupil) -> Keys:
    """The pupil's keys by their kind, whatever the headings of the list that brought them."""
    canvas = pupil.under("id") if pupil.is_from_canvas else []
    logins = pupil.under(".*(login|user ?name).*")
    # An ID that is no longer in a column has been replaced by a newer list's.
    ids = sorted(pupil.ids, key=lambda key: key not in pupil.under(".*"))
    others = [] if canvas else [key for key in ids if key not in logins]
    found = {
        "Email address": pupil.own(pupil.emails),
        "ID number": pupil.own((*pupil.under("sis user id|id ?number"), *others)),
        "Username": pupil.own(tuple(logins)),
        "Canvas": "".join(filter(str.isdecimal, canvas[:1])),  # It reads "12ab" as its user 12.
    }
    return {kind: key for kind, key in found.items() if key}


def _having(graded: Graded, has: Callable[[Keys], object], what: str) -> Graded:
    if lacking := [mark.name for mark, keys in graded if not has(keys)]:
        warn(f"Left out {list_names(lacking)}, for want of {what} of their own. {_CURE}")
    return [(mark, keys) for mark, keys in graded if has(keys)]


def _canvas(marks: "Marks", graded: Graded, column: str) -> list[Sequence[Cell]]:
    if not any(mark.pupil.is_from_canvas for mark in marks):
        warn(
            "The class list is not a Canvas gradebook export. Its ID was taken for the SIS ID, "
            "and a username or email for the login. Check the names in the preview of the import."
        )
    rows: list[Sequence[Cell]] = [(*_CANVAS, column)]
    best = _best(marks)
    if graded:  # This row alone would change the assignment.
        rows.append(("Points Possible", "", "", "", "", best))
    names = Counter(spoken_key(mark.name) for mark in marks)
    for mark, keys in _having(graded, bool, "an ID or an email"):
        name = mark.pupil.own(tuple(mark.pupil.under("student"))) or unnumbered(mark.name)
        # If it knows none of a row's keys, Canvas takes the first pupil of that name.
        if names[spoken_key(mark.name)] > 1:
            name = f"{name} [{next(iter(keys.values()))}]"
        login = keys.get("Username") or keys.get("Email address")
        section = "".join(mark.pupil.under("section")[:1])
        ids = keys.get("Canvas"), keys.get("ID number")
        rows.append((name, *ids, login, section, _points(mark, best)))
    return rows


def _moodle(marks: "Marks", graded: Graded, column: str) -> list[Sequence[Cell]]:
    """Moodle's rows. It gives one with an empty key to the pupil above, so no key has a gap."""
    kinds = ("Email address", "ID number", "Username")
    fullest = max(kinds, key=lambda kind: sum(kind in keys for _, keys in graded))
    graded = _having(graded, lambda keys: fullest in keys, quote(fullest))
    full = [kind for kind in kinds if all(kind in keys for _, keys in graded)]
    best = _best(marks)
    rows = ((*map(keys.get, full), mark.name, _points(mark, best)) for mark, keys in graded)
    return [(*full, "Name", column), *rows]
