"""A short run in Firefox: both boards in JupyterLab, and an exported page."""

import pytest

import quetwidgets as qw
from tests.browser.firefox import ENTER, RIGHT, firefox
from tests.browser.servers import jupyter, write_notebook
from tests.browser.test_hosts import CELLS
from tests.support.games import question

pytestmark = [pytest.mark.dev, pytest.mark.browser]


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as opened:
        yield opened


def square(name, within=""):
    return f'{within} [data-square="{name}"]'


def write_by_mouse_and_keys(tab, within=""):
    tab.click(square("C1", within))
    tab.type(f"13{ENTER}")
    tab.expect(f"{within} .qw-notice", "3 (D1) cannot touch 13 (C1)")
    tab.type(f"{RIGHT}7{ENTER}")
    tab.expect(square("C2", within), "C2: 7", "ariaLabel")


def test_both_boards_in_jupyterlab(tab, tmp_path):
    puzzle, torus = (f'.jp-Cell[data-windowed-list-index="{i}"]' for i in (1, 2))
    with jupyter(tmp_path) as url:
        tab.open(f"{url}/lab/tree/{write_notebook(tmp_path, CELLS)}")
        tab.wait_for(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle' && !document.querySelector('#jupyterlab-splash')"
        )
        tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        tab.click(square("A2", torus))
        tab.expect(f"{torus} .qw-notice", "Player 2 turns 2 into 3")
        write_by_mouse_and_keys(tab, puzzle)
        tab.wait_for(f"document.querySelector('{puzzle} img')?.checkVisibility() === false")


def test_a_page_is_played_over_a_reload_to_its_answer_code(tab, tmp_path):
    qw.export(question(), page := tmp_path / "puzzle.html")
    tab.open(page.as_uri())
    write_by_mouse_and_keys(tab)
    tab.open(page.as_uri())
    tab.expect(square("C2"), "C2: 7", "ariaLabel")
    code = tab.evaluate("document.querySelector('input, textarea').value")["value"]
    assert qw.read_answer(question(), code)[2:] == [[13, 7, None, None], [3, None, None, None]]
