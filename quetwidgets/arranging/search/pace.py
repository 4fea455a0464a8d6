"""From the search's tiny steps to Work that pauses every 10 ms and keeps to its allowance."""

from collections.abc import Callable, Generator
from itertools import count
from time import perf_counter
from typing import Any, TypeVar, cast

from quetwidgets.work import Clock, Progress, Work

T = TypeVar("T")
Steps = Generator[None, None, T]
"""A computation that yields after each node, or work of about that size."""
Report = Callable[[], tuple[str, Any]]
"""Gives the text for a progress bar, and the best answer so far."""

PAUSE = 0.01


def within(steps: Steps[T], most: int | None) -> Steps[T | None]:
    """The result of these steps, or None if they number more than `most`. They can go on later."""
    try:
        for _ in count() if most is None else range(most):
            yield next(steps)
    except StopIteration as stop:
        return cast(T, stop.value)
    return None


def in_time(steps: Steps[T], clock: Clock) -> Steps[T | None]:
    """The result of these steps, or None if time runs out first."""
    end = perf_counter() + clock.seconds - clock.spent
    try:
        while perf_counter() < end:
            yield next(steps)
    except StopIteration as stop:
        return cast(T, stop.value)
    return None


def pausing(steps: Steps[T], clock: Clock, report: Report) -> Work[T]:
    """Take all the steps, however long they last."""
    try:
        while True:
            pause = perf_counter() + PAUSE
            while perf_counter() < pause:
                next(steps)
            yield Progress(clock.fraction, *report())
    except StopIteration as stop:
        return cast(T, stop.value)


def pacing(steps: Steps[T], clock: Clock, report: Report) -> Work[T | None]:
    """Take steps until they end or time does."""
    return pausing(in_time(steps, clock), clock, report)
