"""How a game that was kept, or came by a link, differs from the board that the page has now."""

from typing import Any, NamedTuple

from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.files.rules_in_play import books_of, is_caption, placed_rules
from quetwidgets.files.stored_rules import rule_json
from quetwidgets.games import kind_of
from quetwidgets.rules.book import carry_over
from quetwidgets.rules.rule import Rule
from quetwidgets.web.play.packs import MOST_TOLD
from quetwidgets.words import capital, counted, listing, show

_THERE = "on the page's board"


class Edition(NamedTuple):
    """The board as it is published now. If `is_moved`, a kept game did not begin as it does."""

    game: Game[Any]
    packed: Json
    is_moved: bool

    def differences(self, ours: Game[Any], packed: Json) -> str:
        """A sentence for each rule or setting that our game has otherwise."""
        if (type(ours), ours.shape) != (type(self.game), self.game.shape):
            return "The page's board is another game, or has another size."
        found, alike = [], []
        for name, (old, new) in self._changed_rules(ours).items():
            if old.label == new.label:
                alike.append(name)
            else:
                found.append(f"{capital(name)} is “{old.label}” here, and “{new.label}” {_THERE}.")
        if rest := found[MOST_TOLD:]:
            found[MOST_TOLD:] = [f"And so on, for {counted(len(rest), 'more rule')}."]
        if alike:
            found.append(f"The code behind {listing(alike, most=6)} may have changed.")
        here, there = _settings(ours, packed), _settings(self.game, self.packed)
        found += [
            f"{name} is {here[name]} here, and {there[name]} {_THERE}."
            for name in here
            if here[name] != there[name]
        ]
        return " ".join(found + ["The page's board starts from another position."] * self.is_moved)

    def spares(self, ours: Game[Any]) -> dict[str, Rule]:
        """The page's rule for each of ours whose code is gone, by name."""
        pairs = self._changed_rules(ours).items()
        return {name: new for name, (old, new) in pairs if is_caption(old) and not is_caption(new)}

    def replace_rules(self, ours: Game[Any]) -> None:
        spares = self.spares(ours)
        for book in books_of(ours):
            for key in list(book):
                if rule := spares.get(f"{book.noun} {key}"):
                    carry_over(book, key, rule)

    def _changed_rules(self, ours: Game[Any]) -> dict[str, tuple[Rule, Rule]]:
        now = dict(placed_rules(self.game)) if ours.shape == self.game.shape else {}
        pairs = {name: (rule, now[name]) for name, rule in placed_rules(ours) if name in now}
        return {k: (a, b) for k, (a, b) in pairs.items() if _gist(a, ours) != _gist(b, ours)}


def begins_alike(ours: Json, theirs: Json) -> bool:
    """Whether the first document's game went through the position of the second."""

    def course(document: Json) -> list[Any]:
        start = [document["start"].get(key) for key in ("grid", "pawns", "turn")]
        return [start, *(step for step in document["history"] if step["do"] != "rule")]

    return course(ours)[: len(course(theirs))] == course(theirs)


def _gist(rule: Rule, game: Game[Any]) -> object:
    """What decides a rule's answers: its data if that says all, and else its code."""
    entry = rule_json(rule, kind_of(game).codec.rules_for, game.shape, ())
    data = (entry[key] for key in ("named", "formula", "accepts", "lambda") if key in entry)
    return next(data, rule.mark)


def _settings(game: Game[Any], board: Json) -> dict[str, str]:
    limit = getattr(game, "limit", None)
    return {
        "The limit": show(limit) if limit else "off",
        "Feedback": board["feedback"],
        "Practice": "required" if board["practice"] else "off",
    }
