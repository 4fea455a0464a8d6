"""A pytest plugin for the ways in which Wine, unlike Windows, stops a test."""

import sys
from concurrent.futures.process import _ThreadWakeup

import pytest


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
        if "[dask" in item.name:
            item.add_marker(pytest.mark.skip(reason="Dask never ends timing Wine's clock"))
        if "listens_on_loopback" in item.name:
            item.add_marker(pytest.mark.skip(reason="Wine shows no socket of a child process"))
