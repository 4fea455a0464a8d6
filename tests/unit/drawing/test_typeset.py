"""Rules as typeset mathematics: in views, pictures, pages and TikZ."""

import json
import re
import shutil
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest
from PIL import Image

import quetwidgets as qw
from quetwidgets.alterations.board.scene import torus_scene
from quetwidgets.arranging.board.meanings import glossary
from quetwidgets.boards.parts import mathematics
from quetwidgets.classroom.tasks import solve_sheet
from quetwidgets.classroom.tasks.print_page import PrintPage
from quetwidgets.drawing import figure, glyphs
from quetwidgets.drawing import typeset as typesetting
from quetwidgets.drawing.line_breaks import broken
from quetwidgets.drawing.scene import Math, Scene, wrap
from quetwidgets.drawing.tex import is_portable
from quetwidgets.drawing.theme import THEMES, palette
from quetwidgets.drawing.typeset import typeset
from quetwidgets.players.channels import open_channel
from tests.support import outlines
from tests.support.games import one_of_each
from tests.support.hands import Hands
from tests.support.rule_warnings import warns

WIDE = ["m^3 + 2m^2 + 3m + 4", "m + 3 if m is prime, else m^2", "2^m mod 17", "m + sum(row)"]


def formulas_of(scene):
    return [shape for shape in scene.shapes if isinstance(shape, Math)]


