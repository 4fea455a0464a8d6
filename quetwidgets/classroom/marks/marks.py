"""Marks: a row for each pupil, what the class missed, and the files that they are saved as."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import InitVar, dataclass, field
from enum import StrEnum
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar
from zipfile import BadZipFile, ZipFile

from quetwidgets.classroom.marks import class_view
from quetwidgets.classroom.marks.gradebooks import gradebook_bytes
from quetwidgets.classroom.names import ByName
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.tables.write import Cell, csv_bytes, xlsx_bytes
from quetwidgets.classroom.tasks.task import SCORINGS
from quetwidgets.core.score import Score
from quetwidgets.errors import FileError, InputError
from quetwidgets.files.disk import PathLike, as_path, write_atomically
from quetwidgets.words import counted

# From the best to the worst.
STATUSES: tuple[str, ...] = ("solved", "won", "drawn", "lost", "playing", "valid", "attempted")
STATUSES += ("forfeit", "teacher's mark", "mistyped", "late", "another puzzle", "missing")
# After a count of pupils, these read better than the status itself.
_WORDS = {
    "drawn": "drew",
    "playing": "still playing",
    "valid": "valid but unfinished",
    "teacher's mark": "marked by the teacher",
    "another puzzle": "for another puzzle",
}
HEADINGS = ("Name", "Score", "Best possible", "Status", "Fault", "Note", "Check")

# An attribute that is no field, so that `pandas.DataFrame(marks)` has plain columns only.
if TYPE_CHECKING:
    T = TypeVar("T")
    _Unlisted = Annotated[T, "kept by __post_init__"]
else:
    _Unlisted = InitVar


class Doubt(StrEnum):
    """How much a row needs a look, as its heading in the class's view. They sort in this order."""

    GRAVE = "To check first, as a score may be wrong"
    FAIR = "To check later, as only the code says whose it is"
    SLIGHT = "To check only if you have time, as the score is almost surely right"


@dataclass(frozen=True)
class Mark:
    """One pupil's row of the marks.

        name       the pupil's, and `id` and `email` are the first that the class list has
        score      the points, out of `best`, or None if no answer counts
        status     one of the words below
        fault      the first thing that is wrong, in words
        broken     the labels of the rules that were broken
        note       how the answer was found, if that was not plain
        reason     why you should look at this row, if you should

    These statuses have a score:

        solved          a full, right grid; full points for every rule; or an ending that is won
        valid           every rule holds, but squares are empty
        forfeit         a rule is broken, or a number is repeated
        attempted       invented rules fall short, or the ending is not won
        teacher's mark  you have set the points

    In a room, a game for two is "won", "drawn", "lost" or "playing". These have no score:

        late            it came after the deadline
        mistyped        the code fails its check, so ask for it again
        another puzzle  the code is for a classmate's puzzle, or for other homework
        missing         nothing was handed in
        not in class    the answer is nobody's, or a removed pupil's

    >>> import quetwidgets as qw
    >>> mark = qw.Homework(["Ada"], seed=3).mark({"Ada": "Q4WN-GS0M"})["Ada"]
    >>> mark.status, mark.score, mark.best
    ('mistyped', None, 16)
    """

    pupil: _Unlisted[Pupil] = Pupil("")  # noqa: RUF009
    earned: _Unlisted[Score] = Score("missing", None, None)  # noqa: RUF009
    name: str = field(init=False)
    score: int | None = field(init=False)
    best: int | None = field(init=False)
    status: str = field(init=False)
    fault: str = field(init=False)
    note: str = ""
    broken: tuple[str, ...] = field(init=False)
    reason: str = ""
    id: str = field(init=False, repr=False, compare=False)
    email: str = field(init=False, repr=False, compare=False)
    doubt: _Unlisted[Doubt] = Doubt.GRAVE

    def __post_init__(self, pupil: Pupil, earned: Score, doubt: Doubt) -> None:  # type: ignore[override]
        vars(self).update(pupil=pupil, earned=earned, doubt=doubt, name=pupil.name)
        vars(self).update(id=pupil.own(pupil.ids), email=pupil.own(pupil.emails))
        vars(self).update(score=earned.score, best=earned.best, status=earned.result)
        vars(self).update(fault=earned.fault, broken=earned.broken)

    @property
    def check(self) -> bool:
        """Whether you should look at this row. `reason` says why."""
        return bool(self.reason)

    @property
    def scores(self) -> dict[str, int]:
        """A puzzle's score by both schemes, "quet" and "partial"."""
        return dict(self.earned.scores)

    @property
    def rules(self) -> dict[int, str]:
        """What the pupil wrote for each number, where the task was to invent rules."""
        return {found.number: found.text for found in self.earned.inventions}

    @property
    def row(self) -> tuple[Cell, ...]:
        return self.name, self.score, self.best, self.status, self.fault, self.note, self.reason


def _ranked(names: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(names).items(), key=lambda item: (-item[1], item[0])))


