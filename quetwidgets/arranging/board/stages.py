"""A hint as a board tells it: by stages, and without what that board keeps back."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from quetwidgets.arranging.board.hidden import Cover
from quetwidgets.arranging.board.scene import Overlay
from quetwidgets.arranging.judge import Fault
from quetwidgets.arranging.position import MOST_MARKS, Position
from quetwidgets.arranging.reasons import Hint, Reason
from quetwidgets.core.grid import index_of
from quetwidgets.words import listing, name_numbers


class Stage(NamedTuple):
    """What is said, the squares that are lit, and the numbers whose rules are.

    `trial` and `maybe` are drawn as in `Overlay`. `step` counts the stages of the argument.
    """

    text: str = ""
    looks: tuple[int, ...] = ()
    rules: tuple[int, ...] = ()
    trial: Mapping[int, int | None] = {}
    maybe: Mapping[int, Sequence[int]] = {}
    step: int = 0

    @property
    def overlay(self) -> Overlay:
        return Overlay(looks=self.looks, trial=self.trial, maybe=self.maybe)

    def faults_among(self, faults: Sequence[Fault], position: Position) -> Sequence[Fault]:
        """The faults to mark. A step of an argument has only those of its own rules and squares."""
        lit = {position.shape.squares[square] for square in self.looks}
        own = [f for f in faults if f.rule in (self.rules or [None]) and lit.issuperset(f.squares)]
        return own if self.step else faults


def stages(hint: Hint, position: Position, cover: Cover, practice: bool = False) -> list[Stage]:
    """Where to look; in practice, how to go about it; and then the argument, up to the move."""
    method = [_method(hint, position)] if practice and hint.square and not cover else []
    return [_nudge(hint, position, cover, practice), *method, *_argument(hint, position, cover)]


def _homes(position: Position, numbers: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(square for square, k in enumerate(position.cells) if k in numbers)


def _nudge(hint: Hint, position: Position, cover: Cover, practice: bool) -> Stage:
    looks = tuple(index_of(square, position.shape) for square in hint.looks)
    text = hint.nudge if cover else f"{hint.nudge} {hint.caveat}".strip()
    if hint.square and cover.squares:
        square = index_of(hint.square, position.shape)
        return Stage(f"Look at {hint.square}. Which numbers can stand there?", (square,))
    if hint.seeks_a_place:
        # Its squares hold the numbers that the rules let it touch.
        return Stage(text, () if practice or cover else looks)
    return Stage(text, looks)


def _method(hint: Hint, position: Position) -> Stage:
    """How to go about it. It names only rules in plain sight, and none of the candidates'."""
    if hint.seeks_a_place and (k := hint.number):
        if position.pair:
            return Stage(f"Try the rule on {k} and each number that has an empty square beside it.")
        first = f"Work out which numbers on the grid rule {k} accepts."
        return Stage(f"{first} Then ask their rules about {k}.", (), (k,))
    square = index_of(hint.square, position.shape)
    around = [k for s in position.shape.neighbors[square] if (k := position.cells[s])]
    in_use = {k for step in hint.steps if step.squares == (hint.square,) for k in step.rules}
    rules = tuple(k for k in around if k in in_use) or tuple(around)
    if position.pair and around:
        text = f"Try the rule on each unused number, with {listing(around)}."
        return Stage(text, (square, *_homes(position, rules)), rules)
    first = f"Find the unused numbers that obey {name_numbers('rule', rules)}" if rules else ""
    then = f"ask their own rules about {listing(around)}" if around else "see what could touch each"
    text = f"{first or 'Go through the unused numbers'}. Then {then}."
    return Stage(text, (square, *_homes(position, rules)), rules)


def _argument(hint: Hint, position: Position, cover: Cover) -> list[Stage]:
    moved = tuple(index_of(s, position.shape) for s in (hint.square, *hint.take_back) if s)
    # Any argument tells which numbers are unused, and so which are hidden.
    if moved and (cover.squares or not cover.rules.isdisjoint(hint.rules)):
        move = f"{hint.number} goes on {hint.square}"
        if hint.take_back:
            move = f"Take back what stands on {listing(hint.take_back)}"
        return [Stage(f"{move}. The reason would show what is hidden.", moved, step=1)]
    groups = [[hint.steps[0]]]
    for before, step in pairwise(hint.steps):
        if _goes_with(before, step, step is hint.steps[-1] and len(moved) == 1):
            groups[-1].append(step)
        else:
            groups.append([step])
    *early, last = (_stage(hint, position, steps, i) for i, steps in enumerate(groups, 1))
    return [*early, last if cover else last._replace(text=f"{last.text} {hint.caveat}".strip())]


def _goes_with(before: Reason, step: Reason, is_only_move: bool) -> bool:
    """Whether a step is told with the last one. A stage has one step that uses rules, at most."""
    if step.kind == "search":
        return is_only_move
    follows = step.kind in {"spare", "forced", "dead end", "place"} and before.kind != "dead end"
    return follows or before.kind == "try"


def _stage(hint: Hint, position: Position, steps: list[Reason], count: int) -> Stage:
    shape, first = position.shape, steps[0]
    trial: dict[int, int | None] = {index_of(s, shape): None for s in hint.take_back}
    if first.trial:
        trial |= {index_of(s, shape): k for s, k in first.trial}
    else:
        trial = {square: position.cells[square] for square in trial}
    left = (step for step in steps if step.kind in {"square", "number", "place"})
    maybe = {index_of(s, shape): step.numbers for step in left for s in step.squares}
    return Stage(
        " ".join(step.text for step in steps),
        tuple(index_of(s, shape) for step in steps for s in step.looks),
        tuple(k for step in steps for k in step.rules),
        trial,
        {square: numbers for square, numbers in maybe.items() if len(numbers) <= MOST_MARKS},
        count,
    )
