"""Room: a live class, with every pupil on their own device."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from quetwidgets.arithmetic.integers import whole
from quetwidgets.classroom.homework.homework import Homework
from quetwidgets.classroom.marks.marks import Marks
from quetwidgets.classroom.room.activity import EVERYONE, Activity, rules_of
from quetwidgets.classroom.room.admission import check_address
from quetwidgets.classroom.room.marks import marks_of
from quetwidgets.classroom.room.process import Past, Plan, Results, RoomProcess
from quetwidgets.classroom.room.roll import Roll, kinship
from quetwidgets.classroom.roster.class_lists import read_class_list
from quetwidgets.errors import InputError, QuetError, warn
from quetwidgets.files.disk import PathLike, as_path
from quetwidgets.games import check_game, kind_of
from quetwidgets.rules.guard.guard import guard

_rooms: dict[str, "Room"] = {}
"""By the file's real path, so that a cell which is run again takes over from its earlier room."""


class Room:
    """Let a class play on their own devices, with your computer as the server.

    As a cell's last line it shows the wall: how to join, and every pupil's board.

        game      any of the four games, of which each pupil or pair gets a copy; or a `Homework`
        pairs     in a game for two, pupils play each other, and not the computer
        file      where every move is kept; the same file goes on with the same class
        lan       True lets in other devices of this network, unencrypted; else only this computer
        pupils    a class list or a list of names; pupils pick theirs, and no other name gets in
        practice  as for a `Board`; a `Homework` keeps its own
        feedback  likewise: "live" (the default), "on request" or "strict"
        port      by default, the one that the file had, or any that is free
        address   where pupils go: one of this computer's addresses, or a whole URL
        proxy     True if a reverse proxy on this computer names each client, in X-Real-IP

    Pupils open the room's `url`, or go to its address and type its `code`. `file` is the path of
    its file, by default such as `room-puzzle-3fa41c.db` in the current folder. If the kernel dies,
    run the same cell again, and the class goes on. It takes up to 400 pupils.

    >>> import quetwidgets as qw
    >>> with qw.Room(qw.Arranging(4), pairs=True, file="period3.db") as room:
    ...     room.url.startswith("http://127.0.0.1:"), len(room.code), room.file.name
    (True, 6, 'period3.db')
    """

    _has_wall_page, _sets_file_aside = False, True

    def __init__(
        self,
        game: Any,
        pairs: bool = False,
        file: PathLike | None = None,
        lan: bool = False,
        *,
        pupils: Any = None,
        practice: bool | None = None,
        feedback: str | None = None,
        port: int | None = None,
        address: str | None = None,
        proxy: bool = False,
    ) -> None:
        if sys.platform == "emscripten":
            raise QuetError(
                "A room needs a server, which Python in a browser can't be. Hand out pages "
                "instead: qw.export(game, 'game.html', play=True)."
            )
        if not isinstance(lan, bool):
            raise InputError("lan is True, to let in other devices, or False.")
        self._roll = Roll(() if pupils is None else read_class_list(pupils).pupils)
        self._manner: dict[str, Any] = {"pairs": pairs, "practice": practice, "feedback": feedback}
        self._is_named, self._has_ended = file is not None, False
        self._set: list[tuple[Any, Activity]] = []
        """Each game or homework that the teacher has set, as it then was."""
        activity = self._activity(game, **self._manner)
        self.file = (self._own_file(game, activity) if file is None else as_path(file)).absolute()
        if earlier := _rooms.get(os.path.realpath(self.file)):
            self._set = [*earlier._set]
            activity = self._as_before(game, activity)
        plan = Plan(
            self.file,
            0 if port is None else whole(port, "The port", 0, 65_535),
            lan,
            "" if address is None else check_address(address, lan),
            bool(proxy),
            Past(self._is_named, bool(earlier and earlier._process.is_open), _age(self.file)),
            self._has_wall_page,
            (guard.seconds, guard.megabytes),
        )
        self._wall: Any = None
        self._last: Results | None = None
        self._stop_following: Callable[[], None] = lambda: None
        if earlier:
            _rooms.pop(os.path.realpath(self.file))._stop(has_ended=False)
        self._process: RoomProcess = RoomProcess()
        try:
            found, notes = self._process.call("open", plan, activity)
        except BaseException:
            self._process.close()
            raise
        _rooms[os.path.realpath(self.file)] = self
        self.url: str = found["url"]
        self.code: str = found["code"]
        self._address, self._wall_url = found["address"], found["wall"]
        self._follow(game, activity)
        _tell_of_overruling(activity, practice, feedback)
        for note in notes:
            warn(note)

    def start(
        self,
        game: Any,
        pairs: bool = False,
        *,
        practice: bool | None = None,
        feedback: str | None = None,
    ) -> None:
        """Move the class to another game or `Homework`. One that it has had goes on where it was.

        The parameters are as for `Room`. `practice` and `feedback` stay as the room was opened
        with, unless they are given.

        >>> import quetwidgets as qw
        >>> with qw.Room(qw.Arranging(4)) as room:
        ...     room.start(qw.Homework(["Ada", "Emmy"], seed=3))
        ...     room.marks().summary
        '2 pupils: 2 missing.'
        """
        given = {"pairs": pairs, "practice": practice, "feedback": feedback}
        manner: dict[str, Any] = self._manner | {
            name: value for name, value in given.items() if value is not None
        }
        activity = self._as_before(game, self._activity(game, **manner))
        self._process.call("start", activity)
        self._follow(game, activity)
        _tell_of_overruling(activity, practice, feedback)

    def _activity(
        self, source: Any, pairs: bool, practice: bool | None, feedback: str | None
    ) -> Activity:
        if not isinstance(source, Homework):
            games = {EVERYONE: check_game(source)}
            return replace(
                Activity.of(games, pairs, bool(practice), feedback or "live"), roll=self._roll
            )
        if pairs:
            raise InputError("A Homework gives each pupil a task of their own. Leave out pairs.")
        return Activity.of_homework(source)

    def _as_before(self, source: Any, activity: Activity) -> Activity:
        """The activity under its earlier key, if this very object has been set before."""
        for known, before in reversed(self._set):
            is_same = before.frame == activity.frame or isinstance(source, Homework)
            if known is source and is_same and before.pairs == activity.pairs:
                return replace(activity, key=before.key, likeness=before.likeness, is_again=True)
        return activity

    def _own_file(self, source: Any, activity: Activity) -> Path:
        """The file of the room that this cell opened before, or would have."""
        for room in _rooms.values():
            is_same = any(
                known is source and one.pairs == activity.pairs for known, one in room._set
            )
            if is_same and not room._is_named and room.file.parent == Path.cwd():
                return room.file
        return Path(f"room-{kind_of(activity.sample).name}-{activity.likeness[:6]}.db")

    def _follow(self, source: Any, activity: Activity) -> None:
        """Offer the class each rule that is assigned to the teacher's game."""
        self._stop_following()
        self._set.append((source, activity))
        if isinstance(source, Homework):
            return
        game = check_game(source)
        known = rules_of(game)

        def offer() -> None:
            rules = rules_of(game)
            new = {
                place: rule.reporting(None)
                for place, rule in rules.items()
                if place not in known or rule.memory is not known[place].memory
            }
            known.update(rules)
            if new and self._process.is_open:
                self._process.call("offer", new)

        self._stop_following = game.observe(offer)

    def send_rules(self) -> str:
        """Send the rules that you have since assigned to your game to every game still going.

        Returns a sentence that says how that went. The wall's Send button does the same.

        >>> import quetwidgets as qw
        >>> game = qw.Alterations.sample(seed=1)
        >>> with qw.Room(game) as room:
        ...     game.rows["A"] = "m + 2"
        ...     room.send_rules()
        'Sent row A to 0 games.'
        """
        return str(self._process.call("send_rules"))

    def marks(self, earlier: int = 0) -> Marks:
        """Give the `Marks` of what the class is playing now. It works after `close` too.

        While the room is open, `earlier=1` gives those of what was played before that, by this
        class or the last; and so on. Only a pupil's own work scores: in a puzzle the squares that
        no hint told, in an arrangement the rules written, and in a game for two the games won.

        >>> import quetwidgets as qw
        >>> with qw.Room(qw.Arranging(4), pupils=["Ada", "Emmy"]) as room:
        ...     [(mark.name, mark.status) for mark in room.marks()]
        [('Ada', 'missing'), ('Emmy', 'missing')]
        """
        if (earlier := whole(earlier, "earlier", 0)) and self._last:
            raise QuetError(
                f"The room is closed. For earlier marks, open it with file={self.file.name!r}."
            )
        results = self._last or self._process.call("results", earlier)
        homework = self._homework_of(results) if results.is_homework else None
        return marks_of(results, homework, f"{self.code} {results.key}")

    def _homework_of(self, results: Results) -> Any:
        """The Homework that these results are for. Several classes may have had its like."""
        alike = [one for one in reversed(self._set) if one[1].likeness == results.likeness]
        kin = [kinship(results.known, activity.roll.pupils) for _, activity in alike]
        if not any(kin):
            raise InputError("Those marks are a homework's. Start it again, and ask for its marks.")
        return alike[kin.index(max(kin))][0]

    def close(self) -> None:
        """Stop the server, as the end of a `with` block does. The file and the marks stay.

        A file that you did not name is renamed, so that the same cell opens a room for a new
        class. `file` then has its new path.

        >>> import quetwidgets as qw
        >>> room = qw.Room(qw.Arranging(4), file="period3.db")
        >>> room.close()
        >>> room
        <Room closed, in period3.db>
        """
        from quetwidgets.classroom.room.database import make_whole, set_aside

        self._has_ended |= self._process.is_open  # One that crashed is to go on, in the same file.
        self._stop(has_ended=True)
        path = os.path.realpath(self.file)
        if _rooms.get(path) is not self:
            return
        make_whole(self.file)
        if self._has_ended and self._sets_file_aside and not self._is_named and self.file.exists():
            self.file = set_aside(self.file)  # The same cell must now open another class's room.
        del _rooms[path]

    def _stop(self, has_ended: bool) -> None:
        self._stop_following()
        with suppress(QuetError):  # Its process may have gone already.
            self._last = self._process.call("close", has_ended)
        self._process.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _act(self, message: object) -> None:
        try:
            self._process.send("act", message)
        except QuetError:
            self._wall.show("")

    def _display_(self) -> Any:
        """The wall. marimo calls this by name."""
        from quetwidgets.jupyter.wall import WallWidget

        if self._wall is None:
            self._wall = WallWidget(self._act)
            self._process.on_wall = self._wall.show
            self._act({})
        return self._wall

    def _repr_mimebundle_(self, **options: object) -> Any:
        return self._display_()._repr_mimebundle_(**options)

    def __repr__(self) -> str:
        state = (
            f"at {self._address} with the code {self.code}" if self._process.is_open else "closed"
        )
        return f"<Room {state}, in {self.file.name}>"


