"""Phones, narrow windows and projectors: what can be read, and what can be seen."""

from functools import partial

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from tests.browser.stage import Stage
from tests.browser.test_toolbar import stays, torus
from tests.support.games import match, one_of_each, played

pytestmark = pytest.mark.dev

# Words by their font, and formulas by their em, each times the scale that it is painted at.
SIZES = """board => {
    const found = [], walker = document.createTreeWalker(board, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const {parentElement: box, data} = walker.currentNode;
        if (!data.trim() || !box.checkVisibility()) continue;
        const {a, b} = box.getScreenCTM?.() ?? {a: 1, b: 0};
        found.push([parseFloat(getComputedStyle(box).fontSize) * Math.hypot(a, b), data]);
    }
    for (const path of board.querySelectorAll("path")) {
        const {a, b} = path.getScreenCTM();
        if (path.checkVisibility()) found.push([1000 * Math.hypot(a, b), "a formula"]);
    }
    return found;
}"""
OVERLAPS = """board => {
    const texts = [...board.querySelectorAll(".qw-scene text")].filter(text => text.textContent);
    const boxes = texts.map(text => text.getBoundingClientRect());
    // A line's box is taller than its letters.
    const meet = (p, q) => p.left + 1 < q.right && q.left + 1 < p.right
        && Math.abs(p.top + p.bottom - q.top - q.bottom) < 0.6 * (p.height + q.height);
    return texts.filter((_, i) => boxes.slice(0, i).some(box => meet(box, boxes[i])))
        .map(text => text.textContent);
}"""


def large_puzzle():
    a = qw.Arrangement.random(6, seed=1)
    a.fill_rules()
    return a.puzzle({"A1": a.position.cells[0]})


def boards():
    """Each game, with the intents to send first."""
    wordy = [qw.Rule(lambda m: int(str(m)[::-1]) + 1, "Reverse the digits, and add one")] * 5
    yield from ((game, [{"do": "select", "square": "C2"}]) for game in one_of_each().values())
    yield from ((game, []) for game in (large_puzzle(), match("ruling"), qw.Alterations(n=4)))
    yield torus(6), [{"do": "rule", "key": "D"}]
    yield qw.Alterations.sample(start=[("E4", 10**30), ("A1", -123456)]), []
    small = played(qw.Alterations(wordy[:4], wordy[:4], seed=2))
    yield small, [{"do": "replay"}, {"do": "step", "by": "1"}]


def shown(page, game, intents, **options):
    board = Stage(page, game, **options)
    for intent in intents:
        board.send(intent)
    return board


@pytest.mark.parametrize(
    ("width", "projector"), [(360, False), (800, False), (1280, False), (800, True), (1280, True)]
)
def test_no_text_is_under_eleven_pixels_and_none_covers_another(page, width, projector):
    page.set_viewport_size({"width": width, "height": 720})
    for game, intents in boards():
        board = shown(page, game, intents, projector=projector)
        sizes = board.root.evaluate(SIZES)
        assert len(sizes) > 20 and [size for size in sizes if size[0] < 10.95] == []
        assert board.root.evaluate(OVERLAPS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_arithmetic_in_the_status_is_not_broken(page):
    board = Stage(page, qw.Arrangement.sample())
    board.hands.panel.say("Some words come first, and then 11 − 6 = 5 and 14 mod 6 = 2 follow.")
    board.send({"do": "select", "square": "A1"})
    lines = """notice => [...notice.querySelectorAll("*")].map(part => {
        const range = new Range();
        range.selectNodeContents(part);
        return [part.textContent, range.getClientRects().length];
    })"""
    for width in range(240, 400, 20):
        page.set_viewport_size({"width": width, "height": 720})
        assert board.notice.evaluate(lines) == [["11 − 6 = 5", 1], ["14 mod 6 = 2", 1]]


def test_on_a_phone_a_question_comes_into_view_and_a_warning_shows_by_the_finger(page):
    page.set_viewport_size({"width": 360, "height": 560})
    board = Stage(page, torus(6))
    board.tool("opponents").click()
    expect(board.section("opponents")).to_be_in_viewport(ratio=0.99)
    board = Stage(page, qw.Arrangement.sample())
    board.hands.panel.do_rule = lambda _: board.hands.panel.say("Not that one.", "bad")
    board.item("rules", 9).click()
    expect(board.root).to_have_attribute("data-echo", "Not that one.")
    expect(board.notice).not_to_be_in_viewport()
    page.keyboard.press("Tab")
    assert board.root.get_attribute("data-echo") is None


@pytest.mark.parametrize("width", [800, 1024])
def test_a_projector_in_a_narrow_place_shows_its_whole_grid_and_every_button(notebook, width):
    page = notebook.page
    size = page.viewport_size
    page.set_viewport_size({"width": width, "height": 720})
    page.evaluate("jupyterapp.shell.expandLeft()")
    try:
        for game in ("qw.Alterations.sample(seed=1)", "qw.Arrangement.random(6, seed=1)"):
            notebook.clear()
            board = notebook.board(f"qw.Board({game}, projector=True)")
            board.root.evaluate("board => board.scrollIntoView()")
            buttons = board.root.locator(".qw-tools button:visible").all()
            for part in (board.square("A1"), board.square("F6"), *buttons):
                expect(part).to_be_in_viewport(ratio=0.98)
    finally:
        page.evaluate("jupyterapp.shell.collapseLeft()")
        page.set_viewport_size(size)


@pytest.mark.parametrize("width", [360, 900, 1280])
def test_a_replay_s_stop_button_is_on_one_line(page, width):
    page.set_viewport_size({"width": width, "height": 720})
    board = Stage(page, played(qw.Alterations.preset("tiny", seed=1)), projector=True)
    board.hands.send = partial(board.hands.send, wait=False)
    board.send({"do": "replay"})
    box = board.root.locator(".qw-busy button").bounding_box()
    assert box["width"] > box["height"]


def test_a_projector_beside_the_file_browser_shows_the_tray_and_names_the_table(notebook):
    page = notebook.page
    size = page.viewport_size
    page.set_viewport_size({"width": 1280, "height": 720})
    page.evaluate("jupyterapp.shell.expandLeft()")
    try:
        board = notebook.board(
            "a = qw.Arrangement.random(6, seed=1); a.fill_rules()\n"
            "qw.Board(a.puzzle({'A1': a.position.cells[0]}), projector=True)"
        )
        board.root.scroll_into_view_if_needed()
        assert board.root.bounding_box()["width"] < 950
        stays(board, board.square("A1"), lambda: expect(board.notice).to_be_visible())
        for part in (board.item("tray", 1), board.item("tray", 36), board.square("F6")):
            expect(part).to_be_in_viewport(ratio=0.95)
        notebook.clear()
        board = notebook.board("qw.Board(qw.Alterations.sample(seed=1), projector=True)")
        board.root.locator('[data-rule="D"]').click()
        expect(board.section("report").get_by_text("Row D")).to_be_in_viewport()
    finally:
        page.evaluate("jupyterapp.shell.collapseLeft()")
        page.set_viewport_size(size)
