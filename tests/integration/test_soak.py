import gc
import threading
import weakref

import psutil
import pytest
from ipywidgets.widgets import widget

import quetwidgets as qw
from tests.support.games import question
from tests.support.room_soak import soak_room
from tests.support.soak import GAMES, SHAPED, soak
from tests.support.tiers import sizes


@pytest.mark.slow
def test_random_use_raises_nothing_and_always_equals_its_replay(tmp_path):
    made = soak(2100, "tests", tmp_path / "soak.json", GAMES)
    assert min(made.values()) > 40


@pytest.mark.slow
def test_so_does_random_use_of_other_shapes_and_pairwise_rules(tmp_path):
    made = soak(1200, "tests", tmp_path / "soak.json", SHAPED)
    assert min(made.values()) > 20


@pytest.mark.slow
def test_random_use_of_a_room_breaks_nothing_and_outlasts_a_kill(tmp_path):
    assert min(soak_room(30, "tests", tmp_path / "room.db").values()) > 2


def test_a_short_run_on_each_game_and_shape(tmp_path):
    games = (*GAMES, *SHAPED)
    assert soak(20 * len(games), "tests", tmp_path / "soak.json", games, each=20)["changes"] > 20


@sizes("many", 20, 200)
def test_boards_made_and_closed_leave_nothing_behind(many):
    p = question()
    p.rules[3] = lambda k: pow(k, 1, 2) == 0  # No mere formula, so it needs the worker.
    qw.Board(p).close()

    def count():
        gc.collect()
        children = {child.pid for child in psutil.Process().children()}
        return len(p._observers), len(widget._instances), threading.active_count(), children

    before, boards = count(), weakref.WeakSet()
    for _ in range(many):
        board = qw.Board(p)
        boards.add(board)
        board.close()
    del board
    assert (count(), len(boards)) == (before, 0)
