"""Published notebooks whose cells a reader changes and runs, served from a sub-path."""

import json
import re
import warnings

import nbformat
import pytest
from playwright.sync_api import expect

from quetwidgets.classroom.notebooks import notebook_folder
from quetwidgets.web.publish.publish import publish
from tests.browser.chromium import new_page
from tests.browser.nginx import nginx
from tests.browser.servers import LiveBoard
from tests.browser.test_pages import serious_violations
from tests.browser.test_playing import CLIPBOARD, PHONE

pytestmark = pytest.mark.dev

LESSONS = sorted(notebook_folder().glob("lesson-*.ipynb"))
TOUR = notebook_folder() / "tour.ipynb"
POST = [
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nimport quetwidgets as qw",
    ("secret = 'hunter2'", "remove-cell"),
    "g = qw.Alterations(['m + 1'] * 5, ['m + 3'] * 5, [('A1', 1), ('C3', 1)])\ng",
    "g.rows['B'] = 'm + 3'\ng",
    "plt.plot([1, 2]);",
    "len(secret)",
    "from ipywidgets import Dropdown\n"
    "pick = Dropdown(options=['live', 'strict'], description='tell')\n"
    "board = qw.Board(qw.Puzzle(2, {1}, {'A1': 2}), arrows=[('A1', 'B2')])\n"
    "pick.observe(lambda change: setattr(board, 'feedback', change.new), 'value')\n"
    "display(pick, board)",
    "print('the end')",
]
APART = [
    "import quetwidgets as qw, ipywidgets as w\nc = w.IntSlider(1, 0, 6)\nc",
    "rows = [lambda m: m * m + c.value, *['m + 1'] * 3]\n"
    "g = qw.Alterations(rows, ['m + 2'] * 4, [('A1', 2), ('C3', 1)])\ng",
    "print(len(g.moves()))",
    "w.VBox([w.IntSlider(4)])",
    "",
]


def write(file, sources):
    cells = []
    for source, *tags in (one if isinstance(one, tuple) else (one,) for one in sources):
        cells.append(nbformat.v4.new_code_cell(source, metadata={"tags": tags}))
    cells.append(nbformat.v4.new_markdown_cell("Thanks. <!-- hunter2 -->"))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), file)
    return file


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The host's address, its folder, and what publishing has told the author."""
    root = tmp_path_factory.mktemp("host")
    with warnings.catch_warnings(record=True, action="always") as notes:
        publish([TOUR, *LESSONS], root / "course")
        publish([write(root / "post.ipynb", POST)], root / "blog", execute=True)
        publish([write(root / "apart.ipynb", APART)], root / "apart", execute=True)
    with nginx(root) as url:
        yield url, root, [str(note.message) for note in notes]


@pytest.fixture
def visit(browser, site):
    pages = []

    def opened(path, **options):
        pages.append(page := new_page(browser, **options))
        page.asked = []
        page.context.on("request", lambda request: page.asked.append(request.url))
        page.goto(f"{site[0]}/{path}")
        return page

    yield opened
    for page in pages:
        page.context.close()
        assert not page.errors
        assert all(url.startswith((site[0], "data:", "blob:")) for url in page.asked)


class Cell:
    def __init__(self, page, text):
        found = page.locator(".code_cell", has=page.locator(".input", has_text=text)).first
        self.page, self.root = (
            page,
            page.locator("." + re.search(r"celltag_qw-cell-\d+", found.get_attribute("class"))[0]),
        )
        self.status, self.shown = self.root.locator(".qw-run p"), self.root.locator(".qw-outputs")

    def button(self, name):
        return self.root.locator(".qw-run").get_by_role("button", name=name)

    def type(self, code):
        if not self.root.get_by_role("textbox").count():
            self.root.locator(".input pre").click()
        self.root.get_by_role("textbox").fill(code)

    def run(self, code=None):
        if code is None:
            self.button("Run").click()
        else:
            self.type(code)
            self.page.keyboard.press("Shift+Enter")
        expect(self.button("Run")).to_be_visible(timeout=120_000)
        return self.shown

    def wait_for_python(self):
        expect(self.root.locator("[data-state=awake]")).to_be_visible(timeout=120_000)

    @property
    def board(self):
        return LiveBoard(self.root.locator(".qw:visible").first)


