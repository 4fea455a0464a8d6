"""Replays: what they count, and the ratings of each turn, held to a brute force."""

import json
import re
from itertools import count
from unittest import mock

import pytest

import quetwidgets as qw
from quetwidgets.alterations.board.scene import moves_played
from quetwidgets.alterations.review import Review
from quetwidgets.alterations.search.torus import Torus
from quetwidgets.boards.seat import Seat
from quetwidgets.core import work
from quetwidgets.core.work import Budget, finish
from quetwidgets.drawing.stills import Reel
from quetwidgets.web import replays
from tests.support.games import played
from tests.support.hands import Hands
from tests.support.tiers import sizes
from tests.unit.alterations.test_solve import random_game, worth

WORDS = {1: "wins", -1: "loses", 0: "not settled"}


def edited_game():
    """Its rules, its deal and its limit are all steps, and one rule changes in mid-game."""
    game = qw.Alterations(n=4, seed=3)
    game.rows, game.columns = [qw.alter.plus(1)] * 4, [qw.alter.collatz] * 4
    played(game, 3)
    game.columns = [qw.alter.plus(3)] * 4
    game.limit = 8
    return played(game)


@pytest.mark.parametrize("nodes", [None, 150])
@sizes("games", 8, 25)
def test_every_rating_is_the_brute_forces(games, nodes):
    said = []
    for seed in range(games):
        game = played(random_game(seed))
        turns = [before for before, _ in moves_played(game)][4 if game.n == 4 else 0 :]
        review = Review(turns)
        finish(review.rating(Budget(None, nodes)))
        for turn, ratings in zip(turns, review.ratings, strict=True):
            assert list(ratings) == turn.moves()
            for move, wins in ratings.items():
                truth = {1: True, -1: False, 0: None}[worth(turn, move)]
                assert wins == truth or (nodes and wins is None), (seed, move)
                said.append(wins)
    assert {True, False} <= set(said) and (None in said or not nodes)


def test_the_board_counts_moves_and_rates_each_turn_by_its_own_rules():
    game = edited_game()
    turns, hands = moves_played(game), Hands(game).do("replay")
    assert len(game.history) > len(turns) + 8
    assert hands.view["title"].endswith(f"move 0 of {len(turns)}")
    for before, move in turns:
        hands.do("step", by=1)
        lines = hands.section("alternatives")["items"]
        assert lines[0]["text"].startswith(f"Played: {move.to}, writing {move.value} by")
        shown = [(*re.findall(r"(\w+), writing (\d+)", i["text"])[0], i["badge"]) for i in lines]
        truth = [(m.to, str(m.value), WORDS[worth(before, m)]) for m in before.moves()]
        assert sorted(shown) == sorted(truth)
        for to in {m.to for m in before.moves()} - {move.to}:
            best = max(worth(before, m) for m in before.moves() if m.to == to)
            assert hands.label(to).endswith(WORDS[best])
        threw = worth(before, move) < max(worth(before, m) for m in before.moves())
        assert hands.notice.startswith("That gave up a win") == threw
    assert hands.view["status"].endswith(game.outcome.reason)


def test_the_losing_move_is_found_among_the_edits():
    game = edited_game()
    blunder, hands = game.losing_move(), Hands(game).do("blunder")
    number = re.search(r"at move (\d+)", str(blunder))[1]
    assert f"move {number} of" in hands.view["title"] and hands.notice == str(blunder)


def test_a_replay_can_be_used_and_left_while_it_is_rated():
    hands = Hands(played(qw.Alterations.sample(seed=5, limit=10_000))).do("replay", wait=False)
    assert hands.do("step", wait=False, by=1).view["busy"]
    assert {line["badge"] for line in hands.section("alternatives")["items"]} == {"not settled"}
    hands.channel.advance()
    assert "busy" not in hands.do("stop", wait=False).view and "move 1 of" in hands.view["title"]
    assert "busy" not in hands.do("resume").do("replay", wait=False).do("resume", wait=False).view


def test_one_player_gets_no_ratings_in_mid_game():
    hands = Hands(played(qw.Alterations.sample(seed=5), 4), seat=Seat.ONE)
    assert "busy" not in hands.do("replay", wait=False).view


def test_an_arrangements_new_rules_are_no_moves():
    a = qw.Arrangement.sample()
    a.swap(1, 7)
    a.rules[2] = "k mod 4 = 3"
    hands = Hands(a).do("replay").do("step", by=1)
    assert hands.view["title"].endswith("move 1 of 1")
    assert hands.section("rules")["items"][1]["text"] == a.rules[2].label


@sizes("nodes", 5_000, replays.RATING_NODES)
def test_a_page_is_the_same_each_time_and_holds_ratings(tmp_path, monkeypatch, nodes):
    monkeypatch.setattr(replays, "RATING_NODES", nodes)
    files = tmp_path / "a.html", tmp_path / "b.html"
    for file, tick in zip(files, (0, 60), strict=True):
        # A machine on which no time passes, and one that stalls a minute at every turn.
        monkeypatch.setattr(work, "perf_counter", count(0, tick).__next__)
        qw.export(played(qw.Alterations.sample(seed=5, limit=10_000)), file)
    assert files[0].read_bytes() == files[1].read_bytes()
    assert all(
        f'"badge":{json.dumps(word)}' in files[0].read_text("utf-8") for word in WORDS.values()
    )


def test_the_clock_has_no_say_in_where_a_pages_search_ends(monkeypatch):
    game = played(qw.Alterations.sample(seed=5, limit=10_000))

    def ratings(tick):
        monkeypatch.setattr(work, "perf_counter", count(0, tick).__next__)
        review = Review([before for before, _ in moves_played(game)])
        replays.rated(Reel([], "move", review.rating))
        return review.ratings

    for nodes in range(50, 1000, 50):
        monkeypatch.setattr(replays, "RATING_NODES", nodes)
        assert ratings(0) == ratings(60), nodes


def test_a_page_puts_few_questions_to_a_users_function(tmp_path, monkeypatch):
    game = played(qw.Alterations([lambda m: int(str(m)) + 1] * 7, [qw.alter.collatz] * 7, seed=1))
    monkeypatch.setattr(replays, "RATING_NODES", replays.RATING_NODES // 50)
    with mock.patch.object(Torus, "ask", autospec=True, side_effect=Torus.ask) as ask:
        qw.export(game, tmp_path / "own.html")
    # The manual's 10,000 calls, two to a question. The last position is still finished.
    assert 0 < ask.call_count <= 5_000 // 50 + 20
    assert '"badge":"not settled"' in (tmp_path / "own.html").read_text("utf-8")


def test_an_interrupted_page_keeps_the_ratings_so_far(tmp_path, monkeypatch):
    real, calls = work.Job.advance, count()

    def advance(job):
        if next(calls) == 2_000:
            raise KeyboardInterrupt
        real(job)

    monkeypatch.setattr(work, "perf_counter", count().__next__)
    monkeypatch.setattr(work.Job, "advance", advance)
    qw.export(played(qw.Alterations.sample(seed=5, limit=10_000)), tmp_path / "cut.html")
    page = (tmp_path / "cut.html").read_text("utf-8")
    assert '"badge":"loses"' in page and '"badge":"not settled"' in page
