"""Every operation of a formula: what it takes and gives, its value, and how it is written.

The functions of number theory come from their records in functions.py.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from quetwidgets.arithmetic.modular import is_primitive_root
from quetwidgets.errors import NoValue, Uncomputable
from quetwidgets.formulas import exact
from quetwidgets.formulas.alterations.index import CATALOG
from quetwidgets.formulas.exact import folding
from quetwidgets.formulas.function_record import FunctionRecord
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.reals import Real
from quetwidgets.formulas.terms import Binding, check_length


class Operation(NamedTuple):
    """One step of a formula. `takes` has a letter for each argument, and `gives` for the result.

    n  a number     i  an integer     t  a yes or no     l  a list     c  a choice
    *  any number of numbers and lists, which `run` gets as one run of numbers

    `writing` has the templates for text, LaTeX and speech. An argument below its level in `needs`
    is put in brackets. `rising` says that on positive numbers the value never falls. With `board`,
    `run` gets `at` first.
    """

    takes: str
    gives: str
    run: Callable[..., Any] | None
    writing: tuple[str, str, str]
    level: Binding = Binding.ATOM
    needs: tuple[Binding, ...] = ()
    rising: bool = False
    board: bool = False


def _written(
    takes: str, gives: str, run: Any, writing: str, level: Binding = Binding.ATOM, *needs: Binding
) -> Operation:
    """An operation whose templates are parted by semicolons. #0 and #1 are its arguments."""
    text, latex, spoken = writing.split(";")
    return Operation(takes, gives, run, (text, latex, spoken), level, needs)


def _function(takes: str, run: Any, name: str, spoken: str = "", gives: str = "n") -> Operation:
    """An operation that is written as its name, with the arguments in brackets."""
    slots = [f"#{i}" for i in range(len(takes))]
    latex = rf"\text{{{name.replace('_', ' ')}}}" if "_" in name else rf"\operatorname{{{name}}}"
    inside, spoken = ", ".join(slots), spoken or name.replace("_", " ")
    writing = f"{name}({inside})", f"{latex}({inside})", f"{spoken} of {' and '.join(slots)}"
    return Operation(takes, gives, run, writing)


def _relation(takes: str, run: Any, writing: str) -> Operation:
    return _written(takes, "t", run, writing, Binding.RELATION, *[Binding.MOD] * len(takes))


def _said(takes: str, run: Any, words: str) -> Operation:
    """A relation that has words and no sign."""
    space, last = (" ", "#1") if takes[1:] else ("", "")
    plain = f"#0 {words}{space}{last}"
    return _relation(takes, run, rf"{plain};#0\text{{ {words}{space}}}{last};{plain}")


def _read(gives: str, run: Any, name: str, spoken: str) -> Operation:
    return _written("", gives, run, rf"{name};\text{{{name}}};{spoken}")._replace(board=True)


def _rising(operation: Operation) -> Operation:
    return operation._replace(rising=True)


def _rational(x: Any) -> Any:
    if isinstance(x, Real):
        if not x.radical:
            raise Uncomputable(f"It can't be told whether {exact.shown(x)} is a fraction.")
        raise NoValue(f"{exact.shown(x)} is no fraction.")
    return x


def _span(low: int, high: int) -> range:
    check_length(high - low + 1)
    return range(low, high + 1)


def _of_record(record: FunctionRecord) -> Operation:
    checked = record.checked
    # One that takes any number counts the positive integers up to it, as π does.
    run = (lambda x: checked(max(0, exact.floor(x)))) if record.takes == "n" else checked
    if record.writing:
        found = _written(record.takes, record.gives, run, record.writing, *record.binding)
    else:
        found = _function(record.takes, run, record.name, gives=record.gives)
    return found._replace(rising=record.rising)


_sin, _cos = partial(exact.wave, "sin"), partial(exact.wave, "cos")
_SUM, _SIGN, _PRODUCT, _POWER, _ATOM = (
    Binding.SUM,
    Binding.SIGN,
    Binding.PRODUCT,
    Binding.POWER,
    Binding.ATOM,
)

