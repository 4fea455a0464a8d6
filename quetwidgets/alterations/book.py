"""Help with writing alterations: what one does on this grid."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from quetwidgets.alterations.position import LINES, Line, Position, SetRule, limited, line_name
from quetwidgets.core.game import Game
from quetwidgets.core.grid import row_letters, squares
from quetwidgets.rules.at import Site
from quetwidgets.rules.book import RuleBook
from quetwidgets.rules.report import INPUTS, Report, alteration_report, survey
from quetwidgets.rules.results import Answer
from quetwidgets.rules.rule import Rule


def line_keys(line: Line, n: int) -> Sequence[Any]:
    return list(row_letters(n)) if line == "row" else range(1, n + 1)


class LineRules(RuleBook[Any]):
    """The rules of the rows, by letter, or of the columns, by number."""

    game = "alterations"
    owner: Game[Position]

    def __init__(
        self, line: Line, owner: Game[Position], assign: Callable[[list[SetRule]], None]
    ) -> None:
        self.noun = self._line = line
        self.owner, self._write = owner, assign

    def _keys(self) -> Sequence[Any]:
        return line_keys(self._line, self.owner.n)

    def _rules(self) -> Sequence[Rule | None]:
        return self.owner.position.rules(self._line)

    def _assign(self, rules: Mapping[int, Rule]) -> None:
        self._write([SetRule(self._line, slot, rule) for slot, rule in rules.items()])

    def _report(self, slot: int) -> Report:
        return report_on(self.owner.position, self._line, slot)


def site_on(position: Position, line: Line, index: int) -> Site:
    """Where the mover would cross this line."""
    n = position.n
    row, column = divmod(position.mover_site.square, n) if position.pawns else (0, 0)
    return position.site(index * n + column if line == "row" else row * n + index)


def report_on(position: Position, line: Line, index: int) -> Report:
    """A rule's table of values, taken where the mover would cross its line."""
    n, rule, site = position.n, position.rules(line)[index], site_on(position, line, index)
    assert rule is not None

    def ask(m: int) -> Answer:
        answer = rule.alter(m, site, brief=True)
        values = answer.value and tuple(limited(v, position.limit, n) for v in answer.value)
        return answer._replace(value=values)

    # A rule that reads the board may call the crossing rule, so that must be written first.
    inputs = INPUTS if all(site.rules) or not rule.reads_board else ()
    report = alteration_report(rule, line_name(line, index), survey(ask, inputs), n)
    if not (rule.reads_board and inputs):
        return report
    other = line == "row"
    crossing = line_name(LINES[other], divmod(site.square, n)[other])
    place = f"These are its values on {squares(n)[site.square]}, where it crosses {crossing}"
    return replace(report, notes=(f"{place}, {site.rules[other].wants}.", *report.notes))
