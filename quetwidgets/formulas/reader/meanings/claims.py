"""Classes joined by "and", "or" and "but"; forms; and claims, which have a subject."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from quetwidgets.errors import RuleError
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.reader.chart import Reading
from quetwidgets.formulas.reader.meanings.algebra import Terms, each, formula
from quetwidgets.formulas.reader.meanings.classes import PLURAL, deny, family, joined
from quetwidgets.formulas.reader.meanings.common import (
    IT,
    SUBJECT,
    about,
    has,
    is_constant,
    marked,
    swapped,
    with_last_number,
)
from quetwidgets.formulas.reader.meanings.quantities import Sequence
from quetwidgets.formulas.terms import Term, make, number

Chain = tuple[Any, ...]
"""Classes, with the joining words between them."""
_NOUN = make("and", PLURAL, make("whole", SUBJECT))


def _is_plural(test: Term) -> bool:
    is_noun = test == PLURAL or test.value == ("anything",)
    return is_noun or (test.op == "and" and any(map(_is_plural, test.args)))


def _is_bare(test: Term) -> bool:
    return bool(test.value == "bare")


def _as_before(before: Term, n: Term) -> Term | None:
    """ "Has a 2 but not a 1": the class before, with another number. Comparisons have none."""
    while before.op == "and" and before.args[0].op == "whole":
        before = before.args[1]
    if before.op == "is" and before.value[1:]:
        return family(before.value[0], *map(number, before.value[1:-1]), n)
    is_list = before.op in {"=", "in"} and before.args[0] == SUBJECT
    is_other = is_list or before.op in {*"<>≤≥", "and", "or", "not"}
    return None if is_other and before.args[0].op != "abs" else with_last_number(before, n)


def _meanings(before: Term, test: Term, is_denied: bool) -> list[Term]:
    """What bare numbers may mean after a class. They are themselves only if that adds anything."""
    named = [x for x in test.walk() if x.op == "number"] if test.op in {"=", "in"} else []
    with suppress(RuleError):
        others = [other for n in named if _is_bare(test) and (other := _as_before(before, n))]
        if others:
            holds = Meaning(about(IT, before))
            is_quick = not (holds.reads_board or before.uses("each", "form", ".."))
            adds = not is_quick or any(holds(n.value) == is_denied for n in named)
            return [*([test] if adds else []), joined("or", *others)]
    return [test]


def link(chain: Chain, joint: str, test: Term) -> list[Chain]:
    before = chain[-1]
    if _is_bare(before) and _is_bare(test):
        return []  # A list of numbers is one class.
    if {*test.args} == {IT, SUBJECT}:  # "Divides 14 or is coprime to it"
        named = [number(n) for n in before.value[1:2]] if before.op == "is" else before.args
        test = swapped(test, IT, next((n for n in named if n.op == "number"), IT))
    if test.op == "not" and "or" not in joint:
        found = _meanings(before, test.args[0], True) if test.value == "near" else test.args
        return [(*chain, joint, test.with_args(one)) for one in found]
    either = joint.replace("and", "or") if joint != "," else "or"  # "The squares and 2"
    return [(*chain, either if _is_bare(x) else joint, x) for x in _meanings(before, test, False)]


def link_except(reach: str, chain: Chain, test: Term) -> list[Chain]:
    """After "no primes", an exception lets numbers in."""
    if chain[-1].op == "not" and not chain[1:]:
        return [(*chain, ",or", test)]
    return link(chain, ",and", marked(reach, deny(test)))


def link_but(chain: Chain, test: Term) -> list[Chain]:
    """In "any prime but 2" and "odd numbers but primes", it means "except"."""
    before = about(IT, chain[-1])
    is_any = before.op == "whole" or before.value == ("anything",)
    if _is_bare(test) or _is_plural(test) or (is_any and test.op != "not"):
        return link_except("far", chain, test)
    found = link(chain, ",and", test)
    if {before.op, test.op} <= {*"<>≤≥"}:  # "More than 2 factors but less than 6"
        found += link(chain, ",and", swapped(test, SUBJECT, before.args[0]))
    return found


def _reaches(chain: Chain) -> list[Chain]:
    """How far a denial reaches: "not odd or prime" may mean neither, and "except" always does."""
    for i in range(0, len(chain), 2):
        if chain[i].value in {"near", "far"} and (not i or "or" not in chain[i - 1]):
            end = i
            while chain[end + 1 :] and chain[end + 2].op != "not":
                joint, test = chain[end + 1 : end + 3]
                if joint != "or" and not (joint == "and" and _is_plural(test)):
                    break
                end += 2
            if end > i:
                whole = deny(joined("or", chain[i].args[0], *chain[i + 2 : end + 1 : 2]))
                wide = (*chain[:i], whole, *chain[end + 1 :])
                return [wide] if chain[i].value == "far" else [chain, wide]
    return [chain]


def _comma(chain: Chain, i: int) -> str:
    """In a list of like things, a bare comma stands for the word that comes later."""
    later = [joint.lstrip(",") for joint in chain[i::2] if joint != ","]
    sizes = [test.op in {*"<>≤≥"} for test in (chain[i - 1], chain[i + 1])]
    if later and (sizes[0] == sizes[1] or _is_bare(chain[i - 1])):
        return str(later[0])
    return "and" if {*chain[1::2]} == {","} else ",and"


def unchain(chain: Chain) -> list[Reading]:
    """The readings of "A, B and C or D"."""
    words = [joint.lstrip(",") for joint in chain[1::2] if joint != ","]
    spoken = tuple(_comma(chain, i) if part == "," else part for i, part in enumerate(chain))
    found = [Reading(term) for way in _reaches(spoken) for term in _grouped(way)]
    terms = chain[::2]
    is_plain = "or" not in words and ",and" not in chain and all(t.op != "not" for t in terms)
    if terms[1:] and is_plain:
        # "Primes and squares" may mean either of them. So may "under 5 and over 20", if need be.
        is_likely = all(map(_is_plural, terms)) or (terms[0].op == "is" and _NOUN in terms[-1].args)
        is_loose = not words or any(_is_plural(t) or _is_bare(t) or t.op in "<>" for t in terms)
        found += [Reading(joined("or", *terms), int(not is_likely))] if is_loose else []
    return found


def _grouped(chain: Chain) -> Iterator[Term]:
    joints = chain[1::2]
    for outer, inner in (("or", "and"), ("and", "or")):
        groups = [[chain[0]]]
        for joint, term in zip(joints, chain[2::2], strict=True):
            groups += [[]] if joint.endswith(outer) else []
            groups[-1].append(term)
        is_mixed = 1 < len(groups) <= len(joints)
        if not is_mixed or f",{inner}" not in joints or f",{outer}" in joints:  # A comma is looser.
            yield joined(outer, *(joined(inner, *group) for group in groups))


def of_it(test: Term) -> Term:
    """In "its digit sum is odd and it is prime", it is not the sum that is prime."""
    return swapped(test, SUBJECT, IT)


def not_both(test: Term) -> Term | None:
    return make("and", test, deny(make("and", *test.args))) if test.op == "or" else None


def form(least: str, body: Term) -> Term | None:
    return make("form", SUBJECT, body, int(least)) if body.free_letters() else None


def _integer(term: Term) -> int | None:
    if term.op == "neg" and term.args[0].op == "number":
        return int(-term.args[0].value)
    return term.value if term.op == "number" else None


def starting_past(letters: Terms, start: Term) -> Terms | None:
    return None if (before := _integer(start)) is None else (*letters, number(before + 1))


def starting_first(letters: Terms, start: Term, *_: Term) -> Terms:
    return (*letters, start)


def form_from(body: Term, start: Terms) -> Term | None:
    """`start` has the form's letters, and where they begin if that is not at 0."""
    letters = {part for part in start if part.op == "letter"}
    least = [*(_integer(part) for part in start if part.op != "letter"), 0][0]
    return (
        form(str(least), body) if least is not None and {*body.free_letters()} == letters else None
    )


