"""A hint's argument, held to a checker that knows only the game's definition."""

import random
from collections import Counter
from dataclasses import replace
from math import gcd, isqrt

import pytest

import quetwidgets as qw
from tests.support.argument_checker import Game, length, proves
from tests.support.arranging_oracle import random_rule
from tests.support.rule_warnings import may_warn

LEVELS = ["starter", "easy", "medium", "hard"]
SHAPES = [
    (1, 9),
    (1, 10, True),
    (2, 5),
    (3, 4),
    (3, 3, True),
    (2, 4, False, True),
    (3, 4, True, True),
]
PAIRS = [
    lambda a, b: gcd(a, b) == 1,
    lambda a, b: all((a + b) % d for d in range(2, a + b)),
    lambda a, b: abs(a - b) > 2,
    lambda a, b: isqrt(a + b) ** 2 == a + b or a % b == 0 or b % a == 0,
    lambda a, b: (2 * a + b) % 5 > 0,
]


def generated(n, level, seed):
    puzzle = qw.Puzzle.generate(n, level, seed)
    rules = [set(filter(rule, range(1, n * n + 1))) for rule in puzzle.position.rules]
    return Game(rules, n), puzzle


def made(rules, shape, draw):
    """A puzzle with a few numbers of a best grid given."""
    game, (rows, columns, *rest) = Game(rules, *shape), shape
    grid = qw.Grid(rows, columns, **dict(zip(["wrap", "diagonals"], rest, strict=False)))
    with may_warn():
        rules = qw.pairwise(rules) if callable(rules) else rules
        best = game.grid(qw.Puzzle(grid, rules).solve(None).cells)
        return game, qw.Puzzle(grid, rules, dict(draw.sample(sorted(best.items()), 2)))


def play(game, puzzle, draw, slips=0.4):
    """Follow hints to the end, with mistakes on the way. Counts the kinds of step."""
    holes, kinds = game.top - puzzle.solve(None).score, Counter()
    while (hint := puzzle.hint(None)).square or hint.take_back:
        kinds["proved" if proves(game, puzzle, hint, holes) else "unargued"] += 1
        kinds.update(step.kind for step in hint.steps)
        for square in hint.take_back:
            puzzle.erase(square)
        if hint.square:
            puzzle.place(hint.square, hint.number)
            for _ in range(draw.randint(1, 3) if draw.random() < slips else 0):
                slip(game, puzzle, draw)
    assert puzzle.score == game.top - holes and puzzle.check().ok
    return kinds


def slip(game, puzzle, draw):
    """Write a number at random: mostly one that breaks no rule."""
    grid, numbers = game.grid(puzzle.position.cells), range(1, game.top + 1)
    moves = [(s, k) for s in sorted(game.empty(grid)) for k in numbers]
    draw.shuffle(moves)
    quiet = (
        m for m in moves if m[1] not in grid.values() and not game.breaks(grid | dict([m]), numbers)
    )
    if moves:
        puzzle.place(*(next(quiet, moves[0]) if draw.random() < 0.8 else moves[0]))


@pytest.mark.sampled(5)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("n", [4, 5, 6])
def test_each_hint_on_a_generated_puzzle_checks(n, level, seed):
    game, puzzle = generated(n, level, seed)
    for hint in puzzle.explain(None):
        assert proves(game, puzzle, hint) or hint.level == level == "hard"
        puzzle.place(hint.square, hint.number)
    puzzle.clear()
    assert play(game, puzzle, random.Random(seed))["proved"] >= 3


@pytest.mark.sampled(4)
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_each_hint_on_any_shape_checks(shape, seed):
    draw, top = random.Random(f"{shape}{seed}"), shape[0] * shape[1]
    share = draw.choice([0.6, 0.75, 0.9])
    rules = [{k for k in range(1, top + 1) if draw.random() < share} for _ in range(top)]
    for some in (rules, PAIRS[seed % len(PAIRS)]):
        assert play(*made(some, shape, draw), draw)


@pytest.mark.sampled(4)
@pytest.mark.parametrize("seed", range(24))
def test_each_hint_checks_where_rules_read_the_board(seed):
    draw = random.Random(seed)
    rules = [random_rule(draw, 3, 0.3) for _ in range(9)]
    assert play(*made(rules, (3, 3), draw), draw)


def test_the_deciding_step_names_its_rule():
    hint = qw.Puzzle.generate(5, "medium", 3).hint()
    assert (
        "Try 13 on D2. Rule 13 wants a multiple of 10. "
        "Only 20 is left, but C2, D3 and E2 all need one. So 13 can't go on D2."
    ) in hint.reason
    assert hint.steps[3][2:6] == ((13,), ("C2", "D3", "E2"), (20,), (("D2", 13),))


def spoiled(steps):
    for i, step in enumerate(steps):
        changes = [step._replace(rules=step.rules[1:])] if step.rules else []
        changes += [step._replace(numbers=step.numbers[1:])] if step.numbers else []
        changes += [step._replace(trial=step.trial[:-1])] if step.trial else []
        yield from ((*steps[:i], change, *steps[i + 1 :]) for change in changes)
        yield steps[:i] + steps[i + 1 :]


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_the_checker_refuses_an_argument_with_any_piece_missing(level):
    game, puzzle = generated(5, level, 3)
    hint = puzzle.hint(None)
    assert proves(game, puzzle, hint) and len(hint.steps) > 8
    for steps in spoiled(hint.steps):
        with pytest.raises((AssertionError, ValueError, IndexError)):
            proves(game, puzzle, replace(hint, steps=steps))


@pytest.mark.sampled(3)
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("level", ["easy", "medium"])
def test_no_fewer_rules_settle_a_move_or_show_a_mistake(level, seed):
    game, puzzle = generated(4, level, seed)
    draw = random.Random(seed)
    while (hint := puzzle.hint(None)).square:
        grid, count = game.grid(puzzle.position.cells), length(hint.steps)
        if hint.level == "easy" and 0 < count < 5:
            assert game.leaves_at_most(1, grid, count)
            assert not game.leaves_at_most(1, grid, count - 1)
        slip(game, puzzle, draw)
        wrong = puzzle.hint(None)
        if wrong.steps[0].kind == "try" and 1 < (count := length(wrong.steps)) < 6:
            assert not game.leaves_at_most(0, game.grid(puzzle.position.cells), count - 2)
        puzzle.undo()
        puzzle.place(hint.square, hint.number)
    assert puzzle.score == 16


def test_each_of_several_mistakes_has_its_own_reason():
    game, puzzle = generated(5, "medium", 3)
    for square, k in {"D2": 13, "C1": 4, "A5": 10}.items():
        puzzle.place(square, k)
    hint = puzzle.hint(None)
    assert hint.take_back == ("A5", "C1", "D2") and proves(game, puzzle, hint)
    assert [(step.kind, step.trial, step.rules) for step in hint.steps if step.trial] == [
        ("fault", (("A5", 10),), ()),
        ("fault", (("C1", 4),), (10,)),
        ("try", (("D2", 13),), ()),
        ("square", (("D2", 13),), (13,)),
        ("dead end", (("D2", 13),), ()),
    ]


def test_it_says_when_an_argument_is_long_and_when_it_has_none():
    seen = set()
    for seed in range(8):
        game, puzzle = generated(5, "hard", seed)
        for hint in puzzle.explain(None):
            case = proves(game, puzzle, hint), length(hint.steps) <= 20
            assert ("No short argument" in repr(hint)) != all(case)
            seen.add(case)
            puzzle.place(hint.square, hint.number)
    assert len(seen) == 3
