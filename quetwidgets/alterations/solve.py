"""Who wins an Alterations position, with a proof where one is in reach."""

from dataclasses import dataclass

from quetwidgets.alterations.position import Move, Position
from quetwidgets.alterations.search.compiled import speeding_up
from quetwidgets.alterations.search.lookahead import Lookahead
from quetwidgets.alterations.search.proof import Fate, prove_move
from quetwidgets.alterations.search.torus import WON, Torus
from quetwidgets.core.versus import other
from quetwidgets.core.work import Budget, Steps, Work
from quetwidgets.words import counted, show

# Most small games are settled within so many positions, before any looking ahead has paid.
_FIRST_TRY = 30_000
_LOOKAHEAD = 10_000
# The open squares at the deal of a 4×4 game, and of a 5×5, where a glance ahead is enough.
SMALL, _MIDDLING = 14, 23
_GLANCE = 500


@dataclass(frozen=True, repr=False)
class Solution:
    """Who wins with best play, and how. `Alterations.solve` explains the fields.

    `caveat` is the part of the sentence that says so, if the result rests on a rule that fails.
    """

    winner: int | None
    move: Move | None
    nodes: int
    sentence: str
    caveat: str = ""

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
    """Find who wins, within so many seconds and positions. None sets no bound."""
    budget = Budget(seconds, nodes)
    if not position.moves():
        position.options()  # It raises if the rules are not all written.
        if outcome := position.outcome:
            return Solution(outcome.winner, None, 0, f"The game is over. {outcome}")
        return _solution(position, "unknown", None)
    ahead = Lookahead(Torus(position, budget), position)
    budget.best = lambda: _solution(position, None, ahead)
    if nodes is None and is_large(position):
        fate = yield from settling(ahead, compiled=True)
    else:
        fate = yield from budget.spend(_proving(ahead), _FIRST_TRY, share=0.5)
        fate = fate or (yield from settling(ahead))
    return _solution(position, fate, ahead)


def is_large(position: Position) -> bool:
    """Whether a proof is likely to repay loading the compiled search."""
    rules = position.rows + position.columns
    is_blind = not any(rule and rule.reads_board for rule in rules)
    return is_blind and position.cells.count(None) - 2 > SMALL


def settling(ahead: Lookahead, compiled: bool = False) -> Work[Fate | None]:
    """Find the best move, and what it brings the mover. None if the allowance ends first.

    If the proof may run `compiled`, its count of positions has no say in which move is named.
    """
    budget = ahead.torus.budget
    glances = compiled and ahead.position.cells.count(None) - 2 <= _MIDDLING
    # A full search alone can lose itself in one long line, and miss a quick win beside it.
    yield from budget.spend(ahead.deepen(), _GLANCE if glances else _LOOKAHEAD, share=0.2)
    if abs(ahead.score) >= WON:
        return "wins" if ahead.score > 0 else "loses"
    if compiled:
        yield from budget.pausing(speeding_up(ahead.torus))
    return (yield from budget.spend(_proving(ahead, by_effort=not compiled)))


def _proving(ahead: Lookahead, by_effort: bool = True) -> Steps[Fate]:
    """Settle the moves in turn. All along, `ahead.move` is the best not known to lose."""
    if not ahead.branches:
        yield from ahead.deepen(1)
    torus, branches = ahead.torus, ahead.branches
    state, unknown = torus.enter(ahead.position), ahead.unknown
    resistance = []
    for _ in range(len(branches)):
        start = torus.budget.nodes
        fate = yield from prove_move(torus, state, *branches[0][1:3])
        if fate == "wins":
            return fate
        unknown |= fate == "unknown"
        resistance.append((fate == "unknown", by_effort * (torus.budget.nodes - start)))
        branches.append(branches.pop(0))
    if resistance:  # The move that took longest to refute gives the rival most room to slip.
        branches.insert(0, branches.pop(resistance.index(max(resistance))))
    return "unknown" if unknown else "loses"


def _solution(position: Position, fate: Fate | None, ahead: Lookahead | None) -> Solution:
    move, nodes = (ahead.move, ahead.torus.budget.nodes) if ahead else (None, 0)
    mover, winner = position.turn, None
    advice = "" if move is None else describe(move)
    if fate is None:
        sentence = (
            f"No winner is proved after {counted(nodes, 'position')}: allow more time. "
            f"Player {mover}'s best try is to {advice}."
        )
    elif fate == "unknown":
        sentence = "No winner is proved: it hangs on a value that can't be computed. "
        sentence += position.remedy()
    elif fate == "wins":
        winner, sentence = mover, f"Player {mover} wins with best play: {advice}."
    else:
        winner = other(mover)
        sentence = f"Player {winner} wins with best play, whatever player {mover} does."
    caveat = ahead.torus.caveat if ahead else ""
    return Solution(winner, move, nodes, f"{sentence} {caveat}".strip(), caveat)
