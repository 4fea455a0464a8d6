"""What a notebook keeps out of sight stays so on its page."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from quetwidgets.web.publish.hidden import remove_hidden
from quetwidgets.web.publish.prose import as_html


def page(folder, *cells):
    remove_hidden(notebook := new_notebook(cells=list(cells)), folder)
    return as_html(notebook, folder)


@pytest.mark.parametrize(
    ("prose", "around"),
    [
        ("<details>\n<summary>Answer</summary>\n\nIt is **42**.\n\n</details>", "details"),
        ("<details><summary>Answer</summary>It is <b>42</b>.</details>", "details"),
        ("Try. <details><summary>Answer</summary> It is *42*.</details>", "details"),
        ("Try. <details><summary>Answer</summary>\n\n- 42\n</details>", "details"),
        ("<details>\n\n![](dot.png) 42", "details"),
        ('<div style="display: none">\n\n42\n\n</div>', "div[style]"),
        ("It is <span hidden>42</span>.", "span[hidden]"),
    ],
)
def test_what_the_prose_hides_stays_hidden(tmp_path, prose, around):
    (tmp_path / "dot.png").write_bytes(b"a picture")
    soup = page(tmp_path, new_markdown_cell(f"<!-- 41 -->\n\n{prose}"), new_markdown_cell("Next"))
    assert all(image["src"].startswith("data:image/png") for image in soup.select("img"))
    assert "42" in soup.select_one(around).extract().text
    assert "42" not in soup.text and "Next" in soup.text and " 41 " not in str(soup)


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    ("metadata", "in_sight", "folded"),
    [
        ({}, "code printed", ""),
        ({"tags": ["hide-input"]}, "printed", "code"),
        ({"tags": ["hide_output"]}, "code", "printed"),
        ({"tags": ["hide-cell"]}, "", "code printed"),
        ({"jupyter": {"source_hidden": True}}, "printed", "code"),
        ({"jupyter": {"outputs_hidden": True}}, "code", "printed"),
        ({"collapsed": True}, "code", "printed"),
        ({"collapsed": False}, "code printed", ""),
        ({"tags": ["hide-input", "remove-input"]}, "printed", ""),
        ({"tags": ["remove-stdout"]}, "code", ""),
        ({"tags": ["remove_cell"]}, "", ""),
    ],
)
def test_a_collapsed_cell_is_folded_and_a_removed_one_gone(tmp_path, metadata, in_sight, folded):
    printed = new_output("stream", text="printed")
    soup = page(tmp_path, new_code_cell("code", metadata=metadata, outputs=[printed]))
    for summary in soup.select("summary"):
        summary.decompose()
    behind = " ".join(fold.extract().text for fold in soup.select("details:not([open])"))
    assert (soup.text.split(), behind.split()) == (in_sight.split(), folded.split())


def test_a_collapsed_heading_folds_its_section(tmp_path):
    cells = [*map(new_markdown_cell, ["## Answers", "a", "### b", "c", "## On", "Secret"])]
    cells[0].metadata["jp-MarkdownHeadingCollapsed"] = True
    cells[5].metadata["jupyter"] = {"source_hidden": True}
    soup = page(tmp_path, *cells)
    folds = [[c.text.strip() for c in f.extract().select(".cell")] for f in soup.select("details")]
    assert (folds, soup.text.split()) == ([["a", "b", "c"], ["Secret"]], ["Answers", "On"])


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("/home/ada l/my work/x.py:3: UserWarning: odd\n  warn()", "UserWarning: odd\n  warn()"),
        (r"C:\Users\Ada L\x.py:3: RuleWarning: 1/2 or a/b/c", "RuleWarning: 1/2 or a/b/c"),
        ("File \x1b[0;32m~/ada/env/x.py:12\x1b[0m, in f", "File x.py:12, in f"),
        ("No such file: '/home/ada/marks.csv'", "No such file: 'marks.csv'"),
        (r"No such file: 'C:\\Users\\Ada L\\marks.csv'", "No such file: 'marks.csv'"),
        ("FOLDER/game.json was written", "game.json was written"),
        (r'See https://example.org/a/b, or print("\n\t")',) * 2,
    ],
)
def test_a_warning_or_an_error_names_no_folder(tmp_path, said, shown):
    (folder := tmp_path.resolve() / "ada l").mkdir()
    said = said.replace("FOLDER", str(folder))
    outputs = [
        new_output("stream", name="stderr", text=said),
        new_output("error", ename="E", evalue=said, traceback=[said]),
    ]
    soup = page(folder, new_code_cell("", outputs=outputs))
    assert [part.text.strip() for part in soup.select(".output pre")] == [shown] * 2
