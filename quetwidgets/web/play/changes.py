"""How a game that was kept, or came by a link, differs from the board that the page has now."""

from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.files.save import books_of, is_caption, placed_rules
from quetwidgets.files.stored_rules import rule_json
from quetwidgets.games import kind_of
from quetwidgets.rules.book import carry_over
from quetwidgets.rules.rule import Rule
from quetwidgets.web.play.packs import MOST_TOLD
from quetwidgets.words import capital, counted, show


def differences(ours: Game[Any], theirs: Game[Any], settings: tuple[Json, Json]) -> list[str]:
    """A sentence for each rule or setting that `theirs`, the page's own game, has otherwise."""
    if (type(ours), ours.shape) != (type(theirs), theirs.shape):
        return ["The page's board is another game, or has another size."]
    found = [
        f"{capital(name)} is “{old.label}” here, and “{new.label}” on the page's board."
        if old.label != new.label
        else f"{capital(name)} reads the same on the page's board, but its code may have changed."
        for name, (old, new) in _changed_rules(ours, theirs).items()
    ]
    if rest := found[MOST_TOLD:]:
        found[MOST_TOLD:] = [f"And so on, for {counted(len(rest), 'more rule')}."]
    here, there = map(_settings, (ours, theirs), settings)
    return found + [
        f"{name} is {here[name]} here, and {there[name]} on the page's board."
        for name in here
        if here[name] != there[name]
    ]


def begins_alike(ours: Json, theirs: Json) -> bool:
    """Whether the first document's game went through the position of the second."""

    def course(document: Json) -> list[Any]:
        start = [document["start"].get(key) for key in ("grid", "pawns", "turn")]
        return [start, *(step for step in document["history"] if step["do"] != "rule")]

    return course(ours)[: len(course(theirs))] == course(theirs)


def replaceable(ours: Game[Any], theirs: Game[Any]) -> dict[str, Rule]:
    """The page's rule for each of ours whose code is gone, by name."""
    pairs = _changed_rules(ours, theirs).items()
    return {name: new for name, (old, new) in pairs if is_caption(old) and not is_caption(new)}


def replace_rules(game: Game[Any], rules: dict[str, Rule]) -> None:
    for book in books_of(game):
        for key in list(book):
            if rule := rules.get(f"{book.noun} {key}"):
                carry_over(book, key, rule)


def _changed_rules(ours: Game[Any], theirs: Game[Any]) -> dict[str, tuple[Rule, Rule]]:
    now = dict(placed_rules(theirs)) if ours.shape == theirs.shape else {}
    pairs = {name: (rule, now[name]) for name, rule in placed_rules(ours) if name in now}
    return {k: (a, b) for k, (a, b) in pairs.items() if _gist(a, ours) != _gist(b, theirs)}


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
