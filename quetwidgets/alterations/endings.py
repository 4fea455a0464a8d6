"""Endings: positions in which player 1 can force a win in a few moves, and by one first move only.

Random games are played out, and each position on the way is searched a few moves deep.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter

from quetwidgets.alterations.position import LINES, Move, Pawn, Position
from quetwidgets.alterations.search.torus import UNKNOWN, State, Torus
from quetwidgets.alterations.slips import Evaluation
from quetwidgets.core.chance import Chance
from quetwidgets.core.grid import index_of, squares
from quetwidgets.core.work import Budget, Steps
from quetwidgets.rules.rule import Rule

# A page holds every position that play can reach, and a person has to look through them.
MOST_POSITIONS, MOST_VALUES = 90, 4
GAMES_PER_GRID, LEAST_PLAYED = 12, 2
_IN_REACH = range(-(10**6), 10**6)
_LANDING = itemgetter(3, 4)


def set_reply(position: Position) -> Move | None:
    """The move to the first square in reading order, by the smallest value that reaches it."""
    moves = position.moves()
    return min(moves, key=lambda move: (index_of(move.to, position.n), move.value), default=None)


class _Unfit(Exception):
    """The search has met a value that is too large, or more positions than it may."""


class _Search:
    """Short searches on the quick move generator, under the rules of one position."""

    def __init__(self, position: Position) -> None:
        self.torus, self._room = Torus(position, Budget(None)), 0

    def onward(self, state: State, values: range = _IN_REACH) -> list[State]:
        """The state after each move, by its square and then by its value."""
        free, here, ours, there, theirs = state
        _, choices, read = self.torus.offers[here][ours]
        found = []
        for value, (reached, ends) in choices:
            if value not in values or read == UNKNOWN or len(choices) > 2 * MOST_VALUES:
                raise _Unfit
            if reached & free:
                found += [(free ^ bit, there, theirs, to, value) for to, bit in ends if free & bit]
        return sorted(found, key=_LANDING) if len(found) > 1 else found

    def forces(self, state: State, after: State, within: int) -> bool:
        """Whether this move leaves the rival stuck within so many moves, whatever the replies."""
        cells = self.torus.cells
        cells[state[1]] = after[4]
        replies = self.onward(after)
        holds = not replies or within > 1
        for reply in replies if holds else ():
            cells[after[1]] = reply[4]
            if not any(self.forces(reply, then, within - 1) for then in self.onward(reply)):
                holds = False
                break
        cells[state[1]] = cells[after[1]] = None
        return holds

    def _wins_in_time(self, state: State, after: State, left: int, values: range) -> bool:
        """Whether this move wins against the set replies, with the very last move that is left."""
        cells, self._room = self.torus.cells, self._room - 1
        cells[state[1]] = after[4]
        replies = self.onward(after, values)
        if self._room < 0 or (not replies and left > 1):
            raise _Unfit
        wins = not replies
        if replies and left > 1:
            cells[after[1]] = replies[0][4]
            for then in self.onward(replies[0], values):
                wins |= self._wins_in_time(replies[0], then, left - 1, values)
        cells[state[1]] = cells[after[1]] = None
        return wins

    def is_ending(self, state: State, length: int, values: range) -> bool:
        cells, self._room = list(self.torus.cells), MOST_POSITIONS
        try:
            moves = self.onward(state, values)
            if len({after[3] for after in moves}) < 2:
                return False
            good = [after for after in moves if self._wins_in_time(state, after, length, values)]
            is_unique = len({after[3] for after in good}) == 1
            return is_unique and any(self.forces(state, after, length) for after in good)
        except _Unfit:
            return False
        finally:
            self.torus.cells[:] = cells

    def playing(self, deal: Position, length: int, values: range, chance: Chance) -> list[State]:
        """The states of a random game after its deal, up to its last ending, if it has one."""
        states = [self.torus.enter(deal)]
        with suppress(_Unfit):
            while moves := self.onward(states[-1], values):
                after = chance.choice(moves)
                self.torus.cells[states[-1][1]] = after[4]
                states.append(after)
        for end in range(len(states) - 1, LEAST_PLAYED - 1, -1):
            if self.is_ending(states[end], length, values):
                return states[1 : end + 1]
            self.torus.cells[states[end - 1][1]] = None
        return []


@dataclass(frozen=True)
class Node:
    """Where play stands against set replies, with `left` moves to go.

    `reply` is player 2's move that led here, with the position that it was made from.
    """

    position: Position
    left: int
    reply: tuple[Position, Move] | None = None

    @property
    def is_won(self) -> bool:
        return self.position.turn == 2

    @cached_property
    def onward(self) -> dict[Move, "Node"]:
        """The node after each of player 1's moves and its reply. Empty once play has ended."""
        found = {}
        for move in self.position.moves() if self.left and not self.is_won else ():
            after = self.position.after(move)
            # The rival has no move only where the game is won, and so keeps the turn.
            reply = set_reply(after)
            then = (after.after(reply), self.left - 1, (after, reply)) if reply else (after, 0)
            found[move] = Node(*then)
        return found

    def walk(self) -> Iterator["Node"]:
        yield self
        for then in self.onward.values():
            yield from then.walk()

    def forced_line(self) -> list[Move]:
        """Player 1's moves against the set replies, each of which would win against any."""
        search = _Search(self.position)
        for move, then in self.onward.items():
            after = search.torus.enter(self.position.after(move))
            with suppress(_Unfit):
                if search.forces(search.torus.enter(self.position), after, self.left):
                    return [move, *then.forced_line()]
        return []

    def rules_to_win(self) -> Iterator[Rule | None]:
        """The rules that player 1 moves by in the forced line."""
        now = self
        for move in self.forced_line():
            yield now.position.mover_site.rules[LINES.index(move.rule)]
            now = now.onward[move]

    def is_fair(self) -> bool:
        """Whether wherever play leads, both rules have a few values that a person can work out."""
        for now in self.walk():
            positions = (now.position, *(now.reply or ())[:1])
            if not all(0 < len(o.values) <= MOST_VALUES for p in positions for o in p.options()):
                return False
            if now.onward and any(Evaluation(now.position, line).is_given for line in LINES):
                return False
        return True


