"""Which numbers may touch which: the rules, asked once and kept as bit masks.

In a mask, bit k stands for the number k.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import compress
from math import lgamma, log
from operator import and_

from quetwidgets.arranging.judge import Rules
from quetwidgets.arranging.position import blank
from quetwidgets.classes import NumberClass, members
from quetwidgets.core.chance import Chance
from quetwidgets.core.grid import GridLike, replaced, shape_of
from quetwidgets.core.work import Steps, finish
from quetwidgets.errors import RuleError, Uncomputable
from quetwidgets.rules.at import Site
from quetwidgets.rules.pairs import common_pair
from quetwidgets.rules.report import failing
from quetwidgets.rules.results import Answer
from quetwidgets.rules.rule import Rule
from quetwidgets.words import capital

Contents = Sequence[int | None]

# Up to this many squares, it pays to ask a board-reading rule on each of them in advance.
SURVEYED = 64
ROOMY = 20_000


def bits(mask: int) -> Iterator[int]:
    """The places of a mask's bits, lowest first.

    >>> list(bits(0b10110))
    [1, 2, 4]
    """
    while mask:
        low = mask & -mask
        yield low.bit_length() - 1
        mask ^= low


def used(cells: Contents) -> int:
    return sum({1 << k for k in cells if k})


class Table:
    """The rules as masks. `fits[k]` holds what may touch k by both rules; `fussiest` sorts by it.

    `neighbors` is the graph of the squares, which is all that a general search knows of the shape.
    For the `readers`, whose rules read the board, it holds those that are not refused in advance;
    `ask` has the last word. A `cautious` table takes a rule that was stopped as refusing, which is
    safe to play by and proves nothing.
    """

    def __init__(self, shape: GridLike, rules: Rules, cautious: bool = False) -> None:
        self.shape, self.cautious = shape_of(shape), cautious
        self.top, self.neighbors = self.shape.top, self.shape.neighbors
        self.numbers = (2 << self.top) - 2
        self.rules: dict[int, Rule] = {}
        for k, rule in enumerate(rules, 1):
            if rule is None:
                raise RuleError(f"Rule {k} is missing, and a search needs every rule. Assign it.")
            self.rules[k] = rule
        self.readers = sum(1 << k for k, rule in self.rules.items() if rule.reads_board)
        self.is_pairwise = common_pair(rules) is not None
        self.fits: list[int] = []
        self.fussiest: list[int] = []
        # The two halves of `fits`: what rule k accepts, and whose rules accept k.
        self.accepts: list[int] = []
        self.accepted: list[int] = []
        self.failures: dict[int, tuple[int, Answer]] = {}
        """For each rule that has been seen to fail or was stopped, the first number and answer."""

    @property
    def caveat(self) -> str:
        """A sentence for any result, once a rule has been seen to fail."""
        for k, (j, answer) in self.failures.items():
            if answer.kind == "error":
                return failing(self._name(k), j, answer, "a no")
        return ""

    def _name(self, k: int) -> str:
        return f"the rule with a = {k}" if self.is_pairwise else f"rule {k}"

    def filling(self) -> Steps[None]:
        """Ask the rules, unless that is done. Until it is, `fits` is empty."""
        if self.fits:
            return
        span = range(1, self.top + 1)
        powers = [1 << k for k in span]
        accepts = [0]
        for k, rule in self.rules.items():
            mask = 0
            if rule.recipe and not rule.reads_board:  # Ours, so it needs no guard.
                if isinstance(rule, NumberClass):
                    mask = members(rule, self.top)
                else:  # A set is asked sooner than it is looked up.
                    mask = sum(compress(powers, map(rule.body.code.function, span)))
                yield
            else:
                for j in span:
                    if j != k and (yield from self._may_accept(k, j)):
                        mask |= 1 << j
            accepts.append(mask & ~(1 << k))
        self.accepts, self.accepted = accepts, _transposed(accepts, self.top + 1)
        fits = list(map(and_, accepts, self.accepted))
        self.fussiest, self.fits = sorted(span, key=lambda k: fits[k].bit_count()), fits

    @cached_property
    def ranked(self) -> list[int]:
        """`fits` again, with each number replaced by its index in `fussiest`."""
        columns = _transposed([self.fits[k] for k in self.fussiest], self.top + 1)
        return [columns[k] for k in self.fussiest]

    @cached_property
    def twins(self) -> list[int]:
        """For each number, the lowest one that no rule can tell from it."""
        if self.readers:
            return list(range(self.top + 1))
        families = twin_families(dict(enumerate(self.fits[1:], 1)))
        lowest = {k: family[0] for family in families for k in family}
        return [lowest.get(k, 0) for k in range(self.top + 1)]

    @cached_property
    def has_many_twins(self) -> bool:
        return len(set(self.twins)) < 0.75 * self.top

    @cached_property
    def is_roomy(self) -> bool:
        """Whether there would be very many full grids, if the numbers fitted by chance."""
        shares = (max(1, mask.bit_count()) / (self.top - 1) for mask in self.fits[1:])
        edges = sum(map(len, self.neighbors)) / 2
        return lgamma(self.top + 1) + edges * sum(map(log, shares)) / self.top > log(ROOMY)

    def reordered(self, attempt: int) -> "Table":
        """The same, with the numbers that are about as fussy in another order."""
        table, random = copy(self), Chance("order", attempt).random
        table.fussiest = sorted(
            self.fussiest, key=lambda k: self.fits[k].bit_count() * (1 + random() / 2)
        )
        vars(table).pop("ranked", None)
        return table

    def _may_accept(self, k: int, j: int) -> Steps[bool]:
        if not self.readers >> k & 1:
            yield
            return bool(self.ask(k, j, None).value)
        if self.top > SURVEYED:
            return True
        for home in range(self.top):
            yield
            answer = self.ask(k, j, Site(self.shape, home, replaced(blank(self.shape), home, k)))
            if answer.value or answer.kind == "pending":
                return True
        return False

    def ask(self, k: int, j: int, site: Site | None) -> Answer:
        """What rule k says of j."""
        answer = self.rules[k].test(j, site, self.cautious)
        if answer.kind == "error":
            self.failures.setdefault(k, (j, answer))
        if answer.kind == "unknown" and not self.cautious:
            self.failures.setdefault(k, (j, answer))
            # More time is no cure for a value that is too large, or for endless recursion.
            cure = " If it is too slow, make it quicker or raise qw.guard.seconds."
            raise Uncomputable(
                f"{capital(self._name(k))} ({self.rules[k].label}) gives no answer for {j}: "
                f"it {answer.problem}. Nothing can be proved without it."
                + (cure if answer.problem.startswith("was stopped after") else "")
            )
        return answer

    def objections(self, cells: Contents) -> Iterator[Answer]:
        """Each answer but yes that a board-reading rule gives about a filled neighbor."""
        for home, k in enumerate(cells) if self.readers else ():
            if k and self.readers >> k & 1:
                site = Site(self.shape, home, cells)
                for square in self.neighbors[home]:
                    if (j := cells[square]) and not (answer := self.ask(k, j, site)).value:
                        yield answer

    def satisfies_readers(self, cells: Contents) -> bool:
        return next(self.objections(cells), None) is None

    def options(self, cells: Contents, square: int, among: int) -> int:
        """Those of these numbers that may touch all the square's filled neighbors."""
        for other in self.neighbors[square]:
            if k := cells[other]:
                among &= self.fits[k]
        return among


