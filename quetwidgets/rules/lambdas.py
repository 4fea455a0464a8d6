"""Recognizing a function that is plainly a formula, from its syntax. It is never called."""

import ast
import builtins
import math
import sys
from functools import partial, reduce
from itertools import pairwise
from types import FunctionType, ModuleType
from typing import Any

from quetwidgets.errors import FormulaError
from quetwidgets.formulas.alterations.record import AlterationRecord
from quetwidgets.formulas.classes.record import ClassRecord
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.python import PYTHON
from quetwidgets.formulas.terms import LETTERS, Term, make, number
from quetwidgets.rules.guard.snapshot import StandIn
from quetwidgets.rules.source import find_source
from quetwidgets.rules.widgets import is_widget

_OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "mod",
    ast.Pow: "^",
    ast.USub: "neg",
    ast.Not: "not",
    ast.And: "and",
    ast.Or: "or",
    ast.Eq: "=",
    ast.NotEq: "≠",
    ast.Lt: "<",
    ast.Gt: ">",
    ast.LtE: "≤",
    ast.GtE: "≥",
}
_READS = {"row": "row", "column": "column", "neighbors": "neighbors", "n": "size", "number": "own"}
_COLLECTIONS = (set, frozenset, tuple, list)


class _NotPlain(Exception):
    pass


def recognized(function: Any, first: Term | None = None) -> Meaning | None:
    """The formula of a lambda, or of a function with one `return`, with its constants as now.

    In a function of two numbers, `first` stands for the first.
    """
    if type(function) is partial and len(function.args) == 1:
        return recognized(function.func, number(function.args[0]))
    if type(function) is not FunctionType or hasattr(function, "__wrapped__"):
        return None
    source = find_source(function)
    if source is None:
        return None
    body: Any = source.node.body
    if isinstance(source.node, ast.FunctionDef):
        steps = body[1:] if ast.get_docstring(source.node) else body
        body = steps[0].value if len(steps) == 1 and isinstance(steps[0], ast.Return) else None
    try:
        return Meaning(_Reader(function, first).result(body), python=True)
    except (_NotPlain, FormulaError, RecursionError):
        return None


class _Reader:
    def __init__(self, function: FunctionType, first: Term | None) -> None:
        code, defaults = function.__code__, function.__defaults__ or ()
        names = code.co_varnames[: code.co_argcount]
        required = len(names) - len(defaults)
        if not required or len(code.co_varnames) > len(names):
            raise _NotPlain
        self._first = {names[0]: first} if first else {}
        if first and required != 2:
            raise _NotPlain
        self._input = names[1 if first else 0]
        self._at = names[1] if required == 2 and not first else None
        self._letter = "b" if first else self._input if self._input in [*LETTERS] else "m"
        try:
            held = [cell.cell_contents for cell in function.__closure__ or ()]
        except ValueError:  # A variable of the enclosing function that has no value yet.
            raise _NotPlain from None
        self._scopes = (
            dict(zip(names[required:], defaults, strict=True)),
            dict(zip(code.co_freevars, held, strict=True)),
            function.__globals__,
            vars(builtins),
        )

    def result(self, node: ast.expr | None) -> Term:
        """A collection may stand only where its order and repeats don't count."""
        if isinstance(node, ast.IfExp):
            return make("if", self._term(node.test), *map(self.result, (node.body, node.orelse)))
        if isinstance(node, ast.Set | ast.Tuple | ast.List):
            return make("choice", *map(self._term, node.elts))
        return self._term(node)

    def _outside(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name) if name not in (self._input, self._at, *self._first):
                for scope in self._scopes:
                    if name in scope:
                        return scope[name]
            case ast.Attribute(owner, name):
                home = self._outside(owner)
                if isinstance(home, ModuleType | StandIn) and name in vars(home):
                    return vars(home)[name]
                if is_widget(home) and home.has_trait(name):
                    return getattr(home, name)
        raise _NotPlain

    def _term(self, node: ast.expr | None) -> Term:
        match node:
            case ast.Constant(value):
                return _constant(value)
            case ast.Name(self._input):
                return Term("input", (), self._letter)
            case ast.Name(name) if name in self._first:
                return self._first[name]
            case ast.Attribute(ast.Name(self._at), name) if name in _READS:
                return make(_READS[name])
            case ast.Name() | ast.Attribute():
                return _constant(self._outside(node))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return make(_OPERATORS[type(op)], self._term(left), self._term(right))
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return make(_OPERATORS[type(op)], self._term(operand))
            case ast.BoolOp(op, values):
                return _joined(_OPERATORS[type(op)], [*map(self._term, values)])
            case ast.IfExp(test, then, otherwise):
                return make("if", *map(self._term, (test, then, otherwise)))
            case ast.Compare(left, ops, others):
                pairs = zip(ops, pairwise([left, *others]), strict=True)
                return _joined("and", [self._compared(op, *pair) for op, pair in pairs])
            case ast.Call(
                ast.Attribute(ast.Name(self._at), "row_rule" | "column_rule" as op), [m], []
            ):
                return make(op, self._term(m))
            case ast.Call(function, args, []):
                return _call(self._outside(function), [*map(self._term, args)])
        raise _NotPlain

    def _compared(self, op: ast.cmpop, left: ast.expr, right: ast.expr) -> Term:
        if type(op) in _OPERATORS:
            return make(_OPERATORS[type(op)], self._term(left), self._term(right))
        if not isinstance(op, ast.In | ast.NotIn):
            raise _NotPlain
        if isinstance(right, ast.Name):
            held = self._outside(right)
            if type(held) not in _COLLECTIONS or len(held) > 100:
                raise _NotPlain
            items = make("choice", *map(_constant, held))
        else:
            items = self.result(right)
        term = make("in", self._term(left), items)
        return term if isinstance(op, ast.In) else make("not", term)


def _joined(joint: str, terms: list[Term]) -> Term:
    return reduce(lambda a, b: make(joint, a, b), terms)


def _constant(value: Any) -> Term:
    if type(value) is int:
        return number(value)
    # A large float with many digits has been rounded already.
    if (
        type(value) is float
        and math.isfinite(value)
        and (abs(value) < 2**53 or len(repr(value)) < 15)
    ):
        return Term("float", (), repr(value))
    raise _NotPlain


def _call(function: Any, args: list[Term]) -> Term:
    record = getattr(function, "record", None)
    if isinstance(record, ClassRecord) and not record.reads_board:
        return make("is", *args, value=record.recipe)
    if isinstance(record, AlterationRecord):
        return make(f"alter.{record.name}", *args)
    for op in PYTHON:
        module, _, name = op.partition(".")
        if name and getattr(sys.modules.get(module), name, op) is function:
            return make(op, *args)
    raise _NotPlain
