"""The Alterations solver beside easyAI's negamax, on one move generator. Times are CPU time.

The n×n games take the first n row rules and column rules of a ready game, with its limit.
"""

import subprocess
import sys
import time
from statistics import geometric_mean, median
from unittest.mock import patch

from benchmarks.table import line
from quetwidgets import alter
from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.presets import PRESETS
from quetwidgets.alterations.search.torus import Torus
from quetwidgets.alterations.solve import solving
from quetwidgets.core.work import Budget

MEMORY = """
import resource, sys, time
from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.solve import solving
from quetwidgets.players.computer import Computer
game = Alterations(n=26, seed=1) if "26" in sys.argv[1] else Alterations.sample(seed=1)
game.fill_rules()
hard = Computer("hard", seconds=1e6)
for _ in hard.think(game) if "hard" in sys.argv[1] else solving(game.position, None):
    if time.process_time() > 60:
        break
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak // (2**20 if sys.platform == "darwin" else 1024))
"""


def corner(name, n, seed):
    rows, columns = PRESETS[name]
    return Alterations(rows[:n], columns[:n], limit=10_000, seed=seed)


class Peer:
    """A position as easyAI wants it, on the solver's own cached move generator."""

    def __init__(self, position):
        self.torus = Torus(position, Budget(None))
        self.state, self.past = self.torus.enter(position), []

    def possible_moves(self):
        free, here, m, _, _ = self.state
        choices = self.torus.offers[here][m][1]
        return [(to, value) for value, (_, ends) in choices for to, bit in ends if free & bit]

    def is_over(self):
        free, here, m, _, _ = self.state
        return not self.torus.offers[here][m][0] & free

    def make_move(self, move):
        (to, value), (free, here, _, there, theirs) = move, self.state
        self.past.append(self.state)
        self.torus.cells[here] = value
        self.state = free ^ 1 << to, there, theirs, to, value

    def unmake_move(self, _):
        self.state = self.past.pop()
        self.torus.cells[self.state[1]] = None

    def switch_player(self):
        """The state already puts the mover first."""

    def ttentry(self):
        return (self.state, *self.torus.cells) if self.torus.reads_board else self.state


class PlainPeer:
    """A position as a user of easyAI would wrap it, by the public `moves` and `after`."""

    def __init__(self, position):
        self.positions = [position]

    def possible_moves(self):
        return self.positions[-1].moves()

    def is_over(self):
        return not self.possible_moves()

    def make_move(self, move):
        self.positions.append(self.positions[-1].after(move))

    def unmake_move(self, _):
        self.positions.pop()

    def switch_player(self):
        """The position knows whose turn it is."""

    def ttentry(self):
        return self.positions[-1].cells, self.positions[-1].pawns


def negamax(position, peer):
    from easyAI import Negamax, TranspositionTable

    search = Negamax(position.n**2, lambda _: -100, win_score=100, tt=TranspositionTable())
    search(peer(position))
    return position.turn if search.alpha > 0 else 3 - position.turn


def solve(position, seconds=float("inf")):
    start, work = time.process_time(), solving(position, None)
    try:
        while time.process_time() - start < seconds:
            next(work)
    except StopIteration as stop:
        return stop.value.winner
    return None


def timed(solver, position, *arguments):
    """Each solver pays for its own calls of the rules."""
    for rule in position.rows + position.columns:
        rule.forget()
    start = time.process_time()
    return solver(position, *arguments), time.process_time() - start


def speed_up(title, games, peer=Peer):
    ours, theirs = [], []
    for game in games:
        solvers = solve, lambda position: negamax(position, peer)
        runs = [[timed(solver, game.position) for _ in range(3)] for solver in solvers]
        assert runs[0][0][0] == runs[1][0][0]
        ours.append(min(runs[0])[1])
        theirs.append(min(runs[1])[1])
    ratio = geometric_mean(theirs) / geometric_mean(ours)
    figure = f"{ratio:.1f}× ({sum(theirs) / sum(ours):.1f}× in all), {1000 * median(ours):.1f} ms"
    for target in (3, 10):
        line(title, figure, f"{target}×", ratio >= target)


def ceiling(title, games):
    """What a search that cost nothing would gain, if it called the rules as often as easyAI."""
    ask, spent, ratios = Torus.ask, [], []

    def timed_ask(*arguments):
        start = time.perf_counter()
        found = ask(*arguments)
        spent.append(time.perf_counter() - start)
        return found

    for game in games:
        whole = min(timed(negamax, game.position, Peer)[1] for _ in range(3))
        spent.clear()
        with patch.object(Torus, "ask", timed_ask):
            timed(negamax, game.position, Peer)
        ratios.append(whole / sum(spent))
    line(title, f"{geometric_mean(ratios):.1f}×", "3×", geometric_mean(ratios) >= 3)


def main():
    alter.secant(1), alter.phi(10**9 + 7)  # Neither side pays for importing mpmath and sympy.
    for name in (name for name, preset in PRESETS.items() if len(preset.rows) >= 4):
        speed_up(f"4×4 of {name!r}, 40 deals", [corner(name, 4, seed) for seed in range(40)])
    games = [corner("quet", 4, seed) for seed in range(40)]
    ceiling("4×4 of 'quet', a search that cost nothing", games)
    speed_up("4×4 of 'quet', peer on the public API", games, PlainPeer)
    runs = [timed(solve, corner("quet", 5, seed).position, 5) for seed in range(20)]
    proved = sum(winner is not None for winner, _ in runs)
    line("5×5 sample proved from the deal in 5 s", f"{proved} of 20", "all", proved == 20)
    for search in ("solve, sample", "hard, sample", "solve, 26×26"):
        done = subprocess.run([sys.executable, "-c", MEMORY, search], capture_output=True)
        peak = int(done.stdout)
        line(f"memory, 60 s of {search}", f"{peak} MB", "500 MB", peak < 500)


if __name__ == "__main__":
    main()
