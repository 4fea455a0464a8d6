"""Stepping through a replay by the keys, and by a presenter's clicker."""

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from tests.browser.servers import exported
from tests.browser.stage import Stage
from tests.browser.test_pages import serious_violations
from tests.support.games import played

pytestmark = pytest.mark.dev

KEYS = {"ArrowRight": 1, "PageDown": 2, "ArrowDown": 3, "PageUp": 2, "ArrowLeft": 1, "Home": 0}


def small_game():
    return qw.Alterations([qw.alter.plus(1)] * 4, [qw.alter.collatz] * 4, seed=1)


def steps_by_keys(board, unit):
    title = board.root.locator(".qw-title")
    last = title.inner_text().split()[-1]
    for key, at in (KEYS | {"End": last}).items():
        board.page.keyboard.press(key)
        expect(title).to_contain_text(f"{unit} {at} of {last}")
        expect(title).to_be_visible()


def test_a_page_follows_the_keys_before_any_click_and_from_a_square(page, tmp_path):
    board = exported(page, played(small_game()), tmp_path)
    steps_by_keys(board, "move")
    expect(board.section("alternatives")).to_contain_text("wins")
    board.tool("first").click(), board.square("A1").click()
    steps_by_keys(board, "move")
    page.keyboard.press("Shift+ArrowRight")
    expect(board.square("A2")).to_be_focused()


@pytest.mark.parametrize("projector", [False, True])
def test_a_boards_replay_and_step_through_follow_the_keys(page, projector):
    puzzle = qw.Puzzle.generate(4, "easy", seed=1)
    for game, tool, unit in [(played(small_game()), "replay", "move"), (puzzle, "explain", "step")]:
        board = Stage(page, game, projector=projector)
        board.tool(tool).click(), board.settle()
        steps_by_keys(board, unit)


def test_the_clicker_reveals_the_moves_and_plays_none(page):
    game = small_game()
    board = Stage(page, game, projector=True)
    board.tool("hide").click()
    expect(board.root.locator(".qw-open")).to_have_count(0)
    board.square("A1").press("ArrowRight")
    expect(board.square("A2")).to_be_focused(), board.settle()
    assert board.root.locator(".qw-open").count() == 0
    for _ in range(2):
        page.keyboard.press("PageDown"), board.settle()
        expect(board.root.locator(".qw-open").first).to_be_visible()
    assert not game.can_undo


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_a_replay_or_the_menu(page, scheme):
    page.emulate_media(color_scheme=scheme)
    for projector in (False, True):
        Stage(page, small_game(), projector=projector).more.click()
        assert serious_violations(page, ".qw") == []
        board = Stage(page, played(small_game()), projector=projector)
        board.tool("replay").click(), board.tool("next").click(), board.settle()
        assert serious_violations(page, ".qw") == []
