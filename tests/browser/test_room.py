"""A live class in real browsers: each pupil has their own, and the teacher a notebook."""

import json
import re

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from tests.browser.chromium import new_page
from tests.browser.nginx import nginx
from tests.browser.servers import LiveBoard, free_port
from tests.browser.test_pages import serious_violations
from tests.integration.test_room import torus
from tests.support.games import question
from tests.support.phones import Teacher

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}


@pytest.fixture
def joining(browser):
    pages = []

    def join(url, name, code=None):
        page = new_page(browser, **PHONE)
        pages.append(page)
        page.heard = []
        page.on("websocket", lambda socket: socket.on("framereceived", page.heard.append))
        page.goto(url)
        if code:
            page.get_by_label("Code").fill(code)
        page.get_by_label("Name").fill(name)
        page.get_by_role("button", name="Join").dblclick()
        return LiveBoard(page.locator(".qw:not(.qw-frame)"))

    yield join
    for page in pages:
        assert (page.errors, page.outside) == ([], [])
        page.context.close()


@pytest.mark.slow
def test_the_class_list_is_searched_without_accents_and_never_vanishes(browser, tmp_path):
    with qw.Room(torus(), pupils=["Zoë Müller", "Sam Lee"], file=tmp_path / "room.db") as room:
        page = new_page(browser)
        page.goto(room.url)
        names = page.get_by_role("group", name="The class list").get_by_role("button")
        expect(names).to_have_count(2)
        page.keyboard.type("zoe m")
        expect(names).to_have_text(["Zoë Müller"])
        page.keyboard.type("x")
        expect(names).to_have_count(2)
        page.context.close()


@pytest.mark.slow
def test_the_torus_is_played_over_a_reload_and_a_restart_to_a_rematch(joining, tmp_path):
    room = qw.Room(torus(), pairs=True, file=tmp_path / "room.db")
    boards = [joining(room.url, "Ada"), joining(room._address, "<i>Ben</i>", room.code.lower())]
    expect(boards[0].page.locator(".qw-seat")).to_have_text("Ada: player 1, against <i>Ben</i>")
    game = torus()
    while not game.outcome:
        board, turn = boards[game.turn - 1], len(game.history)
        move = (
            next(m for m in game.moves() if [o.to for o in game.moves()].count(m.to) == 1)
            if turn < 3
            else game.moves()[0]
        )
        expect(board.status).to_contain_text("click a marked square")
        if turn == 1:
            board.page.reload()
        if turn == 2:
            room._process.child.kill()
            expect(board.page.locator(".qw-warning")).to_contain_text("Your moves are safe")
        board.square(move.to).click()
        if turn == 2:
            room = qw.Room(torus(), pairs=True, file=tmp_path / "room.db")
        if len({other.value for other in game.moves() if other.to == move.to}) > 1:
            board.item("doubt", 0).click()
        game.play(move)
        for each in boards:
            each.expect_square(move.to, f"player {3 - game.turn}")
    with room:
        expect(boards[0].status).to_have_text(game.outcome.reason)
        boards[1].page.get_by_role("button", name="Rematch").dblclick()
        expect(boards[0].page.locator(".qw-told")).to_contain_text("<i>Ben</i> asks for")
        boards[0].page.get_by_role("button", name="Rematch").click()
        expect(boards[0].page.locator(".qw-seat")).to_contain_text("player 2")
        assert [mark.score for mark in room.marks()] == [game.outcome.winner == p for p in (1, 2)]


@pytest.mark.slow
def test_rules_are_invented_and_an_ending_is_won_on_a_phone(browser, opening):
    invent, ending = (qw.Homework(["Ada"], 1, task=task) for task in ("invent", "torus"))
    room, page = opening(invent), new_page(browser, **PHONE)
    page.goto(room.url)
    page.get_by_role("button", name="Ada").click()
    page.get_by_role("button", name="Join").click()
    board = LiveBoard(page.locator(".qw:not(.qw-frame)"))
    for number, text in invent.solutions["Ada"].items():
        expect(board.status).to_contain_text(f"Write a rule for {number}.")
        board.section("box").locator("input").fill(text)
        expect(board.section("reading")).to_contain_text("It earns 5 of 5")
        board.tool("keep").click()  # Taps this quick would count as a double one.
    expect(board.status).to_contain_text("20 of 20")
    assert not serious_violations(page, "html")
    room.start(ending)
    for turn, move in enumerate(ending.solutions["Ada"], 1):
        expect(board.status).to_contain_text(f"Move {turn} of")
        board.section("options").locator("button").nth(int(move.rule == "column")).tap()
        page.locator('[data-section^="answer"] input').fill(str(move.value))
        page.keyboard.press("Enter")
        expect(board.section("landing")).to_be_visible()
        board.square(move.to).tap()
    expect(board.status).to_contain_text("You win!")
    expect(board.status).to_be_in_viewport()
    assert [room.marks(earlier)["Ada"].score for earlier in (1, 0)] == [20, 8]
    assert not page.errors
    page.context.close()


