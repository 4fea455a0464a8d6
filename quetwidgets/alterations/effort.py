"""How much searching is allowed, in seconds or in positions, and when to pause."""

import math
from collections.abc import Callable, Generator
from time import perf_counter
from typing import TypeVar, cast

from quetwidgets.arithmetic.integers import whole
from quetwidgets.work import Clock, Progress, Work

T = TypeVar("T")
Search = Generator[None, None, T]
"""It yields whenever `Effort.count` says so."""

_PAUSE_SECONDS = 0.01


def check_nodes(nodes: object) -> int | None:
    return None if nodes is None else whole(nodes, "nodes, the positions to look at,", 0, 10**15)


class Effort:
    """An allowance that searches share. With no `seconds`, time has no say in any result."""

    def __init__(self, seconds: float | None, nodes: int | None = None) -> None:
        self._clock, nodes = Clock(seconds), check_nodes(nodes)
        self._most = self._stop = math.inf if nodes is None else nodes
        self._pause = math.inf
        self.nodes = 0
        self.best: Callable[[], object] = lambda: None
        """Gives what to answer if stopped now."""

    @property
    def fraction(self) -> float:
        return max(self._clock.fraction, self.nodes / self._most if self._most else 1.0)

    @property
    def overdue(self) -> bool:
        return perf_counter() > self._pause

    def count(self) -> bool:
        """Count one position, and tell whether the search must yield."""
        self.nodes += 1
        return self.nodes > self._stop or perf_counter() > self._pause

    def spend(
        self, search: Search[T], nodes: float = math.inf, share: float = 1.0
    ) -> Work[T | None]:
        """Run a search on at most so many nodes, and this share of what is left.

        None if it did not end.
        """
        until = 1.0 if share == 1 else self._clock.fraction + (1 - self._clock.fraction) * share
        self._stop = self.nodes + min(nodes, (self._most - self.nodes) * share)
        if self._pause == math.inf:
            self._pause = perf_counter() + min(_PAUSE_SECONDS, self._clock.seconds)
        try:
            while self.nodes <= self._stop and self._clock.fraction < until:
                if self.overdue:
                    yield Progress(self.fraction, f"{self.nodes:,} positions", self.best())
                    left = self._clock.seconds - self._clock.spent
                    self._pause = perf_counter() + min(_PAUSE_SECONDS, left)
                next(search)
        except StopIteration as stop:
            return cast(T, stop.value)
        return None
