"""A page that is published again under its readers, and two friends who play on it by links."""

import json
import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from quetwidgets.web.publish.publish import publish
from tests.browser.nginx import nginx
from tests.browser.test_pages import serious_violations
from tests.browser.test_playing import CLIPBOARD, PHONE, PageBoard, reader, tap
from tests.support.execute_notebooks import execute
from tests.support.paths import ROOT

pytestmark = pytest.mark.dev
__all__ = ["reader"]

RELEASE_2 = ROOT / "tests/fixtures/browser-2.json"
"""What a browser kept of the first edition as release 2 (7704197) published it, and its links."""
START = [("A1", 1), ("C3", 2)]
WIDE = " + ".join(f"x_{{{i}}}" for i in range(30))
FIRST = {
    "imports": "import quetwidgets as qw\ndef bonus(m):\n    return len(str(m))",
    "plain": f"qw.Alterations(['m + 1'] * 5, ['m + 2'] * 5, {START}, 1)",
    "helped": f"qw.Alterations([lambda m: m + bonus(m)] * 5, ['m + 5'] * 5, {START}, 1)",
    "strict": "qw.Board(qw.Puzzle(3, ['k > 3'] + ['k < 9'] * 8, {'A1': 1}), feedback='strict')",
    "match": "m = qw.Arranging(2)\nfor square in ['A1', 'A2', 'B1', 'B2']: m.place(square)\n"
    "m.rules = ['k < 4', 'k ≠ 3', 'k ≠ 2', 'k > 1']\nm",
}
NEW = {"new": "qw.Alterations.preset('adding', seed=1)"}
CHANGES = {
    "imports": FIRST["imports"].replace("len(str(m))", "len(str(m)) + (m == 3)"),
    "helped": f"{FIRST['helped']}  # With the new helper.",
    "plain": FIRST["plain"].replace("['m + 1'] * 5", "['m + 3'] + ['m + 1'] * 4"),
    "strict": FIRST["strict"].replace("k > 3", "k > 4"),
}
ADDED = {"imports": FIRST["imports"]} | NEW | FIRST
EDITIONS = {"first": FIRST, "added": ADDED, "changed": ADDED | CHANGES, "empty": {}}


def notebook(cells):
    """Its cells have new ids each time, as when a program writes it."""
    head = r"# Euler's $\varphi(n^2)$" + f"\n\n$${WIDE}$$\n\n$$x$$"
    code = [nbformat.v4.new_code_cell(text, metadata={"tags": [k]}) for k, text in cells]
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(head), *code])


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """Yields the way to put an edition online, which returns the page's address."""
    root = tmp_path_factory.mktemp("host")

    nbformat.write(notebook([*FIRST.items(), *NEW.items(), *CHANGES.items()]), root / "all.ipynb")
    execute(root / "all.ipynb")
    run = nbformat.read(root / "all.ipynb", 4).cells[1:]

    def put(name):
        if not (made := root / name).exists():
            book = notebook(EDITIONS[name].items())
            for cell in book.cells[1:]:
                ran = next(one for one in run if one.source == cell.source)
                cell.update(outputs=ran.outputs, execution_count=ran.execution_count)
            nbformat.write(book, root / "post.ipynb")
            publish([root / "post.ipynb"], made)
        shutil.rmtree(root / "blog", ignore_errors=True)
        shutil.copytree(made, root / "blog/games", copy_function=shutil.copy)
        return f"{url}/blog/games/"

    with nginx(root, more="etag off; if_modified_since off; expires -1;") as url:
        yield put


class Board(PageBoard):
    def __init__(self, page, name=None):
        super().__init__(page, name)
        self.changes, self.guide = map(self.figure.locator, (".qw-changes p", ".qw-guide p"))

    def other_game(self, words):
        self.figure.get_by_text("Your other games").click()
        self.figure.get_by_role("button", name=re.compile(words)).first.click()

    def play(self, game, square):
        """Move by the row's rule, in the page and here."""
        [chosen] = (one for one in game.moves() if (one.rule, one.to) == ("row", square))
        tap(self.square(square))
        if len({one.value for one in game.moves() if one.to == square}) > 1:
            tap(self.section("doubt").get_by_role("button", name=re.compile("by row")))
        self.expect_awake()
        self.expect_square(square, f"player {game.turn}")
        game.play(chosen)


def plain():
    return qw.Alterations(["m + 1"] * 5, ["m + 2"] * 5, START, 1)


