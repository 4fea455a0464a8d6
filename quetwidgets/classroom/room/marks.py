"""A room's marks, as the table that a homework has."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from quetwidgets.arranging.answers import answer_code
from quetwidgets.classroom.homework.homework import Homework
from quetwidgets.classroom.marks.marks import Mark, Marks
from quetwidgets.classroom.names import name_key
from quetwidgets.classroom.room.process import GameResult
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.score import Score
from quetwidgets.classroom.tasks.kinds import TASKS
from quetwidgets.core.stored import Stored
from quetwidgets.files.documents import read_game
from quetwidgets.words import counted


def marks_of(
    results: Mapping[str, list[GameResult]], source: Any, listed: Sequence[Pupil], origin: str
) -> Marks:
    """Mark a room's games. A Homework marks its own puzzles, as if by their codes."""
    homework = source if isinstance(source, Homework) else None
    if homework and TASKS[homework.settings.task].marks_live_play:
        last = {name: games[-1].document for name, games in results.items() if games}
        codes = {name: answer_code(read_game(Stored(game))) for name, game in last.items()}  # type: ignore[arg-type]
        marks = homework.mark(codes)
    else:
        known = [one.pupil for one in homework.assignments] if homework else listed
        # The room knows only names, so a name that two pupils share says nothing of an ID.
        uses = Counter(name_key(pupil.name) for pupil in known)
        pupils = {pupil.name: pupil for pupil in known if uses[name_key(pupil.name)] == 1}
        rows = (_mark(pupils.get(name, Pupil(name)), games) for name, games in results.items())
        marks = Marks(tuple(rows), (), "Live class")
    rows = (_with_help(mark, results.get(mark.name, [])) for mark in marks)
    return replace(marks, pupils=tuple(rows), origin=origin)


def _mark(pupil: Pupil, games: list[GameResult]) -> Mark:
    """One pupil's mark. In a game for two it counts wins, out of the games that have ended."""
    if not games:
        return Mark(pupil)
    scores = [game.score for game in games]
    last = next((h for h in reversed(scores) if h.best), scores[-1])
    score, best = sum(h.score for h in scores), sum(h.best for h in scores)
    concepts = tuple((concept, False) for game in games for concept in game.missed)
    return Mark(pupil, Score(last.result, score, best, last.fault, last.broken, concepts))


def _with_help(mark: Mark, games: list[GameResult]) -> Mark:
    hints = sum(game.hints for game in games)
    note = f"{mark.note} Pressed Hint {counted(hints, 'time')}." if hints else mark.note
    solved = "The computer was asked for the solution." if any(g.solves for g in games) else ""
    return replace(mark, note=note.strip(), reason=f"{mark.reason} {solved}".strip())