class StandaloneRoom(Room):
    """A room with no notebook, whose wall is a page of its own server."""

    _has_wall_page, _sets_file_aside = True, False

    def __init__(
        self, game: Any, pairs: bool, file: PathLike | None, lan: bool, usual: str, **options: Any
    ) -> None:
        """`usual` is the file's name if the teacher has chosen none."""
        self._usual = Path(usual)
        super().__init__(game, pairs, file, lan, **options)

    def _own_file(self, source: Any, activity: Activity) -> Path:
        return self._usual

    def directions(self) -> str:
        """Where the pupils go, and where the teacher does."""
        return (
            f"Pupils go to {self._address} with the code {self.code}, or straight to\n"
            f"    {self.url}\nYour wall, whose address only you should see:\n    {self._wall_url}"
        )

    def wait(self) -> None:
        """Return when its process has stopped."""
        while self._process.is_open:
            time.sleep(0.2)


def _tell_of_overruling(activity: Activity, practice: bool | None, feedback: str | None) -> None:
    is_own = practice in (None, activity.practice) and feedback in (None, activity.feedback)
    if activity.settings and not is_own:
        warn(
            "The room keeps the homework's own practice and feedback, so that it is the same task "
            "as on its pages. To change them, give them to the Homework."
        )


def _age(file: Path) -> float:
    """The seconds since a file was written."""
    try:
        return time.time() - file.stat().st_mtime
    except OSError:
        return 0
