import random
import re
from itertools import combinations

import pytest

from benchmarks import instances
from benchmarks.arranging import puzzle_of
from quetwidgets import classes
from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.core.grid import index_of
from tests.support.argument_checker import Game, proves
from tests.support.arranging_oracle import (
    CASES,
    best_of,
    flat,
    name,
    random_case,
    valid_grids,
)


def extends(grid, cells):
    return all(k in (None, j) for k, j in zip(cells, grid, strict=True))


def follow(puzzle, hint):
    for square in hint.take_back:
        puzzle.erase(square)
    if hint.square:
        puzzle.place(hint.square, hint.number)
    return bool(hint.square or hint.take_back)


def check_claims(puzzle, rules, hint, best):
    """The steps check, and a move that they prove is in every best grid from here."""
    cells, n = puzzle.position.cells, puzzle.shape.rows
    is_proved = proves(Game(rules, n), puzzle, hint, next(iter(best)).count(None))
    if hint.square:
        square = index_of(hint.square, n)
        holds = [grid[square] == hint.number for grid in best if extends(grid, cells)]
        assert any(holds) and (all(holds) if is_proved else "a best grid has" in hint.reason)
        assert not re.search(rf"\b{hint.number}\b", hint.nudge) or hint.square not in hint.nudge


@pytest.mark.sampled(4)
@pytest.mark.parametrize(("n", "seed"), CASES)
def test_hints_are_true_and_lead_from_any_grid_to_a_best_one(n, seed):
    puzzle, rules, givens = random_case(n, seed)
    _, best = best_of(valid_grids(n, rules, givens))
    if not best:
        assert "No grid is valid" in puzzle.hint().reason == puzzle.explain()[0].reason
        return
    draw = random.Random(seed)
    for square in range(n * n):
        if not givens[square] and draw.random() < seed % 3 / 3:
            puzzle.place(name(n, square), draw.randint(1, n * n))
    for _ in range(n * n + 2):
        cells, hint = flat(puzzle.grid), puzzle.hint(seconds=None)
        fewest = min(sum(k not in (None, j) for k, j in zip(cells, g, strict=True)) for g in best)
        assert len(hint.take_back) == fewest or 4 < fewest <= len(hint.take_back)
        if hint.square or hint.take_back:
            check_claims(puzzle, rules, hint, best)
        if not follow(puzzle, hint):
            break
    assert flat(puzzle.grid) in best and "already best" in hint.reason


def test_the_sample_step_by_step():
    puzzle = Arrangement.sample().puzzle({"D1": 3})
    steps = puzzle.explain(seconds=None)
    assert all(follow(puzzle, step) for step in steps)
    assert len(steps) == 14 and puzzle.check().ok


def test_the_words_of_a_plain_hint():
    puzzle = Puzzle(2, [{2, 3}, {1, 4}, {1, 4}, {2, 3}], {"A1": 1, "A2": 2, "B1": 3})
    hint = puzzle.hint()
    assert repr(hint) == (
        "Look at B2. Which numbers can touch both 2 and 3?\n"
        "The only unused number is 4. So 4 goes on B2."
    )
    assert set(hint.looks) == {"A2", "B1", "B2"}


def test_two_swapped_numbers_are_all_that_is_taken_back():
    sample = Arrangement.sample()
    for a, b in list(combinations(range(1, 16), 2))[::15]:
        puzzle, cells = sample.puzzle({"A1": 1}), list(flat(sample.grid))
        cells[a], cells[b] = cells[b], cells[a]
        puzzle.fill([cells[r : r + 4] for r in range(0, 16, 4)])
        assert puzzle.hint(seconds=None).take_back == (name(4, a), name(4, b))


def test_a_changed_rule_changes_the_hint():
    puzzle = Puzzle(2, [range(5)] * 4, {"A1": 1})
    puzzle.fill([[1, 2], [None, 3]])
    assert puzzle.hint().number == 4
    puzzle.rules[4] = set()
    assert "already best" in puzzle.hint().reason


def test_out_of_time_it_claims_no_best():
    puzzle = puzzle_of(instances.generate(8, "tight", 2))
    for seconds in (0, 0.1):
        hint = puzzle.hint(seconds)
        assert not hint.proved and "time ran out" in hint.reason
    assert all(follow(puzzle, step) and not step.proved for step in puzzle.explain(0.1))
    assert puzzle.check().ok


def test_out_of_time_it_still_mends_faults():
    puzzle = Puzzle(26, [classes.even] * 676, {"A1": 2})
    puzzle.place("A2", 3)
    hint = puzzle.hint(0)
    assert hint.take_back == ("A2",) and not hint.proved
