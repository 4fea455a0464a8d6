"""Pages that run the engine itself, with the network cut: a file, and a published tour.

Starting Python is what takes the time, so most tests share one visit to the tour, in their order.
"""

import gzip
import io
import json
import os
import random
import re
import sys
import zipfile
from unittest import mock

import nbformat
import pytest
import sympy
from playwright.sync_api import expect

import quetwidgets as qw
from quetwidgets.classroom.notebooks import TOUR, notebook_folder
from quetwidgets.core.work import run
from quetwidgets.web.play import runtime
from quetwidgets.web.publish.publish import publish
from tests.browser.chromium import new_page
from tests.browser.firefox import firefox
from tests.browser.nginx import nginx
from tests.browser.servers import LiveBoard
from tests.browser.test_pages import serious_violations
from tests.support.execute_notebooks import execute
from tests.support.hands import Hands
from tests.support.rule_warnings import may_warn, warns
from tests.support.soak import offered

pytestmark = pytest.mark.dev

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
AUTHOR = """
import quetwidgets as qw
from fractions import Fraction

BASE = 7

def digit_sum(m):
    return abs(m) % BASE + (digit_sum(abs(m) // BASE) if m else 0)

def torus():
    rows = [lambda m: m + digit_sum(m), lambda m: {m + 1, int(Fraction(3 * m, 2))}, "m^2 - 5"]
    columns = [lambda m, at: digit_sum(m) + sum(at.neighbors), qw.alter.phi, lambda m: 7 * m - 1]
    return qw.Alterations([*rows, "sigma(m)"], [*columns, "floor(sqrt(m^2 + 9))"], seed=2)

def arrangement():
    game = qw.Arrangement.random(3, seed=1)
    game.rules[1] = lambda k: digit_sum(k) > 1
    game.rules[2] = lambda k, at: digit_sum(k + sum(at.row)) != 3
    return game

def puzzle():
    game = arrangement()
    game.fill_rules()
    return game.puzzle({"A1": 5})

def ring():
    rule = qw.pairwise(lambda a, b: digit_sum(a + b) != 3)
    game = qw.Puzzle(qw.Grid(1, 8, wrap=True), rule, {"A1": 5})
    game.rules[2] = lambda k, at: digit_sum(k + at.row[0]) != 3
    return game

def kings():
    return qw.Arrangement(qw.Grid(2, 4, diagonals=True), qw.pairwise(lambda a, b: abs(a - b) > 1))
"""
BOARDS = {
    "torus": "torus()",
    "arrangement": "arrangement()",
    "puzzle": "puzzle()",
    "ring": "ring()",
    "kings": "kings()",
    "match": "qw.Arranging(2)",
    "sample": "qw.Alterations.sample(start=[('A1', 10**15 + 37), ('D4', 99)], first=1, seed=1)",
    "practice": "qw.Board(torus(), practice=True)",
}
# Lets a test see every view, and send intents that no control offers.
TAP_WORKER = """window.workers = [], window.views = {};
window.Worker = class extends Worker { constructor(...options) {
    super(...options);
    workers.push(this);
    this.addEventListener("message", ({ data }) => {
        const reply = JSON.parse(data.reply ?? "{}");
        if (reply.view) views[reply.board] = JSON.parse(reply.view);
        if (reply.ack === "test") window.answered();
    });
} }"""
SEND = """async ([board, intent]) => {
    const message = { board, intent: { ...intent, id: "test", rev: views[board].rev } };
    workers[0].postMessage(JSON.stringify(message));
    await new Promise((done) => { window.answered = done });
    return JSON.stringify(views[board]);
}"""
# What these do depends on the clock or on luck.
UNREPEATABLE = {"hint", "solve", "explain", "rate", "blunder", "replay", "opponent", "deal", "fill"}


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    """The author's functions, as a file of theirs."""
    (file := tmp_path_factory.mktemp("author") / "author.py").write_text(AUTHOR)
    names = {"__name__": "__main__"}
    exec(compile(AUTHOR, str(file), "exec"), names)
    return names


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("host")


