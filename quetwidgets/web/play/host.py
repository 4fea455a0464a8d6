"""The worker's side of a page: each board's Channel, behind messages. See js/play/messages.ts."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from quetwidgets.boards.channel import Channel
from quetwidgets.boards.panel import check_feedback
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Damaged, Json, Stored
from quetwidgets.drawing import typeset
from quetwidgets.errors import QuetError
from quetwidgets.files.documents import game_json
from quetwidgets.files.gate import Exit
from quetwidgets.files.json_files import document_bytes
from quetwidgets.files.rules_in_play import captions_in
from quetwidgets.games import kind_of
from quetwidgets.players.channels import open_channel
from quetwidgets.web.play.changes import Edition, begins_alike
from quetwidgets.web.play.friends import Side
from quetwidgets.web.play.links import fragment, read_link
from quetwidgets.web.play.packs import compact
from quetwidgets.web.play.page_rules import PageRules, marked
from quetwidgets.web.play.threads import Thread

_LACKING = "This page lacks the code of {}, as this game has it."
_REPLACE = "You can look at the game and download it, or play on with the page's code."
_CHOOSE = "You can look at the game and download it, or choose another rule there and play on."


class OpenBoard:
    """One open board, and what its page has been told of it."""

    def __init__(
        self, game: Game[Any], packed: Json, thread: Thread | None = None, side: Side | None = None
    ) -> None:
        self.packed, self.thread, self.side = packed, thread or Thread("", {}), side or Side()
        self.channel = open_channel(
            game, self.side.seat, packed["feedback"], practice=packed["practice"]
        )
        for name, given in packed.get("drawn", {}).items():
            self.channel.draw(name, given if name == "arrows" else dict(given))
        self.edition: Edition | None = None
        """The page's own board, if this game came by a link or is older than that."""
        self._first, self._kept = game.revision, (game.revision, replace(self.side))
        self._view, self._glyphs, self._told = "", dict[str, str](), ""
        self._noted: object = None

    def adopt(self, channel: Channel) -> None:
        """Go on with a cell's own game, which stands as this one does. Views keep their count."""
        if (old := self.channel) is not channel:
            shown = old.panel.first_revision + old.game.revision
            channel.panel.first_revision = shown - channel.game.revision
            self.channel, self._kept = channel, (channel.game.revision, self._kept[1])
            self.take_seat()
            channel.select(old.panel.shown.selected)
            channel.settle()

    def receive(self, intent: Json) -> Json:
        """Carry out an intent. One with no revision was made on the sleeping board's first view."""
        reply = self.channel.receive({"rev": self._first} | intent)
        self.thread.unseal(self.channel.game)  # The second grid may come from this page too.
        return reply

    @property
    def changes(self) -> str:
        """How the game differs from the page's own."""
        return self.edition.differences(self.channel.game, self.packed) if self.edition else ""

    def mark_unsaved(self) -> None:
        self._kept = -1, self.side

    def take_seat(self) -> None:
        """Show the board from the side that this page now has."""
        game, setup, seat = self.channel.game, self.channel.panel.setup, self.side.seat
        if setup.seat is not seat:
            self.channel.change_panel(kind_of(game).panel(game, replace(setup, seat=seat)))

    def news(self) -> Json:
        channel, game, news = self.channel, self.channel.game, dict[str, Any]()
        if channel.view != self._view:
            news["view"] = self._view = channel.view
        if channel.glyphs is not self._glyphs:
            news["glyphs"] = self._glyphs = channel.glyphs
        if (game.revision, self.side) != self._kept:
            self._kept = game.revision, replace(self.side)
            self.thread.note_move(game)
            try:
                news["saved"] = compact(self.document(game) | self.side.as_json())
            except QuetError as error:
                news["problem"] = f"A reload would lose your latest moves. {error}"
        thread = self.thread.as_json(channel.panel)
        if compact(thread) != self._told:
            news["thread"], self._told = thread, compact(thread)
        if self._noted != (state := (channel, self._kept)):
            news["notes"], self._noted = self._notes(), state
        return news

    def document(self, game: Game[Any]) -> Json:
        board = {key: self.packed[key] for key in ("feedback", "practice")}
        return marked(game) | {"thread": self.thread.name, "board": board}

    def _notes(self) -> Json:
        panel, names = self.channel.panel, captions_in(self.channel.game)
        spares = self.edition and self.edition.spares(self.channel.game)
        cure = _REPLACE if spares else _CHOOSE
        deeds = {"undo": self.side.can_undo(panel), "both": self.side.player, "replace": spares}
        return {
            "changes": self.changes,
            "lack": names and f"{_LACKING.format(names)} {cure}",
            "guide": self.side.guide(panel),
            "deeds": [k for k, is_open in deeds.items() if is_open],
        }