_ARITHMETIC = {
    "+": _written("nn", "n", exact.add, "#0 + #1;#0 + #1;#0 plus #1", _SUM, _SUM, _PRODUCT),
    "-": _written("nn", "n", exact.subtract, "#0 − #1;#0 - #1;#0 minus #1", _SUM, _SUM, _PRODUCT),
    "±": _written(
        "nn",
        "c",
        lambda a, b: (exact.subtract(a, b), exact.add(a, b)),
        r"#0 ± #1;#0 \pm #1;#0 plus or minus #1",
        *(_SUM, _SUM, _PRODUCT),
    ),
    "neg": _written("n", "n", exact.negate, "−#0;-#0;minus #0", _SIGN, _PRODUCT),
    "*": _written(
        "nn", "n", exact.multiply, r"#0·#1;#0 \cdot #1;#0 times #1", _PRODUCT, _SIGN, _PRODUCT
    ),
    "/": _written(
        "nn", "n", exact.divide, r"#0/#1;\frac{#0}{#1};#0 over #1", _PRODUCT, _SIGN, _POWER
    ),
    "//": _written(
        "nn",
        "n",
        lambda a, b: exact.floor(exact.divide(a, b)),
        r"⌊#0/#1⌋;\left\lfloor \frac{#0}{#1} \right\rfloor;the floor of #0 over #1",
        *(_ATOM, _SIGN, _POWER),
    ),
    "mod": _written(
        "nn", "n", exact.remainder, r"#0 mod #1;#0 \bmod #1;#0 mod #1", Binding.MOD, _SIGN, _POWER
    ),
    "^": _written("nn", "n", exact.power, "#0^#1;#0^{#1};#0 to the power #1", _POWER, _ATOM, _ATOM),
    "abs": _written("n", "n", exact.absolute, "|#0|;|#0|;the absolute value of #0"),
    "floor": _rising(
        _written("n", "n", exact.floor, r"⌊#0⌋;\left\lfloor #0 \right\rfloor;the floor of #0")
    ),
    "ceil": _rising(
        _written("n", "n", exact.ceiling, r"⌈#0⌉;\left\lceil #0 \right\rceil;the ceiling of #0")
    ),
    "round": _rising(_function("n", exact.nearest, "round", "the rounded value")),
    "sqrt": _rising(
        _written("n", "n", exact.root, r"√#0;\sqrt{#0};the square root of #0", _POWER, _ATOM)
    ),
    "root": _written("ni", "n", exact.root, r"root(#0, #1);\sqrt[#1]{#0};root #1 of #0", _POWER),
    "π": _written("", "n", partial(Real, "pi"), r"π;\pi;pi"),
    "sign": _function("n", exact.sign, "sgn", "the sign"),
    "numerator": _function("n", lambda x: _rational(x).numerator, "num", "the numerator"),
    "denominator": _function("n", lambda x: _rational(x).denominator, "den", "the denominator"),
    "ln": _function("n", exact.logarithm, "ln", "the natural logarithm"),
    "log": _written("nn", "n", exact.logarithm, r"log(#0, #1);\log_{#1}(#0);log base #1 of #0"),
    "sin": _function("n", _sin, "sin", "the sine"),
    "cos": _function("n", _cos, "cos", "the cosine"),
    "tan": _function("n", lambda x: exact.divide(_sin(x), _cos(x)), "tan", "the tangent"),
    "sec": _function("n", lambda x: exact.divide(1, _cos(x)), "sec", "the secant"),
}

_NUMBER_THEORY = {name: _of_record(record) for name, record in FUNCTIONS.items()}

_LISTS = {
    "sum": _function("*", folding(exact.add, 0), "sum", "the sum"),
    "product": _function("*", folding(exact.multiply, 1), "product", "the product"),
    "count": _function("l", len, "count", "the count"),
    "max": _function("*", folding(lambda a, b: b if exact.less(a, b) else a), "max", "the largest"),
    "min": _function("*", folding(lambda a, b: b if exact.less(b, a) else a), "min", "the least"),
    "..": _written("ii", "l", _span, r"#0..#1;#0, \ldots, #1;#0 to #1", Binding.MOD, _SUM, _SUM),
    "choice": _written("*", "c", tuple, r"{#0};\{#0\};one of #0"),
}

_BOARD = {
    "row": _read("l", operator.attrgetter("row"), "row", "this row"),
    "column": _read("l", operator.attrgetter("column"), "column", "this column"),
    "neighbors": _read("l", operator.attrgetter("neighbors"), "neighbors", "the neighbors"),
    "size": _read("n", operator.attrgetter("n"), "size", "the size of the grid"),
    "own": _read("n", operator.attrgetter("number"), "number", "the rule's own number"),
    "column_at": _written(
        "i", "l", lambda at, column: at.column_at(column), r"column(#0);\text{column }#0;column #0"
    )._replace(board=True),
    "row_at": _written(
        "i", "l", lambda at, row: at.row_at(row), r"row(#0);\text{row}(#0);row #0"
    )._replace(board=True),
    "row_rule": _function("i", lambda at, m: at.row_rule(m), "row_rule")._replace(board=True),
    "column_rule": _function("i", lambda at, m: at.column_rule(m), "column_rule")._replace(
        board=True
    ),
}

