"""Which cells a cell needs, and why one can't run in a page. It reads code, and runs none."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from quetwidgets.rules.source import instructions
from quetwidgets.web.play.contents import OUTSIDE, has_module

WIDGETS = ("IntSlider", "Dropdown", "HBox", "VBox", "link", "dlink")
"""What a page has of ipywidgets."""
_SETTING = re.compile(r"(?m)^%(matplotlib|config|load_ext|autoreload|pip)\b.*")
_FILES = "files, which a page can't reach"
_OF_OURS = {"plots": "matplotlib, which a page does not have"}
_OF_OURS |= dict.fromkeys(("export", "link", "load", "save", "Homework", "Room"), _FILES)


class Uses(NamedTuple):
    """The notebook's names that a cell reads, binds, or may change.

    late      those that its functions read when they are called
    queried   those that it reads only to show something
    imports   the full name behind each name that it imports
    members   each `a.b` in it
    """

    reads: set[str]
    binds: set[str]
    changes: set[str]
    late: set[str]
    queried: set[str]
    imports: dict[str, str]
    members: set[tuple[str, str]]


def python_of(source: str) -> str:
    """Without the lines that only set IPython up."""
    return _SETTING.sub("", source)


def lack_of(name: str) -> str:
    """What a module or its member would use that a page lacks; empty if nothing."""
    top, member = [*name.split("."), ""][:2]
    if top == "quetwidgets" and member in _OF_OURS:
        return _OF_OURS[member]
    if top == "ipywidgets":
        return f"{name}, which a page does not have" if member not in {"", *WIDGETS} else ""
    if has_module(name) or name == "IPython.display.display":
        return ""
    return _FILES if top in OUTSIDE else f"{top}, which a page does not have"


def imports_in(statement: ast.stmt) -> Iterator[tuple[ast.alias, str, str]]:
    """For each thing imported: its node, the name that it gets, and its full name."""
    for alias in statement.names if isinstance(statement, ast.Import | ast.ImportFrom) else ():
        if isinstance(statement, ast.ImportFrom):
            yield alias, alias.asname or alias.name, f"{statement.module}.{alias.name}"
        else:
            yield alias, alias.asname or alias.name.partition(".")[0], alias.name


@lru_cache(256)
def uses_of(source: str) -> Uses:
    found = Uses(set(), set(), set(), set(), set(), {}, set())
    with suppress(SyntaxError, ValueError, RecursionError):
        body, acted = ast.parse(python_of(source)).body, set[str]()
        for statement in body:
            reads = _note(statement, found)
            call = getattr(statement, "value", None) if isinstance(statement, ast.Expr) else None
            is_print = isinstance(call, ast.Call) and ast.unparse(call.func) == "print"
            acted |= set() if call and (is_print or statement is body[-1]) else reads
        found.queried.update(found.reads - acted)
    return found


def _note(statement: ast.stmt, found: Uses) -> set[str]:
    code = compile(ast.Module([statement], []), "", "exec")
    reads = set[str]()
    for step in instructions(code):
        if step.opname in {"LOAD_NAME", "LOAD_GLOBAL"}:
            reads |= {step.argval} - found.binds
            found.late.update([step.argval] if step.opname == "LOAD_GLOBAL" else [])
        elif step.opname in {"STORE_NAME", "STORE_GLOBAL"}:
            found.binds.add(step.argval)
    found.reads.update(reads)
    found.imports.update({name: full for _, name, full in imports_in(statement)})
    for node in ast.walk(statement):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            found.members.add((node.value.id, node.attr))
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            found.changes.update(x.id for x in ast.walk(node) if isinstance(x, ast.Name))
    return reads


class Plan:
    """A notebook's cells. One that `tells` ends in an answer, so its last line changes nothing.

    `removed` has the names that the author's cells use, and that no published cell binds.
    """

    def __init__(
        self, sources: Sequence[str], tells: Sequence[bool], removed: Sequence[str] | None = None
    ) -> None:
        self._sources, self._uses, self._tells = sources, [*map(uses_of, sources)], tells
        self._imported = {name for uses in self._uses for name in uses.imports}
        known = {"display", *dir(builtins), *(name for uses in self._uses for name in uses.binds)}
        unknown = {name for uses in self._uses for name in uses.reads} - known
        unknown &= unknown if removed is None else {*removed}
        self.removed = [] if "*" in self._imported else sorted(unknown)
        self._obstacles: list[str] = []
        for cell in range(len(sources)):
            self._obstacles.append(self._obstacle(cell))

    def _reached(self, names: set[str]) -> set[str]:
        """These names, and those that the functions behind them may read."""
        while more := {n for one in self._uses if one.binds & names for n in one.late} - names:
            names = names | more
        return names

    def touches(self, cell: int) -> set[str]:
        """The names that may stand for something else once it has run."""
        uses = self._uses[cell]
        handled = self._reached(uses.reads - (uses.queried if self._tells[cell] else set()))
        return uses.binds | uses.changes | (handled - self._imported - {*dir(builtins), "display"})

    def needs(self, cell: int) -> list[int]:
        """The cells above that have to be run first, in order."""
        found, wanted = [], self._reached(self._uses[cell].reads)
        for above in reversed(range(cell)):
            uses = self._uses[above]
            if ("*" in uses.imports or wanted & self.touches(above)) and not self._obstacles[above]:
                found.append(above)
                wanted = (wanted - uses.binds) | self._reached(uses.reads)
        return found[::-1]

    def followers(self, cell: int, names: set[str]) -> list[int]:
        """The cells below that build something on these names of controls, and can run."""
        found = []
        for below, uses in enumerate(self._uses[cell + 1 :], cell + 1):
            if names & self.touches(below) & self._reached(uses.reads):
                found += [] if self._obstacles[below] else [below]
            names = names - uses.binds
        return found

    def outdated_by(self, cell: int) -> list[int]:
        """The cells below whose answers may rest on it."""
        below = range(cell + 1, len(self._uses))
        return [i for i in below if self._tells[i] and cell in self.needs(i)]

    def obstacle(self, cell: int) -> str:
        """Why it can't run in a page, as what follows "it"; empty if it can."""
        return self._obstacles[cell]

    def _obstacle(self, cell: int) -> str:
        uses = self._uses[cell]
        if not any(uses) and re.search(r"(?m)^\s*[%!]+[A-Za-z]", python_of(self._sources[cell])):
            return "uses IPython's own commands, which a page does not have"
        loaded = {name for name in uses.imports if self._is_used(cell, name)}
        for name in sorted(uses.reads | loaded):
            above = (i for i in reversed(range(cell)) if name in self._uses[i].binds)
            home = cell if name in loaded else next(above, None)
            if name in self.removed:
                return f"uses {name}, which no published cell defines"
            if home is None and name in {"open", "input"}:
                return f"uses {name}, and so reaches outside the page"
            if home is None:
                continue
            if full := self._uses[home].imports.get(name):
                parts = (
                    f"{full}.{member}" for owner, member in sorted(uses.members) if owner == name
                )
                if lack := next(filter(None, map(lack_of, [full, *parts])), ""):
                    return f"uses {lack}"
            elif self._obstacles[home]:
                return f"needs {name}, from a cell above that can't run here"
        return ""

    def _is_used(self, cell: int, name: str) -> bool:
        nodes = ast.walk(ast.parse(python_of(self._sources[cell])))
        return any(isinstance(node, ast.Name) and node.id == name for node in nodes)
