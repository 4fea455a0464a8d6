"""The toolbar's menu, and that nothing moves under the pointer."""

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from tests.browser.chromium import new_page
from tests.browser.stage import Stage
from tests.support.games import one_of_each, played

pytestmark = pytest.mark.dev


def torus(moves=0):
    return played(qw.Alterations.sample(seed=5, limit=10_000), moves)


@pytest.mark.parametrize("shadow", [False, True])
def test_the_menu_by_keys_and_by_mouse(page, shadow):
    game = torus()
    board = Stage(page, game, shadow)
    menu, last = board.root.locator(".qw-menu"), board.root.locator(".qw-menu button").last
    expect(menu).to_be_hidden()
    board.more.press("ArrowDown")
    expect(menu.locator("button").first).to_be_focused()
    page.keyboard.press("End")
    expect(last).to_be_focused()
    page.keyboard.press("Escape")
    expect(menu).to_be_hidden(), expect(board.more).to_be_focused()
    for leave in (
        lambda: page.keyboard.press("Tab"),
        lambda: page.mouse.click(1390, 990),
        board.root.locator(".qw-open").last.click,
    ):
        board.more.click()
        expect(board.more).to_have_attribute("aria-expanded", "true")
        leave()
        expect(menu).to_be_hidden()
    board.settle()
    assert not game.can_undo
    board.tool("opponents").click()
    expect(board.item("opponents", "none")).to_be_focused(), expect(menu).to_be_hidden()
    assert not page.errors


def test_the_menu_fits_a_phone_and_its_shortcuts_work_while_it_is_shut(browser):
    page = new_page(browser, viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
    game = torus(2)
    board = Stage(page, game)
    tools = board.hands.panel.history_tools
    board.hands.panel.history_tools = lambda game: [t | {"seldom": True} for t in tools(game)]
    board.tool("undo").tap()
    expect(board.tool("undo")).to_be_hidden()
    board.more.tap()
    box = board.root.locator(".qw-menu").bounding_box()
    assert 0 <= box["x"] <= 360 - box["width"]
    page.touchscreen.tap(180, 690)
    expect(board.tool("undo")).to_be_hidden()
    with board.change():
        board.more.press("Control+z")
    assert game.position == torus().position
    page.context.close()


def stays(board, control, wait=None):
    """Click it. It must then be where it was, or be gone with no other tool in its place."""
    control.scroll_into_view_if_needed()
    element, box = control.element_handle(), control.bounding_box()
    point = box["x"] + box["width"] - 4, box["y"] + box["height"] / 2
    board.page.mouse.click(*point)
    (wait or board.settle)()
    if now := element.bounding_box():
        assert (now["x"], now["y"]) == pytest.approx((box["x"], box["y"]), abs=1.5)
        assert now["width"] >= box["width"] - 1
    else:
        under = "p => document.elementFromPoint(...p).closest('.qw-tools button')?.outerHTML"
        assert board.page.evaluate(under, point) is None


@pytest.mark.parametrize("width", [360, 800, 1280])
def test_a_tool_stays_under_the_pointer(page, width):
    page.set_viewport_size({"width": width, "height": 720})
    for game, options, keys in [
        (torus(99), {}, ["undo", "hint", "hint", "hint", "undo", "redo", "undo", "undo"]),
        (one_of_each()["puzzle"], {}, ["hint", "hint", "hint", "undo"]),
        (torus(4), {"projector": True}, ["hide", "reveal", "hide", "undo"]),
    ]:
        board = Stage(page, game, **options)
        for key in keys:
            if board.tool(key).is_visible():
                stays(board, board.tool(key))
            else:
                board.tool(key).click(), board.settle()


@pytest.mark.parametrize("height", [500, 2000])
def test_a_square_stays_under_the_pointer_as_the_status_grows_and_shrinks(page, height):
    page.set_viewport_size({"width": 360, "height": height})
    board = Stage(page, qw.Arrangement.sample())
    panel, banner, heights = board.hands.panel, board.root.locator(".qw-banner"), []
    click = panel.do_click
    for words in (80, 2, 120):
        panel.do_click = lambda intent, words=words: (click(intent), panel.say("word " * words))
        stays(board, board.square("B2"))
        heights.append(banner.bounding_box()["height"])
    assert heights[2] > heights[0] > 150


def test_a_square_stays_under_the_pointer_in_jupyterlab(notebook):
    board = notebook.board(
        "a = qw.Arrangement.sample(); a.swap(1, 7)\n"
        "a.rules[3] = qw.Rule(lambda k: k > 99, 'A label that goes on and on. ' * 7)\n"
        "qw.Board(a, feedback='on request')"
    )
    banner = board.root.locator(".qw-banner")
    low = banner.bounding_box()["height"]
    stays(board, board.square("B2"), lambda: expect(board.notice).to_contain_text("on and on"))
    assert banner.bounding_box()["height"] > low + 5
