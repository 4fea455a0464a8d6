"""A board among other widgets: its traits, and what is drawn on it."""

import json
import re
from io import BytesIO
from xml.etree import ElementTree

import ipywidgets
import pytest
import traitlets
from PIL import Image

import quetwidgets as qw
from quetwidgets.drawing.theme import palette
from tests.support.games import match, one_of_each, played, prime_circle


def view(board):
    return json.loads(board.view)


def do(board, do, rev=None, **fields):
    board._receive(None, {"do": do, "rev": view(board)["rev"] if rev is None else rev, **fields})


def labels(board):
    return {spot["name"]: spot["label"] for spot in view(board)["scene"]["squares"]}


def changes(board, name):
    seen = []
    board.observe(lambda change: seen.append(change.new), name)
    return seen


def puzzle():
    return qw.Arrangement.sample().puzzle({"D1": 3})


def test_each_setting_takes_effect_at_once():
    board = qw.Board(p := puzzle())
    p.place("C1", 13)
    assert "breaks rule 3" in labels(board)["C1"]
    choice = ipywidgets.Dropdown(options=["live", "on request", "strict"])
    ipywidgets.link((choice, "value"), (board, "feedback"))
    choice.value = "strict"
    assert (board.feedback, labels(board)["C1"]) == ("strict", "C1: 13")
    board.projector = True
    assert view(board)["projector"]
    board.game, board.practice = qw.Alterations.sample(seed=1), True
    assert "choose the rule" in view(board)["status"]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("game", "chess", "chess"),
        ("game", None, "None"),
        ("feedback", "loud", "'on request'"),
        ("feedback", ["live"], "'on request'"),
        ("projector", "no", "True or False"),
        ("practice", None, "True or False"),
        ("selected", "Z9", "Z9"),
        ("colors", 5, "function of the number"),
        ("colors", {"Z9": "red"}, "Z9"),
        ("colors", {"A1": "#ggg"}, "no color"),
        ("colors", lambda k: 1 // (k - 4), "For 4, the function for colors"),
        ("notes", "k +", "formula"),
        ("arrows", ("A1", "B2"), "pairs"),
        ("arrows", [("A1", "Z9")], "Z9"),
        ("arrows", ((1, 2) for _ in iter(int, 1)), "at most 2,000"),
    ],
)
def test_a_bad_value_raises_and_changes_nothing(name, value, cause):
    board = qw.Board(qw.Arrangement.sample(), colors={"A1": "gold"})
    before, seen = (getattr(board, name), board.view), changes(board, traitlets.All)
    with pytest.raises(qw.InputError, match=f"(?i){cause}") as raised:
        setattr(board, name, value)
    assert isinstance(raised.value, traitlets.TraitError)
    assert (getattr(board, name), board.view) == before and not seen


def test_a_batch_with_one_bad_value_changes_nothing():
    board = qw.Board(puzzle())
    with pytest.raises(qw.InputError), board.hold_trait_notifications():
        board.feedback, board.selected = "strict", "Z9"
    assert (board.feedback, board.channel.panel.feedback, board.selected) == ("live", "live", None)


def test_grid_changes_once_for_each_move_and_cannot_be_set():
    board = qw.Board(p := puzzle())
    seen = changes(board, "grid")
    do(board, "click", square="A1"), do(board, "rule", key="3"), do(board, "hello")
    do(board, "place", square="A1", number="5")
    p.place("A2", 6), p.undo()
    assert [rows[0][:2] for rows in seen] == [[5, None], [5, 6], [5, None]]
    with pytest.raises(traitlets.TraitError, match="read-only"):
        board.grid = []


@pytest.mark.parametrize("name", one_of_each())
def test_selected_is_what_was_clicked_or_set(name):
    board = qw.Board(game := one_of_each()[name])
    grid, seen = game.grid, changes(board, "selected")
    board.selected = "b2"
    do(board, "select", square="A2")
    board.selected = None
    assert seen == ["B2", "A2", None] and game.grid == grid


def test_two_boards_can_share_a_selection_and_it_outlasts_a_setting():
    one, other = qw.Board(qw.Arrangement.sample()), qw.Board(puzzle())
    ipywidgets.link((one, "selected"), (other, "selected"))
    do(one, "click", square="C3")
    assert "for C3" in view(other)["status"]
    other.feedback = "strict"
    assert (one.selected, other.selected) == ("C3", "C3") and "for C3" in view(other)["status"]


def test_another_game_takes_no_click_that_was_meant_for_the_last():
    first, second = puzzle(), puzzle()
    board = qw.Board(first, selected="A1")
    old, board.game = view(board)["rev"], second
    do(board, "place", rev=old, square="A1", number="5")
    first.place("B1", 2)
    assert (board.selected, board.grid) == (None, second.grid) and second.score == 1
    do(board, "place", square="A1", number="5")
    assert (first.grid[0][0], second.grid[0][0]) == (None, 5)


