"""The way to the compiled search, if numba is installed: loading it, and filling its tables.

It tells only who wins, which is a fact, and leaves to the plain search whatever hangs on a value
that can't be computed. It counts positions in its own way, so nothing bounded by `nodes` uses it.
"""

import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from time import perf_counter
from typing import Any

from quetwidgets.alterations.position import limited
from quetwidgets.alterations.search.torus import ROOM, State, Torus, reaches
from quetwidgets.core.work import Steps
from quetwidgets.formulas.terms import MOST_VALUES

LARGEST = 7
# A search with fewer seconds than this does not wait for numba to load.
_PATIENT = 2
# In positions: a few milliseconds.
_SLICE = 30_000
_MOST_INTEGERS, _MOST_VALUES, _MOST_BITS, _SHELF = 2**17, 2**22, 2**28, 2**14

_loaded: list[Any] = []


@cache
def _loader() -> threading.Thread:
    """Compiling is one long call, so it has a thread, and boards and interrupts stay live."""

    def load() -> None:
        with suppress(Exception):  # A numba that does not fit this numpy must not stop a proof.
            _loaded.append(import_module("quetwidgets.alterations.search.kernel"))

    thread = threading.Thread(target=load, name="quetwidgets compiler", daemon=True)
    thread.start()
    return thread


def speeding_up(torus: Torus) -> Steps[None]:
    """Let the torus's proofs run compiled, if they can. Loading is not charged to its budget."""
    if torus.n > LARGEST or torus.reads_board:
        return
    if not _loaded and torus.budget.seconds >= _PATIENT and find_spec("numba"):
        while _loader().is_alive():
            start = perf_counter()
            _loader().join(0.005)
            yield
            torus.budget.excuse(perf_counter() - start)
    if _loaded:
        torus.compiled = _Tables(_loaded[0], torus.n).wins
        torus.capacity //= 4  # numba itself takes the room that the plain search would have.


class _Tables:
    """What the kernel knows of one torus. kernel.py explains the arrays."""

    def __init__(self, kernel: Any, n: int) -> None:
        from numpy import array, zeros

        self._kernel, self._n = kernel, n
        self._places = [8 * row + column for row in range(n) for column in range(n)]
        ends = zeros((64, 2**n), "int64")
        for square, place in enumerate(self._places):
            sets = [0]
            for reached, _ in reaches(n, square):
                bits = self._spread(reached)
                sets += [earlier | bits for earlier in sets]
            ends[place] = sets
        spans, heads = (zeros((_MOST_INTEGERS, 16), kind) for kind in ("uint8", "int32"))
        values, moves = zeros(_MOST_VALUES, "int32"), zeros(8 * MOST_VALUES * n * n, "int64")
        notes, self._frames = zeros((n * n, _SHELF, 2), "int64"), zeros((n * n + 1, 6), "int64")
        self._arrays = ends, spans, heads, values, notes, self._frames, moves, array(ROOM, "int64")
        # These take a single item several times sooner than an array does.
        self._spans, self._heads, self._values = spans.ravel().data, heads.ravel().data, values.data
        self._forget()

    def _forget(self) -> None:
        # A barred player's integers have rows of their own, so the kernel needs to know of no bar.
        self._rows: dict[tuple[int, int | None], int] = {}
        self._integers: list[tuple[int, int | None]] = [(0, None)]
        self._end = self._bits = 0

    def _spread(self, squares: int) -> int:
        n = self._n
        return sum((squares >> n * row & 2**n - 1) << 8 * row for row in range(n))

    def _row(self, m: int, barred: int | None) -> int:
        row = self._rows.setdefault((m, barred), len(self._integers))
        if row == len(self._integers):
            self._integers.append((m, barred))
            self._bits += m.bit_length()
        return row

    @property
    def _is_full(self) -> bool:
        return (
            len(self._integers) + MOST_VALUES + 2 >= _MOST_INTEGERS
            or self._end + MOST_VALUES >= _MOST_VALUES
            or self._bits > _MOST_BITS
        )

    def wins(self, torus: Torus, state: State) -> Steps[bool | None]:
        """Whether the mover wins. None leaves that to the plain search."""
        if self._is_full:
            self._forget()
            for table in (self._arrays[1], self._arrays[4]):
                table.fill(0)
        (free, here, ours, there, theirs), kernel, budget = state, self._kernel, torus.budget
        turn = free.bit_count() % 2
        mover = self._places[here], self._row(ours, torus.barred[turn])
        rival = self._places[there], self._row(theirs, torus.barred[1 - turn])
        self._frames[0], self._frames[-1] = (self._spread(free), *mover, *rival, 0), 0
        while True:
            said, nodes = kernel.search(*self._arrays, _SLICE)
            budget.nodes += nodes
            if said in (kernel.WON, kernel.LOST):
                return bool(said == kernel.WON)
            if said != kernel.PAUSED and (self._is_full or not self._learn(torus, said)):
                return None
            if said == kernel.PAUSED or budget.overdue:
                yield

    def _learn(self, torus: Torus, wanted: int) -> bool:
        """Ask one rule about one integer. False if its values can't be computed."""
        n, (m, barred), span, end = self._n, self._integers[wanted >> 4], 1, self._end
        line = (wanted & 7) + n * (wanted >> 3 & 1)
        answer = () if line == barred else torus.values(line, m)[0]
        if answer is None:
            return False
        self._heads[wanted] = end
        for value in answer:
            value = limited(value, torus.limit, n)
            if distance := abs(value) % n:
                self._values[end] = self._row(value, barred) << 3 | distance
                span, end = span | 1 << distance, end + 1
        self._spans[wanted], self._values[end], self._end = span, 0, end + 1
        return True
