"""What all games share: a history that is cheap to change, tab completion, and showing a board."""

import copy
import io
import pickle
import random
import re
import subprocess
import sys
import tracemalloc
from pathlib import Path
from unittest.mock import Mock

import pytest

import quetwidgets as qw
from quetwidgets.core import work
from quetwidgets.core.stack import Stack
from tests.support.hands import Hands

API = (Path(__file__).parents[3] / "docs/api.md").read_text("utf-8")
SQUARES = ["A1", "A2", "B1", "B2"]


def swapped(count):
    game = qw.Arrangement([[1, 2], [3, 4]])
    for _ in range(count):
        game.swap("A1", "B2")
    return game


def test_the_history_is_what_two_plain_lists_would_hold():
    dice, game, done, undone = random.Random(1), swapped(0), [], []
    grids, kept = [game.position.cells], []
    for _ in range(400):
        deed = dice.choice(["swap", "undo", "undo", "redo", "rule"])
        if deed == "swap":
            game.swap(*dice.sample(SQUARES, 2))
            done, undone = [*done, game.history[-1]], []
            grids[len(done) :] = [game.position.cells]
        elif deed == "undo" and done:
            game.undo()
            undone.insert(0, done.pop())
        elif deed == "redo" and undone:
            game.redo()
            done.append(undone.pop(0))
        elif deed == "rule":
            game.rules[dice.randint(1, 4)] = {1, 2, 3, 4}
        assert [step for step in game.history if step.edits is None] == done
        assert (game.undone, game.position.cells) == (tuple(undone), grids[len(done)])
        assert (game.can_undo, game.can_redo) == (bool(done), bool(undone))
        assert len(game.positions) == len(game.history) + 1
        kept.append((game.copy(), game.history))
    assert all(earlier.history == history for earlier, history in kept)


@pytest.mark.parametrize("deed", [lambda g: g.swap("A1", "A2"), lambda g: (g.undo(), g.redo())])
def test_a_move_copies_none_of_a_long_history(deed):
    game = swapped(5000)
    tracemalloc.start()
    deed(game)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 5000


def test_a_board_follows_a_move_without_listing_a_long_history(monkeypatch):
    hands = Hands(swapped(50))
    monkeypatch.delattr(Stack, "items")
    hands.do("drag", square="A1", to="A2").game.swap("A1", "B1")
    hands.do("undo")
    assert (len(hands.game.course), hands.notice) == (52, "")


def test_a_long_game_can_be_pickled_and_copied():
    game = swapped(3000)
    game.undo()
    for twin in (pickle.loads(pickle.dumps(game)), copy.deepcopy(game)):
        assert (twin.history, twin.undone, twin.grid) == (game.history, game.undone, game.grid)


def offered(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def named_in(cells):
    return {name for cell in cells for name in re.findall(r"`\.?([a-z_]+)[`(]", cell)}


@pytest.mark.parametrize(
    "game", [swapped(0), qw.Puzzle(2, [set()] * 4), qw.Arranging(), qw.Alterations(n=3)], ids=type
)
def test_tab_completion_on_a_game_offers_just_what_the_manual_lists(game):
    shared = re.findall(r"^\|(.*?)\|", API.split("\n## ")[1], re.MULTILINE)
    own = re.findall(rf"^\| `{type(game).__name__}\(.*", API, re.MULTILINE)
    assert offered(game) == named_in(shared + own)


def test_tab_completion_on_a_board_leaves_out_its_transport():
    names = offered(qw.Board(swapped(0)))
    assert {"game", "observe", "close", "layout"} <= names
    assert not {"channel", "view", "glyphs", "picture", "comm", "send"} & names


def test_a_game_from_a_pickle_has_its_board_and_importing_loads_no_game():
    program = """
import pickle, sys, quetwidgets
assert not {"quetwidgets.core.game", "quetwidgets.jupyter"} & set(sys.modules)
game = pickle.load(sys.stdin.buffer)
before, board = set(vars(game)), game._display_()
assert board.game is game and game._display_() is board and set(vars(game)) == before
assert game.copy()._display_() is not board
"""
    data = pickle.dumps(swapped(1))
    done = subprocess.run([sys.executable, "-c", program], input=data, capture_output=True)
    assert not done.returncode, done.stderr


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.mark.parametrize("stream", ["log", "terminal", "cell"])
def test_a_progress_bar_is_drawn_only_where_it_can_be_redrawn(stream, monkeypatch):
    from ipykernel.iostream import OutStream

    cell = type("Cell", OutStream.__bases__, {"__init__": lambda *_: None})
    made = {"log": io.TextIOWrapper, "terminal": Terminal, "cell": cell}[stream]
    monkeypatch.setattr(sys, "stderr", made(io.BytesIO()))
    monkeypatch.setattr(work, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(work, "_new_bar", new_bar := Mock(return_value=Mock(n=0)))
    with work.progress_bar("Counting") as show:
        show(work.Progress())
    assert new_bar.called == (stream != "log")


def test_an_observer_that_is_no_function_is_refused_at_once():
    with pytest.raises(qw.InputError, match="observe takes a function"):
        qw.Arrangement.sample().observe("grid")
