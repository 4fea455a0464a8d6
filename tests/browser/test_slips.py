"""Clumsy hands and other keyboards: one gesture acts once, and no slip loses work."""

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from tests.browser.chromium import new_page
from tests.browser.servers import exported
from tests.support.games import SAMPLE, filled, one_of_each, question

pytestmark = pytest.mark.dev

PUZZLE = "p = qw.Arrangement.sample().puzzle({'D1': 3})\np"
RULING = (
    f"m = qw.Arranging(4)\nfor s, k in sorted({filled(SAMPLE)}, key=lambda x: x[1]): m.place(s, k)"
)
SHIFT, CONTROL = 8, 2


def middle(target):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_click(board, target, clicks=2):
    """As a person does it: the board has answered the first click before the second comes."""
    mouse = board.page.mouse
    mouse.move(*middle(target))
    with board.change():
        mouse.down(), mouse.up()
    for count in range(2, clicks + 1):
        mouse.down(click_count=count), mouse.up(click_count=count)


def strike(page, key, code, modifiers=0):
    """A key of any layout: what it writes, and where it is."""
    session = page.context.new_cdp_session(page)
    for kind in ("rawKeyDown", "keyUp"):
        event = {"type": kind, "key": key, "code": code, "modifiers": modifiers}
        session.send("Input.dispatchKeyEvent", event)
    session.detach()


@pytest.mark.parametrize("clicks", [2, 3])
@pytest.mark.parametrize("code", [f"{RULING}\nm", "m = qw.Alterations(n=4, seed=1)\nm"])
def test_a_double_click_writes_one_rule_and_two_clicks_write_two(notebook, code, clicks):
    board = notebook.board(code)
    before, choice = notebook.value("len(m.history)"), board.section("picker").locator("button")
    double_click(board, choice.first, clicks)
    assert notebook.value("len(m.history)") == before + 1
    with board.change():
        choice.first.click()
    assert notebook.value("len(m.history)") == before + 2


def test_a_held_enter_writes_one_rule(notebook):
    board = notebook.board("g = qw.Alterations(n=4, seed=1)\ng")
    board.section("picker").locator("button").first.focus()
    with board.change():
        board.page.keyboard.down("Enter")
    board.page.keyboard.down("Enter"), board.page.keyboard.up("Enter")
    assert notebook.value("len(g.history)") == 1


def test_a_double_click_carries_no_number_into_the_other_gift(notebook):
    board = notebook.board(f"{RULING}\nm.fill_rules()\nm")
    board.square("A1").click()
    double_click(board, board.item("tray", 5))
    board.square("B2").click()
    expect(board.status).to_contain_text("Player 2: type or take the number for player 1's B2")
    board.tool("undo").click()
    expect(board.status).to_contain_text("Player 1")


def test_a_double_click_on_reveal_does_not_reach_new_deal(notebook):
    board = notebook.board("g = qw.Alterations.sample(seed=1)\nqw.Board(g, projector=True)")
    board.tool("hide").click()
    mouse = board.page.mouse
    mouse.click(*middle(board.tool("reveal")))
    expect(board.tool("reveal")).to_have_count(0)
    mouse.down(click_count=2), mouse.up(click_count=2)
    assert notebook.value("g.seed") == 1
    expect(board.root.locator(".qw-open").first).to_be_visible()
    assert board.section("confirm").count() == 0
    expect(board.tool("opponents")).to_have_attribute("aria-pressed", "false")


def test_on_a_page_a_double_click_is_one_step_but_a_run_of_clicks_goes_on(page, tmp_path):
    board = exported(page, one_of_each()["alterations"], tmp_path)
    board.tool("next").dblclick()
    expect(board.root).to_contain_text("move 1 of")
    board.tool("next").click(click_count=4)
    expect(board.root).to_contain_text("move 4 of")


