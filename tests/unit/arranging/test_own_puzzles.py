"""Puzzles from the user's own rules, givens for their own grid, and levels, against brute force."""

import random
import warnings
from collections import Counter
from itertools import islice

import pytest

import quetwidgets as qw
from quetwidgets import classes
from quetwidgets.arranging.levels import GRADES
from tests.support import arranging_oracle as oracle
from tests.support.levels import level_of
from tests.support.pools import DOZEN, ROOTS, forever, order


def full_grids(puzzle):
    """Plain backtracking, which calls the rules themselves."""
    n, top, givens = puzzle.n, puzzle.n**2, oracle.flat(puzzle.grid)
    accepts = {k: set(filter(rule, range(1, top + 1))) for k, rule in puzzle.rules.items()}

    def options(cells, square):
        around = [cells[other] for other in oracle.around(n, square) if cells[other]]
        free = set(accepts) - set(cells)
        return [k for k in free if all(k in accepts[j] and j in accepts[k] for j in around)]

    def fill(cells):
        choices = {square: options(cells, square) for square in range(top) if not cells[square]}
        if not choices:
            yield cells
            return
        square = min(choices, key=lambda square: len(choices[square]))
        for k in choices[square]:
            yield from fill((*cells[:square], k, *cells[square + 1 :]))

    return list(islice(fill(givens), 2))


def assert_sound(puzzle, level):
    (cells,) = full_grids(puzzle)
    assert puzzle.check([cells[i : i + puzzle.n] for i in range(0, len(cells), puzzle.n)]).ok
    assert puzzle.level == level
    assert level_of(puzzle.position) == ("easy" if level == "starter" else level)


@pytest.mark.sampled(5)
@pytest.mark.parametrize("level", GRADES)
@pytest.mark.parametrize(("n", "seed"), [(4, 1), (4, 2), (4, "Ada"), (5, 1)])
def test_a_rich_pool_needs_no_help_and_is_well_spread(n, seed, level):
    puzzle = qw.Puzzle.generate(n, level, seed, rules=DOZEN)
    assert_sound(puzzle, level)
    uses = Counter(rule.body.written.function for rule in puzzle.rules.values())
    assert set(uses) <= set(DOZEN) and len(uses) >= 8 and max(uses.values()) <= n
    assert repr(puzzle) == repr(qw.Puzzle.generate(n, level, seed, rules=tuple(DOZEN)))


@pytest.mark.sampled(3)
@pytest.mark.parametrize("level", GRADES[1:])
def test_a_thin_pool_is_combined_before_the_catalog_is_asked(level):
    with pytest.warns(qw.RuleWarning, match="combine yours") as told:
        puzzle = qw.Puzzle.generate(4, level, 1, rules=ROOTS)
    assert "catalog" not in str(told[0].message)
    assert_sound(puzzle, level)
    meanings = {f"“{rule.label}”": rule for rule in map(qw.Rule, ROOTS)}
    for rule in (rule for rule in puzzle.rules.values() if "“" in rule.label):
        for k in range(1, 17):
            sentence = rule.label.replace("Not", "not")
            for name, part in meanings.items():
                sentence = sentence.replace(name, str(bool(part(k))))
            assert rule(k) == eval(sentence)


def test_the_catalog_lends_little_and_says_what():
    with pytest.warns(qw.RuleWarning, match=r"come from the catalog.*add rules") as told:
        puzzle = qw.Puzzle.generate(4, seed=1, rules=["k is a primitive root mod 17"])
    assert_sound(puzzle, "easy")
    lent = [rule.label for rule in puzzle.rules.values() if "primitive" not in rule.label]
    assert 0 < len(lent) <= 4 and f"{len(lent)} come from" in str(told[0].message)


def test_a_rule_that_reads_the_board_is_used_where_it_holds():
    reader = classes.shares_factor_with_row
    puzzles = [qw.Puzzle.generate(4, "medium", seed, rules=[*DOZEN, reader]) for seed in range(4)]
    assert any(reader in puzzle.rules.values() for puzzle in puzzles)
    assert {(p.level, p.count_solutions(), p.solve().score) for p in puzzles} == {("medium", 1, 16)}


