"""The task "invent": its grids, what rules earn, and what the teacher is shown."""

import hashlib
import json
import re
import subprocess
import sys
import warnings
from math import prod

import pytest

import quetwidgets as qw
from quetwidgets.arranging.levels import GRADES
from quetwidgets.classroom.tasks.codes import long_code
from quetwidgets.classroom.tasks.invent_host import reading
from quetwidgets.cli.homework import TOPICS
from quetwidgets.web.play import pyodide
from quetwidgets.web.play.contents import MARKING
from tests.support.pools import DOZEN, ORDERS
from tests.support.referee import beside
from tests.unit.classroom.test_homework import images

NAMES = [f"Pupil {letter}" for letter in "ABCDEFGH"]
LARGE_ORDERS = [rule for rule in ORDERS if sum(map(rule, range(1, 17))) > 2]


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


@pytest.mark.sampled(4)
@pytest.mark.parametrize(
    ("size", "level", "digest"),
    [
        (size, level, digest)
        for size, digests in {
            4: "fd67174b fbe5327e b5a99c84 5246f59e",
            5: "5109ad49 36563f56 5738cd80 6d5f2da7",
            6: "37eeb6f0 30df4c4e 1b7d7d2f 7ddc2c4b",
        }.items()
        for level, digest in zip(GRADES, digests.split(), strict=True)
    ],
)
def test_a_seed_deals_what_release_2_dealt(size, level, digest):
    found = []
    for topic in (None, *TOPICS):
        homework = qw.Homework(["Ada", "Emmy"], "week 7", size, level, topic, task="invent")
        found += [
            (homework.puzzles[name].grid, homework.solutions[name]) for name in homework.pupils
        ]
    assert hashlib.sha256(json.dumps(found).encode()).hexdigest()[:8] == digest


def joined(numbers, between=", ", each="{}"):
    return between.join(map(each.format, numbers))


