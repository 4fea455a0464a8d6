"""Both games, from the first move to the outcome, in a real JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

from quetwidgets.core.grid import squares
from tests.support.games import BEST, SAMPLE, filled

IN_ORDER = sorted(filled(SAMPLE), key=lambda pair: pair[1])
SMALL_TORUS = (
    "g = qw.Alterations([lambda m: m + 1] * 4, [lambda m: {m - 2, 2 * m + 1}] * 4, seed=3)\ng"
)


class Keys:
    """Reaches everything by Tab and the arrows, as someone with no mouse would."""

    def __init__(self, board):
        self.board, self.press = board, board.page.keyboard.press
        board.root.evaluate("board => board.closest('.jp-Cell').focus()")
        self.tab_to("[data-square]")

    def focused(self, script):
        return self.board.page.evaluate(f"(e => {script})(document.activeElement)")

    def tab_to(self, selector):
        for _ in range(40):
            if self.focused(f"e.matches({'.qw ' + selector!r})"):
                return
            is_before = self.board.root.locator(selector).first.evaluate(
                "e => !!(document.activeElement.compareDocumentPosition(e) & 4)"
            )
            self.press("Tab" if is_before else "Shift+Tab")
        pytest.fail(f"Tab does not reach {selector}")

    def use(self, key):
        self.tab_to(f'button[data-key="{key}"]')
        self.press("Enter")

    def go(self, square):
        self.tab_to('[data-square][tabindex="0"]')
        here = self.focused("e.dataset.square")
        down, right = ord(square[0]) - ord(here[0]), int(square[1:]) - int(here[1:])
        for key, times in {"Down": down, "Up": -down, "Right": right, "Left": -right}.items():
            for _ in range(times):
                self.press(f"Arrow{key}")

    def write(self, square, number):
        self.go(square)
        self.board.page.keyboard.type(f"{number}\n")


def test_arranging_by_clicks_with_no_lambda_typed(notebook):
    board = notebook.board("m = qw.Arranging(4)\nm")
    for square, _ in IN_ORDER:
        board.square(square).click()
    expect(board.status).to_contain_text("Player 1: choose rule 1")
    board.section("picker").locator("input").fill("power of 2")
    board.item("picker", "Power of 2").click()
    for k in range(2, 5):
        expect(board.status).to_contain_text(f"choose rule {k}")
        board.section("picker").locator("button").first.click()
    expect(board.status).to_contain_text("choose rule 5")
    board.tool("fill").click(), board.tool("confirm").click()
    expect(board.status).to_contain_text("the grid is now hidden")
    board.square("A1").click(), board.item("tray", 1).click()
    board.item("tray", 10).click(), board.square("D1").click()
    expect(board.root).to_contain_text("Pass the screen to player 1")
    expect(board.root.get_by_role("grid")).to_have_count(0)
    board.tool("ready").click()
    for square, k in filled(SAMPLE):
        if square != "D1":
            board.square(square).click(), board.item("tray", k).click()
    expect(board.status).to_contain_text("solved!")
    for key in ("submit", "confirm", "ready", "submit", "confirm"):
        board.tool(key).click()
    expect(board.status).to_have_text("Player 1 wins, 16 squares to 1.")
    assert notebook.value("m.outcome.winner") == 1


@pytest.mark.slow
def test_arranging_by_keys_alone(notebook):
    board = notebook.board("m = qw.Arranging(4)\nm")
    keys = Keys(board)
    for square, k in IN_ORDER:
        keys.write(square, k)
    expect(board.status).to_contain_text("choose rule 1")
    keys.tab_to("input")
    board.page.keyboard.type("even")
    expect(board.section("picker").locator("button").first).to_have_attribute("data-key", "Even")
    keys.press("ArrowDown"), keys.press("Enter")
    expect(board.status).to_contain_text("choose rule 2")
    notebook.value("m.rules.update(qw.Arrangement.sample().rules)")
    expect(board.status).to_contain_text("hidden")
    keys.write("A1", 1), keys.write("D1", 3)
    for grid in (BEST, [[None, 3]]):
        expect(board.tool("ready")).to_be_focused()
        keys.press("Enter")
        expect(board.root.get_by_role("grid")).to_be_visible()
        for square, k in filled(grid):
            keys.write(square, k)
        keys.use("submit")
        expect(board.tool("confirm")).to_be_focused()
        keys.press("Enter")
    expect(board.status).to_contain_text("Player 1 wins: player 2's grid forfeits. 3 (A2) cannot")


def play_out(board, go, choose):
    moves = 0
    while "wins" not in board.status.inner_text():
        name = board.root.locator(".qw-open").last.get_attribute("data-square")
        taken = board.root.locator(f'[data-square="{name}"]:not(.qw-open)')
        with board.change():
            go(name)
            expect(board.section("doubt").or_(taken)).to_be_visible()
            if board.section("doubt").count():
                choose()
        moves += 1
    return moves


def test_alterations_by_clicks_with_no_lambda_typed(notebook):
    board = notebook.board("g = qw.Alterations(n=4, seed=1)\ng")
    for index in range(4):
        with board.change():
            board.section("picker").locator("button").nth(index).click()
    with board.change():
        board.tool("fill").click()
    board.root.locator(".qw-open").first.hover()
    expect(board.root.locator(".qw-preview polyline").first).to_be_attached()
    moves = play_out(
        board, lambda to: board.square(to).click(), lambda: board.item("doubt", 0).click()
    )
    assert moves > 3
    expect(board.status).to_have_text(notebook.value("g.outcome.reason"))
    board.tool("replay").click(), board.tool("last").click()
    expect(board.status).to_contain_text(notebook.value("g.outcome.reason"))


@pytest.mark.slow
def test_alterations_by_keys_alone(notebook):
    board = notebook.board(SMALL_TORUS)
    keys = Keys(board)
    moves = play_out(
        board, lambda to: (keys.go(to), keys.press("Enter")), lambda: keys.press("Enter")
    )
    assert moves == notebook.value("len(g.history)") > 3
    expect(board.status).to_have_text(notebook.value("g.outcome.reason"))


def test_a_lambda_in_another_cell_judges_every_board_again(notebook):
    boards = [notebook.board("a = qw.Arrangement.sample()\na"), notebook.board("qw.Board(a)")]
    notebook.run("a.rules[6], other = lambda k: k % 2 == 1, lambda k: k > 99")
    for board in boards:
        expect(board.item("rules", 6)).to_contain_text("lambda k: k % 2 == 1")
    boards[0].square("A1").drag_to(boards[0].square("A4"))
    boards[1].expect_square("A4", 1)
    expect(boards[1].section("Faults")).to_contain_text(
        "4 (A2) cannot touch 16 (A1): rule 16 wants"
    )


@pytest.mark.slow
def test_no_key_leaks_to_the_notebook_but_there_is_a_way_out(notebook):
    notebook.run("p = qw.Arrangement.sample().puzzle({'D1': 3})")
    board = notebook.board("p")
    board.write("A1", 16)
    cells = notebook.cell_count()
    for key in ("d", "d", "a", "b", "m", "x", "ArrowUp", "ArrowDown", "0", "0", "Escape"):
        board.page.keyboard.press(key)
    board.page.keyboard.press("Control+z")
    board.expect_square("A1", "empty")
    expect(board.square("B1")).to_be_focused()
    assert board.square("B1").evaluate("e => getComputedStyle(e).outlineStyle") == "solid"
    assert notebook.cell_count() == cells
    board.page.keyboard.press("Escape"), board.page.keyboard.press("b")
    assert notebook.cell_count() == cells + 1
    board.square("A1").click(), board.page.keyboard.press("Shift+Enter")
    expect(board.square("A1")).not_to_be_focused()


@pytest.mark.slow
def test_200_keystrokes_at_full_speed_are_all_kept(notebook):
    board = notebook.board("p = qw.Puzzle(8, [qw.classes.anything] * 64)\np")
    board.square("A1").click()
    typed, strokes = {}, 0
    for k in range(64, 10, -1):
        row, column = divmod(64 - k, 8)
        typed[squares(8)[row * 8 + (7 - column if row % 2 else column)]] = k
        arrow = "ArrowDown" if column == 7 else "ArrowLeft" if row % 2 else "ArrowRight"
        for key in (*str(k), "Enter", arrow):
            board.page.keyboard.down(key)
            strokes += 1
    expect(board.status).to_contain_text("54 of 64")
    assert strokes > 200
    assert dict(filled(notebook.value("p.grid"))) == typed


@pytest.mark.slow
def test_a_runaway_rule_met_by_a_click_is_named_on_the_board(notebook):
    notebook.run("qw.guard.seconds = 0.5\np = qw.Arrangement.sample().puzzle({'D1': 3})")
    notebook.run("p.rules[3] = lambda k: k < 16 or k**k**k > 0")
    board = notebook.board("p")
    board.write("C1", 16)
    expect(board.section("Faults")).to_contain_text(
        "16 (C1) may touch 3 (D1) is not known: rule 3 was"
    )
    notebook.run("qw.guard.seconds = 2")


@pytest.mark.slow
def test_a_long_search_shows_progress_takes_clicks_and_stops(notebook):
    board = notebook.board(
        "a = qw.Arrangement.random(9, seed=1); a.fill_rules()\np = a.puzzle({'A1': 1})\np"
    )
    board.tool("solve").click()
    expect(board.root.get_by_role("progressbar")).to_be_visible()
    board.item("rules", 5).click()
    expect(board.section("report")).to_contain_text("Rule 5")
    expect(board.root.locator(".qw-busy")).to_contain_text(re.compile(r"\d"))
    board.tool("stop").click()
    expect(board.notice).to_contain_text("Undo brings your own grid back")
    assert notebook.value("p.check().ok and p.score > 1")


def test_the_computer_answers_on_the_board(notebook):
    board = notebook.board("m = qw.Arranging(4)\nm")
    board.tool("opponents").click()
    with board.change():
        board.item("opponents", "easy").click()
    board.square("B2").click()
    expect(board.notice).to_contain_text("The computer's move")
    assert notebook.value("[m.turn, len(m.history)]") == [1, 2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "screen"),
    [
        ("qw.Arrangement.sample()", (1280, 720)),
        ("qw.Puzzle.generate(6, 'easy', seed=1)", (1280, 720)),
        ("qw.Alterations.sample(seed=1)", (1280, 720)),
        ("qw.Arranging(4)", (1280, 720)),
        ("qw.Arrangement.sample()", (1024, 768)),
        ("qw.Puzzle.generate(5, 'easy', seed=1)", (1024, 768)),
    ],
    ids=str,
)
def test_the_projector_needs_no_scrolling(notebook, game, screen):
    size = notebook.page.viewport_size
    notebook.page.set_viewport_size({"width": screen[0], "height": screen[1]})
    try:
        board = notebook.board(f"qw.Board({game}, projector=True)")
        board.square("B2").click()
        notebook.value("None")
        scrolling = """board => [board, ...board.querySelectorAll('div, section')]
            .filter(e => e.scrollHeight > e.clientHeight + 2 || e.scrollWidth > e.clientWidth + 2)
            .filter(e => e === board || getComputedStyle(e).overflowY !== 'visible')
            .map(e => e.className)"""
        assert board.root.evaluate(scrolling) == []
        room = notebook.page.locator(".jp-WindowedPanel-outer").bounding_box()
        assert board.root.bounding_box()["height"] <= room["height"]
        assert board.status.evaluate("e => parseFloat(getComputedStyle(e).fontSize)") >= 18
    finally:
        notebook.page.set_viewport_size(size)


@pytest.mark.slow
def test_a_drag_may_cross_the_corner_where_four_squares_meet(notebook):
    board, mouse = notebook.board("qw.Arrangement.sample()"), notebook.page.mouse
    board.square("A1").hover()
    mouse.down()
    corner = board.square("B2").bounding_box()
    mouse.move(corner["x"], corner["y"])
    board.square("B2").hover()
    mouse.up()
    board.expect_square("B2", 1)


@pytest.mark.slow
def test_the_board_follows_the_theme(notebook):
    board = notebook.board("qw.Arranging(3)")
    try:
        notebook.theme("Dark")
        expect(board.root).to_have_css("background-color", "rgb(26, 29, 35)")
    finally:
        notebook.theme("Light")
    expect(board.root).to_have_attribute("data-theme", "light")
