"""The torus and the writing of rules in practice, with slips, by mouse, keys and touch."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.chromium import new_page
from tests.browser.servers import Notebook, write_notebook
from tests.browser.test_pages import serious_violations
from tests.support.execute_notebooks import FOLDER

pytestmark = pytest.mark.dev

TORUS = """import quetwidgets as qw
rows, columns = ["d(m)", "sigma(m)", "phi(m) + 1"], ["m + 1", "m - 15", "2m"]
g = qw.Alterations(rows, columns, start=[("B2", 4), ("A1", 5)], first=1)
qw.Board(g, practice=True)"""


def play_out(notebook, board, press, enter):
    """Every turn has a wrong value and a wrong square before the right ones."""
    turns = 0
    while moves := notebook.value("[(m.rule, m.value, m.to) for m in g.moves()]"):
        line, value, to = moves[0]
        press(board.item("options", line))
        expect(board.root.locator(".qw-blank input")).to_be_focused()
        enter(99)
        expect(board.notice).to_contain_text("Not 99")
        enter(value)
        expect(board.section("landing")).to_be_visible()
        here = board.square(notebook.value("g.pawns[g.turn].square"))
        expect(here).to_be_focused()
        press(here)
        expect(board.notice).to_contain_text("You stand on")
        press(board.square(to))
        board.expect_square(to, f"player {turns % 2 + 1}")
        turns += 1
    expect(board.status).to_contain_text("wins")
    expect(board.section("record Player 1's practice")).to_contain_text("Practise")
    assert notebook.value("[g.record.right, g.record.wrong]") == [0, 2 * turns]


def test_the_torus_by_mouse_with_double_clicks(notebook):
    board = notebook.board(TORUS)

    def enter(value):
        board.root.locator(".qw-blank input").fill(str(value))
        board.tool("answer").dblclick()

    play_out(notebook, board, lambda thing: thing.dblclick(), enter)
    assert notebook.value("max(c.slips for c in g.record.challenges)") == 1


def test_the_torus_by_keys(notebook):
    board = notebook.board(TORUS)
    keys = board.page.keyboard
    play_out(notebook, board, lambda thing: thing.press("Enter"), lambda v: keys.type(f"{v}\n"))


def test_the_torus_by_touch_on_a_phone_that_has_no_minus(browser, lab):
    page = new_page(browser, viewport={"width": 400, "height": 760}, has_touch=True)
    notebook = Notebook(page, lab[0], write_notebook(lab[1], [""]), "notebooks")
    board = notebook.board(TORUS.replace("sigma(m)", "3 - 2m"))

    def tap(thing):
        page.wait_for_timeout(450)  # Sooner, it would be the rest of a double tap.
        thing.tap()

    def enter(value):
        board.root.locator(".qw-blank input").fill(str(abs(value)))
        if value < 0:
            tap(board.root.get_by_role("button", name="Change the sign"))
        tap(board.tool("answer"))

    play_out(notebook, board, tap, enter)
    assert notebook.value("g.history[0].value") == -5
    notebook.shut_down()
    page.context.close()


def test_rules_are_written_in_the_box_and_in_a_cell(notebook):
    board = notebook.board("a = qw.Arrangement([[1, 2], [3, 4]])\nqw.Board(a, practice=True)")
    box = board.section("picker").locator("input")
    board.square("A1").click()
    box.click()
    board.page.keyboard.type("k is even\n")
    expect(board.notice).to_contain_text("does not fit the neighbor 3")
    box.fill("one of 2, 3")
    box.press("Enter")
    expect(board.section("confirm")).to_contain_text("no credit")
    board.tool("decline").click()
    box.fill("k is prime")
    box.press("Enter")
    expect(board.section("report")).to_contain_text("Full credit")
    notebook.run("a.rules[2] = lambda k: k != 3")
    expect(board.section("report")).to_contain_text("accepts 3 of the 4")
    assert notebook.value("[a.record.right, a.record.wrong]") == [1, 3]


def test_axe_finds_nothing_serious_in_practice(notebook):
    board = notebook.board(TORUS)
    board.item("options", "row").click()
    for step, shown in (("3\n", "Not 3"), ("4\n", "Not 4"), ("7\n", "Yes")):
        board.root.locator(".qw-blank input").press_sequentially(step)
        expect(board.notice).to_contain_text(shown)
        assert serious_violations(board.page, ".qw") == []


def test_a_nudge_asks_and_a_new_deal_starts_a_new_record(notebook):
    board = notebook.board(
        'g = qw.Alterations(["d(m)"] * 6, ["m + 1"] * 6, start=[("B2", 12), ("E5", 1)], first=1)\n'
        "qw.Board(g, practice=True)"
    )
    board.item("options", "row").click()
    box = board.root.locator(".qw-blank input")
    box.press_sequentially("5\n")
    expect(board.notice).to_contain_text("Not 5. Which are its smallest and its largest divisors?")
    box.press_sequentially("6\n")
    expect(board.section("landing")).to_be_visible()
    board.square("B2").press("Enter")
    expect(board.notice).to_contain_text("That is the right distance. You stand on B2")
    assert notebook.value("[g.record.right, g.record.wrong]") == [0, 1]
    board.tool("deal").click()
    board.tool("confirm").click()
    expect(board.section("landing")).to_have_count(0)
    assert notebook.value("[g.record.right, g.record.wrong]") == [0, 0]


def test_lesson_1_refuses_the_ready_made_rule_and_lesson_5_defines_its_rules(notebook):
    def code(lesson):
        [path] = FOLDER.glob(f"lesson-{lesson}-*.ipynb")
        return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]

    [fourth] = (source for source in code(1) if 'exercise("prime")' in source)
    cell = notebook.run(f"{code(1)[0]}\n{fourth.replace('...', 'prime(k)')}")
    expect(cell).to_contain_text("Not yet. That uses the ready-made rule")
    [play] = (source for source in code(5) if "practice=True" in source)
    board = notebook.board(f"{code(5)[0]}\n{play}")
    for thing in board.square("A2"), board.item("rules", 5):
        thing.click()
        expect(board.section("report")).to_contain_text("remainder mod 17 as some power of 2")
        expect(board.section("report")).not_to_contain_text("redit")
    expect(board.section("report")).to_contain_text("Rule 5")
    assert serious_violations(board.page, ".qw") == []