def form_over_integers(body: Term, letters: Terms) -> Term | None:
    """Its letters may be negative too. That adds nothing if each is an exponent or is squared."""
    match body:
        case Term("+" | "-" | "±" as sign, (Term("*", (n, Term("letter"))), r)) if is_constant(r):
            return formula(f"S ≡ {sign.strip('+')}A (mod B)", r, n)
    return form_from(body, letters) if len(body.free_letters()) == len(letters) else None


def form_between(body: Term, low: Term, letter: Term, high: Term) -> Term | None:
    return form_over(body, letter, make("..", low, high))


def form_over(body: Term, letter: Any, numbers: Any) -> Term | None:
    """ "n² where n is odd", or "2n for n from 1 to 5"."""
    if isinstance(letter, Sequence):
        letter, numbers = numbers, letter
    if {*body.free_letters()} != {letter}:
        return None
    if isinstance(numbers, Term):
        return make("in", SUBJECT, each(letter, numbers, body))
    least = "1" if numbers.member.op in {"prime", "-"} else "0"
    return form(least, swapped(body, letter, numbers.nth(make("letter", value="j"))))


def about_it(test: Term) -> Term:
    return about(IT, test)


def said(subject: Term, test: Term) -> Reading | None:
    claim = about(subject, test)
    if not has(test, SUBJECT):
        return None
    if subject.op == "mod" and claim.op in {"=", "in"} and claim.args[1].uses("neg"):
        # A remainder is never negative, so "k mod 6 = ±1" is a congruence.
        return Reading(make("≡", subject.args[0], claim.args[1], subject.args[1]))
    # In "3 is a factor of k and odd" it is hardly the 3 that is odd.
    is_odd = is_constant(claim) or (test.op in {"and", "or"} and is_constant(subject))
    return Reading(claim, 3 * is_odd)


def said_briefly(subject: Term, test: Term) -> Reading | None:
    """With no verb. "2 more than a square" says nothing about 2."""
    return None if is_constant(subject) else said(subject, test)


def said_of_number(subject: Term, test: Term) -> Term | None:
    return about(subject, test) if subject.op == "number" else None


def is_whole(term: Term) -> Term | None:
    """What "k/3" may mean where a yes or no is due."""
    return make("whole", term) if term.op in {"/", "sqrt"} and not is_constant(term) else None


def chained(parts: Chain) -> Term:
    """3 < k ≤ 9"""
    steps = zip(parts[::2], parts[1::2], parts[2::2], strict=False)
    return joined("and", *(make(sign, a, b) for a, sign, b in steps))


def named(remainder: Term) -> Term | None:
    """A claim about a remainder, if it says what is divided. Otherwise it is a class."""
    return None if unnamed(remainder) else remainder


def unnamed(remainder: Term) -> Term | None:
    return remainder if any(x.op == "mod" and x.args[0] == IT for x in remainder.walk()) else None
