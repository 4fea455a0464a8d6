"""The worker's side of a page: each board's Channel, behind messages. See js/play/messages.ts."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from quetwidgets.boards.channel import Channel
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Damaged, Json, Stored
from quetwidgets.errors import QuetError
from quetwidgets.files.documents import game_json
from quetwidgets.files.gate import Exit
from quetwidgets.files.json_files import document_bytes
from quetwidgets.files.save import captions_in
from quetwidgets.players.channels import open_channel
from quetwidgets.web.play.links import fragment, read_link
from quetwidgets.web.play.packs import compact
from quetwidgets.web.play.page_rules import PageRules, marked
from quetwidgets.web.play.threads import Thread

_LACKING = (
    "This page lacks the code of {}, and a link carries none. "
    "To play on, choose another rule there, or open the link on the page that it was made for."
)


class OpenBoard:
    """One open board, and what its page has been told of it."""

    def __init__(self, game: Game[Any], packed: Json, thread: Thread | None = None) -> None:
        self.packed, self.thread = packed, thread or Thread("", {})
        self.channel = open_channel(game, feedback=packed["feedback"], practice=packed["practice"])
        for name, given in packed.get("drawn", {}).items():
            self.channel.draw(name, given if name == "arrows" else dict(given))
        self._first = self._kept = game.revision
        self._view, self._glyphs, self._told = "", dict[str, str](), ""

    def adopt(self, channel: Channel) -> None:
        """Go on with a cell's own game, which stands as this one does. Views keep their count."""
        if (old := self.channel) is not channel:
            shown = old.panel.first_revision + old.game.revision
            channel.panel.first_revision = shown - channel.game.revision
            self.channel, self._kept = channel, channel.game.revision
            channel.select(old.panel.shown.selected)
            channel.settle()

    def receive(self, intent: Json) -> Json:
        """Carry out an intent. One with no revision was made on the sleeping board's first view."""
        return self.channel.receive({"rev": self._first} | intent)

    def news(self) -> Json:
        channel, game, news = self.channel, self.channel.game, dict[str, Any]()
        if channel.view != self._view:
            news["view"] = self._view = channel.view
        if channel.glyphs is not self._glyphs:
            news["glyphs"] = self._glyphs = channel.glyphs
        if game.revision != self._kept:
            self._kept = game.revision
            self.thread.note_move(game)
            try:
                news["saved"] = compact(self.document(game))
            except QuetError as error:
                news["problem"] = f"A reload would lose your latest moves. {error}"
        thread = self.thread.as_json(channel.panel)
        if compact(thread) != self._told:
            news["thread"], self._told = thread, compact(thread)
        return news

    def document(self, game: Game[Any]) -> Json:
        return marked(game) | {"thread": self.thread.name}


class PageHost:
    """A page's boards. It answers each request by `post`, and does long work in `advance`."""

    def __init__(self, post: Callable[[str], None], sources: dict[str, Json]) -> None:
        self._post, self._rules = post, PageRules(sources)
        self.boards: dict[str, OpenBoard] = {}

    def handle(self, text: str) -> None:
        request = json.loads(text)
        board = request["board"]
        try:
            if "pack" in request:
                reply = self._open(request)
            elif board in self.boards:
                reply = self._answer(self.boards[board], request)
            else:
                return  # It was asked of a game that a damaged link has since taken the place of.
        except QuetError as error:
            reply = {"problem": str(error)}
        opened = self.boards.get(board)
        self._post(compact((opened.news() if opened else {}) | reply | {"board": board}))

    def tell(self) -> None:
        """Post what is new on each board."""
        for board, opened in self.boards.items():
            if news := opened.news():
                self._post(compact(news | {"board": board}))

    def advance(self) -> bool:
        """Give each board's long work a slice of time. Returns whether any is left."""
        for opened in self.boards.values():
            if opened.channel.panel.job:
                opened.channel.advance()
        self.tell()
        return any(opened.channel.panel.job for opened in self.boards.values())

    def _open(self, request: Json) -> Json:
        """Open the first that can be read: the reader's own work, a link's game, the author's."""
        packed, reply = request["pack"], dict[str, Any]()
        self.boards.pop(request["board"], None)
        game = None
        if "saved" in request:
            try:
                game = self._rules.read(document := Stored(json.loads(request["saved"])))
            except (Damaged, QuetError, ValueError):
                reply["problem"] = "The work that this browser kept is damaged, so it was left out."
        if game is None and "link" in request:
            try:
                game = self._rules.read(document := read_link(request["link"]))
            except (Damaged, QuetError) as damage:
                return {"damage": str(damage).rstrip(".")}
        game = game or self._rules.read(document := Stored(packed["game"]))
        thread = Thread(document.value.get("thread"), request.get("threads", {}))
        doubt = thread.receive(game)
        opened = self.boards[request["board"]] = OpenBoard(game, packed, thread)
        opened.channel.panel.settle()  # It may be the computer's turn.
        if problem := doubt or self._rules.fault_in(game):
            reply["problem"] = problem
        elif names := captions_in(game):
            opened.channel.panel.say(_LACKING.format(names), "wait")
        opened.receive({"do": "hello"})
        return reply | {"opened": True}

    def _answer(self, opened: OpenBoard, request: Json) -> Json:
        game = opened.channel.game
        if "intent" in request:
            return opened.receive(request["intent"])
        if request["wants"] == "resting":
            fresh = OpenBoard(game.copy(), opened.packed).channel
            return {"resting": {"view": fresh.view, "glyphs": fresh.glyphs}}
        if request["wants"] == "link":
            document = opened.document(opened.thread.send(game, Exit.FRIEND))
            return {"link": fragment(document, request["board"])}
        document = game_json(opened.thread.send(game, Exit.DOWNLOAD))
        return {"file": document_bytes(Path("The game"), document).decode()}
