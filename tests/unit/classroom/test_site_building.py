"""The site's refusals and downloads, with no network. tests/browser/test_site.py builds it."""

import hashlib
import json
import sys
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import nbformat
import pytest

import quetwidgets as qw
from quetwidgets.classroom import site
from quetwidgets.classroom import site_runtime as runtime
from quetwidgets.core.processes import running
from quetwidgets.core.work import Progress, finish
from quetwidgets.web.play import pyodide


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder of Pyodide-like files and its address, on a machine with no npm."""
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = tmp_path / "mirror"
    folder.mkdir()
    for name in pyodide.RUNTIME:
        (folder / name).write_text(name)
        monkeypatch.setitem(pyodide.RUNTIME, name, hashlib.sha256(name.encode()).hexdigest())
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(pyodide, "_MIRROR", f"http://127.0.0.1:{host.server_port}")
        yield folder
        host.shutdown()


def test_it_never_overwrites_unasked(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(qw.FileError, match="--overwrite"):
        site.build_site(tmp_path)
    with pytest.raises(qw.FileError, match="is a file"):
        site.build_site(tmp_path / "index.html", overwrite=True)
    assert (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.dev
def test_overwriting_withdraws_what_is_no_longer_named_and_leaves_the_teachers_own(
    tmp_path, monkeypatch
):
    def no_python(folder, _):
        folder.mkdir()
        yield Progress()
        return []

    monkeypatch.setattr(site, "_gathering", no_python)
    week, key, public = tmp_path / "week 1.ipynb", tmp_path / "kéy.csv", tmp_path / "public"
    nbformat.write(nbformat.v4.new_notebook(), week)
    key.write_text("42")
    site.build_site(public, progress=False, notebooks=[week, key])
    (public / "files/mine.ipynb").write_text("mine")
    before = set(public.rglob("*"))
    site.build_site(public, overwrite=True, progress=False)
    assert before - set(public.rglob("*")) == {public / "files" / f.name for f in (week, key)}


@pytest.mark.parametrize("folder", [None, 3, "", "a\0b"])
def test_it_needs_the_name_of_a_folder(folder):
    with pytest.raises(qw.InputError, match="name of a folder"):
        site.build_site(folder)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyterlite_core", None)
    with pytest.raises(qw.QuetError, match=r"jupyterlite_core.*\[site\]"):
        site.build_site(tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_without_npm_pyodide_comes_from_the_mirror_and_only_once(tmp_path, mirror):
    folder, cache = mirror, tmp_path / "cache"
    finish(pyodide.fetching_pyodide(cache))
    (folder / pyodide.LOCK).unlink()
    finish(pyodide.fetching_pyodide(cache))
    assert sorted(file.name for file in cache.iterdir()) == sorted(pyodide.RUNTIME)


@pytest.mark.parametrize(("page", "words"), [(None, "404"), ("<h1>Sign in</h1>", "not Pyodide")])
def test_a_failed_download_leaves_nothing_in_the_cache(tmp_path, mirror, page, words):
    folder, cache = mirror, tmp_path / "cache"
    lock = folder / pyodide.LOCK
    lock.write_text(page) if page else lock.unlink()
    with pytest.raises(qw.FileError, match=words):
        finish(pyodide.fetching_pyodide(cache))
    assert list(cache.iterdir()) == []


@pytest.mark.parametrize("name", pyodide.RUNTIME)
def test_one_changed_byte_is_refused_in_a_download_and_mended_in_the_cache(tmp_path, mirror, name):
    folder, cache = mirror, tmp_path / "cache"
    finish(pyodide.fetching_pyodide(cache))
    (cache / name).write_text(name.capitalize())
    finish(pyodide.fetching_pyodide(cache))
    assert (cache / name).read_text() == name
    (folder / name).write_text(name.capitalize())
    with pytest.raises(qw.FileError, match=f"checksum is wrong for {name}\\. "):
        finish(pyodide.fetching_pyodide(tmp_path / "other"))
    assert list((tmp_path / "other").iterdir()) == []


def test_a_package_from_npm_is_checked_too(tmp_path, mirror, monkeypatch):
    def npm_pack(command, scratch, *_):
        assert command[-1] == f"pyodide@{pyodide.PYODIDE}"
        with tarfile.open(scratch / "pyodide-1.0.tgz", "w:gz") as package:
            package.add(mirror, "package")
        yield Progress()

    monkeypatch.setattr(pyodide.shutil, "which", lambda name: name)
    monkeypatch.setattr(pyodide, "running", npm_pack)
    finish(pyodide.fetching_pyodide(tmp_path / "cache"))
    (mirror / "pyodide.mjs").write_text("changed")
    (mirror / "python_stdlib.zip").unlink()
    with pytest.raises(qw.FileError, match=r"wrong for pyodide\.mjs and python_stdlib\.zip"):
        finish(pyodide.fetching_pyodide(tmp_path / "other"))


def test_a_failing_program_is_quoted(tmp_path):
    command = [sys.executable, "-c", "raise SystemExit('no route')"]
    with pytest.raises(qw.FileError, match=r"while fetching\. Try again\.\n  no route"):
        finish(running(command, tmp_path, Progress(text="fetching"), "Try again."))


def test_cached_wheels_are_found_however_they_are_spelled(tmp_path):
    wheel = tmp_path / "Pure_Eval-0.2.3-py3-none-any.whl"
    wheel.touch()
    assert finish(runtime.fetching_wheels(tmp_path, {"pure-eval": "0.2.3"}, "3.14")) == [wheel]
    assert runtime.write_lock(tmp_path, {"info": {}}, [wheel]) == ["pure-eval"]
    entry = json.loads((tmp_path / pyodide.LOCK).read_text())["packages"]["pure-eval"]
    assert (entry["file_name"], entry["sha256"][:8]) == (wheel.name, "e3b0c442")
