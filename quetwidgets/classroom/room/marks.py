"""A room's marks, as the table that a homework has."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from quetwidgets.arranging.answers import answer_code
from quetwidgets.classroom.homework.deal import Assignment
from quetwidgets.classroom.homework.homework import Homework
from quetwidgets.classroom.marks.marks import Mark, Marks
from quetwidgets.classroom.room.process import GameResult, Results
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.score import Score
from quetwidgets.classroom.tasks.kinds import TASKS
from quetwidgets.classroom.tasks.task import Settings
from quetwidgets.core.stored import Stored
from quetwidgets.files.documents import read_game
from quetwidgets.words import counted


def marks_of(results: Results, source: Any, listed: Sequence[Pupil], origin: str) -> Marks:
    """What each pupil has earned: by a Homework's own marking, or else by their games' scores."""
    if isinstance(source, Homework) and TASKS[source.settings.task].marks_live_play:
        marks = _as_homework(results, source)
    else:
        pupils = {pupil.name: pupil for pupil in listed}
        rows = (_mark(pupils.get(name, Pupil(name)), g) for name, g in results.games.items())
        marks = Marks(tuple(rows), (), "Live class")
    rows = (_with_help(mark, results.games.get(mark.name, [])) for mark in marks)
    return replace(marks, pupils=tuple(rows), origin=origin)


def _as_homework(results: Results, homework: Homework) -> Marks:
    """Mark each pupil's own squares, as if they had sent that grid's code."""
    played, codes = copy.copy(homework), {}
    played.assignments = [one for one in homework.assignments if one.name in results.games]
    for place, one in enumerate(played.assignments):
        for game in results.games[one.name][-1:]:
            puzzle: Any = read_game(Stored(game.document))
            played.assignments[place] = _as_played(one, puzzle, homework.settings)
            for square in game.told:
                puzzle.erase(square)
            codes[one.name] = answer_code(puzzle)
    return played.mark(codes)


def _as_played(one: Assignment, puzzle: Any, settings: Settings) -> Assignment:
    """With the puzzle that the pupil had. A cell with no seed has dealt another since."""
    if one.task.fingerprint_of(puzzle) == one.task.fingerprint:
        return one
    details = Stored({"solution": puzzle.solve(None).grid})
    return replace(one, task=one.task.read(puzzle, details, settings))


def _mark(pupil: Pupil, games: list[GameResult]) -> Mark:
    """One pupil's mark. In a game for two it counts wins, out of the games that have ended."""
    if not games:
        return Mark(pupil)
    scores = [game.score for game in games]
    last = next((one for one in reversed(scores) if one.best), scores[-1])
    score, best = sum(one.score for one in scores), sum(one.best for one in scores)
    concepts = tuple(tried for one in scores for tried in one.concepts)
    return Mark(pupil, Score(last.result, score, best, last.fault, last.broken, concepts))


def _with_help(mark: Mark, games: list[GameResult]) -> Mark:
    hints, told = sum(game.hints for game in games), sum(len(game.told) for game in games)
    notes = [mark.note, f"Pressed Hint {counted(hints, 'time')}." if hints else ""]
    notes += [f"No mark for {counted(told, 'square')} that it told." if told else ""]
    solved = "The computer was asked for the solution." if any(g.solves for g in games) else ""
    note = " ".join(filter(None, notes))
    return replace(mark, note=note, reason=f"{mark.reason} {solved}".strip())
