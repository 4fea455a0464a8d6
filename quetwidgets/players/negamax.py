"""Negamax with iterative deepening: a computer player for any game that lists its `moves()`.

A move is worth 1 if it is proved to win, −1 if to lose, and otherwise 0. With two counters left
and one or two to be taken, the first round finds that taking both wins, and the search ends.
"""

from typing import Any

from quetwidgets.core.chance import Chance
from quetwidgets.core.kind import Strength
from quetwidgets.core.work import Steps, Work
from quetwidgets.errors import IllegalMove

_DEPTHS = {"easy": 1, "medium": 2, "hard": 60}


def thinking(game: Any, strength: Strength) -> Work[Any]:
    position, budget = game.position, strength.budget()
    moves = Chance(strength.seed, len(game.history)).shuffled(position.moves())
    if not moves:
        raise IllegalMove("The game is over, so there is no move to find.")
    budget.best = lambda: moves[0]

    def worth(before: Any, move: Any, depth: int) -> Steps[int]:
        """The worth of a move, for the player who makes it."""
        if budget.count():
            yield
        after = before.after(move)
        if outcome := after.outcome:
            return (outcome.winner and (1 if outcome.winner == before.turn else -1)) or 0
        best = -1 if depth > 1 else 0
        for answer in after.moves() if depth > 1 else ():
            if (best := max(best, (yield from worth(after, answer, depth - 1)))) == 1:
                break
        return best if after.turn == before.turn else -best

    def deepening() -> Steps[None]:
        for depth in range(1, _DEPTHS[strength.level] + 1):
            worths = []
            for move in moves:
                worths.append((yield from worth(position, move, depth)))
            if max(worths) >= 0:  # If all lose, keep the one that holds out longest.
                moves.insert(0, moves.pop(worths.index(max(worths))))
            if max(worths):
                return

    yield from budget.spend(deepening())
    return moves[0]
