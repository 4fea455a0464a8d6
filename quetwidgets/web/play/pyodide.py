"""Pyodide, which is Python for the browser: fetched once, verified, and then cached."""

import hashlib
import http.client
import shutil
import tarfile
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

from platformdirs import user_cache_path

from quetwidgets.core.processes import running
from quetwidgets.core.work import Progress, Work
from quetwidgets.errors import FileError
from quetwidgets.words import listing

LOCK = "pyodide-lock.json"
PYODIDE = "314.0.8"
# The SHA-256 of each file in that release's npm package. Change them and the version together.
RUNTIME = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    LOCK: "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
# It serves npm's files, so one set of checksums holds for both ways.
_MIRROR = f"https://cdn.jsdelivr.net/npm/pyodide@{PYODIDE}"
_ONCE = (
    "Pyodide, the Python that runs in a browser, is not in the cache yet. Connect to the "
    "network and try again: it is fetched only once."
)


def cache_folder() -> Path:
    return user_cache_path("quetwidgets") / f"pyodide-{PYODIDE}"


def fetching_pyodide(home: Path) -> Work[None]:
    """Put Pyodide's files in `home`: through npm if there is one, else from the mirror."""
    if not _unsound(home):
        return
    step = Progress(0.05, "fetching Pyodide")
    home.mkdir(parents=True, exist_ok=True)
    # Files enter the cache only when all are whole.
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        folder = Path(scratch)
        if npm := shutil.which("npm"):
            command = [npm, "pack", "--ignore-scripts", "--fetch-retries=0", f"pyodide@{PYODIDE}"]
            yield from running(command, folder, step, f"{_ONCE} Check npm's settings too.")
            _unpack(next(folder.glob("*.tgz")), folder)
        else:
            for name in RUNTIME:
                yield step
                (folder / name).write_bytes(_download(f"{_MIRROR}/{name}"))
        if wrong := _unsound(folder):
            raise FileError(
                f"What was fetched is not Pyodide {PYODIDE}: the checksum is wrong for "
                f"{listing(wrong)}. A web filter or a sign-in page may be in the way: try "
                "another network."
            )
        for name in RUNTIME:
            (folder / name).replace(home / name)


def _unsound(folder: Path) -> list[str]:
    """Which of Pyodide's files are missing, or are not as they were released."""
    return [
        name
        for name, due in RUNTIME.items()
        if not (folder / name).is_file() or checksum(folder / name) != due
    ]


def checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _unpack(package: Path, folder: Path) -> None:
    with tarfile.open(package) as archive:
        for member in archive:
            name = member.name.removeprefix("package/")
            if name in RUNTIME and (file := archive.extractfile(member)):
                (folder / name).write_bytes(file.read())


def _download(address: str) -> bytes:
    try:
        with urllib.request.urlopen(address, timeout=60) as reply:
            return bytes(reply.read())
    except (OSError, http.client.HTTPException) as error:
        if isinstance(error, urllib.error.HTTPError):
            error.close()  # It is an open reply too.
        raise FileError(
            f"{address} could not be fetched ({error}). {_ONCE} Or install Node.js, whose npm "
            "can fetch Pyodide too."
        ) from None
