"""Backtracking with forward checking, on the square with the fewest options first.

It takes any size, any rules and any number of empty squares. All options are in one integer, with
a lane of bits for each square, so that a placement narrows every square in one operation. The bit
above a lane catches the carry that shows it is not empty.

1 on A1 narrows A2 and B1 to the 2. So A2 takes it or stays empty, and the rest follows:

>>> from quetwidgets.arranging.search.table import chain_example
>>> list(filter(None, ForwardCheck(chain_example()).grids((1, None, None, None), holes=1)))
[(1, 2, None, 3), (1, None, 2, 3)]
"""

from collections.abc import Iterator
from functools import reduce
from itertools import chain, cycle
from operator import or_
from typing import NamedTuple

from quetwidgets.arranging.position import blank
from quetwidgets.arranging.search.table import SURVEYED, Contents, Table, used
from quetwidgets.arranging.search.totals import Demand, Totals
from quetwidgets.core.grid import Cells, replaced
from quetwidgets.core.work import Steps
from quetwidgets.rules.at import Site

# Squares with more options than this are not told apart.
MANY = 12
NODES_PER_STEP = 4


class Wait(NamedTuple):
    """The rule on `home` can't judge its neighbor `number` until `square` is filled."""

    square: int
    home: int
    number: int


class Node(NamedTuple):
    """A grid on the way, with its options. The lane of a square that is settled is empty."""

    options: int
    cells: Cells
    waits: tuple[Wait, ...]
    demands: tuple[Demand, ...]


class ForwardCheck:
    def __init__(self, table: Table, totals: Totals | None = None) -> None:
        self.table, self.totals, self.width = table, totals, table.top + 2
        self.ones = ((1 << self.width * table.top) - 1) // ((1 << self.width) - 1)
        self.carry = self.ones * ((2 << table.top) - 1)

    def grids(self, fixed: Contents, holes: int, every: bool = True) -> Iterator[Cells | None]:
        """Each valid grid with at most this many empty squares, and None for each step.

        Unless `every` is set, it may skip those that only exchange twins.
        """
        table = self.table
        demands = self.totals.everywhere() if self.totals and not holes else ()
        node: Node | None = Node(self.ones * table.numbers, blank(table.shape), (), demands)
        for square, k in enumerate(fixed):
            if k and node:
                allowed = node.options >> square * self.width + k & 1
                node = self._placed(node, square, k) if allowed else None
                yield None
        stack: list[Iterator[Node | None]] = [iter([node])]
        beats = cycle(range(1 if table.readers or table.top > SURVEYED else NODES_PER_STEP))
        while stack:
            for node in stack[-1]:
                if not next(beats):
                    yield None
                if node and (node.options or node.waits):
                    stack.append(self._children(node, holes, every))
                    break
                if node and node.cells.count(None) <= holes:
                    yield node.cells
            else:
                stack.pop()

    def _children(self, node: Node, holes: int, every: bool) -> Iterator[Node | None]:
        if node.demands:
            node = yield from self._looking_ahead(node, holes)
        table, width, options = self.table, self.width, node.options
        alive, empty = self._alive(options), node.cells.count(None)
        spare = holes - (empty - alive.bit_count())
        awaited = sum({1 << wait.square * width for wait in node.waits})
        if spare < 0 or awaited & ~alive or empty - self._numbers(options).bit_count() > holes:
            return
        if not alive:  # Looking ahead took the last options.
            yield node
            return
        lanes = self._tightest(options, alive if node.demands and not holes else awaited or alive)
        square = ((lanes & -lanes).bit_length() - 1) // width
        lane = options >> square * width & table.numbers
        tried: set[int] = set()
        for k in table.fussiest:
            if lane >> k & 1 and (kind := k if every else table.twins[k]) not in tried:
                tried.add(kind)
                yield self._placed(node, square, k)
        if spare and not awaited:
            yield node._replace(options=options ^ lane << square * width)

    def _looking_ahead(self, node: Node, holes: int) -> Steps[Node]:
        options, cells, numbers = node.options, node.cells, self.table.numbers
        unused = numbers & ~used(cells)
        for demand in node.demands:
            lanes = [square * self.width for square in demand.gaps(cells)]
            if not lanes:
                continue
            among = unused
            if not holes:  # Otherwise a clause might hold without reading a square that is dead.
                among &= reduce(or_, [options >> lane for lane in lanes])
            barred = numbers ^ (yield from demand.completing(cells, len(lanes), among))
            for lane in lanes:
                options &= ~(barred << lane)
            if barred == numbers:
                break
        return node._replace(options=options)

    def _alive(self, options: int) -> int:
        """The lowest bit of each lane that has an option."""
        return options + self.carry >> self.width - 1 & self.ones

    def _numbers(self, options: int) -> int:
        """The numbers that still have a place: all the lanes, folded onto one."""
        lanes = self.table.top
        while lanes > 1:
            lanes = (lanes + 1) // 2
            options |= options >> lanes * self.width
        return options & self.table.numbers

    def _tightest(self, options: int, lanes: int) -> int:
        """Those of these lanes that have the fewest options."""
        for _ in range(MANY):
            options &= options - lanes
            if emptied := lanes & ~self._alive(options):
                return emptied
        return lanes

    def _placed(self, node: Node, square: int, k: int) -> Node | None:
        table, width = self.table, self.width
        cells = replaced(node.cells, square, k)
        waits = self._waits(node.waits, cells, square, k) if table.readers else ()
        if waits is None:
            return None
        gone = self.ones << k | table.numbers << square * width
        misfits = table.numbers ^ table.fits[k]
        for other in table.neighbors[square]:
            gone |= misfits << other * width
        demands = node.demands
        if self.totals:
            asked = (self.totals.demands(w.home, cells[w.home] or 0, w.number) for w in waits)
            demands = tuple(dict.fromkeys(chain(demands, *asked)))
        return Node(node.options ^ node.options & gone, cells, waits, demands)

    def _waits(
        self, waits: tuple[Wait, ...], cells: Cells, square: int, k: int
    ) -> tuple[Wait, ...] | None:
        """Ask the board-reading rules what this placement lets them answer. None if one refuses."""
        table = self.table
        questions = [(wait.home, wait.number) for wait in waits if wait.square == square]
        left = [wait for wait in waits if wait.square != square]
        for other in table.neighbors[square]:
            if j := cells[other]:
                questions += (other, k), (square, j)
        for home, number in questions:
            reader = cells[home] or 0
            if table.readers >> reader & 1:
                answer = table.ask(reader, number, Site(table.shape, home, cells))
                if answer.kind == "pending":
                    left.append(Wait(answer.reads[-1], home, number))
                elif not answer.value:
                    return None
        return tuple(left)
