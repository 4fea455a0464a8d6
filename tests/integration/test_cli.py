import os
import shlex
import shutil
import subprocess
import sys

import pytest

import quetwidgets as qw
from quetwidgets import cli
from quetwidgets.arranging.search.deduce import LEVELS
from quetwidgets.classroom import notebooks
from quetwidgets.classroom.homework import deal
from quetwidgets.cli.homework import TOPICS
from tests.unit.classroom.test_marking import ADA, FOLDER


def test_help_has_examples_that_parse(run):
    status, out, _ = run("--help")
    examples = out.split("examples:\n")[1].splitlines()
    assert status == 0 and len(examples) >= 4
    assert all(cli._parser().parse_args(shlex.split(line)[1:]).run for line in examples)
    assert run("--version")[:2] == (0, f"quetwidgets {qw.__version__}\n")


def test_help_names_every_topic_and_level(run):
    out = run("homework --help")[1]
    assert TOPICS == qw.classes.TOPICS
    assert all(word in out for word in (*TOPICS, *LEVELS))


def test_it_starts_without_the_engines():
    code = "import sys, quetwidgets.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "openpyxl", "sympy", "quetwidgets.rules"} & set(loaded)


@pytest.mark.parametrize("line", ["", "play", "homework class.csv", "homework c --out d --size 9"])
def test_wrong_usage(run, line):
    status, out, err = run(line)
    assert (status, out) == (2, "") and "usage:" in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("homework nobody.csv --out w", "no file nobody.csv"),
        ("homework . --out w", "not a file"),
        ("homework class.csv --out class.csv", "is a file"),
        ("homework class.csv --out class.csv/w", "can't be written"),
        ("homework class.csv --out ''", "not a folder's name"),
        ("homework class.csv --out w --topic art", "'primes'"),
        ("homework class.csv --out w --add", "does not exist"),
        ("homework class.csv --out w --encoding polish", "no encoding"),
        ("homework class.csv --out STORED", "already holds homework"),
        ("homework class.csv --out STORED --add --size 5", "leave out --size"),
        ("mark . answers.csv", "not a homework folder"),
        ("mark STORED class.csv", "no answer codes"),
        ("mark STORED answers.csv --settle 1", "a line and a pupil"),
        ("homework --out STORED --remove Ada", "Did you mean Ada Lovelace?"),
        ("mark STORED answers.csv --out answers.csv --overwrite", "holds the answers"),
        ("mark STORED answers.csv --out class.csv", "already exists"),
        ("mark STORED answers.csv --out marks.doc", ".csv or .xlsx"),
        ("notebooks class.csv --no-open", "can't be written"),
    ],
)
def test_a_mistake_gets_one_sentence_and_leaves_nothing(run, line, cause):
    status, _, err = run(line)
    assert status == 1 and cause in err and err.count("\n") == 1
    assert sorted(os.listdir()) == ["answers.csv", "class.csv"]


def test_decisions_are_kept_only_if_the_marks_are_saved(run, tmp_path):
    shutil.copytree(FOLDER, "w")
    before = (manifest := tmp_path / "w/teacher/homework.json").read_bytes()
    line = "mark w answers.csv --points 'Ada Lovelace=3' --settle 1=nobody --out"
    assert [run(f"{line} {out}")[0] for out in ("class.csv", "m.doc", "no/m.csv")] == [1, 1, 1]
    assert manifest.read_bytes() == before
    assert run(f"{line} m.csv")[0] == 0
    assert qw.Homework.open("w").mark({})["Ada Lovelace"].score == 3


