"""The computer's move on the torus, and a player who moves at random."""

from quetwidgets.alterations.advice import check_playing
from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.position import Move, Position
from quetwidgets.alterations.search.lookahead import Lookahead
from quetwidgets.alterations.search.torus import WON, Torus
from quetwidgets.alterations.solve import settling
from quetwidgets.core.chance import Chance, Seed
from quetwidgets.core.kind import Strength
from quetwidgets.core.work import Work
from quetwidgets.errors import InputError
from quetwidgets.words import quote

_MEDIUM_DEPTH = 2
# With more unwritten squares than this, a search to the end of the game is hopeless.
_ENDGAME = 27


def thinking(game: Alterations, strength: Strength) -> Work[Move]:
    position, budget = game.position, strength.budget()
    check_playing(position)
    ahead = Lookahead(Torus(position, budget), position, _chance(position, strength.seed))
    budget.best = lambda: ahead.move
    if strength.level == "easy":
        yield from budget.spend(ahead.deepen(1))
        return _easy_move(ahead, _chance(position, "any", strength.seed))
    if len({(move.value, move.to) for move in position.moves()}) > 1:
        if strength.level == "medium":
            yield from budget.spend(ahead.deepen(_MEDIUM_DEPTH))
        elif position.cells.count(None) > _ENDGAME:
            yield from budget.spend(ahead.deepen())
        else:
            yield from settling(ahead)
    return ahead.move


def _chance(position: Position, *seed: Seed) -> Chance:
    """Draws that depend on the position alone, so that a player needs no memory."""
    return Chance(*seed, *position.writers, *(pawn.square for pawn in position.pawns))


def _easy_move(ahead: Lookahead, chance: Chance) -> Move:
    """A win in one, or else any move that does not lose at once."""
    safe = [branch for branch in ahead.branches if branch[0] > -WON]
    if ahead.score >= WON or not safe:
        return ahead.move
    _, to, value, _ = chance.choice(safe)
    return ahead.torus.move(ahead.position, to, value)


def random_player(game: Alterations) -> Move:
    """Choose any legal move of an `Alterations` game: a player for `opponent=` and `tournament`.

    The choice is drawn from the game's seed and its position, so it is repeatable.

    >>> import quetwidgets as qw
    >>> qw.random_player(qw.Alterations.preset("adding", seed=3))
    row rule: write 7, go to C4
    """
    if not isinstance(game, Alterations):
        raise InputError(
            f"random_player plays Alterations only, not {quote(game)}. Try qw.Computer('easy')."
        )
    check_playing(game.position)
    return _chance(game.position, "any", game.seed).choice(game.moves())
