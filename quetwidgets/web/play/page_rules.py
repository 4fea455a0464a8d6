"""Opening a saved game with the rules that a page has as source. See packs.py."""

from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.core.grid import Grid
from quetwidgets.core.stored import Json, Stored
from quetwidgets.files.documents import read_game, shelved
from quetwidgets.files.rules_in_play import placed_rules
from quetwidgets.files.stored_rules import read_rule
from quetwidgets.rules.call import Code
from quetwidgets.rules.guard import settings
from quetwidgets.rules.guard.parcel import Thawed
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.rules.table import Table
from quetwidgets.web.play import questions
from quetwidgets.web.play.packs import named
from quetwidgets.web.play.rebuild import rebuild


class PageRules:
    """The author's rules on one page, by their marks. Each is built when a game first names it.

    It is then asked what the author's Python was asked. One that answers otherwise is not used.
    """

    def __init__(self, sources: dict[str, Json]) -> None:
        self._sources = sources
        self._built: dict[str, tuple[Rule | None, Rule | None]] = {}
        self._faults: dict[str, str] = {}

    def add(self, sources: dict[str, Json]) -> None:
        """Take up the rules of an earlier edition of the page, which the browser has kept."""
        self._sources = sources | self._sources

    def sources_of(self, game: Game[Any]) -> dict[str, Json]:
        marks = {rule.mark for _, rule in placed_rules(game)}
        return {mark: source for mark, source in self._sources.items() if mark in marks}

    def rule(self, mark: str, stored: Rule) -> Rule:
        """`stored` is what the saved game holds of it, which may be all but its `why`."""
        if mark not in self._built:
            self._built[mark] = self._build(mark)
        own, why = self._built[mark]
        rule = (own or stored).reporting(None)
        rule.own_why, rule.own_latex, rule.is_labelled = why, stored.own_latex, stored.is_labelled
        rule.mark = mark
        return rule

    def _build(self, mark: str) -> tuple[Rule | None, Rule | None]:
        source = self._sources[mark]
        function, reason, tuning = rebuild(source)
        with settings.using(tuning):
            own = None if function is None else as_rule(Rule(function), source["game"])
            why = None if reason is None else Rule(reason)
        if own:
            own.label, own.body.source = source["label"], source["line"]
        for name, part in ((mark, own), (f"{mark}-why", why)):
            if part and isinstance(function := part.body.parcel.code.function, Thawed):
                function.name = name
        return own, why

    def read(self, document: Stored) -> Game[Any]:
        return read_game(document, self._read_rule)

    def _read_rule(self, entry: Stored, game: str, shape: Grid) -> Rule:
        stored = read_rule(entry, game, shape)
        if "mark" not in entry:
            return stored
        mark = entry["mark"].text()
        source, lacking = self._sources.get(mark), "has code that this page lacks"
        # Other code never stands in, even if it agrees so far: it may differ on the next move.
        if source and (source["label"], source["game"]) == (stored.label, game):
            if self._is_sound(mark, stored):
                return self.rule(mark, stored)
            # Its formula would be worked out by this Python too.
            answers = {key: value for key, value in entry.value.items() if key != "lambda"}
            stored = read_rule(Stored(answers, entry.place), game, shape)
            lacking = "has no value that can be trusted in this page's Python"
        if isinstance(stored.body, Table):
            stored.body.lacking = lacking
        stored = stored.reporting(None)
        stored.mark = mark  # A later link may lead back to its page.
        return stored

    def _is_sound(self, mark: str, stored: Rule) -> bool:
        if mark not in self._faults:
            try:
                found = questions.difference(self.rule(mark, stored), self._sources[mark])
            except Exception as error:  # It is the author's code, and may raise anything.
                self._faults[mark] = f"can't be made in this page's Python ({type(error).__name__})"
            else:
                # An answer that is out of reach here is unknown in play too, and so is not wrong.
                m, due, now = found or (0, "", None)
                differs = f"gives {now} for {m} in this page's Python, but gave its author {due}"
                self._faults[mark] = differs if now else ""
        return not self._faults[mark]

    def fault_in(self, game: Game[Any]) -> str:
        """Why one of the rules in play is not used, if that is so."""
        for name, rule in placed_rules(game):
            if fault := self._faults.get(rule.mark):
                return (
                    f"{named(name, rule.label)} {fault}. So it is not used, and decides no game. "
                    "To play on, choose another rule there."
                )
        return ""


def mark_of(code: Code) -> str:
    """What a guarded function is known by from one worker to the next."""
    if not isinstance(code.function, Thawed):
        return "formula"
    # A reader's own function has no mark, and is known by its cell and its line.
    own = getattr(code.function.function, "__code__", None)
    is_readers = own and own.co_filename.startswith("<cell")
    return (
        f"{own.co_filename[6:]}{own.co_firstlineno}" if own and is_readers else code.function.name
    )


def marked(game: Game[Any]) -> Json:
    """A game's document, with the mark of each rule that came as source."""
    document, shelf = shelved(game)
    for rule, entry in zip(shelf, document["rules"], strict=True):
        entry |= {"mark": rule.mark} if rule.mark else {}
    return document
