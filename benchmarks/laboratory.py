"""The compiled proof of 5×5 torus games beside plain C++, and surveys with best play.

It needs numba and a C++ compiler. Times are CPU time, that of the guard's process included. The
peer is handed each rule's values in a table, and we start each deal with none.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import psutil

import quetwidgets as qw
from benchmarks.table import line
from quetwidgets.alterations.position import limited
from quetwidgets.alterations.search import compiled
from quetwidgets.core.grid import index_of

LIMIT, DEALS = 100, 8
GAMES = "arithmetic", "digits", "primes"
MEASURED = """
import resource, sys, time
import quetwidgets as qw
{}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(time.process_time(), peak // (2**20 if sys.platform == "darwin" else 1024))
"""


def lambdas(seed):
    """The game "arithmetic" in lambdas, which are plainly formulas and run as such."""
    rows = [
        lambda m: m + 1,
        lambda m: 2 * m,
        lambda m: m + 3,
        lambda m: -(-m // 2),
        lambda m: 2 * m + 1,
    ]
    columns = [
        lambda m: m + 2,
        lambda m: m - 1,
        lambda m: 3 * m,
        lambda m: 20 - m,
        lambda m: m + 4,
    ]
    return qw.Alterations(rows, columns, limit=LIMIT, seed=seed)


def guarded(seed):
    """The same, in functions that have to run in the guard's process."""

    def opaque(function):
        def rule(m):
            found = []
            found.append(function(m))
            return found[0]

        return rule

    plain = lambdas(seed).position
    rules = [opaque(rule.body.written.function) for rule in plain.rows + plain.columns]
    game = qw.Alterations(rules[:5], rules[5:], limit=LIMIT, seed=seed)
    assert not any(rule.body.is_safe for rule in game.position.rows)
    return game


def spent():
    """The processor time of this process, and of all that it has started."""
    own = psutil.Process()
    living = sum(sum(child.cpu_times()[:2]) for child in own.children(recursive=True))
    return time.process_time() + sum(own.cpu_times()[2:4]) + living


def peer(program, position):
    pawns = position.mover, position.pawns[2 - position.turn]
    words = [position.n, *(x for square, m in pawns for x in (index_of(square, position.n), m))]
    for rule in position.rows + position.columns:
        for m in range(-LIMIT, LIMIT + 1):
            values = [limited(value, LIMIT, position.n) for value in rule.alter(m).value or ()]
            words += [len(values), *values]
    start, text = spent(), " ".join(map(str, words))
    said = subprocess.run([program], input=text, capture_output=True, text=True, check=True).stdout
    return said.startswith("1"), spent() - start


def ours(game):
    for rule in game.position.rows + game.position.columns:
        rule.forget()
    start = spent()
    return game.solve(None).winner == game.turn, spent() - start


def race(title, program, games):
    theirs, own = ([], [])
    for game in games:
        theirs.append(peer(program, game.position))
        own.append(ours(game))
        assert own[-1][0] == theirs[-1][0]
    mine, peers = (sum(seconds for _, seconds in runs) for runs in (own, theirs))
    line(title, f"{mine / peers:.2f}× ({mine:.1f} s, {peers:.1f} s)", "1.5×", mine <= 1.5 * peers)


def measured(code):
    done = subprocess.run([sys.executable, "-c", MEASURED.format(code)], capture_output=True)
    seconds, megabytes = done.stdout.split()
    return float(seconds), int(megabytes)


def main():
    # These come first, since a process inherits the peak memory of the one that starts it.
    measured("qw.Alterations.preset('primes', seed=1).solve(None)")  # Compile it.
    for name in GAMES:
        seconds, peak = measured(f"qw.survey(qw.Alterations.preset({name!r}), proof=True)")
        figure, is_met = f"{seconds:.0f} s, {peak} MB", seconds <= 60 and peak < 500
        line(f"survey of {name!r}, 200 deals, best play", figure, "60 s, 500 MB", is_met)
    # Its integers fill the compiled search's tables, and the plain search goes on beside them.
    growing = "qw.Alterations([f'{k}m + 1' for k in range(2, 8)], ['m + 1', '5m + 2'] * 3, seed=1)"
    peak = measured(f"{growing}.solve(60)")[1]
    line("memory, 60 s of a 6×6 game with no limit", f"{peak} MB", "500 MB", peak < 500)
    qw.Alterations.preset("primes", seed=1).solve(None)
    assert compiled._loaded, "This needs numba."
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "torus"), Path(__file__).with_name("torus.cpp")
        subprocess.run(["c++", "-O2", "-march=native", source, "-o", program], check=True)
        for name in GAMES:
            games = [qw.Alterations.preset(name, limit=LIMIT, seed=seed) for seed in range(DEALS)]
            race(f"{name!r}, {DEALS} deals", program, games)
        race("'arithmetic' in lambdas", program, list(map(lambdas, range(DEALS))))
        race("'arithmetic' in guarded functions", program, list(map(guarded, range(DEALS))))
        with patch.object(compiled, "LARGEST", 0):
            race("'primes' without numba, 4 deals", program, games[:4])


if __name__ == "__main__":
    main()
