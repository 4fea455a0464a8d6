"""What Canvas and Moodle do to a course's grades with a file: models of their importers.

They follow `lib/gradebook_importer.rb` and `Assignment.title_and_id` in Canvas, and
`grade/import/csv/classes/load_data.php` in Moodle.
"""

import csv
import re
from typing import NamedTuple

CANVAS_EXPORT = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (55),Current Score
    Points Possible,,,,,10.00,(read only)
"Lovelace, Ada",101,0071,ada@school.example,7B,9.00,90
"Noether, Emmy",102,0072,emmy@school.example,7B,10.00,100
"Gauss, Carl",103,0073,carl@school.example,7C,,
"Student, Test",999,,7c9f1e22ab,7B and 7C,,
"""


class User(NamedTuple):
    """`number` is the system's own, and `school_id` the school's."""

    number: int
    name: str
    school_id: str
    email: str


USERS = (
    User(101, "Ada Lovelace", "0071", "ada@school.example"),
    User(102, "Emmy Noether", "0072", "emmy@school.example"),
    User(103, "Carl Gauss", "0073", "carl@school.example"),
)


def rows_of(file):
    return list(csv.reader(file.read_text("utf-8").splitlines()))


def _undotted(cell):
    """Canvas keeps only the last point or comma of a cell that looks like a number."""
    if not re.fullmatch(r"-?[0-9.,]+%?", cell):
        return cell
    *whole, fraction = re.split("[.,]", cell)
    return f"{''.join(whole)}.{fraction}" if whole else cell


def _canvas_user(row, users):
    """By Canvas's number, the school's ID, the login, and last the name. Else the teacher says."""
    name, number, school_id, login = row[:4]
    digits = re.match(r"\d*", number)[0]
    for is_meant in (
        lambda user: digits and user.number == int(digits),
        lambda user: school_id and user.school_id == school_id,
        lambda user: login and user.email == login,
        lambda user: name in (user.name, ", ".join(user.name.split()[::-1])),
    ):
        if found := [user.number for user in users if is_meant(user)]:
            return found[0]
    return None


def canvas_import(file, before=(), users=USERS):
    """Each assignment's points and grades afterwards. Those of `before` are numbered from 1."""
    after = {title: dict(grades) for title, grades in dict(before).items()}
    numbered = dict(enumerate(after, 1))
    header, *rows = ([*map(_undotted, row)] for row in rows_of(file))
    assert "Student" in header[0] and "ID" in header[1] and "Section" in header[4]
    assert header[2:4] == ["SIS User ID", "SIS Login ID"]
    for heading in header[5:]:
        if heading == "Notes" or re.search(
            "(Current|Final|Override) (Score|Points|Grade)", heading
        ):
            continue
        title = heading
        if parts := re.fullmatch(r"(.*)\s\((\d+)\)", heading):
            title = numbered.get(int(parts[2]), heading if heading in after else parts[1])
        grades = after.setdefault(title, {})
        for row in rows:
            who = "possible" if "Points Possible" in row[0] else _canvas_user(row, users)
            if who:
                grades[who] = row[header.index(heading)] or None
    return after


def moodle_import(file, key, before=(), users=USERS):
    """An item's grades afterwards, when the file's last column is mapped to it."""
    header, *rows = rows_of(file)
    field = {"Email address": "email", "ID number": "school_id"}[key]
    grades, user = dict(before), None
    for row in rows:
        if (value := row[header.index(key)]) not in ("", "0"):  # Else it keeps the user above.
            # An unknown user stops the whole import.
            (user,) = (user.number for user in users if getattr(user, field) == value)
        assert user is not None
        grades[user] = None if row[-1] in ("", "-") else float(row[-1])
    return grades
