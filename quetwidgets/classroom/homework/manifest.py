"""A homework folder's layout, its homework.json, and reading the folder back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from quetwidgets.classroom.homework.contents import Contents
from quetwidgets.classroom.homework.deal import Assignment
from quetwidgets.classroom.marks.decisions import Decisions, Line
from quetwidgets.classroom.names import file_stem, is_plain, name_key, tidy
from quetwidgets.classroom.roster.pupil import MOST_PUPILS, Pupil
from quetwidgets.classroom.tasks.kinds import TASKS, checked
from quetwidgets.classroom.tasks.own_rules import read_own_rules
from quetwidgets.classroom.tasks.task import Settings, Unsolved
from quetwidgets.core.chance import check_seed
from quetwidgets.core.stored import Damaged, Stored
from quetwidgets.errors import FileError, InputError, RuleError, warn
from quetwidgets.files.json_files import read_document, write_document
from quetwidgets.files.save import read_saved
from quetwidgets.files.stored_rules import version_for

FORMAT, VERSION = "quetwidgets homework", 3
MANIFEST = "teacher/homework.json"
SHEETS, KEY, KEY_TEXT = "teacher/sheets.pdf", "teacher/key.pdf", "teacher/key.txt"
PAGE = "pupils/{}.html"
# By the sheet's number, not the pupil's name: zip files and old systems garble accents.
PUZZLE = "teacher/puzzles/{}.json"
_LAST_SHEET = 10**6
_MOST_KEYS, _MOST_SETTLED = 1000, 100_000


def manifest_json(homework: Contents) -> dict[str, Any]:
    settings = homework.settings
    more: dict[str, Any] = {"left": [*map(_entry, homework.left)]} if homework.left else {}
    more |= _decisions_json(homework.decisions)
    version = max(TASKS[settings.task].since, version_for(settings.rules.as_json() or ()))
    head = {"format": FORMAT, "version": max(version, 3 if more else 0), **settings.as_json()}
    head |= {"paper": homework.paper}
    return head | {"pupils": [*map(_entry, homework.assignments)]} | more


def _entry(one: Assignment) -> dict[str, Any]:
    return {
        "name": one.name,
        "file": one.stem,
        "sheet": one.sheet,
        "intake": one.intake,
        "ids": one.pupil.ids,
        "emails": one.pupil.emails,
        "columns": dict(one.pupil.columns),
        "fingerprint": one.task.fingerprint,
        **one.task.details(),
    }


def _decisions_json(decisions: Decisions) -> dict[str, Any]:
    settled = [line._asdict() | {"pupil": who} for line, who in decisions.settled.items()]
    found: dict[str, Any] = {"points": dict(decisions.points), "settled": settled}
    found |= {"deadline": decisions.deadline} if decisions.deadline else {}
    return found if any(decisions) else {}


def _decisions(document: Stored, best: int) -> Decisions:
    if "points" not in document:
        return Decisions()
    points = {name: entry.integer() for name, entry in document["points"].items()}
    if not all(0 <= k <= best for k in points.values()):
        raise document["points"].wrong(f"from 0 to {best} for each pupil")
    settled = {}
    for entry in document["settled"].each(_MOST_SETTLED):
        signatures = tuple(map(Stored.text, entry["signatures"].each(_MOST_KEYS)))
        line = Line(signatures, entry["code"].text(), entry["repeat"].integer())
        settled[line] = entry["pupil"].maybe(Stored.text)
    deadline = document["deadline"].text() if "deadline" in document else None
    return Decisions(points, settled).with_deadline(deadline)


def read_decisions(folder: Path, homework: Contents) -> Decisions | None:
    """The decisions that a folder holds now; None if it no longer holds this homework."""
    if not (folder / MANIFEST).is_file():
        return None
    document, ours = _document(folder), {one.task.fingerprint for one in homework.everyone}
    with _reading(folder):
        entries = _entries(document) + _entries(document, "left")
        is_same = str(document["seed"].value) == str(homework.settings.seed)
        if not is_same or ours.isdisjoint(entry["fingerprint"].text() for entry in entries):
            return None
        return _decisions(document, homework.everyone[0].task.best)


def keep_decisions(folder: Path, homework: Contents, decisions: Decisions) -> None:
    """Store these in place of the homework's, and change nothing else in its folder."""
    try:
        if decisions != homework.decisions:
            _write_decisions(folder, homework, decisions)
    except FileError as error:
        warn(f"Your decisions count in these marks, but could not be stored. {error}")


def _write_decisions(folder: Path, homework: Contents, decisions: Decisions) -> None:
    if read_decisions(folder, homework) is None:
        raise FileError(f"{folder} no longer holds this homework. Open it from where it is now.")
    document = _document(folder)
    with _reading(folder):
        pupils = [entry.value for entry in _entries(document)]
    kept = {key: value for key, value in document.value.items() if key not in Decisions._fields}
    kept |= {"version": max(3, kept["version"]), "pupils": pupils}
    write_document(folder / MANIFEST, kept | _decisions_json(decisions))


