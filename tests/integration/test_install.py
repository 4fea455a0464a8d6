"""Installing as a user would: outside the checkout, and with no Node."""

import os
import subprocess
import sys

import pytest

import quetwidgets as qw
from tests.support.paths import ROOT

PROGRAM = """
import shutil, sys, quetwidgets as qw
assert qw.__file__.startswith(sys.prefix) and not shutil.which("node")
a = qw.Arrangement.sample()
a.rules[3] = lambda k: pow(k, 1, 2) == 0  # No mere formula, so it needs the worker.
p, g = a.puzzle({"D1": 3}), qw.Alterations.sample(seed=1, limit=10_000)
while g.moves():
    g.play(qw.random_player(g))
qw.export(g, "g.png"), qw.export(g, "g.html")
print(qw.Board(p)._esm)
print(p.solve().score, g.outcome.winner in (1, 2))
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert not done.returncode, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    run(sys.executable, "-m", "venv", folder / "env")
    return folder


@pytest.mark.dev
@pytest.mark.parametrize("source", ["*.whl", "*.tar.gz", "git"])
def test_both_games_and_the_command_run(built, source, tmp_path):
    scripts = built / "env" / ("Scripts" if os.name == "nt" else "bin")
    wanted = f"git+{ROOT.as_uri()}" if source == "git" else next(built.glob(source))
    run(scripts / "pip", "uninstall", "--yes", "quetwidgets")
    run(scripts / "pip", "install", wanted)
    alone = {"cwd": tmp_path, "env": os.environ | {"PATH": str(scripts), "PYTHONPATH": ""}}
    front_end = qw.Board(qw.Arrangement.sample())._esm
    assert run(scripts / "python", "-c", PROGRAM, **alone) == f"{front_end}\n15 True\n"
    assert qw.__version__ in run(scripts / "quetwidgets", "--version", **alone)
    run(scripts / "quetwidgets", "notebooks", "lessons", "--no-open", **alone)
    assert (tmp_path / "lessons" / "tour.ipynb").exists()
    assert list((built / "env").rglob("quetwidgets/py.typed"))
