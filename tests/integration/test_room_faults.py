"""Nothing that a room has acknowledged is lost, whatever is dropped or killed."""

import json
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest
import websocket

import quetwidgets as qw
from tests.integration.test_room import torus
from tests.support.disks import Disk, entries
from tests.support.games import question
from tests.support.paths import ROOT
from tests.support.phones import Phone, Teacher
from tests.support.rule_warnings import warns

FIXTURE = ROOT / "tests/fixtures/room-1/class.db"
DROPPED = (OSError, websocket.WebSocketException)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_dropped_lines_and_a_killed_server_lose_no_move_and_repeat_none(tmp_path, seed):
    """Undo shows a move that was applied twice, as placing alone would not."""
    with warns("accepts every number"):
        chance, puzzle = random.Random(seed), qw.Puzzle(3, [lambda k: str(k) > ""] * 9)
    room = qw.Room(puzzle, file=tmp_path / "faults.db")
    url, phones = room.url, [Phone(room.url, name) for name in "ABC"]
    copies = [puzzle.copy() for _ in phones]
    try:
        for turn in range(1, 31):
            for phone, copy in zip(phones, copies, strict=True):
                square, number = chance.choice(["A1", "A2", "B2", "C3"]), chance.randint(1, 9)
                if copy.can_undo and chance.random() < 0.4:
                    copy.undo(), phone.send({"do": "undo"})
                else:
                    copy.place(square, number)
                    phone.send({"do": "place", "square": square, "number": str(number)})
            is_killed = turn % 10 == 0
            if is_killed:
                chance.choice(phones).wait()
                room._process.child.kill()
                room = qw.Room(puzzle, file=tmp_path / "faults.db")
                assert room.url == url
            for phone, copy in zip(phones, copies, strict=True):
                if is_killed or chance.random() < 0.3:
                    phone.close(), phone.open()
                phone.wait()
                shown = [spot["label"][4:5] for spot in phone.view["scene"]["squares"]]
                assert shown == [str(k or "e") for k in copy.position.cells]
    finally:
        room.close()


CELL = """
import sys, quetwidgets as qw
from tests.integration.test_room import torus
room = qw.Room(torus(), pairs=True)
print(room.url, room._process.child.pid, flush=True)
sys.stdin.read()
"""


@pytest.mark.slow
def test_after_the_kernel_is_killed_the_same_cell_goes_on_with_its_lambdas(tmp_path):
    command = [sys.executable, "-c", f"import sys; sys.path[:0] = {sys.path!r}\n{CELL}"]
    pipes, phones, urls = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}, [], set()
    for player in (1, 2):
        with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as kernel:
            try:
                url, pid = kernel.stdout.readline().split()
                phones = [phone.open() for phone in phones] or [Phone(url, n) for n in "AB"]
                phones[player - 1].sync().do("click", square=("A3", "C4")[player - 1])
                urls.add(url)
            finally:
                kernel.kill()
        with pytest.raises(DROPPED):
            phones[0].until(lambda: False)
    assert len(urls) == 1
    assert phones[1].label("A1") == "A1: 2, written by player 1"
    assert phones[1].label("C3") == "C3: 5, written by player 2"
    with suppress(psutil.NoSuchProcess):
        assert psutil.Process(int(pid)).status() in {psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD}


@pytest.mark.slow
def test_a_cell_run_again_takes_over_and_one_that_was_closed_starts_afresh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = qw.Room(question())
    ada = Phone(first.url, "Ada").do("place", square="C1", number=16)
    with qw.Room(question()) as second:
        assert (second.url, ada.open().label("C1")[:6]) == (first.url, "C1: 16")
    with qw.Room(question()) as third:
        assert (len(third.marks()), len(second.marks()), len(first.marks())) == (0, 1, 1)
    with qw.Room(question(), file=second.file) as again:
        assert again.marks()["Ada"].score == 2


def test_a_file_that_is_no_rooms_is_left_as_it_is(tmp_path):
    (tmp_path / "notes.db").write_text("Not a database. " * 20)
    with closing(sqlite3.connect(tmp_path / "grades.db")) as base:
        base.execute("CREATE TABLE grades (name)")
    for file in list(tmp_path.iterdir()):
        before = file.read_bytes()
        with pytest.raises(qw.FileError, match="not a room's file"):
            qw.Room(question(), file=file)
        assert file.read_bytes() == before


def test_a_file_of_version_1_opens_whole(tmp_path):
    file = shutil.copy(FIXTURE, tmp_path)
    with qw.Room(torus(), pairs=True, file=file, port=0) as room:
        rows = [(mark.name, mark.status) for mark in room.marks()]
    assert rows == [("Ada", "won"), ("Ben", "lost"), ("Cleo", "playing")]


def python(code, *arguments):
    code = f"import sys; sys.path[:0] = {sys.path!r}\n{code}"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


# Release 2 wrote to a log. With a small cache, a write reaches the file before it is committed.
CRASHES = {
    "-wal": "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; {rename}",
    "-journal": "PRAGMA journal_mode = DELETE; {rename}; PRAGMA cache_size = 1; BEGIN;"
    "UPDATE entries SET json = zeroblob(99999)",
}


