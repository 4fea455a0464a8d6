"""Whether a function has the right parameters to serve as a rule."""

import inspect
from typing import Any

from quetwidgets.errors import RuleError
from quetwidgets.words import listing, quote


def can_take(function: Any, count: int) -> bool:
    """Whether it may be called with so many arguments."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # Some built-ins keep their parameters to themselves.
        pass
    return True


def required_names(function: Any) -> list[str]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    starred = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
    return [p.name for p in parameters if p.default is p.empty and p.kind not in starred]


def takes_at(function: Any) -> bool:
    if getattr(function, "is_pairwise", False):
        raise RuleError(
            "A pairwise rule is for the numbers of an Arrangement or a Puzzle, as in "
            "qw.Puzzle(4, rule). Here a rule takes one number, as lambda k: ... does."
        )
    if not callable(function):
        raise RuleError(f"A rule is a function such as lambda k: k > 3, not {quote(function)}.")
    if can_take(function, 1):
        return False
    if can_take(function, 2):
        return True
    needs = listing(required_names(function)) or "no argument"
    raise RuleError(
        f"A rule takes the number, or the number and `at`, but this function takes {needs}. "
        "Write lambda k: ... or lambda k, at: ..."
    )
