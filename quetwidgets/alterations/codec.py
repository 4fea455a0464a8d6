"""Integer-Alterations in a file."""

from typing import Any

from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.position import (
    LINES,
    Deal,
    Move,
    Pawn,
    Position,
    SetLimit,
    SetRule,
    limited,
    read_start,
)
from quetwidgets.core.chance import check_seed
from quetwidgets.core.codec import Codec, Readers, Shelf
from quetwidgets.core.game import Step
from quetwidgets.core.grid import check_square
from quetwidgets.core.stored import Json, Stored
from quetwidgets.rules.results import Answer


class TorusCodec(Codec[Alterations]):
    rules_for = "alterations"

    def __init__(self) -> None:
        steps = {"move": Move, "rule": SetRule, "limit": SetLimit, "deal": Deal}
        super().__init__(Alterations, Position, steps)

    def write(self, game: Alterations, shelf: Shelf) -> Json:
        return super().write(game, shelf) | {"seed": game.seed}

    def read(self, body: Stored, shelf: Shelf, **more: Any) -> Alterations:
        seed, game = check_seed(body["seed"].value), super().read(body, shelf)
        game.seed = seed
        return game

    def write_start(self, start: Position, shelf: Shelf) -> Json:
        names = ("rows", "columns", "limit", "pawns", "turn")
        return {name: self.write_field(name, getattr(start, name), shelf) for name in names}

    def read_start(self, start: Stored, shelf: Shelf) -> Position:
        first = Alterations(n=shelf.n, limit=start["limit"].maybe(Stored.integer)).position
        for line in LINES:
            for index, entry in enumerate(start[f"{line}s"].each(shelf.n, exactly=True)):
                if entry.value is not None:
                    first = first.after(SetRule(line, index, shelf.rule_at(entry)))
        if start["pawns"].each(2):
            first = first.after(Deal(_pawns(start["pawns"], shelf.n), start["turn"].integer()))
        return first

    def readers(self, shelf: Shelf) -> Readers:
        return {
            "to": lambda stored: check_square(stored.text(), shelf.n),
            "pawns": lambda stored: _pawns(stored, shelf.n),
        }

    def note_answers(self, position: Position, step: Step | None, shelf: Shelf) -> None:
        if not position.started or (step is not None and step.edits is not None):
            return
        site, m = position.mover_site, position.mover.integer
        for line, rule in zip(LINES, site.rules, strict=True):
            if shelf.needs_answers(rule):
                answer = rule.alter(m, site)
                offered = [limited(v, position.limit, position.n) for v in answer.value or ()]
                # An impure rule may answer otherwise today, but what was played stands.
                if isinstance(step, Move) and step.rule == line and step.value not in offered:
                    answer = Answer("value", (step.value,))
                shelf.note(rule, m, site, answer)

    def books(self, game: Alterations) -> list[Any]:
        return [game.rows, game.columns]

    def setting(self, game: Alterations) -> object:
        return game.positions[0].limit


def _pawns(stored: Stored, n: int) -> tuple[Pawn, ...]:
    pairs = (pawn.each(2, exactly=True) for pawn in stored.each(2, exactly=True))
    return read_start([(square.text(), m.integer()) for square, m in pairs], n)
