"""Rectangles, strips and rings under the mouse, the keys and the finger."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from tests.browser.chromium import new_page
from tests.browser.servers import exported
from tests.browser.stage import Stage

pytestmark = pytest.mark.dev

COPRIME = qw.pairwise("gcd(a, b) = 1")
RING, STRIP = qw.Grid(1, 12, wrap=True), qw.Grid(1, 15)
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.mark.parametrize(
    ("shape", "walk"),
    [
        (qw.Grid(2, 5), "End A5 ArrowRight A5 ArrowDown B5 ArrowDown B5 Home B1"),
        (RING, "ArrowLeft A12 ArrowRight A1 ArrowDown A2 End A12"),
        (STRIP, "ArrowLeft A1 ArrowDown A9 ArrowLeft A8 ArrowDown A15 ArrowUp A7 Home A1"),
    ],
    ids=str,
)
def test_the_arrows_follow_the_shape_and_digits_write(page, shape, walk):
    p = qw.Puzzle(shape, COPRIME)
    board, words = Stage(page, p), walk.split()
    board.square("A1").click()
    for key, square in zip(words[::2], words[1::2], strict=True):
        page.keyboard.press(key)
        expect(board.square(square)).to_be_focused()
    page.keyboard.type("10\n")
    board.expect_square(square, 10)
    assert p.position.cells[shape.squares.index(square)] == 10


def test_dragging_round_a_ring_mends_the_fault_where_its_ends_meet(page):
    a = qw.Arrangement([2, 1, 3, 5, 4], COPRIME, shape=qw.Grid(1, 5, wrap=True))
    board = Stage(page, a)
    board.expect_square("A5", "4, cannot touch 2")
    board.square("A5").drag_to(board.square("A3"))
    expect(board.status).to_contain_text("holds everywhere")
    assert a.grid == [[2, 1, 4, 5, 3]]


@pytest.mark.parametrize("top", [9, 12, 36, 120])
@pytest.mark.parametrize("wrap", [False, True])
def test_a_strip_fits_a_phone_with_nothing_too_small_or_overlapping(browser, top, wrap):
    page = new_page(browser, **PHONE)
    board = Stage(page, qw.Arrangement(qw.Grid(1, top, wrap), qw.pairwise("a ≠ b")))
    measure = "all => all.map(e => e.getBoundingClientRect().toJSON())"
    squares, texts = (
        board.root.locator(what).evaluate_all(measure)
        for what in ("[data-square]", ".qw-scene text")
    )
    assert all(box["width"] >= 30 and box["right"] <= 360 for box in squares)
    assert min(box["height"] for box in texts) >= 11
    for a, b in combinations(texts, 2):
        apart = max(
            a["left"] - b["right"],
            b["left"] - a["right"],
            a["top"] - b["bottom"],
            b["top"] - a["bottom"],
        )
        assert apart > -1
    page.context.close()


@pytest.mark.parametrize(
    "shape", [qw.Grid(1, 32, wrap=True), qw.Grid(6, 1), qw.Grid(1, 60)], ids=str
)
@pytest.mark.parametrize("projector", [False, True])
def test_the_tray_of_a_tall_grid_keeps_clear_of_it_and_has_room(page, shape, projector):
    page.set_viewport_size({"width": 1024, "height": 700})
    board = Stage(page, qw.Puzzle(shape, COPRIME), projector=projector)
    grid, key = (
        part.bounding_box() for part in (board.root.locator(".qw-scroll"), board.item("tray", 1))
    )
    assert key["x"] >= grid["x"] + grid["width"] or key["y"] >= grid["y"] + grid["height"]
    assert key["width"] >= 24


def test_a_rings_page_is_played_by_touch_to_its_answer_code(browser, tmp_path):
    page = new_page(browser, **PHONE)
    p = qw.Puzzle(qw.Grid(1, 6, wrap=True), qw.pairwise("a + b is prime"), {"A1": 1})
    board, circle = exported(page, p, tmp_path), [1, 4, 3, 2, 5, 6]
    expect(page.locator("main > p")).to_contain_text("A6 touches A1")
    board.square("A6").tap(), board.item("tray", 3).tap()
    expect(board.notice).to_contain_text("1 (A1) cannot touch 3 (A6)")
    centers = page.evaluate(
        """selectors => selectors.map(s => document.querySelector(s).getBoundingClientRect())
            .map(box => [box.x + box.width / 2, box.y + box.height / 2])""",
        ['[data-square="A1"]', '[data-square="A6"]', ".r-broken"],
    )
    for one, other, mark in zip(*centers, strict=True):
        assert min(one, other) < mark < max(one, other)
    board.tool("undo").tap()
    for square, k in zip(p.shape.squares[1:], circle[1:], strict=True):
        board.square(square).tap(), board.item("tray", k).tap()
    page.reload()
    code = page.get_by_role("textbox").input_value()
    p.fill(circle)
    assert (qw.read_answer(p, code), qw.answer_code(p), page.errors) == ([circle], code, [])
    page.context.close()
