import random
from collections import Counter
from itertools import islice

import pytest

from benchmarks import instances
from benchmarks.arranging import puzzle_of
from quetwidgets import classes, pairwise
from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.arranging.search.backtrack import backtracking
from quetwidgets.arranging.search.bit_parallel import BitParallel
from quetwidgets.arranging.search.forward_check import ForwardCheck
from quetwidgets.arranging.search.table import Table
from quetwidgets.arranging.solve import optimizer_for, solving
from quetwidgets.core.grid import replaced, rows_of
from quetwidgets.core.work import finish, within
from quetwidgets.errors import InputError, Uncomputable
from quetwidgets.rules.guard.stops import Stopped
from quetwidgets.rules.results import Answer
from tests.support.arranging_oracle import (
    CASES,
    best_of,
    flat,
    name,
    orbit,
    random_case,
    valid_grids,
)
from tests.support.rule_warnings import may_warn, warns

# Some rules here are faulty on purpose.


def table_of(puzzle):
    table = Table(puzzle.n, puzzle.position.rules)
    list(table.filling())
    return table


def gives_up(k):
    if k == 3:
        raise MemoryError
    return True


def test_the_closing_question_of_the_post():
    puzzle = Arrangement.sample().puzzle({"D1": 3})
    solution = puzzle.solve(seconds=60)
    assert (solution.score, solution.bound, solution.proved) == (15, 15, True)
    assert repr(solution).startswith("The best score is 15 of 16, and that is proved.")
    grids = list(puzzle.solutions())
    assert len(set(map(flat, grids))) == puzzle.count_solutions() == 32
    assert solution.grid in grids
    assert [[4, 1, 2, 5], [9, 8, 7, 6], [16, 15, None, 11], [3, 14, 13, 12]] in grids
    assert puzzle.score == 1


def test_the_only_full_grids_of_the_sample_are_its_symmetries():
    sample = Arrangement.sample()
    assert set(map(flat, sample.puzzle().solutions())) == orbit(4, flat(sample.grid))
    assert sample.puzzle().count_solutions(up_to_symmetry=True) == 1


def test_every_given_of_the_sample():
    scores = Arrangement.sample().puzzle({"A1": 1}).rate_givens(seconds=120)
    assert scores.proved and scores.bounds == scores
    assert Counter(scores.values()) == {16: 96, 15: 148, 14: 12}
    assert scores["d1", 3] == 15
    assert [scores[given] for given in scores.cruelest] == [14] * 12
    assert "96 allow 16, 148 allow 15 and 12 allow 14" in repr(scores)
    assert ("E1", 3) not in scores and "A1" not in scores


@pytest.mark.sampled(4)
@pytest.mark.parametrize(("n", "seed"), CASES)
@may_warn("rests on a rule that fails")
def test_agrees_with_brute_force(n, seed):
    puzzle, rules, givens = random_case(n, seed)
    most, grids = best_of(valid_grids(n, rules, givens))
    solution = puzzle.solve(seconds=None)
    assert (solution.score, solution.bound) == (most, most)
    assert flat(solution.grid) in (grids or {givens})
    full = puzzle.solve(seconds=None, full=True)
    assert full.proved and full.bound >= most and full.score == (most if most == n * n else 0)
    assert flat(full.grid) in (grids if full.score else {givens})
    assert Counter(map(flat, puzzle.solutions())) == Counter(grids)
    assert puzzle.count_solutions() == len(grids)
    orbits = Counter(orbit(n, flat(rows)) for rows in puzzle.solutions(up_to_symmetry=True))
    assert orbits == Counter({orbit(n, grid) for grid in grids})
    assert puzzle.count_solutions(up_to_symmetry=True) == len(orbits)


