"""A rule's past answers, filed by the input and by just the squares that were read."""

from typing import Any

from quetwidgets.rules.at import Site
from quetwidgets.rules.results import Answer

# In entries of about 300 bytes. A full memory starts afresh, so long searches stay bounded.
CAPACITY = 60_000


class Memory:
    """A decision tree for each input: a fork names a square, and its content picks the branch."""

    def __init__(self) -> None:
        self._trees: dict[Any, Any] = {}
        self._size = 0
        self.packed: dict[object, dict[str, Any] | None] = {}
        """The rule as a page gets it, which holds for as long as its answers do."""

    def recall(self, key: object, site: Site | None) -> Answer | None:
        node = self._trees.get(key)
        while type(node) is tuple:
            assert site is not None
            slot, branches = node
            node = branches.get(site.cells[slot] if slot >= 0 else site.rules[slot].memory)
        return node

    def keep(self, key: object, m: int, site: Site | None, answer: Answer) -> None:
        if self._size > CAPACITY:
            self._trees, self._size = {}, 0
        branches, bits = self._trees, m.bit_length()
        for slot in answer.reads:
            assert site is not None
            node = branches.get(key)
            if type(node) is not tuple or node[0] != slot:
                node = branches[key] = (slot, {})
                self._size += 1
            branches = node[1]
            key = site.cells[slot] if slot >= 0 else site.rules[slot].memory
            bits += key.bit_length() if isinstance(key, int) else 0
        branches[key] = answer
        if isinstance(answer.value, tuple):
            bits += sum(value.bit_length() + 300 for value in answer.value)
        self._size += 1 + bits // 2400
