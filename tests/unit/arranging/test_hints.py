import random
import re
from itertools import combinations, product

import pytest

from benchmarks import instances
from benchmarks.arranging import puzzle_of
from quetwidgets import classes
from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.core.grid import index_of, replaced
from tests.support.arranging_oracle import (
    CASES,
    answers,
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


def check_argument(n, rules, cells, hint):
    """Follow the sentences as a pupil would: each is true, and together they leave one choice."""
    square, k = index_of(hint.square, n), hint.number
    around = {s: {cells[t] for t in beside(n, s)} - {None} for s in range(n * n) if not cells[s]}
    numbers, places, foes, named = set(range(1, n * n + 1)) - set(cells), set(around), set(), set()

    def accepts(rule, j):
        return j in rules[rule - 1]

    def read(text):
        return set(map(int, re.findall(r"\d+", text)))

    for sentence in re.sub(r", so \d+ goes.*", "", hint.reason).split(". "):
        if found := re.fullmatch(
            r"Rule (\d+) wants .*(?:numbers,|leaves)(?: only)? ([\d, or]+)", sentence
        ):
            rule = int(found[1])
            numbers = {j for j in numbers if accepts(rule, j)}
            assert rule in around[square] and numbers == read(found[2])
            named.add(rule)
        elif found := re.fullmatch(r"Rule (\d+) wants .*, so \1 can't touch (.+)", sentence):
            assert int(found[1]) == k and not any(accepts(k, j) for j in read(found[2]))
            foes, named = foes | read(found[2]), named | {k}
        elif found := re.fullmatch(r"(?:Rule|The rules of) (.+) refuses? (\d+)", sentence):
            refusing, refused = read(found[1]), int(found[2])
            assert not any(accepts(rule, refused) for rule in refusing)
            numbers -= refusing if refused in around[square] else set()
            foes, named = foes | (refusing if refused == k else set()), named | refusing
        elif found := re.fullmatch(rf"That keeps {k} off (.+)", sentence):
            barred = {index_of(at, n) for at in re.findall(r"[A-Z]\d+", found[1])}
            assert all(around[s] & foes for s in barred)
            places -= barred
    assert numbers == {k} or places == {square}
    assert named == set(hint.rules)


def beside(n, square):
    row, column = divmod(square, n)
    return [s for s in range(n * n) if abs(s // n - row) + abs(s % n - column) == 1]


def check_claims(n, rules, cells, hint, best):
    """Hold each kind of sentence to what it literally says."""
    square, k, empty = (
        index_of(hint.square, n),
        hint.number,
        [s for s in range(n * n) if not cells[s]],
    )
    unused = set(range(1, n * n + 1)) - set(cells)

    def can_stand(s, j):
        return False not in answers(n, rules, replaced(cells, s, j))

    def listed(pattern):
        found = re.search(pattern, hint.reason)
        return set(re.findall(r"[A-Z]?\d+", found[1])) if found else None

    reachable = [grid for grid in best if extends(grid, cells)]
    holds = [grid[square] == k for grid in reachable]
    assert any(holds) if "a best grid has" in hint.reason else holds and all(holds)
    if numbers := listed(r"[Oo]nly ([\d, or]+) can stand"):
        assert numbers == {str(j) for j in unused if can_stand(square, j)}
    if places := listed(r"can stand only on ([^.:]+)"):
        assert places == {name(n, s) for s in empty if can_stand(s, k)}
    for dead in listed(r"Nothing fits on (.+?), and a best") or ():
        assert not any(can_stand(index_of(dead, n), j) for j in unused)
    for dead in listed(r"No place is left for (.+?), and a best") or ():
        assert not any(can_stand(s, int(dead)) for s in empty)
    for j, at, dead in re.findall(r"(\d+) on (\w+) would leave nothing for (\w+)", hint.reason):
        tried = replaced(cells, index_of(at, n), int(j))
        for i in unused - {int(j)}:
            assert False in answers(n, rules, replaced(tried, index_of(dead, n), i))
    is_plain = all(isinstance(rule, set) for rule in rules)
    if is_plain and " would " not in hint.reason and "a best grid has" not in hint.reason:
        check_argument(n, rules, cells, hint)
    assert not re.search(rf"\b{k}\b", hint.nudge) or hint.square not in hint.nudge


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
        if hint.square:
            check_claims(n, rules, cells, hint, best)
        if not follow(puzzle, hint):
            break
    assert flat(puzzle.grid) in best and "already best" in hint.reason


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
@pytest.mark.parametrize("seed", range(4))
def test_each_step_of_an_explanation_is_true(level, seed):
    puzzle = Puzzle.generate(4, level, seed)
    rules = [set(filter(rule, range(1, 17))) for rule in puzzle.position.rules]
    best = set(map(flat, puzzle.solutions()))
    for hint in puzzle.explain(seconds=None):
        check_claims(4, rules, flat(puzzle.grid), hint, best)
        follow(puzzle, hint)
    assert flat(puzzle.grid) in best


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
        "4 is the only unused number, so 4 goes on B2."
    )
    assert set(hint.looks) == {"A2", "B1", "B2"}


@pytest.mark.parametrize("seed", range(6))
def test_a_take_back_says_truly_what_is_stranded(seed):
    puzzle, told = Puzzle.generate(4, "easy", seed), 0
    rules = [set(filter(rule, range(1, 17))) for rule in puzzle.position.rules]
    givens, right = puzzle.position.givens, puzzle.solve().cells
    for square, k in product(range(16), set(range(1, 17)) - set(givens)):
        cells = replaced(givens, square, k)
        if givens[square] or k == right[square] or False in answers(4, rules, cells):
            continue
        puzzle.fill([cells[r : r + 4] for r in range(0, 16, 4)])
        reason, empty = puzzle.hint(None).reason, [s for s in range(16) if not cells[s]]
        unused, told = set(range(1, 17)) - set(cells), told + ("As the grid stands" in reason)
        stuck = []
        if found := re.search(r"nothing fits on (.+?)\.", reason):
            stuck = product((index_of(at, 4) for at in re.findall(r"[A-D]\d", found[1])), unused)
        elif found := re.search(r"no place is left for (.+?)\.", reason):
            stuck = product(empty, map(int, re.findall(r"\d+", found[1])))
        assert all(False in answers(4, rules, replaced(cells, s, j)) for s, j in stuck)
    assert told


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
