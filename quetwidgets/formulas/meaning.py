"""Meaning: a checked term that can be called, written and explained, and that pickles as data."""

from functools import cached_property
from typing import Any

from quetwidgets.arithmetic.integers import whole
from quetwidgets.errors import InputError, NoValue, QuetError
from quetwidgets.formulas import exact
from quetwidgets.formulas.classes.index import class_of
from quetwidgets.formulas.closures import closure, new_scope
from quetwidgets.formulas.explain import Working
from quetwidgets.formulas.floats import makes_floats, plain, trusted_inputs
from quetwidgets.formulas.kinds import CHOICE, LIST, TRUTH, kind_of
from quetwidgets.formulas.notation import LATEX, SPOKEN, TEXT, write
from quetwidgets.formulas.operations import BOARD_READS
from quetwidgets.formulas.terms import Term


class Meaning:
    """A checked term. With `python` its operations are Python's, as in the lambda it came from."""

    def __init__(self, term: Term, python: bool = False) -> None:
        self.term, self.python, self.kind = term, python, kind_of(term, python)
        if stray := term.free_letters():
            raise stray[0].fault(f"Nothing says what {stray[0].value} is.")
        if self.kind == LIST and not python:
            raise term.fault("This is a list. Write sum(...), count(...) or one of ...")
        self.crosses = term.uses("row_rule", "column_rule")
        self.reads_board = term.uses(*BOARD_READS) or any(
            part.op == "is" and class_of(part.value).reads_board for part in term.walk()
        )
        self._run = closure(term, python)
        self._plain = python or self.kind == TRUTH

    def __call__(self, m: int, at: Any = None) -> Any:
        if type(m) is not int and not self.python:
            m = whole(m, "A formula's input")
        try:
            found = self._run([m, at, 0.0, None])
        except InputError as error:  # The catalog's functions refuse a number in this way.
            raise error if self.python else NoValue(str(error)) from None
        if type(found) is int or self._plain:
            return plain(found) if self.python else found
        if self.kind == CHOICE:
            return tuple(sorted({*map(exact.integer, found)}))
        return exact.integer(found)

    def why(self, m: int, at: Any = None) -> str:
        """Its working or its reason for m. Empty where it has no value."""
        if self.reads_board and at is None:
            return "the answer depends on the other squares" if self.kind == TRUTH else ""
        try:
            self(m := whole(m, "A formula's input"), at)
            return Working(new_scope(m, at), self.python).of(self.term)
        except Exception as error:  # A lambda's functions may raise anything.
            if self.python or isinstance(error, QuetError):
                return ""
            raise

    @cached_property
    def text(self) -> str:
        return self._written(TEXT, "m → ")

    @cached_property
    def latex(self) -> str:
        return self._written(LATEX, r"m \mapsto ")

    def _written(self, style: int, head: str) -> str:
        """A lone −1 would be taken for "subtract 1"."""
        text = write(self.term, style, self.python)
        return head + text if text[0] in "-−±" and not self.term.uses("input") else text

    @cached_property
    def spoken(self) -> str:
        return write(self.term, SPOKEN, self.python)

    @cached_property
    def trusted(self) -> int | None:
        """The input up to which a lambda's floats surely round nothing. None if it has none."""
        return trusted_inputs(self.term) if self.python and makes_floats(self.term) else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Meaning) and (self.term, self.python) == (other.term, other.python)

    def __hash__(self) -> int:
        return hash(self.term)

    def __reduce__(self) -> tuple[Any, ...]:
        return Meaning, (self.term, self.python)