@pytest.mark.slow
def test_homework_then_a_late_pupil(run, tmp_path):
    status, out, _ = run("homework class.csv --out w --seed 3 --paper letter --title Primes")
    assert status == 0 and "Primes for 1 pupil" in out
    page = (tmp_path / "w/pupils/Ada.html").read_bytes()
    (tmp_path / "class.csv").write_text("Class 7B\nAaron\nAda\n")
    status, out, err = run("homework class.csv --out w --add")
    assert status == 0 and "Added Aaron. Print from sheet 2" in out and "Note: " in err
    assert (tmp_path / "w/pupils/Ada.html").read_bytes() == page
    assert b"/MediaBox [ 0 0 612 792 ]" in (tmp_path / "w/teacher/sheets.pdf").read_bytes()
    assert qw.Homework.open("w").solutions == qw.Homework(["Aaron", "Ada"], seed=3).solutions
    assert "Nothing was changed" in run("homework class.csv --out w --add")[1]


def test_an_interrupt(run, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(deal, "_drawing", interrupted)
    assert run("homework class.csv --out w") == (130, "", "quetwidgets: interrupted.\n")
    assert not os.path.exists("w")


def test_marking_on_a_console_without_accents(run, tmp_path):
    command = [sys.executable, "-m", "quetwidgets", "mark", FOLDER, "answers.csv", "--out", "m.csv"]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert rb"Jos\xe9 N\xfa\xf1ez" in out and b"16/16" in out
    assert "José Núñez" in (tmp_path / "m.csv").read_text("utf-8")


def test_notebooks_are_copied_and_edited_ones_kept(run, tmp_path):
    assert run("notebooks here --no-open")[0] == 0
    source, tour = notebooks.notebook_folder(), tmp_path / "here/tour.ipynb"
    assert tour.read_bytes() == (source / "tour.ipynb").read_bytes()
    assert list((tmp_path / "here/teacher").iterdir())
    tour.write_text("edited")
    assert "Kept your own tour.ipynb" in run("notebooks here --no-open")[1]
    assert tour.read_text() == "edited"


def test_notebooks_open_in_jupyterlab_or_say_how_to_get_it(run, tmp_path, monkeypatch):
    # A stand-in for JupyterLab, which notes how it was started.
    (tmp_path / "jupyterlab.py").write_text("import sys; open('started', 'w').write(sys.argv[1])")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert run("notebooks here")[0] == 0
    assert (tmp_path / "here/started").read_text() == "tour.ipynb"
    monkeypatch.setitem(sys.modules, "jupyterlab", None)
    status, _, err = run("notebooks here")
    assert status == 1 and "pip install jupyterlab" in err


def test_site_hands_over_to_its_builder(run, monkeypatch):
    calls = []
    monkeypatch.setattr(
        "quetwidgets.classroom.site.build_site", lambda *args, **more: calls.append((args, more))
    )
    assert run("site public --overwrite")[0] == 0
    assert calls == [(("public",), {"overwrite": True, "notebooks": []})]


@pytest.mark.slow
def test_a_list_is_read_as_told_and_a_pupil_is_removed(run, tmp_path):
    (tmp_path / "class.csv").write_bytes("7B\nA1;B1\nDębowy;Paweł\nŻak;Ola\n".encode("cp1250"))
    status, out, err = run("homework class.csv --out w --header 2 --columns B,A --encoding cp1250")
    assert (status, err) == (0, "") and "Read 2 pupils, with names from 'B1' and 'A1'." in out
    assert "Removed Paweł Dębowy." in run("homework --out w --remove 'pawel debowy'")[1]
    assert os.listdir("w/pupils") == ["Ola Żak.html"]


def test_a_row_to_check_is_listed_last_and_settled_by_a_flag(run, tmp_path):
    shutil.copytree(FOLDER, tmp_path / "w")
    (tmp_path / "answers.csv").write_text(f"Countess,{ADA}\n")
    out = run("mark STORED answers.csv")[1]
    assert out.index("Sam Lee") < out.index("To check") < out.index("Ada") < out.index("--settle")
    out = run("mark w answers.csv --settle '1=ada lovelace'")[1]
    assert "16/16" in out and "check" not in out
    assert "16/16" not in run("mark w answers.csv --settle 1=nobody")[1]
