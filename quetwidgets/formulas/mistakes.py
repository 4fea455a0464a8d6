"""The mistakes that people make in each operation, as the terms that they work out instead.

A cause is only a guess, so each is put as a question. None holds a number, or says how far out an
answer is. Where a mistake can't be made, its term gives the right value, and so is passed over.
"""

from collections.abc import Iterator

from quetwidgets.formulas.function_record import Mistake
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.terms import Term, make

# What each is called, and what it does.
_SAID = {
    **{name: record.said for name, record in FUNCTIONS.items()},
    "sum": ("the sum", "adds the numbers"),
    "count": ("the count", "says how many there are"),
}
_CONFUSED = {"sum": ("count",), "count": ("sum",)}
_ROUNDING, _LINE = "Which way does the rule round?", "Does the rule read the row or the column?"
_ORDER = "Which operation comes first?"
SIGNS = "Did you keep track of the signs?"
_SWAPS = {
    "+": ("-", "Did you subtract where the rule adds?"),
    "-": ("+", "Did you add where the rule subtracts?"),
    "*": ("+", "Did you add where the rule multiplies?"),
    "^": ("*", "Did you multiply by the exponent? A power multiplies the base by itself."),
    "mod": ("//", "Did you find how often it goes in? mod asks for what is left over."),
    "floor": ("ceil", _ROUNDING),
    "ceil": ("floor", _ROUNDING),
    "row": ("column", _LINE),
    "column": ("row", _LINE),
}


def mistakes(part: Term) -> Iterator[Mistake]:
    """The usual mistakes in a term's outermost operation, likeliest first."""
    record = FUNCTIONS.get(part.op)
    for other in record.confused_with if record else _CONFUSED.get(part.op, ()):
        (taken, _), (due, job) = _SAID[other], _SAID[part.op]
        yield Term(other, part.args), f"Did you work out {taken}? You need {due}, which {job}."
    yield from _misreadings(part)
    if part.op in _SWAPS:
        yield Term(_SWAPS[part.op][0], part.args), _SWAPS[part.op][1]
    if record and record.slips:
        yield from record.slips(part, *part.args)


def _misreadings(part: Term) -> Iterator[Mistake]:
    match part.op, part.args:
        case "if", (test, then, otherwise):
            yield make("if", test, otherwise, then), "Which case holds for your number?"
        case "abs", (x,):
            yield x, "What do the bars do?"
        case "^", (base, exponent):
            yield make("^", exponent, base), "Which is the base, and which the exponent?"
            wrong_sign = make("if", make("<", base, 0), make("neg", part), part)
            yield wrong_sign, SIGNS
        case "-", (x, y):
            yield make("-", y, x), "Which number is taken from which?"
        case "mod", (x, n):
            yield x, "Did you take the remainder?"
            negative = make("if", make("<", x, 0), make("-", part, n), part)
            yield negative, "Can a remainder be negative?"
    match part:
        case Term("+" | "-" as sign, (Term("*", (factor, x)), y)):
            yield make("*", factor, make(sign, x, y)), _ORDER
        case Term("*", (factor, Term("^", (x, exponent)))):
            yield make("^", make("*", factor, x), exponent), _ORDER
