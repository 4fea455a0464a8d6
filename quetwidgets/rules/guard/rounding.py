"""Keeping a rounded float, or a numpy integer that has wrapped round, out of a rule's answer.

A function that is plainly a formula is answered by that formula. Any other is compiled again, with
its helpers, so that each step that could lose digits is watched. Without its source text, only
the sizes of its input and its result can be.
"""

import ast
import contextlib
import copy
import marshal
import math
import operator
import sys
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from quetwidgets.errors import Uncomputable, is_users_file
from quetwidgets.rules.results import read_ahead
from quetwidgets.rules.source import enclosed, instructions, nested_codes, own_source

_LARGE = 2**53
_FLOAT = "a float in it has lost digits. Keep to integers: use // in place of /, and math.isqrt"
_NUMPY = "a numpy integer in it has overflowed. Use Python's own, as in int(x) or dtype=object"
_HERE = "\0rounding"  # Stands for this module among the constants of watched code.

_LOGS = {"log", "log2", "log10"}
_ROOTS = {"sqrt", "cbrt", "pow"}
_MAKING = {*_LOGS, *_ROOTS, "float", "exp", "sin", "cos", "tan", "hypot", "fmod"}
_ROUNDING = {"int", "round", "floor", "ceil", "trunc", "rint", "divmod"}
_GROWING = {"sum", "prod", "cumsum", "cumprod", "dot", "matmul", "matrix_power", "polyval"}
_GROWING |= {"add", "subtract", "multiply", "power", "square", "outer", "convolve"}
_OPERATORS: dict[type, str] = {ast.Div: "truediv", ast.Pow: "pow", ast.Mod: "mod"}
_OPERATORS |= {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "floordiv"}
_OPERATORS |= {ast.MatMult: "matmul", ast.LShift: "lshift"}


class _Lost(BaseException):
    """It passes a rule's own `except Exception`."""


class Watch(NamedTuple):
    """How a function is kept exact.

    meaning  the formula that it plainly is, if it is one
    codes    watched code in place of plain, both marshalled
    blind    whether some code that uses floats has no source text
    numpy    whether some code that may use numpy has none
    """

    meaning: Any = None
    codes: tuple[tuple[bytes, bytes], ...] = ()
    blind: bool = False
    numpy: bool = False

    def load(self, data: bytes) -> CodeType:
        """As `marshal.loads`, for code."""
        code: CodeType = marshal.loads(data)
        swaps = ((marshal.loads(plain), watched) for plain, watched in self.codes)
        return next((_tied(marshal.loads(new)) for old, new in swaps if old == code), code)

    def call(self, function: Callable[..., Any], m: int, *at: Any) -> Any:
        if self.meaning:
            return self._by_formula(function, m, *at)
        try:
            found = read_ahead(function(m, *at))
        except _Lost as lost:
            raise Uncomputable(str(lost)) from None
        if self.blind and _is_large((m, found), 2):
            raise Uncomputable(_FLOAT.replace("has lost", "may have lost"))
        return found

    def _by_formula(self, function: Callable[..., Any], m: int, *at: Any) -> Any:
        try:
            found = self.meaning(m, *at)
        except Uncomputable:
            raise
        except Exception:
            function(m, *at)  # Its own error names the user's line.
            raise
        return type(function(m, *at))(found) if isinstance(found, tuple) else found


def watch_for(functions: list[Any], floats: bool, numpy: bool) -> Watch | None:
    """For a rule's functions, and whether its data holds floats or numpy. None if all is safe."""
    functions = [f for f in functions if is_users_file(f.__code__.co_filename)]
    floating = [f for f in functions if _uses_floats(f.__code__)]
    if not (numpy or floats or floating):
        return None
    codes = {f.__code__: _watched(f, numpy) for f in functions}
    return Watch(
        codes=tuple((marshal.dumps(old), marshal.dumps(new)) for old, new in codes.items() if new),
        blind=any(codes[f.__code__] is None for f in floating),
        numpy=numpy and not (codes and all(codes.values())),
    )


@lru_cache(maxsize=256)
def _uses_floats(code: CodeType) -> bool:
    return any(
        step.argrepr in {"/", "/="}
        or type(step.argval) is float
        or (step.opname in {"LOAD_ATTR", "LOAD_METHOD"} and step.argval in {*_MAKING, "pi", "e"})
        or (step.opname == "LOAD_GLOBAL" and step.argval in _MAKING - {"pow"})
        for step in instructions(code)
    )


def _watched(function: FunctionType, numpy: bool) -> CodeType | None:
    code, source = function.__code__, own_source(function)
    if source is None:
        return None
    node: Any = _Rewriter(numpy).visit(copy.deepcopy(source.node))
    outer: Any = enclosed(node if isinstance(node, ast.stmt) else ast.Expr(node), code)
    # Inside its class too, for the sake of private names.
    if owner := next((part for part in source.ancestors if isinstance(part, ast.ClassDef)), None):
        outer, inner = ast.parse(f"class {owner.name}: pass").body[0], outer
        outer.body = [inner]
    try:
        module = ast.fix_missing_locations(ast.Module([outer], []))
        compiled = compile(module, code.co_filename, "exec", dont_inherit=True)
    except (SyntaxError, RecursionError):
        return None
    marks = operator.attrgetter("co_name", "co_firstlineno", "co_freevars", "co_varnames")
    return next((part for part in nested_codes(compiled) if marks(part) == marks(code)), None)


