"""Every error that the package raises on purpose, and its one warning."""

import os
import sys
import sysconfig
import traceback
import warnings
from collections.abc import Iterable
from functools import cache


class QuetError(Exception):
    """The base of all our errors. Its message says what is wrong and how to mend it."""

    def __str__(self) -> str:
        # KeyError would put the sentence in quotes.
        return Exception.__str__(self)

    def _render_traceback_(self) -> list[str]:
        """IPython's hook: show the user's own line, not our stack."""
        frames = traceback.extract_tb(self.__traceback__)
        lines = [f"--> {f.line}" for f in frames if f.line and is_users_file(f.filename)]
        return [*lines[-1:], f"\x1b[31m{type(self).__name__}\x1b[0m: {self}"]


class InputError(QuetError, ValueError):
    """An argument is not what it should be: a size, a square, a grid, an option."""


class NotFound(InputError, KeyError):
    """There is no such player, pupil or given."""


class IllegalMove(QuetError):
    """The game does not allow this now. The game is unchanged."""


class RuleError(QuetError):
    """A rule is missing, is no rule, or does not fit."""


class NoSuchRule(RuleError, KeyError):
    """No rule stands under this number or letter."""


class NoSuchSize(InputError, AttributeError):
    """A rectangle was asked for its n. `hasattr` may ask too."""


class Uncomputable(RuleError):
    """A value exists but is out of reach in time or memory. It never decides a game."""


class TooLarge(Uncomputable):
    """A number is too large. It is kept apart from the words, for a sentence that has named it."""

    def __init__(self, number: int, shown: str, rest: str) -> None:
        super().__init__(f"{shown} is too large {rest}.")
        self.number, self.rest = number, rest

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Uncomputable, (str(self),)


class Undecided(Uncomputable):
    """A short search found no answer for this number. It may well find one for the next."""


class NoValue(RuleError):
    """A rule has no value for this number, as 1/m has none for 0."""


class FormulaError(RuleError):
    """A formula can't be read, or can be read in two ways.

    problem      the sentence that says so
    text, place  the formula, and the start and end of the part at fault, where they are known
    suggestions  what might stand in that place
    readings     for suggestions that are whole readings, their first values in words
    """

    def __init__(
        self, problem: str, place: tuple[int, int] | None = None, suggestions: Iterable[str] = ()
    ) -> None:
        super().__init__(problem)
        self.problem, self.place, self.suggestions = problem, place, tuple(suggestions)
        self.text, self.readings = "", suggestions if isinstance(suggestions, dict) else {}

    @property
    def offer(self) -> str:
        offers = [
            f"“{text}” ({values})" if (values := self.readings.get(text)) else f"“{text}”"
            for text in self.suggestions
        ]
        return f"Do you mean {' or '.join(offers)}?" if offers else ""

    def __str__(self) -> str:
        offer = self.offer and f" {self.offer}"
        if not (self.text.strip() and self.place):
            return f"{self.args[0]}{offer}"
        start, end = self.place
        first = max(0, start - 40)
        line = "".join(c if c.isprintable() else " " for c in self.text[first : first + 80])
        marks = " " * (start - first) + "^" * max(1, min(end - start, 40))
        return f"{self.args[0]}{offer}\n    {line}\n    {marks}"


class FileError(QuetError):
    """A file can't be read or written."""


class CodeError(QuetError):
    """An answer code is mistyped, or is for another puzzle."""


class RuleWarning(UserWarning):
    """A rule is legal but probably not what was meant, or a file could not keep everything."""


@cache
def is_users_file(filename: str) -> bool:
    """Whether code in this file is the user's: not Python's, a library's or ours."""
    # Real paths, as Homebrew's Python reaches its own library through a symbolic link.
    real = os.path.realpath(filename)
    libraries = (
        sysconfig.get_path("stdlib"),
        *map(os.path.dirname, (traceback.__file__, __file__)),
    )
    return not (
        filename.startswith("<frozen")
        or real.startswith(tuple(os.path.realpath(folder) + os.sep for folder in libraries))
        or any(part in filename for part in ("site-packages", "dist-packages"))
    )


def is_users_module(module: object) -> bool:
    """Whether this is the notebook, or Python that the user may edit and reload."""
    members = getattr(module, "__dict__", {})
    if file := members.get("__file__"):
        return members["__name__"] == "__main__" or (file.endswith(".py") and is_users_file(file))
    # A folder with no __init__.py is a package too.
    return members.get("__name__") == "__main__" or any(
        map(is_users_file, members.get("__path__", ()))
    )


def warn(message: str) -> None:
    """Issue a RuleWarning against the nearest line of the user's."""
    frame = sys._getframe()
    while frame.f_back and not is_users_file(frame.f_code.co_filename):
        frame = frame.f_back
    file = frame.f_code.co_filename
    # A cell's file is a temporary one, whose name means nothing and would be saved in the notebook.
    file = "this cell" if "ipykernel_" in file else file
    warnings.warn_explicit(message, RuleWarning, file, frame.f_lineno)
