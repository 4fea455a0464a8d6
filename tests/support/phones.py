"""A pupil's page with no browser: the room's socket, used as js/room/pupil.tsx uses it."""

import itertools
import json
import secrets
import time
import weakref
from urllib.parse import parse_qs, urlsplit

import websocket

PATIENCE = 60
# The library would check each byte in Python, which takes as long as the room does for a move.
QUICK = {"skip_utf8_validation": True}


def connect(url, **options):
    address = urlsplit(url)._replace(scheme="ws", query="").geturl()
    socket = websocket.create_connection(
        f"{address}socket", PATIENCE, http_no_proxy=["127.0.0.1"], **QUICK, **options
    )
    weakref.finalize(socket, socket.sock.close)  # So a test may just drop a phone.
    return socket


class Phone:
    def __init__(self, url, name=None, code=None):
        self.url, self.token, self.name = url, secrets.token_hex(16), name
        self.code = parse_qs(urlsplit(url).query)["code"][0] if code is None else code
        self.tickets, self.heard, self.unanswered = itertools.count(), [], None
        self.open()

    def open(self):
        """Connect, and send again what was not answered."""
        self.socket, self.head, self.admission, self.view = connect(self.url), None, None, None
        knock = {"do": "join" if self.name else "knock", "code": self.code, "name": self.name or ""}
        self.socket.send(json.dumps(knock | {"token": self.token}))
        self.until(
            lambda: self.admission is not None or self.view or "curtain" in (self.head or ())
        )
        if self.unanswered:
            self.socket.send(json.dumps(self.unanswered))
            self.wait()
        return self

    def hear(self):
        text = self.socket.recv()
        if not text:
            raise ConnectionError("The room closed the socket.")
        self.heard.append(text)
        message = json.loads(text)
        self.head, self.admission = message.get("head"), message.get("admission")
        self.view = message.get("view", self.view)
        if self.unanswered and message["ack"] == self.unanswered["id"]:
            self.unanswered = None

    def until(self, condition):
        end = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < end
            self.hear()
        return self

    def send(self, intent):
        ticket = {
            "id": f"{self.token[:6]}-{next(self.tickets)}",
            "session": self.head.get("session"),
        }
        self.unanswered = ticket | {"rev": self.view["rev"] if self.view else 0} | intent
        self.socket.send(json.dumps(self.unanswered))
        return self

    def wait(self):
        return self.until(lambda: self.unanswered is None)

    def do(self, do, **fields):
        return self.send({"do": do, **{name: str(value) for name, value in fields.items()}}).wait()

    def sync(self):
        """Hear all that the room has to say by now."""
        return self.do("decline")

    def label(self, square):
        return next(s["label"] for s in self.view["scene"]["squares"] if s["name"] == square)

    @property
    def notice(self):
        return (self.view["notice"] or {}).get("text", "")

    @property
    def open_squares(self):
        return [s["name"] for s in self.view["scene"]["squares"] if "preview" in s]

    def close(self):
        self.socket.shutdown()


class Teacher:
    """The wall of a room in a notebook, with no widget."""

    def __init__(self, room):
        self.room, self.heard = room, []
        room._process.on_wall = self.heard.append

    def do(self, do, **fields):
        self.room._process.call("act", {"do": do, **{k: str(v) for k, v in fields.items()}})
        return self

    def until(self, condition):
        for _ in range(PATIENCE * 20):
            self.heard.clear()
            self.do("hello")
            time.sleep(0.05)
            if self.heard and self.heard[-1] and condition(state := json.loads(self.heard[-1])):
                return state
        raise AssertionError(self.heard[-1:])

    @property
    def sitters(self):
        tiles = self.until(lambda state: "tiles" in state)["tiles"]
        return {pupil["name"]: pupil for tile in tiles for pupil in tile["pupils"]}
