from dataclasses import replace

import pytest

import quetwidgets as qw
from quetwidgets import classes
from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.phases import Give, MatchPosition
from quetwidgets.arranging.player import thinking
from quetwidgets.arranging.position import blank
from quetwidgets.core.kind import Strength
from quetwidgets.core.work import finish
from quetwidgets.errors import IllegalMove, InputError
from quetwidgets.rules.rule import Rule
from tests.support.arranging_oracle import random_case

LEVELS = ["easy", "medium", "hard"]


def move(position, level, seconds=None, nodes=500, seed=1):
    return finish(thinking(position, Strength(level, seconds, nodes, seed)))


def played_out(position, level, **allowance):
    while position.phase != "over":
        position = position.after(move(position, level, **allowance))
    return position


def hidden(n, rules):
    return MatchPosition(n, tuple(range(1, n * n + 1)), tuple(rules), hidden=True)


def sample():
    position = Arrangement.sample().position
    return MatchPosition(4, position.cells, position.rules, hidden=True)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_whole_games_are_legal_and_repeatable(n, level):
    start = MatchPosition(n, blank(n), (None,) * n**2)
    end = played_out(start, level)
    assert end.verdict(1).ok and end.verdict(2).ok
    assert end == played_out(start, level)
    with pytest.raises(IllegalMove, match="over"):
        move(end, level)


@pytest.mark.parametrize("level", LEVELS)
def test_it_never_forfeits_under_rules_that_read_the_board(level):
    for seed in range(15):
        end = played_out(hidden(3, random_case(3, seed)[0].position.rules), level, nodes=seed**2)
        assert end.verdict(1).ok and end.verdict(2).ok


@pytest.mark.parametrize("level", LEVELS)
def test_the_hidden_grid_makes_no_difference(level):
    other = replace(sample(), cells=tuple(range(16, 0, -1)))
    assert replace(played_out(other, level), cells=sample().cells) == played_out(sample(), level)


def test_hard_gives_the_cruelest_number():
    give = move(sample(), "hard", nodes=10**7)
    assert Arrangement.sample().puzzle({give.square: give.number}).solve(None).score == 14


def test_the_levels_differ():
    position = sample().after(Give("D1", 3)).after(Give("D1", 3))
    easy, medium, hard = (
        sum(16 - move(position, level, nodes=None, seed=s).cells.count(None) for s in range(6))
        for level in LEVELS
    )
    assert easy < medium < hard == 6 * 15


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seconds", [0, 0.05])
def test_the_largest_grid_with_little_time(level, seconds):
    end = played_out(hidden(26, [classes.odd, classes.even] * 338), level, seconds=seconds)
    assert end.verdict(1).ok and end.verdict(1).score > 250


def test_it_plays_round_a_rule_that_cannot_be_computed():
    def greedy(k):
        raise MemoryError

    end = played_out(hidden(3, [Rule(greedy), *[classes.anything] * 8]), "hard")
    assert end.verdict(1).ok and end.verdict(1).score >= 5


def test_an_unknown_level():
    with pytest.raises(InputError, match="'easy'"):
        qw.Arranging(4, qw.Computer("starter"))


def test_with_no_seed_it_opens_each_game_anew(monkeypatch):
    seeds = iter(range(100))
    monkeypatch.setattr("secrets.randbelow", lambda _: next(seeds))

    def openings(**options):
        games = [qw.Arranging(4, qw.Computer("easy", **options)) for _ in range(6)]
        return {game.place("A1") or game.history[1] for game in games}

    assert len(openings()) > 3 and len(openings(seed=0)) == len(openings(nodes=9)) == 1
