"""The search box: the class that a text spells out, and those whose words it mentions."""

import re
from collections.abc import Callable, Iterable

from quetwidgets.classes.index import BUILDERS, MODULAR, NAMED, catalog, named
from quetwidgets.classes.masks import members
from quetwidgets.classes.suggestions import choose_top, read_numbers, tailored
from quetwidgets.errors import InputError, QuetError
from quetwidgets.formulas.notation import TEXT, write
from quetwidgets.formulas.terms import K, Term
from quetwidgets.formulas.text import meaning_for, read
from quetwidgets.rules.number_class import NumberClass, holds
from quetwidgets.words import quote

_LONGEST = 200
# The families, by how the reader writes their members back. Each # is an argument.
_FAMILIES: dict[str, Callable[..., NumberClass]] = {
    "# divides k": named.multiple_of,
    "k divides #": named.divisor_of,
    "k ≡ # (mod #)": named.residue,
    "k is coprime to #": named.coprime_to,
    "k is a power of #": named.power_of,
    "# ≤ k ≤ #": named.between,
    "k ≥ #": named.at_least,
    "k ≤ #": named.at_most,
    "k > #": lambda a: named.at_least(a + 1),
    "k < #": lambda b: named.at_most(b - 1),
    "digit_sum(k) = #": named.digit_sum,
    "d(k) = #": named.with_divisors,
    "k is a primitive root mod #": named.primitive_root,
}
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


def _class_of(term: Term) -> NumberClass:
    """The class that a term in k is. Raises a QuetError if it is none."""
    if term.op == "is" and term.args == (K,):
        return NumberClass.from_recipe(term.value)
    text = write(term, TEXT).replace("−", "-")
    if family := _FAMILIES.get(re.sub(r"-?\d+", "#", text)):
        return family(*map(int, re.findall(r"-?\d+", text)))
    shifts = (x for x in term.walk() if x.op in "+-" and x.args[0] == K and not x.args[1].args)
    if (shift := next(shifts, None)) and shift.args[1].op == "number":
        inner = term.replaced(lambda part: K if part == shift else None)
        if inner.of(shift) == term:
            return _class_of(inner) + int(shift.args[1].value * (1 if shift.op == "-" else -1))
    if term.op in {"and", "or", "not"}:
        return BUILDERS[term.op](*map(_class_of, term.args))
    raise InputError(f"No class is called {quote(text)}.")


def _spelled(text: str) -> NumberClass | None:
    try:
        return _class_of(meaning_for(read(text, "arranging"), "arranging").term.of(K))
    except QuetError:
        return None


def _plain(text: str) -> str:
    text = " ".join(text.lower().replace("_", " ").split())
    for typed, usual in _SYNONYMS.items():
        text = re.sub(rf"\b(?:{typed})(?=s?\b)", usual, text)
    return text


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
    """−1 where the words are its name, 0 where they are in the title, 1 in the small print."""
    if words == _tokens(rule.name):
        return -1
    title = f"{rule.label} {rule.name} {rule.oeis or ''}"
    everything = " ".join([title, rule.wants, rule.definition, *rule.topics])
    return 0 if _mentions(title, words) else 1 if _mentions(everything, words) else None


def search(text: str, numbers: Iterable[int] = (), top: int | None = None) -> list[NumberClass]:
    """Find the classes that a text spells out or mentions, as the board's search box does.

        text     a class written out, or words of a label, definition, topic or OEIS number
        numbers  classes that hold all of these come first, the tightest in front
        top      tightness is judged from 1 to this, as in `suggest`

    >>> import quetwidgets as qw
    >>> qw.classes.search("2 mod 5"), qw.classes.search("A000045")
    ([<Rule: 2 mod 5>], [<Rule: Fibonacci>])
    """
    if not isinstance(text, str):
        raise InputError(f"Search for a few words of text, such as 'prime', not {quote(text)}.")
    numbers = read_numbers(numbers)
    top = choose_top(numbers, top)
    if len(text) > _LONGEST:
        return []
    spelled = _spelled(text)
    if spelled is not None and spelled not in NAMED:
        return [spelled]
    words = _tokens(_plain(text))
    stock = dict.fromkeys((*catalog, *tailored(numbers, top), *MODULAR) if words else catalog)
    nearness = {rule: _nearness(rule, words) for rule in stock}

    def rank(rule: NumberClass) -> tuple[bool, bool, int, int]:
        fits = holds(rule, numbers)
        size = members(rule, top).bit_count() if fits and numbers else 0
        return not fits, rule != spelled, nearness[rule] or 0, size

    return sorted((r for r in stock if nearness[r] is not None or r == spelled), key=rank)
