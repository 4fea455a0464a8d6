"""Both games from empty rules, with every rule typed on the board."""

import pytest
from playwright.sync_api import expect

TORUS = {"A": "3m + 1", "1": "m² + 1", "B": "phi(m) + 1", "2": "m + 1 if m is odd, else m/2 + 3"}
TORUS |= {"C": "2m − 1", "3": "m + count(row) + 1"}
GRID = {1: "2^j + 1", 2: "k mod 3 = 1", 3: "k is a square", 4: "one of 2, 3"}

pytestmark = pytest.mark.slow


def box(board):
    return board.section("picker").locator("input")


def test_the_torus_is_played_to_its_end_under_typed_rules(notebook):
    board = notebook.board("g = qw.Alterations(n=3, seed=1, limit=1000)\ng")
    box(board).click()
    for line, text in TORUS.items():
        expect(board.status).to_contain_text(f" {line} from")
        expect(box(board)).to_be_focused()
        with board.change():
            board.page.keyboard.type(f"{text}\n")
    typed = notebook.value("[r.label for r in (*g.rows.values(), *g.columns.values())]")
    assert sorted(typed) == sorted(TORUS.values())
    expect(board.section("options")).to_contain_text("=")
    while moves := notebook.value("[str(move.to) for move in g.moves()]"):
        values = notebook.value(f"len({{m.value for m in g.moves() if m.to == {moves[0]!r}}})")
        with board.change():
            board.square(moves[0]).click()
            if values > 1:
                board.item("doubt", 0).click()
    expect(board.status).to_contain_text("wins")


def test_arranging_is_played_to_its_end_under_typed_rules(notebook):
    board = notebook.board("m = qw.Arranging(2)\nm")
    for square in ["A1", "A2", "B1", "B2"]:
        with board.change():
            board.square(square).click()
    box(board).fill("k > 2")
    expect(board.item("picker", "k > 2")).to_contain_text("Does not fit")
    box(board).press("Enter")
    expect(board.notice).to_contain_text("That rule does not fit")
    for number, text in GRID.items():
        expect(board.section("picker")).to_contain_text(f"Choose rule {number}")
        box(board).fill(text)
        expect(board.section("picker")).to_contain_text("2 of 4")
        box(board).press("Enter")
    board.tool("confirm").click()
    for square, number in [("A1", 1), ("B2", 4)]:
        with board.change():
            board.square(square).click()
            board.page.keyboard.type(f"{number}\n")
    for square, number in [("A2", 2), ("B1", 4)]:
        board.tool("ready").click()
        board.write(square, number)
        board.tool("submit").click()
        board.tool("confirm").click()
    expect(board.status).to_contain_text("Player 1 wins")
    assert notebook.value("[m.rules[1].why(3), m.rules[2](4)]") == ["3 = 2¹ + 1", True]


def test_a_mistake_is_pointed_at_and_a_doubt_is_asked_about(notebook):
    board = notebook.board("g = qw.Alterations(n=3, seed=1)\ng")
    problem = board.section("picker").locator(".qw-problem")
    box(board).fill("2 sigam(m)")
    expect(problem.locator("mark")).to_have_text("sigam")
    expect(problem).to_contain_text("sigma")
    box(board).fill("<img src=x onerror=alert(1)>")
    expect(problem).to_contain_text("<img src=x")
    box(board).fill("")
    box(board).press_sequentially("12/2m\n")
    expect(board.section("picker").locator("button")).to_have_count(2)
    assert notebook.value("len(g.rows)") == 0
    with board.change():
        board.section("picker").locator("button").first.dblclick()
    assert notebook.value("[int(g.rows['A'](2)), len(g.columns)]") == [12, 0]


def test_a_rule_in_words_is_said_back_and_enter_takes_no_guess(notebook):
    board = notebook.board("a = qw.Arrangement([[2, 4, 6], [8, 9, 1], [3, 5, 7]])\na")
    picker = board.section("picker")
    board.square("A1").click()
    box(board).press_sequentially("not odd or prime\n")
    expect(picker.locator(".qw-problem")).to_contain_text("two ways")
    expect(picker.locator("button").first).to_contain_text("7 of 9")
    expect(picker.locator("button").last).to_contain_text("3 of 9: 4, 6 and 8")
    assert notebook.value("len(a.rules)") == 0
    box(board).fill("one less than a square, or a square")
    expect(picker.locator("button").first).to_contain_text("5 of 9")
    with board.change():
        box(board).press("Enter")
    assert notebook.value("[k for k in range(1, 10) if a.rules[2](k)]") == [1, 3, 4, 8, 9]
