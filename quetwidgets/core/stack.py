"""Stack: an immutable list that grows and shrinks at one end in constant time."""

from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Stack(Generic[T]):
    """A linked list. Stacks share what lies below, so a game's draft copies none of its history.

    >>> stack = Stack("ab").push("c")
    >>> stack.top, stack.cut(1).items, stack.items
    ('c', ('a',), ('a', 'b', 'c'))
    """

    __slots__ = ("_items", "_length", "_link")

    def __init__(self, items: Iterable[T] = (), below: Any = None, length: int = 0) -> None:
        for item in items:
            below, length = (item, below), length + 1
        self._link, self._length = below, length
        self._items: tuple[T, ...] | None = None

    @property
    def top(self) -> T:
        item: T = self._link[0]
        return item

    @property
    def items(self) -> tuple[T, ...]:
        """All of them, from the bottom up."""
        if self._items is None:
            self._items = tuple(reversed(self))[::-1]
        return self._items

    def push(self, *items: T) -> "Stack[T]":
        return Stack(items, self._link, self._length)

    def cut(self, length: int) -> "Stack[T]":
        """The stack of the lowest `length` items."""
        if length >= self._length:
            return self
        link = self._link
        for _ in range(self._length - length):
            link = link[1]
        return Stack((), link, length)

    def __len__(self) -> int:
        return self._length

    def __reversed__(self) -> Iterator[T]:
        link = self._link
        while link:
            item, link = link
            yield item

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Stack) or len(self) != len(other):
            return False
        return self._link is other._link or self.items == other.items

    def __reduce__(self) -> tuple[type, tuple[tuple[T, ...]]]:
        """Pickle it flat, since pickle would recurse once for each link."""
        return Stack, (self.items,)