def _document(folder: Path) -> Stored:
    if not (folder / MANIFEST).is_file():
        what = "is not a homework folder" if folder.exists() else "does not exist"
        raise FileError(f"{folder} {what}. Name the folder that holds {MANIFEST}.")
    return read_document(folder / MANIFEST, FORMAT, VERSION, "a homework's manifest")


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (Damaged, InputError, RuleError) as damage:
        raise FileError(f"{folder / MANIFEST} is damaged: {str(damage).rstrip('.')}.") from None


def _stem(entry: Stored) -> str:
    if not is_plain(entry["file"].text()):
        raise entry["file"].wrong("a plain file name")
    return entry["file"].text()


def _entries(document: Stored, key: str = "pupils") -> list[Stored]:
    """The pupils as version 2 has them. Version 1 numbers sheets by place, and keeps no IDs."""
    entries = document[key].each(MOST_PUPILS) if key == "pupils" or key in document else []
    if document["version"].value == 1:
        nothing: dict[str, Any] = {"intake": 0, "ids": [], "emails": [], "columns": {}}
        entries = [
            Stored(
                {key: node.value for key, node in entry.items()} | nothing | {"sheet": sheet},
                entry.place,
            )
            for sheet, entry in enumerate(entries, 1)
        ]
    last = 0
    for entry in entries:
        if not last < (last := entry["sheet"].integer()) <= _LAST_SHEET:
            raise entry["sheet"].wrong("a number above that of the sheet before")
    return entries


def written_files(folder: Path) -> list[str]:
    """The files that we may have written in a folder, which are the only ones we may remove."""
    document = _document(folder)
    with _reading(folder):
        stems = list(map(_stem, entries := _entries(document)))
        entries += _entries(document, "left")
        kind = TASKS.get(document["task"].text()) if "task" in document else None
        if kind and kind.has_class_page:
            stems.append(file_stem(tidy(document["title"].text())))
    puzzles = (PUZZLE.format(entry["sheet"].integer()) for entry in entries)
    return [*map(PAGE.format, dict.fromkeys(stems)), *puzzles, SHEETS, KEY, KEY_TEXT, MANIFEST]


def read_folder(folder: Path) -> Contents:
    """The homework as it was stored. No puzzle is generated again."""
    document = _document(folder)
    with _reading(folder):
        settings = read_settings(document)
        found, left = (
            tuple(_assignment(folder, entry, settings) for entry in _entries(document, key))
            for key in ("pupils", "left")
        )
        if not found or len({name_key(one.name) for one in found + left}) < len(found + left):
            raise document["pupils"].wrong("one or more pupils with different names")
        decisions = _decisions(document, found[0].task.best)
        return Contents(settings, document["paper"].text(), found, left, decisions)


def read_settings(document: Stored) -> Settings:
    settings = Settings(
        check_seed(document["seed"].value),
        document["size"].integer(),
        document["level"].text(),
        document["topic"].maybe(Stored.text),
        tidy(document["title"].text()),
        document["feedback"].text(),
    )
    if "task" not in document:  # The defaults of Settings hold.
        return checked(settings)
    task, scoring = document["task"].text(), document["scoring"].text()
    practice = document["practice"].truth()
    settings = checked(replace(settings, task=task, practice=practice, scoring=scoring))
    own = read_own_rules(document["rules"], TASKS[task].rules_for, settings.size)
    return replace(settings, rules=own)


def _pupil(name: str, entry: Stored) -> Pupil:
    ids, emails = (
        tuple(map(Stored.text, entry[key].each(_MOST_KEYS))) for key in ("ids", "emails")
    )
    return Pupil(
        name, ids, emails, tuple((key, cell.text()) for key, cell in entry["columns"].items())
    )


def _assignment(folder: Path, entry: Stored, settings: Settings) -> Assignment:
    sheet, intake = entry["sheet"].integer(), entry["intake"].integer()
    file = folder / PUZZLE.format(sheet)
    name, stem = tidy(entry["name"].text()), _stem(entry)
    kind, game = TASKS[settings.task], read_saved(file)
    is_right = isinstance(game, kind.game_type) and game.n == settings.size
    if not is_right or kind.fingerprint_of(game) != entry["fingerprint"].text():
        raise FileError(f"{file} is no longer the puzzle that {name} was given. Restore it.")
    try:
        task = kind.read(game, entry, settings)
    except Unsolved:
        raise entry["solution"].wrong(f"the solution of {file.name}") from None
    return Assignment(_pupil(name, entry), stem, task, sheet, intake)
