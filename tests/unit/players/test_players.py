"""The computer and the random player."""

import pickle
from itertools import pairwise

import pytest

from quetwidgets import random_player
from quetwidgets.alterations.game import Alterations
from quetwidgets.arranging.match import Arranging
from quetwidgets.errors import IllegalMove, InputError
from quetwidgets.players.computer import LEVELS, Computer
from quetwidgets.players.tournaments import tournament


def played_out(game, player):
    while game.to_move:
        game.play(player(game))
    return game


@pytest.mark.parametrize("level", LEVELS)
def test_a_node_budget_repeats_a_whole_unlimited_game(level):
    computer = Computer(level, nodes=150, seed=4)
    twin = pickle.loads(pickle.dumps(computer))
    games = [played_out(Alterations.sample(seed=2), player) for player in (computer, twin)]
    assert games[0].history == games[1].history and len(games[0].history) > 5


def test_the_seed_varies_the_play():
    game = Alterations.preset("choices", seed=1)
    assert len({Computer("easy", seed=seed)(game) for seed in range(10)}) > 1


@pytest.mark.slow
def test_each_level_beats_the_one_below():
    game = Alterations.preset("arithmetic")
    players = [random_player, *(Computer(level, nodes=1000) for level in LEVELS)]
    for pair, deals, least in zip(pairwise(players), (60, 60, 20), (0.6, 0.5, 0.5), strict=True):
        best = tournament(pair, game, deals, progress=False).standings[0]
        assert best.name == repr(pair[1]) and best.low > least


def test_every_level_takes_a_win_in_one_and_hard_keeps_any_win():
    chances = 0
    for seed in range(15):
        game = Alterations.preset("adding", seed=seed)
        while game.moves():
            position = game.position
            if ending := [move for move in game.moves() if position.after(move).outcome]:
                chances += 1
                assert all(Computer(level)(game) in ending for level in LEVELS)
            if len(game.history) > 2 and (winning := game.winning_moves(None)):
                assert Computer("hard", nodes=10**6)(game) in winning
            game.play(random_player(game))
    assert chances >= 15


def test_thinking_always_has_a_move_in_hand_and_leaves_the_game_alone():
    game = Alterations.sample(seed=1)
    work, position = Computer("hard", seconds=60).think(game), game.position
    assert all(next(work).best in game.moves() for _ in range(5))
    assert Computer("hard", seconds=0)(game) in game.moves()
    assert Computer("hard", nodes=0)(game) in game.moves()
    assert game.position is position


def test_the_computer_answers_as_an_opponent():
    game = Alterations.preset("adding", seed=1, opponent=Computer())
    assert played_out(game, random_player).outcome and set(game.position.writers) == {0, 1, 2}


def test_the_computer_plays_arranging_to_its_end():
    assert played_out(Arranging(3), Computer("easy", nodes=200)).outcome


def test_repr_and_bad_input():
    assert repr(Computer(" Hard", 0.5, seed=3)) == "Computer('hard', seconds=0.5, seed=3)"
    for options in ({"level": "expert"}, {"seconds": -1}, {"nodes": 1.5}, {"seed": []}):
        with pytest.raises(InputError):
            Computer(**options)
    over = played_out(Alterations.preset("tiny", seed=1), random_player)
    for player in (Computer(), random_player):
        with pytest.raises(IllegalMove, match="over"):
            player(over)
        with pytest.raises(InputError, match="Alterations"):
            player("chess")