class _Found(NamedTuple):
    """A game that has been read, with the side and the `board`'s settings that it came with."""

    game: Game[Any]
    document: Json
    side: Side
    board: Json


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
        packed, reply, found = request["pack"], dict[str, Any](), None
        self.boards.pop(request["board"], None)
        if "typeset" in request:
            typeset.known.update(typeset.read_outlines(request["typeset"]))
        self._rules.add(request.get("own", {}))
        if "saved" in request and not (found := self._kept(request["saved"])):
            reply["problem"] = "The work that this browser kept is damaged, so it was left out."
        is_arrival = not found and "link" in request
        if is_arrival:
            try:
                found = self._read(read_link(request["link"]))
            except (Damaged, QuetError) as damage:
                return {"damage": str(damage).rstrip(".")}
        is_foreign = bool(found) and ("link" in request or "earlier" in request)
        game, document, side, board = found or self._read(Stored(packed["game"]))
        thread = Thread(document.get("thread"), request.get("threads", {}))
        steps, before = len(game.history), self._kept(request.get("kin")) if is_arrival else None
        if is_arrival:
            side = side.on_arrival(game, before and before.side)
            if before:
                game = kind_of(game).with_own_work(game, before.game, side.player)
        doubt = thread.receive(game, before and before.game)
        opened = OpenBoard(game, packed | board if is_foreign else packed, thread, side)
        self.boards[request["board"]] = opened
        if len(game.history) > steps:
            opened.mark_unsaved()
        if is_foreign and "game" in packed:
            own = self._rules.read(Stored(packed["game"]))
            is_moved = "link" not in request and not begins_alike(document, packed["game"])
            opened.edition = Edition(own, packed, is_moved)
        opened.channel.panel.settle()  # It may be the computer's turn.
        if problem := doubt or self._rules.fault_in(game):
            reply["problem"] = problem
        opened.receive({"do": "hello"})
        return reply | {"opened": True, "own": self._rules.sources_of(game)}

    def _read(self, document: Stored) -> _Found:
        board: Json = {}
        if "board" in document:
            board["feedback"] = check_feedback(document["board"]["feedback"].text())
            board["practice"] = document["board"]["practice"].truth()
        return _Found(self._rules.read(document), document.value, Side.read(document), board)

    def _kept(self, saved: str | None) -> _Found | None:
        try:
            return self._read(Stored(json.loads(saved))) if saved else None
        except (Damaged, QuetError, ValueError):
            return None

    def _answer(self, opened: OpenBoard, request: Json) -> Json:
        game, side = opened.channel.game, opened.side
        if "intent" in request:
            return opened.receive(request["intent"])
        match request["wants"]:
            case "resting":
                fresh = OpenBoard(game.copy(), opened.packed, side=side).channel
                return {"resting": {"view": fresh.view, "glyphs": fresh.glyphs}}
            case "file":
                document = game_json(opened.thread.send(game, Exit.DOWNLOAD))
                return {"file": document_bytes(Path("The game"), document).decode()}
            case "link":
                sent, side = opened.thread.send(game, Exit.FRIEND), replace(side)
                link = fragment(opened.document(sent) | side.on_sending(game), request["board"])
                kind_of(game).after_sending(game, sent, side.player)
                opened.side = side
                opened.take_seat()
                return {"link": link}
            case "undo" if side.can_undo(opened.channel.panel):
                game.undo()
                side.sent = min(side.sent, side.arrived)
            case "both":
                side.player = 0
                opened.take_seat()
            case "replace" if opened.edition:
                opened.edition.replace_rules(game)
        return {}
