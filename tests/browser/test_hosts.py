"""Both boards in each host, inside other widgets, with and without subshells, and reloaded."""

import textwrap

import jupyterlab
import pytest
from packaging.version import Version
from playwright.sync_api import expect

from tests.browser.servers import LiveBoard, Notebook, server, setting, write_notebook

pytestmark = pytest.mark.dev

PUZZLE = "p = qw.Arrangement.sample().puzzle({'D1': 3}); p.rules[3] = lambda k: k % 2 == 0"
TORUS = (
    "g = qw.Alterations([lambda m: m + 1] * 4, [lambda m: 4] * 4, [('A1', 2), ('C3', 2)], "
    "opponent=qw.Computer('easy', nodes=50))"
)
CELLS = ["import quetwidgets as qw", f"{PUZZLE}\np", f"{TORUS}\ng"]


def play_puzzle(root):
    board = LiveBoard(root)
    board.write("C1", 13)
    expect(board.notice).to_contain_text("3 (D1) cannot touch 13 (C1)")
    board.tool("hint").click()
    expect(board.tool("hint")).to_have_text("Tell me")


def play_torus(root):
    board = LiveBoard(root)
    board.square("A2").click()
    expect(board.notice).to_contain_text("Player 2 turns 2 into 3")


def play_both(page):
    expect(page.locator(".qw")).to_have_count(2)  # Until then the page is still being laid out.
    play_puzzle(page.locator(".qw").nth(0))
    play_torus(page.locator(".qw").nth(1))


def test_notebook_7(page, lab):
    url, folder = lab
    notebook = Notebook(page, url, write_notebook(folder, CELLS), app="notebooks")
    notebook.command("notebook:run-all-cells")
    play_both(page)
    notebook.shut_down()


def test_voila(page, tmp_path):
    name = write_notebook(tmp_path, CELLS)
    with server(
        tmp_path, "voila", name, "--no-browser", "--port={port}", "--Voila.ip=127.0.0.1"
    ) as url:
        page.goto(url)
        play_both(page)
        expect(page.locator("img:visible")).to_have_count(0)


def test_marimo(page, tmp_path):
    cells = [("", CELLS[0], "qw,"), ("qw", CELLS[1], ""), ("qw", f"{TORUS}\nqw.Board(g)", "")]
    program = "import marimo\napp = marimo.App()\n" + "".join(
        f"\n@app.cell\ndef _({needs}):\n{textwrap.indent(code, '    ')}\n    return {gives}\n"
        for needs, code, gives in cells
    )
    (tmp_path / "app.py").write_text(program)
    with server(
        tmp_path, "marimo", "run", "app.py", "--headless", "--host=127.0.0.1", "--port={port}"
    ) as url:
        page.goto(url)
        play_both(page)


def test_inside_hbox_tab_and_interact(notebook):
    notebook.run(f"import ipywidgets as w\n{PUZZLE}\n{TORUS}")
    cell = notebook.run(
        "w.Tab([w.HBox([qw.Board(p), w.Label('beside')]), qw.Board(g)], titles=['a', 'b'])"
    )
    play_puzzle(cell.locator(".qw").nth(0))
    cell.get_by_role("tab").nth(1).click()
    play_torus(cell.locator(".qw").nth(1))
    cell = notebook.run(
        "a = qw.Arrangement.sample()\n@w.interact(d=(1, 5))\n"
        "def show(d=3):\n    a.rules[16] = lambda k: k % d == 0\n    return qw.Board(a)"
    )
    expect(LiveBoard(cell.locator(".qw")).status).to_contain_text("Every rule holds")
    cell.get_by_role("slider").press("ArrowRight")
    expect(cell.locator(".qw-status")).to_contain_text("1 rule broken")
    expect(cell.locator("img:visible")).to_have_count(0)


@pytest.mark.parametrize("made", ["qw.Board(a)", "a", "a.copy()", "kept"])
def test_interact_keeps_only_the_board_on_show(notebook, made):
    boards = "sum(qw.Board in type(o).__mro__ and o.comm is not None for o in gc.get_objects())"
    notebook.run("import gc, ipywidgets as w\na = qw.Arrangement.sample()\nkept = qw.Board(a)")
    cell = notebook.run(
        "@w.interact(d=(1, 9))\ndef show(d=1):\n"
        f"    a.rules[16] = qw.Rule(lambda k: True, f'Step {{d}}')\n    return {made}"
    )
    board = LiveBoard(cell.locator(".qw"))
    before = notebook.value(boards)
    for d in range(2, 8):
        cell.get_by_role("slider").press("ArrowRight")
        expect(board.item("rules", 16)).to_contain_text(f"Step {d}")
    board.square("A1").drag_to(board.square("A4"))
    board.expect_square("A4", 1)
    assert notebook.value(boards) == before > 0
    assert notebook.value("kept.comm is not None")


def test_boards_added_to_an_output_stay_and_a_replaced_one_can_be_shown_again(notebook):
    cell = notebook.run("import ipywidgets as w\nout, made = w.Output(), []\nout")
    add = "with out:\n    made.append(qw.Board(qw.Arranging(2))); display(made[-1])"
    notebook.run(add), notebook.run(add)
    expect(cell.locator(".qw")).to_have_count(2)
    LiveBoard(cell.locator(".qw").first).write("A1", 1)
    notebook.run(f"out.clear_output()\n{add}")
    expect(cell.locator(".qw")).to_have_count(1)
    LiveBoard(cell.locator(".qw")).write("B2", 1)
    assert notebook.value("[board.comm is None for board in made]") == [True, True, False]
    notebook.board("made[0]").write("A2", 2)


@pytest.mark.parametrize("subshells", ["disabled", "perCommTarget"])
def test_with_and_without_subshells_and_after_a_reload(page, lab, subshells):
    if subshells != "disabled" and Version(jupyterlab.__version__) < Version("4.4"):
        pytest.skip("this JupyterLab has no subshells")
    url, folder = lab
    setting(folder, "apputils-extension/kernels-settings", commsOverSubshells=subshells)
    try:
        notebook = Notebook(page, url, write_notebook(folder, CELLS))
        notebook.command("notebook:run-all-cells")
        notebook.run("from threading import current_thread\nthreads = []")
        notebook.run("p.observe(lambda: threads.append(current_thread().name))")
        play_puzzle(page.locator(".qw").nth(0))
        assert (notebook.value("threads") == ["MainThread"]) == (subshells == "disabled")
        notebook.command("docmanager:save")
        page.reload()
        notebook.wait_for_kernel()
        board = LiveBoard(page.locator(".qw").nth(0))
        board.expect_square("C1", 13)
        board.write("A1", 4)
        play_torus(page.locator(".qw").nth(1))
        notebook.shut_down()
    finally:
        setting(folder, "apputils-extension/kernels-settings")
