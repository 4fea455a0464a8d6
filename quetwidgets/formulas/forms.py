""" "Of the form": is there a j for which 2^j + 1 is k?

The values of j are split into ranges, and a range is dropped once bounds on the formula over it
leave out k. For k = 10, the range from 4 up gives at least 17, so only 0 to 3 are tried.
Where no bounds show that the formula grows, the search is short. A no then still needs a proof:
by bounds, by the values repeating, or by remainders. Without one, k is undecided.
"""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import count, product
from math import inf, lcm
from typing import Any

from quetwidgets.arithmetic.divisors import count_coprimes
from quetwidgets.arithmetic.integers import whole_root
from quetwidgets.errors import Uncomputable, Undecided
from quetwidgets.formulas import exact
from quetwidgets.formulas.bounds import ERRATIC, NO_VALUE, Extent, around, bounds, nested
from quetwidgets.formulas.closures import Scope, closure, new_scope, tick, with_letters
from quetwidgets.formulas.operations import BOARD_READS
from quetwidgets.formulas.terms import Term
from quetwidgets.words import listing

MOST_LETTERS, MOST_TRIED, _MOST_RANGES = 4, 5000, 200
_MODULI = (3, 4, 5, 7, 8, 9, 16)
Point = tuple[int, ...]


class Pattern:
    def __init__(self, body: Term, least: int) -> None:
        self.letters = sorted({letter.value for letter in body.free_letters()})
        if body.uses("input", "form", *BOARD_READS) or len(self.letters) > MOST_LETTERS:
            raise body.fault(
                f"A form is made of numbers and up to {MOST_LETTERS} letters of its own, "
                "as 2^j + 1 is. It can't use the rule's number or the board."
            )
        self._body, self._least, self._run, self._nested = body, least, closure(body), nested(body)

    @cached_property
    def _grows(self) -> bool:
        """Whether close bounds should bring every search to an end. No answer rests on this."""
        scope = new_scope(None)

        def beyond(letter: str, start: int) -> Extent:
            box = dict.fromkeys(self.letters, (self._least, inf)) | {letter: (start, inf)}
            return bounds(self._nested, box, scope)

        def grows(letter: str) -> bool:
            near, far = (beyond(letter, abs(self._least) + start) for start in (6, 200))
            rises = far[1] == inf and (-inf < near[0] < far[0] or far[0] > 10**100)
            return bool(rises or (far[0] == -inf and far[1] < near[1] < inf))

        return not self._body.uses(*ERRATIC, "mod") and all(map(grows, self.letters))

    def _values(self, point: Point, scope: Scope) -> Any:
        try:
            found = with_letters(self._run, scope, dict(zip(self.letters, point, strict=True)))
        except NO_VALUE:
            return ()
        return found if isinstance(found, tuple) else (found,)

    @cached_property
    def _tried(self) -> tuple[dict[Any, Point], int]:
        """The first values that it takes, and the number up to which every letter has run."""
        found: dict[Any, Point] = {}
        scope, last, width = new_scope(None), self._least - 1, len(self.letters)
        with suppress(Uncomputable):
            for top in range(self._least, self._least + whole_root(MOST_TRIED, width)):
                for point in _shell(self._least, top, width):
                    for value in self._values(point, scope):
                        # A root that might be whole can't be looked up, and ends the list.
                        found.setdefault(
                            exact.floor(value) if exact.is_integer(value) else value, point
                        )
                last = top
        return found, last

    def _covers(self, n: int) -> bool:
        """Whether the values that were tried leave every remainder mod n that any can."""
        period = _period(self._body, n, self._least)
        if period is None:
            return False
        # Powers mod n may take a few steps to reach their cycle.
        moduli = [n, *(abs(part.value) for part in self._body.walk() if part.op == "number")]
        varies = any(part.op == "^" and part.args[1].free_letters() for part in self._body.walk())
        lead = sum(m.bit_length() for m in moduli) if varies else 0
        return self._least + lead + period - 1 <= self._tried[1]

    @cached_property
    def _remainders(self) -> dict[int, set[Any]]:
        """For some moduli, all the remainders that it leaves. For 0, all its values."""
        values = self._tried[0]
        own = (abs(part.value) for part in self._body.walk() if part.op == "number")
        return {
            n: {value % n if n else value for value in values}
            for n in {0, *_MODULI, *own}
            if self._covers(n)
        }

    def witness(self, k: Any, scope: Scope) -> Point | None:
        """Values of the letters that give k; None if there are none. It may raise Undecided."""
        last = self._least - 1
        if not self._grows and (point := self._tried[0].get(k)):
            return point
        if not self._grows and isinstance(k, int):
            if any((k % n if n else k) not in left for n, left in self._remainders.items()):
                return None
            last = self._tried[1]
        below, above = around(k)
        boxes: list[tuple[int, tuple[Extent, ...]]] = [
            (0, ((self._least, inf),) * len(self.letters))
        ]
        for step in count():
            if not boxes:
                return None
            if step > _MOST_RANGES and not self._grows:
                break
            tick(scope)
            box = heapq.heappop(boxes)[1]
            wide = [i for i, (low, high) in enumerate(box) if low < high]
            if not wide:
                point = tuple(low for low, _ in box)
                if any(exact.equal(k, value) for value in self._values(point, scope)):
                    return point
                continue
            least, most = bounds(self._nested, dict(zip(self.letters, box, strict=True)), scope)
            if least <= above and below <= most:
                i = min(wide, key=lambda i: (box[i][1] != inf, box[i][0]))
                low, high = box[i]
                middle = low + abs(low) if high == inf else (low + high) // 2
                middle = last if low <= last < high else middle
                for half in ((low, middle), (middle + 1, high)):
                    part = (*box[:i], half, *box[i + 1 :])
                    if any(end > last for _, end in part):
                        heapq.heappush(boxes, (sum(start for start, _ in part), part))
        raise Undecided(
            f"{exact.shown(k)} is not found with {listing(self.letters)} up to "
            f"{self._tried[1]:,}, and nothing rules it out further on. "
            "List the numbers that you mean, as in: one of 2, 5, 9."
        )


