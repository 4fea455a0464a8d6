"""Homework: a different puzzle for each pupil, handed out as pages and sheets, and marked."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from quetwidgets.classroom.homework import manifest
from quetwidgets.classroom.homework.contents import Contents
from quetwidgets.classroom.homework.deal import Assignment
from quetwidgets.classroom.homework.folder import write_folder
from quetwidgets.classroom.homework.sheets import check_paper
from quetwidgets.classroom.marks.mark import mark
from quetwidgets.classroom.marks.marks import Marks
from quetwidgets.classroom.names import ByName, checked_title, list_names, tidy
from quetwidgets.classroom.roster.class_lists import listed_names, read_class_list
from quetwidgets.classroom.roster.register import Register
from quetwidgets.classroom.tasks.kinds import TASKS, checked, scored
from quetwidgets.classroom.tasks.task import Settings
from quetwidgets.core.chance import Seed, check_seed
from quetwidgets.errors import FileError, InputError, warn
from quetwidgets.files.disk import PathLike
from quetwidgets.words import counted, quote


class Homework:
    """Make a different puzzle for each pupil, to hand out as pages or sheets, and mark the answers.

        pupils    a list of names, or a class list's file: CSV, .xlsx or plain lines
        seed      any text or integer, which with a pupil's name decides the puzzle; random if None
        size      4, 5 or 6 squares along a side
        level     "starter", "easy", "medium" or "hard"
        topic     one of `qw.classes.TOPICS`, such as "primes"; by default they are mixed
        executor  a `concurrent.futures` executor to make the puzzles on; the result is the same
        task      "solve" a puzzle, "invent" rules for a full grid, or win an ending on the "torus"
        rules     your own to draw from: a list, or a file with "Label: formula" on each line
        practice  False lets the pages show what each rule accepts or gives
        scoring   for "solve": "partial" credit (the default), or "quet", where one fault loses all
        title     heads every page and sheet, and names a gradebook's column
        feedback  for "solve", when a page shows mistakes: "live", "on request" or "strict"
        progress  False hides the progress bars
        columns   the class list's columns of names, by heading or letter, as in "B,A"
        header    the line of its header, or 0 for none
        encoding  its encoding, such as "cp1250", if it is not Unicode

    The last three are for a list that is read wrongly: a warning tells of each guess. The list's
    IDs and emails are kept, for signing answers and for gradebooks.

    The best score is the same for the whole class: a point for each square in "solve", 15 to 30
    by level in "invent", and 8 to 12 on the torus, whose topics are "primes", "divisibility",
    "residues" and "digits". It takes up to 2,000 pupils and 200 rules.

    Look at its `puzzles` and `solutions`, `write` it to a folder, and later `open` and `mark` it.
    `is_drawn` says that it had no seed, so that its cell would deal other tasks if run again.

    >>> import quetwidgets as qw
    >>> qw.Homework(["Ada", "Emmy"], seed="week 3", topic="primes")
    Homework for 2 pupils (4×4, easy, on primes): Ada and Emmy
    """

    is_drawn = False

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
        scoring: str | None = None,
        title: str = "Homework",
        feedback: str = "live",
        progress: bool = True,
        columns: str | Sequence[str] | None = None,
        header: int | None = None,
        encoding: str | None = None,
    ) -> None:
        title = checked_title(title)
        self.is_drawn, seed = seed is None, check_seed(seed)
        seed = tidy(seed) if isinstance(seed, str) else seed
        settings = checked(Settings(seed, size, level, topic, title, feedback, task, practice))
        usual = next(iter(TASKS[task].scorings), None)
        settings = scored(settings, usual if scoring is None else scoring)
        if rules is not None:
            settings = replace(settings, rules=TASKS[task].take_rules(rules, settings.size))
        self._begin(Contents(settings), None, progress)
        self._scoring: str | None = scoring
        self.add(pupils, executor, columns=columns, header=header, encoding=encoding)

    def _begin(self, contents: Contents, folder: Path | None, progress: bool) -> None:
        self._folder, self._progress = folder and folder.resolve(), progress
        self._scoring = contents.settings.scoring
        self._puzzles: ByName[Any] = ByName()
        self.assignments: tuple[Assignment, ...] = ()
        self._take(contents)

    def _take(self, contents: Contents) -> None:
        # What has been played on a puzzle stays, for as long as it is that pupil's.
        shown = {(a.name, a.task.fingerprint): self._puzzles[a.name] for a in self.assignments}
        self._taken, self.settings = contents, contents.settings
        self.assignments = contents.assignments
        self._puzzles = ByName(
            (a.name, shown.get((a.name, a.task.fingerprint)) or a.task.game())
            for a in self.assignments
        )

    def _contents(self) -> Contents:
        """With the decisions that its folder holds now, since the command may have made some."""
        stored = self._folder and manifest.read_decisions(self._folder, self._taken)
        return replace(self._taken, decisions=stored) if stored else self._taken

    @classmethod
    def open(cls, folder: PathLike, *, progress: bool = True) -> Self:
        """Read homework back from the folder that `write` made, with the puzzles that went out.

        `progress=False` hides the progress bars of later changes.

        >>> import quetwidgets as qw
        >>> folder = qw.Homework(["Ada"], seed=3, title="Week 3").write("week3")
        >>> qw.Homework.open("week3")
        Week 3 for 1 pupil (4×4, easy): Ada
        """
        homework, path = cls.__new__(cls), as_folder(folder)
        homework._begin(manifest.read_folder(path), path, progress)
        return homework

    @property
    def pupils(self) -> list[str]:
        """The pupils' names, in the order of the sheets. A namesake gets a number.

        >>> import quetwidgets as qw
        >>> qw.Homework(["Sam Lee", "Ada", "Sam Lee"], seed=3).pupils
        ['Sam Lee', 'Ada', 'Sam Lee (2)']
        """
        return [one.name for one in self.assignments]

    @property
    def puzzles(self) -> dict[str, Any]:
        """Each pupil's puzzle by name, to look at or play. Playing changes nothing that goes out.

        It is a `Puzzle` for the task "solve", an `Arrangement` for "invent" and an `Alterations`
        for "torus". It can't be replaced, but its `copy()` is yours to change.

        >>> import quetwidgets as qw
        >>> qw.Homework(["Ada"], seed=3, size=5, level="starter").puzzles["ada"].n
        5
        """
        return self._puzzles

    @property
    def solutions(self) -> dict[str, Any]:
        """Each pupil's key by name: the full grid, a formula for each shaded number, or the moves.

        >>> import quetwidgets as qw
        >>> homework = qw.Homework(["Ada"], seed=3)
        >>> homework.puzzles["Ada"].check(homework.solutions["Ada"]).score
        16
        """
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

        The parameters are as for `Homework`. The others keep their puzzles, and gain any ID or
        email that this list gives them. To change the folder too, `write` with `overwrite=True`.

        >>> import quetwidgets as qw
        >>> qw.Homework(["Ada"], seed=3).add(["Ada", "Sophie"])
        ['Sophie']
        """
        listed = read_class_list(pupils, columns, header, encoding).pupils
        before = set(self.pupils)
        self._take(self._taken.with_pupils(listed, executor, self._progress)[0])
        return [name for name in self.pupils if name not in before]

    def remove(self, pupils: str | Iterable[str]) -> list[str]:
        """Take out one pupil or several, by name, ID or email. Returns those who were still in.

        The others keep their puzzles and sheet numbers, and `add` gives a removed pupil the same
        puzzle again. To change the folder too, `write` with `overwrite=True`.

        >>> import quetwidgets as qw
        >>> qw.Homework(["Ada", "Emmy"], seed=3).remove("emmy")
        ['Emmy']
        """
        listed = listed_names([pupils] if isinstance(pupils, str) else pupils)
        named = dict.fromkeys(Register(self._taken.pupils).each(listed))
        names = [name for name in named if name in self.pupils]
        if len(names) == len(self.assignments):
            raise InputError("That would leave no pupils. Add the right ones first, or start anew.")
        self._take(self._taken.without(names))
        return names

    def write(self, folder: PathLike, paper: str | None = None, overwrite: bool = False) -> Path:
        """Write the pupils' pages, the sheets and the key, all or nothing. Returns the folder.

            folder     gets `pupils/`, to hand out, and `teacher/`, which marking needs
            paper      "A4" or "Letter"; by default A4, or what it was last written on
            overwrite  True to change the homework that is there; your own files are kept

        If the folder holds this homework, as when a cell is run again, everybody keeps the puzzle
        that is there, and this object takes those puzzles. Other homework is replaced only if you
        have given a seed. For the task "invent", the class shares one page of about 10 MB.

        >>> import quetwidgets as qw
        >>> folder = qw.Homework(["Ada"], seed=3).write("week3")
        >>> sorted(file.name for file in folder.glob("*/*.*"))
        ['Ada.html', 'homework.json', 'key.pdf', 'key.txt', 'sheets.pdf']
        """
        path, contents = as_folder(folder), self._contents()
        if stored := self._same_in(path):
            contents = self._continuing(contents, stored, path)
        contents = replace(contents, paper=check_paper(contents.paper if paper is None else paper))
        if overwrite or contents != stored:
            write_folder(path, contents, overwrite, self._progress)
        self._folder = path.resolve()
        self._take(contents)
        return path

    def _same_in(self, path: Path) -> Contents | None:
        """What the folder holds, if that is this homework. Only a seed may replace another."""
        if not os.path.isfile(path / manifest.MANIFEST):
            return None
        try:
            stored = manifest.read_folder(path)
        except FileError:
            if self.is_drawn and self._folder != path.resolve():
                raise
            return None
        ours, theirs = self.settings, stored.settings
        is_free = self.is_drawn and not self._folder and ours.title == theirs.title
        if (
            (is_free or str(ours.seed) == str(theirs.seed))
            and (ours.description, ours.rules) == (theirs.description, theirs.rules)
            and self._taken.is_for_class_of(stored)
        ):
            return stored
        if self.is_drawn:
            raise FileError(
                f"{path} already holds homework with other settings or pupils, which may have gone "
                "out, and was left as it is. Choose another folder, or replace it by giving a seed "
                f"(--seed) and overwrite=True (--overwrite). Its own seed is {theirs.seed!r}."
            )
        return None

    def _continuing(self, contents: Contents, stored: Contents, path: Path) -> Contents:
        """This homework as it is to be written over an earlier state of itself."""
        if self._folder == path.resolve() and contents.knows_all_of(stored):
            return contents
        scoring = self._scoring or stored.settings.scoring
        settings = replace(self.settings, seed=stored.settings.seed, scoring=scoring)
        contents, overruled = replace(contents, settings=settings).laid_over(stored, self._progress)
        if overruled:
            warn(
                f"{path} keeps its class, which differs from this list in {list_names(overruled)}. "
                "To change the class, use add (--add) or remove (--remove)."
            )
        return contents

    def mark(
        self,
        answers: Any,
        *,
        settle: Mapping[Any, str | None] | None = None,
        points: Mapping[Any, int | str | None] | None = None,
        encoding: str | None = None,
        scoring: str | None = None,
        deadline: Any = None,
        dates: str | None = None,
    ) -> Marks:
        """Mark the answer codes that pupils handed in. Returns `Marks`, with a row for each pupil.

            answers   names and codes: a form's export, pasted lines, a dict, or a list of pairs
            settle    whose answer a line is, as in {7: "Ada"}, or None for nobody's
            points    your own points for pupils, as in {"Ada": 12}; for paper, give answers={}
            encoding  the file's encoding, such as "cp1250", if it is not Unicode
            scoring   "quet" or "partial", if not what the sheets state
            deadline  the last minute or day that counts, as in "2026-03-02 17:00"
            dates     "dmy" or "mdy", if the file's timestamps could be read either way

        A pupil may sign with a name, an ID or an email, and their best answer counts. In `settle`,
        a signature or a code may stand for its line. The deadline is on the timestamps' clock.

        `settle`, `points` and `deadline` hold from then on, and are stored in the folder that this
        homework was last opened from or written to. The value "auto" takes one back.

        >>> import quetwidgets as qw
        >>> homework = qw.Homework(["Ada", "Emmy", "Carl"], seed=3)
        >>> puzzle = homework.puzzles["Ada"]
        >>> puzzle.fill(homework.solutions["Ada"])
        >>> marks = homework.mark({"ada": qw.answer_code(puzzle)}, points={"Emmy": 12})
        >>> [(mark.name, mark.score, mark.status) for mark in marks]
        [('Ada', 16, 'solved'), ('Emmy', 12, "teacher's mark"), ('Carl', None, 'missing')]
        """
        held = self._contents()
        marks, decisions = mark(held, answers, settle, points, encoding, scoring, deadline, dates)
        if self._folder:
            manifest.keep_decisions(self._folder, held, decisions)
        self._taken = replace(self._taken, decisions=decisions)
        return marks

    def __repr__(self) -> str:
        count, names = counted(len(self.assignments), "pupil"), list_names(self.pupils, most=5)
        return f"{self.settings.title} for {count} ({self.settings.description}): {names}"


def as_folder(folder: object) -> Path:
    """Check a folder's name, which unlike a file's may be "."."""
    if not isinstance(folder, str | os.PathLike) or "\0" in str(folder) or not str(folder).strip():
        raise FileError(f"{quote(folder)} is not a folder's name. Give one such as 'week3'.")
    return Path(os.path.expanduser(folder))
