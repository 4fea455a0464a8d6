"""Other shapes and pairwise rules, against a referee that knows only coordinates."""

import operator
import pickle
import random
import warnings
from itertools import permutations, product
from math import gcd

import pytest
from sympy import isprime

import quetwidgets as qw
from quetwidgets.arranging.search.anneal import Annealer
from quetwidgets.arranging.search.backtrack import backtracking
from quetwidgets.arranging.search.bit_parallel import takes
from quetwidgets.arranging.search.exact import Exact, first_of
from quetwidgets.arranging.search.table import Table
from quetwidgets.arranging.solve import optimizer_for
from quetwidgets.core.chance import Chance
from quetwidgets.core.work import finish, within
from tests.support.rule_warnings import warns

COPRIME = qw.pairwise(lambda a, b: gcd(a, b) == 1)
SIDES = [(1, 2), (1, 3), (1, 6), (5, 1), (2, 2), (2, 3), (3, 2)]
SMALL = [
    qw.Grid(*sides, *options) for sides in SIDES for options in product([False, True], repeat=2)
]
LARGER = [
    qw.Grid(*sides, *options)
    for sides in [(1, 11), (3, 3), (3, 4), (5, 2), (4, 4), (2, 9)]
    for options in product([False, True], repeat=2)
]


def touch(shape, s, t):
    (r, c), (r2, c2) = divmod(s, shape.columns), divmod(t, shape.columns)
    down, across = abs(r - r2), abs(c - c2)
    if shape.wrap:
        down, across = min(down, shape.rows - down), min(across, shape.columns - across)
    return (max(down, across) if shape.diagonals else down + across) == 1


def edges(shape):
    return [(s, t) for s, t in permutations(range(shape.top), 2) if touch(shape, s, t)]


def broken(pairs, sets, cells):
    return {
        (s, t) for s, t in pairs if cells[s] and cells[t] and cells[t] not in sets[cells[s] - 1]
    }


def random_sets(draw, top, share):
    return [{j for j in range(1, top + 1) if draw.random() < share} for _ in range(top)]


def best_by_brute_force(shape, sets, givens):
    pairs, grids = edges(shape), [()]
    for square in range(shape.top):
        choices = [givens[square]] if square in givens else [None, *range(1, shape.top + 1)]
        known = [pair for pair in pairs if max(pair) == square]
        longer = ((*cells, k) for cells in grids for k in choices if not k or k not in cells)
        grids = [cells for cells in longer if not broken(known, sets, cells)]
    fewest = min(cells.count(None) for cells in grids)
    return {cells for cells in grids if cells.count(None) == fewest}


def flat(rows):
    return tuple(k for row in rows for k in row)


def warnings_of(action):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        action()
    return [str(warning.message) for warning in caught]


@pytest.mark.parametrize("shape", SMALL + LARGER, ids=repr)
def test_the_judge_finds_just_the_referees_faults(shape):
    draw, pairs, names = random.Random(repr(shape)), edges(shape), shape.squares
    assert pairs == [(s, t) for s, around in enumerate(shape.neighbors) for t in around]
    assert pickle.loads(pickle.dumps(shape)) == shape == eval(repr(shape), {"Grid": qw.Grid})
    for turn in shape.symmetries:
        assert {(turn[s], turn[t]) for s, t in pairs} == set(pairs)
    sets = random_sets(draw, shape.top, 0.7)
    ordinary, pairwise = qw.Puzzle(shape, sets), qw.Puzzle(shape, COPRIME)
    for _ in range(5):
        cells = [
            k * (draw.random() < 0.8) or None
            for k in draw.sample(range(1, shape.top + 1), shape.top)
        ]
        rows = [cells[r * shape.columns :][: shape.columns] for r in range(shape.rows)]
        due = sorted((names[s], names[t]) for s, t in broken(pairs, sets, cells))
        assert sorted(fault.squares for fault in ordinary.check(rows).faults) == due
        sharing = [(s, t) for s, t in pairs if s < t and gcd(cells[s] or 1, cells[t] or 1) > 1]
        due = [(names[s], names[t]) for s, t in sharing]
        assert [fault.squares for fault in pairwise.check(rows).faults] == due


