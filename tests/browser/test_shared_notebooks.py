"""A notebook as its readers meet it: with no kernel, no network and no install."""

import base64
import io
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from PIL import Image
from playwright.sync_api import expect

from quetwidgets.web.publish.boards import take_boards
from quetwidgets.web.publish.notebook_file import read_notebook
from tests.browser.chromium import new_page
from tests.browser.servers import LiveBoard, Notebook, write_notebook

pytestmark = pytest.mark.dev

CELL = "import quetwidgets as qw\np = qw.Arrangement.sample().puzzle({'D1': 3})\np"
OUTPUTS = "jupyterapp.shell.currentWidget.content.widgets[0].model.outputs"


@pytest.fixture(scope="module")
def author(browser, lab):
    """A notebook in which one move was made by hand, saved, and its kernel ended."""
    url, folder = lab
    page = new_page(browser)
    notebook = Notebook(page, url, write_notebook(folder, [CELL]))
    notebook.command("notebook:run-all-cells")
    board = LiveBoard(page.locator(".qw"))
    board.write("C1", 6)
    page.wait_for_function(f"JSON.stringify({OUTPUTS}.toJSON()).includes('C1: 6')")
    expect(board.square("C1")).to_be_focused()
    pictures_beside_board = page.locator(".jp-OutputArea img:visible").count()
    notebook.command("docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    yield notebook, folder / notebook.name, pictures_beside_board
    notebook.shut_down()
    page.context.close()


def test_with_a_kernel_there_is_one_board_and_no_picture(author):
    assert author[2] == 0


def test_a_board_whose_kernel_is_gone_says_so(author):
    board = LiveBoard(author[0].page.locator(".qw"))
    board.square("A1").click()
    expect(board.notice).to_contain_text("stopped or restarted. To play, run this cell again")


def picture(file):
    outputs = nbformat.read(file, 4).cells[0].outputs
    return next(output.data for output in outputs if "image/png" in output.data)


def test_the_png_and_its_text_are_as_last_played(author):
    data = picture(author[1])
    assert "C1: 6" in data["text/plain"] and "Rule 6: Prime" in data["text/plain"]
    assert Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).width > 800
    nbformat.validate(nbformat.read(author[1], 4))


def test_the_game_that_would_be_published_is_as_last_played(author):
    (board,) = take_boards(read_notebook(author[1]), lambda: False)
    assert board.packed["game"]["history"] == [{"do": "place", "square": "C1", "number": 6}]


@pytest.mark.parametrize("trusted", [True, False])
def test_reopened_in_jupyterlab(author, page, lab, trusted):
    url, folder = lab
    copy = folder / f"reader-{trusted}.ipynb"
    shutil.copy(author[1], copy)
    if not trusted:
        # Jupyter trusts a notebook by its signature, which any edit voids.
        copy.write_text(copy.read_text("utf-8").replace("import quet", "import  quet"), "utf-8")
    reader = Notebook(page, url, copy.name)
    assert page.evaluate(f"{OUTPUTS}.trusted") == trusted
    image = page.locator(".jp-OutputArea img")
    expect(image).to_be_visible()
    assert picture(copy)["image/png"].strip() in image.get_attribute("src")
    page.wait_for_function(
        "!document.querySelector('.jp-OutputArea').textContent.includes('Loading')"
    )
    assert "Error" not in page.locator(".jp-OutputArea").inner_text()
    assert not page.outside
    reader.shut_down()


def read_as_html(page, notebook, folder):
    html, _ = HTMLExporter().from_notebook_node(notebook)
    (folder / "notebook.html").write_text(html, "utf-8")
    page.goto((folder / "notebook.html").as_uri())
    return page.locator(".jp-OutputArea img:visible")


def test_through_nbconvert(author, page, tmp_path):
    image = read_as_html(page, nbformat.read(author[1], 4), tmp_path)
    alt = "Arranging Numbers by Rules. 2 of 16 squares filled. Every rule holds."
    expect(image).to_have_attribute("alt", alt)


