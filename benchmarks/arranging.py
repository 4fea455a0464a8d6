"""The Arranging solver beside CP-SAT, on 117 seeded puzzles. All times are CPU time.

Both sides are timed from the bare instance, so building the rules or the model counts.
"""

import gc
import time
from statistics import geometric_mean

from benchmarks import instances
from benchmarks.table import line
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.arranging.solve import solving
from quetwidgets.core.grid import squares

SECONDS, SHORT = 5, 0.3
# The solver was tuned on the seeds from 0 up. Never tune it on these.
FIRST_SEED = 7000
KEYS = [
    (n, level, FIRST_SEED + seed)
    for n in range(4, 9)
    for level in instances.LEVELS
    for seed in range(15 if n < 6 else 3)
]


def puzzle_of(instance):
    n, (row, column, k) = instance["n"], instance["given"]
    return Puzzle(n, list(instance["allowed"].values()), {squares(n)[row * n + column]: k})


def solve(instance, seconds):
    """Score, bound and time, as the peer gives them. The grid is checked afterwards."""
    start = time.process_time()
    work = solving(puzzle_of(instance).position, None)
    try:
        while True:
            solution = next(work).best
            if time.process_time() - start > seconds:
                break
    except StopIteration as stop:
        solution = stop.value
    spent = time.process_time() - start
    rows = [[k or 0 for k in row] for row in solution.grid]
    assert instances.score(instance, rows) == solution.score
    return solution.score, solution.bound, spent


def proved(result):
    return result[0] == result[1]


def speed_up(ours, theirs, sizes):
    both = [key for key in ours if key[0] in sizes and proved(ours[key]) and proved(theirs[key])]
    return geometric_mean(theirs[key][2] / ours[key][2] for key in both)


def report_speed(what, ours, theirs):
    overall = speed_up(ours, theirs, range(4, 9))
    parts = " / ".join(f"{speed_up(ours, theirs, s):.0f}" for s in ([4], [5], [6, 7, 8]))
    for target in (10, 30):
        figure = f"{overall:.1f}× ({parts})"
        line(f"{what} (n = 4 / 5 / 6–8)", figure, f"{target}×", overall >= target)


def first_and_best(solver, instance):
    """A cold run; and the quickest of it and two more, where it is short."""
    gc.collect()  # Neither side pays for the other's garbage.
    first = solver(instance, SECONDS)[:3]
    more = [solver(instance, SECONDS)[:3] for _ in range(2 * (first[2] < SHORT))]
    return first, min([first, *more], key=lambda result: result[2])


def main():
    from benchmarks import cpsat

    ours, theirs, ours_warm, theirs_warm = {}, {}, {}, {}
    for key in KEYS:
        instance = instances.generate(*key)
        ours[key], ours_warm[key] = first_and_best(solve, instance)
        theirs[key], theirs_warm[key] = first_and_best(cpsat.solve, instance)
        assert ours[key][0] <= theirs[key][1] and theirs[key][0] <= ours[key][1], key
    report_speed("speed-up, first run", ours, theirs)
    report_speed("speed-up, best of 3", ours_warm, theirs_warm)
    mine, peers = (sum(map(proved, results.values())) for results in (ours, theirs))
    line(f"proved of {len(KEYS)}", f"{mine}, CP-SAT {peers}", "as many", mine >= peers)
    lacking = [key for key in KEYS if proved(theirs[key]) and not proved(ours[key])]
    line("proved by CP-SAT alone", str(lacking or "none"), "none", not lacking)
    slowest = max(result[2] for key, result in ours.items() if key[0] == 5)
    line("slowest 5×5", f"{slowest:.2f} s", "1 s", slowest <= 1)
    for key in (key for key in KEYS if key[0] > 5 and key[1] == "tight"):
        what, instance = f"tight {key[0]}×{key[0]}, seed {key[2]}", instances.generate(*key)
        if key[0] == 6:
            result = ours[key] if proved(ours[key]) else solve(instance, 20)
            figure = "{} to {} in {:.1f} s".format(*result)
            line(what, figure, "proved in 20 s", proved(result))
        else:
            score, peer = solve(instance, 1)[0], theirs[key][0]
            line(what, f"{score} at 1 s, CP-SAT {peer} at 5 s", "more", score > peer)


if __name__ == "__main__":
    main()
