"""`quetwidgets notebooks`: the tour and the lessons, copied and opened."""

import argparse
import importlib.util
import subprocess
import sys
from pathlib import Path

from quetwidgets.cli.command import DONE, MISTAKE, Command
from quetwidgets.errors import QuetError
from quetwidgets.words import counted, listing


def add_notebooks_command(command: Command) -> None:
    add = command("notebooks", _notebooks)
    add("folder", nargs="?", default="quet-notebooks", metavar="DIR", help="default: %(default)s")
    add("--no-open", action="store_true", help="only copy them")


def _notebooks(options: argparse.Namespace) -> int:
    from quetwidgets.classroom.notebooks import TOUR, copy_notebooks

    folder = Path(options.folder).expanduser()
    copied, kept = copy_notebooks(folder)
    print(f"Copied {counted(len(copied), 'file')} to {folder}. Worked answers are in teacher/.")
    if kept:
        print(f"Kept your own {listing(kept)}. Delete one to get a fresh copy.")
    if options.no_open:
        return DONE
    if importlib.util.find_spec("jupyterlab") is None:
        raise QuetError(
            "The notebooks are ready, but JupyterLab is not installed. Open them in another "
            "program, or install it with: pip install jupyterlab"
        )
    print("Opening JupyterLab. Press Ctrl+C here to stop it.", flush=True)
    lab = subprocess.Popen([sys.executable, "-m", "jupyterlab", TOUR], cwd=folder)
    while True:
        try:
            return MISTAKE if lab.wait() else DONE
        except KeyboardInterrupt:
            continue  # JupyterLab hears it too, and asks whether to stop.
