"""Each task all the way: a Canvas export, pages played in a browser, and a gradebook file."""

import csv
import re

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from quetwidgets.cli import main
from quetwidgets.core.grid import squares
from tests.browser.servers import LiveBoard
from tests.browser.test_pages import serious_violations
from tests.support.importers import CANVAS_EXPORT, canvas_import
from tests.support.rule_warnings import as_notes

ADA, EMMY, CARL = "Lovelace, Ada", "Noether, Emmy", "Gauss, Carl"
pytestmark = pytest.mark.usefixtures("unprinted")


class Week:
    def __init__(self, page, home, *options):
        self.page, self.home, self.codes = page, home, {}
        (home / "class.csv").write_text(CANVAS_EXPORT, "utf-8")
        self.folder = home / "week"
        command = ["homework", home / "class.csv", "--out", self.folder, "--seed", "1", *options]
        with as_notes():
            assert main([*map(str, command)]) == 0
        self.homework = qw.Homework.open(self.folder)

    def open(self, name):
        self.page.goto((self.folder / f"pupils/{name}.html").as_uri())
        return self.board()

    def board(self):
        return LiveBoard(self.page.locator(".qw"))

    def hand_in(self, name):
        self.codes[name] = self.board().section("code").get_by_role("textbox").input_value()
        return self.codes[name]

    def grades(self):
        """What Canvas would take from the gradebook file, by its own IDs."""
        assert not self.page.errors and not self.page.outside
        answers, grades = self.home / "answers.csv", self.home / "grades.csv"
        with answers.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("Name", "Answer code"), *self.codes.items()])
        command = ["mark", self.folder, answers, "--out", grades, "--gradebook", "canvas"]
        command += ["--title", "Homework"]
        with as_notes():
            assert main([*map(str, command)]) == 0
        self.marks = self.homework.mark(answers)
        return canvas_import(grades)["Homework"]


@pytest.mark.slow
def test_a_puzzle_of_the_teachers_rules(page, tmp_path):
    rules = tmp_path / "roots.txt"
    rules.write_text("<b>Root</b>: k is a primitive root mod 17\nord(k, 17) = 8\nord(k, 17) < 8\n")
    week = Week(page, tmp_path, "--rules", rules, "--scoring", "partial")

    def moves(name):
        cells = (k for row in week.homework.solutions[name] for k in row)
        givens = week.homework.puzzles[name].givens
        return [move for move in zip(squares(4), cells, strict=True) if move[0] not in givens]

    *right, (first, j), (second, k) = moves(EMMY)
    for name, played in {ADA: moves(ADA), EMMY: [*right, (first, k), (second, j)]}.items():
        board = week.open(name)
        for square, number in played:
            board.write(square, number)
        week.hand_in(name)
    expect(board.section("glossary")).to_contain_text("<b>Root</b>k is a primitive root mod 17")
    expect(page.locator("main > p")).to_contain_text("share of the empty squares")
    grades = week.grades()
    partial = int(grades.pop(102))
    assert grades == {"possible": "16", 101: "16"} and 11 < partial < 16
    assert week.marks[EMMY].scores == {"quet": 0, "partial": partial} and week.marks.missed


def move(board, step):
    board.item("options", step.rule).click()
    board.page.keyboard.type(f"{step.value}\n")
    board.square(step.to).click()


