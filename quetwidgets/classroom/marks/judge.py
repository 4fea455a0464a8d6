"""What one code earns one pupil."""

from collections.abc import Sequence

from quetwidgets.classroom.homework.deal import Assignment
from quetwidgets.classroom.marks.marks import Mark
from quetwidgets.classroom.tasks.codes import read_code
from quetwidgets.classroom.tasks.task import Settings
from quetwidgets.errors import CodeError
from quetwidgets.words import listing


def unscored(assignment: Assignment, status: str, fault: str) -> Mark:
    pupil = assignment.pupil
    return Mark(pupil.name, None, assignment.task.best, status, fault, pupil=pupil)


def judged(assignment: Assignment, code: str, owners: Sequence[str], settings: Settings) -> Mark:
    task, pupil = assignment.task, assignment.pupil
    try:
        content = read_code(code)
        if pupil.name not in owners:
            whose = f"that of {listing(owners, 'or')}" if owners else "none of this homework"
            fault = f"The code is for another puzzle: {whose}."
            return unscored(assignment, "another puzzle", fault)
        found = task.judge(content, settings)
    except CodeError as error:
        return unscored(assignment, "mistyped", str(error))
    head = pupil.name, found.score, task.best, found.status, found.fault
    return Mark(*head, broken=found.broken, reason=found.doubt, pupil=pupil, result=found)
