"""The searches' move generator: squares are bits, and each rule's answer is fetched once.

The examples use a 2×2 game in which every rule gives 1. From A1, player 1 can go to A2 or B1,
which are squares 1 and 2. Either way player 2 takes the other, so both moves score as lost:

>>> from quetwidgets import Alterations
>>> from quetwidgets.core.work import Budget
>>> position = Alterations([lambda m: 1] * 2, [lambda m: 1] * 2, [("A1", 1), ("B2", 1)]).position
>>> torus = Torus(position, Budget(None))
>>> moves, unknown = torus.look(torus.enter(position))
>>> [(to, value, score <= -WON) for score, to, value in moves]
[(1, 1, True), (2, 1, True)]

Its states and moves are plain tuples, which are made some seven times sooner than named ones.
"""

import weakref
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, product
from operator import itemgetter
from typing import Any

from quetwidgets.alterations.position import LINES, Line, Move, Position, limited, line_name
from quetwidgets.core.grid import DIRECTIONS, LARGEST, index_of, squares, travel
from quetwidgets.core.work import Budget, Steps
from quetwidgets.rules.at import Site
from quetwidgets.rules.call import altering
from quetwidgets.rules.report import failing, trouble

Squares = int
"""A bit for each square."""
Index = int
Integer = int
Score = int
State = tuple[Squares, Index, Integer, Index, Integer]
"""`free, here, ours, there, theirs`: the open squares, then the mover's pawn, then the other's."""
Reach = tuple[Squares, tuple[tuple[Index, Squares], ...]]
"""`reached, ends`: where one distance leads, all together and then square by square."""
Choices = tuple[tuple[Integer, Reach], ...]
Offer = tuple[Squares, Choices, Squares]
"""`reached, choices, read`: what a square's two rules make of an integer. `read` is UNKNOWN if
a rule's values could not be computed."""
Ranked = tuple[Score, Index, Integer]
"""`score, to, value`: a move."""

