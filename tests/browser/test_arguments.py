"""Walking through a hint's argument, by the pointer and by the keys."""

import re

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from tests.browser.stage import Stage
from tests.browser.test_pages import serious_violations

pytestmark = pytest.mark.dev


def told(page, wrong=(), **options):
    puzzle = qw.Puzzle.generate(5, "medium", 3)
    for square, k in wrong:
        puzzle.place(square, k)
    board = Stage(page, puzzle, **options)
    while not board.status.inner_text().startswith("Step 1"):
        board.square("A1").press("h"), board.settle()
    return board, puzzle


def press(board, *keys):
    for key in keys:
        board.page.keyboard.press(key), board.settle()


def lit(board):
    lines = board.section("rules").locator("[data-key]", has_text="◆")
    return [int(line.get_attribute("data-key")) for line in lines.all()]


def test_the_deciding_step_is_shown_with_its_rule_and_a_faint_number(page):
    board, puzzle = told(page)
    press(board, "h", "h")
    expect(board.notice).to_contain_text("Only 20 is left, but C2, D3 and E2 all need one.")
    expect(board.root.locator(".r-trial")).to_have_text(["13"])
    expect(board.root.locator(".r-mark")).to_have_text(["20"] * 3)
    board.expect_square("D2", "13, on trial")
    fills = [
        board.root.locator(role).evaluate("text => getComputedStyle(text).fill")
        for role in (".r-trial", ".r-given")
    ]
    faint, ink = (sum(map(int, re.findall(r"\d+", fill))) for fill in fills)
    assert faint > 3 * ink and lit(board) == [13]
    press(board, "b")
    assert lit(board) == [2, 3, 5, 7, 11, 23] and puzzle.score == 1
    board.write("D2", 19)
    expect(board.root.locator(".r-trial, .r-mark")).to_have_count(0)


def test_a_clicker_walks_to_the_end_and_plays_no_move(page):
    board, puzzle = told(page, projector=True)
    press(board, *["PageDown"] * 7)
    expect(board.notice).to_have_text("With 13 and 17 ruled out, 19 goes on D2.")
    press(board, "PageUp")
    expect(board.status).to_contain_text("Step 5 of 6")
    assert puzzle.score == 1


def test_next_and_back_stay_put_on_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 740})
    board, puzzle = told(page, practice=True)
    for key, steps in (("hint", range(2, 7)), ("back", range(5, 0, -1))):
        box = board.tool(key).bounding_box()
        for step in steps:
            board.tool(key).click(), board.settle()
            expect(board.status).to_contain_text(f"Step {step} of 6")
            assert board.tool(key).bounding_box() == box
    assert puzzle.record.hints == 3


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_as_two_mistakes_get_their_reasons(page, scheme):
    page.emulate_media(color_scheme=scheme)
    board, puzzle = told(page, [("D2", 13), ("C1", 4)])
    for words in ("off the grid", "rule 10 wants a prime", "Rule 13 wants", "Take back 4 (C1) and"):
        expect(board.notice).to_contain_text(words)
        assert "wants" not in words or serious_violations(page, ".qw") == []
        press(board, "h")
    assert puzzle.score == 1
