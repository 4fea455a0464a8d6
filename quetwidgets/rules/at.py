"""`at`: the read-only view of the board that a two-argument rule gets. It records every read."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from quetwidgets.core.grid import GridLike, Square, index_of, shape_of, torus_neighbors
from quetwidgets.errors import NoValue
from quetwidgets.words import show

# Using a crossing rule counts as reading one of these two slots, beside the squares.
ROW_RULE, COLUMN_RULE = -2, -1
OFFERED = ("column", "column_rule", "n", "neighbors", "number", "row", "row_rule", "square")


class Site(NamedTuple):
    """Where a rule is asked: its own square on a board.

    `rules` holds the square's row rule and column rule in Alterations, and is empty in Arranging.
    """

    shape: GridLike
    square: int
    cells: Sequence[int | None]
    rules: tuple[Any, ...] = ()


class EmptySquare(BaseException):
    """Leaves an Arranging rule that reads an empty square. `except Exception` can't catch it."""


def site_of(at: "At") -> Site:
    return at._site


class At:
    """The board, as seen from a rule's own square. A rule with two parameters gets it as `at`.

        row, column, neighbors  the numbers there; in Alterations, only those that are written
        at["B2"]                the number on that square; in Alterations, None if it is empty
        square                  the name of its own square, with `.row` and `.column` from 1
        n                       the size of the grid
        number                  in Arranging, the rule's own number

    In Arranging, reading an empty square ends the call, and leaves the rule pending.
    In Alterations there are `row_rule(m)` and `column_rule(m)` too.

    >>> import quetwidgets as qw
    >>> a = qw.Arrangement([[1, 2], [3, 4]], qw.classes.anything)
    >>> a.rules[1] = lambda k, at: k <= sum(at.row)
    >>> a.check().ok
    True
    """

    __slots__ = ("_shape", "_site", "reads")

    def __init__(self, site: Site) -> None:
        self._site, self._shape = site, shape_of(site.shape)
        self.reads: dict[int, None] = {}

    @property
    def n(self) -> int:
        return self._shape.n

    @property
    def square(self) -> Square:
        return self._shape.squares[self._site.square]

    @property
    def row(self) -> Sequence[int]:
        width = self._shape.columns
        first = self._site.square - self._site.square % width
        return self._line(range(first, first + width))

    @property
    def column(self) -> Sequence[int]:
        width = self._shape.columns
        return self._line(range(self._site.square % width, self._shape.top, width))

    def row_at(self, row: int) -> Sequence[int]:
        width, height = self._shape.columns, self._shape.rows
        if not 1 <= row <= height:
            raise NoValue(f"There is no row {show(row)}: there are {height}.")
        return self._line(range((row - 1) * width, row * width))

    def column_at(self, column: int) -> Sequence[int]:
        width = self._shape.columns
        if not 1 <= column <= width:
            raise NoValue(f"There is no column {show(column)}: they run from 1 to {width}.")
        return self._line(range(column - 1, self._shape.top, width))

    def __getitem__(self, square: str) -> int | None:
        return self._read(index_of(square, self._shape))

    def _read(self, square: int) -> int | None:
        self.reads[square] = None
        return self._site.cells[square]

    def _line(self, line: Sequence[int]) -> Sequence[int]:
        raise NotImplementedError

    def __getattr__(self, name: str) -> Any:
        if name == "n":
            return self._shape.n  # It says why a rectangle has none.
        offered = ", ".join(dir(self))
        raise AttributeError(f"`at` has no {name!r} in this game; it has {offered} and at['B2']")

    def __dir__(self) -> list[str]:
        """What a rule is meant to use."""
        return [name for name in OFFERED if hasattr(type(self), name)]

    def __repr__(self) -> str:
        return f"<the board from {self.square}>"


class PlaneAt(At):
    """`at` in Arranging, where reading an empty square makes the rule wait for it."""

    __slots__ = ("waiting",)

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.waiting = False

    @property
    def number(self) -> int:
        return self._read(self._site.square)

    @property
    def neighbors(self) -> Sequence[int]:
        return self._line(self._shape.neighbors[self._site.square])

    def _read(self, square: int) -> int:
        # A rule that swallowed the signal must not go on reading.
        number = None if self.waiting else super()._read(square)
        if number is None:
            self.waiting = True
            raise EmptySquare
        return number

    def _line(self, line: Sequence[int]) -> Sequence[int]:
        return LazyLine(line, self._read)


class TorusAt(At):
    """`at` in Alterations, where the sequences hold the written integers only."""

    __slots__ = ()

    @property
    def neighbors(self) -> Sequence[int]:
        return self._line(torus_neighbors(self.n)[self._site.square])

    def row_rule(self, m: int) -> int:
        """What the rule of this square's row makes of m, before any limit.

        If that offers a choice, your rule is run on each value, and offers all the results.

        >>> import quetwidgets as qw
        >>> g = qw.Alterations(["m + 1"] * 3, ["2m"] * 3, start=[("A1", 4), ("C3", 2)])
        >>> g.columns[1] = lambda m, at: 2 * at.row_rule(m)
        >>> g.options().column.values
        (10,)
        """
        self.reads[ROW_RULE] = None
        return self._cross(ROW_RULE, m)

    def column_rule(self, m: int) -> int:
        """What the rule of this square's column makes of m, before any limit. See `row_rule`.

        >>> import quetwidgets as qw
        >>> g = qw.Alterations(["m + 1"] * 3, ["2m"] * 3, start=[("A1", 4), ("C3", 2)])
        >>> g.rows["A"] = lambda m, at: at.column_rule(m) + 3
        >>> g.options().row.values
        (11,)
        """
        self.reads[COLUMN_RULE] = None
        return self._cross(COLUMN_RULE, m)

    def _cross(self, slot: int, m: int) -> int:
        """For a rule's working, which follows no choice. A call in play has an `at` of its own."""
        values = self._site.rules[slot].alter(m, self._site, brief=True).value
        if not values or len(values) > 1:
            raise NoValue("The crossing rule has no single value.")
        return int(values[0])

    def _line(self, line: Sequence[int]) -> Sequence[int]:
        cells = self._site.cells
        self.reads.update(dict.fromkeys(line))
        return tuple([m for square in line if (m := cells[square]) is not None])


class LazyLine(Sequence[int]):
    """Squares that are read only when asked for, so that `at.row[0]` depends on one square."""

    def __init__(self, line: Sequence[int], read: Callable[[int], int]) -> None:
        self._line, self._read = line, read

    def __len__(self) -> int:
        return len(self._line)

    def __iter__(self) -> Iterator[int]:
        return map(self._read, self._line)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return LazyLine(self._line[index], self._read)
        return self._read(self._line[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __add__(self, other: Sequence[int]) -> tuple[int, ...]:
        return (*self, *other)

    def __radd__(self, other: Sequence[int]) -> tuple[int, ...]:
        return (*other, *self)

    def __repr__(self) -> str:
        return repr(tuple(self))
