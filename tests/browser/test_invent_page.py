"""The page on which a class invents rules, used as a clumsy pupil would use it."""

import pytest
from playwright.sync_api import expect

import quetwidgets as qw
from quetwidgets.core.grid import squares
from tests.browser.servers import LiveBoard
from tests.browser.test_pages import serious_violations
from tests.unit.classroom.test_invent import LARGE_ORDERS

pytestmark = pytest.mark.slow
WAKING = {"timeout": 120_000}
ADA, EMMY = "Ada Lovelace", "Émmy Noether"
CLASS = f"Name,ID\n{ADA},7001\n{EMMY},7002\nSam Lee,8142\nSam Lee,8157\n"
CLASS += "\n".join(f"Pupil {letter}x,{ord(letter)}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")


def handed_out(folder, **options):
    homework = qw.Homework(CLASS, 1, task="invent", progress=False, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("quetwidgets.drawing.figure.pdf", lambda *_: b"%PDF")
        homework.write(folder)
    return qw.Homework.open(folder), folder / "pupils/Homework.html"


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    return handed_out(tmp_path_factory.mktemp("week"))


class Pupil(LiveBoard):
    def __init__(self, page, file, typed=None):
        page.goto(file.as_uri())
        super().__init__(page.locator(".qw"))
        self.box = self.section("box").locator("input")
        expect(self.section("names")).to_be_visible()
        if typed:
            page.keyboard.type(f"{typed}\n\n")

    def write(self, texts):
        for button, text in zip(self.section("rules").locator("button").all(), texts, strict=True):
            button.click()
            self.box.fill(text)

    def hand_in(self, homework, name):
        """The mark, once it is known to be what the page says."""
        expect(total := self.item("code", "total")).to_be_visible(**WAKING)
        self.item("code", "hand").click()
        code = self.section("code").get_by_role("textbox").input_value()
        mark = homework.mark({name: code})[name]
        expect(total).to_have_text(f"Your rules earn {mark.score} of {mark.best} points.")
        assert not self.page.errors and not self.page.outside
        return mark


def test_the_points_on_the_page_are_the_marks(page, week):
    homework, file = week
    assert sum(one.stat().st_size for one in file.parent.iterdir()) < 12e6
    keys, pupil = homework.solutions[ADA], Pupil(page, file, "ada")
    # All this is typed with no click, while Python is still waking.
    page.keyboard.type("".join(f"{key}\n" for key in keys.values()))
    page.reload()
    expect(pupil.section("rules").locator(".qw-text")).to_have_text([*keys.values()])
    assert pupil.hand_in(homework, ADA).score == 20

    first, second, *_ = keys
    loose = f"k ≠ {second}"
    pupil.write([keys[first], loose, "k is prime or", ""])
    expect(pupil.section("code").get_by_role("textbox")).to_have_count(0)
    expect(pupil.item("code", "unread")).to_contain_text(f"rule {[*keys][2]}.")
    expect(pupil.item("code", "hand")).to_contain_text("anyway")
    partly = pupil.hand_in(homework, ADA)
    assert 5 < partly.score < 10 and partly.check

    pupil.write(
        ["<b>😀" * 40, "k^k^k^k > 0", "k > 0", f"{'k > 0 and ' * 12} {[*keys.values()][3]}"]
    )
    expect(pupil.section("box")).to_contain_text("at most 120 characters")
    assert pupil.hand_in(homework, ADA).score == 0
    pupil.write([""] * 4)
    assert pupil.hand_in(homework, ADA).score == 0


def test_a_pupil_sees_the_reading_and_takes_an_offer(page, week):
    homework, file = week
    pupil, grid = Pupil(page, file, "noether em"), homework.puzzles[EMMY]
    number = max(homework.solutions[EMMY])
    pupil.square(squares(4)[grid.position.cells.index(number)]).dblclick()
    page.locator("h1").click()
    page.keyboard.type("k is prme")
    expect(pupil.section("box").locator("mark")).to_have_text("prme", **WAKING)
    page.keyboard.press("Enter")
    expect(pupil.notice).to_contain_text(f"Rule {number} earns nothing yet")
    pupil.section("reading").get_by_role("button", name="k is prime").first.dblclick()
    page.keyboard.type(" and k > 2")
    expect(pupil.box).to_have_value("k is prime and k > 2")
    expect(pupil.item("reading", "accepts")).to_contain_text("3, 5, 7, 11 and 13")
    expect(pupil.item("reading", "read").locator("svg path").first).to_be_visible()
    missed = set(grid.neighbors(number)) - {3, 5, 7, 11, 13}
    for state, count in [("accepted", 5), ("missed", len(missed))]:
        expect(page.locator(f'[data-square][aria-label$="{state}"]')).to_have_count(count)
    assert missed and all(str(k) in pupil.item("reading", "misses").inner_text() for k in missed)


def test_nobody_lands_on_a_classmates_grid(page, week):
    homework, file = week
    pupil = Pupil(page, file)
    page.keyboard.type("sam\n\n\n")
    names = pupil.section("names").get_by_role("button")
    expect(names).to_have_text(["Sam LeeID ending in 42", "Sam Lee (2)ID ending in 57"])
    names.first.dblclick()
    expect(pupil.section("sure")).to_contain_text("Are you Sam Lee?")
    page.keyboard.type("\n\n\n")
    expect(pupil.box).to_have_count(0)
    names.last.click(), pupil.item("sure", "yes").click()
    page.keyboard.type("k is odd")
    expect(page.locator("h1")).to_have_text("Homework: Sam Lee (2)")
    assert pupil.hand_in(homework, "Sam Lee (2)").rules

    # The next pupil at this computer is asked, and the work of both is kept apart.
    other = Pupil(page.context.new_page(), file, "ada")
    expect(other.box).to_have_value("")
    other.tool("leave").click()
    other.page.keyboard.type("sam 2\n\n")
    expect(other.box).to_have_value("k is odd")
    other.box.fill("k is even")
    expect(pupil.box).to_have_value("k is even")


def test_the_teachers_rules_earn_the_same_by_name(page, tmp_path):
    odd = qw.Rule(lambda k: bin(k).count("1") % 2, "<i>Odious", why=lambda k: f"it is {k:b}")
    homework, file = handed_out(
        tmp_path, rules=[*LARGE_ORDERS, "k divides 120", odd], level="starter"
    )
    pupil = Pupil(page, file, "ada")
    page.keyboard.type("".join(f"{key.lower()}\n" for key in homework.solutions[ADA].values()))
    assert pupil.hand_in(homework, ADA).score == 15
    pupil.write(["<i>odious"] * 3)
    expect(pupil.item("reading", "accepts")).to_contain_text("1, 2, 4, 7, 8, 11, 13, 14 and 16")
    pupil.hand_in(homework, ADA)


def test_a_rule_that_runs_away_loses_nothing(page, week):
    homework, file = week
    # The first worker never answers for this rule, as if it were lost in it.
    page.add_init_script(
        """const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message) {
          if (!String(message).includes("k > 7")) post.call(this, message);
          else this.onmessage({ data: { asking: "reading 0", seconds: 1 } });
        };"""
    )
    pupil, keys = Pupil(page, file, "ada"), [*homework.solutions[ADA].values()]
    pupil.write([*keys[:3], "k > 7"])
    expect(pupil.section("box")).to_contain_text("takes too long", **WAKING)
    pupil.box.fill("sum(sum(sigma(i j + k) for i in 1..3000) for j in 1..3000) > 0")
    expect(pupil.section("box")).to_contain_text("can't be computed", **WAKING)
    pupil.box.fill(keys[3])
    assert pupil.hand_in(homework, ADA).score == 20


def test_a_file_that_is_cut_short_still_gives_a_code(page, week, tmp_path):
    homework, file = week
    (short := tmp_path / "short.html").write_bytes(file.read_bytes()[:2_000_000])
    pupil = Pupil(page, short, "ada")
    pupil.write(homework.solutions[ADA].values())
    expect(pupil.section("reading")).to_contain_text("Download it again")
    expect(pupil.item("code", "unchecked")).to_be_visible()
    pupil.item("code", "hand").click()
    code = pupil.section("code").get_by_role("textbox").input_value()
    assert homework.mark({ADA: code})[ADA].score == 20


def test_a_preview_that_runs_no_script_shows_each_grid(browser, week):
    homework, file = week
    with browser.new_context(java_script_enabled=False) as context:
        (page := context.new_page()).goto(file.as_uri())
        (part := page.locator("details", has_text=ADA)).locator("summary").click()
        expect(part.locator("td")).to_have_text([*map(str, homework.puzzles[ADA].position.cells)])
        assert {*map(int, part.locator("mark").all_inner_texts())} == {*homework.solutions[ADA]}


@pytest.mark.dev
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_on_a_phone_nothing_overflows_and_axe_finds_nothing_serious(page, week, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 340, "height": 640})
    pupil = Pupil(page, week[1])
    assert serious_violations(page, "html") == []
    page.keyboard.type("ada\n\n")
    pupil.write(["k is prme", "k < 16", "", "k^2 mod 5 < 2 or k is a square or k + 1 is prime"])
    expect(pupil.item("code", "total")).to_be_visible(**WAKING)
    assert serious_violations(page, "html") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_a_page_without_python_says_so_and_still_makes_a_code(page, tmp_path, monkeypatch):
    def refusing():
        raise qw.QuetError("This Python runs in a browser.")

    monkeypatch.setattr("quetwidgets.web.play.runtime.check_can_build", refusing)
    with pytest.warns(qw.RuleWarning, match="can't read a rule"):
        homework, file = handed_out(tmp_path)
    pupil = Pupil(page, file, "ada")
    expect(pupil.section("reading")).to_contain_text("This page can't read rules")
    expect(pupil.section("reading").get_by_role("button")).to_have_count(0)
    page.keyboard.type("".join(f"{key}\n" for key in homework.solutions[ADA].values()))
    pupil.item("code", "hand").click()
    code = pupil.section("code").get_by_role("textbox").input_value()
    assert homework.mark({ADA: code})[ADA].score == 20
    assert not page.errors and not page.outside and not serious_violations(page, "html")
