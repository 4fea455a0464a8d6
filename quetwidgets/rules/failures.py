"""An exception in a user's rule, as an Answer whose words say how to mend it."""

import re
import traceback
from types import CodeType

from quetwidgets.errors import NoValue, TooLarge, Uncomputable, Undecided, is_users_file
from quetwidgets.rules.at import EmptySquare
from quetwidgets.rules.results import Answer, Refused
from quetwidgets.words import quote

# Python's words for a long integer as text, and numpy's for an overflow or an int past 64 bits.
_TOO_LARGE = ("integer string conversion", "overflow encountered", "argument 0 of type int which")


def answer_for(error: BaseException, m: int) -> Answer:
    match error:
        case EmptySquare():
            return Answer("pending")
        case Refused():
            return Answer("error", problem=str(error))
        case TooLarge() if error.number == m:
            return Answer("unknown", problem=f"can't be computed: that is too large {error.rest}")
        case NoValue():
            reason = str(error).rstrip(".")
            return Answer("error", problem=f"has no value: {reason[:1].lower()}{reason[1:]}")
        case Undecided():
            return Answer("unknown", problem=f"is undecided: {str(error).rstrip('.')}", quick=True)
        case Uncomputable():
            return Answer("unknown", problem=f"can't be computed: {str(error).rstrip('.')}")
        case MemoryError():
            return Answer("unknown", problem="ran out of memory")
        case RecursionError():
            return Answer("unknown", problem="called itself too deeply")
    steps = traceback.walk_tb(error.__traceback__)
    own = [(frame.f_code, line) for frame, line in steps if is_users_file(frame.f_code.co_filename)]
    text = describe_error(error)
    line = (own[-1][0].co_filename, own[-1][1]) if own else None
    # A value that is too large for Python's own functions still exists.
    if isinstance(error, OverflowError) or any(sign in text for sign in _TOO_LARGE):
        return Answer("unknown", problem=f"met a number too large for Python ({text})", line=line)
    text, mentions = re.subn(r"'(_Crossing|PlaneAt)'", "`at`", text)
    advice = _advice(error, text, own[0][0]) if own else ""
    advice = "a second parameter is the board" if mentions else advice
    return Answer("error", problem=f"raised {text}" + (f" ({advice})" if advice else ""), line=line)


def _advice(error: BaseException, text: str, code: CodeType) -> str:
    if isinstance(error, NameError):
        if len(error.name or "") == 1 and code.co_argcount:
            return f"this rule calls its number {code.co_varnames[0]}"
        return "define it or run its cell, and then give the rule again"
    if isinstance(error, TypeError) and "'float' object cannot be" in text:
        return "/ makes a float: use // for a whole number"
    if isinstance(error, TypeError) and "'int' object is not callable" in text:
        return "is a * missing before a bracket?"
    if isinstance(error, ZeroDivisionError) and "range" in code.co_names:
        return "does a range start at 0?"
    return ""


def describe_error(error: BaseException) -> str:
    try:
        text = " ".join(str(error).split())
    except Exception:  # It may hold an integer too long to print.
        text = ", ".join(map(quote, error.args))
    name = type(error).__name__
    return f"{name}: {text[:200].rstrip('.')}" if text else name


def without_details(problem: str) -> str:
    """A problem as others may read it. An error's own words may quote what a variable holds.

    >>> without_details("raised KeyError: 'a secret', in `table[word]`")
    'raised KeyError'
    """
    if raised := re.match(r"raised \w+", problem):
        return problem if raised[0] == "raised ZeroDivisionError" else raised[0]
    quotes = re.search(r"""['"`(]""", problem.replace("n't", ""))
    return "gave no usable value" if quotes else problem
