import gc
import os
import shlex
import signal
from collections import defaultdict
from itertools import count
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

import quetwidgets as qw
from tests.browser.chromium import NoBrowser, chromium, new_page
from tests.browser.servers import Notebook, jupyter, write_notebook

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=20)

# A run that a script starts in the background ignores Ctrl+C, and so would what the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)

SKIPPED = "NO BROWSER"


@pytest.fixture(scope="session", autouse=True)
def own_data_folder(tmp_path_factory):
    """Where the system allows it, the tests' rules and Jupyter's trust are not the developer's."""
    with mock.patch.dict(os.environ, XDG_DATA_HOME=str(tmp_path_factory.mktemp("data"))):
        yield


@pytest.fixture(scope="session")
def browser():
    try:
        with chromium() as found:
            yield found
    except NoBrowser as error:
        message = f"{SKIPPED}: install Chromium, or name one in QW_CHROMIUM. {error}"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(message)


@pytest.fixture
def page(browser):
    opened = new_page(browser)
    yield opened
    opened.context.close()


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    """The address and the folder of a running JupyterLab."""
    folder = tmp_path_factory.mktemp("lab")
    with jupyter(folder) as url:
        yield url, folder


@pytest.fixture(scope="session")
def shared_notebook(browser, lab):
    url, folder = lab
    opened = Notebook(new_page(browser), url, write_notebook(folder, [""]))
    opened.run("import quetwidgets as qw")
    return opened


@pytest.fixture
def notebook(shared_notebook):
    """An empty notebook with `qw` imported. Opening one is slow, so tests share its kernel."""
    shared_notebook.clear()
    yield shared_notebook
    assert not shared_notebook.page.outside


@pytest.fixture
def unprinted(monkeypatch):
    """Drawing is the slow part, and most tests are not about it."""
    monkeypatch.setattr("quetwidgets.drawing.figure.pdf", lambda *_: b"%PDF")


@pytest.fixture
def no_runtime(monkeypatch):
    """A stand-in for the Python that a page holds, which is slow to pack and must be fetched."""

    def building(sympy, cells=False):
        yield from ()
        return {"wasm": b"runtime"}

    monkeypatch.setattr("quetwidgets.web.play.runtime.building", building)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a line of the command beside a class list and answers. STORED is release 1's folder."""
    from quetwidgets import cli
    from tests.support.rule_warnings import as_notes
    from tests.unit.classroom.test_marking import ADA, FOLDER

    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.csv").write_text("Name\nAda\n")
    (tmp_path / "answers.csv").write_text(f"Ada Lovelace,{ADA}\n")

    def running(line):
        try:
            with as_notes():
                status = cli.main(shlex.split(line.replace("STORED", shlex.quote(str(FOLDER)))))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return running


def pytest_configure(config):
    """`make test-slow` runs every property test again, with all its examples."""
    settings.load_profile("quick" if config.option.markexpr == "not slow" else "seeded")


def pytest_collection_modifyitems(items):
    cases = defaultdict(count)
    for item in items:
        sampled = item.get_closest_marker("sampled")
        if sampled and next(cases[item.function]) % sampled.args[0]:
            item.add_marker(pytest.mark.slow)
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.browser)
        if item.get_closest_marker("dev"):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Or each full collection of garbage would walk through every test and library."""
    gc.collect()
    gc.freeze()


def pytest_terminal_summary(terminalreporter):
    skipped = [r for r in terminalreporter.stats.get("skipped", []) if SKIPPED in str(r.longrepr)]
    if skipped:
        text = f"{SKIPPED}: {len(skipped)} BROWSER TESTS WERE SKIPPED; THE BOARDS WERE NOT TESTED"
        terminalreporter.write_sep("!", text, red=True, bold=True)


@pytest.fixture
def opening(tmp_path, monkeypatch):
    """Opens rooms in an empty folder, and closes them after the test."""
    monkeypatch.chdir(tmp_path)
    rooms = []
    yield lambda *arguments, **options: rooms.append(qw.Room(*arguments, **options)) or rooms[-1]
    for room in rooms:
        room.close()
