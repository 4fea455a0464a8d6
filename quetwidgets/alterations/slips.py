"""The two things that a player works out in a turn, and the help that each slip earns.

Help comes in three stages: a nudge, a part of the working, and all of it. A nudge states only
what is certain, and asks about the rest.
"""

from collections.abc import Iterator
from functools import cached_property

from quetwidgets.alterations.position import LINES, Line, Position
from quetwidgets.core.grid import DIRECTIONS, index_of, squares, travel
from quetwidgets.formulas.mistakes import SIGNS
from quetwidgets.rules.at import TorusAt
from quetwidgets.rules.by_hand import LARGEST, STEP_BY_STEP, Calculation, calculation
from quetwidgets.rules.rule import Rule
from quetwidgets.words import capital, listing, show

PART, WHOLE = 2, 3  # The slips that earn so much of the working. The first earns a nudge.
_LARGEST_DISTANCE = 10**7


class Evaluation:
    """What one of the mover's two rules makes of their integer. Values are before the limit."""

    def __init__(self, position: Position, line: Line) -> None:
        self.position, self._index = position, LINES.index(line)
        rule = position.mover_site.rules[self._index]
        assert rule is not None
        self.rule: Rule = rule
        self.option = position.options()[self._index]
        self._m, self._at = position.mover.integer, TorusAt(position.mover_site)

    @cached_property
    def _calculation(self) -> Calculation | None:
        found = calculation(self.rule, self._m, self._at)
        # Python may see a lambda otherwise than its formula does.
        return found if found and found.values == set(self.option.raw) else None

    @property
    def concept(self) -> str:
        return self.rule.caption

    @property
    def question(self) -> str:
        asked = f"What does {self.option.name} make of {show(self._m)}?"
        return f"{asked} Give any one of its values." if len(self.option.raw) > 1 else asked

    @cached_property
    def is_given(self) -> bool:
        """Whether it is too much to ask of a person."""
        if self.option.unknown or any(abs(k) > LARGEST for k in (self._m, *self.option.raw)):
            return True
        return not self._calculation.is_fair if self._calculation else self.option.failed

    def written(self, answer: int) -> int | None:
        """What a right answer writes, after the limit. None for a wrong one."""
        folded = dict(zip(self.option.raw, self.option.values, strict=True))
        return folded.get(answer, answer if answer in self.option.values else None)

    @cached_property
    def nudges(self) -> dict[int, str]:
        """A nudge for each wrong answer that has a likely cause."""
        found: dict[int, str] = {}
        for answer, nudge in self._slips():
            found.setdefault(answer, nudge)
        return {answer: nudge for answer, nudge in found.items() if self.written(answer) is None}

    def _slips(self) -> Iterator[tuple[int, str]]:
        position, other = self.position, Evaluation(self.position, LINES[1 - self._index])
        yield self._m, "That is the number that you carry. What does the rule make of it?"
        yield from (self._calculation.slips() if self._calculation else {}).items()
        for value in self.option.raw:
            if min(value, self._m) < 0:
                yield -value, SIGNS
        for value in () if other.is_given else other.option.raw:
            yield value, f"Did you use the rule of {self.option.name}?"
        for value in self.option.raw:
            if abs(value) >= position.n:
                yield abs(value) % position.n, "Did you take off the laps? They come later."

    def nudge(self, answer: int | None) -> str:
        """What to say to a wrong answer. None is the answer that there is no value."""
        if answer is None:
            return "It does have a value. At which step did you get stuck?"
        return self.nudges.get(answer, self.reminder)

    @property
    def reminder(self) -> str:
        """The nudge for a wrong answer that has no likely cause."""
        return self._calculation.question if self._calculation else STEP_BY_STEP

    @property
    def part(self) -> str:
        begun = self._calculation.beginning() if self._calculation else ""
        return begun or f"Put {show(self._m)} in the place of m in {self.rule.caption}."

    @property
    def whole(self) -> str:
        if self.option.reason:
            return self.option.reason
        why = self.rule.why(self._m, self._at)
        why = why or f"{show(self._m)} becomes {listing(self.option.raw, 'or')}"
        record = self.rule.body.record
        return f"{capital(why) if record and record.in_prose else why}."


