"""Click to repaint in a real JupyterLab, beside a bare anywidget in the same notebook."""

import tempfile
from pathlib import Path
from statistics import median

from benchmarks.table import line
from tests.browser.chromium import chromium, new_page
from tests.browser.servers import Notebook, jupyter, write_notebook

BARE = """
import anywidget, traitlets, quetwidgets as qw
class Bare(anywidget.AnyWidget):
    _esm = '''export default { render({ model, el }) {
        const button = el.appendChild(document.createElement("button"));
        const show = () => { button.textContent = model.get("count") };
        button.className = "bare";
        button.onclick = () => model.send({});
        model.on("change:count", show);
        show();
    } }'''
    count = traitlets.Int(0).tag(sync=True)
bare = Bare()
bare.on_msg(lambda *_: setattr(bare, "count", bare.count + 1))
bare
"""
# From the press until the frame that shows the change has been painted.
WATCH = """(target) => {
    const board = target.closest(".qw");
    const root = board?.querySelector(target.matches(".qw") ? ".qw-body" : ".qw-banner") ?? target;
    let start;
    for (const kind of ["pointerdown", "click", "keydown"]) {
        const note = (event) => { start ??= event.timeStamp };
        addEventListener(kind, note, { capture: true, once: true });
    }
    window.timing = new Promise((done) => new MutationObserver((_, self) => {
        self.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    }).observe(root, { subtree: true, childList: true, characterData: true }));
}"""
KERNEL = """
import time, statistics, warnings
def timed(action):
    runs = []
    for i in range(2, 32):
        start = time.perf_counter()
        action(i)
        runs.append(1000 * (time.perf_counter() - start))
    return statistics.median(runs)
def assign(i):
    a.rules[5] = lambda k: k % i != 0
    a.check()
def keystroke(game, text, *first):
    channel = qw.Board(game).channel
    for intent in first:
        channel.receive({**intent, "rev": game.revision})
    return lambda i: channel.receive({"do": "search", "text": text.format(i)})
on_torus = keystroke(qw.Alterations(n=6), "floor(phi(m)^2 / {}) + 1")
a1 = {"do": "click", "square": "A1"}
on_grid = keystroke(qw.Arrangement.random(6, seed=1), "k mod {} = 1 or k is prime", a1)
eight = qw.Arrangement.random(8, seed=1)
"""
BOARDS = {
    "Arrangement": "a = qw.Arrangement.random(6, seed=1); a.fill_rules()\n"
    "for k in range(1, 37, 2): a.rules[k] = f'k mod {k + 40} > 0'\na",
    "Puzzle": "p = a.puzzle(); p.fill(a.grid)\n"
    "for _ in range(70): p.erase('A1'); p.place('A1', a.grid[0][0])\np",
    "Alterations": "g = qw.Alterations.sample(seed=1, limit=10_000); g.play(g.moves()[0]); g",
}
SLIDERS = """
import ipywidgets as w
plain, label, d = w.IntSlider(3, 2, 9), w.Label(), w.IntSlider(3, 2, 9)
w.dlink((plain, "value"), (label, "value"), str)
label.add_class("linked")
s = qw.Arrangement.random(6, seed=1); s.fill_rules()
s.rules[3] = {}
w.VBox([plain, label, d, qw.Board(s, {})])
"""
FOLLOWING = {
    "a lambda": ("lambda k: k % d.value == 0", ""),
    "a formula": ("qw.formula('k mod p = 1', p=d)", ""),
    "a lambda and colors": ("lambda k: k % d.value == 0", "colors=lambda k: k % d.value"),
}
# The first pace is the worst: each click lands just as the picture begins to be painted.
PACES = {", worst moment": (20, 600, False), "": (40, 40, False), ", by script": (40, 40, True)}


def click(target, pause, by_script):
    """A scripted click skips what JupyterLab does about a real one, and so has a lower floor."""
    page, box = target.page, target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_timeout(pause)
    target.evaluate(WATCH)
    if by_script:
        target.evaluate("target => target.click()")
    else:
        page.mouse.down(), page.mouse.up()
    return page.evaluate("timing")


def clicks(bare, targets, count, pause, by_script):
    """The medians of the board and of the bare widget, clicked by turns in runs of ten."""
    ours, theirs = [], []
    for _ in range(count // 10):
        for found, pair in ((ours, targets), (theirs, [bare, bare])):
            # The first two clicks of a run also select the cell, and are left out.
            found += [click(pair[i % 2], pause + i * 7 % 17, by_script) for i in range(12)][2:]
    return median(ours), median(theirs)


def steps(cell, count=40):
    """The medians of a board that follows a slider and of a label that does, by turns."""
    page, found = cell.page, ([], [])
    for i in range(count + 8):
        for side, shown in enumerate([".linked", ".qw"]):
            cell.get_by_role("slider").nth(side).focus()
            page.wait_for_timeout(80 + i * 7 % 17)
            cell.locator(shown).evaluate(WATCH)
            page.keyboard.press("ArrowLeft" if i // 6 % 2 else "ArrowRight")
            found[side].append(page.evaluate("timing"))
    return median(found[1][8:]), median(found[0][8:])


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        jupyter(Path(folder)) as url,
    ):
        page = new_page(browser, viewport={"width": 1400, "height": 1600})
        notebook = Notebook(page, url, write_notebook(Path(folder), [""]))
        notebook.run(BARE)
        for name, code in BOARDS.items():
            notebook.clear()
            bare, board = notebook.run("bare").locator(".bare"), notebook.board(code)
            targets = {
                "Arrangement": [board.square("B2"), board.square("D5")],
                "Puzzle": [board.tool("undo")] * 2,  # Its Redo is under the menu.
                "Alterations": [board.tool("undo"), board.tool("redo")],
            }[name]
            for pace, manner in PACES.items():
                ours, floor = clicks(bare, targets, *manner)
                figure = f"{ours:.0f} ms / {floor:.0f} ms = {ours / floor:.2f}×"
                line(f"click to repaint, 6×6 {name}{pace}", figure, "1.2×", ours <= 1.2 * floor)
        for name, code in FOLLOWING.items():
            notebook.clear()
            ours, label = steps(notebook.run(SLIDERS.format(*code)))
            figure = f"{ours:.0f} ms / {label:.0f} ms = {ours / label:.2f}×"
            line(f"a slider's step, 6×6, {name}", figure, "1.5×", ours <= 1.5 * label)
        notebook.clear()
        notebook.board(KERNEL + "a")
        for what, action in [
            ("assign a lambda, judge 6×6", "assign"),
            ("suggest, 8×8", "eight.suggest"),
            ("a keystroke's preview, 6×6 torus", "on_torus"),
            ("a keystroke's preview, 6×6 grid", "on_grid"),
        ]:
            ours = notebook.value(f"timed({action})")
            line(what, f"{ours:.1f} ms = {ours / floor:.2f} bare clicks", "1 click", ours < floor)


if __name__ == "__main__":
    main()
