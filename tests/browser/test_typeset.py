"""Formulas as a browser paints them."""

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from quetwidgets.drawing.typeset import typeset
from tests.browser.chromium import new_page
from tests.browser.servers import LiveBoard, Notebook, exported, write_notebook

pytestmark = pytest.mark.dev

INK = {"light": "rgb(34, 38, 46)", "dark": "rgb(238, 235, 227)"}


def expect_painted(place, latex):
    expect(place.locator(f'path[d="{typeset(latex).path}"]').first).to_be_visible()


def test_formulas_show_as_they_are_assigned_and_after_a_reload(browser, lab):
    url, folder = lab
    page = new_page(browser)
    notebook = Notebook(page, url, write_notebook(folder, [""]))
    board = notebook.board("import quetwidgets as qw; g = qw.Alterations.sample(seed=1); g")
    expect_painted(board.root, "m + 1")
    notebook.run("for key in g.rows: g.rows[key] = lambda m: 7 * m")
    card = board.item("options", "row")
    expect_painted(board.root.locator(".qw-scene"), "7m"), expect_painted(card, "7m")
    expect(card).to_contain_text("lambda m: 7 * m")
    expect(board.root.get_by_role("button", name="Row A: 7 times m")).to_be_visible()
    notebook.command("docmanager:save")
    page.reload()
    expect_painted(LiveBoard(page.locator(".qw").first).root, "7m")
    assert not page.outside
    notebook.shut_down()
    page.context.close()


@pytest.mark.parametrize("scheme", INK)
def test_a_puzzles_page_on_a_phone_shows_whole_formulas_in_its_ink(browser, tmp_path, scheme):
    rules = ["k mod 4 = 3", "j(j+1)/2 ± 1", "divides 14 or is coprime to 14", "one of 2, 5, 6, 9"]
    page = new_page(browser, viewport={"width": 360, "height": 700}, color_scheme=scheme)
    board = exported(page, qw.Puzzle(2, rules), tmp_path)
    board.write("A1", 1)
    formula = board.section("rules").get_by_role("img", name="k mod 4 equals 3")
    expect_painted(formula, r"k \bmod 4 = 3")
    expect(formula.locator("path")).to_have_css("fill", INK[scheme])
    cut = "all => all.map(each => each.scrollWidth - each.clientWidth)"
    assert board.root.locator(".qw-math").evaluate_all(cut) == [0] * 4
    assert (page.errors, page.outside) == ([], [])
    page.context.close()


def test_the_posts_torus_fits_a_phone_in_legible_type(browser, tmp_path):
    page = new_page(browser, viewport={"width": 360, "height": 700})
    board = exported(page, qw.Alterations.sample(seed=1), tmp_path)
    sizes = "all => all.map(path => 1000 * path.getScreenCTM().a)"
    found = board.root.locator(".qw-scene path").evaluate_all(sizes)
    assert len(found) >= 12 and min(found) > 10.95
    assert board.root.locator(".qw-scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
    page.context.close()


def test_the_arithmetic_in_a_label_is_not_wrapped(page, tmp_path):
    board = exported(page, qw.Arrangement.sample(), tmp_path)
    bracket = board.item("rules", 10).get_by_text("(triangular + 1)", exact=True)
    for width in range(320, 480, 20):
        page.set_viewport_size({"width": width, "height": 700})
        assert bracket.evaluate("part => part.getClientRects().length") == 1
