"""Hints: the next move from the player's own grid, or a whole solution step by step."""

from dataclasses import replace
from functools import cache

from quetwidgets.arranging.arguments import Argument, for_a_move, for_square, touching
from quetwidgets.arranging.judge import Fault
from quetwidgets.arranging.mistakes import correcting, mending
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.reasons import Hint, Reason, Writer, excuse, warning
from quetwidgets.arranging.search.deduce import Level, Outlook, Placement, surveying
from quetwidgets.arranging.search.exact import first_of
from quetwidgets.arranging.search.optimize import Optimizer, filled
from quetwidgets.arranging.search.table import Table, used
from quetwidgets.arranging.search.take_back import differing, taking_back
from quetwidgets.arranging.solve import NO_GRID, optimizer_for
from quetwidgets.core.grid import Cells, Square, index_of, replaced
from quetwidgets.core.work import Budget, Steps, Work, within
from quetwidgets.words import listing

# The share of the time that the search gets, before the reasons are worked out.
SEARCH_SHARE = 0.8
TURN, GLANCE = 100, 20
# With more numbers than this to choose from, the argument for them is not worth reading.
_MOST_ARGUED = 6


def _remark(nudge: str, text: str, proved: bool = True) -> Hint:
    return Hint(nudge, (Reason("search", text),), proved=proved)


_HOPELESS = _remark("Look at the givens.", NO_GRID)
_NO_TIME = _remark(
    "Out of time.", "The search found no way on from here. Allow it more seconds.", False
)


def hinting(position: Position, seconds: float | None, whole: Optimizer) -> Work[Hint]:
    """Find what to do next on the present grid, and why.

    `whole` is the search from the givens, which all the hints on a puzzle can share.
    """
    hint = yield from _hinting(position, whole, Budget(seconds, text="looking for a hint"))
    return replace(hint, caveat=caveat) if (caveat := whole.table.caveat) else hint


def _hinting(position: Position, whole: Optimizer, budget: Budget) -> Work[Hint]:
    cells, here = position.cells, whole
    budget.best = lambda: _NO_TIME
    # A part of a best grid needs neither the judge nor a search.
    if not (whole.proved and whole.cells) or differing(cells, whole.cells):
        here = Optimizer(whole.exact, cells)
        # The search will show whether the givens alone are at fault.
        found = position.check().faults if cells != position.givens else ()
        faults = [f for f in found if f.is_sure]
        if faults:
            mended = cache(lambda: mending(position, whole.table, faults) or _NO_TIME)
            here.bound, budget.best = 0, mended
        yield from budget.spend(_comparing(whole, here), share=SEARCH_SHARE)
        if not whole.bound:
            return _HOPELESS
        if faults and not whole.proved:
            return mended()
        if here.bound < whole.score:
            involved = [_involved(position, fault) for fault in faults]
            yield from budget.spend(taking_back(whole, cells, involved), share=SEARCH_SHARE)
            return (yield from budget.pausing(correcting(cells, whole, faults, budget)))
    if here.score == filled(cells) == whole.bound:
        best = f"This grid is already best: no grid can score more than {whole.bound}."
        return _remark("There is nothing left to do.", best)
    grid = here.best()
    if filled(grid) <= filled(cells):
        return _NO_TIME
    proved = here.score == whole.bound
    return (yield from budget.pausing(_advising(whole.table, cells, grid, proved, budget)))


def _comparing(whole: Optimizer, here: Optimizer) -> Steps[None]:
    """Find the best score from the givens, and whether the player's grid can still reach it."""
    yield from whole.table.filling()
    if whole.proved and here.bound:
        # Most mistakes fail a brief forward check, long before the race would show it.
        grids = whole.exact.forward_check.grids(here.fixed, whole.table.top - whole.score, False)
        if (yield from within(first_of(grids), GLANCE)) == ():
            here.bound = whole.score - 1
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


def _advising(table: Table, cells: Cells, grid: Cells, proved: bool, budget: Budget) -> Steps[Hint]:
    """The best-argued move from these cells toward this grid."""
    outlook: Outlook | None = None
    if table.fits:
        outlook = yield from budget.bounding(surveying(table, cells, grid.count(None)))
    if outlook and proved and (found := (yield from budget.bounding(for_a_move(outlook, grid)))):
        return _forced(outlook, filled(grid), *found)
    writer, missing = Writer(table, filled(grid)), differing(grid, cells)
    square, text = missing[0], f"{excuse(budget.out or not proved)} for any move."
    if outlook:
        count, square = min((outlook.options[s].bit_count(), s) for s in missing)
        if count <= _MOST_ARGUED:
            writer.claim(for_square(outlook, square))
        if count == 1 and not outlook.must_fill:
            text = f"But {writer.names[square]} might stay empty. {text}"
    name, k, goal = writer.names[square], grid[square] or 0, "a best grid"
    if not proved:
        goal = f"the best grid found from here before time ran out, which scores {filled(grid)},"
    writer.say("search", f"{text} By trial and error, {goal} has {k} on {name}.", [square], [k])
    nudge, looks = _look_at(writer, cells, square)
    return Hint(nudge, tuple(writer.steps), name, k, (), looks, "hard" if outlook else None, proved)


def _forced(
    outlook: Outlook, score: int, move: Placement, level: Level, argument: Argument
) -> Hint:
    """The hint for a move that every grid with this score must hold."""
    writer = Writer(outlook.table, score)
    writer.placing(argument, move)
    if seeks := bool(argument.claims[-1].number):
        nudge, looks = _place_for(outlook, move.number)
    else:
        nudge, looks = _look_at(writer, outlook.cells, move.square)
    nudge += " Try each, and look ahead." * bool(argument.cases) + warning(argument)
    name = writer.names[move.square]
    return Hint(
        nudge, tuple(writer.steps), name, move.number, (), looks, level, seeks_a_place=seeks
    )


def _look_at(writer: Writer, cells: Cells, square: int) -> tuple[str, tuple[Square, ...]]:
    table, names, around = writer.table, writer.names, touching(writer.table, cells, square)
    reads = table.readers and any(table.readers & used(step.rules) for step in writer.steps)
    both = {1: "", 2: "both "}.get(len(around), "all of ")
    question = f"touch {both}{listing(around)}" if around and not reads else "stand there"
    looks = (square, *(s for s in table.neighbors[square] if cells[s]))
    return f"Look at {names[square]}. Which numbers can {question}?", tuple(names[s] for s in looks)


def _place_for(outlook: Outlook, k: int) -> tuple[str, tuple[Square, ...]]:
    names, partners = outlook.table.shape.squares, outlook.table.fits[k]
    looks = [s for s, j in enumerate(outlook.cells) if j and partners >> j & 1] or outlook.options
    nudge = f"Look for a place for {k}. On which empty squares could it stand?"
    return nudge, tuple(names[s] for s in looks)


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