def test_a_double_tap_acts_once_and_quick_taps_apart_each_act(browser, tmp_path):
    page = new_page(browser, viewport={"width": 360, "height": 900}, has_touch=True, is_mobile=True)
    board = exported(page, question(), tmp_path)
    session = page.context.new_cdp_session(page)
    start = page.evaluate("Date.now()") / 1000

    def tap(target, at):
        points = [dict(zip("xy", middle(target), strict=True))]
        for kind, touches in (("touchStart", points), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": touches, "timestamp": start + at}
            session.send("Input.dispatchTouchEvent", event)

    tap(board.item("tray", 4), 0), tap(board.item("tray", 4), 0.15)
    tap(board.square("A1"), 0.3), tap(board.item("tray", 1), 0.45), tap(board.square("A2"), 0.6)
    board.expect_square("A1", 4), board.expect_square("A2", 1)
    page.context.close()


def test_new_deal_asks_first_where_the_eye_is_and_escape_declines(notebook):
    board = notebook.board("g = qw.Alterations.sample(seed=1)\ng")
    before = board.square("A1").bounding_box()["y"] - board.root.bounding_box()["y"]
    board.tool("deal").click()
    expect(board.root.get_by_role("alertdialog")).to_be_in_viewport()
    assert board.square("A1").bounding_box()["y"] - board.root.bounding_box()["y"] == before
    board.page.keyboard.press("Escape")
    expect(board.status).to_be_visible()
    assert notebook.value("g.seed") == 1
    with board.change():
        board.tool("deal").click(), board.tool("confirm").click()
    assert notebook.value("g.seed") != 1


def test_limit_tells_what_it_does_and_keeps_the_lessons_own(notebook):
    board = notebook.board("g = qw.Alterations.sample(seed=1, limit=100)\ng")
    board.tool("limit").click()
    expect(board.notice).to_have_text("The limit is off.")
    notebook.run("g.rows = [lambda m: 1001] * 6; g.play(max(g.moves(), key=lambda m: m.value))")
    expect(board.section("log")).to_contain_text("1001")
    board.tool("limit").click()
    expect(board.notice).to_contain_text("The limit is now 100. That rewrote 2 numbers: 1001 as")


def test_an_undecided_game_offers_a_replay_and_a_new_deal(notebook):
    board = notebook.board(
        "g = qw.Alterations(*[[qw.alter.plus(1)] * 3] * 2, [('A1', 1), ('B2', 10**9)])\n"
        "g.play('A2'); g.rows, g.columns = [[qw.alter.power_of_2_minus_m] * 3] * 2\ng"
    )
    expect(board.status).to_contain_text("Undecided")
    for key in ("replay", "last", "resume", "deal", "confirm"):
        board.tool(key).click()
    expect(board.status).to_contain_text("click a marked square")


@pytest.mark.parametrize("enter", ["Shift+Enter", "Control+Enter"])
def test_enter_writes_pending_digits_whatever_is_still_held(notebook, enter):
    board = notebook.board(PUZZLE)
    board.write("A1", 4)
    board.square("A2").click()
    strike(board.page, "1", "Digit1", SHIFT)
    board.page.keyboard.press(enter)
    board.expect_square("A2", 1)
    assert notebook.value("p.grid[0]") == [4, 1, None, None]


def test_shift_enter_in_the_search_box_does_not_run_the_cell(notebook):
    board = notebook.board("qw.Alterations(n=3)")
    board.section("picker").locator("input").press("Shift+Enter")
    expect(board.section("picker").locator("button").first).to_be_focused()


@pytest.mark.parametrize(
    ("one", "six", "z", "y"),
    ["16ян", "۱۶ظغ", "١٦ئغ", "16זט", "16ζυ", "१६ॆब", "ๅุผั"],
    ids=["Russian", "Persian", "Arabic", "Hebrew", "Greek", "Hindi", "Thai"],
)
def test_digits_and_shortcuts_on_other_alphabets(page, tmp_path, one, six, z, y):
    board = exported(page, question(), tmp_path)
    board.square("A1").click()
    strike(page, one, "Digit1"), strike(page, six, "Digit6"), strike(page, "Enter", "Enter")
    board.expect_square("A1", 16)
    strike(page, z, "KeyZ", CONTROL)
    board.expect_square("A1", "empty")
    strike(page, y, "KeyY", CONTROL)
    board.expect_square("A1", 16)


def test_a_latin_keyboard_goes_by_its_letters_and_a_keypad_by_its_digits(page, tmp_path):
    board = exported(page, question(), tmp_path)
    board.square("A1").click()
    strike(page, "&", "Digit1"), strike(page, "۲", "Numpad2"), strike(page, "Enter", "Enter")
    strike(page, "w", "KeyZ", CONTROL), strike(page, "à", "KeyZ", CONTROL)
    board.expect_square("A1", 12)
    strike(page, "z", "KeyW", CONTROL)
    board.expect_square("A1", "empty")


def test_outside_a_jupyter_cell_only_saving_and_running_bubble(page, tmp_path):
    board = exported(page, qw.Puzzle(2, [qw.classes.anything] * 4), tmp_path)
    page.evaluate("heard = []; addEventListener('keydown', event => heard.push(event.code))")
    board.square("A1").click()
    strike(page, "d", "KeyD"), strike(page, "z", "KeyZ", CONTROL)
    strike(page, "1", "Digit1", SHIFT), strike(page, "Enter", "Enter", SHIFT)
    strike(page, "s", "KeyS", CONTROL), strike(page, "ы", "KeyS", CONTROL)
    strike(page, "Enter", "Enter", SHIFT)
    assert page.evaluate("heard") == ["KeyS", "KeyS", "Enter"]
