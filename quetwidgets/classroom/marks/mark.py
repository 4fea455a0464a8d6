"""Every code goes to some row, and every guess is told on each row that it concerns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from quetwidgets.classroom.homework.contents import Contents
from quetwidgets.classroom.homework.deal import Assignment
from quetwidgets.classroom.marks.attribution import Attribution, Basis, Owners, attribute
from quetwidgets.classroom.marks.decisions import Decisions, lines_of
from quetwidgets.classroom.marks.marks import STATUSES, Doubt, Mark, Marks
from quetwidgets.classroom.marks.submissions import Submission, read_submissions
from quetwidgets.classroom.marks.times import Time
from quetwidgets.classroom.names import LONGEST, list_names
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.roster.register import Register
from quetwidgets.classroom.tasks.codes import read_code
from quetwidgets.classroom.tasks.kinds import other_scoring, scored
from quetwidgets.classroom.tasks.task import Settings
from quetwidgets.core.score import Score
from quetwidgets.errors import CodeError
from quetwidgets.words import listing

Reason = tuple[Doubt, str]


class _Answer(NamedTuple):
    line: int
    time: Time
    basis: Basis
    mark: Mark


def mark(
    homework: Contents,
    answers: Any,
    settle: Any,
    points: Any,
    encoding: Any,
    scoring: Any,
    deadline: Any,
    dates: Any,
) -> tuple[Marks, Decisions]:
    """The marks; and the homework's decisions, with those that are made here."""
    # Pupils who have left keep their answers, or those would go to whoever is most like them.
    everyone = sorted(homework.everyone, key=lambda one: one.sheet)
    settings = scored(homework.settings, scoring)
    book = _Book(everyone, settings)
    decisions = homework.decisions.with_deadline(deadline)
    reading = encoding, decisions.deadline or None, dates
    lines = lines_of(read_submissions(answers, book.register, Owners(everyone), *reading))
    decisions = decisions.with_settled(settle, lines, book.register)
    decisions = decisions.with_points(points, book.register, everyone[0].task.best)
    for submission, line in lines.items():
        book.enter(submission, decisions.settled.get(line, ""))
    rows = tuple(decided(book.row(a), decisions.points.get(a.name)) for a in homework.assignments)
    strays = book.strays + [
        _outsider(row.name, f"The pupil has been removed.{_would_score(row)}")
        for row in map(book.row, homework.left)
        if row.status != "missing"
    ]
    # Not the pupils, so that the homework keeps its column when they come and go.
    origin = f"{settings.seed}\n{settings.description}\n{settings.rules.as_json()}"
    return Marks(rows, tuple(strays), settings.title, other_scoring(settings), origin), decisions


