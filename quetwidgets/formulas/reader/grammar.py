"""The grammar, made from the files in phrases/ and from the catalogs' names.

    MORE = more|greater                      a name for some words, to use in patterns
    [noun]                                   the category of the lines that follow
    <whole> MORE than <sum>  => B + A  ~1    a pattern, its meaning, and its cost

chart.py explains patterns. A meaning is a formula. A, B and C are the values of the parts, and a
missing one is "it". P, Q and R are the same parts as classes, as in "S - 1 is P". S is the number
that a class is asked about, and "it" the one that an order acts on. With no meaning, a pattern
has that of its part.

`@name words` calls a function of `meanings` with the words and the values. `|>` hands the result
on to another, and `;;` parts two readings. The cheapest reading of a text is the likeliest, and
one that costs `?` is only ever offered.
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from importlib.resources import files
from itertools import product
from typing import Any

from quetwidgets.formulas.classes.index import DEFINED, FAMILIES
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.operations import CALLED, OPERATIONS
from quetwidgets.formulas.reader.chart import DOUBT, Build, Grammar
from quetwidgets.formulas.reader.meanings import algebra, claims, classes, orders, quantities
from quetwidgets.formulas.reader.meanings.common import filled
from quetwidgets.formulas.reader.tokens import tokens_of

_HELPERS = vars(algebra) | vars(quantities) | vars(classes) | vars(claims) | vars(orders)
_DISTRIBUTES = re.compile("<several>|<any>|<all>")
_BY_FORMULA: set[Build] = set()
"""These take no part in reading the formulas that define them."""


@cache
def grammar() -> Grammar:
    found = Grammar()
    for category, pattern, meaning, cost in (*_written(), *_named()):
        for reading in meaning.split(" ;; "):
            first, *later = (_stage(stage) for stage in reading.split(" |> "))
            build = partial(classes.for_each, first) if _DISTRIBUTES.search(pattern) else first
            build = partial(_piped, build, later) if later else build
            found.add(category, pattern, build, cost)
            if reading and reading[0] != "@":
                _BY_FORMULA.add(build)
    return found


@cache
def template(formula: str) -> Any:
    tokens = tokens_of(formula, grammar().words, slots=True)
    return grammar().parse(tokens, "template", formula, _BY_FORMULA)[0].value


def _stage(meaning: str) -> Build:
    if not meaning:
        return lambda value=True: value
    if meaning[0] != "@":
        return lambda *values: filled(template(meaning), *values)
    name, _, words = meaning[1:].partition(" ")
    return partial(_HELPERS[name], words) if words else _HELPERS[name]


def _piped(first: Build, later: list[Build], *values: Any) -> Any:
    found = first(*values)
    for stage in later:
        found = found and stage(found)
    return found


def _written() -> Iterator[tuple[str, str, str, int]]:
    names: dict[str, list[str]] = {}

    def spelled(part: str) -> str:
        """The part with each name's words in its place."""
        start, words, end = re.fullmatch(r"(!(?=.)|)(.+?)(\??)", part).groups()  # type: ignore[union-attr]
        rows = (re.split(r"([A-Z][A-Z_1]*[A-Z1])", row) for row in words.split("|"))
        ways = (product(*(names.get(piece, [piece]) for piece in row)) for row in rows)
        return start + "|".join("".join(way) for row in ways for way in row) + end

    for file in ("algebra", "quantities", "classes", "claims", "orders"):
        text = (files(__package__) / "phrases" / f"{file}.txt").read_text("utf-8")
        for line in filter(None, (line.partition("# ")[0].strip() for line in text.splitlines())):
            if name := re.fullmatch(r"([A-Z_1]{2,}) += (\S+)", line):
                names[name[1]] = spelled(name[2]).split("|")
            elif head := re.fullmatch(r"\[(\w+)(?: for (.+))?\]", line):
                category, branches = head[1], (head[2] or "BRANCH").split()
            else:
                line, _, cost = line.partition(" ~")
                pattern, _, meaning = line.partition(" => ")
                for branch in branches:
                    parts = " ".join(map(spelled, pattern.replace("BRANCH", branch).split()))
                    price = DOUBT if cost == "?" else int(cost or 0)
                    yield category.replace("BRANCH", branch), parts, meaning.strip(), price


def _named() -> Iterator[tuple[str, str, str, int]]:
    """The lines for the names in the records, so that a new function or class needs none."""
    functions = {name: name for name in (*CALLED, *(name for name, _ in algebra.SHORT))}
    functions |= {s: f.name for f in FUNCTIONS.values() for s in f.spellings.split(";") if s}
    # A name that is also a class, as "prime" is, or a mere letter, needs a number after it.
    taken = {rule.words.name for rule in DEFINED} | {"pi", "triangle", "root", "log", "lg", "int"}
    for typed, name in functions.items():
        if name not in {"neg", "mod", "choice"}:
            singular = "" if typed.endswith("s") else "!<plural> "  # "primes" is not "prime".
            yield "function", singular + _words_of(typed), f"@say {name}", 0
        if (
            name in OPERATIONS
            and OPERATIONS[name].takes in "ni"
            and typed[1:]
            and typed not in taken
        ):
            yield "measure", _words_of(typed), f"@make_of_it {name}", 0
    for rule in DEFINED:
        for typed in [rule.words.name, *([] if rule.reads_board else [rule.label.lower()])]:
            yield "sort", _words_of(typed), f"@family {rule.words.name}", 0
    for name in FAMILIES:
        yield "sort", f"{_words_of(name)} !<apart> <arguments>", f"@family {name}", 1


def _words_of(name: str) -> str:
    """The pattern of a name, whose words may be run together, or its numbers be digits."""
    words = re.split(r"[ _-]", name)
    parted = [
        {"one": "1", "two": "2", "nth": "n_th"}.get(word, word) for word in words if word != "a"
    ]
    return "|".join(dict.fromkeys(["_".join(parted), "_-_".join(parted), "".join(words)]))
