"""A puzzle for each pupil, which depends on the settings and that pupil's name."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from quetwidgets.classroom.names import file_stem, name_key
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.tasks.kinds import TASKS
from quetwidgets.classroom.tasks.task import Settings, Task
from quetwidgets.core.stored import Stored
from quetwidgets.core.work import Work, run
from quetwidgets.errors import RuleError
from quetwidgets.files.documents import game_json, read_game
from quetwidgets.rules.executors import mapping

MOST_DRAWS = 40


@dataclass(frozen=True)
class Assignment:
    """One pupil's homework. `stem` names their files.

    sheet   its number, which stays when others leave
    intake  0 for the first pupils, and higher for each group that was added later
    """

    pupil: Pupil
    stem: str
    task: Task
    sheet: int
    intake: int

    @property
    def name(self) -> str:
        return self.pupil.name


def deal(
    pupils: Sequence[Pupil],
    settings: Settings,
    earlier: Sequence[Assignment],
    executor: Any,
    progress: bool,
) -> list[Assignment]:
    """A task for each of these pupils that is like no other, earlier or new."""
    kind, tasks = TASKS[settings.task], dict[str, Task]()
    taken = {sign for one in earlier for sign in one.task.signs}
    # Should two pupils ever draw one solution, their order in the list must not say who keeps it.
    waiting = sorted((pupil.name for pupil in pupils), key=name_key)
    for attempt in range(MOST_DRAWS):
        work = mapping(partial(_drawing, settings, attempt), waiting, executor)
        drawn = run(work, "Making puzzles", progress)
        if len(drawn) < len(waiting):
            raise KeyboardInterrupt  # `run` took it as a wish for the results so far.
        for name, text in zip(waiting, drawn, strict=True):
            document, details = map(Stored, json.loads(text))
            task = kind.read(read_game(document), details, settings)
            if taken.isdisjoint(task.signs):
                taken.update(task.signs)
                tasks[name] = task
        if not (waiting := [name for name in waiting if name not in tasks]):
            break
    else:
        raise RuleError("These rules make too few different puzzles for this class. Add more.")
    kind.tell_of_help(list(tasks.values()), settings)
    first = max((one.sheet for one in earlier), default=0) + 1
    intake = max((one.intake for one in earlier), default=-1) + 1
    return [
        Assignment(pupil, file_stem(pupil.name), tasks[pupil.name], sheet, intake)
        for sheet, pupil in enumerate(pupils, first)
    ]


def _drawing(settings: Settings, attempt: int, name: str) -> Work[str]:
    """Draw a pupil's task as it will be stored, so that what is handed out is what is marked."""
    seed = f"{settings.seed}\n{name_key(name)}\n{attempt}"
    task = yield from TASKS[settings.task].drawing(settings, seed, attempt)
    return json.dumps([game_json(task.game()), task.details()])
