"""The reference: pages of autodoc's directives for the public names, and the command's help."""

import contextlib
import inspect
import io
import os
import re
import textwrap
from types import ModuleType
from unittest import mock

import quetwidgets as qw
from quetwidgets import cli

_COLUMNS = re.compile(r"(?<=\n\n) {4}\S.*?\S? {2,}\S.*\n(?: {4}.*\n)*")
_INDEX = """\
Every public name, from its docstring. In a notebook, `?` after a name shows the same text.

.. toctree::
   :maxdepth: 1

"""


def pages() -> dict[str, str]:
    """The text of each page, by its name on the site."""
    made: dict[str, tuple[str, str]] = {}
    functions, errors, modules = [], [], {}
    for name in sorted(qw.__all__):
        thing = getattr(qw, name)
        if isinstance(thing, ModuleType):
            modules[name] = f"qw.{name}", _module(thing)
        elif not inspect.isclass(thing):
            functions.append(_entry(name, thing))
        elif issubclass(thing, Exception):
            errors.append(_class(thing))
        else:
            made[name.lower()] = f"qw.{name}", _class(thing)
    made["functions"] = "Functions", "".join(functions)
    results = _results([getattr(qw, name) for name in qw.__all__])
    made["results"] = "What they return", "".join(map(_class, results))
    made |= modules | {"errors": ("Errors", "".join(errors))}
    made["command"] = "The command", _command()
    made["index"] = "Every name", _INDEX + "".join(f"   {name}\n" for name in made)
    return {
        f"reference/{name}.rst": f"{_heading(title, '=')}.. currentmodule:: quetwidgets\n\n{body}"
        for name, (title, body) in made.items()
    }


def _heading(title: str, line: str) -> str:
    return f"{title}\n{line * len(title)}\n\n"


def _module(module: ModuleType) -> str:
    """Its docstring, the kind of rule that it holds, its functions, and then its rules."""
    things = {name: getattr(module, name) for name in module.__all__}
    rules = {name: thing for name, thing in things.items() if isinstance(thing, qw.Rule)}
    text = f".. automodule:: {module.__name__}\n\n"
    text += "".join(_class(kind) for kind in {type(rule) for rule in rules.values()})
    return text + "".join(
        _entry(name, things[name]) for name in sorted(things, key=rules.__contains__)
    )


def _entry(name: str, thing: object) -> str:
    if inspect.isroutine(thing):
        return f".. autofunction:: {name}\n\n"
    if _is_ours(type(thing)):
        lines = _with_lists(inspect.getdoc(thing).splitlines())
        return f".. data:: {name}\n\n" + "".join(f"   {line}\n" for line in lines) + "\n"
    return ""  # Plain data has no docstring, so its module's says what it is.


def _class(kind: type) -> str:
    # One that is only handed out is known by its home, and is shown without its arguments.
    name = kind.__name__
    path = name if name in qw.__all__ else f"{kind.__module__}::{name}()"
    if issubclass(kind, Exception):
        return f".. autoexception:: {path}\n\n"
    members = ", ".join(_members(kind))
    listed = f"   :members: {members}\n   :undoc-members:\n" if members else ""
    return f".. autoclass:: {path}\n{listed}\n"


def _is_ours(kind: type) -> bool:
    return kind.__module__.startswith("quetwidgets.")


def _members(kind: type) -> list[str]:
    """What tab completion offers. Fields and traits are left to the class's own docstring."""
    if kind is qw.Board:
        blank = qw.Board(qw.Arrangement.sample())
    else:  # Only an instance calls its own `__dir__`. Nothing runs on this one.
        blank = object.__new__(kind) if inspect.isfunction(kind.__dir__) else kind
    own = {
        name
        for base in filter(_is_ours, kind.__mro__)
        for name, member in vars(base).items()
        if inspect.isroutine(member) or isinstance(member, property)
    }
    return [name for name in dir(blank) if name in own and not name.startswith("_")]


def _results(things: list[object]) -> list[type]:
    """The classes with an example of their own that these return, or that those return in turn."""
    found: list[type] = []
    for thing in things:  # The list grows.
        members = [getattr(thing, n) for n in _members(thing)] if inspect.isclass(thing) else []
        for member in [thing, *members]:
            function = inspect.unwrap(getattr(member, "fget", member))
            returned = getattr(function, "__annotations__", {}).get("return")
            for name in re.findall(r"\w+", str(returned)):
                kind = getattr(inspect.getmodule(function), name, None)
                is_told = inspect.isclass(kind) and _is_ours(kind) and ">>>" in (kind.__doc__ or "")
                if is_told and kind not in things and not issubclass(kind, qw.Rule):
                    things.append(kind)
                    found.append(kind)
    return sorted(found, key=lambda kind: kind.__name__)


def _with_lists(lines: list[str]) -> list[str]:
    """A docstring's indented columns of names and meanings, as the fields that Sphinx lays out."""

    def fields(block: re.Match[str]) -> str:
        rows = re.findall(r"^(\S.*?) {2,}(.*(?:\n .*)*)", textwrap.dedent(block[0]), re.M)
        return "".join(f":`{name}`: {' '.join(words.split())}\n" for name, words in rows)

    return _COLUMNS.sub(fields, "\n".join(lines) + "\n").splitlines()


def rewrite_docstring(app, what, name, thing, options, lines: list[str]) -> None:
    lines[:] = _with_lists(lines)


def _command() -> str:
    parts = []
    for words in [[], *([name] for name in cli._PURPOSES)]:
        with (
            mock.patch.dict(os.environ, COLUMNS="84", NO_COLOR="1"),
            contextlib.redirect_stdout(io.StringIO()) as said,
            contextlib.suppress(SystemExit),
        ):
            cli.main([*words, "--help"])
        heading = _heading(f"quetwidgets {words[0]}", "-") if words else ""
        parts.append(
            f"{heading}.. code-block:: text\n\n{textwrap.indent(said.getvalue(), '   ')}\n"
        )
    return "".join(parts)
