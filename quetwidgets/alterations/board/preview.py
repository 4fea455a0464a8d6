"""What the rule box says of an alteration."""

from quetwidgets.alterations.book import report_on, site_on
from quetwidgets.alterations.position import Line, Position, SetRule
from quetwidgets.boards.picker import PREVIEW_SECONDS, Preview
from quetwidgets.core.work import Budget
from quetwidgets.rules.report import INPUTS
from quetwidgets.rules.rule import Rule

_SHOWN = 5
# Two rules that agree on the first numbers may still differ in what they do about a sign.
_COMPARED = (*INPUTS, 0, -1, -7, 100)


def defined(rule: Rule) -> Preview:
    """A preview that has the rule's definition, and no values."""
    return Preview(getattr(rule, "definition", ""))


def preview(position: Position, line: Line, index: int, rule: Rule) -> Preview:
    if rule.reads_board and rule.recipe:
        return defined(rule)
    position, answers = position.after(SetRule(line, index, rule)), []
    budget, site = Budget(None if rule.recipe else PREVIEW_SECONDS), site_on(position, line, index)
    for m in _COMPARED if all(site.rules) or not rule.reads_board else ():
        answers.append(rule.alter(m, site).value)
        if budget.out:
            return Preview("It is too slow to show its values here.")
    compared = () if rule.reads_board else tuple(answers)
    if rule.recipe:
        return defined(rule)._replace(answers=compared)
    report = report_on(position, line, index)
    values = [f"{entry.number} → {entry.value or 'none'}" for entry in report.entries[:_SHOWN]]
    lines = [";  ".join(values), *report.notes, *report.warnings[:1]]
    return Preview("\n".join(filter(None, lines)), not answers or any(answers), compared)
