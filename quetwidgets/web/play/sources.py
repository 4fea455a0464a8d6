"""A function as source text, with the helpers, constants and imports that it uses.

Bytecode does not cross from one version of Python to another, but text does, and so does pickled
data. So this is a pickle, the `ties`, in which each function's code is one of the `texts`.
"""

import ast
import base64
import copy
import importlib
import io
import pickle
import sys
from types import FunctionType, ModuleType
from typing import Any, cast

from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.errors import is_users_file, is_users_module
from quetwidgets.rules.guard.freeze import CACHED, home_of, library_member
from quetwidgets.rules.guard.parcel import Thawed
from quetwidgets.rules.guard.snapshot import new_cache
from quetwidgets.rules.rule import Rule
from quetwidgets.rules.source import enclosed, instructions, own_source
from quetwidgets.web.play import rebuild
from quetwidgets.web.play.contents import OUTSIDE, has_module

MOST_BYTES = 1_000_000
_PLAIN_DATA = "Work out what it needs beforehand, as plain numbers, lists, sets or dicts"
_NOT_COPIED = {
    *("__dict__", "__weakref__", "__module__", "__doc__", "__firstlineno__"),
    *("__annotations__", "__annotate_func__", "__annotations_cache__", "__static_attributes__"),
}


class Homebound(Exception):
    """Why a rule can't go to a page, and the cure. It follows the rule's name in a sentence."""


class _Text(str):
    """Source, which is kept where it can be read."""


def source_of(thing: object) -> Json:
    file = io.BytesIO()
    writer = _Writer(file)
    try:
        writer.dump(thing)
    except Homebound:
        raise
    except Exception:  # An object says in its own way that it can't be pickled.
        kind = writer.last.__name__
        raise Homebound(f"uses something that can't be copied ({kind}). {_PLAIN_DATA}") from None
    if file.tell() + sum(map(len, writer.texts)) > MOST_BYTES:
        raise Homebound(
            f"uses over {MOST_BYTES // 10**6} MB of data. Let it work out its values as it is asked"
        )
    ties = base64.b64encode(file.getvalue()).decode()
    return {"texts": list(writer.texts), "ties": ties, "sympy": "sympy" in writer.libraries}


def frozen_function(rule: Rule) -> Any:
    """A rule's function with its helpers as they were when it was assigned."""
    function = rule.body.parcel.code.function
    return function.function if isinstance(function, Thawed) else function


