"""Alterations that read the board."""

from math import prod
from typing import Any

from quetwidgets.formulas.alterations.record import AlterationRecord
from quetwidgets.formulas.alterations.values import value_of
from quetwidgets.formulas.clauses import added, operand
from quetwidgets.formulas.terms import M, Term, make
from quetwidgets.words import show


def _adding(name: str, label: str, definition: str, total: Term, nothing: str) -> AlterationRecord:
    """m plus a count or a sum from the board. `nothing` is the reason when that finds none."""
    found = value_of(total.args[0])

    def working(m: int, value: int, at: Any) -> str:
        numbers = found(m, at) if total.op == "sum" else [value - m]
        if any(numbers):
            return f"{added([m, *numbers])} = {show(value)}"
        return f"{nothing}, so {show(m)} + 0 = {show(value)}"

    term = make("+", M, total)
    return AlterationRecord(name, label, definition, term, working, reads_board=True, in_prose=True)


plus_row_count = _adding(
    "plus_row_count",
    "m + count in row",
    "Add how many integers are already written in this row.",
    make("count", make("row")),
    "the row is empty",
)
plus_column_count = _adding(
    "plus_column_count",
    "m + count in column",
    "Add how many integers are already written in this column.",
    make("count", make("column")),
    "the column is empty",
)
plus_neighbors = _adding(
    "plus_neighbors",
    "m + neighbors",
    "Add the integers written on the four neighboring squares.",
    make("sum", make("neighbors")),
    "no neighbor is written",
)
plus_neighbor_primes = _adding(
    "plus_neighbor_primes",
    "m + neighbors' primes",
    "Add each prime that divides an integer written on a neighboring square, once.",
    make("sum", make("primes", make("neighbors"))),
    "no prime divides a neighbor",
)


def _product_working(m: int, value: int, at: Any) -> str:
    numbers = at.column_at(1)
    if not numbers:
        return "column 1 is empty, so its product is 1, which has 1 divisor"
    product = "·".join(map(operand, numbers))
    if len(product) > 40:
        product = "the product of column 1"
    elif len(numbers) > 1:
        product += f" = {show(prod(numbers))}"
    return f"{product} has {show(value)} {'divisors' if value > 1 else 'divisor'}"


column_1_divisors = AlterationRecord(
    "column_1_divisors",
    "d(product of column 1)",
    "Count the positive divisors of the product of the integers written in column 1.",
    make("d", make("product", make("column_at", 1))),
    _product_working,
    reads_board=True,
    in_prose=True,
)