@pytest.mark.parametrize(
    ("pool", "cause"),
    [
        ([], "empty"),
        ("k is prime", "are a list"),
        (DOZEN[0], "are a list"),
        ([*DOZEN, 7], "Rule 13 of the list"),
        (["k > 3", "k is prim"], "Rule 2 of the list"),
        ([qw.alter.phi], "makes a number"),
        ([*DOZEN, lambda k: 1 // (k - 5) > 0], "ZeroDivisionError"),
        ([*DOZEN, forever], "forever"),
        ([lambda k: k > 0, "k > 99", "k = 7"], "accepts none.*add rules that accept about 4 to 8"),
        ([f"k > {k}" for k in range(201)], "limit of 200"),
    ],
)
def test_a_bad_pool_is_refused_with_its_cause(pool, cause, monkeypatch):
    monkeypatch.setattr(qw.guard, "seconds", 0.3)
    with pytest.raises(qw.QuetError, match=cause):
        qw.Puzzle.generate(4, rules=pool)


@pytest.mark.slow
def test_a_pool_that_no_help_can_save_says_what_to_add(monkeypatch):
    monkeypatch.setattr("quetwidgets.arranging.generate.GRIDS_PER_RUNG", (1, 1))
    with pytest.raises(qw.RuleError, match=r"No easy 6×6 puzzle.*accepts 2.*among them 3, 4"):
        qw.Puzzle.generate(6, rules=[{1, 2}])


def test_rules_that_cannot_be_used_or_told_apart_are_mentioned():
    twins = [lambda k, d=d: order(k) == d for d in (8, 16)]
    with warnings.catch_warnings(record=True, action="always") as told:
        qw.Puzzle.generate(4, seed=1, rules=[*DOZEN, "k = 7", *twins])
    first, second = (str(warning.message) for warning in told)
    assert "can't stand alone" in first and "k = 7" in first and "tell them apart" in second


@pytest.mark.parametrize("level", GRADES)
@pytest.mark.parametrize("n", [4, 5, 6])
def test_a_generated_puzzle_has_the_level_that_was_asked(n, level):
    assert qw.Puzzle.generate(n, level, 3).level == level


@pytest.mark.sampled(4)
@pytest.mark.parametrize(("n", "seed"), oracle.CASES)
def test_only_a_puzzle_with_one_full_solution_has_a_level(n, seed):
    puzzle, rules, givens = oracle.random_case(n, seed)
    full = [grid for grid in oracle.valid_grids(n, rules, givens) if all(grid)]
    assert (puzzle.level is not None) == (len(full) == 1)


@pytest.mark.slow
def test_levels_of_thinned_and_spoilt_puzzles():
    draw, seen = random.Random(1), Counter()
    for seed in range(40):
        made = qw.Puzzle.generate(4, "hard", seed % 8)
        cells = list(oracle.flat(made.solve().grid))
        if seed % 5 == 0:
            draw.shuffle(cells)
        kept = draw.sample(range(16), draw.choice([1, 2, 3, 12]))
        puzzle = qw.Puzzle(4, made.rules, {oracle.name(4, s): cells[s] for s in kept})
        is_unique = puzzle.check().ok and len(full_grids(puzzle)) == 1
        level = puzzle.level
        assert (level is not None) == is_unique
        assert level in (None, "starter") or level == level_of(puzzle.position)
        seen[level] += 1
    assert set(seen) == {None, *GRADES}


@pytest.mark.parametrize("level", GRADES)
def test_givens_for_the_posts_own_grid(level):
    sample = qw.Arrangement.sample()
    puzzle = sample.make_puzzle(level, seed=1)
    assert puzzle.level == level and list(puzzle.solutions()) == [sample.grid]
    assert puzzle.givens == sample.make_puzzle(level, seed=1).givens


@pytest.mark.sampled(5)
@pytest.mark.parametrize("level", GRADES)
@pytest.mark.parametrize("n", [4, 5])
def test_givens_for_any_grid(n, level):
    mine = qw.Arrangement.random(n, seed=2)
    mine.fill_rules()
    puzzle = mine.make_puzzle(level, seed=1)
    assert_sound(puzzle, level)
    assert full_grids(puzzle) == [oracle.flat(mine.grid)]


def test_a_grid_that_makes_no_such_puzzle_says_why():
    mine = qw.Arrangement.random(4, seed=1)
    with pytest.raises(qw.RuleError, match="needs a rule for every number"):
        mine.make_puzzle()
    mine.rules = [classes.anything] * 16
    with pytest.raises(qw.RuleError, match=r"make this grid easy.*ask for 'starter'"):
        mine.make_puzzle()
    assert len(mine.make_puzzle("starter").givens) == 15
    mine.rules[1] = {1}
    with pytest.raises(qw.RuleError, match=r"must obey its rules.*cannot touch 1"):
        mine.make_puzzle()
    with pytest.raises(qw.InputError, match="level"):
        mine.make_puzzle("brutal")
