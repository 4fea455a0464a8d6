"""Offline pages, opened from file://."""

import json
import random
from itertools import product
from pathlib import Path

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from quetwidgets.core.grid import rows_of
from tests.browser.chromium import new_page
from tests.browser.servers import exported, opened
from tests.support.games import BEST, HOSTILE, filled, one_of_each, question
from tests.support.hands import Hands
from tests.support.rule_warnings import may_warn

pytestmark = pytest.mark.dev
AXE = Path(__file__).parents[2] / "js/node_modules/axe-core/axe.min.js"


@pytest.fixture(scope="module")
def sample_page(tmp_path_factory):
    file = tmp_path_factory.mktemp("pages") / "sample.html"
    qw.export(question(), file)
    return file


def test_played_on_a_phone_over_a_reload_to_its_answer_code(browser, sample_page):
    page = new_page(browser, viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    board = opened(page, sample_page)
    for square, k in [*filled(BEST), ("C3", 10)]:
        if square != "D1":
            board.square(square).tap(), board.item("tray", k).tap()
    expect(board.notice).to_contain_text("cannot touch")
    page.reload()
    board.tool("undo").tap()
    expect(board.status).to_contain_text("15 of 16")
    code = page.get_by_role("textbox").input_value()
    assert qw.read_answer(question(), code) == BEST
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert (set(requests), page.errors) == ({sample_page.as_uri()}, [])
    page.context.close()


def test_two_tabs_keep_each_others_work(page, sample_page):
    first, second = opened(page, sample_page), opened(page.context.new_page(), sample_page)
    second.write("A3", 5)
    first.expect_square("A3", 5)
    first.write("D4", 9)
    second.page.reload()
    second.expect_square("A3", 5), second.expect_square("D4", 9)


def odd_puzzle():
    """Rules that read the board in every way, branch, and raise."""
    rules = [
        lambda k, at: sum(at.column) % 3 != k % 3,
        lambda k, at: k > 5 or at["B2"] > at.row[0],
        lambda k, at: 6 // (at.neighbors[0] - k) > 0,
        lambda k, at: at.square.row + at.number > k,
        lambda k, at: any(x % 2 == 0 for x in at.row),
        lambda k: 12 // (k - 4) > 1,
        qw.Rule(qw.classes.odd, HOSTILE),
        lambda k, at: k % 2 == 0,
        qw.classes.prime - 1,
    ]
    with may_warn("raised ZeroDivisionError"):
        return qw.Puzzle(3, rules)


def odd_torus():
    return qw.Puzzle(qw.Grid(4, 2, wrap=True), list(odd_puzzle().rules.values())[:8], {"B1": 8})


def odd_ring():
    """Its rule is not the same both ways round, and fails for some pairs."""
    rule = qw.pairwise(lambda a, b: 12 // (a - b + 2) % 3 > 0)
    with may_warn("raised ZeroDivisionError"):
        return qw.Puzzle(qw.Grid(1, 9, wrap=True), rule, {"A2": 9})


def kings():
    return qw.Puzzle(qw.Grid(3, 4, True, True), qw.pairwise("gcd(a, b) = 1"), {"B1": 9})


@pytest.mark.parametrize("make", [question, odd_puzzle, odd_torus, odd_ring])
def test_the_pages_checker_is_pythons_on_thousands_of_grids(page, make, sample_page, tmp_path):
    p, chance, grids = make(), random.Random(1), []
    opened(page, sample_page) if make is question else exported(page, p, tmp_path)
    numbers = range(1, p.shape.top + 1)
    for i in range(2000):
        drawn = (
            chance.choices(numbers, k=len(numbers))
            if i % 4 == 0
            else chance.sample(numbers, len(numbers))
        )
        full = chance.random() * 1.3
        grids.append(
            [
                given or k * (chance.random() < full)
                for given, k in zip(p.position.givens, drawn, strict=True)
            ]
        )
    found = page.evaluate(
        "grids => grids.map(g => quetwidgets.judge(g).map(f => f.text).join('|'))", grids
    )
    expected = ["|".join(p.check(rows_of([k or None for k in g], p.shape)).faults) for g in grids]
    assert found == expected
    due = ("the rule raised",) if p.position.pair else ("must read", "It reads")
    assert all(any(words in text for text in found) for words in (*due, "only once"))
    assert "" in found


def essentials(view, apart=("code", "glossary")):
    """What a player sees of a view, apart from what only a page has."""
    shown = {
        part["key"]: (part["heading"], [{k: v for k, v in i.items() if v} for i in part["items"]])
        for part in view["sections"]
        if part["key"] not in apart
    }
    roles = sorted((role, text) for _, role, _, _, text in view["scene"]["shapes"])
    labels = [spot["label"] for spot in view["scene"]["squares"]]
    tools = {
        key: [t["key"] for t in view["tools"] if t.get(key)] for key in ("disabled", "pressed")
    }
    return view["status"], view["notice"], shown, roles, labels, tools


def odd_square():
    return qw.Puzzle(3, odd_puzzle().rules, {"B1": 9})


@pytest.mark.parametrize(
    ("make", "feedback", "practice"),
    [
        *product([odd_square], ["live", "on request", "strict"], [False, True]),
        (odd_torus, "live", False),
        (odd_ring, "live", True),
        (kings, "live", False),
    ],
)
def test_the_page_answers_every_intent_as_the_notebook_does(
    page, make, feedback, practice, tmp_path
):
    p, chance = make(), random.Random(2)
    exported(page, p, tmp_path, feedback=feedback, practice=practice)
    hands, intents, expected = Hands(p, feedback=feedback, practice=practice), [], []
    # With its list of members, a report in the notebook follows the grid. A page's does not.
    apart = ("code", "glossary", *["report"] * (not practice and feedback != "strict"))
    often = {"click": 8, "number": 8, "place": 8, "select": 3, "erase": 3, "rule": 3, "rub": 3}
    often |= {"undo": 4, "redo": 2, "check": 3, "pencil": 3, "restart": 1}
    for do in chance.choices(list(often), list(often.values()), k=300):
        k = str(chance.randint(1, p.shape.top + (do == "place")))
        if {"undo": p.can_undo, "redo": p.can_redo}.get(do, True):
            intents.append(
                {"do": do, "square": chance.choice(p.shape.squares), "number": k, "key": k}
            )
            hands.panel._notice = None
            expected.append(essentials(hands.send(intents[-1]).view, apart))
    script = (
        "all => all.map(i => (quetwidgets.game.handle(i), JSON.stringify(quetwidgets.game.view())))"
    )
    *views, last = map(json.loads, page.evaluate(script, [*intents, {"do": "submit"}]))
    for intent, view, wanted in zip(intents, views, expected, strict=True):
        assert essentials(view, apart) == wanted, intent
    assert any("pencilled" in label for *_, labels, _ in expected for label in labels)
    assert essentials(last, apart)[2] == essentials(hands.do("submit").view, apart)[2]
    assert (p.record.right > 0 and p.record.wrong > 0) == practice


def test_labels_and_titles_stay_text(page, tmp_path):
    board = exported(page, odd_puzzle(), tmp_path, title=HOSTILE)
    expect(page.get_by_role("heading")).to_have_text(HOSTILE)
    expect(board.item("rules", 7)).to_contain_text(HOSTILE)
    assert (page.locator("img").count(), page.errors) == (0, [])


@pytest.mark.parametrize("kind", ["arranging", "alterations"])
def test_a_game_is_a_replay(page, kind, tmp_path):
    game = one_of_each()[kind]
    board = exported(page, game, tmp_path)
    board.tool("next").click()
    expect(board.root).to_contain_text("move 1 of")
    board.tool("last").click()
    expect(board.status).to_contain_text(game.outcome.reason)
    assert not page.outside


def serious_violations(page, scope):
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("async scope => (await axe.run(scope)).violations", scope)
    return [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in {"serious", "critical"}
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_the_page(page, sample_page, scheme):
    page.emulate_media(color_scheme=scheme)
    board = opened(page, sample_page)
    board.write("C1", 7), board.write("D2", 1)
    expect(board.root).to_have_attribute("data-theme", scheme)
    assert serious_violations(page, "html") == []


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_axe_finds_nothing_serious_on_the_boards(notebook, theme):
    notebook.theme(theme)
    games = {
        "a = qw.Arrangement.sample(); a.swap(1, 7); a": lambda b: b.square("A1").click(),
        "qw.Arrangement.random(3, seed=1)": lambda b: b.square("A1").click(),
        "qw.Arranging(4)": lambda b: b.square("A1").click(),
        "qw.Alterations.sample(seed=1)": lambda b: b.root.locator('[data-rule="D"]').click(),
        "qw.Alterations.sample(start=[('E1', 10**30), ('B2', 1)])": lambda b: b.tool(
            "opponents"
        ).click(),
    }
    for code, touch in games.items():
        notebook.clear()
        touch(notebook.board(code))
        notebook.value("None")
        assert serious_violations(notebook.page, ".qw") == [], code
