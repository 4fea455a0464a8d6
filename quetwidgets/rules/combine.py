"""Making bodies: of whatever a user gives as a rule, and by joining others with an operation."""

import sys
from typing import Any

from quetwidgets.core.roles import TESTS
from quetwidgets.errors import FormulaError
from quetwidgets.formulas.classes import record as classes
from quetwidgets.formulas.classes.record import ClassRecord
from quetwidgets.formulas.kinds import TRUTH, kind_of
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.notation import TEXT, write
from quetwidgets.formulas.terms import NO_PARAMETER, K, Term, Values, make
from quetwidgets.formulas.text import as_form, meaning_for, read
from quetwidgets.rules.bodies import Body, Formula, Function, Named
from quetwidgets.rules.call import Code
from quetwidgets.rules.parameters import takes_at
from quetwidgets.rules.slips import find_slips, mistaken_board
from quetwidgets.rules.source import find_source, label_of
from quetwidgets.words import capital

Labelled = tuple[Body, str]


def is_written(thing: Any) -> bool:
    """Whether this is text or an object of sympy's, which is not imported just to ask."""
    return isinstance(thing, (str, getattr(sys.modules.get("sympy"), "Basic", str)))


def body_of(thing: Any, game: str | None) -> Labelled:
    """What anything but a Rule does in a game, or outside any, and its label."""
    if is_written(thing):
        try:
            return written(thing, game)
        except FormulaError:
            if type(thing).__name__ != "Lambda":  # That can still be called, as any function can.
                raise
    if isinstance(thing, set | frozenset | range | list | tuple) or getattr(thing, "ndim", 0) == 1:
        return Named(record := classes.listed(thing)), record.label
    code, source = Code(thing, takes_at(thing)), find_source(thing)
    slips = find_slips(thing, source) + (mistaken_board(thing) if code.reads_board else ())
    return Function(code, source.text if source else "", slips), label_of(thing, source)


def written(thing: Any, game: str | None, values: Values = ()) -> tuple[Formula, str]:
    """What text or a sympy object means in a game, or outside any, and its label."""
    if not isinstance(thing, str):
        from quetwidgets.formulas.symbolic import from_sympy

        symbols = {symbol.name: symbol for symbol in thing.free_symbols}
        for name in (name for name, _ in values if name not in symbols):
            raise FormulaError(NO_PARAMETER.format(name))
        thing = thing.subs({symbols[name]: value for name, value in values}) if values else thing
        term = from_sympy(thing, game)
        return formula_for(term, game), Meaning(term).text
    try:
        meaning = meaning_for(read(thing, game, values), game)
    except FormulaError as error:
        error.text = thing
        raise
    if not values:
        return Formula(meaning, thing), thing
    # Its label and its text have to say the same wherever they are read, with no parameter at hand.
    term = meaning.term
    # Outside a game, the letters of a + b may yet turn out to be an exercise's inputs.
    is_open = not game and term.op == "form" and term == as_form(term.args[1])
    return Formula(meaning, write(term.args[1], TEXT) if is_open else ""), meaning.text


def formula_for(term: Term, game: str | None) -> Formula:
    """In Arranging, a formula that makes numbers accepts the numbers that it makes."""
    return Formula(meaning_for(term, game))


def merged(op: str, terms: list[Term]) -> Labelled:
    """The formula that joins these by an operation."""
    if op in "+-" and kind_of(terms[0]) == TRUTH and terms[1].op == "number":
        # As for a class: the numbers that are so much more or less than those it accepts.
        inner = _spelled_out(terms[0])
        meaning = Meaning(inner.of(make("-" if op == "+" else "+", _input(inner), terms[1])))
    else:
        term = make(op, *map(_spelled_out, terms))
        meaning = Meaning(term.of(_input(term)))
    return Formula(meaning), meaning.text


def _spelled_out(term: Term) -> Term:
    return make("in", K, *term.args) if term.op == "listed" else term


def _input(term: Term) -> Term:
    return next((part for part in term.walk() if part.op == "input"), K)


def joined(joint: str, *parts: Labelled) -> Labelled:
    """Two Arranging rules joined by "and" or "or", as the plainest body that can say it."""
    (left, _), (right, _) = parts
    if isinstance(left.record, ClassRecord) and isinstance(right.record, ClassRecord):
        record = classes.joined(joint, left.record, right.record)
        return Named(record), record.label
    if left.term and right.term:
        return merged(joint, [left.term, right.term])
    first, second = (getattr(body, "written", body.code) for body in (left, right))

    def ask(k: int, at: Any = None) -> Any:
        if joint == "and":
            return first(k, at) and second(k, at)
        return first(k, at) or second(k, at)

    body = Function(Code(ask, first.reads_board or second.reads_board))
    body.game, body.source = TESTS, left.source or right.source
    body.slips = left.slips + right.slips
    words = (getattr(part.record, "words", None) or classes.quoted(label) for part, label in parts)
    return body, capital(classes.joined_words(joint, *words).phrase)
