"""Alterations that read the board."""

from collections.abc import Callable
from math import prod
from typing import Any

from quetwidgets.arithmetic.divisors import count_divisors_of_product, prime_divisors
from quetwidgets.formulas.alterations.record import AlterationRecord, added, term
from quetwidgets.words import show


def _adding(
    name: str, label: str, definition: str, terms: Callable[[Any], list[int]], nothing: str
) -> AlterationRecord:
    """m plus what is found on the board. `nothing` is the reason when no term is found."""
    return AlterationRecord(
        name,
        label,
        definition,
        lambda m, at: m + sum(terms(at)),
        lambda m, value, at: (
            f"{added([m, *terms(at)])} = {show(value)}"
            if any(terms(at))
            else f"{nothing}, so {show(m)} + 0 = {show(value)}"
        ),
        reads_board=True,
        in_prose=True,
    )


plus_row_count = _adding(
    "plus_row_count",
    "m + count in row",
    "Add how many integers are already written in this row.",
    lambda at: [len(at.row)],
    "the row is empty",
)
plus_column_count = _adding(
    "plus_column_count",
    "m + count in column",
    "Add how many integers are already written in this column.",
    lambda at: [len(at.column)],
    "the column is empty",
)
plus_neighbors = _adding(
    "plus_neighbors",
    "m + neighbors",
    "Add the integers written on the four neighboring squares.",
    lambda at: list(at.neighbors),
    "no neighbor is written",
)
plus_neighbor_primes = _adding(
    "plus_neighbor_primes",
    "m + neighbors' primes",
    "Add each prime that divides an integer written on a neighboring square, once.",
    lambda at: sorted({p for neighbor in at.neighbors for p in prime_divisors(neighbor)}),
    "no prime divides a neighbor",
)


def _column_1(at: Any) -> tuple[int, ...]:
    # By index, as reading by name would double the time of a search.
    return tuple(at._line(range(0, at.n**2, at.n)))


def _product_working(m: int, value: int, at: Any) -> str:
    numbers = _column_1(at)
    if not numbers:
        return "column 1 is empty, so its product is 1, which has 1 divisor"
    product = "·".join(map(term, numbers))
    if len(product) > 40:
        product = "the product of column 1"
    elif len(numbers) > 1:
        product += f" = {show(prod(numbers))}"
    return f"{product} has {show(value)} divisor{'s' * (value > 1)}"


column_1_divisors = AlterationRecord(
    "column_1_divisors",
    "d(product of column 1)",
    "Count the positive divisors of the product of the integers written in column 1.",
    lambda m, at: count_divisors_of_product(_column_1(at)),
    _product_working,
    reads_board=True,
    in_prose=True,
)
