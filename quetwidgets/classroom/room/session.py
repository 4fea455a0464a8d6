"""Session: one game and those who play it. Its work is done on a thread, so it stalls nobody."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

from quetwidgets.boards.channel import Channel
from quetwidgets.boards.seat import Seat
from quetwidgets.classroom.room.activity import Activity
from quetwidgets.classroom.room.process import GameResult
from quetwidgets.classroom.room.store import Store
from quetwidgets.core.game import Game
from quetwidgets.core.score import Score
from quetwidgets.core.stored import Json, Stored
from quetwidgets.core.versus import Versus
from quetwidgets.errors import FileError
from quetwidgets.files.documents import game_json
from quetwidgets.games import kind_of
from quetwidgets.players.channels import open_channel

T = TypeVar("T")
Action = Callable[[Game[Any]], object]
ONLOOKER = 0
MOST_STEPS = 3000
"""Each move stores the whole game, so one that never ends would grow slow."""
_MOST_REMEMBERED = 100
_COUNTS = ("slips", "streak", "hints", "solves")
_SOLVING = {"solve", "explain", "rate"}


@dataclass
class Effort:
    """A player's slips and help. `streak` is since the last good move; `handled` has tickets."""

    slips: int = 0
    streak: int = 0
    hints: int = 0
    solves: int = 0
    handled: list[str] = field(default_factory=list)


