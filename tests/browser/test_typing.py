"""When a board asks for text, the next key goes there, with no click and no pause."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.paths import ROOT

# Every answer comes late, so that all the keys are ahead of it.
SLOW = "b = qw.Board(game, {})\nb.observe(lambda _: __import__('time').sleep(0.15), 'view')\nb"


def cell_with(name, text):
    cells = nbformat.read(next(ROOT.glob(f"notebooks/{name}*.ipynb")), 4).cells
    return next(cell.source for cell in cells if cell.cell_type == "code" and text in cell.source)


def typed(board, text):
    board.page.keyboard.type(text)


def test_lesson_5_to_the_letter(notebook, tmp_path):
    notebook.run(f"import os; home = os.getcwd(); os.chdir({str(tmp_path)!r})")
    notebook.run(cell_with("lesson-5", "import quetwidgets"))
    board = notebook.board(cell_with("lesson-5", "autosave"))
    notebook.run("os.chdir(home)")
    board.square("A1").click()
    typed(board, "k^2 mod 17 = 2\n")
    expect(board.item("rules", 1)).not_to_contain_text("no rule yet")
    assert notebook.value("a.grid == grid and a.rules[1].label") == "k^2 mod 17 = 2"


@pytest.mark.parametrize("start", ["click", "arrow"])
def test_rules_are_typed_one_after_another_on_a_grid(notebook, start):
    board = notebook.board("game = qw.Arrangement(qw.Grid(2))\n" + SLOW.format(""))
    board.square("A1" if start == "click" else "A2").click()
    if start == "arrow":
        board.square("A2").press("ArrowLeft")
    typed(board, "2, 3 or 7\nsquares\n1 orr")
    board.page.keyboard.press("Backspace")
    typed(board, " 4\n")
    expect(board.status).to_contain_text("1 rule to write")
    assert notebook.value("[*map(list, game.grid)]") == [[1, 2], [3, 4]]
    accepted = "[[k for k in range(1, 5) if rule(k)] for rule in game.rules.values()]"
    assert notebook.value(accepted) == [[2, 3], [1, 4], [1, 4]]


def test_digits_still_swap_where_no_rule_is_asked_for(notebook):
    board = notebook.board("game = qw.Arrangement.sample()\n" + SLOW.format(""))
    board.write("A1", 16)


def test_after_a_choice_from_the_list_the_next_rule_is_typed_and_both_are_undone(notebook):
    board = notebook.board("game = qw.Alterations(n=6)\n" + SLOW.format(""))
    board.item("picker", "2m").click()
    typed(board, "m + 7\n")
    expect(board.status).to_contain_text("row B")
    labels = "[rule.label for book in (game.rows, game.columns) for rule in book.values()]"
    assert notebook.value(labels) == ["2m", "m + 7"]
    for name in ("column 1", "row A"):
        board.page.keyboard.press("Control+z")
        expect(board.status).to_contain_text(name)


@pytest.mark.parametrize(
    ("game", "rule", "read"),
    [
        ("qw.Arrangement.sample()", '[data-square="B2"]', "game.rules[3](7)"),
        ("qw.Alterations.sample(seed=1)", '[data-rule="A"]', "game.rows['A'](7) == 7"),
    ],
)
def test_change_this_rule_leads_to_the_box(notebook, game, rule, read):
    board = notebook.board(f"game = {game}\n" + SLOW.format(""))
    board.root.locator(rule).click()
    board.tool("change").click()
    expect(board.root.locator("input")).to_be_focused()
    with board.change():
        typed(board, "3 + 4\n" if "Alter" in game else "7 or 9\n")
    assert notebook.value(read)


def test_in_practice_a_value_is_typed_straight_after_its_card(notebook):
    game = "game = qw.Alterations(['m + 20'] * 3, ['2m'] * 3, [('A1', 3), ('B2', 1)])\n"
    board = notebook.board(game + SLOW.format("practice=True"))
    board.item("options", "row").click()
    typed(board, "23\n")
    expect(board.status).to_contain_text("go 23")


def test_a_letter_begins_a_new_rule_for_a_number_that_has_one(notebook):
    board = notebook.board("game = qw.Arrangement.sample()\n" + SLOW.format(""))
    board.square("B2").click()
    expect(board.tool("change")).to_be_visible()
    typed(board, "k mod 12 = 7\n")
    expect(board.status).to_contain_text("broken")
    assert notebook.value("game.rules[3].label") == "k mod 12 = 7"
    assert notebook.value("game.grid == qw.Arrangement.sample().grid")


def test_a_rule_typed_over_a_question_is_no_answer_to_it(notebook):
    board = notebook.board("game = qw.Arrangement(qw.Grid(3))\n" + SLOW.format("practice=True"))
    board.square("A1").click()
    typed(board, "k = 2 or k = 4\n")
    expect(board.root.locator(".qw-question")).to_be_visible()
    typed(board, "k mod 2 = 0\n")
    expect(board.item("rules", 1)).not_to_contain_text("no rule yet")
    assert notebook.value("[game.rules[1].label, game.grid[0]]") == ["k mod 2 = 0", [1, 2, 3]]


def test_a_broken_rule_is_corrected_where_it_stands(notebook):
    board = notebook.board("game = qw.Arrangement(qw.Grid(2))\n" + SLOW.format(""))
    board.square("A1").click()
    typed(board, "k > 2\nk < 4\n")
    expect(board.section("picker")).to_contain_text("rule 2: it must")
    assert notebook.value("[rule.label for rule in game.rules.values()]") == ["k < 4"]


def test_shift_enter_moves_on_and_keeps_the_game(notebook):
    board = notebook.board("game = qw.Puzzle(2, 'k > 0')\ngame")
    board.write("A1", 3)
    board.page.keyboard.press("Shift+Enter")
    expect(board.page.locator(".jp-Cell.jp-mod-active", has=board.root)).to_have_count(0)
    assert notebook.value("game.grid[0]") == [3, None]


def test_a_second_try_takes_the_place_of_one_that_was_refused(notebook):
    board = notebook.board("game = qw.Arrangement(qw.Grid(3))\n" + SLOW.format("practice=True"))
    board.square("A1").click()
    typed(board, "k mod 2 = 1\n")
    expect(board.root).to_contain_text("does not fit")
    board.square("A1").click()
    typed(board, "k mod 2 = 0\n")
    expect(board.item("rules", 1)).not_to_contain_text("no rule yet")
    assert notebook.value("game.rules[1].label") == "k mod 2 = 0"