def extent(shape):
    xs, ys = zip(*(point for _, points in shape.strokes() for point in points), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def torus(columns, n=6):
    g = qw.Alterations(n=n)
    for i in range(n):
        g.columns[i + 1] = g.rows[chr(65 + i)] = columns[i % len(columns)]
    return g


def exported(game, folder, ending, **options):
    qw.export(game, folder / f"x.{ending}", **options)
    return (folder / f"x.{ending}").read_text("utf-8")


def test_what_is_typeset_and_what_stays_words():
    assert mathematics(qw.formula("3m + 1"))["spoken"] == "3 times m plus 1"
    assert mathematics(qw.classes.residue(3, 4)) and mathematics(qw.alter.phi)
    assert mathematics(qw.Rule(lambda m: 3 * m + 1))["code"]
    assert mathematics(qw.Rule(abs, "Size", latex="|m|"))["spoken"] == "Size"
    for rule in (
        qw.classes.prime,
        qw.classes.multiple_of(3),
        qw.Rule(lambda m: m + 1, r"$\frac{m}{2}$"),
        qw.Rule(abs, "Size", latex=r"\frac{m"),
    ):
        assert mathematics(rule) == {}


@pytest.mark.parametrize(
    ("latex", "lines"),
    [
        (r"f(m + 1 + m + 2)", [r"f(m + 1 + m + 2)"]),
        (r"|m + 1 + m + 2| - m", ["|m + 1 + m + 2|", "{}- m"]),
        (
            r"\left\lceil m + 1 + m \right\rceil + 2",
            [r"\left\lceil m + 1 + m \right\rceil", "{}+ 2"],
        ),
        (r"\frac{m + 1 + m + 2}{2}", [r"\frac{m + 1 + m + 2}{2}"]),
        (r"m + 1\text{, else }m + 2", [r"m + 1\text{,}", r"\text{else }m + 2"]),
        (r"\text{one + two + three}", [r"\text{one + two + three}"]),
    ],
)
def test_a_formula_breaks_only_outside_its_brackets(latex, lines):
    assert [line.latex for line in broken(latex, 4.8)] == lines


def test_words_do_not_wrap_inside_their_arithmetic():
    assert wrap("the number 1 + 1/2 here", 90, 10, 3) == ["the number", "1 + 1/2 here"]


@pytest.mark.parametrize(
    "game",
    [
        lambda: qw.Alterations.sample(seed=1),
        lambda: torus(WIDE),
        warns("nearly always")(lambda: torus(["gcd(m + 100, m^2 + 1)", "2m"], 4)),
        lambda: torus(WIDE, 9),
    ],
)
def test_every_rule_of_a_torus_is_typeset_clear_of_the_others_and_of_the_grid(game):
    position = game().position
    scene = torus_scene(position)
    assert all(spot.spoken for spot in scene.headings)
    boxes, corner = [extent(shape) for shape in formulas_of(scene)], scene.squares[0].box
    for left, top, right, bottom in boxes:
        assert left >= 0 and top >= 0 and right <= scene.width
        assert right < corner.x - 20 or bottom < corner.y - 20
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_a_formula_too_long_for_the_margin_is_given_in_words():
    scene = torus_scene(torus(["abs(m^9 + m^8 + m^7 + m^6 + m^5 + m^4 + m^3 + 1)"], 3).position)
    assert not formulas_of(scene) and not any(spot.spoken for spot in scene.headings)
    assert any("m^9" in getattr(shape, "text", "") for shape in scene.shapes)


def test_the_limits_of_a_product_stay_inside_its_brackets():
    limit, whole = typeset(r"\prod_{x \in abcd} x"), typeset(r"\left(\prod_{x \in abcd} x\right)")
    assert whole.width > limit.width + 0.8 and whole.height + whole.depth < 3.5


def test_a_hidden_rule_is_not_in_the_view_as_a_formula():
    a = qw.Arrangement.sample()
    a.rules[3] = "k mod 4 = 3"
    hands = Hands(a, projector=True)
    assert glyphs.glyphs_in(json.dumps(hands.view))
    assert not glyphs.glyphs_in(json.dumps(hands.send({"do": "hide_rules"}).view))
    assert not any(shown.latex for _, shown in hands.panel.still().rules)


def test_glyphs_are_sent_apart_and_only_when_one_is_new():
    g = qw.Alterations.sample(seed=1)
    board, sent = qw.Board(g), []
    board.observe(sent.append, "glyphs")
    assert board.glyphs and not any(path in board.view for path in board.glyphs.values())
    g.play(g.moves()[0]), g.undo()
    g.rows["A"] = "2m + 1"
    assert not sent
    g.rows["A"] = "7m"
    assert len(sent) == 1 and glyphs.glyphs_in(board.view).keys() <= board.glyphs.keys()


def test_a_board_keeps_no_more_for_many_formulas_than_for_a_few():
    g = qw.Alterations.sample(seed=1)
    channel = open_channel(g)
    g.rows["A"] = "m + 1234567890"
    before = channel.glyphs
    for k in range(100, 900, 37):
        g.rows["A"] = f"m + {k}"
    assert channel.glyphs is before


@pytest.mark.slow
def test_a_page_stores_each_glyph_once(tmp_path):
    page = exported(one_of_each()["alterations"], tmp_path, "html")
    paths = glyphs.glyphs_in(page).values()
    assert paths and all(page.count(f'"{path}"') == 1 for path in paths)


def test_the_shipped_outlines_are_the_catalogs_and_are_fresh():
    """If not, run `make outlines`."""
    shipped = typesetting._shipped()
    assert sorted(shipped) == outlines.wanted()
    for latex, outline in shipped.items():
        # Versions of ziamath differ a little in their spacing.
        assert outline[2:] == pytest.approx(typesetting.set_afresh(latex)[2:], abs=0.5), latex


def test_boards_of_named_rules_need_neither_the_typesetter_nor_sympy():
    code = """
import sys, quetwidgets as qw
from quetwidgets.players.channels import open_channel
assert open_channel(qw.Alterations.sample(seed=1)).glyphs
assert open_channel(qw.Puzzle.generate(6, "easy", seed=1)).glyphs
assert not {"sympy", "ziamath"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("theme", THEMES)
def test_an_svg_has_its_formulas_as_paths_in_the_themes_ink(tmp_path, theme):
    root = ElementTree.fromstring(exported(torus(["7m"], 3), tmp_path, "svg", theme=theme))
    paths = [(path.get("d"), path.get("fill")) for path in root.findall("{*}path")]
    assert paths == [(typeset("7m").path, palette(theme)["ink"])] * 6
    assert "Row A: 7 times m" in root.find("{*}desc").text


@pytest.mark.parametrize("upright", [False, True])
def test_matplotlib_inks_a_formula_where_it_lies_and_leaves_its_holes(upright):
    shape = Math("o", "words", 100, 100, typeset("0"), 100, upright=upright)
    image = figure.pixels(Scene(200, 200, "", (shape,)), "print", 1).convert("L")
    box = Image.eval(image, lambda shade: 255 * (shade < 128)).getbbox()
    assert box == pytest.approx(extent(shape), abs=2)
    assert image.getpixel(((box[0] + box[2]) // 2, (box[1] + box[3]) // 2)) == 255


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_a_pdf_can_be_searched_for_a_formula(tmp_path):
    qw.export(torus(["77m + 5"], 3), tmp_path / "x.pdf")
    assert subprocess.check_output(["pdftotext", tmp_path / "x.pdf", "-"]).count(b"77m") == 6


def test_a_sheet_typesets_its_congruences():
    a = qw.Arrangement.sample()
    a.rules[3] = qw.classes.residue(3, 4)
    page = PrintPage("A4")
    solve_sheet._rules(page, a.position, glossary(a.position), 500)
    # Once among the rules, and once where it is explained.
    assert [shape.outline.latex for shape in formulas_of(page)] == [a.rules[3].latex] * 2


def odd_labels():
    g = torus(["2m"], 4)
    g.rows["A"] = qw.Rule(abs, r"5% $x_1 \input{a}", latex=r"\nosuch")
    g.rows["B"] = qw.Rule(abs, "é 字 ^^5c m² #~", latex="")
    g.rows["C"] = qw.Rule(abs, "Comment", latex="m % \\write18{b}")
    g.rows["D"] = qw.Rule(abs, "Greek", latex="φ(m)")
    return g


def test_tikz_has_real_mathematics_and_labels_that_stay_text(tmp_path):
    text = exported(odd_labels(), tmp_path, "tex").split(r"\begin{tikzpicture}")[1]
    assert re.findall(r"\$\\displaystyle (.*)\$", text) == ["2m"] * 4
    assert r"5\% \$x\_1" in text and r"\textbackslash{}input\{a\}" in text
    assert not re.search(r"\\(input|write|nosuch)|\^\^|φ", text) and ".. controls" in text


def test_every_formula_of_the_catalogs_goes_into_tikz_as_latex():
    assert [latex for latex in outlines.wanted() if not is_portable(latex)] == []


@pytest.mark.parametrize("kind", [*one_of_each(), "labels"])
def test_every_kind_of_game_is_tikz(tmp_path, kind):
    text = exported((one_of_each() | {"labels": odd_labels()})[kind], tmp_path, "tex")
    assert text.count(r"\node") > 10
    if shutil.which("pdflatex") and subprocess.run(["kpsewhich", "tikz.sty"]).returncode == 0:
        preamble = r"\documentclass{article}\usepackage{tikz,amsmath,amssymb}\begin{document}"
        (tmp_path / "handout.tex").write_text(preamble + r"\input{x}\input{x}\end{document}")
        for name in ("x", "handout"):
            command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", f"./{name}.tex"]
            subprocess.run(command, cwd=tmp_path, check=True)
