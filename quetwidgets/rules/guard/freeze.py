"""Freezing a function from a notebook, with its globals, helpers and modules as they are now.

Whatever is the user's goes by value, since it may be edited or reloaded. Libraries go by name.
"""

import contextlib
import enum
import functools
import io
import marshal
import os
import pickle
import sys
import threading
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from quetwidgets.errors import is_users_module
from quetwidgets.rules.guard.rounding import watch_for
from quetwidgets.rules.guard.snapshot import (
    Bulk,
    Snapshot,
    StandIn,
    followed,
    new_cache,
    shared_bulk,
)
from quetwidgets.rules.source import instructions, nested_codes
from quetwidgets.rules.widgets import Reading, is_widget

CACHED = type(functools.cache(abs))
_BULK_BYTES = 2**18
_DATA_MODULES = {"builtins", "array", "collections", "numpy"}
# Code that names one of these may reach any member of a module.
_DYNAMIC = {"getattr", "hasattr", "attrgetter", "vars", "dir", "__dict__"}
_UNSENT = {"__builtins__", "__loader__", "__spec__"}
_MACHINERY = {"comm", "keys", "log"}  # Every widget has these, and code means others by them.

# cloudpickle keeps its list of modules to send by value in a global.
_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: globals().update(_lock=threading.RLock()))


class Frozen(NamedTuple):
    """A snapshot, the widgets that it has stand-ins for, and what it has read from them."""

    snapshot: Snapshot
    originals: tuple[Any, ...]
    readings: tuple[Reading, ...]


def freeze(thing: object) -> Snapshot:
    return frozen(thing).snapshot


def frozen(thing: object) -> Frozen:
    """It never fails: a variable that can't be copied, such as a lock, stays `live`."""
    live: list[Any] = []
    while True:
        packer = _Packer(live)
        with contextlib.suppress(Exception):
            return Frozen(packer.snapshot(thing), (*packer.originals,), (*packer.readings,))
        stuck = [value for value in packer.variables.values() if not _can_be_copied(value)]
        live = [*live, *stuck] if stuck else [thing]


def _can_be_copied(thing: object) -> bool:
    try:
        _Packer([]).snapshot(thing)
    except Exception:
        return False
    return True


def home_of(thing: object) -> ModuleType | None:
    name = getattr(thing, "__module__", None)
    name = name or type(getattr(thing, "__self__", thing)).__module__
    return sys.modules.get(name) if isinstance(name, str) else None


