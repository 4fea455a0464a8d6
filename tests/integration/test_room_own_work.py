"""Only a pupil's own work scores in a room, and the wall tells how it is going."""

import pytest

import quetwidgets as qw
from quetwidgets.core.grid import squares
from tests.integration.test_room import torus
from tests.support.games import question
from tests.support.phones import Phone, Teacher

pytestmark = pytest.mark.slow


def tools(phone):
    return {tool["key"] for tool in phone.view["tools"]}


def hint(phone):
    return phone.do("hint").until(lambda: "busy" not in phone.view)


def accepted(rule):
    return sum(k in rule for k in range(1, 17))


def solution(puzzle):
    cells = [k for row in puzzle.solve().grid for k in row]
    return [(s, k) for s, k in zip(squares(4), cells, strict=True) if s not in puzzle.givens]


@pytest.mark.parametrize("is_homework", [False, True])
def test_hints_earn_nothing_and_stepping_through_afterwards_costs_nothing(opening, is_homework):
    names, puzzle = ["Ada", "Ben", "Cleo"], qw.Puzzle.generate(4, "starter", seed=1)
    source = qw.Homework(names, seed=1, progress=False) if is_homework else puzzle
    room = opening(source, file="room.db")
    ada, ben, cleo = (Phone(room.url, name) for name in names)
    untouched = room.marks()
    assert not tools(ada) & {"solve", "explain"}
    assert "found it yourself" in ada.do("explain").notice
    for _ in range(80):
        if "16 of 16" not in ada.view["status"]:
            hint(ada)
    assert "solved" in ada.view["status"]
    for phone in (ben, cleo):
        if phone is cleo:  # She is told one number, and types it herself.
            while "earns no mark" not in hint(cleo).notice:
                assert "Do it" not in str(cleo.view["tools"])
            hint(cleo)
        for square, k in solution(source.puzzles[phone.name] if is_homework else puzzle):
            phone.do("place", square=square, number=k)
    ben.do("explain").until(lambda: ben.view["replay"])
    for marks in (room.marks(), opening(source, file="room.db").marks()):
        assert (marks["Ada"].score, marks["Ada"].status) == (untouched["Ada"].score, "valid")
        assert (marks["Ben"].score, marks["Ben"].status, marks["Ben"].check) == (
            16,
            "solved",
            False,
        )
        assert untouched["Cleo"].score < marks["Cleo"].score < 16


def test_an_arrangement_earns_the_credit_of_the_pupils_own_rules(opening):
    rules = {k: rule for k, rule in qw.Arrangement.sample().rules.items() if k > 2}
    room = opening(game := qw.Arrangement(qw.Arrangement.sample().grid, rules))
    ada, ben, cleo, _ = (Phone(room.url, name) for name in ("Ada", "Ben", "Cleo", "Dan"))
    assert "yourself" in ada.do("fill").notice
    assert "your teacher's" in ada.do("number", number=3).do("pick", text="k > 0").notice
    tightest = {k: min(game.suggest(k, 99), key=accepted).label for k in (1, 2)}
    for k in (1, 2):
        ada.do("number", number=k).do("pick", text="k > 0").do("confirm")
        ben.do("number", number=k).do("pick", text=tightest[k])
    cleo.do("number", number=1).do("pick", text=tightest[1])
    assert [(mark.score, mark.best) for mark in room.marks()] == [(0, 2), (2, 2), (1, 2), (0, 2)]
    room.start(qw.Arrangement.sample())
    assert {(mark.score, mark.best) for mark in room.marks()} == {(0, 0)}


def test_against_the_computer_a_pupil_can_only_play(opening):
    room = opening(torus())
    ada = Phone(room.url, "Ada")
    assert ada.do("rule", key="A").do("search", text="4m").do("pick", text="4m").notice
    for deed in ("limit", "deal", "undo", "solve", "rate", "hint", "change"):
        assert "can't do that" in ada.do(deed).notice
    assert ada.view["rev"] == 0
    room.start(qw.Alterations(n=2, seed=1))
    for text in ("m + 1", "m + 1", "m + 2", "m + 2"):
        ada.sync().do("pick", text=text)
    assert Teacher(room).sitters["Ada"]["words"] != "ruling"


def test_guessing_and_erasing_counts_as_stuck_until_the_pupil_gets_on(opening):
    room = opening(question())
    teacher, ada, ben = Teacher(room), Phone(room.url, "Ada"), Phone(room.url, "Ben")
    for number in (7, 9, 11):
        ada.do("place", square="C1", number=number).do("erase", square="C1")
        ben.do("place", square="A4", number=number).do("erase", square="A4")
    sitters = teacher.sitters
    assert [(sitters[n]["slips"], sitters[n]["stuck"] > 0) for n in sitters] == [(3, 1), (0, 1)]
    ada.do("place", square="C1", number=16).do("place", square="A4", number=1)
    assert teacher.sitters["Ada"]["stuck"] == 0


def test_a_concept_is_counted_out_of_the_pupils_who_met_it(opening):
    room = opening(question(), practice=True)
    teacher, phones = Teacher(room), [Phone(room.url, name) for name in "ABCDE"]
    for phone, number in zip(phones, (7, 16, 16, 7), strict=False):
        phone.do("place", square="C1", number=number)
    phones[0].do("erase", square="C1")
    teacher.do("remove", pupil=3)
    assert ["even", 1, 3] in teacher.until(lambda wall: True)["missed"]
    marks = room.marks()
    assert (marks.missed["even"], marks.count_concepts(True, False)["even"]) == (1, 3)
