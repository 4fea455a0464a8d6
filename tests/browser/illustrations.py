"""The manual's pictures, taken in a real JupyterLab and on an emulated phone.

`python -m tests.browser.illustrations [name ...]` writes them to docs/pictures/.
"""

import io
import random
import re
import sys
import tempfile
from itertools import chain
from pathlib import Path

import nbformat
from PIL import Image
from playwright.sync_api import expect

import quetwidgets as qw
from quetwidgets.core.grid import squares
from tests.browser.chromium import chromium, new_page
from tests.browser.servers import LiveBoard, Notebook, jupyter, write_notebook
from tests.support.manual import ROOT, examples, run_cell
from tests.support.phones import Phone

FOLDER = ROOT / "docs/pictures"
PHONE = {"viewport": {"width": 360, "height": 680}, "has_touch": True}


def shot(target, **options):
    return Image.open(io.BytesIO(target.screenshot(**options))).convert("RGB")


def side_by_side(*images):
    size = sum(image.width + 16 for image in images) - 16, max(image.height for image in images)
    joined = Image.new("RGB", size, "white")
    for i, image in enumerate(images):
        joined.paste(image, (sum(before.width + 16 for before in images[:i]), 0))
    return joined


def save(image, name):
    image.quantize(128, dither=Image.Dither.NONE).save(FOLDER / f"{name}.png", optimize=True)


def first_board(notebook, code):
    return LiveBoard(notebook.run(code).locator(".qw").first)


def animation(notebook):
    """The tour's first cell, and its board as the slider is dragged."""
    notebook.page.add_style_tag(content=".jp-cell-toolbar { display: none }")
    notebook.run("from ipywidgets import IntSlider")
    cell = notebook.run(nbformat.read(ROOT / "notebooks/tour.ipynb", 4).cells[3].source)
    board, frames = LiveBoard(cell.locator(".qw")), []
    for key in ["ArrowRight"] * 3 + ["Home"]:
        with board.change():
            cell.get_by_role("slider").press(key)
        notebook.page.wait_for_timeout(400)
        frames.append(shot(cell).crop((72, 0, int(cell.bounding_box()["width"]), 730)))
    palette = side_by_side(*frames).quantize(160)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in frames)
    first.save(FOLDER / "slider.gif", save_all=True, append_images=rest, duration=1800, loop=0)


def games(notebook):
    board = first_board(notebook, "qw.Arrangement.sample()")
    save(shot(board.root), "arranging")
    board = first_board(notebook, "qw.Alterations.preset('adding', seed=1)")
    save(shot(board.root), "torus")


def laboratory(notebook):
    notebook.run(f"import sys; sys.path.append({str(ROOT)!r})")
    board = first_board(notebook, "from tests.support.games import prime_circle\nprime_circle()")
    save(shot(board.root), "ring")
    winners = qw.plots.winners(qw.Alterations.preset("tiny"))
    for name, axes in {"dynamics": qw.plots.dynamics("m^2 + 1", 12), "winners": winners}.items():
        save_plot(axes, name)
    heat_map()


def save_plot(axes, name):
    axes.figure.savefig(drawn := io.BytesIO(), format="png", bbox_inches="tight")
    save(Image.open(drawn).convert("RGB"), name)


def heat_map():
    names = {"qw": qw}
    for code, _ in examples(ROOT / "docs/laboratory.md")[:1]:
        run_cell(code, names)
    save_plot(names["ax"], "rules")


def exported(notebook):
    """The game of the guide to sharing, after a move and the computer's answer."""
    names, page = {}, new_page(notebook.page.context.browser, **PHONE)
    run_cell(examples(ROOT / "docs/guides/share-a-notebook.md")[0][0], names)
    with tempfile.TemporaryDirectory() as folder:
        qw.export(names["game"], file := Path(folder, "game.html"), play=True)
        page.goto(file.as_uri())
        board = LiveBoard(page.locator(".qw").first)
        board.square(names["game"].moves()[0].to).click()
        expect(board.square("C3")).not_to_have_attribute("aria-label", re.compile("carr"))
        page.wait_for_timeout(3000)
        save(shot(page), "exported")


def practice(notebook):
    code = 'qw.Alterations(["d(m)", "sigma(m)", "phi(m)", "m + 3"], ["m + 1", "2m", "m + 5", "3m"],'
    code += ' start=[("A2", 12), ("C4", 9)])'
    board = first_board(notebook, f"qw.Board({code}, practice=True)")
    board.item("options", "row").click()
    board.root.locator(".qw-blank input").fill("28")
    with board.change():
        notebook.page.keyboard.press("Enter")
    save(shot(board.root), "practice")


def room(notebook):
    """The wall, with thirty scripted pupils, and one of them on a phone."""
    browser, start = notebook.page.context.browser, "qw.Puzzle.generate(4, 'easy', seed=1)"
    notebook.page.set_viewport_size({"width": 1280, "height": 720})
    wall = notebook.run(f"room = qw.Room({start}, practice=True)\nroom").locator(".qw-wall")
    save(shot(wall), "joining")
    url, chance = notebook.value("room.url"), random.Random(1)
    puzzle = qw.Puzzle.generate(4, "easy", seed=1)
    solution = dict(zip(squares(4), chain(*puzzle.solve().grid), strict=True))
    moves = [move for move in solution.items() if move[0] not in puzzle.givens]
    page = new_page(browser, **PHONE)
    page.goto(url)
    page.get_by_label("Name").fill("Pupil 1")
    joining = shot(page)
    page.get_by_role("button", name="Join").click()
    LiveBoard(page.locator(".qw:not(.qw-frame)")).write(*moves[0])
    phones = [Phone(url, f"Pupil {k}") for k in range(2, 31)]
    for phone in phones:
        for square, number in moves[: chance.randint(0, len(moves))]:
            phone.do("place", square=square, number=number)
    for phone in phones[3::11]:
        for number in (1, 3, 5, 7):
            phone.do("place", square=moves[0][0], number=number)
    wall.get_by_role("button", name="Full screen").click()
    wall.get_by_role("button", name="How to join").click()
    notebook.page.mouse.move(0, 0)
    notebook.page.wait_for_timeout(2000)
    save(shot(notebook.page), "wall")
    save(side_by_side(joining, shot(page)), "phone")
    notebook.run("room.close()")


PICTURES = {
    take.__name__: take for take in (animation, games, laboratory, exported, practice, room)
}


def main(names):
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name, chromium() as browser, jupyter(Path(name)) as url:
        for take in [PICTURES[key] for key in names or PICTURES]:
            page = new_page(browser, viewport={"width": 1000, "height": 1200})
            notebook = Notebook(page, url, write_notebook(Path(name), [""]))
            notebook.run("import quetwidgets as qw")
            notebook.clear()
            take(notebook)
            notebook.shut_down()
            page.context.close()


if __name__ == "__main__":
    main(sys.argv[1:])
