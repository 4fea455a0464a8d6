"""The catalog of alterations, and searching it. Typed text is matched, never evaluated."""

import re
from collections.abc import Callable

from quetwidgets.alter import board_rules, factors, families, modular, simple
from quetwidgets.alter.alteration import PREFIX, Alteration
from quetwidgets.errors import InputError
from quetwidgets.rules.recipes import rebuild, recipe_builders
from quetwidgets.rules.rule import Recipe, Rule
from quetwidgets.words import quote, with_digits

catalog: tuple[Alteration, ...] = (
    families.plus(1),
    families.plus(2),
    families.minus(1),
    families.times(2),
    families.times(3),
    families.linear(2, 1),
    families.subtract_from(10),
    families.divided_by(2),
    families.plus_or_minus(1),
    simple.halve_or_double,
    families.power(2),
    simple.digit_sum,
    simple.plus_digit_sum,
    simple.reverse,
    simple.digit_squares,
    simple.collatz,
    simple.next_prime,
    board_rules.plus_row_count,
    board_rules.plus_column_count,
    board_rules.plus_neighbors,
    simple.root,
    simple.triangle,
    factors.divisor_count,
    factors.plus_divisor_count,
    factors.sigma,
    factors.aliquot,
    factors.largest_prime_factor,
    factors.prime_factor_sum,
    factors.plus_a_prime_factor,
    factors.radical,
    factors.phi,
    simple.plus_3_or_square,
    simple.prime_count,
    simple.prime,
    simple.fibonacci,
    board_rules.plus_neighbor_primes,
    board_rules.column_1_divisors,
    factors.d_phi_minus_m,
    simple.power_of_2_minus_m,
    simple.fibonacci_over_prime,
    simple.harmonic_gap,
    simple.secant,
    modular.power_mod(3, 17),
    modular.exponential_mod(3, 17),
    modular.inverse_mod(17),
    modular.order_mod(17),
)
"""Every named alteration and a few members of each family, simplest first."""

BUILDERS = recipe_builders(catalog, (*families.FAMILIES, *modular.FAMILIES), PREFIX)
"""`BUILDERS[name](*arguments)` is the rule whose recipe is `(name, *arguments)`."""

_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "²": "^2", "³": "^3", "_": " "}
    | dict.fromkeys("()⌈⌉|", " ")
)
# Matched against text with no spaces. K stands for an integer.
_PATTERNS: dict[str, Callable[..., Alteration]] = {
    r"m?(?:\+|plus|add)K": families.plus,
    r"K\+m": families.plus,
    r"m?(?:-|minus|subtract)K": families.minus,
    r"m?(?:\*|x|times|multiply(?:by)?)K": families.times,
    r"K\*?m": families.times,
    r"K\*?m(?=[-+])\+?K": families.linear,
    r"linearK,K": families.linear,
    r"K-m": families.subtract_from,
    r"subtractfromK": families.subtract_from,
    r"m?(?://?|divided?(?:by)?)K": families.divided_by,
    r"m?(?:\^|\*\*|power)K": families.power,
    r"m?(?:±|\+/?-|plusorminus)K": families.plus_or_minus,
    r"m?(?:\^|\*\*|power)K(?:mod|%)K": modular.power_mod,
    r"K(?:\^|\*\*)m(?:mod|%)K": modular.exponential_mod,
    r"(?:inverse(?:ofm)?|m\^-1|m⁻¹)modK": modular.inverse_mod,
    r"ord(?:er)?(?:ofm)?modK": modular.order_mod,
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


def rebuilt(recipe: Recipe) -> Rule:
    """For pickle, which can't carry an alteration's own code."""
    return rebuild(recipe, BUILDERS)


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
    rest = "" if briefly else f"{rule.definition} {rule.oeis or ''} {'board' * rule.reads_board}"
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
