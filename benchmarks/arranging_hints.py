"""Processor time for a hint at 5×5. Given the folder of another checkout, that is the peer.

Both sides get the same grids, in processes that take turns, and each hint's best time counts.
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean

import quetwidgets as qw

ROUNDS, SEEDS, LEVELS = 5, range(20), ("easy", "medium", "hard")


def grids(level, seed):
    """The givens, parts of the solution, and some of those with mistakes that break no rule."""
    puzzle, draw = qw.Puzzle.generate(5, level, seed), random.Random(seed)
    names, solution = puzzle.shape.squares, puzzle.solve(None).cells
    yield f"{level}, the first hint", puzzle.grid
    order = [s for s, k in enumerate(puzzle.position.cells) if not k]
    for count, square in enumerate(order[:-1]):
        puzzle.place(names[square], solution[square])
        yield f"{level}, later hints", puzzle.grid
        slips = puzzle.copy()
        for wanted in ("one mistake", "two mistakes") if count in {0, 3, 6} else ():
            cells = slips.position.cells
            moves = [(s, k) for s in order for k in solution if not cells[s] and k not in cells]
            for at, k in draw.sample(moves, len(moves)):
                slips.place(names[at], k)
                if k != solution[at] and slips.check().ok:
                    yield wanted, slips.grid
                    break
                slips.undo()


def measure(cases):
    times = {}
    for level, seed, kinds in cases:
        puzzle = qw.Puzzle.generate(5, level, seed)
        for kind, rows in kinds:
            puzzle.fill(rows)
            start = time.process_time()
            repr(puzzle.hint(None))
            times.setdefault(kind, []).append(time.process_time() - start)
    return times


def main():
    folders = [Path(__file__).parents[1], *sys.argv[1:2]]
    cases = json.dumps([(level, seed, [*grids(level, seed)]) for level in LEVELS for seed in SEEDS])
    runs = [[] for _ in folders]
    for _ in range(ROUNDS):
        for folder, found in zip(folders, runs, strict=True):
            command = [sys.executable, __file__, "--measure"]
            environment = os.environ | {"PYTHONPATH": str(folder)}
            printed = subprocess.check_output(command, env=environment, input=cases, text=True)
            found.append(json.loads(printed))
    best = [
        {kind: [*map(min, *(run[kind] for run in found))] for kind in sorted(found[0])}
        for found in runs
    ]
    for side in best:
        side["all"] = [t for times in side.values() for t in times]
    for kind, ours in best[0].items():
        sides = (
            f"{1e3 * mean(side[kind]):.2f} ms, worst {1e3 * max(side[kind]):.1f}" for side in best
        )
        ratio = f"{mean(ours) / mean(best[1][kind]):.2f} of the peer's time" if best[1:] else ""
        print(f"{f'{kind} ({len(ours)})':<32}{''.join(f'{side:<24}' for side in sides)}{ratio}")


if __name__ == "__main__":
    print(json.dumps(measure(json.load(sys.stdin)))) if sys.argv[1:] == ["--measure"] else main()
