"""An exercise's inputs and answers as plain data: reading, comparing and saying them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice
from typing import Any

from quetwidgets.arithmetic.integers import is_truth, whole
from quetwidgets.errors import InputError
from quetwidgets.formulas.terms import MOST_ITEMS, check_length
from quetwidgets.rules.results import Answer, as_value, unwrapped
from quetwidgets.words import listing, quote, show

Arguments = tuple[Any, ...]
_MOST_SHOWN = 12


def _is_collection(thing: object) -> bool:
    return isinstance(thing, Iterable) and not isinstance(thing, str | bytes)


def _items(collection: Iterable[Any]) -> list[Any]:
    items = [*islice(collection, MOST_ITEMS + 1)]
    check_length(len(items))
    return items


def read_inputs(inputs: Any) -> list[Arguments]:
    """The arguments of each call, those nearest 0 first."""

    def read(thing: Any, depth: int) -> Any:
        if not (depth and _is_collection(thing)):
            return whole(thing, "An input")
        items = [read(item, depth - 1) for item in _items(thing)]
        return tuple(items) if isinstance(thing, tuple) else items

    items = [*islice(inputs, MOST_ITEMS + 1)] if _is_collection(inputs) else []
    if not 0 < len(items) <= MOST_ITEMS:
        raise InputError(
            f"inputs holds from 1 to {MOST_ITEMS:,} integers or tuples, as range(1, 101) and "
            f"[(4, 6), (9, 12)] do. {quote(inputs)} does not."
        )
    calls = [tuple(read(item if _is_collection(item) else [item], 3)) for item in items]
    for call in calls:
        if not call or len(call) != len(calls[0]):
            raise InputError(
                f"The inputs must all hold as many things, and {quote(calls[0])} and {quote(call)} "
                "do not. To pass a list as one thing, write ([1, 2, 3],)."
            )
    different = {_frozen(call): call for call in calls}
    return sorted(different.values(), key=lambda call: (_size(call), _size(call, signed=True)))


def _size(thing: Any, signed: bool = False) -> int:
    if isinstance(thing, int):
        return -thing if signed else abs(thing)
    return sum(_size(item, signed) for item in thing)


def as_data(result: Any) -> Answer:
    """A result in Python's own exact types, so that no foreign `==` or overflow judges it."""
    return Answer("value", _plain(result))


def _plain(thing: Any) -> Any:
    if (thing := unwrapped(thing)) is None:
        return None
    if is_truth(thing):
        return bool(thing)
    if isinstance(thing, Mapping):
        return {_frozen(_plain(key)): _plain(thing[key]) for key in _items(thing)}
    if _is_collection(thing):
        items = [*map(_plain, _items(thing))]
        if isinstance(thing, Set):
            return frozenset(map(_frozen, items))
        return tuple(items) if isinstance(thing, tuple) else items
    return as_value(thing)


def _frozen(value: Any) -> Any:
    """Lists and tuples are alike."""
    if isinstance(value, dict):
        return frozenset((key, _frozen(item)) for key, item in value.items())
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _members(value: Any) -> list[Any]:
    """A lone value counts as a collection of one."""
    if isinstance(value, frozenset):
        return sorted(value, key=lambda item: item if isinstance(item, int) else 0)
    return [*map(_frozen, value if isinstance(value, list | tuple) else [value])]


def rises(value: Any) -> bool:
    """Whether its order says nothing that a set leaves out."""
    items = _members(value)
    return len(items) < 2 or ({*map(type, items)} == {int} and items == sorted({*items}))


def agrees(given: Any, due: Any, takes_sets: bool) -> bool:
    have, want = _members(given), _members(due)
    if isinstance(due, frozenset):
        return {*have} == due
    return have == want and (takes_sets or len(have) < 2 or not isinstance(given, frozenset))


def difference(given: Any, due: Any) -> Iterator[str]:
    """What sets a value apart from the list that is due."""
    if not isinstance(due, list | tuple) or given is None or isinstance(given, dict):
        return
    have, want = Counter(_members(given)), Counter(_members(due))
    if have != want:
        m = next(iter((want - have) or (have - want)))
        yield f"The answer holds {written(m)} {_times(want[m])}, and yours {_times(have[m])}."
    elif isinstance(given, frozenset):
        yield "The order counts here, and a set has none. Give a list or a tuple."
    else:
        yield "The numbers are right, but their order is not."


def _times(count: int) -> str:
    return {0: "not at all", 1: "once", 2: "twice"}.get(count, f"{count} times")


def written(value: Any) -> str:
    """A value much as Python writes it, but never long."""
    if value is None or isinstance(value, bool):
        return str(value)
    if isinstance(value, int):
        return show(value)
    items = _members(value) if isinstance(value, frozenset) else [*value]
    texts = [
        written(item) + (f": {written(value[item])}" if isinstance(value, dict) else "")
        for item in items[:_MOST_SHOWN]
    ]
    ends = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
    return ends[0] + ", ".join(texts + ["…"] * (len(items) > _MOST_SHOWN)) + ends[1]


def spoken(value: Any) -> str:
    """A rule's whole value, in a sentence."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, frozenset):
        return listing(map(written, _members(value)), "or") or "no value"
    return written([*value] if isinstance(value, tuple) else value)


def named(call: Arguments) -> str:
    return written(call if call[1:] else call[0])
