"""Other shapes and pairwise rules on boards, in pictures and in files."""

import json
from itertools import combinations
from math import dist, gcd

import pytest

import quetwidgets as qw
from quetwidgets.arranging.board.charts import chart_of
from quetwidgets.drawing.scene import CELL
from tests.support.hands import Hands
from tests.support.paths import ROOT
from tests.support.rule_warnings import warns

FIXTURES = ROOT / "tests/fixtures/format-2"
COPRIME = qw.pairwise(lambda a, b: gcd(a, b) == 1)


def ring():
    p = qw.Puzzle(qw.Grid(1, 6, wrap=True), qw.pairwise("a + b is prime"), {"A1": 1})
    p.place("A2", 4), p.place("A6", 3)
    return p


def torus():
    a = qw.Arrangement(qw.Grid(2, 3, wrap=True, diagonals=True), COPRIME)
    a.swap(1, 6)
    return a


def opaque():
    rule = qw.pairwise(lambda a, b: str(a * b)[-1] != "2", "No product ends in 2")
    return qw.Puzzle(qw.Grid(3, 2), rule, [[3, 4], [None] * 2, [None] * 2])


def reading():
    return qw.Arrangement(qw.Grid(2, 3, wrap=True), lambda k, at: k > min([*at.column]))


def square():
    return qw.Puzzle(2, qw.pairwise(lambda a, b: (a + b) % 2 == 1), {"A1": 1, "A2": 3})


@pytest.mark.parametrize("make", [ring, torus, opaque, reading, square])
def test_a_file_keeps_the_shape_the_rule_and_the_verdict(make, tmp_path):
    game, file = make(), tmp_path / "game.json"
    qw.save(game, file)
    with warns("Files hold no code", when=make is reading):
        back = qw.load(file)
    assert json.loads(file.read_text())["version"] == 2
    assert (back.shape, back.grid, back.check().faults) == (
        game.shape,
        game.grid,
        game.check().faults,
    )
    assert game.check().faults and Hands(back).view["sections"] == Hands(game).view["sections"]
    resumed = qw.autosave(make(), file)
    assert resumed.check() == game.check()
    qw.autosave(resumed, None)
    with pytest.raises(qw.FileError, match="another game"):
        qw.autosave(qw.Puzzle(qw.Grid(1, 6), COPRIME), file)


def test_the_stored_files_open():
    p, a = qw.load(FIXTURES / "ring.json"), qw.load(FIXTURES / "diagonals.json")
    assert (p.shape, p.grid) == (qw.Grid(1, 6, wrap=True), [[1, 4, None, None, None, 3]])
    assert sorted(p.solutions()) == [[[1, 4, 3, 2, 5, 6]], [[1, 6, 5, 2, 3, 4]]]
    assert (a.shape, a.grid, len(a.check().faults)) == (
        qw.Grid(2, 3, True, True),
        [[6, 2, 3], [4, 5, 1]],
        4,
    )


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"columns": 6', '"columns": 7', "should have 7"),
        ('"columns": 6', '"columns": 70000', "676 squares"),
        ('"wrap": true', '"wrap": "yes"', "shape.wrap"),
        ('"game": "puzzle"', '"game": "arranging"', "n"),
    ],
)
def test_a_damaged_shape_is_refused(old, new, said, tmp_path):
    text = json.dumps(json.loads((FIXTURES / "ring.json").read_text("utf-8")))
    (tmp_path / "bad.json").write_text(text.replace(old, new))
    with pytest.raises(qw.FileError, match=rf"\b{said}\b"):
        qw.load(tmp_path / "bad.json")


def test_an_answer_code_belongs_to_one_shape():
    p = ring()
    code = qw.answer_code(p)
    assert qw.read_answer(p, code) == p.grid
    for shape in (qw.Grid(1, 6), qw.Grid(2, 3, wrap=True), qw.Grid(1, 7, wrap=True), 3):
        with pytest.raises(qw.CodeError, match="another puzzle"):
            qw.read_answer(qw.Puzzle(shape, qw.pairwise("a + b is prime"), {"A1": 1}), code)
    for slip in (code[:-1], code[:3], code + "7"):
        with pytest.raises(qw.CodeError, match="mistyped"):
            qw.read_answer(p, slip)


@pytest.mark.parametrize("wrap", [False, True])
def test_no_two_squares_are_drawn_on_each_other_and_a_fault_lies_by_both(wrap):
    strips = [qw.Grid(1, top, wrap) for top in (*range(2, 42), 100)]
    for shape in [*strips, qw.Grid(7, 1, wrap), qw.Grid(3, 5, wrap, True), qw.Grid(2, 2, wrap)]:
        chart = chart_of(shape)
        centers = [chart.center(square) for square in range(shape.top)]
        assert all(dist(*pair) >= CELL for pair in combinations(centers, 2))
        assert all(32 <= x <= chart.width - 32 and 32 <= y <= chart.height - 32 for x, y in centers)
        for home, around in enumerate(shape.neighbors):
            for other in around:
                marks = chart.crossings(home, other)
                for mark, square in [(marks[0], home), (marks[-1], other)]:
                    nearest = min(dist(mark[:2], center) for center in centers)
                    assert dist(mark[:2], centers[square]) < nearest + 1


@pytest.mark.parametrize("make", [ring, torus])
def test_every_kind_of_picture_and_page_is_made(make, tmp_path):
    game = make()
    for ending in ("svg", "png", "tex", "gif", "html"):
        qw.export(game, tmp_path / f"game.{ending}")
    svg, page = ((tmp_path / f"game.{end}").read_text("utf-8") for end in ("svg", "html"))
    assert str(game.shape) in svg and "Every two neighbors" in svg
    assert ("A6 touches A1" if make is ring else "meet at a corner") in page


def test_a_hint_argues_from_the_one_rule():
    p = qw.Puzzle(qw.Grid(1, 15), qw.pairwise("a + b is a square"), {"A1": 8})
    assert p.hint().reason == (
        "The rule wants “a + b is a square”, and A2 touches 8. "
        "Of the unused numbers, that leaves only 1 for A2. So 1 goes on A2."
    )
    assert not any("Rule " in hint.reason for hint in p.explain())
    hands = Hands(p, practice=True).do("hint").do("hint")
    assert hands.view["notice"]["text"] == "Try the rule on each unused number, with 8."
    p.place("A15", 3)
    assert p.hint().nudge.endswith("Look again at A12 to A15.")


def test_a_projector_hides_the_one_rule_and_a_click_shows_it():
    hands = Hands(ring(), projector=True).do("hide_rules")
    assert "prime" not in json.dumps(hands.view) + repr(hands.panel.still())
    assert "prime" in json.dumps(hands.do("rule", key="1").view["sections"][0])


def test_a_ring_is_stepped_through_under_its_one_rule():
    view = Hands(ring()).do("explain").do("look", at="99").view
    assert not any("empty" in spot["label"] for spot in view["scene"]["squares"])
    assert [line["text"] for line in view["sections"][0]["items"]] == ["a + b is prime"]
