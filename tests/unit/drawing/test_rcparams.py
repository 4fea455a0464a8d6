"""The user's matplotlib settings don't reach our files, and we don't reach their settings."""

import io

import matplotlib
import pytest
from matplotlib import patheffects, style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import quetwidgets as qw
from quetwidgets.drawing import figure
from quetwidgets.drawing.poster import poster
from tests.support.games import played, still
from tests.support.rule_warnings import warns

LOOKS = {
    "font.family": "serif",
    "font.style": "italic",
    "font.weight": "bold",
    "font.size": 30,
    "font.stretch": "condensed",
    "font.variant": "small-caps",
    "text.color": "red",
    "text.usetex": True,
    "text.antialiased": False,
    "text.parse_math": False,
    "patch.antialiased": False,
    "patch.force_edgecolor": True,
    "patch.linewidth": 9,
    "path.sketch": (3, 50, 2),
    "path.effects": [patheffects.withStroke(linewidth=6)],
    "figure.dpi": 31,
    "figure.frameon": False,
    "figure.autolayout": True,
    "axes.grid": True,
    "figure.constrained_layout.use": True,
    "figure.edgecolor": "red",
    "axes.xmargin": 0.4,
    "savefig.bbox": "tight",
    "savefig.facecolor": "black",
    "savefig.transparent": True,
    "pdf.use14corefonts": True,
    "pdf.fonttype": 42,
    "pdf.compression": 0,
    "lines.scale_dashes": False,
}
# These are read as matplotlib draws, and no artist can overrule them.
EDGES = {"text.hinting": "no_hinting", "path.snap": False, "path.simplify": False}


def torus():
    return played(qw.Alterations([lambda m: m + 1] * 3, [abs] * 3, [("A1", 1), ("B2", 1)]), 1)


def settings():
    return {key: value for key, value in dict.items(matplotlib.rcParams) if key != "backend"}


def under(theirs, make):
    with style.context(theirs):
        before = settings()
        made = make()
        assert settings() == before
    return made


@pytest.mark.sampled(3)
@pytest.mark.parametrize("ending", ["png", "pdf", "gif"])
def test_an_export_is_the_same_under_any_settings(tmp_path, ending):
    def exported():
        qw.export(torus(), tmp_path / f"game.{ending}")
        return (tmp_path / f"game.{ending}").read_bytes()

    assert under(LOOKS | EDGES, exported) == under("classic", exported) == exported()


def test_so_are_homework_sheets(tmp_path):
    homework = qw.Homework(["Ada"], seed=1)

    def sheets():
        homework.write(tmp_path, overwrite=True)
        return [file.read_bytes() for file in sorted(tmp_path.rglob("*.pdf"))]

    assert under(LOOKS | EDGES, sheets) == sheets() != []


@pytest.mark.parametrize("game", [torus, lambda: qw.Arrangement.sample().puzzle({"D1": 3})])
def test_so_is_a_notebooks_picture(game):
    def picture():
        return figure.small_png(poster(still(game())), 0.7)

    assert under(LOOKS, picture) == under("dark_background", picture) == picture()


def test_a_cell_keeps_its_settings_while_a_picture_is_painted(monkeypatch):
    paint, seen = figure.paint, []

    def paint_beside_a_cell(*arguments):
        seen.append(matplotlib.rcParams["font.size"])
        matplotlib.rcParams["font.size"] = 22
        paint(*arguments)

    monkeypatch.setattr(figure, "paint", paint_beside_a_cell)
    with matplotlib.rc_context({"font.size": 21}):
        figure.small_png(still(torus()).scene, 1)
        assert (seen, matplotlib.rcParams["font.size"]) == ([21], 22)


def test_a_plot_takes_the_users_style_but_stays_true():
    def is_dark():
        ax = qw.plots.touching(qw.Puzzle(2, [{2}, {1}, {1}, {1}]), Figure().subplots())
        (canvas := FigureCanvasAgg(ax.figure)).draw()
        dots, height = canvas.buffer_rgba(), canvas.get_width_height()[1]
        points = {(j, k): ax.transData.transform((k, j)) for j in range(1, 5) for k in range(1, 5)}
        assert ax.xaxis.label.get_color() == "green"
        return {at for at, (x, y) in points.items() if dots[int(height - y), int(x), 0] < 128}

    theirs = {"image.origin": "lower", "axes.grid": True, "grid.linewidth": 5}
    assert under(theirs | {"axes.labelcolor": "green"}, is_dark) == {(1, 2), (2, 1)}


@warns("nearly always gives")
def test_powers_of_ten_need_no_mathtext():
    def labels():
        game = qw.Alterations([lambda m: 10**40] * 3, [abs] * 3, [("A1", 10), ("B2", 1)])
        ax = qw.plots.sizes(played(game, 1), Figure().subplots())
        ax.figure.savefig(io.BytesIO(), dpi=30)
        return [label.get_text() for label in ax.get_yticklabels()]

    assert "10⁴⁰" in under({"text.parse_math": False}, labels)
