"""Ready games, chosen rules, and long random play of the unlimited sample."""

import pytest

from quetwidgets import random_player
from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.presets import PRESETS, preset_rules
from quetwidgets.errors import InputError
from quetwidgets.laboratory.surveys import survey
from quetwidgets.rules.at import TorusAt
from tests.support.tiers import sizes


@sizes("games", 100, 1000)
def test_random_games_of_the_unlimited_sample(games):
    undecided = 0
    for seed in range(games):
        game = Alterations.sample(seed=seed)
        while game.phase == "playing":
            game.play(random_player(game))
        position, site = game.position, game.position.mover_site
        texts = [game, game.grid, game.history, game.options(), game.pawns]
        texts += [rule.why(position.mover.integer, TorusAt(site)) for rule in site.rules]
        assert len(repr(texts)) < 10_000
        hangs = any(option.unknown for option in game.options())
        assert (game.outcome is None) == hangs == (game.phase == "undecided")
        undecided += hangs
    assert 0 < undecided < 0.3 * games


@pytest.mark.sampled(3)
@pytest.mark.parametrize("name", PRESETS)
def test_each_preset_makes_a_real_game(name):
    game = Alterations.preset(name)
    result = survey(game, random_player, deals=40, progress=False)
    assert not result.undecided and not result.faults
    assert 0.2 <= result.first_mover.rate <= 0.8
    assert sorted(result.lengths)[20] >= game.n**2 / 3


def test_an_unknown_preset_lists_the_names():
    with pytest.raises(InputError, match=r"'tiny'.*'quet'"):
        preset_rules("hardest")


@pytest.mark.parametrize("n", range(2, 27))
def test_chosen_rules_are_varied_and_lively(n):
    game, again = Alterations(n=n, seed=n), Alterations(n=n, seed=n)
    game.fill_rules()
    again.fill_rules()
    assert game.position == again.position and game.phase == "playing"
    rules = game.position.rows + game.position.columns
    assert len(set(rules)) >= min(2 * n, 20)
    for rule in rules:
        assert any(value % n for m in range(1, n + 1) for value in rule.alter(m).value)
