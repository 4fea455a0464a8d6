"""Looking ahead along a line that a formula reads only by its sum, product, max or min.

A rule is cut at each "and" into clauses. In a clause each such total becomes a letter, so that the
clause can be tried before the line is full. A number stays an option of the line's empty squares
only if some unused numbers complete it to a total that the clause accepts.

This only ever rules numbers out. The rule itself is still asked, and has the last word.

With 1 on A1, a row that adds up to 5 has only the 4 left for A2:

>>> from quetwidgets.core.work import finish
>>> from quetwidgets.rules.rule import Rule
>>> demand = Totals(Table(2, (Rule("sum(row) = 5 and k > 0"),) * 4)).everywhere()[0]
>>> cells = (1, None, None, None)
>>> demand.gaps(cells), list(bits(finish(demand.completing(cells, 1, among=0b11100))))
([1], [4])
"""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import combinations, permutations
from math import inf
from typing import Any, NamedTuple

from quetwidgets.arranging.search.table import SURVEYED, Contents, Table, bits
from quetwidgets.core.grid import Grid
from quetwidgets.core.work import Steps
from quetwidgets.errors import Uncomputable
from quetwidgets.formulas.closures import closure, new_scope
from quetwidgets.formulas.operations import BOARD_READS
from quetwidgets.formulas.terms import Term
from quetwidgets.rules.at import PlaneAt, Site

# A line is looked along once it has no more empty squares than this.
AHEAD = 3
# A clause forgets its answers past this many, so that a long search stays bounded.
REMEMBERED = 20_000

# Each total, as a formula and as a lambda has it: how it takes in a number, and where it starts.
_FOLDS: dict[str, tuple[Callable[[Any, int], Any], float]] = {
    **dict.fromkeys(("sum", "builtins.sum"), (operator.add, 0)),
    **dict.fromkeys(("product", "math.prod"), (operator.mul, 1)),
    **dict.fromkeys(("max", "builtins.max"), (max, 0)),
    **dict.fromkeys(("min", "builtins.min"), (min, inf)),
}
Line = tuple[int, ...]


class Clause:
    """One thing that a rule needs. Its `lines` are, for each home, those of its totals."""

    def __init__(self, term: Term, python: bool, shape: Grid) -> None:
        totals: dict[Term, str] = {}

        def lettered(part: Term) -> Term | None:
            if part.op in _FOLDS and len(part.args) == 1 and _is_line(part.args[0], shape):
                return Term("letter", (), totals.setdefault(part, f"total {len(totals)}"))
            return Term("letter", (), part.op) if part.op in ("own", "size") else None

        test = term.replaced(lettered)
        self.is_usable = bool(totals) and not test.uses(*BOARD_READS)
        self.reads_own, self.reads_input = term.uses("own"), term.uses("input")
        self.folds = [_FOLDS[total.op] for total in totals]
        self.lines = [
            tuple(_line(total.args[0], shape, home) for total in totals)
            for home in range(shape.top)
        ]
        self._test, self._letters = closure(test, python), list(totals.values())
        self._size = {"size": shape.rows} if shape.rows == shape.columns else {}
        self.answers: dict[object, Any] = {}

    def allows(self, own: int, number: int, totals: tuple[Any, ...]) -> bool:
        """False only for a plain no. If it fails, the rule itself will say so."""
        key = own, number, totals
        if key not in self.answers and self.is_usable:
            letters = dict(zip(self._letters, totals, strict=True), own=own, **self._size)
            try:
                self.answers[key] = bool(self._test(new_scope(number, None, letters)))
            except Exception as error:  # A lambda's functions may raise anything.
                self.is_usable = not isinstance(error, Uncomputable)
        return bool(self.answers.get(key, True))