class Session:
    """One game. `sitters` has the pupil who is each player; `name` picks the activity's game.

    All that the event loop may read is set here once a piece of work is stored: `document`,
    `efforts`, `views`, `scores` and `missed`. A game needs no entry until it has changed.
    """

    def __init__(self, number: int, activity: Activity, name: str, store: Store) -> None:
        self.number, self.activity, self.name, self._store = number, activity, name, store
        self.sitters: dict[int, int] = {}
        self.is_left, self.is_watched, self.is_touched = False, False, False
        self.document: Json | None = None
        self.efforts = self._new_efforts = {1: Effort(), 2: Effort()}
        self.active = dict.fromkeys((1, 2), time.monotonic())
        self.views: dict[int, tuple[str, dict[str, str]]] = {}
        self.scores: dict[int, Score] = {}
        self.missed: dict[int, Counter[str]] = {}
        self.troubles: dict[int, str] = {}
        self._game: Game[Any] | None = None
        self._kept: Game[Any] | None = None
        self._channels: dict[int, Channel] = {}
        self._players: set[int] = set()
        self._revision, self._turn = 0, asyncio.Lock()

    @property
    def entry(self) -> str:
        return f"{self.activity.key}/{self.number}"

    def seating_json(self) -> Json:
        return {"name": self.name, "sitters": list(self.sitters.items()), "left": self.is_left}

    def deal(self, document: Json) -> Json:
        """Begin with this game in place of the activity's. Returns its entries."""
        self.document = document
        return self._entries(document, 0)

    def _entries(self, document: Json, revision: int) -> Json:
        efforts = [*map(asdict, self._new_efforts.values())]
        return {f"game/{self.entry}": {"game": document, "revision": revision, "efforts": efforts}}

    def recall(self, stored: Stored) -> None:
        self.document, self._revision = stored["game"].value, stored["revision"].integer()
        for player, effort in enumerate(stored["efforts"].each(2, exactly=True), 1):
            counts = {name: effort[name].integer() for name in _COUNTS}
            handled = [ticket.text() for ticket in effort["handled"].each(_MOST_REMEMBERED)]
            self.efforts[player] = Effort(**counts, handled=handled)
        self.is_touched = bool(self.efforts[1].handled)

    @property
    def is_thinking(self) -> bool:
        return any(channel.panel.job for channel in tuple(self._channels.values()))

    async def run(self, action: Action) -> bool:
        """Do an action, store it and draw it; or raise, and change nothing. True if stored."""
        async with self._turn:
            return await self._on_thread(self._do, action)

    @staticmethod
    async def run_at_all(
        sessions: list["Session"], action: Action, write: Callable[[Json], None]
    ) -> list[BaseException]:
        """Do an action in idle sessions, and store it for all or for none. Returns the refusals."""
        attempts = (session._on_thread(session._attempt, action) for session in sessions)
        results = await asyncio.gather(*attempts, return_exceptions=True)
        done = {d: one for d, one in zip(sessions, results, strict=True) if isinstance(one, dict)}
        try:
            write({name: entry for one in done.values() for name, entry in one.items()})
        except Exception:
            await asyncio.gather(*(session._on_thread(session._take_back) for session in done))
            raise
        await asyncio.gather(
            *(session._on_thread(session._keep, one) for session, one in done.items())
        )
        return [result for result in results if isinstance(result, BaseException)]

    async def _on_thread(self, work: Callable[..., T], *arguments: object) -> T:
        self._players = set(self.sitters)  # A thread might see sitters that are not yet stored.
        return await asyncio.to_thread(work, *arguments)

    def _do(self, action: Action) -> bool:
        entries = self._attempt(action)
        try:
            self._store.put(entries)
        except FileError:
            self._take_back()
            raise
        self._keep(entries)
        return bool(entries)

    def _attempt(self, action: Action) -> Json:
        """Do an action that may yet be taken back. Returns the entries that it needs."""
        game = self._prepared()
        self._new_efforts = {player: replace(effort) for player, effort in self.efforts.items()}
        before = game.revision, _counts(self.efforts)
        try:
            action(game)
            if (game.revision, _counts(self._new_efforts)) == before:
                return {}
            if any(len(part.history) > MOST_STEPS for part in (game, *game.parts.values())):
                raise FileError(f"A game in a room can have at most {MOST_STEPS:,} steps.")
            return self._entries(game_json(game), game.revision)
        except Exception:
            self._take_back()
            raise

    def _keep(self, entries: Json) -> None:
        self.efforts = self._new_efforts
        for entry in entries.values():
            self._sum_up(entry["game"])
        self._draw()

    def _take_back(self) -> None:
        self._close(*self._channels)
        self._game = self._kept
        self._prepared()
        self._draw()

    def _draw(self) -> None:
        self.views = {p: (channel.view, channel.glyphs) for p, channel in self._channels.items()}

    def _prepared(self) -> Game[Any]:
        """The game, with its channels open. Its revision is the file's: resent moves name it."""
        game = self._game
        if game is None:
            if self.document is None:
                game = self.activity.game_for(self.name)
            else:
                game = self.activity.restore(self.document, self.name)
            self._game, game.revision = game, self._revision
        if self._players != self._channels.keys() - {ONLOOKER}:
            self._close(*self._channels)
            is_pair, revision = 2 in self._players, game.revision
            if isinstance(game, Versus):
                game.seat(None if is_pair else self.activity.opponent)
                game.revision = revision
            seats = {1: Seat.ONE, 2: Seat.TWO} if is_pair else {1: Seat.BOTH}
            self._channels = {player: self._open(game, seat) for player, seat in seats.items()}
            self._channels[1].settle()
            self._sum_up(game_json(game))
        if self.is_watched and ONLOOKER not in self._channels:
            self._channels = self._channels | {ONLOOKER: self._open(game, Seat.SPECTATOR)}
        elif not self.is_watched:
            self._close(ONLOOKER)
        return game

    def _open(self, game: Game[Any], seat: Seat) -> Channel:
        feedback, practice = self.activity.feedback, self.activity.practice
        is_large = seat is Seat.SPECTATOR
        return open_channel(game, seat, feedback, is_large, practice=practice, computer=None)

    def _close(self, *players: int) -> None:
        for player in self._channels.keys() & set(players):
            self._channels[player].close()
        self._channels = {p: channel for p, channel in self._channels.items() if p not in players}

    def _sum_up(self, document: Json) -> None:
        game = self._game
        assert game
        self._kept, self.document = game.copy(), document
        scores = {player: kind_of(game).score(game, player) for player in sorted(self._players)}
        for player, score in scores.items():
            record = game.record.of(player if isinstance(game, Versus) else 0)
            wrong = Counter({name: tries.wrong for name, tries in record.concepts.items()})
            self.missed = self.missed | {player: wrong | Counter(score.broken)}
            if player in self.scores and self.scores[player].waits:
                self.active[player] = time.monotonic()  # Waiting for a partner is not idling.
        self.scores = scores

    def handle(self, player: int, message: Json) -> None:
        """Carry out a player's intent, within `run`. A ticket that was sent again counts once."""
        channel, ticket = self._channels[player], str(message.get("id"))[:40]
        effort, game = self._new_efforts[player], channel.game
        if ticket in effort.handled:
            return
        effort.handled = [*effort.handled, ticket][-_MOST_REMEMBERED:]
        self.active[player], before, told = time.monotonic(), game.revision, _slip_in(channel)
        channel.receive(message)
        slip, do = _slip_in(channel), str(message.get("do"))
        if slip and slip != told:
            effort.slips, effort.streak = effort.slips + 1, effort.streak + 1
        elif do == "hint" or do in _SOLVING:
            effort.hints += do == "hint"
            effort.solves += do in _SOLVING
        elif not slip and game.revision != before:
            effort.streak = 0

    def played(self, player: int) -> GameResult:
        effort, missed = self.efforts[player], tuple(self.missed[player])
        return GameResult(self.scores[player], effort.hints, effort.solves, missed, self.document)

    def look(self, message: Json) -> None:
        """Carry out an intent from the wall's large board, within `run`."""
        if ONLOOKER in self._channels:
            self._channels[ONLOOKER].receive(message)

    def think(self, tells: bool, _: Game[Any]) -> None:
        """Give the long work a slice of time, within `run`, and perhaps show how it goes."""
        for channel in self._channels.values():
            if channel.panel.job and tells:
                channel.receive({"do": "hello"})
            elif channel.panel.job:
                channel.advance()


def _counts(efforts: dict[int, Effort]) -> list[int]:
    return [getattr(effort, name) for effort in efforts.values() for name in _COUNTS]


def _slip_in(channel: Channel) -> str:
    notice = json.loads(channel.view)["notice"]
    return str(notice["text"]) if notice and notice["tone"] == "bad" else ""
