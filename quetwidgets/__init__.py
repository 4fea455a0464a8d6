"""Leroy Quet's two number-theory grid games as live boards in Jupyter.

Start with `Arrangement.sample()` or `Alterations.sample()` as the last line of a cell.
"""

import importlib
import io
import sys
from typing import TYPE_CHECKING, Any

from quetwidgets.errors import (
    CodeError,
    FileError,
    FormulaError,
    IllegalMove,
    InputError,
    QuetError,
    RuleError,
    RuleWarning,
    Uncomputable,
)
from quetwidgets.version import __version__

# A pipe on Windows lacks most signs, and printing a game there must not raise.
if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.encoding.lower().startswith("utf"):
    sys.stdout.reconfigure(errors="backslashreplace")

if TYPE_CHECKING:
    from quetwidgets import alter, classes, plots
    from quetwidgets.alterations.game import Alterations
    from quetwidgets.alterations.player import random_player
    from quetwidgets.arranging.answers import answer_code, read_answer
    from quetwidgets.arranging.arrangement import Arrangement
    from quetwidgets.arranging.match import Arranging
    from quetwidgets.arranging.puzzle import Puzzle
    from quetwidgets.classes import suggest
    from quetwidgets.classroom.exercises.lessons import exercise
    from quetwidgets.classroom.homework.homework import Homework
    from quetwidgets.classroom.room.room import Room
    from quetwidgets.core.grid import Grid
    from quetwidgets.files.autosave import autosave
    from quetwidgets.files.save import load, save
    from quetwidgets.jupyter.widget import Board
    from quetwidgets.laboratory.orbits import dynamics, orbit
    from quetwidgets.laboratory.starts import winners
    from quetwidgets.players.computer import Computer
    from quetwidgets.players.tournaments import survey, tournament
    from quetwidgets.rules.guard.guard import guard
    from quetwidgets.rules.pairs import pairwise
    from quetwidgets.rules.rule import Rule, formula
    from quetwidgets.web.export import export
    from quetwidgets.web.play.links import link

# Names load at first use, so that the guard's worker starts at once and engines need no Jupyter.
_HOMES = {
    "Alterations": "alterations.game",
    "Arrangement": "arranging.arrangement",
    "Arranging": "arranging.match",
    "Board": "jupyter.widget",
    "Computer": "players.computer",
    "Grid": "core.grid",
    "Homework": "classroom.homework.homework",
    "Puzzle": "arranging.puzzle",
    "Room": "classroom.room.room",
    "Rule": "rules.rule",
    "answer_code": "arranging.answers",
    "autosave": "files.autosave",
    "dynamics": "laboratory.orbits",
    "exercise": "classroom.exercises.lessons",
    "export": "web.export",
    "formula": "rules.rule",
    "guard": "rules.guard.guard",
    "link": "web.play.links",
    "load": "files.save",
    "orbit": "laboratory.orbits",
    "pairwise": "rules.pairs",
    "random_player": "alterations.player",
    "read_answer": "arranging.answers",
    "save": "files.save",
    "suggest": "classes",
    "survey": "players.tournaments",
    "tournament": "players.tournaments",
    "winners": "laboratory.starts",
}

__all__ = [
    "Alterations",
    "Arrangement",
    "Arranging",
    "Board",
    "CodeError",
    "Computer",
    "FileError",
    "FormulaError",
    "Grid",
    "Homework",
    "IllegalMove",
    "InputError",
    "Puzzle",
    "QuetError",
    "Room",
    "Rule",
    "RuleError",
    "RuleWarning",
    "Uncomputable",
    "__version__",
    "alter",
    "answer_code",
    "autosave",
    "classes",
    "dynamics",
    "exercise",
    "export",
    "formula",
    "guard",
    "link",
    "load",
    "orbit",
    "pairwise",
    "plots",
    "random_player",
    "read_answer",
    "save",
    "suggest",
    "survey",
    "tournament",
    "winners",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'quetwidgets' has no attribute {name!r}")
    module = importlib.import_module(f"quetwidgets.{_HOMES.get(name, name)}")
    found = globals()[name] = getattr(module, name) if name in _HOMES else module
    return found


def __dir__() -> list[str]:
    return __all__
