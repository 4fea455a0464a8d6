"""What each rule does for a puzzle, against brute force."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

import quetwidgets as qw
from quetwidgets.arranging import rule_ratings
from quetwidgets.core.work import finish, run
from tests.support.arranging_oracle import CASES, best_of, random_case, valid_grids
from tests.support.pools import forever
from tests.support.rule_warnings import may_warn

CHAIN = [{2, 3}, {1, 3}, {1, 2, 4}, {3}]


def by_brute_force(n, rules, givens):
    """For the puzzle and then without each rule: the best score, and the grids that reach it."""
    free = range(1, n * n + 1)
    variants = [[*rules[:k], free, *rules[k + 1 :]] for k in range(n * n)]
    return [best_of(valid_grids(n, some, givens)) for some in (rules, *variants)]


@pytest.mark.sampled(5)
@pytest.mark.parametrize(("n", "seed"), CASES[:60] + CASES[61:65])
def test_agrees_with_brute_force(n, seed):
    puzzle, rules, givens = random_case(n, seed)
    (score, grids), *without = by_brute_force(n, rules, givens)
    ratings = puzzle.rate_rules(seconds=None)
    fails = any(row.problem for row in ratings)
    assert ratings.proved != fails
    assert (ratings.score, ratings.grids) in [(score, len(grids)), *[(None, None)] * fails]
    for row, (most, best) in zip(ratings, without, strict=True):
        for figure, due in zip(row[2:5], (most, len(best), best == grids), strict=True):
            assert figure == due or (fails and figure is None)


@pytest.mark.sampled(5)
@pytest.mark.parametrize(("n", "seed"), CASES[:60])
def test_without_a_count_a_rule_is_shown_busy_only_by_a_grid(n, seed):
    puzzle, rules, givens = random_case(n, seed)
    (_, grids), *without = by_brute_force(n, rules, givens)
    own = finish(rule_ratings._examining(puzzle.position, None, counts=False))
    for k, (_, best) in enumerate(without if own.score else (), 1):
        item = k, rule_ratings._Finding()
        found = finish(rule_ratings._refuting(puzzle.position, own, None, item))
        assert found.problems or found.idle is (None if best == grids else False)


def test_the_closing_question_of_the_post():
    puzzle = qw.Arrangement.sample().puzzle({"D1": 3})
    ratings = puzzle.rate_rules(seconds=None)
    assert (ratings.score, ratings.grids, ratings.idle) == (15, 32, [3, 8, 14])
    assert "Rule 1 does most: without it, 2 grids reach a score of 16." in repr(ratings)
    puzzle.rules[5] = qw.classes.anything
    assert len(list(puzzle.solutions())) == ratings.rows[4].grids == 166


def test_it_goes_into_pandas():
    table = pytest.importorskip("pandas").DataFrame(qw.Puzzle(2, CHAIN).rate_rules())
    assert list(table) == ["number", "label", "score", "grids", "idle", "problem"]
    assert list(table.grids) == [
        len(grids) for _, grids in by_brute_force(2, CHAIN, [None] * 4)[1:]
    ]


def test_a_pairwise_rule_is_explained():
    ratings = qw.Puzzle(3, qw.pairwise("a + b is prime")).rate_rules(seconds=None)
    assert len(ratings.idle) == 9 and "asked from both sides" in repr(ratings)


def processes():
    return ProcessPoolExecutor(1, get_context("spawn"))


@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, pytest.param(processes, marks=pytest.mark.slow)]
)
def test_an_executor_changes_nothing(pool):
    puzzle = qw.Puzzle(2, [lambda k: len(str(k**4)) == 2, "k < sum(row)", *CHAIN[2:]])
    with pool() as executor:
        assert puzzle.rate_rules(None, executor) == puzzle.rate_rules(None)


def test_only_the_row_without_a_rule_that_fails_has_figures():
    with may_warn():
        ratings = qw.Puzzle(2, [lambda k: 1 // (k - 2) > -5, *CHAIN[1:]]).rate_rules(None)
    score, grids = by_brute_force(2, CHAIN, [None] * 4)[1]
    assert [row[2:5] for row in ratings] == [(score, len(grids), None), *[(None,) * 3] * 3]
    assert ratings.score is None and not ratings.proved and not ratings.idle
    assert repr(ratings).startswith("For 2, rule 1 raised ZeroDivisionError")


@pytest.mark.slow
def test_each_rule_that_runs_away_or_fails_is_named(monkeypatch):
    monkeypatch.setattr(qw.guard, "seconds", 0.2)
    with may_warn():
        ratings = qw.Puzzle(2, [forever, {1}, "1/(k - 2) > 0", {3}]).rate_rules(None)
    assert "rule 1 was stopped" in ratings.rows[0].problem and "rule 3" in ratings.rows[2].problem
    assert {row[2:5] for row in ratings} == {(None, None, None)}


def test_no_time_gives_no_verdict():
    ratings = qw.Arrangement.sample().puzzle().rate_rules(seconds=0)
    assert repr(ratings).startswith("Time was too short") and not ratings.proved
    assert {row[2:5] for row in ratings} == {(None, None, None)}


def test_an_interrupt_gives_the_rows_so_far():
    def interrupted():
        for progress in rule_ratings.rating_rules(qw.Puzzle(2, CHAIN).position, None):
            yield progress
            if progress.best and progress.best.rows[1].grids:
                raise KeyboardInterrupt

    rows = run(interrupted(), "Rating").rows
    assert rows[:2] == qw.Puzzle(2, CHAIN).rate_rules(None).rows[:2] and rows[3].grids is None


def test_bad_input():
    with pytest.raises(qw.InputError, match="seconds"):
        qw.Puzzle(2, CHAIN).rate_rules(-1)
    with pytest.raises(qw.InputError, match="An executor is"):
        qw.Puzzle(2, CHAIN).rate_rules(executor=4)
