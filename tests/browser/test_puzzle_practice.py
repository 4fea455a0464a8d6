"""A puzzle in practice, with slips: by mouse, keys and touch, in a notebook and in a page."""

import json
import re

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from quetwidgets.arranging.answers import fingerprint
from quetwidgets.core.grid import squares
from tests.browser.chromium import new_page
from tests.browser.servers import Notebook, exported, write_notebook
from tests.browser.test_pages import serious_violations
from tests.support.games import filled

pytestmark = pytest.mark.dev

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
MAKE = "qw.Puzzle.generate(4, 'easy', 1)"
RECORD = "record Your practice"


def puzzle():
    return qw.Puzzle.generate(4, "easy", 1)


class Pointer:
    """A mouse, or with `tap` a finger."""

    def __init__(self, board, how):
        self.board, self.how, self.last = board, how, None

    def press(self, control):
        if self.how == "tap":
            # Scrolling is instant here, and must not turn two taps into a double one.
            control.scroll_into_view_if_needed()
            box, last = control.bounding_box(), self.last
            self.last = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            if last and max(abs(a - b) for a, b in zip(last, self.last, strict=True)) < 20:
                self.board.page.wait_for_timeout(450)
        getattr(control, self.how)()

    def tool(self, key):
        if key in {"restart", "redo"}:
            self.press(self.board.more)
        self.press(self.board.tool(key))

    def select(self, square):
        self.press(self.board.square(square))

    def number(self, k):
        self.press(self.board.item("tray", k))

    def read(self, k):
        self.press(self.board.item("rules", k))


class Keys:
    def __init__(self, board, _):
        self.board, self.keys, self.at = board, board.page.keyboard, "A1"

    def tool(self, key):
        if shortcut := {"pencil": "p", "undo": "Control+z", "rub": "Delete"}.get(key):
            self.board.square(self.at).press(shortcut)
        else:
            self.board.tool(key).press("Enter")

    def select(self, square):
        self.board.square("A1").focus()
        row, column = divmod(squares(4).index(square), 4)
        for key in ["Home", *["ArrowDown"] * row, *["ArrowRight"] * column]:
            self.keys.press(key)
        self.at = square

    def number(self, k):
        self.board.square(self.at).focus()
        self.keys.type(f"{k}\n")

    def read(self, k):
        self.board.item("rules", k).press("Enter")


def solve_with_slips(board, how):
    """A2 lies between 4, "square + 1", and 14, "power of 2". 10 is one, but not the other."""
    hand, p = (Keys if how == "keys" else Pointer)(board, how), puzzle()
    hand.select("A2"), hand.read(14)
    expect(board.section("report")).to_contain_text("would fit")
    expect(board.section("report")).to_be_in_viewport(ratio=0.99)
    expect(board.root).not_to_contain_text(re.compile("Accepts|ticked"))
    hand.read(10), hand.tool("pencil"), hand.number(2), hand.number(10)
    board.expect_square("A2", "empty, pencilled 2 and 10")
    hand.tool("restart")
    expect(board.notice).to_contain_text("Undo brings")
    hand.tool("undo"), hand.tool("pencil"), hand.select("A2"), hand.number(10)
    expect(board.section("Faults")).to_contain_text("rule 14 wants a power of 2")
    expect(board.section(RECORD)).to_have_count(0)
    hand.tool("rub")
    board.expect_square("A2", "empty, pencilled 2 and 10")
    for square, k in filled(p.solve().grid):
        if square not in p.givens:
            hand.select(square), hand.number(k)
            board.expect_square(square, k)
    expect(board.section(RECORD)).to_contain_text(
        re.compile(r"47 of 50 right at the first try, and no hint\. Practise .*power of 2")
    )
    return hand


@pytest.mark.parametrize("how", ["click", "keys", "tap"])
def test_in_a_page_to_the_code_and_over_a_reload(browser, tmp_path, how):
    page = new_page(browser, **(PHONE if how == "tap" else {}))
    board = exported(page, puzzle(), tmp_path, practice=True)
    hand = solve_with_slips(board, how)
    expect(board.status).to_contain_text("Press Submit")
    page.reload()
    hand.tool("submit")
    expect(board.status).to_contain_text("Nothing is handed in yet")
    expect(board.section("code")).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("button", name="Copy")).to_be_focused()
    expect(board.section(RECORD)).to_contain_text("47 of 50")
    code = page.get_by_role("textbox").input_value()
    assert qw.read_answer(puzzle(), code) == puzzle().solve().grid and not page.errors
    page.context.close()


@pytest.mark.parametrize("how", ["click", "keys"])
def test_in_a_notebook(notebook, how):
    solve_with_slips(notebook.board(f"p = {MAKE}; qw.Board(p, practice=True)"), how)
    assert notebook.value("[p.record.right, p.record.wrong]") == [47, 3]