def twin_families(fits: Mapping[int, int], options: Sequence[int] = ()) -> list[list[int]]:
    """These numbers, grouped where they fit the same others and are options of the same squares."""
    numbers, kinds = sum(1 << k for k in fits), set(options)
    found: dict[object, list[int]] = {}
    families: list[list[int]] = []
    for k, mask in fits.items():
        homes = tuple(kind >> k & 1 for kind in kinds)
        apart, touching = (mask & numbers & ~(1 << k), homes), (mask & numbers | 1 << k, homes)
        family = found.get(apart) or found.get(touching)
        if family is None:
            families.append(family := [])
            found[apart] = found[touching] = family
        family.append(k)
    return families


def _transposed(rows: list[int], width: int) -> list[int]:
    """The columns of a matrix of bits. Text transposes far quicker than loops do."""
    text = "".join([f"{row:0{width}b}" for row in reversed(rows)])
    return [int(text[start::width], 2) for start in reversed(range(width))]


def chain_example() -> Table:
    """The puzzle of this package's examples.

    >>> [list(bits(mask)) for mask in chain_example().fits[1:]]
    [[2], [1, 3], [2], []]
    """
    table = Table(2, tuple(map(Rule, [{2}, {1, 3}, {2}, set()])))
    finish(table.filling())
    return table
