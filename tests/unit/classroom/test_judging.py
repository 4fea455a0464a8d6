"""The same work earns the same through a code and through a game, for every task."""

import random

import pandas as pd
import pytest

import quetwidgets as qw
from quetwidgets.alterations.board.practice import PracticePanel
from quetwidgets.classroom.tasks.codes import long_code, read_code
from quetwidgets.classroom.tasks.kinds import TASKS
from quetwidgets.classroom.tasks.torus_scheme import FIRST_GO, Ply, Slip, packed
from quetwidgets.core.grid import rows_of
from quetwidgets.players.channels import open_channel
from tests.support.rule_warnings import may_warn

WAYS = ("right", "partly", "junk", "empty")


def solve(game, key, way):
    empty = [i for i, k in enumerate(game.position.cells) if k is None]
    cells = [k for row in key for k in row]
    if way == "partly":
        cells[empty[0]], cells[empty[1]] = cells[empty[1]], cells[empty[0]]
    if way == "junk":
        cells = [k or next(filter(None, game.position.cells)) for k in game.position.cells]
    game.fill(rows_of(cells, game.n))


def invent(game, key, way):
    rules = {"right": key, "partly": dict([*key.items()][:2]), "junk": dict.fromkeys(key, "k > 0")}
    with may_warn():
        game.rules.update(rules[way])


def torus(game, key, way):
    if way == "junk":
        key = [next(move for move in game.moves() if move.to != key[0].to)]
    for move in key[:-1] if way == "partly" else key:
        game.play(move)


PLAYERS = {"solve": solve, "invent": invent, "torus": torus}


def dealt(task, level="easy", seed=1):
    homework = qw.Homework(["Ada"], seed, level=level, task=task)
    return homework, homework.assignments[0].task


@pytest.mark.parametrize("level", ["starter", "medium"])
@pytest.mark.parametrize("name", TASKS)
def test_work_earns_the_same_as_a_code_and_as_a_game(name, level):
    (homework, task), earned = dealt(name, level), {}
    for way in WAYS:
        game = task.game()
        if way != "empty":
            PLAYERS[name](game, task.solution, way)
        score = task.judge_game(game, homework.settings)
        mark = homework.mark({"Ada": qw.answer_code(game)})["Ada"]
        assert mark.earned._replace(inventions=()) == score._replace(inventions=())
        assert mark.rules == {one.number: one.text for one in score.inventions}
        assert (mark.score, mark.best, mark.status) == (score.score, task.best, score.result)
        earned[way] = score.score
    assert earned["empty"] == 0 < earned["partly"] < earned["right"] == task.best
    # A move that does not win is still worked out rightly.
    assert earned["junk"] == (2 if name == "torus" else 0)


@pytest.mark.parametrize("size", [4, 5, 6])
def test_a_starter_earns_nothing_untouched_and_most_with_a_swap(size):
    homework = qw.Homework([f"Pupil {i}" for i in range(4)], 1, size, "starter")
    for one in homework.assignments:
        game = one.task.game()
        assert one.task.judge_game(game, homework.settings).score == 0
        solve(game, one.task.solution, "partly")
        assert size**2 / 2 < one.task.judge_game(game, homework.settings).score < size**2


def test_a_page_promises_quets_score_only_if_that_counts():
    for scoring in ("quet", None):
        homework = qw.Homework(["Ada"], 1, scoring=scoring)
        page = homework.assignments[0].task.page("Ada", homework.settings)
        assert ("this grid scores" in page) == (scoring == "quet")


def test_changing_the_teachers_rules_gains_nothing():
    homework, task = dealt("solve")
    game = task.game().copy()
    solve(game, task.solution, "partly")
    before = task.judge_game(game, homework.settings)
    game.rules = [qw.classes.anything] * 16
    assert game.check().ok and task.judge_game(game, homework.settings) == before


def test_a_function_for_an_invented_rule_is_left_to_the_teacher():
    homework, task = dealt("invent")
    game, (number, key) = task.game(), next(iter(task.solution.items()))
    around = set(game.neighbors(number))
    game.rules[number] = qw.Rule(around.__contains__, key)
    score = task.judge_game(game, homework.settings)
    assert score.score == 0 and "not a formula" in score.doubt


@pytest.mark.parametrize("seed", range(3))
def test_a_codes_slips_and_second_go_outlast_its_game(seed):
    (homework, task), draw = dealt("torus", "medium", seed), random.Random(seed)
    for _ in range(20):
        plies, now = [], task._start
        for move in task.solution:
            plies.append(Ply(now.position, move, Slip(32 * draw.randrange(8))))
            now = now.onward[move]
        is_first = draw.random() < 0.5
        content = read_code(long_code(task.fingerprint, packed(plies, is_first)))
        lost = sum(bool(ply.slips & 96) + bool(ply.slips & 128) for ply in plies)
        due = 2 * len(plies) - lost + (4 if is_first else 2)
        assert task.judge(content, homework.settings).score == due


def test_a_slip_on_a_board_in_practice_costs_its_point():
    homework, task = dealt("torus")
    game, first = task.game(), task.solution[0]
    panel = open_channel(game, practice=True).panel
    assert isinstance(panel, PracticePanel)
    panel.do_only({"line": first.rule})
    panel.do_answer({"value": "9999"})
    torus(game, task.solution, "right")
    for due in (task.best - 1, task.best - 3):
        assert task.judge_game(game, homework.settings).score == due
        assert homework.mark({"Ada": qw.answer_code(game)})["Ada"].score == due
        game.update_record(lambda record: record.tried(FIRST_GO, False))


def test_a_game_that_has_left_its_ending_is_to_be_checked():
    homework, task = dealt("torus")
    game = task.game()
    game.deal(5)
    score = task.judge_game(game, homework.settings)
    assert score.score == 0 and "has left" in score.doubt


@pytest.mark.parametrize("task", ["invent", "torus"])
@pytest.mark.parametrize("scoring", ["quet", "partial"])
def test_scoring_is_refused_where_there_is_one_way(run, task, scoring, unprinted, no_runtime):
    assert run(f"homework class.csv --out w --task {task}")[0] == 0
    for line in (
        f"homework class.csv --out x --task {task}",
        "homework class.csv --out w --add",
        "mark w answers.csv",
    ):
        status, _, err = run(f"{line} --scoring {scoring}")
        assert status == 1 and "no choice of scoring" in err


def test_marks_make_a_table_of_plain_columns():
    table = pd.DataFrame(dealt("solve")[0].mark({}, points={"Ada": 3}))
    assert " ".join(table.columns) == "name score best status fault note broken reason id email"
    assert table.score.tolist() == [3]
