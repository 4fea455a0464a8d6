"""The task "invent": its grids, what rules earn, and what the teacher is shown."""

import re
from math import prod

import pytest

import quetwidgets as qw
from quetwidgets.arranging.levels import GRADES
from quetwidgets.classroom.tasks.codes import long_code
from tests.support.pools import DOZEN, ORDERS
from tests.support.referee import beside
from tests.unit.classroom.test_homework import images

NAMES = [f"Pupil {letter}" for letter in "ABCDEFGH"]


@pytest.fixture(scope="module")
def homework():
    return qw.Homework(NAMES, seed=1, task="invent")


def read(text):
    """As Arranging reads it, where "Square + 1" says yes or no."""
    return qw.Puzzle(4, [text] * 16).rules[1]


def neighbors(grid, number):
    n = len(grid)
    (home,) = ((r, c) for r in range(n) for c in range(n) if grid[r][c] == number)
    return sorted(grid[r][c] for r, c in beside(*home, n))


def marked(homework, write):
    """Each pupil writes `write(neighbors, key)` for each of their numbers."""
    codes = {}
    for one in homework.assignments:
        grid, keys = homework.puzzles[one.name].grid, homework.solutions[one.name]
        texts = (write(neighbors(grid, number), key) for number, key in keys.items())
        codes[one.name] = long_code(one.task.fingerprint, "\n".join(texts).encode())
    return homework.mark(codes)


@pytest.mark.parametrize("level", GRADES)
@pytest.mark.parametrize(("size", "topic"), [(4, None), (5, "primes"), (6, None), (4, "size")])
def test_every_key_fits_and_earns_full_marks(size, topic, level):
    homework = qw.Homework(NAMES[:4], 2, size, level, topic, task="invent")
    for name, keys in homework.solutions.items():
        assert len(keys) == 3 + GRADES.index(level)
        for number, key in keys.items():
            assert all(map(read(key), neighbors(homework.puzzles[name].grid, number)))
    marks = marked(homework, lambda _, key: key)
    assert {(m.score, m.status, m.check) for m in marks} == {(5 * len(keys), "solved", False)}


def test_no_grid_is_anothers_and_none_depends_on_the_class(homework):
    grids = [str(image) for game in homework.puzzles.values() for image in images(game.grid)]
    assert len(set(grids)) == 8 * len(NAMES)
    alone = qw.Homework(NAMES[3:4], seed=1, task="invent")
    assert alone.puzzles[NAMES[3]].grid == homework.puzzles[NAMES[3]].grid


def joined(numbers, between=", ", each="{}"):
    return between.join(map(each.format, numbers))


@pytest.mark.parametrize(
    "write",
    [
        lambda _: "any number",
        lambda _: "k > 0",
        joined,
        lambda a: f"one of {joined(a)}",
        lambda a: joined(a, " or ", "k = {}"),
        lambda a: f"{joined(a, '', '(k - {})')} = 0",
        lambda a: f"k mod 50 in {{{joined(a)}}}",
        lambda a: f"k + 20 in {{{joined(k + 20 for k in a)}}} or k > 16",
        lambda a: f"k not in {{{joined(set(range(1, 17)) - set(a))}}}",
        lambda _: "k divides product(neighbors)",
    ],
)
def test_a_list_however_disguised_and_any_number_earn_nothing(homework, write):
    marks = marked(homework, lambda around, _: write(around))
    assert {(mark.score, mark.check) for mark in marks} == {(0, False)}


def test_a_huge_multiple_of_the_neighbors_earns_only_the_point_for_fitting(homework):
    marks = marked(homework, lambda around, _: f"k divides {101 * prod(around)}")
    assert max(mark.score for mark in marks) <= 4
    assert "over 100" in marks[0].fault


@pytest.mark.parametrize(
    ("text", "accepts"),
    [
        ("k is even", lambda k: k % 2 == 0),
        ("k < 15", lambda k: k < 15),
        ("k mod 4 ≠ 3", lambda k: k % 4 != 3),
        ("k divides 60", lambda k: 60 % k == 0),
    ],
)
def test_points_are_those_that_the_sheet_states(homework, text, accepts):
    for mark in marked(homework, lambda *_: text):
        due = 0
        for number, key in homework.solutions[mark.name].items():
            away, aim_away = (sum(not f(k) for k in range(1, 17)) for f in (accepts, read(key)))
            if all(map(accepts, neighbors(homework.puzzles[mark.name].grid, number))):
                due += 1 + min(4, 4 * away // aim_away)
        assert mark.score == due


@pytest.mark.parametrize(
    ("text", "cause"), [("k is prme", "Do you mean prime"), ("k^k^k^k > 0", "can't be computed")]
)
def test_a_rule_that_cannot_be_judged_is_left_to_the_teacher(homework, text, cause):
    mark = marked(homework, lambda *_: text)[0]
    assert mark.score == 0 and mark.check and cause in mark.reason


def test_a_pupils_text_stays_text(homework, tmp_path):
    marks = marked(homework, lambda *_: '=1+1;=A1<img src=x onerror="alert(1)">')
    marks.save(tmp_path / "marks.html"), marks.save(tmp_path / "marks.csv")
    assert "<img" not in marks._repr_html_() + (tmp_path / "marks.html").read_text("utf-8")
    assert not re.search(r'[,;\n]"*=', (tmp_path / "marks.csv").read_text("utf-8"))


def test_the_teacher_sees_every_rule_typeset_and_the_unexpected_first(homework):
    odd_one, codes = homework.solutions[NAMES[2]], {}
    for name, game in homework.puzzles.items():
        game.rules.update(homework.solutions[name])
        if name == NAMES[2]:
            game.rules[min(odd_one)] = f"({odd_one[min(odd_one)]}) and sigma(k) ≥ k"
        codes[name] = qw.answer_code(game)
    marks = homework.mark(codes)
    assert marks[NAMES[0]].rules == homework.solutions[NAMES[0]]
    original, every = marks._repr_html_().split("The most original rules")[1].split("Every rule")
    assert "sigma(k)" in original.split("<tr>")[2] and every.count('role="img"') == 4 * len(NAMES)


@pytest.mark.parametrize(
    "pool",
    [
        DOZEN,
        [
            *ORDERS,
            qw.Rule({1, 4, 13, 16}, "Fourth power mod 17"),
            "k^4 mod 17 = 13",
            "k divides 120",
        ],
    ],
)
def test_the_teachers_rules_are_offered_and_earn_full_marks_by_name(pool):
    homework = qw.Homework(NAMES[:4], seed=1, task="invent", rules=pool)
    for write in (str, str.upper, "k is a {}.".format):
        assert {mark.score for mark in marked(homework, lambda _, key, f=write: f(key))} == {20}
    for one in homework.assignments:
        (offered, *_) = one.task._words(homework.settings)
        assert set(homework.solutions[one.name].values()) < {word.text for word in offered.words}


def test_a_thin_pool_is_topped_up_and_a_useless_one_refused():
    with pytest.warns(qw.RuleWarning, match="come from the catalog"):
        homework = qw.Homework(NAMES[:3], seed=1, task="invent", rules=["k is prime"])
    assert all("k is prime" in keys.values() for keys in homework.solutions.values())
    with pytest.raises(qw.RuleError, match="bare list"):
        qw.Homework(NAMES, task="invent", rules=[{1, 2, 3, 9}, "one of 2, 5, 7, 8", "k > 2"])
