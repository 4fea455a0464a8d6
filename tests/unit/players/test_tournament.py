"""Tournaments."""

import random
import sys

import pytest

from quetwidgets import random_player
from quetwidgets.alterations.game import Alterations
from quetwidgets.errors import IllegalMove, InputError
from quetwidgets.players.computer import Computer
from quetwidgets.players.standings import wilson
from quetwidgets.players.tournaments import tournament

GAME = Alterations.preset("adding", seed=1)


def first(game):
    return game.moves()[0]


def test_every_pair_plays_every_deal_from_both_seats():
    result = tournament([first, random_player, Computer("easy")], GAME, deals=5)
    assert len({(record.seed, record.players) for record in result.records}) == 5 * 6
    assert [standing.games for standing in result.standings] == [20] * 3
    assert sum(standing.wins for standing in result.standings) == 30
    assert result == tournament([first, random_player, Computer("easy")], GAME, deals=5)
    assert not GAME.history


def test_a_player_ties_with_itself_and_each_record_can_be_replayed():
    result = tournament([first, first], GAME, deals=6, seed="x")
    assert [(s.name, s.rate) for s in result.standings] == [("first", 0.5), ("first (2)", 0.5)]
    for record in result.records:
        game = GAME.copy()
        game.deal(record.seed)
        assert game.turn == record.first
        while game.moves():
            game.play(first(game))
        assert (game.outcome.winner, len(game.history)) == (record.winner, record.length)
        assert tuple(game.history) == record.moves and record.replay().position == game.position


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        (lambda game: 1 / 0, "ZeroDivisionError"),
        (lambda game: sys.exit("<b>"), "SystemExit"),
        (lambda game: game.pawns[game.turn].square, "You stand on"),
        (lambda game: game.play(first(game)), "None is not a move"),
    ],
)
def test_a_fault_loses_that_game_with_its_reason(bot, reason):
    result = tournament({"<b>bad": bot, "good": first}, GAME, deals=3)
    good, bad = result.standings
    assert (good.wins, good.faults, bad.wins, bad.faults) == (6, 0, 0, len(result.faults))
    assert bad.faults >= 5 and all(reason in record.fault for record in result.faults)
    assert reason in repr(result) and "<b>" not in result._repr_html_()


def test_a_bot_cannot_change_the_real_game():
    def meddler(game):
        move = first(game)
        game.play(move)
        game.limit = 4
        game.deal(7)
        return move

    assert tournament({"a": meddler, "b": first}, GAME, 4) == tournament(
        {"a": first, "b": first}, GAME, 4
    )


def test_bots_may_use_the_global_random_module():
    players, state = [lambda game: random.choice(game.moves()), first], random.getstate()
    result = tournament(players, GAME, deals=10)
    assert random.getstate() == state
    random.random()
    assert tournament(players, GAME, deals=10) == result != tournament(players, GAME, 10, seed=1)


def test_an_interrupt_returns_the_games_so_far():
    def tiring(game):
        if game.seed == "0/4":
            raise KeyboardInterrupt
        return first(game)

    result = tournament([tiring, first], GAME, deals=10)
    assert len(result.records) == 8 and "Stopped after 8 of 20" in repr(result)


def test_undecided_games_are_counted_apart():
    result = tournament([random_player, first], Alterations.sample(), deals=20)
    assert result.undecided and {s.games for s in result.standings} == {40 - result.undecided}
    assert len(result.lengths) == 40 - result.undecided and "undecided" in repr(result)


@pytest.mark.parametrize(
    ("wins", "games", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718), (0, 0, 0, 1)],
)
def test_wilson_intervals(wins, games, low, high):
    assert wilson(wins, games) == pytest.approx((low, high), abs=1e-4)


def test_bad_requests():
    for players in ([first], first, [first, "second"]):
        with pytest.raises(InputError):
            tournament(players, GAME)
    for options in ({"deals": 0}, {"deals": 10**9}, {"executor": 4}, {"game": "adding"}):
        with pytest.raises(InputError):
            tournament([first, first], **{"game": GAME, **options})
    with pytest.raises(IllegalMove, match="every row and column"):
        tournament([first, first], Alterations(n=3))
