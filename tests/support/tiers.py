"""A long test has a short run in `make test`, and its full one in `make test-slow`."""

import pytest
from hypothesis import settings


def sizes(name, quick, full):
    return pytest.mark.parametrize(name, [quick, pytest.param(full, marks=pytest.mark.slow)])


def examples(full):
    """For a property test whose full run has another number of examples than the usual 100."""
    return settings(max_examples=full * settings().max_examples // 100)
