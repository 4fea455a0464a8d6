"""What may serve as a rule, besides a formula: a set, or a function with the right parameters."""

import inspect
from typing import Any

from quetwidgets.arithmetic.integers import as_integer
from quetwidgets.errors import RuleError
from quetwidgets.words import listing, quote, show


def is_set(thing: Any) -> bool:
    kinds = (set, frozenset, range, list, tuple)
    return isinstance(thing, kinds) or getattr(thing, "ndim", None) == 1


def read_set(things: Any) -> tuple[Any, str, tuple[Any, ...]]:
    """Its members, its label and its recipe."""
    if isinstance(things, range):
        label = f"From {show(things[0])} to {show(things[-1])}" if things else "No number"
        steps = f" in steps of {show(abs(things.step))}" if abs(things.step) != 1 else ""
        return things, label + steps, ("range", things.start, things.stop, things.step)
    members = set()
    for thing in things:
        if (member := as_integer(thing)) is None:
            raise RuleError(f"A set that serves as a rule holds integers only, not {quote(thing)}.")
        members.add(member)
    label = f"One of {listing(sorted(members), most=12)}" if members else "No number"
    return frozenset(members), label, ("set", *sorted(members))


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