class Demand(NamedTuple):
    """A clause that must hold for these lines. `own` and `number` are 0 where it reads neither."""

    clause: Clause
    lines: tuple[Line, ...]
    own: int = 0
    number: int = 0

    def gaps(self, cells: Contents) -> list[int]:
        """The empty squares, if they are few and all in one of the lines."""
        gaps = [empty for line in {*self.lines} if (empty := [s for s in line if not cells[s]])]
        return gaps[0] if len(gaps) == 1 and len(gaps[0]) <= AHEAD else []

    def completing(self, cells: Contents, gaps: int, among: int) -> Steps[int]:
        """Those of these numbers that, with others of them, can fill the gaps."""
        clause, lines, own, number = self
        if len(clause.answers) > REMEMBERED:
            clause.answers.clear()
        parts = []
        for (fold, start), line in zip(clause.folds, lines, strict=True):
            written = [k for square in line if (k := cells[square])]
            parts.append((fold, reduce(fold, written, start), len(written) < len(line)))

        def totals(*more: int) -> tuple[Any, ...]:
            return tuple([reduce(fold, more, so) if is_open else so for fold, so, is_open in parts])

        found, unfinished = 0, tuple([part[2] for part in parts])
        for some in combinations(bits(among), gaps - 1):
            # With one gap left: the numbers that were tried there, and those that will do.
            tried, good = clause.answers.get(
                key := (own, number, totals(*some), unfinished), (0, 0)
            )
            if untried := among & ~tried:
                good |= sum(
                    1 << k for k in bits(untried) if clause.allows(own, number, totals(*some, k))
                )
                clause.answers[key] = tried | untried, good
                yield
            taken = sum([1 << k for k in some])
            if last := good & among & ~taken:
                found |= taken | last
                if found == among:
                    break
        return found


class Totals:
    """The clauses of a table's rules. Rules that have one in common share its answers."""

    def __init__(self, table: Table) -> None:
        self.shape, known = table.shape, dict[object, Clause]()
        self.clauses: dict[int, list[Clause]] = {k: [] for k in table.rules}
        for k in bits(table.readers if table.top <= SURVEYED else 0):
            if meaning := table.rules[k].body.meaning:
                for term in _needs(meaning.term):
                    if (key := (term, meaning.python)) not in known:
                        known[key] = Clause(term, meaning.python, table.shape)
                    self.clauses[k] += [known[key]] * known[key].is_usable

    def everywhere(self) -> tuple[Demand, ...]:
        """What holds on a full grid, wherever the numbers stand, since every rule asks for it."""
        demands = (
            Demand(clause, lines)
            for clause in self.clauses[1]
            if not (clause.reads_own or clause.reads_input)
            and all(clause in others for others in self.clauses.values())
            for lines in clause.lines
        )
        return tuple(dict.fromkeys(demands))

    def demands(self, home: int, k: int, number: int) -> Iterator[Demand]:
        """What holds once k on `home` has this neighbor."""
        for clause in self.clauses[k]:
            yield Demand(
                clause, clause.lines[home], k * clause.reads_own, number * clause.reads_input
            )


def _needs(term: Term) -> list[Term]:
    """Its parts, each with the totals that another part fixes: a = b = 5 needs a = 5 and b = 5."""
    parts = _parts(term)
    fixing = {
        total: (value, part)
        for part in parts
        for total, value in (permutations(part.args) if part.op == "=" else ())
        if total.op in _FOLDS and value.op == "number"
    }
    return [
        part.replaced({t: v for t, (v, p) in fixing.items() if p is not part}.get) for part in parts
    ]


def _parts(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _parts(arg)] if term.op == "and" else [term]


def _is_line(term: Term, shape: Grid) -> bool:
    most = {"row_at": shape.rows, "column_at": shape.columns}.get(term.op)
    if most:
        return term.args[0].op == "number" and 1 <= term.args[0].value <= most
    return term.op in ("row", "column", "neighbors")


def _line(term: Term, shape: Grid, home: int) -> Line:
    """The squares that a term reads, found on a grid where each square holds its own index."""
    return tuple(closure(term)(new_scope(0, PlaneAt(Site(shape, home, range(shape.top))))))