@pytest.mark.slow
def test_an_ending_on_the_torus(page, tmp_path):
    week = Week(page, tmp_path, "--task", "torus")
    board, game = week.open(ADA), week.homework.puzzles[ADA]
    for step in week.homework.solutions[ADA]:
        move(board, step)
        game.play(step)
        page.reload()
    expect(board.status).to_contain_text("You win!")
    assert game.outcome.winner == 1 and week.hand_in(ADA) == qw.answer_code(game)

    # Emmy slips on a value, which a reload does not forgive, and on a square.
    board, (first, second) = week.open(EMMY), week.homework.solutions[EMMY]
    board.item("options", first.rule).click()
    page.keyboard.type("two\n")
    expect(board.notice).to_contain_text("Type one integer")
    for _ in range(3):
        expect(board.item(f"answer {first.rule}", "help1")).to_have_count(0)
        page.keyboard.type(f"{-first.value}\n")
    expect(board.item(f"answer {first.rule}", "nudge")).to_contain_text("?")
    expect(board.item(f"answer {first.rule}", "help1")).to_contain_text(str(first.value))
    page.reload()
    move(board, first)
    board.item("options", second.rule).click()
    page.keyboard.type(f"{second.value}\n\n")
    expect(board.notice).to_contain_text("You stand there now")
    board.item("landing", "blocked").click()
    expect(board.notice).to_contain_text("There is an open square")
    board.square(second.to).click()
    expect(board.section("code")).to_contain_text("6 of 8")
    week.hand_in(EMMY)

    # Carl goes the wrong way, and wins at his second go.
    board, game = week.open(CARL), week.homework.puzzles[CARL]
    line = week.homework.solutions[CARL]
    wrong = [step for step in game.moves() if step.to != line[0].to][:1]
    game.play(wrong[0])
    for step in wrong + game.moves()[:1]:
        move(board, step)
    expect(board.status).to_contain_text("Not this way")
    board.tool("again").click()
    board.item("confirm", "decline").click()
    expect(board.section("code")).to_contain_text("2 of 8")
    board.tool("again").click()
    board.item("confirm", "confirm").click()
    for step in line:
        move(board, step)
    week.hand_in(CARL)
    assert week.grades() == {"possible": "8", 101: "8", 102: "6", 103: "6"}
    assert week.marks.missed["counting round the torus, mod 4"] == 1
    assert "more than one go" in week.marks[CARL].fault


@pytest.mark.dev
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_an_ending(page, tmp_path, scheme):
    page.emulate_media(color_scheme=scheme)
    board = Week(page, tmp_path, "--task", "torus").open(ADA)
    board.item("options", "row").click(), page.keyboard.type("999\n999\n")
    assert serious_violations(page, "html") == []


@pytest.mark.slow
def test_a_phone_shows_the_result_of_an_ending(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 560})
    week = Week(page, tmp_path, "--task", "torus")
    board = week.open(ADA)
    for step in week.homework.solutions[ADA]:
        move(board, step)
    expect(board.item("code", "how")).to_contain_text("You win!")
    expect(board.item("code", "how")).to_be_in_viewport(ratio=0.9)
    board, game = week.open(CARL), week.homework.puzzles[CARL]
    wrong = next(step for step in game.moves() if step.to != week.homework.solutions[CARL][0].to)
    game.play(wrong)
    for step in [wrong, *game.moves()[:1]]:
        move(board, step)
    expect(board.status).to_contain_text("Not this way")
    expect(board.status).to_be_in_viewport(ratio=0.9)


@pytest.mark.slow
@pytest.mark.parametrize("task", ["solve", "torus"])
def test_a_preview_that_runs_no_script_shows_the_task(browser, page, tmp_path, task):
    week = Week(page, tmp_path, "--task", task)
    expect(week.open(ADA).status).to_be_visible()
    expect(page.locator("#preview")).to_have_count(0)
    with browser.new_context(java_script_enabled=False) as context:
        (still := context.new_page()).goto(page.url)
        expect(still.locator("#preview")).to_contain_text("open it in a web browser")
        assert still.locator("#preview img").bounding_box()["height"] > 600


@pytest.mark.slow
def test_on_a_phone_a_fault_leaves_the_tray_free_to_mend_it(page, tmp_path):
    page.set_viewport_size({"width": 375, "height": 640})
    week = Week(page, tmp_path)
    board, puzzle = week.open(ADA), week.homework.puzzles[ADA]
    right = dict(
        zip(squares(4), (k for row in week.homework.solutions[ADA] for k in row), strict=True)
    )
    free = [square for square in right if square not in puzzle.givens]

    def is_faulty(square, k):
        (tried := puzzle.copy()).place(square, k)
        return tried.check().faults

    square, wrong = next((s, right[t]) for s in free for t in free if is_faulty(s, right[t]))
    board.root.locator(".qw-main").evaluate("main => main.scrollIntoView()")
    board.square(square).click(), board.item("tray", wrong).click()
    expect(board.root).to_have_attribute("data-echo", re.compile(square))
    drop = board.root.evaluate("root => parseFloat(getComputedStyle(root, '::after').top)")
    top = board.root.bounding_box()["y"] + drop
    tray = board.section("tray").bounding_box()
    assert top >= tray["y"] + tray["height"] - 1
    board.item("tray", right[square]).click()
    expect(board.square(square)).to_have_attribute("aria-label", f"{square}: {right[square]}")
