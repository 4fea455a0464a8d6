"""Every phase of both games in a real JupyterLab, in both themes, to be looked at."""

import tempfile
from pathlib import Path

from tests.browser.chromium import chromium, new_page
from tests.browser.servers import Notebook, jupyter, write_notebook

ROOT = Path(__file__).parents[2]
SET_UP = f"""
import sys; sys.path.append({str(ROOT)!r})
import quetwidgets as qw
from tests.support.games import *
a = qw.Arrangement.sample()
a.rules[8] = lambda k: k % 4 == 3
def torus(moves): return played(qw.Alterations.sample(seed=5, limit=10_000), moves)
"""
# Each board, and what to do on it first.
SHOTS = {
    "arrangement": ("a", lambda board: board.square("B3").click()),
    "puzzle": ("one_of_each()['puzzle']", lambda board: board.square("C2").click()),
    "ring": ("prime_circle()", lambda board: board.square("A5").click()),
    "strip": ("qw.Arrangement(qw.Grid(1, 15), qw.pairwise('a + b is a square'))", id),
    "placing": ("match('placing')", lambda board: board.square("B2").click()),
    "ruling": ("match('ruling')", id),
    "giving": ("match('giving')", lambda board: board.square("D1").click()),
    "hand-over": ("match('solving')", id),
    "solving": ("match('solving')", lambda board: board.tool("ready").click()),
    "over": ("match('over')", id),
    "torus-ruling": ("qw.Alterations(n=4)", id),
    "torus": ("torus(6)", lambda board: board.page.mouse.move(0, 0)),
    "torus-path": ("torus(6)", lambda board: board.root.locator(".qw-open").first.hover()),
    "torus-over": ("torus(99)", id),
    "replay": ("torus(99)", lambda board: [board.tool(key).click() for key in ("replay", "last")]),
    "menu": ("torus(6)", lambda board: board.more.click()),
    "question": ("torus(99)", lambda board: board.tool("deal").click()),
    "torus-undecided": ("qw.Alterations.sample(start=[('E4', 10**30), ('A1', 1)])", id),
}


def main():
    out = ROOT / "screenshots"
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        with jupyter(folder) as url:
            page = new_page(
                browser, viewport={"width": 1120, "height": 1150}, device_scale_factor=2
            )
            notebook = Notebook(page, url, write_notebook(folder, [""]))
            notebook.run(SET_UP)
            for theme in ("Light", "Dark"):
                notebook.theme(theme)
                for title, (code, touch) in SHOTS.items():
                    notebook.clear()
                    board = notebook.board(code)
                    touch(board)
                    page.wait_for_timeout(500)
                    board.root.screenshot(path=out / f"{title}-{theme.lower()}.png")


if __name__ == "__main__":
    main()
