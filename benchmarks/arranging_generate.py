"""CPU time to generate an Arranging puzzle, over 20 seeds for each size and level."""

import time
from statistics import median

from benchmarks.table import line
from quetwidgets.arranging.generate import generating
from quetwidgets.arranging.search.deduce import LEVELS
from quetwidgets.core.work import finish

TARGETS = {4: 1, 5: 10, 6: 10}


def main():
    for n, target in TARGETS.items():
        for level in LEVELS:
            times, givens = [], []
            for seed in range(20):
                start = time.process_time()
                position = finish(generating(n, level, seed))
                times.append(time.process_time() - start)
                givens.append(n * n - position.givens.count(None))
            what = f"{n}×{n} {level}, {min(givens)} to {max(givens)} givens"
            figure = f"median {median(times):.3f} s, worst {max(times):.3f} s"
            line(what, figure, f"{target} s", max(times) <= target)


if __name__ == "__main__":
    main()
