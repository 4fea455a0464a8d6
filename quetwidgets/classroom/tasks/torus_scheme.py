"""A pupil's play of an ending: how its answer code holds it, and what it earns.

The code has a byte that is 1 for the first go and 2 for a later one. Then each move has two: its
square, counted from 1; and its rule (bit 0), which of that rule's values it wrote (bits 1 to 4),
and the slips of that turn (bits 5 to 7).
"""

from collections.abc import Iterator, Sequence
from enum import IntFlag
from typing import NamedTuple

from quetwidgets.alterations.board.practice import challenge_of
from quetwidgets.alterations.endings import Node
from quetwidgets.alterations.position import LINES, Move, Position
from quetwidgets.alterations.slips import Evaluation, Landing
from quetwidgets.core.grid import index_of, squares
from quetwidgets.core.record import Challenge
from quetwidgets.core.score import Score
from quetwidgets.errors import CodeError
from quetwidgets.rules.pools import title_of
from quetwidgets.words import counted, show

WIN, LATER_WIN = 4, 2
FIRST_GO = Challenge("the first go", "looking ahead to a win", 1)
"""A slip in this, on a game's record, says that the pupil has started again."""
_FOREIGN = "The code is mistyped: it holds a move that this position does not have."


class Slip(IntFlag):
    ROW, COLUMN, SQUARE = 32, 64, 128


class Ply(NamedTuple):
    position: Position
    move: Move
    slips: Slip


def stated(length: int) -> str:
    return (
        f"Each of your {length} moves earns a point for the right value and a point for the right "
        f"square. The win earns {WIN} more."
    )


def challenges(position: Position, moves: int) -> Iterator[tuple[Slip, Challenge]]:
    """All that the pupil may get wrong in the turn after so many moves, as a record has it."""
    for slip, option in zip((Slip.ROW, Slip.COLUMN), position.options(), strict=True):
        yield slip, challenge_of(Evaluation(position, option.rule), moves)
        for value in option.values:
            yield Slip.SQUARE, challenge_of(Landing(position, value), moves)


def packed(plies: Sequence[Ply], is_first: bool) -> bytes:
    data = [1 if is_first else 2]
    for position, move, slips in plies:
        line = LINES.index(move.rule)
        value = position.options()[line].values.index(move.value)
        data += [1 + index_of(move.to, position.n), line | value << 1 | slips]
    return bytes(data)


def unpacked(start: Node, data: bytes) -> list[Ply]:
    """Play a code's moves again, so that it can claim no win that is none."""
    plies, now = [], start
    for square, how in zip(data[1::2], data[2::2], strict=False):
        if not square:
            break
        position, line, value = now.position, how & 1, how >> 1 & 15
        values, names = position.options()[line].values, squares(position.n)
        if value >= len(values) or square > len(names):
            raise CodeError(_FOREIGN)
        move = Move(LINES[line], values[value], names[square - 1])
        if move not in now.onward:
            raise CodeError(_FOREIGN)
        plies.append(Ply(position, move, Slip(how & ~31)))
        now = now.onward[move]
    return plies


def judged(plies: Sequence[Ply], end: Node, is_first: bool, best: int) -> Score:
    score, faults, concepts = 0, [], []
    for turn, (position, move, slips) in enumerate(plies, 1):
        rules = zip(LINES, position.mover_site.rules, (Slip.ROW, Slip.COLUMN), strict=True)
        for line, rule, slip in rules:
            if rule and (slip in slips or line == move.rule):
                concepts.append((title_of(rule), slip not in slips))
            if rule and slip in slips:
                m = show(position.mover.integer)
                faults.append(f"Move {turn}: a wrong value of {title_of(rule)} for {m}.")
        concepts.append((Landing(position, move.value).concept, Slip.SQUARE not in slips))
        if Slip.SQUARE in slips:
            faults.append(f"Move {turn}: a wrong square.")
        score += (not slips & (Slip.ROW | Slip.COLUMN)) + (Slip.SQUARE not in slips)
    if end.is_won:
        score += WIN if is_first else LATER_WIN
        if not is_first:
            faults.append("The win took more than one go.")
    elif end.onward:
        faults.insert(0, f"Play stopped after {counted(len(plies), 'move')}.")
    else:
        faults.insert(0, f"The moves to {', '.join(ply.move.to for ply in plies)} do not win.")
    if plies:
        concepts.append((FIRST_GO.concept, end.is_won and is_first))
    status = "solved" if end.is_won else "attempted"
    return Score(status, score, best, "".join(faults[:1]), concepts=tuple(concepts))