def _tied(code: CodeType) -> CodeType:
    def tie(constant: object) -> object:
        if isinstance(constant, CodeType):
            return _tied(constant)
        return (
            sys.modules[__name__] if isinstance(constant, str) and constant == _HERE else constant
        )

    return code.replace(co_consts=tuple(map(tie, code.co_consts)))


class _Rewriter(ast.NodeTransformer):
    """`a / b` becomes `operate("truediv", a, b)`, and `int(x)` becomes `apply("int", int, x)`."""

    def __init__(self, numpy: bool) -> None:
        self._numpy = numpy

    def _through(self, helper: str, name: str, node: ast.AST, *args: ast.expr) -> ast.Call:
        function = ast.Attribute(ast.Constant(_HERE), helper, ast.Load())
        return ast.copy_location(ast.Call(function, [ast.Constant(name), *args], []), node)

    def _is_doubtful(self, op: ast.operator, *sides: ast.expr) -> bool:
        literals = {type(side.value) for side in sides if isinstance(side, ast.Constant)}
        floats = isinstance(op, ast.Div) or (isinstance(op, ast.Pow) and int not in literals)
        return type(op) in _OPERATORS and (self._numpy or floats or float in literals)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not self._is_doubtful(node.op, node.left, node.right):
            return node
        return self._through("operate", _OPERATORS[type(node.op)], node, node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        acts = any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(node.target))
        if acts or not self._is_doubtful(node.op, node.value):
            return node
        old, name = copy.copy(node.target), _OPERATORS[type(node.op)]
        old.ctx = ast.Load()
        new = self._through("operate", f"i{name}", node, old, node.value)
        return ast.copy_location(ast.Assign([node.target], new), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if name not in _MAKING | _ROUNDING and not (self._numpy and name in _GROWING):
            return node
        call = self._through("apply", name, node, node.func, *node.args)
        call.keywords = node.keywords
        return call

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        """A pattern takes no calls."""
        node.body = [*map(self.visit, node.body)]
        return node


def _is_large(x: Any, margin: int = 1) -> bool:
    if isinstance(x, list | tuple | set):
        return any(_is_large(item, margin) for item in x)
    if isinstance(x, int | float):
        return _LARGE <= margin * abs(x) < math.inf
    return _kind(x) in {"i", "u", "f"} and bool((abs(x) >= _LARGE // margin).any())


def _kind(x: Any) -> str:
    return "f" if isinstance(x, float) else getattr(getattr(x, "dtype", None), "kind", "")


def operate(name: str, a: Any, b: Any) -> Any:
    run = getattr(operator, name)
    before = a.copy() if name[0] == "i" and hasattr(a, "dtype") else a
    found = run(a, b)
    if type(found) is int or (type(found) is float and max(abs(a), abs(b), abs(found)) < 2**52):
        return found
    kind, margin = _kind(found), 2 if name.endswith("pow") else 1
    if kind == "f" and (_is_large(before, margin) or _is_large(b) or _is_large(found)):
        raise _Lost(_FLOAT)
    if (
        kind in {"i", "u"}
        and not found.ndim
        and name.endswith(("add", "sub", "mul"))
        and "mat" not in name
    ):
        if run(int(before), int(b)) != int(found):
            raise _Lost(_NUMPY)
    elif kind in {"i", "u"} and not name.endswith(("mod", "floordiv")):
        is_shift = name.endswith("lshift")
        _compare(found, lambda x: x * 2.0**b if is_shift else run(x, b), before)
    return found


def apply(name: str, function: Any, /, *args: Any, **options: Any) -> Any:
    found = function(*args, **options)
    if len(args) == 1 and type(args[0]) in (int, float) and abs(args[0]) < 2**40:
        return found
    if name in _ROUNDING:
        lost = any(_kind(x) == "f" and _is_large(x) for x in args)
    elif name in _LOGS:  # Its few digits matter only beside a whole number.
        is_near = type(found) is float and abs(math.remainder(found, 1)) < 1e-12
        lost = is_near and _is_large(args[0], 64)
    else:
        margin = 2 if name in _ROOTS else 1
        lost = _kind(found) == "f" and any(_is_large(x, margin) for x in args)
    if lost:
        raise _Lost(_FLOAT)
    if name in _GROWING and _kind(found) in {"i", "u"}:
        options = {key: value for key, value in options.items() if key not in {"dtype", "out"}}
        if _kind(owner := getattr(function, "__self__", None)):
            _compare(found, lambda x: getattr(x, name)(*args, **options), owner)
        elif args and not is_users_file(getattr(function, "__code__", apply.__code__).co_filename):
            _compare(found, lambda x: function(x, *args[1:], **options), args[0])
    return found


def _compare(found: Any, redo: Callable[[Any], Any], first: Any) -> None:
    """Do it again in floats, which are rough but never wrap round."""
    import numpy

    with numpy.errstate(all="ignore"), contextlib.suppress(TypeError, ValueError):
        gap = numpy.abs(redo(numpy.array(first, dtype=float)) - found)
        if not (gap < 2.0 ** (8 * found.dtype.itemsize - 1)).all():
            raise _Lost(_NUMPY)