@pytest.mark.parametrize("shape", SMALL, ids=repr)
def test_solutions_hints_and_ratings_match_brute_force(shape):
    draw = random.Random(repr(shape))
    for share, givens in [(0.6, {}), (0.85, {draw.randrange(shape.top): 2})]:
        sets = random_sets(draw, shape.top, share)
        best = best_by_brute_force(shape, sets, givens)
        p = qw.Puzzle(shape, sets, {shape.squares[s]: k for s, k in givens.items()})
        solution = p.solve()
        assert solution.proved and solution.cells in best
        assert sorted(map(flat, p.solutions()), key=str) == sorted(best, key=str)
        assert p.count_solutions() == len(best)
        if givens:
            assert p.rate_givens()[next(iter(p.givens.items()))] == solution.score
        while (hint := p.hint()).square:
            p.place(hint.square, hint.number)
        assert flat(p.grid) in best


@pytest.mark.parametrize("shape", [s for s in LARGER if s.top <= 12], ids=repr)
def test_each_search_gives_valid_grids_and_they_agree_on_the_best_score(shape):
    draw, pairs = random.Random(repr(shape)), edges(shape)
    sets = random_sets(draw, shape.top, 0.7 if shape.diagonals else 0.55)
    p = qw.Puzzle(shape, sets, {"A1": 1})
    table, fixed = Table(shape, p.position.rules), p.position.givens
    finish(table.filling())
    exact, holes = Exact(table), shape.top - p.solve(None).score
    searches = [exact.forward_check.grids, lambda *task: backtracking(table, *task)]
    for search in searches + [exact.bit_parallel.grids] * takes(shape):
        cells = finish(first_of(search(fixed, holes)))
        assert cells.count(None) == holes and not broken(pairs, sets, cells)
    assert not holes or not finish(first_of(exact.forward_check.grids(fixed, holes - 1)))
    grids = Annealer(table, fixed, fixed, Chance(1)).grids()
    found = [cells for _, cells in zip(range(40), grids, strict=False) if cells]
    assert found and not any(broken(pairs, sets, cells) for cells in found)


@pytest.mark.parametrize("shape", [s for s in SMALL + LARGER if s.top <= 16], ids=repr)
def test_no_more_squares_lie_apart_than_a_shape_says(shape):
    apart = [()]
    for square in range(shape.top):
        apart += [
            (*some, square) for some in apart if not any(touch(shape, s, square) for s in some)
        ]
    assert 0 <= shape.most_apart - max(map(len, apart)) <= shape.wrap


@pytest.mark.parametrize(
    ("shape", "rule", "score"),
    [
        (qw.Grid(1, 31, wrap=True), "a + b is prime", 30),  # 16 odd numbers, with room for 15.
        (qw.Grid(4, diagonals=True), "gcd(a, b) = 1", 12),  # 8 even numbers, with room for 4.
        (qw.Grid(5, wrap=True), "gcd(a, b) = 1", 23),  # 12, with room for 10.
    ],
    ids=str,
)
def test_what_parity_forbids_is_proved_without_a_long_search(shape, rule, score):
    p = qw.Puzzle(shape, qw.pairwise(rule))
    optimizer = optimizer_for(p.position)
    finish(within(optimizer.steps(), 100_000))
    assert (optimizer.score, optimizer.bound) == (score, score)
    assert not broken(
        edges(shape), [{*filter(r, range(1, 32))} for r in p.rules.values()], optimizer.cells
    )


def test_the_classics():
    chain = qw.Puzzle(qw.Grid(1, 15), qw.pairwise("a + b is a square"))
    due = [8, 1, 15, 10, 6, 3, 13, 12, 4, 5, 11, 14, 2, 7, 9]
    assert sorted(chain.solutions()) == [[due], [due[::-1]]]
    assert chain.check(due).ok and len(list(chain.solutions(up_to_symmetry=True))) == 1
    circle = qw.Puzzle(qw.Grid(1, 8, wrap=True), qw.pairwise(lambda a, b: isprime(a + b)))
    assert len(list(circle.solutions(up_to_symmetry=True))) == 2  # OEIS A051252
    apart = qw.Puzzle(qw.Grid(2, 4, diagonals=True), qw.pairwise("|a - b| > 1"))
    assert apart.solve().proved