@pytest.fixture(scope="module")
def site(folder):
    """The tour, with the author's boards after it, far from the root of a stock nginx."""
    tour = nbformat.read(notebook_folder() / TOUR, 4)
    tour.cells.append(nbformat.v4.new_code_cell(AUTHOR))
    for name, code in BOARDS.items():
        tour.cells.append(nbformat.v4.new_code_cell(code, metadata={"tags": [name]}))
    nbformat.write(tour, folder / TOUR)
    execute(folder / TOUR)
    with warns("loses its links"):
        publish([folder / TOUR], folder / "a b/games")
    with nginx(folder) as host:
        yield f"{host}/a%20b/games/"


@pytest.fixture(scope="module")
def torus_file(author, folder):
    qw.export(author["torus"](), folder / "torus.html", play=True)
    return folder / "torus.html"


def visiting(browser):
    """Yields the way to open an address in a browser of its own."""
    pages = []

    def open_page(address, **options):
        pages.append(page := new_page(browser, **options))
        page.asked = []
        page.context.on("request", lambda request: page.asked.append(request.url))
        page.add_init_script(TAP_WORKER)
        page.goto(address if isinstance(address, str) else address.as_uri())
        return page

    yield open_page
    for page in pages:
        page.context.close()
        assert (page.errors, page.outside) == ([], [])


@pytest.fixture
def reader(browser):
    yield from visiting(browser)


@pytest.fixture(scope="module")
def tour(browser, site):
    """One visit, on a phone."""
    for open_page in visiting(browser):
        yield open_page(site, **PHONE, **CLIPBOARD)


class PageBoard(LiveBoard):
    def __init__(self, page, name=None):
        self.figure = page.locator(f".celltag_{name} figure" if name else "figure.qw-play").first
        super().__init__(self.figure.locator(".qw"))

    def action(self, name):
        return self.figure.get_by_role("button", name=name, exact=True)

    def expect_awake(self):
        expect(self.figure).to_have_attribute("data-state", "awake", timeout=120_000)

    def afresh(self):
        if self.action("Start over").is_enabled():
            self.action("Start over").click()
            self.action("Yes, start over").click()
            self.expect_awake()
        return self

    def download(self, folder):
        with self.page.expect_download() as coming:
            self.action("Download").click()
        coming.value.save_as(folder / "download.json")
        with may_warn("Files hold no code"):
            return qw.load(folder / "download.json")

    def copy_link(self, button="Copy link"):
        self.action(button).click()
        self.expect_awake()
        expect(self.figure.locator(".qw-offer")).to_contain_text("Copied")
        return self.page.evaluate("navigator.clipboard.readText()")


def click(thing):
    thing.click()


def tap(thing):
    thing.page.wait_for_timeout(420)  # Sooner, it could be the rest of a double tap.
    thing.tap()


def plainest(game):
    """The first move to the square that the fewest moves reach."""
    ends = [option.to for option in game.moves()]
    return min(game.moves(), key=lambda option: ends.count(option.to))


def move(board, game, press=click):
    """Make one move, in the page and here."""
    chosen, marked = plainest(game), board.root.locator(".qw-open").evaluate_all(NAMES)
    assert set(marked) == {option.to for option in game.moves()}
    press(board.square(chosen.to))
    if len({option.value for option in game.moves() if option.to == chosen.to}) > 1:
        press(board.item("doubt", 0))
    board.expect_awake()
    board.expect_square(chosen.to, f"player {game.turn}")
    game.play(chosen)


NAMES = "squares => squares.map((square) => square.dataset.square)"


def finish_torus(board, game, press=click):
    while game.moves():
        move(board, game, press)
    expect(board.status).to_contain_text(f"Player {game.outcome.winner} wins")


def finish_match(board, press=click):
    """From the hidden grid to the end, as two people."""
    for _ in (1, 2):
        with board.change():
            press(board.square("A1"))
            press(board.root.locator('.qw-tray [data-key="1"]'))
    for _ in (1, 2):
        for key in ("ready", "submit", "confirm"):
            press(board.tool(key))
    expect(board.status).to_contain_text("A draw: both players score 1")


