"""Which classes hold these numbers? Tight and familiar ones first.

Drawing from a class of s members gives these m numbers about once in s^m times, so a class must be
that much tighter to make up for being less natural. Classes are ranked by rarity · s^(m + 1); the
extra s is there because a loose rule, however natural, makes a dull puzzle.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from math import gcd, isqrt, lcm
from typing import Any, NamedTuple

from quetwidgets.arithmetic.integers import as_integer, whole
from quetwidgets.classes.index import named
from quetwidgets.classes.masks import Pooled, members, read_top, simple_classes
from quetwidgets.errors import InputError
from quetwidgets.formulas.classes.record import KNOWN, LARGEST_ARGUMENT
from quetwidgets.rules.number_class import NumberClass, holds
from quetwidgets.words import quote

MOST_NUMBERS = 2500
_DEFAULT_TOPS = (36, 100, 256, 676)
# More numbers than this add no evidence, or an absurd class that happens to be tight would win.
_MOST_EVIDENCE = 4
# What a joint multiplies the rarity by.
_NOT, _AND, _OR = 6, 24, 64


class _Candidate(NamedTuple):
    rarity: int
    mask: int
    parts: tuple[NumberClass, ...]
    joint: str = ""

    @property
    def kind(self) -> object:
        """Each kind is rationed, or its many variants would crowd out everything else."""
        family, *args = self.parts[0].recipe
        if self.joint:
            return self.joint
        if family in {"between", "at_least", "at_most"}:
            return "range"
        return args[0] if family == "shift" else family

    def build(self) -> NumberClass:
        first, last = self.parts[0], self.parts[-1]
        if self.joint == "not":
            return ~first
        return first & last if self.joint == "and" else first | last if self.joint else first


def read_numbers(numbers: Any) -> list[int]:
    """The different integers of a collection, in order."""
    try:
        things = None if isinstance(numbers, str | bytes) else iter(numbers)
    except TypeError:
        things = None
    if things is None:
        raise InputError(f"Give the numbers as a list, such as [2, 5, 9], not {quote(numbers)}.")
    found = set()
    for place, thing in enumerate(things):
        if place == MOST_NUMBERS:
            raise InputError(f"Give at most {MOST_NUMBERS:,} numbers.")
        if (k := as_integer(thing)) is None:
            raise InputError(f"A class holds integers only, not {quote(thing)}.")
        found.add(k)
    return sorted(found)


def choose_top(numbers: list[int], top: object) -> int:
    """The top that was asked for, or the least of a few that covers the numbers."""
    if top is not None:
        return read_top(top)
    return next((t for t in _DEFAULT_TOPS if t >= max(numbers, default=0)), _DEFAULT_TOPS[-1])


def tailored(numbers: list[int], top: int) -> Iterator[NumberClass]:
    """Members of the families that are cut to fit these numbers."""
    if not numbers or max(map(abs, numbers)) > LARGEST_ARGUMENT // 2:
        return
    low, high = numbers[0], numbers[-1]
    if (common := gcd(*numbers)) > 2:
        yield named.multiple_of(common)
    if (step := gcd(*(k - low for k in numbers))) > 2 and low % step:
        yield named.residue(low, step)
    # Tightness is judged within 1..top, which says nothing of a range that reaches outside.
    if low < 1 or high > top:
        return
    if 1 < (multiple := lcm(*numbers)) <= 4 * top:
        yield named.divisor_of(multiple)
    if low == high:
        return
    if low > 1 and high < top:
        yield named.between(low, high)
    yield from (named.at_least(low), named.at_most(high))


def _candidates(numbers: list[int], top: int) -> Iterator[_Candidate]:
    wanted = sum(1 << k for k in numbers if 1 <= k <= top)
    outside = [k for k in numbers if not 1 <= k <= top]
    every = members(named.anything, top)
    simple = simple_classes(top)
    fitting = [e for e in simple if e.mask & wanted == wanted and holds(e.rule, outside)]
    fitted = [Pooled(rule, members(rule, top)) for rule in tailored(numbers, top)]
    for rule, mask in fitting + fitted:
        yield _Candidate(rule.rarity, mask, (rule,))
    if not wanted:
        return

    for (a, in_a), (b, in_b) in combinations(filter(_combines, fitting), 2):
        # Each part must rule out a fair share of the other, and more than these numbers be left.
        size, smaller = (in_a & in_b).bit_count(), min(in_a.bit_count(), in_b.bit_count())
        if len(numbers) < size <= smaller * 2 // 3 and not (_periodic(a) and _periodic(b)):
            yield _Candidate(_AND * a.rarity * b.rarity, in_a & in_b, (a, b), "and")
    plain = [e for e in simple if _combines(e) and not e.rule.words.joint]
    for rule, mask in plain:
        if not mask & wanted and holds(~rule, outside):
            yield _Candidate(_NOT * rule.rarity, every & ~mask, (rule,), "not")
    partial = [e for e in plain if e.mask & wanted not in {0, wanted}]
    for (a, in_a), (b, in_b) in combinations(partial, 2):
        if (in_a | in_b) & wanted == wanted and (not outside or holds(a | b, outside)):
            yield _Candidate(_OR * a.rarity * b.rarity, in_a | in_b, (a, b), "or")


def fitting_masks(numbers: list[int], top: int) -> set[int]:
    """The members up to `top` of every class that could be suggested, as bits."""
    return {candidate.mask for candidate in _candidates(numbers, top)}


def _combines(entry: Pooled) -> bool:
    return entry.rule.rarity <= KNOWN


def _periodic(rule: NumberClass) -> bool:
    """Two such classes meet in a residue class, which has a better name."""
    return rule.recipe[0] in {"even", "odd", "multiple_of", "ends_in"}


def suggest(numbers: Iterable[int], top: int | None = None, count: int = 8) -> list[NumberClass]:
    """List classes that hold all the numbers, the tight and familiar ones first.

        numbers  the integers that a class must hold; "Any number" does, so the list is never empty
        top      no two classes have the same members from 1 to this, which is at most 2,500
        count    the most classes to list

    Without `top`, it is the first of 36, 100, 256 and 676 that covers the numbers, or else 676.

    >>> import quetwidgets as qw
    >>> qw.suggest([2, 5, 9, 17])[0]
    <Rule: (Power of 2) + 1>
    """
    numbers, count = read_numbers(numbers), whole(count, "The count of suggestions", 1)
    top = choose_top(numbers, top)
    exponent = min(len(numbers), _MOST_EVIDENCE) + 1 if numbers else 0
    beyond = sum(not 1 <= k <= top for k in numbers)

    def rank(candidate: _Candidate) -> tuple[bool, int]:
        # A class with no member in sight is taken to be neither tight nor loose.
        size = candidate.mask.bit_count() or isqrt(top)
        return size == top, candidate.rarity * (size + beyond) ** exponent

    chosen: dict[int, NumberClass] = {}
    uses: Counter[object] = Counter()
    for candidate in sorted(_candidates(numbers, top), key=rank):
        if candidate.mask in chosen or uses[candidate.kind] > count // 9:
            continue
        uses[candidate.kind] += 1
        chosen[candidate.mask] = candidate.build()
        if len(chosen) == count:
            break
    return list(chosen.values())
