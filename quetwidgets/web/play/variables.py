"""Which of a function's variables would tell readers more than the published code does.

Numbers, and collections of numbers, go with the function that uses them. Any other value goes only
if the code that readers get spells out all that is in it, or if the author names the variable.
"""

import ast
import contextlib
import inspect
import io
import numbers
import pickle
import re
import sys
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from quetwidgets.rules.bodies import Function
from quetwidgets.rules.combine import is_written
from quetwidgets.rules.guard.freeze import CACHED, home_of, library_member
from quetwidgets.rules.guard.snapshot import StandIn
from quetwidgets.rules.rule import Rule
from quetwidgets.web.play.rebuild import FILE

Variable = tuple[str, object]

_COLLECTIONS = {list, tuple, set, frozenset, dict, range, Counter, OrderedDict, defaultdict, deque}
# Python gives these to a class, a module or a function's scope by itself.
_BUILT_IN = {"__builtins__", "__dict__", "__doc__", "__module__", "__name__", "__weakref__"}


def _text(thing: Any) -> Any:
    return thing.decode("latin-1") if isinstance(thing, bytes | bytearray) else thing


class Spelling:
    """The names, texts and numbers that are written in some code."""

    def __init__(self, codes: Iterable[str]) -> None:
        self._written: set[object] = set()
        for code in codes:
            with contextlib.suppress(SyntaxError, ValueError, RecursionError):
                for node in ast.walk(ast.parse(code)):
                    fields = (_text(value) for _, value in ast.iter_fields(node))
                    self._written |= {v for v in fields if isinstance(v, str | int | float)}

    def spells(self, texts: list[str], values: list[Any]) -> bool:
        """Texts may also be the pieces of one that is written, as `"a b".split()` gives."""
        rest = [text for text in texts if text not in self._written]
        wholes = (w for w in self._written if isinstance(w, str) and len(w) >= sum(map(len, rest)))
        is_cut = any(all(text in whole for text in rest) for whole in wholes)
        return (is_cut or not rest) and all(abs(value) in self._written for value in values)


class _Contents(pickle.Pickler):
    """All that is in one value, found by pickling it, as that is how it would leave.

    It stops at the author's functions, classes and modules, which are its `code`.
    """

    def __init__(self, value: object) -> None:
        super().__init__(io.BytesIO(), protocol=4)
        self.texts: list[str] = []
        self.numbers: list[Any] = []
        self.code: list[Any] = []
        self.has_object = False
        self.dump(value)

    def persistent_id(self, thing: Any) -> int | None:
        if _is_authors(type(thing)):  # It may pass for a number or a text, and hold more.
            self.has_object = True
            return None
        if isinstance(thing, str | bytes | bytearray):
            self.texts.append(_text(thing))
        elif isinstance(thing, re.Pattern):
            self.texts.append(_text(thing.pattern))
        elif isinstance(thing, numbers.Number | array):
            if not isinstance(thing, bool):
                self.numbers += thing if isinstance(thing, array) else [thing]
        elif _is_authors(thing):
            self.code.append(thing)
        elif isinstance(thing, CACHED):
            self.code.append(thing.__wrapped__)
        elif isinstance(thing, staticmethod | classmethod | property):
            self.code += [getattr(thing, name, None) for name in ("__func__", "fget", "fset")]
        elif isinstance(thing, StandIn):
            inner = _Contents([*vars(thing).values()])
            self.texts, self.numbers = self.texts + inner.texts, self.numbers + inner.numbers
            self.code, self.has_object = self.code + inner.code, self.has_object or inner.has_object
        elif isinstance(thing, Rule):
            bodies = (rule.body for rule in (thing, thing.own_why) if rule)
            self.code += [body.written.function for body in bodies if isinstance(body, Function)]
        elif not _is_public(thing):
            self.has_object |= type(thing) not in {*_COLLECTIONS, partial, type(None)}
            return None
        return 0


def _is_authors(thing: object) -> bool:
    if isinstance(thing, FunctionType):
        return thing.__code__.co_filename.startswith(FILE)
    if isinstance(thing, ModuleType):
        return sys.modules.get(thing.__name__) is not thing
    return isinstance(thing, type) and thing.__module__ == "__main__"


def _is_public(thing: object) -> bool:
    """Whether it is a formula of sympy's, or a library's own and so goes by its name alone."""
    home = home_of(thing)
    is_named = getattr(home, getattr(thing, "__qualname__", ""), None) is thing
    is_member = thing is not None and home and (is_named or library_member(thing, home))
    return bool(is_member) or isinstance(thing, type | ModuleType) or is_written(thing)


def _variables_of(code: Any) -> Iterator[Variable]:
    if not _is_authors(code):
        yield type(getattr(code, "__self__", code)).__name__, code
    elif isinstance(code, FunctionType):
        cells = zip(code.__code__.co_freevars, code.__closure__ or (), strict=True)
        yield from ((name, cell.cell_contents) for name, cell in cells)
        parameters = inspect.signature(code, follow_wrapped=False).parameters.values()
        yield from ((p.name, p.default) for p in parameters if p.default is not p.empty)
        yield from (code.__globals__ | vars(code)).items()
    else:
        yield from ((f"{code.__name__}.{name}", value) for name, value in vars(code).items())
        yield from (("", base) for base in getattr(code, "__bases__", ()))


def private_variables(
    functions: Iterable[object], spelling: Spelling, shared: Collection[str]
) -> list[str]:
    """The names of those that may not go. The functions are as `rebuild` gives them."""
    found, queue = [], list(functions)
    seen = set(map(id, queue))
    for code in queue:
        for name, value in _variables_of(code):
            if name.rpartition(".")[2] in _BUILT_IN or inspect.ismemberdescriptor(value):
                continue
            contents = _Contents(value)
            queue += [part for part in contents.code if id(part) not in seen]
            seen.update(map(id, contents.code))
            is_numbers = not (contents.texts or contents.has_object)
            if not (is_numbers or spelling.spells(contents.texts, contents.numbers)):
                found += [] if {name, name.partition(".")[0]} & {*shared} else [name]
    return list(dict.fromkeys(found))
