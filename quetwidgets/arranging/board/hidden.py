"""What a projector board keeps from the class.

It remembers what has been revealed, and covers all else. So whatever comes onto the grid by
another way, such as Solve, Redo or a cell, is hidden with no further step.
"""

from dataclasses import dataclass, replace

from quetwidgets.arranging.board.scene import Overlay, grid_scene
from quetwidgets.arranging.board.stills import rule_labels, titled
from quetwidgets.arranging.position import Position
from quetwidgets.boards.parts import Intent, Json, hiding_tool, wants_hidden
from quetwidgets.core.game import Game
from quetwidgets.core.grid import Cells
from quetwidgets.drawing.labels import Label
from quetwidgets.drawing.scene import Scene
from quetwidgets.drawing.stills import Still
from quetwidgets.rules.rule import Rule


@dataclass(frozen=True)
class Cover:
    """The squares whose numbers or pencil marks are hidden now, and the rules that are.

    It is true if a number or a rule is hidden. The judge never reads marks.
    """

    squares: frozenset[int] = frozenset()
    marks: frozenset[int] = frozenset()
    rules: frozenset[int] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.squares or self.rules)

    @property
    def advice(self) -> str:
        things = ["a “?”" if self.squares else "", "a hidden rule" if self.rules else ""]
        return f"Click {' or '.join(filter(None, things))} to reveal it."

    def masked(self, position: Position) -> Position:
        """The position with 0 for each hidden number, so that no drawing of it can tell one."""

        def mask(cells: Cells) -> Cells:
            return tuple(k and 0 if s in self.squares else k for s, k in enumerate(cells))

        marks = frozenset((s, 0 if s in self.marks else k) for s, k in position.marks)
        return replace(
            position, cells=mask(position.cells), givens=mask(position.givens), marks=marks
        )

    def scene(self, position: Position, overlay: Overlay) -> Scene:
        overlay = replace(overlay, faults=(), reads=False) if self else overlay
        return grid_scene(self.masked(position), overlay)

    def still(
        self,
        position: Position,
        caption: str = "Some of this board is hidden.",
        overlay: Overlay | None = None,
    ) -> Still:
        labels, hidden = rule_labels(position), Label("hidden")
        rules = tuple(
            (key, hidden if k in self.rules else shown) for k, (key, shown) in enumerate(labels, 1)
        )
        return titled(position, caption, self.scene(position, overlay or Overlay()), rules)


class Hidden:
    """Whether numbers and rules are being hidden, and which have been revealed since."""

    def __init__(self) -> None:
        self.numbers = self.rules = False
        # By identity, since an equal step may be another's. Holding each keeps its id its own.
        self._writings: dict[tuple[int, bool], dict[int, object]] = {}
        self._rules: dict[int, Rule | None] = {}

    def __bool__(self) -> bool:
        return self.numbers or self.rules

    def tools(self) -> list[Json]:
        return [
            hiding_tool("hide_numbers", self.numbers, "Hide numbers", "Show numbers"),
            hiding_tool("hide_rules", self.rules, "Hide rules", "Show rules"),
        ]

    def switch_numbers(self, intent: Intent) -> None:
        self.numbers, self._writings = wants_hidden(intent, self.numbers), {}

    def switch_rules(self, intent: Intent) -> None:
        self.rules, self._rules = wants_hidden(intent, self.rules), {}

    def reveal_square(self, game: Game[Position], square: int) -> None:
        """Show what is written there now. The same number, written anew, is hidden again."""
        if self.numbers:
            game = game.copy()
            step = _writer(game, square)
            self._writings.setdefault(_layer(game.position, square), {})[id(step)] = step

    def reveal_rule(self, position: Position, number: int) -> None:
        rules = dict(enumerate(position.rules, 1))
        self._rules |= rules if position.pair else {number: rules[number]}

    def cover(self, game: Game[Position]) -> Cover:
        if not self:
            return Cover()
        game = game.copy()
        position = game.position

        def is_hidden(square: int) -> bool:
            revealed = self._writings.get(_layer(position, square))
            return self.numbers and not (revealed and id(_writer(game, square)) in revealed)

        filled = {square for square, k in enumerate(position.cells) if k}
        marked = {square for square, _ in position.marks} - filled
        rules = {k for k, rule in enumerate(position.rules, 1) if rule and self.rules}
        rules -= {k for k in rules if position.rules[k - 1] is self._rules.get(k)}
        if rules and position.pair:
            rules = set(range(1, position.shape.top + 1))
        return Cover(
            frozenset(filter(is_hidden, filled)),
            frozenset(filter(is_hidden, marked)),
            frozenset(rules),
        )


def _layer(position: Position, square: int) -> tuple[int, bool]:
    """A square, and whether it shows a number or else its marks."""
    return square, position.cells[square] is not None


def _writer(game: Game[Position], square: int) -> object:
    """The step that wrote what a square shows; if none did, the first position."""
    now = game.position
    for before, step in zip(game.positions[-2::-1], reversed(game.history), strict=True):
        if now.cells[square]:
            if before.cells[square] != now.cells[square]:
                return step
        elif before.marks_on(square) != now.marks_on(square):
            return step
    return game.positions[0]
