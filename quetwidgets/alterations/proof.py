"""Proving who wins, by searching every line that matters to its end."""

from typing import NamedTuple

from quetwidgets.alterations.effort import Search
from quetwidgets.alterations.position import Move, Position
from quetwidgets.alterations.torus import WON, Ranked, State, Torus


class Proof(NamedTuple):
    """Whether the mover wins, and how. `wins` is None if that hangs on an uncomputed value."""

    wins: bool | None
    move: Move | None = None


def prove(torus: Torus, position: Position, move: Move | None = None) -> Search[Proof]:
    """Settle a position, or the one after a move, for the player who is then to move.

    Only the first comes with its winning move.
    """
    # A win must stand even if each uncomputed value wins the game for the loser.
    by, doubted = yield from _winning_move(torus, torus.enter(position, move), 1)
    if by or not doubted:
        return Proof(bool(by), torus.move(position, *by[1:]) if by and not move else None)
    by, _ = yield from _winning_move(torus, torus.enter(position, move), 0)
    return Proof(None if by else False)


def _winning_move(torus: Torus, state: State, favored: int) -> Search[tuple[Ranked | None, bool]]:
    """A move that wins, if there is one, and whether an uncomputed value had a say.

    Such a value counts as a win for the mover if `favored` is 0, else for the other player,
    and as no move for their rival. The stack is our own, as a game can outlast Python's.
    """
    cells, notes, look, count = torus.cells, torus.notes, torus.look, torus.effort.count
    # Where rules read the board, two orders of play all but never lead to one position.
    noting, doubted = not torus.reads_board, False
    stack: list[tuple[State, list[Ranked]]] = []
    while True:
        if count():
            yield
        won = notes.get(state) if noting and stack else None
        if won is None:
            while (seen := look(state)) is None:
                yield
            moves, unknown = seen
            if unknown and not (moves and moves[0][0] >= WON):
                doubted = True
                if len(stack) % 2 == favored:
                    moves = [(WON, 0, 0)]
            won = bool(moves) and moves[0][0] >= WON
            if won and not stack:
                return moves[0], doubted
            if not won:
                moves.reverse()
                stack.append((state, moves))
                moves.append((0, 0, 0))
                won = True
        # `won` is now about the player who answers the last move on the stack.
        while True:
            state, moves = stack[-1]
            tried = moves.pop()
            if won and moves and moves[-1][0] > -WON:
                break
            won = not won
            cells[state[1]] = None
            stack.pop()
            if not stack:
                return (tried if won else None), doubted
            if noting and not doubted:
                torus.note(state, won)
        _, to, value = moves[-1]
        free, here, _, there, theirs = state
        cells[here] = value
        state = free ^ 1 << to, there, theirs, to, value
