"""Run the notebooks in place: `python -m tests.support.execute_notebooks [part of a name ...]`.

A second run writes the same bytes, so a diff shows just what has changed.
"""

import os
import sys
import tempfile

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from tests.support.paths import ROOT

FOLDER = ROOT / "notebooks"
NOTEBOOKS = sorted([*FOLDER.glob("*.ipynb"), *FOLDER.glob("teacher/*.ipynb")])
WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


class Client(NotebookClient):
    def _update_display_id(self, display_id, msg):
        """Leave each picture as it was first shown, which is what nbval compares."""


def execute(path):
    notebook = nbformat.read(path, as_version=4)
    # With no folder of kernels to look in, the kernel is this very Python.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = Client(notebook, kernel, record_timing=False, coalesce_streams=True)
    client.extra_arguments = ["--log-level=ERROR"]
    quiet = os.environ | {"TQDM_DISABLE": "1"}
    # Elsewhere, or a lesson would resume whatever was last played in it.
    with tempfile.TemporaryDirectory() as folder:
        client.execute(cwd=folder, env=quiet, cleanup_kc=True)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {key: cell.metadata[key] for key in cell.metadata.keys() & {"tags"}}
        for output in cell.get("outputs", ()):
            # These name a widget and a picture that ended with the kernel, and by random ids.
            output.get("metadata", {}).get("quetwidgets", {}).pop("picture", None)
            output.get("data", {}).pop(WIDGET, None)
    nbformat.write(notebook, path)


def main(names):
    chosen = [path for path in NOTEBOOKS if not names or any(n in path.as_posix() for n in names)]
    if not chosen:
        sys.exit(f"No notebook's name holds {' or '.join(names)}.")
    for path in chosen:
        execute(path)
        print(f"{path.relative_to(FOLDER)}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main(sys.argv[1:])
