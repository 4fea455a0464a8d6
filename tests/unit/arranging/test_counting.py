"""Counts, against published values and brute force."""

import random
import tracemalloc
from itertools import combinations, pairwise, permutations
from math import comb, factorial

import pytest

import quetwidgets as qw
from quetwidgets.arranging import count
from quetwidgets.arranging.search import count_blocks, count_table
from quetwidgets.arranging.search.count_model import CountModel
from quetwidgets.core.work import finish, run
from tests.support import arranging_oracle as oracle
from tests.support.counts import FITS, KNOWN, QUETS_QUESTION
from tests.support.rule_warnings import may_warn

COPRIME = qw.pairwise(FITS["coprime"])
SHAPES = [(1, 2), (1, 6), (1, 7), (2, 2), (2, 3), (3, 2), (2, 4)]


def only(monkeypatch, way):
    """Leave the race to one way of counting, as far as that can answer."""
    monkeypatch.undo()
    monkeypatch.setattr(count, "_TURN_SECONDS", 100)
    if way == "listing":
        monkeypatch.setattr(count, "LONGEST_STATE", 0)
    elif way == "blocks":
        monkeypatch.setattr(count.Race, "_by_table", count.Race._by_blocks)


@pytest.mark.parametrize("known", KNOWN, ids=str)
def test_a_known_count(known):
    assert known.puzzle().count_solutions(seconds=None, full=True) == known.total


@pytest.mark.slow
def test_quets_question():
    assert QUETS_QUESTION.puzzle().count_solutions(seconds=None, full=True) == QUETS_QUESTION.total


@pytest.mark.slow
def test_prime_sums_at_5_by_5():
    """As benchmarks/count.c lists them."""
    puzzle = qw.Puzzle(5, qw.pairwise("a + b is prime"))
    assert puzzle.count_solutions(seconds=None, full=True) == 917_848


@pytest.mark.parametrize("known", [known for known in KNOWN if known.shape.top <= 16], ids=str)
def test_a_known_count_by_blocks(monkeypatch, known):
    only(monkeypatch, "blocks")
    assert known.puzzle().count_solutions(seconds=None, full=True) == known.total


def test_the_blocks_count_past_a_machine_word():
    options = [sum(1 << k for k in range(1, 65) if k % 4 != s % 4 or s > 3) for s in range(64)]
    everyone = (1 << 65) - 2
    problem = [[]] * 64, {k: everyone ^ 1 << k for k in range(1, 65)}, options
    total = finish(count_blocks.CountBlocks(CountModel(*problem, compact=True)).steps())
    # Four squares each refuse their own 16 numbers: by inclusion and exclusion.
    assert total == sum((-16) ** j * comb(4, j) * factorial(64 - j) for j in range(5))
    assert total // factorial(16) ** 4 > 2**64


def test_without_numpy_the_count_is_the_same(monkeypatch):
    only(monkeypatch, "blocks")
    monkeypatch.setattr(count, "find_spec", lambda name: None)
    monkeypatch.setattr(count_blocks, "CountBlocks", None)
    assert qw.Puzzle(3, COPRIME).count_solutions(full=True) == 2016


def test_without_full_the_best_grids_are_counted():
    assert qw.Puzzle(3, qw.pairwise("a + b is prime")).count_solutions() == 432
    assert qw.Puzzle(4, COPRIME).count_solutions() == 19_611_648
    assert qw.Puzzle(4, COPRIME).count_solutions(up_to_symmetry=True) == 19_611_648 // 8


def test_large_grids_with_few_kinds_of_number():
    assert qw.Puzzle(12, [range(145)] * 144).count_solutions(full=True) == factorial(144)
    odd, even = range(1, 101, 2), range(2, 101, 2)
    assert qw.Puzzle(10, [even, odd] * 50).count_solutions(full=True) == 2 * factorial(50) ** 2


def random_fits(draw, top):
    """Few kinds of number make twins, and kinds that shun their own make crowds."""
    kinds = [draw.randrange(draw.choice([2, 4, 20])) for _ in range(top + 1)]
    share = draw.choice([0.5, 0.7, 0.9])
    liked = {
        (a, b) for a in range(20) for b in range(a + 1) if draw.random() < share - (a == b) / 2
    }
    return lambda a, b: (max(kinds[a], kinds[b]), min(kinds[a], kinds[b])) in liked


@pytest.mark.parametrize("packed", [0, 100, count_table.PACKED_BITS, "blocks", "small blocks"])
def test_the_table_and_the_blocks_on_any_graph(monkeypatch, packed):
    monkeypatch.setattr(count_table, "PACKED_BITS", packed)
    counter = count_blocks.CountBlocks if isinstance(packed, str) else count_table.CountTable
    if packed == "small blocks":
        monkeypatch.setattr(count_blocks, "BYTES", 500)
        monkeypatch.setattr(count_blocks, "STATES_PER_STEP", 3)
    totals = set()
    for seed in range(150):
        draw = random.Random(seed)
        top = draw.randint(1, 6)
        numbers, fit = range(1, top + 1), random_fits(draw, top)
        edges = [edge for edge in combinations(range(top), 2) if draw.random() < 0.4]
        options = [{k for k in numbers if seed % 2 or draw.random() < 0.85} for _ in numbers]
        expected = sum(
            all(map(set.__contains__, options, cells))
            and all(fit(cells[s], cells[t]) for s, t in edges)
            for cells in permutations(numbers)
        )
        model = CountModel(
            [[sum(edge) - s for edge in edges if s in edge] for s in range(top)],
            {k: sum(1 << j for j in numbers if j != k and fit(j, k)) for k in numbers},
            [sum(1 << k for k in option) for option in options],
            compact=isinstance(packed, str),
        )
        assert finish(counter(model).steps()) == expected, seed
        totals.add(expected)
    assert len(totals) > 20


