"""Source that is quick to import, for a page whose Python could not be compiled beforehand.

Most functions of a module are never called as a page starts. So each becomes a stub that holds its
text, which `on_first_call` compiles when it is needed.
"""

import ast
import re
import warnings
from pathlib import Path

from quetwidgets.web.play import on_first_call

_MODULE = "_on_first_call"
_SHORTEST = 120
_DEFINITION = re.compile(rb"(?<=\n\n)(?=@|class |def )")
# A stub would lack these functions' cells, or stand between them and their callers.
_KEPT_WHOLE = re.compile(r"\b(super|__class__|_getframe\w*|currentframe|stacklevel)\b")


def stubbed(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files with stubs for their functions, and the module that those call."""
    found = {f"{_MODULE}.py": Path(on_first_call.__file__).read_bytes()}
    for path, data in files.items():
        # The encodings load before anything can be imported, and Pyodide reads its own functions.
        is_open = path.endswith(".py") and not path.startswith(("encodings/", "_pyodide/"))
        found[path] = _module(data) if is_open else data
    return found


def _module(data: bytes) -> bytes:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(data.decode())
    except (SyntaxError, ValueError):  # The page's Python is newer than this one.
        pieces = _DEFINITION.split(data)
        return b"".join(map(_module, pieces)) if pieces[1:] else data
    lines = [line.decode() for line in data.splitlines(keepends=True)]
    for top in reversed(tree.body):
        owner = top.name if isinstance(top, ast.ClassDef) else ""
        for node in reversed(top.body) if isinstance(top, ast.ClassDef) else [top]:
            is_generic = any(getattr(one, "type_params", ()) for one in (top, node))
            if isinstance(node, ast.FunctionDef) and not is_generic:
                text = "".join(lines[(place := slice(node.lineno - 1, node.end_lineno))])
                if len(text) >= _SHORTEST and not _KEPT_WHOLE.search(text):
                    lines[place] = [_stub(node, owner, text)]
    return "".join(lines).encode()


def _stub(node: ast.FunctionDef, owner: str, text: str) -> str:
    """What follows a function's decorators. It has the same parameters, and passes them on."""
    given, indent = node.args, text[: node.col_offset]
    passed = [one.arg for one in (*given.posonlyargs, *given.args)]
    passed += [f"*{given.vararg.arg}"] if given.vararg else []
    passed += [f"{one.arg}={one.arg}" for one in given.kwonlyargs]
    passed += [f"**{given.kwarg.arg}"] if given.kwarg else []
    # An annotation is compiled as a function of its own. Only `register` reads them.
    if not any("register" in ast.unparse(one) for one in node.decorator_list):
        for one in (*given.posonlyargs, *given.args, *given.kwonlyargs):
            one.annotation = None
    whole, module = f"class {owner}:\n{text}" if owner else text, f"__import__({_MODULE!r})"
    call = f"{module}.compiled({whole!r})({', '.join(passed)})"
    body = f"return (yield from {call})" if "yield" in text and _yields(node) else f"return {call}"
    return f"{indent}@{module}.stub\n{indent}def {node.name}({ast.unparse(given)}): {body}\n"


def _yields(node: ast.AST) -> bool:
    scopes = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
    parts = (part for part in ast.iter_child_nodes(node) if not isinstance(part, scopes))
    return isinstance(node, ast.Yield | ast.YieldFrom) or any(map(_yields, parts))
