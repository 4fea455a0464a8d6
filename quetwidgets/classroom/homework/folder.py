"""Writing a homework folder."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from quetwidgets.classroom.homework import manifest, sheets
from quetwidgets.classroom.homework.contents import Contents
from quetwidgets.classroom.homework.deal import Assignment
from quetwidgets.classroom.homework.drafts import drafting
from quetwidgets.classroom.names import file_stem, list_names
from quetwidgets.classroom.roster.namesakes import namesakes
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.tasks.kinds import TASKS
from quetwidgets.classroom.tasks.task import Settings
from quetwidgets.core.work import Progress, progress_bar, run
from quetwidgets.errors import FileError, QuetError, warn
from quetwidgets.files.json_files import write_document
from quetwidgets.files.pictures import need_matplotlib
from quetwidgets.files.save import save
from quetwidgets.words import listing

T = TypeVar("T")


def check_free(folder: Path, overwrite: bool) -> list[str]:
    """The files that writing here would replace. It raises if that has not been asked for."""
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise FileError(f"{folder} is a file. Name a folder for the homework.")
    if os.path.exists(folder / manifest.MANIFEST):
        if overwrite:
            return manifest.written_files(folder)
        raise FileError(
            f"{folder} already holds homework, and was left as it is. Choose another folder, or "
            "replace it with overwrite=True (--overwrite). For late pupils, use add (--add)."
        )
    for part in (folder / "pupils", folder / "teacher"):
        if not overwrite and os.path.exists(part):
            raise FileError(
                f"{part} already exists, and was left as it is. Choose another folder, or write "
                "beside its files with overwrite=True (--overwrite)."
            )
    return []


def write_folder(folder: Path, homework: Contents, overwrite: bool, progress: bool) -> None:
    settings = homework.settings
    with drafting(folder, check_free(folder, overwrite)) as draft:
        for pattern in (manifest.PAGE, manifest.PUZZLE):
            (draft / pattern).parent.mkdir(parents=True)
        shown = _as_shown(homework.assignments)
        for stem, page in _pages(settings, homework.assignments, shown, progress):
            (draft / manifest.PAGE.format(stem)).write_bytes(page.encode())
        for one in homework.everyone:
            save(one.task.game(), draft / manifest.PUZZLE.format(one.sheet))
        (draft / manifest.KEY_TEXT).write_text(sheets.key_text(shown, settings), "utf-8")
        _print(draft, settings, homework.paper, shown, progress)
        write_document(draft / manifest.MANIFEST, manifest.manifest_json(homework))


def _as_shown(assignments: Sequence[Assignment]) -> list[Assignment]:
    """With each namesake's name as it heads their page, sheet and key."""
    found = namesakes(one.pupil for one in assignments)
    if unclear := [name for name, clue in found.values() if not clue]:
        warn(
            f"The class list has no ID or email to tell {list_names(unclear)} apart. They are "
            "numbered in its order: tell each which name to choose, and to sign with its number."
        )
    shown = {pupil: Pupil(", ".join(filter(None, label))) for pupil, label in found.items()}
    return [replace(one, pupil=shown.get(one.pupil, one.pupil)) for one in assignments]


def _pages(
    settings: Settings,
    assignments: Sequence[Assignment],
    shown: Sequence[Assignment],
    progress: bool,
) -> Iterator[tuple[str, str]]:
    """The files to hand out, each with the stem of its name."""
    kind = TASKS[settings.task]
    if kind.has_class_page:
        work = kind.making_class_page({one.pupil: one.task for one in assignments}, settings)
        yield file_stem(settings.title), run(work, "Writing the page", progress)
    else:
        for one in _counting(shown, "Writing pages", progress):
            yield one.stem, one.task.page(f"{settings.title}: {one.name}", settings)


def _print(
    draft: Path, settings: Settings, paper: str, assignments: Sequence[Assignment], progress: bool
) -> None:
    try:
        need_matplotlib("A PDF")
    except QuetError:
        warn("No PDFs were made, as matplotlib is not installed here. The key is in key.txt.")
        return
    from quetwidgets.drawing import figure

    assignments, unprintable = list(assignments), []
    for i, one in enumerate(assignments):
        if "\ufffd" in figure.plain(one.name)["s"]:
            unprintable.append(f"{one.name} (sheet {one.sheet})")
            assignments[i] = replace(one, pupil=Pupil("_" * 18))
    counting = _counting(assignments, "Drawing sheets", progress)
    scenes = (sheets.sheet(one, settings, paper) for one in counting)
    (draft / manifest.SHEETS).write_bytes(figure.pdf(scenes, "print"))
    pages = _counting(sheets.key_pages(assignments), "Drawing the key", progress)
    scenes = (sheets.key_page(entries, settings, paper) for entries in pages)
    (draft / manifest.KEY).write_bytes(figure.pdf(scenes, "print"))
    if unprintable:
        warn(
            f"No font here has all the letters of {listing(unprintable)}. The sheets have a line "
            "to write such a name on. The pupils' pages are not affected."
        )


def _counting(items: Sequence[T], title: str, progress: bool) -> Iterator[T]:
    """Items under a progress bar. `work.run` can't serve where the painter asks for each page."""
    with progress_bar(title, progress) as show:
        for done, item in enumerate(items):
            show(Progress(done / len(items), f"{done:,} of {len(items):,}"))
            yield item
