"""What Canvas and Moodle make of a file of grades: models of their importers, from their source.

They are `lib/gradebook_importer.rb` and `grade/import/csv/classes/load_data.php`.
"""

import csv
import re

CANVAS_EXPORT = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (55),Current Score
    Points Possible,,,,,10.00,(read only)
"Lovelace, Ada",101,0071,ada@school.example,7B,9.00,90
"Noether, Emmy",102,0072,emmy@school.example,7B,10.00,100
"Gauss, Carl",103,0073,carl@school.example,7C,,
"Student, Test",999,,7c9f1e22ab,7B and 7C,,
"""
_CANVAS_USERS = {101: ("0071", "ada"), 102: ("0072", "emmy"), 103: ("0073", "carl")}


def rows_of(file):
    return list(csv.reader(file.read_text("utf-8").splitlines()))


def canvas_import(file):
    """For each assignment, its points and each user's grade. It never falls back on a name."""
    header, *rows = rows_of(file)
    assert len(header) > 3 and "Student" in header[0] and "ID" in header[1]
    assert header[2:4] == ["SIS User ID", "SIS Login ID"] and "Section" in header[4]
    totals = re.compile("(Current|Final|Override) (Score|Points|Grade)")
    found = {title: {} for title in header[5:] if not totals.search(title)}
    for row in rows:
        by_id = [user for user in _CANVAS_USERS if re.match(rf"0*{user}(?!\d)", row[1])]
        by_sis = [
            user
            for user, (sis, login) in _CANVAS_USERS.items()
            if sis == row[2] or f"{login}@school.example" == row[3]
        ]
        who = "possible" if "Points Possible" in row[0] else (by_id + by_sis)[0]
        for title, grades in found.items():
            grades[who] = row[header.index(title)]
    return found


def moodle_import(file, key, item):
    """Each user's grade. A row with an empty key goes to the user before it, as in Moodle."""
    header, *rows = rows_of(file)
    grades, user = {}, None
    for row in rows:
        user, grade = row[header.index(key)] or user, row[header.index(item)]
        assert user is not None
        grades[user] = None if grade == "-" else float(grade)
    return grades
