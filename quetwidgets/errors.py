"""Every error that the package raises on purpose, and its one warning."""

import os
import sys
import sysconfig
import traceback
import warnings
from collections.abc import Iterable
from contextlib import nullcontext
from functools import cache


class QuetError(Exception):
    """The base of all our errors. Its message says what is wrong and how to mend it.

    Whatever raises one leaves the game as it was.

    >>> import quetwidgets as qw
    >>> try:
    ...     qw.Arrangement.sample().undo()
    ... except qw.QuetError as error:
    ...     print(error)
    There is no move to undo.
    """

    def __str__(self) -> str:
        # KeyError would put the sentence in quotes.
        return Exception.__str__(self)

    def _render_traceback_(self) -> list[str]:
        """IPython's hook: show the user's own line, not our stack."""
        frames = traceback.extract_tb(self.__traceback__)
        lines = [f"--> {f.line}" for f in frames if f.line and is_users_file(f.filename)]
        return [*lines[-1:], f"\x1b[31m{type(self).__name__}\x1b[0m: {self}"]


class InputError(QuetError, ValueError):
    """An argument is wrong: a size, a square, a grid, a name or an option. It is a `ValueError`.

    >>> import quetwidgets as qw
    >>> qw.Grid(2, 3, wrap="yes")
    Traceback (most recent call last):
    quetwidgets.errors.InputError: wrap is True or False, not 'yes'.
    """


class NotFound(InputError, KeyError):
    """There is no such player, pupil or given."""


class IllegalMove(QuetError):
    """The game does not allow this now. The game is unchanged.

    >>> import quetwidgets as qw
    >>> qw.Arrangement.sample().redo()
    Traceback (most recent call last):
    quetwidgets.errors.IllegalMove: There is no move to redo.
    """


class RuleError(QuetError):
    """A rule is missing, is no rule, or does not fit.

    >>> import quetwidgets as qw
    >>> qw.Rule(7)
    Traceback (most recent call last):
    quetwidgets.errors.RuleError: A rule is a function such as lambda k: k > 3, not 7.
    """


class NoSuchRule(RuleError, KeyError):
    """No rule stands under this number or letter."""


class NoSuchSize(InputError, AttributeError):
    """A rectangle was asked for its n. `hasattr` may ask too."""


class Uncomputable(RuleError):
    """A value exists, but is out of reach in time or memory. It is a `RuleError`.

    In a game such a value is unknown, and never decides who wins.

    >>> import quetwidgets as qw
    >>> try:
    ...     qw.alter.fibonacci(10**6)
    ... except qw.Uncomputable as error:
    ...     print(error)
    1000000 is too large for |m|th Fibonacci, which stops at 10⁵.
    """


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
    """A formula can't be read, or can be read in two ways. It is a `RuleError`.

        problem      the sentence that says so
        text, place  the formula, and the start and end of the part at fault, where they are known
        suggestions  what might stand in that place
        readings     for suggestions that are whole readings, their first values in words

    >>> import quetwidgets as qw
    >>> try:
    ...     qw.formula("sigam(m)")
    ... except qw.FormulaError as error:
    ...     print(error.suggestions)
    ('sigma',)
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
    """A file can't be read or written.

    >>> import quetwidgets as qw
    >>> try:
    ...     qw.load("no such game.json")
    ... except qw.FileError:
    ...     print("Start a new game.")
    Start a new game.
    """


class CodeError(QuetError):
    """An answer code is mistyped, or is for another puzzle.

    >>> import quetwidgets as qw
    >>> try:
    ...     qw.read_answer(qw.Arrangement.sample().puzzle(), "ABCD")
    ... except qw.CodeError:
    ...     print("Ask for the code again.")
    Ask for the code again.
    """


class RuleWarning(UserWarning):
    """A warning that a rule is probably not what was meant, or that a file could not keep it all.

    A doubtful rule is kept. You are warned if it raises, accepts every number or none, nearly
    always gives the same value, or has a common slip, such as `^` for a power.

    >>> import warnings
    >>> import quetwidgets as qw
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     qw.Arrangement.sample().rules[3] = "k > 20"
    >>> print(caught[0].message)
    Rule 3 accepts no number from 1 to 16, so its number can have no neighbor.
    """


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
    bars = sys.modules.get("tqdm")  # A progress bar has to leave its line first.
    with bars.tqdm.external_write_mode(nolock=True) if bars else nullcontext():
        warnings.warn_explicit(message, RuleWarning, file, frame.f_lineno)
