"""Branch and bound for the shortest argument that a move is right, or that a number is wrong.

An argument is a tree. A node shows what the rules leave for a square, or for a number, and has a
case for each of those ways, which tries it and refutes it. With no way left the node is a dead
end, and with one it is a forced move. At the root of an argument for a move, that move has no case.

Its length is the count of the rules to look up, the numbers to try and the looks over the whole
grid. With 1 on A1 and 2 on A2, two rules show that nothing fits on B1, so B2 must be filled:

>>> from quetwidgets.arranging.search.table import chain_example
>>> from quetwidgets.core.work import finish
>>> outlook = finish(surveying(chain_example(), (1, 2, None, None), holes=1))
>>> move, level, argument = finish(for_a_move(outlook, (1, 2, None, 3)))
>>> move, level, [claim.squares for claim in argument.claims], argument.length
(Placement(square=3, number=3), 'easy', [(2,), (3,)], 2)
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from quetwidgets.arranging.judge import rule_faults
from quetwidgets.arranging.search.deduce import (
    MOST_CHOICES,
    Level,
    Outlook,
    Placement,
    breaks_a_reader,
    surveying,
)
from quetwidgets.arranging.search.table import Table, bits, used
from quetwidgets.core.grid import Cells, replaced
from quetwidgets.core.work import Steps

LONGEST = 60
"""No longer argument is looked for, nor one with more ways to try or more forced moves in a row."""
MOST_WAYS, MOST_FORCED = 6, 6
# Once so many trial grids have been seen, no further forced move is followed.
_MOST_GRIDS = 2_000
# With more squares than this to keep a number off, the rules for that are picked greedily.
_MOST_COVERED = 30
# A look ahead is first tried at these lengths, since a short one spares the search for long ones.
_LIMITS = (4, 8, 12, 18, LONGEST)
# For each level, how many ways a square or a number may have, and how many moves may be forced.
_LEVELS: tuple[tuple[Level, range, int], ...] = (
    ("easy", range(1, 2), 0),
    ("medium", range(2, MOST_CHOICES + 1), 0),
    ("hard", range(2, MOST_WAYS + 1), MOST_FORCED),
)


class Claim(NamedTuple):
    """The rules that narrow down the numbers `among` for some `squares`, to those `left`.

    wanting   neighbors, each with a mask of those that its rule allows
    refusing  a mask of those whose own rules refuse a neighbor
    reading   each board-reading rule, with a mask of the further ones that would break it

    A claim about a `number` narrows down the squares `among` instead. Then `wanting` holds at most
    that number, and `refusing` the numbers on the grid that refuse it.
    """

    length: int
    cells: Cells
    squares: tuple[int, ...]
    number: int
    among: int
    left: int
    wanting: dict[int, int]
    refusing: int
    reading: dict[int, int]


class Argument(NamedTuple):
    """The `claims` leave only the ways in `cases`, or too few numbers for the `crowd` of squares.

    The first `spare` claims show which squares stay empty, or which numbers stay out, in any case.
    """

    length: int
    claims: tuple[Claim, ...]
    cases: tuple[tuple[Placement, "Argument"], ...] = ()
    crowd: tuple[int, ...] = ()
    spare: int = 0


def accepts(table: Table, k: int) -> int:
    """The numbers that rule k allows wherever it stands. A pairwise rule must hold both ways."""
    return -1 if table.readers >> k & 1 else (table.fits if table.is_pairwise else table.accepts)[k]


def refusers(table: Table, k: int) -> int:
    """The numbers whose rules refuse k wherever they stand."""
    return ~((table.fits if table.is_pairwise else table.accepted)[k] | table.readers)


def touching(table: Table, cells: Cells, square: int) -> list[int]:
    return [k for s in table.neighbors[square] if (k := cells[s])]


def _breaks(table: Table, rule: int, cells: Cells) -> bool:
    faults = rule_faults(table.shape, table.rules[rule], cells.index(rule), cells)
    return any(fault.is_sure for fault in faults)


def _blamed(table: Table, cells: Cells, tries: Iterable[tuple[int, int, int]]) -> dict[int, int]:
    """The board-reading rules that these squares and numbers would break, each with their bits."""
    found: dict[int, int] = {}
    for square, k, bit in tries:
        tried = replaced(cells, square, k)
        rule = next(
            j for j in (*found, *bits(table.readers)) if j in tried and _breaks(table, j, tried)
        )
        found[rule] = found.get(rule, 0) | 1 << bit
    return found


def for_square(outlook: Outlook, square: int, among: int | None = None) -> Claim:
    """The fewest rules that leave a square only its options."""
    table, cells = outlook.table, outlook.cells
    among = outlook.unused if among is None else among
    options = outlook.options.get(square, 0)
    if table.readers:  # Within a trial, the outlook has not asked them again.
        options ^= used([k for k in bits(options) if breaks_a_reader(table, cells, square, k)])
    unfit, objecting, wants = among & ~options, 0, []
    for j in touching(table, cells, square):
        kept = among & accepts(table, j)
        if table.readers >> j & 1:
            kept ^= used([k for k in bits(unfit) if _breaks(table, j, replaced(cells, square, k))])
        wants.append((kept.bit_count(), j, kept))
        objecting |= 0 if table.is_pairwise else refusers(table, j)
    sets: list[tuple[dict[int, int], int]] = [({}, unfit)]
    for _, j, kept in sorted(wants):
        sets += [({**rules, j: kept}, left & kept) for rules, left in sets]
    read = sets[-1][1] & ~objecting
    length, wanting, refusing = table.top + 1, sets[0][0], 0
    for rules, left in sets:
        left ^= read
        found = len(rules) + left.bit_count()
        if not left & ~objecting and (found, -len(rules)) < (length, -len(wanting)):
            length, wanting, refusing = found, rules, left
    reading = _blamed(table, cells, ((square, k, k) for k in bits(read))) if read else {}
    length += len(reading)
    return Claim(length, cells, (square,), 0, among, options, wanting, refusing, reading)


def for_number(outlook: Outlook, k: int, most: int = LONGEST) -> Claim | None:
    """The fewest rules that keep a number off all squares but its options, if so few will do."""
    table, cells = outlook.table, outlook.cells
    refusing, own = refusers(table, k), -1 if table.is_pairwise else accepts(table, k)
    among, left, barred, read = 0, 0, [], []
    for square in (s for s, j in enumerate(cells) if not j):
        among |= 1 << square
        fits = outlook.options.get(square, 0) >> k & 1
        if fits and not (table.readers and breaks_a_reader(table, cells, square, k)):
            left |= 1 << square
            continue
        near = used(touching(table, cells, square))
        if foes := near & refusing | bool(near & ~own) << k:
            barred.append(foes)
        else:
            read.append((square, k, square))
    reading = _blamed(table, cells, read)
    if (rules := _covering(barred, most - 1 - len(reading))) is None:
        return None
    length, wanting = 1 + rules.bit_count() + len(reading), {k: own} if rules >> k & 1 else {}
    return Claim(length, cells, (), k, among, left, wanting, rules & ~(1 << k), reading)


def _covering(masks: list[int], most: int) -> int | None:
    """The fewest bits, and at `most` so many, of which each mask has one."""
    if most < bool(masks):
        return None
    if not masks:
        return 0
    best = None
    rests = [(j, [m for m in masks if not m >> j & 1]) for j in bits(min(masks, key=int.bit_count))]
    for j, rest in sorted(rests, key=lambda r: len(r[1]))[: 1 if masks[_MOST_COVERED:] else None]:
        if (found := _covering(rest, most - 1)) is not None:
            best, most = found | 1 << j, found.bit_count()
    return best


def _crowds(outlook: Outlook, home: int) -> Iterator[Argument]:
    """Arguments that some of the squares round `home` have too few numbers between them."""
    table, cells, k = outlook.table, outlook.cells, outlook.cells[home] or 0
    around = [s for s in table.neighbors[home] if s in outlook.options]
    wanted = outlook.unused & accepts(table, k)
    refusing = [*bits(wanted & refusers(table, k))]
    wanting = {k: wanted} if wanted != outlook.unused else {}
    for size in range(len(around), 1, -1):
        struck = sum(1 << j for j in refusing[: max(0, wanted.bit_count() - size + 1)])
        length, left = len(wanting) + struck.bit_count(), wanted ^ struck
        for crowd in combinations(around, size):
            if outlook.any_of(crowd).bit_count() < size:
                claims = [Claim(length, cells, crowd, 0, outlook.unused, left, wanting, struck, {})]
                if left.bit_count() >= size:
                    claims += [c for s in crowd if (c := for_square(outlook, s, left)).length]
                yield Argument(sum(c.length for c in claims), tuple(claims), crowd=crowd)


class _Search:
    """The search for refutations. It keeps those that it finds."""

    def __init__(self) -> None:
        self._known: dict[tuple[Cells, int], tuple[int, Argument | None]] = {}
        self._fates: dict[Placement, bool] = {}

    def fail(self, outlook: Outlook, ways: Iterable[Placement], forced: int) -> bool:
        """Whether each way meets a dead end at all, which is far quicker to tell than how soon."""
        for way in ways:
            if way not in self._fates:
                after = outlook.after(way)
                self._fates[way] = (
                    _collapses(after, way.square) if forced else after.is_stuck(way.square)
                )
            if not self._fates[way]:
                return False
        return True

    def by_cases(
        self, outlook: Outlook, about: str, ways: Sequence[Placement], most: int, forced: int
    ) -> Steps[Argument | None]:
        """Show what is left for the square or the number of the first way, and refute the rest."""
        (square, k), *tried = ways
        claim = for_square(outlook, square) if about == "square" else for_number(outlook, k, most)
        if claim is None:
            return None
        tried = [way for way in tried if claim.left >> way[about == "square"] & 1]
        # Each way takes a trial, and a rule at the least.
        cases, length = [], claim.length + 2 * len(tried)
        for way in tried:
            if length > most:
                return None
            after = outlook.after(way)
            if not (
                found := (yield from self.refuting(after, way.square, most - length + 1, forced))
            ):
                return None
            cases.append((way, found))
            length += found.length - 1
        return Argument(length, (claim,), tuple(cases)) if length <= most else None

    def refuting(
        self, outlook: Outlook, last: int, most: int, forced: int
    ) -> Steps[Argument | None]:
        """The shortest way to a dead end, if any is so short. `last` is the square filled last."""
        searched, best = self._known.get((outlook.cells, last), (-1, None))
        if best or most <= searched:
            return best if best and best.length <= most else None
        yield
        limit = most
        for found in _dead_ends(outlook, last, most):
            if found.length <= most:
                best, most = found, found.length - 1
            if not most:
                break
        goes_on = forced and most > 2 and len(self._known) < _MOST_GRIDS
        for about, (way,) in outlook.choices(1) if goes_on else ():
            if longer := (yield from self.by_cases(outlook, about, [way, way], most, forced - 1)):
                best, most = longer, longer.length - 1
        self._known[outlook.cells, last] = limit, best
        return best


def _collapses(outlook: Outlook, last: int) -> bool:
    """Whether forced moves lead to a dead end."""
    filled = [last]
    while not outlook.is_stuck(filled[-1]):
        if (choice := next(outlook.choices(1), None)) is None:
            return outlook.must_fill and any(map(outlook.is_crowded, filled[:-1]))
        outlook = outlook.after(move := choice[1][0])
        filled.append(move.square)
    return True


def _dead_ends(outlook: Outlook, last: int, most: int) -> Iterator[Argument]:
    if outlook.must_fill:
        for square, mask in outlook.options.items():
            if not mask:
                claim = for_square(outlook, square)
                yield Argument(claim.length, (claim,))
        if outlook.is_crowded(last):
            yield from _crowds(outlook, last)
    for k in bits(outlook.homeless):
        if found := for_number(outlook, k, most):
            yield Argument(found.length, (found,))


def _subjects(argument: Argument) -> Iterator[bool]:
    """For each node, whether it is about a number."""
    yield bool(argument.claims[0].number)
    for _, case in argument.cases:
        yield from _subjects(case)


class _Spare(NamedTuple):
    """The claims that use up the squares which may stay empty, and the numbers likewise."""

    squares: list[Claim]
    numbers: list[Claim]

    def before(self, argument: Argument) -> Argument:
        """The argument, led by those of them that it rests on."""
        kinds = {*_subjects(argument)} if any(self) else ()
        if not (claims := [claim for kind in sorted(kinds) for claim in self[kind]]):
            return argument
        length = argument.length + sum(claim.length for claim in claims)
        return argument._replace(
            length=length, claims=(*claims, *argument.claims), spare=len(claims)
        )


def _sparing(outlook: Outlook, holes: int) -> Steps[tuple[Outlook, _Spare]]:
    """Pick the squares and numbers to be left over. Any others with no partner are dead ends."""
    dead = [s for s, k in enumerate(outlook.cells) if not k and s not in outlook.options]
    homeless, spare = outlook.unused & ~outlook.live, _Spare([], [])
    if not (holes or dead or homeless):
        return outlook, spare
    for square in dead if len(dead) >= holes else ():
        spare.squares.append(for_square(outlook, square))
        yield
    for k in bits(homeless) if homeless.bit_count() >= holes else ():
        spare.numbers.extend(filter(None, [for_number(outlook, k)]))
        yield
    squares, numbers = (sorted(claims, key=lambda claim: claim.length) for claims in spare)
    return replace(
        outlook,
        options=outlook.options | {claim.squares[0]: 0 for claim in squares[holes:]},
        live=outlook.live | sum(1 << claim.number for claim in numbers[holes:]),
        must_fill=len(squares) >= holes,
        must_use=len(numbers) >= holes,
    ), _Spare(squares[:holes], numbers[:holes])


def for_a_move(outlook: Outlook, grid: Cells) -> Steps[tuple[Placement, Level, Argument] | None]:
    """The shortest argument, of the simplest level that has any, for a move toward a best grid."""
    outlook, spare = yield from _sparing(outlook, grid.count(None))
    for level, counts, forced in _LEVELS:
        search, best, most = _Search(), None, LONGEST
        for about, ways in (choice for count in counts for choice in outlook.choices(count)):
            yield
            if most < 2 * len(ways) - 1:
                break
            (move,) = (way for way in ways if grid[way.square] == way.number)
            ways.remove(move)
            if search.fail(outlook, ways, forced):
                found = yield from search.by_cases(outlook, about, [move, *ways], most, forced)
                if found and (found := spare.before(found)).length <= most:
                    best, most = (move, level, found), found.length - 1
        if best:
            return best
    return None


def against(table: Table, cells: Cells, square: int, holes: int) -> Steps[Argument | None]:
    """The shortest argument that this grid, with `square` filled last, must leave more holes."""
    outlook, spare = yield from _sparing((yield from surveying(table, cells, holes)), holes)
    search, found, collapses = _Search(), None, _collapses(outlook, square)
    for most in _LIMITS:
        if collapses and (
            found := (yield from search.refuting(outlook, square, most, MOST_FORCED))
        ):
            most = found.length - 1
        counts = range(2, MOST_WAYS + 1) if most > 4 else ()
        for about, ways in (choice for count in counts for choice in outlook.choices(count)):
            yield
            if most <= 2 * len(ways):
                break
            if search.fail(outlook, ways, MOST_FORCED):
                steps = search.by_cases(outlook, about, [ways[0], *ways], most, MOST_FORCED - 1)
                if split := (yield from steps):
                    found, most = split, split.length - 1
        if found:
            return found if (found := spare.before(found)).length <= LONGEST else None
    return None
