"""Iterative deepening with alpha-beta pruning: choosing a move by looking ever further ahead.

Each round keeps the best moves first, so that the next one prunes more. Here one round is enough
to see that both of player 1's moves lose, and it still names one to play:

>>> from quetwidgets import Alterations
>>> from quetwidgets.core.work import Budget, finish
>>> position = Alterations([lambda m: 1] * 2, [lambda m: 1] * 2, [("A1", 1), ("B2", 1)]).position
>>> ahead = Lookahead(Torus(position, Budget(None)), position)
>>> finish(ahead.deepen())
>>> ahead.score <= -WON, ahead.move
(True, row rule: write 1, go to A2)
"""

import math
from typing import Any

from quetwidgets.alterations.position import Move, Position
from quetwidgets.alterations.search.torus import DOOMED, WON, State, Torus
from quetwidgets.core.chance import Chance
from quetwidgets.core.grid import index_of
from quetwidgets.core.work import Steps

Branch = list[Any]
"""`score, to, value, onward`: a move, and the Branching that it leads to once that is known."""
Branching = tuple[list[Branch], bool]
"""The moves from a position, and whether a value could not be computed there."""

# Each move ahead is a frame on Python's stack.
DEEPEST = 60
_MOST_BRANCHES = 500_000


class Lookahead:
    """The moves of one position, kept in order of promise. `score` is as in torus.py."""

    def __init__(
        self,
        torus: Torus,
        position: Position,
        chance: Chance | None = None,
        without: Move | None = None,
    ) -> None:
        """Begin at a position. `chance` breaks ties, and the move `without` is left out."""
        self.torus, self.position, self._chance = torus, position, chance
        self._without = without and (index_of(without.to, position.n), without.value)
        self.branches: list[Branch] = []
        self.unknown = False
        self.score = 0
        self._room = _MOST_BRANCHES
        self._cut_short = False

    @property
    def moves(self) -> list[Move]:
        moves, n = self.position.moves(), self.position.n
        return [move for move in moves if (index_of(move.to, n), move.value) != self._without]

    @property
    def move(self) -> Move:
        """The best move so far. There is one from the start."""
        if not self.branches:
            return self.moves[0]
        return self.torus.move(self.position, *self.branches[0][1:3])

    def deepen(self, deepest: int = DEEPEST) -> Steps[None]:
        """Look one move ahead, then two and so on, until the result is sure."""
        state = self.torus.enter(self.position)
        if not self.branches:
            while (seen := self.torus.look(state, math.inf)) is None:
                yield
            moves, self.unknown = seen
            moves = [move for move in moves if move[1:] != self._without]
            moves = self._chance.shuffled(moves) if self._chance else moves
            self.branches = [[*move, None] for move in sorted(moves, key=lambda move: -move[0])]
        branching = self.branches, self.unknown
        for depth in range(1, deepest + 1):
            self._cut_short = False
            self.score = yield from self._best(state, branching, depth, -2 * WON, 2 * WON)
            if abs(self.score) >= WON or not self._cut_short:
                return

    def _best(
        self, state: State, branching: Branching, depth: int, low: int, high: int
    ) -> Steps[int]:
        """The mover's score, exact if it lies between `low` and `high`."""
        torus, (free, here, _, there, theirs), branches = self.torus, state, branching[0]
        best = _floor(branching, free)
        for index, branch in enumerate(branches):
            score, to, value, onward = branch
            if not -WON < score < WON:
                pass
            elif depth == 1:
                self._cut_short = True
            else:
                after = free ^ 1 << to, there, theirs, to, value
                torus.cells[here], bar = value, max(low, best)
                if onward is None:
                    if torus.budget.count():
                        yield
                    enough = min(-bar, WON) if depth == 2 else WON
                    while (seen := torus.look(after, enough)) is None:
                        yield
                    moves = seen[0]
                    if depth == 2 and moves and not seen[1]:
                        score = -moves[-1][0]
                        self._cut_short |= -WON < score < WON
                    else:
                        onward = [[*move, None] for move in reversed(moves)], seen[1]
                        if depth > 2 and self._room > 0:
                            branch[3] = onward
                            self._room -= len(moves) + value.bit_length() // 200
                if onward is not None:
                    score = -(yield from self._best(after, onward, depth - 1, -high, -bar))
                torus.cells[here] = None
            if score > best:
                best = score
                if index and score > low:
                    branches.insert(0, branches.pop(index))
                if best >= high:
                    break
        return best


def _floor(branching: Branching, free: int) -> int:
    """The least that the mover can score. An uncomputed value rules out a proved loss."""
    branches, unknown = branching
    if unknown:
        return DOOMED if branches else 0
    return -1 - WON - free.bit_count()
