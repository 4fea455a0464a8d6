"""Rows and columns with one sum, as a typed formula, beside CP-SAT. All times are CPU time.

Each side builds its puzzle or model, with no given and then with each of some seeded ones.
"""

import gc
import random
import time
from statistics import median

import quetwidgets as qw
from benchmarks.table import line

RUNS, GIVENS = 9, 15


def timed(solver, n, given):
    gc.collect()
    start = time.process_time()
    rows = solver(n, n * (n * n + 1) // 2, given)
    spent = time.process_time() - start
    assert sorted(k for row in rows for k in row) == list(range(1, n * n + 1))
    assert len({*map(sum, rows), *map(sum, zip(*rows, strict=True))}) == 1
    return spent


def solve(n, total, given):
    givens = {qw.Grid(n).squares[square]: k for square, k in given.items()}
    return qw.Puzzle(n, f"sum(row) = {total} and sum(column) = {total}", givens).solve(None).grid


def main():
    from benchmarks.cpsat import equal_sums

    for solver in (solve, equal_sums):  # The first call loads the parser, or the library.
        timed(solver, 3, {})
    draw = random.Random(7000)
    for n in (4, 5, 6):
        some = [{draw.randrange(n * n): draw.randint(1, n * n)} for _ in range(GIVENS)]
        for what, cases in (("no given", [{}] * RUNS), ("one given", some)):
            pairs = [(timed(solve, n, given), timed(equal_sums, n, given)) for given in cases]
            ours, theirs = (1000 * median(times) for times in zip(*pairs, strict=True))
            figure = f"{ours:.0f} ms, CP-SAT {theirs:.0f} ms"
            line(f"{n}×{n}, {what}", figure, "no slower", ours <= theirs)


if __name__ == "__main__":
    main()
