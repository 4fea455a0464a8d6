"""Notebook 6 on the versions that Colab comes with: the nearest to Colab that can be run here."""

import sys
import venv

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import new_page
from tests.browser.servers import LiveBoard, server, write_notebook
from tests.browser.test_hosts import CELLS, play_both
from tests.integration.test_install import ROOT, run
from tests.support.oldest import floors

COLAB = {"ipywidgets": "7.7.1", "psutil": "5.9.5"}
# A kernel of the same age, with no subshells and no `comm` package.
HOST = {"notebook": "6.5.7", "ipykernel": "6.17.1", "ipython": "7.34.0"}
# No mere formula, so it needs the worker, which psutil watches.
RUNAWAY = """
def spin(k):
    while True:
        pass
qw.guard.seconds = 0.5
qw.exercise("odd").check(spin)
"""


@pytest.fixture(scope="module")
def classic(browser, tmp_path_factory):
    """A page where a notebook with both boards has been run."""
    folder = tmp_path_factory.mktemp("classic")
    venv.create(folder / "env", symlinks=True)
    python = folder / "env/bin/python"
    # pip refuses if the package would have any of these upgraded.
    pins = map("==".join, (COLAB | HOST).items())
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *pins, ROOT)
    name = write_notebook(folder, [*CELLS, RUNAWAY])
    options = ("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port={port}")
    with server(folder, "notebook", *options, "--NotebookApp.token=", python=python) as url:
        page = new_page(browser)
        page.goto(f"{url}/notebooks/{name}")
        page.wait_for_function(
            "window.Jupyter?.notebook?.kernel?.info_reply.status"
            " && Jupyter.notebook.kernel.widget_manager"
        )
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        yield page
        page.context.close()


def test_the_lowest_versions_allowed_are_the_ones_played_here():
    assert {name: floors()[name] for name in COLAB} == COLAB


@pytest.mark.dev
def test_both_boards_play_and_a_runaway_rule_is_stopped(classic):
    play_both(classic)
    expect(classic.locator(".output").nth(len(CELLS))).to_contain_text("stopped")
    assert not classic.outside


@pytest.mark.dev
def test_a_board_shows_once(classic):
    LiveBoard(classic.locator(".qw").nth(1))
    pictures = classic.locator(".output img")
    expect(pictures).to_have_count(2)
    assert [picture.is_visible() for picture in pictures.all()] == [False, False]
