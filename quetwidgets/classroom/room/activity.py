"""Activity: what a class is playing. A file keeps it as data, and a cell lends it its functions."""

import hashlib
import json
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Self

from quetwidgets.classroom.homework.homework import Homework
from quetwidgets.classroom.homework.manifest import read_settings
from quetwidgets.classroom.names import name_key
from quetwidgets.classroom.room.roll import Roll
from quetwidgets.classroom.tasks.kinds import TASKS
from quetwidgets.classroom.tasks.task import Settings, Task, Unsolved
from quetwidgets.core.game import Game
from quetwidgets.core.record import PracticeRecord
from quetwidgets.core.stored import Json, Stored
from quetwidgets.core.versus import Player, Versus
from quetwidgets.errors import InputError, QuetError
from quetwidgets.files.documents import game_json, read_game
from quetwidgets.files.resume import resumed
from quetwidgets.files.rules_in_play import books_of
from quetwidgets.games import kind_of
from quetwidgets.players.channels import open_channel
from quetwidgets.players.computer import Computer
from quetwidgets.rules.rule import Rule

EVERYONE = ""
# A whole class may be waiting for it.
COMPUTER = Computer("medium", seconds=0.25)

Revision = dict[tuple[int, Any], Rule]
"""Rules by the place of their book, and their key in it."""


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


def rules_of(game: Game[Any]) -> Revision:
    return {(i, key): rule for i, book in enumerate(books_of(game)) for key, rule in book.items()}


@dataclass(frozen=True)
class Activity:
    """What a class plays. `games` has one for EVERYONE, or one for each name's key.

    signs     for each game, the digests of its start: as it was set, and after each rule sent
    key       what it is kept under; until it is kept, the same for the very same start
    likeness  the same for another run of the cell that made it
    is_drawn  whether it had no seed, so that such a run gives other games
    is_again  whether the teacher has set this very object before
    tasks     a homework's, by the keys of `games`. Each sets a board, and judges by `settings`.
    """

    games: Mapping[str, Game[Any]]
    pairs: bool
    practice: bool
    feedback: str
    signs: Mapping[str, list[str]]
    key: str
    likeness: str
    roll: Roll = field(default_factory=Roll)
    is_drawn: bool = False
    is_again: bool = False
    tasks: Mapping[str, Task] = field(default_factory=dict)
    settings: Settings | None = None

    @classmethod
    def of(cls, games: Mapping[str, Game[Any]], pairs: bool, practice: bool, feedback: str) -> Self:
        first, pairs = next(iter(games.values())), bool(pairs)
        games = {name_key(name): kind_of(game).handed_out(game) for name, game in games.items()}
        for game in games.values():
            game.update_record(lambda _: PracticeRecord())
        open_channel(first.copy(), feedback=feedback).close()  # It checks the feedback.
        if pairs and not isinstance(first, Versus):
            raise InputError("pairs=True is for a game for two: an Arranging or an Alterations.")
        signs = {name: [sign_of(game)] for name, game in games.items()}
        key = likeness = digest([signs, pairs])
        if first.lot:
            edits = [step for step in first.history[first.lot[1] :] if step.edits is not None]
            likeness = digest([_plain([first.lot[0], first.shape, edits], _gist_in(first)), pairs])
        found = cls(games, pairs, bool(practice), feedback, signs, key, likeness)
        return replace(found, is_drawn=bool(first.lot))

    @classmethod
    def of_homework(cls, homework: Homework) -> Self:
        settings, is_drawn = homework.settings, homework.is_drawn
        tasks = {name_key(one.name): one.task for one in homework.assignments}
        games = {name: task.game() for name, task in tasks.items()}
        found = cls.of(games, False, settings.practice, settings.feedback)
        # It is the same homework with a pupil more or less.
        drawn_from = is_drawn and (settings.rules.text or True)
        likeness = digest(
            [settings.title, settings.description, drawn_from or settings.seed, False]
        )
        roll = Roll(one.pupil for one in homework.assignments)
        return replace(
            found, likeness=likeness, roll=roll, is_drawn=is_drawn, tasks=tasks, settings=settings
        )

    @property
    def sample(self) -> Game[Any]:
        return next(iter(self.games.values()))

    @property
    def has_rivals(self) -> bool:
        """Whether it is a game for two. A homework's ending has only set replies."""
        return isinstance(self.sample, Versus) and not self.settings

    @property
    def opponent(self) -> Player:
        return getattr(self.sample, "opponent", None) or COMPUTER

    @property
    def frame(self) -> str:
        """What stays the same when only a rule is changed."""
        return digest([_plain(self.sample.position, lambda rule: str(None)), self.pairs])

    def with_names(self, names: list[str]) -> Self:
        """With these names in place of its roll's."""
        pairs = list(zip(self.roll.pupils, names, strict=True))
        keys = {name_key(pupil.name): name_key(name) for pupil, name in pairs}

        def moved(by_name: Mapping[str, Any]) -> dict[str, Any]:
            return {keys.get(key, key): value for key, value in by_name.items()}

        games, signs, tasks = map(moved, (self.games, self.signs, self.tasks))
        roll = Roll(replace(pupil, name=name) for pupil, name in pairs)
        return replace(self, games=games, signs=signs, tasks=tasks, roll=roll)

    def start_for(self, name: str) -> Game[Any]:
        return self.games.get(name_key(name)) or self.sample

    def is_for(self, dealt_to: str, name: str) -> bool:
        """Whether a game that was dealt under one name counts for a pupil who now has this one."""
        return self.pairs or self.start_for(dealt_to) is self.start_for(name)

    def restore(self, document: Json, name: str) -> Game[Any]:
        """A pupil's stored game, with this activity's functions for their captions."""
        game = read_game(Stored(document))
        resumed(game, self.start_for(name).copy(), None)
        return game

    def dealt_again(self, document: Json | None) -> Json:
        """The game for a rematch. If there is a new deal, it keeps the rules that were written."""
        deal = kind_of(self.sample).deal
        if deal and document:
            with suppress(QuetError):  # No deal works under those rules.
                return game_json(deal(self.restore(document, EVERYONE), secrets.token_hex(4)))
        return game_json(self.sample)

    def revised(self, game: Game[Any]) -> Self:
        """With this start, which differs by the rules that were sent."""
        signs = [*dict.fromkeys([*self.signs[EVERYONE], sign_of(game)])]
        return replace(self, games={EVERYONE: game}, signs={EVERYONE: signs})

    def changes_from(self, other: "Activity") -> Revision:
        """The rules in which it differs from another."""
        gist, old = _gist_in(self.sample), rules_of(other.sample)
        new = rules_of(self.sample).items() if EVERYONE in self.games else ()
        return {at: rule for at, rule in new if at not in old or gist(rule) != gist(old[at])}

    def taking_up(self, kept: "Activity") -> Self:
        """The kept one's games, with this one's functions and settings, and any new pupil's."""
        games, tasks = dict(self.games), dict(self.tasks)
        for name, game in kept.games.items():
            if self.signs.get(name) == kept.signs[name] and name in tasks:
                continue
            if name in kept.tasks:
                games[name], tasks[name] = game, kept.tasks[name]
                continue
            games[name] = self.restore(game_json(game), name)
            tasks.pop(name, None)  # Older files kept no tasks, and the cell's is for another game.
            if isinstance(lent := games[name], Versus):
                lent.seat(getattr(self.sample, "opponent", None))
        signs = {**self.signs, **kept.signs}
        return replace(self, games=games, tasks=tasks, signs=signs, key=kept.key)

    def as_json(self) -> Json:
        names = ("pairs", "practice", "feedback", "signs", "key", "likeness")
        games = {name: game_json(game) for name, game in self.games.items()}
        found = {name: getattr(self, name) for name in names} | {"games": games}
        if self.settings:
            found["homework"] = self.settings.as_json()
            found["tasks"] = {name: task.details() for name, task in self.tasks.items()}
        return found

    @classmethod
    def read(cls, stored: Stored) -> Self:
        games = {name_key(name): read_game(game) for name, game in stored["games"].items()}
        pairs, practice = (stored[name].truth() for name in ("pairs", "practice"))
        feedback, key, likeness = (stored[name].text() for name in ("feedback", "key", "likeness"))
        found = cls(games, pairs, practice, feedback, signs_in(stored), key, likeness)
        if "homework" not in stored:
            return found
        settings, tasks = read_settings(stored["homework"]), {}
        for name, details in stored["tasks"].items():
            try:
                tasks[name] = TASKS[settings.task].read(games[name], details, settings)
            except (KeyError, Unsolved):
                raise details.wrong("the solution of a pupil's task") from None
            games[name] = tasks[name].game().copy()
        return replace(found, tasks=tasks, settings=settings)


