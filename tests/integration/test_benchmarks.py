"""CI runs no benchmark, so this is what notices one that a change of names has broken."""

import importlib

import pytest

from tests.support.paths import ROOT

FILES = [f for f in sorted(ROOT.glob("benchmarks/[a-z]*.py")) if b"\ndef main():" in f.read_bytes()]


@pytest.mark.dev
@pytest.mark.parametrize("name", [file.stem for file in FILES])
def test_a_benchmark_imports(name):
    assert callable(importlib.import_module(f"benchmarks.{name}").main)