@pytest.mark.sampled(2)
@pytest.mark.parametrize("ending", CRASHES)
def test_what_a_crash_left_beside_the_file_is_taken_into_it(tmp_path, ending):
    file = Path(shutil.copy(FIXTURE, tmp_path))
    script = CRASHES[ending].format(rename="UPDATE entries SET json = replace(json, 'Cleo', 'Dot')")
    crash = "import os, sqlite3; (b := sqlite3.connect(sys.argv[1])).executescript(sys.argv[2])"
    python(f"{crash}; os._exit(1)", file, script)
    assert Path(f"{file}{ending}").stat().st_size
    with qw.Room(torus(), pairs=True, file=file) as room:
        rows = [(mark.name, mark.status) for mark in room.marks()]
        assert rows == [("Ada", "won"), ("Ben", "lost"), ("Dot", "playing")]
        assert (list(tmp_path.iterdir()), entries(file)["pupil/2"]["name"]) == ([file], "Dot")


@pytest.mark.slow
def test_the_kernel_may_copy_the_file_and_still_no_other_room_gets_it(tmp_path):
    file = tmp_path / "a #1 100%.db"
    with qw.Room(question(), file=file) as room:
        ada = Phone(room.url, "Ada").do("place", square="C1", number=16)
        copy = shutil.copy(file, tmp_path / "copy.db")
        second = "import quetwidgets as qw; qw.Room(qw.Arrangement.sample(), file=sys.argv[1])"
        assert "in use by another room" in python(second, file).stderr
        assert "trouble" not in ada.do("place", square="A1", number=1).head
    with qw.Room(question(), file=copy) as room:
        assert room.marks()["Ada"].score == 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved.")
def test_no_move_is_acknowledged_while_the_file_is_gone(tmp_path):
    with qw.Room(question(), file=tmp_path / "room.db") as room:
        ada, away = Phone(room.url, "Ada"), room.file.rename(tmp_path / "away.db")
        assert "Move it back" in ada.do("place", square="C1", number=16).head["trouble"]
        assert (ada.label("C1"), list(tmp_path.iterdir())) == ("C1: empty", [away])
        away.rename(room.file)
        assert "trouble" not in ada.do("place", square="C1", number=16).head


@pytest.mark.sampled(3)
@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="It limits another process.")
@pytest.mark.parametrize("limit", [0, 5000, 30_000])
def test_a_room_that_is_closed_on_a_failing_disk_leaves_one_whole_file(
    tmp_path, monkeypatch, limit
):
    """At the last limit the journal fits, but the file can be neither written nor restored."""
    monkeypatch.chdir(tmp_path)
    with qw.Room(question()) as room:
        phones = [Phone(room.url, f"{i}").do("place", square="C1", number=16) for i in range(20)]
        before = entries(room.file)
        psutil.Process(room._process.child.pid).rlimit(psutil.RLIMIT_FSIZE, (limit, limit))
        assert "try again" in phones[-1].do("place", square="A1", number=1).head["trouble"]
    assert (list(tmp_path.iterdir()), entries(room.file)) == ([room.file], before)
    assert [mark.score for mark in room.marks()] == [2] * 20


def test_a_file_that_cannot_be_renamed_is_named_and_closing_again_mends_it(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.chdir(tmp_path)
    room = qw.Room(question())
    first, _ = room.file, Phone(room.url, "Ada")
    with monkeypatch.context() as read_only:
        read_only.setattr(Path, "rename", refuse)
        with pytest.raises(qw.FileError, match=r"Permission denied.*close\(\) again"):
            room.close()
    assert (room.file, len(room.marks())) == (first, 1)
    room.close()
    assert list(tmp_path.iterdir()) == [room.file] != [first]


@pytest.mark.slow
def test_a_computers_move_that_was_not_stored_is_played_once_the_disk_works(tmp_path, monkeypatch):
    disk = Disk(monkeypatch, tmp_path)
    with qw.Room(torus(), file=tmp_path / "room.db") as room:
        ada, teacher = Phone(room.url, "Ada"), Teacher(room).do("enlarge", session=0)
        with disk.full(after=1):
            ada.do("click", square="A3").until(lambda: "trouble" in ada.head)
            assert "player 2" not in ada.label("C3").partition("written")[2]
            teacher.until(lambda wall: "disk is full" in json.dumps(wall["view"]["notice"]))
        ada.until(lambda: ada.label("C3").endswith("written by player 2"))
        assert "trouble" not in ada.head


@pytest.mark.slow
def test_moves_made_while_the_same_game_is_started_again_are_all_kept(tmp_path):
    with qw.Room(question(), file=tmp_path / "room.db") as room:
        phones, starts = [Phone(room.url, f"{i}") for i in range(8)], []
        activity = room._activity(question(), False, None, None)
        for number in range(4, 14):
            for i, phone in enumerate(phones):
                phone.send({"do": "place", "square": "A1", "number": str(number)})
                if i == 4:
                    starts.append(room._process.send("start", activity))
            for phone in phones:
                phone.wait()
        assert [start.result() for start in starts] == [None] * 10
    games = [entry["game"] for name, entry in entries(room.file).items() if name[:5] == "game/"]
    assert [len(game["history"]) for game in games] == [10] * 8
