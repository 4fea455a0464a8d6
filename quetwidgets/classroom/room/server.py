"""The room's web server: one page and one socket for pupils, and the same for the wall."""

import asyncio
import json
import socket
from contextlib import suppress
from typing import Any

from tornado import httpserver, netutil, web, websocket

from quetwidgets.classroom.room.admission import Admission, RateLimit, is_same
from quetwidgets.classroom.room.dispatcher import Dispatcher, with_view
from quetwidgets.classroom.room.seats import Participant
from quetwidgets.classroom.room.wall import Wall
from quetwidgets.core.stored import Json
from quetwidgets.drawing.bundle import script, sheet, styles
from quetwidgets.errors import InputError, QuetError
from quetwidgets.web.shell import SCRIPTED, document

MOST_BYTES = 4096
BURST, RATE = 40, 20
"""The messages that a page may send at once, and then each second. More are kept waiting."""
MOST_STRANGERS, STRANGER_SECONDS = 500, 20
"""The sockets from one address that have not joined, and how long each may be silent."""
_LEAST_TOKEN = 32

_BODY = """<noscript>This page needs JavaScript.</noscript>
<main id="room"></main>
<footer>Games by Leroy Quet. Nothing here leaves the teacher's computer.</footer>
<script type="module">{script}</script>"""
_HEADERS = {
    "Content-Security-Policy": f"{SCRIPTED}; connect-src 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class _Guarded(web.RequestHandler):
    """Refuses an unknown host, and a wall's address whose one argument is not the secret."""

    def initialize(self, dispatcher: Dispatcher, admission: Admission, wall: Wall) -> None:
        self.dispatcher, self.admission, self.wall = dispatcher, admission, wall

    def prepare(self) -> None:
        if not self.admission.knows_host(self.request.host_name):
            self.set_status(403)
            self.finish("The room does not know this address. Its teacher can name it: address=.")
        elif self.path_args and not is_same(self.path_args[0], self.admission.keys.wall):
            raise web.HTTPError(404)


class _Page(_Guarded):
    def get(self, *secret: str) -> None:
        title, name = ("The class", "wall-page") if secret else ("Join the class", "pupil")
        for header, value in _HEADERS.items():
            self.set_header(header, value)
        head = f"<style>{styles()}{sheet('room')}</style>"
        self.write(document(title, head, _BODY.format(script=script(name)), body_class="qw-page"))


class _Socket(_Guarded, websocket.WebSocketHandler):
    """Sends only the latest state, and only when the last has gone, so a stalled page is free."""

    _sent, _is_due, _is_sending = "", False, False

    def check_origin(self, origin: str) -> bool:
        return self.admission.knows_origin(origin, self.request.host)

    def get_compression_options(self) -> Json:
        return {"compression_level": 1}

    def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        self._limit = RateLimit(BURST, RATE)

    def state(self) -> str:
        raise NotImplementedError

    async def act(self, message: Json) -> None:
        raise NotImplementedError

    async def on_message(self, message: str | bytes) -> None:
        if wait := self._limit.wait:
            await asyncio.sleep(wait)
        self._limit.take()
        try:
            fields = json.loads(message)
        except (ValueError, RecursionError):
            fields = None
        if isinstance(fields, dict):
            await self.act(fields)
        else:
            self.close(1003, "A message is a JSON object.")

    def refresh(self) -> None:
        self._is_due = True
        if not self._is_sending:
            self._is_sending = True
            self._sending = asyncio.create_task(self._send())

    async def _send(self) -> None:
        try:
            await asyncio.sleep(0)  # So that a move's view and its acknowledgement go together.
            with suppress(websocket.WebSocketClosedError):
                while self._is_due and self.dispatcher.is_open:
                    self._is_due = False
                    if (text := self.state()) != self._sent:
                        self._sent = text
                        await self.write_message(text)
        finally:
            self._is_sending = False


class _PupilSocket(_Socket):
    def open(self, *_: str, **__: str) -> None:
        super().open()
        self._pupil: Participant | None = None
        claimed = self.request.headers.get("X-Real-IP")
        self._client = self.admission.client(str(self.request.remote_ip), claimed)
        self._news: Json = {}
        self._ack, self._view, self._beats = "", "", 0
        self._glyphs: dict[str, str] | None = None
        self._silence: asyncio.TimerHandle | None = None
        self.admission.strangers[self._client] += 1
        self._is_stranger = True
        self._expect_word()
        if self.admission.strangers[self._client] > MOST_STRANGERS:
            self.close(1013, "Too many connections.")

    def _expect_word(self) -> None:
        if self._silence:
            self._silence.cancel()
        if self._is_stranger:
            self._silence = asyncio.get_running_loop().call_later(STRANGER_SECONDS, self.close)

    def _end_strangeness(self) -> None:
        self.admission.strangers[self._client] -= self._is_stranger
        self._is_stranger = False
        self._expect_word()

    def on_close(self) -> None:
        if hasattr(self, "_pupil"):
            self._end_strangeness()
            if self._pupil:
                self.dispatcher.leave(self._pupil, self)

    def dismiss(self, why: str) -> None:
        self._pupil = None
        self.close(4000, why)

    def state(self) -> str:
        if self._pupil is None:
            return with_view({"ack": self._ack, "beats": self._beats, "admission": self._news}, "")
        head, view, glyphs = self.dispatcher.page_for(self._pupil)
        fields = {"ack": self._ack, "beats": self._beats, "head": head}
        fields |= {"glyphs": glyphs} if glyphs is not self._glyphs and view else {}
        seen = f"{head.get('session')} {view}"
        news, self._view = view if seen != self._view else "", seen
        self._glyphs = glyphs if view else None
        return with_view(fields, news)

    async def act(self, message: Json) -> None:
        self._expect_word()
        try:
            if self._pupil is None:
                self._knock(message)
            else:
                await self.dispatcher.receive(self._pupil, message)
        except QuetError as error:
            self._news |= {"error": str(error)}
        self._ack = str(message["id"])[:40] if "id" in message else self._ack
        self._beats += message.get("do") == "hello"
        self.refresh()

    def _knock(self, message: Json) -> None:
        token, code, name = (str(message.get(key, "")) for key in ("token", "code", "name"))
        if message.get("do") == "hello" or self.ws_connection is None:
            return
        if len(token) < _LEAST_TOKEN:
            raise InputError("The page sent no usable token. Reload it.")
        self._news, pupil = {}, self.dispatcher.seating.bearer(token)
        if pupil and message.get("fresh") and not self.dispatcher.is_surely_here(pupil):
            # The next class may use the same devices, so a page that has just been opened asks.
            former, pupil = pupil.name if self.dispatcher.seating.is_here(pupil) else "", None
            self._news = {"former": former}
        if pupil is None and (code or name):
            self.admission.check(code, self._client, token[:_LEAST_TOKEN])
            self._news |= {"admitted": True, "names": self.dispatcher.seating.awaited}
            if message.get("do") == "join":
                pupil = self.dispatcher.admit(name, token)
        if pupil:
            self._pupil = pupil
            self._end_strangeness()
            self.dispatcher.enter(pupil, self)


class _WallSocket(_Socket):
    def open(self, *_: str, **__: str) -> None:
        super().open()
        self.wall.watchers.add(self.refresh)

    def on_close(self) -> None:
        self.wall.watchers.discard(self.refresh)

    def state(self) -> str:
        return self.wall.text()

    async def act(self, message: Json) -> None:
        await self.wall.handle(message)
        self._sent = ""  # The page takes silence for a dead line.
        self.refresh()


def listen(port: int, lan: bool) -> list[socket.socket]:
    return netutil.bind_sockets(port, "0.0.0.0" if lan else "127.0.0.1", backlog=512)


def serve(
    sockets: list[socket.socket],
    dispatcher: Dispatcher,
    admission: Admission,
    wall: Wall,
    has_wall_page: bool,
) -> None:
    """Serve the pages and sockets under any path, as a reverse proxy need not take its own away."""
    handlers: list[tuple[str, type[_Guarded]]] = []
    if has_wall_page:
        handlers += [(r".*/wall/([^/]*)/socket", _WallSocket), (r".*/wall/([^/]*)/", _Page)]
    handlers += [(r"(?!.*/wall/).*/socket", _PupilSocket), (r"(?!.*/wall/).*/", _Page)]
    parts = {"dispatcher": dispatcher, "admission": admission, "wall": wall}
    routes: list[Any] = [(path, handler, parts) for path, handler in handlers]
    application = web.Application(
        routes,
        compress_response=True,
        log_function=lambda handler: None,  # An address may hold a secret.
        websocket_max_message_size=MOST_BYTES,
        websocket_ping_interval=30,
    )
    limits = {"max_body_size": MOST_BYTES, "idle_connection_timeout": STRANGER_SECONDS}
    httpserver.HTTPServer(application, **limits).add_sockets(sockets)
