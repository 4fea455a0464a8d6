"""Boards among sliders and plots, in each host, and boards that must not pass for live."""

import json
import re
import textwrap

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.servers import LiveBoard, Notebook, server, write_notebook
from tests.support.paths import ROOT

DASHBOARD = nbformat.read(ROOT / "notebooks/dashboard.ipynb", 4).cells[1].source
# marimo has sliders of its own, and runs a cell again when one that it reads is moved.
FOR_MARIMO = [
    ("", "import marimo as mo, quetwidgets as qw\np = mo.ui.slider(2, 8, value=3)", "mo, qw, p"),
    (
        "qw",
        "grid = qw.Arrangement(qw.Grid(4))\n"
        "torus = qw.Alterations(['m + 3'] * 4, ['2m + 1'] * 4, seed=1)\n"
        "left, right = qw.Board(grid), qw.Board(torus)",
        "grid, torus, left, right",
    ),
    ("mo, p, left, right", "mo.vstack([p, mo.hstack([left, right], widths='equal')])", ""),
    (
        "qw, p, grid, torus, left",
        "grid.rules = qw.pairwise('a mod p ≠ b mod p', p=p)\n"
        "torus.rows = [lambda m: m + p.value] * 4\nleft.colors = lambda k: k % p.value",
        "",
    ),
]


def drive(page, is_whole=True):
    """In reading order, numbers differ by 1 or 4, so there are faults just when p is 2 or 4."""
    expect(page.locator(".qw")).to_have_count(2, timeout=90_000)
    left, right = (LiveBoard(page.locator(".qw").nth(i)) for i in (0, 1))
    expect(left.status).to_contain_text("The rule holds everywhere")
    one, other = left.root.bounding_box(), right.root.bounding_box()
    assert one["y"] == other["y"] and one["x"] + one["width"] <= other["x"] + 1
    assert other["x"] + other["width"] <= page.viewport_size["width"]
    handle = page.get_by_role("slider")
    handle.hover()
    start = handle.bounding_box()
    with right.change():
        page.mouse.down()
        page.mouse.move(start["x"] + start["width"] / 2 + 22, start["y"] + 5, steps=4)
        page.mouse.up()
    expect(left.status).to_contain_text("12 faults")
    left.expect_square("A4", "4.*colored 0")
    if not is_whole:
        return
    plot = page.locator('img[src^="data:image/png"]').first
    before = plot.get_attribute("src")
    left.square("A1").drag_to(left.square("A2"))
    expect(plot).not_to_have_attribute("src", before)
    left.tool("undo").click()
    left.expect_square("A1", 1)
    left.tool("undo").click()
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", "3.0")
    left.root.evaluate("board => { board.dataset.same = 'yes' }")
    page.get_by_role("combobox", name="grid").select_option("5×5")
    left.expect_square("E5", 25)
    expect(left.root).to_have_attribute("data-same", "yes")


def test_it_has_under_thirty_lines():
    assert len(DASHBOARD.splitlines()) < 30


@pytest.mark.dev
@pytest.mark.parametrize("app", ["lab", "notebooks"])
def test_in_jupyter(page, lab, app):
    notebook = Notebook(page, lab[0], write_notebook(lab[1], [DASHBOARD]), app)
    notebook.command("notebook:run-all-cells")
    drive(page)
    LiveBoard(page.locator(".qw").first).square("B2").click()
    expect(page.locator(".qw .r-selected")).to_have_count(1)
    assert notebook.value("left.selected") == "B2"
    notebook.shut_down()


@pytest.mark.dev
def test_in_voila(page, tmp_path):
    options = "--no-browser", "--port={port}", "--Voila.ip=127.0.0.1"
    with server(tmp_path, "voila", write_notebook(tmp_path, [DASHBOARD]), *options) as url:
        page.goto(url)
        drive(page)


@pytest.mark.dev
def test_in_marimo(page, tmp_path):
    program = "import marimo\napp = marimo.App(width='full')\n" + "".join(
        f"\n@app.cell\ndef _({needs}):\n{textwrap.indent(code, '    ')}\n    return {gives}\n"
        for needs, code, gives in FOR_MARIMO
    )
    (tmp_path / "app.py").write_text(program, "utf-8")
    options = "--headless", "--host=127.0.0.1", "--port={port}"
    with server(tmp_path, "marimo", "run", "app.py", *options) as url:
        page.goto(url)
        drive(page, is_whole=False)


def test_a_board_that_loads_after_anywidget_has_given_up_is_live(notebook):
    """The script waits as it would on a busy machine, and meanwhile the game changes."""
    board = notebook.board(
        "class Slow(qw.Board):\n"
        "    _esm = 'await new Promise(done => setTimeout(done, 2500));' + qw.Board._esm\n"
        "display(Slow(a := qw.Arrangement.sample())); a.swap(1, 4)"
    )
    board.expect_square("A1", 4)
    board.tool("undo").click()
    board.expect_square("A1", 1)


def test_colors_show_in_both_themes_and_in_the_saved_picture(notebook):
    board = notebook.board("qw.Board(qw.Arrangement.sample(), colors={'A1': 'gold'}, notes='d(k)')")
    tile = board.root.locator(".r-tint")
    expect(tile).to_have_css("fill", "rgb(255, 215, 0)")
    board.root.evaluate("board => { board.dataset.theme = 'dark' }")
    expect(tile).to_have_css("fill", re.compile(r"rgb\(\d\d, \d\d, \d\d\)"))
    notebook.wait_for_output("A1: 1, colored gold, note 1")


@pytest.mark.dev
@pytest.mark.parametrize("is_trusted", [True, False])
def test_with_its_kernel_gone_a_board_says_so_and_then_its_picture_does(page, lab, is_trusted):
    url, folder = lab
    notebook = Notebook(page, url, write_notebook(folder, [""]))
    board = notebook.board("import quetwidgets as qw\nqw.Arrangement.sample()")
    note = page.get_by_text("To play, run its cell")
    expect(note).to_be_hidden()
    board.square("A1").click()
    expect(board.notice).to_be_visible()
    notebook.command("docmanager:save")
    notebook.shut_down()
    expect(board.notice).to_contain_text("run this cell again")
    saved = json.loads((folder / notebook.name).read_text("utf-8"))
    saved["metadata"] |= {} if is_trusted else {"changed": "elsewhere"}
    (folder / (name := f"{is_trusted}-{notebook.name}")).write_text(json.dumps(saved))
    notebook = Notebook(page, url, notebook.name if is_trusted else name)
    expect(note).to_be_visible()
    notebook.shut_down()
