"""The search box: the alteration that a text spells out, and those whose words it mentions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from quetwidgets.alter.index import Alteration, catalog, named
from quetwidgets.errors import InputError, NoValue, QuetError
from quetwidgets.formulas.alterations.index import FAMILIES
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.terms import LONGEST
from quetwidgets.formulas.text import meaning_for, read
from quetwidgets.words import quote

_SAMPLES = (*range(1, 13), 97, 1000)
# What people type, and the catalog's word for it.
_SYNONYMS = {
    r"sqrt": "square root",
    r"half|halving|halved": "halve",
    r"twice|doubling|doubled": "double",
    r"thrice|treble": "triple",
    r"squared|squaring": "square",
    r"neighbour": "neighbor",
    r"powers? of (?:two|2)": "power of 2",
    r"factors? count|number of (?:factors|divisors)": "divisor count",
    r"triangular number": "triangle",
    r"hailstone|3n ?\+ ?1": "collatz",
    r"reciprocal": "inverse",
    r"cubed?": "power 3",
}


def search(text: str) -> list[Alteration]:
    """Find the alterations that a `text` spells out or describes, best first.

    >>> import quetwidgets as qw
    >>> qw.alter.search("m + 5"), qw.alter.search("totient")[0]
    ([<alter.plus(5): m + 5>], <alter.phi: φ(|m|)>)
    """
    if not isinstance(text, str):
        raise InputError(f"Search for text, such as 'prime' or 'm + 5', not {quote(text)}.")
    words = _words(text[:LONGEST])
    found = [rule for rule in catalog if all(word in _about(rule) for word in words)]
    # A match in the name or the label counts for more than one in the definition.
    found.sort(key=lambda rule: -sum(word in _about(rule, briefly=True) for word in words))
    exact = [rule for rule in catalog if text.strip() in (rule.name, rule.label)]
    return list(dict.fromkeys([*exact, *(_spelled(text) or found)]))


def _words(text: str) -> list[str]:
    text = text.lower().replace("_", " ")
    for typed, usual in _SYNONYMS.items():
        text = re.sub(rf"\b(?:{typed})(?=s?\b)", usual, text)
    return text.split()


def _about(rule: Alteration, briefly: bool = False) -> str:
    board = "board" if rule.reads_board else ""
    rest = "" if briefly else f"{rule.definition} {rule.oeis or ''} {board}"
    return f"{rule.name} {rule.label} {rest}".lower().replace("_", " ")


def _spelled(text: str) -> list[Alteration]:
    """The families' members that have the text's values, wherever it has any."""
    try:
        meaning = meaning_for(read(text, "alterations"), "alterations")
        values = {} if meaning.reads_board else dict(_values(meaning))
    except QuetError:
        return []
    numbers = [part.value for part in meaning.term.walk() if part.op == "number"]
    found = []
    for name in FAMILIES if values and len(numbers) < 3 else ():
        for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            for ordered in permutations(numbers):
                with suppress(QuetError, TypeError):
                    rule = getattr(named, name)(
                        *(n * s for n, s in zip(ordered, signs, strict=False))
                    )
                    found += [rule] if all(rule(m) == value for m, value in values.items()) else []
    return found


def _values(meaning: Meaning) -> Iterator[tuple[int, object]]:
    for m in _SAMPLES:
        with suppress(NoValue):
            yield m, meaning(m)
