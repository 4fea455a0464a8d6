"""Child processes: this Python again, and any program run as long work."""

import json
import subprocess
import sys
import time
from pathlib import Path

from quetwidgets.core.work import Progress, Work
from quetwidgets.errors import FileError

_POLL_SECONDS = 0.1


def import_path() -> list[str]:
    """The sys.path for a child process."""
    path = [entry for entry in sys.path if isinstance(entry, str)]
    # The package may have been found by a hook, or in a working folder that the child lacks.
    home = str(Path(__file__).parents[2])
    return path if home in path else [home, *path]


def python_command(code: str, *arguments: str) -> list[str]:
    """The command that runs code in this Python, with our import path. Arguments are argv[2:]."""
    code = f"import json, sys; sys.path[:] = json.loads(sys.argv[1]); {code}"
    return [sys.executable, "-P", "-c", code, json.dumps(import_path()), *arguments]


def start_python(code: str, *arguments: str) -> "subprocess.Popen[bytes]":
    """Start a Python that is spoken to through pipes, and outlasts an interrupt of the kernel."""
    return subprocess.Popen(
        python_command(code, *arguments),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def running(command: list[str], folder: Path, step: Progress, cure: str) -> Work[None]:
    """Run a program in a folder. If it fails, raise with its last words and the cure."""
    import tempfile

    with tempfile.TemporaryFile() as log:
        with subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        ) as process:
            try:
                while process.poll() is None:
                    yield step
                    time.sleep(_POLL_SECONDS)
            finally:
                process.kill()
        if process.returncode:
            log.seek(0)
            last = log.read().decode(errors="replace").strip().splitlines()[-6:]
            said = "".join(f"\n  {line[:200]}" for line in last)
            raise FileError(f"Something failed while {step.text}. {cure}{said}")
