"""The Makefile on a teacher's machine: any folder's name, and any Python."""

import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.support.paths import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt" or not shutil.which("make"), reason="needs make")


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Ada's Maths (7B) & more"
    folder.mkdir()
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


def make(folder, *arguments):
    """Its status and its words, without the settings of a make that may be running this test."""
    environment = {"PATH": os.environ["PATH"]}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    done = subprocess.run(["make", *arguments], cwd=folder, env=environment, **streams)
    return done.returncode, done.stdout


def script(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)


def old_python(file):
    """This Python, claiming to be 3.9."""
    (file.parent / "claim").mkdir(parents=True)
    (file.parent / "claim/sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 6)")
    script(file, f'PYTHONPATH="{file.parent}/claim" exec "{sys.executable}" "$@"')


@pytest.mark.slow
def test_lab_and_test_start_in_a_folder_with_spaces(folder):
    # An environment with no pip, as a first try leaves on Debian, has to be made again.
    venv.create(folder / ".venv", symlinks=True)
    for tool in ("jupyter", "pytest"):
        script(folder / ".venv/bin" / tool, f"python -c 'import sys; print(sys.prefix)' >{tool}")
    # With --help, the real pip runs and fetches nothing.
    status, said = make(folder, "lab", "test", f'PYTHON="{sys.executable}"', "PINS=--help")
    assert status == 0, said
    for tool in ("jupyter", "pytest"):
        assert (folder / ".venv").samefile((folder / tool).read_text().strip())


@pytest.mark.parametrize("target", ["lab", "test", "test-oldest"])
def test_an_old_python_is_refused_before_anything_is_made(folder, target):
    old_python(folder / "old/python")
    status, said = make(folder, target, "PYTHON=old/python")
    assert status and "needs Python 3.11 or later" in said and "is 3.9." in said
    assert f"make {target} PYTHON=" in said and not (folder / ".venv").exists()


def test_so_is_an_environment_that_an_old_python_made(folder):
    old_python(folder / ".venv/bin/python")
    status, said = make(folder, "lab")
    assert status and "is 3.9. Delete the folder .venv" in said


def test_no_python_at_all(folder):
    status, said = make(folder, "lab", "PYTHON=no-such-python")
    assert status and "needs Python 3.11 or later, and found none" in said
