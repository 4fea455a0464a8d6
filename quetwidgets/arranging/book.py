"""A grid's rules: assigning them, what one does there, and which named ones would fit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from quetwidgets.arranging.judge import rule_faults
from quetwidgets.arranging.position import Position, SetRule
from quetwidgets.classes import NumberClass, suggest
from quetwidgets.core.chance import Chance, Seed
from quetwidgets.core.game import Game
from quetwidgets.core.grid import Grid, Rows, rows_of
from quetwidgets.rules.at import Site
from quetwidgets.rules.book import RuleBook
from quetwidgets.rules.report import Report, class_report, survey, trouble
from quetwidgets.rules.rule import Rule
from quetwidgets.words import listing


class NumberRules(RuleBook[int]):
    """The rule of each number. `rules[3] = lambda k: ...` sets one."""

    game, noun = "arranging", "rule"

    def __init__(
        self,
        owner: Game[Any],
        shown: Callable[[], Position],
        assign: Callable[[Mapping[int, Rule]], None],
    ) -> None:
        self.owner, self._shown, self._write = owner, shown, assign

    def _keys(self) -> Sequence[int]:
        return range(1, self._shown().shape.top + 1)

    def _rules(self) -> Sequence[Rule | None]:
        return self._shown().rules

    def _assign(self, rules: Mapping[int, Rule]) -> None:
        self._write({slot + 1: rule for slot, rule in rules.items()})

    def _report(self, slot: int) -> Report:
        return report_on(self._shown(), slot + 1)


class OneGrid(Game[Position]):
    """What an Arrangement and a Puzzle share."""

    @property
    def grid(self) -> Rows:
        """The numbers, as a list of rows, with None for an empty square."""
        return rows_of(self.position.cells, self.shape)

    @property
    def rules(self) -> NumberRules:
        """The rule of each number. Assign one, as in `rules[3] = "even"`, or all at once."""
        return NumberRules(self, lambda: self.position, self._assign)

    @rules.setter
    def rules(self, rules: Any) -> None:
        self.rules.update(rules)

    def _assign(self, rules: Mapping[int, Rule]) -> None:
        self.apply(*map(SetRule, rules, rules.values()))

    def rule_steps(self) -> list[SetRule]:
        return [SetRule(number, rule) for number, rule in enumerate(self.position.rules, 1) if rule]


def title_of(position: Position, number: int) -> str:
    rule = position.rules[number - 1]
    assert rule is not None
    if position.pair:
        known = rule.mathematics
        return f"Next to {number}: {known.text if known else rule.caption}"
    return f"Rule {number}: {rule.label}"


def report_on(position: Position, number: int, judged: bool = True) -> Report:
    """What a number's rule accepts, and which of its neighbors on this grid it does not."""
    shape, cells, rule = position.shape, position.cells, position.rules[number - 1]
    assert rule is not None
    site = Site(shape, cells.index(number), cells) if number in cells else None
    faults = list(rule_faults(shape, rule, site.square, cells)) if site and judged else []
    inputs = range(1, shape.top + 1) if site or not rule.reads_board else ()
    answers = survey(lambda k: rule.test(k, site, brief=True), inputs)
    if rule.pair and number in answers:
        answers[number] = answers[number]._replace(problem="")  # No number touches itself.
    report = class_report(rule, position.rule_name(number), answers, shape.top)
    report = replace(report, title=title_of(position, number))
    if rule.reads_board and not rule.recipe and not any(a.problem for a in answers.values()):
        report = replace(report, warnings=(*report.warnings, *_tried_out(rule, number, shape)))
    if not judged or not position.neighbors_of(number):
        return report
    refused = [f"{f.number} ({f.squares[1]})" for f in faults if f.kind in {"broken", "error"}]
    notes = [f"Counterexamples on this grid: {listing(refused)}."] if refused else faults[:1]
    notes = notes or [f"It holds for every neighbor of {number} on this grid."]
    return replace(report, notes=(*report.notes, *notes))


def _tried_out(rule: Rule, number: int, shape: Grid) -> list[str]:
    """Warn of a board-reading rule that always fails on a full grid. This one may be bare."""
    numbers = range(1, shape.top + 1)
    site = Site(shape, number - 1, numbers)
    answers = (rule.test(k, site, brief=True) for k in numbers)
    if any(answer.kind != "error" for answer in answers):
        return []
    return [trouble(f"rule {number}", 1, rule.test(1, site))]


def suggestions(position: Position, number: int, count: int = 8) -> list[NumberClass]:
    return list(suggest(position.neighbors_of(number), top=position.shape.top, count=count))


def choose_rule(position: Position, number: int, seed: Seed, among: int = 3) -> NumberClass:
    """One of the tightest named rules that fit, and if possible one that no other number has."""
    fitting = suggestions(position, number, among + 5)
    fresh = [rule for rule in fitting if rule not in position.rules]
    return Chance(seed, "rule", number).choice((fresh or fitting)[:among])
