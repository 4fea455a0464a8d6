"""Notebooks as pages, with no browser and a stand-in for the runtime."""

import base64
import json
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import quetwidgets as qw
from quetwidgets.classroom.site import pupils_files
from quetwidgets.cli import main
from quetwidgets.core.work import Progress
from quetwidgets.web.play import runtime
from quetwidgets.web.publish.publish import publish
from tests.support.games import HOSTILE
from tests.support.leaks import KEY, files_holding
from tests.support.paths import ROOT
from tests.support.rule_warnings import as_notes

RELEASE_1 = ROOT / "tests/fixtures/notebooks/release-1.json"
RELEASE_2 = ROOT / "tests/fixtures/notebooks/release-2.json"
PACKS_2 = ROOT / "tests/fixtures/notebooks/packs-2.json"
CELLS = [
    "import quetwidgets as qw, numpy, ipywidgets\ndef twist(m):\n    return int(str(abs(m))[::-1])",
    "g = qw.Alterations.preset('adding', seed=1)\ng.rows['A'] = lambda m: twist(m) + 1\ng",
    "g.play(g.moves()[0])",
    "m = qw.Arranging(2)\nfor square in ['B2', 'A1', 'B1', 'A2']: m.place(square)\nm",
    "m.fill_rules()",
    "b = qw.Board(qw.Arrangement.random(3, seed=4), projector=True)\nb",
    "b._receive(None, {'do': 'hide_numbers', 'rev': b.game.revision})",
    "h = g.copy()\nh.rows['B'] = lambda m: int(numpy.abs(m)) + twist(m)\nh",
    f"a = qw.Arrangement.sample()\na.rules[1] = qw.Rule(a.rules[1], {HOSTILE!r})\n"
    "qw.Board(a, feedback='on request', practice=True)",
    "ipywidgets.Label(str(numpy.pi))",
    "display(qw.formula('m^2 + 1'), ipywidgets.VBox([b]))",
]


@pytest.fixture(autouse=True)
def no_runtime(monkeypatch):
    def building(sympy, cells=False):
        yield Progress()
        return {"wasm": b"runtime"}

    monkeypatch.setattr(runtime, "building", building)


