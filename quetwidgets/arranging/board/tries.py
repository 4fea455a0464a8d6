"""First tries on a puzzle. js/offline/tries.ts keeps the same record in a page.

Two numbers side by side make two claims: that each obeys the other's rule. A claim is tried when
the judge first answers it, so the record never knows more than the feedback has told.
"""

from functools import lru_cache, reduce

from quetwidgets.arranging.board.meanings import parts_of
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.core.record import Challenge, PracticeRecord
from quetwidgets.rules.at import Site
from quetwidgets.rules.rule import Rule


@lru_cache(4096)
def concept_of(rule: Rule) -> str:
    """What a rule gives practice in: primes, for "prime + 1" and for "not prime"."""
    cores = (part for part in parts_of(rule.recipe) if part.recipe[0] not in {"shift", "not"})
    return next((core.words.phrase for core in cores), rule.label)


def claims(position: Position) -> dict[tuple[int, int], bool]:
    """For a rule's number and a neighbor, whether the rule accepts it. Givens claim nothing."""
    shape, cells, givens = position.shape, position.cells, position.givens
    found: dict[tuple[int, int], bool] = {}
    for home, number in enumerate(cells):
        rule = number and position.rules[number - 1]
        for square in shape.neighbors[home]:
            if number and rule and (k := cells[square]) and not (givens[home] and givens[square]):
                answer = rule.test(k, Site(shape, home, cells))
                if answer.kind == "value":
                    found.setdefault((number, k), bool(answer.value))
    return found


def concepts_on(position: Position) -> dict[str, bool]:
    """The concepts of a grid's claims, and whether all of each one's are right."""
    found: dict[str, bool] = {}
    for (number, _), right in claims(position).items():
        if rule := position.rules[number - 1]:
            concept = concept_of(rule)
            found[concept] = found.get(concept, True) and right
    return found


class Tries:
    """Puts one board's claims on the record, but for those that a hint or the solver made."""

    def __init__(self, puzzle: Puzzle) -> None:
        # An earlier board gave hints, and which numbers they placed is no longer known.
        self._told = set(claims(puzzle.position)) if puzzle.record.hints else set()

    def excuse(self, before: Position, after: Position) -> None:
        self._told |= claims(after).keys() - claims(before).keys()

    def note(self, puzzle: Puzzle) -> None:
        """Record the grid's claims. In the two-player game they go on that game's record."""
        game, position = puzzle.whole or puzzle, puzzle.position
        player = next((player for player, part in game.parts.items() if part is puzzle), 0)
        tries = [
            (Challenge(f"{k} by rule {number}", concept_of(rule), player), right)
            for (number, k), right in claims(position).items()
            if (number, k) not in self._told and (rule := position.rules[number - 1])
        ]
        game.update_record(lambda record: reduce(_with_first, tries, record))


def _with_first(record: PracticeRecord, tried: tuple[Challenge, bool]) -> PracticeRecord:
    return record if record.so_far(tried[0]).slips else record.tried(*tried)
