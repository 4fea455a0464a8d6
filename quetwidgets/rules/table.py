"""Table: what a file keeps of a user's function. That is its answers, and never its code."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from quetwidgets.core.grid import Grid
from quetwidgets.errors import RuleError, Uncomputable
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.rules.at import Site
from quetwidgets.rules.bodies import Body
from quetwidgets.rules.call import WAYS, Code, Way, altering, testing
from quetwidgets.rules.results import Answer
from quetwidgets.rules.rule import Rule

CAPTION_ONLY = "came back from a file as its caption only: assign the rule again to play on"


class Precedent(NamedTuple):
    """An answer for m. A board-reading rule gave it on `square`, where it read `seen`."""

    m: int
    answer: Answer
    square: int | None = None
    seen: tuple[int | None, ...] = ()


class Table(Body):
    """Answers what is on record. Anything else is unknown, and so decides no game.

    If the function was plainly a formula, that `meaning` answers in its place.
    """

    game: str
    is_direct = False
    lacking = CAPTION_ONLY
    """Why it has no other answer."""

    def __init__(
        self,
        name: str,
        game: str,
        reads_board: bool,
        records: Iterable[Precedent],
        meaning: Meaning | None = None,
    ) -> None:
        super().__init__(Code(meaning or self._look_up, reads_board))
        self._name, self.game, self.meaning = name, game, meaning
        self._records: dict[tuple[int, int | None], list[Precedent]] = {}
        for record in records:
            self._records.setdefault((record.m, record.square), []).append(record)

    def answer(self, m: int, site: Site | None, way: Way, brief: bool, extra: float = 0) -> Answer:
        if way not in (testing, altering):
            return super().answer(m, site, way, brief, extra)
        recorded = self._on_record(m, site)
        if self.meaning is None:
            return recorded or Answer("unknown", problem=self.lacking)
        # A record does not say what the crossing rule was, which may have changed since.
        if recorded and not self.meaning.crosses:
            return recorded
        found = super().answer(m, site, way, brief)
        # The function may have reached further than a formula may, and its errors quote its line.
        better = found.kind == "unknown" or (found.problem and recorded and recorded.problem)
        # An older file may hold a move that rests on a rounded float, and has to replay it.
        rounded = self.meaning.trusted is not None and recorded and recorded.value
        return recorded if recorded and (better or rounded) else found

    def _on_record(self, m: int, site: Site | None) -> Answer | None:
        for record in reversed(self._records.get((m, site.square if site else None), [])):
            answer: Answer = record.answer
            if not site or record.seen == tuple(site.cells[s] for s in answer.reads):
                return answer
        return None

    def agrees_with(self, rule: Rule, shape: Grid) -> bool:
        """Whether a function has this caption, and gives every answer that is on record."""
        if rule.label.replace(" ", "") != self._name.replace(" ", ""):
            return False
        if self.meaning and rule.body.meaning:
            return self.meaning == rule.body.meaning
        way, caption = WAYS[self.game], Rule.of(self, "it")
        for m, answer, square, seen in (found[-1] for found in self._records.values()):
            read = dict(zip(answer.reads, seen, strict=True))
            cells = [read.get(place) for place in range(shape.top)]
            # The crossing rule is not on record, so an answer that needs it comes out unknown.
            site = None if square is None else Site(shape, square, cells, (caption, caption))
            now = rule.ask(m, site, way)
            if now.kind != "unknown" and now.value != answer.value:
                return False
        return True

    def _look_up(self, m: int, at: object = None) -> Any:
        """For a direct call, or one from a crossing rule."""
        records = self._records.get((m, None))
        answer = records[-1].answer if records else Answer("unknown", problem=self.lacking)
        if answer.problem:
            error = Uncomputable if answer.kind == "unknown" else RuleError
            raise error(f"“{self._name}” {answer.problem}.")
        single = isinstance(answer.value, tuple) and len(answer.value) == 1
        return answer.value[0] if single else answer.value
