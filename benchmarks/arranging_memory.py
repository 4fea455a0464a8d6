"""Peak memory of this process and the guard's worker, in Arranging searches of 60 s each."""

import random

import psutil

from benchmarks import instances
from benchmarks.arranging import puzzle_of
from benchmarks.table import line
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.arranging.solve import solving

SECONDS, MEGABYTES = 60, 500


def puzzles():
    yield "tight 7×7", puzzle_of(instances.generate(7, "tight", 0))
    draw = random.Random(1)
    yield "sparse 26×26", Puzzle(26, [set(draw.sample(range(1, 677), 135)) for _ in range(676)])
    readers = [lambda k, at, m=m: (k + m + sum(at.row)) % 5 == 0 for m in range(36)]
    yield "6×6, every rule a lambda that reads its row", Puzzle(6, readers)


def main():
    me = psutil.Process()
    for name, puzzle in puzzles():
        peak = 0
        for pause, _ in enumerate(solving(puzzle.position, SECONDS)):
            if pause % 50 == 0:
                peak = max(peak, sum(p.memory_info().rss for p in (me, *me.children())) >> 20)
        line(name, f"{peak} MB", f"{MEGABYTES} MB", peak < MEGABYTES)


if __name__ == "__main__":
    main()
