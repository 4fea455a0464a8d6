"""Integers, lists and the user's things as parts of a sentence.

Never `str` an integer of unknown size: that refuses past 4,300 digits, and is slow long before.
"""

import decimal
import reprlib
from collections.abc import Iterable, Sequence

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_HEAD = 40


def _head(m: int) -> tuple[str, int]:
    """The leading digits of |m|, and how many digits it has."""
    m = abs(m)
    if m.bit_length() < 2000:
        text = str(m)
        return text[:_HEAD], len(text)
    shift = m.bit_length() - 400
    context = decimal.Context(prec=100, Emax=decimal.MAX_EMAX)
    estimate = context.multiply(m >> shift, context.power(2, shift))
    text = "".join(map(str, estimate.as_tuple().digits))
    if text[_HEAD:80].strip("9") and text[_HEAD:80].strip("0"):
        return text[:_HEAD], estimate.adjusted() + 1
    # The estimate lies so near a round number that only division can tell the side.
    dropped = estimate.adjusted() - _HEAD - 1
    text = str((m >> dropped) // 5**dropped)
    return text[:_HEAD], len(text) + dropped


def digit_count(m: int) -> int:
    """How many digits m has, without writing them out.

    >>> digit_count(10**5000 - 1), digit_count(-(10**5000))
    (5000, 5001)
    """
    return _head(m)[1]


def shorten(m: int, width: int = 12) -> str:
    """m in at most `width` digits (up to 80), with its middle left out if need be.

    >>> shorten(-42), shorten(2**100, 7)
    ('−42', '126…376')
    """
    sign = "−" if m < 0 else ""
    head, count = _head(m)
    if count <= width:
        return sign + str(abs(m))
    kept = (width - 1) // 2
    return f"{sign}{head[: width - 1 - kept]}…{abs(m) % 10**kept:0{kept}}"


def show(m: int, width: int = 15) -> str:
    """m for a sentence: whole if it is short, else shortened, with its length.

    >>> show(10**5000 + 7)
    '1000000…0000007 (5,001 digits)'
    """
    if 0 <= m < 10**width:
        return str(m)
    text = shorten(m, width)
    return f"{text} ({digit_count(m):,} digits)" if "…" in text else text


def superscript(m: int) -> str:
    return str(m).translate(_SUPERSCRIPTS)


class _Quoter(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        return show(x).replace("−", "-")

    def repr_instance(self, x: object, level: int) -> str:
        by_kind = one(type(x).__name__)
        try:
            text = repr(x)
        except Exception:
            return by_kind
        if "\n" in text:
            return by_kind
        return text if len(text) <= 40 else text[:39] + "…"


def quote(thing: object) -> str:
    """A short `repr` for an error message, whatever the user passed."""
    return _Quoter().repr(thing)


def listing(items: Iterable[object], last: str = "and", most: int = 8) -> str:
    """Items as a list in a sentence, of which only the first `most` are named.

    >>> listing([2, 3, 5]), listing(range(9), most=3)
    ('2, 3 and 5', '0, 1, 2 and 6 more')
    """
    if len(named := list(items)) > most + 1:
        named[most:] = [f"{len(named) - most} more"]
    words = [show(item) if isinstance(item, int) else str(item) for item in named]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def one(noun: str) -> str:
    return f"{'an' if noun[0] in 'AEIOUaeiou' else 'a'} {noun}"


def capital(text: str) -> str:
    """The text with its first letter in upper case.

    >>> capital("row B"), capital("(odd) + 1")
    ('Row B', '(Odd) + 1')
    """
    start = len(text) - len(text.lstrip("(")) + 1
    return text[:start].upper() + text[start:]


def counted(count: int, noun: str) -> str:
    """A count with its noun, in the plural if need be.

    >>> counted(1, "square"), counted(2, "square")
    ('1 square', '2 squares')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def name_numbers(noun: str, numbers: Sequence[int]) -> str:
    """A noun, in the plural if need be, and its numbers.

    >>> name_numbers("rule", [3, 5])
    'rules 3 and 5'
    """
    return f"{noun}{'s' if len(numbers) > 1 else ''} {listing(numbers)}"