class _Book:
    """The answers of each pupil, and the reasons to look at their row."""

    def __init__(self, assignments: Sequence[Assignment], settings: Settings) -> None:
        self._assigned, self._settings = {one.name: one for one in assignments}, settings
        self._class_at = cache(
            lambda intake: Register(a.pupil for a in assignments if a.intake <= intake)
        )
        self.register = self._class_at(max(one.intake for one in assignments))
        self.strays: list[Mark] = []
        self._answers: dict[str, list[_Answer]] = defaultdict(list)
        self._reasons: dict[str, list[Reason]] = defaultdict(list)
        # These hold only if the first pupil, who shares a name, turns out to have no grid.
        self._unless_answered: list[tuple[str, list[str], str]] = []

    def enter(self, submission: Submission, settled: str | None) -> None:
        """`settled` is the pupil whom the teacher has named, None for nobody, or else empty."""
        if settled is None or settled in self._assigned:
            found = Attribution(Basis.SETTLED, [settled] if settled else [], [])
        else:
            found = attribute(submission.signatures, submission.owners, self.register)
        if not found.pupils:
            self.strays.append(_stray(submission, found.basis))
        elif found.basis is not Basis.SETTLED:
            self._doubt(submission, found, self._keep_earned(submission, found))
        for name in found.pupils:
            self._give(name, submission, found)

    def _judged(self, name: str, submission: Submission) -> Mark:
        """What one code earns one pupil."""
        one, owners = self._assigned[name], submission.owners
        try:
            content = read_code(submission.code)
            if name not in owners:
                whose = f"that of {listing(owners, 'or')}" if owners else "none of this homework"
                return _unscored(one, "another puzzle", f"The code is for another puzzle: {whose}.")
            found = one.task.judge(content, self._settings)
        except CodeError as error:
            return _unscored(one, "mistyped", str(error))
        return Mark(one.pupil, found, reason=found.doubt)

    def _give(self, name: str, submission: Submission, found: Attribution) -> None:
        line, signatures, time = submission.line, submission.signatures, submission.time
        if found.basis is Basis.SETTLED:
            note = f"Line {line} was settled by the teacher."
        elif len(found.pupils) > 1:
            note = f"Line {line} may be from {list_names(found.pupils, 'or')}."
        elif found.basis is Basis.EXACT:
            note = ""
        elif signatures:
            note = f"Handed in as “{signatures[0][:LONGEST]}”."
        else:
            note = "Handed in with no name."
        result = replace(self._judged(name, submission), note=note)
        if time.is_late:
            fault = f"Line {line} came after the deadline, at {time.text}.{_would_score(result)}"
            result = replace(_unscored(self._assigned[name], "late", fault), note=note)
        elif time.is_late is None and found.basis is not Basis.SETTLED:
            reason = f"Line {line} has no time that can be read. It was taken to be in time."
            self._reasons[name].append((Doubt.GRAVE, reason))
        self._answers[name].append(_Answer(line, time, found.basis, result))

    def _keep_earned(self, submission: Submission, found: Attribution) -> list[str]:
        """Let owners keep what they had before a late pupil's name came. Returns those owners."""
        keepers = []
        for owner in submission.owners:
            earlier = self._class_at(self._assigned[owner].intake)
            if owner not in found.pupils and earlier is not self.register:
                before = attribute(submission.signatures, submission.owners, earlier)
                is_grid = self._judged(owner, submission).score is not None
                if is_grid and owner in before.pupils:
                    self._give(owner, submission, before)
                    keepers.append(owner)
        return keepers

    def _doubt(self, submission: Submission, found: Attribution, keepers: list[str]) -> None:
        signed = listing((f"“{text[:LONGEST]}”" for text in submission.signatures), most=3)
        start = f"Line {submission.line} {f'is signed {signed}' if signed else 'has no name'}"
        owners, doubt = submission.owners, Doubt.GRAVE
        taken, owner = list_names(found.pupils, "or"), list_names(owners, "or")
        is_own = set(found.pupils) & set(owners)
        if keepers:
            reason = (
                f"{start}, like {taken}, who was added later. Its code is for the puzzle of "
                f"{owner}, who keeps what it earns."
            )
        elif owners and not is_own:
            reason = f"{start}, but its code is for the puzzle of {owner}."
            reason += f" It may be a copy by {taken}."
        elif len(found.pupils) > 1:
            reason = f"{start}, and may be from {taken}."
        elif found.basis is Basis.CONFLICT:
            reason = f"{start}, which are not one pupil's. It was taken for {taken}."
        elif found.basis is Basis.EXACT:
            reason = ""
            shared = f"{start}, a name that pupils share. By its code it went to {taken}."
            others = (name for name in found.named if name not in found.pupils)
            self._unless_answered += [(other, found.pupils, shared) for other in others]
        elif is_own:
            reason = f"{start}. It was taken for {taken}, whose puzzle its code is for."
            doubt = Doubt.SLIGHT if found.named == found.pupils else Doubt.FAIR
        else:
            reason = f"{start}. It was taken for {taken}, whose name is the most like it."
        for name in dict.fromkeys([*found.pupils, *owners, *found.named] if reason else ()):
            self._reasons[name].append((doubt, reason))
        if rivals := [name for name in submission.rivals if name not in found.pupils]:
            between = f"Line {submission.line} stands between two names. It was taken for {taken}."
            for name in found.pupils + rivals:
                self._reasons[name].append((Doubt.GRAVE, between))

    def row(self, assignment: Assignment) -> Mark:
        reasons = self._reasons[assignment.name] + [
            (Doubt.FAIR, reason)
            for other, takers, reason in self._unless_answered
            if assignment.name in (other, *takers) and not _has_grid(self._answers[other])
        ]
        if answers := self._answers[assignment.name]:
            best, more = _best(answers)
        else:
            best, more = _unscored(assignment, "missing", "No answer code was handed in."), []
        reasons += [*more, (Doubt.GRAVE, best.reason)] if best.reason else more
        reasons.sort(key=lambda reason: reason[0])
        words = " ".join(dict.fromkeys(words for _, words in reasons))
        return replace(best, reason=words, doubt=reasons[0][0]) if reasons else best


