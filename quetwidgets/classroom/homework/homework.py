"""Homework: a different puzzle for each pupil, handed out as pages and sheets, and marked."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from quetwidgets.classroom.homework.deal import Assignment, deal
from quetwidgets.classroom.homework.folder import write_folder
from quetwidgets.classroom.homework.manifest import read_folder
from quetwidgets.classroom.homework.sheets import check_paper
from quetwidgets.classroom.marks.mark import mark
from quetwidgets.classroom.marks.marks import Marks
from quetwidgets.classroom.names import LONGEST, ByName, list_names, tidy
from quetwidgets.classroom.roster.class_lists import listed_names, read_class_list
from quetwidgets.classroom.roster.merge import join
from quetwidgets.classroom.roster.pupil import check_count
from quetwidgets.classroom.roster.register import Register
from quetwidgets.classroom.tasks.kinds import TASKS, checked
from quetwidgets.classroom.tasks.task import Settings
from quetwidgets.core.chance import Seed, check_seed
from quetwidgets.errors import FileError, InputError
from quetwidgets.files.disk import PathLike
from quetwidgets.words import counted, quote


class Homework:
    """A puzzle for each pupil, all of one level, and no two alike even when turned or reflected.

    pupils    a class list (CSV, TSV, plain lines or .xlsx), or a list of names
    seed      any text or integer. With the pupil's name it decides the puzzle.
    task      "solve" a puzzle, "invent" rules for a grid, or win an ending on the "torus"
    rules     your own rules to draw from: a list, or a file with a formula on each line
    practice  whether pages keep back what the pupil should work out
    scoring   how a puzzle is marked: "quet", where one fault loses all, or "partial"
    title     heads every page and sheet
    feedback  when a page shows mistakes: "live", "on request" or "strict"
    columns   the class list's columns of names, by heading or letter, if it is read wrongly
    header    the line of its header, or 0 for none
    encoding  its encoding, such as "cp1250", if it is not Unicode

    >>> homework = Homework(["Ada", "Emmy"], seed="week 3")
    >>> homework
    Homework for 2 pupils (4×4, easy): Ada and Emmy
    >>> homework.mark({"Ada": "Q4"}).summary
    '2 pupils: 1 mistyped, 1 missing.'
    """

    def __init__(
        self,
        pupils: Any,
        seed: Seed | None = None,
        size: int = 4,
        level: str = "easy",
        topic: str | None = None,
        executor: Any = None,
        *,
        task: str = "solve",
        rules: Any = None,
        practice: bool = True,
        scoring: str = "quet",
        title: str = "Homework",
        feedback: str = "live",
        progress: bool = True,
        columns: str | Sequence[str] | None = None,
        header: int | None = None,
        encoding: str | None = None,
    ) -> None:
        if not isinstance(title, str) or not 0 < len(tidy(title)) <= LONGEST:
            raise InputError(f"A title is text of up to {LONGEST} characters, not {quote(title)}.")
        seed = check_seed(seed)
        seed = tidy(seed) if isinstance(seed, str) else seed
        settings = checked(
            Settings(seed, size, level, topic, tidy(title), feedback, task, practice, scoring)
        )
        if rules is not None:
            settings = replace(settings, rules=TASKS[task].take_rules(rules, settings.size))
        self._begin(settings, "A4", progress)
        self.add(pupils, executor, columns=columns, header=header, encoding=encoding)

    def _begin(self, settings: Settings, paper: str, progress: bool) -> None:
        self.settings, self._paper, self._progress = settings, paper, progress
        self.assignments: list[Assignment] = []
        self._puzzles: ByName[Any] = ByName()

    def _take(self, assignments: list[Assignment]) -> None:
        shown = self._puzzles
        self.assignments = assignments
        self._puzzles = ByName(
            {a.name: shown[a.name] if a.name in shown else a.task.game() for a in assignments}
        )

    @classmethod
    def open(cls, folder: PathLike, *, progress: bool = True) -> Self:
        """The homework that was written to a folder, with the very puzzles that were handed out."""
        settings, paper, assignments = read_folder(as_folder(folder))
        homework = cls.__new__(cls)
        homework._begin(settings, paper, progress)
        homework._take(assignments)
        return homework

    @property
    def pupils(self) -> list[str]:
        return [one.name for one in self.assignments]

    @property
    def puzzles(self) -> dict[str, Any]:
        """Each pupil's puzzle, to look at or play. Playing changes nothing that is handed out."""
        return self._puzzles

    @property
    def solutions(self) -> dict[str, Any]:
        """Each pupil's key: the full grid, a rule for each number that is asked, or the moves."""
        return ByName({one.name: one.task.solution for one in self.assignments})

    def add(
        self,
        pupils: Any,
        executor: Any = None,
        *,
        columns: str | Sequence[str] | None = None,
        header: int | None = None,
        encoding: str | None = None,
    ) -> list[str]:
        """Give a puzzle to each of these pupils who has none yet, and return their names.

        The others keep their puzzles, and gain any ID or email that this list gives them.
        """
        listed = read_class_list(pupils, columns, header, encoding).pupils
        known, new = join([one.pupil for one in self.assignments], listed)
        check_count(len(known) + len(new))
        dealt = deal(new, self.settings, self.assignments, executor, self._progress)
        kept = [
            replace(one, pupil=pupil) for one, pupil in zip(self.assignments, known, strict=True)
        ]
        self._take(kept + dealt)
        return [one.name for one in dealt]

    def remove(self, pupils: str | Iterable[str]) -> list[str]:
        """Take out a pupil or several, by name, ID or email, and return their names."""
        register = Register(one.pupil for one in self.assignments)
        listed = listed_names([pupils] if isinstance(pupils, str) else pupils)
        names = list(dict.fromkeys(map(register.one, listed)))
        if len(names) == len(self.assignments):
            raise InputError("That would leave no pupils. Add the right ones first, or start anew.")
        self._take([one for one in self.assignments if one.name not in names])
        return names

    def write(self, folder: PathLike, paper: str | None = None, overwrite: bool = False) -> Path:
        """Write `pupils/`, to hand out, and `teacher/`, to keep. It writes all or nothing.

        paper      "A4" or "Letter". The default is A4, or what this homework was last written on.
        overwrite  replace the homework that is there. Other files in the folder are kept.
        """
        path, paper = as_folder(folder), check_paper(self._paper if paper is None else paper)
        write_folder(path, self.settings, paper, self.assignments, overwrite, self._progress)
        self._paper = paper
        return path

    def mark(
        self,
        answers: Any,
        *,
        settle: Mapping[Any, str | None] | None = None,
        encoding: str | None = None,
        scoring: str | None = None,
        deadline: Any = None,
        dates: str | None = None,
    ) -> Marks:
        """Mark names and answer codes: a file, pasted lines, a dict, or a list of pairs.

        settle    whose answer a line is, as in {7: "Ada Lovelace"}; None if it is nobody's
        encoding  the file's encoding, such as "cp1250", if it is not Unicode
        scoring   "quet" or "partial", if not what the sheets state
        deadline  such as "2026-03-02 17:00". An answer with a later timestamp does not count.
        dates     "dmy" or "mdy", if the timestamps could be read either way
        """
        chosen = self.settings.scoring if scoring is None else scoring
        settings = checked(replace(self.settings, scoring=chosen))
        reading = {"encoding": encoding, "deadline": deadline, "dates": dates}
        return mark(self.assignments, settings, answers, settle, **reading)

    def __repr__(self) -> str:
        count, names = counted(len(self.assignments), "pupil"), list_names(self.pupils, most=5)
        return f"{self.settings.title} for {count} ({self.settings.description}): {names}"


def as_folder(folder: object) -> Path:
    """Check a folder's name, which unlike a file's may be "."."""
    if not isinstance(folder, str | os.PathLike) or "\0" in str(folder) or not str(folder).strip():
        raise FileError(f"{quote(folder)} is not a folder's name. Give one such as 'week3'.")
    return Path(os.path.expanduser(folder))
