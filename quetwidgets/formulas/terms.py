"""Term: the syntax tree of a formula, which can't be built past the limits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from quetwidgets.errors import FormulaError, Uncomputable

LONGEST, DEEPEST, MOST_PARTS, MOST_DIGITS = 500, 50, 1000, 500
MOST_VALUES, MOST_ITEMS = 1000, 10_000
TOO_MANY = f"it offers more than {MOST_VALUES:,} values, so let it offer fewer"
NO_PARAMETER = "It is given a value for {0}, but has no {0} in it."
LETTERS = "mknxabcijtyz"

Whereabouts = tuple[int, int]
Values = tuple[tuple[str, int], ...]
"""A formula's parameters, each with its value."""
_TOO_LARGE = 10**MOST_DIGITS


class Binding(IntEnum):
    """How tightly a written operation holds together."""

    IF, OR, AND, NOT, RELATION, MOD, SUM, SIGN, PRODUCT, POWER, ATOM = range(11)


@dataclass(frozen=True)
class Term:
    """An operation on other terms. `value` is a number, a letter or the recipe of a class."""

    op: str
    args: tuple["Term", ...] = ()
    value: Any = None
    place: Whereabouts | None = field(default=None, compare=False, repr=False)
    depth: int = field(init=False, compare=False, repr=False)
    size: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", 1 + max((arg.depth for arg in self.args), default=0))
        object.__setattr__(self, "size", 1 + sum(arg.size for arg in self.args))
        if self.depth > DEEPEST:
            raise self.fault(f"A formula can be at most {DEEPEST} operations deep.")
        if self.size > MOST_PARTS:
            raise self.fault(f"A formula can have at most {MOST_PARTS:,} parts.")
        if self.op == "number" and abs(self.value) >= _TOO_LARGE:
            raise self.fault(f"A number in a formula can have at most {MOST_DIGITS} digits.")

    def fault(self, problem: str, *suggestions: str) -> FormulaError:
        return FormulaError(problem, place=self.place, suggestions=suggestions)

    def walk(self) -> Iterator["Term"]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def uses(self, *ops: str) -> bool:
        return any(part.op in ops for part in self.walk())

    def with_args(self, *args: "Term") -> "Term":
        return Term(self.op, args, self.value, self.place)

    def at(self, place: Whereabouts) -> "Term":
        return Term(self.op, self.args, self.value, place)

    def replaced(self, swap: Callable[["Term"], "Term | None"]) -> "Term":
        """The term with what `swap` gives in place of each outermost part, where it gives any."""
        return swap(self) or self.with_args(*(arg.replaced(swap) for arg in self.args))

    def of(self, argument: "Term") -> "Term":
        """The term with something else for its input."""
        return self.replaced(lambda part: argument if part.op == "input" else None)

    def free_letters(self) -> list["Term"]:
        """The letters that no sum or form inside it runs through."""
        if self.op == "letter":
            return [self]
        if self.op == "form":
            return self.args[0].free_letters()
        found = [arg.free_letters() for arg in self.args]
        if self.op == "each":
            found[1] = [letter for letter in found[1] if letter.value != self.value]
        return [letter for letters in found for letter in letters]


def make(op: str, *args: Term | int, value: Any = None, place: Whereabouts | None = None) -> Term:
    parts = tuple(arg if isinstance(arg, Term) else Term("number", (), arg) for arg in args)
    places = [found for found in (place, *(part.place for part in parts)) if found]
    extent = (min(p[0] for p in places), max(p[1] for p in places)) if places else None
    return Term(op, parts, value, extent)


def number(m: int) -> Term:
    return Term("number", (), m)


def check_length(length: int) -> None:
    """Refuse to make a list that long."""
    if length > MOST_ITEMS:
        raise Uncomputable(f"A list in it would have over {MOST_ITEMS:,} numbers.")


M, K = Term("input", (), "m"), Term("input", (), "k")
