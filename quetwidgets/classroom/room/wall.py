"""The teacher's wall: what it shows, and what the teacher can do from it."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from quetwidgets.arithmetic.integers import whole
from quetwidgets.boards.parts import Intent
from quetwidgets.classroom.room.activity import Revision
from quetwidgets.classroom.room.admission import Admission
from quetwidgets.classroom.room.dispatcher import Dispatcher, with_view
from quetwidgets.classroom.room.seats import Participant
from quetwidgets.classroom.room.session import ONLOOKER, Session
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.errors import InputError, QuetError
from quetwidgets.files.rules_in_play import books_of
from quetwidgets.words import counted, listing

STUCK_SECONDS, STUCK_SLIPS = 60, 3
_MOST_MISSED = 4
_IDLE_STEP = 15  # Seconds. A wall that changed with every one would never be still.
_REDRAWN = (
    "This game has no seed, so the class goes on with the one that was drawn before. For a new "
    "one, give room.start another draw."
)
_DOUBT = "These pupils were here before. Unless they go on, a newcomer begins a new class."


class Wall:
    """The teacher's view. An intent {"do": "x"} calls `do_x`, and `watchers` hear when to look."""

    def __init__(self, dispatcher: Dispatcher, admission: Admission) -> None:
        self._dispatcher, self._seating, self._admission = dispatcher, dispatcher.seating, admission
        self.watchers: set[Callable[[], None]] = set()
        self.revision: Revision = {}
        self._notice = ""
        self._redrawn = ""  # The activity that is played in place of the cell's new draw.
        self._large: Session | None = None
        dispatcher.on_change = lambda session: self.tell() if session is self._large else None

    def tell(self) -> None:
        for watcher in tuple(self.watchers):
            watcher()

    async def keep_time(self) -> None:
        while True:
            await asyncio.sleep(0.5)
            self.tell()

    async def catch_up(self) -> None:
        """With a new activity, send any rule that the teacher's own game has gained since."""
        given, activity = self._seating.given, self._seating.activity
        self.revision, self._notice = {}, ""
        if given.is_drawn and not activity.key.endswith(given.key):
            self._redrawn = activity.key
        elif given.is_again:
            self.revision = await asyncio.to_thread(given.changes_from, activity)
        if self.revision:
            await self.handle({"do": "send"})

    def _entrance(self) -> Json:
        admission = self._admission
        found = {"address": admission.address, "code": admission.keys.code, "note": admission.note}
        return found | {"qr": _qr_rows(admission.url), "choices": admission.choices}

    def _class_note(self) -> str:
        """What the teacher should know, while it may be the same class as before or another."""
        dispatcher = self._dispatcher
        if dispatcher.parted is None:
            return _DOUBT if dispatcher.is_in_doubt else ""
        pupils = self._seating.members(dispatcher.parted)
        waiting = sum(bool(dispatcher.devices[pupil.number]) for pupil in pupils)
        still = f", with {counted(waiting, 'page')} still open" if waiting else ""
        return f"A new class has begun. The last one is kept apart{still}."

    def _missed(self) -> list[tuple[str, int, int]]:
        """The most missed concepts: how many pupils slipped on each, and how many have met it."""
        tries = defaultdict[str, dict[int, bool]](dict)
        here = {pupil.number for pupil in self._seating.pupils}
        for session in self._seating.sessions:
            for player, score in session.scores.items():
                pupil = session.sitters.get(player, -1)
                for concept, right in score.concepts if pupil in here else ():
                    tries[concept][pupil] = tries[concept].get(pupil, True) and right
        counts = [(name, [*met.values()].count(False), len(met)) for name, met in tries.items()]
        return sorted((c for c in counts if c[1]), key=lambda c: (-c[1], c[2], c[0]))[:_MOST_MISSED]

    def text(self) -> str:
        dispatcher, large = self._dispatcher, self._large
        trouble = dispatcher.store.trouble
        notice = self._notice if trouble in self._notice else f"{trouble} {self._notice}".strip()
        notice = notice or (_REDRAWN if self._redrawn == self._seating.activity.key else "")
        state: Json = {"paused": dispatcher.is_paused, "notice": notice}
        if large in self._seating.open_sessions and large and ONLOOKER in large.views:
            # It is for the projector, so it holds no name.
            view, glyphs = large.views[ONLOOKER]
            if trouble:
                view = json.dumps(json.loads(view) | {"notice": {"tone": "bad", "text": trouble}})
            return with_view(state | {"glyphs": glyphs}, view)
        tiles = [self._tile(session) for session in self._seating.open_sessions]
        tiles.sort(key=lambda tile: -max(pupil["stuck"] for pupil in tile["pupils"]))
        unseated = [
            p.name for p in self._seating.pupils if p.seal and not self._seating.place_of(p)
        ]
        state |= {
            "entrance": self._entrance(),
            "locked": dispatcher.is_locked,
            "pairs": self._seating.activity.pairs,
            "tiles": tiles,
            "classes": self._class_note(),
            "awaited": self._seating.awaited + unseated,
            "missed": self._missed(),
            "offer": f"Send {listing(self._names(), most=3)} to all" if self.revision else "",
        }
        return with_view(state, "")

    def _names(self) -> list[str]:
        books = books_of(self._seating.activity.sample)
        return [f"{books[book].noun} {key}" for book, key in self.revision]

    def _tile(self, session: Session) -> Json:
        squares = next((score.squares for score in session.scores.values()), ())
        pupils = [self._line(session, player) for player in session.sitters]
        columns = session.activity.sample.shape.columns
        return {"session": session.number, "squares": squares, "columns": columns, "pupils": pupils}

    def _line(self, session: Session, player: int) -> Json:
        pupil, effort = self._seating.pupil(session.sitters[player]), session.efforts[player]
        score, here = session.scores.get(player), bool(self._dispatcher.devices[pupil.number])
        is_due = bool(score and not (score.ended or score.waits or self._dispatcher.is_paused))
        seconds = int(time.monotonic() - session.active[player]) if is_due else 0
        idle = seconds // _IDLE_STEP * _IDLE_STEP
        need = max(idle / STUCK_SECONDS, effort.streak / STUCK_SLIPS) if is_due and here else 0
        return {
            "pupil": pupil.number,
            "name": pupil.name,
            "here": here,
            "words": score.words if score else "",
            "done": bool(score and score.ended),
            "slips": effort.slips,
            "hints": effort.hints + effort.solves,
            "idle": idle,
            "stuck": need if need >= 1 else 0,
        }

    async def handle(self, message: object) -> None:
        """Carry out the teacher's intent. It never raises: the wall says what went wrong."""
        fields = message if isinstance(message, dict) else {}
        if action := getattr(self, f"do_{fields.get('do')}", None):
            self._notice = self._redrawn = ""
            try:
                await action(Intent(fields))
            except QuetError as error:
                self._notice = str(error)
        elif (session := self._large) and fields.get("do") != "hello":
            await self._dispatcher.work(session, lambda _: session.look(fields))
        self.tell()

    def _pupil(self, intent: Intent) -> Participant:
        found = [pupil for pupil in self._seating.pupils if str(pupil.number) == intent["pupil"]]
        if not found:
            raise InputError("That pupil is no longer in the room.")
        return found[0]

    async def do_pause(self, intent: Intent) -> None:
        with self._dispatcher.rearranging() as change:
            self._dispatcher.switch(change, is_paused=intent["on"] == "true")
        for session in self._seating.open_sessions:
            session.active = dict.fromkeys(session.active, time.monotonic())

    async def do_lock(self, intent: Intent) -> None:
        with self._dispatcher.store.changing() as change:
            self._dispatcher.switch(change, is_locked=intent["on"] == "true")

    async def do_address(self, intent: Intent) -> None:
        if intent["address"] not in self._admission.choices:
            raise InputError("This computer does not have that address. Choose another.")
        with self._dispatcher.store.changing() as change:
            self._dispatcher.switch(change, address=intent["address"])
            change.set(self._admission, chosen=intent["address"])

    async def do_next(self, _: Intent) -> None:
        if self._seating.pupils:
            with self._dispatcher.rearranging() as change:
                self._dispatcher.next_class(change)

    async def do_same(self, _: Intent) -> None:
        await self._dispatcher.same_class()

    async def do_apart(self, intent: Intent) -> None:
        """Take the teacher's word that this is not the class that was here before."""
        if self._dispatcher.is_in_doubt:
            await self.do_next(intent)
        self._dispatcher.parted = None

    async def do_pair(self, _: Intent) -> None:
        if self._seating.activity.pairs:
            with self._dispatcher.rearranging() as change:
                self._seating.pair_again(change, self._dispatcher.present)

    async def do_rename(self, intent: Intent) -> None:
        with self._dispatcher.rearranging() as change:
            self._seating.rename(change, self._pupil(intent), intent["name"])

    async def do_remove(self, intent: Intent) -> None:
        pupil = self._pupil(intent)
        with self._dispatcher.rearranging() as change:
            self._seating.remove(change, pupil)
        self._dispatcher.dismiss(pupil, "Your teacher has taken you out of the room.")

    async def do_free(self, intent: Intent) -> None:
        pupil = self._pupil(intent)
        with self._dispatcher.store.changing() as change:
            self._seating.free(change, pupil)
        self._dispatcher.is_in_doubt = False  # The teacher awaits this pupil.
        self._dispatcher.dismiss(pupil, "Your teacher has freed this seat. Join again to go on.")
        self._notice = "The seat is free. Whoever joins under that name goes on with its work."

    async def do_enlarge(self, intent: Intent) -> None:
        await self.do_shrink(intent)
        sessions = self._seating.sessions
        number = whole(intent["session"], "The session", 0, len(sessions) - 1)
        session = self._large = sessions[number]
        session.is_watched = True
        await self._dispatcher.settled([session])

    async def do_shrink(self, _: Intent) -> None:
        if self._large:
            self._large.is_watched, self._large = False, None

    async def do_send(self, _: Intent) -> None:
        self._notice = await self.send_rules()

    async def send_rules(self) -> str:
        """Give every game that is still going the teacher's new rules. Says how that went."""
        await self._dispatcher.scored()  # So that it is known which games are over.
        try:
            async with self._dispatcher.standing_still():
                return await self._send_rules() if self.revision else "No rule has changed."
        finally:
            self._dispatcher.show_all()
            await self._dispatcher.scored()

    async def _send_rules(self) -> str:
        revision, names, seating = dict(self.revision), self._names(), self._seating
        start, aside = seating.activity.sample.copy(), ""
        try:
            await asyncio.to_thread(_assign, revision, start)
        except QuetError as error:
            aside = f" A new game will not have it: {error}"

        def write(entries: Json) -> None:
            with self._dispatcher.store.changing() as change:
                change.entries |= entries
                if not aside:
                    seating.revise(change, start)

        sessions = [one for one in seating.open_sessions if not one.is_over]
        refusals = await Session.run_at_all(sessions, partial(_assign, revision), write)
        self.revision = {at: r for at, r in self.revision.items() if r is not revision.get(at)}
        for session in (took := [one for one in sessions if one not in refusals]):
            session.sent += tuple(names)
        if refusals:
            aside = f" {len(refusals)} could not take it: {next(iter(refusals.values()))}"
        return f"Sent {listing(names, most=3)} to {counted(len(took), 'game')}.{aside}"


@cache
def _qr_rows(url: str) -> list[str]:
    import segno

    return ["".join(map(str, row)) for row in segno.make_qr(url, error="l").matrix]


def _assign(revision: Revision, game: Game[Any]) -> None:
    for place, book in enumerate(books_of(game)):
        if rules := {key: rule for (at, key), rule in revision.items() if at == place}:
            book.update(rules)