def grids_in(page):
    """The numbers on each grid that the room ever sent to this page."""
    views = (json.loads(text).get("view") or {} for text in page.heard)
    scenes = (view["scene"] for view in views if view.get("scene") and "over" not in view["title"])
    return [[spot["label"].split(",")[0] for spot in scene["squares"]] for scene in scenes]


def test_arranging_is_played_through_its_phases_with_no_secret_sent(joining, tmp_path):
    with qw.Room(qw.Arranging(2), pairs=True, file=tmp_path / "room.db", practice=True) as room:
        boards = ada, ben = joining(room.url, "Ada"), joining(room.url, "Ben")
        expect(ada.page.locator(".qw-seat")).to_contain_text("against Ben")
        for number, square in enumerate(["A1", "A2", "B1", "B2"], 1):
            expect(boards[1 - number % 2].status).to_contain_text("click an empty square")
            boards[1 - number % 2].square(square).click()
            ada.expect_square(square, number)
        for number, text in enumerate(["prime", "square", "k mod 3 = 1", "2 ≤ k and k < 4"], 1):
            box = boards[1 - number % 2].section("picker").locator("input")
            expect(boards[1 - number % 2].status).to_contain_text(f"type rule {number}")
            box.fill(text)
            box.press("Enter")
        ben.tool("confirm").click()
        for board in boards:
            expect(board.root.locator(".qw-title")).to_contain_text("giving")
            board.page.heard.clear()
        for board, square, number in ((ada, "B2", 1), (ben, "A1", 4)):
            expect(board.status).to_contain_text("Choose a square")
            board.square(square).click()
            board.page.keyboard.type(f"{number}\n")
        ada.expect_square("A1", 4), ben.expect_square("B2", 1)
        ada.write("A2", 3), ben.write("B1", 3), ben.write("A1", 4)
        for board in boards:
            board.tool("submit").click()
            board.tool("confirm").click()
        for board in boards:
            expect(board.status).to_contain_text("Player 2 wins, 3 squares to 2")
    own = [{"A1: 4", "A2: 3"}, {"B2: 1", "B1: 3", "A1: 4"}]
    for board, allowed in zip(boards, own, strict=True):
        seen = {label for grid in grids_in(board.page) for label in grid if "empty" not in label}
        assert seen == allowed


@pytest.mark.slow
def test_the_wall_in_a_notebook_follows_a_pupil_while_a_cell_runs(notebook, joining):
    cell = notebook.run("room = qw.Room(qw.Puzzle.generate(4, 'starter', seed=1))\nroom")
    wall, (url, code) = cell.locator(".qw-wall"), notebook.value("[room.url, room.code]")
    expect(wall.locator(".qw-way-in")).to_contain_text(f"{code[:3]} {code[3:]}")
    notebook.run("import os\nwhile not os.path.exists('go'):\n    pass", wait=False)
    ada = joining(url, "Ada")
    empty = first_empty(ada)
    ada.write(empty, 1)
    expect(wall.locator(".qw-tile")).to_contain_text(re.compile("Ada.*of 16 squares"))
    notebook.command("notebook:interrupt-kernel")
    notebook.wait_for_kernel()
    assert not re.search(f"Ada|{code}", notebook.outputs())
    wall.get_by_role("button", name="Pause everyone").dblclick()
    expect(ada.page.locator(".qw-halt")).to_contain_text("Paused")
    wall.get_by_role("button", name="Pause everyone").click()
    wall.get_by_role("button", name="Hide numbers").click()
    expect(wall.locator(".qw-small")).to_have_text("")
    wall.get_by_role("button", name="Show board 1 large").click()
    LiveBoard(wall.locator(".qw")).expect_square(empty, 1)
    expect(wall).not_to_contain_text("Ada")
    wall.get_by_role("button", name="All boards").click()
    wall.get_by_role("button", name="Ada").click()
    wall.get_by_label("New name").fill("Ada L")
    wall.get_by_label("New name").press("Enter")
    expect(ada.page.locator(".qw-seat")).to_have_text("Ada L")
    notebook.run("room.close()")
    expect(wall).to_contain_text("The room is closed")


def first_empty(board):
    return board.root.locator('[aria-label$=": empty"]').first.get_attribute("data-square")


