"""A game as a document, and back. Its kind's codec does all but the list of rules."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from quetwidgets import games
from quetwidgets.core.codec import MOST_STEPS
from quetwidgets.core.game import Game
from quetwidgets.core.grid import Grid, check_shape
from quetwidgets.core.record import read_record
from quetwidgets.core.stored import Json, Stored
from quetwidgets.core.versus import Versus
from quetwidgets.files.stored_rules import needs_records, read_rule, record, rule_json, version_for
from quetwidgets.players.computer import Computer
from quetwidgets.rules.at import Site
from quetwidgets.rules.results import Answer
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.rules.table import Precedent

FORMAT, VERSION = "quetwidgets", 3
_BUDGET = ("seconds", "nodes", "seed")


class _RuleShelf:
    def __init__(self, shape: Grid, game: str, rules: list[Rule]) -> None:
        self.shape, self._game, self.rules = shape, game, rules
        # By their memory, which twins share: two rules that look alike may answer differently.
        self._places: dict[object, int] = {}
        self._answers: dict[object, dict[object, Precedent]] = {}

    @property
    def n(self) -> int:
        return self.shape.n

    def place_of(self, rule: Rule) -> int:
        place = self._places.setdefault(rule.recipe or rule.memory, len(self.rules))
        if place == len(self.rules):
            self.rules.append(rule)
        return place

    def rule_at(self, place: Stored) -> Rule:
        if place.integer() not in range(len(self.rules)):
            raise place.wrong("the place of an entry in the list of rules")
        return self.rules[place.integer()]

    def needs_answers(self, rule: Rule) -> bool:
        return needs_records(rule, self._game)

    def note(self, rule: Rule, m: int, site: Site, answer: Answer) -> None:
        found = record(rule, m, site, answer)
        self._answers.setdefault(rule.memory, {})[m, found.square, found.seen] = found

    def as_json(self) -> list[Json]:
        answers = (self._answers.get(rule.memory, {}).values() for rule in self.rules)
        return [
            rule_json(r, self._game, self.shape, a)
            for r, a in zip(self.rules, answers, strict=True)
        ]


def _version(game: Game[Any], rules: list[Json]) -> int:
    """The oldest format that holds the game, so that older releases open what they can."""
    parts = (game, *game.parts.values())
    steps = (step.since for part in parts for step in (*part.history, *part.undone))
    start = games.kind_of(game).codec.since(game) if game.shape.is_plain else 2
    return max(version_for(rules), 2 if game.record else 1, start, *steps)


def game_json(game: Game[Any]) -> Json:
    return shelved(game)[0]


def shelved(game: Game[Any]) -> tuple[Json, list[Rule]]:
    """A game's document, and the rule that each entry in its list of rules stands for."""
    kind, game = games.kind_of(game), game.copy()
    shelf = _RuleShelf(game.shape, kind.codec.rules_for, [])
    body = kind.codec.write(game, shelf)
    if isinstance(game, Versus) and isinstance(game.opponent, Computer):
        body["opponent"] = {name: getattr(game.opponent, name) for name in ("level", *_BUDGET)}
    body |= {"record": game.record.as_json()} if game.record else {}
    rules = shelf.as_json()
    head = {"format": FORMAT, "version": _version(game, rules), "game": kind.name}
    head |= {"n": game.n} if game.shape.is_plain else {"shape": asdict(game.shape)}
    return head | {"rules": rules} | body, shelf.rules


def read_shape(document: Stored, takes_shapes: bool = True) -> Grid:
    if not takes_shapes or "shape" not in document:
        return check_shape(document["n"].integer())
    stored = document["shape"]
    sides = stored["rows"].integer(), stored["columns"].integer()
    return Grid(*sides, stored["wrap"].truth(), stored["diagonals"].truth())


def read_game(
    document: Stored, reader: Callable[[Stored, str, Grid], Rule] = read_rule
) -> Game[Any]:
    """The game in a document, with each rule read by `reader`. Raises Damaged or a QuetError."""
    codecs = {kind.name: kind.codec for kind in games.KINDS}
    codec = codecs.get(document["game"].text())
    if codec is None:
        raise document["game"].wrong(f"one of {', '.join(codecs)}")
    shape, name = read_shape(document, codec.takes_shapes), codec.rules_for
    entries = document["rules"].each(MOST_STEPS + shape.top)
    shelf = _RuleShelf(
        shape, name, [as_rule(reader(entry, name, shape), name) for entry in entries]
    )
    game: Game[Any] = codec.read(document, shelf)
    if isinstance(game, Versus) and "opponent" in document:
        stored = document["opponent"]
        game.seat(Computer(stored["level"].text(), **{key: stored[key].value for key in _BUDGET}))
    if "record" in document:
        game.update_record(lambda _: read_record(document["record"]))
    return game
