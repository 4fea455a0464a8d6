"""A board-reading Arranging rule as a decision tree, for pages where no Python runs."""

from typing import Any, NamedTuple

from quetwidgets.rules.at import PlaneAt, Site
from quetwidgets.rules.call import Code, testing_at
from quetwidgets.rules.results import Answer

TOO_LARGE = "reads too many squares to be put in a table"
MOST_CALLS = 70_000
"""For one tree. Three squares besides the rule's own at 6×6 take 48,000."""


class Fork(NamedTuple):
    """Read the square `offset` on from the rule's own, and take the branch for its number.

    The rule's own square has one branch only.
    """

    offset: int
    branches: tuple[Any, ...]


class Decisions(NamedTuple):
    """`uses` tells how the rule found its squares: by "row", by "column", or by "other" means."""

    root: Fork | Answer
    calls: int
    uses: frozenset[str]


def _noted(name: str, means: str) -> Any:
    """A member of `at` that notes its use."""

    def read(at: "_Tracer") -> Any:
        at.uses.add(means)
        return getattr(super(_Tracer, at), name)

    return property(read)


class _Tracer(PlaneAt):
    __slots__ = ("uses",)
    uses: set[str]
    row, column = _noted("row", "row"), _noted("column", "column")
    neighbors, square = _noted("neighbors", "other"), _noted("square", "other")
    row_at, column_at = _noted("row_at", "other"), _noted("column_at", "other")
    __getitem__ = _noted("__getitem__", "other")


class _GiveUp(Exception):
    pass


def growing(code: Code, m: int, site: Site | None) -> Answer:
    """Try the rule on m with every content of every square it reads. The value is a Decisions."""
    assert site is not None
    cells, home, top = list(site.cells), site.square, len(site.cells)
    site, uses, calls = site._replace(cells=cells), set[str](), 0
    known: dict[Fork, Fork] = {}

    def grow(depth: int, paths: int) -> Fork | Answer:
        nonlocal calls
        calls += 1
        at = _Tracer(site)
        at.uses = uses
        answer = testing_at(code, m, at)
        if answer.kind == "unknown":
            raise _GiveUp(answer.problem)
        node: Fork | Answer = answer._replace(reads=())
        if answer.kind == "pending":
            if calls > MOST_CALLS or paths > MOST_CALLS * top:
                raise _GiveUp(TOO_LARGE)
            square, branches = answer.reads[-1], []
            for number in range(1, top + 1):
                cells[square] = number
                branches.append(grow(len(answer.reads), paths * top))
            cells[square] = None
            node = Fork(square - home, tuple(branches))
            node = known.setdefault(node, node)
        return Fork(0, (node,)) if home in answer.reads[depth:] else node

    try:
        return Answer("value", Decisions(grow(0, 1), calls, frozenset(uses)))
    except _GiveUp as reason:
        return Answer("unknown", problem=str(reason))
