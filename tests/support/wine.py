"""Runs the tests that need no browser on Windows' Python, under Wine.

Usage: python -m tests.support.wine FOLDER [pytest's arguments].
FOLDER keeps the setup for the next run.
"""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from tests.support.paths import ROOT

VERSION = "3.12"
# Later builds of numpy and rpds-py call functions that Wine 8 lacks.
NEEDS = (".[test]", "numpy<2", "rpds-py<0.18.1", "pytest-timeout")
# A test that hangs ends the run, and shows where it stood.
OPTIONS = ("-m", "not browser and not dev", "--timeout=300", "-p", "tests.support.wine_plugin")
# Its old numpy, and zmq on Windows' event loop, have warnings of their own.
OPTIONS += ("-Wdefault::DeprecationWarning", "-Wdefault::RuntimeWarning")


def install_python(home):
    if (home / "ready").exists():
        return
    shutil.rmtree(home, ignore_errors=True)
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", home, "--platform", "win-64"]
    subprocess.run([*create, "--channel", "conda-forge", f"python={VERSION}"], check=True)
    # Wine's WMI never answers, and `platform` does without it.
    (home / "DLLs" / "_wmi.pyd").unlink()
    (home / "ready").touch()


def install_packages(home):
    """Unlike pip, uv can choose the dependencies of another system than its own."""
    stamp, wanted = home / "packages", (ROOT / "pyproject.toml").read_text("utf-8") + str(NEEDS)
    if stamp.exists() and stamp.read_text("utf-8") == wanted:
        return
    target = home / "Lib" / "site-packages"
    command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--target", target]
    command += ["--python-platform=x86_64-pc-windows-msvc", f"--python-version={VERSION}"]
    subprocess.run([*command, *NEEDS], cwd=ROOT, check=True)
    # nbconvert looks for its templates where an ordinary install puts them.
    shutil.copytree(target / "share", home / "share", dirs_exist_ok=True)
    # The checkout is under test, not this copy of it.
    shutil.rmtree(target / "quetwidgets")
    (target / "checkout.pth").write_text(on_drive_z(ROOT), "utf-8")
    stamp.write_text(wanted, "utf-8")


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


def relay(pipe):
    while said := pipe.read1():
        print(said.decode("cp1252", "replace"), end="", flush=True)


def main(folder, *arguments):
    if missing := [tool for tool in ("wine", "micromamba") if not shutil.which(tool)]:
        sys.exit(f"Testing for Windows needs {' and '.join(missing)}. Install that, and try again.")
    folder = Path(folder).absolute()
    home = folder / "python"
    install_python(home)
    install_packages(home)
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    environment |= {
        "WINEPREFIX": str(folder / "wine"),
        "WINEPATH": ";".join(map(on_drive_z, (home, home / "Library" / "bin"))),
        "WINEDEBUG": "-all",
        # Or Wine offers, in a window, to fetch .NET and a browser, or to debug a crash.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=",
        "TQDM_DISABLE": "1",
    }
    command = ["wine", home / "python.exe", "-m", "pytest", *OPTIONS, *arguments]
    # Under Wine, Python does not start with a plain file or nothing as a standard stream.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, env=environment, **pipes) as tests:
        (relaying := threading.Thread(target=relay, args=(tests.stdout,))).start()
        try:
            return tests.wait()
        finally:
            # Ends only what runs in our own prefix. A leftover would hold the pipe open.
            subprocess.run(["wineserver", "--kill"], env=environment, check=False)
            relaying.join()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
