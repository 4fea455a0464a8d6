"""Advice for a player: which moves win, a hint, and the move that lost the game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from quetwidgets.alterations.position import Move, Position
from quetwidgets.alterations.search.compiled import speeding_up
from quetwidgets.alterations.search.lookahead import Lookahead
from quetwidgets.alterations.search.proof import Fate, prove_move
from quetwidgets.alterations.search.torus import Torus
from quetwidgets.alterations.solve import describe, is_large, settling
from quetwidgets.core.game import Step
from quetwidgets.core.grid import index_of
from quetwidgets.core.versus import other
from quetwidgets.core.work import Budget, Work
from quetwidgets.errors import IllegalMove
from quetwidgets.words import capital, counted, listing, show

Ratings = dict[Move, bool | None]
Twins = dict[tuple[int, int], list[Move]]
"""Moves by square and value. Both rules may offer one value, and then lead to one position."""

_RATINGS = {"wins": True, "loses": False, "unknown": None}
_FIRST_ROUND = 500


def twins_of(position: Position, ratings: Ratings) -> Twins:
    """The moves that are not yet rated."""
    twins: Twins = {}
    for move in (move for move, wins in ratings.items() if wins is None):
        twins.setdefault((index_of(move.to, position.n), move.value), []).append(move)
    return twins


def rating_round(
    torus: Torus, position: Position, twins: Twins, ratings: Ratings, nodes: int
) -> Work[None]:
    """Give each move so many positions. One that is settled goes from `twins` into `ratings`."""
    for key in list(twins):
        fate = yield from torus.budget.spend(prove_move(torus, torus.enter(position), *key), nodes)
        if fate is not None:
            ratings.update(dict.fromkeys(twins.pop(key), _RATINGS[fate]))


def rating_moves(
    position: Position, seconds: float | None = 5, tell: Callable[[str], None] | None = None
) -> Work[Ratings]:
    """For each move: True if it is proved to win, False if to lose, else None.

    `tell` hears of it if that rests on a rule that fails.
    """
    budget = Budget(seconds)
    position.options()
    ratings: Ratings = dict.fromkeys(position.moves())
    twins = twins_of(position, ratings)
    torus, nodes, budget.best = Torus(position, budget), _FIRST_ROUND, ratings.copy
    if twins and is_large(position):
        yield from budget.pausing(speeding_up(torus))
    while twins and budget.fraction < 1:
        yield from rating_round(torus, position, twins, ratings, nodes)
        # Rounds keep one hard move from taking the time of the easy ones.
        nodes *= 8
    if tell and torus.caveat:
        tell(torus.caveat)
    return ratings


@dataclass(frozen=True, repr=False)
class Hint:
    """A `nudge` that does not give the move away, then the `move` and its `reason`."""

    move: Move
    nudge: str
    reason: str
    caveat: str = ""

    def __repr__(self) -> str:
        return f"{self.nudge}\n{self.reason}\n{self.caveat}".strip()


def hinting(position: Position, seconds: float | None = 2) -> Work[Hint]:
    budget = Budget(seconds)
    check_playing(position)
    ahead = Lookahead(Torus(position, budget), position)
    hint_for = cache(partial(_hint, position))
    budget.best = lambda: hint_for(ahead.move, None)
    fate = yield from settling(ahead)
    return replace(hint_for(ahead.move, fate), caveat=ahead.torus.caveat)


def check_playing(position: Position) -> None:
    """Raise unless the mover has a move."""
    position.options()
    position.check_not_over()
    if not position.moves():
        raise IllegalMove(
            f"Player {position.turn}'s only hope could not be computed. {position.advice()}"
        )


def _hint(position: Position, move: Move, fate: Fate | None) -> Hint:
    rival, after = other(position.turn), position.after(move)
    replies = sorted({reply.to for reply in after.moves(brief=True)})
    nudge = f"See what {position.line_name(move.rule)} makes of {show(position.mover.integer)}."
    if fate == "wins" and not replies:
        nudge = f"You can win at once: leave player {rival} nowhere to go. {nudge}"
        effect = f"Player {rival} then has no move, and you win."
    else:
        effect = _effect(after, move, replies)
        if fate == "wins":
            nudge = f"You can force a win. {nudge}"
            effect += f" Whatever player {rival} does, you can go on to win."
        elif fate != "loses":
            nudge = f"Keep many squares open for your next turn. {nudge}"
            effect += " It looks best, though no win is proved."
        else:
            nudge = f"Player {rival} can force a win, so play for a slip. {nudge}"
            effect += f" Every move loses if player {rival} makes no mistake."
    return Hint(move, nudge, f"{capital(describe(move))}. {effect}")


def _effect(after: Position, move: Move, replies: list[str]) -> str:
    """Where each player could go next."""
    again = replace(after, turn=other(after.turn))
    onward = sorted({step.to for step in again.moves(brief=True)})
    ours = f"As the board stands, you could go on from {move.to} to {_places(onward)}"
    return f"{ours}, and player {after.turn} can go to {_places(replies)}."


def _places(names: list[str]) -> str:
    if not names:
        return "no known square"
    return listing(names, "or") if len(names) <= 4 else counted(len(names), "square")


@dataclass(frozen=True, repr=False)
class Blunder:
    """The move that gave up the loser's last win. `Alterations.losing_move` explains the fields."""

    sentence: str
    proved: bool = False
    index: int | None = None
    move: Move | None = None
    better: Move | None = None

    def __repr__(self) -> str:
        return self.sentence


