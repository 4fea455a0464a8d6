"""Snapshot: a function with all that it uses, frozen as bytes. This is the unpacking side."""

import hashlib
import io
import itertools
import pickle
import sys
import weakref
from collections.abc import Callable
from functools import cached_property, lru_cache
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from quetwidgets.errors import Uncomputable

Modules = dict[str, ModuleType]
PYTHON = f"{sys.implementation.name} {sys.version_info.major}.{sys.version_info.minor}"

tokens = itertools.count()
"""Names for what a worker has been sent."""
# A WeakValueDictionary runs Python as a value dies, which could swallow an interrupt.
_bulks: dict[bytes, "weakref.ref[Bulk]"] = {}


class Bulk:
    """Large pickled data. All snapshots that hold equal data share one Bulk."""

    def __init__(self, data: bytes) -> None:
        self.data, self.token = data, next(tokens)

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self.data)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_bulk, (self.data,)


def shared_bulk(data: bytes) -> Bulk:
    digest = hashlib.sha256(data).digest()
    if not (bulk := _bulks[digest]() if digest in _bulks else None):
        _bulks[digest] = weakref.ref(bulk := Bulk(data))
    return bulk


class StandIn(SimpleNamespace):
    """A widget's traits as they were."""


def followed(index: int, frozen: Any) -> Any:
    """Marks the place of a widget, or of a rule that reads one, in a snapshot."""
    return frozen


class Snapshot(NamedTuple):
    """`data` refers to `bulks` by index, and by ~index to `live`: what can't be copied."""

    data: bytes
    bulks: tuple[Any, ...] = ()
    live: tuple[Any, ...] = ()
    python: str = PYTHON
    watch: Any = None

    def thaw(
        self, load: Callable[[bytes], CodeType] | None = None, originals: tuple[Any, ...] = ()
    ) -> tuple[Any, Modules]:
        """The thing, and the user's modules that it imports when called. `load` makes its code.

        With `originals`, it has the very widgets again, and all else as it was.
        """
        if self.python != PYTHON:  # Its bytecode would crash this interpreter.
            raise Uncomputable(f"it was packed by {self.python}, and this is {PYTHON}")
        bulks, live = self.bulks, self.live

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, index: int) -> Any:
                return bulks[index].value if index >= 0 else live[~index]

            def find_class(self, module: str, name: str) -> Any:
                if originals and (module, name) == (__name__, followed.__name__):
                    return lambda index, frozen: originals[index]
                return load if load and module == "marshal" else super().find_class(module, name)

        unpacker = Unpacker(io.BytesIO(self.data))
        thing = unpacker.load()
        while not isinstance(part := unpacker.load(), dict):
            vars(part[0]).update(part[1])  # A module, and more of its members.
        return thing, part


def new_cache(function: Any, parameters: dict[str, Any]) -> Any:
    """A cached function of the user's, with nothing in its cache."""
    return lru_cache(**parameters)(function)
