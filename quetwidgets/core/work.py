"""Long work, written as generators that pause often.

A search is made of Steps. A Budget bounds them, and turns them into Work, which reports its
Progress. A Job drives Work: to its end in a cell, or in slices between the clicks on a board.
"""

import io
import math
import numbers
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from time import perf_counter
from typing import Any, Generic, TypeVar, cast

from quetwidgets.arithmetic.integers import whole
from quetwidgets.errors import InputError
from quetwidgets.words import quote

T = TypeVar("T")

_PAUSE_SECONDS = 0.01
# Work that ends sooner than this shows no progress bar.
_QUIET_SECONDS = 1.0


@dataclass(frozen=True)
class Progress:
    """What work yields, about every 10 ms.

    `best` is what it would answer if stopped now, or None if it has nothing honest to give.
    """

    fraction: float = 0.0
    text: str = ""
    best: Any = None


Work = Generator[Progress, None, T]
Steps = Generator[None, None, T]
"""It yields after each small piece of its work, or else whenever `Budget.count` says so."""


def check_seconds(seconds: Any) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, numbers.Real) or not seconds >= 0:  # type: ignore[operator]
        raise InputError(f"seconds must be a number from 0 up, not {quote(seconds)}.")
    return float(min(cast(float, seconds), 1e12))


def check_nodes(nodes: object) -> int | None:
    return None if nodes is None else whole(nodes, "nodes, the positions to look at,", 0, 10**15)


class Budget:
    """The seconds, from now, and the positions that searches share. None sets no bound.

    With no `seconds`, time has no say in any result. `text` and `best` are for each Progress,
    and so is `done`, the share of the work that is done, where that can be told.
    """

    def __init__(self, seconds: float | None, nodes: int | None = None, text: str = "") -> None:
        self.seconds = math.inf if seconds is None else check_seconds(seconds)
        nodes, self.nodes = check_nodes(nodes), 0
        self._most = self._stop = math.inf if nodes is None else nodes
        self._start, self._pause = perf_counter(), math.inf
        self.text: Callable[[], str] = lambda: text or f"{self.nodes:,} positions"
        self.best: Callable[[], object] = lambda: None
        self.done: Callable[[], float] = lambda: 0.0

    @property
    def _left(self) -> float:
        return self._start + self.seconds - perf_counter()

    @property
    def fraction(self) -> float:
        shares = (perf_counter() - self._start, self.seconds), (self.nodes, self._most)
        return min(1.0, max(used / most if most else 1.0 for used, most in shares))

    @property
    def out(self) -> bool:
        return self._left <= 0

    @property
    def overdue(self) -> bool:
        return perf_counter() > self._pause

    def excuse(self, seconds: float) -> None:
        """Leave out time that went to something other than the search."""
        self._start += seconds

    def count(self) -> bool:
        """Count one position, and tell whether the search must yield."""
        self.nodes += 1
        return self.nodes > self._stop or perf_counter() > self._pause

    def spend(self, steps: Steps[T], nodes: float = math.inf, share: float = 1.0) -> Work[T | None]:
        """Steps as work, on at most so many nodes and this share of what is left; else None."""
        return self.pausing(self.bounding(steps, nodes, share))

    def bounding(
        self, steps: Steps[T], nodes: float = math.inf, share: float = 1.0
    ) -> Steps[T | None]:
        end = perf_counter() + self._left * share
        stop = self._stop = self.nodes + min(nodes, (self._most - self.nodes) * share)
        try:
            while self.nodes <= stop and perf_counter() < end:
                yield next(steps)
        except StopIteration as done:
            return cast(T, done.value)
        return None

    def pausing(self, steps: Steps[T]) -> Work[T]:
        """Take all the steps, however long they last."""
        try:
            while True:
                if self._pause == math.inf:
                    left = _PAUSE_SECONDS if self.out else min(_PAUSE_SECONDS, self._left)
                    self._pause = perf_counter() + left
                    next(steps)
                while perf_counter() <= self._pause:
                    next(steps)
                yield Progress(max(self.fraction, self.done()), self.text(), self.best())
                self._pause = math.inf
        except StopIteration as done:
            return cast(T, done.value)


def within(steps: Steps[T], most: int | None) -> Steps[T | None]:
    """The result of these steps, or None if they number more than `most`. They can go on later."""
    try:
        for _ in count() if most is None else range(most):
            yield next(steps)
    except StopIteration as done:
        return cast(T, done.value)
    return None


class Job(Generic[T]):
    """Work under way. `answer` is its best so far, and its result once it has `ended`."""

    def __init__(self, work: Work[T], title: str = "") -> None:
        self.title, self.progress, self.ended = title, Progress(), False
        self.answer, self._work = cast(T, None), work

    def advance(self, seconds: float = 0) -> None:
        """Go on to the first pause after so many seconds."""
        end = perf_counter() + seconds
        try:
            while True:
                self.progress = next(self._work)
                self.answer = self.answer if self.progress.best is None else self.progress.best
                if perf_counter() >= end:
                    return
        except StopIteration as done:
            self.answer, self.ended = done.value, True


def finish(work: Work[T] | Steps[T]) -> T:
    """Go to the end in silence."""
    try:
        while True:
            next(work)
    except StopIteration as done:
        return cast(T, done.value)


def run(work: Work[T], title: str, progress: bool = True) -> T:
    """Drive work to its end under a progress bar. An interrupt returns its best so far."""
    job = Job(work)
    try:
        with progress_bar(title, progress) as show:
            while not job.ended:
                show(job.progress)
                job.advance()
    except KeyboardInterrupt:
        if job.answer is None:
            raise
    finally:
        work.close()
    return job.answer


@contextmanager
def progress_bar(title: str, wanted: bool = True) -> Iterator[Callable[[Progress], None]]:
    """Give the function that moves a bar. The bar appears only if the work is long."""
    due, bar = perf_counter() + _QUIET_SECONDS, None

    def show(progress: Progress) -> None:
        nonlocal bar
        if bar is None and wanted and perf_counter() >= due and not _is_log(sys.stderr):
            bar = _new_bar(title)
        if bar is not None:
            bar.set_postfix_str(progress.text, refresh=False)
            bar.update(max(0.0, min(1.0, progress.fraction) - bar.n))

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()


def _is_log(stream: object) -> bool:
    """Whether this is a file or a pipe, which would keep every state of a bar.

    A notebook's stream is no terminal either, but it is no file, and it redraws a line.
    """
    return stream is None or (isinstance(stream, io.TextIOWrapper) and not stream.isatty())


def _new_bar(title: str) -> Any:
    # The text bar, not the widget: a saved notebook would show that as "model not found".
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        monitor_interval = 0  # Its monitor is a thread, and the browser has none.

    layout = "{desc} {percentage:3.0f}% |{bar:24}| {elapsed}{postfix}"
    # A notebook paints stderr like an error, and that color would outlast the bar.
    file = sys.stderr if isinstance(sys.stderr, io.TextIOWrapper) else sys.stdout
    return Bar(total=1.0, desc=title, bar_format=layout, leave=False, miniters=0, file=file)
