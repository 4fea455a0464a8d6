"""A puzzle's level: the simplest reasoning that leads from its givens to its one full solution."""

from quetwidgets.arranging.judge import judge
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.search.deduce import LEVELS, Level, deducing, surveying
from quetwidgets.arranging.search.exact import Exact
from quetwidgets.arranging.search.table import Table, used
from quetwidgets.core.grid import Cells, replaced
from quetwidgets.core.work import Budget, Steps, Work
from quetwidgets.errors import InputError, Uncomputable
from quetwidgets.words import listing, quote

GRADES = ("starter", *LEVELS)
SECONDS = 30
_STARTER_SHARE = 0.4


def check_level(level: object) -> str:
    if not (isinstance(level, str) and level in GRADES):
        raise InputError(f"The level is {listing(map(repr, GRADES), 'or')}, not {quote(level)}.")
    return level


def starter_gaps(top: int) -> int:
    """The most squares that a starter puzzle leaves to fill."""
    return int(_STARTER_SHARE * top)


def acceptances(table: Table) -> list[int]:
    """What each rule accepts when it is read alone. One that reads the board rules out nothing."""
    return [-1 if table.readers >> k & 1 else mask for k, mask in enumerate(table.accepts)]


def is_starter(table: Table, givens: Cells) -> bool:
    """Whether few squares are empty, and for each in turn one neighbor's rule leaves one number."""
    if givens.count(None) > starter_gaps(table.top):
        return False
    cells, accepts = givens, acceptances(table)
    while free := table.numbers & ~used(cells):
        steps = (
            (square, left.bit_length() - 1)
            for square, present in enumerate(cells)
            for other in (() if present else table.neighbors[square])
            if (k := cells[other]) and (left := accepts[k] & free).bit_count() == 1
        )
        if (step := next(steps, None)) is None:
            return False
        cells = replaced(cells, *step)
    return True


def following(table: Table, givens: Cells, level: Level) -> Steps[Cells | None]:
    """The full grid to which hints of this level lead. If it is valid, no other is."""
    outlook = yield from surveying(table, givens, 0)
    while outlook.options:
        move = yield from deducing(outlook, level)
        if move is None:
            return None
        outlook = outlook.after(move)
        if table.readers:
            outlook = yield from surveying(table, outlook.cells, 0)
        yield
    return outlook.cells if all(outlook.cells) else None


def _grading(position: Position) -> Steps[str]:
    """Find the puzzle's level; empty if it has none."""
    shape, rules, givens = position.shape, position.rules, position.givens
    table = Table(shape, rules)
    yield from table.filling()
    if any(fault.is_sure for fault in judge(shape, rules, givens).faults):
        return ""
    for level in LEVELS[:-1]:
        if cells := (yield from following(table, givens, level)):
            if not table.satisfies_readers(cells):
                return ""
            return "starter" if is_starter(table, givens) else level
    count = 0
    for cells in Exact(table).grids(givens, 0):
        if (count := count + bool(cells)) == 2:
            return ""
        yield
    return "hard" if count else ""


def grading(position: Position) -> Work[str | None]:
    level = yield from Budget(SECONDS, text="looking for its solutions").spend(_grading(position))
    if level is None:
        raise Uncomputable(
            f"{SECONDS} seconds did not show whether this puzzle has exactly one full solution. "
            "More givens would make that quicker."
        )
    return level or None
