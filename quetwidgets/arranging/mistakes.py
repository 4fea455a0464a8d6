"""Hints that take numbers back, each for a reason of its own."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from quetwidgets.arranging.arguments import against
from quetwidgets.arranging.judge import Fault, judge, rule_faults
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.reasons import Hint, Writer, excuse, warning
from quetwidgets.arranging.search.deduce import Placement
from quetwidgets.arranging.search.optimize import Optimizer
from quetwidgets.arranging.search.table import Table, bits
from quetwidgets.arranging.search.take_back import differing
from quetwidgets.core.grid import Cells, Grid, Square, index_of, replaced
from quetwidgets.core.work import Budget, Steps
from quetwidgets.words import listing

STRETCH = 4


def correcting(cells: Cells, whole: Optimizer, faults: list[Fault], budget: Budget) -> Steps[Hint]:
    """Take back the numbers that the optimizer's grid does not share."""
    table, score, wrong = whole.table, whole.score, differing(cells, whole.cells)
    goal = f"the best score, {score}," if whole.proved else f"a score of {score}"
    writer = Writer(table, score)
    # The nudge points at this fault, which neither of two mistakes would show alone.
    if faults and sum(index_of(s, table.shape) in wrong for s in faults[0].squares) > 1:
        writer.fault(faults[0], *(Placement(square, cells[square] or 0) for square in wrong))
    for move, alone in _each_alone(cells, wrong, writer, f": then {goal} is in reach."):
        k, name = move.number, table.shape.squares[move.square]
        steps = against(table, alone, move.square, table.top - score)
        if faults and (fault := _fault_of(table, alone, move.square)):
            writer.fault(fault, move)
        elif argument := (yield from budget.bounding(steps)):
            writer.suppose("try", f"Suppose that {k} stays on {name}.{warning(argument)}", move)
            writer.refuting(argument, f"{k} can't stay on {name}")
        else:
            text = f"{excuse(budget.out)} against {k} on {name}, but trial and error finds no way"
            writer.suppose("search", f"{text} on to a score of {score}.", move)
        yield
    if faults:
        return _hint(writer, _nudge_at(faults[0]), faults[0].squares, whole.proved)
    looks, where = _line_of(table.shape, wrong[0])
    nudge = f"No rule is broken, but {goal} is out of reach. Look again at {where}."
    return _hint(writer, nudge, looks, whole.proved)


def mending(position: Position, table: Table, faults: list[Fault]) -> Hint | None:
    """With no best grid to steer by: erase the numbers that are in the most faults."""
    left = [{index_of(square, table.shape) for square in fault.squares} for fault in faults]
    left = [mine for at in left if (mine := {s for s in at if not position.givens[s]})]
    counts = Counter(square for at in left for square in at)
    wrong = set(counts)
    for square in sorted(counts, key=counts.__getitem__):
        if all(len(at & wrong) > 1 for at in left if square in at):
            wrong.remove(square)
    if not wrong:
        return None
    writer = Writer(table, 0)
    ending = ". Time ran out before the search could tell whether the best score is then in reach."
    for move, alone in _each_alone(position.cells, sorted(wrong), writer, ending):
        if fault := _fault_of(table, alone, move.square):
            writer.fault(fault, move)
    return _hint(writer, _nudge_at(faults[0]), faults[0].squares, proved=False)


def _each_alone(
    cells: Cells, wrong: list[int], writer: Writer, ending: str
) -> Iterator[tuple[Placement, Cells]]:
    """Each mistake, on the grid without the others. Writes the steps before and after them."""
    kept = tuple(None if square in wrong else k for square, k in enumerate(cells))
    numbers = [cells[square] or 0 for square in wrong]
    named = listing((f"{cells[s]} ({writer.names[s]})" for s in wrong), most=12)
    if wrong[1:]:
        text = f"Lift {named} off the grid for now, and look at each alone."
        writer.say("lift", text, wrong, numbers)
    for move in map(Placement, wrong, numbers):
        yield move, replaced(kept, *move)
        writer.trial = ()
    writer.say("search", f"Take back {named}{ending}", wrong, numbers)


def _fault_of(table: Table, cells: Cells, square: int) -> Fault | None:
    """A fault that the number on this square brings into a grid."""
    shape, k = table.shape, cells[square]
    if cells.count(k) > 1:
        return judge(shape, (None,) * table.top, [j if j == k else None for j in cells]).faults[0]
    readers = (cells.index(j) for j in bits(table.readers) if j in cells)
    faults = (
        fault
        for home in chain([square], shape.neighbors[square], readers)
        if (j := cells[home])
        for fault in rule_faults(shape, table.rules[j], home, cells, table.is_pairwise)
        if table.readers >> j & 1 or shape.squares[square] in fault.squares
    )
    return next((fault for fault in faults if fault.is_sure), None)


def _hint(writer: Writer, nudge: str, looks: tuple[Square, ...], proved: bool) -> Hint:
    steps = tuple(writer.steps)
    return Hint(nudge, steps, take_back=steps[-1].squares, looks=looks, proved=proved)


def _nudge_at(fault: Fault) -> str:
    return f"Something is wrong. Look at {listing(fault.squares)}."


def _line_of(shape: Grid, square: int) -> tuple[tuple[Square, ...], str]:
    """Where to look without giving the square away: its row, or its stretch of a strip."""
    width = STRETCH if shape.is_strip else shape.columns
    first = max(0, min(square - square % width, shape.top - width))
    line = shape.squares[first : first + width]
    return line, f"{line[0]} to {line[-1]}" if shape.is_strip else f"row {line[0].letter}"
