"""Counting under rules with few twins, beside count.c, which lists the grids. It needs `cc`.

All times are CPU time, of one run. Building the puzzle counts, and importing numpy does not.
"""

import gc
import random
import resource
import subprocess
import tempfile
import time
from importlib import import_module
from itertools import combinations
from pathlib import Path

import quetwidgets as qw
from benchmarks.table import line
from tests.support.counts import FITS, FORMULAS

SEED = 7000
NAMED = [(5, 5, "prime sum"), (4, 6, "prime sum"), (1, 18, "prime sum"), (3, 4, "not consecutive")]
# Rows, columns, and the share of all pairs that may touch.
RANDOM = [(4, 4, 0.55), (4, 5, 0.4), (2, 9, 0.45), (5, 5, 0.31), (6, 6, 0.2), (7, 7, 0.13)]


def by_chance(top, share):
    every = list(combinations(range(1, top + 1), 2))
    pairs = set(random.Random(SEED).sample(every, round(share * len(every))))
    return lambda a, b: (min(a, b), max(a, b)) in pairs


def compare(program, what, rows, columns, fit, formula=None):
    numbers = range(1, rows * columns + 1)
    partners = [{b for b in numbers if b != a and fit(a, b)} for a in numbers]
    masks = (sum(1 << b - 1 for b in mine) for mine in partners)
    start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    total = int(
        subprocess.check_output(
            program, input=" ".join(map(str, [rows, columns, *masks])), text=True
        )
    )
    theirs = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start
    gc.collect()
    start = time.process_time()
    puzzle = qw.Puzzle(qw.Grid(rows, columns), qw.pairwise(formula) if formula else partners)
    assert puzzle.count_solutions(seconds=None, full=True) == total
    ours = time.process_time() - start
    figure = f"{ours:.2f} s, C {theirs:.2f} s"
    line(f"{what}, {rows}×{columns}: {total:,}", figure, "no slower", ours <= theirs)


def main():
    qw.Puzzle(2, qw.pairwise("a + b > 3")).count_solutions()  # It loads the parser.
    import_module("numpy")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "count")
        subprocess.run(
            ["cc", "-O2", "-o", program, Path(__file__).with_name("count.c")], check=True
        )
        for rows, columns, name in NAMED:
            compare(program, name, rows, columns, FITS[name], FORMULAS[name])
        for rows, columns, share in RANDOM:
            compare(
                program, f"{share:.0%} by chance", rows, columns, by_chance(rows * columns, share)
            )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    line("peak memory", f"{peak} MB", "500 MB", peak < 500)


if __name__ == "__main__":
    main()
