"""Body: what a rule does. It is named, a formula, a function of the user's, or a table.

Each knows how to run, explain, show and store itself. The table is in table.py.
"""

import linecache
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from types import FunctionType
from typing import Any, Self

from quetwidgets.core.roles import TESTS
from quetwidgets.core.stored import DEEPEST, Json, depth_of, integer_json
from quetwidgets.formulas.alterations import index as alterations
from quetwidgets.formulas.alterations.record import PREFIX
from quetwidgets.formulas.classes.index import class_of
from quetwidgets.formulas.kinds import TRUTH
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.recipes import Recipe, Record, rebuild
from quetwidgets.formulas.stored import term_json
from quetwidgets.formulas.terms import Term
from quetwidgets.rules.at import Site
from quetwidgets.rules.call import Code, Way, altering, testing
from quetwidgets.rules.guard.guard import guard
from quetwidgets.rules.guard.parcel import Parcel
from quetwidgets.rules.guard.stops import Crowded, Stopped, Stops, refuse_if_hopeless
from quetwidgets.rules.lambdas import recognized
from quetwidgets.rules.results import Answer
from quetwidgets.rules.widgets import Reading

# The share of the guard's time that a brief question gets.
BRIEF = 0.2


class Body:
    """The base of the four. Only code that `is_safe` runs outside the guard.

    code     what is called; for a function, the formula that it plainly is, if it is one
    record   the catalog's, for a named rule
    meaning  its formula, or the one that its function plainly is
    game     TESTS or ALTERS, where only one of them can use it
    source   the text of a function, and `slips` what looks amiss there
    readings what a function has read from widgets
    """

    code: Code
    record: Record | None = None
    meaning: Meaning | None = None
    game: str | None = None
    source, caveat = "", ""
    slips: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()
    is_safe = True

    def __init__(self, code: Code) -> None:
        self.code, self.stops = code, Stops()

    @property
    def is_direct(self) -> bool:
        """Whether its `code` says all, and calls no crossing rule that might be the user's."""
        return not (self.meaning and self.meaning.crosses)

    @property
    def identity(self) -> object:
        """Equal for bodies that are the same rule. A named one is known by its recipe."""
        return self.meaning or id(self.code.function)

    def afresh(self) -> Self:
        """The same, with the user's helpers and variables as they are now."""
        return self

    def call(self, m: int, at: Any) -> Any:
        """Run it here and now, with no guard."""
        return self.code(m, at)

    def answer(self, m: int, site: Site | None, way: Way, brief: bool, extra: float = 0) -> Answer:
        """Run it, or raise Stopped. A way that makes many calls has `extra` seconds."""
        return self._here(m, site, way) or self._guarded(m, site, way, brief, extra)

    def _here(self, m: int, site: Site | None, way: Way) -> Answer | None:
        if site and self.meaning and self.meaning.crosses:
            if not all(rule.body.is_safe for rule in site.rules):
                return None
            site = site._replace(rules=tuple(rule.body.code for rule in site.rules))
        return way(self.code, m, site)

    def _guarded(self, m: int, site: Site | None, way: Way, brief: bool, extra: float) -> Answer:
        crossing = site.rules if site else ()
        seconds = guard.seconds * (BRIEF if brief else 1) + extra
        # A stopped rule never told us what it read, so the whole board is part of the question.
        question = (m, site and (site.square, *site.cells, *(rule.memory for rule in crossing)))
        if question in (stops := self.stops.at(seconds, guard.megabytes)):
            raise Stopped(stops[question])
        if brief:
            refuse_if_hopeless(m, [earlier for earlier, _ in stops])
        site = site and site._replace(rules=tuple(rule.body.parcel for rule in crossing))
        try:
            return self.with_line(guard.call(self.parcel, m, site, way, seconds))
        except Stopped as stop:
            if not (extra or isinstance(stop, Crowded)):
                self.stops[question] = seconds, guard.megabytes, str(stop)
            raise

    @cached_property
    def parcel(self) -> Parcel:
        """It as the guard's worker gets it."""
        return Parcel(self.code)

    def with_line(self, answer: Answer) -> Answer:
        """Add the user's own line to an error. Only the kernel knows the text of its cells."""
        line = linecache.getline(*answer.line).strip() if answer.line else ""
        shown = self.source if self.source and self.source in line else line
        return answer._replace(problem=f"{answer.problem}, in `{shown}`") if shown else answer

    def why(self, m: int, at: Any) -> str:
        return self.meaning.why(m, at) if self.meaning else ""

    @property
    def shown(self) -> Meaning | None:
        """The mathematics to typeset for it."""
        return self.meaning

    @property
    def term(self) -> Term | None:
        """A term with its values, by which it joins others in a formula."""
        return None

    def stored(self) -> Json:
        """What a file keeps of it. Unless that is "named" or "formula", its answers go too."""
        key = "lambda" if self.meaning and self.meaning.python else "formula"
        return _fitting(key, term_json(self.meaning.term, recipe_json)) if self.meaning else {}

    def __getstate__(self) -> dict[str, Any]:
        """A copy has not been stopped yet."""
        return {k: v for k, v in vars(self).items() if k != "parcel"} | {"stops": Stops()}


