"""Tournaments and surveys."""

import random
import sys

import pytest

from quetwidgets import random_player
from quetwidgets.alterations.game import Alterations
from quetwidgets.errors import IllegalMove, InputError
from quetwidgets.players.computer import Computer
from quetwidgets.players.standings import Record, Survey
from quetwidgets.players.tournaments import survey, tournament
from tests.support.rule_warnings import warns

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
    result = survey(Alterations.sample(), random_player, deals=40)
    assert result.undecided and result.first_mover.games == 40 - result.undecided
    assert len(result.lengths) == result.first_mover.games and "undecided" in repr(result)


@pytest.mark.parametrize(
    ("wins", "games", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718), (0, 0, 0, 1)],
)
def test_wilson_intervals(wins, games, low, high):
    records = tuple(Record("", ("a", "a"), 1, 1 if k < wins else 2, 9) for k in range(games))
    standing = Survey(records, games).first_mover
    assert (standing.low, standing.high) == pytest.approx((low, high), abs=1e-4)


def wins(position):
    return any(not wins(position.after(move)) for move in position.moves())


def test_a_survey_reports_best_play_where_the_deals_can_be_solved():
    result = survey(Alterations.preset("tiny"))
    assert result.first_mover.wins == 183 and "favor the first mover" in repr(result)
    for record in result.records[:30]:
        start = Alterations.preset("tiny", seed=record.seed).position
        assert (record.winner == record.first) == wins(start)


@pytest.mark.parametrize(
    ("name", "player"), [("tiny", [Computer("medium", nodes=1000)]), ("primes", [])]
)
def test_otherwise_it_says_whose_play_was_measured(name, player):
    said = repr(survey(Alterations.preset(name), *player, deals=10))
    assert "With Computer('medium', nodes=1000) in both seats" in said and "favor" not in said


@warns("nearly always gives 1")
def test_a_survey_finds_unfair_rules():
    # On a 2×2 grid there are two open squares, and whoever takes the second wins.
    result = survey(Alterations([lambda m: 1] * 2, [lambda m: 1] * 2), deals=20)
    assert result.first_mover.wins == 0 and set(result.lengths) == {2}
    assert "favor the second mover" in repr(result)


def test_bad_requests():
    for players in ([first], first, [first, "second"]):
        with pytest.raises(InputError):
            tournament(players, GAME)
    for options in ({"deals": 0}, {"deals": 10**9}, {"executor": 4}, {"game": "adding"}):
        with pytest.raises(InputError):
            tournament([first, first], **{"game": GAME, **options})
    with pytest.raises(IllegalMove, match="every row and column"):
        survey(Alterations(n=3))
