"""Plain backtracking: fill the squares in a set order, the fussiest number first.

It looks only at the earlier neighbors, so a node costs next to nothing. That is enough to end most
loose puzzles and small ones. Since a poor start can hold it up for long, it runs from each corner.

With 1 on A1 it tries 2 on A2, finds nothing for B1, spends its one empty square there, and ends
with 3 on B2. With no empty square to spend, it runs out:

>>> from quetwidgets.arranging.search.table import chain_example
>>> next(filter(None, backtracking(chain_example(), (1, None, None, None), holes=1)))
(1, 2, None, 3)
>>> list(filter(None, backtracking(chain_example(), (1, None, None, None), holes=0)))
[]
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, cycle, product, repeat
from typing import NamedTuple

from quetwidgets.arranging.search.table import Contents, Table
from quetwidgets.core.grid import Cells, Grid

NODES_PER_STEP = 128
SWEEPS = 3
# Up to 4×4, one route often runs out within this many steps, and so has them to itself.
SMALL, STEPS_ALONE = 16, 24


class Route(NamedTuple):
    """An order of the squares, and when each square is reached.

    `before` holds the turns of the neighbors that come earlier: two, with -1 where there is none,
    and then a tuple of any more. Most grids have no more, and would only be slowed by a loop.
    A last entry, past the end, has more too, so that one test in each node serves for both.
    """

    squares: list[int]
    turns: list[int]
    before: list[tuple[int, int, tuple[int, ...]]]


@lru_cache(maxsize=512)
def _route(shape: Grid, sweep: int, corner: int) -> Route:
    """In growing squares, along diagonals or along rows, from one of the corners."""
    spots = [divmod(square, shape.columns) for square in range(shape.top)]
    order = sorted(range(shape.top), key=lambda s: (max(spots[s]), sum(spots[s]), 0)[sweep])
    squares = [shape.turns[corner][square] for square in order]
    turns = sorted(range(shape.top), key=squares.__getitem__)
    before = []
    for turn, square in enumerate(squares):
        earlier = [turns[other] for other in shape.neighbors[square] if turns[other] < turn]
        first, second, *_ = *earlier, -1, -1
        before.append((first, second, tuple(earlier[2:])))
    return Route(squares, turns, [*before, (-1, -1, (-1,))])


@lru_cache(maxsize=32)
def _reached(shape: Grid) -> list[list[int]]:
    """From each corner, the turn at which the first sweep reaches each square."""
    return [_route(shape, 0, corner).turns for corner in range(len(shape.turns))]


def backtracking(table: Table, fixed: Contents, holes: int) -> Iterator[Cells | None]:
    """None for each step, up to a grid with at most this many empty squares, if there is one.

    It knows nothing of board-reading rules. Bit i stands for the i-th fussiest number here.
    """
    top, ranked, hole = table.top, table.ranked, 1 << table.top
    given = {square: table.fussiest.index(k) for square, k in enumerate(fixed) if k}
    allowed = [2 * hole - 1 & ~sum({1 << i for i in given.values()})] * top
    for square, i in given.items():
        for other in table.neighbors[square]:
            allowed[other] &= ranked[i] | hole
    for square, i in given.items():
        allowed[square] = 1 << i

    lateness = [sum(map(turns.__getitem__, given)) for turns in _reached(table.shape)]

    # The route that meets the givens soonest is the likeliest to run out, and so comes first.
    ways = product(sorted(range(len(lateness)), key=lateness.__getitem__), range(SWEEPS))
    backtracks = (
        _backtrack(table, _route(table.shape, sweep, at), allowed, holes) for at, sweep in ways
    )
    lead = next(backtracks)
    turns = chain(repeat(lead, STEPS_ALONE * (top <= SMALL)), cycle(chain([lead], backtracks)))
    # The first route to run out ends them all.
    return map(next, turns)


def _backtrack(
    table: Table, route: Route, allowed: list[int], holes: int
) -> Iterator[Cells | None]:
    top, hole = table.top, 1 << table.top
    fits = [0, *[mask | hole for mask in table.ranked], -1]
    allowed, before = [allowed[square] for square in route.squares] + [0], route.before
    untried, frees, fitting = [0] * top, [0] * top, [-1] * (top + 1)
    # Above the numbers, `free` has a bit for each square that may still be left empty.
    turn, free = 0, (hole << holes) - 1
    options = free & allowed[0]
    while True:
        for _ in range(NODES_PER_STEP):
            while not options:
                if not turn:
                    return
                turn -= 1
                options, free = untried[turn], frees[turn]
            choice = options & -options
            untried[turn], frees[turn] = options ^ choice, free
            fitting[turn] = fits[choice.bit_length()]
            free ^= choice if choice != hole else 1 << free.bit_length() - 1
            turn += 1
            above, beside, more = before[turn]
            options = free & allowed[turn] & fitting[above] & fitting[beside]
            if more:
                if turn == top:
                    frees.append(free)
                    taken = [((frees[t] ^ frees[t + 1]) % hole).bit_length() for t in route.turns]
                    yield tuple([table.fussiest[i - 1] if i else None for i in taken])
                    return
                for earlier in more:
                    options &= fitting[earlier]
        yield None
