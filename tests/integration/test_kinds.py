"""One contract for every kind of game, and for a third game that the package has never heard of."""

import json
import pickle
import random

import pytest

import quetwidgets as qw
from quetwidgets import games
from quetwidgets.boards.seat import Seat
from quetwidgets.core.versus import Versus
from tests.support.counters import COUNTERS, Counters, Take
from tests.support.games import one_of_each
from tests.support.hands import Hands
from tests.support.paths import ROOT
from tests.support.soak import offered, soak

KINDS = [*games.KINDS, COUNTERS]
FRESH = {
    "arrangement": qw.Arrangement.sample,
    "puzzle": lambda: qw.Arrangement.sample().puzzle({"D1": 3}),
    "arranging": lambda: qw.Arranging(2),
    "alterations": lambda: qw.Alterations.preset("adding", seed=1),
    "counters": Counters,
}


def each(kinds):
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.name)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(games, "KINDS", KINDS)


def under_way(kind):
    counters = Counters()
    counters.play(Take(2)), counters.play(Take(1))
    return (one_of_each() | {"counters": counters})[kind.name]


@each(KINDS)
def test_undo_redo_files_and_pickle_keep_a_game_whole(kind, tmp_path):
    game = under_way(kind)
    end = game.position
    game.undo()
    assert game.position != end
    qw.save(game, tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text())["game"] == kind.name
    resumed = qw.autosave(game.restored(game.positions[0]), tmp_path / "game.json")
    for back in (qw.load(tmp_path / "game.json"), pickle.loads(pickle.dumps(game)), resumed):
        assert (type(back), back.positions, back.undone) == (kind.game, game.positions, game.undone)
        back.redo()
        assert back.position == end
    qw.autosave(resumed, None)


@pytest.mark.sampled(5)
@each(KINDS)
def test_it_has_pictures_a_page_and_a_live_board(kind, tmp_path):
    game = under_way(kind)
    still = kind.pictures.still(game)
    for ending, start in [("svg", b"<svg"), ("png", b"\x89PNG"), ("html", b"<!doctype")]:
        qw.export(game, tmp_path / f"game.{ending}")
        assert (tmp_path / f"game.{ending}").read_bytes().startswith(start)
    assert still.title in (tmp_path / "game.svg").read_text("utf-8")
    assert len({draw().caption for draw in kind.pictures.film(game)}) > 1
    board = qw.Board(game)
    before = board.view
    game.undo()
    assert board.view != before and json.loads(board.view)["rev"] == game.revision
    board.close()


@pytest.mark.slow
@each(KINDS)
def test_it_comes_through_the_soak(kind, tmp_path):
    assert soak(200, 1, tmp_path / "game.json", [FRESH[kind.name]])["changes"] > 3


@each(KINDS)
def test_a_spectator_changes_nothing_whatever_is_sent(kind):
    game, chance = FRESH[kind.name](), random.Random(1)
    player, spectator = Hands(game), Hands(game, seat=Seat.SPECTATOR)
    verbs = [name[3:] for name in dir(player.panel) if name.startswith("do_")]
    for _ in range(60):
        intent, before = offered(player, chance), game.revision
        spectator.send(intent).send(intent | {"do": chance.choice(verbs)}).do("confirm")
        assert game.revision == before
        player.send(intent, wait=False)
    assert game.revision


@each([kind for kind in KINDS if issubclass(kind.game, Versus)])
@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_the_computer_plays_it_to_the_end(kind, level):
    game, computer = FRESH[kind.name](), qw.Computer(level, nodes=300)
    game.opponent = computer
    while game.to_move:
        game.play(computer(game))
    assert game.outcome.reason


@each([kind for kind in KINDS if kind.deal])
def test_it_has_tournaments(kind):
    game, players = (
        FRESH[kind.name](),
        [qw.Computer(level, nodes=5000) for level in ("easy", "hard")],
    )
    result = qw.tournament(players, game, deals=12)
    assert result.standings[0].name == repr(players[1]) and not result.faults
    assert result.records[0].replay().outcome.winner == result.records[0].winner


def test_the_generic_search_finds_the_known_strategy():
    for left in range(1, 15):
        move = qw.Computer("hard", nodes=10**5)(Counters(4, left))
        assert left % 3 == 0 or move == Take(left % 3)


def test_the_third_games_board_plays_against_the_computer():
    hands = Hands(Counters()).do("opponents").pick("opponents", 3).do("click", square="C3")
    assert hands.game.history == (Take(1), Take(2))
    assert not hands.do("undo").game.history


def test_a_game_that_is_not_listed_is_refused_and_not_saved_as_another(monkeypatch, tmp_path):
    qw.save(Counters(), tmp_path / "game.json")
    monkeypatch.undo()
    with pytest.raises(qw.InputError, match="is not an Arrangement"):
        qw.save(Counters(), tmp_path / "other.json")
    with pytest.raises(qw.FileError, match="counters"):
        qw.load(tmp_path / "game.json")


def test_the_template_stays_short():
    assert len((ROOT / "tests/support/counters.py").read_text().splitlines()) < 150