@lru_cache(maxsize=256)
def form_of(term: Term) -> Pattern:
    if term.args[2].op != "number":
        raise term.args[2].fault("A form's letters start at a plain integer, as in j ≥ 1.")
    return Pattern(term.args[1], term.args[2].value)


def _shell(least: int, top: int, width: int) -> Iterator[Point]:
    """The points whose highest letter is `top`."""
    for i in range(width):
        lower, any_ = range(least, top), range(least, top + 1)
        yield from product(*[lower] * i, [top], *[any_] * (width - i - 1))


def _period(term: Term, n: int, least: int) -> int | None:
    """A step in any letter after which an integer term repeats mod n, or for 0, repeats exactly."""
    op, args = term.op, term.args
    constant = args[-1].value if args and args[-1].op == "number" else None
    if op in {"number", "letter"}:
        return 1 if op == "number" else n or None
    if op in {"mod", "gcd", "legendre"} and len(args) == 2 and constant:
        inner = args[0]
        if op == "mod" and not n and inner.op == "/" and inner.args[1].op == "number":
            return _period(inner.args[0], abs(constant * inner.args[1].value), least)
        return _period(inner, abs(constant), least)
    if op == "^" and args[1].op == "letter" and least >= 0 and not args[0].free_letters():
        if args[0] in (Term("number", (), -1), Term("neg", (Term("number", (), 1),))):
            return 2
        return count_coprimes(n) if 0 < n < 10**6 and _period(args[0], n, least) else None
    if op == "^" and n:
        return _period(args[0], n, least) if constant is not None and constant >= 0 else None
    if n and op not in {"+", "-", "±", "*", "neg", "choice"}:
        return None
    periods = [_period(arg, n, least) or 0 for arg in args]
    return lcm(*periods) or None
