"""Kernel: runs a cell's Python, and turns what it shows into outputs."""

import ast
import builtins
import importlib
import io
import linecache
import sys
import traceback
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from html import escape
from types import ModuleType
from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.drawing.typeset import typeset
from quetwidgets.errors import QuetError
from quetwidgets.rules.rule import Rule
from quetwidgets.web.play.plan import imports_in, lack_of, python_of

MOST_LETTERS = 20_000
_WIDGETS = "quetwidgets.cells.widgets"
Show = Callable[[Any], None]
"""Takes an output of js/play/cells/outputs.ts, or a game or a widget as it is."""


class Unavailable(Exception):
    """The cell can't run in a page. Its words follow "it"."""


class _Stream(io.TextIOWrapper):
    """It passes for a file, so that no progress bar is drawn on it."""

    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__(io.BytesIO())
        self._say = say

    def write(self, text: str) -> int:
        self._say(text)
        return len(text)


class Kernel:
    """One namespace for a page's cells. A page keeps every game, so autosave only notes it."""

    def __init__(self) -> None:
        self.autosaved: list[Game[Any]] = []
        self._names: dict[str, Any] = {"__name__": "__main__"}
        self._show: Show = lambda output: None
        self._room = MOST_LETTERS
        usual = (ours := vars(sys.modules["quetwidgets"]))["__getattr__"]
        ours["__getattr__"] = lambda name: _widgets().Board if name == "Board" else usual(name)
        ours["autosave"], vars(builtins)["display"] = self._autosave, self.display
        sys.modules["IPython"] = sys.modules["IPython.display"] = stand_in = ModuleType("IPython")
        vars(stand_in)["display"] = self.display

    def _autosave(self, game: Game[Any], path: object) -> Game[Any]:
        self.autosaved.append(game)
        return game

    def names_of(self, things: list[object]) -> set[str]:
        return {name for name, value in self._names.items() if any(value is one for one in things)}

    def run(self, source: str) -> None:
        """Run a cell, within `showing`. Its last line's value is shown, as in Jupyter."""
        # A rule finds its text by this name, and a runaway one is known by it in the next worker.
        text = python_of(source)
        file = f"<cell {zlib.crc32(text.encode(errors='replace')):x}>"
        linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
        body = [*filter(_possible, ast.parse(text, file).body)]
        last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
        exec(compile(ast.Module(body, []), file, "exec"), self._names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), file, "eval"), self._names)
            if value is not None and not text.rstrip().endswith(";"):
                self.display(value)

    @contextmanager
    def showing(self, show: Show) -> Iterator[None]:
        """Pass on whatever is printed, displayed, warned of or raised meanwhile."""
        self._show, self._room = show, MOST_LETTERS
        stream = _Stream(lambda text: self._say("print", text))
        with redirect_stdout(stream), redirect_stderr(stream), warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = lambda message, *_, **__: self._say("warning", str(message))
            try:
                yield
            except ModuleNotFoundError as error:
                raise Unavailable(f"uses {error.name}, which this page does not have") from None
            except (Exception, SystemExit, KeyboardInterrupt) as error:
                show({"kind": "error", "text": _explained(error)[:MOST_LETTERS]})

    def _say(self, kind: str, text: str) -> None:
        if self._room > 0:
            more = f"\n… A cell shows at most {MOST_LETTERS:,} characters." * (
                len(text) >= self._room
            )
            self._show({"kind": kind, "text": text[: self._room] + more})
        self._room -= max(len(text), kind != "print")

    def display(self, *things: object) -> None:
        for thing in things:
            home = type(thing).__module__
            if home == _WIDGETS and hasattr(thing, "children"):
                self.display(*thing.children)
            elif home == _WIDGETS or isinstance(thing, Game):
                self._show(thing)
            elif home.startswith("quetwidgets.") and (html := _html_of(thing)):
                self._show({"kind": "ours", "text": html})
            else:
                self._say("result", repr(thing))


def _widgets() -> Any:
    return sys.modules.setdefault("ipywidgets", importlib.import_module(_WIDGETS))


def _possible(statement: ast.stmt) -> bool:
    """Drop each import that a page can't make. `Plan` has seen to it that the cell uses none."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return True
    kept = {alias: full for alias, _, full in imports_in(statement) if not lack_of(full)}
    if any(full.startswith("ipywidgets") for full in kept.values()):
        _widgets()
    statement.names = [*kept]
    return bool(kept)


def _html_of(thing: Any) -> str:
    if not isinstance(thing, Rule):
        return str(getattr(thing, "_repr_html_", str)())
    shown = typeset(thing.latex) if thing.is_typed or thing.own_latex else None
    if shown is None:
        return thing.report()._repr_html_()
    tall = shown.height + shown.depth
    box = f"0 {-1000 * shown.height:g} {1000 * shown.width:g} {1000 * tall:g}"
    return (
        f'<svg role="img" aria-label="{escape(thing.spoken)}" viewBox="{box}" '
        f'height="{1.4 * tall:g}em"><path fill="currentColor" d="{shown.path}"/></svg>'
        f"{thing.report()._repr_html_()}"
    )


def _explained(error: BaseException) -> str:
    """The error, under the reader's own line that led to it."""
    told = traceback.TracebackException.from_exception(error)
    lines = [f"Line {f.lineno}: {f.line}\n" for f in told.stack if f.filename.startswith("<cell")]
    if isinstance(error, SyntaxError):
        return f"Line {error.lineno}:\n{''.join([*told.format_exception_only()][1:])}".rstrip()
    words = str(error) if isinstance(error, QuetError) else "".join(told.format_exception_only())
    return "".join([*lines[-1:], words]).rstrip()