@pytest.mark.sampled(4)
@pytest.mark.parametrize("seed", range(12))
def test_each_search_alone_with_any_number_of_empty_squares(seed):
    """One given on an axis, and few kinds of rule, bring in the mirrors and the twins."""
    draw = random.Random(seed)
    kinds = [set(draw.sample(range(1, 10), draw.randint(2, 5))) for _ in range(1 + seed % 3)]
    rules = [draw.choice(kinds) for _ in range(9)]
    givens = replaced((None,) * 9, draw.choice([0, 1, 4]), draw.randint(1, 9))
    grids, table = valid_grids(3, rules, givens), table_of(Puzzle(3, rules))
    for holes in range(10 - best_of(grids)[0]):
        expected = Counter(grid for grid in grids if grid.count(None) == holes)
        samples = [[next(filter(None, backtracking(table, givens, holes)), None)]]
        for search in (BitParallel(table), ForwardCheck(table)):
            assert Counter(filter(None, search.grids(givens, holes))) == expected
            samples.append(search.grids(givens, holes, every=False))
        for sample in samples:
            some = set(filter(None, sample))
            assert some <= set(expected) and bool(some) == bool(expected)


@pytest.mark.parametrize("holes", [0, 1, 2])
@pytest.mark.parametrize("n", [4, 5, 6, 7])
def test_the_two_searches_find_the_same_grids(n, holes):
    instance = instances.generate(n, "loose", 30)
    table, blanked = table_of(puzzle_of(instance)), random.Random(n).sample(range(n * n), 8)
    givens = tuple(None if s in blanked else k for s, k in enumerate(flat(instance["hidden"])))
    by_forward_check = [
        g for g in ForwardCheck(table).grids(givens, holes) if g and g.count(None) == holes
    ]
    assert Counter(filter(None, BitParallel(table).grids(givens, holes))) == Counter(
        by_forward_check
    )
    assert by_forward_check


@pytest.mark.parametrize(("n", "seed"), CASES[:25])
def test_ratings_agree_with_brute_force(n, seed):
    puzzle, rules, _ = random_case(n, seed)
    expected = Counter()
    for grid in valid_grids(n, rules, [None] * n**2):
        expected |= {(name(n, s), k): n * n - grid.count(None) for s, k in enumerate(grid) if k}
    assert dict(puzzle.rate_givens(seconds=None)) == expected


@pytest.mark.sampled(2)
@pytest.mark.parametrize("seed", [0, 2])
def test_ratings_agree_with_solving_each_given(seed):
    puzzle = random_case(3, seed)[0]
    for (square, k), score in puzzle.rate_givens(seconds=None).items():
        assert Puzzle(3, puzzle.position.rules, {square: k}).solve(seconds=None).score == score


@pytest.mark.slow
@pytest.mark.parametrize("level", instances.LEVELS)
@pytest.mark.parametrize(("n", "seed"), [(4, 20), (4, 21), (4, 22), (4, 23), (5, 21)])
def test_agrees_with_cpsat(n, level, seed):
    pytest.importorskip("ortools")
    from benchmarks import cpsat

    instance = instances.generate(n, level, seed)
    found, bound, _, _ = cpsat.solve(instance, 60)
    solution = puzzle_of(instance).solve(seconds=None)
    assert found == solution.score == bound
    assert instances.score(instance, [[k or 0 for k in row] for row in solution.grid]) == found


def test_only_a_full_grid_will_do():
    none = Arrangement.sample().puzzle({"D1": 3}).solve(None, full=True)
    assert none.summary == "No full grid is valid, and that is proved." and none.bound == 15
    late = puzzle_of(instances.generate(8, "tight", 0)).solve(0, full=True)
    assert late.summary.startswith("Out of time: no full grid") and not (late.proved or late.score)


def test_numbers_that_all_shun_each_other_prove_that_no_grid_is_full():
    """Each of 1 to 34 refuses the others, and only 32 squares lie apart."""
    rules = [range(35, 65)] * 34 + [classes.anything] * 30
    assert Puzzle(8, rules).solve(None, full=True).bound == 62


