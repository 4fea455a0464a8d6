"""Counters: a whole third game, and the template for another. It needs no edit to the package.

The grid starts with a counter on each square. Take the last one or two; whoever takes last wins.
"""

from dataclasses import dataclass

from quetwidgets.boards.parts import Screen
from quetwidgets.boards.seat import moving
from quetwidgets.boards.versus import VersusPanel
from quetwidgets.core.chance import Chance
from quetwidgets.core.codec import Codec
from quetwidgets.core.game import Step
from quetwidgets.core.grid import index_of, squares
from quetwidgets.core.kind import Kind
from quetwidgets.core.versus import Outcome, Versus, other
from quetwidgets.drawing.scene import Lattice, Scene, Spot
from quetwidgets.drawing.stills import Pictures, Still
from quetwidgets.errors import IllegalMove
from quetwidgets.words import counted

# The rules of play


@dataclass(frozen=True)
class Take(Step):
    count: int

    def __str__(self):
        return f"{counted(self.count, 'counter')} taken"


@dataclass(frozen=True)
class Heap:
    n: int
    left: int
    turn: int = 1

    def moves(self):
        return [Take(count) for count in (1, 2) if count <= self.left]

    def after(self, step):
        if step not in self.moves():
            raise IllegalMove("Take the last counter, or the last two.")
        return Heap(self.n, self.left - step.count, other(self.turn))

    @property
    def outcome(self):
        winner = other(self.turn)
        return None if self.left else Outcome(winner, f"Player {winner} took last, and wins.")


class Counters(Versus[Heap]):
    def __init__(self, n=3, left=None, opponent=None):
        super().__init__(Heap(n, n * n if left is None else left))
        self.opponent = opponent

    def moves(self):
        return self.position.moves()

    def __repr__(self):
        return f"Counters: {self.position}"


# The board


class HeapPictures(Pictures):
    def of_position(self, heap):
        grid, names = Lattice(heap.n, 26, 26), squares(heap.n)
        counters = [grid.box(f"counter{s}", "one", s, 14, 18) for s in range(heap.left)]
        spots = [
            Spot(name, grid.box("", "", s), f"{name}: {'a counter' if s < heap.left else 'empty'}")
            for s, name in enumerate(names)
        ]
        shapes = grid.paper(), *grid.lines(), *grid.coordinates(13, 15), *counters
        scene = Scene(grid.width + 30, grid.width + 30, "Counters", shapes, tuple(spots))
        return Still("Counters", str(heap.outcome or f"Player {heap.turn} is to take."), scene)


class CountersPanel(VersusPanel):
    def screen(self):
        still, tools = self.still(), self.history_tools(self.game) + self.opponent_tools()
        return Screen(still.title, still.caption, still.scene, tools, self.opponent_sections())

    @moving
    def do_click(self, intent):
        self.play(Take(self.game.position.left - index_of(intent["square"], self.game.n)))


# What shared code knows of it. Add this to `quetwidgets.games.KINDS`.

COUNTERS = Kind(
    "counters",
    Counters,
    "Take the last counter, or the last two. Whoever takes last wins.",
    Codec(Counters, Heap, {"take": Take}),
    HeapPictures(),
    CountersPanel,
    deal=lambda game, seed: Counters(game.n, game.n**2 - Chance(seed).below(3)),
)
