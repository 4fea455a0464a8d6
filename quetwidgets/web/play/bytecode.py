"""Run inside Pyodide, by Node: compiles the modules that a page loads, so that no reader has to.

Compiling is most of the time that Pyodide takes to start. Bytecode suits one version of Python
only, so only Pyodide can make it.
"""

import marshal
import sys
import sysconfig
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

SOURCES, USE, COMPILED = "sources.zip", "use.py", "compiled.zip"


def compile_used(folder: str) -> None:
    """Run the folder's script on its sources, and compile whatever has been imported by then."""
    packages = str(Path(sysconfig.get_path("purelib")).resolve())  # Pyodide begins it with "//".
    with zipfile.ZipFile(Path(folder, SOURCES)) as sources:
        sources.extractall(packages)
    exec(Path(folder, USE).read_text("utf-8"), {})
    # With no time in its header, and no source beside it, it is never taken for stale.
    header = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
    with zipfile.ZipFile(Path(folder, COMPILED), "w") as compiled:
        modules = {getattr(module, "__file__", None): module for module in sys.modules.values()}
        for file, module in modules.items():
            loader = getattr(module, "__loader__", None)
            root = getattr(loader, "archive", packages)
            if loader and file and file.endswith(".py") and file.startswith(root):
                # Pyodide builds its own documentation from its docstrings.
                level = 0 if "pyodide/" in file else 2
                code = compile(loader.get_data(file), file, "exec", 0, True, level)
                compiled.writestr(f"{file[len(root) + 1 :]}c", header + marshal.dumps(code))
