import os
import subprocess
import sys
from dataclasses import replace
from itertools import islice

import pytest

from quetwidgets import classes
from quetwidgets.arranging.generate import generating_with_solution
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.arranging.search.deduce import LEVELS
from quetwidgets.core.grid import replaced, rows_of
from quetwidgets.core.work import finish
from quetwidgets.errors import InputError
from tests.support.levels import level_of


def two_solutions(position):
    puzzle = Puzzle(position.n, position.rules, rows_of(position.givens, position.n))
    return list(islice(puzzle.solutions(), 2))


@pytest.mark.sampled(4)
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("n", "seed"), [(4, 1), (4, 2), (4, "Ada"), (5, 1), (6, 1)])
def test_one_solution_the_right_level_and_no_spare_given(n, level, seed):
    position, solution = finish(generating_with_solution(n, level, seed))
    assert sorted(solution) == list(range(1, n * n + 1))
    assert two_solutions(position) == [rows_of(solution, n)]
    assert replace(position, cells=solution).check().ok
    assert level_of(position) == level
    assert all(isinstance(rule, classes.NumberClass) for rule in position.rules)
    assert len(set(position.rules)) >= 0.7 * n * n
    for square in (s for s, k in enumerate(position.givens) if k):
        fewer = replace(position, givens=replaced(position.givens, square, None))
        assert len(two_solutions(fewer)) == 2 or level_of(fewer) != level


@pytest.mark.sampled(5)
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("topic", classes.TOPICS)
def test_topics(topic, level):
    puzzle = Puzzle.generate(4, level, 0, topic)
    assert all(topic in rule.topics for rule in puzzle.position.rules)
    for union in (rule for rule in puzzle.position.rules if rule.recipe[0] == "or"):
        parts = [
            classes.BUILDERS[name](*rest) for name, *rest in union.recipe[1:] if name != "shift"
        ]
        assert all(classes.members(part, 16) != classes.members(union, 16) for part in parts)
    assert puzzle.count_solutions() == 1 and level_of(puzzle.position) == level


def test_easy_takes_no_guess():
    for step in Puzzle.generate(5, "easy", 3).explain():
        assert step.level == "easy" and " would " not in step.reason


def test_a_seed_gives_the_same_puzzle_in_another_process():
    code = "from quetwidgets.arranging.puzzle import Puzzle; print(Puzzle.generate(4, 'hard', 'x'))"
    env = {**os.environ, "PYTHONHASHSEED": "7", "PYTHONUTF8": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=env, encoding="utf-8")
    assert printed.strip() == repr(Puzzle.generate(4, "hard", "x"))


def test_seeds_differ():
    assert len({repr(Puzzle.generate(4, seed=seed)) for seed in [*range(8), None, None]}) == 10


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((3,), "from 4 to 6"),
        ((4, "brutal"), "'easy', 'medium' or 'hard'"),
        ((4, "easy", 1.5), "seed"),
        ((4, "easy", 1, "cats"), "'primes'"),
    ],
)
def test_bad_arguments(arguments, words):
    with pytest.raises(InputError, match=words):
        Puzzle.generate(*arguments)


@pytest.mark.parametrize("topic", [None, "primes", "size"])
@pytest.mark.parametrize("n", [4, 5, 6])
def test_a_starter_puzzle_is_solved_by_one_rule_at_a_time(n, topic):
    puzzle = Puzzle.generate(n, "starter", 1, topic)
    assert 0.6 * n * n <= puzzle.score <= n * n - 3 and puzzle.count_solutions() == 1
    assert all(len(hint.rules) <= 1 for hint in puzzle.explain(None))
    cells = {divmod(square, n): k for square, k in enumerate(puzzle.position.cells) if k}
    while unused := set(range(1, n * n + 1)) - set(cells.values()):
        square, (k,) = next(
            ((r + down, c + right), left)
            for (r, c), j in cells.items()
            for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0))
            if 0 <= r + down < n and 0 <= c + right < n and (r + down, c + right) not in cells
            if len(left := list(filter(puzzle.rules[j], unused))) == 1
        )
        cells[square] = k
    assert puzzle.check([[cells[r, c] for c in range(n)] for r in range(n)]).ok
