"""The parts that all Arranging boards show: the rules, the tray and the faults."""

from collections.abc import Collection, Iterable, Sequence

from quetwidgets.arranging.board.meanings import joins
from quetwidgets.arranging.board.stills import PAIR_HEADING, pair_label, rules_heading
from quetwidgets.arranging.judge import Fault
from quetwidgets.arranging.position import Position
from quetwidgets.boards.parts import Json, intent, item, mathematics, report_section, section
from quetwidgets.boards.replay import IN_USE
from quetwidgets.rules.report import Report

MOST_FAULTS = 30
# The tone, the sign and the spoken word of each state, so that none is told by color alone.
STATES = {
    "broken": {"tone": "bad", "mark": "✗", "state": "broken"},
    "pending": {"tone": "wait", "mark": "…", "state": "waiting"},
    "yes": {"tone": "good", "state": "accepted"},
    "no": {"tone": "faint", "state": "not accepted"},
    "none": {},
}


def fault_state(fault: Fault) -> dict[str, str]:
    return STATES["broken" if fault.is_sure else "pending"]


def rule_section(
    position: Position,
    faults: Sequence[Fault] = (),
    lit: int | None = None,
    hidden: Collection[int] = (),
    in_use: Collection[int | None] = (),
) -> Json:
    detail = " ".join(joins(position.shape))
    more: Json = {"detail": detail} if detail else {}
    if position.pair:
        shown = pair_label(position.pair)
        line = item("pair", shown.text, code=shown.is_code or None) | mathematics(shown)
        line = item("pair", "hidden", intent("rule", key=1), tone="faint") if hidden else line
        return section("pair", "rules", PAIR_HEADING, [line], **more)
    states = dict.fromkeys(in_use, IN_USE)
    states |= {fault.rule: fault_state(fault) for fault in reversed(faults)}
    items = []
    for k, rule in enumerate(position.rules, 1):
        text, extras = "no rule yet", {"tone": "faint"}
        if k in hidden:
            text = "hidden"
        elif rule is not None:
            text, extras = rule.label, states.get(k, {}) | mathematics(rule)
        is_code = (rule and rule.is_code and k not in hidden) or None
        action = intent("rule", key=k)
        items.append(item(k, text, action, badge=str(k), pressed=k == lit, code=is_code) | extras)
    return section("rules", "rules", rules_heading(position), items, **more)


def card(report: Report, opened: int | None, *actions: Json) -> Json:
    """A rule's report. One that was opened from the list comes into sight, and can be shut."""
    if opened is None:
        return report_section(report, *actions)
    shut = item("shut", "Close", intent("rule", key=opened))
    return report_section(report, *actions, shut) | {"beside": "rules"}


def put_away(tools: Iterable[Json], *keys: str) -> list[Json]:
    """The tools, with some of them under the menu."""
    return [tool | {"seldom": True} if tool["key"] in keys else tool for tool in tools]


def tray(
    heading: str,
    numbers: Iterable[int],
    used: Collection[int | None] = (),
    pressed: Collection[int | None] = (),
    report: Report | None = None,
) -> Json:
    """The numbers to take from. Used ones leave a gap, so that the others stay in their places."""
    accepts = {entry.number: STATES[entry.state] for entry in report.entries} if report else {}
    items = [
        item(
            k, str(k), intent("number", number=k), pressed=k in pressed, disabled=k in used or None
        )
        | accepts.get(k, {})
        for k in numbers
    ]
    return section("tray", "tray", heading, items, under=True)


def fault_sections(faults: Sequence[Fault], heading: str = "Faults") -> list[Json]:
    items = [item(i, str(f)) | fault_state(f) for i, f in enumerate(faults[:MOST_FAULTS])]
    if len(faults) > MOST_FAULTS:
        items.append(item("more", f"And {len(faults) - MOST_FAULTS:,} more."))
    return [section(heading, "notes", heading, items)] if items else []


def headline(faults: Sequence[Fault], report: Report | None) -> Json | None:
    """What goes under the status, where a screen reader speaks it and any screen shows it."""
    if faults:
        return {"tone": fault_state(faults[0])["tone"], "text": str(faults[0])}
    return {"tone": "info", "text": report.title} if report else None
