"""Grids: their squares, which of those are neighbors, and their symmetries.

Inside the package a grid is a flat tuple of cells, row by row, and a square is an index into it.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from string import ascii_uppercase as LETTERS
from typing import Any, Literal, TypeVar

from quetwidgets.arithmetic.integers import is_truth, whole
from quetwidgets.errors import InputError, NoSuchSize
from quetwidgets.words import quote

T = TypeVar("T")
Cells = tuple[int | None, ...]
Rows = list[list[int | None]]
Graph = tuple[tuple[int, ...], ...]
Direction = Literal["up", "down", "left", "right"]

SMALLEST, LARGEST = 2, 26
MOST_SQUARES = LARGEST**2
DIRECTIONS: dict[Direction, tuple[int, int]] = {
    "up": (-1, 0),
    "down": (1, 0),
    "left": (0, -1),
    "right": (0, 1),
}


class Square(str):
    """A square's name. It is a string that also knows its row and column, counted from 1.

    >>> square = squares(4)[13]
    >>> square, square.letter, square.row, square.column
    ('D2', 'D', 4, 2)
    """

    __slots__ = ()

    @property
    def letter(self) -> str:
        return self[0]

    @property
    def row(self) -> int:
        return LETTERS.index(self[0]) + 1

    @property
    def column(self) -> int:
        return int(self[1:])


@dataclass(frozen=True, init=False, repr=False)
class Grid:
    """The shape of an `Arrangement` or a `Puzzle`: a rectangle, a strip, a ring or a torus.

        rows       how many rows, up to 26; a grid has 2 to 676 squares
        columns    how many columns; None makes a square
        wrap       joins opposite edges, so a strip becomes a ring, and a rectangle a torus
        diagonals  makes neighbors of squares that share only a corner

    Give it in place of a size. The numbers run from 1 to `top`, the number of squares. `squares`
    has their names in reading order, and `neighbors` the places in that order that each one
    touches. Only a square grid has an `n`.

    >>> import quetwidgets as qw
    >>> ring = qw.Grid(1, 6, wrap=True)
    >>> str(ring), ring.top, ring.neighbors[0]
    ('1×6 ring', 6, (1, 5))
    >>> qw.Puzzle(ring, qw.pairwise("a + b is prime"), {"A1": 1, "A2": 4}).solve().grid
    [[1, 4, 3, 2, 5, 6]]
    """

    rows: int
    columns: int
    wrap: bool
    diagonals: bool

    def __init__(
        self, rows: int, columns: int | None = None, wrap: bool = False, diagonals: bool = False
    ) -> None:
        rows = whole(rows, "The number of rows", 1, MOST_SQUARES)
        columns = rows if columns is None else whole(columns, "The number of columns", 1)
        if not SMALLEST <= rows * columns <= MOST_SQUARES:
            raise InputError(
                f"A grid has {SMALLEST} to {MOST_SQUARES} squares, "
                f"and {rows}×{quote(columns)} makes {quote(rows * columns)}."
            )
        if rows > LARGEST:
            raise InputError(
                f"Rows are lettered A to Z, so there are at most {LARGEST}. "
                f"Lay the grid on its side: Grid({columns}, {rows})."
            )
        for name, choice in {"wrap": wrap, "diagonals": diagonals}.items():
            if not is_truth(choice):
                raise InputError(f"{name} is True or False, not {quote(choice)}.")
        vars(self).update(rows=rows, columns=columns, wrap=bool(wrap), diagonals=bool(diagonals))

    @cached_property
    def top(self) -> int:
        """How many squares there are, which is also the highest number."""
        return self.rows * self.columns

    @property
    def n(self) -> int:
        """The size of a square grid. Any other raises `InputError`."""
        if self.rows != self.columns:
            raise NoSuchSize(
                f"A {self.rows}×{self.columns} grid has no one size n. Ask for its shape's rows "
                "and columns, or in a rule for len(at.row) and len(at.column)."
            )
        return self.rows

    @property
    def is_flat(self) -> bool:
        """Whether only squares that are drawn with a common edge are neighbors."""
        return not self.wrap and not self.diagonals

    @property
    def is_plain(self) -> bool:
        """Whether it is the n×n grid that a plain n stands for."""
        return self.is_flat and self.rows == self.columns

    @property
    def is_strip(self) -> bool:
        return 1 in (self.rows, self.columns)

    @cached_property
    def squares(self) -> tuple[Square, ...]:
        """The names of the squares, in reading order."""
        return tuple(Square(f"{LETTERS[r]}{c + 1}") for r, c in self._spots())

    @cached_property
    def neighbors(self) -> Graph:
        """For each square, the others that it touches: each once, and in reading order."""
        ways = [*DIRECTIONS.values(), *(product((-1, 1), repeat=2) if self.diagonals else ())]

        def around(r: int, c: int) -> set[int]:
            return {
                self._index(r + down, c + right)
                for down, right in ways
                if self.wrap or (0 <= r + down < self.rows and 0 <= c + right < self.columns)
            }

        return tuple(tuple(sorted(around(*at) - {s})) for s, at in enumerate(self._spots()))

    @property
    def most_apart(self) -> int:
        """An upper bound on how many squares can be chosen so that none touches another."""
        rows, columns = self.rows, self.columns
        down, across = (max(1, (n + (not self.wrap)) // 2) for n in (rows, columns))
        if self.diagonals and not self.is_strip:  # Two lines side by side hold no more than one.
            return min(rows * across, columns * down) // 2 if self.wrap else down * across
        return min(rows * across, columns * down, (self.top + 1) // 2)

    @cached_property
    def turns(self) -> Graph:
        """Its turns and reflections, identity first. `cells[s[i]]` is square i of the image."""
        images = []
        rows = rows_of(range(self.top), self)
        for _ in range(4):
            images += [rows, [row[::-1] for row in rows]] if len(rows) == self.rows else []
            rows = [list(column) for column in zip(*rows[::-1], strict=True)]
        return tuple(dict.fromkeys(tuple(s for row in image for s in row) for image in images))

    @cached_property
    def symmetries(self) -> Graph:
        """The `turns`, and where the edges are joined, each of them after every shift."""
        spots = self._spots()
        shifts = (
            [self._index(r + down, c + right) for r, c in spots]
            for down, right in (spots if self.wrap else spots[:1])
        )
        images = (tuple(map(shift.__getitem__, turn)) for shift in shifts for turn in self.turns)
        return tuple(dict.fromkeys(images))

    def _spots(self) -> list[tuple[int, int]]:
        return list(product(range(self.rows), range(self.columns)))

    def _index(self, row: int, column: int) -> int:
        return row % self.rows * self.columns + column % self.columns

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it as a `known_grid`, since it goes to the guard's worker with each question."""
        return known_grid, (self.rows, self.columns, self.wrap, self.diagonals)

    def __dir__(self) -> list[str]:
        return ["columns", "diagonals", "n", "neighbors", "rows", "squares", "top", "wrap"]

    def __str__(self) -> str:
        words = [f"{self.rows}×{self.columns}"]
        if self.is_strip:
            words.append("ring" if self.wrap else "strip")
        elif self.wrap:
            words.append("torus")
        return " ".join([*words, "with diagonals"] if self.diagonals else words)

    def __repr__(self) -> str:
        options = "".join(f", {name}=True" for name in ("wrap", "diagonals") if getattr(self, name))
        return f"Grid({self.rows}, {self.columns}{options})"


