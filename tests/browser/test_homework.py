"""The whole way: a messy class list, pages played in a browser, and the marks."""

import csv

import quetwidgets as qw
from quetwidgets.cli import main
from quetwidgets.core.grid import squares
from tests.browser.servers import LiveBoard
from tests.support.rule_warnings import as_notes

CLASS_LIST = (
    "Class 7B – spring;;\r\n;;\r\nNo.;SURNAME ;First name\r\n"
    "1;Núñez;  José\r\n;;\r\n2;Lee;Sam\r\n3;Lee ;Sam\r\n4;<b>O'Neill;=Zoë\r\n"
)


def play(page, file, moves):
    page.goto(file.as_uri())
    board = LiveBoard(page.locator(".qw"))
    for square, number in moves.items():
        board.write(square, number)
    return board.section("code").get_by_role("textbox").input_value()


def test_from_a_messy_class_list_to_the_marks(page, tmp_path):
    pupils, folder = tmp_path / "class.csv", tmp_path / "week3"
    pupils.write_bytes(CLASS_LIST.encode("cp1252"))
    with as_notes():
        assert main(["homework", str(pupils), "--out", str(folder), "--seed", "week 3"]) == 0
    homework = qw.Homework.open(folder)

    def solution(name):
        cells = zip(squares(4), (k for row in homework.solutions[name] for k in row), strict=True)
        return {square: k for square, k in cells if square not in homework.puzzles[name].givens}

    jose = play(page, folder / "pupils/José Núñez.html", solution("José Núñez"))
    start = dict(list(solution("Sam Lee (2)").items())[:3])
    sam = play(page, folder / "pupils/Sam Lee (2).html", start)
    # The solution is the only one, so its last two numbers can't change places.
    name = "=Zoë <b>O'Neill"
    *right, (first, j), (second, k) = solution(name).items()
    swapped = dict([*right, (first, k), (second, j)])
    zoe = play(page, next((folder / "pupils").glob("Zo*")), swapped)
    assert page.locator("h1").inner_text() == f"Homework: {name}"
    assert not page.errors and not page.outside

    answers, marks = tmp_path / "answers.csv", tmp_path / "marks.csv"
    rows = [
        "Timestamp,Email Address,Your name,Answer code",
        f"3/2/2026 9:00,a@example.org,jose nunez,{jose[:-1]}",
        f"3/2/2026 9:01,a@example.org,jose nunez,{jose.lower()}",
        f"3/2/2026 9:02,b@example.org,Sam Lee, {sam} ",
        f"3/2/2026 9:03,c@example.org,Zoe,{zoe}",
    ]
    answers.write_text("\n".join(rows), "utf-16")
    with as_notes():
        assert main(["mark", str(folder), str(answers), "--out", str(marks), "--scoring=quet"]) == 0
    _, *found = csv.reader(marks.read_text("utf-8-sig").splitlines())
    assert [row[:4] for row in found] == [
        ["José Núñez", "16", "16", "solved"],
        ["Sam Lee", "", "16", "missing"],
        ["Sam Lee (2)", str(len(homework.puzzles["Sam Lee (2)"].givens) + 3), "16", "valid"],
        [f"'{name}", "0", "16", "forfeit"],
    ]
    assert "cannot touch" in found[3][4]
