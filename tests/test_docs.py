"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

import quetwidgets as qw

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.filterwarnings("ignore::quetwidgets.RuleWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_resolve(page, tmp_path, monkeypatch):
    text, names = page.read_text("utf-8"), {"qw": qw, "__name__": "__main__"}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    for example in re.findall(r"^```python\n(.*?)^```", text, re.S | re.M):
        exec(compile(example, page.name, "exec"), names)
    links = re.findall(r"\]\((?!https?:)([^)#\s]+\.\w+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page_and_the_reference_every_name():
    readme, reference = PAGES[0].read_text("utf-8"), (ROOT / "docs/api.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [name for name in qw.__all__ if not re.search(rf"`(qw\.)?{name}\b", reference)] == []
