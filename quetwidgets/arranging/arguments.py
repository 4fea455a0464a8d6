"""The rule-by-rule argument for what can stand on a square, and for where a number can stand."""

from typing import NamedTuple

from quetwidgets.arranging.search.deduce import Outlook
from quetwidgets.arranging.search.table import Table, bits, used
from quetwidgets.words import listing

_MOST_LISTED = 16


class Argument(NamedTuple):
    """Sentences without their full stops, and the numbers whose rules they use."""

    sentences: list[str]
    rules: list[int]


def _refuses(table: Table, rule: int, k: int) -> bool:
    """Whether a rule refuses k on any square. One that reads the board is never said to."""
    return not table.readers >> rule & 1 and not table.ask(rule, k, None).value


def _refusal(table: Table, rules: list[int], k: int) -> str:
    if table.is_pairwise:
        numbers = listing(rules, most=_MOST_LISTED)
        return f"Taken the other way round, the rule keeps {numbers} from {k}"
    if len(rules) == 1:
        return f"Rule {rules[0]} refuses {k}"
    return f"The rules of {listing(rules, most=_MOST_LISTED)} refuse {k}"


def _narrowing(table: Table, j: int, left: list[int], is_first: bool) -> str:
    numbers, only = listing(left, "or", _MOST_LISTED), " only" if len(left) == 1 else ""
    if table.is_pairwise:
        return f"Of {'the unused numbers' if is_first else 'those'}, only {numbers} may touch {j}"
    lead = ": of the unused numbers," if is_first else ", which leaves"
    return f"Rule {j} wants {table.rules[j].wants}{lead}{only} {numbers}"


def touching(outlook: Outlook, square: int) -> list[int]:
    return [k for s in outlook.table.neighbors[square] if (k := outlook.cells[s])]


def for_square(outlook: Outlook, square: int) -> Argument:
    """Argue from the unused numbers down to a square's options, its neighbors' rules first."""
    table, around, found = outlook.table, touching(outlook, square), Argument([], [])
    left = list(bits(table.numbers & ~used(outlook.cells)))
    while around:
        kept = {j: [k for k in left if not _refuses(table, j, k)] for j in around}
        j = min(around, key=lambda j: len(kept[j]))
        if kept[j] == left:
            break
        left = kept[j]
        found.sentences.append(_narrowing(table, j, left, is_first=not found.rules))
        found.rules.append(j)
    for j in around:
        if refusing := [k for k in left if _refuses(table, k, j)]:
            left = [k for k in left if k not in refusing]
            found.sentences.append(_refusal(table, refusing, j))
            found.rules.extend(refusing)
    if rest := [k for k in left if not outlook.options[square] >> k & 1]:
        numbers = listing(rest, "or", _MOST_LISTED)
        found.sentences.append(f"With {numbers} there, a rule that reads the board would be broken")
    if not found.sentences and len(left) == 1:
        found.sentences.append(f"{left[0]} is the only unused number")
    return found


def for_number(outlook: Outlook, k: int) -> Argument:
    """Which numbers keep k off the other empty squares: as few as will do."""
    table, names, found = outlook.table, outlook.table.shape.squares, Argument([], [])
    empty = [square for square, j in enumerate(outlook.cells) if not j]
    closed = [square for square in empty if not outlook.options.get(square, 0) >> k & 1]
    barring = {
        square: {
            j for j in touching(outlook, square) if _refuses(table, k, j) or _refuses(table, j, k)
        }
        for square in closed
    }
    foes, waiting = [], [square for square in closed if barring[square]]
    while waiting:
        candidates = sorted(set.union(*(barring[square] for square in waiting)))
        foes.append(max(candidates, key=lambda j: sum(j in barring[square] for square in waiting)))
        waiting = [square for square in waiting if foes[-1] not in barring[square]]
    if refused := sorted(j for j in foes if _refuses(table, k, j)):
        numbers, wants = listing(refused, "or", _MOST_LISTED), table.rules[k].wants
        name = "The rule" if table.is_pairwise else f"Rule {k}"
        found.sentences.append(f"{name} wants {wants}, so {k} can't touch {numbers}")
        found.rules.append(k)
    if refusing := sorted(set(foes) - set(refused)):
        found.sentences.append(_refusal(table, refusing, k))
        found.rules.extend(refusing)
    if barred := [names[square] for square in closed if barring[square]]:
        found.sentences.append(f"That keeps {k} off {listing(barred, most=_MOST_LISTED)}")
    if rest := [names[square] for square in closed if not barring[square]]:
        places = listing(rest, "or", _MOST_LISTED)
        found.sentences.append(f"With {k} on {places}, a rule that reads the board would be broken")
    return found
