"""Formulas in a and b. Both letters are read as inputs, and a share puts a number for a."""

import re
from functools import lru_cache

from quetwidgets.arithmetic.integers import whole
from quetwidgets.errors import FormulaError
from quetwidgets.formulas.kinds import TRUTH, kind_of
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.notation import TEXT, write
from quetwidgets.formulas.operations import BOARD_READS
from quetwidgets.formulas.terms import Term, Values, make, number

A = Term("input", (), "a")
_SIGNS = r"[-+*/%^|(=<>]"


def share_of(pair: Meaning, a: int) -> Meaning:
    """
    >>> share_of(read_pair("gcd(a, b) = 1"), 6).text
    'gcd(6, b) = 1'
    """
    known = number(whole(a, "A formula's input"))
    return Meaning(pair.term.replaced(lambda part: known if part == A else None))


@lru_cache(maxsize=64)
def read_pair(text: str, values: Values = ()) -> Meaning:
    from quetwidgets.formulas.reader.readings import read_text

    try:
        return Meaning(read_text(text, "arranging", _finished, values))
    except FormulaError as error:
        if error.suggestions or re.search(r"\bb\b", error.problem) or re.search(_SIGNS, text):
            error.text = text
            raise
        advice = "Write it with a and b, as in a + b is prime, or |a − b| ≥ 3."
        taught = FormulaError(f"{error.problem} {advice}", error.place)
        taught.text = text
        raise taught from None


def _finished(term: Term) -> tuple[Term, Meaning]:
    return (term := _with_inputs(term)), Meaning(term)


def _with_inputs(term: Term) -> Term:
    for part in term.walk():
        if part.op == "input":
            raise term.fault("Say what has to be so, as in a + b is prime.")
        if part.op in BOARD_READS:
            raise part.fault("A pairwise rule knows only the two numbers, a and b.")
        if part.op == "each" and part.value in "ab":
            raise part.fault(f"{part.value} is one of the neighbors. Choose another letter here.")
    term = term.replaced(
        lambda part: (
            Term("input", (), part.value, part.place)
            if part.op == "letter" and part.value in "ab"
            else None
        )
    ).replaced(_equation_as_form)
    for stray in term.free_letters():
        raise stray.fault(f"The two neighbors are a and b, so what is {stray.value}?", "a", "b")
    for part in term.walk():
        if part.op == "form" and part.args[1].uses("input"):
            raise part.fault("Keep a and b out of the form, as in a + b is of the form j^2.")
    if kind_of(term) != TRUTH:
        text = write(term, TEXT)
        raise term.fault(
            "This makes a number, but a pairwise rule says yes or no.",
            f"{text} is prime",
            f"{text} = 1",
        )
    if not term.uses("input"):
        raise term.fault("A pairwise rule is about two neighbors, a and b, as in a + b is prime.")
    return term


def _equation_as_form(part: Term) -> Term | None:
    """Read a + b = j^2 as asking whether there is such a j."""
    if part.op == "each":
        return part
    for subject, body in (part.args, part.args[::-1]) if part.op == "=" else ():
        is_known = subject.uses("input") and not subject.free_letters()
        if is_known and body.free_letters() and not body.uses("input"):
            return make("form", subject, body, 0)
    return None
