"""The parts that a page's worker runs on, built from what is installed here, and cached.

wasm, glue, loader, lock   Pyodide, by gzip
engine                     the standard library and this package, as a zip, by gzip
the LIBRARIES              each as a zip, by xz
"""

import contextlib
import gzip
import hashlib
import importlib.metadata
import importlib.util
import io
import json
import lzma
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from quetwidgets.core.processes import running
from quetwidgets.core.work import Progress, Work
from quetwidgets.errors import FileError, QuetError, warn
from quetwidgets.files.disk import prune, write_atomically, writing
from quetwidgets.web.play import bytecode, pyodide
from quetwidgets.web.play.contents import FOR_CELLS, KEPT_HOME, LIBRARIES, MARKING, SPARE
from quetwidgets.web.play.stubs import stubbed

Files = dict[str, bytes]

_PYODIDE = {
    "wasm": "pyodide.asm.wasm",
    "glue": "pyodide.asm.mjs",
    "loader": "pyodide.mjs",
    "lock": pyodide.LOCK,
}
_UNUSED = {"__pycache__", "tests", "benchmarks", "__pyinstaller", "DejaVuSans.ttf"}
_ENCODINGS = ("__init__", "aliases", "ascii", "cp437", "idna", "latin", "raw", "unicode", "utf")
_MOST_KEPT = 6
# What a session of play loads. Any other module is compiled in the page, if it is ever imported.
_PLAYING = """
import lzma, quetwidgets as qw, quetwidgets.web.play.worker
from quetwidgets.drawing.typeset import typeset
from quetwidgets.rules.guard.freeze import freeze
import mpmath
assert typeset(qw.formula("floor(sqrt(m) / 7) + 1").latex)
"""
_RUNNING = """
import quetwidgets.cells.kernel, quetwidgets.cells.widgets, quetwidgets.cells.worker, webcolors
qw.exercise("even").check(lambda k: k), qw.classes, qw.alter, qw.Puzzle, qw.Computer
"""
_USING_SYMPY = "import sympy; sympy.factorint(10**30 + 1); sympy.totient(9) + sympy.sqrt(8)"


def check_can_build() -> None:
    if sys.platform == "emscripten":
        raise QuetError(
            "A page that can be played is made by an installed Python, and this one runs in a "
            "browser. Download the notebook, and run it there."
        )


def building(sympy: bool, cells: bool = False) -> Work[Files]:
    """Build each part of the runtime, or take it from the cache. Returns them by name.

    With `cells`, it has what a notebook's own code may use.
    """
    home = pyodide.cache_folder()
    with writing("The cache of Pyodide"):
        yield from pyodide.fetching_pyodide(home)
        with zipfile.ZipFile(home / "python_stdlib.zip") as archive:
            standard = {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
        spare = {name: standard.pop(name) for name in list(standard) if _is_spare(name)}
        groups = {name: _installed(*LIBRARIES[name]) for name in LIBRARIES if name != "sympy"}
        ours = package_files("quetwidgets", KEPT_HOME, MARKING + (FOR_CELLS if cells else ()))
        ours |= _installed("cloudpickle", "lazy_loader", "webcolors", *["traitlets"] * cells)
        groups["engine"] = standard | ours
        parts = yield from _cached(home, "engine", groups, _PLAYING + _RUNNING * cells)
        if sympy:
            groups = {"sympy": _installed("sympy") | spare, "mpmath": groups["mpmath"]}
            parts["sympy"] = (yield from _cached(home, "sympy", groups, _USING_SYMPY))["sympy"]
    return parts


def _is_spare(name: str) -> bool:
    top, _, rest = name.removesuffix(".py").partition("/")
    return top in SPARE or (top == "encodings" and not rest.startswith(_ENCODINGS))


def package_files(name: str, without: Iterable[str] = (), but: tuple[str, ...] = ()) -> Files:
    """A package's files, less those of the members `without`, `but` for paths that begin so."""
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None:
        raise QuetError(f"A page needs {name}, which is missing. Install quetwidgets again.")
    root, found = Path(spec.origin).parent, {}
    for file in sorted(root.rglob("*")):
        inside = file.relative_to(root).parts
        is_wanted = inside[0].removesuffix(".py") not in without or "/".join(inside).startswith(but)
        if is_wanted and _UNUSED.isdisjoint(inside) and file.is_file():
            found["/".join((name, *inside))] = file.read_bytes()
    return found


def _installed(*names: str) -> Files:
    """Pure-Python packages, with their licences, and their versions, which some ask for."""
    found: Files = {}
    for name in names:
        about = importlib.metadata.distribution(name)
        folder = f"{name}-{about.version}.dist-info"
        found[f"{folder}/METADATA"] = f"Name: {name}\nVersion: {about.version}\n".encode()
        for file in about.files or ():
            if file.name.upper().startswith(("LICEN", "COPYING")):
                found[f"{folder}/{file.name}"] = file.read_binary()
        found |= package_files(name)
    return found


def _pyodide_parts(home: Path) -> Files:
    found = {name: (home / file).read_bytes() for name, file in _PYODIDE.items()}
    found["lock"] = json.dumps(json.loads(found["lock"]) | {"packages": {}}).encode()
    return {name: gzip.compress(data, mtime=0) for name, data in found.items()}


def _cached(home: Path, name: str, groups: dict[str, Files], use: str) -> Work[Files]:
    node = shutil.which("node")
    sources = zipped({path: data for files in groups.values() for path, data in files.items()})
    key = hashlib.sha256(sources + bytes([bool(node)])).hexdigest()[:16]
    file = home / f"{name}-{key}.zip"
    # A zip checks each member as it is read, so a damaged one is built again.
    with contextlib.suppress(OSError, zipfile.BadZipFile):
        found = _unzip(file.read_bytes())
        file.touch()
        return found
    compiled = (yield from _compiling(node, home, sources, use)) if node else {}
    parts = _pyodide_parts(home) if name == "engine" else {}
    for group, files in groups.items():
        yield Progress(0.7, "packing Python")
        files = files if compiled or group == "sympy" else stubbed(files)
        data = zipped(dict(_preferring(compiled, path, text) for path, text in files.items()))
        parts[group] = gzip.compress(data, mtime=0) if group == "engine" else lzma.compress(data)
    if compiled or not node:
        write_atomically(file, zipped(parts))
        prune(home.glob(f"{name}-{'?' * 16}.zip"), _MOST_KEPT)
    return parts


def _preferring(compiled: Files, path: str, text: bytes) -> tuple[str, bytes]:
    return (f"{path}c", compiled[f"{path}c"]) if f"{path}c" in compiled else (path, text)


def _compiling(node: str, home: Path, sources: bytes, use: str) -> Work[Files]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / bytecode.SOURCES).write_bytes(sources)
        (folder / bytecode.USE).write_text(use, "utf-8")
        command = [node, str(Path(bytecode.__file__).with_suffix(".mjs")), str(home)]
        step = Progress(0.3, "compiling Python for the browser")
        try:
            yield from running(command, folder, step, "It needs Node.js 20 or later.")
        except FileError as error:
            warn(f"The page will work, but start more slowly. {error}")
            return {}
        return _unzip((folder / bytecode.COMPILED).read_bytes())


def zipped(files: Files, compression: int = zipfile.ZIP_STORED) -> bytes:
    """A zip, by default uncompressed. Compressing the whole gives far less than file by file."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return data.getvalue()


def _unzip(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
