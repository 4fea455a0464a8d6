"""Computer: a player for any two-player game. A player is a function from a game to a move."""

from dataclasses import dataclass
from typing import Any

from quetwidgets import games
from quetwidgets.core.chance import Seed, check_seed
from quetwidgets.core.kind import LEVELS, Strength
from quetwidgets.core.versus import Versus
from quetwidgets.core.work import Work, check_nodes, check_seconds, run
from quetwidgets.errors import InputError
from quetwidgets.players import negamax
from quetwidgets.words import listing, quote


class _NoSeed(int):
    """The default seed. It counts as 0, but shows that nobody asked for repeatable play."""


_NO_SEED = _NoSeed()


@dataclass(frozen=True, repr=False)
class Computer:
    """A computer player for both two-player games. Seat it as `opponent=`, or call it for a move.

        level    "easy", "medium" or "hard"
        seconds  the most that it thinks about a move; in `Alterations` 1, unless it has `nodes`
        nodes    the most positions that it looks at. Given alone, it plays alike on any machine.
        seed     picks among equal moves. With no `seed` or `nodes`, each unseeded game differs.

    In `Alterations`:

        easy    takes a win in one move, avoids a loss in one, and otherwise moves at random
        medium  looks at its move and the answer, and keeps more squares open than its rival has
        hard    looks as far ahead as it can, and to the end once at most 27 squares are unwritten

    In `Arranging` it places at random, writes tight named rules, and never forfeits:

        easy    gives at random, and hands in its best grid less about a fifth
        medium  gives the number with the fewest partners, and leaves out about a sixteenth
        hard    gives the cruelest given that it finds, and hands in its best grid

    >>> import quetwidgets as qw
    >>> qw.Computer("hard", nodes=500)(qw.Alterations.preset("adding", seed=3))
    row rule: write 7, go to B1
    """

    level: str = "medium"
    seconds: float | None = None
    nodes: int | None = None
    seed: Seed = _NO_SEED

    def __post_init__(self) -> None:
        level = self.level.strip().lower() if isinstance(self.level, str) else None
        if level not in LEVELS:
            raise InputError(
                f"The computer's level is {listing(map(repr, LEVELS), 'or')}, "
                f"not {quote(self.level)}."
            )
        vars(self).update(
            level=level,
            seconds=None if self.seconds is None else check_seconds(self.seconds),
            nodes=check_nodes(self.nodes),
            seed=self.seed if isinstance(self.seed, _NoSeed) else check_seed(self.seed),
        )

    def __call__(self, game: Versus[Any]) -> Any:
        """The move that it would play. The game is left as it is."""
        return run(self.think(game), "Thinking")

    def think(self, game: Versus[Any]) -> Work[Any]:
        """Choose the move, as work that can be paused: a generator that returns it.

        >>> import quetwidgets as qw
        >>> work = qw.Computer("hard", nodes=500).think(qw.Alterations.preset("adding", seed=3))
        >>> try:
        ...     while True:
        ...         progress = next(work)
        ... except StopIteration as end:
        ...     print(end.value)
        row rule: write 7, go to B1
        """
        if not isinstance(game, Versus):
            playable = games.naming([kind for kind in games.KINDS if issubclass(kind.game, Versus)])
            raise InputError(f"The computer plays {playable}, not {quote(game)}.")
        is_free = isinstance(self.seed, _NoSeed) and self.nodes is None
        seed = (is_free and game.luck) or check_seed(self.seed)
        think = games.kind_of(game).think or negamax.thinking
        return think(game.copy(), Strength(self.level, self.seconds, self.nodes, seed))

    def __repr__(self) -> str:
        options = {"seconds": self.seconds, "nodes": self.nodes, "seed": self.seed or None}
        given = (f"{name}={value!r}" for name, value in options.items() if value is not None)
        return f"Computer({', '.join([repr(self.level), *given])})"
