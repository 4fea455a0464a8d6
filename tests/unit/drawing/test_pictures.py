"""Exports, plots and answer codes."""

import importlib.util
import io
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image

import quetwidgets as qw
from quetwidgets.arranging.answers import ALPHABET
from quetwidgets.drawing.poster import poster
from quetwidgets.drawing.theme import palette
from quetwidgets.rules.at import Site
from tests.support.games import BEST, HOSTILE, film, match, one_of_each, played, question, still
from tests.support.rule_warnings import may_warn, warns


def texts(svg):
    return [node.text for node in ElementTree.parse(svg).findall("{*}text")]


@pytest.mark.parametrize("kind", ["arrangement", "puzzle", "arranging", "alterations"])
def test_every_painter_paints_the_one_scene(kind, tmp_path):
    game = one_of_each()[kind]
    scene = poster(still(game))
    words = [shape.text for shape in scene.shapes if hasattr(shape, "text")]
    for ending in ("svg", "png", "PDF"):
        qw.export(game, tmp_path / f"x.{ending}", theme="dark")
    assert texts(tmp_path / "x.svg") == words
    assert [t.get_text() for t in qw.plots.board(game, Figure().subplots()).texts] == words
    with Image.open(tmp_path / "x.png") as image:
        assert image.width == pytest.approx(2 * scene.width, abs=1)
        assert "#{:02x}{:02x}{:02x}".format(*image.getpixel((2, 2))) == palette("dark")["back"]
    assert (tmp_path / "x.PDF").read_bytes().startswith(b"%PDF")
    assert len({shape.key for shape in scene.shapes}) == len(scene.shapes)


@pytest.mark.slow
def test_a_gif_has_a_frame_for_each_step(tmp_path):
    game = played(qw.Alterations.sample(seed=5), 4)
    qw.export(game, tmp_path / "x.gif")
    with Image.open(tmp_path / "x.gif") as image:
        assert image.n_frames == 5


@pytest.mark.parametrize("phase", ["giving", "solving"])
def test_no_picture_or_replay_shows_a_hidden_grid(phase):
    stills = [draw() for draw in film(match(phase))]
    assert all(spot.label.endswith("empty") for s in stills for spot in s.scene.squares)


def test_a_finished_match_replays_each_players_solving():
    captions = [draw().caption for draw in film(match("over"))]
    assert any(caption.startswith("Player 2: 4 on A2") for caption in captions)
    assert captions[-1].endswith("Player 1 wins, 15 squares to 2.")


def test_labels_stay_text(tmp_path):
    a = qw.Arrangement([[1, 2], [3, 4]], {1: qw.Rule({2, 3}, "</text>&\x01 $\\bad{$ é")})
    qw.export(a, tmp_path / "x.svg"), qw.export(a, tmp_path / "x.png")
    assert "</text>&\ufffd $\\bad{$ é" in texts(tmp_path / "x.svg")
    qw.export(a, tmp_path / "x.html", title=HOSTILE)
    page = (tmp_path / "x.html").read_text("utf-8")
    assert page.count("</script>") == 2 and "<img" not in page
    ax = qw.plots.values(qw.Rule(abs, "$\\bad{$"), 4, Figure().subplots())
    ax.figure.savefig(io.BytesIO())
    assert ax.get_title("left") == "$\\bad{$"


@pytest.mark.slow
def test_the_samples_page_is_small_and_the_same_whatever_was_played(tmp_path):
    p = question()
    qw.export(p, tmp_path / "empty.html")
    p.fill(BEST)
    qw.export(p, tmp_path / "solved.html")
    page = (tmp_path / "solved.html").read_bytes()
    assert page == (tmp_path / "empty.html").read_bytes()
    assert len(page) < 300_000
    assert not re.search(rb"(src|href)=.https?:", page)


def with_rule_7(n, rule):
    return qw.Puzzle(n, {k: rule if k == 7 else qw.classes.odd for k in range(1, n * n + 1)})


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    ("n", "rule"),
    [
        (5, qw.classes.shares_factor_with_row),
        (5, lambda k, at: sum(at.row[:3]) > k),
        (4, lambda k, at: sum([*at.row, *at.column]) > k),
    ],
)
def test_a_rule_too_large_to_tabulate_is_refused_by_name(n, rule, tmp_path, monkeypatch):
    p = with_rule_7(n, rule)
    monkeypatch.setattr(qw.guard, "seconds", 0.2)  # Enough for any one call, but not for a tree.
    with pytest.raises(qw.RuleError, match=r"Rule 7, .* reads too many squares"):
        qw.export(p, tmp_path / "x.html")
    assert not list(tmp_path.iterdir())