def helped():
    """The first edition's game, for as long as its integers have one digit."""
    return qw.Alterations(["m + 1"] * 5, ["m + 5"] * 5, START, 1)


def moves_in(game):
    return [str(step) for step in game.history if step.edits is None]


def test_a_reader_comes_back_to_a_page_that_has_changed(host, reader, tmp_path):
    page = reader(host("first"), **PHONE)
    games = {"plain": plain(), "helped": helped()}
    for name, game in games.items():
        Board(page, name).play(game, "C1")
    Board(page, "strict").write("A2", 2)

    host("added")
    page.reload()
    for name in games:
        Board(page, name).expect_square("C1", "player 1")
    Board(page, "strict").expect_square("A2", 2)
    assert page.locator(".qw-changes").count() == 0
    expect(Board(page, "new").action("Start over")).to_be_disabled()

    host("changed")
    page.reload()
    board, game = Board(page, "plain"), games["plain"]
    expect(board.changes).to_contain_text(re.compile("has changed.*Row A is “m . 1” here.*m . 3"))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert serious_violations(page, ".celltag_plain figure") == []
    board.play(game, "C5")
    assert moves_in(board.download(tmp_path)) == moves_in(game)
    board.action("Go to the new board").click()
    page.reload()
    expect(board.square("C1")).not_to_have_accessible_name(re.compile("player"))
    expect(board.changes).to_have_count(0)
    board.other_game("on the earlier board")
    board.expect_square("C5", "player 2")

    # The browser has kept the helper as it was, so 3 still becomes 4, and not 5.
    board, game = Board(page, "helped"), games["helped"]
    expect(board.changes).to_contain_text("The code behind row A, row B")
    for square in ("C5", "C4", "B5"):
        board.play(game, square)
    assert moves_in(board.download(tmp_path)) == moves_in(game)

    host("empty")
    page.reload()
    expect(page.locator("main > figure")).to_contain_text("none of this page's boards")
    page.locator("main > figure").get_by_role("button", name="Puzzle on the earlier").click()
    left = Board(page)
    left.expect_square("A2", 2)
    assert left.root.locator('[data-key="hint"]').count() == 0


def test_a_frame_keeps_its_board_when_another_is_added_above(host, reader):
    board = Board(reader(host("first"), **CLIPBOARD), "strict")
    board.action("Embed").click()
    code = board.figure.locator(".qw-offer input").input_value()
    host("added")
    framed = reader(re.search('src="(.*?)"', code)[1])
    expect(framed.locator(".qw-title")).to_contain_text("Arranging Numbers")
    expect(framed.locator("[data-square]")).to_have_count(9)


def old_links(links, page):
    """Open links of the first edition on the changed one."""
    page.goto(links["strict"])
    board = Board(page, "strict")
    board.expect_square("A2", 2)
    expect(board.changes).to_contain_text("Rule 1 is “k > 3” here, and “k > 4” on the page's")
    assert board.root.locator('[data-key="hint"], [data-section="faults"]').count() == 0

    page.goto(links["helped"])
    board, game = Board(page, "helped"), helped()
    game.play(next(one for one in game.moves() if (one.rule, one.to) == ("row", "C1")))
    expect(board.changes).to_contain_text(re.compile("may have changed.*lacks the code of row A"))
    assert "the page that it was made for" not in page.inner_text("main")
    board.action("Play on with the page's code").click()
    expect(board.changes).to_have_count(0)
    board.play(game, "C5")
    board.action("Play both sides").click()
    board.play(game, "C4")
    expect(board.root.locator(".qw-open")).to_have_count(3)  # Now 3 becomes 5, which goes nowhere.
    assert page.locator("main > figure").count() == 0


def test_old_links_open_on_their_own_boards_and_say_what_has_changed(host, reader):
    page = reader(host("first"), **PHONE, **CLIPBOARD)
    Board(page, "helped").play(helped(), "C1")
    Board(page, "strict").write("A2", 2)
    links = {name: Board(page, name).copy_link() for name in ("helped", "strict")}
    old_links(links, reader(host("changed"), **PHONE))