class _DataPacker(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if is_users_module(home_of(thing)):
            raise pickle.PicklingError
        return NotImplemented


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """A user's module goes as an empty shell, followed by the members that the code names.

    So modules may import each other, and one rule does not drag a whole package along.
    """

    def __init__(self, live: list[Any]) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)
        self.variables: dict[int, Any] = {}
        """The values that the user's code names. One of them is to blame for a failure."""
        self.originals, self.readings = list[Any](), list[Reading]()
        self._live, self._held, self._bulks = set(map(id, live)), list[Any](), list[Bulk]()
        self._apart: dict[int, tuple[int | None, Any]] = {}
        self._names = {"__doc__", "__file__", "__getattr__", "__package__", "__path__"}
        self._imported: set[str] = set()
        self._sent: dict[ModuleType, set[str]] = {}
        self._registered: list[ModuleType] = []
        self._functions: list[FunctionType] = []
        self._kinds: set[type] = set()
        self._libraries: set[str] = set()

    def snapshot(self, thing: object) -> Snapshot:
        with _lock:
            try:
                self.dump(thing)
                while parts := list(self._members_due()):
                    for part in parts:
                        self.dump(part)
                self.dump(self._imported_modules())
            finally:
                for module in self._registered:
                    cloudpickle.unregister_pickle_by_value(module)
        homes = {*self._imported, *self._libraries, *(kind.__module__ for kind in self._kinds)}
        numpy = any(str(home).partition(".")[0] == "numpy" for home in homes)
        watch = watch_for(self._functions, float in self._kinds, numpy)
        return Snapshot(self._file.getvalue(), tuple(self._bulks), tuple(self._held), watch=watch)

    def _imported_modules(self) -> dict[str, ModuleType]:
        loaded = list(sys.modules.items()) if self._imported else []
        return {
            name: module
            for name, module in loaded
            if name.partition(".")[0] in self._imported and is_users_module(module)
        }

    def _members_due(self) -> Iterator[tuple[ModuleType, dict[str, Any]]]:
        imported = self._imported_modules().values()
        for module in dict.fromkeys([*self._sent, *imported]):
            sent, members = self._sent.setdefault(module, set(_UNSENT)), vars(module)
            whole = module in imported or self._names & _DYNAMIC
            spare = {n for n in members if id(members[n]) not in self._live} if whole else set()
            if names := sorted((members.keys() & self._names | spare) - sent):
                sent.update(names)
                self._note_variables([members[name] for name in names])
                yield module, {name: members[name] for name in names}

    def _note_variables(self, values: list[Any]) -> None:
        for value in values:
            # A function or a module is copied even if one of its own variables can't be.
            is_code = isinstance(value, FunctionType | ModuleType | CACHED)
            if not is_code and id(value) not in self._live:
                self.variables[id(value)] = value

    def _note_function(self, function: FunctionType) -> None:
        names, imports = _names_in(function.__code__)
        self._names |= names
        self._functions.append(function)
        package = function.__globals__.get("__package__") or ""
        self._imported |= {(name or package).partition(".")[0] for name in imports}
        values = [function.__globals__[name] for name in names & function.__globals__.keys()]
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):  # It has no value yet.
                values.append(cell.cell_contents)
        self._note_variables([*values, *(function.__defaults__ or ())])

    def persistent_id(self, thing: Any) -> int | None:
        self._kinds.add(type(thing))
        if id(thing) in self._live and id(thing) not in self._apart:
            self._apart[id(thing)] = ~len(self._held), thing
            self._held.append(thing)
        elif id(thing) not in self._apart:
            if type(thing).__module__ not in _DATA_MODULES or isinstance(thing, type | ModuleType):
                return None
            if max(sys.getsizeof(thing), getattr(thing, "nbytes", 0)) < _BULK_BYTES:
                return None
            self._apart[id(thing)] = self._as_bulk(thing), thing
        return self._apart[id(thing)][0]

    def _as_bulk(self, thing: object) -> int | None:
        file = io.BytesIO()
        try:
            _DataPacker(file, pickle.HIGHEST_PROTOCOL).dump(thing)
        except Exception:  # It is more than data.
            return None
        self._bulks.append(shared_bulk(file.getvalue()))
        return len(self._bulks) - 1

    def _stand_in(self, thing: Any) -> Any:
        """For a widget, or a rule that reads one: what it is now. None for anything else."""
        if hasattr(type(thing), "without_widgets") and thing.live:
            self.readings += (now := thing.now()).live.readings
            return now.without_widgets()
        if type(thing).__module__.startswith("marimo.") and hasattr(type(thing), "value"):
            return StandIn(value=thing.value)  # marimo runs the cell again when it changes.
        if not is_widget(thing):
            return None
        traits = [Reading.of(thing, name) for name in thing.trait_names() if name[0] != "_"]
        read = [one for one in traits if one.trait in {"value", *self._names} - _MACHINERY]
        self.readings += read
        # A helper that is yet to be packed may want a bound.
        read += [one for one in traits if one.trait in {"min", "max", "step", "index"}]
        return StandIn(**{trait: value for _, trait, value in read})

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):
            # cloudpickle drops the file name, which an error needs to find the user's line.
            return marshal.loads, (marshal.dumps(thing),)
        if isinstance(thing, ModuleType):
            if not is_users_module(thing):
                self._libraries.add(thing.__name__)
                return NotImplemented
            self._sent.setdefault(thing, set(_UNSENT))
            return ModuleType, (thing.__name__,)
        if stand_in := self._stand_in(thing):
            self.originals.append(thing)
            return followed, (len(self.originals) - 1, stand_in)
        if isinstance(getattr(type(thing), "__del__", None), FunctionType):
            # A copy of a connection, say, would close the real one when it is dropped.
            raise pickle.PicklingError
        home = home_of(thing)
        if home and is_users_module(home):
            if isinstance(thing, CACHED):
                return new_cache, (thing.__wrapped__, thing.cache_parameters())
            if home.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(home)
                self._registered.append(home)
        elif home and (named := library_member(thing, home)):
            return getattr, named
        reduced = super().reducer_override(thing)
        if isinstance(thing, FunctionType) and reduced is not NotImplemented:
            self._note_function(thing)
        return _untracked(reduced) if isinstance(thing, type) else reduced


@functools.lru_cache(maxsize=256)
def _names_in(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """All the outside names and attributes in this code, and the modules that it imports.

    A relative import, which reaches into the code's own package, is given as "".
    """
    steps = [step for step in instructions(code) if step.opname != "EXTENDED_ARG"]
    # Python loads an import's count of dots, and then its list of names, just before it.
    pairs = zip(steps, steps[2:], strict=False)
    return (
        frozenset(name for part in nested_codes(code) for name in part.co_names),
        frozenset(
            "" if dots.argval else s.argval for dots, s in pairs if s.opname == "IMPORT_NAME"
        ),
    )


def library_member(thing: Any, home: ModuleType) -> tuple[ModuleType, str] | None:
    """Where a library keeps an object that is tied to its own state, as mpmath's `sqrt` is."""
    is_data = not callable(thing) and any("__reduce__" in vars(c) for c in type(thing).__mro__[:-1])
    if is_data or isinstance(thing, type | enum.Enum):
        return None
    if vars(home).get(getattr(thing, "__qualname__", "")) is thing:  # Pickle finds it by itself.
        return None
    library = sys.modules.get(home.__name__.partition(".")[0], home)
    return next(
        ((library, name) for name, member in vars(library).items() if member is thing), None
    )


def _untracked(reduced: Any) -> Any:
    """cloudpickle would unpack a class into the one that it came from, and so undo later edits."""
    if reduced is NotImplemented or len(reduced) <= 2:
        return reduced
    make, (*definition, _, extra), *rest = reduced
    return make, (*definition, None, extra), *rest
