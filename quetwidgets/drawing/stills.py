"""Stills: a moment of any game, complete with its words, for pictures and replays."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from quetwidgets.core.game import Game, Step
from quetwidgets.core.work import Budget, Work
from quetwidgets.drawing.labels import Label
from quetwidgets.drawing.scene import Scene
from quetwidgets.words import capital

G = TypeVar("G", bound=Game[Any])


class Alternative(NamedTuple):
    """A move that was open, and whether it wins with best play: None if that is not settled."""

    text: str
    wins: bool | None
    played: bool


@dataclass(frozen=True)
class Still:
    """One moment of a game: a scene, with its words and its rules.

    `rules` pairs each rule's number or letter with how it is shown. One for all has none.

    Only a replay shows the rest: whose move it was, what else they had, a `remark` on that, and
    the rules that are `in_use` in its caption.
    """

    title: str
    caption: str
    scene: Scene
    rules: tuple[tuple[str, Label], ...] = ()
    rules_heading: str = "Rules"
    player: int = 0
    alternatives: tuple[Alternative, ...] = ()
    alternatives_heading: str = ""
    remark: str = ""
    in_use: tuple[str, ...] = ()

    def in_words(self) -> str:
        lines = [f"{self.title}. {self.caption}"]
        lines += [spot.label for spot in self.scene.squares if not spot.empty]
        lines += [spot.label for spot in self.scene.headings]
        lines += [f"{f'Rule {name}'.strip()}: {shown.text}" for name, shown in self.rules]
        return "\n".join(lines)


Film = list[Callable[[], Still]]
"""A game from start to end. Each still is drawn only when it is wanted."""


class Reel(NamedTuple):
    """A film to step through, and the `unit` that its stills are counted in.

    `rating` is long work. The more of it is done, the more the stills say of each move.
    """

    film: Film
    unit: str = "step"
    rating: Callable[[Budget], Work[None]] | None = None


def moves_of(game: Game[Any]) -> list[int]:
    """Where in a game's history its moves are. The other steps are edits."""
    return [index for index, step in enumerate(game.history) if step.edits is None]


class Pictures(Generic[G]):
    """How a kind of game is pictured. Only `of_position` has to be written."""

    def of_position(self, position: Any) -> Still:
        raise NotImplementedError

    def still(self, game: G) -> Still:
        """The game as anybody may see it now."""
        return self.of_position(game.position)

    def film(self, game: G) -> Film:
        """The start, and then a still for each move. Each shows the edits that followed it."""
        positions, moves = game.positions, moves_of(game)
        start, *later = (positions[index] for index in [*moves, -1])
        made = [(positions[index], game.history[index]) for index in moves]
        stills = (partial(self.of_step, *move, at) for move, at in zip(made, later, strict=True))
        return [partial(self.of_position, start), *stills]

    def reel(self, game: G) -> Reel:
        return Reel(self.film(game), "move")

    def of_step(self, before: Any, step: Step, after: Any, said: str = "") -> Still:
        """The still after a step, captioned with it. Whose turn it is goes without saying."""
        found, caption = self.of_position(after), f"{capital(said or str(step))}."
        says_more = getattr(after, "outcome", True)
        return replace(found, caption=f"{caption} {found.caption}" if says_more else caption)
