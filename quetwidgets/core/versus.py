"""What the two-player games share: an outcome, and an opponent who answers as player 2."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol, TypeVar

from quetwidgets.core.game import AnyPosition, Game, atomic
from quetwidgets.core.work import Progress, Work, run
from quetwidgets.errors import InputError
from quetwidgets.words import quote

Player = Callable[[Any], Any]
"""Any function from a game to a move. With a `think(game)` generator it can pause on a board."""

OPPONENT = 2


class Turned(AnyPosition, Protocol):
    @property
    def turn(self) -> int: ...

    @property
    def outcome(self) -> "Outcome | None": ...


P = TypeVar("P", bound=Turned)


def other(player: int) -> int:
    return 3 - player


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is 1, 2, or None for a draw."""

    winner: int | None
    reason: str

    def __str__(self) -> str:
        return self.reason


class Versus(Game[P]):
    """A game for two. It has a `turn`, an `outcome`, and perhaps an `opponent` as player 2.

    >>> import quetwidgets as qw
    >>> g = qw.Alterations.preset("tiny", seed=1, opponent=qw.random_player)
    >>> while g.moves():
    ...     g.play(g.moves()[0])
    >>> g.outcome.winner
    1
    """

    DOCUMENTED = "turn play opponent outcome"
    UNSAVED = frozenset({"luck"})
    luck = ""
    """A random text for a game with no seed, so that a computer with none opens it differently."""
    _opponent: Player | None = None

    @property
    def opponent(self) -> Player | None:
        """Who plays player 2: a function from a game to a move, such as `qw.Computer()`, or None.

        It answers as soon as it is its turn, also when you assign it.
        """
        return self._opponent

    @opponent.setter
    def opponent(self, player: Player | None) -> None:
        self.seat(player)
        self.reply()

    def seat(self, player: Player | None) -> None:
        """Seat an opponent without asking it to move yet."""
        if player is not None and (not callable(player) or isinstance(player, type)):
            raise InputError(
                "An opponent is a function from a game to a move, such as "
                f"qw.Computer('easy'), not {quote(player)}."
            )
        with self.changing():
            self._opponent = player
            self._touch()

    @property
    def turn(self) -> int:
        """The player whose turn it is: 1 or 2."""
        return self.position.turn

    @property
    def outcome(self) -> Outcome | None:
        """How it ended, with the `winner` (1, 2, or None for a draw) and the `reason`.

        It is None while play goes on, or hangs on a value that can't be computed.
        """
        return self.position.outcome

    @property
    def to_move(self) -> int | None:
        """The player who can move now; None when nobody can."""
        return None if self.outcome else self.turn

    def _step_for(self, move: Any) -> Any:
        """The step of the history that a player's move stands for."""
        return move

    def _seen_by_opponent(self) -> Any:
        game = self.copy()
        game._opponent = None
        return game

    @property
    def awaits_reply(self) -> bool:
        return self._opponent is not None and self.to_move == OPPONENT

    def play(self, move: Any, *, reply: bool = True) -> None:
        """Make a move, or raise `IllegalMove` and say why it is not allowed.

        In `Alterations` a `move` is one of `moves()`, or the square to go to. In `Arranging` it is
        a `Place`, `WriteRule`, `Give` or `Submit`. An opponent answers, unless `reply` is False.

        >>> import quetwidgets as qw
        >>> g = qw.Alterations(["m + 1"] * 3, ["2m"] * 3, start=[("A1", 1), ("C3", 2)])
        >>> g.play("B1")
        >>> g.grid, g.turn
        ([[2, None, None], [None, None, None], [None, None, None]], 2)
        """
        self._play(move)
        if reply:
            self.reply()

    @atomic
    def _play(self, *moves: Any, revision: int | None = None) -> None:
        """Make the moves, unless they were meant for another `revision`."""
        if revision in (None, self.revision):
            for move in moves:
                self.apply(self._step_for(move))

    def reply(self) -> None:
        """Let the opponent move for as long as it is its turn."""
        while self.awaits_reply:
            revision = self.revision
            self._play(run(self.opponents_move(), "Thinking"), revision=revision)

    def opponents_move(self) -> Work[Any]:
        player, game = self._opponent, self._seen_by_opponent()
        assert player is not None
        yield Progress()
        return (yield from player.think(game)) if hasattr(player, "think") else player(game)

    @property
    def can_undo(self) -> bool:
        """Whether you have made a move. An opponent's are only taken back along with yours."""
        before = islice(reversed(self._positions), 1, None)
        return any(
            step.deed or (step.edits is None and (self._opponent is None or at.turn != OPPONENT))
            for step, at in zip(reversed(self._steps), before, strict=True)
        )

    @atomic
    def undo(self) -> None:
        """Take back the last move; against an opponent, go back to your own last turn.

        >>> import quetwidgets as qw
        >>> g = qw.Alterations.preset("tiny", seed=1)
        >>> g.play(g.moves()[0])
        >>> g.undo()
        >>> g.can_undo, g.can_redo
        (False, True)
        """
        super().undo()
        while self.awaits_reply and self.can_undo:
            super().undo()

    @atomic
    def redo(self) -> None:
        """Play again what `undo` last took back, with the opponent's answer if there was one.

        >>> import quetwidgets as qw
        >>> g = qw.Alterations.preset("tiny", seed=1)
        >>> g.play(g.moves()[0])
        >>> g.undo()
        >>> g.redo()
        >>> g.can_undo, g.can_redo
        (True, False)
        """
        super().redo()
        while self.awaits_reply and self.can_redo:
            super().redo()
