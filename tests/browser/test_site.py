"""The site, built and then used as a pupil would: in a browser, with no Python behind it."""

import json
import re
import zipfile
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

from quetwidgets.classroom.notebooks import notebook_folder
from quetwidgets.classroom.site import build_site
from tests.browser.chromium import new_page
from tests.browser.nginx import nginx
from tests.browser.servers import LiveBoard, Notebook
from tests.support.execute_notebooks import WIDGET

pytestmark = pytest.mark.dev

LESSON = "lesson-1-divisibility-and-primes.ipynb"
PUPILS = sorted(path.name for path in notebook_folder().glob("*.ipynb"))


class SiteNotebook(Notebook):
    def __init__(self, page, url, name):
        self.page = page
        page.set_default_timeout(240_000)
        page.goto(f"{url}/lab/index.html?path={name}")
        self.wait_for_kernel()

    def text(self, code):
        return self.run(code).locator(".jp-OutputArea")

    def run_all(self):
        """Run every cell, and return the outputs of all."""
        self.command("notebook:run-all-cells")
        cells = self.page.evaluate("jupyterapp.shell.currentWidget.content.model.toJSON().cells")
        return [output for cell in cells for output in cell.get("outputs", ())]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_site(tmp_path_factory.mktemp("host") / "maths", progress=False)


@pytest.fixture(scope="module")
def url(site):
    settings = json.loads((site / "jupyter-lite.json").read_bytes())
    settings["jupyter-config-data"]["exposeAppInBrowser"] = True
    (site / "jupyter-lite.json").write_text(json.dumps(settings))
    # A school's site is seldom at the root of its host.
    with nginx(site.parent) as host:
        yield f"{host}/{site.name}"


@pytest.fixture(scope="module")
def lesson(browser, url):
    """One open notebook for all the tests, since a kernel is slow to start."""
    page, asked = new_page(browser), []
    # The context also sees what the workers ask for, and Python runs in one.
    page.context.on("request", lambda request: asked.append(request.url))
    yield SiteNotebook(page, url, LESSON)
    page.context.close()
    assert any(address.endswith(".wasm") for address in asked)
    assert {urlsplit(a).netloc for a in asked if a.startswith("http")} == {urlsplit(url).netloc}


@pytest.fixture
def cells(lesson):
    lesson.clear()
    lesson.run("import quetwidgets as qw")
    return lesson


def test_it_holds_the_pupils_notebooks_and_no_answers(site):
    assert sorted(path.name for path in (site / "files").iterdir()) == PUPILS
    nbformat.validate(nbformat.read(site / "files" / LESSON, 4))
    with zipfile.ZipFile(next(site.rglob("quetwidgets-*.whl"))) as wheel:
        assert "quetwidgets/static/widget.js" in wheel.namelist()
        assert not [name for name in wheel.namelist() if name.endswith(".ipynb")]


def test_a_web_server_that_is_another_user_can_read_it(site):
    mine = site.parent.joinpath("mine")
    mine.touch()
    due = mine.stat().st_mode & 0o044
    assert [path for path in (site, *site.rglob("*")) if path.stat().st_mode & due != due] == []


def test_a_typed_rule_is_checked(cells):
    cell = cells.run("")
    cell.locator(".cm-content").click()
    cells.page.keyboard.insert_text('qw.exercise("odd").check(lambda k: k % 4 == 1)')
    cells.page.keyboard.press("Control+Enter")
    expect(cell).to_contain_text("Your rule says no to 3")
    expect(cells.text('qw.exercise("odd").check(lambda k: 1 // (k - 1) > 0)')).to_contain_text(
        re.compile(r"ZeroDivisionError.*in lambda k: 1 // \(k - 1\) > 0")
    )


def test_a_runaway_loop_is_stopped(cells):
    code = "def spin(k):\n    while True:\n        pass\nqw.exercise('odd').check(spin)"
    expect(cells.text(code)).to_contain_text("stopped")
    expect(cells.text("qw.guard")).to_contain_text("in the kernel")


def test_a_lambda_changes_the_board(cells):
    board = cells.board("a = qw.Arrangement.sample()\na")
    cells.run("a.rules[3] = lambda k: k % 4 == 0")
    expect(board.root).to_contain_text("cannot touch 3")


def test_a_puzzle_takes_a_move_and_gives_a_hint(cells):
    board = cells.board("p = qw.Arrangement.sample().puzzle({'D1': 3})\np")
    board.write("C1", 16)
    board.tool("hint").click()
    expect(board.tool("hint")).to_have_text("Tell me")
    board.tool("hint").click()
    expect(board.status).to_contain_text("Step 1 of 2")
    board.tool("hint").click()
    expect(board.tool("hint")).to_have_text("Do it")
    with board.change():
        board.tool("hint").click()
    expect(cells.text("p.score, p.solve(seconds=60).score")).to_contain_text("(3, 15)")


def test_the_computer_replies_on_the_torus(cells):
    board = cells.board(
        "g = qw.Alterations([lambda m: m + 1] * 5, [lambda m: 2 * m] * 5, first=1,\n"
        "    start=[('A1', 1), ('D4', 2)], opponent=qw.Computer('hard'))\ng"
    )
    board.square("A3").click()
    expect(board.square("D4")).not_to_have_attribute("aria-label", re.compile("carrying"))
    expect(cells.text("g.grid[0][0], g.grid[3][3] in (3, 4), g.turn")).to_contain_text(
        "(2, True, 1)"
    )


def test_large_arithmetic_is_exact(cells):
    code = "qw.alter.secant(411_557_987), qw.alter.phi(1_000_003 * 999_983)"
    expect(cells.text(code)).to_contain_text(f"(2, {1_000_002 * 999_982})")


def test_a_plot_says_why_it_cannot_be_drawn(cells):
    output = cells.text("qw.plots.board(qw.Arrangement.sample())")
    expect(output).to_contain_text("needs matplotlib")
    expect(output).not_to_contain_text("Traceback")


def test_a_pupils_board_is_back_after_a_reload(browser, url):
    page = new_page(browser)
    for visit in range(2):
        SiteNotebook(page, url, LESSON).run_all()
        page.locator(".jp-Cell", has_text="qw.autosave").scroll_into_view_if_needed()
        board = LiveBoard(page.locator(".qw"))
        if not visit:
            board.write("A1", 7)
            page.evaluate("async () => { await jupyterapp.commands.execute('docmanager:save') }")
        board.expect_square("A1", 7)
        expect(board.root).not_to_contain_text("Autosave")
    page.context.close()


def test_an_answer_is_saved_without_being_asked_for(browser, url):
    page = new_page(browser)
    SiteNotebook(page, url, LESSON).run("my_answer = 91")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty", timeout=60_000)
    SiteNotebook(page, url, LESSON)
    assert "my_answer" in page.evaluate("jupyterapp.shell.currentWidget.content.model.toString()")
    page.context.close()


@pytest.mark.parametrize("name", PUPILS)
def test_a_notebook_runs_through(site, cells, name):
    cells.run("%reset -f")
    cells.page.evaluate(
        "notebook => jupyterapp.shell.currentWidget.content.model.fromJSON(notebook)",
        json.loads((site / "files" / name).read_bytes()),
    )
    outputs = cells.run_all()
    errors = [output["evalue"] for output in outputs if output["output_type"] == "error"]
    assert any(WIDGET in output.get("data", ()) for output in outputs)
    assert [error for error in errors if "matplotlib" not in error] == []
    assert not errors or not name.startswith(("lesson", "tour"))
