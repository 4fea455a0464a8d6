"""Classes as bitmasks over 1..top, and the pool of simple classes to choose rules from."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from quetwidgets.arithmetic.integers import whole
from quetwidgets.classes.index import NAMED, named
from quetwidgets.errors import InputError, RuleError, Uncomputable
from quetwidgets.formulas.classes.record import RARE, TOPICS
from quetwidgets.rules.number_class import NumberClass
from quetwidgets.rules.report import trouble
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.words import listing, quote

LARGEST_TOP = 2500
_SHIFTS = (1, -1, 2, -2)
# A shifted multiple, residue or range is better said as another of its family.
_SHIFTED_TOPICS = {"primes", "powers", "figurate", "sequences"}


class Pooled(NamedTuple):
    """A class with its members: bit k of `mask` stands for k."""

    rule: NumberClass
    mask: int


def read_top(top: object) -> int:
    return whole(top, "The top number", 1, LARGEST_TOP)


def _mask(accepts: Callable[[int], bool], numbers: Iterable[int]) -> int:
    return sum(1 << k for k in numbers if accepts(k))


def members(rule: Any, top: int) -> int:
    """Give the numbers from 1 to `top` that a `rule` accepts, as bits: bit k stands for k.

    The rule is any Arranging rule that does not read the board. `top` is at most 2,500.

    >>> import quetwidgets as qw
    >>> bin(qw.classes.members(qw.classes.even, 6))
    '0b1010100'
    """
    if not (isinstance(rule, NumberClass) and rule.recipe):
        rule = as_rule(rule, "arranging")
    top = read_top(top)
    if rule.reads_board:
        raise RuleError(f"“{rule.label}” reads the board, so it has no fixed members.")
    if rule.recipe:
        return _trusted_members(rule, top)

    def accepts(k: int) -> bool:
        answer = rule.test(k)
        if answer.problem:
            error = Uncomputable if answer.kind == "unknown" else RuleError
            raise error(trouble(f"“{rule.label}”", k, answer))
        return bool(answer.value)

    return _mask(accepts, range(1, top + 1))


@lru_cache(maxsize=8192)
def _trusted_members(rule: Rule, top: int) -> int:
    return _mask(rule.body.code.function, range(1, top + 1))


def _family_members(top: int) -> Iterator[NumberClass]:
    yield from map(named.multiple_of, range(3, min(top // 2, 20) + 1))
    yield from map(named.power_of, (2, 3, 4, 5, 10))
    yield from (named.residue(r, mod) for mod in range(3, 10) for r in range(1, mod))
    yield from map(named.divisor_of, (12, 18, 20, 24, 30, 36, 48, 60, 72, 100, 120, 360))
    yield from map(named.coprime_to, (3, 5, 6, 10, 14, 15, 30))
    yield from map(named.ends_in, range(1, 10))
    yield from map(named.smooth, (3, 5, 7))
    yield from map(named.quadratic_residue, (3, 4, 5, 7, 8, 11, 13))
    yield from map(named.with_divisors, (3, 4, 6, 8))
    yield from map(named.digit_sum, range(2, 13))
    quarters = [top * i // 4 for i in range(5)]
    for cut in quarters[1:4]:
        yield from (named.at_most(cut), named.at_least(cut + 1))
    if top >= 4:
        yield from (
            named.between(quarters[a] + 1, quarters[b]) for a, b in [(1, 2), (2, 3), (1, 3)]
        )


def _shifts(rule: NumberClass, mask: int, top: int) -> Iterator[Pooled]:
    every = members(named.anything, top)
    for by in _SHIFTS:
        moved = rule + by
        # Only the numbers that the shift brings in from outside 1..top need asking.
        edge = range(1, by + 1) if by > 0 else range(max(top + by, 0) + 1, top + 1)
        inside = mask << by if by > 0 else mask >> -by
        yield Pooled(moved, (inside | _mask(moved, edge)) & every)


@lru_cache(maxsize=32)
def simple_classes(top: int) -> tuple[Pooled, ...]:
    """Named classes, family members and small shifts, the most familiar first."""
    found = [Pooled(rule, members(rule, top)) for rule in (*NAMED, *_family_members(top))]
    for rule, mask in tuple(found):
        if (
            rule.rarity < RARE // 2
            and rule.topics[0] in _SHIFTED_TOPICS
            and rule != named.composite
        ):
            found += _shifts(rule, mask, top)
    return tuple(sorted(found, key=lambda entry: entry.rule.rarity))


def pool(top: int, topic: str | None = None) -> tuple[Pooled, ...]:
    """List the simple classes that generated puzzles draw from, the most familiar first.

    Each is a pair of a `rule` and its `mask`, as `members` gives it. All have members from 1 to
    `top`, and no two have the same ones there. `topic` is one of `TOPICS`, or None for all.

    >>> import quetwidgets as qw
    >>> [rule.label for rule, mask in qw.classes.pool(16, "figurate")[:2]]
    ['Square', 'Cube']
    """
    if topic is not None and topic not in TOPICS:
        raise InputError(f"The topic is one of {listing(TOPICS, 'or')}, not {quote(topic)}.")
    distinct: dict[int, Pooled] = {}
    for entry in simple_classes(read_top(top)):
        if entry.mask and topic in (None, *entry.rule.topics):
            distinct.setdefault(entry.mask, entry)
    return tuple(distinct.values())
