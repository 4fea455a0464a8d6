"""Rating every move that was open at every turn of a game, from its end backwards.

Late turns are quickly settled, and what their proofs note serves the earlier ones. Player 1 had
two moves here, and either leaves the last open square to player 2:

>>> from quetwidgets import Alterations
>>> from quetwidgets.core.work import Budget, finish
>>> game = Alterations([lambda m: 1] * 2, [lambda m: 2] * 2, [("A1", 1), ("B2", 1)], first=1)
>>> _ = game.play("A2")
>>> review = Review([game.positions[-2]])
>>> finish(review.rating(Budget(None)))
>>> review.ratings
[{row rule: write 1, go to B1: False, row rule: write 1, go to A2: False}]
"""

from collections.abc import Sequence

from quetwidgets.alterations.advice import Ratings, rating_round, twins_of
from quetwidgets.alterations.position import Position
from quetwidgets.alterations.search.torus import Index, Integer, Offer, Torus
from quetwidgets.core.work import Budget, Work

_FIRST_ROUND = 60
# A round turns back after so many turns that it could not settle: earlier ones are harder still.
_PATIENCE = 2
# Asking the rules costs about as much as so many positions, and more when they run under guard.
_ASKING, _ASKING_GUARDED = 10, 100


class _MeteredTorus(Torus):
    """A Torus that charges for the rules too, so that its count is a fair measure of time."""

    def ask(self, square: Index, m: Integer, barred: int | None = None) -> tuple[Offer, int]:
        is_ours = all(rule.recipe for rule in self._sites[square].rules)
        length = min(100, 1 + m.bit_length() // 12)
        self.budget.nodes += length * (_ASKING if is_ours else _ASKING_GUARDED)
        return super().ask(square, m, barred)


class Review:
    """Rates a game's turns. `ratings` has, for each, what is proved so far of its moves."""

    def __init__(self, turns: Sequence[Position]) -> None:
        self.turns, self.caveat = turns, ""
        self.ratings: list[Ratings] = [dict.fromkeys(turn.moves()) for turn in turns]

    def rating(self, budget: Budget) -> Work[None]:
        waiting = [(*pair, twins_of(*pair)) for pair in zip(self.turns, self.ratings, strict=True)]
        budget.text = lambda: f"{sum(not twins for *_, twins in waiting)} of {len(waiting)} turns"
        nodes, rules, torus = _FIRST_ROUND, None, None
        while any(twins for *_, twins in waiting):
            unsettled = 0
            for turn, ratings, twins in reversed(waiting):
                if budget.fraction >= 1:
                    return
                if not twins or (unsettled >= _PATIENCE and nodes > _FIRST_ROUND):
                    continue
                # A turn is judged by the rules that stood then.
                if torus is None or rules != (turn.rows, turn.columns, turn.limit):
                    rules = turn.rows, turn.columns, turn.limit
                    torus = _MeteredTorus(turn, budget)
                yield from rating_round(torus, turn, twins, ratings, nodes)
                unsettled += bool(twins)
                self.caveat = self.caveat or torus.caveat
            nodes *= 4
