"""A room's whole life, in which every write fails in its turn.

After a refusal nothing has changed, for the pupils, the wall, the marks or the file. After an
acknowledgement, a plain copy of the file holds just what a record kept here says that it should.
"""

import json
import random
from collections import Counter, defaultdict
from functools import partial

import pytest

import quetwidgets as qw
from tests.support.disks import Disk, entries
from tests.support.phones import Phone
from tests.support.rule_warnings import warns

FULL = "its disk is full. Free some space"


def puzzle():
    return qw.Puzzle(3, ["k > 0"] * 9)


def torus():
    return qw.Alterations(["m + 1"] * 3, ["m + 2"] * 3, [("A1", 1), ("C3", 4)], first=1, seed=1)


class Life:
    """Each deed returns what its doer was told of a failure, and else adds itself to the record."""

    def __init__(self, seed, file, disk):
        self.chance, self.file, self.disk, self.refused = random.Random(seed), file, disk, Counter()
        self.room, self.game, self.phones, self.away = None, None, {}, {}
        self.pupils, self.switches = [], {"paused": False, "locked": False}
        self.kind, self.steps = "puzzle", defaultdict(list)

    def live(self, deed, *arguments):
        """Fail the deed's first write, then its second, and so on until it needs no more."""
        before = self.seen()
        for writes in range(20):
            with self.disk.full(after=writes):
                refusal = deed(*arguments)
                after = self.seen()
            if not refusal:
                return self.check(after)
            assert FULL in refusal
            assert after == before, deed.__name__
            assert not self.phones or FULL in self.wall()["notice"]
            self.refused[deed.__name__] += 1
        raise AssertionError(f"{deed.__name__} never worked.")

    def wall(self):
        heard = []
        for _ in range(1000):
            self.room._process.on_wall = heard.append
            self.room._process.call("act", {"do": "hello"})
            if len(heard) > 1:  # The first may have been on its way already.
                return json.loads(heard[-1])
        raise AssertionError("The wall is silent.")

    def seen(self):
        if self.room is None:
            return None
        pages = {}
        for name, phone in self.phones.items():
            head = {key: value for key, value in phone.sync().head.items() if key != "trouble"}
            # What follows a comma in a label is of the selection, which a refusal may drop.
            labels = [spot["label"].split(",")[0] for spot in phone.view["scene"]["squares"]]
            pages[name] = head, (labels, phone.view["rev"])
        marks, wall = [(mark.name, mark.score) for mark in self.room.marks()], self.wall()
        tiles = {
            tile["session"]: (tile["squares"], [(p["name"], p["hints"]) for p in tile["pupils"]])
            for tile in wall["tiles"]
        }
        wall = {key: wall[key] for key in ("paused", "locked", "offer")}
        return pages, wall, tiles, marks, entries(self.file)

    def check(self, seen):
        pages, wall, _, marks, stored = seen
        assert list(self.file.parent.iterdir()) == [self.file]
        pupils = [entry for name, entry in sorted(stored.items()) if name.startswith("pupil/")]
        states = ["removed" if p["removed"] else "in" if p["seal"] else "free" for p in pupils]
        assert [[p["name"], state] for p, state in zip(pupils, states, strict=True)] == self.pupils
        assert [name for name, _ in marks] == [n for n, state in self.pupils if state != "removed"]
        for name, value in self.switches.items():
            assert stored["room"][name] == wall[name] == value
        activity = stored["room"]["activity"]
        assert stored[f"activity/{activity}"]["games"][""]["game"] == self.kind
        for name, (head, _) in pages.items():
            session = stored[f"desk/{head['session']}"]
            assert head["session"].startswith(activity) and not session["left"]
            assert head["name"] == name in [pupils[k]["name"] for _, k in session["sitters"]]
        games = {name[5:]: entry["game"] for name, entry in stored.items() if name[:5] == "game/"}
        steps = {session: [gist(step, g) for step in g["history"]] for session, g in games.items()}
        assert {d: s for d, s in steps.items() if s} == {d: s for d, s in self.steps.items() if s}

    def ask(self, call, *arguments):
        try:
            call(*arguments)
        except qw.FileError as error:
            return str(error)
        return ""

    def teach(self, do, **fields):
        self.room._process.call("act", {"do": do, **{k: str(v).lower() for k, v in fields.items()}})
        return notice if FULL in (notice := self.wall()["notice"]) else ""

    def opening(self):
        self.game = puzzle()
        return self.ask(lambda: setattr(self, "room", qw.Room(self.game, file=self.file)))

    def join(self, name):
        phone = Phone(self.room.url, name)
        if phone.admission:
            return phone.admission["error"]
        self.phones[name] = phone
        if [name, "free"] not in self.pupils:
            self.pupils.append([name, "free"])
        self.pupils[self.pupils.index([name, "free"])][1] = "in"
        return ""

    def seat(self, name):
        """One who was away when the class moved on comes back, and then only waits."""
        phone = self.away[name]
        if not phone.socket.connected:
            phone.open()
        if refusal := phone.do("hello").head.get("curtain"):
            return refusal
        self.phones[name] = self.away.pop(name)
        return ""

    def play(self, phone, step, do, **fields):
        session = phone.head["session"]
        if not (refusal := phone.do(do, **fields).head.get("trouble")):
            self.steps[session] += step
        return refusal

    def place(self, phone, square, number):
        return self.play(phone, [(square, number)], "place", square=square, number=number)

    def hint(self, phone):
        return self.play(phone, [], "hint")

    def move(self, phone, square):
        phone.do("click", square=square)
        if any(section["key"] == "doubt" for section in phone.view["sections"]):
            return self.play(phone, [square], "choose", index=0)
        if not (refusal := phone.head.get("trouble")):
            self.steps[phone.head["session"]].append(square)
        return refusal

    def rematch(self, phone):
        return self.play(phone, [], "rematch")

    def switch(self, do, name, on):
        if not (refusal := self.teach(do, on=on)):
            self.switches[name] = on
        return refusal

    def pause(self, on):
        return self.switch("pause", "paused", on)

    def lock(self, on):
        return self.switch("lock", "locked", on)

    def pair(self):
        return self.teach("pair")

    def amend(self, do, name, new, state):
        number = self.pupils.index([name, "in"])
        if not (refusal := self.teach(do, pupil=number, name=new)):
            self.pupils[number], phone = [new, state], self.phones.pop(name)
            self.phones |= {new: phone} if state == "in" else {}
        return refusal

    def rename(self, name):
        return self.amend("rename", name, f"{name}x", "in")

    def free(self, name):
        return self.amend("free", name, name, "free")

    def remove(self, name):
        return self.amend("remove", name, name, "removed")

    def send(self, label):
        if not (refusal := self.ask(self.room.send_rules)):
            for phone in self.phones.values():
                self.steps[phone.head["session"]].append(label)
        return refusal

    def start(self, game, kind):
        if not (refusal := self.ask(self.room.start, game, kind == "alterations")):
            self.kind, self.switches["paused"] = kind, False
        return refusal

    def anyone(self):
        return self.chance.choice(sorted(self.phones))

    def fill_in(self):
        phone = self.phones[self.anyone()]
        done = [step for step in self.steps[phone.head["session"]] if isinstance(step, tuple)]
        squares = {row + column for row in "ABC" for column in "123"} - {s for s, _ in done}
        number = self.chance.choice(sorted({*range(1, 10)} - {k for _, k in done}))
        self.live(self.place, phone, self.chance.choice(sorted(squares)), number)

    def play_out(self, *names):
        phones = [self.phones[name] for name in names]
        for _ in range(9):
            if not phones[0].head["rematch"]:
                phone = next(p for p in phones if "click a marked" in p.view["status"])
                self.live(self.move, phone, self.chance.choice(phone.open_squares))

    def interrupt(self, switch):
        self.live(switch, True)
        self.live(switch, False)

    def change_devices(self):
        self.live(self.free, name := self.anyone())
        self.live(self.join, name)

    def change_a_rule(self):
        self.game.rules[1] = "k < 20"
        self.live(self.send, "k < 20")


