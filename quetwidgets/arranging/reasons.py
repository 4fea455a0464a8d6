"""Hint, and the sentences that say why a move is right. Each says only what is known to hold."""

from dataclasses import dataclass

from quetwidgets.arranging.arguments import for_number, for_square, touching
from quetwidgets.arranging.search.deduce import (
    LONGEST_CHAIN,
    MOST_CHOICES,
    DeadEnd,
    Deduction,
    Level,
    Outlook,
    Placement,
)
from quetwidgets.arranging.search.table import bits, used
from quetwidgets.core.grid import Square
from quetwidgets.words import capital, counted, listing

# With more numbers than this to choose from, the argument for them is not worth reading.
_MOST_ARGUED = 6


@dataclass(frozen=True, repr=False)
class Hint:
    """First a `nudge`, with the squares that it `looks` at; then the move, in `reason`.

    The move is `number` on `square`, or erasing the squares in `take_back`, or none at all.
    `rules` holds the numbers whose rules the reason uses.
    `level` is the reasoning that a placement takes. `proved` is false when time ran out.
    `caveat` says so if it rests on a rule that fails.
    """

    nudge: str
    reason: str
    square: Square | None = None
    number: int | None = None
    take_back: tuple[Square, ...] = ()
    looks: tuple[Square, ...] = ()
    level: Level | None = None
    proved: bool = True
    caveat: str = ""
    rules: tuple[int, ...] = ()

    def __repr__(self) -> str:
        return f"{self.nudge}\n{self.reason}\n{self.caveat}".strip()


def forced(outlook: Outlook, deduction: Deduction) -> Hint:
    """The hint for a move that every best grid from here must hold."""
    (square, k), ends = deduction.move, deduction.dead_ends
    names = outlook.table.shape.squares
    moves = sorted([deduction.move, *(end.moves[0] for end in ends)])
    if deduction.about == "square":
        nudge, looks = _look_at(outlook, square)
        argument = for_square(outlook, square)
        lead = _only(outlook, square)
    else:
        argument = for_number(outlook, k)
        nudge = f"Look for a place for {k}. On which empty squares could it stand?"
        partners = outlook.table.fits[k]
        looks = tuple(names[s] for s, j in enumerate(outlook.cells) if j and partners >> j & 1)
        looks = looks or tuple(names[s] for s in outlook.options)
        lead = _homes(outlook, moves)
    said, goes = argument.sentences, f"{k} goes on {names[square]}"
    if ends:
        nudge += " Try each, and look ahead."
        story = " ".join(_failure(outlook, end) for end in ends)
        said = [*said, f"So {lead}" if said else capital(lead), f"{story} So {goes}"]
    elif said:
        said = [*said[:-1], f"{said[-1]}, so {goes}"]
    else:
        said = [f"{names[square]} is the only empty square, so {k} goes there"]
    reason, rules = f"{_leftovers(outlook, deduction)}{'. '.join(said)}.", tuple(argument.rules)
    return Hint(nudge, reason, names[square], k, looks=looks, level=deduction.level, rules=rules)


def chosen(outlook: Outlook, move: Placement, goal: str = "a best grid") -> Hint:
    """The hint for a move that the `goal` holds, though other grids as good may not."""
    square, k = move
    name, count = outlook.table.shape.squares[square], outlook.options[square].bit_count()
    nudge, looks = _look_at(outlook, square)
    said, rules = for_square(outlook, square)
    if count > _MOST_ARGUED:
        said, rules = [f"{count} of the unused numbers could stand on {name}"], []
    else:
        said = [*said, f"So {_only(outlook, square)}" if said else capital(_only(outlook, square))]
    ending = (
        f", and {goal} has it there"
        if count == 1
        else f". By trial and error, {goal} has {k} there"
    )
    reason = f"{'. '.join(said)}{ending}."
    return Hint(nudge, reason, name, k, looks=looks, level="hard", rules=tuple(rules))


def stranding(now: Outlook, after: Outlook) -> str:
    """What is wrong with a grid that breaks no rule, and is mended `after` a take-back."""
    names = now.table.shape.squares
    if dead := [names[s] for s in after.options if not now.cells[s] and s not in now.options]:
        return f"As the grid stands, nothing fits on {listing(dead, 'or')}. "
    if homeless := list(bits(after.live & ~used(now.cells) & ~now.live)):
        return f"As the grid stands, no place is left for {listing(homeless, 'or')}. "
    for count in range(1, MOST_CHOICES + 1):
        for about, moves in now.choices(count):
            ends = list(filter(None, (now.dead_end(move, LONGEST_CHAIN) for move in moves)))
            if len(ends) == count:
                lead = _only(now, moves[0].square) if about == "square" else _homes(now, moves)
                return f"As the grid stands, {lead}. {' '.join(_failure(now, e) for e in ends)} "
    return ""


def _look_at(outlook: Outlook, square: int) -> tuple[str, tuple[Square, ...]]:
    names, around = outlook.table.shape.squares, touching(outlook, square)
    both = {1: "", 2: "both "}.get(len(around), "all of ")
    plain = around and square not in outlook.narrowed
    question = f"touch {both}{listing(around)}" if plain else "stand there"
    filled = (s for s in outlook.table.neighbors[square] if outlook.cells[s])
    looks = tuple(names[s] for s in (square, *filled))
    return f"Look at {names[square]}. Which numbers can {question}?", looks


def _only(outlook: Outlook, square: int) -> str:
    numbers = listing(bits(outlook.options[square]), "or")
    return f"only {numbers} can stand on {outlook.table.shape.squares[square]}"


def _homes(outlook: Outlook, moves: list[Placement]) -> str:
    places = listing((outlook.table.shape.squares[move.square] for move in moves), "or")
    return f"{moves[0].number} can stand only on {places}"


def _failure(outlook: Outlook, end: DeadEnd) -> str:
    names = outlook.table.shape.squares
    first, *rest = (f"{k} on {names[square]}" for square, k in end.moves)
    if end.what == "square":
        result = f"leave nothing for {names[end.which]}"
    elif end.what == "number":
        result = f"leave no place for {end.which}"
    else:
        result = f"leave too few numbers for the {end.which} squares next to {end.moves[-1].number}"
    if rest:
        return f"{first} would force {', then '.join(rest)}, and so {result}."
    return f"{first} would {result}."


def _leftovers(outlook: Outlook, deduction: Deduction) -> str:
    """Why the other squares must be filled, or the other numbers used, where not all can be."""
    table, cells, names = outlook.table, outlook.cells, outlook.table.shape.squares
    empty = [names[s] for s, k in enumerate(cells) if not k and s not in outlook.options]
    left_out = list(bits(table.numbers & ~used(cells) & ~outlook.live))
    ends = deduction.dead_ends
    rests_on = {deduction.about, *(end.what for end in ends)}
    if any(len(end.moves) > 1 for end in ends):
        rests_on |= {"square", "number"}
    text = ""
    if empty and outlook.must_fill and rests_on & {"square", "room"}:
        text += f"Nothing fits on {listing(empty, 'or')}, and a best grid leaves just "
        text += f"{counted(len(empty), 'square')} empty, so all the others must be filled. "
    if left_out and outlook.must_use and "number" in rests_on:
        text += f"No place is left for {listing(left_out, 'or')}, and a best grid leaves out just "
        text += f"{counted(len(left_out), 'number')}, so all the others must be placed. "
    return text
