"""Two players on separate boards: what each may see, and what each may do."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import quetwidgets as qw
from quetwidgets.alterations.position import Position
from quetwidgets.arranging import Give, Place, Submit, WriteRule
from quetwidgets.boards.seat import Seat
from quetwidgets.core.grid import squares
from tests.support.games import BEST, filled, match
from tests.support.hands import Hands
from tests.support.soak import offered


def seated(game):
    return {1: Hands(game, seat=Seat.ONE), 2: Hands(game, seat=Seat.TWO)}


def test_both_solve_at_once_and_either_may_submit_first():
    game = match("solving")
    hands = seated(game)
    for square, k in filled(BEST):
        if square != "D1":
            hands[1].do("place", square=square, number=k)
            hands[2].do("place", square="A2", number=4).do("undo").do("redo")
    hands[2].do("submit").do("confirm")
    assert not hands[2].tools() and not hands[2].view["typing"]
    assert hands[2].do("place", square="A3", number=9).notice == "It is not your turn."
    hands[1].do("submit").do("confirm")
    assert game.outcome == match("over").outcome
    assert all(each.view["status"] == game.outcome.reason for each in hands.values())


def test_one_players_private_move_never_disturbs_the_other():
    game = match("solving")
    hands = seated(game)
    hands[1].do("place", square="A1", number=4).do("submit")
    seen = hands[1].view
    hands[2].do("place", square="A2", number=4).do("submit").do("confirm")
    assert hands[1].view | {"rev": seen["rev"]} == seen
    hands[1].send({"do": "undo", "rev": seen["rev"]})
    assert game.puzzles[1].score == 1 and not hands[1].notice
    hands[1].do("submit")
    game.rules[3] = qw.classes.even | {1}
    assert hands[1].section("confirm") is None


def shown(hands):
    view = hands.view | {"rev": 0}
    return json.dumps(view), hands.channel.still(), hands.channel.still(lasting=True)


@pytest.mark.sampled(4)
@pytest.mark.parametrize("seat", [Seat.ONE, Seat.TWO, Seat.SPECTATOR])
@pytest.mark.parametrize("phase", ["giving", "solving"])
def test_a_view_does_not_depend_on_the_hidden_grid_or_the_others_work(seat, phase):
    """Two games differ only in those, so any leak makes their views differ."""
    chance, boards = random.Random(1), []
    for order in (range(1, 10), range(9, 0, -1)):
        game = qw.Arranging(3)
        for k, place in enumerate(order, 1):
            game.place(squares(3)[place - 1], k)
        game.rules = [qw.classes.anything] * 9
        if phase == "solving":
            game.give("A1", 1), game.give("A1", 2)
            for player in {1, 2} - set(seat.value):
                game.puzzles[player].place("C3", order[2])
        boards.append(Hands(game, seat=seat))
    verbs = [name[3:] for name in dir(boards[0].panel) if name.startswith("do_")]
    for _ in range(150):
        intent = offered(boards[0], chance)
        intent |= {"do": chance.choice(verbs)} if chance.random() < 0.3 else {}
        first, second = (shown(hands.send(intent)) for hands in boards)
        assert first == second


def author(step, before):
    if isinstance(step, WriteRule):
        return 2 - step.number % 2
    if isinstance(step, Place | Give | Submit):
        return getattr(step, "player", before.turn)
    return {"row": 1, "column": 2}.get(getattr(step, "line", None), before.turn)


@pytest.mark.sampled(3)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("make", [qw.Arranging, qw.Alterations], ids=["arranging", "alterations"])
def test_whatever_a_seat_sends_it_moves_only_for_its_own_player(make, seed):
    game, chance = make(n=2 + (make is qw.Alterations)), random.Random(seed)
    hands, host = seated(game), Hands(game)
    verbs = [name[3:] for name in dir(host.panel) if name.startswith("do_")]
    for _ in range(700):
        player = chance.choice([1, 2])
        intent = offered(chance.choice([hands[player], hands[player], host]), chance)
        intent |= {"do": chance.choice(verbs)} if chance.random() < 0.2 else {}
        history, before, theirs = game.history, game.position, game.parts.get(3 - player)
        work = theirs and theirs.history
        hands[player].send(intent, wait=False)
        if hands[player].section("confirm"):
            hands[player].do("confirm")
        assert game.history[: len(history)] == history and game.opponent is None
        assert all(author(step, before) == player for step in game.history[len(history) :][:1])
        assert theirs is None or theirs.history == work
        if game.outcome:
            break
    assert game.outcome


def test_a_seat_is_offered_nothing_that_it_may_not_do():
    game = qw.Alterations.preset("adding", seed=1, first=1)
    hands = seated(game)
    assert hands[1].tools() == hands[2].tools() == []
    assert hands[2].view["status"] == "Player 1 is to move."
    assert hands[2].do("click", square=game.moves()[0].to).notice == "It is not your turn."
    assert hands[1].do("solve").notice == "This seat can't do that."


def test_boards_on_many_threads_all_end_on_the_latest_view():
    game = match("solving")
    hands = seated(game)

    def write(player):
        for k in range(40):
            hands[player].send({"do": "place", "square": "B3", "number": str(5 + k % 2), "rev": 0})

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, hands, timeout=120))
    for player, each in hands.items():
        assert len(game.puzzles[player].history) == 40 and each.view["rev"] == game.revision


def test_a_move_made_while_a_board_is_being_drawn_is_drawn_too(monkeypatch):
    game = qw.Arrangement.sample().puzzle()
    hands = Hands(game)
    draw = hands.channel.panel.view

    def overtaken():
        view = draw()
        if len(game.history) == 1:
            with ThreadPoolExecutor(1) as cell:
                cell.submit(game.place, "C3", 2).result(timeout=60)
        return view

    monkeypatch.setattr(hands.channel.panel, "view", overtaken)
    game.place("A1", 1)
    assert len(game.history) == 2 and hands.view["rev"] == game.revision


def test_a_click_holds_no_lock_on_the_game_and_works_out_each_position_once(monkeypatch):
    game = qw.Alterations([lambda m: m + 1] * 5, [qw.alter.times(5)] * 5, [("A1", 1), ("B2", 1)])
    hands, views, asked, option = Hands(game), [], [], Position._option
    hands.channel.show = views.append

    def watching(position, *rest):
        other = threading.Thread(target=game.copy, daemon=True)
        other.start(), other.join(30)
        asked.append(other.is_alive())
        return option(position, *rest)

    monkeypatch.setattr(Position, "_option", watching)
    hands.do("click", square=game.moves()[0].to)
    assert asked == [False, False] and len(views) == 1
