"""A board whose kernel is busy, slow, or heard only when it answers."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import new_page
from tests.browser.servers import Notebook, setting, write_notebook

pytestmark = pytest.mark.dev

PUZZLE = "p = qw.Arrangement.sample().puzzle({'D1': 3})\np"
WAIT = """
import os, time, quetwidgets as qw
def wait(file):
    for _ in range(1200):
        if os.path.exists(file):
            return True
        time.sleep(0.1)
"""


@pytest.fixture(scope="module")
def plain(browser, lab):
    """A notebook without subshells, where every click waits for the running cell."""
    url, folder = lab
    setting(folder, "apputils-extension/kernels-settings", commsOverSubshells="disabled")
    try:
        opened = Notebook(new_page(browser), url, write_notebook(folder, [""]))
    finally:
        setting(folder, "apputils-extension/kernels-settings")
    opened.run(WAIT)
    yield opened
    opened.shut_down()
    opened.page.context.close()


@contextmanager
def busy(notebook, folder, then="pass"):
    """A cell runs until the block ends."""
    code = f"print('begun', flush=True); wait({str(folder / 'go')!r}); {then}"
    expect(notebook.run(code, wait=False).locator(".jp-OutputArea")).to_contain_text("begun")
    try:
        yield
    finally:
        (folder / "go").touch()


@pytest.mark.parametrize("then", ["p.rules[3] = qw.classes.anything", "p.place('D4', 9); 1 / 0"])
def test_moves_typed_during_a_cell_that_changes_the_puzzle_are_played(plain, tmp_path, then):
    plain.clear()
    board = plain.board(PUZZLE)
    with busy(plain, tmp_path, then):
        board.square("A1").click()
        for key in ("4", "ArrowRight", "1", "ArrowRight", "7", "Enter", "Control+z"):
            board.page.keyboard.press(key)
        board.square("A4").click(), board.item("tray", 5).click()
        expect(board.notice).to_contain_text("Your moves will be played")
        assert "again" not in board.notice.inner_text()
    board.expect_square("A4", 5)
    assert plain.value("p.grid[0]") == [4, 1, None, 5]


def test_moves_come_before_a_cell_that_was_run_after_them(plain, tmp_path):
    plain.clear()
    board = plain.board(PUZZLE)
    with busy(plain, tmp_path):
        for square, k in (("A1", 4), ("A2", 1)):
            board.square(square).click(), board.page.keyboard.type(f"{k}\n")
        later = plain.run("print('score', p.score)", wait=False)
    expect(later.locator(".jp-OutputArea")).to_contain_text("score 3")


def test_pressing_again_because_nothing_happened_acts_once(plain, tmp_path):
    plain.clear()
    board = plain.board("g = qw.Alterations.sample(seed=1)\ng")
    with busy(plain, tmp_path):
        board.tool("limit").click()
        expect(board.notice).to_contain_text("Python is busy")
        board.tool("limit").click()
    assert plain.value("g.limit") == 10_000


def test_a_slow_rule_is_not_taken_for_a_lost_kernel(notebook, tmp_path):
    notebook.run(f"{WAIT}\nqw.guard.seconds = 100")
    try:
        rule = f"lambda k, at: at['A1'] != 16 or wait({str(tmp_path / 'go')!r})"
        board = notebook.board(PUZZLE.replace("\n", f"\np.rules[3] = {rule}\n"))
        board.write("C1", 2)
        board.square("A1").click(), board.page.keyboard.type("16\n")
        expect(board.notice).to_contain_text("Python is busy with a cell or a slow rule")
    finally:
        (tmp_path / "go").touch()
    board.expect_square("A1", 16)
    notebook.run("qw.guard.seconds = 2")


def test_a_busy_board_finishes_where_only_answers_arrive(notebook):
    board = notebook.board(
        """
class Answering(qw.Board):
    answering = False
    def _receive(self, *message):
        self.answering = True
        super()._receive(*message)
        self.answering = False
    def _send(self, *message, **buffers):
        if self.answering:
            super()._send(*message, **buffers)
Answering(qw.Arrangement.sample().puzzle({'D1': 3}))"""
    )
    board.tool("solve").click()
    expect(board.status).to_contain_text("15 of 16")
    expect(board.root.get_by_role("progressbar")).to_have_count(0)