def test_ten_boards_with_widget_state_stay_small_and_follow_later_cells(page, tmp_path):
    games = ["qw.Arrangement.sample()", "qw.Alterations.sample(seed=1)", "qw.Arranging(6)"] * 3
    name = write_notebook(tmp_path, [CELL, *games, "p.place('A1', 4)"])
    notebook = NotebookClient(nbformat.read(tmp_path / name, 4)).execute()
    nbformat.write(notebook, tmp_path / name)
    assert "widgets" in notebook.metadata
    assert (tmp_path / name).stat().st_size < 1_000_000
    assert "A1: 4" in picture(tmp_path / name)["text/plain"]
    expect(read_as_html(page, notebook, tmp_path)).to_have_count(10)


MATCH = "import quetwidgets as qw\nm = qw.Arranging(2)\nm.place('A1'); m.place('A2')\nm"
HIDE = "m.place('B1'); m.place('B2'); m.fill_rules()"


@pytest.mark.parametrize(
    ("app", "how"), [("lab", "reload"), ("lab", "reopen"), ("notebooks", "reload")]
)
def test_the_picture_follows_play_in_a_page_that_did_not_run_its_cell(page, lab, app, how):
    url, folder = lab
    notebook = Notebook(page, url, write_notebook(folder, [MATCH]), app)
    notebook.command("notebook:run-all-cells")
    notebook.wait_for_output("A2: 2")
    notebook.command("docmanager:save")
    if how == "reload":
        page.reload()
    else:
        notebook.command("application:close")
        notebook.command("docmanager:open", path=notebook.name)
    notebook.wait_for_kernel()
    LiveBoard(page.locator(".qw")).write("B1", 3)
    notebook.wait_for_output("B1: 3")
    notebook.run("m.place('B2'); m.fill_rules()")
    notebook.wait_for_output("The grid is hidden")
    notebook.command("docmanager:save")
    assert "A2: 2" not in (folder / notebook.name).read_text("utf-8")
    assert "The grid is hidden" in picture(folder / notebook.name)["text/plain"]
    expect(page.locator(".jp-OutputArea img:visible")).to_have_count(0)
    notebook.shut_down()


def test_a_picture_saved_before_the_grid_was_hidden_is_replaced_on_reopening(page, lab):
    url, folder = lab
    notebook = Notebook(page, url, write_notebook(folder, [MATCH]))
    notebook.command("notebook:run-all-cells")
    notebook.wait_for_output("A2: 2")
    notebook.command("docmanager:save")
    saved = (folder / notebook.name).read_bytes()
    notebook.run(HIDE)
    notebook.wait_for_output("The grid is hidden")
    page.goto("about:blank")
    (folder / notebook.name).write_bytes(saved)
    reopened = Notebook(page, url, notebook.name)
    reopened.wait_for_output("The grid is hidden")
    assert "A2: 2" not in reopened.outputs()
    reopened.shut_down()


def test_where_a_picture_could_freeze_it_never_shows_the_grid_that_will_be_hidden(notebook):
    notebook.board(MATCH)
    notebook.wait_for_output("A2: 2")
    notebook.run("m._display_()._receive(None, {'picture': 'out of reach'})")
    notebook.wait_for_output("A2: hidden")
    assert "A2: 2" not in notebook.outputs()


def test_a_game_against_the_computer_is_saved_with_the_players_grid(notebook):
    board = notebook.board(
        f"{MATCH}\n{HIDE}; m.give('A1', 1); m.give('A1', 1)\nm.opponent = qw.Computer('easy')\nm"
    )
    board.write("B2", 4)
    notebook.wait_for_output("B2: 4")


def test_the_picture_is_hidden_by_our_own_mark_and_nothing_else_is(notebook):
    notebook.run(f"import ipywidgets as w\n{CELL}; None")
    cells = [notebook.run(code) for code in ("w.HBox([p._display_()])", "print('kept')")]
    cell = notebook.run("display(p); print('after')")
    expect(cell.locator(".qw")).to_be_visible()
    cell.locator(".jp-OutputArea-child").evaluate_all("all => all.forEach(e => e.className = '')")
    expect(cell.locator("img")).to_be_attached()
    expect(cell.locator("img")).to_be_hidden()
    expect(cell.get_by_text("after", exact=True).last).to_be_visible()
    expect(cells[1].locator(".jp-OutputArea")).to_be_visible()
