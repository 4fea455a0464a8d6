"""Hints: the next move from the player's own grid, or a whole solution step by step."""

from collections import Counter
from dataclasses import replace

from quetwidgets.arranging.arguments import for_square
from quetwidgets.arranging.judge import Fault
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.reasons import Hint, chosen, forced, stranding
from quetwidgets.arranging.search.deduce import Deduction, Outlook, Placement, deducing, surveying
from quetwidgets.arranging.search.optimize import Optimizer, filled
from quetwidgets.arranging.search.table import SURVEYED, Table
from quetwidgets.arranging.search.take_back import differing, taking_back
from quetwidgets.arranging.solve import NO_GRID, optimizer_for
from quetwidgets.core.grid import Cells, Grid, Square, index_of, replaced
from quetwidgets.core.work import Budget, Steps, Work, finish, within
from quetwidgets.words import listing

# The share of the time that the search gets, before the reasons are worked out.
SEARCH_SHARE = 0.8
TURN = 100
STRETCH = 4

_HOPELESS = Hint("Look at the givens.", NO_GRID)
_NO_TIME = Hint(
    "Out of time.", "The search found no way on from here. Allow it more seconds.", proved=False
)


def hinting(position: Position, seconds: float | None, whole: Optimizer) -> Work[Hint]:
    """Find what to do next on the present grid, and why.

    `whole` is the search from the givens, which all the hints on a puzzle can share.
    """
    hint = yield from _hinting(position, whole, Budget(seconds, text="looking for a hint"))
    return replace(hint, caveat=whole.table.caveat)


def _hinting(position: Position, whole: Optimizer, budget: Budget) -> Work[Hint]:
    cells = position.cells
    here = Optimizer(whole.exact, cells)
    faults = [f for f in position.check().faults if f.kind not in {"pending", "unknown"}]
    here.bound = 0 if faults else here.bound

    budget.best = lambda: _mending(position, faults) if faults else _NO_TIME
    yield from budget.spend(_comparing(whole, here), share=SEARCH_SHARE)
    if not whole.bound:
        return _HOPELESS
    if faults and not whole.proved:
        return _mending(position, faults)
    if here.bound < whole.score:
        yield from budget.spend(taking_back(whole, cells, [_involved(position, f) for f in faults]))
        return _take_back_hint(position, whole, faults)
    if here.score == filled(cells) == whole.bound:
        return Hint(
            "There is nothing left to do.",
            f"This grid is already best: no grid can score more than {whole.bound}.",
        )
    grid = here.best()
    if filled(grid) <= filled(cells):
        return _NO_TIME
    proved = here.score == whole.bound
    return (yield from budget.pausing(_advising(whole.table, cells, grid, proved, budget)))


def _comparing(whole: Optimizer, here: Optimizer) -> Steps[None]:
    """Find the best score from the givens, and whether the player's grid can still reach it."""
    yield from whole.table.filling()
    runs = [(optimizer, optimizer.steps()) for optimizer in (here, whole)]
    while True:
        for optimizer, steps in runs:
            whole.offer(here.cells)
            if whole.cells and not differing(here.fixed, whole.cells):
                here.offer(whole.cells)
            here.bound = min(here.bound, whole.bound)
            if here.score == whole.bound:
                whole.cells = here.cells
                return
            if whole.proved and here.bound < whole.score:
                return
            if optimizer is whole or here.bound >= whole.score:
                yield from within(steps, TURN)


def _involved(position: Position, fault: Fault) -> list[int]:
    """The squares of which one must be erased to mend this fault."""
    rule = position.rules[fault.rule - 1] if fault.rule else None
    if rule and rule.reads_board:
        return list(range(position.shape.top))
    return [index_of(square, position.shape) for square in fault.squares]


def _take_back_hint(position: Position, whole: Optimizer, faults: list[Fault]) -> Hint:
    shape, wrong = position.shape, differing(position.cells, whole.cells)
    goal = f"the best score, {whole.score}," if whole.proved else f"a score of {whole.score}"
    if faults:
        nudge, looks, cause = _nudge_at(faults[0]), faults[0].squares, f"{faults[0]} "
    else:
        looks, where = _line_of(shape, wrong[0])
        kept = tuple(None if square in wrong else k for square, k in enumerate(position.cells))
        holes = shape.top - whole.score
        now, after = (finish(surveying(whole.table, at, holes)) for at in (position.cells, kept))
        cause = stranding(now, after)
        nudge = f"No rule is broken, but {goal} is out of reach. Look again at {where}."
    reason = f"{cause}Take back {_naming(position, wrong)}: then {goal} is in reach."
    back = tuple(shape.squares[square] for square in wrong)
    return Hint(nudge, reason, take_back=back, looks=looks, proved=whole.proved)


