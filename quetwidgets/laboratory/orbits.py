"""Where an alteration leads if it is applied again and again: in the integers, or mod n."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from quetwidgets.arithmetic.integers import whole
from quetwidgets.core.work import Budget, Steps, Work, run
from quetwidgets.errors import InputError, Uncomputable
from quetwidgets.rules.report import trouble
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.words import counted, listing, shorten

MOST_STEPS, LARGEST_MODULUS, MOST_ARROWS = 1_000_000, 1000, 5000
# An orbit that holds so many bits in all is given up, or squaring would take all memory.
_MOST_BITS = 2**25
# How many further integers of each remainder are tried, to see if they go the same way.
_OTHERS = 3

Cycle = tuple[int, ...]


def _alteration(thing: Any) -> Rule:
    rule = as_rule(thing, "alterations")
    if rule.reads_board:
        raise InputError(f"{rule.wants} reads the board, so it has no orbits of its own.")
    return rule


def _chain(values: Cycle) -> str:
    words = [shorten(m, 15) for m in (values if len(values) <= 14 else values[:8] + values[-4:])]
    return " → ".join(words if len(values) <= 14 else [*words[:8], "…", *words[8:]])


def _round(cycle: Cycle) -> str:
    return _chain((*cycle, cycle[0]))


@dataclass(frozen=True, repr=False)
class Orbit:
    """The integers that a rule leads through, from one start. `orbit` explains the fields."""

    tail: Cycle
    cycle: Cycle = ()
    reason: str = ""

    @property
    def values(self) -> Cycle:
        return self.tail + self.cycle

    def __iter__(self) -> Iterator[int]:
        return iter(self.values)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        if not self.cycle:
            return f"{_chain(self.tail)}\n{self.reason}"
        end = f"a cycle of {len(self.cycle):,}" if self.cycle[1:] else "a fixed point"
        if not self.tail:
            return f"{_round(self.cycle)}\nIt starts on {end}."
        steps = counted(len(self.tail), "step")
        way = _chain((*self.tail, self.cycle[0]))
        shown = f": {_round(self.cycle)}" if self.cycle[1:] else ""
        return f"{way}\nAfter {steps} it reaches {end}{shown}."


def orbit(rule: Any, m: int, mod: int | None = None, *, steps: int = 1000) -> Orbit:
    """Apply an alteration to an integer again and again, until a value repeats.

        rule   a formula, a function or a named alteration that does not read the board
        m      the first integer
        mod    if it is given, only remainders are kept, as in `dynamics`
        steps  the most to take, up to 1,000,000

    The result has a `tail` of the integers that come once, the `cycle` that then repeats, and
    `values`, which is both. There is no cycle if the steps run out, the rule fails or offers a
    choice, or the integers grow too large. Its `reason` then says which.

    >>> import quetwidgets as qw
    >>> qw.orbit("m / 2 if m is even, else 3m + 1", 6)
    6 → 3 → 10 → 5 → 16 → 8 → 4
    After 6 steps it reaches a cycle of 3: 4 → 2 → 1 → 4.
    """
    rule, m = _alteration(rule), whole(m, "An orbit's first integer")
    mod = None if mod is None else whole(mod, "The modulus", 1)
    steps = whole(steps, "steps", 0, MOST_STEPS)
    return run(_following(rule, m, mod, steps), "Following the orbit")


def _following(rule: Rule, m: int, mod: int | None, most: int) -> Work[Orbit]:
    budget, places = Budget(None), {m % mod if mod else m: 0}
    budget.text = lambda: counted(len(places), "step")
    budget.done = lambda: len(places) / (most + 1)

    def steps() -> Steps[Orbit]:
        (now,), size = places, 0
        for _ in range(most):
            answer = rule.alter(asked := now or mod or 0)
            values = sorted({value % mod if mod else value for value in answer.value or ()})
            if len(values) != 1:
                choice = f"offers a choice: {listing(values, 'or')}" if values else "has no value"
                answer = answer._replace(problem=answer.problem or choice)
                return Orbit(tuple(places), reason=trouble("the rule", asked, answer))
            if (now := values[0]) in places:
                seen = tuple(places)
                return Orbit(seen[: places[now]], seen[places[now] :])
            places[now], size = len(places), size + now.bit_length()
            if size > _MOST_BITS:
                return Orbit(tuple(places), reason="It was given up, as it had grown too large.")
            yield
        return Orbit(tuple(places), reason=f"Nothing came again in {counted(most, 'step')}.")

    return budget.pausing(steps())


class Residue(NamedTuple):
    """One remainder's row in an alteration's graph. `dynamics` explains the fields."""

    m: int
    to: Cycle
    steps: int | None
    cycle: int | None


@dataclass(frozen=True, repr=False)
class Dynamics:
    """An alteration's graph mod n. `dynamics` explains the fields."""

    label: str
    rows: tuple[Residue, ...]
    cycles: tuple[Cycle, ...]
    caveat: str = ""

    def __iter__(self) -> Iterator[Residue]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        lengths = sorted(Counter(map(len, self.cycles)).items())
        kinds = listing(f"{counted(many, 'cycle')} of length {k}" for k, many in lengths)
        longest = max((row.steps or 0 for row in self.rows), default=0)
        lines = [f"{self.label}, mod {len(self)}: {kinds or 'no cycle'}."]
        lines += [f"  {_round(cycle)}" for cycle in self.cycles[:12]]
        if self.cycles[12:]:
            lines.append("  …")
        if longest:
            lines.append(f"The longest way to a cycle takes {counted(longest, 'step')}.")
        if self.cycles and any(row.to[1:] for row in self.rows):
            lines.append("With choices, these are the shortest cycles through the arrows.")
        return "\n".join([*lines, self.caveat]).strip()


