"""An Arrangement, a Puzzle or the two-player game in a file."""

from typing import Any

from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.match import Arranging
from quetwidgets.arranging.phases import Give, MatchPosition, WriteRule
from quetwidgets.arranging.position import (
    MOST_MARKS,
    Erase,
    Fill,
    PencilMarks,
    Place,
    Position,
    SetRule,
    StartAgain,
    Swap,
    blank,
    check_number,
)
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.arranging.seals import Seal, Submit, Unseal
from quetwidgets.core.codec import Codec, Readers, Shelf
from quetwidgets.core.game import Step
from quetwidgets.core.grid import Grid, check_square, rows_of
from quetwidgets.core.stored import Damaged, Json, Stored, integer_json
from quetwidgets.rules.at import Site


class GridCodec(Codec[Any]):
    rules_for, takes_shapes = "arranging", True

    def write_start(self, start: Any, shelf: Shelf) -> Json:
        grid = self.write_field("cells", start.cells, shelf)
        return {"grid": grid, "rules": self.write_field("rules", start.rules, shelf)}

    def read_start(self, start: Stored, shelf: Shelf) -> Any:
        shape = shelf.shape
        rows = rows_of(_cells(start["grid"], shape), shape)
        rules = [
            entry.maybe(shelf.rule_at) for entry in start["rules"].each(shape.top, exactly=True)
        ]
        return (
            Puzzle(shape, rules, rows) if self is PUZZLE else Arrangement(rows, rules, shape=shape)
        ).position

    def readers(self, shelf: Shelf) -> Readers:
        shape = shelf.shape
        return {
            **dict.fromkeys(["square", "first", "second"], lambda s: check_square(s.text(), shape)),
            "number": lambda stored: check_number(stored.integer(), shape),
            "numbers": lambda stored: tuple(
                check_number(k.integer(), shape) for k in stored.each(MOST_MARKS)
            ),
            "cells": lambda stored: _cells(stored, shape),
        }

    def write_field(self, name: str, value: Any, shelf: Shelf) -> Any:
        if name != "cells":
            return super().write_field(name, value, shelf)
        # A submitted grid may hold text, which must not pass for a hexadecimal integer.
        written = [{"text": k} if isinstance(k, str) else integer_json(k) for k in value]
        return rows_of(written, shelf.shape)

    def note_answers(self, position: Any, step: Step | None, shelf: Shelf) -> None:
        shape, rules = position.shape, position.rules
        readers = {k for k, r in enumerate(rules, 1) if r and shelf.needs_answers(r)}
        grids = [position.cells, *filter(None, getattr(position, "submitted", ()))]
        for written in grids if readers else ():
            cells = tuple(k if k in range(1, shape.top + 1) else None for k in written)
            for home, k in enumerate(cells):
                if k in readers:
                    site = Site(shape, home, cells)
                    for number in filter(None, (cells[s] for s in shape.neighbors[home])):
                        shelf.note(rules[k - 1], number, site, rules[k - 1].test(number, site))

    def books(self, game: Any) -> list[Any]:
        return [game.rules]

    def setting(self, game: Any) -> object:
        return game.positions[0].cells


class MatchCodec(GridCodec):
    takes_shapes = False

    def write(self, game: Arranging, shelf: Shelf) -> Json:
        body, grids = super().write(game, shelf), sorted(game.parts.items())
        return body | {"puzzles": [{"player": p, **PUZZLE.write(own, shelf)} for p, own in grids]}

    def read(self, body: Stored, shelf: Shelf, **more: Any) -> Arranging:
        entries = {entry["player"].integer(): entry for entry in body["puzzles"].each(2)}
        for player in entries.keys() - {1, 2}:
            raise entries[player]["player"].wrong("1 or 2")
        puzzles = {player: PUZZLE.read(entry, shelf) for player, entry in entries.items()}
        game: Arranging = super().read(body, shelf, puzzles=puzzles)
        for player, puzzle in puzzles.items():
            if game.parts[player] is not puzzle:
                place = entries[player].place
                raise Damaged(f"{place} does not start from the number that was given")
        return game

    def write_start(self, start: Any, shelf: Shelf) -> Json:
        return {"rules": self.write_field("rules", start.rules, shelf)} if start.hidden else {}

    def read_start(self, start: Stored, shelf: Shelf) -> MatchPosition:
        n = shelf.n
        if "rules" not in start:
            return Arranging(n).position
        rules = tuple(map(shelf.rule_at, start["rules"].each(n * n, exactly=True)))
        return MatchPosition(n, blank(n), rules, hidden=True)

    def since(self, game: Arranging) -> int:
        return 2 if game.positions[0].hidden else 1


def _cells(stored: Stored, shape: Grid) -> tuple[Any, ...]:
    return tuple(
        cell["text"].text() if isinstance(cell.value, dict) else cell.maybe(Stored.integer)
        for row in stored.each(shape.rows, exactly=True)
        for cell in row.each(shape.columns, exactly=True)
    )


ARRANGEMENT = GridCodec(Arrangement, Position, {"swap": Swap, "rule": SetRule})
PUZZLE = GridCodec(
    Puzzle,
    Position,
    {
        "place": Place,
        "erase": Erase,
        "fill": Fill,
        "rule": SetRule,
        "marks": PencilMarks,
        "restart": StartAgain,
    },
)
MATCH = MatchCodec(
    Arranging,
    MatchPosition,
    {
        "place": Place,
        "rule": WriteRule,
        "give": Give,
        "submit": Submit,
        "seal": Seal,
        "unseal": Unseal,
    },
)
