"""The reference: pages of autodoc's directives for the public names, and the command's help."""

import contextlib
import inspect
import io
import os
import textwrap
from types import ModuleType
from unittest import mock

import quetwidgets as qw
from quetwidgets import cli
from quetwidgets.rules.named import NamedRule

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
            functions.append(_entry(qw, name))
        elif issubclass(thing, Exception):
            errors.append(_entry(qw, name))
        else:
            made[name.lower()] = f"qw.{name}", _entry(qw, name)
    made["functions"] = "Functions", "".join(functions)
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
    names = sorted(module.__all__, key=lambda name: isinstance(getattr(module, name), NamedRule))
    return f".. automodule:: {module.__name__}\n\n" + "".join(_entry(module, n) for n in names)


def _entry(module: ModuleType, name: str) -> str:
    thing = getattr(module, name)
    if isinstance(thing, NamedRule):
        words = "".join(f"\\{sign}" if sign in "*`|_\\" else sign for sign in thing.definition)
        return f".. data:: {name}\n\n   {words}\n\n"
    if inspect.isclass(thing):
        if issubclass(thing, Exception):
            return f".. autoexception:: {name}\n\n"
        members = ", ".join(_members(thing))
        listed = f"   :members: {members}\n   :undoc-members:\n"
        return f".. autoclass:: {name}\n{listed if members else ''}\n"
    if callable(thing):
        return f".. autofunction:: {name}\n\n"
    if _is_ours(type(thing)):
        return f".. data:: {name}\n\n{textwrap.indent(inspect.getdoc(thing), '   ')}\n\n"
    return ""  # Plain data has no docstring, so its module's says what it is.


def _is_ours(kind: type) -> bool:
    return kind.__module__.startswith("quetwidgets.")


def _members(kind: type) -> list[str]:
    """What tab completion offers. Fields and traits are left to the class's own docstring."""
    if kind is qw.Board:
        blank = qw.Board(qw.Arrangement.sample())
    else:  # An instance on which nothing has run, so no room is opened.
        blank = kind if issubclass(kind, tuple) else object.__new__(kind)
    own = {
        name
        for base in filter(_is_ours, kind.__mro__)
        for name, member in vars(base).items()
        if inspect.isroutine(member) or isinstance(member, property)
    }
    return [name for name in dir(blank) if name in own and not name.startswith("_")]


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
