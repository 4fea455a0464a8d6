"""Choosing a named rule on the board, so that nobody has to type Python."""

from collections.abc import Callable, Sequence

from quetwidgets.errors import IllegalMove
from quetwidgets.rules.rule import Rule
from quetwidgets.views.parts import Json, intent, item, section

MOST_SHOWN = 120


class Picker:
    """A search box over a list of rules. The browser answers with a label, never with code."""

    def __init__(self) -> None:
        self.text = ""
        self._offered: dict[str, Rule] = {}

    def section(
        self,
        heading: str,
        example: str,
        rules: Sequence[Rule],
        describe: Callable[[Rule], tuple[str, bool]],
    ) -> Json:
        """`describe` gives a rule's second line, and whether it fits."""
        self._offered = {}
        for rule in rules[:MOST_SHOWN]:
            self._offered.setdefault(rule.label, rule)
        choices = []
        for label, rule in self._offered.items():
            detail, fits = describe(rule)
            marks = {} if fits else {"tone": "bad", "mark": "✗"}
            choices.append(item(label, label, intent("pick", label=label), detail=detail, **marks))
        search = {"text": self.text, "hint": f"Search the catalog: {example}"}
        nothing = [
            item("none", "No named rule matches. Try one word, or assign a lambda in a cell.")
        ]
        return section("picker", "choices", heading, choices or nothing, search=search)

    def pick(self, label: str) -> Rule:
        if label not in self._offered:
            raise IllegalMove("That rule is no longer on offer. Choose one from the list.")
        rule, self.text, self._offered = self._offered[label], "", {}
        return rule
