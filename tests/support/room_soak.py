"""Random use of a room by three pupils and their teacher, and then a kill that changes nothing."""

import random
from collections import Counter

import quetwidgets as qw
from tests.support.games import question
from tests.support.phones import Phone, Teacher
from tests.support.soak import JUNK

ACTIVITIES = [
    (lambda: qw.Arranging(2), True),
    (lambda: qw.Alterations.preset("tiny", seed=1), True),
    (lambda: qw.Puzzle(qw.Grid(1, 8, wrap=True), qw.pairwise("a + b is prime")), False),
    (lambda: qw.Alterations(n=2, seed=1), True),
    (question, False),
    (lambda: qw.Arrangement.random(3, seed=1), False),
]
TYPED = ["k > 0", "k < 9", "m + 1", "2m + 1", "1/2m", "9^9^9", "<b>", "sum(row)"]


def _offered(phone, chance):
    view = phone.view
    items = view["tools"] + [item for part in view["sections"] for item in part["items"][:3]]
    intents = [item["intent"] for item in items if "intent" in item]
    intents += [{"do": "search", "text": chance.choice(TYPED)}, {"do": "rematch"}]
    for blank in (part["blank"] for part in view["sections"] if "blank" in part):
        intents += [blank["intent"] | {"value": str(value)} for value in range(2, 8)]
    spots = phone.open_squares or [s["name"] for s in (view["scene"] or {}).get("squares", [])]
    clicks = [{"do": "click", "square": square} for square in spots]
    return chance.choice(clicks if clicks and chance.random() < 0.45 else intents)


def _use(phone, teacher, chance):
    phone.send(_offered(phone, chance)).wait()


def _garble(phone, teacher, chance):
    intent = _offered(phone, chance)
    phone.send(intent | {chance.choice([*intent, "rev", "session"]): chance.choice(JUNK)}).wait()


def _drop(phone, teacher, chance):
    phone.send(_offered(phone, chance)).close()
    phone.open()


def _teach(phone, teacher, chance):
    deed = chance.choice(["pair", "enlarge", "shrink", "send", "rename", "lock", "pause"])
    teacher.do(deed, on="true", session=chance.randrange(4), pupil=0, name=chance.choice(JUNK[:-1]))
    teacher.do("pause", on="false")
    teacher.room.marks()


ACTIONS = {_use: 85, _garble: 7, _drop: 4, _teach: 4}


def soak_room(actions, seed, file):
    """`actions` for each activity. Returns how many of each were made."""
    chance, made = random.Random(seed), Counter()
    with qw.Room(question(), file=file) as room:
        phones, teacher = [Phone(room.url, name) for name in "ABC"], Teacher(room)
        for game, pairs in ACTIVITIES:
            room.start(game(), pairs, practice=chance.random() < 0.5)
            for phone in phones:
                phone.close(), phone.open()
            for action in chance.choices(list(ACTIONS), list(ACTIONS.values()), k=actions):
                action(phone := chance.choice(phones).sync(), teacher, chance)
                assert "Unexpected" not in phone.notice
                assert not phone.head.get("trouble")
                made[action.__name__[1:]] += 1
        for phone in phones:
            phone.do("stop")
        before = room._process.call("results")
        room._process.child.kill()
    with qw.Room(game(), file=file) as room:
        assert room._process.call("results") == before
    return made