def valid_grids(shape, fit, givens):
    grids = [givens]
    for square in (s for s, k in enumerate(givens) if not k):
        grids += [
            (*grid[:square], k, *grid[square + 1 :])
            for grid in grids
            for k in range(1, shape.top + 1)
            if k not in grid and all(fit(k, grid[s]) for s in shape.neighbors[square] if grid[s])
        ]
    touching = [(k, givens[s]) for k, at in zip(givens, shape.neighbors, strict=True) for s in at]
    return grids if all(fit(a, b) for a, b in touching if a and b) else []


@pytest.mark.sampled(4)
@pytest.mark.parametrize("seed", range(70))
def test_each_way_on_any_shape_with_givens(monkeypatch, seed):
    draw = random.Random(seed)
    shape = qw.Grid(*SHAPES[seed % 7], wrap=draw.random() < 0.4, diagonals=draw.random() < 0.2)
    top, fit = shape.top, random_fits(draw, shape.top)
    many = draw.choice([0, 0, 1, 2]) if top < 7 else top - draw.choice([5, 6])
    numbers = range(1, top + 1)
    given = dict(zip(draw.sample(range(top), many), draw.sample(numbers, many), strict=True))
    grids = valid_grids(shape, fit, tuple(map(given.get, range(top))))
    rules = [{j for j in numbers if fit(j, k)} for k in numbers]
    puzzle = qw.Puzzle(shape, rules, {shape.squares[s]: k for s, k in given.items()})
    for way in ("table", "blocks", "listing"):
        only(monkeypatch, way)
        for full in (True, False):
            counted = [g for g in grids if all(g)] if full else oracle.best_of(grids)[1]
            orbits = {frozenset(tuple(g[s] for s in t) for t in shape.symmetries) for g in counted}
            assert puzzle.count_solutions(full=full) == len(counted)
            assert puzzle.count_solutions(up_to_symmetry=True, full=full) == len(orbits)


@pytest.mark.sampled(3)
@pytest.mark.parametrize(("n", "seed"), oracle.CASES[30:70])
@may_warn("rests on a rule that fails")
def test_ordinary_rules_that_may_fail_or_read_the_board(n, seed):
    puzzle, rules, givens = oracle.random_case(n, seed)
    grids = [grid for grid in oracle.valid_grids(n, rules, givens) if all(grid)]
    assert puzzle.count_solutions(full=True) == len(grids)
    orbits = {oracle.orbit(n, grid) for grid in grids}
    assert puzzle.count_solutions(up_to_symmetry=True, full=True) == len(orbits)


def test_the_counts_with_each_given_add_up():
    shape = qw.Grid(4, 4)
    counts = [qw.Puzzle(shape, COPRIME, {s: 6}).count_solutions(full=True) for s in shape.squares]
    assert sum(counts) == 19_611_648


def test_a_rule_that_fails_is_told_of():
    with pytest.warns(qw.RuleWarning):
        puzzle = qw.Puzzle(2, [lambda k: 1 // (k - 2) > -5, *[{1, 2, 3, 4}] * 3])
    with pytest.warns(qw.RuleWarning, match="rests on a rule that fails"):
        assert puzzle.count_solutions(full=True) == 8


@pytest.mark.slow
def test_a_table_that_outgrows_its_memory_leaves_the_count_to_listing(monkeypatch):
    monkeypatch.setattr(count_table, "MEGABYTES", 0)
    monkeypatch.setattr(count, "WORD", 0)
    assert qw.Puzzle(3, COPRIME).count_solutions(full=True) == 2016
    work = count.counting(qw.Puzzle(5, COPRIME).position, seconds=1, full=True)
    with pytest.raises(qw.Uncomputable, match="A table could take over 0 MB"):
        finish(work)


def test_the_table_stays_within_its_memory(monkeypatch):
    monkeypatch.setattr(count_table, "MEGABYTES", 10)
    shape, numbers = qw.Grid(6, 6), range(1, 37)
    fits = {k: sum(1 << j for j in numbers if j != k and COPRIME(j, k)) for k in numbers}
    table = count_table.CountTable(CountModel(shape.neighbors, fits, [(2 << 36) - 2] * 36))
    tracemalloc.start()
    try:
        assert finish(table.steps()) is None
        left, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert left < 1e6 < peak < 12e6


def test_progress_is_told_and_an_interrupt_gives_no_count():
    puzzle, seen = qw.Puzzle(5, COPRIME), []

    def interrupted():
        for progress in count.counting(puzzle.position, seconds=None, full=True):
            seen.append(progress)
            if progress.fraction > 0.25:
                raise KeyboardInterrupt
            yield progress

    with pytest.raises(KeyboardInterrupt):
        run(interrupted(), "Counting")
    assert all(a.fraction <= b.fraction for a, b in pairwise(seen))
    assert " of 25, " in seen[-1].text and not puzzle.history
    with pytest.raises(qw.Uncomputable, match="Time ran out"):
        puzzle.count_solutions(seconds=0.05, full=True)
