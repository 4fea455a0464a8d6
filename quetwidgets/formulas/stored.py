"""A term as JSON lists, and back. What is read is checked as if a stranger wrote it."""

import math
from collections.abc import Callable
from typing import Any

from quetwidgets.errors import FormulaError
from quetwidgets.formulas.alterations.record import PREFIX
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.operations import OPERATIONS
from quetwidgets.formulas.python import PYTHON
from quetwidgets.formulas.recipes import Recipe
from quetwidgets.formulas.terms import LETTERS, MOST_PARTS, Term, number
from quetwidgets.words import quote

_WITH_LETTER = {"input", "letter", "each"}
# The first version of the format for each operation and recipe that version 2 lacks.
_SINCE = dict.fromkeys(["sympy.primenu", "sympy.primeomega", "π", "row_at"], 3) | {
    name: record.since
    for record in FUNCTIONS.values()
    for listed in [record.catalog.name if record.catalog else record.name]
    for name in (record.name, listed, PREFIX + listed, f"sympy.{record.sympy}", *record.calls)
    if record.since > 2
}


def version_of(data: Any) -> int:
    """The version of the format that the functions in a stored term or recipe call for."""
    if not isinstance(data, list):
        return 1
    return max([_SINCE.get(data[0], 1), *map(version_of, data[1:])])


def term_json(term: Term, recipe_json: Callable[[Recipe], Any]) -> Any:
    """
    >>> from quetwidgets.formulas.terms import M, make
    >>> term_json(make("+", M, 1), list)
    ['+', ['input', 'm'], 1]
    """
    if term.op == "number":
        return term.value if abs(term.value) < 2**53 else ["number", hex(term.value)]
    value = recipe_json(term.value) if term.op == "is" else term.value
    args = [term_json(arg, recipe_json) for arg in term.args]
    return [term.op, *([] if value is None else [value]), *args]


def read_term(data: Any, read_recipe: Callable[[Any], Recipe]) -> Term:
    """The term of stored data. The caller bounds its depth, and Meaning checks the arguments."""
    if type(data) is int:
        return number(data)
    if type(data) is not list or not 0 < len(data) <= MOST_PARTS or type(data[0]) is not str:
        raise FormulaError(f"{quote(data)} is no part of a formula.")
    op, *rest = data
    if op not in OPERATIONS and op not in PYTHON:
        raise FormulaError(f"There is no operation {quote(op)}.")
    value = None
    if op in {"number", "float", "is", *_WITH_LETTER}:
        value = _read_value(op, rest.pop(0) if rest else None, read_recipe)
    return Term(op, tuple(read_term(part, read_recipe) for part in rest), value)


def _read_value(op: str, data: Any, read_recipe: Callable[[Any], Recipe]) -> Any:
    if op == "is":
        return read_recipe(data)
    if type(data) is str:
        try:
            if op == "number":
                return int(data, 16)
            if op == "float" and math.isfinite(float(data)):
                return repr(float(data))
        except ValueError:
            pass
        if op in _WITH_LETTER and data in [*LETTERS]:
            return data
    raise FormulaError(f"{quote(data)} can't follow {op} in a formula.")
