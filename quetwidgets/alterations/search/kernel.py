"""The proof search of proof.py again, for numba to compile. Only compiled.py imports it.

It sees no rule and no integer: each integer is a row in the tables. Where it lacks a rule's
values, it returns to Python, and goes on from its `frames` when it is called again.

A square is 8 × its row + its column. Lines 0 to 7 are the rows, and 8 to 15 the columns.

ends     for a square and a set of distances, the squares that they lead to
spans    for an integer and a line, the distances of the rule's values. Bit 0: it has been asked.
heads    for the same, where those values start in `values`
values   8 × an integer + its distance. A 0 ends each list.
notes    settled positions, whole, with a shelf for each count of open squares
frames   for each depth, a position and its untried `moves`. The last frame holds the depth.
"""

from typing import Any

from numba import njit, types
from numba.extending import intrinsic

LOST, WON, PAUSED = -1, -2, -3
# With fewer open squares, a position is searched sooner than it is looked up.
_NOTED = 9


def _popcount(context: Any, bits: Any) -> Any:
    return bits(bits), lambda _, builder, signature, given: builder.ctpop(given[0])


_count: Any = intrinsic(_popcount)


@njit(inline="always")
def _slot(notes: Any, free: int, pawns: int) -> int:
    mixed = (free * 0x2545F4914F6CDD1D ^ pawns) * 0x5851F42D4C957F2D
    return int(mixed >> 40 & notes.shape[1] - 1)


_I64, _I32 = types.int64, types.int32
_TABLES = _I64[:, ::1], types.uint8[:, ::1], _I32[:, ::1], _I32[::1], _I64[:, :, ::1], _I64[:, ::1]


@njit((*_TABLES, _I64[::1], _I64[::1], _I64), cache=True, nogil=True)
def search(
    ends: Any,
    spans: Any,
    heads: Any,
    values: Any,
    notes: Any,
    frames: Any,
    moves: Any,
    room: Any,
    most: int,
) -> tuple[int, int]:
    """LOST, WON, PAUSED or else 16 × an integer + a line to ask; and the positions looked at."""
    depth = frames[-1, 0]
    free, here, ours = frames[depth, 0], frames[depth, 1], frames[depth, 2]
    there, theirs, low = frames[depth, 3], frames[depth, 4], frames[depth, 5]
    for nodes in range(most + 1):
        frames[-1, 0] = depth
        frames[depth, 0], frames[depth, 1], frames[depth, 2] = free, here, ours
        frames[depth, 3], frames[depth, 4], frames[depth, 5] = there, theirs, low
        if nodes == most:
            break
        won, settled, high, left = False, False, low, _count(free)
        if left >= _NOTED:
            pawns = here << 52 | there << 46 | ours << 24 | theirs << 1
            slot = _slot(notes, free, pawns)
            if notes[left, slot, 0] == free and notes[left, slot, 1] | 1 == pawns | 1:
                won, settled = notes[left, slot, 1] & 1 == 1, True
        if not settled:
            row, column = spans[theirs, there >> 3], spans[theirs, 8 | there & 7]
            if not row & column & 1:
                return theirs << 4 | (8 | there & 7 if row else there >> 3), nodes
            replies, twin = ends[there, row | column] & free, 0
            for line in (here >> 3, 8 | here & 7):
                if not spans[ours, line]:
                    return ours << 4 | line, nodes
                at = heads[ours, line]
                while values[at] and not won:
                    value, targets = values[at] >> 3, ends[here, 1 << (values[at] & 7)] & free
                    at += 1
                    if value == twin:  # Both rules give it.
                        continue
                    twin = value
                    while targets:
                        bit = targets & -targets
                        to, targets, rest = _count(bit - 1), targets ^ bit, replies & ~bit
                        if not rest:
                            won = True
                            break
                        row, column = spans[value, to >> 3], spans[value, 8 | to & 7]
                        if not row & column & 1:
                            return value << 4 | (8 | to & 7 if row else to >> 3), nodes
                        onward = ends[to, row | column] & free
                        score = room[_count(onward)] - room[_count(rest)]
                        moves[high] = score << 32 | value << 6 | to
                        # A move is dropped if the rival can take its only way on.
                        high += onward & onward - 1 | onward & ~rest != 0
        # Hand the result up, until a player is found who has another move to try.
        while won or high == low:
            left = _count(free)
            if left >= _NOTED:
                pawns = here << 52 | there << 46 | ours << 24 | theirs << 1
                slot = _slot(notes, free, pawns)
                notes[left, slot, 0], notes[left, slot, 1] = free, pawns | won
            if not depth:
                return WON if won else LOST, nodes + 1
            won, high, depth = not won, low, depth - 1
            free, here, ours = frames[depth, 0], frames[depth, 1], frames[depth, 2]
            there, theirs, low = frames[depth, 3], frames[depth, 4], frames[depth, 5]
        high -= 1
        best = moves[high]
        for at in range(low, high):
            best, moves[at] = max(best, moves[at]), min(best, moves[at])
        here, ours, there, theirs = there, theirs, best & 63, best >> 6 & 0x3FFFFFF
        free, low, depth = free ^ 1 << there, high, depth + 1
    return PAUSED, most
