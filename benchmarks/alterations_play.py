"""The computer's levels against each other, random play and plain MCTS.

All games are on the 6×6 sample with a limit of 10,000: 50 deals, each with seats swapped.
"""

import math
import random
import time

from benchmarks.alterations import Peer
from benchmarks.table import line
from quetwidgets import random_player
from quetwidgets.alterations.game import Alterations
from quetwidgets.players.computer import Computer
from quetwidgets.players.tournaments import tournament

SECONDS = 0.2


class Node:
    def __init__(self, move, untried):
        self.move, self.untried, self.children = move, untried, []
        self.visits = self.wins = 0

    def most_promising(self):
        log = 2 * math.log(self.visits)
        return max(self.children, key=lambda c: c.wins / c.visits + math.sqrt(log / c.visits))


def mcts(game, seconds=SECONDS):
    """UCT with random playouts, on the same move generator and the same clock as ours."""
    end, peer = time.perf_counter() + seconds, Peer(game.position)
    root = Node(None, peer.possible_moves())
    while not root.children or time.perf_counter() < end:
        path = [root]
        while not path[-1].untried and path[-1].children:
            path.append(path[-1].most_promising())
            peer.make_move(path[-1].move)
        if untried := path[-1].untried:
            move = untried.pop(random.randrange(len(untried)))
            peer.make_move(move)
            path[-1].children.append(Node(move, peer.possible_moves()))
            path.append(path[-1].children[-1])
        while moves := peer.possible_moves():
            peer.make_move(random.choice(moves))
        for depth, node in enumerate(path):
            node.visits += 1
            node.wins += depth % 2 == len(peer.past) % 2
        while peer.past:
            peer.unmake_move(None)
    best = max(root.children, key=lambda child: child.visits)
    return peer.torus.move(game.position, *best.move)


def match(title, ours, theirs, *targets, deals=50):
    players = {"ours": ours, "theirs": theirs}
    result = tournament(players, Alterations.preset("quet"), deals, progress=False)
    assert not result.faults
    s = next(standing for standing in result.standings if standing.name == "ours")
    figure = f"{s.wins} of {s.games} ({s.low:.0%} to {s.high:.0%})"
    for target in targets:
        line(title, figure, f"{target}%", 100 * s.wins >= target * s.games)
    return result


def main():
    hard = Computer("hard", seconds=SECONDS)
    match("easy against random", Computer("easy"), random_player, 70)
    match("medium against easy", Computer("medium"), Computer("easy"), 70)
    match("hard against medium", hard, Computer("medium"), 70)
    match("hard against random", hard, random_player, 98)
    match("hard against MCTS", hard, mcts, 75, 90)


if __name__ == "__main__":
    main()
