"""Making a function again from its source, in another version of Python."""

import base64
import io
import linecache
import pickle
import warnings
from hashlib import blake2s
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from quetwidgets import alter, classes
from quetwidgets.core.stored import Json, Stored
from quetwidgets.files.stored_rules import named_rule, read_formula
from quetwidgets.rules.bodies import Formula, Named, record_of
from quetwidgets.rules.call import Code
from quetwidgets.rules.guard.snapshot import new_cache
from quetwidgets.rules.rule import Rule, formula

FILE = "<rule "
"""How the file name of each such function begins."""


def rebuild(source: Json) -> Any:
    """What `sources.source_of` was given. It runs code, so only the author's own may come here."""

    class Reader(pickle.Unpickler):
        def persistent_load(self, key: int | str | tuple[Any, ...]) -> Any:
            if isinstance(key, tuple):
                return key[0](key[1])
            return MAKERS[key] if isinstance(key, str) else source["texts"][key]

        def find_class(self, module: str, name: str) -> Any:
            return _of_release_2(module, name) or super().find_class(module, name)

    return Reader(io.BytesIO(base64.b64decode(source["ties"]))).load()


def new_rule(body: Any, label: str, why: Any = None) -> Rule:
    """From a recipe, a stored formula or a function."""
    if isinstance(body, tuple):
        rule = named_rule(record_of(body))
    elif isinstance(body, dict):
        rule = Rule.of(Formula(read_formula(Stored(body)["formula"], python=False)), label)
    else:
        rule = Rule(body, label)
    return Rule(rule, why=why) if why else rule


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


def new_module(name: str) -> ModuleType:
    return ModuleType(name)


def new_class(name: str, bases: tuple[type, ...]) -> type:
    return type(name, bases, {"__module__": "__main__"})


def fill_members(thing: object, members: dict[str, Any]) -> None:
    for name, member in members.items():
        setattr(thing, name, member)


_MAKERS = new_rule, new_function, fill_function, new_cache, new_module, new_class, fill_members
MAKERS: dict[str, Any] = {maker.__name__: maker for maker in _MAKERS}
"""A pickle calls these by their bare names, so that it holds no path of this package's."""


class _RuleOfRelease2(Rule):
    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.get("recipe"):
            self._take(Named(record_of(state["recipe"])), state["label"])
        elif "_meaning" in state:
            self._take(Formula(state["_meaning"]), state["label"])
        self.own_why = state["_why"]


def _of_release_2(module: str, name: str) -> Any:
    """What stands today for a name in the pickles that release 2 put in notebooks."""
    package, _, rest = module.removeprefix("quetwidgets.").partition(".")
    if module == "quetwidgets.sharing.playing.rebuilding":
        return MAKERS.get(name)
    if module != f"quetwidgets.{package}.{rest}":
        return None
    if package in {"classes", "alter"} and name == "rebuilt":
        return lambda recipe: new_rule(recipe, "")
    if package in {"classes", "alter"}:
        return getattr(classes if package == "classes" else alter, name, None)
    return {
        ("rules.rule", "Rule"): _RuleOfRelease2,
        ("rules.calling", "Code"): Code,
        ("rules.isolation.stops", "Stops"): dict,
        ("formulas.bridge", "formula"): formula,
    }.get((f"{package}.{rest}", name))