def test_the_browser_can_set_no_trait():
    board = qw.Board(p := puzzle())
    board.set_state({"game": 1, "feedback": "strict", "grid": [], "selected": "A1", "colors": "k"})
    assert (board.game, board.feedback, board.selected, board.grid) == (p, "live", None, p.grid)
    assert {"game", "grid", "selected", "colors"}.isdisjoint(board.get_state())


def test_an_observer_that_fails_is_told_of_on_the_board_and_the_move_stands():
    board = qw.Board(p := puzzle())
    board.observe(lambda _: 1 / 0, "grid")
    with pytest.warns(qw.RuleWarning, match="ZeroDivisionError"):
        do(board, "place", square="A1", number="5")
    assert p.grid[0][0] == 5 and "observes the board's grid" in view(board)["notice"]["text"]


def test_an_observer_may_move_or_change_the_game():
    board = qw.Board(a := qw.Arrangement.sample())
    board.observe(lambda change: change.new == "D4" and a.swap("A1", "A2"), "selected")
    board.observe(lambda change: setattr(board, "feedback", "strict"), "grid")
    do(board, "click", square="D4")
    assert (board.grid[0][:2], board.feedback, labels(board)["A1"]) == ([4, 1], "strict", "A1: 4")


def test_nothing_hidden_is_in_a_trait_a_color_or_a_picture(tmp_path):
    asked = []
    board = qw.Board(qw.Arrangement.sample(), projector=True, arrows=[(1, 16)])
    do(board, "hide_numbers", to="hide"), do(board, "click", square="A2")
    board.colors = board.notes = lambda k: asked.append(k) or f"n{k}"
    board.selected = "D4"
    for name, value in {"feedback": "strict", "projector": False, "practice": True}.items():
        setattr(board, name, value)
        assert {k for row in board.grid for k in row} == {4, None}
    qw.export(board, tmp_path / "a.svg")
    assert {*asked} == {4} and "arrow to" not in board.view
    assert {*re.findall(r">n\d+<", (tmp_path / "a.svg").read_text("utf-8"))} == {">n4<"}
    with pytest.raises(qw.FileError, match="hides"):
        qw.export(board, tmp_path / "a.gif")
    board.game = puzzle()
    assert not any(map(any, board.grid))
    assert not any(map(any, qw.Board(match("solving")).grid))


def test_a_layout_is_taken_and_an_unknown_option_is_named():
    shared = ipywidgets.Layout(width="300px")
    qw.Board(puzzle(), layout=shared).close()
    assert shared.comm is not None
    assert qw.Board(puzzle(), layout={"width": "420px"}).layout.width == "420px"
    with pytest.raises(qw.InputError, match=r"no colours\..*colors"):
        qw.Board(puzzle(), colours={})


def test_what_goes_by_the_number_moves_with_it_and_what_goes_by_the_square_stays():
    board = qw.Board(a := qw.Arrangement.sample(), colors=lambda k: k % 3, notes={"A1": "x", 4: 9})
    board.arrows.append((1, "D4"))
    board.notes["D4"] = [1, 2]
    a.swap(1, 4), a.swap(1, 9)
    said = {
        name: re.findall("(?:colored|note|arrow to) [^,]*", s) for name, s in labels(board).items()
    }
    assert said["A1"] == ["colored 1", "note x"] and said["A2"] == ["colored 0"]
    assert said["A3"] == ["colored 1", "arrow to D4"] and labels(board)["D4"].endswith("note 1, 2")
    assert view(board)["scene"]["label"].endswith("Colors stand for 0, 1 and 2")
    board.colors = board.notes = board.arrows = None
    assert view(board)["scene"] == view(qw.Board(a))["scene"]


def test_colors_follow_a_slider_and_a_test_colors_only_what_passes():
    p = ipywidgets.IntSlider(5)
    board = qw.Board(qw.Arrangement.sample(), colors=lambda k: k % p.value == 0)
    board.notes = qw.formula("m mod p", p=p)
    p.value = 8
    assert [s for s, said in labels(board).items() if "colored" in said] == ["A4", "B3"]
    assert labels(board)["A3"] == "A3: 9, note 1"


def test_a_function_that_fails_or_runs_away_later_is_named_and_the_board_goes_on(monkeypatch):
    def note(k):
        while k == 6:
            pass
        return 1 // (k - 5)

    monkeypatch.setattr(qw.guard, "_seconds", 0.05)
    board = qw.Board(p := puzzle(), notes=note)
    for k, cause in ((5, "ZeroDivisionError"), (6, "stopped")):
        p.place("A1", k)
        assert re.match(f"For {k}, the function for notes.*{cause}", view(board)["notice"]["text"])