def finding_blunder(
    positions: Sequence[Position], steps: Sequence[Step], seconds: float | None = 5
) -> Work[Blunder]:
    """Go back through a finished game's `positions` and `history`.

    While every later position is lost, the loser's move is proved to lose. So the search ends at
    the first position with another move that wins, or failing that, is not proved to lose.
    """
    budget, last = Budget(seconds), positions[-1]
    if last.outcome is None:
        raise IllegalMove("Nobody has lost yet. Play the game to its end, or ask for a hint.")
    torus, loser = Torus(last, budget), last.turn
    number, lost = sum(isinstance(step, Move) for step in steps), "at the end"
    for index in reversed(range(len(steps))):
        position, move = positions[index], steps[index]
        if not number:
            break
        if not isinstance(move, Move):
            return Blunder(
                f"No losing move was found: player {loser} was already lost {lost}. "
                "Before that, the rules were different."
            )
        if position.turn == loser:
            ahead = Lookahead(torus, position, without=move)
            blame = partial(_blunder, ahead, index, number, move)
            budget.best = partial(blame, None)
            fate = (yield from settling(ahead)) if ahead.moves else _forced(position)
            if fate != "loses":
                return blame(fate)
            lost = f"before move {number}"
        number -= 1
    sentence = f"No move was to blame: player {loser} never had a win to lose. {torus.caveat}"
    return Blunder(sentence.strip(), True)


def _forced(position: Position) -> Fate:
    return "unknown" if any(option.unknown for option in position.options()) else "loses"


def _blunder(ahead: Lookahead, index: int, number: int, move: Move, fate: Fate | None) -> Blunder:
    loser, better = ahead.position.turn, ahead.move if ahead.moves else None
    played, proved = f"going to {move.to} with {show(move.value)}", fate == "wins"
    if better and proved:
        sentence = (
            f"Player {loser} lost the game at move {number}, by {played}. "
            f"The way to win was to {describe(better)}."
        )
    else:
        # With an unknown fate, the doubt may lie in a value of this very position.
        better = None if fate == "unknown" and ahead.unknown else better
        chance = f"to {describe(better)}" if better else "a value that can't be computed"
        sentence = (
            f"Player {loser} was lost after move {number}, {played}. The last chance, if there "
            f"was one, was {chance}: that is not proved to lose."
        )
    return Blunder(f"{sentence} {ahead.torus.caveat}".strip(), proved, index, move, better)
