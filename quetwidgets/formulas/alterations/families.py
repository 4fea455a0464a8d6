"""Alterations that take integers of your choice."""

from quetwidgets.arithmetic.integers import whole
from quetwidgets.formulas.alterations.record import HUGE, AlterationRecord
from quetwidgets.formulas.clauses import added, operand
from quetwidgets.formulas.terms import M, Term, make
from quetwidgets.words import show, superscript

LARGEST = 10**9


def argument(k: object, name: str, low: int = -LARGEST, high: int = LARGEST) -> int:
    return whole(k, f"Each number in alter.{name}(...)", low, high)


def _signed(k: int) -> str:
    return f"{'−' if k < 0 else '+'} {abs(k)}"


def _plus(term: Term, k: int) -> Term:
    return make("-" if k < 0 else "+", term, abs(k))


def plus(k: int) -> AlterationRecord:
    """Add k."""
    k = argument(k, "plus")
    return AlterationRecord(
        "plus",
        f"m {_signed(k)}",
        f"Add {k}." if k >= 0 else f"Subtract {-k}.",
        _plus(M, k),
        lambda m, value: f"{added([m, k])} = {show(value)}",
        arguments=(k,),
    )


def minus(k: int) -> AlterationRecord:
    """Subtract k."""
    return plus(-argument(k, "minus"))


def times(k: int) -> AlterationRecord:
    """Multiply by k."""
    k = argument(k, "times")
    return AlterationRecord(
        "times",
        f"{show(k)}m",
        {2: "Double it.", 3: "Triple it."}.get(k, f"Multiply by {show(k)}."),
        make("*", k, M),
        lambda m, value: f"{show(k)}·{operand(m)} = {show(value)}",
        arguments=(k,),
    )


def linear(a: int, b: int) -> AlterationRecord:
    """Multiply by a, then add b."""
    a, b = argument(a, "linear"), argument(b, "linear")
    return AlterationRecord(
        "linear",
        f"{show(a)}m {_signed(b)}",
        f"Multiply by {show(a)}, then {'subtract' if b < 0 else 'add'} {abs(b)}.",
        _plus(make("*", a, M), b),
        lambda m, value: f"{show(a)}·{operand(m)} {_signed(b)} = {show(value)}",
        arguments=(a, b),
    )


def subtract_from(k: int) -> AlterationRecord:
    """Take the integer away from k."""
    k = argument(k, "subtract_from")
    return AlterationRecord(
        "subtract_from",
        f"{show(k)} − m",
        f"Take it away from {show(k)}.",
        make("-", k, M),
        lambda m, value: f"{show(k)} − {operand(m)} = {show(value)}",
        arguments=(k,),
    )


def divided_by(k: int) -> AlterationRecord:
    """Divide by k, which is at least 1, and round up, so that a positive m never becomes 0."""
    k = argument(k, "divided_by", 1)
    return AlterationRecord(
        "divided_by",
        f"⌈m/{k}⌉",
        f"{'Halve it' if k == 2 else f'Divide by {k}'}, and round up.",
        make("ceil", make("/", M, k)),
        lambda m, value: f"{show(m)}/{k} {'rounds up to' if m % k else '='} {show(value)}",
        arguments=(k,),
    )


def power(k: int) -> AlterationRecord:
    """Raise to the power k, from 2 to 100. The result can have up to about 40,000 digits."""
    k = argument(k, "power", 2, 100)
    return AlterationRecord(
        "power",
        f"m{superscript(k)}",
        {2: "Square it.", 3: "Cube it."}.get(k, f"Raise it to the power {k}."),
        make("^", M, k),
        lambda m, value: f"{operand(m)}{superscript(k)} = {show(value)}",
        arguments=(k,),
        oeis={2: "A000290", 3: "A000578"}.get(k),
        size=HUGE // k,
    )


def plus_or_minus(k: int) -> AlterationRecord:
    """Add or subtract k, which is at least 1: the player has the choice."""
    k = argument(k, "plus_or_minus", 1)
    return AlterationRecord(
        "plus_or_minus",
        f"m ± {k}",
        f"Add or subtract {k}: the player has the choice.",
        make("±", M, k),
        lambda m, values: f"{show(m)} ± {k} = {show(values[0])} or {show(values[1])}",
        arguments=(k,),
    )


FAMILIES = (plus, times, linear, subtract_from, divided_by, power, plus_or_minus)
