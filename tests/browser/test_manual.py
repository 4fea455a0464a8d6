"""The manual's site, built as `make docs` does, and served from a sub-path."""

import re
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import quetwidgets as qw
from tests.browser.chromium import new_page
from tests.browser.nginx import nginx
from tests.browser.test_cells import Cell
from tests.browser.test_playing import PHONE
from tests.support.paths import ROOT

pytestmark = pytest.mark.dev


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its address and its folder."""
    folder = tmp_path_factory.mktemp("host") / "manual"
    command = [sys.executable, "-m", "docs.site", folder]
    built = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert not built.returncode, built.stderr
    with nginx(folder.parent) as url:
        yield f"{url}/manual/", folder


@pytest.fixture
def visit(browser, site):
    pages, asked = [], []

    def opened(path, **options):
        pages.append(page := new_page(browser, **options))
        page.context.on("request", lambda request: asked.append(request.url))
        page.goto(site[0] + path)
        return page

    yield opened
    for page in pages:
        page.context.close()
        assert not page.errors
    assert [url for url in asked if not url.startswith((site[0], "data:", "blob:"))] == []


def test_a_visitor_changes_the_lambda_and_searches(visit):
    page = visit("", viewport={"width": 1366, "height": 700})
    cell = Cell(page, "a.rules[3]")
    expect(cell.board.status).to_contain_text("Every rule holds")
    cell.run(cell.root.locator(".input pre").inner_text().replace("==", "!="))
    cell.board.expect_square("B1", "2.*breaks rule 3")
    expect(cell.board.square("B1")).to_be_in_viewport(ratio=1)
    page.get_by_role("slider").press("ArrowRight")
    cell.board.expect_square("B1", "2(?!.*breaks).*colored 2")
    page.get_by_placeholder("Search").fill("make_puzzle")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Arrangement.make_puzzle").click()
    expect(page.locator(":target")).to_contain_text("make_puzzle(")


def test_live_pages_fit_a_phone_and_follow_the_theme(visit):
    for path in ("index.html", "start.html", "tour.html"):
        page = visit(path, **PHONE)
        board = page.locator(".qw").first
        expect(board).to_have_attribute("data-theme", "light")
        page.locator(".theme-toggle:visible").click()
        expect(board).to_have_attribute("data-theme", "dark")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_each_address_leads_somewhere_and_only_links_lead_outside(site):
    read = {
        file: BeautifulSoup(file.read_bytes(), "html.parser") for file in site[1].rglob("*.html")
    }
    ids = {file: {"", *(tag["id"] for tag in soup.select("[id]"))} for file, soup in read.items()}
    for file, soup in read.items():
        for tag in soup.select("[src], [href]"):
            address = tag.get("src") or tag["href"]
            if re.match(r"https?:|//", address):
                assert tag.name == "a", (file, address)
            elif not address.startswith("data:"):
                path, _, anchor = address.partition("#")
                target = (file.parent / path.partition("?")[0]).resolve() if path else file
                assert target.is_file() and anchor in ids.get(target, {""}), (file, address)
    told = {name.removeprefix("module-") for names in ids.values() for name in names}
    assert [n for n in qw.__all__ if f"quetwidgets.{n}" not in told and n[0] != "_"] == []
    members = {name.split(".")[-1] for name in told if name.startswith("quetwidgets.Puzzle.")}
    assert {"solve", "undo"} <= members <= set(dir(qw.Arrangement.sample().puzzle({"D1": 3})))