def _line_of(shape: Grid, square: int) -> tuple[tuple[Square, ...], str]:
    """Where to look without giving the square away: its row, or its stretch of a strip."""
    width = STRETCH if shape.is_strip else shape.columns
    first = max(0, min(square - square % width, shape.top - width))
    line = shape.squares[first : first + width]
    return line, f"{line[0]} to {line[-1]}" if shape.is_strip else f"row {line[0].letter}"


def _mending(position: Position, faults: list[Fault]) -> Hint:
    """With no best grid to steer by: erase the numbers that are in the most faults."""
    shape, wrong = position.shape, []
    left = [[index_of(square, shape) for square in fault.squares] for fault in faults]
    left = [mine for at in left if (mine := [s for s in at if not position.givens[s]])]
    counts = Counter(square for at in left for square in at)
    for at in left:
        if not any(square in wrong for square in at):
            wrong.append(max(at, key=counts.__getitem__))
    if not wrong:
        return _NO_TIME
    reason = f"{faults[0]} Take back {_naming(position, sorted(wrong))}. Time ran out before "
    return Hint(
        _nudge_at(faults[0]),
        reason + "the search could tell whether the best score is then in reach.",
        take_back=tuple(shape.squares[square] for square in sorted(wrong)),
        looks=faults[0].squares,
        proved=False,
    )


def _nudge_at(fault: Fault) -> str:
    return f"Something is wrong. Look at {listing(fault.squares)}."


def _naming(position: Position, at: list[int]) -> str:
    return listing(f"{position.cells[s]} ({position.shape.squares[s]})" for s in at)


def _advising(table: Table, cells: Cells, grid: Cells, proved: bool, budget: Budget) -> Steps[Hint]:
    """The best-argued move from these cells toward this grid."""
    missing = differing(grid, cells)
    outlook: Outlook | None = None
    if table.fits:
        outlook = yield from budget.bounding(surveying(table, cells, grid.count(None)))
    if outlook and proved and (deduction := (yield from budget.bounding(deducing(outlook)))):
        return forced(outlook, _plainest(outlook, deduction))
    goal = "a best grid"
    if not proved:
        goal = f"the best grid found from here before time ran out, which scores {filled(grid)},"
    if outlook is None:
        name, k = table.shape.squares[missing[0]], grid[missing[0]]
        reason = f"No time was left to say why, but {goal} has {k} on {name}."
        return Hint(f"Look at {name}.", reason, name, k, looks=(name,), proved=proved)
    counts = {square: mask.bit_count() for square, mask in outlook.options.items()}
    square = min(missing, key=counts.__getitem__)
    return replace(chosen(outlook, Placement(square, grid[square] or 0), goal), proved=proved)


def _plainest(outlook: Outlook, deduction: Deduction) -> Deduction:
    """Of the squares that have one number left, the one whose argument needs the fewest rules."""
    if deduction.dead_ends or deduction.about != "square" or outlook.table.top > SURVEYED:
        return deduction
    moves = (moves[0] for about, moves in outlook.choices(1) if about == "square")
    return Deduction("square", min(moves, key=lambda m: len(for_square(outlook, m.square).rules)))


def explaining(position: Position, seconds: float | None = 5) -> Work[list[Hint]]:
    """A whole solution from the givens: a hint for each number, in the order of the argument."""
    budget, optimizer = Budget(seconds, text="working out the steps"), optimizer_for(position)
    hints: list[Hint] = []

    def stepping(cells: Cells, grid: Cells) -> Steps[None]:
        while cells != grid:
            hint = yield from _advising(optimizer.table, cells, grid, optimizer.proved, budget)
            cells = replaced(cells, index_of(hint.square, position.shape), hint.number)
            hints.append(hint)
            yield

    yield from budget.spend(optimizer.steps(), share=SEARCH_SHARE)
    if not optimizer.best():
        return [_NO_TIME if optimizer.bound else _HOPELESS]
    yield from budget.pausing(stepping(position.givens, optimizer.best()))
    return [replace(hint, caveat=optimizer.table.caveat) for hint in hints[:1]] + hints[1:]