def dynamics(rule: Any, n: int) -> Dynamics:
    """Find where an alteration takes each remainder mod n, and the cycles that this makes.

    `rule` is as in `orbit`, and `n` goes up to 1,000. The rule is asked about 1 to n, so n stands
    for the remainder 0. `plots.dynamics` draws the result, which has:

        cycles  each from its least member. With choices: the shortest through each arrow.
        caveat  a sentence if the rule fails, or treats two integers of one remainder differently
        rows    one for each remainder `m`, which `pandas.DataFrame` also makes of the result

    A row has the remainders that m goes `to`, the fewest `steps` to a cycle, and the length of that
    `cycle`; the last two are None if it reaches none. For the caveat, integers up to 4n are tried.

    >>> import quetwidgets as qw
    >>> qw.dynamics("2m", 6)
    2m, mod 6: 1 cycle of length 1 and 1 cycle of length 2.
      0 → 0
      2 → 4 → 2
    The longest way to a cycle takes 1 step.
    """
    steps = _charting(_alteration(rule), whole(n, "The modulus n", 1, LARGEST_MODULUS))
    return run(Budget(None, text="one remainder at a time").pausing(steps), "Following the orbits")


def _charting(rule: Rule, n: int) -> Steps[Dynamics]:
    arrows: dict[int, frozenset[int]] = {}
    failure = ""
    for m in range(1, n + 1):
        answer = rule.alter(m)
        if answer.kind == "unknown":
            raise Uncomputable(trouble("the rule", m, answer))
        if answer.problem and not failure:
            failure = f"Where the rule fails, there is no arrow. {trouble('it', m, answer)}"
        arrows[m % n] = frozenset(value % n for value in answer.value or ())
        if sum(map(len, arrows.values())) > MOST_ARROWS:
            raise InputError(
                f"That graph has more than {MOST_ARROWS:,} arrows. Choose a smaller n."
            )
        yield
    caveat = f"{failure} {(yield from _doubting(rule, n, arrows))}".strip()
    cycles: set[Cycle] = set()
    shortest = {}
    for m in range(n):
        if through := list(_cycles_through(arrows, m)):
            shortest[m] = through[0]
            cycles.update(through)
        yield
    # Outward from the cycles, against the arrows.
    fates = wave = {m: (0, len(cycle)) for m, cycle in shortest.items()}
    while wave:
        nearest = {m: arrows[m] & wave.keys() for m in arrows.keys() - fates.keys()}
        found = {m: min(wave[k] for k in ends) for m, ends in nearest.items() if ends}
        wave = {m: (steps + 1, length) for m, (steps, length) in found.items()}
        fates = fates | wave
        yield
    rows = (Residue(m, tuple(sorted(arrows[m])), *fates.get(m, (None, None))) for m in range(n))
    return Dynamics(rule.label, tuple(rows), tuple(sorted(cycles)), caveat)


def _doubting(rule: Rule, n: int, arrows: Mapping[int, frozenset[int]]) -> Steps[str]:
    """A sentence if two integers of one remainder are seen to part ways."""
    for m in range(n + 1, (_OTHERS + 1) * n + 1):
        answer = rule.alter(m, brief=True)
        if answer.kind == "unknown":
            break
        if {value % n for value in answer.value or ()} != arrows[m % n]:
            return (
                f"The rule looks at more than the remainder: it treats {m} unlike {m % n or n}. "
                f"So this holds for m from 1 to {n} only."
            )
        yield
    return ""


def _cycles_through(arrows: Mapping[int, frozenset[int]], start: int) -> Iterator[Cycle]:
    """The shortest cycle for each arrow into `start`, by a breadth-first search from there."""
    before, queue = {start: start}, [start]
    for m in queue:
        if start in arrows[m]:
            cycle = [m]
            while cycle[-1] != start:
                cycle.append(before[cycle[-1]])
            cycle.reverse()
            least = cycle.index(min(cycle))
            yield (*cycle[least:], *cycle[:least])
        for to in sorted(arrows[m]):
            if to not in before:
                before[to] = m
                queue.append(to)
