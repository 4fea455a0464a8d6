"""Writing rules on a board: from a list that shows what fits, or in practice by oneself."""

from collections.abc import Callable
from typing import Any

from quetwidgets import classes
from quetwidgets.arranging.book import suggestions
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.tightness import TIGHT, Tightness, tightness
from quetwidgets.boards.parts import Json, Question, item, mathematics, section
from quetwidgets.boards.picker import PREVIEW_SECONDS, Picker, Preview
from quetwidgets.core.game import Game
from quetwidgets.core.record import Challenge, PracticeRecord
from quetwidgets.core.work import Budget
from quetwidgets.errors import IllegalMove
from quetwidgets.rules.at import PlaneAt, Site
from quetwidgets.rules.report import slip_warnings, trouble
from quetwidgets.rules.rule import Rule
from quetwidgets.words import listing

NO_FILLING = "In practice you write each rule yourself."
_HINT = "Type a rule: odd primes, k mod 3 = 1, 2^j + 1"


def _heading(position: Position, number: int, verb: str) -> str:
    return (
        f"{verb} rule {number}: it must hold for {listing(sorted(position.neighbors_of(number)))}"
    )


def class_picker(picker: Picker, position: Position, number: int) -> Json:
    around, top = position.neighbors_of(number), position.shape.top
    found = classes.search(picker.text, around, top) if picker.text.strip() else None

    site = Site(position.shape, position.cells.index(number), position.cells)

    def preview(rule: Rule) -> Preview:
        budget, answers = Budget(None if rule.recipe else PREVIEW_SECONDS), {}
        for k in range(1, top + 1):
            answers[k] = rule.test(k, site)
            if answers[k].kind == "unknown" and (k in around or not answers[k].quick):
                return Preview(trouble("it", k, answers[k]), False)
            if budget.out:
                return Preview("It is too slow to try on every number here.")
        accepted = [k for k, answer in answers.items() if answer.value]
        misfit = next((k for k in around if k not in accepted), None)
        lines = [f"{len(accepted)} of {top}: {listing(accepted, most=9) or 'none'}"]
        if undecided := [k for k, answer in answers.items() if answer.kind == "unknown"]:
            lines[0] += f"; undecided: {listing(undecided, most=4)}"
        if misfit is not None:
            why = rule.why(misfit, PlaneAt(site)) or f"it refuses {misfit}"
            failed = answers[misfit].problem and trouble("it", misfit, answers[misfit])
            # A named rule is one of many in the list, and has to be brief.
            lines = [failed or f"Does not fit: {why}.", *([] if rule.recipe else lines)]
        elif not rule.recipe:
            lines = [f"Fits. {lines[0]}", *slip_warnings(rule, "it")]
        return Preview("\n".join(lines), misfit is None, (rule.reads_board, *accepted))

    rules = suggestions(position, number) if found is None else found
    heading = _heading(position, number, "Choose")
    return picker.section(number, "arranging", heading, _HINT, rules, preview)


class RulePractice:
    """Rates each rule that a person writes, in the box or in a cell, and puts it on the record.

    `writer` gives the player whose record a number's rule goes on; None if it is the computer's.
    """

    def __init__(self, position: Position, writer: Callable[[int], int | None]) -> None:
        self._rules = self._first = position.rules
        self._writer = writer
        self._last: tuple[int, Rule, Tightness] | None = None

    def is_given(self, game: Game[Any], number: int) -> bool:
        """Whether a rule came with the board. The record knows those of an earlier sitting."""
        fitting = game.record.so_far(self._fitting(number))
        return self._rules[number - 1] is self._first[number - 1] and not fitting.done

    def _fitting(self, number: int) -> Challenge:
        return Challenge(
            f"fit {number}", "rules that fit every neighbor", self._writer(number) or 0
        )

    def box(self, picker: Picker, position: Position, number: int) -> Json:
        """The box to type a rule in. It shows how the text is read, but not what it accepts."""
        heading, unrated = _heading(position, number, "Write"), Preview("Press Enter to try it.")
        return picker.section(number, "arranging", heading, _HINT, (), lambda _: unrated)

    def vet(self, game: Game[Any], position: Position, number: int, rule: Rule) -> Question | None:
        """Refuse a rule that does not fit. Returns what to ask before one that earns nothing."""
        rating = tightness(position, number, rule)
        if not rating.credit:
            self._record(game, number, rating)
        if not rating.fits:
            raise IllegalMove(rating.sentence)
        if rating.credit:
            return None
        return Question(f"Keep “{rule.label}”?", rating.sentence, "Keep it", "Try again")

    def follow(self, game: Game[Any], position: Position) -> None:
        """Rate and record a newly written rule. Many at once are no practice, and don't count."""
        before, self._rules = self._rules, position.rules
        pairs = enumerate(zip(before, position.rules, strict=True), 1)
        new = [(number, rule) for number, (old, rule) in pairs if rule and rule is not old]
        slid = {k: rule for k, rule in new if (old := before[k - 1]) and old.is_stale}
        if slid:  # A slider has moved, and that writes no rule.
            firsts = enumerate(zip(self._first, before, strict=True), 1)
            self._first = tuple(slid.get(k, one) if one is old else one for k, (one, old) in firsts)
            return
        if len(new) == 1 and all(position.cells) and self._writer(new[0][0]) is not None:
            number, rule = new[0]
            self._last = number, rule, tightness(position, number, rule)
            self._record(game, number, self._last[2])

    def _record(self, game: Game[Any], number: int, rating: Tightness) -> None:
        fitting = self._fitting(number)
        tightening = Challenge(f"tighten {number}", "tight rules", fitting.player)

        def tried(record: PracticeRecord) -> PracticeRecord:
            record = record.tried(fitting, rating.fits)
            return record.tried(tightening, rating.credit >= TIGHT) if rating.fits else record

        if rating.cause != "unknown":
            game.update_record(tried)

    def sections(self) -> list[Json]:
        """The verdict on the rule that was written last, for as long as it stands."""
        if self._last is None or self._rules[self._last[0] - 1] is not self._last[1]:
            return []
        return [rating_section(*self._last)]


def rating_section(number: int, rule: Rule, rating: Tightness, *actions: Json) -> Json:
    state = {"tone": "wait", "mark": "!"} if rating.fits else {"tone": "bad", "mark": "✗"}
    state = {"tone": "good", "mark": "✓"} if rating.credit >= TIGHT else state
    shown = item("rule", rule.label, code=rule.is_code or None) | mathematics(rule)
    lines = [shown, item("rating", rating.sentence) | state, *actions]
    return section("report", "notes", f"Rule {number}", lines)
