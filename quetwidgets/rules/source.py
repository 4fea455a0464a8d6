"""Finding the text that a function was written as."""

import ast
import dis
import inspect
import linecache
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from quetwidgets.errors import is_users_file
from quetwidgets.words import quote

Definition = ast.Lambda | ast.FunctionDef
Span = tuple[tuple[int, int], tuple[int, int]]


class Source(NamedTuple):
    """A function's text and syntax, and the syntax around it from the inside out."""

    text: str
    node: Definition
    ancestors: tuple[ast.AST, ...]


def code_of(function: Callable[..., Any]) -> CodeType | None:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code if isinstance(code, CodeType) else None


def nested_codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_codes(constant)


@lru_cache(maxsize=256)
def instructions(code: CodeType) -> tuple[dis.Instruction, ...]:
    """Its bytecode, and then that of the functions inside it."""
    return tuple(step for part in nested_codes(code) for step in dis.get_instructions(part))


def enclosed(statement: ast.stmt, code: CodeType) -> ast.stmt:
    """A function's definition, inside another that has its free variables."""
    outer = ast.parse(f"def closure({', '.join(code.co_freevars)}): pass").body[0]
    assert isinstance(outer, ast.FunctionDef)
    is_global = isinstance(statement, ast.FunctionDef) and code.co_name not in code.co_freevars
    outer.body = [ast.Global([code.co_name]), statement] if is_global else [statement]
    return outer


def own_source(function: FunctionType) -> Source | None:
    """As `find_source`, but that a decorator's wrapper is not taken for what it wraps."""
    bare = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    return find_source(bare)


def find_source(function: Callable[..., Any]) -> Source | None:
    """The source of a function of the user's; None under `eval`, `%%time` and the like."""
    code = code_of(function)
    if code is None or not is_users_file(code.co_filename):
        return None
    text = _text_of(code, getattr(inspect.unwrap(function), "__globals__", {}).get("__file__"))
    spans = [
        ((first, left), (last, right))
        for first, last, left, right in code.co_positions()
        if first and last and left is not None and right and (first, left) != (last, right)
    ]
    # Lambdas may share a line: ours is the innermost one whose body holds all our instructions.
    for node, ancestors in reversed(_definitions(text).get(code.co_firstlineno, [])):
        if getattr(node, "name", "<lambda>") != code.co_name:
            continue
        if isinstance(node, ast.FunctionDef) or _holds(node, spans, code):
            return Source(_segment(text, node), node, ancestors)
    return None


def _text_of(code: CodeType, module_file: object) -> str:
    """A file may have been edited, and reloaded or not, so its text has to compile to this code."""
    file = code.co_filename
    text = "".join(linecache.getlines(file))
    if file != module_file or code in _compiled(text):
        return text
    linecache.checkcache(file)
    text = "".join(linecache.getlines(file))
    return text if code in _compiled(text) else ""


@lru_cache(maxsize=16)
def _compiled(text: str) -> frozenset[CodeType]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return frozenset(nested_codes(compile(text, "", "exec", dont_inherit=True)))
    except (SyntaxError, ValueError, RecursionError):
        return frozenset()


def _holds(node: ast.Lambda, spans: list[Span], code: CodeType) -> bool:
    def extent(part: ast.expr) -> Span:
        return (part.lineno, part.col_offset), (part.end_lineno or 0, part.end_col_offset or 0)

    if not spans:  # Python 3.12 keeps no place for a lambda that only returns a constant.
        return isinstance(node.body, ast.Constant) and (node.body.value,) == code.co_consts[-1:]
    start, end = extent(node.body)
    # Some Pythons give the `return` the span of the whole lambda.
    own = [span for span in spans if span != extent(node)]
    return bool(own) and all(start <= first and last <= end for first, last in own)


def _segment(text: str, node: Definition) -> str:
    # ast.get_source_segment splits the whole file anew for each call.
    lines = [line.encode() for line in text.split("\n")[node.lineno - 1 : node.end_lineno]]
    lines[-1] = lines[-1][: node.end_col_offset]
    lines[0] = lines[0][node.col_offset :]
    return "\n".join(line.decode(errors="replace") for line in lines)


@lru_cache(maxsize=16)
def _definitions(text: str) -> dict[int, list[tuple[Definition, tuple[ast.AST, ...]]]]:
    """The functions that begin on each line, outer ones first."""
    found: dict[int, list[tuple[Definition, tuple[ast.AST, ...]]]] = {}
    try:
        queue: list[tuple[ast.AST, tuple[ast.AST, ...]]] = [(ast.parse(text), ())]
    except (SyntaxError, ValueError, RecursionError):
        return found
    for node, ancestors in queue:
        if isinstance(node, Definition):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            found.setdefault(first, []).append((node, ancestors))
        queue += [(child, (node, *ancestors)) for child in ast.iter_child_nodes(node)]
    return found


def label_of(function: Callable[..., Any], source: Source | None) -> str:
    """One line that stands for a function: its own text where there is one, else its name."""
    if source is not None:
        if isinstance(source.node, ast.Lambda):
            return ast.unparse(source.node) if "\n" in source.text else source.text
        body = source.node.body[1:] if ast.get_docstring(source.node) else source.node.body
        steps = "; ".join(" ".join(ast.unparse(step).split()) for step in body)
        return f"{source.node.name}({ast.unparse(source.node.args)}): {steps}"
    if isinstance(function, partial):
        fixed = [*map(quote, function.args)]
        fixed += [f"{name}={quote(value)}" for name, value in function.keywords.items()]
        return f"{label_of(function.func, None)}({', '.join(fixed)})"
    name = getattr(function, "__name__", type(function).__name__)
    return "a lambda with no source text" if name == "<lambda>" else str(name)


@lru_cache(maxsize=1024)
def lambda_in(label: str) -> tuple[tuple[str, ...], str] | None:
    """The parameters and the body, if a label is a lambda. A file keeps no more than the label."""
    try:
        with warnings.catch_warnings(action="ignore"):
            node = ast.parse(label, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    if not isinstance(node, ast.Lambda):
        return None
    return tuple(ast.unparse(node.args).split(", ")), label.partition(":")[2].strip()
