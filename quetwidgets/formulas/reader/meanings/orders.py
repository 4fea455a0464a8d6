"""One order after another, and cases."""

from functools import reduce

from quetwidgets.formulas.reader.chart import DOUBT, Reading
from quetwidgets.formulas.reader.meanings.algebra import each, varying
from quetwidgets.formulas.reader.meanings.classes import deny
from quetwidgets.formulas.reader.meanings.common import (
    IT,
    ONE,
    ORIGINAL,
    RESULT,
    about,
    has,
    is_constant,
    swapped,
    with_last_number,
)
from quetwidgets.formulas.reader.meanings.quantities import Things, total
from quetwidgets.formulas.terms import Term, make

_REST = Term("input", (), "rest")
"""Stands for the cases that are still to come."""
_ANY = make("whole", IT)


def operand(term: Term) -> Reading:
    """In "add 3 times 2" and "times m plus 1", a new order may begin at the second verb."""
    if is_constant(term):
        return Reading(term, {"number": 0, "^": 0, "neg": 0, "/": 1}.get(term.op, 2))
    return Reading(term, int(term.op in "+-"))


def times(*parts: Term | None) -> Term:
    x, by = (part or IT for part in (None, *parts)[-2:])
    return make("*", by, x) if is_constant(by) else make("*", x, by)


def add_all(things: Things, x: Term = IT) -> Term | None:
    return (found := total("sum", things)) and make("+", x, found)


def then(first: Term, second: Term) -> list[Term]:
    """A later order that names m, and not "it", means what has been made so far."""
    later = swapped(second, RESULT, IT)
    if not has(later, IT):
        names = [ORIGINAL, *later.free_letters()]
        later = later.replaced(lambda part: IT if part in names else None)
    ways = [later]
    # In "double it and add its last digit", whose digit is it?
    if later == second and later.op in {*"+-*/"} and later.args[0] == IT != later.args[1]:
        ways.append(later.with_args(IT, swapped(later.args[1], IT, ORIGINAL)))
    return (
        [swapped(way, IT, first) for way in ways]
        if has(later, IT) and not is_constant(first)
        else []
    )


def repeat(step: Term, count: Term) -> Term | None:
    if not (step.args and has(step, IT) and 1 < count.value < 10):
        return None
    return reduce(lambda made, _: swapped(step, IT, made), range(count.value - 1), step)


def beginning_with(start: Term, steps: Term) -> Term | None:
    return varying(swapped(steps, IT, start))


def or_by(order: Term, n: Term) -> Term | None:
    return make("choice", order, other) if (other := with_last_number(order, n)) else None


def restated(first: Term, second: Term) -> list[Term]:
    """ "Times 2 (double)". If the two differ, that is asked about."""
    return [first, second]


def after(second: Term, first: Term) -> list[Term]:
    return then(first, second)


def then_of_it(first: Term, second: Term) -> list[Term]:
    return then(first, second) if has(second, IT) else []


def assign(letter: Term, term: Term) -> Reading:
    """The post's "m = m + 1". Outside a game, any other equation is a claim first."""
    return Reading(term, int(letter.value != "m" or letter not in term.free_letters()))


def for_every(things: Things) -> Term | None:
    """The object of "square each digit". `gather` takes it out again."""
    return None if things.test else make("every", things.items)


def for_some(test: Term | None = None) -> Term | None:
    """The object of "halve the even numbers". `case_of_object` takes it out again."""
    claim = about(IT, test) if test else _ANY
    return None if test and claim == _ANY else make("some", claim)


def _object(op: str, steps: Term) -> Term | None:
    found = {part for part in steps.walk() if part.op == op}
    return found.pop() if len(found) == 1 else None


def gather(op: str, steps: Term) -> Term | None:
    found = _object("every", steps)
    return found and make(op, each(ONE, found.args[0], swapped(steps, found, ONE)))


def case_of_object(steps: Term) -> Term | None:
    found = _object("some", steps)
    return found and case(found.args[0], swapped(steps, found, IT))


def finished(change: Term) -> Term | None:
    return None if change.uses("some", "every") else change


def case(*parts: Term) -> Term:
    test, result = (_ANY, *parts)[-2:]
    return make("if", about(IT, test), result, _REST)


def case_if(result: Term, test: Term) -> Term:
    return case(test, result)


def case_unless(result: Term, test: Term) -> Term:
    return case(deny(test), result)


def otherwise(cases: Term, rest: Term) -> list[Term]:
    """After an order, a bare number may be one for the same verb."""
    first, is_case = cases.args[1], rest.args[2:] == (_REST,)
    result = rest.args[1] if is_case else rest
    carried = result.op == "number" and has(first, IT) and with_last_number(first, result)
    others = [case(rest.args[0], carried) if is_case else carried] if carried else []
    return [swapped(cases, _REST, one) for one in (rest, *others)]


def instead(usual: Term, cases: Term) -> Term:
    return swapped(cases, _REST, usual)


def accept_the_rest(cases: Term) -> Term:
    return instead(_ANY, cases)


def leave_the_rest(cases: Term) -> list[Reading]:
    """With no "else", either the last test says nothing new, or other numbers stay as they are."""
    if cases.args[2] == _REST:  # An order leaves them alone. Algebra does not say.
        return [Reading(instead(IT, cases), 1 if has(cases.args[1], IT) else DOUBT)]
    closed = cases.replaced(lambda part: part.args[1] if part.args[2:] == (_REST,) else None)
    return [Reading(closed), Reading(instead(IT, cases))]