class Named(Body):
    """A rule of the catalogs, a combination of classes, a set or a range."""

    record: Record

    def __init__(self, record: Record) -> None:
        super().__init__(Code(record.function, record.reads_board))
        self.record, self.game = record, record.game

    def why(self, m: int, at: Any) -> str:
        return "" if getattr(self.record, "is_bare", False) else self.record.why(m, at)

    @property
    def shown(self) -> Meaning | None:
        return _shown(self.record.recipe)

    @property
    def term(self) -> Term:
        return self.record.term

    def stored(self) -> Json:
        return _fitting("named", recipe_json(self.record.recipe))

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.record.recipe,)


class Formula(Body):
    """A rule that was written as mathematics. Its `text` is read again by a game that gets it."""

    meaning: Meaning

    def __init__(self, meaning: Meaning, text: str = "") -> None:
        super().__init__(Code(meaning, meaning.reads_board))
        self.meaning, self.text = meaning, text
        self.game = TESTS if meaning.kind == TRUTH and meaning.term.op != "listed" else None

    @property
    def term(self) -> Term:
        return self.meaning.term


class Function(Body):
    """The user's own code, as it was when assigned. If it is plainly a formula, it runs as one."""

    is_direct = False

    def __init__(
        self,
        written: Code,
        source: str = "",
        slips: tuple[str, ...] = (),
        meaning: Meaning | None = None,
        reopened: Callable[..., Any] | None = None,
    ) -> None:
        """`reopened` is the written function as an earlier body had it, if that is to be run."""
        code = written._replace(function=reopened) if reopened else written
        if source and isinstance(code.function, FunctionType | partial):
            meaning = recognized(code.function)
        super().__init__(written._replace(function=meaning) if meaning else written)
        self.written, self.source, self.slips = written, source, slips
        self.meaning, self.is_safe = meaning, meaning is not None
        self.parcel = Parcel(code, meaning)
        self.readings = self.parcel.readings

    @property
    def caveat(self) -> str:  # type: ignore[override]
        return self.parcel.caveat

    @property
    def identity(self) -> object:
        return id(self.written.function), *(id(reading.value) for reading in self.readings)

    def afresh(self, reopened: Callable[..., Any] | None = None) -> Self:
        found = type(self)(self.written, self.source, self.slips, self.meaning, reopened)
        found.game = self.game
        return found

    def call(self, m: int, at: Any) -> Any:
        return self.parcel.code(m, at)

    def answer(self, m: int, site: Site | None, way: Way, brief: bool, extra: float = 0) -> Answer:
        # Other ways ask for more than its values, such as their order.
        found = self._here(m, site, way) if self.meaning and way in (testing, altering) else None
        # The function may reach further than a formula may, and its errors name the user's line.
        return found if found and not found.problem else self._guarded(m, site, way, brief, extra)

    def __getstate__(self) -> dict[str, Any]:
        """It travels as it was assigned, whatever has become of its variables since."""
        written = self.written._replace(function=self.parcel)
        code = self.code if self.meaning else written
        return vars(self) | {"written": written, "code": code, "stops": Stops(), "readings": ()}


def record_of(recipe: Recipe) -> Record:
    inner = recipe
    while inner[0] == "labelled":
        inner = inner[2]
    if inner[0].startswith(PREFIX):
        return rebuild(recipe, alterations.BUILDERS)
    return class_of(recipe)


def recipe_json(recipe: Recipe) -> list[Any]:
    encoders: dict[type, Any] = {tuple: recipe_json, int: integer_json, str: str}
    return [encoders[type(part)](part) for part in recipe]


def _named(recipe: Recipe) -> Named:
    return Named(record_of(recipe))


def _fitting(key: str, value: object) -> Json:
    """Nothing, if it is too deep for a file."""
    return {key: value} if depth_of(value) < DEEPEST - 5 else {}


@lru_cache(maxsize=1024)
def _shown(recipe: Recipe) -> Meaning | None:
    term = record_of(recipe).shown()
    return Meaning(term) if term else None
