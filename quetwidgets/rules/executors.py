"""One function over many items, here or on any `concurrent.futures` executor."""

import pickle
import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import Any

from quetwidgets.core.work import Job, Progress, Work, finish
from quetwidgets.errors import InputError
from quetwidgets.version import __version__
from quetwidgets.words import quote

_POLL_SECONDS = 0.01
_RELEASES = f"quetwidgets {__version__} on Python {sys.version_info.major}.{sys.version_info.minor}"


def mapping(
    function: Callable[[Any], Any], items: Iterable[Any], executor: Any = None
) -> Work[list[Any]]:
    """The results in order, the same with an executor as without.

    `function` may return Work, which is then driven to its end. Each `Progress.best` holds the
    results up to the first that is missing. Closing the work cancels what has not begun.

    >>> finish(mapping(lambda k: k * k, range(4)))
    [0, 1, 4, 9]
    """
    items = list(items)
    results: list[Any] = []

    def progress() -> Progress:
        done = len(results)
        return Progress(done / len(items), f"{done:,} of {len(items):,}", results)

    if executor is None:
        for item in items:
            now = progress()
            yield now
            result = function(item)
            if isinstance(result, Generator):
                result = yield from _reporting(result, now)
            results.append(result)
        return results

    if not callable(getattr(executor, "submit", None)) or hasattr(executor, "get_executor"):
        raise InputError(
            "An executor is one of concurrent.futures, such as ProcessPoolExecutor(), or a Dask "
            f"client's client.get_executor(), not {quote(executor)}."
        )
    from concurrent.futures import wait

    packed, futures = _packed(function), []
    try:
        for item in items:
            futures.append(executor.submit(_call, _RELEASES, packed, _packed(item)))
            yield progress()
        for future in futures:
            while not wait([future], _POLL_SECONDS).done:
                yield progress()
            results.append(_unpacked(future.result()))
        return results
    finally:
        for future in futures:
            future.cancel()


def _reporting(work: Work[Any], progress: Progress) -> Work[Any]:
    """Run one item's work, and show the progress of the whole in place of its own."""
    job = Job(work)
    with closing(work):
        while not job.ended:
            job.advance()
            yield progress
    return job.answer


def _packed(thing: object) -> bytes:
    from quetwidgets.rules.guard.freeze import freeze

    snapshot = freeze(thing)
    if snapshot.live:
        raise InputError(
            "This work can't be sent to an executor. A function that uses an open file, a lock, "
            "a generator or a widget has to run here, so leave the executor out."
        )
    return pickle.dumps(snapshot)


def _unpacked(data: bytes) -> Any:
    return pickle.loads(data).thaw()[0]


def _call(releases: str, function: bytes, item: bytes) -> bytes:
    if releases != _RELEASES:  # One Python's bytecode crashes another.
        raise InputError(
            f"The executor's workers have {_RELEASES}, but this is {releases}. "
            "Give them the same versions, or leave the executor out."
        )
    result = _unpacked(function)(_unpacked(item))
    return _packed(finish(result) if isinstance(result, Generator) else result)
