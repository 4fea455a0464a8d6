"""Searching the named alterations. Typed text is matched, never evaluated."""

import re
from collections.abc import Callable

from quetwidgets.alter.index import Alteration, catalog, named
from quetwidgets.errors import InputError
from quetwidgets.words import quote, with_digits

_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "²": "^2", "³": "^3", "_": " "}
    | dict.fromkeys("()⌈⌉|", " ")
)
# Matched against text with no spaces. K stands for an integer.
_PATTERNS: dict[str, Callable[..., Alteration]] = {
    r"m?(?:\+|plus|add)K": named.plus,
    r"K\+m": named.plus,
    r"m?(?:-|minus|subtract)K": named.minus,
    r"m?(?:\*|x|times|multiply(?:by)?)K": named.times,
    r"K\*?m": named.times,
    r"K\*?m(?=[-+])\+?K": named.linear,
    r"linearK,K": named.linear,
    r"K-m": named.subtract_from,
    r"subtractfromK": named.subtract_from,
    r"m?(?://?|divided?(?:by)?)K": named.divided_by,
    r"m?(?:\^|\*\*|power)K": named.power,
    r"m?(?:±|\+/?-|plusorminus)K": named.plus_or_minus,
    r"m?(?:\^|\*\*|power)K(?:mod|%)K": named.power_mod,
    r"K(?:\^|\*\*)m(?:mod|%)K": named.exponential_mod,
    r"(?:inverse(?:ofm)?|m\^-1|m⁻¹)modK": named.inverse_mod,
    r"ord(?:er)?(?:ofm)?modK": named.order_mod,
}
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
_LONGEST = 200


def search(text: str) -> list[Alteration]:
    """The alterations that the text spells out or describes, best first.

    >>> search("m + 5"), search("totient")[0]
    ([<alter.plus(5): m + 5>], <alter.phi: φ(|m|)>)
    """
    if not isinstance(text, str):
        raise InputError(f"Search for text, such as 'prime' or 'm + 5', not {quote(text)}.")
    text = _plain(text[:_LONGEST])
    for typed, usual in _SYNONYMS.items():
        text = re.sub(rf"\b(?:{typed})(?=s?\b)", usual, text)
    text = with_digits(text)
    words = text.split()
    found = [rule for rule in catalog if all(word in _about(rule) for word in words)]
    # A match in the name or the label counts for more than one in the definition.
    found.sort(key=lambda rule: -sum(word in _about(rule, briefly=True) for word in words))
    exact = [rule for rule in catalog if words in (_words(rule.name), _words(rule.label))]
    # "double" means the rule that is defined as "Double it."
    exact += [rule for rule in catalog if rule.definition.lower().startswith(f"{text.strip()} it")]
    spelled = _spelled("".join(words).removeprefix("m="))
    return list(dict.fromkeys([*exact, *(spelled or found)]))


def _plain(text: str) -> str:
    return text.lower().translate(_SIGNS)


def _words(text: str) -> list[str]:
    return _plain(text).split()


def _about(rule: Alteration, briefly: bool = False) -> str:
    board = "board" if rule.reads_board else ""
    rest = "" if briefly else f"{rule.definition} {rule.oeis or ''} {board}"
    return _plain(f"{rule.name} {rule.label} {rest}")


def _spelled(text: str) -> list[Alteration]:
    members = []
    for pattern, make in _PATTERNS.items():
        if match := re.fullmatch(pattern.replace("K", "(-?[0-9]{1,10})"), text):
            try:
                members.append(make(*map(int, match.groups())))
            except InputError:  # Such as m/0: a search box just finds nothing.
                continue
    return members
