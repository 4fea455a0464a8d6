"""The mistakes that people make in each operation, as the terms that they work out instead.

No sentence here holds a value that has been worked out, so none gives an answer away.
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
    "floor": ("rounding down", "goes to the integer below"),
    "ceil": ("rounding up", "goes to the integer above"),
}
_CONFUSED = {"sum": ("count",), "count": ("sum",), "floor": ("ceil",), "ceil": ("floor",)}
_SWAPS = {
    "+": ("-", "The rule adds, and you subtracted."),
    "-": ("+", "The rule subtracts, and you added. Mind the signs."),
    "*": ("+", "You added where the rule multiplies."),
    "^": ("*", "You multiplied by the exponent. A power multiplies the base by itself."),
    "mod": ("//", "That is how many times it goes in. mod asks for what is left over."),
    "row": ("column", "You read the column, and the rule reads the row."),
    "column": ("row", "You read the row, and the rule reads the column."),
}


def mistakes(part: Term) -> Iterator[Mistake]:
    """The usual mistakes in a term's outermost operation, likeliest first."""
    record = FUNCTIONS.get(part.op)
    for other in record.confused_with if record else _CONFUSED.get(part.op, ()):
        (taken, _), (due, job) = _SAID[other], _SAID[part.op]
        yield Term(other, part.args), f"That is {taken}, not {due}, which {job}."
    if part.op in _SWAPS:
        yield Term(_SWAPS[part.op][0], part.args), _SWAPS[part.op][1]
    if record and record.slips:
        yield from record.slips(part, *part.args)
    yield from _misreadings(part)


def _misreadings(part: Term) -> Iterator[Mistake]:
    match part.op, part.args:
        case "if", (test, then, otherwise):
            yield make("if", test, otherwise, then), "That is the other case. Test the condition."
        case "abs", (x,):
            yield x, "The bars take the sign away."
        case "^", (base, exponent):
            yield make("^", exponent, base), "You swapped the base and the exponent."
            wrong_sign = make("if", make("<", base, 0), make("neg", part), part)
            yield wrong_sign, "Mind the sign: two negatives multiply to a positive."
        case "-", (x, y):
            yield make("-", y, x), "You subtracted the wrong way round."
        case "mod", (x, n):
            yield x, "That is right so far. Now take the remainder."
            yield make("-", part, n), "A remainder is never negative."
    match part:
        case Term("+" | "-" as sign, (Term("*", (factor, x)), y)):
            yield make("*", factor, make(sign, x, y)), "Multiply first, and then add or subtract."
        case Term("*", (factor, Term("^", (x, exponent)))):
            yield make("^", make("*", factor, x), exponent), "The power comes before the product."