@pytest.mark.slow
@pytest.mark.parametrize("seed", [79, 112])
def test_restarts_get_out_of_a_poor_start(seed):
    """Without restarts, neither is filled in this many steps."""
    puzzle = puzzle_of(instances.generate(6, "medium", seed))
    optimizer = optimizer_for(puzzle.position)
    finish(within(optimizer.steps(), 16_000))
    assert optimizer.score == 36 and puzzle.check(rows_of(optimizer.cells, 6)).ok


def test_the_same_grid_every_time():
    puzzles = [puzzle_of(instances.generate(5, "medium", 1)) for _ in range(2)]
    assert len({repr(puzzle.solve(seconds=None)) for puzzle in puzzles}) == 1


def test_contradictory_givens():
    puzzle = Puzzle(2, [{3}, {1}, {1}, {1}], {"A1": 1, "A2": 2})
    assert repr(puzzle.solve()).startswith("No grid is valid")
    assert (puzzle.solve().score, puzzle.count_solutions(), list(puzzle.solutions())) == (0, 0, [])


def test_out_of_time_is_said_and_the_grid_is_still_valid():
    puzzle = puzzle_of(instances.generate(8, "tight", 0))
    for seconds in (0, 0.1):
        solution = puzzle.solve(seconds)
        assert 32 <= solution.score < solution.bound and not solution.proved
        assert repr(solution).startswith("Out of time")
        assert puzzle.check(solution.grid).ok
    assert repr(puzzle.rate_givens(0)).startswith("Out of time")
    with pytest.raises(Uncomputable, match="Allow more seconds"):
        puzzle.count_solutions(seconds=0.01)


def test_each_pause_offers_a_valid_grid():
    puzzle = puzzle_of(instances.generate(8, "tight", 1))
    for progress in islice(solving(puzzle.position, None), 10):
        verdict = puzzle.check(progress.best.grid)
        assert verdict.ok and verdict.score == progress.best.score


def test_the_largest_grid():
    puzzle = Puzzle(26, [classes.anything] * 676, {"M13": 7})
    solution = finish(solving(puzzle.position, None))
    assert solution.score == 676 and puzzle.check(solution.grid).ok


def test_solutions_are_lazy():
    puzzle = Puzzle(5, [classes.anything] * 25)
    assert len(set(map(flat, islice(puzzle.solutions(), 50)))) == 50


@pytest.mark.parametrize("ask", ["solve", "count_solutions", "rate_givens", "hint", "explain"])
@warns("ran out of memory")
def test_a_rule_without_an_answer_proves_nothing(ask):
    puzzle = Puzzle(2, [range(5), gives_up, range(5), range(5)])
    with pytest.raises(Uncomputable, match=r"Rule 2 .* for 3"):
        getattr(puzzle, ask)()


@pytest.mark.parametrize("ask", ["solve", "hint"])
@pytest.mark.parametrize(
    ("rule", "name"),
    [("k^k^k^k > 1", "Rule 1"), (pairwise("b^b^b^b > a"), "The rule with a = 1")],
)
def test_a_value_that_is_too_large_is_named_and_not_called_slow(ask, rule, name):
    with may_warn():
        puzzle = Puzzle(2, rule)
    with pytest.raises(Uncomputable, match=rf"^{name} .* for 3: .* digits\. .* without it\.$"):
        getattr(puzzle, ask)()


def test_a_rule_that_was_stopped_for_time_is_told_the_cure(monkeypatch):
    def stopped(*_):
        return Answer("unknown", problem=str(Stopped.for_time(2)))

    table = Table(2, Puzzle(2, "k < 4").position.rules)
    monkeypatch.setattr(type(table.rules[1]), "test", stopped)
    with pytest.raises(Uncomputable, match=r"stopped after 2 s\. .* raise qw\.guard\.seconds"):
        finish(table.filling())


def test_bad_seconds():
    with pytest.raises(InputError, match="seconds"):
        Arrangement.sample().puzzle().solve(-1)
