"""A page that runs the engine, beside bare Pyodide and a bare widget's click, in one Chromium."""

import os
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path
from statistics import median
from unittest import mock

import nbformat
import psutil
from nbclient import NotebookClient

import quetwidgets as qw
from benchmarks.boards import BARE, WATCH
from benchmarks.table import line
from quetwidgets.classroom.site_runtime import LOADER, copy_pyodide
from quetwidgets.web.play.pyodide import cache_folder
from quetwidgets.web.publish.publish import publish
from tests.browser.chromium import chromium, new_page
from tests.browser.nginx import nginx
from tests.browser.servers import Notebook, jupyter, write_notebook
from tests.support.games import question

ROUNDS = 5
BARE_PAGE = f"""<script>
const code = `import {{ loadPyodide }} from "${{new URL("{LOADER}", location)}}";
    const python = await loadPyodide({{ indexURL: "${{new URL(".", location)}}" }});
    postMessage(python.runPython("1"));`;
const address = URL.createObjectURL(new Blob([code], {{ type: "text/javascript" }}));
new Worker(address, {{ type: "module" }}).onmessage = () => {{ window.ready = performance.now() }};
</script>"""
NOTE_WAKING = """new MutationObserver(() => {
    if (document.querySelector("[data-state=awake]")) window.ready ??= performance.now();
    if (document.querySelector(".qw-status")) window.shown ??= performance.now();
}).observe(document, { subtree: true, attributes: true, childList: true })"""
TEN = ["import quetwidgets as qw"] + [
    f"qw.Alterations.sample(seed={i})" if i % 2 else f"qw.Arrangement.random(6, seed={i})"
    for i in range(10)
]


def digit_sum(m):
    return sum(map(int, str(abs(m))))


def own_rules():
    """It needs all that is slow to load: the guard, the sample's secant and the typesetter."""
    game = qw.Alterations.sample(seed=1, limit=10_000)
    game.rows["A"] = lambda m: m + digit_sum(m)
    game.columns[2] = "floor(phi(m)^2 / 7) + 1"
    return game


def processor_seconds():
    """What each of the browser's processes has used so far."""
    found = {}
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            found[process.pid] = sum(process.cpu_times()[:2]) * ("chrom" in process.name())
    return found


def start(browser, address, click=False):
    """Milliseconds until the board shows and until it is awake, with nothing in any cache.

    Then the processor's seconds for that.
    """
    page = new_page(browser)
    page.add_init_script(NOTE_WAKING)
    began, before = 0, processor_seconds()
    page.goto(address)
    if click:
        before = processor_seconds()
        began = page.evaluate("document.querySelector('.qw').click(), performance.now()")
    page.wait_for_function("window.ready", polling=100)
    used = sum(now - before.get(pid, 0) for pid, now in processor_seconds().items())
    shown, ready = page.evaluate("[window.shown ?? 0, window.ready]")
    page.context.close()
    return shown, ready - began, used


def timed_click(target):
    target.evaluate(WATCH)
    target.click()
    found = target.page.evaluate("window.timing")
    target.page.wait_for_timeout(500)
    return found


def moves(browser, folder):
    """Real clicks, taking turns between a page's torus and a bare widget in JupyterLab."""
    page = new_page(browser)
    page.goto((folder / "own rules.html").as_uri())
    page.wait_for_selector("[data-state=awake]")
    with jupyter(folder) as url:
        notebook = Notebook(new_page(browser), url, write_notebook(folder, [""]))
        bare, ours, theirs = notebook.run(BARE).locator(".bare"), [], []
        for turn in range(20):
            ours.append(timed_click(page.locator(".qw-open").first))
            theirs.append(timed_click(bare))
            if turn % 2 or not page.locator(".qw-open").count():
                page.locator('[data-key="undo"]').click()
                page.wait_for_selector(".qw-open")
    ratio = median(ours) / median(theirs)
    figure = f"{median(ours):.0f} ms, {ratio:.2f}× ({median(theirs):.0f} ms)"
    line("a move, against a bare widget's click", figure, "1×", ratio <= 1)


def main():
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        folder = Path(scratch)
        games = {"a puzzle": question(), "the sample torus": qw.Alterations.sample(seed=1)}
        for name, game in (games | {"own rules": own_rules()}).items():
            qw.export(game, folder / f"{name}.html", play=True)
        with mock.patch.dict(os.environ, PATH=""):
            qw.export(own_rules(), folder / "own rules, made without Node.html", play=True)
        files = sorted(folder.glob("*.html"))
        largest = max(file.stat().st_size for file in files) / 1e6
        line("one file", f"{largest:.1f} MB", "10 MB", largest < 10)

        post = folder / write_notebook(folder, TEN)
        nbformat.write(NotebookClient(nbformat.read(post, 4)).execute(), post)
        publish([post], folder / "site")
        (folder / "bare").mkdir()
        copy_pyodide(cache_folder(), folder / "bare")
        (folder / "bare/index.html").write_text(BARE_PAGE)
        with nginx(folder) as url:
            page = new_page(browser)
            page.goto(f"{url}/site/", wait_until="networkidle")
            sizes = "performance.getEntries().map((entry) => entry.transferSize ?? 0)"
            size = sum(page.evaluate(sizes)) / 1e6
            line("ten published 6×6 boards, before a click", f"{size:.2f} MB", "1 MB", size < 1)
            page.context.close()

            peers = {"bare": (f"{url}/bare/",), "published, from the click": (f"{url}/site/", True)}
            peers |= {f"file: {file.stem}": (file.as_uri(),) for file in files}
            runs = {name: [] for name in peers}
            for _ in range(ROUNDS):
                for name, how in peers.items():
                    runs[name].append(start(browser, *how))
        _, bare, bare_used = map(median, zip(*runs.pop("bare"), strict=True))
        for name, found in runs.items():
            shown, ready, used = map(median, zip(*found, strict=True))
            figure = f"{ready / bare:.2f}× of {bare / 1000:.1f} s; shown {shown / 1000:.2f} s"
            figure += f"; processor {used / bare_used:.2f}× of {bare_used:.1f} s"
            line(name, figure, "1.2×", max(ready / bare, used / bare_used) <= 1.2)
        moves(browser, folder)


if __name__ == "__main__":
    main()