def test_a_reader_starts_in_the_middle_of_the_tour_and_comes_back(visit):
    page = visit("course/")
    first, rule = Cell(page, "IntSlider(2"), Cell(page, "k % 4 == 3")
    expect(first.board.status).to_contain_text("Every rule holds")
    first.board.expect_square("A3", "9, colored 1")
    assert not [url for url in page.asked if url.endswith(".bin")]
    first.board.square("D3").drag_to(first.board.square("D4"))
    first.wait_for_python()
    first.board.expect_square("D4", 12)
    code = "def small(k):\n    return len(str(k)) < 2\na.rules[6] = small\nprint('<b>', a.grid[3])"
    expect(rule.run(code)).to_have_text("<b> [10, 11, 13, 12]")
    first.board.expect_square("D2", "11.*breaks rule 6")
    page.get_by_role("slider").press("ArrowRight")
    first.board.expect_square("B1", "2.*breaks rule 3.*colored 2")
    assert not serious_violations(page, "main")
    page.reload()
    expect(rule.root).to_contain_text("def small(k)")
    expect(rule.shown).to_have_text("<b> [10, 11, 13, 12]")
    expect(page.get_by_role("slider")).to_have_value("3")
    page.get_by_role("slider").press("ArrowRight")
    first.wait_for_python()
    first.board.expect_square("A3", "9, colored 1")
    first.board.expect_square("D2", "11.*breaks rule 6")
    first.board.tool("undo").click()
    expect(page.get_by_role("slider")).to_have_value("3")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download notebook").click()
    book = nbformat.read(download.value.path(), 4)
    nbformat.validate(book)
    theirs = [cell.source for cell in nbformat.read(TOUR, 4).cells]
    assert [cell.source for cell in book.cells] == [*theirs[:5], code, *theirs[6:]]
    rule.button("Put back").click()
    expect(first.board.item("rules", 6)).to_contain_text("k % 4 == 3")
    expect(rule.root).not_to_contain_text("small")
    first.board.expect_square("D4", 12)


def test_every_kind_of_output_and_a_runaway_on_a_phone(visit):
    page = visit("blog/", **PHONE)
    top, cell = Cell(page, "qw.Alterations("), Cell(page, "the end")
    expect(top.board.root.locator('[data-rule="B"]')).to_have_attribute(
        "title", re.compile("m . 1")
    )
    top.board.square("A3").tap()
    top.wait_for_python()
    top.board.expect_square("A1", 2)
    cell.root.locator(".input pre").tap()
    cell.root.get_by_role("textbox").fill("")
    page.keyboard.type("for k in (1, 2):\nprint(k)")
    expect(cell.root.get_by_role("textbox")).to_have_value("for k in (1, 2):\n    print(k)")
    expect(cell.root.locator(".input .k").first).to_have_text("for")
    expect(cell.run()).to_have_text("1\n2")
    expect(cell.run("qw.formula('floor(m/2)')").get_by_role("img")).to_be_visible()
    expect(cell.run("x = 1\nx / zero")).to_contain_text("Line 2: x / zero\nNameError")
    expect(cell.run("g.rows['E'] = 'm - m'")).to_contain_text("often gives 0")
    forged = "class X:\n    _repr_html_ = __repr__ = lambda _: '<img src=x>'\nX()"
    expect(cell.run(forged)).to_have_text("<img src=x>")
    cell.run("qw.Puzzle(2, 'k > 0')")
    cell.board.write("A1", 3)
    cell.type("print('going')\nwhile True: pass")
    cell.button("Run").tap()
    expect(cell.status).to_have_text("Running…")
    cell.button("Stop").click()
    expect(cell.status).to_contain_text("stopped")
    cell.board.expect_square("A1", 3)
    expect(cell.run("g.grid[0][0], g.rows['E'].label")).to_have_text("(2, 'm - m')")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_cell_that_never_ends_is_stopped_by_itself(visit):
    page = visit("blog/")
    page.clock.install()
    page.reload()
    cell = Cell(page, "the end")
    cell.type("print('going')\nwhile True: pass")
    page.keyboard.press("Shift+Enter")
    expect(cell.status).to_have_text("Running…", timeout=120_000)
    page.clock.run_for(21_000)
    expect(cell.status).to_contain_text("stopped after 20 s")


