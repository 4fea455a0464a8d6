"""The pictures of a grid, and of the two-player game."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from quetwidgets.arranging.board.scene import Overlay, final_scene, grid_scene
from quetwidgets.arranging.match import Arranging
from quetwidgets.arranging.phases import MatchPosition
from quetwidgets.arranging.position import Position
from quetwidgets.arranging.seals import Submit
from quetwidgets.core.game import Step
from quetwidgets.core.versus import other
from quetwidgets.drawing.labels import Label, label_of
from quetwidgets.drawing.scene import Scene
from quetwidgets.drawing.stills import Film, Pictures, Still
from quetwidgets.rules.rule import Pair
from quetwidgets.rules.source import lambda_in
from quetwidgets.words import counted, name_numbers

Labels = tuple[tuple[str, Label], ...]

TITLE = "Arranging Numbers by Rules"
_WORDS_HEADING = "Each number's neighbors must be"
PAIR_HEADING = "Every two neighbors, a and b, must obey"


def title_for(position: Position) -> str:
    return TITLE if position.shape.is_plain else f"{TITLE} · {position.shape}"


def rules_heading(position: Position) -> str:
    if position.pair:
        return PAIR_HEADING
    has_letter = any(rule and rule.is_typed for rule in position.rules)
    return "What each number asks of a neighbor, k" if has_letter else _WORDS_HEADING


def titled(position: Position, caption: str, scene: Scene, rules: Labels) -> Still:
    return Still(title_for(position), caption, scene, rules, rules_heading(position))


def pair_label(pair: Pair) -> Label:
    return Label(pair.label, pair.latex, pair.spoken, lambda_in(pair.label) is not None)


def rule_labels(position: Position) -> Labels:
    if position.pair:
        return (("", pair_label(position.pair)),)
    return tuple(
        (str(k), label_of(rule) if rule else Label("no rule yet"))
        for k, rule in enumerate(position.rules, 1)
    )


def grid_still(position: Position, judged: bool = True) -> Still:
    verdict = position.check()
    caption = f"{verdict.score} of {verdict.top} squares filled."
    faults = verdict.faults if judged else ()
    if faults:
        caption += f" {counted(len(faults), 'fault')}. {faults[0]}"
    elif verdict.missing:
        caption += f" Still to write: {name_numbers('rule', verdict.missing)}."
    elif judged:
        caption += " The rule holds." if position.pair else " Every rule holds."
    scene = grid_scene(position, Overlay(faults))
    return titled(position, caption, scene, rule_labels(position))


def match_still(position: MatchPosition) -> Still:
    shown, turn = position.original(), f"Player {position.turn}"
    if position.phase == "over":
        outcome = position.outcome
        caption = outcome.reason if outcome else "Undecided: a rule could not be computed."
        return titled(shown, caption, final_scene(position), rule_labels(shown))
    captions = {
        "placing": f"{turn} is to place a number.",
        "ruling": f"{turn} is to write a rule.",
        "giving": f"The grid is hidden. {turn} is to give player {other(position.turn)} a number.",
        "solving": "The players are filling their own grids, which stay hidden until the end.",
    }
    rules = () if position.phase == "placing" else rule_labels(shown)
    return titled(shown, captions[position.phase], grid_scene(shown, Overlay(owners=True)), rules)


def solver_still(game: Arranging, judged: bool = False) -> Still:
    """Player 1's own grid, which need not be kept from a computer."""
    found = grid_still(game.puzzles[1].position, judged)
    return replace(found, caption=f"Player 1's grid, against the computer: {found.caption}")


class GridPictures(Pictures[Any]):
    def of_position(self, position: Position) -> Still:
        return grid_still(position)


class MatchPictures(Pictures[Arranging]):
    def of_position(self, position: MatchPosition) -> Still:
        return match_still(position)

    def still(self, game: Arranging) -> Still:
        alone = game.phase == "solving" and game.opponent
        return solver_still(game) if alone else super().still(game)

    def film(self, game: Arranging) -> Film:
        """The stills, with each player's work before its submission. Just one while hidden."""
        if game.phase in {"giving", "solving"}:
            return [partial(self.still, game.copy())]
        first, *later = super().film(game)
        stills = [first]
        for step, draw in zip(game.history, later, strict=True):
            if isinstance(step, Submit):
                work = GridPictures().film(game.puzzles[step.player])[1:]
                stills += [partial(_by, step.player, moment) for moment in work]
            stills.append(draw)
        return stills

    def of_step(self, before: Any, step: Step, after: Any, said: str = "") -> Still:
        found = super().of_step(before, step, after)
        if after.hidden and not before.hidden:
            return replace(found, scene=grid_scene(before.original(), Overlay(owners=True)))
        return found


def _by(player: int, draw: Callable[[], Still]) -> Still:
    found = draw()
    return replace(found, caption=f"Player {player}: {found.caption}")
