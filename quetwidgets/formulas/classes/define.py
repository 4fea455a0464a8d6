"""The decorator that turns a function into a named class, and clauses that many classes share."""

from collections.abc import Callable, Sequence

from quetwidgets.arithmetic.factors import factored
from quetwidgets.errors import Uncomputable
from quetwidgets.formulas.classes.grammar import Form, noun
from quetwidgets.formulas.classes.record import KNOWN, ClassRecord, Finding
from quetwidgets.words import one, show

Examine = Callable[[int], Finding]

MOST_DIGITS = 1000
# Past some 100,000 digits, even writing the reason would take too long.
_MOST_BITS = 333_000


def without_giants(examine: Examine) -> Examine:
    def checked(k: int) -> Finding:
        if k.bit_length() > _MOST_BITS:
            raise Uncomputable("A number of over 100,000 digits is too long to classify.")
        return examine(k)

    return checked


def within(examine: Examine, phrase: str, least: int, digits: int = MOST_DIGITS) -> Examine:
    """Answer for numbers below `least`, which is 0 or 1, and refuse overlong ones."""
    limit = 10**digits

    def bounded(k: int) -> Finding:
        if k < least:
            return False, f"{show(k)} is {'negative' if k else 'not positive'}"
        if k >= limit:
            raise Uncomputable(f"“{phrase}” is worked out only for up to {digits:,} digits.")
        return examine(k)

    return bounded


def named(
    phrase: str,
    oeis: str | None,
    definition: str,
    topics: str,
    rarity: int = KNOWN,
    *,
    wants: str | Form = "{} number",
    least: int | None = 1,
    digits: int = MOST_DIGITS,
) -> Callable[[Examine], ClassRecord]:
    """Make a class of a function from k to its answer and the reason.

    `phrase` is the label as it stands inside a sentence. A `wants` that begins with {} gets the
    phrase there, with "a" or "an". The function sees only numbers from `least` up that have at
    most `digits` digits, or every integer if `least` is None.
    """

    def make(examine: Examine) -> ClassRecord:
        name = examine.__name__
        form = wants if isinstance(wants, Form) else noun(wants.format(one(phrase)))
        if least is not None:
            examine = within(examine, phrase, least, digits)
        words = form.words(name, phrase, definition)
        found = ClassRecord(without_giants(examine), words, (name,), topics.split(), oeis, rarity)
        found.digits = None if least is None else digits
        return found

    return make


def either(yes: bool, start: str, if_so: str, if_not: str) -> Finding:
    """An answer whose reason begins the same either way."""
    return yes, f"{start} {if_so if yes else if_not}"


def product(k: int) -> str:
    """
    >>> product(12), product(7)
    ('12 = 2²·3', '7')
    """
    return equation(k, factored(k))


def equation(k: int, working: str) -> str:
    return working if working == show(k) else f"{show(k)} = {working}"


def chain(terms: Sequence[int], sign: str = "+", most: int = 8) -> str:
    """
    >>> chain([1, 2, 3]), chain(range(1, 101))
    ('1+2+3', '1+2+3+…+100')
    """
    if terms[most:]:  # A range may be too long for len.
        return sign.join([*map(show, terms[:3]), "…", show(terms[-1])])
    return sign.join(map(show, terms)) or "0"


def lies_between(k: int, plural: str, below: int, above: int) -> Finding:
    return False, f"{show(k)} lies between the {plural} {show(below)} and {show(above)}"
