"""A homework folder's layout, its homework.json, and reading the folder back."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from quetwidgets.classroom.homework.deal import Assignment
from quetwidgets.classroom.names import file_stem, is_plain, name_key, tidy
from quetwidgets.classroom.roster.pupil import MOST_PUPILS, Pupil
from quetwidgets.classroom.tasks.kinds import TASKS, checked
from quetwidgets.classroom.tasks.own_rules import read_own_rules
from quetwidgets.classroom.tasks.task import Settings, Unsolved
from quetwidgets.core.chance import check_seed
from quetwidgets.core.stored import Damaged, Stored
from quetwidgets.errors import FileError, InputError, RuleError
from quetwidgets.files.json_files import read_document
from quetwidgets.files.save import read_saved
from quetwidgets.files.stored_rules import version_for

FORMAT, VERSION = "quetwidgets homework", 3
MANIFEST = "teacher/homework.json"
SHEETS, KEY, KEY_TEXT = "teacher/sheets.pdf", "teacher/key.pdf", "teacher/key.txt"
PAGE = "pupils/{}.html"
# By the sheet's number, not the pupil's name: zip files and old systems garble accents.
PUZZLE = "teacher/puzzles/{}.json"
_LAST_SHEET = 10**6
_MOST_KEYS = 1000


def manifest_json(
    settings: Settings, paper: str, assignments: Sequence[Assignment]
) -> dict[str, Any]:
    pupils = [
        {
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
        for one in assignments
    ]
    version = max(TASKS[settings.task].since, version_for(settings.rules.as_json() or ()))
    head = {"format": FORMAT, "version": version, **vars(settings)}
    return head | {"rules": settings.rules.as_json(), "paper": paper, "pupils": pupils}


def _document(folder: Path) -> Stored:
    if not (folder / MANIFEST).is_file():
        what = "is not a homework folder" if folder.exists() else "does not exist"
        raise FileError(f"{folder} {what}. Name the folder that holds {MANIFEST}.")
    return read_document(folder / MANIFEST, FORMAT, VERSION, "a homework's manifest")


def _damaged(folder: Path, damage: Exception) -> FileError:
    return FileError(f"{folder / MANIFEST} is damaged: {str(damage).rstrip('.')}.")


def _stem(entry: Stored) -> str:
    if not is_plain(entry["file"].text()):
        raise entry["file"].wrong("a plain file name")
    return entry["file"].text()


def _entries(document: Stored) -> list[Stored]:
    """The pupils as version 2 has them. Version 1 numbers sheets by place, and keeps no IDs."""
    entries = document["pupils"].each(MOST_PUPILS)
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
    try:
        entries = _entries(document := _document(folder))
        stems = list(map(_stem, entries))
        kind = TASKS.get(document["task"].text()) if "task" in document else None
        if kind and kind.has_class_page:
            stems.append(file_stem(tidy(document["title"].text())))
    except Damaged as damage:
        raise _damaged(folder, damage) from None
    puzzles = (PUZZLE.format(entry["sheet"].integer()) for entry in entries)
    return [*map(PAGE.format, dict.fromkeys(stems)), *puzzles, SHEETS, KEY, KEY_TEXT, MANIFEST]


def read_folder(folder: Path) -> tuple[Settings, str, list[Assignment]]:
    """The settings, paper and assignments as they were stored. No puzzle is generated again."""
    document = _document(folder)
    try:
        settings = _settings(document)
        found = [_assignment(folder, entry, settings) for entry in _entries(document)]
        if not found or len({name_key(one.name) for one in found}) < len(found):
            raise document["pupils"].wrong("one or more pupils with different names")
        return settings, document["paper"].text(), found
    except (Damaged, InputError, RuleError) as damage:
        raise _damaged(folder, damage) from None


def _settings(document: Stored) -> Settings:
    settings = Settings(
        check_seed(document["seed"].value),
        document["size"].integer(),
        document["level"].text(),
        document["topic"].maybe(Stored.text),
        tidy(document["title"].text()),
        document["feedback"].text(),
    )
    # A folder that names no task is from before there was a choice.
    if "task" not in document:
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
