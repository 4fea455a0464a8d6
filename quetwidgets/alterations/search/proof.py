"""Depth-first search to the end of the game, with a table of positions: a proof of who wins.

A position is won if some move leads to one that is lost. Here player 1 goes to A2, player 2 takes
the last open square, and player 1 is stuck:

>>> from quetwidgets import Alterations
>>> from quetwidgets.core.work import Budget, finish
>>> position = Alterations([lambda m: 1] * 2, [lambda m: 1] * 2, [("A1", 1), ("B2", 1)]).position
>>> torus = Torus(position, Budget(None))
>>> finish(prove_move(torus, torus.enter(position), to=1, value=1))
'loses'
"""

from typing import Literal

from quetwidgets.alterations.search.torus import WON, Ranked, State, Torus
from quetwidgets.core.work import Steps

Fate = Literal["wins", "loses", "unknown"]
"""What best play brings a player. "unknown": it hangs on a value that can't be computed."""


def prove_move(torus: Torus, state: State, to: int, value: int) -> Steps[Fate]:
    """Settle one move, for the player who makes it."""
    free, here, _, there, theirs = state
    torus.cells[here] = value
    answered = yield from prove(torus, (free ^ 1 << to, there, theirs, to, value))
    torus.cells[here] = None
    return "unknown" if answered is None else "loses" if answered else "wins"


def prove(torus: Torus, state: State) -> Steps[bool | None]:
    """Whether the mover wins. None if that hangs on a value that can't be computed."""
    if torus.compiled and (quick := (yield from torus.compiled(torus, state))) is not None:
        return quick
    # A win must stand even if each uncomputed value wins the game for the loser.
    won, doubted = yield from _wins(torus, state, 0)
    return None if won and doubted and not (yield from _wins(torus, state, 1))[0] else won


def _wins(torus: Torus, state: State, favored: int) -> Steps[tuple[bool, bool]]:
    """Whether the mover wins, and whether an uncomputed value had a say.

    Such a value counts as a win for the mover if `favored` is 0, else for the other player,
    and as no move for their rival. The stack is our own, as a game can outlast Python's.
    """
    cells, notes, look, count = torus.cells, torus.notes, torus.look, torus.budget.count
    # Where rules read the board, two orders of play all but never lead to one position.
    noting, doubted = not torus.reads_board, False
    stack: list[tuple[State, list[Ranked]]] = []
    while True:
        if count():
            yield
        won = notes.get(state) if noting else None
        if won is None:
            while (seen := look(state)) is None:
                yield
            moves, unknown = seen
            if moves and moves[-1][0] >= WON:
                won = True
            elif unknown and len(stack) % 2 == favored:
                won = doubted = True
            else:
                doubted |= unknown
                if moves and moves[-1][0] > -WON:
                    stack.append((state, moves))
                else:
                    won = False
        # Hand the result up, until a player is found who has another move to try.
        while won is not None:
            if not stack:
                return won, doubted
            state, moves = stack[-1]
            if won and moves and moves[-1][0] > -WON:
                break
            won = not won
            cells[state[1]] = None
            stack.pop()
            if noting and not doubted:
                torus.note(state, won)
        _, to, value = moves.pop()
        free, here, _, there, theirs = state
        cells[here] = value
        state = free ^ 1 << to, there, theirs, to, value
