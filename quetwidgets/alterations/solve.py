"""Who wins an Alterations position, with a proof where one is in reach."""

from dataclasses import dataclass

from quetwidgets.alterations.effort import Effort
from quetwidgets.alterations.lookahead import DEEPEST, Lookahead
from quetwidgets.alterations.position import Move, Position
from quetwidgets.alterations.proof import Proof, prove
from quetwidgets.alterations.torus import WON, Torus
from quetwidgets.arithmetic.digits import counted, show
from quetwidgets.versus import other
from quetwidgets.work import Work

# Most small games are settled within so many positions, before any looking ahead has paid.
_FIRST_TRY = 3000
_LOOKAHEAD = 10_000


@dataclass(frozen=True, repr=False)
class Solution:
    """
    winner  1 or 2 if it is proved, else None
    move    a winning move if the mover wins, else the best try; None if there is no move
    nodes   how many positions were looked at
    """

    winner: int | None
    move: Move | None
    nodes: int
    sentence: str

    @property
    def proved(self) -> bool:
        return self.winner is not None

    def __repr__(self) -> str:
        return self.sentence


def describe(move: Move) -> str:
    return f"write {show(move.value)} by the {move.rule} rule and go to {move.to}"


def solving(
    position: Position, seconds: float | None = 5, nodes: int | None = None
) -> Work[Solution]:
    """Search for at most so many seconds and positions. None sets no bound."""
    effort = Effort(seconds, nodes)
    position.options()
    if outcome := position.outcome:
        return Solution(outcome.winner, None, 0, f"The game is over. {outcome}")
    if position.phase == "undecided":
        return _solution(position, Proof(None), None, 0)
    ahead = Lookahead(Torus(position, effort), position)
    effort.best = lambda: _solution(position, None, ahead.move, effort.nodes)
    proof = yield from effort.spend(prove(ahead.torus, position), _FIRST_TRY, share=0.5)
    if proof is None or not proof.wins:
        proof = yield from settling(ahead, proof)
    return _solution(position, proof, (proof and proof.move) or ahead.move, effort.nodes)


def settling(ahead: Lookahead, known: Proof | None = None) -> Work[Proof | None]:
    """Settle a position by looking ahead, or else in full. None if the allowance ends first.

    A full search alone can lose itself in one long line, and miss a quick win beside it.
    """
    effort = ahead.torus.effort
    yield from effort.spend(ahead.deepen(1 if known else DEEPEST), _LOOKAHEAD, share=0.5)
    if abs(ahead.score) >= WON:
        return Proof(True, ahead.move) if ahead.score > 0 else Proof(False)
    return known or (yield from effort.spend(prove(ahead.torus, ahead.position)))


def _solution(position: Position, proof: Proof | None, move: Move | None, nodes: int) -> Solution:
    mover, winner = position.turn, None
    advice = "" if move is None else describe(move)
    if proof is None:
        sentence = (
            f"No winner is proved after {counted(nodes, 'position')}: allow more time. "
            f"Player {mover}'s best try is to {advice}."
        )
    elif proof.wins is None:
        sentence = "No winner is proved: it hangs on a value that can't be computed. Set a limit."
    elif proof.wins:
        winner, sentence = mover, f"Player {mover} wins with best play: {advice}."
    else:
        winner = other(mover)
        sentence = f"Player {winner} wins with best play, whatever player {mover} does."
    return Solution(winner, move, nodes, sentence)
