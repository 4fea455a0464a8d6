"""Counting full grids beside CP-SAT's enumeration. All times are CPU time, of one cold run.

Building the puzzle or the model counts. The rules are formulas, so no work is in another process.
"""

import gc
import resource
import time
from statistics import geometric_mean

import quetwidgets as qw
from benchmarks.table import line
from tests.support.counts import FITS, FORMULAS, KNOWN, QUETS_QUESTION

# No enumeration lists more than so many grids in so many seconds.
LISTABLE, SECONDS = 10**7, 60


def timed(function, *arguments):
    gc.collect()
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def count(known):
    puzzle = qw.Puzzle(known.shape, qw.pairwise(FORMULAS[known.fit]))
    assert puzzle.count_solutions(seconds=None, full=True) == known.total


def main():
    qw.Puzzle(2, qw.pairwise("a + b > 3")).count_solutions()  # It loads the parser.
    _, spent = timed(count, QUETS_QUESTION)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    line(str(QUETS_QUESTION), f"{spent:.1f} s, {peak} MB", "60 s, 1 GB", spent < 60 and peak < 1000)
    from benchmarks.cpsat import enumerate_grids

    enumerate_grids([[1], [0]], FITS["coprime"], SECONDS)
    ratios = []
    for known in KNOWN:
        _, ours = timed(count, known)
        figure = f"{ours * 1000:.0f} ms"
        if known.total < LISTABLE:
            total, theirs = timed(enumerate_grids, known.shape.neighbors, FITS[known.fit], SECONDS)
            assert total in (None, known.total)
            figure += ", CP-SAT " + ("did not end" if total is None else f"{theirs:.3f} s")
            ratios += [] if total is None else [theirs / ours]
        line(str(known), figure, "0.5 s", ours <= 0.5)
    ratio = geometric_mean(ratios)
    for target in (20, 200):
        line(f"speed-up over {len(ratios)} counts", f"{ratio:.0f}×", f"{target}×", ratio >= target)


if __name__ == "__main__":
    main()
