"""Which cells a page runs first, and which it can't run, against running them all."""

import contextlib
import random

import pytest

from quetwidgets.web.play.plan import Plan

STATEMENTS = [
    "{0} = [{n}]",
    "{0} = {1} + [{n}]",
    "{0}.append({n})",
    "{0}[0] = len({1})",
    "{0} += [{n}]",
    "f = lambda: sum({0})",
    "{0} = [f()]",
    "{0} = [k + {n} for k in {1}]",
    "for k in range({n}):\n    {0}.append(k)",
    "sum({0})",
]


def outcome(sources):
    names = {}
    for source in sources:
        with contextlib.suppress(NameError):
            exec(source, names)
    return names.get("answer")


@pytest.mark.parametrize("seed", range(4))
def test_the_cells_that_are_needed_give_what_all_of_them_give(seed):
    chance, skipped = random.Random(seed), 0
    for _ in range(100):
        cells = [f"{name} = [1]" for name in "abc"] + ["f = lambda: 0"]
        for _ in range(8):
            statement = chance.choice(STATEMENTS)
            cells.append(statement.format(*chance.choices("abc", k=2), n=chance.randint(1, 9)))
        cells.append(f"answer = {chance.choice(['a', 'b', 'f()'])}")
        needed = Plan(cells, [cell.startswith("sum") for cell in cells]).needs(len(cells) - 1)
        assert outcome([*(cells[i] for i in needed), cells[-1]]) == outcome(cells), cells
        skipped += len(cells) - 1 - len(needed)
    assert skipped > 200


@pytest.mark.parametrize(
    ("cell", "obstacle"),
    [
        ("qw.Puzzle.generate(4)", ""),
        ("import pandas, math\nmath.pi", ""),
        ("[plt for plt in (1, 2)]", ""),
        ("w.IntSlider(3)", ""),
        ("x = (", ""),
        ("plt.plot([1])", "uses matplotlib"),
        ("qw.plots.paths(g)", "uses matplotlib"),
        ("import pandas as pd\npd.DataFrame()", "uses pandas"),
        ("from pathlib import Path\nPath('a').read_text()", "uses files"),
        ("qw.save(1, 'a')", "uses files"),
        ("open('a')", "uses open"),
        ("w.interact(abs, x=3)", "uses ipywidgets.interact"),
        ("%time 1 + 1", "uses IPython's own commands"),
        ("figure.savefig", "needs figure"),
        ("lambda: unseen", "uses unseen, which no published cell defines"),
    ],
)
def test_a_cell_that_cannot_run_has_its_reason(cell, obstacle):
    above = (
        "%matplotlib inline\nimport quetwidgets as qw, ipywidgets as w, matplotlib.pyplot as plt"
    )
    found = Plan([above, "g = 1", "figure = plt.figure()", cell], [False] * 4).obstacle(3)
    assert found.startswith(obstacle) and bool(found) == bool(obstacle)


def test_a_name_that_the_reader_mistypes_is_left_to_python():
    assert Plan(["prnt(1)"], [False], removed=[]).obstacle(0) == ""