def written(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def published(folder, *notebooks, **options):
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        publish(notebooks, folder / "public", **options)
    soup = BeautifulSoup((folder / "public/index.html").read_text("utf-8"), "html.parser")
    return soup, "\n".join(str(n.message) for n in notes if n.category is qw.RuleWarning)


def boards_in(soup):
    return [json.loads(script.string) for script in soup.select("figure.qw-play script")]


@pytest.fixture(scope="module")
def post(tmp_path_factory):
    notebook = NotebookClient(new_notebook(cells=[*map(new_code_cell, CELLS)])).execute()
    nbformat.write(notebook, path := tmp_path_factory.mktemp("post") / "post.ipynb")
    return path


def test_each_board_is_published_as_at_its_cell_or_as_a_picture_with_a_reason(post, tmp_path):
    soup, notes = published(tmp_path, post)
    torus, match, practice = boards_in(soup)
    assert [step["do"] for step in torus["pack"]["game"]["history"]] == ["rule"]
    assert "the grid is now hidden" in json.loads(match["view"])["status"]
    assert (practice["pack"]["practice"], practice["pack"]["feedback"]) == (True, "on request")
    assert "cell 6 is only shown. Some of it is hidden" in notes
    assert "cell 8 is only shown. Row B, “lambda m: int(numpy" in notes
    assert len(soup.select("figure figcaption")) == 2 and len(soup.select("figure img[alt]")) == 5
    assert not soup.select("img[onerror], style")
    assert "m^{2} + 1$" in soup.select_one(".output_html[data-math]").text
    assert [note.text for note in soup.select(".output_html :is(.qw-note, .qw-unseen)")] == [
        "A widget stands here, which works only in Jupyter.",
        "Show this cell's widgets",
    ]


def test_no_secret_is_in_the_notebook_file_or_the_site(post, tmp_path):
    published(tmp_path, post)
    cells = nbformat.read(post, 4).cells
    match, hidden = (json.loads(cells[i].outputs[1].metadata.quetwidgets.play) for i in (3, 5))
    assert match["game"]["history"] == [] and "game" not in hidden
    assert cells[-1].outputs[1].data["text/plain"] == "VBox(children=(<Board: Arrangement>,))"
    for file in [post, *(tmp_path / "public").glob("*.html")]:
        assert "B2: 1" not in file.read_text("utf-8")
    assert not list((tmp_path / "public").rglob("*.ipynb"))


def test_a_static_export_has_the_picture_and_only_its_caption(post):
    notebook = nbformat.read(post, 4)
    del notebook.metadata["widgets"]
    soup = BeautifulSoup(HTMLExporter().from_notebook_node(notebook)[0], "html.parser")
    first = soup.select_one(".jp-OutputArea")
    assert first.select("img")
    assert first.get_text().strip() == (
        "This is a picture of the board. To play, run its cell in Jupyter."
    )


def test_a_notebook_of_release_1_gives_its_pictures_and_a_note(tmp_path):
    soup, notes = published(tmp_path, RELEASE_1)
    assert "An earlier quetwidgets ran it" in notes and "Run this cell" not in str(soup)
    assert (tmp_path / "public" / soup.select_one("figure img")["src"]).read_bytes()[1:4] == b"PNG"
    assert "can't be played here" in soup.figcaption.text


def trusted(source, folder):
    """A copy that Jupyter has signed, as it does one that its user runs and saves."""
    notebook = nbformat.read(source, 4)
    notebook.metadata["title"] = str(folder)  # So that no other copy is signed with it.
    nbformat.write(notebook, path := folder / "own.ipynb")
    trust = "from nbformat.sign import TrustNotebookApp as App; App.launch_instance()"
    subprocess.run([sys.executable, "-c", trust, path], check=True)
    return path


@pytest.mark.slow
def test_a_notebook_of_release_2_is_played_if_it_is_trusted_or_run(tmp_path):
    soup, notes = published(tmp_path / "signed", trusted(RELEASE_2, tmp_path))
    assert (len(boards_in(soup)), notes) == (2, "")
    soup, notes = published(tmp_path / "run", RELEASE_2, execute=True)
    assert (len(boards_in(soup)), notes) == (2, "")
    soup, notes = published(tmp_path / "unsigned", RELEASE_2)
    assert len(boards_in(soup)) == 1 and "jupyter trust" in notes and '"ties"' not in str(soup)


def test_release_2s_functions_still_find_the_rules_that_they_call(tmp_path):
    notebook = trusted(RELEASE_2.with_stem("release-2-rules"), tmp_path)
    soup, notes = published(tmp_path, notebook)
    assert (len(boards_in(soup)), notes) == (1, "")


@pytest.mark.slow
def test_a_notebook_of_pack_version_2_plays_its_data_anywhere_and_its_code_when_run(tmp_path):
    soup, notes = published(tmp_path / "as it is", PACKS_2)
    assert [board["name"] for board in boards_in(soup)] == ["alterations", "arrangement"]
    assert "cell 2 is only shown. The rule, “lambda m: twist(m) + 1”, is code" in notes
    assert "cell 4: The why= of the rule, “Even”, is code" in notes
    soup, notes = published(tmp_path / "run", PACKS_2, execute=True)
    assert (len(boards_in(soup)), notes) == (3, "")


class Trap:
    def __init__(self, mark):
        self.mark = mark

    def __reduce__(self):
        return Path.touch, (self.mark,)


@pytest.mark.slow
@pytest.mark.parametrize("version", [0, 1, 2])
def test_nothing_of_a_strangers_is_run_or_read(tmp_path, monkeypatch, version):
    mark, notebook = tmp_path / "ran", nbformat.read(RELEASE_2, 4)
    picture = notebook.cells[0].outputs[1].metadata.quetwidgets
    packed = json.loads(picture.play) | {"version": version}
    for source in packed["own"].values():
        source["ties"] = base64.b64encode(pickle.dumps(Trap(mark))).decode()
    (tmp_path / "planted").write_text(json.dumps(source))
    packed["game"]["rules"][0]["stored"] = str(tmp_path / "planted")
    picture.play = json.dumps(packed)
    (tmp_path / "basic").mkdir()
    (tmp_path / "basic/index.html.j2").write_text("a planted template")
    (tmp_path / "key.txt").write_text(KEY)
    monkeypatch.chdir(tmp_path)
    prose = new_markdown_cell('![](key.txt) <img src="key.txt">')
    path = written(tmp_path / "theirs.ipynb", *notebook.cells, prose)
    soup, _ = published(tmp_path, path)
    assert not mark.exists() and "a planted template" not in str(soup)
    assert files_holding(tmp_path / "public", KEY) == []
    published(tmp_path / "asked", trusted(path, tmp_path))
    assert mark.exists() == (version == 1)


@pytest.mark.slow
def test_a_cell_that_fails_is_named_and_nothing_is_published(tmp_path):
    shown = new_code_cell("1 / 0", outputs=[new_output("error", ename="", evalue="", traceback=[])])
    path = written(tmp_path / "a.ipynb", shown, new_code_cell("open('data.txt')"))
    with pytest.raises(qw.FileError, match=r"Cell 2 of .* raised FileNotFoundError"):
        published(tmp_path, path, execute=True)
    assert not (tmp_path / "public").exists()


@pytest.mark.slow
def test_a_variable_is_in_no_notebook_and_on_a_page_only_if_spelled_out_or_named(tmp_path):
    cells = [
        f"import quetwidgets as qw\nsettings = {{'step': 2, 'key': {KEY[::-1]!r}[::-1]}}\nstep = 3",
        "%config Completer.use_jedi = False\nnames = {'one': 1, 'two': 2}",
        "qw.Alterations([lambda m: m + settings['step']] * 3, ['m + 1'] * 3, seed=1)",
        "qw.Alterations([lambda m: m + names['two'] + len(str(step))] * 3, ['m + 1'] * 3, seed=1)",
    ]
    notebook = NotebookClient(new_notebook(cells=[*map(new_code_cell, cells)])).execute()
    notebook.cells[0].metadata.tags = ["remove-cell"]
    nbformat.write(notebook, path := tmp_path / "post.ipynb")
    soup, notes = published(tmp_path, path)
    assert len(boards_in(soup)) == 1 and files_holding(tmp_path, KEY) == []
    assert "cell 3 is only shown" in notes and "uses `settings`" in notes
    assert "add --share settings" in notes
    with as_notes():
        assert not main(["publish", str(path), "--out", f"{tmp_path}/all", "--share", "settings"])
    assert files_holding(tmp_path, KEY) == ["index-board-1.html", "index.html"]
    notebook.cells[1].metadata.tags = ["remove-input"]
    nbformat.write(notebook, path)
    assert "uses `names`" in published(tmp_path / "less", path)[1]


def test_several_notebooks_share_one_runtime_and_link_to_each_other(tmp_path):
    links = "# One\n[on](part%20two.ipynb#End) [off](other.ipynb) ![x](https://example.org/x.png)"
    first = written(tmp_path / "one.ipynb", new_markdown_cell(links), new_code_cell("1"))
    second = written(tmp_path / "part two.ipynb", new_markdown_cell("# End"))
    soup, notes = published(tmp_path, first, second)
    assert [a["href"] for a in soup.select("a")] == [
        *("index.html", "part%20two.html", "part%20two.html#End")
    ]
    assert 'id="End"' in (tmp_path / "public/part two.html").read_text()
    assert len(list((tmp_path / "public").rglob("wasm*"))) == 1
    assert all(words in notes for words in ("not been run", "other.ipynb", "from example.org"))
    with pytest.raises(qw.FileError, match="same page"):
        publish([second, second], tmp_path / "again")


@pytest.mark.slow
def test_the_typesetter_comes_only_with_formulas(tmp_path):
    for name, text, count in [("plain", "No formula", 1), ("set", "$x^2$", 2)]:
        path = written(tmp_path / f"{name}.ipynb", new_markdown_cell(text))
        scripts = published(tmp_path / name, path)[0].select("script[src]")
        assert len(scripts) == count
        assert all((tmp_path / name / "public" / script["src"]).is_file() for script in scripts)


@pytest.mark.slow
def test_overwriting_removes_what_was_withdrawn_and_nothing_of_the_authors(post, tmp_path):
    first, site = written(tmp_path / "one.ipynb", new_markdown_cell("# One")), tmp_path / "public"
    published(tmp_path, first, post)
    page = (site / "post.html").read_bytes()
    (site / "of release 2.html").write_bytes(page.replace(b' data-page="post.html"', b""))
    own = {"kept copy.html": page, "about.html": b"Me", "assets/me-0123456789.png": b"Me"}
    for name, data in own.items():
        (site / name).write_bytes(data)
    assert "Removed of release 2.html, post-board-1.html" in publish([first], site, overwrite=True)
    published(tmp_path / "fresh", first)
    left, due = (
        {file.relative_to(top).as_posix() for file in top.rglob("*")}
        for top in (site, tmp_path / "fresh/public")
    )
    assert left == due | own.keys()


def test_tags_keep_a_cell_or_its_code_off_the_site(post, tmp_path):
    notebook = nbformat.read(post, 4)
    notebook.cells[1].metadata.tags = ["remove-cell"]
    notebook.cells[3].metadata.tags = ["remove-input"]
    soup, _ = published(tmp_path, written(tmp_path / "a.ipynb", *notebook.cells[:5]))
    assert [board["name"] for board in boards_in(soup)] == ["arranging"]
    assert "Arranging(2)" not in soup.text and "twist(m) + 1" not in str(soup)


@pytest.mark.sampled(3)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_notebook_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = nbformat.writes(new_notebook(cells=[new_markdown_cell("# Café")]))
    (tmp_path / "a.ipynb").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert published(tmp_path, tmp_path / "a.ipynb")[0].title.text == "Café"


CAPITALS = {"cell_type": "CODE", "id": "a", "metadata": {}, "source": ""}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "There is no file"),
        ("", "is empty"),
        ("print(1)", "is not a notebook"),
        ('{"cells": [{"cell', "cut short"),
        ("[1]", "Jupyter could have saved"),
        ('{"cells": 3, "nbformat": 4, "nbformat_minor": 5, "metadata": {}}', "could have saved"),
        (json.dumps(new_notebook() | {"cells": [CAPITALS]}), "cell 1 is malformed"),
    ],
)
def test_what_is_no_notebook_is_refused_and_nothing_is_written(tmp_path, capsys, text, words):
    if text is not None:
        (tmp_path / "a.ipynb").write_text(text)
    assert main(["publish", str(tmp_path / "a.ipynb"), "--out", str(tmp_path / "public")]) == 1
    assert words in capsys.readouterr().err and not (tmp_path / "public").exists()


