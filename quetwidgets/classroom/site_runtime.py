"""Python for the site: Pyodide's files and the wheels that it needs, fetched once and cached."""

import importlib.metadata
import json
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from quetwidgets.core.processes import running
from quetwidgets.core.work import Progress, Work
from quetwidgets.version import __version__
from quetwidgets.web.play.pyodide import LOCK, RUNTIME, checksum
from quetwidgets.web.play.runtime import package_files, zipped

LOADER = "loader.js"
_LOADING = """\
import createPyodideModule from "./pyodide.asm.mjs.js";
import { loadPyodide as load } from "./pyodide.mjs.js";
export const loadPyodide = (options) => load({ ...options, createPyodideModule });
"""
# These come, with their needs, in the versions that Pyodide was released with.
_FOR_THE_KERNEL = ("micropip", "ipython", "jedi", "python-dateutil")
# These come in the versions installed here, since the widgets' JavaScript is taken from here.
_FOR_US = (
    *("anywidget", "beautifulsoup4", "cloudpickle", "comm", "ipywidgets", "mpmath"),
    *("psygnal", "soupsieve", "sympy", "tqdm", "typing-extensions"),
    *("latex2mathml", "lazy-loader", "platformdirs", "webcolors", "ziafont", "ziamath"),
)


def copy_pyodide(home: Path, folder: Path) -> None:
    """Copy Pyodide with no name that ends in .mjs, and write the module that starts it.

    Stock nginx has no type for that ending, and a browser will not run a module without one.
    """
    for name in RUNTIME:
        shutil.copyfile(home / name, folder / name.replace(".mjs", ".mjs.js"))
    (folder / LOADER).write_text(_LOADING, encoding="utf-8")


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _name_and_version(wheel: Path) -> tuple[str, str]:
    name, version = wheel.name.split("-")[:2]
    return _plain(name), version


def wanted(lock: dict[str, Any]) -> dict[str, str]:
    """The version of each package that the site needs."""
    packages = {_plain(name): package for name, package in lock["packages"].items()}
    versions, waiting = {}, list(_FOR_THE_KERNEL)
    while waiting:
        if (name := _plain(waiting.pop())) not in versions:
            versions[name] = packages[name]["version"]
            waiting += packages[name]["depends"]
    for name in _FOR_US:
        # One that is not installed is not needed by this release of the widgets.
        with suppress(importlib.metadata.PackageNotFoundError):
            versions[name] = importlib.metadata.version(name)
    return versions


def fetching_wheels(home: Path, versions: dict[str, str], python: str) -> Work[list[Path]]:
    """A pure-Python wheel for each package, from `home` or else through pip."""

    def cached() -> dict[tuple[str, str], Path]:
        return {_name_and_version(wheel): wheel for wheel in home.glob("*.whl")}

    if missing := sorted(versions.items() - cached().keys()):
        # With dependencies, pip would choose those of this machine, not the browser's.
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-input"]
        command += ["--only-binary=:all:", "--platform=any", f"--python-version={python}"]
        command += ["--disable-pip-version-check", *map("==".join, missing)]
        step = Progress(0.2, "fetching Python packages")
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            cure = "Check the connection and pip's settings."
            yield from running(command, Path(scratch), step, cure)
            for wheel in Path(scratch).glob("*.whl"):
                wheel.replace(home / wheel.name)
    found = cached()
    return [found[pin] for pin in versions.items()]


def own_wheel(folder: Path) -> Path:
    """This package as it is installed, less its notebooks, which hold the teacher's answers."""
    stem, files = f"quetwidgets-{__version__}", package_files("quetwidgets", without=["notebooks"])
    about = f"Metadata-Version: 2.1\nName: quetwidgets\nVersion: {__version__}\n"
    files[f"{stem}.dist-info/METADATA"] = about.encode()
    wheel = folder / f"{stem}-py3-none-any.whl"
    wheel.write_bytes(zipped(files, zipfile.ZIP_DEFLATED))
    return wheel


def write_lock(folder: Path, lock: dict[str, Any], wheels: Iterable[Path]) -> list[str]:
    """Give Pyodide a lockfile of just these wheels, which lie beside it. Returns their names."""
    packages = {}
    for wheel in wheels:
        name, version = _name_and_version(wheel)
        packages[name] = {
            "name": name,
            "version": version,
            "file_name": wheel.name,
            "sha256": checksum(wheel),
            "install_dir": "site",
            "package_type": "package",
            "depends": [],
            "imports": [],
        }
    (folder / LOCK).write_text(json.dumps(lock | {"packages": packages}), encoding="utf-8")
    return sorted(packages)
