"""Importing, the bundle, the guard's cost, growth with the grid, and refusals."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from itertools import product
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import quetwidgets as qw
from benchmarks.table import line
from quetwidgets.drawing.bundle import script, styles
from quetwidgets.rules import bodies
from tests.support.hands import Hands


def best(action, runs=5):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def importing(folder):
    def cost(code):
        # With bytecode cached, as it is after an install.
        cached = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}
        return best(lambda: subprocess.run([sys.executable, "-c", code], check=True, env=cached))

    peer = cost("import anywidget")
    for code in ("import quetwidgets", "from quetwidgets import Board"):
        ratio = cost(code) / peer
        line(f"{code} / import anywidget", f"{ratio:.2f}×", "1.3×", ratio <= 1.3)
    size = len((script("widget") + styles()).encode()) / 1000
    line("bundle, script and styles", f"{size:.0f} kB", "80 kB", size < 80)


def growth():
    costs = {}
    for n in (8, 26):
        a = qw.Arrangement(qw.Arrangement.random(n, seed=1).grid, [qw.classes.odd] * (n * n))
        others = iter(a.shape.squares[1:])  # A verdict is remembered, so each grid has to be new.
        judging = best(lambda a=a, others=others: (a.swap("A1", next(others)), a.check()), 15)
        view = Hands(a).do("click", square="B2").panel.view
        tracemalloc.start()
        view()
        memory = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        costs[n] = judging, best(view, 15), memory
    for i, what in enumerate(["judging", "a whole view", "a view's memory"]):
        ratio = costs[26][i] / costs[8][i]
        line(f"{what}, 10.6× the squares", f"{ratio:.1f}×", "about 10.6×", ratio < 10.6 * 1.3)


def long_games():
    def seconds(count):
        a = qw.Arrangement.random(4, seed=1)
        for deed in (partial(a.swap, "A1", "B2"), a.undo, a.redo):
            start = time.process_time()
            for _ in range(count):
                deed()
            yield time.process_time() - start

    runs = [[[*seconds(count)] for _ in range(5)] for count in (3000, 30_000)]
    for i, what in enumerate(["swap", "undo", "redo"]):
        short, long = (min(run[i] for run in same) for same in runs)
        ratio = long / short
        line(f"{what}, 10× as often", f"{ratio:.1f}×", "about 10×", ratio < 10 * 1.3)


def formulas():
    return [
        lambda m: m + 1,
        lambda m: 2 * m + 1,
        lambda m, at: m + sum(at.neighbors) + 1,
        lambda m: abs(m) // 2 + 1,
        lambda m: {m - 1, m + 2},
        lambda m, at: m + len(at.row) + 1,
    ]


def with_sympy():
    from sympy import divisor_count, divisor_sigma, nextprime, primefactors, totient

    return [
        lambda m: totient(m) + 1,
        lambda m: nextprime(m),
        lambda m, at: m + sum(primefactors(sum(at.neighbors))) + 1,
        lambda m: divisor_sigma(m) + 1,
        lambda m: {m + p for p in primefactors(m + 1)},
        lambda m, at: m + divisor_count(len(at.row) + m),
    ]


def helped():
    """The formulas, each behind a call that the guard can't see through: its worst case."""
    return [
        (lambda m, at, f=f: f(m, at)) if f.__code__.co_argcount == 2 else (lambda m, f=f: f(m))
        for f in formulas()
    ]


def guarding():
    def play(make, player, on_board):
        for seed in range(8):
            rules = make()
            g = qw.Alterations(rules[:3] * 2, rules[3:] * 2, limit=10_000, seed=seed)
            board = qw.Board(g) if on_board else None
            while g.moves():
                g.play(player(g))
            board and board.close()

    def unguarded(self, m, site, way, brief, extra):
        return way(self.code, m, site)

    ways = {
        "random moves, on a board": (qw.random_player, True),
        "random moves, no board": (qw.random_player, False),
        "the computer at 2,000 nodes": (qw.Computer("hard", nodes=2000), False),
    }
    for make, (what, way) in product((formulas, with_sympy, helped), ways.items()):
        ours, peers = [], []
        for _ in range(5):
            ours.append(best(partial(play, make, *way), 1))
            # The peer has no guard at all: it calls the lambda itself, with no deadline.
            with (
                patch.object(bodies.Body, "_guarded", unguarded),
                patch.object(
                    bodies,
                    "Parcel",
                    lambda code, _: SimpleNamespace(code=code, caveat="", readings=()),
                ),
                patch.object(bodies, "recognized", lambda function: None),
            ):
                peers.append(best(partial(play, make, *way), 1))
        ratio = min(ours) / min(peers)
        line(f"guard: {make.__name__}, {what}", f"{ratio:.2f}×", "2×", ratio <= 2)


def refusals(folder):
    (folder / "large.json").write_bytes(b" " * 21_000_000)
    (folder / "deep.json").write_text("[" * 10**6)
    five = qw.Puzzle(5, [qw.classes.shares_factor_with_row] * 25)
    torus = qw.Alterations.sample(seed=1)
    limits = {
        "n = 27": lambda: qw.Arranging(27),
        "an endless grid": lambda: qw.Arrangement(iter(lambda: [1], None)),
        "a 21 MB file": lambda: qw.load(folder / "large.json"),
        "a deeply nested file": lambda: qw.load(folder / "deep.json"),
        "a rule too large for a page": lambda: qw.export(five, folder / "x.html"),
        "a long answer code": lambda: qw.read_answer(five, "Q" * 10**6),
        "rule E past its size": lambda: torus.rows["E"](10**100),
        "a class past its size": lambda: qw.classes.squarefree(10**9999 + 7),
    }
    for what, action in limits.items():
        start = time.perf_counter()
        try:
            action()
        except qw.QuetError:
            spent = time.perf_counter() - start
            line(f"refusing {what}", f"{1000 * spent:.1f} ms", "under 1 s", spent < 1)
        else:
            line(f"refusing {what}", "not refused", "under 1 s", False)


def main():
    growth()
    long_games()
    with tempfile.TemporaryDirectory() as folder:
        importing(folder)
        refusals(Path(folder))
    guarding()


if __name__ == "__main__":
    main()
