"""A puzzle's rules as plain data, for the offline page's checker in js/offline/judge.ts."""

from typing import Any

from quetwidgets.arranging.judge import reason
from quetwidgets.arranging.position import Position, blank
from quetwidgets.core.grid import replaced
from quetwidgets.errors import RuleError
from quetwidgets.rules.at import Site
from quetwidgets.rules.failures import without_details
from quetwidgets.rules.guard.stops import Stopped
from quetwidgets.rules.report import trouble
from quetwidgets.rules.results import Answer
from quetwidgets.rules.rule import Rule
from quetwidgets.rules.trees import TOO_LARGE, Decisions, Fork, growing

MOST_CALLS = 1_000_000
"""For all the trees of one rule, each reckoned as large as the largest."""
TREE_SECONDS = 10.0
"""Added to the guard's time, which is meant for one call, while a tree takes thousands."""


class PageTables:
    """The rules as tables: an entry for each number, and for a board reader each square too.

    An entry of 0 accepts the number; −i refuses it for `reasons[i − 1]`: the words, and whether
    the rule failed. +i is `forks[i − 1]`: the offset of a square to read, then an entry for each
    number that it may hold.
    Equal forks are kept once, which shrinks the sample's rule 7 from megabytes to kilobytes.
    """

    def __init__(self, position: Position) -> None:
        self._shape = position.shape
        self.abridged: set[int] = set()
        """The rules of whose errors the page may not have the whole words."""
        self._reasons: dict[tuple[str, bool], int] = {}
        self._forks: dict[tuple[int, ...], int] = {}
        self._rules = [self._table(k, rule) for k, rule in enumerate(position.rules, 1) if rule]

    def as_json(self) -> dict[str, Any]:
        return {"rules": self._rules, "reasons": list(self._reasons), "forks": list(self._forks)}

    def _table(self, k: int, rule: Rule) -> list[list[int]]:
        shape, width, numbers = self._shape, self._shape.columns, range(1, self._shape.top + 1)
        if not rule.reads_board:
            return [[self._entry(k, rule, m, rule.test(m), {}) for m in numbers]]
        rows: list[list[int]] = []
        uses: list[set[str]] = []
        for home in range(shape.top):
            # A rule that looks only along its row does the same in every row; so for columns.
            if home >= width and uses[home - width] <= {"row"}:
                twin: int | None = home - width
            else:
                twin = home - 1 if home % width and uses[home - 1] <= {"column"} else None
            rows.append([] if twin is None else rows[twin])
            uses.append(set() if twin is None else uses[twin])
            for m in numbers if twin is None else ():
                tree = self._tree(k, rule, m, Site(shape, home, replaced(blank(shape), home, k)))
                # Reckoning each tree as large as this one refuses a rule at once, not at its last.
                homes = shape.rows if tree.uses <= {"column"} else shape.top
                homes = width if tree.uses <= {"row"} else homes
                if tree.calls * len(numbers) * homes > MOST_CALLS:
                    raise _refusal(k, rule, f"It {TOO_LARGE}.")
                uses[home] |= tree.uses
                rows[home].append(self._entry(k, rule, m, tree.root, {}))
        return rows

    def _tree(self, k: int, rule: Rule, m: int, site: Site) -> Decisions:
        answer = rule.test(m, site)  # A rule that runs away at once is not given the longer time.
        try:
            if answer.kind != "unknown":
                answer = rule.body.answer(m, site, growing, brief=False, extra=TREE_SECONDS)
        except Stopped as stop:
            answer = Answer("unknown", problem=str(stop))
        if answer.kind == "unknown":
            raise _refusal(k, rule, f"It {answer.problem}.")
        tree: Decisions = answer.value
        return tree

    def _entry(self, k: int, rule: Rule, m: int, node: Fork | Answer, seen: dict[int, int]) -> int:
        if id(node) not in seen:
            if isinstance(node, Fork):
                fork = (node.offset, *(self._entry(k, rule, m, b, seen) for b in node.branches))
                seen[id(node)] = self._forks.setdefault(fork, len(self._forks) + 1)
            elif node.kind == "unknown":
                raise _refusal(k, rule, trouble("it", m, node))
            elif node.value:
                return 0
            else:
                told = rule.body.with_line(node) if rule.reads_board else node
                if (plain := without_details(told.problem)) != told.problem:
                    self.abridged.add(k)
                why = reason(rule, m, told._replace(problem=plain)), node.kind == "error"
                return -self._reasons.setdefault(why, len(self._reasons) + 1)
        return seen[id(node)]


def _refusal(k: int, rule: Rule, cause: str) -> RuleError:
    return RuleError(
        f"Rule {k}, “{rule.label}”, can't go in an offline page, where no Python runs. {cause} "
        "Assign one that can, or share the notebook."
    )
