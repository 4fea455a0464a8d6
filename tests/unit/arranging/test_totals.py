"""Rules that read the totals of lines. Looking ahead must lose no grid."""

import random
from math import prod

import pytest

import quetwidgets as qw
from quetwidgets.arranging.search.totals import Totals
from quetwidgets.arranging.solve import optimizer_for
from quetwidgets.core.work import finish, within
from tests.support.arranging_oracle import best_of, flat, name, valid_grids
from tests.support.rule_warnings import may_warn

# Each formula, and a lambda that says the same. The referee takes only the lambda.
RULES = [
    (
        "sum(row) = 15 and sum(column) = 15",
        lambda k, at: sum(at.row) == 15 and sum(at.column) == 15,
    ),
    ("sum(row) = sum(column) = 5", lambda k, at: sum(at.row) == sum(at.column) == 5),
    ("sum(row) mod 3 = 0", lambda k, at: sum(at.row) % 3 == 0),
    ("sum(row) > sum(column)", lambda k, at: sum(at.row) > sum(at.column)),
    ("k < 3 or sum(row) mod 2 = 1", lambda k, at: k < 3 or sum(at.row) % 2 == 1),
    ("sum(row) < 6 or max(column) > 3", lambda k, at: sum(at.row) < 6 or max(at.column) > 3),
    ("max(row) - min(row) < 3 and k > 1", lambda k, at: max(at.row) - min(at.row) < 3 and k > 1),
    ("k divides product(column)", lambda k, at: prod(at.column) % k == 0),
    ("sum(neighbors) > number + k", lambda k, at: sum(at.neighbors) > at.number + k),
    ("12/(sum(row) - 6) > 0", lambda k, at: 12 / (sum(at.row) - 6) > 0),
    ("sum(row) mod size = 1", lambda k, at: sum(at.row) % at.n == 1),
    ("min(column 1) = 2", lambda k, at: min(at[f"{r}1"] for r in "ABC"[: at.n]) == 2),
]


@pytest.mark.sampled(4)
@pytest.mark.parametrize(("n", "seed"), [(2, s) for s in range(96)] + [(3, s) for s in range(24)])
@may_warn()
def test_agrees_with_brute_force(n, seed):
    draw, top = random.Random(seed), n * n
    pool = [RULES[seed % len(RULES)], *draw.sample(RULES, draw.choice([0, 0, 1, 3]))]
    chosen = [draw.choice(pool) for _ in range(top)]
    many = draw.choice([0, 1]) if n == 2 else 4
    given = dict(
        zip(draw.sample(range(top), many), draw.sample(range(1, top + 1), many), strict=True)
    )
    grids = valid_grids(n, [rule for _, rule in chosen], [*map(given.get, range(top))])
    score, best = best_of(grids)
    for way in (0, 1):
        puzzle = qw.Puzzle(n, [r[way] for r in chosen], {name(n, s): k for s, k in given.items()})
        assert puzzle.solve(None).score == score
        assert sorted(map(flat, puzzle.solutions()), key=str) == sorted(best, key=str)
        assert puzzle.count_solutions(full=True) == sum(map(all, grids))


def test_the_rules_above_are_looked_along():
    for formula, _ in RULES:
        with may_warn():
            assert Totals(optimizer_for(qw.Puzzle(3, formula).position).table).clauses[1], formula


def test_every_3_by_3_square_with_equal_sums():
    """The magic square, with its rows and its columns in any order, and transposed."""
    assert qw.Puzzle(3, RULES[0][0]).count_solutions(seconds=None) == 6 * 6 * 2


@pytest.mark.parametrize(
    ("n", "rule"),
    [
        (4, "sum(row) = 34 and sum(column) = 34"),
        (4, "sum(column) = sum(row) = 34"),
        (4, lambda k, at: sum(at.row) == 34 and sum(at.column) == 34),
        (5, "sum(row) = 65 and sum(column) = 65"),
    ],
)
def test_equal_sums_take_few_steps(n, rule):
    optimizer = optimizer_for(qw.Puzzle(n, rule).position)
    finish(within(optimizer.steps(), 5000))
    cells = optimizer.cells
    assert sorted(cells) == list(range(1, n * n + 1))
    lines = [line for i in range(n) for line in (cells[i * n : i * n + n], cells[i::n])]
    assert {*map(sum, lines)} == {n * (n * n + 1) // 2}
