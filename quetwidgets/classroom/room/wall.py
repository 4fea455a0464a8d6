"""The teacher's wall: what it shows, and what the teacher can do from it."""

import asyncio
import json
import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from quetwidgets.arithmetic.integers import whole
from quetwidgets.boards.parts import Intent
from quetwidgets.classroom.room.activity import EVERYONE
from quetwidgets.classroom.room.admission import Door
from quetwidgets.classroom.room.dispatcher import Hall, with_view
from quetwidgets.classroom.room.seats import Attendee
from quetwidgets.classroom.room.session import ONLOOKER, Desk
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.errors import InputError, QuetError
from quetwidgets.files.save import books_of
from quetwidgets.rules.rule import Rule
from quetwidgets.words import counted, listing

STUCK_SECONDS, STUCK_SLIPS = 60, 3
_MOST_MISSED = 4
_IDLE_STEP = 15  # Seconds. A wall that changed with every one would never be still.

Revision = dict[tuple[int, Any], Rule]
"""Rules by the place of their book, and their key in it."""


class Wall:
    """An intent {"do": "x"} is carried out by `do_x`. `watchers` are told when to look again."""

    def __init__(self, hall: Hall, door: Door) -> None:
        self._hall, self._seating, self._door = hall, hall.seating, door
        self.watchers: set[Callable[[], None]] = set()
        self.revision: Revision = {}
        self._notice = ""
        self._large: Desk | None = None
        hall.on_change = lambda desk: self.tell() if desk is self._large else None

    def tell(self) -> None:
        for watcher in tuple(self.watchers):
            watcher()

    async def keep_time(self) -> None:
        while True:
            await asyncio.sleep(0.5)
            self.tell()

    @cached_property
    def _entrance(self) -> Json:
        import segno

        door = self._door
        rows = ["".join(map(str, row)) for row in segno.make_qr(door.url, error="l").matrix]
        note = "Only this computer can join. For other devices, use lan=True (--lan)."
        if door.public or door.lan:
            others = listing(door.lan[1:], "or")
            note = (
                f"If that fails, try {others} in its place." if others and not door.public else ""
            )
        return {"address": door.address, "code": door.keys.code, "qr": rows, "note": note}

    def text(self) -> str:
        hall, large = self._hall, self._large
        trouble = hall.ledger.trouble
        notice = self._notice if trouble in self._notice else f"{trouble} {self._notice}".strip()
        state: Json = {"paused": hall.is_paused, "notice": notice}
        if large in self._seating.open_desks and large and ONLOOKER in large.views:
            # It is for the projector, so it holds no name.
            view, glyphs = large.views[ONLOOKER]
            if trouble:
                view = json.dumps(json.loads(view) | {"notice": {"tone": "bad", "text": trouble}})
            return with_view(state | {"glyphs": glyphs}, view)
        tiles = [self._tile(desk) for desk in self._seating.open_desks]
        tiles.sort(key=lambda tile: -max(pupil["stuck"] for pupil in tile["pupils"]))
        unseated = [
            p.name for p in self._seating.pupils if p.seal and not self._seating.place_of(p)
        ]
        state |= {
            "entrance": self._entrance,
            "locked": hall.is_locked,
            "pairs": self._seating.activity.pairs,
            "tiles": tiles,
            "awaited": self._seating.awaited + unseated,
            "missed": hall.missed().most_common(_MOST_MISSED),
            "offer": self._names() and f"Send {self._names()} to all",
        }
        return with_view(state, "")

    def _names(self) -> str:
        books = books_of(self._seating.activity.sample)
        return listing((f"{books[book].noun} {key}" for book, key in self.revision), most=3)

    def _tile(self, desk: Desk) -> Json:
        squares = desk.headways[1].squares if desk.headways else ()
        pupils = [self._line(desk, player) for player in desk.sitters]
        columns = desk.activity.sample.shape.columns
        return {"desk": desk.number, "squares": squares, "columns": columns, "pupils": pupils}

    def _line(self, desk: Desk, player: int) -> Json:
        pupil, effort = self._seating.pupil(desk.sitters[player]), desk.efforts[player]
        headway, here = desk.headways.get(player), bool(self._hall.devices[pupil.number])
        is_due = bool(headway and not (headway.ended or headway.waits or self._hall.is_paused))
        idle = int(time.monotonic() - desk.active[player]) // _IDLE_STEP * _IDLE_STEP * is_due
        need = max(idle / STUCK_SECONDS, effort.streak / STUCK_SLIPS) * is_due * here
        return {
            "pupil": pupil.number,
            "name": pupil.name,
            "here": here,
            "words": headway.words if headway else "",
            "done": bool(headway and headway.ended),
            "slips": effort.slips,
            "hints": effort.hints + effort.solves,
            "idle": idle,
            "stuck": need if need >= 1 else 0,
        }

    async def handle(self, message: object) -> None:
        """It never raises: the wall says what went wrong."""
        fields = message if isinstance(message, dict) else {}
        if action := getattr(self, f"do_{fields.get('do')}", None):
            self._notice = ""
            try:
                await action(Intent(fields))
            except QuetError as error:
                self._notice = str(error)
        elif (desk := self._large) and fields.get("do") != "hello":
            await self._hall.work(desk, lambda _: desk.look(fields))
        self.tell()

    def _pupil(self, intent: Intent) -> Attendee:
        found = [pupil for pupil in self._seating.pupils if str(pupil.number) == intent["pupil"]]
        if not found:
            raise InputError("That pupil is no longer in the room.")
        return found[0]

    async def do_pause(self, intent: Intent) -> None:
        with self._hall.rearranging() as change:
            self._hall.switch(change, is_paused=intent["on"] == "true")
        for desk in self._seating.open_desks:
            desk.active = dict.fromkeys(desk.active, time.monotonic())

    async def do_lock(self, intent: Intent) -> None:
        with self._hall.ledger.changing() as change:
            self._hall.switch(change, is_locked=intent["on"] == "true")

    async def do_pair(self, _: Intent) -> None:
        if self._seating.activity.pairs:
            with self._hall.rearranging() as change:
                self._seating.pair_again(change, self._hall.present)

    async def do_rename(self, intent: Intent) -> None:
        with self._hall.rearranging() as change:
            self._seating.rename(change, self._pupil(intent), intent["name"])

    async def do_remove(self, intent: Intent) -> None:
        pupil = self._pupil(intent)
        with self._hall.rearranging() as change:
            self._seating.remove(change, pupil)
        self._hall.dismiss(pupil, "Your teacher has taken you out of the room.")

    async def do_free(self, intent: Intent) -> None:
        pupil = self._pupil(intent)
        with self._hall.ledger.changing() as change:
            self._seating.free(change, pupil)
        self._hall.dismiss(pupil, "Your teacher has freed this seat. Join again to go on.")
        self._notice = f"Whoever joins as {pupil.name} next goes on with that work."

    async def do_enlarge(self, intent: Intent) -> None:
        await self.do_shrink(intent)
        desks = self._seating.desks
        desk = self._large = desks[whole(intent["desk"], "The desk", 0, len(desks) - 1)]
        desk.is_watched = True
        await self._hall.settled([desk])

    async def do_shrink(self, _: Intent) -> None:
        if self._large:
            self._large.is_watched, self._large = False, None

    async def do_send(self, _: Intent) -> None:
        self._notice = await self.send_rules()

    async def send_rules(self) -> str:
        """Give every game that is still going the teacher's new rules. Says how that went."""
        try:
            async with self._hall.standing_still():
                return await self._send_rules() if self.revision else "No rule has changed."
        finally:
            self._hall.show_all()

    async def _send_rules(self) -> str:
        revision, names, seating = dict(self.revision), self._names(), self._seating
        start, aside = seating.activity.game_for(EVERYONE), ""
        try:
            await asyncio.to_thread(_assign, revision, start)
        except QuetError as error:
            aside = f" A new game will not have it: {error}"

        def store(entries: Json) -> None:
            with self._hall.ledger.changing() as change:
                change.entries |= entries
                if not aside:
                    seating.revise(change, start)

        desks = [d for d in seating.open_desks if not (d.headways and d.headways[1].ended)]
        refusals = await Desk.run_at_all(desks, partial(_assign, revision), store)
        self.revision = {at: r for at, r in self.revision.items() if r is not revision.get(at)}
        refused = f" {len(refusals)} could not take it: {refusals[0]}" if refusals else aside
        return f"Sent {names} to {counted(len(desks) - len(refusals), 'game')}.{refused}"


def _assign(revision: Revision, game: Game[Any]) -> None:
    for place, book in enumerate(books_of(game)):
        if rules := {key: rule for (at, key), rule in revision.items() if at == place}:
            book.update(rules)
