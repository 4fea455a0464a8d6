"""Whether a function has the right parameters to serve as a rule."""

import inspect
from typing import Any

from quetwidgets.errors import RuleError
from quetwidgets.words import listing, quote


def takes_at(function: Any) -> bool:
    if getattr(function, "is_pairwise", False):
        raise RuleError(
            "A pairwise rule is for the numbers of an Arrangement or a Puzzle, as in "
            "qw.Puzzle(4, rule). Here a rule takes one number, as lambda k: ... does."
        )
    if not callable(function):
        raise RuleError(f"A rule is a function such as lambda k: k > 3, not {quote(function)}.")
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # Some built-ins keep theirs to themselves.
        return False
    named = [p for p in parameters if p.kind not in {p.VAR_POSITIONAL, p.VAR_KEYWORD}]
    required = [p for p in named if p.default is p.empty]
    takes_one = any(p.kind not in {p.KEYWORD_ONLY, p.VAR_KEYWORD} for p in parameters)
    if len(required) > 2 or not takes_one or any(p.kind is p.KEYWORD_ONLY for p in required):
        needs = listing(p.name for p in required) or "no argument"
        raise RuleError(
            f"A rule takes the number, or the number and `at`, but this function takes {needs}. "
            "Write lambda k: ... or lambda k, at: ..."
        )
    return len(required) == 2
