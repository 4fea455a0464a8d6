"""What the tasks' pages share: views drawn beforehand, the words for the code, and a preview."""

from collections.abc import Sequence

from quetwidgets.boards.parts import Screen, item, section
from quetwidgets.classroom.tasks.print_page import MARGIN, PrintPage
from quetwidgets.classroom.tasks.task import Settings, Task
from quetwidgets.core.stored import Json
from quetwidgets.web.play.markup import painted
from quetwidgets.web.replays import pooled_views

_WORDS = {
    "code": "Your answer code",
    "hand in": "This page sends nothing. When you are done, copy the code and hand it in.",
    "unkept": "This browser keeps nothing: copy your code before you leave.",
}


def task_data(screens: Sequence[Screen], words: dict[str, str]) -> Json:
    """See `TaskData` in js/tasks/task.ts."""
    return pooled_views(screens) | {"words": _WORDS | words}


def sheet_preview(task: Task, settings: Settings) -> str:
    """The task's sheet as a picture, for where no script runs."""
    page = PrintPage("A4")
    task.draw_sheet(page, MARGIN, settings)
    return painted(page.scene(settings.title, "", ""), "Your task, as on the printed sheet")


def marks_section(scheme: str) -> Json:
    return section("marks", "notes", "Marks", [item("scheme", scheme)])
