"""The rules that a game has in play, and which of them came from a file as captions only."""

from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.errors import warn
from quetwidgets.files.stored_rules import needs_records
from quetwidgets.games import kind_of
from quetwidgets.rules.book import RuleBook
from quetwidgets.rules.rule import Rule
from quetwidgets.rules.table import Table
from quetwidgets.words import listing


def books_of(game: Any) -> list[RuleBook[Any]]:
    return kind_of(game).codec.books(game)


def placed_rules(game: Game[Any]) -> list[tuple[str, Rule]]:
    """The rules that are now in play, each with its name."""
    return [(f"{book.noun} {key}", rule) for book in books_of(game) for key, rule in book.items()]


def is_caption(rule: Rule) -> bool:
    """Whether it can't be played, as it came from a file that could not hold its code."""
    body = rule.body
    return isinstance(body, Table) and needs_records(rule, body.game) and not body.meaning


def captions_in(game: Game[Any]) -> str:
    """The names of those of its rules that are only captions."""
    return listing((name for name, rule in placed_rules(game) if is_caption(rule)), most=12)


def mention_captions(game: Game[Any]) -> None:
    if names := captions_in(game):
        each = " each" if " and " in names else ""
        warn(
            f"Files hold no code, so {names}{each} came back as its caption, "
            "with the played values on record. The game can be replayed, and played on once that "
            "rule is assigned again."
        )
