"""Telling from its bytecode that a rule can't run away, so that it needs no worker.

Such a rule is one short formula: no loop, no assignment, no text, and no call but to the
functions below. On inputs of `MOST_BITS` it makes no integer of more than 250,000 bits.
Whatever is not known here, such as an instruction of a newer Python, goes to the worker.
"""

import builtins
import dis
import inspect
import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise
from types import CellType, CodeType, FunctionType
from typing import Any

from quetwidgets.rules.at import Site

MOST_BITS = 256
_MOST_STEPS, _MOST_POWERS, _HIGHEST_POWER = 80, 2, 4

_STARRED = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
_MATH = ("ceil", "floor", "gcd", "isqrt", "sqrt")
_TOOLS = (abs, int, len, max, min, sum, math, *(getattr(math, name) for name in _MATH))
_LINES = {"row", "column", "neighbors"}
_ATTRIBUTES = {"n", "number", *_LINES, *_MATH}
_OPERATORS = {"+", "-", "*", "/", "//", "%", "**", "&", "|", "^", ">>", "[]"}
_CONSTANTS = {"LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST"}
_PLAIN = {
    *("RESUME", "NOP", "NOT_TAKEN", "COPY_FREE_VARS", "RETURN_VALUE", "COPY", "SWAP", "POP_TOP"),
    *("LOAD_GLOBAL", "LOAD_DEREF", "PUSH_NULL", "PRECALL", "CALL", "BINARY_SUBSCR"),
    *("COMPARE_OP", "CONTAINS_OP", "UNARY_NEGATIVE", "UNARY_NOT", "TO_BOOL"),
    *("BUILD_SET", "BUILD_LIST", "BUILD_TUPLE"),
}


def harmless_copy(function: Any) -> Callable[..., Any] | None:
    """The function with its globals as they are now, or None if it might run away.

    >>> harmless_copy(lambda m: abs(m) ** 2 + 1)(-3), harmless_copy(lambda m: 2**m)
    (10, None)
    """
    if type(function) is partial and not function.keywords and all(map(_is_number, function.args)):
        inner = harmless_copy(function.func)
        return inner and partial(inner, *function.args)
    if type(function) is not FunctionType or function.__kwdefaults__:
        return None
    names = _globals_of_formula(function.__code__)
    if names is None:
        return None
    try:
        found = {name: function.__globals__.get(name, vars(builtins).get(name)) for name in names}
        held = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:  # A variable of the enclosing function that has no value yet.
        return None
    if not all(map(_is_tame, [*found.values(), *held, *(function.__defaults__ or ())])):
        return None
    found["__name__"] = function.__module__
    cells = tuple(map(CellType, held))
    return FunctionType(function.__code__, found, None, function.__defaults__, cells)


def is_small(m: int, site: Site | None) -> bool:
    """Whether a harmless rule can be trusted with this integer and this board."""
    largest = max(map(abs, filter(None, site.cells)), default=0) if site else 0
    return (abs(m) | largest).bit_length() <= MOST_BITS


def _is_number(thing: object) -> bool:
    return type(thing) in (bool, float) or (type(thing) is int and thing.bit_length() <= MOST_BITS)


def _is_tame(thing: object) -> bool:
    return _is_number(thing) or any(thing is tool for tool in _TOOLS)


@lru_cache(maxsize=256)
def _globals_of_formula(code: CodeType) -> frozenset[str] | None:
    steps = list(dis.get_instructions(code))
    if len(steps) > _MOST_STEPS or code.co_flags & _STARRED or not all(map(_is_known, steps)):
        return None
    powers = [pair for pair in pairwise(steps) if pair[1].argrepr == "**"]
    if len(powers) > _MOST_POWERS or not all(_is_low_power(*pair) for pair in powers):
        return None
    # A sequence times an integer may be of any length.
    if any(step.argrepr == "*" for step in steps) and any(map(_makes_sequence, steps)):
        return None
    return frozenset(step.argval for step in steps if step.opname == "LOAD_GLOBAL")


def _is_known(step: dis.Instruction) -> bool:
    if step.opname in _CONSTANTS:
        is_many = type(step.argval) in (tuple, frozenset)
        return all(map(_is_number, step.argval if is_many else [step.argval]))
    if step.opname in {"LOAD_ATTR", "LOAD_METHOD"}:
        return step.argval in _ATTRIBUTES
    if step.opname == "BINARY_OP":
        return step.argrepr in _OPERATORS
    if step.opname.startswith(("JUMP", "POP_JUMP")):
        return bool(step.argval > step.offset)
    return step.opname in _PLAIN or step.opname.startswith("LOAD_FAST")


def _is_low_power(exponent: dis.Instruction, power: dis.Instruction) -> bool:
    # After a jump, the exponent need not be the constant just before.
    if exponent.opname not in _CONSTANTS or power.is_jump_target:
        return False
    return _is_number(exponent.argval) and exponent.argval <= _HIGHEST_POWER


def _makes_sequence(step: dis.Instruction) -> bool:
    if step.opname in _CONSTANTS:
        return type(step.argval) is tuple
    return step.opname in {"BUILD_LIST", "BUILD_TUPLE"} or step.argval in _LINES