def _grid(n: int, rules: Sequence[Rule], chance: Chance) -> Position:
    """An empty position with rules drawn at random. None stands twice until all have stood once."""
    drawn: list[Rule] = []
    while len(drawn) < 2 * n:
        drawn += chance.shuffled(rules)
    return Position(n, (*drawn[:n],), (*drawn[n : 2 * n],), (None,) * (n * n), (0,) * (n * n))


def finding(
    n: int,
    rules: Sequence[Rule],
    length: int,
    values: range,
    chance: Chance,
    games: int,
    wanted: Sequence[Rule],
) -> Steps[tuple[Position, list[Move]] | None]:
    """A deal, and the moves that lead from it to an ending of this length.

    If any rules are `wanted`, the win needs one of them.
    """
    for game in range(games):
        if game % GAMES_PER_GRID == 0:
            search = _Search(grid := _grid(n, rules, chance))
        places = chance.choice(squares(n)), chance.choice(squares(n))
        deal = replace(grid, pawns=tuple(Pawn(at, 1 + chance.below(2 * n)) for at in places))
        if places[0] != places[1] and (states := search.playing(deal, length, values, chance)):
            # Whoever is to move in the ending is to be player 1.
            deal = replace(deal, pawns=deal.pawns[::-1], turn=2) if len(states) % 2 else deal
            position, moves = deal, []
            for *_, to, value in states:
                moves.append(search.torus.move(position, to, value))
                position = position.after(moves[-1])
            start = Node(position, length)
            if start.is_fair() and (not wanted or any(r in wanted for r in start.rules_to_win())):
                return deal, moves
        yield
    return None
