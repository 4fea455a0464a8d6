"""The words and signs that people write, and what each is to the grammar."""

import re
from functools import cache
from typing import Any

from quetwidgets.formulas.classes import families
from quetwidgets.formulas.classes.index import NAMED
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.operations import CALLED

Sense = tuple[str, Any]
"""A terminal of the grammar, and the operation or recipe that goes with it."""

_SIGNS: dict[Sense, str] = {
    ("PLUS", "+"): "+;plus",
    ("MINUS", "-"): "-;minus",
    ("EITHER", "±"): "±;∓;+/-;plus or minus",
    ("TIMES", "*"): "*;×;·;⋅;∗;∙;•;times",
    ("OVER", "/"): "/;÷;∕;⁄;over;divided by",
    ("OVER", "//"): "//;div",
    ("MOD", "mod"): "mod;modulo",
    ("MOD", "%"): "%",
    ("POWER", "^"): "^;**;to the power;to the power of",
    ("AFTER", "factorial"): "!",
    ("AFTER", 2): "squared",
    ("AFTER", 3): "cubed",
    ("COMPARE", "="): "=;==;equals;equal to",
    ("COMPARE", "≠"): "≠;!=;<>;/=",
    ("COMPARE", "<"): "<;less than;smaller than;below",
    ("COMPARE", ">"): ">;greater than;more than;larger than;above",
    ("COMPARE", "≤"): "≤;⩽;<=;=<;at most",
    ("COMPARE", "≥"): "≥;⩾;>=;at least",
    ("COMPARE", "≡"): "≡;===;congruent to",
    ("COMPARE", "≢"): "≢",
    ("RELATION", "divides"): "divides;∣;divisor of;factor of",
    ("RELATION", "∤"): "∤;does not divide",
    ("RELATION", "multiple"): "multiple of;multiples of;divisible by",
    ("RELATION", "coprime"): "coprime to;coprime with;relatively prime to;prime to",
    ("RELATION", "power_of"): "power of;powers of",
    ("RELATION", "primitive_root"): "primitive root mod;primitive root modulo;primitive root of",
    ("RELATION", "∉"): "∉",
    ("IN", "in"): "in;∈;among",
    ("CLASS", "whole"): "integer;whole;whole number",
    ("BETWEEN", None): "between",
    ("ONE_OF", None): "one of;one of these integers;either",
    ("FORM", None): "of the form;of form;numbers of the form;has the form",
    ("FOR", None): "for;where;with",
    ("FROM", None): "from",
    ("TO", None): "..;...;to",
    ("IS", None): "is",
    ("AND", None): "and;∧;&&;&",
    ("OR", None): "or;∨",
    ("NOT", None): "not;¬;~;non",
    ("IF", None): "if;when",
    ("THEN", None): "then",
    ("ELSE", None): "else;otherwise",
    ("COMMA", None): ",",
    ("BAR", None): "|",
    **{("OPEN", sign): sign for sign in "([{⌊⌈"},
    **{("CLOSE", sign): sign for sign in ")]}⌋⌉"},
    ("READ", "row"): "row;this row",
    ("READ", "column"): "column;this column;col",
    ("READ", "neighbors"): "neighbors;neighbours",
    ("READ", "size"): "size;at.n",
    ("READ", "own"): "number",
    **{
        ("TOTAL", (total, line)): f"{line} {total};{line}'s {total}"
        for total in ("sum", "count", "product")
        for line in ("row", "column")
    },
}
_FUNCTIONS = {
    **{name: record.spellings for name, record in FUNCTIONS.items() if record.spellings},
    "abs": "absolute value",
    "ceil": "ceiling",
    "sqrt": "√;square root",
    "cbrt": "∛;cbrt;cube root",
    "isqrt": "isqrt",
    "sec": "secant",
    "log2": "log2;lg",
    "log10": "log10",
    "pow": "pow;powmod",
    "sign": "sgn",
    "numerator": "num",
    "denominator": "den",
    "sum": "Σ;∑",
    "product": "prod;∏",
    "count": "len;count in",
    "coprime": "coprime",
    "row_rule": "row rule",
    "column_rule": "column rule",
}
_FAMILIES = {
    families.quadratic_residue: "quadratic residue mod;square mod",
    families.ends_in: "ends in;ending in",
    families.smooth: "smooth",
    families.with_divisors: "with divisors",
}


def key_of(phrase: str) -> str:
    """A name without its case, spaces, hyphens and underscores. Ω and Σ keep their case."""
    if phrase in "ΩΣ" or not phrase[0].isalpha():
        return phrase
    return re.sub(r"[\s_-]", "", phrase.lower())


@cache
def spellings() -> dict[str, list[Sense]]:
    """Each phrase, with what it may be. `prime` is both a class and a function."""
    pairs = [(text, entry) for entry, texts in _SIGNS.items() for text in texts.split(";")]
    pairs += [(";", ("COMMA", None))]
    pairs += [
        (text, ("FUNCTION", op)) for op, texts in _FUNCTIONS.items() for text in texts.split(";")
    ]
    pairs += [(op, ("FUNCTION", op)) for op in CALLED if op not in {"neg", "mod", "choice"}]
    pairs += [(text, ("FAMILY", f)) for f, texts in _FAMILIES.items() for text in texts.split(";")]
    for rule in NAMED:
        names = [rule.words.name, rule.label.lower()]
        if rule.words.name in ("square", "cube"):
            names.append(f"perfect {rule.words.name}")
        pairs += [
            (name, ("CLASS", rule.recipe)) for name in names if re.fullmatch(r"[\w -]+", name)
        ]
    found: dict[str, list[Sense]] = {}
    for text, entry in pairs:
        found.setdefault(text.replace("_", " "), []).append(entry)
    return found


@cache
def entries() -> dict[str, list[Sense]]:
    found: dict[str, list[Sense]] = {}
    for text, meanings in spellings().items():
        found.setdefault(key_of(text), []).extend(meanings)
    return found
