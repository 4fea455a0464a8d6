"""The exact search: every grid that leaves no more than a given number of squares empty."""

from collections.abc import Iterator

from quetwidgets.arranging.search.pace import Steps
from quetwidgets.arranging.search.table import Grid, Table, bits
from quetwidgets.grid import Cells, replaced

Waits = tuple[tuple[int, int, int], ...]
Node = tuple[int, int, int, int, Cells, Waits]


class Tree:
    def __init__(self, table: Table) -> None:
        self.table = table
        top = table.top
        self.width = width = top + 2
        self.ones = ((1 << width * top) - 1) // ((1 << width) - 1)
        self.order = sorted(range(1, top + 1), key=lambda k: table.fits[k].bit_count())
        self.carry = self.ones * ((2 << top) - 1)

    def place(self, node: Node, square: int, k: int) -> Node | None:
        options, open_, free, slack, cells, waits = node
        table, width = self.table, self.width
        gone = self.ones << k | table.numbers << square * width
        misfits = table.numbers & ~table.fits[k]
        for other in table.neighbors[square]:
            gone |= misfits << other * width
        cells = replaced(cells, square, k)
        if table.readers and not all(a.kind == "pending" for a in table.objections(cells)):
            return None
        return options & ~gone, open_ ^ 1 << square * width, free ^ 1 << k, slack, cells, waits

    def grids(self, fixed: Grid, holes: int) -> Iterator[Cells | None]:
        table, width, top = self.table, self.width, self.table.top
        node: Node | None = (
            self.ones * table.numbers,
            self.ones,
            table.numbers,
            holes,
            (None,) * top,
            (),
        )
        for square, k in enumerate(fixed):
            if k:
                if node is None or not node[0] >> square * width + k & 1:
                    return
                node = self.place(node, square, k)
                yield None
        stack = [(node, -1, 0)] if node else []
        while stack:
            yield None
            node, square, k = stack.pop()
            if k:
                node = self.place(node, square, k)
                if node is None:
                    continue
            options, open_, free, slack, cells, waits = node
            if not k and square >= 0:
                options &= ~(table.numbers << square * width)
            alive = (options + self.carry) >> top + 1 & open_
            slack -= (alive ^ open_).bit_count()
            if slack < 0:
                continue
            if not alive:
                if table.satisfies_readers(cells):
                    yield cells
                continue
            if sum(not options & self.ones << j for j in bits(free)) > holes:
                continue
            rest = options
            while True:
                rest &= rest - alive
                few = alive & ~((rest + self.carry) >> top + 1)
                if few:
                    break
            square = (few.bit_length() - 1) // width
            node = options, alive, free, slack, cells, waits
            if slack:
                stack.append((node, square, 0))
            lane = options >> square * width & table.numbers
            stack += [(node, square, j) for j in reversed(self.order) if lane >> j & 1]

    def finding(self, fixed: Grid, holes: int) -> Steps[Cells]:
        """The first such grid, or () if there is none."""
        for cells in self.grids(fixed, holes):
            if cells:
                return cells
            yield
        return ()
