"""Reading the rows of a grid, however a user gives them."""

import re
from collections.abc import Iterable, Mapping, Set
from string import ascii_uppercase as LETTERS
from typing import Any

from quetwidgets.arithmetic.integers import read_integer
from quetwidgets.core.grid import LARGEST, MOST_SQUARES, Grid, known_grid
from quetwidgets.errors import InputError
from quetwidgets.words import counted, quote

_BLANKS = {"", ".", "·", "_", "-", "..", "__", "--", "None"}


def read_grid(grid: Any, shape: Grid | None = None) -> tuple[Grid, tuple[Any, ...]]:
    """The shape and cells of rows, an array or pasted text. Only a wrong shape raises.

    Blanks become None and integers int. Anything else is left for the judge to report.
    Where a strip is due, its one row needs no list round it.

    >>> read_grid("01 04 \\n 02  .")
    (Grid(2, 2), (1, 4, 2, None))
    """
    own = getattr(grid, "shape", None)  # A solution of a ring stays a ring.
    grid, shape = getattr(grid, "grid", grid), shape or (own if isinstance(own, Grid) else None)
    if isinstance(grid, str):
        grid = [line for line in grid.splitlines() if line.strip()]
    grid = getattr(grid, "values", grid) if hasattr(grid, "to_numpy") else grid
    items = _items(grid.tolist() if hasattr(grid, "tolist") else grid, "A grid")
    if shape and shape.is_strip and len(items) > 1 and not any(map(_is_row, items)):
        items = [items] if shape.rows == 1 else [[item] for item in items]
    if not 1 <= len(items) <= LARGEST:
        raise InputError(f"A grid has 1 to {LARGEST} rows, and this has {'more' if items else 0}.")
    rows = [_items(_split(row), "Each row") for row in items]
    width = shape.columns if shape and shape.rows == len(rows) else max(map(len, rows))
    if width > MOST_SQUARES:
        raise InputError(f"A grid has at most {MOST_SQUARES} squares, and this has more.")
    if len({*map(len, rows)}) > 1:
        letter, row = next(
            pair for pair in zip(LETTERS, rows, strict=False) if len(pair[1]) != width
        )
        raise InputError(
            f"Each row needs {counted(width, 'square')}, but row {letter} has {len(row)}. "
            "Write None, or a dot in text, for an empty square."
        )
    found = len(rows), len(rows[0])
    if shape and found != (shape.rows, shape.columns):
        raise InputError(
            f"This grid is {shape.rows}×{shape.columns}, but those rows are {found[0]}×{found[1]}."
        )
    return shape or known_grid(*found), tuple(_cell(item) for row in rows for item in row)


def _is_row(item: object) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str)


def _split(row: object) -> object:
    return re.findall(r"[^\s,;|\[\]\ufeff]+", row) if isinstance(row, str) else row


def _items(thing: object, what: str) -> list[Any]:
    if not isinstance(thing, Iterable) or isinstance(thing, Mapping | Set | bytes):
        raise InputError(f"{what} must be a list, as in [[1, 2], [4, 3]], not {quote(thing)}.")
    # One past the limit is enough to refuse it, even if it is endless.
    return [item for _, item in zip(range(MOST_SQUARES + 1), thing, strict=False)]


def _cell(item: Any) -> Any:
    is_nan = isinstance(item, float) and item != item
    if item is None or is_nan or (isinstance(item, str) and item.strip() in _BLANKS):
        return None
    number = read_integer(item)
    return item if number is None else number