def test_what_cannot_run_says_why_and_what_was_removed_stays_out(visit, site):
    page = visit("blog/")
    plot, hidden = Cell(page, "plt.plot"), Cell(page, "len(secret)")
    plot.run(), hidden.run()
    expect(plot.status).to_contain_text("uses matplotlib")
    expect(plot.root.locator("img")).to_be_visible()
    expect(hidden.status).to_contain_text("uses secret, which no published cell defines")
    expect(hidden.root).to_contain_text("7")
    told = "\n".join(site[2])
    assert re.search("cell 5.*matplotlib", told) and re.search("cell 6.*uses secret", told)
    assert told.count("readers can't run") == 2
    assert not any(b"hunter2" in f.read_bytes() for f in (site[1] / "blog").rglob("*.*"))
    board = Cell(page, "Dropdown(").board
    board.expect_square("A1", "2, given, arrow to B2")
    page.get_by_role("combobox", name="tell").select_option("strict")
    expect(board.tool("submit")).to_be_visible()


def test_a_board_follows_a_slider_in_another_cell_also_after_a_reload(visit):
    page = visit("apart/")
    assert page.locator(".code_cell").count() == 4
    cell = Cell(page, "qw.Alterations(")
    page.get_by_role("slider").fill("3")
    cell.wait_for_python()
    expect(cell.board.item("options", "row")).to_contain_text("7")
    page.reload()
    cell.board.square("A2").click()
    cell.wait_for_python()
    cell.board.expect_square("A1", 7)
    page.get_by_role("button", name="Show this cell's widgets").click()
    expect(page.get_by_role("slider").nth(1)).to_have_value("4")


def test_a_friends_reply_opens_though_the_boards_cell_has_been_changed(visit):
    def link_from(figure):
        expect(figure).to_have_attribute("data-state", "awake", timeout=120_000)
        figure.get_by_role("button", name="Copy link").click()
        return figure.get_by_label("Link to this position").input_value().split("/", 3)[3]

    page = visit("apart/", **CLIPBOARD)
    cell = Cell(page, "qw.Alterations(")
    cell.run(APART[1].replace("c.value", "3"))
    expect(Cell(page, "print(").status).to_contain_text("You have changed the code above")
    cell.board.square("A2").click()
    cell.board.expect_square("A1", 7)
    friend = visit(link_from(cell.root.locator("figure:visible")), **CLIPBOARD)
    theirs = Cell(friend, "qw.Alterations(")
    theirs.wait_for_python()
    theirs.board.square("C1").click()
    theirs.board.expect_square("C1", "player 2")
    reply = link_from(theirs.root.locator("figure"))
    for arrive in (lambda: page.evaluate("a => location.assign(`/${a}`)", reply), page.reload):
        arrive()
        top = page.locator("figure:visible").first
        expect(top).to_contain_text("You are player 1. Your friend has moved", timeout=120_000)
        LiveBoard(top.locator(".qw:visible").last).expect_square("C1", "player 2")


def test_edits_outlast_a_new_edition(visit, site):
    page = visit("blog/")
    Cell(page, "the end").type("print('mine')")
    Cell(page, "len(secret)").type("'dropped'")
    edition = write(site[1] / "post.ipynb", ["import math", POST[-1]])
    publish([edition], site[1] / "later", execute=True)
    page.route(
        "**/blog/**", lambda route: route.continue_(url=route.request.url.replace("blog", "later"))
    )
    page.reload()
    expect(Cell(page, "mine").button("Put back")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download notebook").click()
    assert json.loads(download.value.path().read_bytes())["cells"][-1]["source"] == "'dropped'"


def test_the_tour_and_the_lessons_run_from_top_to_bottom(visit):
    """Each cell shows what it showed in Jupyter, and a board what it showed before the run."""
    for path in (TOUR, *LESSONS):
        page = visit(f"course/{'' if path is TOUR else path.stem + '.html'}")
        theirs = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        for index, original in enumerate(theirs):
            root = page.locator(f".celltag_qw-cell-{index}")
            before = root.locator(".qw-status").all_inner_texts()
            root.get_by_role("button", name="Run").click()
            expect(root.get_by_role("button", name="Put back")).to_be_visible(timeout=120_000)
            assert not root.locator(".qw-error, .qw-warning").all_inner_texts(), original.source
            expect(root.locator(".qw-status:visible")).to_have_text(before)
            for output in original.outputs:
                if output.output_type == "execute_result" and "text/html" not in output.data:
                    shown = root.locator(".qw-result").inner_text()
                    assert shown.replace(" ", "").replace("\n", "") == "".join(
                        output.data["text/plain"].split()
                    )
        if path is LESSONS[0]:
            cell = Cell(page, "multiple_of_3")
            attempt = 'qw.exercise("multiple_of_3").check(lambda k: k % {} == 0)'
            expect(cell.run(attempt.format(6))).to_contain_text("3")
            expect(cell.run(attempt.format(3))).to_contain_text("Right!")
        page.close()
