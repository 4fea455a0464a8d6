"""Many games: to compare players, or to judge a set of rules."""

import random
import threading
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from quetwidgets import games
from quetwidgets.arithmetic.integers import whole
from quetwidgets.core.chance import Seed, check_seed
from quetwidgets.core.versus import Player, other
from quetwidgets.core.work import Progress, Work, finish, run
from quetwidgets.errors import InputError, QuetError
from quetwidgets.players.computer import Computer
from quetwidgets.players.executors import mapping
from quetwidgets.players.standings import BEST_PLAY, Record, Survey, Tournament
from quetwidgets.rules.failures import describe_error
from quetwidgets.words import quote

MOST_GAMES = 100_000
Fixture = tuple[str, tuple[str, str]]
"""The seed of a deal, and the names of player 1 and player 2."""
Played = tuple[Record, str]
"""A game, and the first error of a rule in it."""

_SURVEYOR = Computer("medium", nodes=1000)
# Best play is reported if each of the first deals is solved within so many positions.
_TRIED, _SOLVING_NODES = 3, 50_000
_random_lock = threading.RLock()


def tournament(
    players: Mapping[str, Player] | Sequence[Player],
    game: Any,
    deals: int = 50,
    seed: Seed = 0,
    executor: Any = None,
    progress: bool = True,
) -> Tournament:
    """Each pair of players plays each deal twice, with seats swapped, under the game's rules.

    A player that raises or makes an illegal move loses that game. An interrupt returns the games
    so far.

    >>> from quetwidgets import Alterations, random_player
    >>> t = tournament([random_player, Computer("medium")], Alterations.preset("adding"), deals=10)
    >>> t.standings[0].name, t.standings[0].games
    ("Computer('medium')", 20)
    """
    named = _named(players)
    if len(named) < 2:
        raise InputError("A tournament needs at least two players. To judge rules, use qw.survey.")
    pairs = list(combinations(named, 2))
    fixtures = [
        (deal, seats)
        for deal in _deals(deals, seed, 2 * len(pairs))
        for pair in pairs
        for seats in (pair, (pair[1], pair[0]))
    ]
    play = partial(_play, named, _rules_of(game))
    played = run(mapping(play, fixtures, executor), "Playing", progress)
    return Tournament(*_gathered(played, len(fixtures)), tuple(named))


def survey(
    game: Any,
    player: Player = _SURVEYOR,
    deals: int = 200,
    seed: Seed = 0,
    executor: Any = None,
    progress: bool = True,
) -> Survey:
    """How fair the game's rules are, and how long it runs.

    By default each deal gets best play, if the deals can be solved. Otherwise, or if a `player` is
    given, that player takes both seats.
    """
    named, rules = _named([player]), _rules_of(game)
    (name,) = named
    seeds = _deals(deals, seed, 1)
    solving_too = player is _SURVEYOR and all(_is_solved(_dealt(rules, s)) for s in seeds[:_TRIED])
    play = partial(_play_best if solving_too else _play, named, rules)
    played = run(mapping(play, [(s, (name, name)) for s in seeds], executor), "Playing", progress)
    return Survey(*_gathered(played, len(seeds)))


def _named(players: object) -> dict[str, Player]:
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


def _deals(deals: int, seed: Seed, games_each: int) -> list[str]:
    deals, seed = whole(deals, "The number of deals", 1), check_seed(seed)
    if deals * games_each > MOST_GAMES:
        raise InputError(f"That would be more than {MOST_GAMES:,} games. Ask for fewer deals.")
    return [f"{seed}/{deal}" for deal in range(deals)]


def _rules_of(game: Any) -> Any:
    """The game without its moves. Dealing says at once if a rule is missing."""
    kind = games.find_kind(game)
    if kind is None or kind.deal is None:
        raise InputError(
            f"The game is {games.naming([kind for kind in games.KINDS if kind.deal])}, whose rules "
            f"and limit are used, such as qw.Alterations.preset('adding'), not {quote(game)}."
        )
    return kind.deal(game, 0)


def _dealt(rules: Any, seed: str) -> Any:
    deal = games.kind_of(rules).deal
    return deal and deal(rules, seed)


def _gathered(played: list[Played], planned: int) -> tuple[tuple[Record, ...], int, str]:
    failure = next((failure for _, failure in played if failure), "")
    return tuple(record for record, _ in played), planned, failure


def _best_move(game: Any, nodes: int | None = None) -> Any:
    solve = games.kind_of(game).solve
    return solve and solve(game, nodes)


def _is_solved(game: Any) -> bool:
    return _best_move(game, _SOLVING_NODES) is not None


def _play_best(players: dict[str, Player], rules: Any, fixture: Fixture) -> Work[Played]:
    seed, _ = fixture
    if _is_solved(_dealt(rules, seed)):
        return _play({BEST_PLAY: _best_move}, rules, (seed, (BEST_PLAY, BEST_PLAY)))
    return _play(players, rules, fixture)


def _play(players: dict[str, Player], rules: Any, fixture: Fixture) -> Work[Played]:
    seed, names = fixture
    game = _dealt(rules, seed)
    first, moves, failure = game.turn, 0, ""
    while True:
        failure = failure or games.kind_of(game).failure(game)
        if (turn := game.to_move) is None:
            winner = game.outcome.winner if game.outcome else None
            return Record(seed, names, first, winner, moves), failure
        try:
            game.play(_ask(players[names[turn - 1]], game.copy(), f"{seed}/{moves}"))
        except (Exception, SystemExit) as error:
            fault = str(error) if isinstance(error, QuetError) else describe_error(error)
            return Record(seed, names, first, other(turn), moves, fault), failure
        moves += 1
        yield Progress()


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
