"""Joining a saved game with the one that a cell has just made: whose moves, rules and opponent."""

import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any

from quetwidgets.core.game import Game, Step
from quetwidgets.core.versus import OPPONENT, Versus
from quetwidgets.files.rules_in_play import books_of, placed_rules
from quetwidgets.files.stored_rules import needs_records
from quetwidgets.games import kind_of
from quetwidgets.players.computer import Computer
from quetwidgets.rules.book import carry_over
from quetwidgets.rules.rule import Rule
from quetwidgets.rules.table import Table
from quetwidgets.words import listing

Trails = dict[int, tuple[Any, ...]]
"""For each part of a game, its start and then its steps."""


def _with_rules(thing: Any, swap: Callable[[Rule], Any]) -> Any:
    """Positions or steps, with something else in the place of each rule."""
    if isinstance(thing, Rule):
        return swap(thing)
    if type(thing) is tuple:
        return tuple(_with_rules(item, swap) for item in thing)
    if is_dataclass(thing) and not isinstance(thing, type):
        parts = {f.name: _with_rules(getattr(thing, f.name), swap) for f in fields(thing)}
        return replace(thing, **parts)
    return thing


def _gist(rule: Rule) -> str:
    """What a file keeps of any rule."""
    return rule.label.replace(" ", "")


def _sketch(rule: Rule) -> str:
    """What stays the same as a slider moves."""
    return re.sub(r"[\d()−]", "", _gist(rule))


def _trails(game: Game[Any], redoing: bool = False) -> Trails:
    def trail(part: Game[Any]) -> tuple[Any, ...]:
        return part.positions[0], *part.history, *(part.undone if redoing else ())

    return {key: _with_rules(trail(part), _gist) for key, part in {0: game, **game.parts}.items()}


def _covers(longer: Trails, shorter: Trails) -> bool:
    return all(longer.get(key, ())[: len(trail)] == trail for key, trail in shorter.items())


def is_ahead(game: Game[Any], saved: Game[Any]) -> bool:
    """Whether the file is an older save of this very game."""
    ours = _trails(game)
    return _covers(ours, _trails(saved)) and not _covers(_trails(saved, redoing=True), ours)


def has_work_beyond(game: Game[Any], saved: Game[Any]) -> bool:
    """Whether taking the file's place would lose a step that somebody made."""
    opponent = getattr(game, "opponent", None)

    def is_work(step: Step, position: Any) -> bool:
        return step.edits is None and not (opponent and position.turn == OPPONENT)

    worked = any(map(is_work, game.history, game.positions))
    return worked and not _covers(_trails(saved, redoing=True), _trails(game))


def resumed(saved: Game[Any], game: Game[Any], earlier: Game[Any] | None) -> list[str]:
    """Give the saved game what a file can't hold, and say how it differs from the cell's.

    `earlier` is the game that this kernel last saved there, whose functions may still be had.
    """
    if isinstance(saved, Versus) and isinstance(game, Versus):
        # A file holds only a Computer. Any other opponent is the cell's, unless the board chose.
        wished, opponent = game.opponent, saved.opponent
        opponent = opponent or (None if isinstance(wished, Computer) else wished)
        saved.seat(None)  # It must not move while its rules are put back.
        notes = _restore_rules(saved, game, earlier)
        saved.seat(wished if wished == opponent else opponent)
        if wished not in (None, opponent):
            notes.append(f"Player 2 is {opponent or 'a person'}, as in the file.")
    else:
        notes = _restore_rules(saved, game, earlier)
    labels = {_gist(rule) for _, rule in placed_rules(saved)}
    if unused := [name for name, rule in placed_rules(game) if _gist(rule) not in labels]:
        notes.append(f"The file has its own {listing(unused, most=12)}.")
    setting = kind_of(game).codec.setting
    if setting(saved) != setting(game):
        notes.append("The file has its own start.")
    return notes


def _restore_rules(saved: Game[Any], game: Game[Any], earlier: Game[Any] | None) -> list[str]:
    notes, edits, same = [], [], dict[object, Rule]()
    wishes, earlier_rules = dict(placed_rules(game)), dict(placed_rules(earlier or game))
    # A rule that the file has replaced since is out of date. Any other is the user's new wish.
    past_rules: list[Rule] = []
    _with_rules((saved.positions[0], saved.history), past_rules.append)
    replaced = set(map(_gist, past_rules))
    places = [(book, key) for book in books_of(saved) for key in book]
    for book, key in places:
        caption, name = book[key], f"{book.noun} {key}"
        if (wished := wishes.get(name)) and wished.live and _sketch(wished) == _sketch(caption):
            edits.append((book, key, wished))  # A slider's rule goes by the slider on the screen.
        if not isinstance(caption.body, Table):
            continue
        agrees, kept = caption.body.agrees_with, earlier_rules.get(name)
        if rule := next((r for r in (wished, kept) if r and agrees(r, saved.shape)), None):
            same[caption.memory] = rule.reporting(None)
        elif wished is None or wished.live:
            continue
        elif not (needs_records(caption, book.game) and needs_records(wished, book.game)):
            if _gist(wished) == _gist(caption):
                notes.append(f"The file's {name} keeps the answers that it gave then.")
        elif _gist(wished) == _gist(caption) or _gist(wished) not in replaced:
            was = "gave other values" if _gist(wished) == _gist(caption) else f"was {caption.wants}"
            notes.append(f"From now on {name} is {wished.wants}: in the file it {was}.")
            edits.append((book, key, wished.reporting(None)))
    saved.map_history(lambda past: _with_rules(past, lambda rule: same.get(rule.memory, rule)))
    for book, key, rule in edits:
        carry_over(book, key, rule)
    return notes
