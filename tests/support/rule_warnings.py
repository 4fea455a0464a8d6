"""Warnings are errors in the tests. These are for the places where one is due."""

import warnings
from contextlib import contextmanager, nullcontext

import pytest

import quetwidgets as qw


@contextmanager
def warns(match, when=True):
    """Around a block, or over a test: a RuleWarning with this pattern must come, and no other."""
    with pytest.warns(qw.RuleWarning, match=match) if when else nullcontext():
        yield


@contextmanager
def may_warn(match=""):
    """Around just the lines that take many inputs, of which some are faulty on purpose."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", f"(?s).*(?:{match})", qw.RuleWarning)
        yield


def as_notes():
    """Around the command's `main`, which prints warnings as notes, unless they are errors."""
    return warnings.catch_warnings(action="always", category=UserWarning)
