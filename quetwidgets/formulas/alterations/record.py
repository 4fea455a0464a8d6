"""AlterationRecord: a named rule of the torus game, with its term and its working."""

from collections.abc import Callable
from typing import Any

from quetwidgets.arithmetic.integers import whole
from quetwidgets.errors import QuetError
from quetwidgets.formulas.alterations.values import value_of
from quetwidgets.formulas.function_record import Domain, FunctionRecord
from quetwidgets.formulas.recipes import Record
from quetwidgets.formulas.terms import M, Term, make

# As a power of 10: room for all that the sample's 2^|m| − m can make.
HUGE = 40_000
PREFIX = "alter."
ABS_M = make("abs", M)


class AlterationRecord(Record):
    """A rule whose values are those of its term. See `alter.Alteration` for the rest.

    `working` takes m and the result; then `at`, if it reads the board.
    """

    game = "alterations"

    def __init__(
        self,
        name: str,
        label: str,
        definition: str,
        term: Term,
        working: Callable[..., str],
        *,
        arguments: tuple[int, ...] = (),
        oeis: str | None = None,
        size: int | None = None,
        reads_board: bool = False,
        in_prose: bool = False,
    ) -> None:
        value, domain = value_of(term), Domain(label, size) if size else None

        def checked(m: int, at: Any = None) -> Any:
            m = m if type(m) is int else whole(m, "An alteration's input")
            return value(domain.check(m) if domain else m, at)

        self.name = f"{name}({', '.join(map(str, arguments))})" if arguments else name
        self.in_prose, self._term = in_prose, term
        self.definition, self.oeis, self.size, self._working = definition, oeis, size, working
        self.label, self.recipe = label, (PREFIX + name, *arguments)
        self.function, self.reads_board = checked, reads_board

    @property
    def term(self) -> Term:
        return self._term

    def shown(self) -> Term | None:
        is_words = self.recipe[0] == "labelled" or self.term == Term(self.name, (M,))
        return None if is_words else self.term

    def why(self, m: int, at: Any = None) -> str:
        """Its working for m, as a clause. Empty where it has no value."""
        if self.reads_board and at is None:
            return ""
        board = (at,) if self.reads_board else ()
        try:
            m = whole(m, "An alteration's input")
            return self._working(m, self.function(m, at), *board)
        except QuetError:
            return ""


def alteration_of(function: FunctionRecord) -> AlterationRecord:
    """The catalog's rule for a function of number theory."""
    assert function.catalog
    name, label, definition, working, oeis, in_prose = function.catalog
    term = make(function.name, ABS_M if function.writing else M)
    size = function.domain.size if function.domain else None
    return AlterationRecord(
        name, label, definition, term, working, oeis=oeis, size=size, in_prose=in_prose
    )