def signs_in(stored: Stored) -> dict[str, list[str]]:
    """A stored activity's signs. Version 1 kept none, but its games show what was sent."""
    if "signs" in stored:
        return {
            name: [s.text() for s in some.each(10**6)] for name, some in stored["signs"].items()
        }
    games = {name_key(name): read_game(game) for name, game in stored["games"].items()}
    return {
        name: [sign_of(game, at) for at in game.positions[len(game.course) - 1 :]]
        for name, game in games.items()
    }


def sign_of(game: Game[Any], position: object = None) -> str:
    parts = [part.position for part in game.parts.values()]
    return digest(_plain([kind_of(game).name, position or game.position, parts], _gist_in(game)))


def _gist_in(game: Game[Any]) -> Callable[[Rule], object]:
    """What tells this game's rules apart, and is the same in a file."""
    tests = kind_of(game).codec.rules_for == "arranging"

    def gist(rule: Rule) -> object:
        numbers = range(game.shape.top if tests and not (rule.recipe or rule.reads_board) else 0)
        return [rule.label.replace(" ", ""), [bool(rule.test(k + 1).value) for k in numbers]]

    return gist


def _plain(thing: Any, gist: Callable[[Rule], object]) -> object:
    """Positions or steps, as JSON."""
    if isinstance(thing, Rule):
        return gist(thing)
    if is_dataclass(thing):
        thing = [getattr(thing, part.name) for part in fields(thing)]
    if isinstance(thing, tuple | list | frozenset):
        return [_plain(x, gist) for x in (sorted(thing) if isinstance(thing, frozenset) else thing)]
    return hex(thing) if type(thing) is int else str(thing)