UNKNOWN = -1
# A score of WON or more, or of -WON or less, is proved. The squares still open are added to it,
# so that a quick win counts for more.
WON = 1_000_000
# The score of a loss that is likely but not proved.
DOOMED = -WON // 2
# What it is worth to have so many squares to go to. Each further one adds less.
ROOM = [-400, *(500 * k // (k + 2) for k in range(1, 2 * LARGEST))]
# In entries of about 300 bytes. Full tables start afresh, so long searches stay bounded.
_CAPACITY = 300_000


@cache
def reaches(n: int, square: int) -> list[Reach]:
    found = []
    for distance in range(n):
        ends = sorted({travel(square, way, distance, n) for way in DIRECTIONS} - {square})
        found.append((sum(1 << end for end in ends), tuple((end, 1 << end) for end in ends)))
    return found


class _Pause(Exception):
    """Interrupts a search after a slow rule's answer, which is kept for when it goes on."""


class _Offers(dict[Any, Offer]):
    """One square's offers by integer, where neither of its rules reads the board."""

    __slots__ = ("_barred", "_square", "_torus")

    def __init__(self, torus: "Torus", square: int, barred: int | None = None) -> None:
        # With no cycle, a search's tables are freed as soon as it ends.
        self._torus: Torus = weakref.proxy(torus)
        self._square, self._barred = square, barred

    def __missing__(self, m: int) -> Offer:
        offer, _ = self._torus.ask(self._square, m, self._barred)
        self[m] = offer
        if self._torus.budget.overdue:
            raise _Pause
        return offer


class _ReadingOffers(_Offers):
    """Offers by integer and by the content of every square that these rules were seen to read."""

    __slots__ = ("_cells", "_look", "_watched")

    def __init__(self, torus: "Torus", square: int, barred: int | None = None) -> None:
        super().__init__(torus, square, barred)
        self._cells, self._watched = torus.cells, 0
        self._look: Callable[[Sequence[int | None]], object] = len

    def __getitem__(self, m: int) -> Offer:
        offer = self.get((m, self._look(self._cells)))
        if offer is None:
            offer, read = self._torus.ask(self._square, m, self._barred)
            if read & ~self._watched:
                self._watched |= read
                watched = (s for s in range(len(self._cells)) if self._watched >> s & 1)
                self._look = itemgetter(*watched)
                self.clear()
            self[m, self._look(self._cells)] = offer
            if self._torus.budget.overdue:
                raise _Pause
        return offer


class Torus:
    """The rules of a position, made ready for search. A search writes in `cells` as it goes.

    A rule of the user's that fails gives no move, as in play. If `strict`, its values are unknown.
    """

    compiled: "Callable[[Torus, State], Steps[bool | None]] | None" = None
    """A quicker way to tell whether the mover wins, from compiled.py."""

    def __init__(self, position: Position, budget: Budget, strict: bool = False) -> None:
        n = self.n = position.n
        self.budget, self._strict = budget, strict
        self._rules: tuple[Any, ...] = position.rows + position.columns
        self.limit, self.cells = position.limit, list(position.cells)
        pairs: list[tuple[Any, Any]] = list(product(position.rows, position.columns))
        self._sites = [Site(n, square, self.cells, rules) for square, rules in enumerate(pairs)]
        reading = [row.reads_board or column.reads_board for row, column in pairs]
        self.reads_board = any(reading)
        self.offers = [
            (_ReadingOffers if reads else _Offers)(self, square)
            for square, reads in enumerate(reading)
        ]
        self.notes: dict[Any, Any] = {}
        """What the searches remember. It is emptied with the offers, whose integers it holds."""
        self._size, self.capacity = 0, _CAPACITY
        self.caveat = ""
        """A sentence for any result, once the search has met a rule of the user's that fails."""
        self.troubles: dict[int, str] = {}
        """By line, the first failure or unknown value that its rule has shown."""
        self._without: dict[int, list[_Offers]] = {}
        self.bar()

    def enter(self, position: Position) -> State:
        """Set the board to a position under the same rules."""
        self.cells[:] = position.cells
        mover, rival = position.mover, position.pawns[2 - position.turn]
        here, there = index_of(mover.square, self.n), index_of(rival.square, self.n)
        unwritten = sum(1 << square for square, m in enumerate(self.cells) if m is None)
        return unwritten ^ 1 << here ^ 1 << there, here, mover.integer, there, rival.integer

    def move(self, position: Position, to: int, value: int) -> Move:
        line: Line = "row" if value in position.options(brief=True).row.values else "column"
        return Move(line, value, squares(self.n)[to])

    def bar(self, line: int | None = None, turn: int = 0) -> None:
        """Forbid a line's rule to whoever moves when the open squares number `turn`, mod 2.

        The rows are counted from 0, and then the columns. With no line, all is allowed again.
        """
        self.barred: list[int | None] = [None, None]
        self._sides = [self.offers, self.offers]
        self.notes.clear()
        if line is not None:
            if line not in self._without:
                self._without[line] = [
                    type(offers)(self, square, line) if line in self.lines(square) else offers
                    for square, offers in enumerate(self.offers)
                ]
            self.barred[turn], self._sides[turn] = line, self._without[line]

    def lines(self, square: int) -> tuple[int, int]:
        return square // self.n, self.n + square % self.n

    def values(
        self, line: int, m: int, site: Site | None = None
    ) -> tuple[Sequence[int] | None, Sequence[int]]:
        """One rule's values before the limit, or None if they are unknown; and what it read."""
        rule = self._rules[line]
        if rule.reads_board and rule.body.is_direct:
            # Ours need no guard, and filing their answers twice would cost more than it saves.
            answer = altering(rule.body.code, m, site)
        else:
            answer = rule.alter(m, site, brief=True)
        if answer.kind == "unknown" or (answer.kind == "error" and not rule.recipe):
            name = line_name(LINES[line // self.n], line % self.n)
            if line not in self.troubles:
                self.troubles[line] = trouble(name, m, answer)
            if answer.kind == "unknown" or self._strict:
                return None, answer.reads
            self.caveat = self.caveat or failing(name, m, answer, "no move")
        return answer.value or (), answer.reads

    def ask(self, square: int, m: int, barred: int | None = None) -> tuple[Offer, int]:
        """The offer, and the squares that were read, even if one rule's values are unknown."""
        n, limit, site = self.n, self.limit, self._sites[square]
        ways, choices = reaches(n, square), {}
        reached = read = doubt = 0
        size = m.bit_length()
        for line in (square // n, n + square % n):
            values, reads = ((), ()) if line == barred else self.values(line, m, site)
            if values is None:
                doubt = UNKNOWN
            for slot in reads:
                if slot >= 0:
                    read |= 1 << slot
            for value in values or ():
                value = limited(value, limit, n)
                reach = choices[value] = ways[abs(value) % n]
                reached |= reach[0]
                size += 1200 + value.bit_length()
        self._size += 1 + (size + 64 * read.bit_count()) // 2400
        if self._size > self.capacity:
            self._size = 0
            for table in chain([self.notes], self.offers, *self._without.values()):
                table.clear()
        return (reached, tuple(choices.items()), read | doubt), read

    def note(self, key: object, fact: object) -> None:
        if len(self.notes) > 2 * self.capacity:
            self.notes.clear()
        self.notes[key] = fact

    def look(self, state: State, enough: float = WON) -> tuple[list[Ranked], bool] | None:
        """The moves, best last, and whether the mover has a value that could not be computed.

        A move that scores `enough` comes alone. None means: pause, then ask again.
        """
        free, here, ours, _, _ = state
        turn = free.bit_count() & 1
        try:
            _, choices, read = self._sides[turn][here][ours]
            return self._ranked(choices, state, enough, turn), read == UNKNOWN
        except _Pause:
            return None
        finally:
            self.cells[here] = None

    def _ranked(self, choices: Choices, state: State, enough: float, turn: int) -> list[Ranked]:
        """Score each move by the squares that each player could go to next."""
        free, here, _, there, theirs = state
        cells, offers, rivals, found = self.cells, self._sides[turn], self._sides[1 - turn], []
        for value, (reached, ends) in choices:
            if not reached & free:
                continue
            cells[here] = value
            replies, _, doubt = rivals[there][theirs]
            replies &= free
            for to, bit in ends:
                if not free & bit:
                    continue
                left = replies & ~bit
                if not left:
                    score = 0 if doubt == UNKNOWN else WON + free.bit_count()
                else:
                    onward, _, read = offers[to][value]
                    onward &= free
                    count = onward.bit_count()
                    if count > 1 or (count and not onward & left):
                        score = ROOM[count] - ROOM[left.bit_count()]
                    elif read >> there & 1:  # What the rival writes may yet open a way out.
                        score = ROOM[0] - ROOM[left.bit_count()]
                    else:
                        score = 1 - WON - free.bit_count()
                if score >= enough:
                    return [(score, to, value)]
                found.append((score, to, value))
        found.sort()
        return found
