"""Homework at 4×4, easy, for 30 and 300 pupils, PDFs included, each in a fresh process.

The peer is the same homework from the catalog's rules. A time is CPU time, with that of the worker
that guards lambdas. Marking is timed too, with every name misspelt.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from statistics import mean

import psutil

from benchmarks.table import line

# The most that each may take, as a multiple of the peer.
TARGETS = {"a dozen lambdas": 2, "invent": 3, "torus": 3}
GROWTH, MEGABYTES, RUNS = 12, 500, 3


def seconds():
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in [own, *own.children(recursive=True)])


def work(case, count):
    import quetwidgets as qw
    from tests.support.pools import DOZEN

    options = {"catalog": {}, "a dozen lambdas": {"rules": DOZEN}}.get(case, {"task": case})
    make, names = qw.Homework, [f"Pupil {i}" for i in range(count)]
    start = seconds()
    homework = make(names, "week 3", progress=False, **options)
    making = seconds() - start
    with tempfile.TemporaryDirectory() as folder:
        homework.write(folder)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
    return making, seconds(), peak


def cost(case, count, runs):
    """The mean of each: seconds to make the tasks, seconds in all, and peak megabytes."""
    command = [sys.executable, "-m", "benchmarks.homework", case, str(count)]
    found = [json.loads(subprocess.check_output(command)) for _ in range(runs)]
    return [*map(mean, zip(*found, strict=True))]


def misspelt_form(count):
    """A homework, and its right answers under misspelt names."""
    import quetwidgets as qw
    from tests.support.misspelling import class_of, misspelt

    homework, lines = qw.Homework(class_of(count), "week 3", progress=False), ["Name,Code"]
    for name, puzzle in homework.puzzles.items():
        puzzle.fill(homework.solutions[name])
        lines.append(f"{misspelt(name)},{qw.answer_code(puzzle)}")
    assert all(mark.status == "solved" for mark in homework.mark(lines))
    return homework, "\n".join(lines)


def marking():
    """The mean seconds to mark 30 and 300. They take turns, so a busy machine slows both alike."""
    forms, totals = {count: misspelt_form(count) for count in (30, 300)}, {30: 0, 300: 0}
    for count in ([30] * 10 + [300]) * 10:
        start = time.process_time()
        forms[count][0].mark(forms[count][1])
        totals[count] += time.process_time() - start
    return totals[30] / 100, totals[300] / 10


def main():
    few, many = marking()
    figure = f"{many:.2f} s, {many / few:.1f}× 30"
    line("marking 300 misspelt names", figure, f"{GROWTH}×", many <= GROWTH * few)
    small = {case: cost(case, 30, RUNS) for case in ["catalog", *TARGETS]}
    peer_making, peer, _ = small["catalog"]
    print(f"catalog: 30 pupils take {peer:.1f} s, and making alone {peer_making:.2f} s")
    for case, (making, whole, _) in small.items():
        times = [("in all", whole, peer), ("making alone", making, peer_making)]
        for what, taken, base in times if (target := TARGETS.get(case)) else ():
            figure = f"{taken:.1f} s, {taken / base:.2f}× the catalog"
            line(f"{case}: 30 pupils, {what}", figure, f"{target}×", taken <= target * base)
        _, large, peak = cost(case, 300, 1)
        figure, met = f"{large / whole:.1f}× 30, {peak:.0f} MB", large <= GROWTH * whole
        line(f"{case}: 300 pupils", figure, f"{GROWTH}×, {MEGABYTES} MB", met and peak < MEGABYTES)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(json.dumps(work(sys.argv[1], int(sys.argv[2]))))
    else:
        main()