class Landing:
    """Where a value takes the mover. Its worked example goes to the `advised` square, if it can."""

    def __init__(self, position: Position, value: int, advised: str = "") -> None:
        self._advised = advised
        self.position, self.value, self._n = position, value, position.n
        self._here, self._far = position.mover_site.square, abs(value)
        self.concept = f"counting round the torus, mod {position.n}"
        self.open = list(position.destinations(value))

    @property
    def given(self) -> str:
        """The remainder of a value that is too long to divide."""
        return f"{self.remainder}." if self._far > _LARGEST_DISTANCE else ""

    @property
    def remainder(self) -> str:
        """The distance mod n, as an equation. Empty for less than a lap."""
        n, far = self._n, self._far
        return f"{show(far)} mod {n} = {far % n}" if far >= n else ""

    def _reaches(self, distance: int, square: str) -> bool:
        ends = (travel(self._here, way, distance % self._n, self._n) for way in DIRECTIONS)
        return index_of(square, self._n) in ends

    def is_counted_right(self, square: str) -> bool:
        """Whether a square is at the right distance, though it may be taken."""
        return self._reaches(self._far, square)

    def nudge(self, square: str | None) -> str:
        """What to say to a wrong square. None is the answer that none can be reached."""
        n, start = self._n, self.position.mover.square
        if square is None:
            return "There is an open square. Try up, down, left and right."
        steps = next((k for k in range(n) if self._reaches(k, square)), None)
        if steps is None:
            return f"{square} is not in line with {start}. Go straight along its row or its column."
        if not steps:
            return f"You stand on {start}. Only whole laps of {n} bring you back to it."
        back = "" if 2 * steps == n else f", or {n - steps} the other way"
        return f"{square} is {steps} from {start}{back}. {self._doubt(square, steps)}"

    def _doubt(self, square: str, steps: int) -> str:
        """The question for a wrong square that is in line, so many steps away one way round."""
        n, far = self._n, self._far
        if self._reaches(far - 1, square) or self._reaches(far + 1, square):
            return "Can you count again, with your first step onto a neighbor?"
        if far >= n and far // n in (steps, n - steps):
            return "Did you go by the number of laps, or by what is left after them?"
        if self._reaches(abs(self.position.mover.integer), square):
            return "Did you go by your new value, or by the one that you carried?"
        pairs = zip(divmod(self._here, n), divmod(index_of(square, n), n), strict=True)
        if any(end in (0, n - 1) and 0 < abs(end - start) < far % n for start, end in pairs):
            return "Did you stop at the edge? It leads on to the opposite one."
        if far >= n:
            return "How many steps are left after the whole laps?"
        return "How many steps does your value ask for?"

    @property
    def part(self) -> str:
        n, far = self._n, self._far
        sign = "The sign makes no difference to the distance. " if self.value < 0 else ""
        if self.given or far < n:
            return f"{sign}Take {far % n} steps, the first onto a neighbor. The edges wrap."
        return f"{sign}A lap of {n} changes nothing. {far} = {n}·{far // n} + how many more?"

    @property
    def whole(self) -> str:
        n, names, steps = self._n, squares(self._n), self._far % self._n
        lead = self.remainder and f"{self.remainder}. "
        if not steps:
            return f"{lead}Whole laps end where they began, so this value reaches no open square."
        if not self.open:
            ends = sorted({travel(self._here, way, steps, n) for way in DIRECTIONS})
            return f"{lead}It reaches only {listing(names[s] for s in ends)}, and none is open."
        end = next((square for square in self.open if square == self._advised), self.open[0])
        way = self.position.destinations(self.value)[end]
        walk = " → ".join(names[travel(self._here, way, k, n)] for k in range(steps + 1))
        choice = " Another way may be better." if self.open[1:] and end != self._advised else ""
        return f"{lead}Going {way}, for one: {walk}.{choice}"
