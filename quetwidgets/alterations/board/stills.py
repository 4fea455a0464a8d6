"""The pictures of the torus, and the words under them."""

from dataclasses import replace
from functools import partial
from typing import Any

from quetwidgets.alterations.advice import Blunder, Ratings
from quetwidgets.alterations.board.scene import moves_played, torus_scene, turn_scene, way
from quetwidgets.alterations.game import NO_DEAL, Alterations
from quetwidgets.alterations.position import Move, Position
from quetwidgets.alterations.review import Review
from quetwidgets.alterations.solve import describe
from quetwidgets.core.game import Step
from quetwidgets.drawing.labels import Label, label_of
from quetwidgets.drawing.scene import Spot
from quetwidgets.drawing.stills import Alternative, Film, Pictures, Reel, Still, moves_of
from quetwidgets.rules.rule import Rule
from quetwidgets.words import show

TITLE = "Integer-Alterations"


def torus_state(position: Position) -> str:
    """Where the game stands, in a sentence."""
    match position.phase:
        case "ruling" if position.has_rules:
            return NO_DEAL.format(n=position.n)
        case "ruling":
            return "The rules are still being written."
        case "undecided":
            return f"Undecided: any move of player {position.turn}'s needs a value out of reach."
        case "playing":
            square, integer = position.mover
            return f"Player {position.turn} is to move, from {square} carrying {show(integer)}."
    assert position.outcome
    return position.outcome.reason


def limit_text(limit: int) -> str:
    return f"{limit:,}" if limit < 10**15 else show(limit)


def torus_title(position: Position) -> str:
    limit = position.limit
    return TITLE if limit is None else f"{TITLE} · limit {limit_text(limit)}"


def narrate(before: Position, move: Move) -> str:
    return (
        f"Player {before.turn} turns {show(before.mover.integer)} into {show(move.value)} by "
        f"{before.line_name(move.rule)}, and goes {way(before, move)} to {move.to}"
    )


def _footnote(rule: Rule, heading: Spot) -> Label | None:
    """What a rule's heading leaves out: its definition, the name that it was given, or its end."""
    if hasattr(rule, "definition"):
        return Label(rule.definition)
    if heading.spoken:
        return Label(rule.label) if rule.is_code or rule.spoken == rule.label else None
    return label_of(rule) if heading.cut_short else None


def _alternative(before: Position, move: Move, wins: bool | None, played: Move) -> Alternative:
    text = f"{move.to}, writing {show(move.value)} by {before.line_name(move.rule)}"
    return Alternative(f"Played: {text}" if move == played else text, wins, move == played)


def _judgment(move: Move, wins: Ratings, before: Position) -> str:
    """What is proved of a move, beside the others."""
    better = next((other for other, result in wins.items() if result), None)
    if wins[move]:
        return "That move wins, with best play."
    if wins[move] is None:
        known = f" A sure way to win was to {describe(better)}." if better else ""
        return f"Whether that move wins is not settled.{known}"
    if better:
        return f"That gave up a win. The way to win was to {describe(better)}."
    if None in wins.values() or any(option.unknown for option in before.options()):
        return "That move loses to best play. Whether another would have won is not settled."
    return "Every move here loses to best play."


class TorusPictures(Pictures[Alterations]):
    def of_position(self, position: Position) -> Still:
        scene = torus_scene(position, position.moves())
        rules = [
            (spot.name, shown)
            for spot, rule in zip(scene.headings, position.rows + position.columns, strict=True)
            if rule and (shown := _footnote(rule, spot))
        ]
        return Still(torus_title(position), torus_state(position), scene, tuple(rules))

    def of_step(self, before: Any, step: Step, after: Any, said: str = "") -> Still:
        assert isinstance(step, Move)
        found = super().of_step(before, step, after, narrate(before, step))
        return replace(found, scene=turn_scene(before, step, after, {}), player=before.turn)

    def reel(self, game: Alterations) -> Reel:
        return self.reviewed(game)[0]

    def reviewed(self, game: Alterations, blunder: Blunder | None = None) -> tuple[Reel, int]:
        """The replay, with each turn's moves rated, and the number of the blunder's move."""
        film, moves, played = self.film(game), moves_of(game), moves_played(game)
        review, blamed = Review([before for before, _ in played]), 0
        start, *later = (game.positions[index] for index in [*moves, -1])
        if blunder and blunder.index is not None and blunder.move:
            blamed = moves.index(blunder.index) + 1
            review.ratings[blamed - 1][blunder.move] = False
            if blunder.better and blunder.proved:
                review.ratings[blamed - 1][blunder.better] = True

        def turn(number: int) -> Still:
            (before, move), wins = played[number - 1], review.ratings[number - 1]
            remark = f"{_judgment(move, wins, before)} {review.caveat}".strip()
            return replace(
                film[number](),
                scene=turn_scene(before, move, later[number - 1], wins),
                alternatives=tuple(_alternative(before, one, wins[one], move) for one in wins),
                alternatives_heading=f"Player {before.turn}'s choices, with best play",
                remark=str(blunder) if number == blamed else remark,
            )

        # The start has no marks, since they may be what a player is working out now.
        stills: Film = [lambda: replace(film[0](), scene=torus_scene(start))]
        stills += [partial(turn, number) for number in range(1, len(film))]
        return Reel(stills, "move", review.rating), blamed
