"""Earley's parser, which finds every reading of some tokens, each with a cost.

A pattern is a row of parts, parted by spaces:

    <sum>        a phrase of that category, or a token such as <number>; its value is passed on
    by|out_of    one of these words, or rows of words
    it?          a part that may be missing; a missing phrase has the value None
    !(|<apart>   no part, but the next token is none of these

>>> grammar = Grammar()
>>> grammar.add("pile", "<pile> on|on_top_of <pile>", lambda a, b: f"({a} {b})")
>>> grammar.add("pile", "big? box", lambda: "box")
>>> from quetwidgets.formulas.reader.tokens import tokens_of
>>> tokens = tokens_of("box on big box on top of box", grammar.words)
>>> [reading.value for reading in grammar.parse(tokens, "pile")]
['((box box) box)', '(box (box box))']
"""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from quetwidgets.errors import FormulaError
from quetwidgets.formulas.reader.tokens import Token
from quetwidgets.formulas.terms import Term

Build = Callable[..., Any]
"""Makes a phrase's value from those of its parts. It may give None, a `Reading`, or a list."""

_TOKENS = {
    f"<{key}>"
    for key in ["number", "whole", "letter", "stranger", "ordinal", "thousands", "slot", "given"]
}
_MOST_READINGS = 6
"""Of one stretch of text as one category. The cheapest are kept."""
_MOST_WORK = 20_000
_TANGLED = f"A formula can take at most {_MOST_WORK:,} steps to read. Shorten it, or add brackets."
_SHORT, _BEAM = 20, 6
"""In a text of more tokens, a pattern is dropped once it costs so much more than another."""
DOUBT = 1000
"""The cost of a reading that is only ever offered, and never taken."""


class Reading(NamedTuple):
    """A value, and how much less likely it is than one that costs nothing."""

    value: Any
    cost: int = 0


@dataclass(eq=False)
class _State:
    """A point in the patterns of a category, after so many `values`."""

    category: str
    values: int = 0
    words: dict[str, list["_State"]] = field(default_factory=dict)
    phrases: list[tuple[str, "_State"]] = field(default_factory=list)
    guards: list[tuple[frozenset[str], "_State"]] = field(default_factory=list)
    ends: list[tuple[Build, int, int]] = field(default_factory=list)


_Item = tuple[_State, int, tuple[Any, ...], int]
"""A pattern under way: its state, its first token, its values and its cost."""


class Grammar:
    def __init__(self) -> None:
        self.words: set[str] = set()
        self._starts: dict[str, _State] = {}
        self._shared: dict[tuple[Any, ...], _State] = {}

    def add(self, category: str, pattern: str, build: Build, cost: int = 0) -> None:
        here, values = [self._starts.setdefault(category, _State(category))], 0
        for part in pattern.split():
            is_optional = part[1:].endswith("?")
            part = part[:-1] if is_optional else part
            values += part[0] == "<" and part[-1] == ">"
            # Patterns that begin alike share their states, and so are tried together.
            key = (*here, part, values)
            if key not in self._shared:
                self._shared[key] = _State(category, values)
                for state in here:
                    self._link(state, part, self._shared[key])
            here = [*(here if is_optional else ()), self._shared[key]]
        for state in here:
            state.ends.append((build, cost, values))

    def _link(self, state: _State, part: str, following: _State) -> None:
        if part[0] == "!" and part[1:]:
            state.guards.append((frozenset(part[1:].split("|")), following))
        elif part[0] == "<" and part[-1] == ">" and part not in _TOKENS:
            state.phrases.append((part[1:-1], following))
        else:
            for words in (row.split("_") for row in part.split("|")):
                self.words.update(words)
                between = [_State(state.category, state.values) for _ in words[1:]]
                for word, at, then in zip(
                    words, [state, *between], [*between, following], strict=True
                ):
                    at.words.setdefault(word, []).append(then)

    @cached_property
    def _first(self) -> dict[str, set[str]]:
        """The keys with which each category can begin."""

        def reach(state: _State, seen: set[_State]) -> Iterator[str]:
            seen.add(state)
            yield from state.words
            inner = [self._starts[name] for name, _ in state.phrases]
            for other in (*inner, *(then for _, then in state.guards)):
                if other not in seen:
                    yield from reach(other, seen)

        return {name: {*reach(start, set())} for name, start in self._starts.items()}

    def parse(
        self, tokens: list[Token], category: str, text: str = "", without: Container[Build] = ()
    ) -> list[Reading]:
        """All the readings, cheapest first. Raises a FormulaError if there is none."""
        chart = _Chart(self._starts, self._first, tokens, without)
        items: list[_Item] = [(self._starts[category], 0, (), 0)]
        for token in tokens:
            if not (items := chart.read(items, token)):
                problem = f"“{text[slice(*token.place)]}” can't stand here."
                raise chart.fault or token.fault(problem)
        end = tokens[-1].place[1]
        chart.read(items, Token(frozenset({"<apart>", "<end>"}), (end, end), ""))
        if found := chart.found.get((category, 0)):
            return found
        last = text[slice(*tokens[-1].place)]
        problem = f"The formula needs more after “{last}”, or other words."
        raise chart.fault or FormulaError(problem, (end, end))


