"""A pytest plugin for the ways in which Wine, Windows or their old numpy stop a test."""

import sys
from concurrent.futures.process import _ThreadWakeup

import pytest

_SKIPPED = {
    "[dask": "Dask never ends timing Wine's clock",
    "listens_on_loopback": "psutil finds no socket of a child process here",
    "-a lambda with no source text---1]": "numpy 1 on Windows does not tell of this overflow",
    "drops_something[process]": "Python's own handle of a process has a finalizer on Windows",
}


def _wakeup(self):
    """Wine can swallow an empty message, and a pool's manager then waits for it forever."""
    with self._lock:
        if not self._closed:
            self._writer.send_bytes(b"!")


def pytest_configure():
    _ThreadWakeup.wakeup = _wakeup
    # Wine 8 crashes on it, and shutil does without.
    del sys.modules["_winapi"].CopyFile2


def pytest_collection_modifyitems(items):
    for item in items:
        for part, reason in _SKIPPED.items():
            if part in item.name:
                item.add_marker(pytest.mark.skip(reason=reason))