def decided(mark: Mark, points: int | None) -> Mark:
    """The mark with the teacher's points, if any, which leave nothing to check."""
    if points is None:
        return mark
    earned = mark.earned._replace(result="teacher's mark", score=points, doubt="")
    instead = "" if mark.score is None else f", in place of {mark.score}"
    return Mark(mark.pupil, earned, f"The teacher set the points{instead}. {mark.note}".strip())


def _unscored(one: Assignment, status: str, fault: str) -> Mark:
    return Mark(one.pupil, Score(status, None, one.task.best, fault))


def _stray(submission: Submission, basis: Basis) -> Mark:
    name, line = "".join(submission.signatures[:1])[:LONGEST] or "(no name)", submission.line
    if basis is Basis.SETTLED:
        return _outsider(name, f"Line {line} was settled by the teacher as nobody's.")
    fault = f"Line {line}: neither the name nor the code is a pupil's."
    reason = f"Line {line} counts for nobody. Its code is “{submission.code[:LONGEST]}”."
    return _outsider(name, fault, reason)


def _outsider(name: str, fault: str, reason: str = "") -> Mark:
    return Mark(Pupil(name), Score("not in class", None, None, fault), reason=reason)


def _would_score(mark: Mark) -> str:
    return "" if mark.score is None else f" It would score {mark.score}."


def _has_grid(answers: Sequence[_Answer]) -> bool:
    return any(answer.mark.score is not None for answer in answers)


def _worth(mark: Mark) -> tuple[int, ...]:
    return -1 if mark.score is None else mark.score, -STATUSES.index(mark.status)


def _best(answers: list[_Answer]) -> tuple[Mark, list[Reason]]:
    """The best answer counts, and of equals the last. Also gives the reasons to look again."""
    # Somebody else's use of this pupil's puzzle never displaces the pupil's own work.
    own = [answer for answer in answers if answer.basis is not Basis.STRANGER]
    counted = own if _has_grid(own) else answers
    best = max(reversed(counted), key=lambda answer: _worth(answer.mark))
    place = max(i for i, answer in enumerate(answers) if answer is best)
    notes, reasons = [best.mark.note], []
    if (count := sum(answer.mark.status != "late" for answer in counted)) > 1:
        notes.append(f"The best of {count} answers.")
    # A pupil who has full marks can gain nothing from another answer.
    doubt = Doubt.SLIGHT if best.mark.score == best.mark.best else Doubt.GRAVE
    for i, (line, time, basis, other) in enumerate(answers):
        is_timed = (time.text or best.time.text) and line != best.line
        is_later = time.may_follow(best.time) if is_timed else i > place
        if other.status == "late":
            notes.append("" if i == place else other.fault)
        elif basis is Basis.STRANGER and counted is own:
            notes.append(f"Not counted: {other.note}")
            words = f"Line {line} does not count, as the pupil signed another.{_would_score(other)}"
            reasons.append((doubt, words))
        elif is_later and other.score is None and _has_grid([best]) and basis is not Basis.SETTLED:
            what = "is mistyped" if other.status == "mistyped" else "is for another puzzle"
            is_sure = not is_timed or not best.time.may_follow(time)
            start = "A later code" if is_sure else "A code that may be later"
            words = f"{start}, on line {line}, {what}, so the one on line {best.line} counts."
            reasons.append((doubt, words))
    return replace(best.mark, note=" ".join(dict.fromkeys(filter(None, notes)))), reasons
