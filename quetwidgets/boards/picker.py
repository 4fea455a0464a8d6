"""The rule box: type a formula or choose a named rule, so that nobody has to write Python."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from quetwidgets.boards.parts import Intent, Json, intent, item, mathematics, section
from quetwidgets.errors import FormulaError, IllegalMove, RuleError
from quetwidgets.rules.rule import Rule, as_rule

MOST_SHOWN = 120
PREVIEW_SECONDS = 0.3
"""How long a typed rule is tried for, at each keystroke."""


class Preview(NamedTuple):
    """What a rule would do in its place: in words, and as the answers that those rest on."""

    detail: str
    fits: bool = True
    answers: tuple[object, ...] = ()


class Picker:
    """A box over a list of rules. What comes from the browser is matched or parsed, never run."""

    def __init__(self) -> None:
        self.text = self._shown = self._slot = self._game = ""
        self._offered: dict[str, Rule] = {}

    def section(
        self,
        slot: object,
        game: str,
        heading: str,
        hint: str,
        named: Sequence[Rule],
        preview: Callable[[Rule], Preview],
    ) -> Json:
        """The box in a view. `slot` is where the choice goes, `named` the catalog's matches."""
        self._shown, self._slot, self._game = self.text, str(slot), game
        search: Json = {"text": self.text, "hint": hint, "slot": self._slot}
        try:
            typed = [as_rule(self.text, game)] if self.text.strip() else []
            search["readable"] = bool(typed)
        except RuleError as error:
            is_search = named and not _asks(error) and self.text.replace(" ", "").isalpha()
            typed = [] if is_search else _readings(self.text, error, game)
            if not named or typed:
                search["problem"] = _problem(self.text, error)
        previews = {rule: preview(rule) for rule in (*typed, *named[:MOST_SHOWN])}
        if search.get("readable") and named and _agree(previews[typed[0]], previews[named[0]]):
            # The named one says the same, and has a definition. Algebra in k stays as it was typed.
            del previews[named[0] if re.search(r"(?i)(?<![a-z])k\b", self.text) else typed[0]]
        self._offered, choices = {}, []
        for rule, (detail, fits, _) in previews.items():
            if self._offered.setdefault(rule.label, rule) is rule:
                action = intent("pick", label=rule.label, slot=slot)
                marks = {} if fits else {"tone": "bad", "mark": "✗"}
                choice = item(rule.label, rule.label, action, detail=detail, **marks)
                choices.append(choice | mathematics(rule))
        return section("picker", "choices", heading, choices, search=search)

    def pick(self, intent: Intent) -> Rule:
        """The rule that was chosen. It counts only if the list that offered it is still shown."""
        label, text = intent.get("label", ""), intent.get("text", "")
        if intent.get("slot", self._slot) == self._slot and self._game:
            if label in self._offered:
                return self._offered[label]
            if text:
                return self._entered(text)
        raise IllegalMove("That rule is no longer on offer. Choose one from the list.")

    def _entered(self, text: str) -> Rule:
        """The rule that Enter takes: just what was typed, never a reading that was offered."""
        self.text = text
        try:
            rule = as_rule(text, self._game)
        except RuleError:
            raise IllegalMove("That is not a rule yet. Mend it, or choose from the list.") from None
        return next(iter(self._offered.values()), rule) if text == self._shown else rule

    def clear(self) -> None:
        self.text, self._game, self._offered = "", "", {}


def _agree(one: Preview, other: Preview) -> bool:
    return bool(one.answers) and one.answers == other.answers


def _asks(error: RuleError) -> bool:
    return isinstance(error, FormulaError) and bool(error.readings)


def _readings(text: str, error: RuleError, game: str) -> list[Rule]:
    """The rules that the text becomes with each of the error's suggestions."""
    if not (isinstance(error, FormulaError) and error.place):
        return []
    (start, end), found = error.place, []
    for suggestion in error.suggestions:
        try:
            found.append(as_rule(text[:start] + suggestion + text[end:], game))
        except RuleError:
            continue
    return found


def _problem(text: str, error: RuleError) -> Json:
    """The sentence, and the text in three parts, of which the middle one is at fault."""
    if not isinstance(error, FormulaError):
        return {"text": str(error)}
    if _asks(error):
        return {"text": f"{error.problem} Choose what you mean."}
    start, end = error.place or (0, 0)
    parts = {"parts": [text[:start], text[start:end], text[end:]]} if error.place else {}
    return {"text": f"{error.problem} {error.offer}".strip(), **parts}
