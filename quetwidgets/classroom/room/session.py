"""Session: one game and those who play it. Its work is done on a thread, so it stalls nobody."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from quetwidgets.boards.channel import Channel
from quetwidgets.boards.panel import Handout
from quetwidgets.boards.seat import Seat
from quetwidgets.classroom.names import name_key
from quetwidgets.classroom.room.activity import COMPUTER, Activity
from quetwidgets.classroom.room.effort import Effort
from quetwidgets.classroom.room.process import GameResult
from quetwidgets.classroom.room.store import Store
from quetwidgets.classroom.tasks.task import Task
from quetwidgets.core.game import Game
from quetwidgets.core.score import Given, Score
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
_SLOW_SECONDS = 0.05
_TASKLESS = "The room's file holds another task than this homework's, so it was marked as a game."
# Threads share one interpreter, so a crowd of them would all finish last.
_turns = asyncio.Lock()


class _Summary(NamedTuple):
    """A game as it is to be stored, and what each player has earned by it."""

    game: Game[Any]
    document: Json
    scores: dict[int, Score]


class Session:
    """One game. `sitters` has the pupil who is each player; `name` picks the activity's game.

    All that the event loop may read is set here once a piece of work is stored: `document`,
    `efforts`, `views` and `scores`. A game needs no entry until it has changed.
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
        self.wishing: set[int] = set()
        """The pupils who have asked for a rematch."""
        self.sent: tuple[str, ...] = ()
        """The names of the rules that the teacher has sent since the room was opened."""
        self.troubles: dict[int, str] = {}
        self._game: Game[Any] | None = None
        self._kept: Game[Any] | None = None
        self._channels: dict[int, Channel] = {}
        self._players, self._seated = set[int](), set[int]()
        self._summary: _Summary | None = None
        self._scored_for: Activity | None = None
        self._prompted = -1
        self._revision, self._turn = 0, asyncio.Lock()

    @property
    def entry(self) -> str:
        return f"{self.activity.key}/{self.number}"

    @property
    def task(self) -> Task | None:
        return self.activity.tasks.get(name_key(self.name))

    def seating_json(self) -> Json:
        return {"name": self.name, "sitters": list(self.sitters.items()), "left": self.is_left}

    def deal(self, document: Json) -> Json:
        """Begin with this game in place of the activity's. Returns its entries."""
        self.document = document
        return self._entries(document, 0, self.efforts)

    def _entries(self, document: Json, revision: int, efforts: dict[int, Effort]) -> Json:
        stored = [effort.as_json() for effort in efforts.values()]
        return {f"game/{self.entry}": {"game": document, "revision": revision, "efforts": stored}}

    def recall(self, stored: Stored) -> None:
        self.document, self._revision = stored["game"].value, stored["revision"].integer()
        self.efforts = dict(enumerate(map(Effort.read, stored["efforts"].each(2, exactly=True)), 1))
        self.is_touched = any(effort.handled for effort in self.efforts.values())

    def player_of(self, pupil: int) -> int | None:
        return next((player for player, sitter in self.sitters.items() if sitter == pupil), None)

    @property
    def is_over(self) -> bool:
        return any(score.ended for score in self.scores.values())

    @property
    def is_scored(self) -> bool:
        return self._scored_for is self.activity and self.scores.keys() == self.sitters.keys()

    @property
    def is_thinking(self) -> bool:
        return any(channel.panel.job for channel in tuple(self._channels.values()))

    async def run(self, action: Action) -> bool:
        """Do an action, store it and draw it; or raise, and change nothing. True if stored."""
        async with self._turn:
            entries = await self._on_thread(self._attempt, action)
            try:
                if entries:
                    await asyncio.wrap_future(self._store.submit(entries))
            except FileError:
                await self._on_thread(self._take_back)
                raise
            self._keep()
            return bool(entries)

    @staticmethod
    async def run_at_all(
        sessions: list["Session"], action: Action, write: Callable[[Json], None]
    ) -> dict["Session", object]:
        """Do an action in idle sessions, and store it for all or for none. Returns the refusals."""
        attempts = (session._on_thread(session._attempt, action) for session in sessions)
        results = await asyncio.gather(*attempts, return_exceptions=True)
        done = {s: one for s, one in zip(sessions, results, strict=True) if isinstance(one, dict)}
        try:
            write({name: entry for one in done.values() for name, entry in one.items()})
        except Exception:
            await asyncio.gather(*(session._on_thread(session._take_back) for session in done))
            raise
        for session in done:
            session._keep()
        return {s: one for s, one in zip(sessions, results, strict=True) if s not in done}

    async def _on_thread(self, work: Callable[..., T], *arguments: object) -> T:
        self._players = set(self.sitters)  # A thread might see sitters that are not yet stored.
        async with _turns:
            piece = asyncio.get_running_loop().run_in_executor(None, work, *arguments)
            await asyncio.wait([piece], timeout=_SLOW_SECONDS)  # Slow work gives up its turn.
        return await piece

    def _attempt(self, action: Action) -> Json:
        """Do an action that may yet be taken back. Returns the entries that it needs."""
        self._new_efforts = dict(self.efforts)
        game = self._prepared()
        before = game.revision, [effort.counts for effort in self.efforts.values()]
        try:
            action(game)
            self._prompt_computer(game)
            if (game.revision, [effort.counts for effort in self._new_efforts.values()]) == before:
                return {}
            if any(len(part.history) > MOST_STEPS for part in (game, *game.parts.values())):
                raise FileError(f"A game in a room can have at most {MOST_STEPS:,} steps.")
            self._summary = self._summed_up(game)
            return self._entries(self._summary.document, game.revision, self._new_efforts)
        except Exception:
            self._take_back()
            raise

    def _keep(self) -> None:
        """Make the last attempt known, now that it is stored."""
        # A newcomer may have been given a seat meanwhile, and with it a fresh effort.
        self.efforts = self.efforts | {p: self._new_efforts[p] for p in self._players}
        if self._summary:
            self._publish(self._summary)
        self._draw()

    def _publish(self, summary: _Summary) -> None:
        for player in (p for p, score in self.scores.items() if score.waits):
            self.active[player] = time.monotonic()  # Waiting for a partner is not idling.
        (self._kept, self.document, self.scores), self._summary = summary, None

    def _take_back(self) -> None:
        self._close(*self._channels)
        self._game, self._summary, self._seated = self._kept, None, set()
        self._new_efforts = dict(self.efforts)
        self._prepared()
        self._draw()

    def _draw(self) -> None:
        self.views = {p: (channel.view, channel.glyphs) for p, channel in self._channels.items()}

    def _prepared(self) -> Game[Any]:
        """The game, with its channels open. Its revision is the file's: resent moves name it."""
        game = self._game
        if game is None:
            if self.document is None:
                game = self.activity.start_for(self.name).copy()
            else:
                game = self.activity.restore(self.document, self.name)
            self._game, game.revision = game, self._revision
        if self._players != self._seated:
            self._close(*self._channels)
            seats, revision = {1: Seat.BOTH}, game.revision
            if isinstance(game, Versus):
                # No pupil owns a game for two, so none can undo a loss or change its rules.
                game.seat(None if 2 in self._players else self.activity.opponent)
                seats = {1: Seat.ONE} | ({2: Seat.TWO} if 2 in self._players else {})
            game.revision, self._seated, self._prompted = revision, self._players, -1
            self._channels = {player: self._open(game, seat) for player, seat in seats.items()}
            self._prompt_computer(game)
            self._scored_for = None
        if self._scored_for is not (activity := self.activity):
            self._publish(self._summed_up(game))
            self._scored_for = activity
        if self.is_watched and ONLOOKER not in self._channels:
            self._channels = self._channels | {ONLOOKER: self._open(game, Seat.SPECTATOR)}
        elif not self.is_watched:
            self._close(ONLOOKER)
        return game

    def _open(self, game: Game[Any], seat: Seat) -> Channel:
        feedback, practice = self.activity.feedback, self.activity.practice
        is_large = seat is Seat.SPECTATOR
        handout = Handout(self._start, len(self._players) == 1 and not is_large)
        task, settings = self.task, self.activity.settings
        panel = partial(task.board, settings) if task and settings else None
        options: Json = {"practice": practice, "computer": None, "handout": handout, "panel": panel}
        return open_channel(game, seat, feedback, is_large, **options)

    def _start(self) -> Game[Any]:
        return self.activity.start_for(self.name)

    def _prompt_computer(self, game: Game[Any]) -> None:
        """Once in each position, let the computer think for a seat that no pupil has."""
        if not isinstance(game, Versus) or game.revision == self._prompted:
            return
        self._prompted, channel = game.revision, self._channels[1]
        if game.to_move in (None, *self._players) or channel.panel.job:
            return
        channel.settle()
        if game.to_move == 1:  # A game's own opponent plays only player 2.
            channel.panel.start("Thinking", COMPUTER.think(game), partial(game.play, reply=False))

    def _close(self, *players: int) -> None:
        for player in self._channels.keys() & set(players):
            self._channels[player].close()
        self._channels = {p: channel for p, channel in self._channels.items() if p not in players}

    def _summed_up(self, game: Game[Any]) -> _Summary:
        scores = {player: self._earned(game, player) for player in sorted(self._players)}
        return _Summary(game.copy(), game_json(game), scores)

    def _earned(self, game: Game[Any], player: int) -> Score:
        """What a player's own work earns: by their task, or else by the kind of game."""
        told, settings = self._new_efforts[player].told, self.activity.settings
        score = kind_of(game).score(game, player, Given(self._start(), told))
        if self.task and settings:
            earned = self.task.judge_game(game, settings, told)
            is_solved = earned.result == "solved"
            return earned._replace(
                words=f"{earned.score} of {earned.best} points",
                ended=is_solved or score.ended,
                squares=score.squares,
            )
        if settings:
            score = score._replace(doubt=_TASKLESS)
        concepts = self._channels[player].panel.concepts()
        record = game.record.of(player if isinstance(game, Versus) else 0)
        for name, tries in record.concepts.items():
            concepts[name] = concepts.get(name, True) and not tries.wrong
        return score._replace(concepts=tuple(concepts.items()))

    def handle(self, player: int, message: Json) -> None:
        """Carry out a player's intent, within `run`. A ticket that was sent again counts once."""
        effort, ticket = self._new_efforts[player], str(message.get("id"))[:40]
        if ticket in effort.handled or player not in self._players:
            return
        channel = self._channels[player]
        panel = channel.panel
        self.active[player], before, refusals = time.monotonic(), panel.standing(), panel.refusals
        channel.receive(message)
        effort = effort.after(ticket, before, panel.standing(), panel.refusals > refusals)
        if message.get("do") == "hint":
            effort = replace(effort, hints=effort.hints + 1, told=effort.told | panel.told)
        self._new_efforts[player] = effort

    def played(self, player: int) -> GameResult:
        effort = self.efforts[player]
        return GameResult(self.scores[player], effort.hints, effort.solves, len(effort.told))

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