def gist(step, game):
    if step["do"] == "rule":
        return game["rules"][step["rule"]]["label"]
    return step.get("to") or (step["square"], step["number"])


@pytest.mark.sampled(2)
@pytest.mark.parametrize("seed", range(2))
@warns("accepts every number")
def test_what_was_acknowledged_is_in_the_file_and_nothing_refused_has_happened(
    tmp_path, monkeypatch, seed
):
    (tmp_path / "class").mkdir()
    life = Life(seed, tmp_path / "class/room.db", Disk(monkeypatch, tmp_path))
    life.live(life.opening)
    with life.room as room:
        for name in "abcd":
            life.live(life.join, name)
        lesson = [life.fill_in] * 6 + [life.change_devices, life.change_a_rule]
        lesson += [partial(life.interrupt, switch) for switch in (life.pause, life.lock)]
        lesson += [lambda: life.live(life.rename, life.anyone())]
        lesson += [lambda: life.live(life.hint, life.phones[life.anyone()])]
        for deed in life.chance.sample(lesson, len(lesson)):
            deed()

        *_, late = names = sorted(life.phones)
        life.away[late] = life.phones.pop(late)
        life.away[late].close()
        assert any(
            not p["here"] for _ in range(1000) for t in life.wall()["tiles"] for p in t["pupils"]
        )
        life.live(life.pause, True)
        life.live(life.start, torus(), "alterations")
        life.live(life.seat, late)
        life.play_out(*names[:2])
        for name in names[:2]:
            life.live(life.rematch, life.phones[name])
        life.live(life.pair)
        life.live(life.start, puzzle(), "puzzle")
        life.live(life.remove, life.anyone())
        life.fill_in()

        *_, marks, stored = life.seen()
        with life.disk.full():
            room.close()
    assert (list(life.file.parent.iterdir()), entries(life.file)) == ([life.file], stored)
    with life.disk.full(), qw.Room(puzzle(), file=life.file) as again:
        for closed_or_open in (room, again):
            assert [(mark.name, mark.score) for mark in closed_or_open.marks()] == marks
    deeds = (
        "opening join seat place hint move rematch pause lock pair rename free remove send start"
    )
    assert sorted(life.refused) == sorted(deeds.split())
