"""A hint as a board tells it: by stages, and without what that board keeps back."""

from typing import NamedTuple

from quetwidgets.arranging.board.hidden import Cover
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.reasons import Hint
from quetwidgets.core.grid import index_of
from quetwidgets.words import listing, name_numbers


class Stage(NamedTuple):
    """What is said, the squares that are lit, and the numbers whose rules are."""

    text: str
    looks: tuple[int, ...] = ()
    rules: tuple[int, ...] = ()


def stages(hint: Hint, position: Position, cover: Cover, practice: bool = False) -> list[Stage]:
    """Where to look; in practice, how to go about it; and last, the move with its reason."""
    method = [_method(hint, position)] if practice and hint.square and not cover else []
    return [_nudge(hint, position, cover, practice), *method, _told(hint, position, cover)]


def _homes(position: Position, numbers: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(square for square, k in enumerate(position.cells) if k in numbers)


def _seeks_a_place(hint: Hint) -> bool:
    """Whether it asks where a number goes. Any other asks about the square that it names first."""
    return hint.square is not None and hint.looks[:1] != (hint.square,)


def _nudge(hint: Hint, position: Position, cover: Cover, practice: bool) -> Stage:
    looks = tuple(index_of(square, position.shape) for square in hint.looks)
    text = hint.nudge if cover else f"{hint.nudge} {hint.caveat}".strip()
    if hint.square and cover.squares:
        square = index_of(hint.square, position.shape)
        return Stage(f"Look at {hint.square}. Which numbers can stand there?", (square,))
    if _seeks_a_place(hint):
        # Its squares hold the numbers that the rules let it touch.
        return Stage(text, () if practice or cover else looks)
    return Stage(text, looks)


def _method(hint: Hint, position: Position) -> Stage:
    """How to go about it. It names only rules in plain sight, and none of the candidates'."""
    if _seeks_a_place(hint) and (k := hint.number):
        if position.pair:
            return Stage(f"Try the rule on {k} and each number that has an empty square beside it.")
        first = f"Work out which numbers on the grid rule {k} accepts."
        return Stage(f"{first} Then ask their rules about {k}.", (), (k,))
    square = index_of(hint.square, position.shape)
    around = [k for s in position.shape.neighbors[square] if (k := position.cells[s])]
    rules = tuple(k for k in around if k in hint.rules) or tuple(around)
    if position.pair and around:
        text = f"Try the rule on each unused number, with {listing(around)}."
        return Stage(text, (square, *_homes(position, rules)), rules)
    first = f"Find the unused numbers that obey {name_numbers('rule', rules)}" if rules else ""
    then = f"ask their own rules about {listing(around)}" if around else "see what could touch each"
    text = f"{first or 'Go through the unused numbers'}. Then {then}."
    return Stage(text, (square, *_homes(position, rules)), rules)


def _told(hint: Hint, position: Position, cover: Cover) -> Stage:
    moved = tuple(index_of(s, position.shape) for s in (hint.square, *hint.take_back) if s)
    in_use = hint.rules or tuple(
        fault.rule for fault in position.check().faults[:1] if hint.take_back and fault.rule
    )
    is_open = hint.square and not cover.squares and cover.rules.isdisjoint(in_use)
    if not cover or is_open:
        text = hint.reason if cover else f"{hint.reason} {hint.caveat}".strip()
        return Stage(text, (*moved, *_homes(position, in_use)), in_use)
    if not moved:
        return Stage(hint.reason)
    move = f"{hint.number} goes on {hint.square}"
    if hint.take_back:
        move = f"Take back what stands on {listing(hint.take_back)}"
    return Stage(f"{move}. The reason would show what is hidden.", moved)
