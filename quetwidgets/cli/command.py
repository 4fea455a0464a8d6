"""The subcommands. Each imports what it needs as it runs, so that the command starts at once."""

import argparse
from collections.abc import Callable
from typing import Any

DONE, MISTAKE, USAGE, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141

Command = Callable[[str, Callable[[argparse.Namespace], int | None]], Callable[..., Any]]
"""Declares a subcommand by its name and what it runs. Returns the way to add an argument to it."""