class _Writer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self.texts: dict[str, int] = {}
        self.libraries: set[str] = set()
        self.last: type = object
        self._scopes: dict[int, dict[str, Any]] = {}

    def persistent_id(self, thing: object) -> int | str | tuple[Any, ...] | None:
        if type(thing) in {set, frozenset} and {*map(type, cast(set[Any], thing))} == {str}:
            # Its own order differs from run to run, and the rule's mark would too.
            return type(thing), sorted(cast(set[str], thing))
        if type(thing) is _Text:
            return self.texts.setdefault(str(thing), len(self.texts))
        is_maker = type(thing) is FunctionType and rebuild.MAKERS.get(thing.__name__) is thing
        return getattr(thing, "__name__", None) if is_maker else None

    def reducer_override(self, thing: Any) -> Any:
        self.last = type(thing)
        if isinstance(thing, ModuleType):
            return self._module(thing)
        if isinstance(thing, FunctionType) and _is_authors(thing):
            return self._function(thing)
        if isinstance(thing, Game):
            raise Homebound("uses a game. Let it read the board through `at`: lambda m, at: ...")
        if isinstance(thing, Rule):
            return _rule(thing)
        if isinstance(thing, staticmethod | classmethod):
            return type(thing), (thing.__func__,)
        if isinstance(thing, property):
            return property, (thing.fget, thing.fset)
        home = home_of(thing)
        if home is not None and not is_users_module(home):
            self._need(home.__name__)
            named = library_member(thing, home)
            return (getattr, named) if named else NotImplemented
        if isinstance(thing, CACHED):
            return new_cache, (thing.__wrapped__, thing.cache_parameters())
        return _class(thing) if isinstance(thing, type) else NotImplemented

    def _need(self, module: str) -> None:
        library = module.partition(".")[0]
        if library in OUTSIDE:
            raise Homebound(f"reaches outside Python, through {library}. {_PLAIN_DATA}")
        if not has_module(module):
            raise Homebound(
                f"uses {library}, which a page does not have. Use plain Python, modules such as "
                "math and itertools, mpmath or sympy. Make its values plain, as by int or tolist"
            )
        self.libraries.add(library)

    def _module(self, module: ModuleType) -> Any:
        if not is_users_module(module):
            self._need(module.__name__)
            return importlib.import_module, (module.__name__,)
        # Freezing has left it only the members that the rule's code names.
        members = {k: v for k, v in sorted(vars(module).items()) if not k.startswith("__")}
        made = rebuild.new_module, (module.__name__,)
        return *made, members, None, None, rebuild.fill_members

    def _function(self, function: FunctionType) -> Any:
        code, found = function.__code__, function.__globals__
        steps = instructions(code)
        names = {step.argval for step in steps if step.opname in {"LOAD_GLOBAL", "LOAD_NAME"}}
        if outside := sorted(names & {"open", "input"} - found.keys()):
            raise Homebound(f"reaches outside Python, through {outside[0]}. {_PLAIN_DATA}")
        for module in (step.argval for step in steps if step.opname == "IMPORT_NAME"):
            if not module or is_users_module(sys.modules.get(module)):
                raise Homebound(
                    f"imports {module or 'a module of yours'} inside a function. Import it at "
                    "the top of the cell or the file"
                )
            self._need(module)
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        state = (
            {name: found[name] for name in sorted(names & found.keys())},
            {name: cell.cell_contents for name, cell in cells},
            function.__defaults__,
            function.__kwdefaults__,
            vars(function),
        )
        made = (*_text_of(function), self._scopes.setdefault(id(found), {}))
        return rebuild.new_function, made, state, None, None, rebuild.fill_function


def _is_authors(function: FunctionType) -> bool:
    """Libraries make functions by `exec` too, whose files have no telling names."""
    home = home_of(function)
    is_named = getattr(home, function.__qualname__, None) is function and not is_users_module(home)
    return is_users_file(function.__code__.co_filename) and not is_named


def _rule(rule: Rule) -> Any:
    """As its recipe, its formula as a saved game holds that, or its function."""
    why, stored = rule.own_why and frozen_function(rule.own_why), rule.body.stored()
    body = rule.recipe or (stored if rule.is_typed and stored else frozen_function(rule))
    return rebuild.new_rule, (body, rule.label, why)


def _class(made: type) -> Any:
    if type(made) is not type or issubclass(made, tuple) or hasattr(made, "__dataclass_fields__"):
        raise Homebound(f"uses {made.__name__}, which is more than a plain class. {_PLAIN_DATA}")
    members = {name: member for name, member in vars(made).items() if name not in _NOT_COPIED}
    shell = rebuild.new_class, (made.__name__, made.__bases__)
    return *shell, members, None, None, rebuild.fill_members


def _text_of(function: FunctionType) -> tuple[_Text, int]:
    """A text that defines the function and nothing else, and how deep in it that is."""
    code, source = function.__code__, own_source(function)
    if source is None:
        name = "a lambda" if code.co_name == "<lambda>" else code.co_name
        raise Homebound(
            f"needs the source text of {name}, and Python has none. Define it in an ordinary cell "
            "or in a file, not under eval, exec, %%time or python -c, and assign the rule again"
        )
    if isinstance(source.node, ast.Lambda):
        text = f"({source.text})"
    else:
        node = copy.copy(source.node)
        node.decorator_list = []
        text = ast.unparse(node)
    if not code.co_freevars:
        return _Text(text), 1
    return _Text(ast.unparse(enclosed(ast.parse(text).body[0], code))), 2