GridLike = int | Grid
"""A plain n stands for the n×n grid."""


@cache
def known_grid(rows: int, columns: int, wrap: bool = False, diagonals: bool = False) -> Grid:
    """One Grid for each shape, so that its neighbors are worked out once."""
    return Grid(rows, columns, wrap, diagonals)


def shape_of(shape: GridLike) -> Grid:
    return shape if isinstance(shape, Grid) else known_grid(shape, shape)


def check_shape(shape: object) -> Grid:
    if isinstance(shape, tuple | list) and len(shape) == 2:
        raise InputError(f"For a rectangle, write qw.Grid({quote(shape[0])}, {quote(shape[1])}).")
    return shape if isinstance(shape, Grid) else shape_of(check_size(shape))


def side_of(shape: object, user: str) -> object:
    """The n of a plain square grid. `user` begins the sentence that refuses any other."""
    if isinstance(shape, Grid) and not shape.is_plain:
        raise InputError(
            f"{user} needs a plain square grid, not {shape!r}. "
            "Other grids are for an Arrangement or a Puzzle with rules of your own."
        )
    return shape.n if isinstance(shape, Grid) else shape


def check_size(n: object, user: str = "") -> int:
    """The size of a torus, or with `user`, of a plain square, for which a Grid will do too."""
    if isinstance(n, Grid) and not user:
        raise InputError(
            f"Integer-Alterations is always played on a square torus, so it takes a size such as "
            f"{min(max(n.rows, SMALLEST), LARGEST)}, not {n!r}."
        )
    return whole(side_of(n, user), "The grid's size n", SMALLEST, LARGEST)


def row_letters(n: int) -> str:
    return LETTERS[:n]


def squares(shape: GridLike) -> tuple[Square, ...]:
    return shape_of(shape).squares


def in_reading_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (name[0], len(name), name))


def index_of(square: object, shape: GridLike) -> int:
    """A square's place in reading order, from 0.

    >>> index_of(" d1", 4)
    12
    """
    shape = shape_of(shape)
    found = isinstance(square, str) and re.fullmatch(r"\s*([A-Za-z])\s*([0-9]{1,3})\s*", square)
    if found:
        row, column = LETTERS.index(found[1].upper()), int(found[2]) - 1
        if row < shape.rows and 0 <= column < shape.columns:
            return row * shape.columns + column
    raise InputError(
        f"{quote(square)} is not a square of this {shape.rows}×{shape.columns} grid. "
        f"Give a row letter and a column number, from 'A1' to '{shape.squares[-1]}'."
    )


def travel(square: int, direction: Direction, distance: int, n: int) -> int:
    """Where one ends up on the torus."""
    (r, c), (down, right) = divmod(square, n), DIRECTIONS[direction]
    return (r + down * distance) % n * n + (c + right * distance) % n


def torus_neighbors(n: int) -> Graph:
    return known_grid(n, n, True).neighbors


def rows_of(cells: Sequence[T], shape: GridLike) -> list[list[T]]:
    width = shape_of(shape).columns
    return [list(cells[start : start + width]) for start in range(0, len(cells), width)]


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def grid_text(texts: Sequence[str], shape: GridLike) -> str:
    """A grid for a terminal, with its row letters and column numbers."""
    heads = [str(c + 1) for c in range(shape_of(shape).columns)]
    width = max(map(len, [*heads, *texts]))
    lines = [(" ", heads), *zip(LETTERS, rows_of(texts, shape), strict=False)]
    return "\n".join(f"{head}  " + " ".join(t.rjust(width) for t in row) for head, row in lines)


def check_square(square: object, shape: GridLike) -> Square:
    return squares(shape)[index_of(square, shape)]
