"""Classes joined by "and", "or" and "but"; forms; and claims, which have a subject."""

from typing import Any

from quetwidgets.formulas.reader.chart import Reading
from quetwidgets.formulas.reader.meanings.algebra import Terms, formula
from quetwidgets.formulas.reader.meanings.classes import PLURAL, deny, joined
from quetwidgets.formulas.reader.meanings.common import IT, SUBJECT, about, is_constant, swapped
from quetwidgets.formulas.terms import Term, make, number

Chain = tuple[Any, ...]
"""Classes, with the joining words between them."""


def _is_numbers(test: Term) -> bool:
    return test.op in {"=", "in"} and test.args[0] == SUBJECT and is_constant(test.args[1])


def _is_plural(test: Term) -> bool:
    return test == PLURAL or (test.op == "and" and any(map(_is_plural, test.args)))


def link(chain: Chain, joint: str, test: Term) -> Chain | None:
    before = chain[-1]
    if _is_numbers(before) and _is_numbers(test):
        return None  # A list of numbers is one class.
    if _is_numbers(test) or (_is_numbers(before) and _is_plural(test)):
        joint = joint.replace("and", "or")  # "The squares and 2"
    if {*test.args} == {IT, SUBJECT}:  # "Divides 14 or is coprime to it"
        named = [number(n) for n in before.value[1:2]] if before.op == "is" else before.args
        test = swapped(test, IT, next((n for n in named if n.op == "number"), IT))
    return (*chain, joint, test)


def link_but(chain: Chain, test: Term) -> Chain:
    """In "any prime but 2" it means "except"."""
    first = about(IT, chain[0])
    is_any = not chain[1:] and (first.op == "whole" or first.value == ("anything",))
    is_except = _is_numbers(test) or (is_any and test.op not in {"not", "≠"})
    return (*chain, ",and", deny(test) if is_except else test)


def unchain(chain: Chain) -> list[Term]:
    """The readings of "A and B or C". "Primes and squares" may mean either of them."""
    terms, words = chain[::2], [joint.lstrip(",") for joint in chain[1::2] if joint != ","]
    # A bare comma stands for the word that comes last.
    joints = [[*words[-1:], "and"][0] if joint == "," else joint for joint in chain[1::2]]
    if len({*words}) < 2:
        joint = [*words, "and"][0]
        is_gathering = joint == "and" and all(map(_is_plural, terms))
        return [joined(way, *terms) for way in (["and", "or"] if is_gathering else [joint])]
    found = []
    for outer, inner in (("or", "and"), ("and", "or")):
        groups = [[terms[0]]]
        for joint, term in zip(joints, terms[1:], strict=True):
            groups += [[]] if joint.endswith(outer) else []
            groups[-1].append(term)
        if f",{inner}" not in joints or f",{outer}" in joints:  # A comma shows the looser joint.
            found.append(joined(outer, *(joined(inner, *group) for group in groups)))
    return found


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


def form_over_primes(body: Term, letter: Term) -> Term | None:
    is_its = {*body.free_letters()} == {letter}
    return form("1", swapped(body, letter, formula("prime(j)"))) if is_its else None


def about_it(test: Term) -> Term:
    return about(IT, test)


def said(subject: Term, test: Term) -> Reading:
    claim = about(subject, test)
    if subject.op == "mod" and claim.op in {"=", "in"} and claim.args[1].uses("neg"):
        # A remainder is never negative, so "k mod 6 = ±1" is a congruence.
        return Reading(make("≡", subject.args[0], claim.args[1], subject.args[1]))
    # In "3 is a factor of k and odd" it is hardly the 3 that is odd.
    return Reading(claim, 3 if test.op in {"and", "or"} and is_constant(subject) else 0)


def said_briefly(subject: Term, test: Term) -> Reading | None:
    """With no verb. "2 more than a square" says nothing about 2."""
    return None if is_constant(subject) else said(subject, test)


def chained(parts: Chain) -> Term:
    """3 < k ≤ 9"""
    steps = zip(parts[::2], parts[1::2], parts[2::2], strict=False)
    return joined("and", *(make(sign, a, b) for a, sign, b in steps))


def named(remainder: Term) -> Term | None:
    """A claim about a remainder, if it says what is divided. Otherwise it is a class."""
    return None if unnamed(remainder) else remainder


def unnamed(remainder: Term) -> Term | None:
    return remainder if any(x.op == "mod" and x.args[0] == IT for x in remainder.walk()) else None
