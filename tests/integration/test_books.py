"""A board in a book is one figure, with its caption. In other hosts it is never rebuilt."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup

import quetwidgets as qw
from quetwidgets.jupyter import picture
from quetwidgets.jupyter.wall import WallWidget
from quetwidgets.web.publish.boards import take_boards

CODE = "import quetwidgets as qw\nqw.Board(qw.Arrangement.sample(), colors=lambda k: k % 3)"
MYST = f"""---
kernelspec: {{name: python3, display_name: Python}}
jupytext: {{text_representation: {{format_name: myst}}}}
---
# A book
```{{code-cell}}
---
mystnb: {{figure: {{caption: Quet's grid, name: grid}}}}
---
{CODE}
```
"""
QUARTO = f"""---
jupyter: python3
---
```{{python}}
#| label: fig-grid
#| fig-cap: Quet's grid
{CODE}
```
"""


def expect_one_figure(file):
    page = BeautifulSoup(file.read_text("utf-8"), "html.parser")
    (figure,) = page.find_all("figure")
    assert figure.find("img") and "s grid" in figure.figcaption.get_text()
    assert "run its cell" not in page.get_text()


@pytest.mark.dev
def test_myst_nb(tmp_path):
    (tmp_path / "index.md").write_text(MYST)
    (tmp_path / "conf.py").write_text("extensions = ['myst_nb']\nnb_execution_timeout = 300")
    subprocess.run([sys.executable, "-m", "sphinx", "-qW", ".", "out"], cwd=tmp_path, check=True)
    expect_one_figure(tmp_path / "out/index.html")


@pytest.mark.dev
@pytest.mark.skipif(not shutil.which("quarto"), reason="Quarto is not installed")
def test_quarto(tmp_path):
    (tmp_path / "post.qmd").write_text(QUARTO)
    command = ["quarto", "render", "post.qmd", "--no-execute-daemon"]
    subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"QUARTO_PYTHON": sys.executable}, check=True
    )
    expect_one_figure(tmp_path / "post.html")


def test_outside_jupyterlab_a_picture_keeps_its_metadata_and_can_still_be_published(monkeypatch):
    """VS Code replaces all of a cell's outputs, the live board too, if the metadata differs."""
    sent = []
    monkeypatch.setattr(
        picture, "update_display", lambda data, **o: sent.append((data, o["metadata"]))
    )
    board = qw.Board(a := qw.Arrangement.sample())
    shown = picture.Picture(board.channel, lambda stamp: None)
    shown.may_freeze()
    a.swap(1, 16)
    shown.update()
    (first, before), (last, after) = sent
    assert before == after and first["image/png"] != last["image/png"]
    outputs = [({"text/plain": ""}, {}), (last, after), (picture.TRAILER, {})]
    cell = nbformat.v4.new_code_cell()
    cell.outputs = [nbformat.v4.new_output("display_data", d, metadata=m) for d, m in outputs]
    (found,) = take_boards(nbformat.v4.new_notebook(cells=[cell]), lambda: False)
    assert found.packed["game"]["history"][0]["do"] == "swap"


def test_a_wall_gets_its_news_where_only_answers_are_delivered():
    """Colab is reported to drop what a thread of ours sends."""
    acts, sent = [], []
    wall = WallWidget(acts.append)
    wall.show("lost"), wall.show("latest")
    wall.send = sent.append
    wall._receive(None, {"seen": 0})
    wall._receive(None, {"seen": sent[0]["count"]})
    assert ([message["wall"] for message in sent], acts) == (["latest"], [])
