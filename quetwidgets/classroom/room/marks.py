"""A room's marks, as the table that a homework has."""

from dataclasses import replace

from quetwidgets.classroom.homework.homework import Homework
from quetwidgets.classroom.marks.mark import decided
from quetwidgets.classroom.marks.marks import Mark, Marks
from quetwidgets.classroom.names import name_key
from quetwidgets.classroom.room.process import GameResult, Results
from quetwidgets.classroom.room.roll import recognized
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.words import counted


def marks_of(results: Results, homework: Homework | None, origin: str) -> Marks:
    """A row for each pupil. Those of a Homework are its own, with any points that it keeps."""
    if homework:
        blank = homework.mark({})
        names = recognized(results.known, [row.pupil for row in blank])[1]
        played = {name_key(name): games for name, games in results.games.items()}
        games = (played.get(name_key(name), [])[-1:] for name in names)
        return replace(blank, pupils=tuple(map(_filled, blank, games)), origin=origin)
    pupils = {name_key(pupil.name): pupil for pupil in results.known}
    rows = (
        _mark(replace(pupils.get(name_key(name), Pupil(name)), name=name), games)
        for name, games in results.games.items()
    )
    return Marks(tuple(rows), (), "Live class", origin=origin)


def _filled(blank: Mark, games: list[GameResult]) -> Mark:
    """A homework's row, with the work that was done in the room."""
    if not games:
        return replace(blank, earned=blank.earned._replace(fault=""))
    return decided(_mark(blank.pupil, games), blank.score)


def _mark(pupil: Pupil, games: list[GameResult]) -> Mark:
    """One pupil's mark. In a game for two it counts wins, out of the games that have ended."""
    if not games:
        return Mark(pupil)
    scores = [game.score for game in games]
    earned = next((one for one in reversed(scores) if one.best), scores[-1])._replace(
        score=sum(one.score or 0 for one in scores),
        best=sum(one.best or 0 for one in scores),
        concepts=tuple(tried for one in scores for tried in one.concepts),
    )
    hints, told = sum(game.hints for game in games), sum(game.told for game in games)
    note = f"Pressed Hint {counted(hints, 'time')}." if hints else ""
    note += f" No mark for {counted(told, 'square')} that it told." if told else ""
    solved = " The computer was asked for the solution." if any(g.solves for g in games) else ""
    return Mark(pupil, earned, note.strip(), f"{earned.doubt}{solved}".strip())
