"""The worker of a published notebook: its boards, and the cells that make and change them.

js/play/cells/session.ts asks. Each request has all the cells as they stand, so a worker that has
been ended loses nothing: the next one runs again whatever is needed, and takes up the kept games.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from quetwidgets.boards.channel import Channel
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.files.resume import resumed
from quetwidgets.games import kind_of
from quetwidgets.players.channels import open_channel
from quetwidgets.web.play import worker
from quetwidgets.web.play.host import PageHost
from quetwidgets.web.play.packs import compact, settings_of
from quetwidgets.web.play.page_rules import marked
from quetwidgets.web.play.plan import Plan

CELLS = "cells"
"""The name under which the cells' requests and replies go, as a board's do under its id."""


class _Asleep(Exception):
    """The page has to open these boards first, and then ask again."""


def start(page: Any, settings: str) -> "CellHost":
    return CellHost(worker.start(page, settings), page.post)


class CellHost:
    def __init__(self, boards: PageHost, post: Callable[[str], None]) -> None:
        self._host, self._post, self.advance = boards, post, boards.advance
        self._done: dict[int, str] = {}
        """The source with which each cell was last run."""
        self._channels: dict[str, Channel] = {}
        self._controls: dict[int, list[Any]] = {}
        self._unopened, self._linked, self._told = set[str](), set[str](), ""

    @cached_property
    def _kernel(self) -> Any:
        from quetwidgets.cells.kernel import Kernel

        return Kernel()

    def handle(self, text: str) -> None:
        request = json.loads(text)
        if (name := request["board"]) == CELLS:
            reply = self._serve(request)
        else:
            reply = {}
            self._host.handle(text)
        if "pack" in request:
            (self._linked.add if "link" in request else self._linked.discard)(name)
            if name in self._channels:
                self._join([name], resumes=name not in self._unopened)
                self._unopened.discard(name)
        if self._done:
            self._host.tell()
        controls = {i: [one.control() for one in shown] for i, shown in self._controls.items()}
        if reply or compact(controls) != self._told:
            self._told = compact(controls)
            self._send(**reply, controls=controls)

    def _send(self, **reply: Any) -> None:
        self._post(compact(reply | {"board": CELLS}))

    def _serve(self, request: Json) -> Json:
        """Run the cells that the target needs, then the target, and then move its control."""
        from quetwidgets.cells.kernel import Unavailable

        cells, target, stamp = request["cells"], request["cell"], request.get("stamp")
        plan = Plan([c["source"] for c in cells], [c["tells"] for c in cells], request["removed"])
        if obstacle := plan.obstacle(target):
            return {"done": True, "obstacle": obstacle}
        # A new worker first brings back what the reader's earlier runs have left behind.
        ran = [] if self._done else [i for i, c in enumerate(cells) if c["ran"] and plan.touches(i)]
        earlier = sorted(
            {i for one in ran for i in (*plan.needs(one), one) if not plan.obstacle(i)}
        )
        earlier = [i for i in earlier if not (stamp and i == target)]
        due, moves = [*plan.needs(target), *([] if stamp else [target])], request.get("moves", ())
        try:
            self._catch_up(cells, due, earlier, target)
            if stamp:
                self._run_openly(target, cells[target], stamp, request["is_same"])
            moved = [self._controls[target][i] for i, _ in moves if i < len(self._controls[target])]
            # In Jupyter every cell has run, so all that read a control follow it.
            followers = plan.followers(target, self._kernel.names_of(moved))
            if cells[target]["boards"]:  # Those have to stay as their own cell has left them.
                followers = [i for i in followers if cells[i]["boards"]]
            self._catch_up(cells, sorted({i for one in followers for i in (*plan.needs(one), one)}))
            with self._kernel.showing(self._print):
                for control, (_, value) in zip(moved, moves, strict=False):
                    control.move_to(value)
        except _Asleep as error:
            return {"wake": error.args}
        except Unavailable as error:
            return {"done": True, "obstacle": str(error)}
        return {"done": True, "outdated": plan.outdated_by(target) if stamp else []}

    def _catch_up(
        self, cells: list[Json], due: list[int], earlier: Sequence[int] = (), *also: int
    ) -> None:
        """Run the `earlier` cells, and those `due` that have not run as they now stand."""
        due = [i for i in due if i not in earlier and self._done.get(i) != cells[i]["source"]]
        names = [name for i in (*earlier, *due, *also) for name in cells[i]["boards"]]
        if asleep := [name for name in names if name and name not in self._host.boards]:
            raise _Asleep(*asleep)
        self._join([name for i in earlier for name in self._run_quietly(i, cells[i])])
        for i in due:
            self._join(self._run_quietly(i, cells[i]))

    def _print(self, output: object) -> None:
        if isinstance(output, dict):
            self._send(output=output)

    def _run(self, index: int, source: str, show: Callable[[Any], None]) -> None:
        def sort(thing: Any) -> None:
            if hasattr(thing, "control"):
                controls.append(thing)
            show(
                open_channel(thing) if isinstance(thing, Game) else getattr(thing, "channel", thing)
            )

        self._send(running=index)
        controls: list[Any] = []
        self._done[index], self._controls[index] = source, controls
        with self._kernel.showing(sort):
            self._kernel.run(source)

    def _run_quietly(self, index: int, cell: Json) -> list[str]:
        """Run a cell whose outputs are on the page already. Returns the boards that it has made."""
        from quetwidgets.cells.kernel import Unavailable

        shown: list[Any] = []
        with suppress(Unavailable):
            self._run(index, cell["source"], shown.append)
        with self._kernel.showing(lambda _: None):
            for control, value in zip(self._controls[index], cell["values"], strict=False):
                control.move_to(value)
        channels = (one for one in shown if isinstance(one, Channel))
        self._channels |= (made := dict(zip(cell["boards"], channels, strict=False)))
        return [*made]

    def _run_openly(self, index: int, cell: Json, stamp: str, is_same: bool) -> None:
        """As in Jupyter, it makes its boards anew. But merely catching up on a page keeps them."""
        keeps, old = is_same and index not in self._done, iter(cell["boards"])
        made: list[tuple[str, str | None, Channel]] = []

        def show(thing: Any) -> None:
            if isinstance(thing, Channel):
                former = next(old, None)
                name = former if former and keeps else f"{stamp}n{len(made)}"
                made.append((name, former, thing))
                thing = {"kind": "board", "text": name}
            self._print({"kind": "control", "text": ""} if hasattr(thing, "control") else thing)

        self._run(index, cell["source"], show)
        for name, former, channel in made:
            self._channels[name] = channel
            if name == former:
                self._join([name])
                continue
            if former and any(one is channel.game for one in self._kernel.autosaved):
                _resume(channel.game, self._host.boards[former].channel.game)
            self._unopened.add(name)
            game, setup = channel.game, channel.panel.setup
            pack = settings_of(game, setup.feedback, setup.practice, setup.drawn)
            pack["game"] = marked(game)
            data = {"id": name, "name": kind_of(game).name, "pack": pack}
            self._send(made=data | {"view": channel.view, "glyphs": channel.glyphs})

    def _join(self, names: list[str], resumes: bool = True) -> None:
        """Put these boards of the page on the cells' own games, which go on from the kept ones."""
        for name in names:
            opened, channel = self._host.boards.get(name), self._channels[name]
            # A friend's game is not the cell's, and nor is one of an earlier edition.
            if opened is None or name in self._linked or opened.changes:
                continue
            others = (one for key, one in self._host.boards.items() if key != name)
            if resumes and all(one.channel.game is not channel.game for one in others):
                _resume(channel.game, opened.channel.game)
            opened.adopt(channel)


def _resume(game: Game[Any], kept: Game[Any]) -> None:
    if (type(game), game.shape) == (type(kept), kept.shape) and game is not kept:
        resumed(kept := kept.copy(), game, None)
        game.resume(kept)
