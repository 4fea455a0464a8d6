"""Contents: all that a homework is, and how it changes as pupils come and go or a cell is rerun."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from quetwidgets.classroom.homework.deal import Assignment, deal
from quetwidgets.classroom.marks.decisions import Decisions
from quetwidgets.classroom.roster.merge import join, pairs_of
from quetwidgets.classroom.roster.pupil import Pupil, check_count
from quetwidgets.classroom.tasks.task import Settings


@dataclass(frozen=True)
class Contents:
    """A homework's settings, class and decisions.

    Pupils who have `left` are remembered. So their names, sheet numbers and answers never become
    another's, and they get their own puzzle if they come back.
    """

    settings: Settings
    paper: str = "A4"
    assignments: tuple[Assignment, ...] = ()
    left: tuple[Assignment, ...] = ()
    decisions: Decisions = Decisions()  # noqa: RUF009  (It is immutable.)

    @property
    def everyone(self) -> tuple[Assignment, ...]:
        return self.assignments + self.left

    @property
    def pupils(self) -> list[Pupil]:
        return [one.pupil for one in self.everyone]

    def with_pupils(
        self, listed: Sequence[Pupil], executor: Any, progress: bool
    ) -> tuple[Self, list[str]]:
        """With all of these pupils in the class; and the name that each of them has in it."""
        known, new, names = join(self.pupils, listed, len(self.assignments))
        check_count(len(known) + len(new))
        kept = (replace(one, pupil=pupil) for one, pupil in zip(self.everyone, known, strict=True))
        dealt = deal(new, self.settings, self.everyone, executor, progress)
        away = {one.name for one in self.left} - set(names)
        return replace(self, assignments=(*kept, *dealt), left=()).without(away), names

    def without(self, names: Collection[str]) -> Self:
        away = {*names, *(one.name for one in self.left)}
        everyone = sorted(self.everyone, key=lambda one: one.sheet)
        staying = tuple(one for one in everyone if one.name not in away)
        return replace(self, assignments=staying, left=tuple(a for a in everyone if a.name in away))

    def is_for_class_of(self, other: Self) -> bool:
        """Whether at least half of the smaller class is in the other."""
        shared = pairs_of(self.pupils, other.pupils, len(self.assignments))
        return 2 * len(shared) >= min(len(self.everyone), len(other.everyone))

    def knows_all_of(self, other: Self) -> bool:
        ours, theirs = (
            {(one.sheet, one.name, one.task.fingerprint) for one in some.everyone}
            for some in (self, other)
        )
        return ours >= theirs

    def laid_over(self, stored: Self, progress: bool) -> tuple[Self, list[str]]:
        """The stored homework, with what this one adds to it or takes out.

        Also names the pupils for whom the folder's class overrules this one's.
        """
        merged, names = replace(stored, settings=self.settings).with_pupils(
            self.pupils, None, progress
        )
        known_as = {one.name: name for one, name in zip(self.everyone, names, strict=True)}
        away = [known_as[one.name] for one in self.left] + [one.name for one in stored.left]
        decisions = stored.decisions.with_those_of(self.decisions, known_as)
        merged = replace(merged.without(away), decisions=decisions)
        listed = {known_as[one.name] for one in self.assignments}
        return merged, sorted(listed ^ {one.name for one in merged.assignments})
