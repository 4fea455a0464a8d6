"""What a rule does, laid out for a cell or a board, with warnings about what looks amiss."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from quetwidgets.core.roles import TESTS
from quetwidgets.rules.results import Answer
from quetwidgets.words import capital, listing, shorten, show

if TYPE_CHECKING:
    from quetwidgets.rules.rule import Rule

INPUTS = range(1, 13)
"""The integers that an alteration is shown on."""
_SHOWN_ALONE = range(1, 37)
_MOST_UNDECIDED = 36


class Entry(NamedTuple):
    """One input of a report. `state` is "yes", "no", "value" or "none"."""

    number: int
    state: str
    value: str = ""
    residue: str = ""


@dataclass(frozen=True, repr=False)
class Report:
    """A rule's name, its answers, sentences about them, and warnings."""

    title: str
    entries: tuple[Entry, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    modulus: int | None = None

    @property
    def decides(self) -> bool:
        """Whether it says yes or no of any number."""
        return any(entry.state in {"yes", "no"} for entry in self.entries)

    def table(self) -> list[list[str]]:
        """An alteration's inputs, values and residues as headed rows. Empty for a class."""
        if not any(entry.state == "value" for entry in self.entries):
            return []
        rows = [
            ["m", *(str(entry.number) for entry in self.entries)],
            ["gives", *(entry.value or "–" for entry in self.entries)],
            [f"mod {self.modulus}", *(entry.residue or "–" for entry in self.entries)],
        ]
        return rows if self.modulus else rows[:2]

    def __repr__(self) -> str:
        rows = self.table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        return "\n".join([self.title, *lines, *self.notes, *(f"⚠ {w}" for w in self.warnings)])

    def _repr_html_(self) -> str:
        # Hosts may strip styles, so <b> and <s> alone must tell the accepted from the rest.
        box = "display:inline-block;min-width:2em;margin:1px;text-align:center;border-radius:4px"
        box += ";border:2px solid transparent"
        marks = {
            "yes": f'<b style="{box};border-color:#2f8f6b">{{}}</b>',
            "no": f'<s style="{box};opacity:.65">{{}}</s>',
            "none": f'<i style="{box}">{{}}?</i>',
        }
        rows = [
            f"<tr><th>{head}</th>{''.join(f'<td>{escape(text)}</td>' for text in rest)}</tr>"
            for head, *rest in self.table()
        ]
        numbers = (marks[entry.state].format(entry.number) for entry in self.entries)
        parts = [
            f"<p><b>{escape(self.title)}</b></p>",
            f"<table>{''.join(rows)}</table>" if rows else f"<p>{' '.join(numbers)}</p>",
            *(f"<p>{escape(note)}</p>" for note in self.notes),
            *(f"<p><b>⚠</b> {escape(warning)}</p>" for warning in self.warnings),
        ]
        return f'<div style="max-width:46em">{"".join(parts)}</div>'


def trouble(name: str, m: int | str, answer: Answer) -> str:
    """The sentence for an error or an unknown."""
    return _sentence(f"For {listing([m])}, {name} {answer.problem}")


def failing(name: str, m: int, answer: Answer, effect: str) -> str:
    """What a result has to say if it rests on an error."""
    return f"This rests on a rule that fails, which counts as {effect}. {trouble(name, m, answer)}"


def _sentence(text: str) -> str:
    return capital(text) + ("" if text.endswith("?") else ".")


def slip_warnings(rule: "Rule", name: str) -> list[str]:
    return [_sentence(f"{name} {slip}") for slip in (*rule.body.slips, rule.body.caveat) if slip]


def survey(ask: Callable[[int], Answer], inputs: Iterable[int]) -> dict[int, Answer]:
    """Answers for the inputs, up to the first that can't be computed, or many undecided ones."""
    answers, undecided = {}, 0
    for m in inputs:
        answer = answers[m] = ask(m)
        undecided += answer.quick
        if answer.kind == "unknown" and (not answer.quick or undecided > _MOST_UNDECIDED):
            break
    return answers


def _warnings(rule: "Rule", name: str, answers: Mapping[int, Answer]) -> list[str]:
    """Its slips, and the first of its errors and unknowns."""
    troubles = [trouble(name, m, answer) for m, answer in answers.items() if answer.problem]
    return slip_warnings(rule, name) + troubles[:1]


def _about(rule: "Rule") -> list[str]:
    oeis = getattr(rule, "oeis", None)
    definition = getattr(rule, "definition", "")
    return [definition + (f" (OEIS {oeis})" if oeis else "")] if definition else []


def class_report(rule: "Rule", name: str, answers: Mapping[int, Answer], top: int) -> Report:
    """An Arranging rule's report from its answers for 1..top. `name` is as in "rule 3"."""
    states = {True: "yes", False: "no", None: "none"}
    entries = tuple(Entry(k, states[answer.value]) for k, answer in answers.items())
    accepted = [entry.number for entry in entries if entry.state == "yes"]
    notes, warnings = _about(rule), _warnings(rule, name, answers)
    if any(answer.loose for answer in answers.values()):
        warnings.append(
            _sentence(f"{name} gives a number where a yes or no is due, so all but 0 count as yes")
            + " Compare it, as in k % 2 == 1."
        )
    if len(answers) == top and any(entry.state != "none" for entry in entries):
        here = " here" if rule.reads_board else ""
        notes.append(
            f"Accepts {len(accepted)} of the {top} numbers{here} ({len(accepted) / top:.0%})"
            + (f": {listing(accepted, most=16)}." if accepted else ".")
        )
        if unknown := [k for k, answer in answers.items() if answer.kind == "unknown"]:
            notes.append(f"It is undecided for {listing(unknown, most=16)}.")
        elif len(accepted) in {0, top} and not rule.reads_board and not rule.pair:
            extent = "every number" if accepted else "no number"
            effect = "it rules nothing out" if accepted else "its number can have no neighbor"
            warnings.append(_sentence(f"{name} accepts {extent} from 1 to {top}, so {effect}"))
    elif rule.reads_board:
        notes.append("It reads the board, so what it accepts depends on the other squares.")
    return Report(f"{capital(name)}: {rule.label}", entries, tuple(notes), tuple(warnings))


def alteration_report(
    rule: "Rule", name: str, answers: Mapping[int, Answer], n: int | None
) -> Report:
    """An alteration's report from its answers, for a grid of size n if there is one."""
    entries = tuple(
        Entry(m, "none")
        if not answer.value
        else Entry(
            m,
            "value",
            _few([shorten(value, 7) for value in answer.value]),
            _few([str(abs(value) % n) for value in answer.value]) if n else "",
        )
        for m, answer in answers.items()
    )
    notes, warnings = _about(rule), _warnings(rule, name, answers)
    if rule.reads_board:
        notes.append("It reads the board, so its values change as squares are written.")
    else:
        warnings += map(_sentence, _dull(name, [a.value for a in answers.values() if a.value], n))
    return Report(f"{capital(name)}: {rule.label}", entries, tuple(notes), tuple(warnings), n)


def _few(texts: list[str]) -> str:
    return ", ".join(texts if len(texts) <= 3 else [*texts[:2], "…"])


def _dull(name: str, results: list[tuple[int, ...]], n: int | None) -> Iterator[str]:
    if len(results) < len(INPUTS) // 2:
        return
    commonest, times = Counter(results).most_common(1)[0]
    if results.count((0,)) >= len(results) / 3:
        yield f"{name} often gives 0, which goes nowhere"
    elif times >= 0.8 * len(results) and len(commonest) == 1:
        yield f"{name} nearly always gives {show(commonest[0])}, whatever the integer"
    elif n and all(value % n == 0 for values in results for value in values):
        yield f"{name} keeps giving multiples of {n}, which go nowhere on this grid"


def report_alone(rule: "Rule") -> Report:
    """The report of a rule outside any game. Its answers tell which game it is for."""
    name = "this rule"
    if rule.reads_board:
        notes = (*_about(rule), "It reads the board: assign it in a game to see what it does.")
        return Report(rule.label, (), notes, tuple(slip_warnings(rule, name)))
    first = survey(lambda k: rule.test(k, brief=True), INPUTS).values()
    says_yes_or_no = any(answer.kind == "value" and not answer.loose for answer in first)
    if rule.body.game == TESTS or (rule.body.game is None and says_yes_or_no):
        answers = survey(lambda k: rule.test(k, brief=True), _SHOWN_ALONE)
        report = class_report(rule, name, answers, len(_SHOWN_ALONE))
    else:
        answers = survey(lambda m: rule.alter(m, brief=True), INPUTS)
        report = alteration_report(rule, name, answers, None)
    return replace(report, title=rule.label)