def contrast(one, other):
    def light(color):
        parts = (int(color[i : i + 2], 16) / 255 for i in (1, 3, 5))
        linear = (c / 12.92 if c < 0.04 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
        return sum(map(float.__mul__, linear, (0.2126, 0.7152, 0.0722))) + 0.05

    return max(light(one) / light(other), light(other) / light(one))


@pytest.mark.parametrize("theme", ["light", "dark", "print"])
@pytest.mark.parametrize(
    "colors", [lambda k: k, lambda k: ["black", "white", "#f00", "navy"][k % 4]]
)
def test_numbers_can_be_read_on_any_color_and_each_color_has_its_own_sign(theme, colors, tmp_path):
    board = qw.Board(qw.Arrangement(qw.Grid(5)), colors=colors)
    qw.export(board, tmp_path / "a.svg", theme=theme, words=False)
    tiles = [
        e for e in ElementTree.parse(tmp_path / "a.svg").iter() if float(e.get("width", 0)) == 64
    ]
    assert len(tiles) == 25
    assert min(contrast(tile.get("fill"), palette(theme)["soft"]) for tile in tiles) >= 4.5
    shapes = {shape.key: shape for shape in board.channel.still().scene.shapes}

    def sign(square):
        mark, tile = shapes[f"sign{square}"], shapes[f"tint{square}"]
        points = ((round(x - tile.x), round(y - tile.y)) for x, y in getattr(mark, "points", ()))
        return getattr(mark, "text", None) or (*points, bool(mark.color))

    assert len({*map(sign, board.game.shape.squares)}) == len({*map(colors, range(1, 26))})


GAMES = {
    "ring": prime_circle,
    "strip": lambda: qw.Arrangement(qw.Grid(1, 15)),
    "torus": lambda: played(qw.Alterations.sample(seed=5, limit=100), 3),
    "match": lambda: match("ruling"),
}


@pytest.mark.parametrize("name", GAMES)
def test_every_format_has_the_drawing_and_text_stays_text(name, tmp_path):
    text = "<i>$&%_"
    board = qw.Board(
        GAMES[name](), colors={"A1": "#ffd700"}, notes={"A2": text[:3], "A3": text[3:]}
    )
    board.arrows = [("A1", "A2"), ("A2", "A2")]
    files = {}
    for ending in ("svg", "tex", "png", "pdf"):
        qw.export(board, file := tmp_path / f"a.{ending}", words=False)
        files[ending] = file.read_bytes()
    root = ElementTree.fromstring(files["svg"])
    assert "<i>" in [*root.itertext()] and "#ffd700" in [e.get("fill") for e in root.iter()]
    assert b"{HTML}{FFD700}" in files["tex"] and rb"\$\&" in files["tex"]
    assert (255, 215, 0) in {
        color for _, color in Image.open(BytesIO(files["png"])).getcolors(2**20)
    }
    assert files["pdf"].startswith(b"%PDF") and b"Arranging Numbers" not in files["tex"]


@pytest.mark.parametrize("words", [True, False])
@pytest.mark.parametrize("name", ["torus", "match"])
def test_a_plot_has_the_grid_s_own_coordinates(name, words):
    from matplotlib.figure import Figure

    ax = Figure((6, 6)).add_subplot()
    qw.plots.board(qw.Board(GAMES[name](), colors={"B3": "#ffd700"}), ax, words=words)
    ax.figure.savefig(drawn := BytesIO(), format="png")
    picture = Image.open(drawn).convert("RGB")

    def color_at(x, y):
        across, up = ax.transData.transform((x, y))
        return picture.getpixel((across, picture.height - up))

    assert color_at(2.62, 2.4) == (255, 215, 0) != color_at(2.38, 2.4)
    assert color_at(2.62, 2.6) != (255, 215, 0)


def test_the_report_of_a_crossing_rule_names_the_line_that_it_crosses():
    g = qw.Alterations(["m + 1", "column_rule(m) + 1"], ["5m", "3m"], [("A2", 1), ("B1", 1)])
    report = g.rows["B"].report()
    assert "on B2, where it crosses column 2, “3m”" in report.notes[0]
    assert report.entries[0].value == "4"


def test_in_practice_a_slider_writes_no_rule():
    a, p = qw.Arrangement.sample(), ipywidgets.IntSlider(2)
    a.rules[3] = qw.formula("k mod p = 0", p=p)
    board = qw.Board(a, practice=True, selected="B2")
    p.value = 4
    assert not a.record and "credit" not in board.view
