"""The search box: typed text is matched against patterns and words, and never evaluated."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from quetwidgets.classes.index import BUILDERS, NAMED, catalog, named
from quetwidgets.classes.masks import members
from quetwidgets.classes.suggestions import choose_top, read_numbers, tailored
from quetwidgets.errors import InputError, QuetError
from quetwidgets.formulas.classes.index import FAMILIES
from quetwidgets.rules.number_class import NumberClass, holds
from quetwidgets.words import quote, with_digits

LONGEST_TEXT = 200

# Each # is an integer, and an argument of the family.
_FAMILIES: dict[str, Callable[..., NumberClass]] = {
    "(?:multiples? of|divisible by) #": named.multiple_of,
    "(?:divisors? of|factors? of|divides) #": named.divisor_of,
    "(?:residue )?# mod(?:ulo)? #": named.residue,
    "(?:coprime|relatively prime) (?:to|with) #": named.coprime_to,
    "powers? of #": named.power_of,
    "(?:between |from )?# ?(?:to|\\.\\.) ?#": named.between,
    "(?:at least|>=|≥) ?#": named.at_least,
    "(?:at most|up to|<=|≤) ?#": named.at_most,
    "(?:more than|greater than|above|>) ?#": lambda a: named.at_least(a + 1),
    "(?:less than|below|<) ?#": lambda b: named.at_most(b - 1),
    "(?:quadratic residues?|squares?) mod(?:ulo)? #": named.quadratic_residue,
    "#[- ]smooth": named.smooth,
    "(?:ends|ending) (?:in|with) #": named.ends_in,
    "digit sum #": named.digit_sum,
    "(?:with |has )?# divisors?": named.with_divisors,
    "(?:primitive roots?) (?:mod|of) #": named.primitive_root,
    "(?:of |with )?order # mod(?:ulo)? #": named.with_order,
    "powers? of # mod(?:ulo)? #": named.power_mod,
    "inverse of # mod(?:ulo)? #": named.inverse_of,
}
# A search shows these beside the catalog, which seeded puzzles draw on and so can't grow.
_ALSO = (
    named.primitive_root(17),
    named.with_order(4, 17),
    named.power_mod(2, 17),
    named.inverse_of(3, 17),
)
# What people type, and the catalog's word for it.
_SYNONYMS = {
    "sqrt|square root|squared": "square",
    "cubed|cubic": "cube",
    "square[- ]free": "squarefree",
    "triangle": "triangular",
    "centred": "centered",
    "half|double|twice": "even",
    "generator": "primitive root",
    "modulo|modulus": "mod",
}


def _plain(text: str) -> str:
    text = " ".join(text.lower().replace("−", "-").replace("_", " ").split())
    for typed, usual in _SYNONYMS.items():
        text = re.sub(rf"\b(?:{typed})(?=s?\b)", usual, text)
    text = with_digits(text)
    # This "and" joins no two classes.
    return re.sub(r"between (-?\d+) and (-?\d+)", r"between \1 to \2", text)


@cache
def _by_name() -> dict[str, NumberClass]:
    return {_plain(text): rule for rule in NAMED for text in (rule.label, rule.name)}


def _split(text: str, joint: str) -> tuple[str, str] | None:
    """The text on each side of the last such joint outside all brackets."""
    for match in reversed(list(re.finditer(joint, text))):
        before = text[: match.start()]
        if before.count("(") == before.count(")"):
            return before, text[match.end() :]
    return None


def _joined(joint: str, left: str, right: str) -> NumberClass:
    return BUILDERS[joint](_read(left), _read(right))


def _read(text: str) -> NumberClass:
    """The class that the text spells out. Raises a QuetError if there is none."""
    text = text.strip()
    if sides := _split(text, r" or |\|"):
        return _joined("or", *sides)
    if sides := _split(text, " and |&"):
        return _joined("and", *sides)
    if match := re.fullmatch(r"(?:not\b|non-?|~)(.+)", text):
        return ~_read(match[1])
    for pattern, family in _FAMILIES.items():
        if match := re.fullmatch("(?:an? )?" + pattern.replace("#", r"(-?\d+)"), text):
            return family(*map(int, match.groups()))
    if match := re.fullmatch(r"([a-z ]+)\((-?\d+(?:, ?-?\d+)*)\)", text):
        for name in FAMILIES:
            if _plain(name) == match[1]:
                return BUILDERS[name](*match[2].split(","))
    if match := re.fullmatch(r"(\d+|one) (more|less) than (.+)", text):
        size = 1 if match[1] == "one" else int(match[1])
        return _read(match[3]) + (size if match[2] == "more" else -size)
    if match := re.fullmatch(r"(.+)(\+|-|plus|minus) ?(\d+)", text):
        return _read(match[1]) + int(match[3]) * (1 if match[2] in {"+", "plus"} else -1)
    if match := re.fullmatch(r"\((.+)\)", text):
        return _read(match[1])
    if match := re.fullmatch(r"(odd|even) (?!numbers?$)(.+)", text):
        return _joined("and", match[1], match[2])
    bare = re.sub(r"^an? | numbers?$|perfect (?=square|cube)", "", text)
    for name in (text, bare, bare.removesuffix("s")):
        if name in _by_name():
            return _by_name()[name]
    raise InputError(f"No class is called {quote(text)}.")


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _mentions(text: str, words: list[str]) -> bool:
    """Whether each word, perhaps half typed or in the plural, begins a word of the text."""
    tokens = _tokens(text)
    return all(
        any(t == word if word.isdigit() else t.startswith(word) or t + "s" == word for t in tokens)
        for word in words
    )


def _nearness(rule: NumberClass, words: list[str]) -> int | None:
    """0 where the words are in the title, 1 where they are in the small print."""
    title = f"{rule.label} {rule.name} {rule.oeis or ''}"
    everything = " ".join([title, rule.wants, rule.definition, *rule.topics])
    return 0 if _mentions(title, words) else 1 if _mentions(everything, words) else None


def search(text: str, numbers: Iterable[int] = (), top: int | None = None) -> list[NumberClass]:
    """The classes that the text names or mentions, those that hold all the numbers first.

    >>> search("2 mod 5"), search("prime + 1"), search("A000045")
    ([<Rule: 2 mod 5>], [<Rule: Prime + 1>], [<Rule: Fibonacci>])
    """
    if not isinstance(text, str):
        raise InputError(f"Search for a few words of text, such as 'prime', not {quote(text)}.")
    numbers = read_numbers(numbers)
    top = choose_top(numbers, top)
    if len(text) > LONGEST_TEXT:
        return []
    try:
        spelled = _read(_plain(text))
    except QuetError:
        spelled = None
    if spelled and spelled not in NAMED:
        return [spelled]
    words = _tokens(_plain(text))
    stock = dict.fromkeys((*catalog, *tailored(numbers, top), *_ALSO) if words else catalog)
    nearness = {rule: _nearness(rule, words) for rule in stock}

    def rank(rule: NumberClass) -> tuple[bool, bool, int, int]:
        fits = holds(rule, numbers)
        size = members(rule, top).bit_count() if fits and numbers else 0
        return not fits, rule != spelled, nearness[rule] or 0, size

    return sorted((r for r in stock if nearness[r] is not None or r == spelled), key=rank)