def test_the_torus_from_a_file_on_a_phone_over_a_reload(reader, author, torus_file, tmp_path):
    game, page = author["torus"](), reader(torus_file, **PHONE)
    board = PageBoard(page)
    assert board.figure.get_attribute("data-state") == "waking"
    move(board, game)
    move(board, game, tap)
    page.reload()
    board.expect_awake()
    board.expect_square(game.history[-1].to, "player")
    finish_torus(board, game, tap)
    assert board.download(tmp_path).history == game.history
    assert {url for url in page.asked if not url.startswith(("data:", "blob:"))} == {page.url}
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert torus_file.stat().st_size < 10_000_000
    tap(board.action("Start over"))
    tap(board.action("Yes, start over"))
    move(board, author["torus"](), tap)


def test_what_a_page_imports_as_it_starts_is_compiled_beforehand():
    engine = run(runtime.building(sympy=False), "Packing")["engine"]
    names = zipfile.ZipFile(io.BytesIO(gzip.decompress(engine))).namelist()
    assert {"typing.pyc", "quetwidgets/games.pyc", "quetwidgets/alterations/game.pyc"} <= {*names}


def test_a_match_from_a_file_with_a_helper_and_without_its_hidden_grid(reader, author, tmp_path):
    game, digit_sum = qw.Arranging(2), author["digit_sum"]
    for square in ("A1", "A2", "B1", "B2"):
        game.place(square)
    game.rules[1] = lambda k, at: digit_sum(k) + at.n > 3
    game.fill_rules()
    # Without Node, nothing is compiled beforehand.
    with mock.patch.dict(os.environ, PATH=""):
        qw.export(game, tmp_path / "match.html", play=True)
    board = PageBoard(reader(tmp_path / "match.html"))
    board.expect_awake()
    finish_match(board)
    assert not any(board.download(tmp_path).position.cells)


def test_a_page_with_no_script_or_cut_short_says_so(reader, torus_file, tmp_path):
    page = reader(torus_file, java_script_enabled=False)
    expect(page.get_by_alt_text(re.compile("Integer-Alterations.*digit_sum", re.S))).to_be_visible()
    (tmp_path / "cut.html").write_bytes(torus_file.read_bytes()[:5_000_000])
    expect(reader(tmp_path / "cut.html").get_by_role("alert")).to_contain_text("cut short")


def test_the_published_tour_fetches_its_runtime_once_and_only_to_play(tour, author):
    tour.wait_for_load_state("networkidle")
    assert tour.locator(".qw").count() >= 10
    sizes = tour.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
    assert 0 < sum(sizes) < 1_000_000 and not any(url.endswith(".bin") for url in tour.asked)
    assert tour.evaluate("document.documentElement.scrollWidth") == 390

    # The first click finds the connection lost, and is kept all the same.
    board, game = PageBoard(tour, "torus"), author["torus"]()
    tour.context.set_offline(True)
    tap(board.square(plainest(game).to))
    expect(board.figure.get_by_role("alert")).to_contain_text("Check the connection")
    tour.context.set_offline(False)
    tour.asked.clear()
    tap(board.status)
    board.expect_awake()
    board.expect_square(plainest(game).to, "player")
    game.play(plainest(game))

    finish_torus(board, game, tap)
    match = PageBoard(tour, "match")
    for number, square in enumerate(("A1", "A2", "B1", "B2"), 1):
        tap(match.square(square))
        match.expect_square(square, number)
    tap(match.tool("fill"))
    with match.change():
        tap(match.tool("confirm"))
    finish_match(match, tap)
    parts = [url for url in tour.asked if url.endswith(".bin")]
    assert len(parts) == len(set(parts)) > 0 and tour.evaluate("workers.length") == 1