FORMULAS = {
    "gcd(a, b) = 1": lambda a, b: gcd(a, b) == 1,
    "a is coprime to b": lambda a, b: gcd(a, b) == 1,
    "a + b is a prime": lambda a, b: isprime(a + b),
    "a + b = k^2": lambda a, b: a + b in (4, 9, 16, 25),
    "ab + 1 is of the form j^2": lambda a, b: round((a * b + 1) ** 0.5) ** 2 == a * b + 1,
    "a divides b or b divides a": lambda a, b: a % b == 0 or b % a == 0,
    "a | b or b | a": lambda a, b: a % b == 0 or b % a == 0,
    "a + b is a square or a multiple of 5": lambda a, b: a + b in (4, 9, 16, 5, 10, 15, 20),
    "a ≢ b (mod 3)": lambda a, b: (a - b) % 3 != 0,
    "lambda a, b: abs(a - b) > 1": lambda a, b: abs(a - b) > 1,
}


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_in_a_and_b_means_what_it_says(text):
    rule, rules = qw.pairwise(text), qw.Puzzle(3, qw.pairwise(text)).rules
    for a, b in permutations(range(1, 10), 2):
        assert rule(a, b) == rules[a](b) == FORMULAS[text](a, b)
    assert rule.latex


def test_a_fault_gives_the_working_once():
    for rule in (COPRIME, qw.pairwise("gcd(a, b) = 1")):
        (fault,) = qw.Arrangement([[1, 2, 4, 3]], rule).check().faults
        assert fault.startswith("2 (A2) cannot touch 4 (A3): the rule wants “")
        assert fault.endswith("but gcd(2, 4) = 2, not 1.")


def test_one_rule_serves_for_all_numbers():
    for rule in (lambda k: k < 4, "k < 4", {1, 2, 3}, qw.classes.at_most(3)):
        p = qw.Puzzle(qw.Grid(1, 4), rule)
        assert p.check([1, 2, 3, None]).ok and not p.check([1, 2, 3, 4]).ok
    a = qw.Arrangement.random(qw.Grid(2, 3, wrap=True), seed=1)
    a.rules = COPRIME
    assert a.puzzle().shape == qw.Grid(2, 3, wrap=True) and not a.rules.missing
    a.rules[3] = qw.pairwise(lambda a, b: b > a)
    assert [k for k in range(1, 7) if a.rules[3](k)] == [4, 5, 6]


def test_a_strip_is_read_however_it_is_written_and_a_ring_stays_one():
    ring = qw.Grid(1, 4, wrap=True)
    for givens in ([1, None, ".", 4], [[1, None, None, 4]], "1 . . 4", ["1", "", "", "4"]):
        assert qw.Puzzle(ring, COPRIME, givens).givens == {"A1": 1, "A4": 4}
    assert qw.Puzzle(qw.Grid(3, 1), COPRIME, "1\n.\n2").givens == {"A1": 1, "C1": 2}
    a = qw.Arrangement(qw.Puzzle(ring, COPRIME).solve(), COPRIME)
    assert a.shape == a.make_puzzle("starter", seed=1).shape == ring
    assert qw.plots.touching(a) and qw.plots.givens(a)


def test_a_rule_reads_the_board_of_any_shape():
    def seen(k, at):
        return (list(at.row), list(at.column), list(at.neighbors)) == ([1, 2, 3], [1, 4], [2, 3, 4])

    a = qw.Arrangement(qw.Grid(2, 3, wrap=True), {1: seen, 2: "sum(column(3)) = 9"})
    assert not a.check().faults
    with warns("no one size n"):
        a.rules[1] = lambda k, at: k < at.n
    assert "no one size n" in a.check().faults[0]


def test_two_numbers_are_not_taken_for_a_number_and_the_board_in_silence():
    for rule in (lambda a, b: a != b + 1, operator.ne, "a + b is prime"):
        with pytest.raises(qw.RuleError, match=r"qw\.pairwise"):
            qw.Puzzle(3, rule)
    assert "qw.pairwise" in warnings_of(lambda: qw.Puzzle(2, [lambda a, b: a != b] * 4))[0]
    boards = [lambda k, b: k in b.row, lambda k, x: k > x["A1"], lambda k, _: k > 2]
    for rule in [*boards, lambda k, at: len([at]) < k, lambda k, d=2: k > d]:
        assert not any("pairwise" in text for text in warnings_of(lambda r=rule: qw.Puzzle(2, r)))