@pytest.mark.sampled(4)
@pytest.mark.parametrize("play", ["{", "[]", 7, '{"version": 1, "problems": [], "seconds": 1}'])
def test_a_damaged_board_is_a_picture(tmp_path, play):
    notebook = nbformat.read(RELEASE_2, 4)
    notebook.cells[0].outputs[1].metadata.quetwidgets.play = play
    soup, notes = published(tmp_path, written(tmp_path / "a.ipynb", *notebook.cells))
    assert len(boards_in(soup)) == 1 and "is damaged" in notes


def test_the_command_never_overwrites_unasked(tmp_path, capsys):
    command = ["publish", str(RELEASE_2), "--out", str(tmp_path)]
    (tmp_path / "index.html").write_text("mine")
    assert main(command) == 1 and (tmp_path / "index.html").read_text() == "mine"
    with as_notes():
        assert main([*command, "--overwrite"]) == 0
    assert "with 1 board to play" in capsys.readouterr().out


def test_the_site_takes_a_teachers_notebooks_without_their_outputs(tmp_path):
    answered = new_code_cell("6 * 7", outputs=[new_output("stream", text="the answer")])
    (tmp_path / "key").mkdir()
    for name in ("week 1.ipynb", "tour.ipynb", "key/answers.ipynb"):
        written(tmp_path / name, answered)
    (tmp_path / "helpers.py").write_text("K = 1")
    files = pupils_files([tmp_path, tmp_path / "helpers.py"])
    assert files.keys() - pupils_files([]).keys() == {"week 1.ipynb", "helpers.py"}
    for name in ("week 1.ipynb", "tour.ipynb"):
        assert b"6 * 7" in files[name] and b"the answer" not in files[name]
        assert nbformat.reads(files[name].decode(), 4).metadata.kernelspec.name == "python"
    with pytest.raises(qw.FileError, match="have one name"):
        pupils_files([tmp_path, written(tmp_path / "key/tour.ipynb")])
    with pytest.raises(qw.FileError, match="There is no file"):
        pupils_files([tmp_path / "missing.ipynb"])
