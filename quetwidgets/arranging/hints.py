"""Hints: the next move from the player's own grid, or a whole solution step by step."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain

from quetwidgets.arranging.arguments import Argument, against, for_a_move, for_square, touching
from quetwidgets.arranging.judge import Fault, judge, rule_faults
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.reasons import Hint, Reason, Writer
from quetwidgets.arranging.search.deduce import Outlook, Placement, surveying
from quetwidgets.arranging.search.optimize import Optimizer, filled
from quetwidgets.arranging.search.table import Table, bits
from quetwidgets.arranging.search.take_back import differing, taking_back
from quetwidgets.arranging.solve import NO_GRID, optimizer_for
from quetwidgets.core.grid import Cells, Grid, Square, index_of, replaced
from quetwidgets.core.work import Budget, Steps, Work, within
from quetwidgets.words import listing

# The share of the time that the search gets, before the reasons are worked out.
SEARCH_SHARE = 0.8
TURN = 100
STRETCH = 4
# With more numbers than this to choose from, the argument for them is not worth reading.
_MOST_ARGUED = 6
# A pupil is told that an argument is long, if it is longer than this.
SHORT = 20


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
    if not (whole.proved and whole.cells) or differing(cells, whole.cells):
        here = Optimizer(whole.exact, cells)
        faults = [f for f in position.check().faults if f.kind not in {"pending", "unknown"}]
        if faults:
            here.bound, mending = 0, cache(lambda: _mending(position, whole.table, faults))
            budget.best = mending
        yield from budget.spend(_comparing(whole, here), share=SEARCH_SHARE)
        if not whole.bound:
            return _HOPELESS
        if faults and not whole.proved:
            return mending()
        if here.bound < whole.score:
            involved = [_involved(position, fault) for fault in faults]
            yield from budget.spend(taking_back(whole, cells, involved), share=SEARCH_SHARE)
            return (yield from budget.pausing(_taking_back(position, whole, faults, budget)))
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


def _taking_back(
    position: Position, whole: Optimizer, faults: list[Fault], budget: Budget
) -> Steps[Hint]:
    table, wrong = whole.table, differing(position.cells, whole.cells)
    goal = f"the best score, {whole.score}," if whole.proved else f"a score of {whole.score}"
    if faults:
        nudge, looks = _nudge_at(faults[0]), faults[0].squares
    else:
        looks, where = _line_of(table.shape, wrong[0])
        nudge = f"No rule is broken, but {goal} is out of reach. Look again at {where}."
    writer = Writer(table, whole.score)
    for move, cells in _each_alone(position, wrong, writer):
        k, name = move.number, table.shape.squares[move.square]
        if faults and (fault := _fault_of(table, cells, move.square)):
            writer.fault(fault, move)
            continue
        steps = against(table, cells, move.square, table.top - whole.score)
        if argument := (yield from budget.bounding(steps)):
            writer.suppose("try", f"Suppose that {k} stays on {name}.{_warning(argument)}", move)
            writer.refuting(argument, f"{k} can't stay on {name}")
        else:
            text = f"{_excuse(budget.out)} against {k} on {name}"
            writer.suppose("search", f"{text}, but a search could not keep it.", move)
    ending = f": then {goal} is in reach."
    return _take_back(
        position, wrong, writer, ending, Hint(nudge, (), looks=looks, proved=whole.proved)
    )


def _each_alone(
    position: Position, wrong: list[int], writer: Writer
) -> Iterator[tuple[Placement, Cells]]:
    """Each mistake, on the grid without the others, so that its reason is its own."""
    kept = tuple(None if square in wrong else k for square, k in enumerate(position.cells))
    moves = [Placement(square, position.cells[square] or 0) for square in wrong]
    if moves[1:]:
        text = f"Lift off {_naming(position, wrong)}, and look at each alone."
        writer.say("lift", text, wrong, [move.number for move in moves])
    for move in moves:
        yield move, replaced(kept, *move)
        writer.trial = ()


def _fault_of(table: Table, cells: Cells, square: int) -> Fault | None:
    """A fault that the number on this square brings into a grid."""
    shape, k = table.shape, cells[square]
    if cells.count(k) > 1:
        twice = [j if j == k else None for j in cells]
        return judge(shape, (None,) * table.top, twice).faults[0]
    readers = (cells.index(j) for j in bits(table.readers) if j in cells)
    faults = (
        fault
        for home in chain([square], shape.neighbors[square], readers)
        if (j := cells[home])
        for fault in rule_faults(shape, table.rules[j], home, cells, table.is_pairwise)
        if table.readers >> j & 1 or shape.squares[square] in fault.squares
    )
    return next((fault for fault in faults if fault.kind not in {"pending", "unknown"}), None)


def _take_back(position: Position, wrong: list[int], writer: Writer, end: str, hint: Hint) -> Hint:
    numbers = [position.cells[square] or 0 for square in wrong]
    writer.say("search", f"Take back {_naming(position, wrong)}{end}", wrong, numbers)
    return replace(hint, steps=tuple(writer.steps), take_back=writer.steps[-1].squares)


def _excuse(is_late: bool) -> str:
    return "No time was left to find an argument" if is_late else "No short argument was found"


def _warning(argument: Argument) -> str:
    return f" {_excuse(False)}, so this is a long one." if argument.length > SHORT else ""


def _line_of(shape: Grid, square: int) -> tuple[tuple[Square, ...], str]:
    """Where to look without giving the square away: its row, or its stretch of a strip."""
    width = STRETCH if shape.is_strip else shape.columns
    first = max(0, min(square - square % width, shape.top - width))
    line = shape.squares[first : first + width]
    return line, f"{line[0]} to {line[-1]}" if shape.is_strip else f"row {line[0].letter}"


def _mending(position: Position, table: Table, faults: list[Fault]) -> Hint:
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
    for square in wrong[:]:
        if all(any(s in wrong and s != square for s in at) for at in left if square in at):
            wrong.remove(square)
    writer = Writer(table, 0)
    for move, cells in _each_alone(position, wrong := sorted(wrong), writer):
        if fault := _fault_of(table, cells, move.square):
            writer.fault(fault, move)
    ending = ". Time ran out before the search could tell whether the best score is then in reach."
    hint = Hint(_nudge_at(faults[0]), (), looks=faults[0].squares, proved=False)
    return _take_back(position, wrong, writer, ending, hint)


def _nudge_at(fault: Fault) -> str:
    return f"Something is wrong. Look at {listing(fault.squares)}."


def _naming(position: Position, at: list[int]) -> str:
    return listing(f"{position.cells[s]} ({position.shape.squares[s]})" for s in at)


def _advising(table: Table, cells: Cells, grid: Cells, proved: bool, budget: Budget) -> Steps[Hint]:
    """The best-argued move from these cells toward this grid."""
    writer, names = Writer(table, filled(grid)), table.shape.squares
    outlook: Outlook | None = None
    if table.fits:
        outlook = yield from budget.bounding(surveying(table, cells, grid.count(None)))
    if outlook and proved and (found := (yield from budget.bounding(for_a_move(outlook, grid)))):
        (square, k), level, argument = found
        writer.placing(argument, found[0])
        nudge, looks = (
            _place_for(outlook, k) if argument.claims[-1].number else _look_at(table, cells, square)
        )
        nudge += f" Try each, and look ahead.{_warning(argument)}" if argument.cases else ""
        return Hint(nudge, tuple(writer.steps), names[square], k, (), looks, level)
    square, *_ = missing = differing(grid, cells)
    if outlook:
        counts = {square: mask.bit_count() for square, mask in outlook.options.items()}
        square = min(missing, key=counts.__getitem__)
        if counts[square] <= _MOST_ARGUED:
            writer.claim(for_square(outlook, square))
    k, goal = grid[square] or 0, "a best grid"
    if not proved:
        goal = f"the best grid found from here before time ran out, which scores {filled(grid)},"
    text = f"{_excuse(budget.out or not proved)} for any move."
    writer.say(
        "search", f"{text} By trial and error, {goal} has {k} on {names[square]}.", [square], [k]
    )
    nudge, looks = _look_at(table, cells, square)
    return Hint(nudge, tuple(writer.steps), names[square], k, (), looks, outlook and "hard", proved)


def _look_at(table: Table, cells: Cells, square: int) -> tuple[str, tuple[Square, ...]]:
    names, around = table.shape.squares, touching(table, cells, square)
    both = {1: "", 2: "both "}.get(len(around), "all of ")
    question = f"touch {both}{listing(around)}" if around and not table.readers else "stand there"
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