def test_formulas_hints_the_solver_and_the_computer(tour):
    names = "arrangement", "puzzle", "torus"
    grid, puzzle, torus = (PageBoard(tour, name).afresh() for name in names)
    grid.item("rules", "3").click()
    grid.root.locator("input").press_sequentially("k^2 mod 97 > 0")
    expect(grid.section("picker").locator(".qw-math").first).to_be_visible(timeout=60_000)
    tour.keyboard.press("Enter")
    expect(grid.item("rules", "3").locator(".qw-math")).to_be_visible()

    puzzle.tool("hint").click()
    expect(puzzle.tool("hint")).not_to_have_text("Hint")
    with puzzle.change():
        puzzle.tool("solve").click()
    expect(puzzle.notice).to_contain_text("Undo brings your own grid back")

    torus.tool("opponents").click()
    with torus.change():
        torus.item("opponents", "medium").click()
    if torus.tool("reply").count():
        torus.tool("reply").click()
    else:
        torus.root.locator(".qw-open").first.click()
    expect(torus.root).to_contain_text("Player 2 turns")
    for scheme in ("light", "dark"):
        tour.emulate_media(color_scheme=scheme)
        expect(torus.root).to_have_attribute("data-theme", scheme)
        assert serious_violations(tour, ".celltag_torus") == []


def comparable(view):
    """A browser writes 230.0 as 230, and Pythons differ in the last digit of a sum of widths."""
    text = json.dumps(view | {"rev": 0})
    numbers = json.loads(text, parse_int=float, parse_float=lambda x: round(float(x), 6))
    return json.dumps(numbers, indent=0).splitlines()


def test_over_random_games_every_view_is_the_kernels(tour, author):
    for seed, (name, code) in enumerate(BOARDS.items()):
        shown, dice, board = eval(code, author), random.Random(seed), PageBoard(tour, name).afresh()
        hands = Hands(getattr(shown, "game", shown), practice=name == "practice")
        key = re.search(r"#game=(\w+)", board.copy_link())[1]
        board.afresh()  # A link gives the page a side.
        for _ in range(70):
            if (intent := offered(hands, dice))["do"] not in UNREPEATABLE:
                ours, theirs = tour.evaluate(SEND, [key, intent]), hands.send(intent).view
                assert comparable(json.loads(ours)) == comparable(theirs), (name, intent)
        assert hands.game.revision > 3
        board.afresh()


def test_two_friends_play_by_links(tour, reader, author, site):
    game, first = author["torus"](), PageBoard(tour, "torus").afresh()
    move(first, game)
    second = PageBoard(reader(first.copy_link(), **CLIPBOARD), "torus")
    second.expect_awake()
    expect(second.figure).to_be_in_viewport()
    move(second, game)
    # Pasted into the tab that is open, with the full stop of its sentence.
    tour.goto(f"{second.copy_link()}.")
    first.expect_square(game.history[-1].to, "player")
    move(first, game)
    second.page.goto(qw.link(game, site))
    second.expect_square(game.history[-1].to, "player")
    move(second, game)
    second.page.reload()
    second.expect_awake()
    second.expect_square(game.history[-1].to, "player")
    second.action("Play both sides").click()
    finish_torus(second, game)
    first.action("Close link").click()
    expect(first.square(game.history[2].to)).not_to_have_accessible_name(re.compile("player"))


def submit(board, *numbers):
    for square, k in numbers:
        board.write(square, k)
    board.tool("submit").click()
    with board.change():
        board.tool("confirm").click()