_RELATIONS = {
    "=": _relation("nn", exact.equal, "#0 = #1;#0 = #1;#0 equals #1"),
    "≠": _relation("nn", exact.comparing(operator.ne), r"#0 ≠ #1;#0 \ne #1;#0 is not #1"),
    "<": _relation("nn", exact.less, "#0 < #1;#0 < #1;#0 is less than #1"),
    ">": _relation("nn", exact.comparing(operator.gt), "#0 > #1;#0 > #1;#0 is greater than #1"),
    "≤": _relation("nn", exact.comparing(operator.le), r"#0 ≤ #1;#0 \le #1;#0 is at most #1"),
    "≥": _relation("nn", exact.comparing(operator.ge), r"#0 ≥ #1;#0 \ge #1;#0 is at least #1"),
    "≡": _relation(
        "nnn",
        lambda a, b, n: exact.remainder(exact.subtract(a, b), n) == 0,
        r"#0 ≡ #1 (mod #2);#0 \equiv #1\ (\mathrm{mod}\ #2);#0 is congruent to #1 mod #2",
    ),
    "divides": _relation("nn", exact.divides, r"#0 divides #1;#0 \mid #1;#0 divides #1"),
    "in": _relation(
        "nl",
        lambda x, items: any(exact.equal(x, item) for item in items),
        r"#0 ∈ #1;#0 \in #1;#0 is among #1",
    ),
    "coprime": _said("ii", lambda a, b: math.gcd(a, b) == 1, "is coprime to"),
    "power_of": _said("nn", exact.is_power, "is a power of"),
    "primitive_root": _said("ii", is_primitive_root, "is a primitive root mod"),
    "whole": _said("n", exact.is_integer, "is an integer"),
    "not": _written("t", "t", operator.not_, r"not #0;\text{not }#0;not #0", Binding.NOT, _ATOM),
}

# These look at their arguments themselves, so closures.py has their values.
_STRUCTURE = {
    **{op: _written("", "n", None, "#v;#v;#v") for op in ("number", "float", "input", "letter")},
    "and": _written(
        "tt",
        "t",
        None,
        r"#0 and #1;#0\text{ and }#1;#0 and #1",
        Binding.AND,
        Binding.AND,
        Binding.AND,
    ),
    "or": _written(
        "tt", "t", None, r"#0 or #1;#0\text{ or }#1;#0 or #1", Binding.OR, Binding.OR, Binding.OR
    ),
    "if": _written(
        "t??",
        "?",
        None,
        r"#1 if #0, else #2;#1\text{ if }#0\text{, else }#2;#1 if #0, otherwise #2",
        *(Binding.IF, Binding.OR, Binding.OR, Binding.IF),
    ),
    "is": _relation("n", None, r"#0 is #v;#0\text{ is #v};#0 is #v"),
    "each": _written(
        "ln", "l", None, r"#1 for #v in #0;#1\text{ for }#v \in #0;#1 for #v in #0", Binding.IF
    ),
    "form": _relation(
        "nnn",
        None,
        r"#0 is of the form #1, #v ≥ #2;#0 = #1,\ #v \ge #2;#0 is of the form #1, for #v from #2",
    ),
    "listed": _relation("l", None, r"one of #0;k \in #0;#0"),
}

_NAMED = {
    rule.name: _function("i", rule.function, rule.name, gives=gives)
    for rule in CATALOG
    if rule.name.isidentifier() and not rule.reads_board
    for gives in ["c" if isinstance(rule.function(1), tuple) else "n"]
}

OPERATIONS: dict[str, Operation] = (
    _NAMED | _ARITHMETIC | _NUMBER_THEORY | _LISTS | _BOARD | _RELATIONS | _STRUCTURE
)
CALLED = [
    op
    for op in _NAMED | _ARITHMETIC | _NUMBER_THEORY | _LISTS
    if op.isascii() and op.isidentifier()
]
"""The operations that a formula calls by their names."""
BOARD_READS = tuple(_BOARD)