@pytest.mark.sampled(2)
@pytest.mark.parametrize("at_once", [True, False])
def test_a_rule_that_runs_away_is_refused_a_table(at_once, tmp_path, monkeypatch):
    def rule(k, at):
        while at_once or at["C3"] == 9:
            pass
        return True

    monkeypatch.setattr(qw.guard, "seconds", 0.25)
    monkeypatch.setattr("quetwidgets.arranging.board.tables.TREE_SECONDS", 0.25)
    with may_warn("was stopped"):
        p = with_rule_7(3, rule)
    # One call has 0.25 s, or a fifth of that once the rule has been stopped; a tree has 0.5 s.
    seconds = r"0\.(25|05)" if at_once else r"0\.5"
    with pytest.raises(qw.RuleError, match=f"was stopped after {seconds} s"):
        qw.export(p, tmp_path / "x.html")
    # The call that ran away had other squares filled, so the board must not hold it against this.
    site = Site(p.shape, 0, (7, *[None] * 8))
    assert p.rules[7].test(1, site).kind == ("unknown" if at_once else "pending")


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("x.json", {}, "use qw.save"),
        ("x", {}, "must end in"),
        ("x.svg", {"theme": "pink"}, "'dark'"),
    ],
)
def test_a_bad_export_is_refused(name, options, cause, tmp_path):
    with pytest.raises(qw.QuetError, match=cause):
        qw.export(question(), tmp_path / name, **options)


def test_without_matplotlib_there_is_a_clear_word(monkeypatch, tmp_path):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    for act in (lambda p: qw.export(p, tmp_path / "x.png"), qw.plots.board, qw.plots.touching):
        with pytest.raises(qw.QuetError, match="needs matplotlib"):
            act(question())


def test_plots_show_the_right_data():
    def on_axes(plot, *arguments):
        ax = Figure().subplots()
        assert plot(*arguments, ax=ax) is ax
        ax.figure.savefig(io.BytesIO(), dpi=30)
        return ax

    p = qw.Puzzle(2, [{2, 3}, {1}, {4}, {3}])
    tiles = on_axes(qw.plots.touching, p).images[0].get_array()
    dark = {(j + 1, k + 1) for j in range(4) for k in range(4) if tiles[j][k][0] < 0.5}
    assert dark == {(1, 2), (2, 1), (3, 4), (4, 3)}
    assert [t.get_text() for t in on_axes(qw.plots.givens, p).get_legend().texts] == ["2"]
    moving, stuck = on_axes(qw.plots.values, lambda m: -2 * m, 6).lines
    assert (list(moving.get_ydata()[:4]), list(stuck.get_xdata()[:2])) == ([2, 4, 2, 4], [3, 6])
    with warns("nearly always gives"):
        g = played(qw.Alterations([lambda m: 10**5000] * 3, [abs] * 3, [("A1", 10), ("B2", 1)]), 1)
    assert list(on_axes(qw.plots.sizes, g).lines[0].get_ydata()) == pytest.approx([1, 5000])
    assert [t.get_text() for t in on_axes(qw.plots.paths, g).texts].count("end") == 2
    result = qw.tournament(
        {"$a": qw.random_player, "b": qw.random_player}, qw.Alterations.sample(limit=99), deals=3
    )
    dots = on_axes(qw.plots.standings, result).lines[2::2]
    assert [dot.get_xdata()[0] for dot in dots] == [row.rate for row in result.standings]


@given(st.data())
def test_any_grid_comes_back_from_its_code(data):
    n = data.draw(st.sampled_from([2, 3, 4, 6]))
    p = qw.Puzzle(n, [qw.classes.odd] * (n * n))
    row = st.lists(st.none() | st.integers(1, n * n), min_size=n, max_size=n)
    p.fill(data.draw(st.lists(row, min_size=n, max_size=n)))
    code = qw.answer_code(p)
    sloppy = " " + code.lower().replace("-", " ").replace("0", "o").replace("1", "l")
    assert qw.read_answer(p, code) == qw.read_answer(p, sloppy) == p.grid


def test_a_code_of_format_1_reads_and_every_single_slip_is_caught():
    p, code = question(), "Q42B-SW00-0000-02ED-41R1-9735".replace("-", "")
    assert qw.read_answer(p, code)[2:] == [[6, 7, None, None], [3, 1, None, None]]
    slips = {
        code[:i] + letter + code[i + 1 :] for i in range(len(code)) for letter in [*ALPHABET, ""]
    }
    slips |= {code[:i] + code[i + 1] + code[i] + code[i + 2 :] for i in range(len(code) - 1)}
    for slip in slips - {code}:
        with pytest.raises(qw.CodeError, match="mistyped"):
            qw.read_answer(p, slip)
    with pytest.raises(qw.CodeError, match="another puzzle"):
        qw.read_answer(qw.Arrangement.sample().puzzle({"D1": 4}), code)