def test_a_match_by_links_shows_no_hidden_grid_and_no_rivals(reader, site, tmp_path):
    game = qw.Arranging(2)
    for square in ("B2", "A1", "B1", "A2"):
        game.place(square)
    with warns("accepts every number"):
        game.rules = ["k > 0"] * 3 + [None]
    early = qw.link(game, site)
    first = PageBoard(reader(early, **CLIPBOARD), "match")
    first.expect_square("B2", 1)
    game.fill_rules()
    game.give("A1", 1), game.give("A1", 2)
    first.page.goto(qw.link(game, site))
    expect(first.figure).to_contain_text("You are player 1. Your friend gave you a number")

    for look_back in (first.page.go_back, first.page.reload):
        look_back()
        first.expect_awake()
        expect(first.figure.get_by_role("alert")).to_contain_text("grid that is now hidden")
        assert first.root.count() == 0
    first.action("Go to the game").click()
    submit(first, ("A2", 3), ("B1", 4))
    kept = first.download(tmp_path)
    assert not any(kept.position.cells) and kept.puzzles[1].score == 1

    second = PageBoard(reader(first.copy_link(), **CLIPBOARD), "match")
    second.expect_awake()
    submit(second, ("A2", 2))
    expect(second.status).to_contain_text("still sealed")
    assert second.download(tmp_path).puzzles[1].score == 1
    first.page.goto(second.copy_link())
    first.page.reload()
    first.expect_awake()
    second.page.goto(first.copy_link())
    for board in (first, second):
        expect(board.status).to_contain_text("Player 1 wins, 3 squares to 2")
    first.page.goto(early)
    first.expect_square("B2", 1)


def test_a_rule_that_gives_other_values_in_the_page_decides_no_game(reader, tmp_path):
    rule = lambda m: m + sys.maxsize.bit_length() + 1  # noqa: E731
    with warns("multiples of 3"):
        game = qw.Alterations([rule] * 3, ["3m"] * 3, [("A1", 1), ("B2", 1)], 1)
    assert game.moves()  # In the page, 1 + 32 would go nowhere, and so would lose.
    qw.export(game, tmp_path / "game.html", play=True)
    board = PageBoard(reader(tmp_path / "game.html"))
    board.expect_awake()
    expect(board.figure.get_by_role("alert")).to_contain_text("gives 33 for 1 in this page's")
    # The author's own answer for 1 is on record, and no later one is.
    move(board, game), move(board, game)
    expect(board.status).to_contain_text("ndecided")
    assert board.download(tmp_path).outcome is None


PROSE = r"""
$\newcommand{\N}{\mathbb{N}}$ From \$5 to \$6, with `$c$`.

$$a \not= b \tag{3}$$

$x \in \N \text{ if $n$ is even}$, $\cancel{2}$, $\boxed{y}$ and $\color{blue}{z}$.

\begin{eqnarray} a &=& b \\ c &=& d \end{eqnarray}

$$\begin{array}{c|c} 1 & 2 \\ \hline 3 & 4 \end{array}$$

<details><summary>Answer</summary>

It is $6 \cdot 7$.

</details>
"""


def test_prose_is_set_as_in_jupyter_from_the_site_itself(reader, site, folder):
    cells = [nbformat.v4.new_markdown_cell(text) for text in (PROSE, r"Later, $\N$.")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "prose.ipynb")
    publish([folder / "prose.ipynb"], folder / "a b/prose")
    page = reader(site.replace("games", "prose"), **PHONE)
    expect(page.locator("mjx-container")).to_have_count(10)
    for part, words in [
        ("mlabeledtr > mtd:first-child", "(3)"),
        ("math[display] mo:text('≠')", "≠"),
        ("menclose[notation=updiagonalstrike]", "2"),
        ("menclose[notation=box]", "y"),
        ("[mathcolor=blue]", "z"),
        ("mtable[columnlines=solid][rowlines=solid]", "1234"),
        ("mtable[columnalign='right center left']", "a=bc=d"),
        ("p:has-text('Later') [mathvariant=double-struck]", "N"),
    ]:
        expect(page.locator(part)).to_have_text(words)
    assert re.findall(r"[$\\]\w*", page.inner_text("main")) == ["$5", "$6", "$c", "$"]
    expect(page.locator("details mjx-container")).to_be_hidden()
    page.wait_for_function("document.fonts.status == 'loaded'")
    assert {"loaded"} == {*page.evaluate("[...document.fonts].map((f) => f.status)")} - {"unloaded"}
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_link_to_a_ring_uses_the_pages_pairwise_rule(tour, author, site):
    game = author["ring"]()
    game.place("A2", 3)
    tour.goto(qw.link(game, site))
    board = PageBoard(tour, "ring")
    board.expect_square("A2", 3)
    expect(board.root).not_to_contain_text("lacks the code")
    board.write("A8", 4)  # Beside the 5, across the join: 9 is 12 in base 7.
    expect(board.root).to_contain_text(re.compile(r"\d \(A[18]\) cannot touch \d \(A[18]\)"))


