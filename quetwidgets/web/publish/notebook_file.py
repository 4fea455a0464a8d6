"""Reading a notebook that somebody has named, and running it if they ask."""

import contextlib
import json
import logging
import os
import warnings
from pathlib import Path
from typing import Any

from quetwidgets.errors import FileError
from quetwidgets.files.disk import read_text

MOST_MEGABYTES = 100


def read_notebook(path: Path) -> Any:
    import nbformat

    text = read_text(path, MOST_MEGABYTES)
    if not text.strip():
        raise FileError(f"{path} is empty.")
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        verdict = "is damaged or cut short" if '"cells"' in text else "is not a notebook"
        raise FileError(f"{path} {verdict}: line {error.lineno} is not valid JSON.") from None
    except (ValueError, RecursionError):
        raise FileError(f"{path} is not a notebook.") from None
    # Other programs add fields of their own, which do no harm.
    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
            _, notebook = nbformat.validator.normalize(notebook, strip_invalid_metadata=True)
            nbformat.validate(notebook, relax_add_props=True)
    except Exception as error:  # nbformat has no one error for a file of another shape.
        raise FileError(
            f"{path} is not a notebook that Jupyter could have saved: {_flaw(error)}."
        ) from None
    # The widgets' saved state may show what a board has hidden since.
    notebook.metadata.pop("widgets", None)
    return notebook


def is_trusted(path: Path) -> bool:
    """Whether Jupyter has signed it for this user, who ran and saved it or said `jupyter trust`."""
    import nbformat.sign

    notebook = nbformat.reader.reads(read_text(path, MOST_MEGABYTES))  # type: ignore[no-untyped-call]
    notary = nbformat.sign.NotebookNotary(log=logging.Logger("nbformat", logging.ERROR))  # type: ignore[no-untyped-call]
    with contextlib.suppress(OSError), contextlib.closing(notary.store):
        return bool(notary.check_signature(notebook))  # type: ignore[no-untyped-call]
    return False


def execute(notebook: Any, path: Path) -> None:
    """Run it in its own folder, in this Python. Its file stays as it is."""
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    for cell in notebook.cells:
        if any(output.output_type == "error" for output in cell.get("outputs", ())):
            cell.metadata.tags = [*cell.metadata.get("tags", ()), "raises-exception"]
    # With no folder of kernels to look in, the kernel is this very Python.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, kernel, store_widget_state=False, coalesce_streams=True)
    client.extra_arguments = ["--log-level=ERROR"]
    cells: list[str] = []
    client.on_cell_start = lambda cell, cell_index: cells.append(f"Cell {cell_index + 1} of {path}")
    try:
        client.execute(cwd=path.parent, env=os.environ | {"TQDM_DISABLE": "1"}, cleanup_kc=True)
    except CellExecutionError as error:
        cause = f"{error.ename}: {error.evalue}"
        raise FileError(f"Nothing was published. {cells[-1]} raised {cause}") from None
    except DeadKernelError:
        raise FileError(f"Nothing was published. {cells[-1]} ended Python.") from None


def _flaw(error: Exception) -> str:
    """What is wrong with a notebook, in brief. nbformat's own words may quote a whole cell."""
    match list(getattr(error, "absolute_path", ())):
        case ["cells", int(index), *rest]:
            field = f"the field “{rest[0]}” of " if rest else ""
            return f"{field}cell {index + 1} is malformed"
        case [field, *_]:
            return f"its field “{field}” is malformed"
    return "its version, or a field that it must have, is missing or of the wrong kind"
