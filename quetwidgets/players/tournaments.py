"""Many games, to compare players."""

import random
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from quetwidgets import games
from quetwidgets.arithmetic.integers import whole
from quetwidgets.core.chance import Seed, check_seed
from quetwidgets.core.versus import Player, other
from quetwidgets.core.work import Budget, Steps, Work, finish, run
from quetwidgets.errors import InputError, QuetError
from quetwidgets.players.computer import Computer
from quetwidgets.players.standings import Record, Tournament, dealt
from quetwidgets.rules.executors import mapping
from quetwidgets.rules.failures import describe_error
from quetwidgets.words import quote

MOST_GAMES = 100_000
Fixture = tuple[str, tuple[str, str]]
"""The seed of a deal, and the names of player 1 and player 2."""
Played = tuple[Record, str]
"""A game, and the first error of a rule in it."""

_random_lock = threading.RLock()


def tournament(
    players: Mapping[str, Player] | Sequence[Player],
    game: Any,
    deals: int = 50,
    seed: Seed = 0,
    executor: Any = None,
    progress: bool = True,
) -> Tournament:
    """Compare players over many games: each pair plays each deal twice, with seats swapped.

        players   a list, or a dict by name. A player is a function from a game to a move.
        game      an `Alterations` game, of which only the rules and the limit are used
        deals     how many; up to 100,000 games in all
        seed      an integer or text. The same one gives the same deals.
        executor  any of `concurrent.futures`, or Dask's `client.get_executor()`, to share the work
        progress  whether long work shows a bar

    The result prints as a table. An interrupt gives the games so far. It has:

        standings  best first: `name`, `wins`, `games`, `rate`, and a 95% interval `low` to `high`
        records    every game: its `seed`, `players`, `first`, `winner`, `moves` and `replay()`
        faults     the records of games that a player lost by raising or by an illegal move
        undecided  how many games hung on a value that could not be computed, and count in no rate
        lengths    the number of moves in each game that was played to its end

    `pandas.DataFrame` takes the result, or its records. The interval is Wilson's, which treats
    games as independent. A player gets a copy of the game, with `random` seeded for each move. The
    guard does not watch players, so interrupt one that never returns.

    An executor changes no result, unless a player goes by the clock: give `Computer` a number of
    `nodes`. Dask's own threads draw from `random` too, so there give a player its own `Random`.
    Workers need the same versions of quetwidgets and Python.

    >>> import quetwidgets as qw
    >>> players = {"chance": qw.random_player, "thought": qw.Computer("medium", nodes=500)}
    >>> qw.tournament(players, qw.Alterations.preset("adding"), deals=5)
    player   wins  games  rate  95% interval
    thought     7     10   70%    40% to 89%
    chance      3     10   30%    11% to 60%
    """
    named = by_name(players)
    if len(named) < 2:
        raise InputError("A tournament needs at least two players. To judge rules, use qw.survey.")
    pairs = list(combinations(named, 2))
    fixtures = [
        (deal, seats)
        for deal in deal_seeds(deals, seed, 2 * len(pairs))
        for pair in pairs
        for seats in (pair, (pair[1], pair[0]))
    ]
    rules = rules_of(game)
    played = run(mapping(partial(_play, named, rules), fixtures, executor), "Playing", progress)
    failure = next((failure for _, failure in played if failure), "")
    records = tuple(record.under(rules) for record, _ in played)
    return Tournament(records, len(fixtures), failure, tuple(named))


def by_name(players: object) -> dict[str, Player]:
    if not isinstance(players, Mapping | list | tuple):
        raise InputError(f"Give the players as a list, or as a dict by name, not {quote(players)}.")
    pairs = players.items() if isinstance(players, Mapping) else ((None, p) for p in players)
    named: dict[str, Player] = {}
    for given, player in pairs:
        if not callable(player):
            raise InputError(
                "A player is a function from a game to a move, such as qw.Computer('easy'), "
                f"not {quote(player)}."
            )
        name = stem = _name_of(player) if given is None else str(given)
        copies = 1
        while name in named:
            copies += 1
            name = f"{stem} ({copies})"
        named[name] = player
    return named


def _name_of(player: Player) -> str:
    if isinstance(player, Computer):
        return repr(player)
    return str(getattr(player, "__name__", type(player).__name__)).strip("<>")


def deal_seeds(deals: int, seed: Seed, games_each: int) -> list[str]:
    deals, seed = whole(deals, "The number of deals", 1), check_seed(seed)
    if deals * games_each > MOST_GAMES:
        raise InputError(f"That would be more than {MOST_GAMES:,} games. Ask for fewer deals.")
    return [f"{seed}/{deal}" for deal in range(deals)]


def rules_of(game: Any) -> Any:
    """The game without its moves. Dealing says at once if a rule is missing."""
    kind = games.find_kind(game)
    if kind is None or kind.deal is None:
        raise InputError(
            f"The game is {games.naming([kind for kind in games.KINDS if kind.deal])}, whose rules "
            f"and limit are used, such as qw.Alterations.preset('adding'), not {quote(game)}."
        )
    return kind.deal(game, 0)


def _play(players: dict[str, Player], rules: Any, fixture: Fixture) -> Work[Played]:
    game, failure = dealt(rules, fixture[0]), ""

    def watch(_: object) -> bool:
        nonlocal failure
        failure = failure or games.kind_of(game).failure(game)
        return False

    record = yield from Budget(None).pausing(playing(players, game, *fixture, watch))
    return record, failure


def playing(
    players: dict[str, Player],
    game: Any,
    seed: str,
    names: tuple[str, str],
    halts: Callable[[Any], bool],
) -> Steps[Record]:
    """Play a dealt game to its end, or leave it undecided at the first position that `halts`."""
    first, winner, fault = game.turn, None, ""
    while not halts(game.position):
        if (turn := game.to_move) is None:
            winner = game.outcome.winner if game.outcome else None
            break
        try:
            game.play(_ask(players[names[turn - 1]], game.copy(), f"{seed}/{len(game.history)}"))
        except (Exception, SystemExit) as error:
            winner = other(turn)
            fault = str(error) if isinstance(error, QuetError) else describe_error(error)
            break
        yield
    return Record(seed, names, first, winner, len(game.history), fault, tuple(game.history))


def _ask(player: Player, game: Any, seed: str) -> Any:
    """The player's move, with the global `random` seeded for it and then put back."""
    if isinstance(player, Computer):
        return finish(player.think(game))
    with _random_lock:
        state = random.getstate()
        random.seed(seed)
        try:
            return player(game)
        finally:
            random.setstate(state)
