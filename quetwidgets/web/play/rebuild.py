"""Making a function again from its source, in another version of Python."""

import base64
import functools
import io
import linecache
import pickle
import warnings
from hashlib import blake2s
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from quetwidgets.core.stored import Json

FILE = "<rule "
"""How the file name of each such function begins."""


def rebuild(source: Json) -> Any:
    """What `sources.source_of` was given. It runs code, so only the author's own may come here."""

    class Reader(pickle.Unpickler):
        def persistent_load(self, index: int) -> Any:
            return source["texts"][index]

    return Reader(io.BytesIO(base64.b64decode(source["ties"]))).load()


def new_function(text: str, depth: int, scope: dict[str, Any]) -> FunctionType:
    """The function that is defined so deep in the text. No default or decorator is worked out."""
    file = f"{FILE}{blake2s(text.encode(), digest_size=4).hexdigest()}>"
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    with warnings.catch_warnings(action="ignore"):
        code = compile(text, file, "exec", dont_inherit=True)
    for _ in range(depth):
        code = [part for part in code.co_consts if isinstance(part, CodeType)][-1]
    scope.setdefault("__name__", "__main__")
    return FunctionType(code, scope, None, None, tuple(CellType() for _ in code.co_freevars))


def fill_function(function: FunctionType, state: tuple[Any, ...]) -> None:
    """Apart from making it, since functions may name each other."""
    names, held, function.__defaults__, function.__kwdefaults__, attributes = state
    function.__globals__.update(names)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if name in held:
            cell.cell_contents = held[name]
    fill_members(function, attributes)


def new_cache(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def new_module(name: str) -> ModuleType:
    return ModuleType(name)


def new_class(name: str, bases: tuple[type, ...]) -> type:
    return type(name, bases, {"__module__": "__main__"})


def fill_members(thing: object, members: dict[str, Any]) -> None:
    for name, member in members.items():
        setattr(thing, name, member)