def test_in_a_notebook_on_a_phone(browser, lab):
    page, (url, folder) = new_page(browser, **PHONE), lab
    notebook = Notebook(page, url, write_notebook(folder, [""]), app="notebooks")
    board = notebook.board(f"import quetwidgets as qw; qw.Board({MAKE}, practice=True)")
    solve_with_slips(board, "tap")
    notebook.shut_down(), page.context.close()


def test_a_strict_6x6_page_on_a_phone_explains_itself_with_nothing_out_of_reach(browser, tmp_path):
    page, p = new_page(browser, **PHONE), qw.Puzzle.generate(6, "easy", 1)
    board = exported(page, p, tmp_path, feedback="strict")
    expect(page.locator("main > p")).to_contain_text(re.compile("may touch only.*scores a point"))
    expect(board.section("glossary")).to_contain_text("exactly two divisors")
    clipped = "lists => lists.filter(list => list.scrollHeight > list.clientHeight + 1).length"
    assert page.locator(".qw-list").evaluate_all(clipped) == 0
    for k, block in [(1, "start"), (1, "end"), (18, "center"), (36, "end")]:
        line = board.item("rules", k)
        line.evaluate("(line, block) => line.scrollIntoView({block})", block)
        page.wait_for_timeout(450)
        before = line.bounding_box()
        line.tap()
        expect(board.section("report")).to_contain_text(p.rules[k].definition)
        expect(board.section("report")).to_be_in_viewport(ratio=0.99)
        card = board.section("report").bounding_box()
        assert line.bounding_box() == pytest.approx(before, abs=1)
        assert not card["y"] < before["y"] + 9 < card["y"] + card["height"]
        page.wait_for_timeout(450)
        board.item("report", "shut").tap()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.context.close()


@pytest.mark.parametrize("more", [{}, {"marked": [7, [["x"]]], "tries": None}])
def test_work_that_release_1_stored_opens_as_does_work_with_damaged_marks(page, tmp_path, more):
    p = puzzle()
    board, start = exported(page, p, tmp_path), [k or 0 for k in p.position.givens]
    work = {"grids": [start, [start[0], 2, *start[2:]]], "at": 1, **more}
    key = f"quetwidgets/{fingerprint(p.position)}/A number puzzle"
    page.evaluate("([key, work]) => localStorage.setItem(key, work)", [key, json.dumps(work)])
    page.reload()
    board.expect_square("A2", 2)
    code = page.get_by_role("textbox").input_value()
    board.tool("pencil").click(), board.square("B2").click(), board.item("tray", 7).click()
    page.reload()
    board.expect_square("B2", "empty, pencilled 7")
    assert page.get_by_role("textbox").input_value() == code
    page.keyboard.press("Tab"), page.keyboard.press("Control+z"), page.keyboard.press("Control+z")
    board.expect_square("A2", "empty")


def test_copy_says_whether_it_worked(page, tmp_path):
    board = exported(page, puzzle(), tmp_path)
    page.evaluate("delete Navigator.prototype.clipboard")
    page.get_by_role("button", name="Copy").click()
    expect(board.section("code")).to_contain_text("Copied.")
    board.write("A2", 2)
    page.evaluate("() => { document.execCommand = () => false }")
    page.get_by_role("button", name="Copy").click()
    expect(board.section("code")).to_contain_text("would not copy")


def test_a_dark_page_is_printed_black_on_white(page, tmp_path):
    page.emulate_media(color_scheme="dark")
    board = exported(page, puzzle(), tmp_path)
    expect(board.root).to_have_attribute("data-theme", "dark")
    page.emulate_media(media="print")
    expect(board.root.locator(".r-paper")).to_have_css("fill", "rgb(255, 255, 255)")
    for words in (board.root, page.get_by_role("heading")):
        expect(words).to_have_css("color", "rgb(0, 0, 0)")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_practice(page, notebook, tmp_path, scheme):
    page.emulate_media(color_scheme=scheme)
    notebook.theme(scheme.capitalize())
    boards = {
        "html": exported(page, puzzle(), tmp_path, practice=True),
        ".qw": notebook.board(f"qw.Board({MAKE}, practice=True)"),
    }
    for scope, board in boards.items():
        board.write("A2", 2), board.tool("pencil").click(), board.square("B2").click()
        board.item("tray", 7).click(), board.tool("submit").click(), board.item("rules", 4).click()
        expect(board.section(RECORD)).to_be_visible()
        if scope == ".qw":
            board.tool("hint").click()
            expect(board.notice).to_contain_text("Look")
            board.square("A1").press("h")
            expect(board.section("rules")).to_contain_text("◆")
        assert serious_violations(board.page, scope) == []
    notebook.theme("Light")
