"""The kinds of task, by the names that teachers give."""

from dataclasses import replace

from quetwidgets.arithmetic.integers import whole
from quetwidgets.arranging.generate import SIZES, check_topic
from quetwidgets.arranging.levels import check_level
from quetwidgets.boards.panel import FEEDBACK
from quetwidgets.classroom.tasks.invent import InventTask
from quetwidgets.classroom.tasks.solve import SolveTask
from quetwidgets.classroom.tasks.task import SCORINGS, Settings, Task
from quetwidgets.classroom.tasks.torus import TorusTask
from quetwidgets.core.grid import side_of
from quetwidgets.errors import InputError
from quetwidgets.words import listing, quote

TASKS: dict[str, type[Task]] = {"solve": SolveTask, "invent": InventTask, "torus": TorusTask}


def checked(settings: Settings) -> Settings:
    for name, known in [("task", TASKS), ("feedback", FEEDBACK), ("scoring", SCORINGS)]:
        if not (isinstance(given := getattr(settings, name), str) and given in known):
            choices = listing(map(repr, known), "or")
            raise InputError(f"The {name} is {choices}, not {quote(given)}.")
    if not isinstance(settings.practice, bool):
        raise InputError(f"practice is True or False, not {quote(settings.practice)}.")
    check_level(settings.level)
    check_topic(settings.topic)
    size = whole(side_of(settings.size, "Homework"), "The size", *SIZES)
    TASKS[settings.task].check(settings)
    return replace(settings, size=size)


def scored(settings: Settings, scoring: str | None) -> Settings:
    """With the way to score that the teacher has chosen, if any."""
    if scoring is None:
        return settings
    if not TASKS[settings.task].scorings:
        raise InputError(f"The task {settings.task!r} has no choice of scoring. Leave it out.")
    return checked(replace(settings, scoring=scoring))


def other_scoring(settings: Settings) -> str | None:
    """The task's way to score that was not chosen, if it has two."""
    return next((one for one in TASKS[settings.task].scorings if one != settings.scoring), None)
