"""The manual's examples print what it says, its commands parse, and its links lead somewhere."""

import doctest
import re
import shlex

import pytest

import quetwidgets as qw
from quetwidgets import cli
from tests.support.manual import PAGES, ROOT, anchors, examples, run_cell

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
LONG = {
    "homework.md",
    "laboratory.md",
    "sharing.md",
    "teach-a-lesson.md",
    "experiment-with-rules.md",
}


@pytest.mark.parametrize(
    "page",
    [pytest.param(p, id=p.name, marks=pytest.mark.slow if p.name in LONG else ()) for p in PAGES],
)
def test_each_example_prints_what_stands_under_it(page, tmp_path, monkeypatch):
    names = {"qw": qw, "__name__": "__main__"}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    for code, shown in examples(page):
        printed, value = run_cell(code, names)
        # A board or a plot that ends a cell has a picture under it, or nothing.
        printed += f"{value!r}\n" if shown and value is not None else ""
        leniency = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, printed, leniency), f"{code}\n{printed}"


@every_page
def test_each_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@every_page
def test_each_command_is_one_that_the_program_takes(page):
    command = rf"^ *quetwidgets ((?:{'|'.join(cli._PURPOSES)})\b.*)"
    for line in re.findall(command, page.read_text("utf-8"), re.M):
        assert "run" in cli._parser().parse_args(shlex.split(line, comments=True))


def test_the_readme_lists_every_page_and_the_reference_every_name():
    readme, reference = PAGES[0].read_text("utf-8"), (ROOT / "docs/api.md").read_text("utf-8")
    assert [p.name for p in PAGES[1:] if p.relative_to(ROOT).as_posix() not in readme] == []
    assert [name for name in qw.__all__ if not re.search(rf"`(qw\.)?{name}\b", reference)] == []
