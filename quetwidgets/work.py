"""Long work, written as generators that pause often.

A cell drives one to its end with `run`. A board drives it in slices between clicks.
"""

import math
import numbers
import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from quetwidgets.arithmetic.digits import quote
from quetwidgets.errors import InputError

T = TypeVar("T")

# Work that ends sooner than this shows no progress bar.
QUIET_SECONDS = 1.0


@dataclass(frozen=True)
class Progress:
    """What work yields, about every 10 ms.

    `best` is what it would answer if stopped now, or None if it has nothing honest to give.
    """

    fraction: float = 0.0
    text: str = ""
    best: Any = None


Work = Generator[Progress, None, T]


class Clock:
    """A time allowance, running from now. None allows any time."""

    def __init__(self, seconds: float | None) -> None:
        self.seconds = math.inf if seconds is None else check_seconds(seconds)
        self._start = time.perf_counter()

    @property
    def spent(self) -> float:
        return time.perf_counter() - self._start

    @property
    def fraction(self) -> float:
        return min(1.0, self.spent / self.seconds) if self.seconds else 1.0

    @property
    def out(self) -> bool:
        return self.spent >= self.seconds


def check_seconds(seconds: Any) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, numbers.Real) or not seconds >= 0:  # type: ignore[operator]
        raise InputError(f"seconds must be a number from 0 up, not {quote(seconds)}.")
    return float(min(cast(float, seconds), 1e12))


def finish(work: Work[T]) -> T:
    """Drive work to its end in silence."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            return cast(T, stop.value)


def run(work: Work[T], title: str, progress: bool = True) -> T:
    """Drive work to its end under a progress bar. An interrupt returns its best so far."""
    clock, bar, best = Clock(QUIET_SECONDS), None, None
    try:
        while True:
            step = next(work)
            best = best if step.best is None else step.best
            if bar is None and progress and clock.out:
                bar = progress_bar(title)
            if bar is not None:
                bar.set_postfix_str(step.text, refresh=False)
                bar.update(max(0.0, min(1.0, step.fraction) - bar.n))
    except StopIteration as stop:
        return cast(T, stop.value)
    except KeyboardInterrupt:
        if best is None:
            raise
        return cast(T, best)
    finally:
        work.close()
        if bar is not None:
            bar.close()


def progress_bar(title: str) -> Any:
    # The text bar, not the widget: a saved notebook would show that as "model not found".
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        monitor_interval = 0  # Its monitor is a thread, and the browser has none.

    layout = "{desc} {percentage:3.0f}% |{bar:24}| {elapsed}{postfix}"
    return Bar(total=1.0, desc=title, bar_format=layout, leave=False, miniters=0)
