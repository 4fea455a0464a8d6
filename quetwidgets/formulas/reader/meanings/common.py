"""What stands for the rule's number while a text is read, and how it is put in its place."""

from typing import Any, TypeVar

from quetwidgets.formulas.terms import Term, make

IT, SUBJECT, ORIGINAL = (Term("input", (), name) for name in ("it", "subject", "original"))
"""All three end as the rule's number. ORIGINAL stays so while one order follows another."""
ONE = make("letter", value="?")
"""One of a list. It gets its name from `each`."""

T = TypeVar("T")


def swapped(term: Term, old: Term, new: Term) -> Term:
    return term.replaced(lambda part: new if part.op == old.op and part == old else None)


def has(term: Term, part: Term) -> bool:
    return any(other.op == part.op and other == part for other in term.walk())


def is_constant(term: Term) -> bool:
    return all(part.args or part.op in {"number", "π"} for part in term.walk())


def all_of(kind: type[T], parts: tuple[Any, ...]) -> list[T]:
    """The parts of one type, for a function whose phrases have them in different orders."""
    return [part for part in parts if isinstance(part, kind)]


def about(subject: Term, test: Term) -> Term:
    """The claim that the subject is in the class."""
    if subject.args and not (has(subject, IT) or is_constant(subject)):
        test = swapped(test, IT, subject)
    return _tidy(swapped(test, SUBJECT, subject))


def _tidy(term: Term) -> Term:
    """Without the "number" of "odd number", which says nothing."""
    args = [*map(_tidy, term.args)]
    for noun, other in (args, args[::-1]) if term.op == "and" else ():
        if noun.op == "whole" and (not noun.args[0].args or other.op == "is"):
            return other
    return Term(term.op, tuple(args), None if term.op == "whole" else term.value, term.place)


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
