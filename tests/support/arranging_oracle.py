"""A brute force for tiny Arranging puzzles, sharing no code with the search or the judge."""

import random
from types import SimpleNamespace

from quetwidgets.arranging.puzzle import Puzzle
from tests.support.rule_warnings import may_warn


class Empty(BaseException):
    pass


def around(n, square):
    r, c = divmod(square, n)
    spots = [(r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)]
    return [r * n + c for r, c in spots if 0 <= r < n and 0 <= c < n]


def name(n, square):
    return f"{chr(65 + square // n)}{square % n + 1}"


class View:
    def __init__(self, n, home, cells):
        self.n, self.home, self.cells, self.number = n, home, cells, cells[home]
        self.square = SimpleNamespace(row=home // n + 1, column=home % n + 1)

    def read(self, square):
        if self.cells[square] is None:
            raise Empty
        return self.cells[square]

    def __getitem__(self, square):
        return self.read((ord(square[0]) - 65) * self.n + int(square[1:]) - 1)

    @property
    def row(self):
        return (self.read(self.home // self.n * self.n + c) for c in range(self.n))

    @property
    def column(self):
        return (self.read(r * self.n + self.home % self.n) for r in range(self.n))

    @property
    def neighbors(self):
        return map(self.read, around(self.n, self.home))


def accepts(rule, k, view):
    """True, False, or None where the rule reads an empty square."""
    if not callable(rule):
        return k in rule
    try:
        return bool(rule(k, view) if rule.__code__.co_argcount == 2 else rule(k))
    except Empty:
        return None
    except Exception:
        return False


def answers(n, rules, cells):
    for home, k in enumerate(cells):
        for other in around(n, home) if k else ():
            if cells[other]:
                yield accepts(rules[k - 1], cells[other], View(n, home, cells))


def valid_grids(n, rules, givens):
    """Every valid grid that keeps the givens. It cuts off only at an outright refusal."""
    grids = [tuple(givens)]
    for square in (s for s in range(n * n) if not givens[s]):
        longer = (
            (*grid[:square], k, *grid[square + 1 :])
            for grid in grids
            for k in range(1, n * n + 1)
            if k not in grid
        )
        grids = grids + [grid for grid in longer if False not in answers(n, rules, grid)]
    return [grid for grid in grids if all(answers(n, rules, grid))]


def score(cells):
    return sum(k is not None for k in cells)


def best_of(grids):
    most = max(map(score, grids), default=0)
    return most, {grid for grid in grids if score(grid) == most}


def flat(rows):
    return tuple(k for row in rows for k in row)


def orbit(n, cells):
    rows, images = [cells[r * n : r * n + n] for r in range(n)], set()
    for _ in range(4):
        rows = list(zip(*rows[::-1], strict=True))
        images |= {flat(rows), flat(rows[::-1])}
    return frozenset(images)


def random_rule(draw, n, reading):
    top, a, m = n * n, draw.randint(1, n * n), draw.randint(2, 3)
    chosen = set(draw.sample(range(1, top + 1), draw.randint(top // 2, top - top // 4)))
    spot = name(n, draw.randrange(top))
    plain = [
        chosen,
        chosen,
        range(a // 2, top),
        lambda k: k % m != a % m,
        lambda k: 12 // (k - a) > -3,
        lambda k: k in chosen or None,
    ]
    readers = [
        lambda k, at: (k + sum(at.row)) % m > 0,
        lambda k, at: k < max(at.column),
        lambda k, at: k in chosen or at[spot] % 2 == 0,
        lambda k, at: (k + at.square.row) % m > 0,
        lambda k, at: k in chosen and k != at.number + 1,
        lambda k, at: sum(at.neighbors) % m == 0,
        lambda k, at: k // (at[spot] - a) >= 0,
        lambda k, at: any(j > k for j in at.row),
    ]
    return draw.choice(readers if draw.random() < reading else plain)


def random_case(n, seed):
    """A puzzle, with its rules and givens as plain Python."""
    draw = random.Random(f"{n}/{seed}")
    reading = draw.choice([0, 0.2, 0.6])
    rules = [random_rule(draw, n, reading) for _ in range(n * n)]
    count = draw.choice([0, 1, 1, 2] if n == 2 else [2, 2, 3])
    spots, numbers = draw.sample(range(n * n), count), draw.sample(range(1, n * n + 1), count)
    given = dict(zip(spots, numbers, strict=True))
    with may_warn():
        puzzle = Puzzle(n, rules, {name(n, square): k for square, k in given.items()})
    return puzzle, rules, tuple(map(given.get, range(n * n)))


CASES = [(2, seed) for seed in range(60)] + [(3, seed) for seed in range(20)]