@pytest.mark.parametrize(
    "write",
    [
        lambda _: "any number",
        lambda _: "k > 0",
        lambda a: joined(a, " or "),
        lambda a: f"k > 99 or {joined(a, ' or ', 'k = {}')}",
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


def test_a_list_with_a_bound_in_it_earns_nothing_and_is_shown_to_the_teacher(homework):
    def write(around, key):
        is_apart = len(around) == 4 and around[2] > around[1] + 1
        return f"k ≤ {around[1]} or {joined(around[2:], ' or ', 'k = {}')}" if is_apart else key

    listed = [mark for mark in marked(homework, write) if "≤" in str(mark.rules)]
    assert listed and all(m.check and m.score == 20 - 5 * str(m.rules).count("≤") for m in listed)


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
    ("text", "cause"), [("k is prme", "Do you mean"), ("k^k^k^k > 0", "can't be computed")]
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
            *LARGE_ORDERS,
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


CLASS = """Name,ID,Email
Sam Lee,880142,samlee@school.example
Ada <b>Lovelace,770013,countess@school.example
Sam Lee,880157,s.lee@school.example"""
HALF = qw.Rule(lambda k: sorted(str(k * k))[0] < "2", "Low digit", why=lambda k: f"{k}² = {k * k}")


def written(homework, folder):
    """The one file that pupils get, and its data."""
    (file,) = (homework.write(folder, overwrite=True) / "pupils").iterdir()
    text = file.read_text("utf-8")
    return text, json.loads(re.search('id="game">(.*?)</script>', text)[1])


def on_page(data, name, texts):
    """What the page's Python says of a pupil's rules, from the page's data alone."""
    (pupil,) = (one for one in data["pupils"] if one["name"] == name)
    offered = [data["rules"][str(place)] for place in pupil["offered"]]
    shared = {"n": data["n"], "cells": pupil["cells"], "offered": offered}
    return [
        reading(shared | asked | {"text": text})
        for asked, text in zip(pupil["asked"], texts, strict=True)
    ]


@pytest.mark.parametrize("pool", [None, [*DOZEN, HALF], [*LARGE_ORDERS, "k divides 120", HALF]])
def test_the_page_gives_the_points_that_marking_gives(pool, tmp_path, unprinted, no_runtime):
    homework = qw.Homework(NAMES[:3], 1, task="invent", rules=pool)
    _, data = written(homework, tmp_path)
    texts = ["", "k < 15", "k is even", "junk (", "low digit", "k divides 5040", "k^k^k^k > 0"]
    texts += ["k = 3 or k = 5", "k > 0 and " * 12 + "k < 16", "\u200b"]
    totals = set()
    for one in qw.Homework.open(tmp_path).assignments:
        keys = [*homework.solutions[one.name].values()]
        for rules in [keys, *([text] * 4 for text in texts), [*keys[:2], *texts[:2]]]:
            code = long_code(one.task.fingerprint, "\n".join(rules).encode())
            mark, shown = homework.mark({one.name: code})[one.name], on_page(data, one.name, rules)
            assert mark.score == sum(found["points"] for found in shown)
            assert mark.check or not any("problem" in found for found in shown)
            totals.add(mark.score)
    assert {0, 20} < totals


def test_the_page_says_what_a_rule_accepts_and_misses_and_what_may_be_meant(
    homework, tmp_path, unprinted, no_runtime
):
    _, data = written(homework, tmp_path)
    texts = ["k mod 7 = 3", "k is prme or k > 14", "", ""]
    read, misspelt, *_ = on_page(data, NAMES[0], texts)
    around = neighbors(homework.puzzles[NAMES[0]].grid, min(homework.solutions[NAMES[0]]))
    assert read["accepted"] == [3, 10] and read["items"][0]["math"]
    assert read["missed"] == [k for k in around if k % 7 != 3]
    assert misspelt["problem"]["parts"][1] == "prme"
    assert misspelt["items"][0]["intent"] == {"do": "take", "text": "k is prime or k > 14"}


def test_pupils_get_no_secret(tmp_path, unprinted, no_runtime):
    homework = qw.Homework(CLASS, "a secret seed", 6, "hard", task="invent")
    text, data = written(homework, tmp_path)
    secrets = ["a secret seed", "880142", "770013", "samlee", "countess", "school.ex", "Ada <b>"]
    assert [secret for secret in secrets if secret in text] == []
    clues = {one["name"]: one["clue"] for one in data["pupils"]}
    assert [*clues.values()] == ["", "ID ending in 42", "ID ending in 57"]
    # The word list names classes, but nothing that belongs to one number does.
    keys = {key for keys in homework.solutions.values() for key in keys.values()}
    assert [key for key in keys if key in json.dumps(data["pupils"], ensure_ascii=False)] == []
    assert [key for key in keys if re.search(r"\d", key) and key in str(data)] == []
    for place in range(3):
        assert len({str(view["sections"]) for view in data["views"][6 * place :][:6]}) == 1


def test_a_rule_that_is_offered_to_nobody_is_not_in_the_page(tmp_path, unprinted, no_runtime):
    pool = [*DOZEN, qw.Rule("k > 1", "Next week's")]
    with pytest.warns(qw.RuleWarning, match="“Next week's” accepts 15 of"):
        homework = qw.Homework(NAMES[:1], 1, task="invent", rules=pool)
    text, data = written(homework, tmp_path)
    assert "Next week" not in text and len(data["rules"]) == 9


def test_namesakes_are_told_apart_by_email_or_else_by_the_teacher(tmp_path, unprinted, no_runtime):
    pupils = "Name,Email\nSam Lee,samlee@school.example\nSam Lee,s.lee@school.example"
    _, data = written(qw.Homework(pupils, 1, task="invent"), tmp_path)
    assert [one["clue"] for one in data["pupils"]] == ["Email …mlee@…", "Email ….lee@…"]
    with warnings.catch_warnings(action="ignore"):
        homework = qw.Homework(["Sam Lee", "Sam Lee"], 1, task="invent")
    with pytest.warns(qw.RuleWarning, match="tell each which name to choose"):
        _, data = written(homework, tmp_path / "unknown")
    assert data["pupils"][0]["clue"] == "Ask your teacher if you are Sam Lee (1)."


def test_the_page_replaces_those_of_an_earlier_title_or_release(tmp_path, unprinted, no_runtime):
    written(qw.Homework(["Ada"], 1, task="invent", title="Week 1/2"), tmp_path)
    (tmp_path / "pupils/Ada.html").write_text("A page of release 2")
    text, _ = written(qw.Homework(["Ada"], 1, task="invent", title="Week 3"), tmp_path)
    assert (tmp_path / "pupils/Week 3.html").read_text("utf-8") == text


def test_with_no_network_and_no_cache_all_is_written_but_python(tmp_path, monkeypatch, unprinted):
    def unplugged(*_, **__):
        raise OSError("no route")

    monkeypatch.setattr(pyodide, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(pyodide.shutil, "which", lambda name: None)
    monkeypatch.setattr(pyodide.urllib.request, "urlopen", unplugged)
    with pytest.warns(qw.RuleWarning, match=r"can't read a rule.*Connect to the network"):
        _, data = written(qw.Homework(["Ada"], 1, task="invent"), tmp_path / "week")
    assert data["engine"] is None and "can't read rules" in data["words"]["stopped"]
    assert {"sheets.pdf", "key.pdf"} <= {file.name for file in tmp_path.glob("week/teacher/*")}


def test_the_page_has_each_module_of_the_classroom_that_its_python_imports():
    script = "import sys, quetwidgets.classroom.tasks.invent_host\n"
    script += "for m in [*sys.modules.values()]: print(getattr(m, '__file__', ''))"
    files = subprocess.check_output([sys.executable, "-c", script], text=True).replace("\\", "/")
    assert set(re.findall(r"quetwidgets/(classroom/.*)", files)) == {*MARKING}
