"""A static JupyterLite site with the package and the pupils' notebooks: no install for pupils."""

import importlib.util
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from quetwidgets.classroom import site_runtime as runtime
from quetwidgets.classroom.notebooks import notebook_folder
from quetwidgets.core.processes import running
from quetwidgets.core.work import Progress, Work, run
from quetwidgets.errors import FileError, QuetError
from quetwidgets.files.disk import read_bytes, writing
from quetwidgets.web.play import pyodide
from quetwidgets.web.publish.notebook_file import MOST_MEGABYTES, read_notebook
from quetwidgets.web.site_folder import site_folder

_TOOLS = ("jupyterlite_core", "jupyterlite_pyodide_kernel", "jupyter_server", "pip")
_KERNEL = "@jupyterlite/pyodide-kernel-extension"
_EXTENSIONS = (_KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget")
_KERNELSPEC = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
_NAME = "quetwidgets"
_PYODIDE = "static/pyodide"
_INSTALL = 'Install quetwidgets with its extra "site": in its folder, run pip install ".[site]"'


def build_site(
    folder: str | os.PathLike[str],
    overwrite: bool = False,
    progress: bool = True,
    notebooks: Iterable[str | os.PathLike[str]] = (),
) -> Path:
    """Write a JupyterLite site with quetwidgets and the lessons, for any web host.

    folder     where it goes, which is also returned
    overwrite  True replaces the site that is there, and removes notebooks no longer named
    progress   False hides the progress bar
    notebooks  your own, or folders of them, or other files that they need
    """
    target = site_folder(folder, overwrite)
    if missing := [tool for tool in _TOOLS if importlib.util.find_spec(tool) is None]:
        raise QuetError(f"Building the site needs {missing[0]}, which is missing. {_INSTALL}")
    files = pupils_files([notebooks] if isinstance(notebooks, str | os.PathLike) else notebooks)
    with writing("The site"):
        target.mkdir(parents=True, exist_ok=True)
        run(_building(target, files), "Building the site", progress)
    return target


def pupils_files(own: Iterable[str | os.PathLike[str]]) -> dict[str, bytes]:
    """What the site holds, by name. One of the teacher's takes the place of a lesson so named."""
    chosen: dict[str, Path] = {}
    for path in (Path(name).expanduser() for name in own):
        found = sorted(path.glob("[!.]*.ipynb")) if path.is_dir() else [path]
        if not found:
            raise FileError(f"The folder {path} holds no notebook.")
        for file in found:
            if (other := chosen.setdefault(file.name, file)).resolve() != file.resolve():
                raise FileError(f"{other} and {file} have one name. Rename one of them.")
    lessons = {file.name: file for file in notebook_folder().glob("*.ipynb")}
    return {name: _for_pupils(file) for name, file in (lessons | chosen).items()}


def _for_pupils(file: Path) -> bytes:
    """A file's bytes for the site. A notebook is set to the browser's kernel, as not yet run."""
    if file.suffix.lower() != ".ipynb":
        return read_bytes(file, MOST_MEGABYTES)
    notebook = read_notebook(file)
    notebook.metadata["kernelspec"] = _KERNELSPEC
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(notebook, indent=1).encode()


def _building(target: Path, files: dict[str, bytes]) -> Work[None]:
    with tempfile.TemporaryDirectory() as scratch:
        source, python, built = (Path(scratch, name) for name in ("source", "python", "site"))
        extensions = {name: _extension(name) for name in _EXTENSIONS}
        packages = yield from _gathering(python, extensions[_KERNEL])
        (source / "files").mkdir(parents=True)
        for name, data in files.items():
            (source / "files" / name).write_bytes(data)
        _configure(source, packages, list(extensions.values()))
        command = [sys.executable, "-m", "jupyterlite_core", "build", f"--output-dir={built}"]
        yield from running(command, source, Progress(0.6, "running JupyterLite"), _INSTALL)
        yield Progress(0.95, "copying")
        # Added last: had JupyterLite seen it, it would have named pyodide.mjs as the loader.
        shutil.copytree(python, built / _PYODIDE)
        # Without this file, GitHub Pages leaves out every name that starts with an underscore.
        (built / ".nojekyll").touch()
        # Before the copy, which replaces the list of them.
        for file in _offered_files(target):
            if file.name not in files:
                file.unlink()
        shutil.copytree(built, target, dirs_exist_ok=True)


def _offered_files(site: Path) -> list[Path]:
    """The files that an earlier build of ours put there for pupils, by JupyterLite's own list."""
    try:
        settings = json.loads((site / "jupyter-lite.json").read_bytes())
        if settings["jupyter-config-data"]["appName"] != _NAME:
            return []
        listed = json.loads((site / "api/contents/all.json").read_bytes())["content"]
        names = {entry["name"] for entry in listed}
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return []
    return [file for file in site.glob("files/*") if file.name in names and file.is_file()]


def _extension(name: str) -> Path:
    from jupyter_core.paths import jupyter_path

    for folder in jupyter_path("labextensions"):
        if Path(folder, name).is_dir():
            return Path(folder, name)
    raise QuetError(f"The site needs the Jupyter extension {name}, which is missing. {_INSTALL}")


def _gathering(folder: Path, kernel: Path) -> Work[list[str]]:
    """Fill a folder with Pyodide and every wheel. Returns the packages' names."""
    cache = pyodide.cache_folder()
    yield from pyodide.fetching_pyodide(cache)
    lock = json.loads((cache / pyodide.LOCK).read_bytes())
    wheels = yield from runtime.fetching_wheels(cache, runtime.wanted(lock), lock["info"]["python"])
    for name in ("ipykernel", "piplite", "pyodide_kernel"):
        wheels += kernel.rglob(f"{name}-*.whl")
    folder.mkdir(parents=True)
    runtime.copy_pyodide(cache, folder)
    for file in wheels:
        shutil.copyfile(file, folder / file.name)
    return runtime.write_lock(folder, lock, [*wheels, runtime.own_wheel(folder)])


def _configure(source: Path, packages: list[str], extensions: list[Path]) -> None:
    build = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        # Other extensions that happen to be installed might call outside.
        "ignore_sys_prefix": True,
        "federated_extensions": list(map(str, extensions)),
    }
    _write(source / "jupyter_lite_config.json", {"LiteBuildConfig": build})
    # Loading every package with the kernel lets a notebook start with a plain `import`.
    kernel = {
        "pyodideUrl": f"./{_PYODIDE}/{runtime.LOADER}",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": packages},
    }
    page = {"appName": _NAME, "litePluginSettings": {f"{_KERNEL}:kernel": kernel}}
    # Left alone, it saves every two minutes, and a reload loses what was typed since.
    page["settingsOverrides"] = {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 1}}
    _write(
        source / "jupyter-lite.json",
        {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
    )


def _write(file: Path, data: Any) -> None:
    file.write_text(json.dumps(data, indent=1), encoding="utf-8")
