"""The task "torus", against a referee that searches every move."""

import copy

import pytest

import quetwidgets as qw
from quetwidgets.arranging.levels import GRADES
from quetwidgets.classroom.tasks.codes import long_code
from tests.support.referee import Torus

NAMES = ["Ada", "Emmy", "Carl"]
LENGTHS = dict(zip(GRADES, (2, 2, 3, 4), strict=True))


def referee(game, functions=None):
    """`functions` has the teacher's own code by its label, which the folder does not hold."""

    def plain(rule):
        def values(m, *_):
            found = (functions or {}).get(rule.label, rule)(m)
            return list(found) if isinstance(found, tuple | list) else [found]

        return values

    position, n = game.position, game.n
    pawns = [(ord(square[0]) - 65, int(square[1:]) - 1, m) for square, m in position.pawns]
    torus = Torus([*map(plain, position.rows)], [*map(plain, position.columns)], pawns, 1, None)
    torus.grid = [list(position.cells[i : i + n]) for i in range(0, n * n, n)]
    return torus


def after(torus, value, to):
    torus = copy.copy(torus)
    torus.pawns, torus.grid = list(torus.pawns), copy.deepcopy(torus.grid)
    torus.play(value, to)
    return torus


def winning(torus, within, is_set=False):
    """The moves that leave the rival stuck in time, against every reply or the set one."""
    for _, value, to in torus.moves() if within else ():
        then = after(torus, value, to)
        replies = sorted((square, number) for _, number, square in then.moves())
        tried = (after(then, number, square) for square, number in replies[: 1 if is_set else None])
        if all(any(winning(reply, within - 1, is_set)) for reply in tried):
            yield value, to


def assert_endings(homework, length, functions=None):
    for name, game in homework.puzzles.items():
        torus, line = referee(game, functions), homework.solutions[name]
        assert game.position.turn == 1 and len(line) == length
        assert (line[0].value, line[0].to) in winning(torus, length)
        assert {to for _, to in winning(torus, length, is_set=True)} == {line[0].to}
        assert not any(winning(torus, length - 1, is_set=True))
        assert len({to for *_, to in torus.moves()}) > 1
        for move in line:
            game.play(move)
        assert game.outcome.winner == 1
    marks = homework.mark({name: qw.answer_code(game) for name, game in homework.puzzles.items()})
    assert {(mark.score, mark.best, mark.status) for mark in marks} == {
        (2 * length + 4, 2 * length + 4, "solved")
    }


@pytest.mark.parametrize("level", GRADES)
@pytest.mark.parametrize(("size", "topic"), [(4, None), (5, "residues"), (6, None)])
def test_an_ending_is_a_forced_win_by_one_first_square(size, topic, level):
    homework = qw.Homework(NAMES[:2], 1, size, level, topic, task="torus")
    assert_endings(homework, LENGTHS[level])


def test_the_teachers_functions_play_on_from_a_folder_that_holds_no_code(tmp_path, unprinted):
    functions = {
        "Digits twice": lambda m: 2 * sum(map(int, str(abs(m)))) + 1,
        "Power": lambda m: pow(3, m, 17),
        "Either way": lambda m: (m + 1, m - 2),
    }
    pool = [qw.Rule(f, label, why="so says {}".format) for label, f in functions.items()]
    made = qw.Homework(NAMES[:2], 1, level="medium", task="torus", rules=[*pool, "m + 3"])
    homework = qw.Homework.open(made.write(tmp_path))
    homework.add(["Carl"])
    assert_endings(homework, 3, functions)
    assert "so says" in (tmp_path / "teacher/key.txt").read_text("utf-8")
    assert not any("str(abs" in file.read_text("utf-8") for file in tmp_path.rglob("*.json"))


@pytest.mark.slow
def test_where_the_catalog_helps_the_win_still_needs_the_teachers_rule():
    with pytest.warns(qw.RuleWarning, match="have one from the catalog"):
        homework = qw.Homework([*NAMES, "Sophie", "Pál"], seed=1, task="torus", rules=["m + 5"])
    for name, game in homework.puzzles.items():
        used = []
        for move in homework.solutions[name]:
            row, column = game.position.mover.square
            used.append((game.rows[row] if move.rule == "row" else game.columns[int(column)]).label)
            game.play(move)
        assert "m + 5" in used


@pytest.fixture(scope="module")
def homework():
    return qw.Homework(NAMES, seed=1, task="torus")


def test_arithmetic_earns_its_points_without_the_win():
    homework = qw.Homework(NAMES, seed=1, task="torus")
    ada, emmy, carl = homework.puzzles.values()
    ada.play(homework.solutions["Ada"][0])
    emmy.play(next(move for move in emmy.moves() if move.to != homework.solutions["Emmy"][0].to))
    for move in emmy.moves()[:1]:
        emmy.play(move)
    played = len(emmy.history) - len(homework.assignments[1].task.history)
    marks = homework.mark(zip(NAMES, map(qw.answer_code, (ada, emmy, carl)), strict=True))
    assert [(mark.score, mark.status) for mark in marks] == [
        (s, "attempted") for s in (2, played, 0)
    ]
    assert "stopped after 1 move" in marks["Ada"].fault and "do not win" in marks["Emmy"].fault
    assert marks.missed == {"looking ahead to a win": 2}


@pytest.mark.parametrize("data", [b"\1\xff\0", b"\1\1\x1e", b"\1" + b"\1\0" * 9])
def test_a_code_with_a_move_that_cannot_be_made_is_mistyped(homework, data):
    code = long_code(homework.assignments[0].task.fingerprint, data)
    assert homework.mark({"Ada": code})["Ada"].status == "mistyped"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rules": ["4m"]}, "multiples of 4, which go nowhere"),
        ({"rules": ["k is prime"]}, "says yes or no"),
        ({"rules": [lambda m: 60 // (m - 5)]}, "ZeroDivisionError"),
        ({"topic": "figurate"}, "On the torus the topic is"),
        ({"feedback": "strict"}, "no choice of feedback"),
    ],
)
def test_what_makes_no_ending_is_refused(options, cause):
    with pytest.raises(qw.QuetError, match=cause):
        qw.Homework(NAMES, seed=1, task="torus", **options)
