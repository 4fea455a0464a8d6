"""The pages to print: a sheet for each pupil, and the key. Each task draws its own part."""

from collections.abc import Sequence

from quetwidgets.classroom.homework.deal import Assignment
from quetwidgets.classroom.tasks.print_page import BOLD, MARGIN, PAPERS, Area, PrintPage
from quetwidgets.classroom.tasks.task import Settings
from quetwidgets.drawing.scene import Scene, wrap
from quetwidgets.errors import InputError
from quetwidgets.words import listing, quote

_GUTTER, _INDENT, _CAPTION = 14, 13, 43


def check_paper(paper: object) -> str:
    for known in PAPERS:
        if isinstance(paper, str) and paper.casefold() == known.casefold():
            return known
    raise InputError(f"The paper is {listing(map(repr, PAPERS), 'or')}, not {quote(paper)}.")


def sheet(assignment: Assignment, settings: Settings, paper: str) -> Scene:
    page, task, name = PrintPage(paper), assignment.task, assignment.name
    top = page.banner(settings.title, name, page.inner - 150) + 18
    page.text("aside", page.right - 130, MARGIN + 32, "Score", 12)
    page.stroke("line", page.right - 90, page.right - 38, MARGIN + 39)
    page.text("words", page.right, MARGIN + 32, f"/ {task.best}", 14, "end")
    task.draw_sheet(page, top, settings)
    left = f"{task.game_title}, a game by Leroy Quet"
    right = f"{settings.description} · sheet {assignment.sheet} · puzzle {task.fingerprint}"
    return page.scene(f"{settings.title}: {name}", left, right)


def key_pages(assignments: Sequence[Assignment]) -> list[Sequence[Assignment]]:
    """Those that share each page of the key."""
    across, down = assignments[0].task.key_layout()
    starts = range(0, len(assignments), across * down)
    return [assignments[start : start + across * down] for start in starts]


def key_page(entries: Sequence[Assignment], settings: Settings, paper: str) -> Scene:
    page, (across, down) = PrintPage(paper), entries[0].task.key_layout()
    top = page.banner(f"{settings.title} · {settings.description}", "Key", page.inner) + 16
    width, height = (page.inner + _GUTTER) / across, (page.bottom - top) / down
    for i, one in enumerate(entries):
        x, y = MARGIN + i % across * width, top + i // across * height
        name = wrap(one.name, (width - _GUTTER - _INDENT) / BOLD, 10.5, 2)
        page.lines("title", x + _INDENT, y + 15 * (2 - len(name)), name, 10.5)
        page.text("aside", x + _INDENT, y + 37, f"Sheet {one.sheet} · {one.task.fingerprint}", 9)
        one.task.draw_key(page, Area(x, y + _CAPTION, width - _GUTTER, height - _CAPTION))
    span = f"sheets {entries[0].sheet} to {entries[-1].sheet}"
    return page.scene("Key", entries[0].task.key_note, span)


def key_text(assignments: Sequence[Assignment], settings: Settings) -> str:
    parts = [
        f"{one.name}: sheet {one.sheet}, puzzle {one.task.fingerprint}\n{one.task.key_text()}"
        for one in assignments
    ]
    return "\n\n".join([f"{settings.title}: key ({settings.description})", *parts]) + "\n"