@pytest.mark.slow
def test_two_classes_in_a_row_are_taught_from_one_cell(notebook, joining):
    source = "room = qw.Room(qw.Puzzle.generate(4, 'starter'), practice=True)\nroom"
    table = "[[(m.name, m.status) for m in room.marks(k)] for k in (0, 1)]"
    wall = notebook.run(source).locator(".qw-wall")
    ada, ben = (joining(notebook.value("room.url"), name) for name in ("Ada", "Ben"))
    for board in (ada, ben):
        board.write(first_empty(board), 1)
    wall.get_by_role("button", name="Hide names").click()

    # The bell rings. Both pages stay open, and Ben's laptop goes to the next class.
    wall = notebook.run(source).locator(".qw-wall")
    url = notebook.value("room.url")
    expect(wall.locator(".qw-tile")).to_have_count(2)
    ben.page.goto("about:blank"), ben.page.goto(url)
    expect(ben.page.get_by_role("button", name="I am Ben: go on")).to_be_visible()
    ben.page.get_by_label("Name").fill("Cleo")
    ben.page.get_by_role("button", name="Join").click()
    cleo, namesake = ben, joining(url, "Ada")
    expect(cleo.page.locator(".qw-seat")).to_have_text("Cleo")
    expect(ada.page.locator(".qw-halt")).to_have_text("Your class has ended.")
    expect(namesake.status).to_contain_text("Click an empty square")
    expect(wall.locator(".qw-classes")).to_contain_text("kept apart, with 1 page still open")
    expect(wall).not_to_contain_text("no seed")
    now, before = notebook.value(table)
    assert [tuple(row) for row in now] == [("Cleo", "valid"), ("Ada", "valid")]
    assert [name for name, _ in before] == ["Ada", "Ben"]
    assert notebook.value("room.marks(1)['Ben'].score == room.marks(1)['Ada'].score")

    wall.get_by_role("button", name="It is a new class").click()
    for deed in ("Remove…", "Free the seat"):
        wall.get_by_role("button", name="Pupil 3").click()
        assert not re.search(
            "Ada|Cleo", wall.inner_html() + wall.get_by_label("New name").input_value()
        )
        wall.get_by_role("button", name=deed).click()
        expect(wall).to_contain_text(re.compile("Remove Pupil 3|The seat is free"))
        assert not re.search("Ada|Cleo", wall.inner_html())
        if deed == "Remove…":
            wall.get_by_role("button", name="Cancel").click()
    wall.get_by_role("button", name="Hide names").click()
    expect(wall).to_contain_text("Cleo")
    notebook.run("room.close()")


def is_on_top(locator):
    return locator.evaluate("""(element) => {
        element.style.pointerEvents = "auto";
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


@pytest.mark.slow
def test_a_phone_says_what_has_changed_and_keeps_a_move_made_offline(joining, opening):
    room = opening(puzzle := question(), file="room.db")
    ada = joining(room.url, "Ada")
    ada.write("C1", 16)
    puzzle.rules[1] = "k is odd"
    room.send_rules()
    expect(news := ada.page.locator(".qw-told")).to_contain_text("has changed rule 1")
    news.get_by_role("button", name="OK").click()
    expect(news).to_have_count(0)

    room._process.child.kill()
    expect(warning := ada.page.locator(".qw-warning")).to_contain_text("No connection")
    ada.square("A4").click()
    ada.page.keyboard.type("1\n")
    ada.page.evaluate("scrollTo(0, 150)")
    assert is_on_top(warning)
    # The class comes back to another game first, and then to a pause.
    room = opening(torus(), file="room.db")
    expect(ada.root.locator(".qw-title")).to_contain_text("Alterations")
    ada.page.context.set_offline(True)
    room.start(puzzle)
    teacher = Teacher(room).do("pause", on="true")
    ada.page.context.set_offline(False)
    expect(ada.page.locator(".qw-halt")).to_contain_text("Paused")
    teacher.do("pause", on="false")
    ada.expect_square("A4", 1)
    assert room.marks()["Ada"].score == 3


PROXY = """location /maths/ {{
    proxy_pass http://127.0.0.1:{port}/;
    proxy_http_version 1.1;
    proxy_set_header Upgrade $http_upgrade;
    proxy_set_header Connection upgrade;
    proxy_set_header X-Real-IP $remote_addr;
}}"""


@pytest.mark.dev
def test_it_works_under_a_path_behind_nginx_and_axe_finds_nothing(joining, tmp_path):
    inner, outer = free_port(), free_port()
    options = {"port": inner, "address": f"http://127.0.0.1:{outer}/maths", "proxy": True}
    room = qw.Room(question(), file=tmp_path / "room.db", pupils=["Ada", "Ben"], **options)
    with room, nginx(tmp_path, outer, PROXY.format(port=inner)):
        board = joining(room.url, "Ada")
        board.write("C1", 16)
        assert room.marks()["Ada"].score == 2
        assert serious_violations(board.page, "html") == []
        board.page.on("dialog", lambda dialog: dialog.accept())
        board.page.get_by_role("button", name="I am not Ada").click()
        expect(board.page.get_by_role("button", name="Ben")).to_be_visible()
        assert serious_violations(board.page, "html") == []
