"""Activity: what a class is playing. A file keeps it as data, and a cell lends it its functions."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from quetwidgets.core.game import Game
from quetwidgets.core.record import PracticeRecord
from quetwidgets.core.stored import Json, Stored
from quetwidgets.core.versus import Player, Versus
from quetwidgets.errors import InputError, QuetError
from quetwidgets.files.documents import game_json, read_game
from quetwidgets.files.resume import resumed
from quetwidgets.files.save import books_of
from quetwidgets.games import kind_of
from quetwidgets.players.channels import open_channel
from quetwidgets.players.computer import Computer
from quetwidgets.rules.rule import Rule

EVERYONE = ""
# A whole class may be waiting for it.
_COMPUTER = Computer("medium", seconds=0.25)


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


def rules_of(game: Game[Any]) -> dict[tuple[int, Any], Rule]:
    """A game's rules, by the place of their book and their key in it."""
    return {(i, key): rule for i, book in enumerate(books_of(game)) for key, rule in book.items()}


@dataclass(frozen=True)
class Activity:
    """What a class plays. `games` has one for EVERYONE, or one for each name.

    key       the same for the very same start
    likeness  the same for another run of the cell that made it, though the deal be new
    """

    games: Mapping[str, Game[Any]]
    pairs: bool
    practice: bool
    feedback: str
    key: str = ""
    likeness: str = ""

    @classmethod
    def of(cls, games: Mapping[str, Game[Any]], pairs: bool, practice: bool, feedback: str) -> Self:
        games = {name: kind_of(game).handed_out(game) for name, game in games.items()}
        for game in games.values():
            game.update_record(lambda _: PracticeRecord())
        found = cls(games, bool(pairs), bool(practice), feedback)
        open_channel(found.sample, feedback=feedback).close()  # It checks the feedback.
        if pairs and not isinstance(found.sample, Versus):
            raise InputError("pairs=True is for a game for two: an Arranging or an Alterations.")
        settings = {name: _setting(game) for name, game in games.items()}
        return replace(found, key=_digest(found.as_json()), likeness=_digest([settings, pairs]))

    @property
    def sample(self) -> Game[Any]:
        return next(iter(self.games.values()))

    @property
    def opponent(self) -> Player:
        return getattr(self.sample, "opponent", None) or _COMPUTER

    def game_for(self, name: str) -> Game[Any]:
        return self.games.get(name, self.sample).copy()

    def restore(self, document: Json, name: str) -> Game[Any]:
        """A pupil's stored game, with this activity's functions for their captions."""
        game = read_game(Stored(document))
        resumed(game, self.game_for(name), None)
        return game

    def dealt_again(self, document: Json | None) -> Json:
        """The game for a rematch. If there is a new deal, it keeps the rules that were written."""
        deal = kind_of(self.sample).deal
        if deal and document:
            with suppress(QuetError):  # No deal works under those rules.
                return game_json(deal(self.restore(document, EVERYONE), secrets.token_hex(4)))
        return game_json(self.game_for(EVERYONE))

    def lent_by(self, other: "Activity") -> Self:
        """This one as it was stored, with the functions and settings of the same cell's new run."""
        if other.likeness != self.likeness:
            return self
        games = {name: other.restore(game_json(game), name) for name, game in self.games.items()}
        return replace(self, games=games, practice=other.practice, feedback=other.feedback)

    def as_json(self) -> Json:
        return vars(self) | {"games": {name: game_json(game) for name, game in self.games.items()}}

    @classmethod
    def read(cls, stored: Stored) -> Self:
        games = {name: read_game(document) for name, document in stored["games"].items()}
        texts = {name: stored[name].text() for name in ("feedback", "key", "likeness")}
        return cls(games, stored["pairs"].truth(), stored["practice"].truth(), **texts)


def _setting(game: Game[Any]) -> list[object]:
    kind, labels = kind_of(game), [rule.label for rule in rules_of(game).values()]
    size = game.n if game.shape.is_plain else str(game.shape)
    return [kind.name, size, labels, kind.codec.setting(game)]
