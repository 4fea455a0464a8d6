"""The cards beside the torus: the mover's two rules, and what a rule is."""

from quetwidgets.alterations.book import site_on
from quetwidgets.alterations.position import Line, Position, line_name
from quetwidgets.alterations.slips import Evaluation
from quetwidgets.boards.parts import Json, intent, item, mathematics, section
from quetwidgets.core.grid import in_reading_order
from quetwidgets.words import capital, counted, listing, show

NO_MOVE = {"tone": "faint", "mark": "✗", "state": "no move"}
_MOST_WORKED = 4
_EXAMPLES = (6, 10, 5, 7)


def card(evaluation: Evaluation, pressed: bool) -> Json:
    option, rule = evaluation.option, evaluation.rule
    action, code = intent("only", line=option.rule), rule.is_code or None
    found = item(option.rule, rule.label, action, badge=capital(option.name), code=code)
    return found | {"pressed": pressed} | mathematics(rule)


def cards_section(position: Position, cards: list[Json]) -> Json:
    heading = f"Player {position.turn} carries {show(position.mover.integer)}"
    return section("options", "cards", heading, cards)


def working(evaluation: Evaluation) -> str:
    """A rule's arithmetic, and where it leads."""
    position, option, lines = evaluation.position, evaluation.option, [evaluation.whole]
    n = position.n
    for value, raw in list(zip(option.values, option.raw, strict=True))[:_MOST_WORKED]:
        if value != raw:
            lines.append(f"The limit turns {show(raw)} into {show(value)}.")
        residue, reached = abs(value) % n, in_reading_order(position.destinations(value))
        distance = f"{show(abs(value))} mod {n} = {residue}"
        if not residue:
            lines.append(f"{distance} goes nowhere.")
        else:
            far = f"{distance}, which" if residue != abs(value) else f"A move of {residue}"
            lines.append(f"{far} reaches {listing(reached, 'or') or 'no open square'}.")
    if len(option.values) > _MOST_WORKED:
        lines.append(f"And {counted(len(option.values) - _MOST_WORKED, 'more value')}.")
    return "\n".join(lines)


def definition_section(position: Position, line: Line, index: int, *actions: Json) -> Json:
    """A rule with an example, for a number that neither player carries."""
    rule, site = position.rules(line)[index], site_on(position, line, index)
    assert rule is not None
    carried = {abs(pawn.integer) for pawn in position.pawns}
    m = next(m for m in _EXAMPLES if m not in carried)
    said = [getattr(rule, "definition", "")]
    # One that reads the board may give the same for every number.
    if not rule.reads_board and (values := rule.alter(m, site, brief=True).value):
        why = rule.why(m) or f"it gives {listing(values, 'or')}"
        said.append(f"For example, with {m}: {why}.")
    lines = [item("rule", rule.label, code=rule.is_code or None) | mathematics(rule)]
    lines += [item(f"note{i}", text) for i, text in enumerate(said) if text]
    return section("report", "notes", capital(line_name(line, index)), [*lines, *actions])