@dataclass(frozen=True, repr=False)
class Marks:
    """The marks of a homework or a room. In a notebook it shows as tables.

    Loop over it for each pupil's `Mark`, in the order of the class list, or look one up by name.
    `pandas.DataFrame(marks)` makes a table of them. `strays` has a `Mark` for each answer that is
    no pupil's.

    >>> import quetwidgets as qw
    >>> marks = qw.Homework(["Ada", "Emmy"], seed=3).mark({}, points={"Ada": 12})
    >>> marks["Ada"].score, marks.summary
    (12, '2 pupils: 1 marked by the teacher, 1 missing.')
    """

    pupils: tuple[Mark, ...]
    strays: tuple[Mark, ...]
    title: str
    other_scoring: str | None = None
    """The scheme that is shown beside the one that counts, if the task has two."""
    origin: str = field(default="", compare=False)
    """What tells this homework or lesson from others of the same title."""

    def __iter__(self) -> Iterator[Mark]:
        return iter(self.pupils)

    def __len__(self) -> int:
        return len(self.pupils)

    def __getitem__(self, name: str | int) -> Mark:
        if isinstance(name, int):
            return self.pupils[name]
        return ByName({mark.name: mark for mark in self.pupils})[name]

    @property
    def to_check(self) -> list[Mark]:
        """The rows that rest on a guess, with those whose score may be wrong first."""
        return sorted((m for m in self.pupils + self.strays if m.check), key=lambda m: m.doubt)

    @property
    def broken(self) -> dict[str, int]:
        """How many pupils broke a rule of each label, the most broken first."""
        return _ranked(label for mark in self.pupils for label in mark.broken)

    @property
    def missed(self) -> dict[str, int]:
        """How many pupils got each concept wrong, the most missed first.

        "Prime + 1" counts as Prime, and every "Divisor of" as Divisors.
        """
        return self.count_concepts(False)

    def count_concepts(self, *rights: bool) -> dict[str, int]:
        """How many pupils got each concept right (True), wrong (False), or either."""
        each = (mark.earned.concepts for mark in self.pupils)
        return _ranked(c for some in each for c in {c for c, right in some if right in rights})

    @property
    def summary(self) -> str:
        """How many pupils have each status, in a sentence."""
        counts = Counter(mark.status for mark in self.pupils)
        parts = [f"{counts[s]} {_WORDS.get(s, s)}" for s in STATUSES if counts[s]]
        strays = f" {counted(len(self.strays), 'answer')} matched no pupil." if self.strays else ""
        check = f" {counted(len(self.to_check), 'row')} to check." if self.to_check else ""
        statuses = f": {', '.join(parts)}" if parts else ""
        return f"{counted(len(self), 'pupil')}{statuses}.{strays}{check}"

    def table(self) -> list[tuple[Cell, ...]]:
        """The headings, and a row for each pupil and each stray."""
        marks, other = self.pupils + self.strays, self.other_scoring
        more: dict[str, list[Cell]] = {}
        if other:
            more[SCORINGS[other]] = [mark.scores.get(other) for mark in marks]
        if any(mark.rules for mark in marks):
            more["Rules"] = [" ‖ ".join(f"{k}: {v}" for k, v in m.rules.items()) for m in marks]
        more |= {"ID": [mark.id for mark in marks], "Email": [mark.email for mark in marks]}
        rows = ((*mark.row, *rest) for mark, *rest in zip(marks, *more.values(), strict=True))
        return [(*HEADINGS, *more), *rows]

    def save(
        self,
        path: PathLike,
        overwrite: bool = False,
        *,
        gradebook: str | None = None,
        title: str | None = None,
    ) -> None:
        """Write the marks to a file, for a spreadsheet, a browser or a gradebook.

            path       ends in .csv, .xlsx or .html; choose .xlsx where Excel expects semicolons
            overwrite  True replaces a file with other content, in which you may have typed marks
            gradebook  "canvas" or "moodle", for a .csv file that its import takes
            title      the gradebook's column, if not the homework's title

        The columns are Name, Score, Best possible, Status, Fault, Note and Check; then the score
        by the other scheme, or the invented rules; and last ID and Email. A gradebook's file needs
        the class list's IDs or emails, and leaves out pupils who have no score.

        >>> from pathlib import Path
        >>> import quetwidgets as qw
        >>> qw.Homework(["Ada"], seed=3).mark({}, points={"Ada": 12}).save("marks.csv")
        >>> Path("marks.csv").read_text("utf-8").splitlines()[1].split(",")[:4]
        ['Ada', '12', '16', "teacher's mark"]
        """
        file = as_path(path)
        if title and not gradebook:
            raise InputError("A title names a gradebook's column. Say which gradebook, too.")
        data = gradebook_bytes(self, gradebook, file, title) if gradebook else self._bytes(file)
        if not overwrite and os.path.isfile(file) and not _holds(file, data):
            raise FileError(
                f"{file} already exists, and was left as it is. Choose another name, or replace "
                "it with overwrite=True (--overwrite)."
            )
        write_atomically(file, data)

    def _bytes(self, file: Path) -> bytes:
        match file.suffix.lower():
            case ".csv":
                return csv_bytes(self.table())
            case ".xlsx":
                return xlsx_bytes(self.table())
            case ".html":
                return class_view.document(self).encode()
        raise FileError(f"The name {file.name} must end in .csv or .xlsx, or .html for a page.")

    def __repr__(self) -> str:
        return class_view.text(self)

    def _repr_html_(self) -> str:
        return class_view.html(self)


def _holds(file: Path, data: bytes) -> bool:
    """Whether a file has this content. A workbook's docProps only say when it was written."""
    with suppress(OSError, BadZipFile):
        if file.suffix.lower() != ".xlsx":
            return file.stat().st_size == len(data) and file.read_bytes() == data
        books = ZipFile(BytesIO(file.read_bytes())), ZipFile(BytesIO(data))
        old, new = ({e.CRC for e in z.filelist if "docProps" not in e.filename} for z in books)
        return old == new
    return False
