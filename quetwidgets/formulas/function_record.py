"""FunctionRecord: all that is known of one function of number theory. They are in functions.py."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from quetwidgets.errors import NoValue, TooLarge
from quetwidgets.formulas.terms import Binding, Term
from quetwidgets.words import show, superscript

Mistake = tuple[Term, str]
"""What a person works out instead, and the question to ask them. See mistakes.py."""


@cache
def _power_of_ten(exponent: int) -> int:
    return int(10**exponent)


class Domain(NamedTuple):
    """The numbers that `what` takes: none below `least`, nor past 10 to the power `size`."""

    what: str
    size: int
    least: int | None = None

    def check(self, m: int) -> int:
        what, size, least = self
        if least is not None and m < least:
            raise NoValue(f"Only a number from {least} up has {what}, not {show(m)}.")
        if m.bit_length() > 3 * size and abs(m) > _power_of_ten(size):
            raise TooLarge(m, show(m), f"for {what}, which stops at 10{superscript(size)}")
        return m


class InCatalog(NamedTuple):
    """A function as a rule of `qw.alter`. `working` gets m and the result, and gives a clause.

    A function that has a `writing` is applied to |m| and typeset. Any other gets m itself.
    """

    name: str
    label: str
    definition: str
    working: Callable[..., str]
    oeis: str | None = None
    in_prose: bool = False


class FunctionRecord(NamedTuple):
    """One function. It needs a name and a value; each other field makes it work in one more way."""

    name: str
    """In formulas and in files, so it never changes."""
    value: Callable[..., Any]
    takes: str = "i"
    gives: str = "n"
    """The kinds of its arguments and of its result, as in `Operation`."""
    domain: Domain | None = None
    of_factors: bool = False
    """Whether it rests on the prime factors of |m|, and reaches as far as `factorize` does."""
    since: int = 2
    """The first version of the file format that may hold it."""

    spellings: str = ""
    """What else people type for it, parted by semicolons."""
    writing: str = ""
    """As text, LaTeX and speech, parted by semicolons. #0 and #1 are the arguments."""
    binding: tuple[Binding, ...] = ()
    """If it is not written as one piece: how tightly it holds, then what each argument needs."""
    glossary: str = ""
    """What it gives for k, and n if it takes two numbers."""
    catalog: InCatalog | None = None

    sympy: str = ""
    """The name of sympy's symbolic function. If it is `of_factors`, a lambda may call it too."""
    calls: Mapping[str, Callable[..., bool] | None] = {}
    """Other functions that mean it in a lambda, each with a test for arguments out of reach."""
    rising: bool = False
    """Whether on positive numbers its value never falls."""
    extent: Callable[[Any], tuple[Any, Any]] | None = None
    """If it rises and falls: its bounds, given one below its first argument."""

    reach: int | None = None
    """The largest argument that is fair to ask of a person."""
    method: Callable[..., str] | None = None
    """How a person begins, given the arguments. A lone one comes without its sign."""
    said: tuple[str, str] = ("", "")
    """What it is called and what it does, for one who has confused it with another."""
    confused_with: tuple[str, ...] = ()
    slips: Callable[..., list[Mistake]] | None = None
    """Its other usual mistakes, likeliest first, given the term that applies it and its parts."""

    @property
    def checked(self) -> Callable[..., Any]:
        """Its value, for a number in its domain."""
        value, domain = self.value, self.domain
        return (lambda m: value(domain.check(m))) if domain else value
