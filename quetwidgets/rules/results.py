"""Making sense of what a rule returns, or saying why it makes none."""

import numbers
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, Literal, NamedTuple

from quetwidgets.arithmetic.integers import as_integer, is_rounded, is_truth
from quetwidgets.errors import Uncomputable
from quetwidgets.formulas.terms import MOST_VALUES, TOO_MANY
from quetwidgets.words import quote

AnswerKind = Literal["value", "pending", "error", "unknown"]


class Answer(NamedTuple):
    """What came of asking a rule about one integer.

    kind     "value"; "pending": it read an empty square, the last of `reads`;
             "error": it raised or returned nonsense; "unknown": it could not be computed
    value    True or False in Arranging, the sorted integers in Alterations; else None
    problem  for an error or an unknown, a phrase that follows the rule's name
    reads    the squares that it read, in order
    loose    whether it gave a number where a yes or no was due
    line     for an error, the file and number of the user's own line
    quick    for an unknown, whether it cost so little that other numbers are worth asking about
    """

    kind: AnswerKind
    value: Any = None
    problem: str = ""
    reads: tuple[int, ...] = ()
    loose: bool = False
    line: tuple[str, int] | None = None
    quick: bool = False


YES, NO = Answer("value", True), Answer("value", False)


class Refused(Exception):
    """A result that means nothing here. Its text follows the rule's name in a sentence."""


def as_yes_or_no(result: Any) -> Answer:
    if result is True or result is False or is_truth(result := unwrapped(result)):
        return YES if result else NO
    if _is_real(result):
        return Answer("value", bool(result != 0), loose=True)
    if isinstance(result, Iterable) and not isinstance(result, Mapping | str):
        raise Refused("gave a collection, not a yes or no: wrap it in any(...) or all(...)")
    raise Refused(_hint(result, "a yes or no"))


def as_values(result: Any) -> int | tuple[int, ...]:
    """One integer, or the sorted integers of a collection."""
    if type(result) is int:
        return result
    result = unwrapped(result)
    if not isinstance(result, Iterable) or isinstance(result, Mapping | str | bytes):
        return as_value(result)
    items = [as_value(item) for item in islice(result, MOST_VALUES + 1)]
    if len(items) > MOST_VALUES:
        raise Uncomputable(TOO_MANY)
    return tuple(sorted(set(items)))


def read_ahead(result: Any) -> Any:
    """A generator does its arithmetic only when it is read, so read now all that will be used."""
    if type(result) is not int and isinstance(result, Iterator):
        return chain([*islice(result, MOST_VALUES + 1)], result)
    return result


def unwrapped(result: Any) -> Any:
    """The one item of an array with no dimensions, such as `numpy.isin` gives."""
    return result[()] if getattr(result, "shape", None) == () else result


def as_value(result: Any) -> int:
    m = as_integer(result := unwrapped(result))
    if m is not None:
        return m
    if is_truth(result):
        raise Refused(f"gave {result}, not an integer: an alteration makes a number, as m + 1 does")
    if not _is_real(result):
        raise Refused(_hint(result, "an integer"))
    inexact = isinstance(result, float) or "float" in type(result).__name__.lower()
    if inexact and is_rounded(result):
        raise Uncomputable(
            f"the float {quote(result)} is too large to be exact. "
            "Keep to integers, with // in place of /"
        )
    raise Refused(
        f"gave {quote(result)}, not an integer: use // to round down, % for a remainder, "
        "or -(-a // b) for a ceiling"
    )


def _is_real(result: Any) -> bool:
    if hasattr(result, "free_symbols"):
        return bool(not result.free_symbols and getattr(result, "is_real", False))
    is_number = isinstance(result, numbers.Number) and not isinstance(result, complex)
    return is_number and bool(result == result) and abs(result) != float("inf")


def _hint(result: Any, due: str) -> str:
    if result is None:
        return f"gave None, not {due}: is a `return` missing?"
    if isinstance(result, Mapping):
        return f"gave a dict, not {due}: take len(...), max(...) or sum(...) of it"
    if isinstance(result, str | bytes):
        return f"gave the text {quote(result)}, not {due}: convert it, or compare it"
    if getattr(result, "free_symbols", None):
        return f"gave {quote(result)}, which holds a symbol: use the rule's own argument"
    if getattr(result, "recipe", None):
        alone, applied = (
            ("plus(3)", "collatz(m)") if due == "an integer" else ("multiple_of(5)", "odd(k)")
        )
        return (
            f"gave a rule, not {due}: use a named rule with no lambda, as in {alone}, "
            f"or apply it, as in {applied}"
        )
    if callable(result):
        return f"gave a function, not {due}: call it, as in isprime(m)"
    if quote(result).lstrip("-") in {"zoo", "nan", "oo", "inf"}:
        return f"gave {quote(result)}, which is no number: is there a division by 0?"
    return f"gave {quote(result)}, not {due}"