@pytest.mark.parametrize(
    ("test", "said"),
    [
        (lambda a, b: gcd(a, b) == 1, None),
        (lambda a, b: a < b, "holds for a = 1 and b = 2, but not the other way round"),
        (lambda a, b: (a + b) % 2, "gives a number"),
        (lambda a, b: 6 % (a + b - 5) == 0, "For a = 1 and b = 4, the pairwise rule raised Zero"),
        (lambda a, b: (a + b) ^ 2 > 9, "XOR"),
    ],
)
def test_a_doubtful_pairwise_rule_is_warned_of_once(test, said):
    found = warnings_of(lambda: qw.Puzzle(3, qw.pairwise(test)))
    assert [said in text for text in found] == ([True] if said else [])


def test_a_pairwise_rule_is_frozen_and_guarded_as_any_other():
    gaps = [1]
    p = qw.Puzzle(qw.Grid(1, 4), qw.pairwise(lambda a, b: abs(a - b) not in gaps))
    gaps.clear()
    assert sorted(pickle.loads(pickle.dumps(p)).solutions()) == [[[2, 4, 1, 3]], [[3, 1, 4, 2]]]


@pytest.mark.parametrize(
    ("action", "said"),
    [
        (lambda: qw.Grid(1, 1), "2 to 676 squares"),
        (lambda: qw.Grid(2, 10**5000), "2 to 676 squares"),
        (lambda: qw.Grid(30, 1), r"Grid\(1, 30\)"),
        (lambda: qw.Grid(2.5, 3), "rows must be a whole number"),
        (lambda: qw.Grid(2, 3, wrap="no"), "wrap is True or False"),
        (lambda: qw.Puzzle((3, 4), COPRIME), r"qw.Grid\(3, 4\)"),
        (lambda: qw.Puzzle(qw.Grid(2, 3), COPRIME, {"C1": 1}), "from 'A1' to 'B3'"),
        (lambda: qw.Puzzle(qw.Grid(2, 3), COPRIME).fill([[1, 2], [3, 4], [5, 6]]), "are 3×2"),
        (lambda: qw.Arranging(qw.Grid(4, wrap=True)), "two-player game needs a plain square"),
        (lambda: qw.Homework(["Ada"], size=qw.Grid(4, wrap=True)), "Homework needs a plain"),
        (lambda: qw.Alterations(n=qw.Grid(3, 4)), "always played on a square torus"),
        (lambda: qw.Alterations(n=qw.Grid(4, 4, wrap=False)), "a size such as 4, not Grid"),
        (lambda: qw.Homework(["Ada"], task="torus", size=qw.Grid(4)), "square torus"),
        (lambda: qw.plots.values("m + 1", qw.Grid(4)), "square torus"),
        (lambda: qw.Puzzle.generate(qw.Grid(4, 5)), "generate needs a plain square"),
        (lambda: qw.Puzzle.generate(4, rules=[COPRIME]), "pairwise rule is for"),
        (lambda: qw.Alterations([COPRIME] * 2, [abs] * 2), "pairwise rule is for"),
        (lambda: qw.pairwise(lambda k: k > 2), "two numbers"),
        (lambda: qw.pairwise(qw.classes.prime), "takes a function"),
        (lambda: qw.pairwise("a + b"), "says yes or no"),
        (lambda: qw.pairwise("prime"), "Say what"),
        (lambda: qw.pairwise("m + n is prime"), "what is m"),
        (lambda: qw.pairwise("a + b > sum(row)"), "only the two numbers"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(action, said):
    with pytest.raises(qw.QuetError, match=said):
        action()


@pytest.mark.parametrize("text", ["the difference is prime", "a and b differ by at least 3"])
def test_a_pairwise_rule_in_words_is_told_how_to_write_it(text):
    with pytest.raises(qw.FormulaError, match=r"a \+ b is prime"):
        qw.pairwise(text)
