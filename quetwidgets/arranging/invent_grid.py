"""A grid to invent rules for: some numbers are given neighbors that have something in common."""

from collections import Counter
from collections.abc import Sequence

from quetwidgets.arranging.search.table import bits
from quetwidgets.classes import members
from quetwidgets.core.chance import Chance
from quetwidgets.core.grid import Cells, shape_of
from quetwidgets.rules.rule import Rule

_TRIES = 40


def planted(
    n: int, count: int, shelves: Sequence[Sequence[Rule]], chance: Chance
) -> tuple[Cells, dict[int, Rule]] | None:
    """A full grid, and a rule that fits each of `count` numbers.

    A later shelf is drawn from only when no rule of an earlier one finds room.
    """
    top = n * n
    cells, homes = [0] * top, dict[int, Rule]()
    uses: Counter[object] = Counter()
    for _ in range(count):
        ranked = (
            rule
            for shelf in shelves
            for rule in sorted(chance.shuffled(shelf), key=lambda rule: uses[_family(rule)])
        )
        for rule in ranked:
            if found := _room(n, cells, homes, members(rule, top), chance):
                home, neighbors = found
                homes[home] = rule
                uses[_family(rule)] += 1
                for square, k in neighbors.items():
                    cells[square] = k
                break
        else:
            return None
    rest = iter(chance.shuffled(k for k in range(1, top + 1) if k not in cells))
    full = tuple(k or next(rest) for k in cells)
    return full, dict(sorted((full[home], rule) for home, rule in homes.items()))


def _family(rule: Rule) -> object:
    name = rule.recipe[0] if rule.recipe else "labelled"
    return id(rule) if name in {"labelled", "set", "range"} else name


def _room(
    n: int, cells: list[int], homes: dict[int, Rule], mask: int, chance: Chance
) -> tuple[int, dict[int, int]] | None:
    """A square, and members of the mask for its neighbors. They are never all of its members."""
    accepted, around = list(bits(mask)), shape_of(n).neighbors
    free = [k for k in accepted if k not in cells]
    # Neighbors that lie close together would make "between this and that" a good answer.
    span = min(accepted[-1] - accepted[0], (n * n + len(accepted)) // 2)
    squares = [
        square
        for square, near in enumerate(around)
        if square not in homes
        and min(3, len(accepted) - 1) <= len(near) < len(accepted)
        and all(mask >> cells[s] & 1 for s in near if cells[s])
        and sum(not cells[s] for s in near) <= len(free)
    ]
    for _ in range(_TRIES if squares else 0):
        home, drawn = chance.choice(squares), iter(chance.shuffled(free))
        neighbors = {square: cells[square] or next(drawn) for square in around[home]}
        if max(neighbors.values()) - min(neighbors.values()) >= span:
            return home, neighbors
    return None