class _Chart:
    """The phrases that are under way at each token."""

    def __init__(
        self,
        starts: dict[str, _State],
        first: dict[str, set[str]],
        tokens: list[Token],
        without: Container[Build],
    ) -> None:
        self._starts, self._first, self._tokens, self._without = starts, first, tokens, without
        self._waiting: list[dict[str, list[_Item]]] = []
        self._before: list[dict[str, int]] = []
        self._steps, self._work = itertools.count(), 0
        self.found: dict[tuple[str, int], list[Reading]] = {}
        """The phrases that end before the latest token, by their category and first token."""
        self.fault: FormulaError | None = None
        """Why the longest phrase that ends there, and was refused, has no value."""

    def read(self, items: list[_Item], token: Token) -> list[_Item]:
        """Finish what ends before the token, and give what goes on after it."""
        index, keys, following = len(self._waiting), token.keys, []
        waiting: dict[str, list[_Item]] = defaultdict(list)
        ended: list[tuple[int, int, int, str, Any]] = []
        self._waiting.append(waiting)
        self.found, self.fault = defaultdict(list), None

        def visit(state: _State, start: int, values: tuple[Any, ...], cost: int) -> None:
            for build, more, count in state.ends:
                for value, extra in self._built(build, _padded(values, count), start, index):
                    step = next(self._steps)
                    heapq.heappush(
                        ended, (-start, cost + more + extra, step, state.category, value)
                    )
            for key in sorted(keys & state.words.keys()):
                for then in state.words[key]:
                    more_values = (*_padded(values, then.values - 1), token.value)
                    following.append((then, start, more_values if key in _TOKENS else values, cost))
            for category, then in state.phrases:
                if not keys.isdisjoint(self._first[category]):
                    waiting[category].append((then, start, _padded(values, then.values - 1), cost))
                    if len(waiting[category]) == 1:
                        visit(self._starts[category], index, (), 0)
            for barred, then in state.guards:
                if keys.isdisjoint(barred):
                    visit(then, start, values, cost)

        for item in items:
            visit(*item)
        # Short phrases come before those that hold them, and cheap ones before dear ones.
        while ended:
            back, cost, _, category, value = heapq.heappop(ended)
            self._work += 1 + getattr(value, "size", 0) // 16
            if self._work > _MOST_WORK:
                raise FormulaError(_TANGLED)
            known = self.found[category, -back]
            if len(known) < _MOST_READINGS and all(value != other for other, _ in known):
                known.append(Reading(value, cost))
                for then, start, values, before in self._waiting[-back].get(category, ()):
                    visit(then, start, (*values, value), before + cost)
        return self._likeliest(following, waiting) if self._tokens[_SHORT:] else following

    def _likeliest(self, items: list[_Item], waiting: dict[str, list[_Item]]) -> list[_Item]:
        # For each category that begins here, the least cost of the text before it.
        before: dict[str, int] = {}
        self._before.append(before)

        def total(item: _Item) -> int:
            state, start, _, cost = item
            doubts, rest = divmod(cost, DOUBT)
            return (
                (self._before[start].get(state.category, DOUBT) if start else 0) + 2 * doubts + rest
            )

        is_settled = False
        while not is_settled:
            earlier = before.copy()
            for category, parents in waiting.items():
                before[category] = min(map(total, parents))
            is_settled = before == earlier
        most = min(map(total, items), default=0) + _BEAM
        for some in (items, *waiting.values()):
            some[:] = [item for item in some if total(item) <= most]
        return items

    def _built(self, build: Build, values: Any, start: int, end: int) -> Iterator[Reading]:
        place = self._tokens[start].place[0], self._tokens[end - 1].place[1]
        try:
            found = None if build in self._without else build(*values)
        except FormulaError as error:
            error.place = error.place or place
            self.fault = error
            return
        for one in found if isinstance(found, list) else [found]:
            value, cost = one if isinstance(one, Reading) else (one, 0)
            if isinstance(value, Term) and value.place != place:
                value = value.at(place)
            if value is not None and value is not False:
                yield Reading(value, cost)


def _padded(values: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    return values + (None,) * (count - len(values))
