"""What stands for the rule's number while a text is read, and how it is put in its place."""

from typing import Any, TypeVar

from quetwidgets.formulas.operations import BOARD_READS
from quetwidgets.formulas.terms import Term, make

IT, SUBJECT, ORIGINAL, RESULT = (
    Term("input", (), name) for name in ("it", "subject", "original", "result")
)
"""All end as the rule's number. ORIGINAL stays so while one order follows another."""
_MARKED = {"whole", "not", "and", "or", "=", "in"}
"""While classes are joined, the `value` of one of these may say how it was worded."""
ONE = make("letter", value="?")
"""One of a list. It gets its name from `each`."""

T = TypeVar("T")


def swapped(term: Term, old: Term, new: Term) -> Term:
    return term.replaced(lambda part: new if part.op == old.op and part == old else None)


def has(term: Term, part: Term) -> bool:
    return any(other.op == part.op and other == part for other in term.walk())


def is_constant(term: Term) -> bool:
    return not (term.uses("input", *BOARD_READS) or term.free_letters())


def all_of(kind: type[T], parts: tuple[Any, ...]) -> list[T]:
    """The parts of one type, for a function whose phrases have them in different orders."""
    return [part for part in parts if isinstance(part, kind)]


def about(subject: Term, test: Term) -> Term:
    """The claim that the subject is in the class."""
    if subject.args and not (has(subject, IT) or is_constant(subject)):
        test = swapped(test, IT, subject)
    return _tidy(swapped(test, SUBJECT, subject))


def marked(mark: str | None, term: Term) -> Term:
    return Term(term.op, term.args, mark, term.place) if term.op in _MARKED else term


def _tidy(term: Term) -> Term:
    """Without its marks, and without the "number" of "odd number", which says nothing."""
    args = [*map(_tidy, term.args)]
    for noun, other in (args, args[::-1]) if term.op == "and" else ():
        if noun.op == "whole" and (not noun.args[0].args or other.op == "is"):
            return other
    if term.op == "not" and args[0].op == "=":
        # A letter on one side only may make it a form, as in k = 2j.
        left, right = ({x.value for x in side.free_letters()} for side in args[0].args)
        if args[0].args[1].op == "number" or (left and (left == right or left | right == {*"ab"})):
            return make("≠", *args[0].args)
    return marked(None, term.with_args(*args))


def with_last_number(term: Term, n: Term) -> Term | None:
    """The same words about another number: "add 1 if odd, and 2 if even"."""
    typed = [part for part in term.walk() if part.op == "number" and part.place]
    if not typed:
        return None
    last = max(typed, key=lambda part: part.place or (0, 0))
    return term.replaced(lambda part: n if part == last and part.place == last.place else None)


def filled(template: Term, *values: Term | None) -> Term:
    """A meaning of the grammar's, with the values of its parts."""
    slots = dict(zip("ABC", values, strict=False)) | {"S": SUBJECT}

    def fill(term: Term) -> Term:
        args = tuple(map(fill, term.args))
        if term.op == "slot":
            test = values["PQR".index(term.value)]
            assert test
            return test if args == (IT,) else about(args[0], test)
        if term.op == "letter" and term.value.isupper():
            return slots.get(term.value) or IT
        return Term(term.op, args, term.value)

    return fill(template)
