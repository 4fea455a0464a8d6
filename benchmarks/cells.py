"""From a cold start to an edited cell's output: in a published page, and in the site."""

import json
import tempfile
import warnings
from pathlib import Path
from statistics import median

from benchmarks.playing import BARE_PAGE, start
from benchmarks.table import line
from quetwidgets.classroom.notebooks import notebook_folder
from quetwidgets.classroom.site import build_site
from quetwidgets.classroom.site_runtime import copy_pyodide
from quetwidgets.web.play.pyodide import cache_folder
from quetwidgets.web.publish.publish import publish
from tests.browser.chromium import chromium, new_page
from tests.browser.nginx import nginx
from tests.browser.test_cells import Cell
from tests.browser.test_site import LESSON, SiteNotebook

ROUNDS = 3
EXERCISE = 'qw.exercise("multiple_of_3").check(lambda k: k % 3 == 0)'
EDITS = {
    "an exercise of lesson 1": (LESSON.replace("ipynb", "html"), "multiple_of_3", EXERCISE),
    "a rule of the tour's board": ("", "k % 4 == 3", "a.rules[6] = lambda k: k < 12\na.check()"),
}


def in_page(browser, address, cell, code):
    """It counts from the reader's first touch, and the typing takes no time."""
    page = new_page(browser)
    page.goto(address)
    cell = Cell(page, cell)
    page.evaluate(
        """addEventListener("click", ({ timeStamp }) => { window.began ??= timeStamp }, true);
        new MutationObserver(() => {
            if (document.querySelector(".qw-outputs > *")) window.ready ??= performance.now();
        }).observe(document, { subtree: true, childList: true })"""
    )
    cell.type(code)
    page.keyboard.press("Shift+Enter")
    page.wait_for_function("window.ready", polling=100)
    took = page.evaluate("ready - began")
    page.context.close()
    return took


def in_site(browser, address):
    page = new_page(browser)
    SiteNotebook(page, address, LESSON).run(f"import quetwidgets as qw\n{EXERCISE}")
    took = page.evaluate("performance.now()")
    page.context.close()
    return took


def main():
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        folder = Path(scratch)
        publish([notebook_folder() / "tour.ipynb", notebook_folder() / LESSON], folder / "pages")
        settings = build_site(folder / "site", progress=False) / "jupyter-lite.json"
        exposed = json.loads(settings.read_bytes())
        exposed["jupyter-config-data"]["exposeAppInBrowser"] = True
        settings.write_text(json.dumps(exposed))
        (folder / "bare").mkdir()
        copy_pyodide(cache_folder(), folder / "bare")
        (folder / "bare/index.html").write_text(BARE_PAGE)
        runs = {name: [] for name in ("bare", "site", *EDITS)}
        with nginx(folder) as url:
            for _ in range(ROUNDS):
                runs["bare"].append(start(browser, f"{url}/bare/")[1])
                runs["site"].append(in_site(browser, f"{url}/site"))
                for name, (page, *edit) in EDITS.items():
                    runs[name].append(in_page(browser, f"{url}/pages/{page}", *edit))
        bare, site = (median(runs.pop(name)) for name in ("bare", "site"))
        for name, found in runs.items():
            ratio = median(found) / bare
            line(name, f"{ratio:.2f}× of {bare / 1000:.1f} s", "1.2×", ratio <= 1.2)
        sooner = site / median(runs["an exercise of lesson 1"])
        line("sooner than the site", f"{sooner:.1f}× ({site / 1000:.1f} s)", "1×", sooner > 1)


if __name__ == "__main__":
    main()