def test_the_games_and_links_of_release_2_open(host, reader):
    stored, page = json.loads(RELEASE_2.read_bytes()), reader(address := host("added"))
    page.evaluate("(entries) => Object.assign(localStorage, entries)", stored["kept"])
    page.reload()
    for name in ("plain", "helped"):
        Board(page, name).expect_square("C1", "player 1")
    Board(page, "strict").expect_square("A2", 2)
    for name in ("plain", "strict"):
        expect(Board(page, name).changes).to_have_count(0)
    Board(page, "plain").other_game("from a link")
    Board(page, "plain").expect_square("C5", "player 2")

    page = reader(host("changed"), **PHONE)
    page.evaluate("(entries) => Object.assign(localStorage, entries)", stored["kept"])
    page.reload()
    expect(Board(page, "plain").changes).to_contain_text("The author has changed this board")
    old_links({name: address + link for name, link in stored["links"].items()}, page)


def test_two_friends_have_their_sides_and_a_second_game_stays_apart(host, reader):
    game, ann = plain(), Board(reader(host("first"), **PHONE, **CLIPBOARD), "plain")
    ann.play(game, "C1")
    invitation = ann.copy_link()
    expect(ann.guide).to_contain_text("You are player 1. Once you have sent your link, open")
    ben = Board(reader(invitation, **PHONE, **CLIPBOARD), "plain")
    expect(ben.guide).to_have_text(
        re.compile("You are player 2. Your friend.* turns 1 into 2 by row A.* C1. It is your move")
    )
    expect(ben.guide).to_be_in_viewport()
    assert ben.figure.get_by_role("button", name="Undo").count() == 0
    ben.play(game.copy(), "A3")
    ben.action("Undo my move").click()
    ben.expect_square("C3", "player 2")
    ben.expect_square("C1", "player 1")
    expect(ben.action("Undo my move")).to_have_count(0)
    ben.play(game, "C5")
    expect(ben.guide).to_contain_text("Now copy a link")
    tap(ben.square("C4"))
    expect(ben.notice).to_contain_text("not your turn")

    ann.page.goto(answer := ben.copy_link("Copy a link"))
    ann.play(game, "C4")
    ann.page.goto(qw.link(other := plain(), host("first")))
    ann.expect_square("A1", "player 1")
    ann.play(other, "D1")
    ann.other_game("with a friend, as player 1")
    ann.expect_square("C4", "player 1")
    assert ann.page.url == answer
    ann.action("Close link").click()
    ann.action("Go to the latest position").click()
    ann.expect_square("C4", "player 1")


def test_two_friends_fill_their_grids_at_once(host, reader):
    def give(board, square, number):
        board.square(square).click()
        with board.change():
            board.root.locator(f'.qw-tray [data-key="{number}"]').click()

    def submit(board):
        board.tool("submit").click()
        with board.change():
            board.tool("confirm").click()

    ann = Board(reader(host("first"), **PHONE, **CLIPBOARD), "match")
    give(ann, "A1", 1)
    ben = Board(reader(ann.copy_link(), **CLIPBOARD), "match")
    expect(ben.guide).to_contain_text("Your friend gave you a number. It is your move.")
    give(ben, "B2", 4)
    expect(ben.guide).to_contain_text("both fill your grids at once")
    ann.page.goto(ben.copy_link())
    ben.write("A2", 2)
    ann.write("A2", 2)
    ann.write("B1", 3)
    submit(ann)
    ben.page.goto(ann.copy_link())
    expect(ben.guide).to_contain_text("Your friend has submitted a grid, which is sealed")
    ben.expect_square("A2", 2)
    submit(ben)
    ann.page.goto(ben.copy_link())
    expect(ann.guide).to_contain_text("so that your friend sees the end")
    ben.page.goto(ann.copy_link())
    for board in (ann, ben):
        expect(board.status).to_contain_text("Player 1 wins, 3 squares to 2")
        expect(board.figure.get_by_role("alert")).to_have_count(0)


def test_the_title_a_wide_formula_and_a_lost_connection_on_a_phone(host, reader):
    page = reader(host("first"), **PHONE)
    expect(page).to_have_title("Euler's φ(n²)")
    expect(formulas := page.locator("mjx-container[display]")).to_have_count(2)
    for formula, is_wide in zip(formulas.all(), (True, False), strict=True):
        shaded = formula.screenshot()
        formula.evaluate("(formula) => { formula.style.background = 'none' }")
        assert (formula.screenshot() != shaded) == is_wide

    page.context.set_offline(True)
    for name in ("plain", "helped"):
        tap((board := Board(page, name)).status)
        expect(board.figure.get_by_role("alert")).to_contain_text("could not be fetched")
    page.context.set_offline(False)
    tap(board.status)
    board.expect_awake()
    expect(page.get_by_role("alert")).to_have_count(0)