def test_a_link_that_suits_no_board_gets_its_own_and_a_bad_one_a_message(tour, site):
    game = qw.Alterations(["m + 1"] * 7, ["2m"] * 7, seed=1)
    tour.goto(link := qw.link(game, site))
    expect(tour.locator("main > figure")).to_be_visible()
    move(PageBoard(tour), game)
    for bad, words in [(link[:-20], "missing or has been changed"), (link + "A" * 40_000, "long")]:
        tour.goto(bad)
        expect(tour.get_by_role("alert")).to_contain_text(words)
        expect(tour.get_by_role("alert")).to_be_in_viewport()


def test_a_board_in_another_sites_frame(reader, author, site, folder):
    board = PageBoard(reader(site, **CLIPBOARD), "torus")
    board.action("Embed").click()
    (folder / "blog.html").write_text(board.figure.locator(".qw-offer input").input_value())
    blog = reader(site.replace("127.0.0.1", "localhost").replace("a%20b/games/", "blog.html"))
    move(PageBoard(blog.frame_locator("iframe")), author["torus"]())


def test_a_site_that_is_opened_as_a_file_says_what_it_needs(reader, site, folder):
    unserved = PageBoard(reader(folder / "a b/games/index.html"), "torus")
    unserved.status.click()
    expect(unserved.figure.get_by_role("alert")).to_contain_text("only from a web server")


def wild(m):
    """Tame wherever it is tried beforehand."""
    if m == 498:
        while True:
            pass
    if m == 499:
        return 9**9**9
    if m == 500:
        return sum(range(2**31 - 1)) + sum(range(2**31 - 1))  # No signal reaches it.
    if m == 501:
        return len(bytearray(2**30))
    return int(sympy.nextprime(m))


def test_sympy_comes_along_and_a_runaway_rule_ends_only_the_worker(reader, tmp_path, monkeypatch):
    def game_with(rule):
        start = [("A1", 497), ("F7", 496)]
        return qw.Alterations([rule] * 11, ["m + 2"] * 11, start=start, first=1)

    monkeypatch.setattr(qw.guard, "seconds", 1)
    qw.export(game_with(wild), tmp_path / "wild.html", play=True)
    page, game = reader(tmp_path / "wild.html"), game_with("m + 2")
    board = PageBoard(page)
    board.expect_awake()
    stopped = "was stopped after 1 s"
    # By the columns, the next to move comes to carry 496, 499, 498, 501, 500 and 503.
    for words, workers in [
        *[("499", 1), (stopped, 1), (stopped, 1), ("ran out of memory", 1)],
        *[(stopped, 2), ("509", 2)],
    ]:
        chosen = next(option for option in game.moves() if option.rule == "column")
        board.square(chosen.to).click()
        square = board.square(chosen.to)
        expect(square).to_have_attribute("aria-label", re.compile("player"), timeout=120_000)
        game.play(chosen)
        expect(board.item("options", "row")).to_contain_text(words)
        assert page.evaluate("workers.length") == workers


@pytest.mark.browser
def test_in_firefox(author, torus_file, site, tmp_path):
    game = author["torus"]()

    def play(tab, within):
        square = f'{within} [data-square="{plainest(game).to}"]'
        tab.click(square)
        tab.expect(square, "player", "ariaLabel")
        game.play(plainest(game))

    with firefox(tmp_path) as tab:
        tab.open(torus_file.as_uri())
        play(tab, "")
        tab.open(qw.link(game, site))
        play(tab, ".celltag_torus")
